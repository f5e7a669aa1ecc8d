// The context behind the public calls of this module.
#ifndef NOOK_SURFACE_SURFACER_H
#define NOOK_SURFACE_SURFACER_H

#include "../triangles/arrays.h"
#include "job.h"

struct nook_surfacer {
    nook_surface_job job;
    const nook_surface_kernel *kernel;
    nook_allocator allocator;
    nook_surface_job *coarse; // Made for the first seam.
    bool has_cases;
    int last_field; // Which of `blocks` holds it.
    nook_list pairs, blocks[2], blended;
    vertex_arrays arrays;
};

#endif
