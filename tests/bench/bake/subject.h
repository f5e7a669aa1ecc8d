// What the baker's benchmarks bake.
#ifndef NOOK_BENCH_SUBJECT_H
#define NOOK_BENCH_SUBJECT_H

#include <nook/bake.h>

#include "base/point3.h"

typedef struct model_vertex {
    float position[3], normal[3], uv[2]; // The normal is zero if the file has none.
} model_vertex;

// It lasts until the program ends.
typedef struct bake_model {
    model_vertex *vertices;
    uint32_t *indices;
    size_t vertex_count, triangle_count;
} bake_model;

// `name` is an OBJ file's path, or a number: a bumpy trefoil knot of about that many triangles.
// Exits on an error.
bake_model nook_load_subject(const char *name);

nook_bake_mesh nook_subject_mesh(const bake_model *model);

// The microseconds that this process has run for, which other programs disturb less than the clock.
double nook_cpu_us(void);

// Exits if memory runs out. The memory is zero.
void *nook_bench_allocate(size_t count, size_t size);

#endif
