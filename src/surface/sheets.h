// Cells that several sheets of the surface pass through. Surface Nets gives each its own vertex.
//
// A sheet is named by the corners that it cuts off, as cases.c finds them. Its vertex is placed as
// if the other sheets' corners lay on the far side of the surface. The last byte of a cell's place
// holds those corners.
#ifndef NOOK_SURFACE_SHEETS_H
#define NOOK_SURFACE_SHEETS_H

#include "places.h"

// In `vertex_at`, for the index of a cell whose vertex depends on the edge that asks for it.
enum { NOOK_BY_EDGE = 0xffff };

// A cell on the border may have a sheet that only the next chunk's triangles use.
static inline bool crosses_own_edge(const nook_surface_job *job, uint32_t cell, unsigned corners) {
    static const unsigned low_side[3] = {0x55, 0x33, 0x0f};
    unsigned starts = 0, own = 0xff;
    for (int axis = 0; axis < 3; axis++) {
        const int at = place_byte(cell, axis) - NOOK_GRID_HALO;
        starts |= (corners ^ corners >> (1 << axis)) & low_side[axis];
        if (at < 0) own &= ~low_side[axis];
        if (at == job->field.size[axis] - 1) own &= low_side[axis];
    }
    return job->is_coarse ? starts : starts & own;
}

// Gives a listed cell's vertex to its first sheet, and lists the cell again for each other.
NOOK_KERNEL void split_cell(nook_surface_job *job, size_t vertex) {
    const uint32_t cell = job->places[vertex], sheets = job->sheets[case_of_cell(job, cell)];
    const uint32_t all = (sheets | sheets >> 8 | sheets >> 16 | sheets >> 24) & 0xff;
    bool is_first = true;
    for (int sheet = 0; sheet < NOOK_MAX_SHEETS; sheet++) {
        const unsigned corners = sheets >> 8 * sheet & 0xff;
        if (!crosses_own_edge(job, cell, corners)) continue;
        if (!is_first) vertex = job->vertex_count++;
        is_first = false;
        job->places[vertex] = cell | (all & ~corners) << 8 * NOOK_PLACE_AXIS;
        job->sheet_at[index_of_place(cell)][sheet] = (uint32_t)vertex;
    }
    assert(!is_first);
}

// For a vector of listed cells, up to `end`: splits those that have several sheets, and hides from
// each vertex the sheets that are not its own. Returns NOOK_BY_EDGE for those cells, and 0 for the
// rest.
NOOK_INLINE vec part_sheets(nook_surface_job *job, size_t first, size_t end, vecf corners[8]) {
    const vec sign = vec_splat(1u << 31);
    vec cases = vec_zero();
    NOOK_UNROLL
    for (int i = 0; i < 8; i++)
        cases = vec_or(vec_shr(cases, 1), vec_and(vecf_bits(corners[i]), sign));
    uint32_t lanes = vec_nonzero_lanes(vec_gather(job->sheets, vec_shr(cases, 24)));
    if (!lanes) return vec_zero();
    for (; lanes; lanes &= lanes - 1) {
        const size_t vertex = first + (size_t)lowest_bit(lanes);
        if (vertex < end && !place_byte(job->places[vertex], NOOK_PLACE_AXIS))
            split_cell(job, vertex);
    }
    close_list(job, job->places + job->vertex_count);
    const vec hidden = place_bytes(vec_load(job->places + first), NOOK_PLACE_AXIS);
    NOOK_UNROLL
    for (int i = 0; i < 8; i++) {
        const vec far =
            vec_or(vec_and_not(sign, vecf_bits(corners[i])), vecf_bits(vecf_splat(2e36f)));
        corners[i] = vecf_select(vec_greater(vec_field(hidden, i, 1), vec_zero()),
                                 vecf_from_bits(far), corners[i]);
    }
    return vec_select(vec_equal(hidden, vec_zero()), hidden, vec_splat(NOOK_BY_EDGE));
}

// The vertex that a cell has for one of its crossed edges.
static inline uint32_t vertex_of_sheet(const nook_surface_job *job, uint32_t cell, uint32_t edge) {
    const uint32_t at = index_of_place(cell), index = job->vertex_at[at] & NOOK_BY_EDGE;
    if (index != NOOK_BY_EDGE) return index;
    const uint32_t sheets = job->sheets[case_of_cell(job, cell)], start = edge - cell;
    const unsigned corner = (start | start >> 7 | start >> 14) & 7;
    const unsigned ends = 1u << corner | 1u << (corner | 1u << place_byte(edge, NOOK_PLACE_AXIS));
    int sheet = 0;
    for (uint32_t left = sheets; left > 0xff && !(left & ends); left >>= 8) sheet++;
    return job->sheet_at[at][sheet];
}

#endif
