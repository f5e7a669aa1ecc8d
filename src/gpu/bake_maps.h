// The baker's depth maps on the GPU: the layers of one texture, drawn a sweep at a time.
#ifndef NOOK_GPU_BAKE_MAPS_H
#define NOOK_GPU_BAKE_MAPS_H

#include "../bake/device.h"
#include "device.h"

// More would save little of the passes over the samples, and take more memory.
enum { NOOK_GPU_SWEEP_VIEWS = 28 };

// All zero is empty.
typedef struct gpu_depth_maps {
    GLuint program, triangles, vertex_array, texture, framebuffer;
    bool upside_down; // The caller's clip origin is the upper left.
} gpu_depth_maps;

// Also sets the state that drawing needs, and leaves the texture on unit 0. Release the maps even
// after an error.
nook_status nook_gpu_maps_create(nook_gpu *gpu, const depth_pass *pass, gpu_depth_maps *maps);
void nook_gpu_maps_release(nook_gpu *gpu, const gpu_depth_maps *maps);

// Draws `count` views, from `first` on, into the layers from 0 on.
void nook_gpu_maps_draw(nook_gpu *gpu, const depth_pass *pass, const gpu_depth_maps *maps,
                        size_t first, size_t count);

#endif
