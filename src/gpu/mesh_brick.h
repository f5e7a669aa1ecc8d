// A brick: a chunk and its halo as they lie in the GPU mesher's textures.
#ifndef NOOK_GPU_MESH_BRICK_H
#define NOOK_GPU_MESH_BRICK_H

#include <nook/view.h>

enum { NOOK_MAX_BRICK_SIDE = NOOK_CHUNK_SIZE + 2 * NOOK_MAX_HALO };
enum { NOOK_BRICK_CELLS = NOOK_MAX_BRICK_SIDE * NOOK_MAX_BRICK_SIDE * NOOK_MAX_BRICK_SIDE };

// The arrays are as nook_view_read() fills them.
typedef struct nook_brick {
    int halo;
    bool lit;
    int sides[3]; // Of the chunk with its halo.
    nook_missing missing[NOOK_NEIGHBOUR_COUNT];
    uint16_t ids[NOOK_BRICK_CELLS + 8]; // With room to read a word from any cell on.
    uint8_t light[NOOK_BRICK_CELLS + 8];
} nook_brick;

// The room that each has along a side of the textures.
static inline int brick_pitch(const nook_brick *brick) { return NOOK_CHUNK_SIZE + 2 * brick->halo; }

// Where a row starts. `y` and `z` count from the halo's first cell.
static inline int brick_row(const nook_brick *brick, int y, int z) {
    return brick->sides[0] * (y + brick->sides[1] * z);
}

// Returns nook_view_read()'s errors, or NOOK_ERROR_BLOCK_ID for an id above `highest_id`.
nook_status nook_brick_fill(nook_brick *brick, const nook_view *view, uint16_t highest_id);

// Whether its chunk is, whatever the halo holds.
bool nook_brick_is_air(const nook_brick *brick);

#endif
