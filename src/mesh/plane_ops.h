// Operations on whole planes that several stages use.
#ifndef NOOK_MESH_PLANE_OPS_H
#define NOOK_MESH_PLANE_OPS_H

#include <string.h>

#include "job.h"

// Runs the statement that follows with a variable `row` at the start of each vector of a halo
// plane.
#define NOOK_EACH_HALO_ROW(size)                                                                   \
    for (int slice_ = 0; slice_ < NOOK_HALO_PITCH * ((size)[2] + 2); slice_ += NOOK_HALO_PITCH)    \
        for (int row = slice_, end_ = slice_ + (size)[1] + 2; row < end_; row += NOOK_LANES)

NOOK_INLINE vec vec_zero(void) { return vec_splat(0); }
NOOK_INLINE vec vec_or3(vec a, vec b, vec c) { return vec_or(vec_or(a, b), c); }

// The `width` bits from bit `first` up.
NOOK_INLINE vec vec_field(vec a, int first, int width) {
    return vec_and(vec_shr(a, first), vec_splat(low_bits(width)));
}

NOOK_INLINE vec vec_count_from(int first) {
    return vec_add(vec_lane_numbers(), vec_splat((uint32_t)first));
}

// `a` in the first `count` lanes, and zero in the rest.
NOOK_INLINE vec vec_first_lanes(vec a, int count) {
    return vec_select(vec_greater(vec_splat((uint32_t)count), vec_lane_numbers()), a, vec_zero());
}

NOOK_INLINE uint32_t vec_or_of_lanes(vec a) {
    uint32_t lanes[NOOK_LANES], all = 0;
    vec_store(lanes, a);
    for (int i = 0; i < NOOK_LANES; i++) all |= lanes[i];
    return all;
}

// The start of the vector that holds `row`.
NOOK_INLINE int vector_start(int row) { return row & -NOOK_LANES; }

// The rows that a mask covers, starting at a whole vector.
NOOK_INLINE nook_span vector_span(uint32_t rows) {
    return (nook_span){vector_start(lowest_bit(rows)), highest_bit(rows) + 1};
}

// The fewest vectors that cover `rows`. They are aligned if that takes no more of them.
NOOK_INLINE nook_span tight_span(nook_span rows) {
    const int needed = vector_start(rows.end - rows.begin + NOOK_LANES - 1);
    const bool aligned = vector_start(rows.begin) + needed >= rows.end;
    return (nook_span){aligned ? vector_start(rows.begin) : rows.begin, rows.end};
}

NOOK_INLINE nook_span tight_span_of(uint32_t rows) {
    return tight_span((nook_span){lowest_bit(rows), highest_bit(rows) + 1});
}

// The vectors of slice `z` that work for the faces in `where` must cover.
NOOK_INLINE nook_span span_with_faces(const nook_mesh_job *job, extent where, int z) {
    return tight_span_of(job->present ? where.mask[1] : job->cells.rows_with_faces[z]);
}

// The ids of the halo cells on one side of each row: 0 is low x.
NOOK_INLINE vec load_rim_ids(const cell_planes *cells, int side, int row) {
    return vec_field(vec_load(cells->rim_ids.words + row), 16 * side, 16);
}

// Rows of a wide plane: each cell's neighbours before and after it.
typedef struct {
    vec before, after;
} wide_rows;

NOOK_INLINE wide_rows load_wide(const wide_plane *from, int row) {
    return (wide_rows){vec_load(from->words + NOOK_BEFORE + row),
                       vec_load(from->words + NOOK_AFTER + row)};
}

NOOK_INLINE void store_wide(wide_plane *to, int row, wide_rows rows) {
    vec_store(to->words + NOOK_BEFORE + row, rows.before);
    vec_store(to->words + NOOK_AFTER + row, rows.after);
}

NOOK_INLINE wide_rows wide_or(wide_rows a, wide_rows b) {
    return (wide_rows){vec_or(a.before, b.before), vec_or(a.after, b.after)};
}

NOOK_INLINE wide_rows wide_xor(wide_rows a, wide_rows b) {
    return (wide_rows){vec_xor(a.before, b.before), vec_xor(a.after, b.after)};
}

// The cells themselves.
NOOK_INLINE vec wide_middle(wide_rows rows) {
    return vec_or(vec_shr(rows.before, 1), vec_shl(rows.after, 1));
}

// Puts rows of `count` cells between the halo cells `low` and `high`, which are 0 or 1.
NOOK_INLINE wide_rows widen(vec cells, vec low, vec high, int count) {
    const vec last = vec_shl(high, count - 1);
    return (wide_rows){vec_or3(vec_shl(cells, 1), low, vec_shl(last, 2)),
                       vec_or(vec_shr(cells, 1), last)};
}

// The row of a halo plane that is next to `row`, towards a face that looks along y or z.
static inline int row_beside(int row, int face) {
    const int step = face < NOOK_FACE_POS_Z ? 1 : NOOK_HALO_PITCH;
    return face & 1 ? row - step : row + step;
}

// The neighbours towards `face` of the cells in a wide plane's `row`.
NOOK_INLINE vec wide_beside(const wide_plane *from, int row, int face) {
    if (face < NOOK_FACE_POS_Y)
        return vec_load(from->words + (face == NOOK_FACE_POS_X ? NOOK_AFTER : NOOK_BEFORE) + row);
    return wide_middle(load_wide(from, row_beside(row, face)));
}

// Sets every cell of the halo parts in the mask `parts`.
NOOK_KERNEL void fill_parts(const nook_layout *layout, uint32_t parts, wide_plane *to) {
    const int *size = layout->size;
    for (int z = -1; z <= size[2] && parts; z++) {
        wide_rows band[3];
        for (int side = -1; side <= 1; side++) {
            const uint32_t along_x = parts >> NOOK_NEIGHBOUR(-1, side, side_of_cell(z, size[2]));
            band[side + 1] = widen(vec_splat(along_x & 2 ? low_bits(size[0]) : 0),
                                   vec_splat(along_x & 1), vec_splat(along_x >> 2 & 1), size[0]);
        }
        for (int y = -1; y <= size[1]; y += NOOK_LANES) {
            const vec_condition below = vec_greater(vec_zero(), vec_count_from(y));
            const vec_condition above = vec_greater(vec_count_from(y - size[1] + 1), vec_zero());
            const wide_rows set = {
                vec_select(below, band[0].before,
                           vec_select(above, band[2].before, band[1].before)),
                vec_select(below, band[0].after, vec_select(above, band[2].after, band[1].after))};
            store_wide(to, halo_row(z, y), wide_or(load_wide(to, halo_row(z, y)), set));
        }
    }
}

// The set bits of a plane, taken a round at a time: each round has the lowest bit left in each row.
// A loop over one row's bits would mispredict its end for every row.
typedef struct {
    uint32_t *rows; // The numbers of the rows that have bits left.
    size_t count;
} bit_queue;

NOOK_INLINE void queue_rows(bit_queue *queue, int first_row, vec bits) {
    const uint32_t lanes = vec_nonzero_lanes(bits);
    vec_store_lanes(queue->rows + queue->count, vec_count_from(first_row), lanes);
    queue->count += vec_count_lanes(lanes);
}

// Clears the next bits from `words`, and lists them as `32 * row + bit`. Returns how many.
NOOK_KERNEL size_t take_round(bit_queue *queue, uint32_t *words, uint32_t *found) {
    const size_t count = queue->count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t row = queue->rows[i], bits = words[row], rest = bits & (bits - 1);
        found[i] = 32 * row + (uint32_t)lowest_bit(bits);
        words[row] = rest;
        queue->rows[kept] = row;
        kept += rest != 0;
    }
    queue->count = kept;
    return count;
}

#endif
