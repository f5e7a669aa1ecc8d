// Marching Cubes: a vertex on each crossed edge, and a case's triangles in each crossed cell.
#ifndef NOOK_SURFACE_CUBES_H
#define NOOK_SURFACE_CUBES_H

#include "seams.h"

NOOK_KERNEL void place_on_edges(nook_surface_job *job, size_t first, size_t count) {
    uint32_t at[NOOK_BATCH_VERTICES];
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec edges = vec_load(job->places + first + i), start = grid_index(edges);
        const vec axes = place_bytes(edges, NOOK_PLACE_AXIS);
        const vec end = vec_add(start, by_axis(axes, 1, NOOK_GRID_SIDE, NOOK_GRID_SLICE));
        const vecf from = vecf_gather(job->grid, start);
        const vec offset = fixed_offset(crossing(from, vecf_gather(job->grid, end)));
        NOOK_UNROLL
        for (int axis = 0; axis < 3; axis++)
            store_position(
                &job->batch, i, axis, edges,
                vec_select(vec_equal(axes, vec_splat((uint32_t)axis)), offset, vec_splat(0)));
        const vec far_end = vec_add(edges, by_axis(axes, 1, 1 << 8, 1 << 16));
        vec_store(job->batch.source + i,
                  vec_select(vec_greater(vec_splat(0), vecf_bits(from)), edges, far_end));
        vec_store(at + i, vec_add(vec_mul(start, vec_splat(3)), axes));
    }
    for (size_t i = 0; i < count; i++) job->vertex_at[at[i]] = (uint32_t)(first + i);
}

// First lists where each index is to be found, with no branch on a case's length, then fetches all.
NOOK_KERNEL void join_cubes(nook_surface_job *job) {
    if (job->coarse) link_covered_edges(job);
    const size_t cell_count = list_cells(job, true, NOOK_EVERY);
    uint32_t *end = job->indices;
    for (size_t i = 0; i < cell_count; i++) {
        const uint32_t cell = job->places[i];
        const cube_case *found = &job->cases[case_of_cell(job, cell)];
        const vec own = vec_splat(3 * index_of_place(cell));
        NOOK_UNROLL
        for (int k = 0; k < NOOK_MAX_CASE_EDGES; k += NOOK_LANES)
            vec_store(end + k, vec_add(own, vec_load_u16((const char *)found + 2 * k)));
        end += found->count;
    }
    if (cell_count) vec_store(end, vec_splat(end[-1]));
    for (uint32_t *index = job->indices; index < end; index += NOOK_LANES)
        vec_store(index, vec_gather(job->vertex_at, vec_load(index)));
    job->index_count = (size_t)(end - job->indices);
}

#endif
