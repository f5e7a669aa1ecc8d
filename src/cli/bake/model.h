// An OBJ or glTF file, as triangles in one space.
#ifndef NOOK_CLI_BAKE_MODEL_H
#define NOOK_CLI_BAKE_MODEL_H

#include <nook/bake.h>

#include "base/point3.h"
#include "document.h"

enum { NOOK_MODEL_NAME_SIZE = 128, NOOK_MAX_UV_SET = 7 };

// One mesh of one material, at one place.
typedef struct model_part {
    char object[NOOK_MODEL_NAME_SIZE], material[NOOK_MODEL_NAME_SIZE]; // Printable.
    int source;  // Parts with the same one are copies of a mesh.
    int texture; // Parts with the same one share a colour texture, or have none.
    bool chosen, has_uvs;
    cJSON *primitive; // In the document, if there is one.
    size_t first_vertex, vertex_count, first_triangle, triangle_count;
} model_part;

typedef struct model_vertex {
    float position[3];
    float normal[3]; // Zero if the file has none.
    float uv[2];     // v = 1 is an image's top row.
} model_vertex;

// What a vertex was in the document.
typedef struct vertex_source {
    uint32_t index; // In its primitive.
    float color[4];
} vertex_source;

typedef struct model_settings {
    int uv_set;
    const char *object; // Chooses the nodes of this name and all under them. NULL chooses all.
    bool document;      // Makes a document of an OBJ file too.
    bool sources;       // Fills in `sources`.
} model_settings;

typedef struct bake_model {
    const char *path;
    model_settings settings;
    gltf_document document;
    point3 origin; // Positions count from here, so that floats hold those of a far-off model.
    model_part *parts;
    model_vertex *vertices;
    vertex_source *sources;
    uint32_t *indices;
    size_t part_count, vertex_count, triangle_count, source_count;
} bake_model;

#endif
