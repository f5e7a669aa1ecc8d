// Takes a glTF document through Assimp, and ties what comes out back to the document.
#ifndef NOOK_CLI_BAKE_DOCUMENT_IMPORT_H
#define NOOK_CLI_BAKE_DOCUMENT_IMPORT_H

#include "flatten.h"

// The model's document as a scene for nook_model_flatten(). Reports its own errors, and returns
// NULL.
const struct aiScene *nook_import_document(const bake_model *model);

// Sets a part's primitive, material and texture, from the name of its mesh in that scene.
void nook_trace_part(const gltf_document *document, const char *mesh_name, model_part *part);

#endif
