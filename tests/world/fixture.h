// What the suites of the world and its light share.
#ifndef NOOK_TESTS_WORLD_FIXTURE_H
#define NOOK_TESTS_WORLD_FIXTURE_H

#include "support/allocator.h"
#include "support/random.h"
#include "support/scenes.h"
#include "support/test.h"

enum {
    NOOK_AIR,
    NOOK_STONE,
    NOOK_DIRT,
    NOOK_GLASS,
    NOOK_WATER,
    NOOK_SMOKE,
    NOOK_TORCH_15,
    NOOK_TORCH_10,
    NOOK_TORCH_3,
    NOOK_GLOWSTONE,
    NOOK_LAVA,
    NOOK_SLAB, // From here on, blocks stop light on some sides only.
    NOOK_STAIRS,
    NOOK_SPOTLIGHT,
    NOOK_LOW_HALF, // From here on, they are thick shapes.
    NOOK_HIGH_HALF,
    NOOK_WEST_HALF,
    NOOK_EAST_HALF,
    NOOK_NORTH_HALF,
    NOOK_GLOWING_SOUTH_HALF,
    NOOK_LOW_STAIRS,
    NOOK_LEAKY_HALF,
    NOOK_BLOCK_KINDS
};

extern const nook_block nook_test_blocks[NOOK_BLOCK_KINDS];

// A world with its own counting heap, its block table, and a lighter.
typedef struct nook_fixture {
    nook_test_heap heap;
    nook_block_table *table;
    nook_world *world;
    nook_lighter *lighter;
} nook_fixture;

// The table has the first `kinds` blocks.
void nook_fixture_open(nook_fixture *fixture, nook_world_options options, size_t kinds);
void nook_fixture_close(nook_fixture *fixture); // Checks that nothing has leaked.

// Gives it a lighter that works in batches, with a hook that runs the tasks backwards.
void nook_fixture_use_tasks(nook_fixture *fixture, nook_simd simd, nook_progress progress);

// Drains the dirty set, whose chunks must be among the 27 around the origin, into a mask with bit
// NOOK_NEIGHBOUR(x, y, z) for each.
uint32_t nook_take_dirty_mask(nook_world *world);

// The same kind of mask, of the chunks from one key to another, inclusive.
uint32_t nook_chunk_mask(nook_chunk_key min, nook_chunk_key max);

// For a write that may fall in a chunk that is not loaded.
static inline void assert_ok_if_loaded(nook_status status) {
    if (status != NOOK_ERROR_NOT_LOADED) assert_ok(status);
}

uint64_t nook_take_revision(nook_world *world, nook_chunk_key key);
void nook_mark_saved(nook_world *world, nook_chunk_key key);

// `bytes` has room for NOOK_MAX_ENCODED_SIZE. Returns the size.
size_t nook_encode_at(nook_world *world, nook_chunk_key key, uint8_t *bytes);

// A hash of all that neighbours can change in a mesh; 0 for an empty one.
uint64_t nook_hash_mesh(nook_mesher *mesher, const nook_snapshot *snapshot,
                        const nook_mesh_options *options);
uint64_t nook_hash_chunk_mesh(nook_mesher *mesher, nook_world *world, nook_chunk_key key,
                              const nook_mesh_options *options);

// A world built afresh, and lit, from the ids of one that has up to 27 chunks.
nook_world *nook_rebuild_world(const nook_world *world, const nook_world_options *options);

#endif
