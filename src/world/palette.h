// A chunk's ids as block/packed.h describes them, with what it takes to edit them: a count of the
// cells that use each entry, and a hash table from ids to entries. There are never more planes than
// the ids in use need, unless memory ran out while dropping one.
#ifndef NOOK_WORLD_PALETTE_H
#define NOOK_WORLD_PALETTE_H

#include "../base/bits.h"
#include "contents.h"

enum { NOOK_NO_ENTRY = 0xffff };

typedef struct nook_entry {
    uint16_t cells;
    uint16_t next; // The next entry in the same bucket.
    uint16_t
        bucket; // The hash table: the first entry whose id, modulo the capacity, is this index.
} nook_entry;

// One allocation: these fields, the palette, the entries, and then the planes on a new cache line.
// For a chunk with few ids, all but the planes fits in a line or two.
struct nook_id_array {
    nook_shared shared;
    nook_packed_ids packed;
    nook_entry *entries;
    uint32_t used;       // Entries with cells.
    uint32_t first_free; // No entry before this one is free.
    uint16_t palette[];  // Room for 2^plane_count, as in `entries`.
};

static inline int planes_for_entries(uint32_t count) {
    return count > 1 ? highest_bit(count - 1) + 1 : 0;
}

// It points into `contents` if that is uniform.
static inline nook_packed_ids packed_ids(const nook_contents *contents) {
    if (contents->ids) return contents->ids->packed;
    return (nook_packed_ids){.palette = &contents->uniform_id, .palette_count = 1};
}

// These take the array's `plane_count` as an argument. When it is a constant, the loops over planes
// unroll, and a cell's address is known without first reading the array's header from memory.

static inline size_t planes_offset(int plane_count) {
    const size_t tables = (sizeof(uint16_t) + sizeof(nook_entry)) << plane_count;
    return (sizeof(nook_id_array) + tables + 63) / 64 * 64;
}

static inline uint32_t *first_word(nook_id_array *array, int plane_count, int cell) {
    return (uint32_t *)((char *)array + planes_offset(plane_count)) + ((unsigned)cell >> 5);
}

static inline nook_entry *entries_in(nook_id_array *array, int plane_count) {
    return (nook_entry *)(array->palette + ((size_t)1 << plane_count));
}

static inline uint32_t read_index(nook_id_array *array, int plane_count, int cell) {
    const uint32_t *word = first_word(array, plane_count, cell), bit = 1u << (cell & 31);
    uint64_t shifted = 0;
    for (int plane = plane_count; plane--;)
        shifted = 2 * shifted + (word[plane * NOOK_PLANE_WORDS] & bit);
    return (uint32_t)(shifted >> (cell & 31));
}

// Returns the index that the cell had.
static inline uint32_t swap_index(nook_id_array *array, int plane_count, int cell, uint32_t index) {
    uint32_t *word = first_word(array, plane_count, cell);
    const uint32_t old = read_index(array, plane_count, cell), bit = 1u << (cell & 31);
    uint64_t flips = (uint64_t)(old ^ index) << (cell & 31);
    for (int plane = 0; plane < plane_count; plane++, flips >>= 1)
        word[plane * NOOK_PLANE_WORDS] ^= (uint32_t)flips & bit;
    return old;
}

static inline nook_entry *bucket_in(nook_id_array *array, int plane_count, uint16_t id) {
    return &entries_in(array, plane_count)[id & ((1u << plane_count) - 1)];
}

static inline uint32_t search_palette(nook_id_array *array, int plane_count, uint16_t id) {
    uint32_t entry = bucket_in(array, plane_count, id)->bucket;
    while (entry != NOOK_NO_ENTRY && array->palette[entry] != id)
        entry = entries_in(array, plane_count)[entry].next;
    return entry;
}

// The same, for any array.

static inline uint32_t *planes_of(nook_id_array *array) {
    return first_word(array, array->packed.plane_count, 0);
}

static inline uint32_t entry_at(nook_id_array *array, int cell) {
    return read_index(array, array->packed.plane_count, cell);
}

static inline uint32_t find_entry(nook_id_array *array, uint16_t id) {
    return search_palette(array, array->packed.plane_count, id);
}

static inline uint16_t id_at(const nook_contents *contents, int cell) {
    nook_id_array *array = contents->ids;
    return array ? array->palette[entry_at(array, cell)] : contents->uniform_id;
}

// An array with an empty palette and unwritten planes, or NULL.
nook_id_array *nook_ids_allocate(const nook_settings *settings, int plane_count);

// Changes one cell. If memory runs out, returns false and changes nothing.
bool nook_ids_set(const nook_settings *settings, nook_contents *contents, int cell, uint16_t id);

// Frees an entry whose last cell has gone, and gives the ids their smallest form.
void nook_ids_retire(const nook_settings *settings, nook_contents *contents, uint32_t entry);

// The same for every entry that has no cells.
void nook_ids_retire_unused(const nook_settings *settings, nook_contents *contents);

// A chunk that is being packed, a slab at a time. It starts as all zero.
typedef struct nook_packer {
    nook_id_array *array; // Once all 32 slabs are in, pass it to nook_ids_finish().
    bool mixed;           // The last slab had so many ids that it was packed cell by cell.
    uint32_t recent;      // Mask of the first 32 entries: those that were painted in the last slab.
} nook_packer;

// If memory runs out, drops the array and returns false.
bool nook_ids_pack(const nook_settings *settings, nook_packer *packer, int z,
                   const uint16_t slab[NOOK_SLAB_CELLS]);

// Completes an array of which only the planes and the first `palette_count` ids are written.
// Returns false if they break a rule of block/packed.h.
bool nook_ids_adopt(const nook_settings *settings, nook_id_array *array, uint32_t palette_count);

// Makes `array` the ids of `contents`, in their smallest form. It does not drop the old ones.
void nook_ids_finish(const nook_settings *settings, nook_id_array *array, nook_contents *contents);

// The same as nook_ids_adopt(), for a palette that is known to be right, with its cells counted.
void nook_ids_open(nook_id_array *array, const uint16_t *palette, const uint16_t *cell_counts,
                   uint32_t palette_count);

// Packs NOOK_CHUNK_CELLS ids into `contents`, which has none. Returns false if memory runs out.
bool nook_ids_pack_chunk(const nook_settings *settings, const uint16_t *ids,
                         nook_contents *contents);

#endif
