// Traces the cones of cones.c. Points are in fixed point, so that a vertex gets the same shade from
// each chunk that has it.
#ifndef NOOK_SURFACE_TRACE_H
#define NOOK_SURFACE_TRACE_H

#include "normals.h"

enum { NOOK_MAX_CONE_STEPS = NOOK_MAX_AO_RANGE };

// The cones of a batch of vertices, one from each at a time.
typedef struct {
    uint32_t start[3][NOOK_BATCH_VERTICES], step[3][NOOK_BATCH_VERTICES];
    // Where `pairs` has each step's cell, in the order of use.
    uint32_t at[NOOK_MAX_CONE_STEPS * NOOK_BATCH_VERTICES + NOOK_LANES];
    float climb[NOOK_BATCH_VERTICES];                                // The cosine to the normal.
    float blocked[NOOK_BATCH_VERTICES], weight[NOOK_BATCH_VERTICES]; // Sums over the cones so far.
} cone_batch;

NOOK_INLINE void take_step(vec point[3], const vec step[3]) {
    NOOK_UNROLL
    for (int axis = 0; axis < 3; axis++) point[axis] = vec_add(point[axis], step[axis]);
}

NOOK_KERNEL void start_cones(const nook_surface_job *job, size_t count, cone_batch *cones) {
    const vec to_pairs = vec_splat((uint32_t)(job->halo - NOOK_GRID_HALO) << NOOK_UNIT_BITS);
    const vecf lift = vecf_splat(job->cones.lift * NOOK_SURFACE_UNIT);
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        NOOK_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const vec vertex = vec_add(vec_load(job->batch.position[axis] + i), to_pairs);
            const vec up = vecf_truncate(vecf_mul(vecf_load(job->batch.normal[axis] + i), lift));
            vec_store(cones->start[axis] + i, vec_add(vertex, up));
        }
        vecf_store(cones->blocked + i, vecf_splat(0));
        vecf_store(cones->weight + i, vecf_splat(0));
    }
}

NOOK_KERNEL void aim_cones(const nook_surface_job *job, int cone, size_t count, cone_batch *cones) {
    const int steps = job->cones.steps, side = pairs_side(job->halo);
    const vecf step_length = vecf_splat(job->cones.step * NOOK_SURFACE_UNIT);
    const float *given = job->cones.offsets[cone];
    const vecf offset[3] = {vecf_splat(given[0]), vecf_splat(given[1]), vecf_splat(given[2])};
    uint32_t *at = cones->at;
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        vecf aim[3];
        vec point[3], step[3];
        NOOK_UNROLL
        for (int axis = 0; axis < 3; axis++)
            aim[axis] = vecf_add(vecf_load(job->batch.normal[axis] + i), offset[axis]);
        const vecf length = vecf_sqrt(vecf_max(dot_product(aim, aim), vecf_splat(1e-6f)));
        const vecf scale = vecf_div(step_length, length);
        vecf_store(cones->climb + i, vecf_mul(length, vecf_splat(0.5f)));
        NOOK_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            point[axis] = vec_load(cones->start[axis] + i);
            step[axis] = vecf_truncate(vecf_mul(aim[axis], scale));
            vec_store(cones->step[axis] + i, step[axis]);
        }
        for (int k = 0; k < steps; k++, at += NOOK_LANES) {
            take_step(point, step);
            vec_store(at, index_in_cube(vec_shr(point[0], NOOK_UNIT_BITS),
                                        vec_shr(point[1], NOOK_UNIT_BITS),
                                        vec_shr(point[2], NOOK_UNIT_BITS), side));
        }
    }
    vec_store(at, vec_load(at - NOOK_LANES)); // Corners are fetched one step ahead.
}

NOOK_INLINE vecf mix(vecf from, vecf to, vecf share) {
    return vecf_mul_add(vecf_sub(to, from), share, from);
}

// The upper float keeps the lower one as its last bits, which is no worse than cutting them off.
NOOK_INLINE vecf mix_pair(vecf pair, vecf share) {
    return mix(vecf_from_bits(vec_shl(vecf_bits(pair), 16)), pair, share);
}

// The corners of a cell: two pairs at the lower z, and two at the higher.
typedef struct {
    vecf near[4], far[4];
} cell_corners;

NOOK_INLINE cell_corners fetch_corners(const uint32_t *pairs, int slice, const uint32_t *at) {
    cell_corners corners;
    gather_runs(pairs, 0, at, corners.near);
    gather_runs(pairs, slice, at, corners.far);
    return corners;
}

NOOK_INLINE vecf interpolate(const cell_corners *cell, const vec point[3]) {
    const vecf x = fraction_of_cell(point[0]), y = fraction_of_cell(point[1]);
    return mix(mix(mix_pair(cell->near[0], y), mix_pair(cell->near[1], y), x),
               mix(mix_pair(cell->far[0], y), mix_pair(cell->far[1], y), x),
               fraction_of_cell(point[2]));
}

// `clearance` is the least that the field is along a cone, in radii. Where its offset cancels the
// normal, a cone swings round the horizon, so it fades out there.
NOOK_INLINE void add_cone(cone_batch *cones, size_t i, vecf clearance, vecf climb) {
    const vecf bounded = vecf_max(clearance, vecf_splat(-1));
    const vecf share = vecf_mul_add(bounded, vecf_splat(-0.5f), vecf_splat(0.5f));
    const vecf weight = vecf_min(vecf_mul(vecf_mul(climb, climb), vecf_splat(8)), vecf_splat(1));
    vecf_store(cones->blocked + i, vecf_mul_add(share, weight, vecf_load(cones->blocked + i)));
    vecf_store(cones->weight + i, vecf_add(weight, vecf_load(cones->weight + i)));
}

NOOK_KERNEL void follow_cones(const nook_surface_job *job, size_t count, cone_batch *cones) {
    const nook_cones *shape = &job->cones;
    const vecf first_radius = vecf_splat(shape->spread * shape->lift);
    const vecf widening = vecf_splat(shape->spread * shape->step),
               widest = vecf_splat(shape->widest);
    const uint32_t *pairs = job->pairs;
    const int steps = shape->steps, slice = pairs_side(job->halo) * pairs_side(job->halo);
    const uint32_t *at = cones->at;
    cell_corners cell = fetch_corners(pairs, slice, at);
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        vec point[3], step[3];
        NOOK_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            point[axis] = vec_load(cones->start[axis] + i);
            step[axis] = vec_load(cones->step[axis] + i);
        }
        const vecf climb = vecf_load(cones->climb + i), growth = vecf_mul(climb, widening);
        const vecf per_slope = vecf_load(job->batch.per_slope + i);
        vecf radius = first_radius, least = vecf_splat(1);
        for (int k = 0; k < steps; k++) {
            take_step(point, step);
            radius = vecf_min(vecf_add(radius, growth), widest);
            const vecf per_radius = vecf_div(per_slope, radius);
            least = vecf_min(vecf_mul(interpolate(&cell, point), per_radius), least);
            cell = fetch_corners(pairs, slice, at += NOOK_LANES);
        }
        add_cone(cones, i, least, climb);
    }
}

NOOK_KERNEL void trace_cones(nook_surface_job *job, size_t count) {
    cone_batch cones;
    start_cones(job, count, &cones);
    for (int cone = 0; cone < job->cones.count; cone++) {
        aim_cones(job, cone, count, &cones);
        follow_cones(job, count, &cones);
    }
    for (size_t i = 0; i < count; i += NOOK_LANES)
        vecf_store(job->batch.occlusion + i,
                   vecf_div(vecf_load(cones.blocked + i), vecf_load(cones.weight + i)));
}

#endif
