// Ambient occlusion under one polygon in closed form, and under any triangles by plain rays. Each
// is the open share at a point of a surface that faces +Y.
#ifndef NOOK_TESTS_REFERENCE_BAKE_H
#define NOOK_TESTS_REFERENCE_BAKE_H

#include <stddef.h>

// `corners` has three floats each. The polygon is flat, and nowhere lower than the point.
double nook_open_under_polygon(const double point[3], const float *corners, size_t count);

// `corners` has nine floats a triangle. Those further than `reach` do not count.
double nook_open_under_triangles(const double point[3], const float *corners, size_t count,
                                 double reach);

#endif
