// Readies an OBJ file for Assimp, which without a word loses the line after a byte-order mark and
// any indented one, and drops all of a mesh's UVs or normals for one bad index.
#ifndef NOOK_CLI_BAKE_OBJ_TEXT_H
#define NOOK_CLI_BAKE_OBJ_TEXT_H

#include "bytes.h"

// Reads the file without those, and with its material files named from the current folder.
// Reports its own errors, and returns false.
bool nook_read_obj_text(const char *path, byte_list *text);

#endif
