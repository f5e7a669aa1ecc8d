// Classify: where light is stopped, and where it changes.
#ifndef NOOK_MESH_CLASSIFY_LIGHT_H
#define NOOK_MESH_CLASSIFY_LIGHT_H

#include "classify_traits.h"
#include "stage.h"

// The cells that let no light through their side `face`.
NOOK_INLINE wide_rows stopping_cells(nook_mesh_job *job, int face, int row) {
    const int trait = NOOK_TRAIT_STOPS + callers_face(&job->layout, face);
    const wide_rows opaque = load_wide(&job->cells.opaque, row);
    if (!has_trait(job->present, trait)) return opaque;
    return wide_or(opaque, load_wide_trait(job, trait, row));
}

// The last cell on each axis has no next one, and gets anything.
NOOK_KERNEL void find_walls(nook_mesh_job *job) {
    const int last_slice = halo_row(job->layout.size[2], -1);
    NOOK_EACH_HALO_ROW(job->layout.size) {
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

// Keeps the differences of a slice's lines along an axis that are not across a wall or beyond the
// halo. Returns them all ORed.
NOOK_INLINE vec keep_open_steps(nook_mesh_job *job, int axis, int z, const uint64_t *lines) {
    const int *size = job->layout.size;
    const uint64_t in_line = (UINT64_C(1) << (size[0] + 1 + (axis != 0))) - 1;
    vec any = vec_zero();
    for (int y = -1; y <= size[1]; y += NOOK_LANES) {
        const uint32_t *words = (const uint32_t *)(lines + (y + 1));
        const vec low = vec_even_lanes(vec_load(words), vec_load(words + NOOK_LANES));
        const vec high = vec_even_lanes(vec_load(words + 1), vec_load(words + NOOK_LANES + 1));
        const wide_rows walls = load_wide(&job->walls[axis], halo_row(z, y));
        const int rows = size[1] + (axis != 1) - y;
        const wide_rows open = {
            vec_and(vec_and_not(low, walls.before),
                    vec_first_lanes(vec_splat((uint32_t)in_line), rows)),
            vec_and(vec_and_not(vec_or(vec_shr(low, 2), vec_shl(high, 30)), walls.after),
                    vec_first_lanes(vec_splat((uint32_t)(in_line >> 2)), rows))};
        store_wide(&job->faces.light_steps[axis], halo_row(z, y), open);
        any = vec_or3(any, open.before, open.after);
    }
    return any;
}

// Stages the light, and fills `light_steps`.
NOOK_KERNEL void read_light(nook_mesh_job *job) {
    const int rows = job->layout.size[1] + 2, last_z = job->layout.size[2];
    stage_light(job, job->faces.light);
    uint64_t lines[3][NOOK_HALO_PITCH + 8] = {{0}};
    vec any = vec_zero();
    for (int z = -1; z <= last_z; z++) {
        const int next[3] = {1, NOOK_STAGED_PITCH,
                             z < last_z ? NOOK_STAGED_PITCH * NOOK_STAGED_PITCH : 0};
        const uint8_t *line = job->faces.light + staged_cell(-1, -1, z);
        for (int row = 0; row < rows; row++, line += NOOK_STAGED_PITCH) {
            NOOK_UNROLL
            for (int axis = 0; axis < 3; axis++)
                lines[axis][row] = line_differs(line, line + next[axis]);
        }
        NOOK_UNROLL
        for (int axis = 0; axis < 3; axis++)
            any = vec_or(any, keep_open_steps(job, axis, z, lines[axis]));
    }
    job->light_varies = vec_nonzero_lanes(any);
}

#endif
