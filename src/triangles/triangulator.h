// What the steps of triangulation share: corners.c finds where edges must be split, parts.c cuts
// quads into indexed triangles, and attributes.c turns their vertices into floats and colours.
#ifndef NOOK_TRIANGLES_TRIANGULATOR_H
#define NOOK_TRIANGLES_TRIANGULATOR_H

#include <nook/triangles.h>

#include "../base/color.h"
#include "../base/list.h"

enum { NOOK_GRID_SIDE = NOOK_CHUNK_SIZE + 1 };

// A point of a chunk's grid, packed as the low 18 bits of a vertex or record are.
typedef uint32_t grid_point;
enum { NOOK_POINT_MASK = (1 << 18) - 1 };

static inline int point_at(grid_point point, int axis) { return (int)(point >> 6 * axis & 63); }

// A vertex before it is expanded. The low 21 bits are those of a 32-bit vertex, and the top 16 are
// its texture. Its shade is a byte each of occlusion, sun and emissive light; or, if the mesh has
// an atlas, the number of its quad.
typedef uint64_t packed_vertex;
enum { NOOK_PLACE_MASK = (1 << 21) - 1, NOOK_SHADE_SHIFT = 24, NOOK_TEXTURE_SHIFT = 48 };

static inline int vertex_face(packed_vertex vertex) { return (int)(vertex >> 18 & 7); }
static inline uint32_t vertex_shade(packed_vertex vertex) {
    return vertex >> NOOK_SHADE_SHIFT & 0xffffff;
}
static inline uint16_t vertex_texture(packed_vertex vertex) {
    return (uint16_t)(vertex >> NOOK_TEXTURE_SHIFT);
}

struct nook_triangulator {
    nook_allocator allocator;
    // For each line of the grid along each axis, a bit for each point where a quad has a corner.
    uint64_t corners[3][NOOK_GRID_SIDE][NOOK_GRID_SIDE];
    // The last vertex made at each point. An entry may be stale, so its vertex is compared.
    uint32_t last_vertex[NOOK_GRID_SIDE][NOOK_GRID_SIDE][NOOK_GRID_SIDE];
    srgb_tables srgb;
    nook_list order, vertices, indices, parts, arrays;
};

// The steps from a record's corner 0 to its corners 1 and 2.
static inline void record_sides(uint64_t record, grid_point *across, grid_point *up) {
    static const uint8_t shifts[8] = {6, 6, 12, 12, 0, 0, 6, 6};
    const unsigned face = record >> 18 & 7;
    *across = (grid_point)(record >> 48 & 63) << shifts[face];
    *up = (grid_point)(record >> 54 & 63) << shifts[(face + 2) & 7];
}

// The word of `corners` for the line through a point.
static inline uint64_t *corner_line(nook_triangulator *triangulator, grid_point point, int axis) {
    return &triangulator
                ->corners[axis][point_at(point, axis ? 0 : 1)][point_at(point, axis < 2 ? 2 : 1)];
}

// The options of these have no defaults left to fill in, and a sun only if there is light.
void nook_mark_corners(nook_triangulator *triangulator, const nook_mesh *mesh,
                       const nook_triangle_options *options);
nook_status nook_cut_parts(nook_triangulator *triangulator, const nook_mesh *mesh,
                           const nook_triangle_options *options);
nook_status nook_expand_parts(nook_triangulator *triangulator, const nook_mesh *mesh,
                              const nook_triangle_options *options);

#endif
