/** Chunks outside a world: built, encoded and decoded on any thread, then handed to the world.
 *
 *  A call here that takes a const world reads only the options that it was made with, so it is safe
 *  while another thread edits that world. A NULL other than `options` is NOOK_ERROR_ARGUMENT. */
#ifndef NOOK_CHUNK_H
#define NOOK_CHUNK_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

/** No chunk encodes to more bytes than this. Most take a few thousand. */
enum { NOOK_MAX_ENCODED_SIZE = 243 * 1024 };

typedef struct nook_chunk nook_chunk;

typedef struct nook_chunk_options {
    bool underground; /**< Sun fades in it even when going straight down. */
    /** There is ground above it, so no sun comes in from there until the chunk above is loaded. */
    bool covered;
    bool saved; /**< It needs no save until it is edited, as when it can be generated again. */
} nook_chunk_options;

/** Packs NOOK_CHUNK_CELLS ids, x fastest, then y, then z, into a chunk for `world`.
 *  Returns NOOK_ERROR_MEMORY, and then `*chunk` is NULL. */
nook_status nook_chunk_create(const nook_world *world, const uint16_t *ids,
                              const nook_chunk_options *options, nook_chunk **chunk);

/** Copies a feature, such as a tree, into the NOOK_CHUNK_CELLS `ids` of the chunk being generated
 *  at `key`. `feature` has one id for each cell of `box`, in the same order; its air, and whatever
 *  lies outside the chunk, is skipped. So each chunk that a tree crosses can draw its own part.
 *  The errors are those of a box or key in world.h. */
nook_status nook_chunk_stamp(uint16_t *ids, nook_chunk_key key, nook_box box,
                             const uint16_t *feature);

/** Gives a generator's coarse chunk a copy of `drops`, in place of any that it had. Returns
 *  NOOK_ERROR_VALUE if a cell is out of order or range or has no depth, or NOOK_ERROR_MEMORY. */
nook_status nook_chunk_set_drops(nook_chunk *chunk, nook_drops drops);

/** Frees a chunk that no world has taken. NULL is ignored. */
void nook_chunk_destroy(nook_chunk *chunk);

/** Unpacks a chunk into NOOK_CHUNK_CELLS ids. */
nook_status nook_chunk_read(const nook_chunk *chunk, uint16_t *ids);

/** Loads a chunk at `key`, in place of any that is there. On success the world has taken it, and
 *  the pointer is no longer valid. It is still the caller's after NOOK_ERROR_UNSAVED, if the one
 *  there has unsaved writes, NOOK_ERROR_COORDINATE_RANGE, NOOK_ERROR_MEMORY, or NOOK_ERROR_VALUE if
 *  it was made for a world with another allocator. */
nook_status nook_world_insert(nook_world *world, nook_chunk_key key, nook_chunk *chunk);

/** The chunk in the middle of a snapshot. It is valid until the snapshot is released. */
const nook_chunk *nook_snapshot_chunk(const nook_snapshot *snapshot);

/** Writes a chunk's ids, light, drops and cover as docs/chunk-format.md describes, and sets
 *  `*size` to the bytes that takes. If that is over `capacity`, returns NOOK_ERROR_BUFFER_SIZE and
 *  may have written to `bytes`. `bytes` may be NULL if `capacity` is 0. It allocates nothing. */
nook_status nook_chunk_encode(const nook_chunk *chunk, void *bytes, size_t capacity, size_t *size);

/** Makes a chunk for `world` from the start of `bytes`. Returns NOOK_ERROR_FORMAT if they are not a
 *  chunk, NOOK_ERROR_VERSION if a newer Nook wrote them, NOOK_ERROR_TRUNCATED, NOOK_ERROR_DAMAGED
 *  or NOOK_ERROR_MEMORY, and then `*chunk` is NULL. */
nook_status nook_chunk_decode(const nook_world *world, const void *bytes, size_t size,
                              nook_chunk **chunk);

/** The same, for a save from before the block ids changed: each id below `count` becomes
 *  `new_ids[id]`, and the others are kept. */
nook_status nook_chunk_decode_remapped(const nook_world *world, const void *bytes, size_t size,
                                       const uint16_t *new_ids, size_t count, nook_chunk **chunk);

#ifdef __cplusplus
}
#endif

#endif
