// What the baker and the unwrapper share: reading and checking what the caller gives them, and
// finding how a mesh's triangles join. `corner` is 0..2.
#ifndef NOOK_BAKE_MESH_H
#define NOOK_BAKE_MESH_H

#include <nook/bake.h>
#include <string.h>

#include "../base/arena.h"
#include "../base/float_mode.h"
#include "../base/point3.h"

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
static inline point3 alpha_uv_of(const nook_bake_mesh *mesh, size_t vertex) {
    return read_floats(mesh->alpha_uvs, mesh->alpha_uv_stride, vertex, 2);
}

static inline void read_positions(const nook_bake_mesh *mesh, size_t triangle, point3 corners[3]) {
    for (int i = 0; i < 3; i++) corners[i] = position_of(mesh, vertex_at(mesh, triangle, i));
}

// Of length 1. `face` stands in for those that are missing.
static inline void read_normals(const nook_bake_mesh *mesh, size_t triangle, point3 face,
                                point3 normals[3]) {
    for (int i = 0; i < 3; i++)
        normals[i] =
            mesh->normals ? point_unit(normal_of(mesh, vertex_at(mesh, triangle, i)), face) : face;
}

// As face_normal() gives it.
static inline point3 face_of(const nook_bake_mesh *mesh, size_t triangle) {
    point3 corners[3];
    read_positions(mesh, triangle, corners);
    return face_normal(corners);
}

static inline double area_of(const nook_bake_mesh *mesh, size_t triangle) {
    return point_length(face_of(mesh, triangle)) / 2;
}

static inline const nook_bake_material *material_of(const nook_bake_mesh *mesh, size_t triangle) {
    static const nook_bake_material opaque = {0};
    if (!mesh->material_count) return &opaque;
    return &mesh->materials[mesh->triangle_materials ? mesh->triangle_materials[triangle] : 0];
}

typedef struct interval {
    double low, high;
} interval;

// How far a triangle's part between two heights reaches in x. It is empty if there is none.
static inline interval columns_between(const point3 corners[3], double top, double bottom) {
    interval columns = {INFINITY, -INFINITY};
    for (int i = 0; i < 3; i++) {
        const point3 a = corners[i], b = corners[(i + 1) % 3];
        if (greater(a.y, b.y) < top || lesser(a.y, b.y) > bottom || a.y == b.y) continue;
        const double slope = (b.x - a.x) / (b.y - a.y);
        const double from = a.x + (clamped(a.y, top, bottom) - a.y) * slope;
        const double to = a.x + (clamped(b.y, top, bottom) - a.y) * slope;
        columns = (interval){lesser(columns.low, lesser(from, to)),
                             greater(columns.high, greater(from, to))};
    }
    return columns;
}

// Checks a map's size, and fills in the defaults.
nook_status nook_settle_map_size(int *width, int *height);

// Calls back in the caller's floating-point mode. Returns NOOK_OK or NOOK_ERROR_CANCELLED.
nook_status nook_report_progress(const nook_progress *progress, nook_float_mode callers_mode,
                                 double done);

// Checks all that a job may read. Where a triangle is at fault, it goes in `*bad_triangle`.
nook_status nook_check_mesh(const nook_bake_mesh *mesh, bool with_normals, bool with_uvs,
                            size_t *bad_triangle);

double nook_surface_area(const nook_bake_mesh *mesh);

#define NOOK_NONE UINT32_MAX

// For each of `count` keys of `words` 32-bit words, the first with the same bits. Returns NULL if
// memory runs out.
uint32_t *nook_find_firsts(nook_arena *arena, const void *keys, size_t words, size_t count);

// For edge i of each triangle, from corner i to the next, the triangle across it or NOOK_NONE.
// Triangles join by their corners' positions, and only if they wind the same way. Where more than
// two meet, the flattest pairs do. Returns NULL if memory runs out.
uint32_t *nook_find_neighbours(nook_arena *arena, const nook_bake_mesh *mesh);

#endif
