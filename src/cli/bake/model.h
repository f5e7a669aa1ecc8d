// A model's document, and its scene as triangles in one space.
#ifndef NOOK_CLI_BAKE_MODEL_H
#define NOOK_CLI_BAKE_MODEL_H

#include "base/point3.h"
#include "document.h"

enum { NOOK_MODEL_NAME_SIZE = 128, NOOK_MAX_UV_SET = 7 };

#define GLTF_INSTANCING "EXT_mesh_gpu_instancing"

// One primitive at one place. Those of a node are in a row, one instance after another.
typedef struct model_part {
    char object[NOOK_MODEL_NAME_SIZE];  // Printable.
    cJSON *node, *primitive, *material; // The last may be NULL.
    int mesh;
    size_t first_copy;     // The first part with the same primitive, which may be itself.
    bool chosen, mirrored; // A mirrored one has its triangles' last two corners swapped.
    size_t first_vertex, vertex_count, first_triangle, triangle_count;
} model_part;

typedef struct model_vertex {
    float position[3], normal[3]; // The normal is zero if the file has none.
    float color[4];
    float uv[2], color_uv[2]; // For an AO map and a colour texture, once they have been read.
} model_vertex;

typedef struct bake_model {
    gltf_document document;
    point3 origin; // Positions count from here, so that floats hold those of a far-off model.
    model_part *parts;
    model_vertex *vertices;
    uint32_t *indices;
    size_t part_count, vertex_count, triangle_count;
} bake_model;

// Which UVs a texture takes.
typedef struct uv_source {
    int set;
    const cJSON *transform; // KHR_texture_transform, or NULL.
} uv_source;

// Whether the extension is .obj, .fbx, .gltf or .glb, in any case of letters.
bool nook_is_model_path(const char *path);

// These report their own errors, and return false.

// `object` chooses the nodes of that name and all under them, and NULL chooses all. Release the
// model even after an error.
bool nook_model_load(const char *path, const char *object, bake_model *model);
void nook_model_release(bake_model *model);

// Steps of that. The first also names the file's materials from the current folder.
bool nook_tidy_obj_text(const char *path, byte_list *file);
bool nook_model_fits(const char *path, double triangles, double vertices);
bool nook_model_flatten(bake_model *model, const char *object);

// Reads a part's UVs into its vertices' `uv` or `color_uv`. They are 0 if it has none.
bool nook_part_read_uvs(bake_model *model, const model_part *part, uv_source source,
                        bool for_color);

// The reference to a primitive's attribute NAME_SET, or NULL.
const cJSON *nook_primitive_attribute(const cJSON *primitive, const char *name, int set);

#endif
