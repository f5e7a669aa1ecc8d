#include "mesh_slots.h"

#include <assert.h>
#include <string.h>

#include "../base/hash.h"
#include "../base/memory.h"

bool nook_slot_map_init(const nook_allocator *allocator, int capacity, nook_slot_map *map) {
    *map = (nook_slot_map){.capacity = capacity, .first_free = NOOK_NO_SLOT};
    map->links = nook_allocate(allocator, (size_t)capacity * sizeof *map->links);
    for (int i = 0; map->links && i < capacity; i++) map->links[i].bucket = NOOK_NO_SLOT;
    return map->links;
}

void nook_slot_map_release(const nook_allocator *allocator, nook_slot_map *map) {
    nook_release(allocator, map->links, (size_t)map->capacity * sizeof *map->links);
}

// The link that holds the key's slot, or else the one that ends its chain.
static int *link_to(const nook_slot_map *map, nook_chunk_key key) {
    const uint64_t hash = hash_point(key.x, key.y, key.z, spreading_factors);
    int *link = &map->links[hash * (uint64_t)map->capacity >> 32].bucket;
    while (*link != NOOK_NO_SLOT && memcmp(&map->links[*link].key, &key, sizeof key) != 0)
        link = &map->links[*link].next;
    return link;
}

int nook_slot_map_find(const nook_slot_map *map, nook_chunk_key key) { return *link_to(map, key); }

int nook_slot_map_take(nook_slot_map *map, nook_chunk_key key) {
    int *link = link_to(map, key);
    if (*link != NOOK_NO_SLOT) return *link;
    assert(map->taken < map->capacity);
    const int slot = map->first_free == NOOK_NO_SLOT ? map->count++ : map->first_free;
    if (slot == map->first_free) map->first_free = map->links[slot].next;
    map->taken++;
    map->links[slot].key = key;
    map->links[slot].next = NOOK_NO_SLOT;
    return *link = slot;
}

int nook_slot_map_remove(nook_slot_map *map, nook_chunk_key key) {
    int *link = link_to(map, key);
    const int slot = *link;
    if (slot == NOOK_NO_SLOT) return slot;
    map->taken--;
    *link = map->links[slot].next;
    map->links[slot].next = map->first_free;
    return map->first_free = slot;
}
