// Cube quads as a source of triangles. Their corners lie on the chunk's grid, which is how they are
// shared, and how edges are split where a corner lies on them.
#ifndef NOOK_TRIANGLES_CUBES_H
#define NOOK_TRIANGLES_CUBES_H

#include "arrays.h"

enum {
    NOOK_GRID_SIDE = NOOK_CHUNK_SIZE + 1,
    NOOK_MAX_OUTLINE = 4 * NOOK_CHUNK_SIZE // The most vertices, or triangles, that a quad gives.
};

// A cube's vertex has no such place, so none is shared with a shape.
enum { NOOK_SHAPE_PLACE = 1 << 22 };

typedef struct cube_grid {
    // For each line of the grid along each axis, a bit for each point where a quad has a corner.
    uint64_t corners[3][NOOK_GRID_SIDE][NOOK_GRID_SIDE];
    // The last vertex made at each point. An entry may be stale, so its vertex is compared.
    uint32_t last_vertex[NOOK_GRID_SIDE][NOOK_GRID_SIDE][NOOK_GRID_SIDE];
    uint8_t drops[NOOK_GRID_SIDE][NOOK_GRID_SIDE][NOOK_GRID_SIDE]; // If the mesh has any.
} cube_grid;

// A part that is being built.
typedef struct part_builder {
    cube_grid *grid;
    packed_vertex *vertices; // The part's first.
    uint32_t *indices;       // Where the next ones go.
    uint32_t vertex_count;
    uint32_t shareable; // The vertices made before the present quad.
    vertex_tint *tints; // One for each vertex, or NULL for a mesh without colour.
} part_builder;

static inline void add_triangle(part_builder *part, uint32_t a, uint32_t b, uint32_t c) {
    part->indices[0] = a;
    part->indices[1] = b;
    part->indices[2] = c;
    part->indices += 3;
}

// Finds the points at which edges must be split: the corners of a mesh and of its neighbours.
void nook_cubes_mark_corners(cube_grid *grid, const nook_mesh *mesh,
                             const nook_triangle_options *options);

void nook_cubes_mark_point(cube_grid *grid, const int point[3]);

// Adds the quads whose numbers are in the low 32 bits of `quads` to a part with room for them.
void nook_cubes_cut(part_builder *part, const nook_mesh *mesh, const uint64_t *quads, size_t count,
                    bool split);

// Writes the positions, normals and UVs of the vertices that cutting made.
void nook_cubes_place(const vertex_arrays *arrays, const nook_mesh *mesh,
                      const packed_vertex *vertices, size_t count);

// Finds how far each point of the translucent surface is lowered: by the least drop of the quads
// that meet there, here and in the neighbours, so that the surface stays closed.
void nook_cubes_mark_drops(cube_grid *grid, const nook_mesh *mesh,
                           const nook_triangle_options *options);

// Lowers the placed vertices of a translucent part, which start at number `first`.
void nook_cubes_lower(const vertex_arrays *arrays, const cube_grid *grid,
                      const packed_vertex *vertices, size_t first, size_t count);

#endif
