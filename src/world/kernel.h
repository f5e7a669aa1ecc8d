// The world's vector kernels: between cells and bit planes. A slab is the 32 rows that share a z.
#ifndef NOOK_WORLD_KERNEL_H
#define NOOK_WORLD_KERNEL_H

#include "../base/cpu.h"
#include "../block/packed.h"

enum {
    NOOK_SLAB_CELLS = 32 * 32,
    // Up to here, one pass over the planes for each entry beats going cell by cell.
    NOOK_SMALL_PALETTE = 32
};

typedef struct nook_world_kernels {
    // In slabs `first` to `end - 1` of `plane`, sets the bits of the cells that use an entry.
    void (*match)(const nook_packed_ids *ids, uint32_t entry, int first, int end, uint32_t *plane);
    // Gives the cells of palette entry `from` the index `to`.
    void (*renumber)(const nook_packed_ids *ids, uint32_t *planes, uint32_t from, uint32_t to);
    uint32_t (*count)(const uint32_t plane[NOOK_PLANE_WORDS]);
    // Gives the index `entry` to those of a slab's cells in `left` that hold `id`, clears them
    // there, and returns how many they are. `words` is the slab's place in the first plane.
    uint32_t (*paint)(const uint16_t *slab, uint16_t id, uint32_t entry, uint32_t *words,
                      int plane_count, uint32_t left[32]);
    // Slab z as palette indices, or as ids.
    void (*unpack_indices)(const nook_packed_ids *ids, int z, uint16_t *slab);
    void (*unpack_ids)(const nook_packed_ids *ids, int z, uint16_t *slab);
    // Sets the bits of the cells in which two slabs of ids agree, or two slabs of bytes differ.
    void (*match_cells)(const uint16_t *a, const uint16_t *b, uint32_t rows[32]);
    void (*compare_bytes)(const uint8_t *a, const uint8_t *b, uint32_t rows[32]);
    // Between a slab of bytes and its place in eight planes, which lie `pitch` words apart.
    void (*split_bytes)(const uint8_t *slab, uint32_t *words, size_t pitch);
    void (*join_bytes)(const uint32_t *words, size_t pitch, uint8_t *slab);
    // Makes a slab of light bytes from its two pairs of channels. Returns whether any is tinted.
    bool (*highest)(const uint8_t *sun_red, const uint8_t *green_blue, uint8_t *slab);
} nook_world_kernels;

NOOK_DECLARE_KERNELS(nook_world_kernels, nook_world_kernels);

#endif
