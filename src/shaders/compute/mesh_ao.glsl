// The AO at a face's corners, in four levels or from a kernel.
#ifndef NOOK_MESH_AO_GLSL
#define NOOK_MESH_AO_GLSL

#include "../corners.glsl"
#include "mesh_cells.glsl"
#include "mesh_masks.glsl"

// Whether the cells within `reach` along u of cell (0, v, n) cast AO. (0,0,0) is `front`, and n
// leads away from the face.
uint casting_row(ivec3 front, int face, int reach, int v, int n) {
    int place = casting_place(front + to_chunk(face, ivec3(-reach, v, 0)) + n * normal_of(face));
    if (face >= 2) return read_bits(place) & low_bits(2 * reach + 1);
    uint row = 0u;
    for (int u = 0; u <= 2 * reach; u++) row |= read_bit(place + u * SIDE * SIDE) << u;
    return row;
}

// The 3x3 cells around `front` that cast AO, as the mask that corners.glsl takes.
uint casting_window(ivec3 front, int face) {
    return casting_row(front, face, 1, -1, 0) | casting_row(front, face, 1, 0, 0) << 3 |
           casting_row(front, face, 1, 1, 0) << 6;
}

#if NOOK_SOFT_AO
// A kernel's layer is a square of bits, row by row. These functions take three cells at once.
const int RADIUS = HALO - 1, WIDTH = 2 * RADIUS + 1;

uvec3 count_in(uvec3 layer, uint mask) { return uvec3(bitCount(layer & mask)); }

#if NOOK_AO == NOOK_AO_KERNEL3
const uint TOTAL_WEIGHT = 40u;
const uint RING0 = 0x010u, RING1 = 0x0aau, RING2 = 0x145u; // By squared distance from the middle.

uvec3 density(uvec3 layers[RADIUS + 1]) {
    return 4u * (count_in(layers[0], RING1) + count_in(layers[1], RING0)) +
           2u * (count_in(layers[0], RING2) + count_in(layers[1], RING1)) +
           count_in(layers[1], RING2);
}
#else
const uint TOTAL_WEIGHT = 90u;
const uint RING0 = 0x0001000u, RING1 = 0x0022880u, RING2 = 0x0050140u, RING4 = 0x0404404u,
           RING5 = 0x0a8822au;

// A cell on the kernel's border counts as solid if it is hidden behind the next one inward.
uvec3 occlude_border(uvec3 layer) {
    const uint left = 0x0108421u, bottom = 0x1fu;
    return layer | layer >> 1 & left | layer << 1 & left << 4 | layer >> 5 & bottom |
           layer << 5 & bottom << 20;
}

uvec3 density(uvec3 layers[RADIUS + 1]) {
    uvec3 near = occlude_border(layers[0]), middle = occlude_border(layers[1]);
    uvec3 far = layers[2] | layers[1];
    return 4u * (count_in(near, RING1) + count_in(middle, RING0)) +
           3u * (count_in(near, RING2) + count_in(middle, RING1)) +
           2u * (count_in(near, RING4) + count_in(middle, RING2) + count_in(far, RING0)) +
           count_in(near, RING5) + count_in(middle, RING4 | RING5) + count_in(far, RING1 | RING2);
}
#endif

// The density at each of the 3x3 cells around `front`, with a vector for each row. Three kernels,
// one for each u, slide along v together.
void window_densities(ivec3 front, int face, out uvec3 below, out uvec3 level, out uvec3 above) {
    uvec3 layers[RADIUS + 1];
    for (int n = 0; n <= RADIUS; n++) layers[n] = uvec3(0);
    below = level = above = uvec3(0);
    for (int v = -HALO; v <= HALO; v++) {
        for (int n = 0; n <= RADIUS; n++) {
            uvec3 rows = uvec3(casting_row(front, face, HALO, v, n)) >> uvec3(0, 1, 2);
            layers[n] = layers[n] >> WIDTH | (rows & low_bits(WIDTH)) << WIDTH * (WIDTH - 1);
        }
        if (v >= RADIUS - 1) below = level, level = above, above = density(layers);
    }
}

// 0..255: the mean density of the cells that a corner sees. Half of the kernel makes it darkest.
uvec4 corner_ao(ivec3 front, int face, uint casting) {
    uvec3 below, level, above;
    window_densities(front, face, below, level, above);
    uvec4 side1 = nook_pick_bits(~casting, uvec4(3, 5, 3, 5));
    uvec4 side2 = nook_pick_bits(~casting, uvec4(1, 1, 7, 7));
    uvec4 corner = nook_pick_bits(~casting, uvec4(0, 2, 6, 8)) & (side1 | side2);
    uvec4 sum = level.y + side1 * level.xzxz + side2 * uvec4(below.yy, above.yy) +
                corner * uvec4(below.xz, above.xz);
    const uvec4 weights = TOTAL_WEIGHT * uvec4(1, 2, 3, 4);
    const uvec4 scales = (65536u * 510u + weights / 2u) / weights;
    uvec4 others = side1 + side2 + corner;
    uvec4 scale = uvec4(scales[others.x], scales[others.y], scales[others.z], scales[others.w]);
    return min(sum * scale + 32768u >> 16, 255u);
}
#else
uvec4 corner_ao(ivec3 front, int face, uint casting) { return nook_corner_occlusion(casting); }
#endif

#endif
