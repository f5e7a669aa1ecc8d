// The rules for soft AO: a weighted count of the solid cells in a half sphere in front of a face.
//
// The half sphere is centred on the cell in front, and its radius is one less than the halo. A cell
// two steps out also counts as solid if the next one towards the centre is, so nothing behind a
// thin wall matters. A corner takes the mean of the cells around it that it sees, as with light.
#ifndef NOOK_MESH_SOFT_AO_H
#define NOOK_MESH_SOFT_AO_H

#include "corners.h"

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
