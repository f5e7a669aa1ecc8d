// Joins the meshes of chunks where their positions are equal, and examines the whole.
#ifndef NOOK_TESTS_WELD_H
#define NOOK_TESTS_WELD_H

#include "shapes.h"
#include "support/test.h"

// A position in the world, as one number, and all else that a vertex has.
typedef struct nook_welded_vertex {
    uint64_t position, attributes;
} nook_welded_vertex;

// All zero is an empty one. Worlds reach from -1,000 to 1,000.
typedef struct nook_weld {
    nook_welded_vertex *corners; // Three a triangle.
    size_t count;
} nook_weld;

typedef struct nook_weld_report {
    size_t vertices, triangles;
    size_t unlike_vertices;     // Same position as another, but other normal, material or AO.
    size_t open_edges;          // Used more often one way than the other.
    size_t crowded_edges;       // In more than two triangles.
    size_t doubled_triangles;   // In either winding.
    size_t collapsed_triangles; // With no area.
    double volume;
} nook_weld_report;

// Also checks that every index is in range and every vertex is used.
void nook_weld_add(nook_weld *weld, const nook_surface_mesh *mesh, const int origin[3]);

// For cells that are 2^level wide. Returns how many vertices are not used.
size_t nook_weld_level(nook_weld *weld, const nook_surface_mesh *mesh, const int origin[3],
                       int level);

// Empties `weld`.
nook_weld_report nook_weld_finish(nook_weld *weld);

// Meshes `count`^3 chunks of `size` samples, each alone, from the origin on.
nook_weld_report nook_weld_shape(nook_surfacer *surfacer, nook_shape_function *shape, int count,
                                 int size, const nook_surface_options *options);

// Meshes chunk (0,0,0).
nook_surface_mesh nook_mesh_shape(nook_surfacer *surfacer, nook_shape_function *shape,
                                  const nook_surface_options *options);

// A cmocka group's set-up and tear-down: the state is a surfacer.
int nook_start_surfacer(void **state);
int nook_stop_surfacer(void **state);

#endif
