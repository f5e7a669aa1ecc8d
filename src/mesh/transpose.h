// Transpose: makes planes face an axis, so that one merge, shade and emit serve all six faces.
//
//   normal   u (bits)   v (rows)   what is transposed
//   x        z          y          bits, across vectors
//   y        x          z          words
//   z        x          y          nothing
//
// Only the slices and rows inside an extent are done. The rest of the result means nothing, nor do
// the bits after the end of a short row.
#ifndef NOOK_MESH_TRANSPOSE_H
#define NOOK_MESH_TRANSPOSE_H

#include "../base/transpose.h"
#include "plane.h"

static inline int u_axis(int normal) { return normal == 0 ? 2 : 0; }
static inline int v_axis(int normal) { return normal == 1 ? 2 : 1; }

// As tight_span_of(), with one more row on each side. A padded plane's vectors start at row -1.
NOOK_INLINE nook_span padded_span_of(uint32_t rows) {
    const nook_span from_halo = tight_span((nook_span){lowest_bit(rows), highest_bit(rows) + 3});
    return (nook_span){from_halo.begin - 1, from_halo.end - 1};
}

// A transpose takes a vector for each z and gives one for each x. It is done in two halves, each
// on few enough vectors to stay in registers. `groups` is 4, or 2 if 16 vectors cover the chunk.
typedef struct {
    vec words[4][8];
} half_transposed;

NOOK_INLINE void begin_transpose(half_transposed *half, int group, vec words[8]) {
    transpose_bits(words, 8);
    NOOK_UNROLL
    for (int i = 0; i < 8; i++) half->words[group][i] = words[i];
}

// Gives the vectors for x = first, first + 8, and so on.
NOOK_INLINE void finish_transpose(const half_transposed *half, int groups, int first,
                                  vec words[4]) {
    NOOK_UNROLL
    for (int group = 0; group < groups; group++) words[group] = half->words[group][first];
    swap_stage(words, groups, 1, 8);
    swap_stage(words, groups, 2, 16);
}

static inline bool is_small(const int size[3]) { return size[0] <= 16 && size[2] <= 16; }

NOOK_INLINE void transpose_rows_to_x(plane_rows from, nook_span rows, int groups, plane *to) {
    half_transposed half;
    vec words[8];
    for (int y = rows.begin; y < rows.end; y += NOOK_LANES) {
        for (int group = 0; group < groups; group++) {
            NOOK_UNROLL
            for (int i = 0; i < 8; i++) words[i] = vec_load(row_at(from, 8 * group + i, y));
            begin_transpose(&half, group, words);
        }
        for (int x = 0; x < 8; x++) {
            finish_transpose(&half, groups, x, words);
            NOOK_UNROLL
            for (int i = 0; i < groups; i++)
                vec_store(to->words + inner_row(x + 8 * i, y), words[i]);
        }
    }
}

NOOK_KERNEL void transpose_to_x(const int size[3], plane_rows from, extent where, plane *to) {
    if (is_small(size))
        transpose_rows_to_x(from, tight_span_of(where.mask[1]), 2, to);
    else
        transpose_rows_to_x(from, tight_span_of(where.mask[1]), 4, to);
}

// From a mask of `count` rows, clears four adjacent ones that include its lowest. Returns the
// first.
static inline int take_four(uint64_t *rows, int count) {
    const int first = lowest_bit(*rows) < count - 4 ? lowest_bit(*rows) : count - 4;
    *rows &= ~(UINT64_C(15) << first);
    return first;
}

NOOK_KERNEL void transpose_to_y(plane_rows from, extent where, plane *to) {
    const nook_span rows = tight_span_of(where.mask[2]);
    uint32_t slices[NOOK_LANES];
    vec_store(slices, vec_mul(vec_lane_numbers(), vec_splat((uint32_t)from.pitch)));
    for (int z = rows.begin; z < rows.end; z += NOOK_LANES)
        for (uint64_t left = where.mask[1]; left;) {
            const int y = take_four(&left, 32);
            vec words[4];
            vec_gather4(row_at(from, z, y), slices, words);
            for (int i = 0; i < 4; i++) vec_store(to->words + inner_row(y + i, z), words[i]);
        }
}

// Returns the transposed plane: `to`, or `from` itself.
NOOK_KERNEL plane_rows transpose(const nook_mesh_job *job, int normal, plane_rows from,
                                 extent where, plane *to) {
    if (normal == 2) return from;
    if (normal == 0)
        transpose_to_x(job->layout.size, from, where, to);
    else
        transpose_to_y(from, where, to);
    return rows_of(to);
}

// Makes both words of a halo row from the first, and from its last two cells, which are the top
// bits of `last_two`.
NOOK_INLINE halo_rows end_rows(vec before, vec last_two) {
    return (halo_rows){before, vec_blend(vec_splat(3u << 30), last_two, vec_shr(before, 2))};
}

// Transposes the first words of the first `cells` slices: 32, or 18 for a small chunk. The last two
// slices come as pairs of bits, for even and for odd bits of those words.
NOOK_INLINE void transpose_first_words(const uint32_t *rows, int cells, const vec last_two[2],
                                       int y, halo_plane *to) {
    half_transposed half;
    vec words[8];
    NOOK_UNROLL
    for (int group = 0; group < 4; group++) {
        NOOK_UNROLL
        for (int i = 0, z = 8 * group; i < 8; i++, z++)
            words[i] = z < cells ? vec_load(rows + z * NOOK_PITCH) : vec_zero();
        begin_transpose(&half, group, words);
    }
    NOOK_UNROLL
    for (int first = 0; first < 8; first++) {
        finish_transpose(&half, 4, first, words);
        NOOK_UNROLL
        for (int x = first; x < cells; x += 8)
            store_halo(to, padded_row(x - 1, y),
                       end_rows(words[x / 8], vec_shl(last_two[x % 2], 30 - x / 2 * 2)));
    }
}

// The last two slices of a vector of rows, as pairs of bits for even and for odd bits.
NOOK_INLINE void pair_last_slices(const uint32_t *rows, vec pairs[2]) {
    for (int i = 0; i < 2; i++) pairs[i] = vec_load(rows + (32 + i) * NOOK_PITCH);
    swap_fields(&pairs[0], &pairs[1], 1);
}

// Transposes the two cells that only the second words have.
NOOK_INLINE void transpose_last_cells(const uint32_t *rows, int y, halo_plane *to) {
    vec before[2] = {vec_zero(), vec_zero()}, last_two[2];
    NOOK_UNROLL
    for (int z = 0; z < 32; z += 2)
        for (int i = 0; i < 2; i++)
            before[i] = end_rows(before[i], vec_load(rows + (z + i) * NOOK_PITCH)).after;
    swap_fields(&before[0], &before[1], 1);
    pair_last_slices(rows, last_two);
    for (int i = 0; i < 2; i++)
        store_halo(to, padded_row(31 + i, y), end_rows(before[i], last_two[i]));
}

NOOK_KERNEL void transpose_halo_to_x(const int size[3], const halo_plane *from, extent where,
                                     halo_plane *to) {
    const nook_span rows = padded_span_of(where.mask[1]);
    for (int y = rows.begin; y < rows.end; y += NOOK_LANES) {
        const uint32_t *first = from->words + padded_row(-1, y);
        vec last_two[2] = {vec_zero(), vec_zero()};
        if (is_small(size)) {
            transpose_first_words(first + NOOK_BEFORE, 18, last_two, y, to);
            continue;
        }
        pair_last_slices(first + NOOK_BEFORE, last_two);
        transpose_first_words(first + NOOK_BEFORE, 32, last_two, y, to);
        if (where.mask[0] >> 30) transpose_last_cells(first + NOOK_AFTER, y, to);
    }
}

NOOK_KERNEL void transpose_halo_to_y(const int size[3], const halo_plane *from, extent where,
                                     halo_plane *to) {
    const nook_span rows = padded_span_of(where.mask[2]);
    const uint64_t own = where.mask[1], fronts = own << 2 | own << 1 | own; // Bit 0 is y = -1.
    const bool small = is_small(size);
    uint32_t slices[NOOK_LANES];
    for (int z = rows.begin; z < rows.end; z += NOOK_LANES) {
        vec_store(slices, vec_mul(vec_first_lanes(vec_count_from(z + 1), rows.end - z),
                                  vec_splat(NOOK_PITCH)));
        for (uint64_t left = fronts; left;) {
            const int y = take_four(&left, 34) - 1;
            vec before[4], after[4];
            vec_gather4(from->words + (NOOK_BEFORE + y + 1), slices, before);
            for (int i = 0; i < 4; i++) after[i] = vec_shr(before[i], 2);
            if (!small) vec_gather4(from->words + (NOOK_AFTER + y + 1), slices, after);
            for (int i = 0; i < 4; i++)
                store_halo(to, padded_row(y + i, z), (halo_rows){before[i], after[i]});
        }
    }
}

// As transpose(), for what lies in front of the faces in `where`.
NOOK_KERNEL const halo_plane *transpose_halo(const nook_mesh_job *job, int normal,
                                             const halo_plane *from, extent where, halo_plane *to) {
    if (normal == 2) return from;
    (normal == 0 ? transpose_halo_to_x : transpose_halo_to_y)(job->layout.size, from, where, to);
    return to;
}

// A halo3 plane's 38 cells are covered by two runs of 32, along x and along z alike.
NOOK_KERNEL void transpose_halo3_to_x(const halo3_plane *from, int y, halo3_plane *to) {
    half_transposed half;
    vec words[8];
    for (int quarter = 0; quarter < 4; quarter++) {
        const int late_x = quarter & 1, late_z = quarter >> 1, late = NOOK_HALO3_CELLS - 32;
        const uint32_t *rows =
            from->words + (late_x * NOOK_HALO3_AFTER + halo3_row(late * late_z - 3, y));
        uint32_t *transposed =
            to->words + (late_z * NOOK_HALO3_AFTER + halo3_row(late * late_x - 3, y));
        for (int group = 0; group < 4; group++) {
            NOOK_UNROLL
            for (int i = 0; i < 8; i++) words[i] = vec_load(rows + (8 * group + i) * NOOK_PITCH);
            begin_transpose(&half, group, words);
        }
        for (int x = 0; x < 8; x++) {
            finish_transpose(&half, 4, x, words);
            for (int i = 0; i < 4; i++) vec_store(transposed + (x + 8 * i) * NOOK_PITCH, words[i]);
        }
    }
}

NOOK_KERNEL void transpose_halo3_to_y(const halo3_plane *from, int z, halo3_plane *to) {
    uint32_t slices[NOOK_LANES];
    for (int lane = 0; lane < NOOK_LANES; lane++)
        slices[lane] = (uint32_t)halo3_row(z + lane < NOOK_HALO3_CELLS - 3 ? z + lane : 0, -3);
    for (int word = 0; word <= NOOK_HALO3_AFTER; word += NOOK_HALO3_AFTER)
        for (int y = 0; y < NOOK_HALO3_CELLS; y += 4) {
            vec rows[4];
            vec_gather4(from->words + word + y, slices, rows);
            for (int i = 0; i < 4 && y + i < NOOK_HALO3_CELLS; i++)
                vec_store(to->words + word + halo3_row(y + i - 3, z), rows[i]);
        }
}

NOOK_KERNEL const halo3_plane *transpose_halo3(int normal, const halo3_plane *from, extent where,
                                               halo3_plane *to) {
    if (normal == 2) return from;
    const nook_span rows = vector_span(where.mask[v_axis(normal)]);
    for (int v = rows.begin - NOOK_MAX_HALO; v < rows.end + NOOK_MAX_HALO; v += NOOK_LANES)
        (normal == 0 ? transpose_halo3_to_x : transpose_halo3_to_y)(from, v, to);
    return to;
}

#endif
