// The rules for a face's four corners: occlusion, light, and which diagonal to use.
//
// A window is the 3x3 cells in front of a face, as three rows from low v to high v. In each, bits
// 0..2 (for light, bytes 0..2) run from low u to high u, and the bits above them are anything.
// Corner c is at high u if c & 1, and at high v if c & 2.
#ifndef NOOK_MESH_CORNERS_H
#define NOOK_MESH_CORNERS_H

#include "plane_ops.h"

// The occlusion of all four corners, in two bits each.
NOOK_INLINE vec corner_occlusion(const vec casts_ao[3]) {
    const vec outer = vec_blend(vec_splat(0x0f), casts_ao[0], vec_shl(casts_ao[2], 4));
    const vec beside_u = vec_and(casts_ao[1], vec_splat(0x05));
    const vec beside_v = vec_and(outer, vec_splat(0x22));
    const vec side1 = vec_or(beside_u, vec_shl(beside_u, 4));
    const vec side2 = vec_or(vec_shr(beside_v, 1), vec_shl(beside_v, 1));
    // Two solid sides hide the corner. Counting it as solid gives 3 from a plain sum.
    const vec corner = vec_or(vec_and(outer, vec_splat(0x55)), vec_and(side1, side2));
    return vec_add(vec_add(side1, side2), corner);
}

// Added to a cell's value, so that a sum of cells also counts them.
enum { NOOK_COUNT_BIT = 28 };
NOOK_INLINE vec counted(vec value) { return vec_or(value, vec_splat(1u << NOOK_COUNT_BIT)); }

// For each number of cells: `full / limit`, divided by it and rounded.
#define NOOK_MEAN_SCALE(full, limit, count) ((2 * (full) / ((limit) * (count)) + 1) / 2)
#define NOOK_MEAN_SCALES(full, limit)                                                              \
    {                                                                                              \
        0, NOOK_MEAN_SCALE(full, limit, 1), NOOK_MEAN_SCALE(full, limit, 2),                       \
            NOOK_MEAN_SCALE(full, limit, 3), NOOK_MEAN_SCALE(full, limit, 4)                       \
    }

// The scaled mean of the counted cells that a corner sees. It sees cells[3], which is in front of
// the face, and each of the others unless bit 0 of its `unseen` is set.
NOOK_INLINE vec scaled_mean(const vec cells[4], const vec unseen[3], const uint32_t scales[16]) {
    vec sum = cells[3];
    NOOK_UNROLL
    for (int i = 0; i < 3; i++)
        sum = vec_select(vec_equal(vec_field(unseen[i], 0, 1), vec_zero()), vec_add(sum, cells[i]),
                         sum);
    return vec_mul(vec_field(sum, 0, NOOK_COUNT_BIT),
                   vec_look_up16(scales, vec_shr(sum, NOOK_COUNT_BIT)));
}

// A light byte with its sun in the low half of a lane and its emissive light in the high half.
NOOK_INLINE vec split_light(vec bytes, int byte) {
    const vec light = vec_field(bytes, 8 * byte, 8);
    return vec_and(vec_or(light, vec_shl(light, 12)), vec_splat(0x000f000f));
}

// From a level of 0..15 in each half to 0..255.
NOOK_INLINE vec scale_light(vec levels) { return vec_or(levels, vec_shl(levels, 4)); }

// The mean light of the cells around a corner that the cell in front can reach without crossing a
// wall, split and scaled. A wall is kept at the first of the two cells that it parts.
NOOK_INLINE vec corner_light(const vec light[3], const vec walls_u[3], const vec walls_v[3],
                             int corner) {
    const int edge_u = corner & 1, edge_v = corner >> 1, u = 2 * edge_u, v = 2 * edge_v;
    const vec to_side1 = vec_shr(walls_u[1], edge_u), to_side2 = vec_shr(walls_v[edge_v], 1);
    const vec past_side1 = vec_shr(walls_v[edge_v], u), past_side2 = vec_shr(walls_u[v], edge_u);
    const vec to_corner = vec_and(vec_or(to_side1, past_side1), vec_or(to_side2, past_side2));
    const vec unseen[3] = {vec_and(to_side1, vec_or(to_corner, past_side1)),
                           vec_and(to_side2, vec_or(to_corner, past_side2)), to_corner};
    const vec cells[4] = {counted(split_light(light[1], u)), counted(split_light(light[v], 1)),
                          counted(split_light(light[v], u)), counted(split_light(light[1], 1))};
    // In 8.8 fixed point. No product leaves its half, and all round as the exact mean does.
    static const uint32_t scales[16] = NOOK_MEAN_SCALES(255 << 8, NOOK_MAX_LIGHT);
    const vec scaled = scaled_mean(cells, unseen, scales);
    return vec_and(vec_shr(vec_add(scaled, vec_splat(0x00800080)), 8), vec_splat(0x00ff00ff));
}

// How much a pair of opposite corners wants the diagonal: by their sum, then by the darker one.
// The values have `bits` bits, and lie where that many and one more are free above them.
NOOK_INLINE vec occlusion_claim(vec a, vec b, int bits) {
    return vec_add(vec_shl(vec_add(a, b), bits), vec_max_halves(a, b));
}

// The same for light. Sun alone decides last: if it ties too, both diagonals shade alike.
NOOK_INLINE vec light_claim(vec a, vec b) {
    const vec dark_a = vec_xor(a, vec_splat(0x00ff00ff)),
              dark_b = vec_xor(b, vec_splat(0x00ff00ff));
    const vec sun_a = vec_field(dark_a, 0, 8), sun_b = vec_field(dark_b, 0, 8);
    const vec total_a = vec_add(sun_a, vec_shr(dark_a, 16));
    const vec total_b = vec_add(sun_b, vec_shr(dark_b, 16));
    return vec_or3(vec_shl(vec_add(total_a, total_b), 18),
                   vec_shl(vec_max_halves(total_a, total_b), 9), vec_add(sun_a, sun_b));
}

// Whether the diagonal joins corners 1 and 2. `light` may be NULL.
NOOK_INLINE vec_condition is_flipped(const vec occlusion[4], int bits, const vec *light) {
    const vec usual = occlusion_claim(occlusion[0], occlusion[3], bits);
    const vec other = occlusion_claim(occlusion[1], occlusion[2], bits);
    if (!light) return vec_greater(other, usual);
    const vec_condition tie = vec_equal(usual, other);
    return vec_greater(vec_select(tie, light_claim(light[1], light[2]), other),
                       vec_select(tie, light_claim(light[0], light[3]), usual));
}

#endif
