// Turns solid cells into a field. Away from the surface, a sample is the exact distance to the
// nearest unlike cell, less half a cell. Next to the surface that is 0.5 everywhere, which would
// keep every step; there a blur of the cells says where between two of them the surface lies.
//
// The loops run over whole arrays of bytes, which compilers vectorize. Near the arrays' faces they
// wrap into other rows, and those results are never used.
#ifndef NOOK_SURFACE_DISTANCE_H
#define NOOK_SURFACE_DISTANCE_H

#include "job.h"

enum { NOOK_FAR_SQUARED = 12 };

typedef struct {
    ptrdiff_t begin, end;
} cell_range;

// What is known of each cell after the passes along some of the axes.
typedef struct {
    uint8_t *squared; // Distance to the nearest unlike cell, up to NOOK_FAR_SQUARED.
    uint8_t *blurred; // Solid cells, weighted 1, 2, 1 along each axis.
} distance_planes;

NOOK_INLINE uint8_t least_byte(uint8_t a, uint8_t b) { return a < b ? a : b; }
NOOK_INLINE uint8_t mask_if(bool condition) { return condition ? 0xff : 0; }

NOOK_KERNEL void spread_distance(const uint8_t *restrict solid, const uint8_t *restrict from,
                                 uint8_t *restrict to, ptrdiff_t step, cell_range cells) {
    for (ptrdiff_t i = cells.begin; i < cells.end; i++) {
        uint8_t best = from[i];
        NOOK_UNROLL
        for (int k = 1; k <= NOOK_BLOCK_FIELD_REACH; k++) {
            const uint8_t before = from[i - k * step] & mask_if(solid[i - k * step] == solid[i]);
            const uint8_t after = from[i + k * step] & mask_if(solid[i + k * step] == solid[i]);
            best = least_byte(best, (uint8_t)(least_byte(before, after) + k * k));
        }
        to[i] = best;
    }
}

NOOK_KERNEL void blur(const uint8_t *restrict from, uint8_t *restrict to, ptrdiff_t step,
                      cell_range cells) {
    for (ptrdiff_t i = cells.begin; i < cells.end; i++)
        to[i] = (uint8_t)(from[i - step] + 2 * from[i] + from[i + step]);
}

// 1 if a cell lies between two that are unlike it.
NOOK_INLINE uint8_t is_thin(const uint8_t *solid, ptrdiff_t step) {
    return (uint8_t)((solid[-step] ^ *solid) & (solid[step] ^ *solid));
}

// The blur would erase a wall, a rod or a lone block, and fill a crack. So a cell that is thin
// along a diagonal or an axis keeps at least a depth of 13 or 16, which leave a slanted and an
// upright wall their volume. A rod keeps 64, and a lone block 112. A roof of steps is as thin as
// they are along the axes, but has more of the blur's weight of 64 in cells that are `alike`.
NOOK_INLINE uint8_t least_depth(const uint8_t *solid, const ptrdiff_t step[3], uint8_t alike) {
    uint8_t axes = 0, diagonal = 0;
    NOOK_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const ptrdiff_t u = step[axis], v = step[(axis + 1) % 3];
        axes = (uint8_t)(axes + is_thin(solid, u));
        diagonal |= is_thin(solid, u + v) | is_thin(solid, u - v);
    }
    return (uint8_t)(3 + (mask_if(axes | diagonal) & 10) + (mask_if(axes > 0) & 3) +
                     (mask_if(axes > 1) & mask_if(alike <= 16) & 48) + (mask_if(alike == 8) & 48));
}

NOOK_KERNEL void combine(const uint8_t *restrict solid, const uint8_t *restrict squared,
                         const uint8_t *restrict blurred, int8_t *restrict samples,
                         const ptrdiff_t steps[3], cell_range cells) {
    const ptrdiff_t step[3] = {steps[0], steps[1], steps[2]};
    for (ptrdiff_t i = cells.begin; i < cells.end; i++) {
        // Within 4 of 32 * (sqrt(squared) - 0.5).
        const int8_t far =
            (int8_t)least_byte((uint8_t)(10 * squared[i] + 9), (uint8_t)(6 * squared[i] + 26));
        const int8_t outward = (int8_t)(NOOK_BLOCK_FIELD_UNIT - blurred[i]);
        const int8_t blur_depth = (int8_t)(solid[i] ? -outward : outward);
        const int8_t least = (int8_t)least_depth(solid + i, step, (uint8_t)(blur_depth + 32));
        const int8_t close = (int8_t)(blur_depth > least ? blur_depth : least);
        const int8_t depth = (int8_t)(squared[i] == 1 ? close : far);
        samples[i] = (int8_t)(solid[i] ? -depth : depth);
    }
}

NOOK_KERNEL void measure_distances(const nook_block_grid *grid) {
    const size_t count = grid->count;
    distance_planes from = {grid->scratch, grid->solid};
    memset(from.squared, NOOK_FAR_SQUARED, count);
    cell_range cells = {0, (ptrdiff_t)count};
    for (size_t axis = 0; axis < 3; axis++) {
        const ptrdiff_t step = grid->step[axis], margin = NOOK_BLOCK_FIELD_REACH * step;
        uint8_t *spare = grid->scratch + (axis % 2 ? 0 : 2 * count);
        const distance_planes to = {spare, spare + count};
        cells = (cell_range){cells.begin + margin, cells.end - margin};
        spread_distance(grid->solid, from.squared, to.squared, step, cells);
        blur(from.blurred, to.blurred, step, cells);
        from = to;
    }
    combine(grid->solid, from.squared, from.blurred, grid->samples, grid->step, cells);
}

#endif
