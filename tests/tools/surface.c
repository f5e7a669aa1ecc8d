#include "surface.h"

#include <cJSON.h>
#include <math.h>
#include <stb_image.h>
#include <stdio.h>

#include "support/test.h"

char *nook_read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file) fail_msg("cannot open %s", path);
    fseek(file, 0, SEEK_END);
    const size_t length = (size_t)ftell(file);
    rewind(file);
    char *bytes = calloc(length + 1, 1);
    assert_int_equal(fread(bytes, 1, length, file), length);
    fclose(file);
    if (size) *size = length;
    return bytes;
}

const cJSON *nook_json_at(const cJSON *json, const char *format, ...) {
    char path[128], *rest;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    for (char *key = strtok_r(path, "/", &rest); key; key = strtok_r(NULL, "/", &rest))
        json = cJSON_IsArray(json) ? cJSON_GetArrayItem(json, (int)strtol(key, NULL, 10))
                                   : cJSON_GetObjectItemCaseSensitive(json, key);
    return json;
}

nook_glb nook_glb_open(const char *path) {
    size_t size;
    char *bytes = nook_read_file(path, &size);
    uint32_t header[5];
    memcpy(header, bytes, sizeof header);
    assert_memory_equal(bytes, "glTF\2\0\0\0", 8);
    assert_int_equal(header[2], size);
    assert_int_equal(header[3] % 4 + size % 4, 0);
    const nook_glb glb = {bytes, cJSON_ParseWithLength(bytes + 20, header[3]),
                          bytes + 28 + (size > 20 + header[3] ? header[3] : 0)};
    assert_non_null(glb.json);
    return glb;
}

void nook_glb_close(nook_glb *glb) {
    cJSON_Delete(glb->json);
    free(glb->bytes);
}

const void *nook_glb_data(const nook_glb *glb, int accessor, size_t *count) {
    if (count) *count = (size_t)nook_json_at(glb->json, "accessors/%d/count", accessor)->valueint;
    const int view = nook_json_at(glb->json, "accessors/%d/bufferView", accessor)->valueint;
    return glb->binary + nook_json_at(glb->json, "bufferViews/%d/byteOffset", view)->valueint;
}

const void *nook_glb_array(const nook_glb *glb, const char *name, size_t *count) {
    const cJSON *accessor = nook_json_at(glb->json, "meshes/0/primitives/0/%s", name);
    return nook_glb_data(glb, accessor->valueint, count);
}

uint8_t *nook_glb_texture(const nook_glb *glb, int *width, int *height) {
    const cJSON *view = nook_json_at(glb->json, "bufferViews/%d",
                                     nook_json_at(glb->json, "images/0/bufferView")->valueint);
    return stbi_load_from_memory(
        (const uint8_t *)glb->binary + nook_json_at(view, "byteOffset")->valueint,
        nook_json_at(view, "byteLength")->valueint, width, height, NULL, 3);
}

// A node's matrix, by column, and those above it.
typedef struct node_chain {
    float matrix[16];
    bool mirrors; // All of them together.
    const struct node_chain *parent;
} node_chain;

static void add_primitive(nook_surface *surface, const nook_glb *glb, const cJSON *primitive,
                          const node_chain *chain) {
    size_t count, vertex_count;
    const uint32_t *indices =
        nook_glb_data(glb, nook_json_at(primitive, "indices")->valueint, &count);
    const float *positions =
        nook_glb_data(glb, nook_json_at(primitive, "attributes/POSITION")->valueint, &vertex_count);
    for (size_t i = 0; i < count; i += 3) {
        float corners[3][3];
        for (size_t j = 0; j < 3; j++) {
            assert_true(indices[i + j] < vertex_count);
            float *point = memcpy(corners[j], &positions[3 * indices[i + j]], sizeof *corners);
            for (const node_chain *node = chain; node; node = node->parent) {
                const float *m = node->matrix, x = point[0], y = point[1], z = point[2];
                for (int k = 0; k < 3; k++)
                    point[k] = m[k] * x + m[4 + k] * y + m[8 + k] * z + m[12 + k];
            }
        }
        nook_surface_add(surface, corners[0], corners[1 + chain->mirrors],
                         corners[2 - chain->mirrors], NULL);
    }
}

static void add_nodes(nook_surface *surface, const nook_glb *glb, const cJSON *numbers,
                      const node_chain *parent) {
    const cJSON *number, *primitive;
    cJSON_ArrayForEach(number, numbers) {
        const cJSON *node = nook_json_at(glb->json, "nodes/%d", number->valueint);
        node_chain chain = {{[0] = 1, [5] = 1, [10] = 1}, .parent = parent};
        float *m = chain.matrix;
        for (int i = 0; i < 16 && nook_json_at(node, "matrix"); i++)
            m[i] = (float)nook_json_at(node, "matrix/%d", i)->valuedouble;
        const float determinant = m[0] * (m[5] * m[10] - m[6] * m[9]) -
                                  m[1] * (m[4] * m[10] - m[6] * m[8]) +
                                  m[2] * (m[4] * m[9] - m[5] * m[8]);
        chain.mirrors = (determinant < 0) != (parent && parent->mirrors);
        const cJSON *mesh = nook_json_at(node, "mesh");
        const cJSON *primitives =
            mesh ? nook_json_at(glb->json, "meshes/%d/primitives", mesh->valueint) : NULL;
        cJSON_ArrayForEach(primitive, primitives) add_primitive(surface, glb, primitive, &chain);
        add_nodes(surface, glb, nook_json_at(node, "children"), &chain);
    }
}

nook_surface nook_surface_of_glb(const char *path) {
    nook_surface surface = {0};
    nook_glb glb = nook_glb_open(path);
    add_nodes(&surface, &glb, nook_json_at(glb.json, "scenes/0/nodes"), NULL);
    nook_glb_close(&glb);
    return surface;
}

// Also checks that each face has the normal that its winding gives, or if `smooth` one on its side.
static void add_obj_face(nook_surface *surface, char *text, float (*points)[3], float (*normals)[3],
                         bool smooth) {
    long point[3], normal = 0;
    for (int i = 0; i < 3; i++) {
        point[i] = strtol(text, &text, 10);
        strtol(text + 1, &text, 10);
        normal = strtol(text + 1, &text, 10);
    }
    double wound[3];
    nook_surface_add(surface, points[point[0]], points[point[1]], points[point[2]], wound);
    const float *given = normals[normal];
    assert_true(wound[0] * given[0] + wound[1] * given[1] + wound[2] * given[2] > 0);
    for (int i = 0; i < 3 && !smooth; i++) assert_true(fabs(wound[i] - given[i]) < 1e-6);
}

static nook_surface measure_obj(const char *path, bool smooth) {
    nook_surface surface = {0};
    size_t size, point_count = 0, normal_count = 0;
    char *text = nook_read_file(path, &size), *rest;
    float(*points)[3] = calloc(size / 8 + 1, sizeof *points);
    float(*normals)[3] = calloc(size / 8 + 1, sizeof *normals);
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (line[0] == 'f') add_obj_face(&surface, line + 1, points, normals, smooth);
        if (line[0] != 'v' || line[1] == 't') continue;
        float *values = line[1] == 'n' ? normals[++normal_count] : points[++point_count];
        char *next = line + 2;
        for (int i = 0; i < 3; i++) values[i] = strtof(next, &next);
    }
    free(normals);
    free(points);
    free(text);
    return surface;
}

nook_surface nook_surface_of_obj(const char *path) { return measure_obj(path, false); }
nook_surface nook_surface_of_smooth_obj(const char *path) { return measure_obj(path, true); }
