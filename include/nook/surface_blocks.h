/** Blocks to a field, so that a block world can be meshed as a smooth surface. */
#ifndef NOOK_SURFACE_BLOCKS_H
#define NOOK_SURFACE_BLOCKS_H

#include "block.h"
#include "surface.h"
#include "view.h"

#ifdef __cplusplus
extern "C" {
#endif

#define NOOK_BLOCK_FIELD_REACH 3 /**< A sample depends on the blocks this many cells around it. */
/** The halo that a view, or the world of a snapshot, needs with the default options. */
#define NOOK_BLOCK_FIELD_HALO (NOOK_SURFACE_HALO + NOOK_BLOCK_FIELD_REACH)
#define NOOK_BLOCK_FIELD_UNIT 32 /**< The value of a distance of one cell. */

typedef struct nook_block_field_options {
    const nook_block_table *blocks; /**< It says what is solid. NULL: the view's table. */
    unsigned layers;                /**< A mask of `1 << nook_layer`: whose blocks. 0 means all. */
    int halo; /**< Of the field, as nook_surface_halo() gives it. 0 means NOOK_SURFACE_HALO. */
} nook_block_field_options;

/** Makes a field of short distances to a view's blocks, with their ids as its materials. Sample
 *  (x,y,z) stands for the centre of block (x,y,z), so draw its mesh moved by (0.5, 0.5, 0.5). Steps
 *  are rounded off, yet every solid block stays inside and every other outside.
 *  Cubes are solid, and so are thick shapes and fluids from level 4; other shapes and models are
 *  not. The view, or a snapshot's world, needs a halo of NOOK_BLOCK_FIELD_REACH more than the
 *  field's. Missing neighbours are air, unless NOOK_MISSING_SOLID. `surfacer` owns the field's
 *  arrays until the second such call from now, so that a chunk and its parent can be held together.
 *  Returns NOOK_ERROR_ARGUMENT for a NULL other than `options`, NOOK_ERROR_VALUE for a bad option,
 *  nook_mesh_chunk()'s errors for a bad view or id, NOOK_ERROR_NO_COLOR for one with `colors`, or
 *  NOOK_ERROR_MEMORY. After an error `*field` is all zero and `surfacer` still works. */
nook_status nook_field_from_blocks(nook_surfacer *surfacer, const nook_view *view,
                                   const nook_block_field_options *options, nook_field *field);

#ifdef __cplusplus
}
#endif

#endif
