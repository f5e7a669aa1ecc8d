/** Sun and lamp light, for a world made with `light` or `colored_light` set.
 *  docs/light.md gives the rules.
 *
 *  A cell's light is one byte: emissive in the upper nibble and sun in the lower, each 0..15.
 *  Coloured light is a uint16_t: from its lowest nibble up, sun, red, green and blue. The byte's
 *  emissive light is then the highest of those three.
 *  Edits, loads and unloads only record what must be redone, and nook_light_update() redoes it.
 *  A NULL other than `options` is NOOK_ERROR_ARGUMENT. */
#ifndef NOOK_LIGHT_H
#define NOOK_LIGHT_H

#include "chunk.h"
#include "tasks.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Scratch memory for computing light, for one thread at a time and any number of worlds. */
typedef struct nook_lighter nook_lighter;

typedef struct nook_lighter_options {
    nook_allocator allocator;
    nook_simd simd;
    nook_tasks tasks;       /**< Shares out an update that has many chunks to light. */
    nook_progress progress; /**< Asked between an update's lamps, chunks or batches of chunks. */
} nook_lighter_options;

/** Returns NULL if memory runs out, the allocator is half set or the CPU lacks `simd`. */
nook_lighter *nook_lighter_create(const nook_lighter_options *options);

/** NULL is ignored. */
void nook_lighter_destroy(nook_lighter *lighter);

/** Brings all light up to date, and dirties the chunks whose shading that changes. Call it after
 *  one edit or a batch, before draining the dirty set. Edits go before loads. Returns
 *  NOOK_ERROR_NO_LIGHT, NOOK_ERROR_MEMORY or NOOK_ERROR_CANCELLED. After the last two the chunks
 *  left over are not `lit`, the world may be used as ever, and the next call goes on. */
nook_status nook_light_update(nook_lighter *lighter, nook_world *world);

/** Lights a chunk before it is inserted, on any thread, as if none of its neighbours were loaded.
 *  The next update then has only its borders to check, unless light turns out to cross them.
 *  Returns NOOK_ERROR_NO_LIGHT or NOOK_ERROR_MEMORY, and then the chunk is as it was. */
nook_status nook_light_chunk(nook_lighter *lighter, nook_chunk *chunk);

/** The light of a cell as of the last update. Missing air has the light that loaded air would
 *  have there. Beside such air, an unloaded chunk has full sun where that last fell right through
 *  it. Any other missing cell, and a world without light, gives 0. */
uint8_t nook_world_get_light(const nook_world *world, nook_cell cell);

/** The same for each cell of `box`, with the order and errors of nook_world_read(), and
 *  NOOK_ERROR_NO_LIGHT. */
nook_status nook_world_read_light(const nook_world *world, nook_box box, uint8_t *light);

/** The same two, in colour. In a world without `colored_light`, all lamp light is white. */
uint16_t nook_world_get_colored_light(const nook_world *world, nook_cell cell);
nook_status nook_world_read_colored_light(const nook_world *world, nook_box box, uint16_t *light);

/** Marks a loaded chunk as underground, or not. Returns NOOK_ERROR_NOT_LOADED. */
nook_status nook_world_set_underground(nook_world *world, nook_chunk_key key, bool underground);

#ifdef __cplusplus
}
#endif

#endif
