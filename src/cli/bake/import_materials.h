// Assimp's own glTF materials use a retired extension, and lose most maps.
#ifndef NOOK_CLI_BAKE_IMPORT_MATERIALS_H
#define NOOK_CLI_BAKE_IMPORT_MATERIALS_H

#include <assimp/scene.h>

#include "document.h"

// Replaces those in the document that it made of `scene` with metallic-roughness ones.
void nook_import_materials(void *assimp, const struct aiScene *scene, gltf_document *document);

#endif
