// The rules for a face's four corners: occlusion, light, and which diagonal to use.
//
// A window is the 3x3 cells in front of a face, as three rows from low v to high v. In each, bits
// 0..2 (for light, bytes 0..2) run from low u to high u, and the bits above them are anything.
// Corner c is at high u if c & 1, and at high v if c & 2.
#ifndef NOOK_MESH_CORNERS_H
#define NOOK_MESH_CORNERS_H

#include <nook/block.h>
#include <nook/view.h>

#include "../base/lanes.h"

// The occlusion of all four corners, in two bits each.
NOOK_INLINE vec corner_occlusion(const vec casts_ao[3]) {
    const vec outer = vec_blend(vec_splat(0x0f), casts_ao[0], vec_shl(casts_ao[2], 4));
    const vec side_u = vec_and(casts_ao[1], vec_splat(0x05));
    const vec side_v = vec_and(outer, vec_splat(0x22));
    const vec side1 = vec_or(side_u, vec_shl(side_u, 4));
    const vec side2 = vec_or(vec_shr(side_v, 1), vec_shl(side_v, 1));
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

// Light is worked on in pairs of channels, each a byte of two nibbles. White light is one pair: sun
// and emissive light. Coloured light is two: sun and red, then green and blue.

// A pair with its first channel in the low half of a lane, and its second in the high half.
NOOK_INLINE vec split_light(vec bytes, int byte) {
    const vec light = vec_field(bytes, 8 * byte, 8);
    return vec_and(vec_or(light, vec_shl(light, 12)), vec_splat(0x000f000f));
}

// From a level of 0..15 in each half to 0..255.
NOOK_INLINE vec scale_light(vec levels) { return vec_or(levels, vec_shl(levels, 4)); }

// Raises a pair, split and scaled, to a lamp's levels: one nibble, or three for coloured light.
NOOK_INLINE vec at_least_lamp(vec light, int pair, vec lamp) {
    return vec_max_halves(light, scale_light(split_light(vec_shl(lamp, 4), pair)));
}

// From both pairs, split and scaled, to one with the highest channel as its emissive light.
NOOK_INLINE vec as_white(vec sun_red, vec green_blue) {
    const vec most = vec_max_halves(green_blue, vec_shl(green_blue, 16));
    return vec_max_halves(sun_red, vec_and(most, vec_splat(0xff0000)));
}

// From both pairs, split and scaled, to a nook_lamp_light.
NOOK_INLINE vec as_lamp_light(vec sun_red, vec green_blue) {
    return vec_or(vec_shr(sun_red, 16),
                  vec_and(vec_or(green_blue, vec_shl(green_blue, 8)), vec_splat(0xffff00)));
}

// The cells around each corner that the cell in front can reach without crossing a wall.
//
// The four corners are worked on together, in the bytes of a lane: 0 and 2 in its low half, and 1
// and 3 in its high half.
typedef struct {
    vec seen[3];   // 15 where a corner sees the cell along u, the one along v, and the third.
    vec scales[4]; // By corner: from the sum of its cells to their mean, in 8.8 fixed point.
} corner_sight;

// A wall is kept at the first of the two cells that it parts. A multiplication copies a window's
// bits to the bytes that need them.
NOOK_INLINE corner_sight corner_sight_of(const vec walls_u[3], const vec walls_v[3]) {
    const vec ones = vec_splat(0x01010101);
    const vec rows_v = vec_blend(vec_splat(0xff), walls_v[0], vec_shl(walls_v[1], 8));
    const vec to_side1 = vec_mul(vec_field(walls_u[1], 0, 2), vec_splat(0x808101));
    const vec to_side2 = vec_mul(vec_and(vec_shr(rows_v, 1), vec_splat(0x101)), vec_splat(0x10001));
    const vec past_side1 = vec_mul(vec_and(rows_v, vec_splat(0x505)), vec_splat(0x4001));
    const vec past_side2 =
        vec_mul(vec_or(vec_field(walls_u[0], 0, 2), vec_shl(vec_field(walls_u[2], 0, 2), 8)),
                vec_splat(0x8001));
    const vec to_corner = vec_and(vec_or(to_side1, past_side1), vec_or(to_side2, past_side2));
    const vec seen[3] = {vec_and_not(ones, vec_and(to_side1, vec_or(to_corner, past_side1))),
                         vec_and_not(ones, vec_and(to_side2, vec_or(to_corner, past_side2))),
                         vec_and_not(ones, to_corner)};
    const vec counts = vec_add(vec_add(seen[0], seen[1]), vec_add(seen[2], ones));
    // No product with these leaves its half of a lane, and all round as the exact mean does.
    static const uint32_t scales[16] = NOOK_MEAN_SCALES(255 << 8, NOOK_MAX_LIGHT);
    corner_sight sight;
    NOOK_UNROLL
    for (int i = 0; i < 3; i++) sight.seen[i] = vec_sub(vec_shl(seen[i], 4), seen[i]);
    NOOK_UNROLL
    for (int corner = 0; corner < 4; corner++)
        sight.scales[corner] =
            vec_look_up16(scales, vec_field(counts, 16 * (corner & 1) + 8 * (corner >> 1), 3));
    return sight;
}

// The mean of one pair, split and scaled, over the cells that each corner sees.
NOOK_INLINE void corner_lights(const vec light[3], const corner_sight *sight, vec corners[4]) {
    const vec even_bytes = vec_splat(0x00ff00ff), low_half = vec_splat(0xffff);
    const vec middles = vec_blend(vec_splat(0xff), vec_shr(light[0], 8), light[2]);
    const vec cells[3] = {vec_blend(even_bytes, light[1], vec_shl(light[1], 8)),
                          vec_blend(low_half, middles, vec_shl(middles, 16)),
                          vec_blend(even_bytes, light[0], vec_shl(light[2], 8))};
    vec first = vec_zero(), second = vec_zero();
    NOOK_UNROLL
    for (int i = 0; i < 3; i++) {
        first = vec_add(first, vec_and(cells[i], sight->seen[i]));
        second = vec_add(second, vec_and(vec_shr(cells[i], 4), sight->seen[i]));
    }
    const vec front = split_light(light[1], 1);
    const vec halves[2] = {vec_blend(low_half, first, vec_shl(second, 16)),
                           vec_blend(low_half, vec_shr(first, 16), second)};
    NOOK_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        const vec sum =
            vec_add(vec_and(vec_shr(halves[corner & 1], 8 * (corner >> 1)), even_bytes), front);
        const vec scaled = vec_add(vec_mul(sum, sight->scales[corner]), vec_splat(0x00800080));
        corners[corner] = vec_and(vec_shr(scaled, 8), even_bytes);
    }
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

// From split light to a nook_vertex_light.
NOOK_INLINE vec join_light(vec split) { return vec_field(vec_or(split, vec_shr(split, 8)), 0, 16); }

// Soft AO is a weighted count of the solid cells in a half sphere in front of a face.
//
// The half sphere is centred on the cell in front, and its radius is one less than the halo. A cell
// two steps out also counts as solid if the next one towards the centre is, so nothing behind a
// thin wall matters. A corner takes the mean of the cells around it that it sees, as with light.

// rows[n][v] is `n` cells beyond the front, and `v - halo` along v. Its bit i is cell `i - halo`
// along u; the bits above the window are anything.
typedef struct {
    vec rows[NOOK_MAX_HALO][2 * NOOK_MAX_HALO + 1];
} soft_window;

NOOK_INLINE int cell_weight(int halo, int du, int dv, int dn) {
    static const uint8_t by_square[2][13] = {{0, 4, 2, 1}, {0, 4, 3, 2, 2, 1, 1}};
    return by_square[halo - 2][du * du + dv * dv + dn * dn];
}

NOOK_INLINE int towards_centre(int step) { return step == 2 ? 1 : step == -2 ? -1 : step; }

// Cells are summed side by side, each in a field of this many bits.
enum { NOOK_SUM_BITS = 6 };

// Up to five cells of a row, one in each field.
NOOK_INLINE vec spread_cells(vec row, int first, int count) {
    return vec_and(vec_mul(vec_field(row, first, count), vec_splat(0x108421)),
                   vec_splat(0x1041041));
}

// The weighted sums, over v and n, of the cells that are `du` along u from the centre. The kernel
// is centred `v - 1` along v from the front. Field 0 has the sum for cell `first` of the window.
NOOK_INLINE vec column_sums(const soft_window *window, int halo, int v, int du, int first,
                            int count) {
    const int radius = halo - 1;
    vec by_weight[5] = {vec_zero(), vec_zero(), vec_zero(), vec_zero(), vec_zero()};
    NOOK_UNROLL
    for (int dn = 0; dn <= radius; dn++) {
        NOOK_UNROLL
        for (int dv = -radius; dv <= radius; dv++) {
            const int weight = cell_weight(halo, du, dv, dn);
            if (!weight) continue;
            vec row = vec_or(window->rows[dn][radius + v + dv],
                             window->rows[towards_centre(dn)][radius + v + towards_centre(dv)]);
            if (du == 2) row = vec_or(row, vec_shr(row, 1));
            by_weight[weight] = vec_add(by_weight[weight], spread_cells(row, first, count));
        }
    }
    const vec half =
        vec_add(vec_add(by_weight[2], by_weight[3]), vec_add(by_weight[4], by_weight[4]));
    return vec_add(vec_add(by_weight[1], by_weight[3]), vec_add(half, half));
}

// The counted densities at three cells side by side along u.
NOOK_INLINE void three_densities(const soft_window *window, int halo, int v, vec density[3]) {
    const vec beside = column_sums(window, halo, v, 1, halo - 2, 5);
    const vec nearby = vec_add(beside, vec_shr(beside, 2 * NOOK_SUM_BITS));
    vec rest = vec_shr(column_sums(window, halo, v, 0, halo - 2, 5), NOOK_SUM_BITS);
    // Two steps out, a cell and its inner neighbour are ORed into the lower of the two.
    if (halo == 3)
        rest = vec_add(rest, vec_add(column_sums(window, halo, v, 2, 0, 3),
                                     column_sums(window, halo, v, 2, 3, 3)));
    NOOK_UNROLL
    for (int u = 0; u < 3; u++) {
        const int first = NOOK_SUM_BITS * u;
        // Only the small kernel's whole sum fits a field.
        density[u] = counted(halo == 2 ? vec_field(vec_add(nearby, rest), first, NOOK_SUM_BITS)
                                       : vec_add(vec_field(nearby, first, NOOK_SUM_BITS),
                                                 vec_field(rest, first, NOOK_SUM_BITS)));
    }
}

// Each corner's soft AO, 0..255. `halo` is a constant, 2 or 3.
NOOK_INLINE void corner_soft_ao(const soft_window *window, int halo, vec soft_ao[4]) {
    // The weights add up to 40 and 90, and a wall takes a third of that. Doubling it makes the
    // wall's foot as dark as with vertex AO.
    static const uint32_t scales[2][16] = {NOOK_MEAN_SCALES(2 * 255 << 16, 40),
                                           NOOK_MEAN_SCALES(2 * 255 << 16, 90)};
    vec density[3][3], blocked[3];
    NOOK_UNROLL
    for (int v = 0; v < 3; v++) {
        three_densities(window, halo, v, density[v]);
        blocked[v] = vec_shr(window->rows[0][halo - 1 + v], halo - 1);
    }
    NOOK_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        const int u = 2 * (corner & 1), v = corner & 2;
        const vec side1 = vec_shr(blocked[1], u), side2 = vec_shr(blocked[v], 1);
        const vec unseen[3] = {side1, side2, vec_or(vec_shr(blocked[v], u), vec_and(side1, side2))};
        const vec cells[4] = {density[1][u], density[v][1], density[v][u], density[1][1]};
        const vec scaled = scaled_mean(cells, unseen, scales[halo - 2]);
        const vec rounded = vec_shr(vec_add(scaled, vec_splat(1 << 15)), 16);
        soft_ao[corner] = vec_select(vec_greater(rounded, vec_splat(255)), vec_splat(255), rounded);
    }
}

// Soft AO to the nearest of the four levels.
NOOK_INLINE vec nearest_level(vec soft_ao) {
    return vec_shr(vec_mul(vec_add(soft_ao, vec_splat(42)), vec_splat((1 << 16) / 85 + 1)), 16);
}

#endif
