// Plain versions of what the surface kernel computes. They read the shape itself, in doubles.
#ifndef NOOK_TESTS_SURFACE_REFERENCE_H
#define NOOK_TESTS_SURFACE_REFERENCE_H

#include "shapes.h"

// Returns whether an edge is crossed, and where.
bool nook_reference_edge(nook_shape_function *shape, const int start[3], int axis, double point[3]);

// Returns how many sheets pass through a cell, and for each the mean of its crossings.
int nook_reference_cell(nook_shape_function *shape, const int cell[3], double points[4][3]);

// The shape's own normal.
void nook_reference_normal(nook_shape_function *shape, const double point[3], double normal[3]);

// The cosine-weighted share of rays that hit within `range`, from the point of the true surface
// that is nearest a vertex. Rays march through `dense`, a field of floats with a wide halo.
double nook_reference_occlusion(const nook_field *dense, nook_surface_vertex vertex, double range,
                                int rays);

#endif
