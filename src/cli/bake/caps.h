// The fixed limits on a model, which are checked before Assimp reads it.
#ifndef NOOK_CLI_BAKE_CAPS_H
#define NOOK_CLI_BAKE_CAPS_H

#include "document.h"

// These report the limit that is passed, and return false.
bool nook_model_fits(const char *path, double triangles, double vertices);
bool nook_document_fits(const char *path, const gltf_document *document);

#endif
