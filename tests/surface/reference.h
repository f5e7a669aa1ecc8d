// Plain versions of what the surface kernel computes. They read the shape itself, in doubles.
#ifndef NOOK_TESTS_SURFACE_REFERENCE_H
#define NOOK_TESTS_SURFACE_REFERENCE_H

#include "shapes.h"

// Where an edge is crossed, or the mean of that over a cell's edges. Each returns whether it is.
bool nook_reference_edge(nook_shape_function *shape, const int start[3], int axis, double point[3]);
bool nook_reference_cell(nook_shape_function *shape, const int cell[3], double point[3]);

// The shape's own normal.
void nook_reference_normal(nook_shape_function *shape, const double point[3], double normal[3]);

// The cosine-weighted share of rays that hit within `range`, from the point of the true surface
// that is nearest a vertex. Rays march through `dense`, a field of floats with a wide halo.
double nook_reference_occlusion(const nook_field *dense, nook_surface_vertex vertex, double range,
                                int rays);

#endif
