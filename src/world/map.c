#include "map.h"

#include <assert.h>
#include <string.h>

#include "../base/bits.h"
#include "../base/memory.h"

static void link_node(nook_map *map, nook_node *node) {
    nook_node **bucket = map_bucket(map, node->key);
    node->next = *bucket;
    *bucket = node;
}

static void widen(int32_t *min, int32_t *max, int32_t value) {
    if (value < *min) *min = value;
    if (value > *max) *max = value;
}

static void include_key(nook_map *map, nook_chunk_key key, bool is_first) {
    if (is_first) map->min = map->max = key;
    widen(&map->min.x, &map->max.x, key.x);
    widen(&map->min.y, &map->max.y, key.y);
    widen(&map->min.z, &map->max.z, key.z);
}

// Empties the buckets into one list, and shrinks the bounds to its keys.
static nook_node *unlink_all(nook_map *map) {
    nook_node *all = NULL;
    for (size_t i = 0; i < map->bucket_count; i++)
        for (nook_node *node; (node = map->buckets[i]); all = node) {
            map->buckets[i] = node->next;
            node->next = all;
            include_key(map, node->key, !all);
        }
    return all;
}

// Whether a box that is `margin` longer each way has no more places than there are buckets.
static bool box_fits(const nook_map *map, const uint32_t sides[3], uint32_t margin) {
    return (double)(sides[0] + margin) * (sides[1] + margin) * (sides[2] + margin) <=
           (double)map->bucket_count;
}

static void fit_factors(nook_map *map) {
    const uint32_t sides[3] = {(uint32_t)(map->max.x - map->min.x + 1),
                               (uint32_t)(map->max.y - map->min.y + 1),
                               (uint32_t)(map->max.z - map->min.z + 1)};
    if (!box_fits(map, sides, 0)) {
        memcpy(map->factors, spreading_factors, sizeof map->factors);
        map->patience = (ptrdiff_t)(map->bucket_count / 2);
        return;
    }
    uint32_t margin = 0; // Room to grow.
    while (box_fits(map, sides, margin + 1)) margin++;
    map->factors[0] = 1u << map->shift;
    map->factors[1] = map->factors[0] * (sides[0] + margin);
    map->factors[2] = map->factors[1] * (sides[1] + margin);
    map->patience = (ptrdiff_t)(map->bucket_count / 128); // So refitting is amortised.
}

static void relink_all(nook_map *map, nook_node *all) {
    fit_factors(map);
    for (nook_node *next; all; all = next) {
        next = all->next;
        link_node(map, all);
    }
}

nook_node *nook_map_close(nook_map *map, const nook_allocator *allocator) {
    nook_node *all = unlink_all(map);
    nook_release(allocator, map->buckets, map->bucket_count * sizeof(nook_node *));
    return all;
}

void nook_map_free(nook_map *map, const nook_allocator *allocator, size_t size) {
    for (nook_node *node = nook_map_close(map, allocator), *next; node; node = next) {
        next = node->next;
        nook_release(allocator, node, size);
    }
}

bool nook_map_reserve(nook_map *map, const nook_allocator *allocator, size_t extra) {
    const size_t wanted = map->count + extra < 8 ? 16 : 2 * (map->count + extra);
    if (wanted <= map->bucket_count) return true;
    const int bits = highest_bit(wanted - 1) + 1;
    if (bits > 32) return false;
    const size_t bucket_count = (size_t)1 << bits;
    nook_node **buckets = nook_allocate(allocator, bucket_count * sizeof(nook_node *));
    if (!buckets) return false;
    for (size_t i = 0; i < bucket_count; i++) buckets[i] = NULL;
    nook_node *all = nook_map_close(map, allocator);
    map->buckets = buckets;
    map->bucket_count = bucket_count;
    map->shift = 32 - bits;
    relink_all(map, all);
    return true;
}

void nook_map_add(nook_map *map, nook_node *node) {
    assert(map->count < map->bucket_count && !map_find(map, node->key));
    include_key(map, node->key, !map->count++);
    link_node(map, node);
    for (const nook_node *other = node->next; other; other = other->next) map->patience--;
    if (map->patience < 0) relink_all(map, unlink_all(map));
}

void nook_map_remove(nook_map *map, const nook_node *node) {
    nook_node **link = map_bucket(map, node->key);
    for (; *link != node; link = &(*link)->next) assert(*link);
    *link = node->next;
    map->count--;
}
