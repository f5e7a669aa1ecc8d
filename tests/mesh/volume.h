// Reads a nook_volume by its documented layout, as a fragment shader does.
#ifndef NOOK_TESTS_MESH_VOLUME_H
#define NOOK_TESTS_MESH_VOLUME_H

#include "reference/mesh.h"

void nook_shade_from_volume(const nook_volume *volume, const int cell[3], int face,
                            const nook_quad *quad, int shade[4][NOOK_CHANNELS]);

#endif
