// The shape of the cones that measure AO, for the CPU's kernel and the GPU's.
//
// A cone points along n + u, where n is the normal and u is its own fixed unit vector. Spread
// evenly over the sphere, the u give directions in proportion to their cosine, with no tangent
// frame whose seam could show. At each step the field is compared with the cone's radius: it is
// clear at +radius, half blocked at 0 and blocked at -radius. So only what is really solid, or
// nearly, casts shade, and a field that is not a true distance only makes the shade softer or
// harder.
#ifndef NOOK_SURFACE_CONES_H
#define NOOK_SURFACE_CONES_H

#include <nook/surface.h>

enum {
    NOOK_GRID_HALO = 2, // What normals need.
    NOOK_MAX_CONE_STEPS = NOOK_MAX_AO_RANGE
};

// Lengths are in cells.
typedef struct nook_cones {
    int count, steps;
    float lift;   // Cones start this far along the normal.
    float step;   // Then they are sampled this often.
    float spread; // The radius, over the height above the tangent plane.
    float widest; // The most that it grows to.
    float offsets[NOOK_MAX_AO_CONES][3];
} nook_cones;

// `options` must be valid.
void nook_plan_cones(const nook_surface_options *options, nook_cones *cones);

#endif
