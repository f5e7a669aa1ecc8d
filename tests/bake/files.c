#include "files.h"

#include <stdio.h>

#include "base/point3.h"

const char nook_b2_obj[] = "v -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4\n"
                           "v -1 1 -1\nv -1 1 1\nv 1 1 1\nv 1 1 -1\n"
                           "vt 0 1\nvt 0 0.25\nvt 1 0.25\nvt 1 1\nvt 0 0\nvt 1 0\nvn 0 1 0\n"
                           "o floor\nf 1/1/1 2/2/1 3/3/1\nf 1/1/1 3/3/1 4/4/1\n"
                           "o lid\nf 5/2/1 6/5/1 7/6/1\nf 5/2/1 7/6/1 8/3/1\n";

void nook_save_text(const char *path, const char *text) {
    nook_save_file(path, text, strlen(text));
}

void nook_save_json(const char *path, const char *text) {
    char *json = strdup(text);
    for (char *quote = json; (quote = strchr(quote, '\''));) *quote = '"';
    nook_save_text(path, json);
    free(json);
}

void nook_save_half_clear_image(const char *path) {
    static const uint8_t file[26] = {[2] = 2, [12] = 2, [14] = 1, [16] = 32, 8, 0, 0, 255, 255};
    nook_save_file(path, file, sizeof file);
}

int nook_png_texel(const char *path, int x, int y) {
    int width, height, channels;
    uint8_t *texels = stbi_load(path, &width, &height, &channels, 1);
    assert_non_null(texels);
    assert_true(width == NOOK_MAP_SIDE && height == NOOK_MAP_SIDE && channels == 1);
    const int value = texels[y * width + x];
    stbi_image_free(texels);
    return value;
}

void nook_save_gltf(const char *name, const char *rest) {
    nook_save_gltf_with(name, "", 0, "", rest);
}

void nook_save_gltf_with(const char *name, const void *more, size_t size, const char *accessors,
                         const char *rest) {
    static const struct {
        float positions[12];
        uint32_t indices[6];
        float uvs[2][8];
        uint32_t bad_indices[6];
        float bad_positions[12], colors[12];
    } data = {{-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1},
              {0, 1, 2, 0, 2, 3},
              {{0, 0, 0, 1, 1, 1, 1, 0}, {0, 0, 0, 0.5f, 1, 0.5f, 1, 0}},
              {0, 1, 2, 0, 2, 4},
              {-1, 0, -1, -1, NAN, 1, 1, 0, 1, 1, 0, -1},
              {1, 0.5f, 0, 1, 0.5f, 0, 1, 0.5f, 0, 1, 0.5f, 0}};
    static char text[1 << 16];
    char path[64];
    snprintf(path, sizeof path, "%s data.bin", name);
    nook_save_file(path, &data, sizeof data);
    FILE *file = fopen(path, "ab");
    fwrite(more, 1, size, file);
    fclose(file);
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'buffers':[{'uri':'%s%%20data.bin','byteLength':%zu}],"
             "'bufferViews':[{'buffer':0,'byteLength':%zu}],'accessors':["
             "{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},"
             "{'bufferView':0,'byteOffset':48,'componentType':5125,'count':6,'type':'SCALAR'},"
             "{'bufferView':0,'byteOffset':72,'componentType':5126,'count':4,'type':'VEC2'},"
             "{'bufferView':0,'byteOffset':104,'componentType':5126,'count':4,'type':'VEC2'},"
             "{'bufferView':0,'byteOffset':136,'componentType':5125,'count':6,'type':'SCALAR'},"
             "{'bufferView':0,'byteOffset':160,'componentType':5126,'count':4,'type':'VEC3'},"
             "{'bufferView':0,'byteOffset':208,'componentType':5126,'count':4,'type':'VEC3'}%s%s],"
             "'scene':0,%s}",
             name, 256 + size, 256 + size, *accessors ? "," : "", accessors, rest);
    snprintf(path, sizeof path, "%s.gltf", name);
    nook_save_json(path, text);
}

static double number_at(const cJSON *json, const char *path, double absent) {
    const cJSON *item = nook_json_at(json, "%s", path);
    return item ? item->valuedouble : absent;
}

static const cJSON *follow(const nook_glb *glb, const char *array, const cJSON *json,
                           const char *path) {
    return nook_json_at(json, "%s", path)
               ? nook_json_at(glb->json, "%s/%d", array, (int)number_at(json, path, 0))
               : NULL;
}

// Of floats, or of unsigned integers.
static double component(const nook_glb *glb, const cJSON *accessor, size_t index, size_t which) {
    const cJSON *view = follow(glb, "bufferViews", accessor, "bufferView");
    const char *type = nook_json_at(accessor, "type")->valuestring;
    const int kind = (int)number_at(accessor, "componentType", 0);
    const size_t size = kind == 5121   ? 1
                        : kind == 5123 ? 2
                                       : 4,
                 width = *type == 'S' ? 1 : (size_t)(type[3] - '0');
    union {
        uint32_t whole;
        float real;
    } value = {0};
    memcpy(&value,
           glb->binary +
               (size_t)(number_at(view, "byteOffset", 0) + number_at(accessor, "byteOffset", 0)) +
               index * (size_t)number_at(view, "byteStride", (double)(width * size)) + which * size,
           size);
    return kind == 5126                           ? value.real
           : nook_json_at(accessor, "normalized") ? value.whole / (size == 1 ? 255.0 : 65535)
                                                  : value.whole;
}

typedef struct surface_point {
    const cJSON *primitive;
    size_t corners[3];
    double weights[3];
} surface_point;

static double blend(const nook_glb *glb, const surface_point *at, const char *name, size_t which) {
    const cJSON *accessor =
        follow(glb, "accessors", nook_json_at(at->primitive, "attributes"), name);
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += at->weights[i] * (accessor ? component(glb, accessor, at->corners[i], which) : 1);
    return sum;
}

static bool find_in_primitive(const nook_glb *glb, point3 point, surface_point *at) {
    const cJSON *positions = follow(glb, "accessors", at->primitive, "attributes/POSITION"),
                *indices = follow(glb, "accessors", at->primitive, "indices");
    for (size_t first = 0; first + 2 < (size_t)number_at(indices ? indices : positions, "count", 0);
         first += 3) {
        point3 corners[3];
        for (size_t i = 0; i < 3; i++) {
            const size_t index = at->corners[i] =
                indices ? (size_t)component(glb, indices, first + i, 0) : first + i;
            corners[i] = point_sub((point3){component(glb, positions, index, 0),
                                            component(glb, positions, index, 1),
                                            component(glb, positions, index, 2)},
                                   point);
        }
        const point3 normal = face_normal(corners);
        bool inside = fabs(point_dot(normal, corners[0])) < 1e-4 * point_length(normal);
        for (int i = 0; i < 3; i++) {
            at->weights[i] =
                point_dot(point_cross(corners[(i + 1) % 3], corners[(i + 2) % 3]), normal) /
                point_dot(normal, normal);
            inside = inside && at->weights[i] > -1e-6;
        }
        if (inside) return true;
    }
    return false;
}

static bool find_in_nodes(const nook_glb *glb, const cJSON *numbers, point3 outer,
                          surface_point *at) {
    const cJSON *number;
    cJSON_ArrayForEach(number, numbers) {
        const cJSON *node = nook_json_at(glb->json, "nodes/%d", number->valueint),
                    *mesh = follow(glb, "meshes", node, "mesh");
        const point3 point = {
            (outer.x - number_at(node, "translation/0", 0)) / number_at(node, "scale/0", 1),
            (outer.y - number_at(node, "translation/1", 0)) / number_at(node, "scale/1", 1),
            (outer.z - number_at(node, "translation/2", 0)) / number_at(node, "scale/2", 1)};
        cJSON_ArrayForEach(at->primitive, nook_json_at(mesh, "primitives")) {
            if (find_in_primitive(glb, point, at)) return true;
        }
        if (find_in_nodes(glb, nook_json_at(node, "children"), point, at)) return true;
    }
    return false;
}

double nook_shade_at(const char *path, double x, double y, double z) {
    nook_glb glb = nook_glb_open(path);
    surface_point at = {0};
    assert_true(
        find_in_nodes(&glb, nook_json_at(glb.json, "scenes/0/nodes"), (point3){x, y, z}, &at));
    double shade = 255 * blend(&glb, &at, "COLOR_0", 0);
    const cJSON *use =
        nook_json_at(follow(&glb, "materials", at.primitive, "material"), "occlusionTexture");
    if (use) {
        const cJSON *image =
                        follow(&glb, "images", follow(&glb, "textures", use, "index"), "source"),
                    *view = follow(&glb, "bufferViews", image, "bufferView"),
                    *moved = nook_json_at(use, "extensions/KHR_texture_transform");
        int width, height;
        uint8_t *texels = stbi_load_from_memory(
            (const uint8_t *)glb.binary + (size_t)number_at(view, "byteOffset", 0),
            (int)number_at(view, "byteLength", 0), &width, &height, NULL, 1);
        char name[32];
        snprintf(name, sizeof name, "TEXCOORD_%d", (int)number_at(use, "texCoord", 0));
        assert_non_null(nook_json_at(at.primitive, "attributes/%s", name));
        const double u = blend(&glb, &at, name, 0) * number_at(moved, "scale/0", 1),
                     v = blend(&glb, &at, name, 1) * number_at(moved, "scale/1", 1);
        shade *=
            texels[(int)((v - floor(v)) * height) * width + (int)((u - floor(u)) * width)] / 255.0;
        stbi_image_free(texels);
    }
    nook_glb_close(&glb);
    return shade;
}
