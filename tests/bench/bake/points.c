#include "points.h"

#include <stdlib.h>

#include "base/point3.h"

typedef struct point_lister {
    point_list list;
    uint8_t *layers;
    int size;
    double lift;
} point_lister;

static point3 blend(const point3 values[3], const double weights[3]) {
    return point_add(
        point_add(point_scale(values[0], weights[0]), point_scale(values[1], weights[1])),
        point_scale(values[2], weights[2]));
}

typedef struct mapped_triangle {
    point3 positions[3], normals[3], texels[3], face;
} mapped_triangle;

static void add_texel(point_lister *lister, const mapped_triangle *triangle, int x, int y) {
    const point3 *corners = triangle->texels, centre = {x + 0.5, y + 0.5, 0};
    double weights[3];
    for (int i = 0; i < 3; i++) {
        weights[i] = face_normal((point3[]){centre, corners[(i + 1) % 3], corners[(i + 2) % 3]}).z /
                     face_normal(corners).z;
        if (!(weights[i] > 0)) return;
    }
    const int size = lister->size,
              texel = (y % size + size) % size * size + (x % size + size) % size;
    const bool taken = lister->layers[texel];
    lister->layers[texel] = taken ? 2 : 1;
    if (taken) return;
    texel_point *point = &lister->list.points[lister->list.count++];
    const point3 normal = point_unit(blend(triangle->normals, weights), triangle->face);
    const point3 face = point_scale(triangle->face, point_dot(normal, triangle->face) < 0 ? -1 : 1);
    point_store(point->position,
                point_add(blend(triangle->positions, weights), point_scale(face, lister->lift)));
    point_store(point->face, face);
    point_store(point->normal, normal);
    point->texel = (uint32_t)texel;
}

static void add_triangle(point_lister *lister, const bake_model *model, const uint32_t indices[3]) {
    mapped_triangle triangle;
    point3 min = {INFINITY, INFINITY, 0}, max = {-INFINITY, -INFINITY, 0};
    for (int i = 0; i < 3; i++) {
        const model_vertex *vertex = &model->vertices[indices[i]];
        triangle.positions[i] = point_load(vertex->position);
        triangle.normals[i] = point_load(vertex->normal);
        triangle.texels[i] = point_scale((point3){vertex->uv[0], vertex->uv[1], 0}, lister->size);
        min = point_min(min, triangle.texels[i]);
        max = point_max(max, triangle.texels[i]);
    }
    triangle.face = point_unit(face_normal(triangle.positions), (point3){0, 1, 0});
    for (int y = (int)floor(min.y); y < max.y; y += 4)
        for (int x = (int)floor(min.x); x < max.x; x += 4)
            for (int i = 0; i < 16; i++) add_texel(lister, &triangle, x + i % 4, y + i / 4);
}

point_list nook_list_points(const bake_model *model, int size) {
    const size_t texels = (size_t)size * (size_t)size;
    point_lister lister = {{nook_bench_allocate(texels, sizeof(texel_point)), 0},
                           nook_bench_allocate(texels, 1),
                           size,
                           0};
    for (size_t i = 0; i < model->vertex_count; i++)
        lister.lift =
            greater(lister.lift, 1e-5 * point_length(point_load(model->vertices[i].position)));
    for (size_t i = 0; i < model->triangle_count; i++)
        add_triangle(&lister, model, model->indices + 3 * i);
    point_list kept = {lister.list.points, 0};
    for (size_t i = 0; i < lister.list.count; i++)
        if (lister.layers[kept.points[i].texel] == 1) kept.points[kept.count++] = kept.points[i];
    free(lister.layers);
    return kept;
}
