/** Eight chunks to one. A cell of level n is 2^n wide, and a chunk of any level has 32^3 cells.
 *  docs/lod.md has the rules, which keep the look of the land. */
#ifndef NOOK_DOWNSAMPLE_H
#define NOOK_DOWNSAMPLE_H

#include "chunk.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Levels are 0..NOOK_MAX_LEVEL. */
enum { NOOK_MAX_LEVEL = 15 };

/** Makes the table with which to mesh and light the chunks of `level`, from 1 up. Its ids are those
 *  of `table`, but thick shapes and fluids are cubes, other shapes are air, and a cell absorbs as
 *  much light as the 2^level that it stands for. Without a `table`, `*coarse` is NULL too.
 *  Returns NOOK_ERROR_VALUE for a bad level, or the errors of nook_block_table_create(). */
nook_status nook_block_table_coarsen(const nook_block_table *table, int level,
                                     const nook_block_table_options *options,
                                     nook_block_table **coarse);

typedef struct nook_downsampler nook_downsampler;

typedef struct nook_downsampler_options {
    nook_allocator allocator;
    nook_simd simd;
} nook_downsampler_options;

/** Makes a downsampler, for one thread at a time. Returns NULL if memory runs out, the allocator is
 *  half set or the CPU lacks `simd`. */
nook_downsampler *nook_downsampler_create(const nook_downsampler_options *options);

/** NULL is ignored. */
void nook_downsampler_destroy(nook_downsampler *downsampler);

/** What a coarse chunk is made from. Each child makes one octant by itself, so no halo is read.
 *  A view's `blocks` is the table of its own level. One without light is in full sun, and one of
 *  fewer than 32^3 cells is filled up with air. */
typedef struct nook_octants {
    const nook_view *children[8]; /**< The one at (x,y,z), each 0 or 1, is `x + 2 * y + 4 * z`. */
    /** The coarse chunk as it was: it keeps the octants whose child is NULL. NULL is air. */
    const nook_view *previous;
} nook_octants;

/** Makes a coarse chunk for `world`, with the kind of light that it keeps, on any thread. Returns
 *  NOOK_ERROR_ARGUMENT for a NULL, the errors of nook_view_read(), NOOK_ERROR_VALUE for bad drops,
 *  NOOK_ERROR_NO_COLOR for a view with `colors`, or NOOK_ERROR_MEMORY, and then `*chunk` is
 *  NULL. */
nook_status nook_downsample(nook_downsampler *downsampler, const nook_octants *octants,
                            const nook_world *world, nook_chunk **chunk);

/** The same, for an engine's own storage. It writes NOOK_CHUNK_CELLS `ids`, and as many bytes of
 *  `light` unless that is NULL; x fastest, then y, then z. They may be those of `previous`.
 *  `downsampler` owns `*drops` until its next call. After an error nothing is written. */
nook_status nook_downsample_cells(nook_downsampler *downsampler, const nook_octants *octants,
                                  uint16_t *ids, uint8_t *light, nook_drops *drops);

/** The same with coloured light, packed as a view's is. */
nook_status nook_downsample_colored_cells(nook_downsampler *downsampler,
                                          const nook_octants *octants, uint16_t *ids,
                                          uint16_t *light, nook_drops *drops);

#ifdef __cplusplus
}
#endif

#endif
