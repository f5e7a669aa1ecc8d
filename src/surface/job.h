// What the surface kernel works on.
//
// The kernel copies a chunk's samples into a grid of floats. A `place` in it packs x, y and z, one
// byte each and counted from the grid's corner, and then an axis if it names an edge. A cell or an
// edge has the place of its lowest sample.
#ifndef NOOK_SURFACE_JOB_H
#define NOOK_SURFACE_JOB_H

#include <assert.h>
#include <nook/surface_blocks.h>

#include "../base/cpu.h"
#include "../base/vec.h"

enum {
    NOOK_GRID_HALO = 2, // What normals need.
    NOOK_GRID_SIDE = NOOK_CHUNK_SIZE + 2 * NOOK_GRID_HALO,
    NOOK_GRID_SLICE = NOOK_GRID_SIDE * NOOK_GRID_SIDE,
    NOOK_GRID_POINTS = NOOK_GRID_SIDE * NOOK_GRID_SLICE,
    NOOK_WIDEST_SIDE = NOOK_CHUNK_SIZE + 2 * (NOOK_MAX_AO_RANGE + 1),
    NOOK_EDGE_ROWS = NOOK_CHUNK_SIZE + 2,
    NOOK_UNIT_BITS = 10,
    // With alternating signs, every edge is crossed, and every cell has four sheets.
    NOOK_MAX_SHEETS = 4,
    NOOK_MOST_VERTICES = NOOK_MAX_SHEETS * 33 * 33 * 33,
    NOOK_MOST_INDICES = 6 * 3 * NOOK_CHUNK_CELLS,
    NOOK_BATCH_VERTICES = 128
};

static inline int sample_bytes(nook_sample_type type) {
    return type == NOOK_SAMPLE_INT8 ? 1 : type == NOOK_SAMPLE_INT16 ? 2 : 4;
}

static inline nook_field coarse_field(const nook_field *field) {
    return field->coarse ? *field->coarse : nook_field_halved(*field);
}

// Vertices on their way to the output.
typedef struct vertex_batch {
    uint32_t position[3][NOOK_BATCH_VERTICES]; // In the grid, in units of NOOK_SURFACE_UNIT.
    uint32_t source[NOOK_BATCH_VERTICES];      // The place of the sample that gives the material.
    uint32_t material[NOOK_BATCH_VERTICES];
    float normal[3][NOOK_BATCH_VERTICES];
    float per_slope[NOOK_BATCH_VERTICES]; // Turns the field's values into cells.
    float occlusion[NOOK_BATCH_VERTICES];
} vertex_batch;

static inline size_t batch_size(size_t first, size_t count) {
    return count - first < NOOK_BATCH_VERTICES ? count - first : NOOK_BATCH_VERTICES;
}

enum { NOOK_CASE_COUNT = 256, NOOK_MAX_CASE_EDGES = 15 };

// A case of Marching Cubes: where in `vertex_at` its indices are, from the cell's own entry.
typedef struct cube_case {
    uint16_t offsets[NOOK_MAX_CASE_EDGES];
    uint16_t count;
} cube_case;

void nook_derive_cases(cube_case cases[NOOK_CASE_COUNT]);

// For a case with several sheets, a byte for each: the corners that it cuts off. Otherwise 0.
void nook_derive_sheets(uint32_t sheets[NOOK_CASE_COUNT]);

typedef uint64_t grid_bits[NOOK_GRID_SIDE][NOOK_GRID_SIDE]; // By z and y, with a bit for each x.

// The lists have room for the worst chunk. Pages that no mesh reaches are never touched.
typedef struct nook_surface_job {
    vertex_batch batch;
    float grid[NOOK_GRID_POINTS + NOOK_MAX_LANES];
    grid_bits inside;
    uint64_t edges[3][NOOK_EDGE_ROWS][NOOK_EDGE_ROWS]; // By axis, z + 1 and y + 1; bit 0 is x = 0.
    grid_bits covered, covered_cells, carved_cells;    // For seams.h.
    float slice[NOOK_WIDEST_SIDE * (NOOK_WIDEST_SIDE + 1) + NOOK_MAX_LANES];
    uint32_t places[NOOK_MOST_VERTICES + 2 * NOOK_MAX_LANES];
    uint32_t vertex_at[3 * NOOK_GRID_POINTS]; // For each cell (nets) or edge (cubes) with one.
    uint32_t sheet_at[NOOK_GRID_POINTS][NOOK_MAX_SHEETS]; // For each cell with several.
    nook_surface_vertex vertices[NOOK_MOST_VERTICES + 2 * NOOK_MAX_LANES];
    uint32_t indices[NOOK_MOST_INDICES + 6 * NOOK_MAX_LANES];
    cube_case cases[NOOK_CASE_COUNT];
    uint32_t sheets[NOOK_CASE_COUNT];

    struct nook_surface_job *coarse; // For the next level, if any neighbour is of it.
    bool is_coarse;                  // It is that of another job.
    nook_field field;
    nook_surface_options options;
    nook_cones cones;
    // For cones, the samples of the whole halo. A word has the top 16 bits of the float at y + 1
    // above those of the one at y, so that two short loads fetch the corners of a cell.
    uint32_t *pairs;
    int halo;
    size_t vertex_count, index_count;
} nook_surface_job;

static inline int pairs_side(int halo) { return NOOK_CHUNK_SIZE + 2 * halo; }

static inline size_t pairs_size(int halo) {
    const size_t side = (size_t)pairs_side(halo);
    return (side * side * side + NOOK_MAX_LANES) * sizeof(uint32_t);
}

// From a cell's lowest corner to another, in the grid.
static inline int corner_offset(int corner) {
    return (corner & 1) + (corner >> 1 & 1) * NOOK_GRID_SIDE + (corner >> 2 & 1) * NOOK_GRID_SLICE;
}

enum { NOOK_SCRATCH_PLANES = 4 };

// Blocks on their way to a field. Each array has `count` cells, x fastest.
typedef struct nook_block_grid {
    ptrdiff_t step[3];
    size_t count;
    uint8_t *solid;   // 0 or 1.
    uint8_t *scratch; // NOOK_SCRATCH_PLANES arrays.
    int8_t *samples;
} nook_block_grid;

typedef struct nook_surface_kernel {
    int (*side_of)(const nook_field *field); // -1 if all inside, 1 if all outside, or 0.
    nook_status (*mesh)(nook_surface_job *job);
    void (*measure_distances)(const nook_block_grid *grid);
} nook_surface_kernel;

NOOK_DECLARE_KERNELS(nook_surface_kernel, nook_surface_kernel);

#endif
