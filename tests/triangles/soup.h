// Measures a soup of triangles, knowing nothing of how it was made.
#ifndef NOOK_TESTS_SOUP_H
#define NOOK_TESTS_SOUP_H

#include <nook/triangles.h>

// All zero is an empty one.
typedef struct nook_surface {
    size_t triangles, flat_triangles;
    // Each edge adds a hash, and the same edge reversed takes it away: 0 means no open edge.
    uint64_t open_edges;
    double area, volume;
    float min[3], max[3];
} nook_surface;

// Returns the triangle's area, and its normal unless that is NULL.
double nook_surface_add(nook_surface *surface, const float *a, const float *b, const float *c,
                        double normal[3]);

// Returns the integral of the linear red over the parts, if they have it.
double nook_surface_add_parts(const nook_triangles *parts, size_t count, nook_surface *surface);

void nook_assert_closed(const nook_surface *surface, size_t voxels);

#endif
