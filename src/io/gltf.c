// The bytes of a binary glTF file. Arrays are written as they lie, so the host is little-endian.
#include "gltf.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

#include "../base/color.h"

static const void *stream_of(const nook_triangles *part, int stream) {
    const void *colors = part->linear_colors ? (const void *)part->linear_colors : part->colors;
    const void *const streams[] = {part->positions, part->normals, part->uvs, colors,
                                   part->indices};
    return streams[stream];
}

static const size_t item_sizes[NOOK_GLTF_STREAM_COUNT] = {12, 12, 8, 8, 4};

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
static void add_primitives(gltf_layout *layout, size_t mesh, const nook_triangles *parts) {
    gltf_primitive *primitive = NULL;
    for (size_t i = 0; i < layout->scene->meshes[mesh].part_count; i++) {
        const size_t material = nook_material_of(layout->scene, &parts[i]);
        if (!primitive || primitive->material != material) {
            primitive = &layout->primitives[layout->primitive_count++];
            *primitive = (gltf_primitive){.mesh = mesh, .material = material, .parts = &parts[i]};
        }
        add_part(primitive, &parts[i]);
    }
}

static void place_streams(gltf_layout *layout, gltf_primitive *primitive) {
    for (int stream = 0; stream < NOOK_GLTF_STREAM_COUNT; stream++) {
        if (!stream_of(primitive->parts, stream)) continue;
        const uint64_t count =
            stream == NOOK_GLTF_INDICES ? primitive->index_count : primitive->vertex_count;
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
    for (int stream = 0; stream < NOOK_GLTF_INDICES; stream++)
        for (size_t i = 0; primitive->sizes[stream] && i < primitive->part_count; i++) {
            const nook_triangles *part = &primitive->parts[i];
            if (stream == NOOK_GLTF_COLORS && !part->linear_colors)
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
        sorted[mesh] = nook_sort_parts(scene, &scene->meshes[mesh]);
        if (!sorted[mesh]) return NOOK_ERROR_MEMORY;
        add_primitives(layout, mesh, sorted[mesh]);
    }
    bool has_uvs = false;
    for (size_t i = 0; i < layout->primitive_count; i++) {
        place_streams(layout, &layout->primitives[i]);
        has_uvs = has_uvs || layout->primitives[i].sizes[NOOK_GLTF_UVS];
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
        char *json = nook_gltf_describe(&layout);
        status = json ? write_file(file, &layout, json) : NOOK_ERROR_MEMORY;
        cJSON_free(json);
    }
    for (size_t i = 0; sorted && i < scene->mesh_count; i++) free(sorted[i]);
    free(sorted);
    free(layout.primitives);
    free(layout.png);
    return status;
}
