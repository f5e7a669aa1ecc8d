// What a block counts as when it is downsampled.
#ifndef NOOK_LOD_KINDS_H
#define NOOK_LOD_KINDS_H

#include <nook/block.h>

typedef enum nook_kind {
    NOOK_KIND_AIR,     // Also plants and other thin shapes.
    NOOK_KIND_LEAVES,  // Any cut-out cube.
    NOOK_KIND_WATER,   // Any translucent cube.
    NOOK_KIND_FLOWING, // Water that does not fill its cell.
    NOOK_KIND_SOLID,
    NOOK_KIND_COUNT
} nook_kind;

typedef struct nook_coarse_block {
    uint16_t id;   // What stands for it: itself, the fluid that it is in, or air.
    uint8_t kind;  // A nook_kind.
    uint8_t depth; // As in a nook_drop, if it is flowing.
} nook_coarse_block;

// `table` may be NULL.
nook_coarse_block nook_coarse_block_of(const nook_block_table *table, uint16_t id);

// What light loses across a cell of `level`, if it loses `loss` across one of full detail.
static inline uint8_t scaled_loss(int loss, int level) {
    return loss << level < NOOK_MAX_LIGHT ? (uint8_t)(loss << level) : NOOK_MAX_LIGHT;
}

#endif
