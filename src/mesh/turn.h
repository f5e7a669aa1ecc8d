// Turns planes to face an axis, so that one shade, merge and emit serve all six faces.
//
//   normal   u (bits)   v (rows)   turned by
//   x        z          y          a transpose of bits, across vectors
//   y        x          z          a transpose of words
//   z        x          y          nothing
//
// Only the slices and rows inside an extent are turned. The rest of the result is anything.
#ifndef NOOK_MESH_TURN_H
#define NOOK_MESH_TURN_H

#include "../base/transpose.h"
#include "plane_ops.h"

static inline int u_axis(int normal) { return normal == 0 ? 2 : 0; }
static inline int v_axis(int normal) { return normal == 1 ? 2 : 1; }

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

NOOK_INLINE void turn_rows_to_x(plane_rows from, nook_span rows, int groups, int depth, plane *to) {
    const vec inside = vec_splat(low_bits(depth));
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
                vec_store(to->words + inner_row(x + 8 * i, y), vec_and(words[i], inside));
        }
    }
}

NOOK_KERNEL void turn_to_x(const int size[3], plane_rows from, extent where, plane *to) {
    if (is_small(size))
        turn_rows_to_x(from, vector_span(where.mask[1]), 2, size[2], to);
    else
        turn_rows_to_x(from, vector_span(where.mask[1]), 4, size[2], to);
}

NOOK_KERNEL void turn_to_y(const int size[3], plane_rows from, extent where, plane *to) {
    const nook_span rows = vector_span(where.mask[2]);
    uint32_t slices[NOOK_LANES];
    vec_store(slices, vec_mul(vec_lane_numbers(), vec_splat((uint32_t)from.pitch)));
    for (int z = rows.begin; z < rows.end; z += NOOK_LANES) {
        const vec inside = vec_first_lanes(vec_splat(~0u), size[2] - z);
        for (int y = 0; y < size[1]; y += 4) {
            if (!(where.mask[1] >> y & 15)) continue;
            vec words[4];
            vec_gather4(row_at(from, z, y), slices, words);
            for (int i = 0; i < 4; i++)
                vec_store(to->words + inner_row(y + i, z), vec_and(words[i], inside));
        }
    }
}

// Returns the turned plane: `to`, or `from` itself.
NOOK_KERNEL plane_rows turn(const nook_mesh_job *job, int normal, plane_rows from, extent where,
                            plane *to) {
    if (normal == 2) return from;
    (normal == 0 ? turn_to_x : turn_to_y)(job->layout.size, from, where, to);
    return rows_of(to);
}

// One of the halo's two slices along x, from bit `bit` of each row's word at `from`.
NOOK_INLINE wide_rows turn_rim(const uint32_t *from, int bit, int slices) {
    vec cells = vec_zero();
    for (int z = slices - 1; z >= 0; z--)
        cells = vec_or(vec_add(cells, cells), vec_field(vec_load(from + halo_row(z, -1)), bit, 1));
    return widen(cells, vec_field(vec_load(from + halo_row(-1, -1)), bit, 1),
                 vec_field(vec_load(from + halo_row(slices, -1)), bit, 1), slices);
}

NOOK_INLINE void turn_long_rows(const wide_plane *from, int y, int depth, wide_plane *to) {
    const vec inside = vec_splat(low_bits(depth));
    half_transposed half;
    vec words[8];
    for (int group = 0; group < 4; group++) {
        NOOK_UNROLL
        for (int i = 0; i < 8; i++)
            words[i] = wide_middle(load_wide(from, halo_row(8 * group + i, y)));
        begin_transpose(&half, group, words);
    }
    vec low = wide_middle(load_wide(from, halo_row(-1, y)));
    vec high = wide_middle(load_wide(from, halo_row(depth, y)));
    for (int x = 0; x < 8; x++, low = vec_shr(low, 1), high = vec_shr(high, 1)) {
        finish_transpose(&half, 4, x, words);
        NOOK_UNROLL
        for (int i = 0; i < 4; i++)
            store_wide(to, halo_row(x + 8 * i, y),
                       widen(vec_and(words[i], inside), vec_field(low, 8 * i, 1),
                             vec_field(high, 8 * i, 1), depth));
    }
}

// A small chunk's rows, halo and all, fit the first of their two words.
NOOK_INLINE wide_rows short_rows(vec before) { return (wide_rows){before, vec_shr(before, 2)}; }

NOOK_INLINE void turn_short_rows(const wide_plane *from, int y, wide_plane *to) {
    half_transposed half;
    vec words[8];
    NOOK_UNROLL
    for (int group = 0; group < 4; group++) {
        NOOK_UNROLL
        for (int i = 0, z = 8 * group - 1; i < 8; i++, z++)
            words[i] = z <= 16 ? load_wide(from, halo_row(z, y)).before : vec_zero();
        begin_transpose(&half, group, words);
    }
    NOOK_UNROLL
    for (int x = -1; x < 7; x++) {
        finish_transpose(&half, 4, x + 1, words);
        for (int i = 0; x + 8 * i <= 16; i++)
            store_wide(to, halo_row(x + 8 * i, y), short_rows(words[i]));
    }
}

NOOK_KERNEL void turn_wide_to_x(const int size[3], const wide_plane *from, extent where,
                                wide_plane *to) {
    const int width = size[0], depth = size[2];
    const nook_span rows = halo_vector_span(where.mask[1]);
    for (int y = rows.begin; y < rows.end; y += NOOK_LANES) {
        if (is_small(size)) {
            turn_short_rows(from, y, to);
            continue;
        }
        turn_long_rows(from, y, depth, to);
        const uint32_t *first_rows = from->words + (y + 1);
        if (where.mask[0] & 1)
            store_wide(to, halo_row(-1, y), turn_rim(first_rows + NOOK_BEFORE, 0, depth));
        if (where.mask[0] >> (width - 1))
            store_wide(to, halo_row(width, y), turn_rim(first_rows + NOOK_AFTER, width - 1, depth));
    }
}

NOOK_KERNEL void turn_wide_to_y(const int size[3], const wide_plane *from, extent where,
                                wide_plane *to) {
    const nook_span rows = halo_vector_span(where.mask[2]);
    const uint64_t own = where.mask[1], fronts = own << 2 | own << 1 | own; // Bit 0 is y = -1.
    uint32_t slices[NOOK_LANES];
    for (int z = rows.begin; z < rows.end; z += NOOK_LANES) {
        vec_store(slices, vec_mul(vec_first_lanes(vec_count_from(z + 1), size[2] + 1 - z),
                                  vec_splat(NOOK_HALO_PITCH)));
        for (int y = -1; y <= size[1]; y += 4) {
            if (!(fronts >> (y + 1) & 15)) continue;
            vec before[4], after[4];
            vec_gather4(from->words + (NOOK_BEFORE + y + 1), slices, before);
            for (int i = 0; i < 4; i++) after[i] = short_rows(before[i]).after;
            if (!is_small(size)) vec_gather4(from->words + (NOOK_AFTER + y + 1), slices, after);
            for (int i = 0; i < 4 && y + i <= NOOK_CHUNK_SIZE; i++)
                store_wide(to, halo_row(y + i, z), (wide_rows){before[i], after[i]});
        }
    }
}

// As turn(), for what lies in front of the faces in `where`.
NOOK_KERNEL const wide_plane *turn_wide(const nook_mesh_job *job, int normal,
                                        const wide_plane *from, extent where, wide_plane *to) {
    if (normal == 2) return from;
    (normal == 0 ? turn_wide_to_x : turn_wide_to_y)(job->layout.size, from, where, to);
    return to;
}

// A deep plane's 38 cells are covered by two runs of 32, along x and along z alike.
NOOK_KERNEL void turn_deep_to_x(const deep_plane *from, int y, deep_plane *to) {
    half_transposed half;
    vec words[8];
    for (int quarter = 0; quarter < 4; quarter++) {
        const int late_x = quarter & 1, late_z = quarter >> 1, late = NOOK_DEEP_CELLS - 32;
        const uint32_t *rows =
            from->words + (late_x * NOOK_DEEP_AFTER + deep_row(late * late_z - 3, y));
        uint32_t *turned = to->words + (late_z * NOOK_DEEP_AFTER + deep_row(late * late_x - 3, y));
        for (int group = 0; group < 4; group++) {
            NOOK_UNROLL
            for (int i = 0; i < 8; i++)
                words[i] = vec_load(rows + (8 * group + i) * NOOK_HALO_PITCH);
            begin_transpose(&half, group, words);
        }
        for (int x = 0; x < 8; x++) {
            finish_transpose(&half, 4, x, words);
            for (int i = 0; i < 4; i++) vec_store(turned + (x + 8 * i) * NOOK_HALO_PITCH, words[i]);
        }
    }
}

NOOK_KERNEL void turn_deep_to_y(const deep_plane *from, int z, deep_plane *to) {
    uint32_t slices[NOOK_LANES];
    for (int lane = 0; lane < NOOK_LANES; lane++)
        slices[lane] = (uint32_t)deep_row(z + lane < NOOK_DEEP_CELLS - 3 ? z + lane : 0, -3);
    for (int word = 0; word <= NOOK_DEEP_AFTER; word += NOOK_DEEP_AFTER)
        for (int y = 0; y < NOOK_DEEP_CELLS; y += 4) {
            vec rows[4];
            vec_gather4(from->words + word + y, slices, rows);
            for (int i = 0; i < 4 && y + i < NOOK_DEEP_CELLS; i++)
                vec_store(to->words + word + deep_row(y + i - 3, z), rows[i]);
        }
}

NOOK_KERNEL const deep_plane *turn_deep(int normal, const deep_plane *from, extent where,
                                        deep_plane *to) {
    if (normal == 2) return from;
    const nook_span rows = vector_span(where.mask[v_axis(normal)]);
    for (int v = rows.begin - NOOK_MAX_HALO; v < rows.end + NOOK_MAX_HALO; v += NOOK_LANES)
        (normal == 0 ? turn_deep_to_x : turn_deep_to_y)(from, v, to);
    return to;
}

#endif
