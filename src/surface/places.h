// Lists the edges and cells that the surface crosses, from rows of bits.
#ifndef NOOK_SURFACE_PLACES_H
#define NOOK_SURFACE_PLACES_H

#include "job.h"

enum { NOOK_PLACE_AXIS = 3 }; // The byte after the coordinates.

static inline uint32_t place_of(int x, int y, int z) { return (uint32_t)(x | y << 8 | z << 16); }
static inline int place_byte(uint32_t place, int byte) { return (int)(place >> 8 * byte & 0xff); }

// From a place to the next along an axis.
static inline uint32_t place_step(int axis) { return 1u << 8 * (axis % 3); }

static inline uint32_t index_of_place(uint32_t place) {
    return (uint32_t)(place_byte(place, 0) + place_byte(place, 1) * NOOK_GRID_SIDE +
                      place_byte(place, 2) * NOOK_GRID_SLICE);
}

static inline uint32_t edge_at(uint32_t start, int axis) {
    return start | (uint32_t)axis << 8 * NOOK_PLACE_AXIS;
}

// Where `vertex_at` has an edge of Marching Cubes.
static inline uint32_t entry_of_edge(uint32_t edge) {
    return 3 * index_of_place(edge) + (edge >> 8 * NOOK_PLACE_AXIS);
}

// A bit for each inside corner.
static inline unsigned case_of_cell(const nook_surface_job *job, uint32_t cell) {
    const int x = place_byte(cell, 0), y = place_byte(cell, 1), z = place_byte(cell, 2);
    const uint64_t *near = &job->inside[z][y], *far = &job->inside[z + 1][y];
    return (unsigned)((near[0] >> x & 3) | (near[1] >> x & 3) << 2 | (far[0] >> x & 3) << 4 |
                      (far[1] >> x & 3) << 6);
}

NOOK_INLINE vec place_bytes(vec places, int byte) { return vec_field(places, 8 * byte, 8); }

// Of three values, the one for each lane's axis.
NOOK_INLINE vec by_axis(vec axes, int x, int y, int z) {
    return vec_select(
        vec_equal(axes, vec_splat(0)), vec_splat((uint32_t)x),
        vec_select(vec_equal(axes, vec_splat(1)), vec_splat((uint32_t)y), vec_splat((uint32_t)z)));
}

// The index of a point in a cubic array.
NOOK_INLINE vec index_in_cube(vec x, vec y, vec z, int side) {
    return vec_add(vec_add(x, vec_mul(y, vec_splat((uint32_t)side))),
                   vec_mul(z, vec_splat((uint32_t)(side * side))));
}

NOOK_INLINE vec grid_index(vec places) {
    return index_in_cube(place_bytes(places, 0), place_bytes(places, 1), place_bytes(places, 2),
                         NOOK_GRID_SIDE);
}

// Four words from each index on, of an array of floats or integers.
NOOK_INLINE void gather_runs(const void *words, int offset, const uint32_t *indices, vecf out[4]) {
    vec run[4];
    vec_gather4((const uint32_t *)words + offset, indices, run);
    NOOK_UNROLL
    for (int i = 0; i < 4; i++) out[i] = vecf_from_bits(run[i]);
}

// Appends `first + i` for each bit i, of up to 33. Returns the new end of the list.
NOOK_INLINE uint32_t *list_row(uint32_t *end, uint32_t first, uint64_t bits) {
    // Wide vectors beat a loop whose length no branch predictor knows.
    if (NOOK_LANES < 8) {
        for (; bits; bits &= bits - 1) *end++ = first + (uint32_t)lowest_bit(bits);
        return end;
    }
    const vec places = vec_add(vec_splat(first), vec_lane_numbers());
    NOOK_UNROLL
    for (uint32_t x = 0; x < 32; x += NOOK_LANES) {
        const uint32_t lanes = (uint32_t)(bits >> x) & low_bits(NOOK_LANES);
        vec_store_lanes(end, vec_add(places, vec_splat(x)), lanes);
        end += vec_count_lanes(lanes);
    }
    *end = first + 32;
    return end + (bits >> 32);
}

// Fills the list's last vector with a place that is safe to read around. Returns its length.
NOOK_INLINE size_t close_list(nook_surface_job *job, uint32_t *end) {
    if (end > job->places) vec_store(end, vec_splat(end[-1]));
    return (size_t)(end - job->places);
}

// Marks the crossed edges that the chunk has: those that start at its own samples, and with
// `closed` also those that lie in its far faces.
NOOK_KERNEL void find_edges(nook_surface_job *job, bool closed) {
    memset(job->edges, 0, sizeof job->edges);
    NOOK_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        int size[3];
        for (int k = 0; k < 3; k++) size[k] = job->field.size[k] + (closed && k != axis);
        const uint64_t own = (UINT64_C(1) << size[0]) - 1;
        for (int z = 0; z < size[2]; z++) {
            const uint64_t *from = job->inside[z + NOOK_GRID_HALO] + NOOK_GRID_HALO;
            const uint64_t *to =
                job->inside[z + NOOK_GRID_HALO + (axis == 2)] + NOOK_GRID_HALO + (axis == 1);
            uint64_t *edges = job->edges[axis][z + 1] + 1;
            for (int y = 0; y < size[1]; y++)
                edges[y] = (from[y] ^ to[y] >> (axis == 0)) >> NOOK_GRID_HALO & own;
        }
    }
}

// The place at x = 0 of a row of `edges`.
static inline uint32_t place_of_row(int y, int z) {
    return place_of(NOOK_GRID_HALO, y - 1 + NOOK_GRID_HALO, z - 1 + NOOK_GRID_HALO);
}

// Which places to list, by whether the coarse level has their vertices.
typedef enum { NOOK_EVERY, NOOK_COVERED, NOOK_UNCOVERED } place_filter;

static inline uint64_t filtered(uint64_t places, uint64_t covered, place_filter filter) {
    return places & (covered ^ -(uint64_t)(filter == NOOK_UNCOVERED));
}

static inline uint64_t covered_edges(const nook_surface_job *job, int y, int z, int axis) {
    return job->covered[z][y] & job->covered[z + (axis == 2)][y + (axis == 1)] >> (axis == 0);
}

NOOK_KERNEL size_t list_edges(nook_surface_job *job, place_filter filter) {
    uint32_t *end = job->places;
    for (int z = 1; z <= job->field.size[2] + 1; z++)
        for (int y = 1, last_y = job->field.size[1] + 1; y <= last_y; y++) {
            uint64_t edges[3] = {job->edges[0][z][y], job->edges[1][z][y], job->edges[2][z][y]};
            const uint64_t wanted =
                filter == NOOK_COVERED ? job->covered[z + 1][y + 1] >> NOOK_GRID_HALO : UINT64_MAX;
            if (!((edges[0] | edges[1] | edges[2]) & wanted)) continue;
            NOOK_UNROLL
            for (int axis = 0; axis < 3; axis++) {
                if (filter != NOOK_EVERY)
                    edges[axis] =
                        filtered(edges[axis],
                                 covered_edges(job, y + 1, z + 1, axis) >> NOOK_GRID_HALO, filter);
                end = list_row(end, edge_at(place_of_row(y, z), axis), edges[axis]);
            }
        }
    return close_list(job, end);
}

// The cells of a row that touch a marked edge, with bit 0 for x = -1.
NOOK_INLINE uint64_t cells_at_edges(const nook_surface_job *job, int y, int z) {
    const uint64_t along = job->edges[0][z][y] | job->edges[0][z][y + 1] | job->edges[0][z + 1][y] |
                           job->edges[0][z + 1][y + 1];
    const uint64_t across = job->edges[1][z][y] | job->edges[1][z + 1][y] | job->edges[2][z][y] |
                            job->edges[2][z][y + 1];
    return across | (across | along) << 1;
}

// With `closed`, only the chunk's own cells. Otherwise also those before it that share its edges.
NOOK_KERNEL size_t list_cells(nook_surface_job *job, bool closed, place_filter filter) {
    const int *size = job->field.size, last_y = size[1];
    const uint64_t wanted = (UINT64_C(2) << size[0]) - 1 - closed;
    uint32_t *end = job->places;
    for (int z = closed; z <= size[2]; z++) {
        uint64_t cells[NOOK_EDGE_ROWS - 1];
        for (int y = 0; y < NOOK_EDGE_ROWS - 1; y++) cells[y] = cells_at_edges(job, y, z) & wanted;
        for (int y = 0; filter != NOOK_EVERY && y < NOOK_EDGE_ROWS - 1; y++)
            cells[y] = filtered(cells[y], job->covered_cells[z + 1][y + 1] >> 1, filter);
        for (int y = closed; y <= last_y; y++)
            if (cells[y]) end = list_row(end, place_of_row(y, z) - 1, cells[y]);
    }
    return close_list(job, end);
}

// The nearest integer to a value above -1024, which rounds as unsigned ones do.
NOOK_INLINE vec nearest_integer(vecf value) {
    return vec_sub(vecf_truncate(vecf_add(value, vecf_splat(1024.5f))), vec_splat(1024));
}

// How far along an edge the field is zero.
NOOK_INLINE vecf crossing(vecf from, vecf to) { return vecf_div(from, vecf_sub(from, to)); }

// A coordinate of a vertex that lies `fraction` of a cell past its place. It stays off the ends, so
// that the vertices around a sample of zero are apart and their triangles have an area. Where a CPU
// is set to flush tiny numbers to zero, `fraction` can be NaN.
NOOK_INLINE vec fixed_offset(vecf fraction) {
    const vecf units = vecf_mul(fraction, vecf_splat(NOOK_SURFACE_UNIT));
    return nearest_integer(
        vecf_min(vecf_max(units, vecf_splat(1)), vecf_splat(NOOK_SURFACE_UNIT - 1)));
}

NOOK_INLINE void store_position(vertex_batch *batch, size_t i, int axis, vec places, vec offset) {
    vec_store(batch->position[axis] + i,
              vec_add(vec_shl(place_bytes(places, axis), NOOK_UNIT_BITS), offset));
}

#endif
