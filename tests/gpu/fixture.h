// A context and a device for the GPU mesher's suites, and the check of a mesh that it read back.
#ifndef NOOK_TESTS_GPU_FIXTURE_H
#define NOOK_TESTS_GPU_FIXTURE_H

#include <nook/gpu_mesh.h>

#include "host/gl.h"
#include "host/gl_context.h"
#include "mesh/check.h"
#include "mesh/generate.h"
#include "support/test.h"

typedef struct nook_gpu_fixture {
    nook_gl_context context;
    nook_gpu *gpu;
    nook_mesher *cpu;
    size_t texels_sent; // Through `gpu`, so far.
    size_t reads;       // Of buffers, each of which waits for the GPU.
} nook_gpu_fixture;

extern nook_gpu_fixture nook_fixture;

// A cmocka group's set-up and tear-down.
int nook_open_fixture(void **state);
int nook_close_fixture(void **state);

// The caller destroys it.
nook_gpu_mesher *nook_fixture_mesher(nook_gpu_mesher_options options);

typedef struct nook_quad_counts {
    size_t gpu, cpu;
} nook_quad_counts;

// Fails the test unless the chunk at `key` has exactly the reference's faces and shades. `view`
// shows `volume`, and `options` are the mesher's.
nook_quad_counts nook_check_gpu_mesh(nook_gpu_mesher *mesher, nook_gpu_mesher_options options,
                                     nook_chunk_key key, const nook_cells *volume,
                                     const nook_view *view);

// Makes `volume` a 32^3 chunk of air, in air.
void nook_clear_cells(nook_cells *volume);

static inline uint16_t *id_in(nook_cells *volume, int x, int y, int z) {
    return &volume->ids[volume_index((int[]){x, y, z})];
}

#endif
