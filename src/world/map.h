// A chained hash table of whatever has a chunk's key. A collision costs a mispredicted branch,
// which is as much as all the rest of reading a cell. So while the keys fill a box well, the hash
// is their index in it. That wraps around, and stays free of collisions as the box moves with a
// player.
#ifndef NOOK_WORLD_MAP_H
#define NOOK_WORLD_MAP_H

#include <nook/world.h>

#include "../base/hash.h"

// The first field of whatever a map holds.
typedef struct nook_node {
    struct nook_node *next; // In its bucket.
    nook_chunk_key key;
    uint32_t value; // For its owner, in bytes that alignment would waste.
} nook_node;

typedef struct nook_map {
    nook_node **buckets;
    size_t bucket_count, count;
    uint32_t factors[3];     // Take a key to its hash. They are fitted to the keys.
    int shift;               // Takes a hash to a bucket.
    ptrdiff_t patience;      // How many more collisions until the factors are fitted again.
    nook_chunk_key min, max; // Every key lies between these, or on them.
} nook_map;

static inline nook_node **map_bucket(const nook_map *map, nook_chunk_key key) {
    return &map->buckets[hash_point(key.x, key.y, key.z, map->factors) >> map->shift];
}

static inline void *map_find(const nook_map *map, nook_chunk_key key) {
    nook_node *node = *map_bucket(map, key);
    while (node && (node->key.x != key.x || node->key.y != key.y || node->key.z != key.z))
        node = node->next;
    return node;
}

// The same, for a map that may never have had room.
static inline void *map_lookup(const nook_map *map, nook_chunk_key key) {
    return map->count ? map_find(map, key) : NULL;
}

// Makes room for `extra` more nodes. A map starts as all zero, with no room.
bool nook_map_reserve(nook_map *map, const nook_allocator *allocator, size_t extra);

void nook_map_add(nook_map *map, nook_node *node);
void nook_map_remove(nook_map *map, const nook_node *node);

// Frees the table, and returns its nodes linked by `next`.
nook_node *nook_map_close(nook_map *map, const nook_allocator *allocator);

// Frees the table, and its nodes too, each of `size` bytes.
void nook_map_free(nook_map *map, const nook_allocator *allocator, size_t size);

#endif
