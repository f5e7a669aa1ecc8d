// Random chunks, block tables and memory layouts.
#ifndef NOOK_TESTS_MESH_GENERATE_H
#define NOOK_TESTS_MESH_GENERATE_H

#include <nook/world.h>

#include "reference/mesh.h"

// Fills the ids of a volume whose size is set, with ids below `id_limit`, and gives it light.
void nook_random_cells(uint64_t *random, int id_limit, nook_cells *volume);

// Makes some of the neighbours missing.
void nook_random_neighbours(uint64_t *random, nook_cells *volume);

void nook_random_blocks(uint64_t *random, int texture_limit, nook_block *blocks, int count);

// The boxes and quads that random shapes point at.
enum { NOOK_MOST_SHAPES = 700 };
typedef struct nook_random_geometry {
    nook_block_box boxes[NOOK_MOST_SHAPES][4];
    nook_block_quad quads[NOOK_MOST_SHAPES][3];
    nook_reference_shape shapes[NOOK_MOST_SHAPES];
} nook_random_geometry;

// Gives some of up to NOOK_MOST_SHAPES blocks shapes that the reference knows, and makes others
// fluids.
void nook_random_shapes(uint64_t *random, nook_block *blocks, int count,
                        nook_random_geometry *geometry);

// A volume copied into arrays with no byte to spare, so that ASan sees any stray read.
typedef struct nook_stored_cells {
    nook_view view;
    nook_neighbour neighbours[NOOK_NEIGHBOUR_COUNT];
    void *allocations[2 * NOOK_NEIGHBOUR_COUNT];
    int allocation_count;
} nook_stored_cells;

// Stores a volume with a random id width that fits `id_limit`, axis order, strides and place for
// its `halo` cells, which must be at most its size.
void nook_store_randomly(uint64_t *random, const nook_cells *volume, int id_limit, int halo,
                         nook_stored_cells *stored);
void nook_free_stored(nook_stored_cells *stored);

// Views all of a 32^3 volume as one padded array.
nook_view nook_view_of_cells(const nook_cells *volume);

// Makes `volume` a chunk of a benchmark scene.
void nook_scene_cells(int scene, uint32_t seed, nook_cells *volume);

// Makes a world with a 32^3 volume as chunk (0,0,0). The volume takes the world's kind of missing
// neighbour, and its light if it has any.
nook_world *nook_world_of_cells(nook_cells *volume, const nook_world_options *settings);

#endif
