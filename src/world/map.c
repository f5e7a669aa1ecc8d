#include "map.h"

#include "../base/bits.h"
#include "../base/memory.h"

static nook_slot **bucket_for(const nook_map *map, const nook_slot *slot) {
    return &map->buckets[hash_key(slot->key) >> map->shift];
}

static void link_slot(nook_map *map, nook_slot *slot) {
    nook_slot **bucket = bucket_for(map, slot);
    slot->next = *bucket;
    *bucket = slot;
}

bool nook_map_reserve(nook_map *map, const nook_allocator *allocator, size_t extra) {
    const size_t wanted = map->count + extra < 8 ? 16 : 2 * (map->count + extra);
    if (wanted <= map->bucket_count) return true;
    const int bits = highest_bit(wanted - 1) + 1;
    nook_map grown = *map;
    grown.bucket_count = (size_t)1 << bits;
    grown.shift = 64 - bits;
    grown.buckets = nook_allocate(allocator, grown.bucket_count * sizeof(nook_slot *));
    if (!grown.buckets) return false;
    for (size_t i = 0; i < grown.bucket_count; i++) grown.buckets[i] = NULL;
    for (nook_slot *slot = nook_map_next(map, NULL), *next; slot; slot = next) {
        next = nook_map_next(map, slot);
        link_slot(&grown, slot);
    }
    nook_map_free(map, allocator);
    *map = grown;
    return true;
}

void nook_map_free(nook_map *map, const nook_allocator *allocator) {
    nook_release(allocator, map->buckets, map->bucket_count * sizeof(nook_slot *));
}

static void widen(int32_t *min, int32_t *max, int32_t value) {
    if (value < *min) *min = value;
    if (value > *max) *max = value;
}

void nook_map_add(nook_map *map, nook_slot *slot) {
    if (!map->count++) map->min = map->max = slot->key;
    widen(&map->min.x, &map->max.x, slot->key.x);
    widen(&map->min.y, &map->max.y, slot->key.y);
    widen(&map->min.z, &map->max.z, slot->key.z);
    link_slot(map, slot);
}

void nook_map_remove(nook_map *map, const nook_slot *slot) {
    nook_slot **link = bucket_for(map, slot);
    while (*link != slot) link = &(*link)->next;
    *link = slot->next;
    map->count--;
}

nook_slot *nook_map_next(const nook_map *map, const nook_slot *slot) {
    if (slot && slot->next) return slot->next;
    size_t bucket = slot ? (size_t)(bucket_for(map, slot) - map->buckets) + 1 : 0;
    for (; bucket < map->bucket_count; bucket++)
        if (map->buckets[bucket]) return map->buckets[bucket];
    return NULL;
}
