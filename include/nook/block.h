/** The block table: how each block id looks, what it hides, and what it does to light.
 *  Without one, id 0 is air and every other id is an opaque cube whose texture is its id. */
#ifndef NOOK_BLOCK_H
#define NOOK_BLOCK_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    NOOK_MAX_BLOCKS = 65536,
    NOOK_MAX_LIGHT = 15,
    NOOK_SOURCE_LEVEL = 8,
    NOOK_MAX_BLOCK_BOXES = 64,    /**< And as many arms. */
    NOOK_MAX_BLOCK_QUADS = 1024,  /**< Given, or made from its boxes. */
    NOOK_MAX_TEMPLATES = 1 << 17, /**< Different quads in all of a table's shapes. */
    /** Added to a mask of sides, it replaces the sides that follow from a shape. */
    NOOK_ONLY_THESE_SIDES = 0x80
};

/** The pass in which a block is drawn. */
typedef enum nook_layer {
    NOOK_LAYER_OPAQUE,      /**< Stone: hides every face against it, casts AO and stops light. */
    NOOK_LAYER_CUTOUT,      /**< Leaves: hides nothing. */
    NOOK_LAYER_TRANSLUCENT, /**< Glass, water: hides only faces of its own id. */
    NOOK_LAYER_COUNT
} nook_layer;

typedef enum nook_shape {
    NOOK_SHAPE_CUBE,
    NOOK_SHAPE_MODEL,          /**< Nook only lists its cell, for the engine to draw: a chest. */
    NOOK_SHAPE_CUBE_AND_MODEL, /**< Both: a chest in water. */
    NOOK_SHAPE_NONE,           /**< Another kind of air. */
    NOOK_SHAPE_BOXES,          /**< Its `boxes` and `arms`: a slab, stairs, a fence. */
    NOOK_SHAPE_CROSS,          /**< Two upright, two-sided quads across the cell: a plant. */
    NOOK_SHAPE_QUADS,          /**< Its `quads`: a torch, a rail. */
    NOOK_SHAPE_FLUID,          /**< Water or lava, up to its `level`. A source is a cube. */
    NOOK_SHAPE_COUNT
} nook_shape;

/** In cells, from 0 to 1. Boxes may overlap, and may be flat along one axis. */
typedef struct nook_block_box {
    float min[3], max[3];
} nook_block_box;

/** A free-form quad. For a triangle, give its last corner twice. */
typedef struct nook_block_quad {
    float corners[4][3]; /**< In cells, from -1 to 2; counter-clockwise, seen from the front. */
    float uvs[4][2];     /**< u runs right across the image, and v down. */
    uint16_t texture;
    /** `1 << face`: it is left out if a neighbour hides that whole side of the cell. A quad that
     *  lies on a side and faces out needs none. */
    uint8_t cull_side;
    bool two_sided;
} nook_block_quad;

typedef enum nook_choice { NOOK_DEFAULT, NOOK_YES, NOOK_NO } nook_choice;

/** One kind of block. All zero is an opaque cube with texture 0.
 *  What an opaque shape hides, the AO that it casts and where it stops light follow from its
 *  geometry, as docs/shapes.md describes. */
typedef struct nook_block {
    uint16_t textures[NOOK_FACE_COUNT]; /**< By the way a face looks. A cross takes the first. */
    nook_layer layer;
    nook_shape shape;
    nook_choice casts_ao;    /**< By default, opaque cubes and thick opaque shapes do. */
    nook_choice receives_ao; /**< By default, all but lamps do. */
    /** Blocks with the same non-zero group hide each other's faces, and fluids flow together. */
    uint16_t hide_group;
    /** Mask of more sides that hide a neighbour's face. Opaque cubes have all six. */
    uint8_t hiding_sides;
    /** Mask of more sides that no light crosses. Opaque cubes have all six. */
    uint8_t light_stopping_sides;
    uint8_t emission;   /**< 0..15: the level of a lamp. */
    uint8_t absorption; /**< 0..15: what light loses on entering, on top of the step. */
    uint16_t fluid;     /**< The id of the fluid that boxes, a cross or quads stand in, or 0. */
    /** Arms reach towards blocks with the same non-zero group, and towards whole opaque sides. */
    uint16_t connect_group;
    uint8_t level; /**< 1..NOOK_SOURCE_LEVEL: a fluid's height, in eighths of a cell. */
    /** A lamp's colour, in any scale. Each channel's level is `emission` times its share of the
     *  highest, rounded. All zero is white. */
    uint8_t emission_color[3];
    /** 0..15: what red, green and blue lamp light lose on entering, on top of `absorption`. */
    uint8_t color_absorption[3];
    uint8_t orientation[3]; /**< Private: set by nook_block_turn() and nook_block_mirror(). */
    const nook_block_box *boxes;
    size_t box_count;
    /** The boxes of an arm towards +X. It is repeated towards each side that connects. */
    const nook_block_box *arms;
    size_t arm_count;
    const nook_block_quad *quads;
    size_t quad_count;
} nook_block;

/** The block, with its shape, textures and masks, after some quarter turns about its cell's centre.
 *  They are counter-clockwise seen from the side `axis`. One about NOOK_FACE_POS_Y takes +X to
 *  -Z. */
nook_block nook_block_turn(nook_block block, nook_face axis, int quarter_turns);

/** The same, after the side `face` has changed places with the opposite one. */
nook_block nook_block_mirror(nook_block block, nook_face face);

/* clang-format off */
/** Initializers for `nook_block.textures`. */
#define NOOK_TEXTURE(all) {all, all, all, all, all, all}
#define NOOK_TEXTURES(top, side, bottom) {side, side, top, bottom, side, side}
/* clang-format on */

typedef struct nook_block_table nook_block_table;

/** Why a table was refused. */
typedef struct nook_block_fault {
    uint16_t id;
    const char *cause; /**< A static string, or NULL if no block is to blame. */
} nook_block_fault;

typedef struct nook_block_table_options {
    nook_allocator allocator;
    nook_block_fault *fault; /**< Filled in, if it is not NULL. */
} nook_block_table_options;

/** Makes a table in which id `i` is `blocks[i]`. Id 0 is always air, so `blocks[0]` is ignored.
 *  Any id past the table, as in a save from before a block was removed, is an all-zero block.
 *  The table copies `blocks`, with their boxes and quads, and never changes, so any number of
 *  threads may use it.
 *  Returns NOOK_ERROR_BLOCK_ENTRY for a bad field or shape, NOOK_ERROR_LIMIT unless `count` is
 *  1..NOOK_MAX_BLOCKS or if shapes make too many quads, or NOOK_ERROR_MEMORY. After an error
 *  `*table` is NULL. */
nook_status nook_block_table_create(const nook_block *blocks, size_t count,
                                    const nook_block_table_options *options,
                                    nook_block_table **table);

/** Frees a table that nothing uses any more. NULL is ignored. */
void nook_block_table_destroy(nook_block_table *table);

/** How many ids a table has. NULL, which stands for no table, has NOOK_MAX_BLOCKS. */
size_t nook_block_table_count(const nook_block_table *table);

/** How an id behaves, with every default spelled out, and hide groups numbered anew from 1. Its
 *  boxes and quads are the table's. `table` may be NULL. */
nook_block nook_block_table_get(const nook_block_table *table, uint32_t id);

typedef enum nook_template_flag {
    NOOK_TEMPLATE_TWO_SIDED = 1,
    NOOK_TEMPLATE_FLUID = 2,         /**< A whole side of the cell, to be lowered to the surface. */
    NOOK_TEMPLATE_FIXED_DIAGONAL = 4 /**< It is bent or concave, so shade does not choose one. */
} nook_template_flag;

/** One quad of a shape, ready to draw. A mesh's nook_shape_quad refers to it by number. The shaders
 *  read the table's array of them from an RGBA32UI texture, six texels each. */
typedef struct nook_template {
    float corners[4][3]; /**< In the cell; counter-clockwise, seen from the front. */
    float uvs[4][2];
    float normal[3];
    uint16_t texture;
    uint8_t face;  /**< The nook_face that it is shaded as. A two-sided quad's is the top. */
    uint8_t flags; /**< A mask of nook_template_flag. */
} nook_template;

/** The table's templates, and their number in `*count`. `table` may be NULL, and then has none. */
const nook_template *nook_block_table_templates(const nook_block_table *table, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
