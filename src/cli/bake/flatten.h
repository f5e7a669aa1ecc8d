// Copies the meshes of Assimp's scene into a model, each where its node or its bones put it.
#ifndef NOOK_CLI_BAKE_FLATTEN_H
#define NOOK_CLI_BAKE_FLATTEN_H

#include "importer.h"
#include "model.h"

// Fills in all but each part's material, texture and primitive. A part's `source` is its index in
// the scene's meshes. A document's nodes must be named NUMBER:NAME. For `sources` of a document,
// each mesh's last colours must be its vertices' numbers, in base NOOK_NUMBER_BASE: red is the low
// digit and green the high.
nook_status nook_model_flatten(const struct aiScene *scene, bake_model *model);

enum { NOOK_NUMBER_BASE = 1 << 16 };

#endif
