// Small meshes for the baker's suites.
#ifndef NOOK_TESTS_BAKE_SHAPES_H
#define NOOK_TESTS_BAKE_SHAPES_H

#include <math.h>

#include "support/test.h"

enum { NOOK_SHAPE_VERTICES = 192 };

// Each three vertices are a triangle. All zero is empty.
typedef struct shape {
    float positions[NOOK_SHAPE_VERTICES][3];
    float uvs[NOOK_SHAPE_VERTICES][2];
    size_t count;
} shape;

// The UVs at a quad's first and third corners. v changes first.
typedef struct uv_box {
    float u0, v0, u1, v1;
} uv_box;

extern const uv_box nook_whole_map, nook_no_map;

// Four corners, counter-clockwise from the front.
void nook_add_quad(shape *to, const float corners[12], uv_box uvs);

// Faces +Y, and reaches `half` from the Y axis. u follows x, and v follows z.
void nook_add_floor(shape *to, float half, float y, uv_box uvs);

// The four walls and the top of a box that stands at y = 0, with no UVs.
void nook_add_box(shape *to, float half, float height);

// Seeded triangles over and through a floor that reaches 1, with no UVs.
void nook_add_clutter(shape *to, uint64_t seed, size_t count);

// That floor, with the whole map, under such triangles.
shape nook_cluttered_floor(uint64_t seed, size_t count);
// Each position becomes position * scale + shift.
void nook_move_shape(shape *moved, float scale, float shift);

// It points into the shape.
nook_bake_mesh nook_mesh_of(const shape *from);

#endif
