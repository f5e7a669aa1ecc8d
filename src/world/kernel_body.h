// The kernels of kernel.h, once for every instruction set. Include a vec_<set>.h first.
// A lane holds one row of a plane.
#include "../base/transpose.h"
#include "kernel.h"

NOOK_INLINE vec splat_bit(uint32_t bits, int bit) { return vec_splat(0u - (bits >> bit & 1)); }

NOOK_INLINE vec cells_using(const nook_packed_ids *ids, uint32_t entry, int word) {
    vec others = vec_splat(0);
    for (int plane = 0; plane < ids->plane_count; plane++) {
        const vec bits = vec_load(ids->planes + plane * NOOK_PLANE_WORDS + word);
        others = vec_or(others, vec_xor(bits, splat_bit(entry, plane)));
    }
    return vec_xor(others, vec_splat(UINT32_MAX));
}

NOOK_INLINE void write_index(uint32_t *words, int plane_count, vec cells, uint32_t entry) {
    for (int plane = 0; plane < plane_count; plane++, words += NOOK_PLANE_WORDS)
        vec_store(words, vec_blend(cells, splat_bit(entry, plane), vec_load(words)));
}

NOOK_KERNEL void match(const nook_packed_ids *ids, uint32_t entry, int first, int end,
                       uint32_t *plane) {
    const nook_packed_ids local = *ids; // The stores below could alias the original.
    for (int word = 32 * first; word < 32 * end; word += NOOK_LANES)
        vec_store(plane + word, cells_using(&local, entry, word));
}

NOOK_KERNEL void renumber(const nook_packed_ids *ids, uint32_t *planes, uint32_t from,
                          uint32_t to) {
    for (int word = 0; word < NOOK_PLANE_WORDS; word += NOOK_LANES)
        write_index(planes + word, ids->plane_count, cells_using(ids, from, word), to);
}

NOOK_KERNEL uint32_t count(const uint32_t plane[NOOK_PLANE_WORDS]) {
    return vec_count_bits(plane, NOOK_PLANE_WORDS);
}

NOOK_KERNEL uint32_t paint(const uint16_t *slab, uint16_t id, uint32_t entry, uint32_t *words,
                           int plane_count, uint32_t left[32]) {
    const vec_row wanted = row_splat(id);
    uint32_t others[32], painted[32];
    NOOK_UNROLL
    for (int y = 0; y < 32; y++) others[y] = row_differs(row_load(slab + 32 * y, 32), wanted);
    for (int y = 0; y < 32; y += NOOK_LANES) {
        const vec cells = vec_and_not(vec_load(left + y), vec_load(others + y));
        write_index(words + y, plane_count, cells, entry);
        vec_store(left + y, vec_xor(vec_load(left + y), cells));
        vec_store(painted + y, cells);
    }
    return vec_count_bits(painted, 32);
}

// Stores 16 planes as rows of 16-bit cells.
NOOK_INLINE void store_cells(vec planes[16], uint16_t *cells) {
    transpose_bits(planes, 16);
    swap_stage(planes, 16, 1, 16); // Now planes[2 * i + j] has cells 2 * i + 16 * j and the next.
    uint32_t mixed[4][4 * NOOK_LANES];
    NOOK_UNROLL
    for (int i = 0; i < 4; i++)
        vec_interleave4(mixed[i], planes[2 * i], planes[2 * i + 8], planes[2 * i + 1],
                        planes[2 * i + 9]);
    NOOK_UNROLL
    for (int at = 0; at < 4 * NOOK_LANES; at += NOOK_LANES)
        vec_interleave4(cells + 8 * at, vec_load(mixed[0] + at), vec_load(mixed[1] + at),
                        vec_load(mixed[2] + at), vec_load(mixed[3] + at));
}

NOOK_KERNEL void unpack_indices(const nook_packed_ids *ids, int z, uint16_t *slab) {
    for (int y = 0; y < 32; y += NOOK_LANES) {
        vec planes[16];
        NOOK_UNROLL
        for (int plane = 0; plane < 16; plane++)
            planes[plane] = plane < ids->plane_count
                                ? vec_load(ids->planes + plane * NOOK_PLANE_WORDS + 32 * z + y)
                                : vec_splat(0);
        store_cells(planes, slab + 32 * y);
    }
}

NOOK_KERNEL void unpack_ids(const nook_packed_ids *ids, int z, uint16_t *slab) {
    if (!ids->plane_count) {
        for (int y = 0; y < 32; y++) row_store(slab + 32 * y, row_splat(ids->palette[0]));
    } else if (ids->palette_count > NOOK_SMALL_PALETTE) {
        unpack_indices(ids, z, slab);
        for (int cell = 0; cell < NOOK_SLAB_CELLS; cell++) slab[cell] = ids->palette[slab[cell]];
    } else {
        for (int y = 0; y < 32; y += NOOK_LANES) {
            vec planes[16];
            NOOK_UNROLL
            for (int bit = 0; bit < 16; bit++) planes[bit] = vec_splat(0);
            for (int entry = 0; entry < ids->palette_count; entry++) {
                const vec cells = cells_using(ids, (uint32_t)entry, 32 * z + y);
                for (uint32_t bits = ids->palette[entry]; bits; bits &= bits - 1)
                    planes[lowest_bit(bits)] = vec_or(planes[lowest_bit(bits)], cells);
            }
            store_cells(planes, slab + 32 * y);
        }
    }
}

NOOK_KERNEL void match_cells(const uint16_t *a, const uint16_t *b, uint32_t rows[32]) {
    for (int y = 0; y < 32; y++)
        rows[y] = ~row_differs(row_load(a + 32 * y, 32), row_load(b + 32 * y, 32));
}

NOOK_KERNEL void compare_bytes(const uint8_t *a, const uint8_t *b, uint32_t rows[32]) {
    for (int y = 0; y < 32; y++)
        rows[y] = row_differs(row_load_u8(a + 32 * y, 32), row_load_u8(b + 32 * y, 32));
}

// Converts, either way, between two orders of a row's 32 bytes. In one, word 4 * j + i has the four
// bytes from 8 * i + 4 * j on. In the other, word k has every eighth byte from k on.
NOOK_INLINE void regroup_bytes(vec words[8]) {
    swap_stage(words, 8, 1, 8);
    swap_stage(words, 8, 2, 16);
}

NOOK_KERNEL void split_bytes(const uint8_t *slab, uint32_t *words, size_t pitch) {
    uint32_t row_starts[NOOK_LANES];
    vec_store(row_starts, vec_shl(vec_lane_numbers(), 3));
    for (int y = 0; y < 32; y += NOOK_LANES) {
        vec low[4], high[4];
        vec_gather4((const uint32_t *)(slab + 32 * y), row_starts, low);
        vec_gather4((const uint32_t *)(slab + 32 * y + 16), row_starts, high);
        vec planes[8] = {low[0], low[2], high[0], high[2], low[1], low[3], high[1], high[3]};
        regroup_bytes(planes);
        transpose_bits(planes, 8);
        NOOK_UNROLL
        for (size_t bit = 0; bit < 8; bit++) vec_store(words + bit * pitch + y, planes[bit]);
    }
}

NOOK_KERNEL void join_bytes(const uint32_t *words, size_t pitch, uint8_t *slab) {
    for (int y = 0; y < 32; y += NOOK_LANES) {
        vec planes[8];
        NOOK_UNROLL
        for (size_t bit = 0; bit < 8; bit++) planes[bit] = vec_load(words + bit * pitch + y);
        transpose_bits(planes, 8);
        regroup_bytes(planes);
        uint32_t even[4 * NOOK_LANES], odd[4 * NOOK_LANES];
        vec_interleave4(even, planes[0], planes[1], planes[2], planes[3]);
        vec_interleave4(odd, planes[4], planes[5], planes[6], planes[7]);
        NOOK_UNROLL
        for (int at = 0; at < 4 * NOOK_LANES; at += NOOK_LANES)
            vec_interleave2(slab + 32 * y + 8 * at, vec_load(even + at), vec_load(odd + at));
    }
}

// Compilers turn this loop into vector code, which has an instruction for the larger of two bytes.
NOOK_KERNEL bool highest(const uint8_t *sun_red, const uint8_t *green_blue, uint8_t *slab) {
    uint8_t tint = 0;
    for (int cell = 0; cell < NOOK_SLAB_CELLS; cell++) {
        const uint8_t red = sun_red[cell] & 0xf0, green = (uint8_t)(green_blue[cell] << 4),
                      blue = green_blue[cell] & 0xf0, top = green > blue ? green : blue;
        tint |= (red ^ green) | (red ^ blue);
        slab[cell] = (red > top ? red : top) | (sun_red[cell] & 15);
    }
    return tint;
}

#define NOOK_WORLD_KERNELS                                                                         \
    {                                                                                              \
        match, renumber, count, paint, unpack_indices, unpack_ids, match_cells, compare_bytes,     \
            split_bytes, join_bytes, highest                                                       \
    }
