// Palette-packed chunks: the form in which the world keeps cells and the mesher reads them.
#ifndef NOOK_BLOCK_PACKED_H
#define NOOK_BLOCK_PACKED_H

#include <nook/view.h>

// A plane has one bit a cell: bit x of word 32 * z + y.
enum { NOOK_PLANE_WORDS = 32 * 32, NOOK_MAX_PLANES = 15 };

// Plane p holds bit p of each cell's palette index. With no planes, all cells are palette[0].
// The entries that cells use are distinct, and air, if any cell is air, is entry 0. An entry that
// no cell uses is 0.
typedef struct nook_packed_ids {
    const uint32_t *planes;
    const uint16_t *palette;
    int plane_count;
    int palette_count;
} nook_packed_ids;

// Light bytes, x fastest, then y, then z. Without `bytes`, every cell has `uniform`.
typedef struct nook_packed_light {
    const uint8_t *bytes;
    uint8_t uniform;
    // Both are NULL unless some lamp light is not white. They then have two channels each, the
    // first in the low nibble, and the emissive light in `bytes` is the highest of the three.
    const uint8_t *sun_red, *green_blue;
} nook_packed_light;

// A chunk and its neighbours, indexed by NOOK_NEIGHBOUR(). The middle one is always there.
typedef struct nook_packed_region {
    const nook_packed_ids *ids[NOOK_NEIGHBOUR_COUNT]; // NULL where a chunk is missing.
    nook_packed_light light[NOOK_NEIGHBOUR_COUNT];    // Read only if `lit`, and not if missing.
    nook_missing missing;
    int halo; // The widest that the world keeps track of for its dirty set.
    bool lit;
    bool colored; // The world keeps coloured light, though there may be none here.
    // The world's kernel that gives the 32 * 32 ids at one z.
    void (*unpack_ids)(const nook_packed_ids *ids, int z, uint16_t *slab);
} nook_packed_region;

static inline bool is_all_air(const nook_packed_ids *ids) {
    return !ids->plane_count && !ids->palette[0];
}

static inline uint32_t packed_index(const nook_packed_ids *ids, int x, int y, int z) {
    uint32_t index = 0;
    for (int plane = 0; plane < ids->plane_count; plane++)
        index |= (ids->planes[plane * NOOK_PLANE_WORDS + 32 * z + y] >> x & 1) << plane;
    return index;
}

static inline uint16_t packed_id(const nook_packed_ids *ids, int x, int y, int z) {
    return ids->palette[packed_index(ids, x, y, z)];
}

#endif
