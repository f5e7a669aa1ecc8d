// The usual way to store voxels, to race against: a hash map of flat chunks.
#ifndef NOOK_TESTS_BENCH_FLAT_WORLD_H
#define NOOK_TESTS_BENCH_FLAT_WORLD_H

#include <nook/world.h>

enum { NOOK_FLAT_BUCKETS = 16384 };

typedef struct nook_flat_world {
    struct nook_flat_bucket {
        nook_chunk_key key;
        uint16_t *ids;
    } buckets[NOOK_FLAT_BUCKETS];
} nook_flat_world;

uint16_t nook_flat_get(nook_flat_world *world, nook_cell cell);
void nook_flat_set(nook_flat_world *world, nook_cell cell, uint16_t id);
void nook_flat_destroy(nook_flat_world *world);

#endif
