// Making samples on a triangle of the mesh.
#ifndef NOOK_BAKE_SAMPLES_H
#define NOOK_BAKE_SAMPLES_H

#include "input.h"

// Each of `positions` and `normals` is the first corner's value, then the steps to the other two.
typedef struct surface_triangle {
    float positions[3][3], normals[3][3];
    float face[3];
} surface_triangle;

static inline void store_steps(float steps[3][3], const point3 corners[3]) {
    point_store(steps[0], corners[0]);
    point_store(steps[1], point_sub(corners[1], corners[0]));
    point_store(steps[2], point_sub(corners[2], corners[0]));
}

// Returns false if the triangle has no area. Its front is the side that its normals are on.
static inline bool read_surface(const bake_job *job, size_t triangle, surface_triangle *surface) {
    point3 corners[3], normals[3];
    read_corners(job, job->mesh, triangle, corners);
    const point3 face = point_unit(face_normal(corners), (point3){0});
    read_normals(job->mesh, triangle, face, normals);
    const double side = job->sides && job->sides[triangle] != NOOK_SIDE_FRONT ? -1 : 1;
    double agreement = 0;
    for (int i = 0; i < 3; i++) {
        agreement += point_dot(normals[i], face);
        normals[i] = point_scale(normals[i], side);
    }
    store_steps(surface->positions, corners);
    store_steps(surface->normals, normals);
    point_store(surface->face, point_scale(face, agreement < 0 ? -side : side));
    return point_dot(face, face) > 0;
}

// The weights of a triangle's corners, for points that cover it evenly however many are taken. The
// steps are 2^32 over the plastic number and its square, and the first point is the middle of the
// first corner's third.
static inline point3 spread_weights(size_t index) {
    const uint32_t first = 0x31c71c72; // 7/36.
    const double y = (first + (uint32_t)index * 0xc13fa9a9u) / 0x1p32;
    const double z = (first + (uint32_t)index * 0x91e10da5u) / 0x1p32;
    return y + z > 1 ? (point3){y + z - 1, 1 - y, 1 - z} : (point3){1 - y - z, y, z};
}

// With no blocks, it only counts.
typedef struct sample_writer {
    sample_block *blocks;
    size_t count;
} sample_writer;

// `second` and `third` are the weights of those corners.
static inline void write_sample(sample_writer *writer, const surface_triangle *surface,
                                float second, float third, size_t target) {
    const size_t place = writer->count++, lane = place % NOOK_BLOCK;
    if (!writer->blocks) return;
    sample_block *block = &writer->blocks[place / NOOK_BLOCK];
    const float(*positions)[3] = surface->positions, (*normals)[3] = surface->normals;
    for (int i = 0; i < 3; i++) {
        block->position[i][lane] =
            positions[0][i] + second * positions[1][i] + third * positions[2][i];
        block->normal[i][lane] = normals[0][i] + second * normals[1][i] + third * normals[2][i];
        block->face[i][lane] = surface->face[i];
    }
    block->seen[lane] = block->total[lane] = 0;
    block->target[lane] = (uint32_t)target;
}

static inline void copy_sample(sample_block *to, size_t to_lane, const sample_block *from,
                               size_t lane) {
    for (int i = 0; i < 3; i++) {
        to->position[i][to_lane] = from->position[i][lane];
        to->face[i][to_lane] = from->face[i][lane];
        to->normal[i][to_lane] = from->normal[i][lane];
    }
    to->seen[to_lane] = to->total[to_lane] = 0;
    to->target[to_lane] = NOOK_NO_TARGET;
}

// Fills up the block that holds the last of `count` samples.
static inline void pad_samples(sample_block *blocks, size_t count) {
    for (size_t place = count; place % NOOK_BLOCK; place++)
        copy_sample(&blocks[place / NOOK_BLOCK], place % NOOK_BLOCK, &blocks[place / NOOK_BLOCK],
                    0);
}

#endif
