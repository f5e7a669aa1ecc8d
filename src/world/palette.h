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
    uint16_t next;   // The next entry in the same bucket.
    uint16_t bucket; // The first entry whose id ends in the bits of this one's index.
} nook_entry;

struct nook_id_array {
    nook_shared shared;
    nook_packed_ids packed;
    uint16_t *palette; // Room for 2^plane_count, as in `entries`.
    nook_entry *entries;
    uint32_t used;       // Entries with cells.
    uint32_t first_free; // No entry before this one is free.
};

static inline int planes_for_entries(uint32_t count) {
    return count > 1 ? highest_bit(count - 1) + 1 : 0;
}

static inline uint32_t *planes_of(nook_id_array *array) {
    return (uint32_t *)((char *)array + NOOK_ARRAY_HEADER);
}

// It points into `contents` if that is uniform.
static inline nook_packed_ids packed_ids(const nook_contents *contents) {
    if (contents->ids) return contents->ids->packed;
    return (nook_packed_ids){.palette = &contents->uniform_id, .palette_count = 1};
}

static inline uint32_t entry_at(nook_id_array *array, int cell) {
    const uint32_t *word = planes_of(array) + (cell >> 5);
    uint32_t entry = 0;
    for (int plane = array->packed.plane_count; plane--;)
        entry = 2 * entry + (word[plane * NOOK_PLANE_WORDS] >> (cell & 31) & 1);
    return entry;
}

static inline uint16_t id_at(const nook_contents *contents, int cell) {
    nook_id_array *array = contents->ids;
    return array ? array->palette[entry_at(array, cell)] : contents->uniform_id;
}

static inline nook_entry *bucket_of(const nook_id_array *array, uint16_t id) {
    return &array->entries[id & ((1u << array->packed.plane_count) - 1)];
}

static inline uint32_t find_entry(const nook_id_array *array, uint16_t id) {
    uint32_t entry = bucket_of(array, id)->bucket;
    while (entry != NOOK_NO_ENTRY && array->palette[entry] != id)
        entry = array->entries[entry].next;
    return entry;
}

// Flips the bits of a cell's index that are set in `difference`.
static inline void flip_index(nook_id_array *array, int cell, uint32_t difference) {
    uint32_t *word = planes_of(array) + (cell >> 5);
    for (int left = array->packed.plane_count; left--; word += NOOK_PLANE_WORDS, difference >>= 1)
        *word ^= (difference & 1) << (cell & 31);
}

// An array with an empty palette and unwritten planes, or NULL.
nook_id_array *nook_ids_allocate(const nook_settings *settings, int plane_count);

// Changes one cell. If memory runs out, returns false and changes nothing.
bool nook_ids_set(const nook_settings *settings, nook_contents *contents, int cell, uint16_t id);

// Packs slab z of a chunk into `*array`, which starts as NULL. Once all 32 are in, pass it to
// nook_ids_finish(). If memory runs out, drops the array and returns false.
bool nook_ids_pack(const nook_settings *settings, nook_id_array **array, int z,
                   const uint16_t slab[NOOK_SLAB_CELLS]);

// Completes an array of which only the planes and the first `palette_count` ids are written.
// Returns false if they break a rule of block/packed.h.
bool nook_ids_adopt(const nook_settings *settings, nook_id_array *array, uint32_t palette_count);

// Makes `array` the ids of `contents`, in their smallest form. It does not drop the old ones.
void nook_ids_finish(const nook_settings *settings, nook_id_array *array, nook_contents *contents);

#endif
