/** A sparse world of 32^3 chunks with 16-bit block ids. One thread at a time may use a world;
 *  workers mesh its snapshots. */
#ifndef NOOK_WORLD_H
#define NOOK_WORLD_H

#include "block.h"
#include "view.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The place of a cell in the world. */
typedef struct nook_cell {
    int32_t x, y, z;
} nook_cell;

/** The place of a chunk: its first cell, divided by 32. */
typedef struct nook_chunk_key {
    int32_t x, y, z;
} nook_chunk_key;

/** The cells from `min` up to, but not including, `max`. */
typedef struct nook_box {
    nook_cell min, max;
} nook_box;

typedef struct nook_world nook_world;
typedef struct nook_snapshot nook_snapshot;

typedef struct nook_world_options {
    nook_allocator allocator;
    nook_simd simd;
} nook_world_options;

nook_status nook_world_create(const nook_world_options *options, nook_world **world);
void nook_world_destroy(nook_world *world);

/** The id of a cell; air where no chunk is loaded. */
uint16_t nook_world_get(const nook_world *world, nook_cell cell);
nook_status nook_world_set(nook_world *world, nook_cell cell, uint16_t id);
nook_status nook_world_fill(nook_world *world, nook_box box, uint16_t id);

/** `ids` has one id for each cell of `box`: x fastest, then y, then z. */
nook_status nook_world_read(const nook_world *world, nook_box box, uint16_t *ids);
nook_status nook_world_write(nook_world *world, nook_box box, const uint16_t *ids);

/** Writes the keys of up to `capacity` loaded chunks, and returns how many are loaded. */
size_t nook_world_list_chunks(const nook_world *world, nook_chunk_key *keys, size_t capacity);

/** Freezes a chunk and its 26 neighbours, for any thread to mesh while edits go on. */
nook_status nook_world_snapshot(nook_world *world, nook_chunk_key key, nook_snapshot **snapshot);
nook_view nook_snapshot_view(const nook_snapshot *snapshot);
void nook_snapshot_release(nook_snapshot *snapshot);

#ifdef __cplusplus
}
#endif

#endif
