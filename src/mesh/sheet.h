// A sheet: the faces of one layer and direction, as the stages after classify see them.
#ifndef NOOK_MESH_SHEET_H
#define NOOK_MESH_SHEET_H

#include "plane_ops.h"

// All planes are turned to face the sheet's normal, and pairs are along u and v.
typedef struct {
    int face;
    int axis[3];              // Of u, v and the normal.
    int shift[3];             // Of u, v and the normal in a packed position.
    uint32_t slices;          // Mask of the slices that have faces.
    const uint32_t *occupied; // The same for each vector of rows.
    nook_span rows;           // The rows that have faces, from the start of a vector.
    bool swapped;             // Our u is the caller's height.
    bool merges;
    plane_rows visible, differs[2];
    bool at_vertices;           // Shade goes to the vertices, so it must be even across a quad.
    bool ignores_ao;            // Its blocks receive none.
    const wide_plane *casts_ao; // NULL unless the faces take AO in four levels.
    const deep_plane *deep;     // NULL unless they take a kernel's.
    // Where light is stopped, if that matters: by the cells that cast AO, or else by walls.
    const wide_plane *closed;
    const wide_plane *walls[2];
    const wide_plane *light_steps[2]; // NULL if they part no faces.
} sheet;

// From a slice of faces to the slice of cells in front of them.
static inline int front_step(const sheet *faces) { return faces->face & 1 ? -1 : 1; }

// A listed quad: its first cell, packed in the caller's axes as a vertex's position is; its width
// along u, less one; and its corners' occlusion, as in corners.h.
enum { NOOK_QUAD_EXTRA_WIDTH = 18, NOOK_QUAD_OCCLUSION = 24 };

// Finds each quad's first cell in an array with the given strides along x, y and z.
NOOK_KERNEL void find_offsets(const nook_layout *layout, const uint32_t *quads, size_t count,
                              const int32_t stride[3], uint32_t *offsets) {
    uint32_t steps[3];
    for (int axis = 0; axis < 3; axis++) steps[layout->axis[axis]] = (uint32_t)stride[axis];
    // A field is multiplied with those above it still there, and the next step makes up for them.
    const vec first = vec_splat(steps[0]), second = vec_splat(steps[1] - 64 * steps[0]),
              third = vec_splat(steps[2] - 64 * steps[1]);
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec cell = vec_field(vec_load(quads + i), 0, NOOK_QUAD_EXTRA_WIDTH);
        vec_store(offsets + i,
                  vec_add(vec_add(vec_mul(cell, first), vec_mul(vec_shr(cell, 6), second)),
                          vec_mul(vec_shr(cell, 12), third)));
    }
}

#endif
