// Assimp's C API. The library is opened only when a model is: linking it would have every run of
// the command load it and the C++ runtime first.
#ifndef NOOK_CLI_BAKE_IMPORTER_H
#define NOOK_CLI_BAKE_IMPORTER_H

#include <assimp/scene.h>

#include "document.h"

// These report their own errors, and return NULL or false. `path` is for messages.

// Reads a file's contents, with its polygons as triangles. `format` is "obj" or "glb".
const struct aiScene *nook_import(const char *path, const byte_list *file, const char *format);

bool nook_import_to_document(const char *path, const struct aiScene *scene,
                             gltf_document *document);

// NULL is ignored.
void nook_import_release(const struct aiScene *scene);

// The name of a material, and of its colour texture; empty if there is none.
void nook_import_material(const struct aiMaterial *material, struct aiString *name,
                          struct aiString *texture);

#endif
