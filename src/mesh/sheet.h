// A sheet: the faces of one layer and direction, as the stages after classify see them.
#ifndef NOOK_MESH_SHEET_H
#define NOOK_MESH_SHEET_H

#include "plane_ops.h"

// All planes are turned to face the sheet's normal, and pairs are along u and v.
typedef struct {
    int face;
    int axis[3];     // Of u, v and the normal.
    uint32_t slices; // Mask of the slices that have faces.
    nook_span rows;  // The rows that have faces, from the start of a vector.
    bool merges;
    const plane *visible, *differs[2];
    const wide_plane *casts_ao;       // NULL if the faces take no AO.
    const wide_plane *walls[2];       // NULL without light.
    const wide_plane *light_steps[2]; // NULL if there are none.
} sheet;

// From a slice of faces to the slice of cells in front of them.
static inline int front_step(const sheet *faces) { return faces->face & 1 ? -1 : 1; }

// A listed quad. Its place is the number of its first row in a plane; its sizes are less one.
enum { NOOK_QUAD_U = 0, NOOK_QUAD_PLACE = 5, NOOK_QUAD_WIDTH = 15, NOOK_QUAD_HEIGHT = 20 };

typedef struct {
    vec u, v, slice;
} quad_cells;

NOOK_INLINE quad_cells first_cells(vec quads) {
    return (quad_cells){vec_field(quads, NOOK_QUAD_U, 5), vec_field(quads, NOOK_QUAD_PLACE, 5),
                        vec_field(quads, NOOK_QUAD_PLACE + 5, 5)};
}

// The offset of each quad's first cell in an array with the given strides along x, y and z.
NOOK_INLINE vec cell_offsets(const sheet *faces, quad_cells cells, const int32_t stride[3]) {
    return vec_add(vec_add(vec_mul(cells.u, vec_splat((uint32_t)stride[faces->axis[0]])),
                           vec_mul(cells.v, vec_splat((uint32_t)stride[faces->axis[1]]))),
                   vec_mul(cells.slice, vec_splat((uint32_t)stride[faces->axis[2]])));
}

#endif
