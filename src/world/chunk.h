// A chunk outside a world.
#ifndef NOOK_WORLD_CHUNK_H
#define NOOK_WORLD_CHUNK_H

#include "state.h"

typedef enum nook_chunk_light {
    NOOK_CHUNK_UNLIT,
    NOOK_CHUNK_LIT_BEFORE, // Lit among neighbours that may since have changed.
    NOOK_CHUNK_LIT_ALONE   // Lit as if all of its neighbours were missing.
} nook_chunk_light;

// What kept the sun from a chunk. It stands in for those neighbours until they are loaded.
typedef struct nook_cover {
    uint32_t roof;    // How many chunks higher the one that shades it lies. 0 is open sky.
    nook_beams beams; // Those that came down from that chunk.
    // Only a padded world needs these two: the sides on which the neighbour held blocks, and a
    // hash of the key, so that a copy put elsewhere does not wait for neighbours that never come.
    uint32_t sides, place;
} nook_cover;

struct nook_chunk {
    nook_settings settings;
    nook_contents contents;
    nook_drop_array *drops; // NULL if it has none.
    nook_chunk_light light;
    bool saved;
    // A snapshot leaves the cover's beams to be read from the light above, if it is ever encoded.
    bool has_above;
    nook_contents above;
    nook_cover cover;
};

nook_chunk *nook_chunk_allocate(const nook_settings *settings); // All air, or NULL.
nook_cover nook_chunk_cover(const nook_chunk *chunk);

// The beams that leave a chunk's bottom, according to its light.
nook_beams nook_beams_under(const nook_settings *settings, const nook_contents *contents);

static inline uint32_t place_of(nook_chunk_key key) {
    return hash_point(key.x, key.y, key.z, spreading_factors) << 1 | 1;
}

#endif
