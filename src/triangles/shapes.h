// Shape quads as a source of triangles. Their corners lie anywhere, so they share no vertices, and
// their edges are never split.
#ifndef NOOK_TRIANGLES_SHAPES_H
#define NOOK_TRIANGLES_SHAPES_H

#include "cubes.h"

// The geometry of one of a shape's vertices, which its packed vertex has no room for.
typedef struct shape_vertex {
    size_t number; // Among all of the mesh's vertices.
    float position[3], normal[3], uv[2];
} shape_vertex;

enum { NOOK_MAX_SHAPE_VERTICES = 8 }; // Those of a two-sided quad.

// Marks the corners of shapes, in a mesh and its neighbours, that lie on points of the grid.
void nook_shapes_mark_corners(cube_grid *grid, const nook_mesh *mesh,
                              const nook_triangle_options *options);

// Adds a quad to a part, and its geometry to a list of shape_vertex. Both have room for it.
// `first` is the number of the part's first vertex.
void nook_shapes_cut(part_builder *part, const nook_shape_corners *quad, size_t first,
                     nook_list *geometry);

// Writes the positions, normals and UVs of the vertices that cutting made.
void nook_shapes_place(const vertex_arrays *arrays, const nook_mesh *mesh,
                       const nook_list *geometry);

#endif
