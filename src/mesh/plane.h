// Bit planes: one bit a cell. A word is a row of cells, and a vector holds several rows.
//
// Classifying works with bits along x, rows along y and slices along z. The later stages see the
// planes turned to face one axis, with bits along u, rows along v and slices along the normal.
#ifndef NOOK_MESH_PLANE_H
#define NOOK_MESH_PLANE_H

#include "../base/vec.h"

// The chunk's own cells, with room for a vector that starts in its last row.
typedef struct {
    uint32_t words[32 * 32 + NOOK_MAX_LANES];
} plane;

static inline int inner_row(int slice, int row) { return 32 * slice + row; }

// The same with the halo's rows and slices. A slice is a whole number of vectors.
enum { NOOK_HALO_PITCH = 48, NOOK_HALO_WORDS = 34 * NOOK_HALO_PITCH };
typedef struct {
    uint32_t words[NOOK_HALO_WORDS];
} halo_plane;

static inline int halo_row(int slice, int row) { return NOOK_HALO_PITCH * (slice + 1) + row + 1; }

// The chunk's own cells in either kind of plane.
typedef struct {
    const uint32_t *first;
    int pitch;
} plane_rows;

static inline plane_rows rows_of(const plane *all) { return (plane_rows){all->words, 32}; }

static inline plane_rows inner_rows_of(const halo_plane *all) {
    return (plane_rows){all->words + halo_row(0, 0), NOOK_HALO_PITCH};
}

static inline const uint32_t *row_at(plane_rows rows, int slice, int row) {
    return rows.first + rows.pitch * slice + row;
}

// The whole halo. Its rows of 34 cells are kept as two words that overlap: bit i is cell i - 1 in
// the first, and cell i + 1 in the second.
enum { NOOK_BEFORE = 0, NOOK_AFTER = NOOK_HALO_WORDS };
typedef struct {
    uint32_t words[2 * NOOK_HALO_WORDS];
} wide_plane;

// The same for a halo of three cells: bit i is cell i - 3 in the first word, and i + 3 in the
// second.
enum { NOOK_DEEP_CELLS = 38, NOOK_DEEP_AFTER = (NOOK_DEEP_CELLS + 1) * NOOK_HALO_PITCH };
typedef struct {
    uint32_t words[2 * NOOK_DEEP_AFTER];
} deep_plane;

// For each slice of a deep plane, the cells that are near a step along u, and along v.
typedef struct {
    uint32_t nearby[2][NOOK_DEEP_CELLS][32];
} deep_steps;

static inline int deep_row(int slice, int row) { return NOOK_HALO_PITCH * (slice + 3) + row + 3; }

#endif
