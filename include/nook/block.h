/** The block table: how each block id looks, what it hides, and what it does to light.
 *  Without one, id 0 is air and every other id is an opaque cube whose texture is its id. */
#ifndef NOOK_BLOCK_H
#define NOOK_BLOCK_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { NOOK_MAX_BLOCKS = 65536, NOOK_MAX_LIGHT = 15 };

/** The pass in which a cube is drawn. */
typedef enum nook_layer {
    NOOK_LAYER_OPAQUE,      /**< Stone: hides every face against it, casts AO and stops light. */
    NOOK_LAYER_CUTOUT,      /**< Leaves: hides nothing. */
    NOOK_LAYER_TRANSLUCENT, /**< Glass, water: hides only faces of its own id. */
    NOOK_LAYER_COUNT
} nook_layer;

typedef enum nook_shape {
    NOOK_SHAPE_CUBE,           /**< Nook meshes it. */
    NOOK_SHAPE_MODEL,          /**< Nook lists its cell, for the engine to draw: a plant, a slab. */
    NOOK_SHAPE_CUBE_AND_MODEL, /**< Both: a fence in water. */
    NOOK_SHAPE_NONE            /**< Neither: another kind of air. */
} nook_shape;

typedef enum nook_choice { NOOK_DEFAULT, NOOK_YES, NOOK_NO } nook_choice;

/** One kind of block. All zero is an opaque cube with texture 0. */
typedef struct nook_block {
    uint16_t textures[NOOK_FACE_COUNT];
    nook_layer layer;
    nook_shape shape;
    nook_choice casts_ao;    /**< By default, only opaque cubes do. */
    nook_choice receives_ao; /**< By default, all but lamps do. */
    /** Blocks with the same non-zero group hide each other's faces: two kinds of water. */
    uint16_t hide_group;
    /** Mask of the sides that hide a neighbour's face: a slab's base. Opaque cubes have all six. */
    uint8_t hiding_sides;
    /** Mask of the sides that no light crosses. Opaque cubes have all six. */
    uint8_t light_stopping_sides;
    uint8_t emission;   /**< 0..15: the level of a lamp. */
    uint8_t absorption; /**< 0..15: what light loses on entering, on top of the step. */
} nook_block;

/* clang-format off */
/** Initializers for `nook_block.textures`. */
#define NOOK_TEXTURE(all) {all, all, all, all, all, all}
#define NOOK_TEXTURES(top, side, bottom) {side, side, top, bottom, side, side}
/* clang-format on */

typedef struct nook_block_table nook_block_table;

typedef struct nook_block_table_options {
    nook_allocator allocator;
} nook_block_table_options;

/** Makes a table in which id `i` is `blocks[i]`. Id 0 is always air, so `blocks[0]` is ignored.
 *  Any id past the table, as in a save from before a block was removed, is an all-zero block.
 *  The table copies `blocks` and never changes, so any number of threads may use it.
 *  Returns NOOK_ERROR_LIMIT unless `count` is 1..NOOK_MAX_BLOCKS, NOOK_ERROR_BLOCK_ENTRY for a
 *  field out of range, or NOOK_ERROR_MEMORY. After an error `*table` is NULL. */
nook_status nook_block_table_create(const nook_block *blocks, size_t count,
                                    const nook_block_table_options *options,
                                    nook_block_table **table);

/** Frees a table that nothing uses any more. NULL is ignored. */
void nook_block_table_destroy(nook_block_table *table);

/** How many ids a table has. NULL, which stands for no table, has NOOK_MAX_BLOCKS. */
size_t nook_block_table_count(const nook_block_table *table);

/** How an id behaves, with every default spelled out, and hide groups numbered anew from 1. Only a
 *  cube keeps its layer. `table` may be NULL. */
nook_block nook_block_table_get(const nook_block_table *table, uint32_t id);

#ifdef __cplusplus
}
#endif

#endif
