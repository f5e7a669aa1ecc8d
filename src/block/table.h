// The block table as the kernels read it: every default settled, one array a question.
#ifndef NOOK_BLOCK_TABLE_H
#define NOOK_BLOCK_TABLE_H

#include <nook/block.h>

#include "../base/list.h"

// The bits of a block's traits. The mesher keeps a plane for each trait that a chunk has, so most
// are departures from an opaque cube: stone has none, and leaves, water or a plant has one.
// A derived trait gets its plane from the others.
enum {
    NOOK_TRAIT_OPAQUE, // Derived. The first three are cubes, by nook_layer.
    NOOK_TRAIT_CUTOUT,
    NOOK_TRAIT_TRANSLUCENT,
    NOOK_TRAIT_MODEL,
    NOOK_TRAIT_SHAPE,        // It has shape quads.
    NOOK_TRAIT_EMPTY,        // It has nothing to draw. Air has no traits, not even this one.
    NOOK_TRAIT_ALSO_OPAQUE,  // A model that is an opaque cube too.
    NOOK_TRAIT_IGNORES_AO,   // Its cube's faces are always open.
    NOOK_TRAIT_CASTS_AO,     // Derived: it darkens faces of every direction.
    NOOK_TRAIT_ODD_CASTS_AO, // CASTS_AO is not the same as OPAQUE.
    NOOK_TRAIT_GROUPED,      // Derived: its cube, model or fluid is in a hide group.
    NOOK_TRAIT_ODD_GROUPED,  // GROUPED is not the same as TRANSLUCENT.
    // A shape that fills about half its cell or more. It darkens the faces around those that it
    // hides, and each side that stops light counts as half a cell deep.
    NOOK_TRAIT_THICK,
    NOOK_TRAIT_SPARES_AO,                        // It is thick, but darkens nothing.
    NOOK_TRAIT_CASTS_SOFT_AO,                    // Derived, with no plane: it casts AO in any way.
    NOOK_TRAIT_HIDES,                            // One bit a side; none for opaque cubes.
    NOOK_TRAIT_ODD_STOPS = NOOK_TRAIT_HIDES + 6, // The side stops light or hides, but not both.
    NOOK_TRAIT_GROUP = NOOK_TRAIT_ODD_STOPS + 6, // 16 bits: the hide group, numbered from 0.
    NOOK_TRAIT_COUNT = NOOK_TRAIT_GROUP + 16,
};
typedef uint64_t nook_traits;

#define NOOK_TRAIT(name) ((nook_traits)1 << NOOK_TRAIT_##name)
// What every id but air is without a table.
#define NOOK_PLAIN_TRAITS (NOOK_TRAIT(OPAQUE) | NOOK_TRAIT(CASTS_AO) | NOOK_TRAIT(CASTS_SOFT_AO))
#define NOOK_DERIVED_TRAITS (NOOK_PLAIN_TRAITS | NOOK_TRAIT(GROUPED))
#define NOOK_CUBE_TRAITS (NOOK_TRAIT(OPAQUE) | NOOK_TRAIT(CUTOUT) | NOOK_TRAIT(TRANSLUCENT))
#define NOOK_HIDING_TRAITS (NOOK_TRAIT(ODD_STOPS) - NOOK_TRAIT(HIDES))
#define NOOK_SIDE_TRAITS (NOOK_TRAIT(GROUP) - NOOK_TRAIT(HIDES))
#define NOOK_GROUP_TRAITS (NOOK_TRAIT(COUNT) - NOOK_TRAIT(GROUP))

// What a block does to light.
typedef struct nook_block_light {
    uint8_t emission, absorption;
    uint8_t stopping_sides; // All six for an opaque cube.
    bool thick;             // As the trait.
} nook_block_light;

// The same for red, green and blue lamp light, where that is kept.
typedef struct nook_block_channels {
    uint8_t emission[3], absorption[3]; // The second includes the block's plain absorption.
} nook_block_channels;

// What a block does to the shade of faces near it, in one word: the mask of the faces that it
// darkens, and from NOOK_SHADING_STOPS the mask of its sides that stop light.
enum { NOOK_SHADING_ALL_ROUND = 6, NOOK_SHADING_STOPS = 8, NOOK_SHADING_THICK = 14 };

// An outline is what a block covers of one side of its cell. Outlines are numbered by the table.
enum { NOOK_NO_OUTLINE, NOOK_WHOLE_SIDE, NOOK_MAX_OUTLINES = 1024, NOOK_SHOWS_NO_LIGHT = 1 << 15 };

// Which layers of cells shade a shape quad: docs/shapes.md has the rules.
enum { NOOK_FROM_FRONT, NOOK_FROM_BOTH, NOOK_FROM_BOTH_THICK, NOOK_SOURCE_COUNT };

// One of a block's quads is a word, called a use. These are its fields.
enum {
    NOOK_USE_FACE = 0,     // 3 bits: the one that it is shaded as.
    NOOK_USE_KIND = 3,     // 4 bits: its layer times NOOK_SOURCE_COUNT, plus its source.
    NOOK_USE_EMISSION = 7, // 4 bits.
    NOOK_USE_IGNORES_AO = 11,
    NOOK_USE_FLUID = 12,
    NOOK_USE_ENCLOSED = 13, // It looks at its own shape's wall, so nothing in front shades it.
    NOOK_USE_TEMPLATE = 15  // 17 bits, where nook_shape_quad has them.
};

// The quads that a block has with given arms. Those that a neighbour may hide come first, by side.
enum { NOOK_MAX_QUADS_A_SIDE = 10 }; // Any more are never hidden.
typedef struct nook_quad_set {
    uint32_t first_use;
    uint16_t count;
    uint16_t sides[NOOK_FACE_COUNT]; // An outline with a piece for each of the side's quads.
    uint8_t starts[NOOK_FACE_COUNT]; // The place of its first quad in the set.
} nook_quad_set;

// What the shapes in and around a cell need to know of its block.
typedef struct nook_block_shape {
    // What it shows a neighbour, by whether they share a connect group (1) and a hide group (2).
    uint16_t outlines[4][NOOK_FACE_COUNT];
    uint32_t first_set;                 // See quad_set_of(). Set 0 is empty.
    uint32_t first_fluid_use;           // Of a flowing fluid's six sides.
    uint16_t hide_group, connect_group; // 0 for none.
    uint16_t fluid_group;               // The hide group of its cube or its fluid.
    uint8_t level;                      // Of that fluid. A cube's is a source's.
    uint8_t arm_sides;
    bool dams; // No fluid slopes down towards it.
} nook_block_shape;

// Where a template's corners lie: as u, v and the depth behind the side that it faces. Each is
// 0..256, in a field of this many bits.
enum { NOOK_WEIGHT_BITS = 9 };

// The arrays that are indexed by id have one more entry than `count`: see entry_of().
struct nook_block_table {
    nook_allocator allocator;
    uint32_t count;
    bool plain;         // Every id but 0 has NOOK_PLAIN_TRAITS.
    bool lamps_take_ao; // Some cube has emission, but not NOOK_TRAIT_IGNORES_AO.
    // Mask of the faces on which two cubes have the same texture, so that unlike ids may merge.
    uint8_t shared_faces;
    nook_block *blocks; // As nook_block_table_get() gives them.
    nook_traits *traits;
    nook_block_shape *shapes;
    uint16_t *textures[NOOK_FACE_COUNT], *emission; // Of its cube.
    uint16_t *shading;
    // For a block that lies across a cell's side: the outline that it shows any shape there, with
    // NOOK_SHOWS_NO_LIGHT if no light comes from it.
    uint16_t *shows[NOOK_FACE_COUNT];
    nook_block_light *light;
    nook_block_channels *channels;
    uint16_t *lamp; // The levels of its cube's red, green and blue, in nibbles.
    size_t size;    // Of the allocation that holds the table and those.

    nook_list sets, uses, templates;
    nook_list weights; // Four words for each template.
    // Entry `outline_count * a + b` is a 16-bit mask of the pieces of outline `a` that `b` covers.
    nook_list covered;
    size_t outline_count;
};

static inline bool has_trait(nook_traits traits, int trait) { return traits >> trait & 1; }

// The last entry is an opaque cube, and stands for every id past the table.
static inline uint32_t entry_of(const nook_block_table *table, uint32_t id) {
    return id < table->count ? id : table->count;
}

// `table` may be NULL.
static inline nook_traits traits_of_id(const nook_block_table *table, uint32_t id) {
    if (table) return table->traits[entry_of(table, id)];
    return id ? NOOK_PLAIN_TRAITS : 0;
}

// The levels of a block's own red, green and blue, in nibbles.
static inline uint16_t lamp_of(const nook_block *block) {
    const uint8_t *color = block->emission_color;
    int top = color[0] > color[1] ? color[0] : color[1], levels = 0;
    top = top > color[2] ? top : color[2];
    for (int i = 0; i < 3; i++)
        levels |= (top ? (2 * block->emission * color[i] + top) / (2 * top) : block->emission)
                  << 4 * i;
    return (uint16_t)levels;
}

static inline int opposite_sides(int sides) { return (sides & 0x15) << 1 | (sides & 0x2a) >> 1; }

// Whether light crosses from one block to the next through the first one's side `face`. Two thick
// shapes that fill opposite halves close it together, as a low and a high slab do.
static inline bool light_crosses(nook_block_light from, nook_block_light to, int face) {
    const int opposite = opposite_sides(to.stopping_sides);
    const int halves =
        from.thick && to.thick ? from.stopping_sides & opposite & ~(3 << (face & 6)) : 0;
    return !((from.stopping_sides | opposite) >> face & 1) && !halves;
}

static inline bool is_flowing(const nook_block_shape *shape) {
    return shape->level && shape->level < NOOK_SOURCE_LEVEL;
}

static inline bool same_group(uint16_t a, uint16_t b) { return (a != 0) & (a == b); }

// Whether `own` has an arm towards `other`, which lies across its side `side`.
static inline bool connects(const nook_block_shape *own, const nook_block_shape *other, int side) {
    return same_group(own->connect_group, other->connect_group) |
           (other->outlines[0][side ^ 1] == NOOK_WHOLE_SIDE);
}

// `arms` is the mask of the sides that the block connects on.
static inline const nook_quad_set *quad_set_of(const nook_block_table *table,
                                               const nook_block_shape *shape, uint32_t arms) {
    return (const nook_quad_set *)table->sets.items + shape->first_set + (arms & shape->arm_sides);
}

#endif
