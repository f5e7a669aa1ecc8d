// Operations on bit planes that several stages use, and the pass that the later stages work on.
//
// Our x, y and z are the view's axes sorted by stride, and need not be the caller's: see
// nook_layout. Classifying has bits along x, rows along y and slices along z. A pass sees the
// planes transposed to face one axis, with bits along u, rows along v and slices along the normal.
#ifndef NOOK_MESH_PLANE_H
#define NOOK_MESH_PLANE_H

#include "../base/lanes.h"
#include "job.h"

// Runs the statement that follows with a variable `row` at the start of each vector of a padded
// plane.
#define NOOK_EACH_PADDED_ROW(size)                                                                 \
    for (int slice_ = 0; slice_ < NOOK_PITCH * ((size)[2] + 2); slice_ += NOOK_PITCH)              \
        for (int row = slice_, end_ = slice_ + (size)[1] + 2; row < end_; row += NOOK_LANES)

// The chunk's own cells in a plane or a padded plane.
typedef struct {
    const uint32_t *first;
    int pitch;
} plane_rows;

static inline plane_rows rows_of(const plane *all) { return (plane_rows){all->words, 32}; }

static inline plane_rows inner_rows_of(const padded_plane *all) {
    return (plane_rows){all->words + padded_row(0, 0), NOOK_PITCH};
}

static inline const uint32_t *row_at(plane_rows rows, int slice, int row) {
    return rows.first + rows.pitch * slice + row;
}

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

// The id of the halo cell at one end of each row: 0 is low x.
NOOK_INLINE vec load_end_ids(const cell_planes *cells, int end, int row) {
    return vec_field(vec_load(cells->end_ids.words + row), 16 * end, 16);
}

// Rows of a halo plane: each cell's neighbours before and after it.
typedef struct {
    vec before, after;
} halo_rows;

NOOK_INLINE halo_rows load_halo(const halo_plane *from, int row) {
    return (halo_rows){vec_load(from->words + NOOK_BEFORE + row),
                       vec_load(from->words + NOOK_AFTER + row)};
}

NOOK_INLINE void store_halo(halo_plane *to, int row, halo_rows rows) {
    vec_store(to->words + NOOK_BEFORE + row, rows.before);
    vec_store(to->words + NOOK_AFTER + row, rows.after);
}

NOOK_INLINE halo_rows halo_or(halo_rows a, halo_rows b) {
    return (halo_rows){vec_or(a.before, b.before), vec_or(a.after, b.after)};
}

NOOK_INLINE halo_rows halo_and(halo_rows a, halo_rows b) {
    return (halo_rows){vec_and(a.before, b.before), vec_and(a.after, b.after)};
}

NOOK_INLINE halo_rows halo_xor(halo_rows a, halo_rows b) {
    return (halo_rows){vec_xor(a.before, b.before), vec_xor(a.after, b.after)};
}

// The 32 cells between the two halo cells.
NOOK_INLINE vec own_cells(halo_rows rows) {
    return vec_or(vec_shr(rows.before, 1), vec_shl(rows.after, 1));
}

// Puts rows of `count` cells between the halo cells `low` and `high`, which are 0 or 1.
NOOK_INLINE halo_rows with_halo(vec cells, vec low, vec high, int count) {
    const vec last = vec_shl(high, count - 1);
    return (halo_rows){vec_or3(vec_shl(cells, 1), low, vec_shl(last, 2)),
                       vec_or(vec_shr(cells, 1), last)};
}

// The row of a padded plane that is next to `row`, towards a face that looks along y or z.
static inline int neighbour_row(int row, int face) {
    const int step = face < NOOK_FACE_POS_Z ? 1 : NOOK_PITCH;
    return face & 1 ? row - step : row + step;
}

// The neighbours towards `face` of the cells in a halo plane's `row`.
NOOK_INLINE vec neighbours_in(const halo_plane *from, int row, int face) {
    if (face < NOOK_FACE_POS_Y)
        return vec_load(from->words + (face == NOOK_FACE_POS_X ? NOOK_AFTER : NOOK_BEFORE) + row);
    return own_cells(load_halo(from, neighbour_row(row, face)));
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

static const int32_t staged_stride[3] = {1, NOOK_STAGED_PITCH,
                                         NOOK_STAGED_PITCH *NOOK_STAGED_PITCH};

// A cell's place in a staged copy of the chunk and its halo.
static inline int staged_cell(int x, int y, int z) {
    return x + 1 + NOOK_STAGED_PITCH * (y + 1 + NOOK_STAGED_PITCH * (z + 1));
}

// A pass takes the faces of one layer and direction through merge, list, shade and emit.
// Its planes are transposed, and a pair of them is along u and v.
typedef struct {
    int face;
    int axis[3];              // Of u, v and the normal.
    int shift[3];             // Of u, v and the normal in a packed position.
    bool swapped;             // Our u runs along nook_quad's height, and v along its width.
    uint32_t slices;          // Mask of the slices that have faces.
    const uint32_t *occupied; // The same for each vector of rows.
    nook_span rows;           // The rows that have faces, from the start of a vector.
    bool merges;
    bool ignores_ao;    // Its blocks receive none.
    plane_rows visible; // If its `first` is NULL, the faces are derived from `casts_ao`.
    plane_rows differs[2];
    plane_rows color_differs[2]; // Part of those. Set only where unlike ids may merge.
    bool own_layer; // Shade comes from the cells' own slice, and not from the one in front.
    const halo_plane *casts_ao; // NULL unless the faces take AO in four levels.
    const halo3_plane *halo3;   // The cells that cast AO; NULL unless the faces take a kernel's.
    // Where light is stopped, if that matters: by the cells in `closed`, or else by `walls`.
    const halo_plane *closed;
    const halo_plane *walls[2];
    const halo_plane *light_steps[2]; // NULL if they part no faces.
} face_pass;

// From a slice of faces to the slice of cells in front of them.
static inline int front_step(const face_pass *pass) { return pass->face & 1 ? -1 : 1; }

// From a slice of faces to the slice of cells that shade them.
static inline int shading_step(const face_pass *pass) {
    return pass->own_layer ? 0 : front_step(pass);
}

// A listed quad: its first cell, which is its lowest on every axis, packed in the caller's axes as
// a vertex's position is; its width along u, less one; and its corners' occlusion, as in corners.h.
enum { NOOK_QUAD_EXTRA_WIDTH = 18, NOOK_QUAD_OCCLUSION = 24 };

// Finds each quad's first cell in an array with the given strides along x, y and z.
NOOK_KERNEL void find_offsets(const nook_layout *layout, const uint32_t *quads, size_t count,
                              const int32_t stride[3], uint32_t *offsets) {
    uint32_t steps[3];
    for (int axis = 0; axis < 3; axis++) steps[layout->axis[axis]] = (uint32_t)stride[axis];
    // The fields are not masked: each -64 cancels what the field brings into the product before.
    const vec first = vec_splat(steps[0]), second = vec_splat(steps[1] - 64 * steps[0]),
              third = vec_splat(steps[2] - 64 * steps[1]);
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec cell = vec_field(vec_load(quads + i), 0, NOOK_QUAD_EXTRA_WIDTH);
        vec_store(offsets + i,
                  vec_add(vec_add(vec_mul(cell, first), vec_mul(vec_shr(cell, 6), second)),
                          vec_mul(vec_shr(cell, 12), third)));
    }
}

#endif
