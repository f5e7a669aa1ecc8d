// What all the readers of a field share.
#ifndef NOOK_SURFACE_FIELD_H
#define NOOK_SURFACE_FIELD_H

#include <nook/surface.h>

enum { NOOK_GRID_HALO = 2 }; // What normals need.

static inline int sample_bytes(nook_sample_type type) {
    return type == NOOK_SAMPLE_INT8 ? 1 : type == NOOK_SAMPLE_INT16 ? 2 : 4;
}

#endif
