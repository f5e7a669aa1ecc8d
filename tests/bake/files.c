#include "files.h"

#include <stdio.h>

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
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'buffers':[{'uri':'%s%%20data.bin','byteLength':256}],"
             "'bufferViews':[{'buffer':0,'byteLength':256}],'accessors':["
             "{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},"
             "{'bufferView':0,'byteOffset':48,'componentType':5125,'count':6,'type':'SCALAR'},"
             "{'bufferView':0,'byteOffset':72,'componentType':5126,'count':4,'type':'VEC2'},"
             "{'bufferView':0,'byteOffset':104,'componentType':5126,'count':4,'type':'VEC2'},"
             "{'bufferView':0,'byteOffset':136,'componentType':5125,'count':6,'type':'SCALAR'},"
             "{'bufferView':0,'byteOffset':160,'componentType':5126,'count':4,'type':'VEC3'},"
             "{'bufferView':0,'byteOffset':208,'componentType':5126,'count':4,'type':'VEC3'}],"
             "'scene':0,%s}",
             name, rest);
    snprintf(path, sizeof path, "%s.gltf", name);
    nook_save_json(path, text);
}
