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

enum { NOOK_HEAVIEST = 4 };

NOOK_INLINE int cell_weight(int halo, int du, int dv, int dn) {
    static const uint8_t by_square[2][13] = {{0, 4, 2, 1}, {0, 4, 3, 2, 2, 1, 1}};
    return by_square[halo - 2][du * du + dv * dv + dn * dn];
}

// The sum of all weights.
NOOK_INLINE uint32_t total_weight(int halo) { return halo == 2 ? 40 : 90; }

NOOK_INLINE int towards_centre(int step) { return step == 2 ? 1 : step == -2 ? -1 : step; }

// Cells `first` to `first + 2` of a row, one in each of the low three bytes.
NOOK_INLINE vec three_cells(vec row, int first) {
    return vec_and(vec_mul(vec_field(row, first, 3), vec_splat(0x4081)), vec_splat(0x010101));
}

// The density at three cells side by side along u, one a byte, `v - 1` along v from the front.
NOOK_INLINE vec three_densities(const soft_window *window, int halo, int v) {
    const int radius = halo - 1;
    vec counts[NOOK_HEAVIEST + 1] = {vec_zero(), vec_zero(), vec_zero(), vec_zero(), vec_zero()};
    NOOK_UNROLL
    for (int dn = 0; dn <= radius; dn++) {
        NOOK_UNROLL
        for (int dv = -radius; dv <= radius; dv++) {
            const vec row =
                vec_or(window->rows[dn][radius + v + dv],
                       window->rows[towards_centre(dn)][radius + v + towards_centre(dv)]);
            NOOK_UNROLL
            for (int du = -radius; du <= radius; du++) {
                const int weight = cell_weight(halo, du, dv, dn);
                if (!weight) continue;
                const vec solid = vec_or(three_cells(row, radius + du),
                                         three_cells(row, radius + towards_centre(du)));
                counts[weight] = vec_add(counts[weight], solid);
            }
        }
    }
    const vec doubled = vec_add(vec_add(counts[2], counts[3]), vec_add(counts[4], counts[4]));
    return vec_add(vec_add(counts[1], counts[3]), vec_add(doubled, doubled));
}

// Each corner's soft AO, 0..255. `halo` is a constant, 2 or 3.
NOOK_INLINE void corner_soft_ao(const soft_window *window, int halo, vec soft_ao[4]) {
    vec density[3], blocked[3];
    NOOK_UNROLL
    for (int v = 0; v < 3; v++) {
        density[v] = three_densities(window, halo, v);
        blocked[v] = vec_shr(window->rows[0][halo - 1 + v], halo - 1);
    }
    // A wall takes a third of the weight. Doubling that makes its foot as dark as with vertex AO.
    const uint32_t weight = total_weight(halo), full = 2 * 255 << 16;
    NOOK_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        const int u = 2 * (corner & 1), v = corner & 2;
        const vec side1 = vec_shr(blocked[1], u), side2 = vec_shr(blocked[v], 1);
        const vec unseen[3] = {side1, side2, vec_or(vec_shr(blocked[v], u), vec_and(side1, side2))};
        const vec cells[4] = {vec_field(density[1], 8 * u, 8), vec_field(density[v], 8, 8),
                              vec_field(density[v], 8 * u, 8), vec_field(density[1], 8, 8)};
        const vec scaled = scaled_mean(cells, unseen, full, weight);
        const vec rounded = vec_shr(vec_add(scaled, vec_splat(1 << 15)), 16);
        soft_ao[corner] = vec_select(vec_greater(rounded, vec_splat(255)), vec_splat(255), rounded);
    }
}

// Soft AO to the nearest of the four levels.
NOOK_INLINE vec nearest_level(vec soft_ao) {
    return vec_shr(vec_mul(vec_add(soft_ao, vec_splat(42)), vec_splat((1 << 16) / 85 + 1)), 16);
}

#endif
