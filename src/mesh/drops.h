#ifndef NOOK_MESH_DROPS_H
#define NOOK_MESH_DROPS_H

#include <nook/mesh.h>

// Writes a drop for each of a mesh's quads. Returns false if all are 0.
bool nook_find_drops(const nook_mesh *mesh, nook_drops drops, uint8_t *of_quad);

#endif
