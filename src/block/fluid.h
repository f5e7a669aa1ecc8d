// The height of a flowing fluid's surface, for the mesher and for ray casts.
#ifndef NOOK_BLOCK_FLUID_H
#define NOOK_BLOCK_FLUID_H

#include "table.h"

static inline bool holds_fluid(const nook_block_shape *shape, uint16_t group) {
    return shape->fluid_group == group && shape->level;
}

// What a column adds to the height of a corner of the fluid `group`. Four of these are summed.
// `above` matters only if `shape` holds the fluid.
enum { NOOK_COLUMN_COUNTED = 1 << 8, NOOK_COLUMN_FULL = 1 << 16 };
static inline uint32_t fluid_column(const nook_block_shape *shape, const nook_block_shape *above,
                                    uint16_t group) {
    if (!holds_fluid(shape, group)) return shape->dams ? 0 : NOOK_COLUMN_COUNTED;
    return !is_flowing(shape) || holds_fluid(above, group)
               ? NOOK_COLUMN_FULL
               : NOOK_COLUMN_COUNTED + 2u * shape->level;
}

// The heights of a flowing fluid's surface, in sixteenths, at the corners [x][z] of its cell.
// A corner depends only on the four columns around it, so the cells that share it agree.
static inline void corner_heights(uint32_t columns[3][3], uint32_t heights[2][2]) {
    for (int x = 0; x < 2; x++)
        for (int z = 0; z < 2; z++) {
            const uint32_t sum =
                columns[x][z] + columns[x][z + 1] + columns[x + 1][z] + columns[x + 1][z + 1];
            const uint32_t count = sum / NOOK_COLUMN_COUNTED; // The mean is rounded up.
            heights[x][z] =
                sum >= NOOK_COLUMN_FULL ? 16 : (sum % NOOK_COLUMN_COUNTED + count - 1) / count;
        }
}

#endif
