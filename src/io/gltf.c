// Binary glTF: parts are joined into primitives and laid out, then described in JSON and written.
// Arrays are written as they lie, so the host is little-endian.
#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

#include "../base/color.h"
#include "../base/text.h"
#include "export.h"

// The arrays of a primitive, in the order that they are stored.
typedef enum gltf_stream { POSITIONS, NORMALS, UVS, COLORS, INDICES, STREAM_COUNT } gltf_stream;

// The parts of one mesh that have one material, joined.
typedef struct gltf_primitive {
    size_t mesh, material;
    const nook_triangles *parts;
    size_t part_count, vertex_count, index_count;
    float min[3], max[3];
    uint64_t offsets[STREAM_COUNT], sizes[STREAM_COUNT]; // Absent: size 0.
} gltf_primitive;

typedef struct gltf_layout {
    const nook_scene *scene;
    gltf_primitive *primitives; // In order of mesh.
    size_t primitive_count;
    uint8_t *png; // The texture, which comes last.
    size_t png_size;
    uint64_t size; // Of all binary data.
} gltf_layout;

enum { UNSIGNED_SHORT = 5123, UNSIGNED_INT = 5125, FLOAT = 5126 };
enum { VERTEX_BUFFER = 34962, INDEX_BUFFER = 34963, NEAREST = 9728, LINEAR = 9729 };

// The JSON. The format forbids empty arrays, so each is made with its first item.
typedef struct document {
    cJSON *root;
    bool failed; // An allocation did; cJSON takes NULL for anything after that.
    size_t view_count;
    // A primitive with no UVs must not have a textured material, so it gets a plain copy.
    size_t plain_offset; // From a material to its copy.
    bool needs_plain_copies;
} document;

static cJSON *put(document *json, cJSON *object, const char *key, cJSON *item) {
    if (cJSON_AddItemToObjectCS(object, key, item)) return item;
    cJSON_Delete(item);
    json->failed = true;
    return NULL;
}

static cJSON *append(document *json, cJSON *object, const char *key, cJSON *item) {
    cJSON *array = cJSON_GetObjectItemCaseSensitive(object, key);
    if (cJSON_AddItemToArray(array ? array : put(json, object, key, cJSON_CreateArray()), item))
        return item;
    cJSON_Delete(item);
    json->failed = true;
    return NULL;
}

static void put_number(document *json, cJSON *object, const char *key, double number) {
    put(json, object, key, cJSON_CreateNumber(number));
}

static void put_string(document *json, cJSON *object, const char *key, const char *string) {
    put(json, object, key, cJSON_CreateString(string));
}

static cJSON *append_object(document *json, cJSON *object, const char *key) {
    return append(json, object, key, cJSON_CreateObject());
}

static cJSON *add_view(document *json, uint64_t offset, uint64_t size) {
    cJSON *view = append_object(json, json->root, "bufferViews");
    put_number(json, view, "buffer", 0);
    put_number(json, view, "byteOffset", (double)offset);
    put_number(json, view, "byteLength", (double)size);
    json->view_count++;
    return view;
}

// Each accessor has the view of the same number, which is returned.
static double add_accessor(document *json, const gltf_primitive *primitive, int stream) {
    static const char *const types[] = {"VEC3", "VEC3", "VEC2", "VEC4", "SCALAR"};
    static const int components[] = {FLOAT, FLOAT, FLOAT, UNSIGNED_SHORT, UNSIGNED_INT};
    const bool indices = stream == INDICES;
    const double number = (double)json->view_count;
    put_number(json, add_view(json, primitive->offsets[stream], primitive->sizes[stream]), "target",
               indices ? INDEX_BUFFER : VERTEX_BUFFER);

    cJSON *accessor = append_object(json, json->root, "accessors");
    put_number(json, accessor, "bufferView", number);
    put_number(json, accessor, "componentType", components[stream]);
    put_number(json, accessor, "count",
               (double)(indices ? primitive->index_count : primitive->vertex_count));
    put_string(json, accessor, "type", types[stream]);
    if (stream == COLORS) put(json, accessor, "normalized", cJSON_CreateTrue());
    if (stream == POSITIONS) {
        put(json, accessor, "min", cJSON_CreateFloatArray(primitive->min, 3));
        put(json, accessor, "max", cJSON_CreateFloatArray(primitive->max, 3));
    }
    return number;
}

static void add_primitive(document *json, cJSON *mesh, const gltf_primitive *primitive) {
    static const char *const names[] = {"POSITION", "NORMAL", "TEXCOORD_0", "COLOR_0"};
    cJSON *object = append_object(json, mesh, "primitives");
    cJSON *attributes = put(json, object, "attributes", cJSON_CreateObject());
    for (int stream = 0; stream < INDICES; stream++)
        if (primitive->sizes[stream])
            put_number(json, attributes, names[stream], add_accessor(json, primitive, stream));
    put_number(json, object, "indices", add_accessor(json, primitive, INDICES));
    const size_t offset = primitive->sizes[UVS] ? 0 : json->plain_offset;
    json->needs_plain_copies |= offset > 0;
    put_number(json, object, "material", (double)(primitive->material + offset));
}

// Empty meshes are left out, so `numbers` gets each one's number in the file plus 1, or 0.
static void add_meshes(document *json, const gltf_layout *layout, size_t *numbers) {
    cJSON *mesh = NULL;
    for (size_t i = 0, count = 0; i < layout->primitive_count; i++) {
        const gltf_primitive *primitive = &layout->primitives[i];
        if (numbers[primitive->mesh] == 0) {
            mesh = append_object(json, json->root, "meshes");
            numbers[primitive->mesh] = ++count;
        }
        add_primitive(json, mesh, primitive);
    }
}

// Gives a material an extension that has one number, and lists that in the file once.
static void extend(document *json, cJSON *material, const char *name, const char *key,
                   double value) {
    cJSON *extensions = cJSON_GetObjectItemCaseSensitive(material, "extensions");
    if (!extensions) extensions = put(json, material, "extensions", cJSON_CreateObject());
    put_number(json, put(json, extensions, name, cJSON_CreateObject()), key, value);
    const cJSON *used, *all = cJSON_GetObjectItemCaseSensitive(json->root, "extensionsUsed");
    cJSON_ArrayForEach(used, all) {
        if (strcmp(used->valuestring, name) == 0) return;
    }
    append(json, json->root, "extensionsUsed", cJSON_CreateString(name));
}

static void add_material(document *json, const nook_scene *scene, size_t index, bool textured) {
    const nook_material material = nook_material_at(scene, index);
    cJSON *object = append_object(json, json->root, "materials");
    char name[NOOK_NAME_SIZE];
    nook_material_name(scene, index, name);
    put_string(json, object, "name", name);

    cJSON *surface = put(json, object, "pbrMetallicRoughness", cJSON_CreateObject());
    // In glTF, alpha is how much of a surface is there at all. That suits a cloud, but not glass.
    const float white[4] = {1, 1, 1, material.cloud ? nook_material_alpha(&material) : 1};
    put(json, surface, "baseColorFactor", cJSON_CreateFloatArray(white, 4));
    if (textured)
        put_number(json, put(json, surface, "baseColorTexture", cJSON_CreateObject()), "index", 0);
    put_number(json, surface, "metallicFactor", material.metalness);
    put_number(json, surface, "roughnessFactor", material.roughness);
    if (material.transparency > 0 && material.cloud)
        put_string(json, object, "alphaMode", "BLEND");
    else if (material.transparency > 0)
        extend(json, object, "KHR_materials_transmission", "transmissionFactor",
               material.transparency);
    if (material.ior != 0) extend(json, object, "KHR_materials_ior", "ior", material.ior);
    if (material.emission > 0) {
        float glow[3];
        nook_material_glow(&material, glow);
        put(json, object, "emissiveFactor", cJSON_CreateFloatArray(glow, 3));
        if (material.power > 0)
            extend(json, object, "KHR_materials_emissive_strength", "emissiveStrength",
                   exp2f(material.power));
    }
}

static void add_texture(document *json, const gltf_layout *layout) {
    cJSON *image = append_object(json, json->root, "images");
    put_number(json, image, "bufferView", (double)json->view_count);
    put_string(json, image, "mimeType", "image/png");
    add_view(json, layout->size - layout->png_size, layout->png_size);

    const int filter = layout->scene->smooth_texture ? LINEAR : NEAREST;
    cJSON *sampler = append_object(json, json->root, "samplers");
    put_number(json, sampler, "magFilter", filter);
    put_number(json, sampler, "minFilter", filter);
    cJSON *texture = append_object(json, json->root, "textures");
    put_number(json, texture, "sampler", 0);
    put_number(json, texture, "source", 0);
}

static void put_matrix(document *json, cJSON *object, const nook_node *node) {
    float by_column[16] = {[15] = 1};
    bool moves = false;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) {
            by_column[4 * column + row] = node->matrix[row][column];
            moves = moves || node->matrix[row][column] != (row == column ? 1.0f : 0.0f);
        }
    if (moves) put(json, object, "matrix", cJSON_CreateFloatArray(by_column, 16));
}

static void add_nodes(document *json, const nook_scene *scene, const size_t *mesh_numbers,
                      cJSON **objects) {
    put_number(json, json->root, "scene", 0);
    cJSON *top = append_object(json, json->root, "scenes");
    for (size_t i = 0; i < nook_node_count(scene); i++) {
        const nook_node node = nook_node_at(scene, i);
        cJSON *object = objects[i] = append_object(json, json->root, "nodes");
        char name[NOOK_NAME_SIZE];
        if (node.name && *node.name)
            put_string(json, object, "name", copy_printable(name, sizeof name, node.name));
        if (node.mesh >= 0 && mesh_numbers[node.mesh])
            put_number(json, object, "mesh", (double)(mesh_numbers[node.mesh] - 1));
        put_matrix(json, object, &node);
        append(json, node.parent < 0 ? top : objects[node.parent],
               node.parent < 0 ? "nodes" : "children", cJSON_CreateNumber((double)i));
    }
}

// Returns the JSON, to be freed by cJSON_free; or NULL if memory runs out.
static char *describe(const gltf_layout *layout) {
    const nook_scene *scene = layout->scene;
    document json = {.root = cJSON_CreateObject(),
                     .plain_offset = layout->png ? nook_material_count(scene) : 0};
    size_t *mesh_numbers = calloc(scene->mesh_count + 1, sizeof *mesh_numbers);
    cJSON **node_objects = calloc(nook_node_count(scene) + 1, sizeof(cJSON *));
    char *text = NULL;
    if (mesh_numbers && node_objects) {
        cJSON *asset = put(&json, json.root, "asset", cJSON_CreateObject());
        put_string(&json, asset, "version", "2.0");
        put_string(&json, asset, "generator", "Nook");
        add_meshes(&json, layout, mesh_numbers);
        add_nodes(&json, scene, mesh_numbers, node_objects);
        for (size_t i = 0; i < nook_material_count(scene); i++)
            add_material(&json, scene, i, layout->png);
        for (size_t i = 0; json.needs_plain_copies && i < nook_material_count(scene); i++)
            add_material(&json, scene, i, false);
        if (layout->png) add_texture(&json, layout);
        if (layout->size)
            put_number(&json, append_object(&json, json.root, "buffers"), "byteLength",
                       (double)layout->size);
        if (!json.failed) text = cJSON_PrintUnformatted(json.root);
    }
    cJSON_Delete(json.root);
    free(node_objects);
    free(mesh_numbers);
    return text;
}

static const void *stream_of(const nook_triangles *part, int stream) {
    const void *colors = part->linear_colors ? (const void *)part->linear_colors : part->colors;
    const void *const streams[] = {part->positions, part->normals, part->uvs, colors,
                                   part->indices};
    return streams[stream];
}

static const size_t item_sizes[STREAM_COUNT] = {12, 12, 8, 8, 4};

static void add_part(gltf_primitive *primitive, const nook_triangles *part) {
    float min[3], max[3];
    memcpy(min, primitive->part_count ? primitive->min : part->positions, sizeof min);
    memcpy(max, primitive->part_count ? primitive->max : part->positions, sizeof max);
    for (size_t i = 0; i < part->vertex_count; i++)
        for (size_t axis = 0; axis < 3; axis++) {
            const float value = part->positions[3 * i + axis];
            min[axis] = value < min[axis] ? value : min[axis];
            max[axis] = value > max[axis] ? value : max[axis];
        }
    memcpy(primitive->min, min, sizeof min);
    memcpy(primitive->max, max, sizeof max);
    primitive->part_count++;
    primitive->vertex_count += part->vertex_count;
    primitive->index_count += 3 * part->triangle_count;
}

// `parts` are those of mesh `mesh`, in order of material.
static void add_primitives(gltf_layout *layout, size_t mesh, const nook_triangles *parts,
                           size_t count) {
    gltf_primitive *primitive = NULL;
    for (size_t i = 0; i < count; i++) {
        const size_t material = nook_material_of(layout->scene, &parts[i]);
        if (!primitive || primitive->material != material) {
            primitive = &layout->primitives[layout->primitive_count++];
            *primitive = (gltf_primitive){.mesh = mesh, .material = material, .parts = &parts[i]};
        }
        add_part(primitive, &parts[i]);
    }
}

static void place_streams(gltf_layout *layout, gltf_primitive *primitive) {
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        if (!stream_of(primitive->parts, stream)) continue;
        const uint64_t count = stream == INDICES ? primitive->index_count : primitive->vertex_count;
        primitive->offsets[stream] = layout->size;
        primitive->sizes[stream] = count * item_sizes[stream];
        layout->size += primitive->sizes[stream];
    }
}

// Parts are small, and a stream's own buffer would make a system call of nearly each.
typedef struct byte_sink {
    FILE *file;
    size_t used;
    uint16_t linear[256]; // By sRGB level.
    uint8_t bytes[1 << 18];
} byte_sink;

static void flush(byte_sink *sink) {
    if (!ferror(sink->file)) fwrite(sink->bytes, 1, sink->used, sink->file);
    sink->used = 0;
}

static void put_bytes(byte_sink *sink, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        if (sink->used == sizeof sink->bytes) flush(sink);
        const size_t room = sizeof sink->bytes - sink->used;
        const size_t count = size - done < room ? size - done : room;
        memcpy(sink->bytes + sink->used, (const char *)bytes + done, count);
        sink->used += count;
        done += count;
    }
}

static void put_indices(byte_sink *sink, const gltf_primitive *primitive) {
    enum { BATCH = 1024 };
    uint32_t first_vertex = 0, batch[BATCH];
    for (size_t i = 0; i < primitive->part_count; i++) {
        const nook_triangles *part = &primitive->parts[i];
        const size_t total = 3 * part->triangle_count;
        for (size_t done = 0; done < total; done += BATCH) {
            const size_t count = total - done < BATCH ? total - done : BATCH;
            for (size_t j = 0; j < count; j++) batch[j] = part->indices[done + j] + first_vertex;
            put_bytes(sink, batch, count * sizeof *batch);
        }
        first_vertex += (uint32_t)part->vertex_count;
    }
}

static void put_linear_colors(byte_sink *sink, const nook_triangles *part) {
    for (const uint8_t *color = part->colors; color < part->colors + 4 * part->vertex_count;
         color += 4) {
        const uint16_t linear[4] = {sink->linear[color[0]], sink->linear[color[1]],
                                    sink->linear[color[2]], (uint16_t)(257 * color[3])};
        put_bytes(sink, linear, sizeof linear);
    }
}

static void put_primitive(byte_sink *sink, const gltf_primitive *primitive) {
    for (int stream = 0; stream < INDICES; stream++)
        for (size_t i = 0; primitive->sizes[stream] && i < primitive->part_count; i++) {
            const nook_triangles *part = &primitive->parts[i];
            if (stream == COLORS && !part->linear_colors)
                put_linear_colors(sink, part);
            else
                put_bytes(sink, stream_of(part, stream), item_sizes[stream] * part->vertex_count);
        }
    put_indices(sink, primitive);
}

static void put_size(byte_sink *sink, uint64_t size) {
    put_bytes(sink, &(uint32_t){(uint32_t)size}, sizeof(uint32_t));
}

static nook_status write_file(FILE *file, const gltf_layout *layout, const char *json) {
    const size_t json_size = strlen(json), json_padding = -json_size % 4;
    const size_t padding = (size_t)(-layout->size % 4);
    const uint64_t total =
        20 + (uint64_t)json_size + json_padding + (layout->size ? 8 + layout->size + padding : 0);
    if (total > UINT32_MAX) return NOOK_ERROR_LIMIT;
    byte_sink *sink = malloc(sizeof *sink);
    if (!sink) return NOOK_ERROR_MEMORY;
    sink->file = file;
    sink->used = 0;
    for (int level = 0; level < 256; level++)
        sink->linear[level] = (uint16_t)quantize(srgb_to_linear((float)level / 255), UINT16_MAX);

    put_bytes(sink, "glTF\2\0\0\0", 8);
    put_size(sink, total);
    put_size(sink, json_size + json_padding);
    put_bytes(sink, "JSON", 4);
    put_bytes(sink, json, json_size);
    put_bytes(sink, "   ", json_padding);
    if (layout->size) {
        put_size(sink, layout->size + padding);
        put_bytes(sink, "BIN", 4);
    }
    for (size_t i = 0; i < layout->primitive_count; i++)
        put_primitive(sink, &layout->primitives[i]);
    put_bytes(sink, layout->png, layout->png_size);
    put_bytes(sink, "\0\0\0", padding);
    flush(sink);
    free(sink);
    return finish_file(file);
}

// `sorted` gets each mesh's parts, in order of material.
static nook_status lay_out(gltf_layout *layout, nook_triangles **sorted) {
    const nook_scene *scene = layout->scene;
    for (size_t mesh = 0; mesh < scene->mesh_count; mesh++) {
        size_t count;
        sorted[mesh] = nook_sort_parts(scene, &scene->meshes[mesh], &count);
        if (!sorted[mesh]) return NOOK_ERROR_MEMORY;
        add_primitives(layout, mesh, sorted[mesh], count);
    }
    bool has_uvs = false;
    for (size_t i = 0; i < layout->primitive_count; i++) {
        place_streams(layout, &layout->primitives[i]);
        has_uvs = has_uvs || layout->primitives[i].sizes[UVS];
    }
    if (!scene->texture || !has_uvs) return NOOK_OK;
    const nook_status status = nook_encode_png(scene->texture, &layout->png, &layout->png_size);
    layout->size += layout->png_size;
    return status;
}

nook_status nook_write_glb(FILE *file, const nook_scene *scene) {
    nook_status status = nook_check_scene(file, scene);
    if (status != NOOK_OK) return status;
    size_t part_count = 0;
    for (size_t i = 0; i < scene->mesh_count; i++) part_count += scene->meshes[i].part_count;

    gltf_layout layout = {.scene = scene,
                          .primitives = calloc(part_count + 1, sizeof(gltf_primitive))};
    nook_triangles **sorted = calloc(scene->mesh_count + 1, sizeof(nook_triangles *));
    status = layout.primitives && sorted ? lay_out(&layout, sorted) : NOOK_ERROR_MEMORY;
    if (status == NOOK_OK) {
        char *json = describe(&layout);
        status = json ? write_file(file, &layout, json) : NOOK_ERROR_MEMORY;
        cJSON_free(json);
    }
    for (size_t i = 0; sorted && i < scene->mesh_count; i++) free(sorted[i]);
    free(sorted);
    free(layout.primitives);
    free(layout.png);
    return status;
}
