#include "flat_world.h"

#include "common.h"

static struct nook_flat_bucket *find(nook_flat_world *world, nook_chunk_key key) {
    uint32_t hash =
        (uint32_t)key.x * 73856093u ^ (uint32_t)key.y * 19349663u ^ (uint32_t)key.z * 83492791u;
    for (;; hash++) {
        struct nook_flat_bucket *bucket = &world->buckets[hash % NOOK_FLAT_BUCKETS];
        if (!bucket->ids ||
            (bucket->key.x == key.x && bucket->key.y == key.y && bucket->key.z == key.z))
            return bucket;
    }
}

static nook_chunk_key key_of(nook_cell cell) {
    return (nook_chunk_key){cell.x >> 5, cell.y >> 5, cell.z >> 5};
}
static int index_of(nook_cell cell) {
    return (cell.x & 31) + 32 * (cell.y & 31) + 1024 * (cell.z & 31);
}

uint16_t nook_flat_get(nook_flat_world *world, nook_cell cell) {
    const uint16_t *ids = find(world, key_of(cell))->ids;
    return ids ? ids[index_of(cell)] : 0;
}

void nook_flat_set(nook_flat_world *world, nook_cell cell, uint16_t id) {
    struct nook_flat_bucket *bucket = find(world, key_of(cell));
    if (!bucket->ids) {
        bucket->key = key_of(cell);
        bucket->ids = must_allocate(NOOK_CHUNK_CELLS, sizeof id);
    }
    bucket->ids[index_of(cell)] = id;
}

void nook_flat_destroy(nook_flat_world *world) {
    for (int i = 0; i < NOOK_FLAT_BUCKETS; i++) free(world->buckets[i].ids);
    free(world);
}
