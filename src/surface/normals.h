// Normals: the gradient of the quadratic B-spline through the 27 samples nearest a vertex. It is
// continuous from cell to cell, and it tells the two sides of a wall one sample thick apart.
#ifndef NOOK_SURFACE_NORMALS_H
#define NOOK_SURFACE_NORMALS_H

#include "places.h"

// What the spline takes of the rise into the middle sample, and of the rise out of it.
typedef struct {
    vecf value_in, value_out, slope_in, slope_out;
} spline_weights;

NOOK_INLINE vec plus_half_cell(const uint32_t *positions) {
    return vec_add(vec_load(positions), vec_splat(NOOK_SURFACE_UNIT / 2));
}

NOOK_INLINE vecf fraction_of_cell(vec position) {
    return vecf_mul(vecf_from_int(vec_and(position, vec_splat(NOOK_SURFACE_UNIT - 1))),
                    vecf_splat(1.0f / NOOK_SURFACE_UNIT));
}

NOOK_INLINE spline_weights weights_at(const uint32_t *positions) {
    const vecf out = fraction_of_cell(plus_half_cell(positions)), in = vecf_sub(vecf_splat(1), out);
    return (spline_weights){vecf_mul(vecf_mul(in, in), vecf_splat(-0.5f)),
                            vecf_mul(vecf_mul(out, out), vecf_splat(0.5f)), in, out};
}

NOOK_INLINE vecf weigh_rises(const vecf three[3], vecf in, vecf out) {
    return vecf_mul_add(vecf_sub(three[1], three[0]), in,
                        vecf_mul(vecf_sub(three[2], three[1]), out));
}
NOOK_INLINE vecf spline_value(const vecf three[3], spline_weights weights) {
    return vecf_add(three[1], weigh_rises(three, weights.value_in, weights.value_out));
}
NOOK_INLINE vecf spline_slope(const vecf three[3], spline_weights weights) {
    return weigh_rises(three, weights.slope_in, weights.slope_out);
}

// `at` holds the grid index of the lowest of each vertex's 27 samples.
NOOK_INLINE void spline_gradient(const float *grid, const uint32_t *at,
                                 const spline_weights weights[3], vecf gradient[3]) {
    vecf slice_value[3], slice_dx[3], slice_dy[3];
    NOOK_UNROLL
    for (int z = 0; z < 3; z++) {
        vecf row_value[3], row_dx[3];
        NOOK_UNROLL
        for (int y = 0; y < 3; y++) {
            vecf row[4];
            gather_runs(grid, y * NOOK_GRID_SIDE + z * NOOK_GRID_SLICE, at, row);
            row_value[y] = spline_value(row, weights[0]);
            row_dx[y] = spline_slope(row, weights[0]);
        }
        slice_value[z] = spline_value(row_value, weights[1]);
        slice_dx[z] = spline_value(row_dx, weights[1]);
        slice_dy[z] = spline_slope(row_value, weights[1]);
    }
    gradient[0] = spline_value(slice_dx, weights[2]);
    gradient[1] = spline_value(slice_dy, weights[2]);
    gradient[2] = spline_slope(slice_value, weights[2]);
}

NOOK_INLINE vecf dot_product(const vecf a[3], const vecf b[3]) {
    return vecf_mul_add(a[0], b[0], vecf_mul_add(a[1], b[1], vecf_mul(a[2], b[2])));
}

// Scales first, as the squares could overflow or vanish. With no gradient, the normal is +Y.
NOOK_INLINE void store_normal(vertex_batch *batch, size_t i, const vecf gradient[3]) {
    const vecf tiny = vecf_splat(1e-36f);
    const vecf size =
        vecf_add(vecf_add(vecf_abs(gradient[0]), vecf_abs(gradient[1])), vecf_abs(gradient[2]));
    const vecf scale = vecf_div(vecf_splat(1), vecf_max(size, tiny));
    const vecf scaled[3] = {
        vecf_mul(gradient[0], scale),
        vecf_select(vecf_less(size, tiny), vecf_splat(1), vecf_mul(gradient[1], scale)),
        vecf_mul(gradient[2], scale)};
    const vecf length = vecf_sqrt(dot_product(scaled, scaled));
    const vecf shorten = vecf_div(vecf_splat(1), length);
    NOOK_UNROLL
    for (int axis = 0; axis < 3; axis++)
        vecf_store(batch->normal[axis] + i, vecf_mul(scaled[axis], shorten));
    vecf_store(batch->per_slope + i, vecf_mul(scale, shorten));
}

NOOK_KERNEL void find_normals(nook_surface_job *job, size_t count) {
    vertex_batch *batch = &job->batch;
    uint32_t at[NOOK_BATCH_VERTICES];
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        vec nearest[3];
        NOOK_UNROLL
        for (int axis = 0; axis < 3; axis++)
            nearest[axis] = vec_shr(plus_half_cell(batch->position[axis] + i), NOOK_UNIT_BITS);
        vec_store(at + i, vec_sub(index_in_cube(nearest[0], nearest[1], nearest[2], NOOK_GRID_SIDE),
                                  vec_splat((uint32_t)corner_offset(7))));
    }
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const spline_weights weights[3] = {weights_at(batch->position[0] + i),
                                           weights_at(batch->position[1] + i),
                                           weights_at(batch->position[2] + i)};
        vecf gradient[3];
        spline_gradient(job->grid, at + i, weights, gradient);
        store_normal(batch, i, gradient);
    }
}

#endif
