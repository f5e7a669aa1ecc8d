// What a chunk holds, in a world or outside one: its ids and its light.
//
// Snapshots share the arrays, and one with several holders is never changed. Only the world's
// thread counts holders, so the counts need not be atomic.
#ifndef NOOK_WORLD_CONTENTS_H
#define NOOK_WORLD_CONTENTS_H

#include <nook/chunk.h>

#include "../block/table.h"
#include "kernel.h"

// A world's options, with the defaults filled in. They never change, so any thread may read them.
typedef struct nook_settings {
    nook_allocator allocator;
    const nook_world_kernels *kernels;
    const nook_block_table *blocks;
    nook_missing missing;
    int halo;
    uint8_t sun_decay;
    bool light;
    bool sided;     // Some block stops light on some of its sides but not on all.
    bool overhangs; // Some block has a quad that reaches out of its cell.
    bool padded;    // Light passes through missing chunks, so hidden air surrounds the loaded ones.
} nook_settings;

// The header of an array of ids or of light. The cells start on a cache line of their own.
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

enum { NOOK_FULL_SUN = 0x0f };

// Cells are numbered x fastest, then y, then z.
static inline int cell_number(int x, int y, int z) { return x + 32 * y + NOOK_SLAB_CELLS * z; }

// Where full sun falls through a chunk's top or bottom: bit x of row z.
typedef struct nook_beams {
    uint32_t rows[32];
} nook_beams;

static inline nook_beams all_beams(bool lit) {
    nook_beams beams;
    for (int z = 0; z < 32; z++) beams.rows[z] = lit ? UINT32_MAX : 0;
    return beams;
}

static inline bool beams_are(const nook_beams *beams, bool lit) {
    uint32_t others = 0;
    for (int z = 0; z < 32; z++) others |= lit ? ~beams->rows[z] : beams->rows[z];
    return !others;
}

static inline bool is_empty(const nook_contents *contents) {
    return !contents->ids && !contents->uniform_id;
}

// Whether light does in a chunk just what it does in missing air.
static inline bool passes_as_air(const nook_contents *contents) {
    return is_empty(contents) && !contents->underground;
}

static inline uint8_t light_at(const nook_contents *contents, int cell) {
    return contents->light ? contents->light->bytes[cell] : contents->uniform_light;
}

static inline nook_block_light block_light(const nook_settings *settings, uint16_t id) {
    if (settings->blocks && id < settings->blocks->count) return settings->blocks->light[id];
    return (nook_block_light){.stopping_sides = id ? NOOK_ALL_SIDES : 0};
}

static inline bool is_closed(nook_block_light block) {
    return block.stopping_sides == NOOK_ALL_SIDES;
}

// A closed block holds only its own emission, and that leaves on every side.
static inline bool lets_out(nook_block_light block, nook_block_light into, int face) {
    return is_closed(block) || light_crosses(block, into, face);
}

static inline bool is_sided(nook_block_light block) {
    return block.stopping_sides && !is_closed(block);
}

// Whether sun that has entered a block from above is sure to leave it below, whatever lies there.
// A thick shape may fill the other half of the one under it.
static inline bool surely_drops_sun(nook_block_light block) {
    return !(block.stopping_sides & (block.thick ? NOOK_ALL_SIDES : 1 << NOOK_FACE_NEG_Y));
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

// Drops the light array if all of its bytes are the same. `suspect` is a cell that is likely
// to differ from its neighbours, which ends the search early.
void nook_light_compact(const nook_settings *settings, nook_contents *contents, int suspect);

// Gives `contents`, which has no light array, the light in eight planes that lie `pitch` words
// apart. Unless that is uniform, it takes the array `*spare` and leaves NULL there.
void nook_light_from_planes(const nook_settings *settings, const uint32_t *planes, size_t pitch,
                            nook_light_array **spare, nook_contents *contents);

#endif
