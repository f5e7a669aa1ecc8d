// Reading the caller's meshes. `corner` is 0..2.
#ifndef NOOK_BAKE_INPUT_H
#define NOOK_BAKE_INPUT_H

#include <string.h>

#include "job.h"

// Mesh 0 is the one being baked, and the occluders follow.
static inline const nook_bake_mesh *mesh_at(const bake_job *job, size_t index) {
    return index ? &job->options.occluders[index - 1] : job->mesh;
}

static inline size_t vertex_at(const nook_bake_mesh *mesh, size_t triangle, int corner) {
    const size_t place = 3 * triangle + (size_t)corner;
    return mesh->indices         ? mesh->indices[place]
           : mesh->short_indices ? mesh->short_indices[place]
                                 : place;
}

// Any stride will do, so the floats may be misaligned.
static inline point3 read_floats(const float *array, size_t stride, size_t vertex, size_t count) {
    float values[3] = {0};
    const size_t size = count * sizeof(float);
    memcpy(values, (const char *)array + vertex * (stride ? stride : size), size);
    return point_load(values);
}

static inline point3 position_of(const nook_bake_mesh *mesh, size_t vertex) {
    return read_floats(mesh->positions, mesh->position_stride, vertex, 3);
}
static inline point3 normal_of(const nook_bake_mesh *mesh, size_t vertex) {
    return read_floats(mesh->normals, mesh->normal_stride, vertex, 3);
}
static inline point3 uv_of(const nook_bake_mesh *mesh, size_t vertex) {
    return read_floats(mesh->uvs, mesh->uv_stride, vertex, 2);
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
