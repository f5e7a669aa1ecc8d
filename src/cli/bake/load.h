// Loads a model through Assimp.
#ifndef NOOK_CLI_BAKE_LOAD_H
#define NOOK_CLI_BAKE_LOAD_H

#include "model.h"

// Whether the extension is .obj, .gltf or .glb, in any case of letters.
bool nook_is_model_path(const char *path);

// Reports its own errors, and returns false. Release the model even after one.
bool nook_model_load(const char *path, model_settings settings, bake_model *model);
void nook_model_release(bake_model *model);

// A mesh over the model's vertices.
nook_bake_mesh nook_model_mesh(const bake_model *model, const uint32_t *indices, size_t triangles);

#endif
