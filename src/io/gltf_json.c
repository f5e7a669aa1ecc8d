// The JSON of a glTF file. The format forbids empty arrays, so each is made with its first item.
#include <cJSON.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../base/text.h"
#include "gltf.h"

enum { UNSIGNED_SHORT = 5123, UNSIGNED_INT = 5125, FLOAT = 5126 };
enum { VERTEX_BUFFER = 34962, INDEX_BUFFER = 34963, NEAREST = 9728, LINEAR = 9729 };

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
    const bool indices = stream == NOOK_GLTF_INDICES;
    const double number = (double)json->view_count;
    put_number(json, add_view(json, primitive->offsets[stream], primitive->sizes[stream]), "target",
               indices ? INDEX_BUFFER : VERTEX_BUFFER);

    cJSON *accessor = append_object(json, json->root, "accessors");
    put_number(json, accessor, "bufferView", number);
    put_number(json, accessor, "componentType", components[stream]);
    put_number(json, accessor, "count",
               (double)(indices ? primitive->index_count : primitive->vertex_count));
    put_string(json, accessor, "type", types[stream]);
    if (stream == NOOK_GLTF_COLORS) put(json, accessor, "normalized", cJSON_CreateTrue());
    if (stream == NOOK_GLTF_POSITIONS) {
        put(json, accessor, "min", cJSON_CreateFloatArray(primitive->min, 3));
        put(json, accessor, "max", cJSON_CreateFloatArray(primitive->max, 3));
    }
    return number;
}

static void add_primitive(document *json, cJSON *mesh, const gltf_primitive *primitive) {
    static const char *const names[] = {"POSITION", "NORMAL", "TEXCOORD_0", "COLOR_0"};
    cJSON *object = append_object(json, mesh, "primitives");
    cJSON *attributes = put(json, object, "attributes", cJSON_CreateObject());
    for (int stream = 0; stream < NOOK_GLTF_INDICES; stream++)
        if (primitive->sizes[stream])
            put_number(json, attributes, names[stream], add_accessor(json, primitive, stream));
    put_number(json, object, "indices", add_accessor(json, primitive, NOOK_GLTF_INDICES));
    const size_t offset = primitive->sizes[NOOK_GLTF_UVS] ? 0 : json->plain_offset;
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

char *nook_gltf_describe(const gltf_layout *layout) {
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
