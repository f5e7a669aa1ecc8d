// The block table as the kernels read it: every default settled, one array a question.
#ifndef NOOK_BLOCK_TABLE_H
#define NOOK_BLOCK_TABLE_H

#include <nook/block.h>

// The bits of a block's traits. Those not marked as derived say how it departs from an opaque
// cube, so that most blocks have none of them, and leaves, water or a plant has one.
enum {
    NOOK_TRAIT_OPAQUE, // Derived. The first three are cubes, by nook_layer.
    NOOK_TRAIT_CUTOUT,
    NOOK_TRAIT_TRANSLUCENT,
    NOOK_TRAIT_IGNORES_AO,                   // Its faces are always open.
    NOOK_TRAIT_NO_CUBE,                      // Air has no traits, not even this one.
    NOOK_TRAIT_MODEL,                        // Derived:
    NOOK_TRAIT_ODD_MODEL,                    // it differs from NO_CUBE.
    NOOK_TRAIT_CASTS_AO,                     // Derived:
    NOOK_TRAIT_ODD_CASTS_AO,                 // it differs from OPAQUE.
    NOOK_TRAIT_GROUPED,                      // Derived:
    NOOK_TRAIT_ODD_GROUPED,                  // it differs from TRANSLUCENT.
    NOOK_TRAIT_HIDES,                        // One bit a side; none for opaque cubes.
    NOOK_TRAIT_STOPS = NOOK_TRAIT_HIDES + 6, // The same for stopping light.
    NOOK_TRAIT_GROUP = NOOK_TRAIT_STOPS + 6, // 16 bits: the hide group, numbered from 0.
    NOOK_TRAIT_COUNT = NOOK_TRAIT_GROUP + 16,
};
typedef uint64_t nook_traits;

#define NOOK_TRAIT(name) ((nook_traits)1 << NOOK_TRAIT_##name)
#define NOOK_DERIVED_TRAITS                                                                        \
    (NOOK_TRAIT(OPAQUE) | NOOK_TRAIT(MODEL) | NOOK_TRAIT(CASTS_AO) | NOOK_TRAIT(GROUPED))
#define NOOK_HIDING_TRAITS (NOOK_TRAIT(STOPS) - NOOK_TRAIT(HIDES))
#define NOOK_STOPPING_TRAITS (NOOK_TRAIT(GROUP) - NOOK_TRAIT(STOPS))
#define NOOK_GROUP_TRAITS (NOOK_TRAIT(COUNT) - NOOK_TRAIT(GROUP))
// What every id but air is without a table.
#define NOOK_PLAIN_TRAITS (NOOK_TRAIT(OPAQUE) | NOOK_TRAIT(CASTS_AO))

// What a block does to light.
typedef struct nook_block_light {
    uint8_t emission, absorption;
    uint8_t stopping_sides; // All six for an opaque cube.
} nook_block_light;

struct nook_block_table {
    nook_allocator allocator;
    uint32_t count;
    bool plain; // Every id but 0 has NOOK_PLAIN_TRAITS.
    // Mask of the faces on which two cubes have the same texture, so that unlike ids may merge.
    uint8_t shared_faces;
    nook_traits *traits;
    uint16_t *textures[NOOK_FACE_COUNT];
    nook_block_light *light;
};

static inline bool has_trait(nook_traits traits, int trait) { return traits >> trait & 1; }

// The arrays have one more entry than `count`: an opaque cube, for every id past the table.
static inline uint32_t entry_of(const nook_block_table *table, uint32_t id) {
    return id < table->count ? id : table->count;
}

// `table` may be NULL.
static inline nook_traits traits_of_id(const nook_block_table *table, uint32_t id) {
    if (table) return table->traits[entry_of(table, id)];
    return id ? NOOK_PLAIN_TRAITS : 0;
}

#endif
