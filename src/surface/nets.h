// Surface Nets: a vertex for each sheet in a cell, and a quad around each crossed edge.
#ifndef NOOK_SURFACE_NETS_H
#define NOOK_SURFACE_NETS_H

#include "seams.h"

// A cell's entry in `vertex_at` is all that a quad needs: 16 bits of index, 5 of position in the
// cell along each axis, and whether the cell's lowest corner is inside.
enum { NOOK_ENTRY_POSITION = 16, NOOK_ENTRY_BITS = 5, NOOK_ENTRY_CELL = 1 << NOOK_ENTRY_BITS };

// The mean of the points at which a cell's edges are crossed.
NOOK_INLINE void mean_crossing(const vecf corners[8], vecf mean[3]) {
    vecf along[3] = {vecf_splat(0), vecf_splat(0), vecf_splat(0)};
    vec on_far_side[3] = {vec_splat(0), vec_splat(0), vec_splat(0)}, count = vec_splat(0);
    NOOK_UNROLL
    for (int edge = 0; edge < 12; edge++) {
        const int axis = edge / 4, u = (axis + 1) % 3, v = (axis + 2) % 3;
        const int corner = (edge & 1) << u | (edge >> 1 & 1) << v;
        const vecf from = corners[corner], to = corners[corner | 1 << axis];
        const vec crossed = vec_shr_signed(vec_xor(vecf_bits(from), vecf_bits(to)), 31);
        along[axis] =
            vecf_add(along[axis], vecf_from_bits(vec_and(crossed, vecf_bits(crossing(from, to)))));
        count = vec_sub(count, crossed);
        if (edge & 1) on_far_side[u] = vec_sub(on_far_side[u], crossed);
        if (edge & 2) on_far_side[v] = vec_sub(on_far_side[v], crossed);
    }
    const vecf share = vecf_div(vecf_splat(1), vecf_from_int(count));
    NOOK_UNROLL
    for (int axis = 0; axis < 3; axis++)
        mean[axis] = vecf_mul(vecf_add(along[axis], vecf_from_int(on_far_side[axis])), share);
}

// The step to the inside corner that is nearest the surface: as signed integers, the least bits.
NOOK_INLINE vec nearest_inside(const vecf corners[8]) {
    vec best = vec_splat(INT32_MAX);
    NOOK_UNROLL
    for (uint32_t i = 0; i < 8; i++)
        best = vec_min(best, vec_blend(vec_splat(7), vec_splat(i), vecf_bits(corners[i])));
    const vec spread = vec_mul(vec_and(best, vec_splat(7)), vec_splat(1 | 1 << 7 | 1 << 14));
    return vec_and(spread, vec_splat(place_of(1, 1, 1)));
}

NOOK_KERNEL void place_in_cells(nook_surface_job *job, size_t first, size_t count) {
    uint32_t at[NOOK_BATCH_VERTICES], entries[NOOK_BATCH_VERTICES];
    for (size_t i = 0; i < count; i += NOOK_LANES)
        vec_store(at + i, grid_index(vec_load(job->places + first + i)));
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec places = vec_load(job->places + first + i);
        vecf corners[8 + 2], mean[3];
        NOOK_UNROLL
        for (int corner = 0; corner < 8; corner += 2)
            gather_runs(job->grid, corner_offset(corner), at + i, corners + corner);
        vec entry = vec_or(vec_and(vec_count_from((int)(first + i)), vec_splat(0xffff)),
                           vec_and(vecf_bits(corners[0]), vec_splat(1u << 31)));
        entry = vec_or(entry, part_sheets(job, first + i, first + count, corners));
        mean_crossing(corners, mean);
        NOOK_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const vec offset = fixed_offset(mean[axis]);
            store_position(&job->batch, i, axis, places, offset);
            const vec coarse = vec_shr(offset, NOOK_UNIT_BITS - NOOK_ENTRY_BITS);
            entry = vec_or(entry, vec_shl(coarse, NOOK_ENTRY_POSITION + axis * NOOK_ENTRY_BITS));
        }
        vec_store(entries + i, entry);
        if (job->field.materials)
            vec_store(job->batch.source + i, vec_add(places, nearest_inside(corners)));
    }
    for (size_t i = 0; i < count; i++) job->vertex_at[at[i]] = entries[i];
}

// Along one axis, the square of the way between the vertices of two cells that are `gap` apart.
NOOK_INLINE vec squared_gap(vec from, vec to, int axis, vec gap) {
    const int shift = NOOK_ENTRY_POSITION + axis * NOOK_ENTRY_BITS;
    const vec way = vec_add(gap, vec_sub(vec_field(to, shift, NOOK_ENTRY_BITS),
                                         vec_field(from, shift, NOOK_ENTRY_BITS)));
    return vec_mul(way, way);
}

// Whether the diagonal from cell 1 to cell 3 is the shorter.
NOOK_INLINE vec_condition has_short_odd_diagonal(const vec cells[4], vec axes) {
    const int step = NOOK_ENTRY_CELL;
    const vec even_gap[3] = {by_axis(axes, 0, step, step), by_axis(axes, step, 0, step),
                             by_axis(axes, step, step, 0)};
    const vec odd_gap[3] = {by_axis(axes, 0, step, -step), by_axis(axes, -step, 0, step),
                            by_axis(axes, step, -step, 0)};
    vec even = vec_splat(0), odd = vec_splat(0);
    NOOK_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        even = vec_add(even, squared_gap(cells[0], cells[2], axis, even_gap[axis]));
        odd = vec_add(odd, squared_gap(cells[1], cells[3], axis, odd_gap[axis]));
    }
    return vec_greater(even, odd);
}

// Lists the entries of the four cells around each edge, counter-clockwise seen from its end.
NOOK_KERNEL void find_cells_around(const nook_surface_job *job, const uint32_t *edges, size_t count,
                                   uint32_t cells[4][NOOK_BATCH_VERTICES]) {
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec places = vec_load(edges + i), axes = place_bytes(places, NOOK_PLACE_AXIS),
                  last = grid_index(places);
        const vec u = by_axis(axes, NOOK_GRID_SIDE, NOOK_GRID_SLICE, 1);
        const vec v = by_axis(axes, NOOK_GRID_SLICE, 1, NOOK_GRID_SIDE);
        vec_store(cells[0] + i, vec_sub(vec_sub(last, u), v));
        vec_store(cells[1] + i, vec_sub(last, v));
        vec_store(cells[2] + i, last);
        vec_store(cells[3] + i, vec_sub(last, u));
    }
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        NOOK_UNROLL
        for (int k = 0; k < 4; k++) {
            vec run[4];
            vec_gather4(job->vertex_at, cells[k] + i, run);
            vec_store(cells[k] + i, run[0]);
        }
    }
}

static inline int squared_way(nook_surface_vertex from, nook_surface_vertex to) {
    const int shift = NOOK_UNIT_BITS - NOOK_ENTRY_BITS;
    int sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int way = ((uint16_t)(to.position[axis] + NOOK_SURFACE_UNIT) >> shift) -
                        ((uint16_t)(from.position[axis] + NOOK_SURFACE_UNIT) >> shift);
        sum += way * way;
    }
    return sum;
}

// What join_batch() does, for an edge with a cell whose entry is NOOK_BY_EDGE.
NOOK_KERNEL void join_edge(const nook_surface_job *job, uint32_t edge, uint32_t indices[6]) {
    const int axis = place_byte(edge, NOOK_PLACE_AXIS);
    const uint32_t last = edge & 0xffffff, u = place_step(axis + 1), v = place_step(axis + 2);
    const uint32_t cells[4] = {last - u - v, last - v, last, last - u};
    uint32_t quad[4];
    for (int k = 0; k < 4; k++) quad[k] = vertex_for_edge(job, cells[k], edge);
    const nook_surface_vertex *at = job->vertices;
    const int turn = squared_way(at[quad[0]], at[quad[2]]) > squared_way(at[quad[1]], at[quad[3]]);
    const int direction = job->grid[index_of_place(last)] < 0 ? 1 : 3;
    for (int i = 0; i < 6; i++) indices[i] = quad[(turn + direction * (i % 3 + (i > 3))) % 4];
}

NOOK_KERNEL void join_batch(nook_surface_job *job, size_t first, size_t count) {
    const uint32_t *edges = job->places + first;
    uint32_t around[4][NOOK_BATCH_VERTICES], *indices = job->indices + 6 * first;
    find_cells_around(job, edges, count, around);
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        vec cells[4], quad[4];
        NOOK_UNROLL
        for (int k = 0; k < 4; k++) cells[k] = vec_load(around[k] + i);
        const vec_condition turned =
            has_short_odd_diagonal(cells, place_bytes(vec_load(edges + i), NOOK_PLACE_AXIS));
        NOOK_UNROLL
        for (int k = 0; k < 4; k++)
            quad[k] = vec_and(vec_select(turned, cells[(k + 1) % 4], cells[k]), vec_splat(0xffff));
        const vec_condition forward = vec_greater(vec_splat(0), cells[2]);
        uint32_t heads[NOOK_LANES][4], tails[NOOK_LANES][2];
        vec_interleave4(heads, quad[0], vec_select(forward, quad[1], quad[3]), quad[2], quad[0]);
        vec_interleave2(tails, quad[2], vec_select(forward, quad[3], quad[1]));
        NOOK_UNROLL
        for (size_t lane = 0; lane < NOOK_LANES; lane++) {
            memcpy(indices + 6 * (i + lane), heads[lane], sizeof *heads);
            memcpy(indices + 6 * (i + lane) + 4, tails[lane], sizeof *tails);
        }
        const vec greatest = vec_max(vec_max(quad[0], quad[1]), vec_max(quad[2], quad[3]));
        for (uint32_t lanes = vec_true_lanes(vec_equal(greatest, vec_splat(NOOK_BY_EDGE))); lanes;
             lanes &= lanes - 1) {
            const size_t edge = i + (size_t)lowest_bit(lanes);
            join_edge(job, edges[edge], indices + 6 * edge);
        }
    }
}

// Gives covered cells their entries, with each vertex taken to lie in the middle.
NOOK_KERNEL void link_covered_cells(nook_surface_job *job) {
    const uint32_t half = NOOK_ENTRY_CELL / 2;
    const uint32_t middle = half | half << NOOK_ENTRY_BITS | half << 2 * NOOK_ENTRY_BITS;
    const size_t count = list_cells(job, false, NOOK_COVERED);
    for (size_t i = 0; i < count; i++) {
        const uint32_t at = index_of_place(job->places[i]);
        const uint32_t coarse =
            job->coarse->vertex_at[index_of_place(coarse_place(job->places[i]))];
        const uint32_t index = (uint32_t)job->vertex_count + (coarse & NOOK_BY_EDGE);
        job->vertex_at[at] = (index < NOOK_BY_EDGE ? index : NOOK_BY_EDGE) |
                             middle << NOOK_ENTRY_POSITION | (uint32_t)(job->grid[at] < 0) << 31;
    }
}

NOOK_KERNEL void join_nets(nook_surface_job *job) {
    if (job->coarse) link_covered_cells(job);
    const size_t count = list_edges(job, NOOK_EVERY);
    for (size_t first = 0; first < count; first += NOOK_BATCH_VERTICES)
        join_batch(job, first, batch_size(first, count));
    job->index_count = 6 * count;
}

#endif
