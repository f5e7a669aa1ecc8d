// Blocks of every kind, random chunks of them, and checks against the reference.
#ifndef NOOK_TESTS_LOD_FIXTURE_H
#define NOOK_TESTS_LOD_FIXTURE_H

#include "reference/lod.h"
#include "support/allocator.h"
#include "support/random.h"
#include "support/test.h"

enum {
    STONE = 1,
    DIRT,
    GRASS,
    TRUNK,
    LEAVES,
    GLASS,
    WATER,
    STREAM, // Level 5. The table has no other.
    LAVA,
    LAMP,
    SLAB,
    STAIRS,
    WET_SLAB,
    FLOWER,
    KELP,
    REED, // It stands in a stream.
    POST,
    CHEST,
    CAVE_AIR,
    BLOCK_COUNT
};

nook_block_table *nook_lod_blocks(void);

// Layers, boxes and noise, of ids below `id_limit`, with light and drops.
void nook_random_chunk(uint64_t *random, int id_limit, nook_plain_chunk *chunk);

// Makes the red of each cell its green and blue too.
void nook_whiten(nook_plain_chunk *chunk);

void nook_fill_with_sun(nook_plain_chunk *chunk);
void nook_make_air(nook_plain_chunk *chunk);

// A view of a plain chunk. `drops` has room for one in each cell.
nook_view nook_plain_view(const nook_plain_chunk *chunk, const nook_block_table *blocks,
                          nook_drop *drops);

void nook_spread_drops(nook_drops drops, nook_plain_chunk *chunk);

// Light is full sun if the world has none.
void nook_read_plain(nook_world *world, nook_chunk_key key, nook_plain_chunk *chunk);

void nook_assert_same_chunk(const nook_plain_chunk *actual, const nook_plain_chunk *expected);

#endif
