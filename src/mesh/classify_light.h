// Classify: where light is stopped, and where it changes.
#ifndef NOOK_MESH_CLASSIFY_LIGHT_H
#define NOOK_MESH_CLASSIFY_LIGHT_H

#include "classify_traits.h"
#include "stage.h"

// The cells that let no light through their side `face`.
NOOK_INLINE wide_rows stopping_cells(const nook_mesh_job *job, int face, int row) {
    const int trait = NOOK_TRAIT_STOPS + callers_face(&job->layout, face);
    const wide_rows opaque = load_wide(&job->cells.opaque, row);
    if (!has_trait(job->present, trait)) return opaque;
    return wide_or(opaque, load_wide_trait(job, trait, row));
}

// The last cell on each axis has no next one, and gets anything.
NOOK_KERNEL void find_walls(nook_mesh_job *job) {
    const int last_slice = halo_row(job->layout.size[2], -1);
    NOOK_EACH_HALO_VECTOR(row, job->layout.size) {
        const wide_rows x = stopping_cells(job, NOOK_FACE_NEG_X, row);
        const wide_rows next[3] = {
            {wide_middle(x), vec_shr(x.after, 1)},
            stopping_cells(job, NOOK_FACE_NEG_Y, row + 1),
            stopping_cells(job, NOOK_FACE_NEG_Z, row < last_slice ? row + NOOK_HALO_PITCH : row)};
        NOOK_UNROLL
        for (int axis = 0; axis < 3; axis++)
            store_wide(&job->walls[axis], row,
                       wide_or(stopping_cells(job, 2 * axis, row), next[axis]));
    }
}

NOOK_KERNEL void compare_light(nook_mesh_job *job) {
    const int *size = job->layout.size;
    for (int z = -1; z <= size[2]; z++) {
        const int next[3] = {1, NOOK_STAGED_PITCH,
                             z < size[2] ? NOOK_STAGED_PITCH * NOOK_STAGED_PITCH : 0};
        for (int y = -1; y <= size[1]; y++) {
            const uint8_t *line = job->faces.light + staged_cell(-1, y, z);
            NOOK_UNROLL
            for (int axis = 0; axis < 3; axis++) {
                const uint64_t differs = line_differs(line, line + next[axis]);
                uint32_t *to = job->faces.light_steps[axis].words + halo_row(z, y);
                to[NOOK_BEFORE] = (uint32_t)differs;
                to[NOOK_AFTER] = (uint32_t)(differs >> 2);
            }
        }
    }
}

// Drops the differences that lie across a wall or beyond the halo. Returns whether any are left.
NOOK_KERNEL bool keep_open_steps(nook_mesh_job *job, int axis) {
    const int *size = job->layout.size;
    const uint64_t line = (UINT64_C(1) << (size[0] + 1 + (axis != 0))) - 1;
    wide_plane *steps = &job->faces.light_steps[axis];
    vec any = vec_zero();
    for (int z = -1; z <= size[2]; z++)
        for (int y = -1; y <= size[1]; y += NOOK_LANES) {
            const int rows = size[1] + (axis != 1) - y;
            const wide_rows differs = load_wide(steps, halo_row(z, y));
            const wide_rows walls = load_wide(&job->walls[axis], halo_row(z, y));
            const wide_rows open = {
                vec_and(vec_and_not(differs.before, walls.before),
                        vec_first_lanes(vec_splat((uint32_t)line), rows)),
                vec_and(vec_and_not(differs.after, walls.after),
                        vec_first_lanes(vec_splat((uint32_t)(line >> 2)), rows))};
            store_wide(steps, halo_row(z, y), open);
            any = vec_or3(any, open.before, open.after);
        }
    return vec_nonzero_lanes(any);
}

NOOK_KERNEL void read_light(nook_mesh_job *job) {
    stage_grid(&job->layout, &job->layout.light, job->faces.light, 1);
    compare_light(job);
    for (int axis = 0; axis < 3; axis++) job->light_varies |= keep_open_steps(job, axis);
}

#endif
