// Traces the cones of cones.c. Points are in fixed point, so that a vertex gets the same shade from
// each chunk that has it.
#ifndef NOOK_SURFACE_TRACE_H
#define NOOK_SURFACE_TRACE_H

#include "normals.h"

// The cones of a batch of vertices, one from each at a time. The work is in short passes over all
// of them, as one long chain for each would leave the CPU waiting on its own results.
typedef struct {
    uint32_t start[3][NOOK_BATCH_VERTICES], step[3][NOOK_BATCH_VERTICES];
    uint32_t point[3][NOOK_BATCH_VERTICES];
    uint32_t at[NOOK_BATCH_VERTICES];      // Where `pairs` has the point's cell.
    float climb[NOOK_BATCH_VERTICES];      // The cosine to the normal.
    float per_radius[NOOK_BATCH_VERTICES]; // Turns the field's values into radii at the point.
    float clearance[NOOK_BATCH_VERTICES];  // The least that the field has been, in radii.
    float blocked[NOOK_BATCH_VERTICES], weight[NOOK_BATCH_VERTICES]; // Sums over the cones so far.
} cone_batch;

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

NOOK_INLINE void aim_of(const vertex_batch *batch, size_t i, const float offset[3], vecf aim[3]) {
    NOOK_UNROLL
    for (int axis = 0; axis < 3; axis++)
        aim[axis] = vecf_add(vecf_load(batch->normal[axis] + i), vecf_splat(offset[axis]));
}

NOOK_KERNEL void aim_cones(const nook_surface_job *job, int cone, size_t count, cone_batch *cones) {
    const float *given = job->cones.offsets[cone], offset[3] = {given[0], given[1], given[2]};
    const vecf half_step = vecf_splat(job->cones.step * (NOOK_SURFACE_UNIT / 2.0f));
    vecf aim[3];
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        aim_of(&job->batch, i, offset, aim);
        const vecf length = vecf_sqrt(vecf_max(dot_product(aim, aim), vecf_splat(1e-6f)));
        vecf_store(cones->climb + i, vecf_mul(length, vecf_splat(0.5f)));
        vecf_store(cones->clearance + i, vecf_splat(1));
    }
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        aim_of(&job->batch, i, offset, aim);
        const vecf scale = vecf_div(half_step, vecf_load(cones->climb + i));
        NOOK_UNROLL
        for (int axis = 0; axis < 3; axis++)
            vec_store(cones->step[axis] + i, vecf_truncate(vecf_mul(aim[axis], scale)));
    }
}

// `number` counts the steps from 1.
NOOK_KERNEL void step_cones(const nook_surface_job *job, int number, size_t count,
                            cone_batch *cones) {
    const nook_cones *shape = &job->cones;
    const vecf first_radius = vecf_splat(shape->spread * shape->lift),
               widest = vecf_splat(shape->widest);
    const vecf widening = vecf_splat(shape->spread * shape->step * (float)number);
    const int side = pairs_side(job->halo);
    uint32_t(*from)[NOOK_BATCH_VERTICES] = number == 1 ? cones->start : cones->point;
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        vec cell[3];
        NOOK_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const vec point = vec_add(vec_load(from[axis] + i), vec_load(cones->step[axis] + i));
            vec_store(cones->point[axis] + i, point);
            cell[axis] = vec_shr(point, NOOK_UNIT_BITS);
        }
        vec_store(cones->at + i, index_in_cube(cell[0], cell[1], cell[2], side));
        const vecf radius =
            vecf_min(vecf_mul_add(vecf_load(cones->climb + i), widening, first_radius), widest);
        vecf_store(cones->per_radius + i, vecf_div(vecf_load(job->batch.per_slope + i), radius));
    }
}

NOOK_INLINE vecf mix(vecf from, vecf to, vecf share) {
    return vecf_mul_add(vecf_sub(to, from), share, from);
}

// The upper float keeps the lower one as its last bits, which is no worse than cutting them off.
NOOK_INLINE vecf mix_pair(vecf pair, vecf share) {
    return mix(vecf_from_bits(vec_shl(vecf_bits(pair), 16)), pair, share);
}

// The field between the four corners at one z of each point's cell.
NOOK_INLINE vecf mix_square(const uint32_t *pairs, int offset, const uint32_t *at, vecf x, vecf y) {
    vecf run[4];
    gather_runs(pairs, offset, at, run);
    return mix(mix_pair(run[0], y), mix_pair(run[1], y), x);
}

NOOK_KERNEL void sample_cones(const nook_surface_job *job, size_t count, cone_batch *cones) {
    const uint32_t *pairs = job->pairs;
    const int slice = pairs_side(job->halo) * pairs_side(job->halo);
    float near[NOOK_BATCH_VERTICES], far[NOOK_BATCH_VERTICES];
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vecf x = fraction_of_cell(vec_load(cones->point[0] + i));
        const vecf y = fraction_of_cell(vec_load(cones->point[1] + i));
        vecf_store(near + i, mix_square(pairs, 0, cones->at + i, x, y));
        vecf_store(far + i, mix_square(pairs, slice, cones->at + i, x, y));
    }
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vecf value = mix(vecf_load(near + i), vecf_load(far + i),
                               fraction_of_cell(vec_load(cones->point[2] + i)));
        vecf_store(cones->clearance + i, vecf_min(vecf_mul(value, vecf_load(cones->per_radius + i)),
                                                  vecf_load(cones->clearance + i)));
    }
}

// Where its offset cancels the normal, a cone swings round the horizon, so it fades out there.
NOOK_KERNEL void add_cones(size_t count, cone_batch *cones) {
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vecf bounded = vecf_max(vecf_load(cones->clearance + i), vecf_splat(-1)),
                   climb = vecf_load(cones->climb + i);
        const vecf share = vecf_mul_add(bounded, vecf_splat(-0.5f), vecf_splat(0.5f));
        const vecf weight =
            vecf_min(vecf_mul(vecf_mul(climb, climb), vecf_splat(8)), vecf_splat(1));
        vecf_store(cones->blocked + i, vecf_mul_add(share, weight, vecf_load(cones->blocked + i)));
        vecf_store(cones->weight + i, vecf_add(weight, vecf_load(cones->weight + i)));
    }
}

NOOK_KERNEL void trace_cones(nook_surface_job *job, size_t count) {
    cone_batch cones;
    start_cones(job, count, &cones);
    for (int cone = 0; cone < job->cones.count; cone++) {
        aim_cones(job, cone, count, &cones);
        for (int step = 1; step <= job->cones.steps; step++) {
            step_cones(job, step, count, &cones);
            sample_cones(job, count, &cones);
        }
        add_cones(count, &cones);
    }
    for (size_t i = 0; i < count; i += NOOK_LANES)
        vecf_store(job->batch.occlusion + i,
                   vecf_div(vecf_load(cones.blocked + i), vecf_load(cones.weight + i)));
}

#endif
