// The vertex arrays of nook_triangles, whatever kind of mesh they come from.
//
// A source, such as cube quads or a smooth surface, reserves them, writes its own geometry, and
// hands over packed vertices to be painted. Colour, shade and materials are worked out only here.
#ifndef NOOK_TRIANGLES_ARRAYS_H
#define NOOK_TRIANGLES_ARRAYS_H

#include <nook/triangles.h>

#include "../base/color.h"
#include "../base/list.h"

// Low to high, `place:23 in_atlas:1 occlusion:8 sun:8 emissive:8 texture:16`. The place means
// something only to the source, as does the shade of a vertex that an atlas shades.
typedef uint64_t packed_vertex;
enum { NOOK_IN_ATLAS = 1 << 23, NOOK_SHADE_SHIFT = 24, NOOK_TEXTURE_SHIFT = 48 };

static inline uint32_t vertex_shade(packed_vertex vertex) {
    return vertex >> NOOK_SHADE_SHIFT & 0xffffff;
}

// What a vertex of a mesh with colour has as well. Low to high, `cell_color:32 lamp_light:32`.
typedef uint64_t vertex_tint;

static inline vertex_tint tint_of(uint32_t color, nook_lamp_light lamp) {
    return color | (vertex_tint)(lamp.red | lamp.green << 8 | lamp.blue << 16) << 32;
}

typedef struct vertex_arrays {
    nook_list memory;
    srgb_tables srgb;
    // Set for each mesh. There is a sun altitude only if the vertices have light.
    nook_triangle_options options;
    nook_brightness brightness;
    float at_occlusion[256]; // The brightness, on the source's own scale of occlusion.
    // Those not asked for are NULL.
    float *positions, *normals, *uvs, *atlas_uvs;
    uint16_t *linear_colors, *texture_ids;
    uint8_t *colors;
} vertex_arrays;

// Takes a mesh's options. Returns false if the scale, origin or brightness is not valid.
bool nook_arrays_configure(vertex_arrays *arrays, nook_triangle_options options);

// Returns false if memory runs out.
bool nook_arrays_reserve(vertex_arrays *arrays, const nook_allocator *allocator, size_t count);

// Fills in colours, texture ids and any palette UVs from vertex `first` on. The textures must be in
// the palette. `tints` may be NULL.
void nook_arrays_paint(const vertex_arrays *arrays, size_t first, const packed_vertex *vertices,
                       const vertex_tint *tints, size_t count);

// Points a part at the vertices from `first` on.
void nook_arrays_share(const vertex_arrays *arrays, size_t first, nook_triangles *part);

#endif
