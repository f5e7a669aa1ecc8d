// The block table as the kernels read it: every default settled, one array a question.
#ifndef NOOK_BLOCK_TABLE_H
#define NOOK_BLOCK_TABLE_H

#include <nook/block.h>

// The bits of a block's traits.
enum {
    NOOK_TRAIT_CUBE,
    NOOK_TRAIT_CUTOUT,      // Set for cubes only.
    NOOK_TRAIT_TRANSLUCENT, // Set for cubes only.
    NOOK_TRAIT_MODEL,
    NOOK_TRAIT_CASTS_AO,
    NOOK_TRAIT_IGNORES_AO,
    NOOK_TRAIT_OPAQUE, // An opaque cube: it hides and stops light on all sides, with no bit below.
    NOOK_TRAIT_GROUPED,
    NOOK_TRAIT_HIDES,                        // One bit a side.
    NOOK_TRAIT_STOPS = NOOK_TRAIT_HIDES + 6, // One bit a side.
    NOOK_TRAIT_GROUP = NOOK_TRAIT_STOPS + 6, // The hide group, numbered from 0, in 16 bits.
    NOOK_TRAIT_COUNT = NOOK_TRAIT_GROUP + 16,
};
typedef uint64_t nook_traits;

// What every id but air is without a table.
#define NOOK_PLAIN_TRAITS                                                                          \
    ((nook_traits)(1 << NOOK_TRAIT_CUBE | 1 << NOOK_TRAIT_CASTS_AO | 1 << NOOK_TRAIT_OPAQUE))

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

#endif
