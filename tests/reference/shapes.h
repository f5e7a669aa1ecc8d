// What follows from a block's boxes, worked out on a grid of small voxels. It knows only boxes that
// lie on that grid, and arms that do not touch each other.
#ifndef NOOK_TESTS_REFERENCE_SHAPES_H
#define NOOK_TESTS_REFERENCE_SHAPES_H

#include <nook/block.h>

enum { NOOK_GRID = 4 };

// A set of small voxels is a word.
static inline uint64_t small_voxel(const int at[3]) {
    return UINT64_C(1) << (at[0] + NOOK_GRID * (at[1] + NOOK_GRID * at[2]));
}

typedef struct nook_reference_shape {
    uint64_t solid, arms[6];
    uint8_t hides, stops; // With the block's own masks.
    bool thick;
} nook_reference_shape;

nook_reference_shape nook_reference_shape_of(const nook_block *block);

#endif
