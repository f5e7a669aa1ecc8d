// The loaded chunks, in a chained hash table. A collision costs a mispredicted branch, which is as
// much as all the rest of reading a cell. So while the keys fill a box well, the hash is their
// index in it. That wraps around, and stays free of collisions as the box moves with a player.
#ifndef NOOK_WORLD_MAP_H
#define NOOK_WORLD_MAP_H

#include "../base/hash.h"
#include "contents.h"
#include "list.h"

// A loaded chunk. Times are those of the world's clock.
typedef struct nook_slot {
    struct nook_slot *next; // In its bucket.
    nook_chunk_key key;
    uint32_t dirtied; // The neighbours that edits have dirtied at the time `edited_at`.
    nook_contents contents;
    uint64_t edited_at;  // 0 once saved.
    uint64_t changed_at; // When it was last dirtied.
    nook_link dirty, unlit;
    uint8_t logged; // How many edits in the light log are its own.
    bool stale;     // All of its light must be computed again.
    bool only_dim;  // Stale, but only because more light comes in.
    bool fresh;     // Its neighbours' light does not yet take it into account.
    uint8_t claim;  // The run of light's present batch that needs it to itself, or 0.
} nook_slot;

typedef struct nook_map {
    nook_slot **buckets;
    size_t bucket_count, count;
    uint32_t factors[3];     // Take a key to its hash. They are fitted to the keys.
    int shift;               // Takes a hash to a bucket.
    ptrdiff_t patience;      // How many more collisions to bear before fitting them again.
    nook_chunk_key min, max; // Every key lies between these, or on them.
} nook_map;

static inline nook_slot **map_bucket(const nook_map *map, nook_chunk_key key) {
    return &map->buckets[hash_point(key.x, key.y, key.z, map->factors) >> map->shift];
}

static inline nook_slot *map_find(const nook_map *map, nook_chunk_key key) {
    nook_slot *slot = *map_bucket(map, key);
    while (slot && (slot->key.x != key.x || slot->key.y != key.y || slot->key.z != key.z))
        slot = slot->next;
    return slot;
}

// `neighbour` is a NOOK_NEIGHBOUR().
static inline nook_chunk_key neighbour_key(nook_chunk_key key, int neighbour) {
    return (nook_chunk_key){key.x + neighbour % 3 - 1, key.y + neighbour / 3 % 3 - 1,
                            key.z + neighbour / 9 - 1};
}

static inline int neighbour_across(int face) {
    static const uint8_t neighbours[NOOK_FACE_COUNT] = {
        NOOK_NEIGHBOUR(1, 0, 0),  NOOK_NEIGHBOUR(-1, 0, 0), NOOK_NEIGHBOUR(0, 1, 0),
        NOOK_NEIGHBOUR(0, -1, 0), NOOK_NEIGHBOUR(0, 0, 1),  NOOK_NEIGHBOUR(0, 0, -1)};
    return neighbours[face];
}

static inline nook_slot *slot_across(const nook_map *map, const nook_slot *slot, int face) {
    return map_find(map, neighbour_key(slot->key, neighbour_across(face)));
}

// Makes room for `extra` more slots. A map starts as all zero, and needs this before any other use.
bool nook_map_reserve(nook_map *map, const nook_allocator *allocator, size_t extra);
void nook_map_free(nook_map *map, const nook_allocator *allocator); // Not the slots.

void nook_map_add(nook_map *map, nook_slot *slot); // It may change the order of the slots.
void nook_map_remove(nook_map *map, const nook_slot *slot);

// The slot after `slot`, or the first after NULL; NULL at the end.
nook_slot *nook_map_next(const nook_map *map, const nook_slot *slot);

#endif
