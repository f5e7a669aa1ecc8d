// The mesher's rules, one cell at a time. It shares no code with src/.
#ifndef NOOK_TESTS_REFERENCE_MESH_H
#define NOOK_TESTS_REFERENCE_MESH_H

#include <nook/mesh.h>

#include "shapes.h"

enum { NOOK_REFERENCE_CELLS = 38 * 38 * 38 };

// A chunk and three cells of halo, in the plainest form.
typedef struct nook_cells {
    int size[3];
    uint16_t ids[NOOK_REFERENCE_CELLS];
    uint8_t light[NOOK_REFERENCE_CELLS];
    bool absent[NOOK_NEIGHBOUR_COUNT]; // If so, `missing` stands in for the cells of that part.
    nook_missing missing[NOOK_NEIGHBOUR_COUNT];
    const nook_block *blocks;           // Or NULL.
    const nook_reference_shape *shapes; // One for each of them. It may be NULL if none has boxes.
} nook_cells;

static inline int volume_index(const int cell[3]) {
    return cell[0] + 3 + 38 * (cell[1] + 3 + 38 * (cell[2] + 3));
}

// The neighbour that holds a cell.
int nook_cells_part(const nook_cells *volume, const int cell[3]);

// Each is 0..255, so the four levels of vertex AO are 85 apart.
enum { NOOK_OCCLUSION, NOOK_SUN, NOOK_EMISSIVE, NOOK_CHANNELS };

// Corner c is `c & 1` along the axis after the normal, and `c >> 1` along the one after that.
typedef struct nook_reference_face {
    int layer, texture;
    int shade[4][NOOK_CHANNELS];
    int diagonal; // The corner, 0 or 1, that it starts at; or -1 if the rules allow either.
} nook_reference_face;

// The diagonal that a face's shades call for.
int nook_reference_diagonal(const nook_reference_face *face);

// Whether a cell shows a face, and if so what it looks like.
bool nook_reference_face_of(const nook_cells *volume, const nook_mesh_options *options,
                            const int cell[3], int face, nook_reference_face *result);

// The mask of a model's exposed sides, or -1 if the cell has no model.
int nook_reference_model(const nook_cells *volume, const int cell[3]);

// What one side of a small voxel of a cell's boxes is.
typedef enum { NOOK_NOT_SOLID, NOOK_COVERED, NOOK_SHOWN } nook_small_face;
nook_small_face nook_reference_small_face(const nook_cells *volume, const int cell[3],
                                          const int voxel[3], int face);

// Whether a cell has boxes, a cross or quads that are not sunk in an opaque fluid.
bool nook_reference_has_quads(const nook_cells *volume, const int cell[3]);

// Whether the neighbour on a side hides all of it from the cell's shape.
bool nook_reference_side_is_hidden(const nook_cells *volume, const int cell[3], int face);

// The mask of the sides that a cell's flowing fluid shows, and its corners' heights by x and z.
int nook_reference_fluid(const nook_cells *volume, const int cell[3], float heights[2][2]);

typedef enum { NOOK_ON_SIDE, NOOK_INSIDE, NOOK_OF_FLUID } nook_shape_place;

// The shade of a point in a cell, on a shape's quad that faces `face`.
void nook_reference_shape_shade(const nook_cells *volume, const nook_mesh_options *options,
                                const int cell[3], int face, nook_shape_place where,
                                const float point[3], double shade[NOOK_CHANNELS]);

void nook_reference_connected_sides(const nook_cells *volume, uint8_t connected[6]);

// The number of quads that the classic greedy scan makes.
size_t nook_reference_greedy_count(const nook_cells *volume, const nook_mesh_options *options);

#endif
