#include "subject.h"

#include <stdlib.h>
#include <time.h>

#include "base/point3.h"

static const double tau = 6.283185307179586;

void *nook_bench_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) abort();
    return memory;
}

double nook_cpu_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

static point3 knot_centre(double t) {
    return (point3){sin(t) + 2 * sin(2 * t), -sin(3 * t), cos(t) - 2 * cos(2 * t)};
}

static point3 knot_surface(double u, double v) {
    const point3 centre = knot_centre(tau * u), up = {0, 1, 0};
    const point3 along = point_unit(point_sub(knot_centre(tau * u + 1e-4), centre), up);
    const point3 side = point_unit(point_cross(along, up), up), top = point_cross(along, side);
    const double radius = 0.55 + 0.08 * sin(40 * tau * u) * sin(5 * tau * v);
    return point_add(centre, point_add(point_scale(side, radius * cos(tau * v)),
                                       point_scale(top, radius * sin(tau * v))));
}

static bake_model make_knot(double triangles) {
    const uint32_t around = (uint32_t)ceil(sqrt(triangles / 10)), along = 5 * around;
    bake_model model = {.vertex_count = (size_t)(along + 1) * (around + 1),
                        .triangle_count = 2 * (size_t)along * around};
    model_vertex *vertex = model.vertices = nook_bench_allocate(model.vertex_count, sizeof *vertex);
    uint32_t *index = model.indices = nook_bench_allocate(model.triangle_count, 3 * sizeof *index);
    for (uint32_t i = 0; i <= along; i++)
        for (uint32_t j = 0; j <= around; j++, vertex++) {
            point_store(vertex->position,
                        knot_surface((double)(i % along) / along, (double)(j % around) / around));
            vertex->uv[0] = 0.05f + 0.9f * (float)i / (float)along;
            vertex->uv[1] = 0.1f + 0.8f * (float)j / (float)around;
            const uint32_t a = i * (around + 1) + j, b = a + around + 1;
            const uint32_t quad[6] = {a, a + 1, b + 1, a, b + 1, b};
            for (int k = 0; k < 6 && i < along && j < around; k++) *index++ = quad[k];
        }
    return model;
}

bake_model nook_load_subject(const char *name) {
    char *end;
    const double triangles = strtod(name, &end);
    if (!*end && triangles >= 100 && triangles <= 1e7) return make_knot(triangles);
    bake_model model;
    if (!nook_model_load(name, (model_settings){0}, &model)) exit(EXIT_FAILURE);
    return model;
}
