/** The baker of bake.h, with its depth maps drawn and summed on the GPU. Part of nook::gpu.
 *
 *  Finding the texels, the rays at contacts and the cleaning of the map are the same code as there,
 *  and run on the CPU through `options->tasks`. Values differ from the CPU's by about as much as
 *  two sets of depth maps do.
 *
 *  Callbacks find the caller's GL state, and may draw or change it. These calls leave it alone. */
#ifndef NOOK_GPU_BAKE_H
#define NOOK_GPU_BAKE_H

#include "bake.h"
#include "gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

/** As nook_bake_map(), with the errors of gpu.h too. It leaves no GL object behind. */
nook_status nook_gpu_bake_map(nook_gpu *gpu, const nook_bake_mesh *mesh,
                              const nook_bake_options *options, void *values, size_t size,
                              nook_bake_report *report);

/** As nook_bake_vertices(), likewise. */
nook_status nook_gpu_bake_vertices(nook_gpu *gpu, const nook_bake_mesh *mesh,
                                   const nook_bake_options *options, void *values, size_t size,
                                   nook_bake_report *report);

#ifdef __cplusplus
}
#endif

#endif
