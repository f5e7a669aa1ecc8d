// The surface under each texel's centre, found without the baker's code.
#ifndef NOOK_BENCH_POINTS_H
#define NOOK_BENCH_POINTS_H

#include "subject.h"

typedef struct texel_point {
    float position[3]; // Just above the face.
    float face[3], normal[3];
    uint32_t texel;
} texel_point;

typedef struct point_list {
    texel_point *points; // To be freed.
    size_t count;
} point_list;

// In order of triangle, and then of 4x4 tile. A texel under several triangles is left out.
point_list nook_list_points(const bake_model *model, int size);

#endif
