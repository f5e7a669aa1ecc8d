// Fields for tests and benchmarks, as functions of a point in the world.
#ifndef NOOK_TESTS_SHAPES_H
#define NOOK_TESTS_SHAPES_H

#include <nook/surface.h>

typedef double nook_shape_function(double x, double y, double z);

double nook_ball(double x, double y, double z, double centre, double radius);

// Smooth noise from -1 to 1, with features `size` apart.
double nook_smooth_noise(uint32_t seed, double size, double x, double y, double z);

// Each has its interesting part in chunk (0,0,0).
nook_shape_function nook_shape_sphere;  // It nearly fills the chunk.
nook_shape_function nook_shape_terrain; // Hills with overhangs, in every chunk with y = 0.
nook_shape_function nook_shape_cave;    // Winding tunnels, everywhere.
nook_shape_function nook_shape_ball_on_plane;
nook_shape_function nook_shape_inside_corner;

// Fills `samples` with (size + 2 * halo)^3 of them, around the chunk at `origin`, and views them.
nook_field nook_sample_shape(nook_shape_function *shape, const int origin[3], int size, int halo,
                             float *samples);

// The same samples in fixed point, with `unit` steps to a cell, saturating.
nook_field nook_to_fixed_point(const nook_field *floats, nook_sample_type type, float unit,
                               void *samples);

#endif
