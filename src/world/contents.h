// What a chunk holds, in a world or outside one: its ids and its light.
//
// Snapshots share the arrays, and one with several holders is never changed. Only the world's
// thread counts holders, so the counts need not be atomic.
#ifndef NOOK_WORLD_CONTENTS_H
#define NOOK_WORLD_CONTENTS_H

#include <nook/chunk.h>

#include "../block/table.h"
#include "kernel.h"

// Light has channels of four bits each. Channel 0 is sun. After it comes either emissive light, or
// red, green and blue. A cell's `levels` are all of its channels, from the lowest nibble up.
enum { NOOK_SUN = 0, NOOK_PLAIN_CHANNELS = 2, NOOK_COLOR_CHANNELS = 4 };

// A world's options, with the defaults filled in. They never change, so any thread may read them.
typedef struct nook_settings {
    nook_allocator allocator;
    const nook_world_kernels *kernels;
    const nook_block_table *blocks;
    nook_simd simd;
    nook_missing missing;
    int halo;
    uint8_t sun_decay;
    uint8_t channels; // Of light: NOOK_PLAIN_CHANNELS or NOOK_COLOR_CHANNELS.
    bool light;
    bool given_light; // It is a coarse level: without `light`, it keeps what chunks come with.
    bool sided;       // Some block stops light on some of its sides but not on all.
    bool overhangs;   // Some block has a quad that reaches out of its cell.
    bool padded; // Light passes through missing chunks, so hidden air surrounds the loaded ones.
} nook_settings;

static inline bool holds_light(const nook_settings *settings) {
    return settings->light || settings->given_light;
}

// The header of an array of ids or of light. The cells start on a cache line of their own.
typedef struct nook_shared {
    uint32_t holders, size;
} nook_shared;

typedef struct nook_id_array nook_id_array; // In palette.h.

// A cell is tinted if its red, green and blue differ. Only a chunk with such cells has this array.
typedef struct nook_color_array {
    nook_shared shared;
    uint32_t tinted_slabs; // Bit z is set if slab z has any.
    uint8_t padding[64 - sizeof(nook_shared) - sizeof(uint32_t)];
    uint8_t pairs[2][NOOK_CHUNK_CELLS]; // The low bytes of the cells' levels, and the high ones.
} nook_color_array;

typedef struct nook_light_array {
    nook_shared shared;
    nook_color_array *color; // Or NULL. Whoever holds the light holds this too.
    uint8_t padding[64 - sizeof(nook_shared) - sizeof(nook_color_array *)];
    uint8_t bytes[NOOK_CHUNK_CELLS]; // Sun, and the highest of the other channels.
} nook_light_array;

// The arrays that a chunk's new light may need, for code that must not allocate.
typedef struct nook_spares {
    nook_light_array *light;
    nook_color_array *color;
} nook_spares;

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

static inline bool keeps_color(const nook_settings *settings) {
    return settings->channels == NOOK_COLOR_CHANNELS;
}

static inline nook_color_array *color_of(const nook_contents *contents) {
    return contents->light ? contents->light->color : NULL;
}

static inline int level_of(unsigned levels, int channel) {
    return (int)(levels >> 4 * channel & 15);
}

// The green and blue that make a light byte's emissive light white.
static inline uint8_t white_pair(uint8_t light) { return (uint8_t)((light & 0xf0) | light >> 4); }

static inline bool is_tinted(unsigned levels) { return levels >> 8 != white_pair((uint8_t)levels); }

static inline unsigned levels_at(const nook_contents *contents, int cell, int channels) {
    if (channels == NOOK_PLAIN_CHANNELS) return light_at(contents, cell);
    const nook_color_array *color = color_of(contents);
    if (color) return color->pairs[0][cell] | (unsigned)color->pairs[1][cell] << 8;
    return light_at(contents, cell) | (unsigned)white_pair(light_at(contents, cell)) << 8;
}

// What a block does to one channel.
static inline nook_block_light channel_light(const nook_settings *settings, uint16_t id,
                                             int channel) {
    nook_block_light block = block_light(settings, id);
    if (channel == NOOK_SUN) {
        block.emission = 0;
    } else if (keeps_color(settings) && settings->blocks && id < settings->blocks->count) {
        block.emission = settings->blocks->channels[id].emission[channel - 1];
        block.absorption = settings->blocks->channels[id].absorption[channel - 1];
    }
    return block;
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

nook_light_array *nook_light_create(const nook_settings *settings); // With no colour, or NULL.
void nook_light_drop(const nook_settings *settings, nook_light_array *light); // Ignores NULL.

// Allocates those of the spares that are NULL. Returns false if memory runs out.
bool nook_spares_fill(const nook_settings *settings, nook_spares *spares, bool colored);
void nook_spares_drop(const nook_settings *settings, nook_spares *spares);

// Makes the light an array that nothing else holds, and with `colored` gives it a colour array.
// Returns false if memory runs out. Call nook_light_compact() when the writing is done.
bool nook_light_own(const nook_settings *settings, nook_contents *contents, bool colored);

// Brings the bytes and `tinted_slabs` up to date, after writes to the colour of these slabs.
void nook_color_settle(const nook_settings *settings, nook_light_array *light, uint32_t slabs);

// Leaves only the bytes of light that nothing else holds.
void nook_color_drop(const nook_settings *settings, nook_contents *contents);

// Drops the colour if no cell is tinted, and then the light array if all of its bytes are the same.
// `suspect` is a cell that is likely to differ from its neighbours, which ends the search early.
void nook_light_compact(const nook_settings *settings, nook_contents *contents, int suspect);

// Where new light goes: one of two pairs of channels, or without colour the bytes.
static inline uint8_t *spare_pair(const nook_spares *spares, bool colored, int pair) {
    return colored ? spares->color->pairs[pair] : spares->light->bytes;
}

// Makes a chunk's bytes from eight planes that lie `pitch` words apart.
void nook_join_planes(const nook_settings *settings, const uint32_t *planes, size_t pitch,
                      uint8_t *bytes);

// Gives `contents`, which has no light array, what has been written to each spare_pair(). It takes
// only the spares that this needs, and leaves NULL in their place.
void nook_light_adopt(const nook_settings *settings, nook_spares *spares, bool colored,
                      nook_contents *contents);

#endif
