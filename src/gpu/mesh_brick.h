// A brick: a chunk and its halo as they lie in the GPU mesher's textures.
#ifndef NOOK_GPU_MESH_BRICK_H
#define NOOK_GPU_MESH_BRICK_H

#include "../block/layout.h"
#include "../world/kernel.h"

// Rows are padded with zeros to whole 64-bit words.
enum { NOOK_MAX_BRICK_SIDE = NOOK_CHUNK_SIZE + 2 * 3, NOOK_BRICK_PITCH = 40 };
enum { NOOK_BRICK_CELLS = NOOK_BRICK_PITCH * NOOK_MAX_BRICK_SIDE * NOOK_MAX_BRICK_SIDE };

// In the caller's axes: x fastest, then y, then z.
typedef struct nook_brick {
    int halo;
    bool lit;
    const nook_world_kernels *kernels; // They unpack snapshots.
    int size[3];
    uint32_t solid, unknown; // As in nook_layout.
    uint16_t ids[NOOK_BRICK_CELLS];
    uint8_t light[NOOK_BRICK_CELLS];
} nook_brick;

static inline int brick_side(const nook_brick *brick) { return NOOK_CHUNK_SIZE + 2 * brick->halo; }

// Where a row starts. `y` and `z` count from the halo's first cell.
static inline int brick_row(int y, int z) {
    return NOOK_BRICK_PITCH * (y + NOOK_MAX_BRICK_SIDE * z);
}

void nook_brick_init(nook_brick *brick, int halo, bool lit);

// Copies a view in, and says whether its chunk is all air; the brick may then be left unfilled.
// Returns nook_layout_of()'s errors, or NOOK_ERROR_BLOCK_ID for an id of `id_limit` or more.
nook_status nook_brick_fill(nook_brick *brick, const nook_view *view, uint32_t id_limit, bool *air);

#endif
