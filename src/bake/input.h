// A job's meshes, in scene space.
#ifndef NOOK_BAKE_INPUT_H
#define NOOK_BAKE_INPUT_H

#include "job.h"

// Mesh 0 is the one being baked, and the occluders follow.
static inline const nook_bake_mesh *mesh_at(const bake_job *job, size_t index) {
    return index ? &job->options.occluders[index - 1] : job->mesh;
}

// A triangle's corners in scene space, as floats hold them. The bound keeps products finite.
static inline void read_corners(const bake_job *job, const nook_bake_mesh *mesh, size_t triangle,
                                point3 corners[3]) {
    const point3 low = {-1e6, -1e6, -1e6}, high = {1e6, 1e6, 1e6};
    for (int i = 0; i < 3; i++) {
        const point3 offset =
            point_sub(position_of(mesh, vertex_at(mesh, triangle, i)), job->centre);
        float rounded[3];
        point_store(rounded, point_min(point_max(point_scale(offset, job->scale), low), high));
        corners[i] = point_load(rounded);
    }
}

#endif
