// What a chunk holds, in a world or outside one: its ids and its light.
//
// Snapshots share the arrays, and one with several holders is never changed. Only the world's
// thread counts holders, so the counts need not be atomic.
#ifndef NOOK_WORLD_CONTENTS_H
#define NOOK_WORLD_CONTENTS_H

#include <nook/chunk.h>

#include "../block/table.h"
#include "kernel.h"

// A world's options, settled. They never change, so any thread may read them.
typedef struct nook_settings {
    nook_allocator allocator;
    const nook_world_kernels *kernels;
    const nook_block_table *blocks;
    nook_missing missing;
    int halo;
    uint8_t sun_decay;
    bool light;
    bool sided; // Some block stops light on some of its sides but not on all.
} nook_settings;

// Both kinds of array start with this, and have their cells at the start of a cache line.
typedef struct nook_shared {
    uint32_t holders, size;
} nook_shared;

typedef struct nook_id_array nook_id_array; // In palette.h.

typedef struct nook_light_array {
    nook_shared shared;
    uint8_t padding[64 - sizeof(nook_shared)];
    uint8_t bytes[NOOK_CHUNK_CELLS];
} nook_light_array;

typedef struct nook_contents {
    nook_id_array *ids;      // NULL if every cell has `uniform_id`.
    nook_light_array *light; // NULL if every cell has `uniform_light`.
    uint16_t uniform_id;
    uint8_t uniform_light;
    bool underground;
} nook_contents;

typedef enum nook_chunk_light {
    NOOK_CHUNK_UNLIT,
    NOOK_CHUNK_LIT_BEFORE, // Lit among neighbours that may since have changed.
    NOOK_CHUNK_LIT_ALONE   // Lit as if all of its neighbours were missing.
} nook_chunk_light;

struct nook_chunk {
    nook_settings settings;
    nook_contents contents;
    nook_chunk_light light;
    bool decoded;
};

enum { NOOK_FULL_SUN = 0x0f };

// Cells are numbered x fastest, then y, then z.
static inline int cell_number(int x, int y, int z) { return x + 32 * y + NOOK_SLAB_CELLS * z; }

static inline bool is_empty(const nook_contents *contents) {
    return !contents->ids && !contents->uniform_id;
}

static inline uint8_t light_at(const nook_contents *contents, int cell) {
    return contents->light ? contents->light->bytes[cell] : contents->uniform_light;
}

static inline nook_block_light block_light(const nook_settings *settings, uint16_t id) {
    if (settings->blocks && id < settings->blocks->count) return settings->blocks->light[id];
    return (nook_block_light){.stopping_sides = id ? NOOK_ALL_SIDES : 0};
}

static inline bool is_sided(nook_block_light block) {
    return block.stopping_sides && block.stopping_sides != NOOK_ALL_SIDES;
}

// An array of `size` bytes with one holder, or NULL.
void *nook_array_create(const nook_settings *settings, size_t size);
void nook_array_drop(const nook_settings *settings, void *array); // Ignores NULL.
void nook_contents_drop(const nook_settings *settings, const nook_contents *contents);

static inline nook_light_array *light_array_create(const nook_settings *settings) {
    return nook_array_create(settings, sizeof(nook_light_array));
}

// Makes the light an array that nothing else holds. Returns false if memory runs out.
bool nook_light_own(const nook_settings *settings, nook_contents *contents);

// Drops the light array if all of its bytes are the same. It looks first around the cell `suspect`.
void nook_light_compact(const nook_settings *settings, nook_contents *contents, int suspect);

// Gives `contents`, which has no light array, the light in eight planes that lie `pitch` words
// apart. Unless that is uniform, it takes the array `*spare` and leaves NULL there.
void nook_light_from_planes(const nook_settings *settings, const uint32_t *planes, size_t pitch,
                            nook_light_array **spare, nook_contents *contents);

// An empty chunk, or NULL.
nook_chunk *nook_chunk_allocate(const nook_settings *settings);

#endif
