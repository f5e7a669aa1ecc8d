// Shade changes no faster than the distance to the nearest edge of a blocker allows. So a square of
// texels that is far from every edge is a patch: only its corners are samples, and the rest blend
// them.
#ifndef NOOK_BAKE_PATCH_H
#define NOOK_BAKE_PATCH_H

#include "job.h"

// A patch's samples lie in a row: top left, top right, bottom left and bottom right.
enum { NOOK_PATCH_CORNERS = 4, NOOK_LEAST_PATCH_SIDE = 4 };

// Whether shade is smooth enough for a patch, between the first four samples of `corners`.
bool nook_bake_is_smooth(const bake_job *job, const sample_block *corners);

#endif
