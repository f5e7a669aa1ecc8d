/** A world's coarser levels, kept current as it is edited, lit, loaded and unloaded.
 *
 *  Each level is a world of its own, so its chunks are inserted, meshed, saved and unloaded by the
 *  calls of world.h and chunk.h. All of them, and the calls here, belong to one thread; only
 *  nook_downsample_job() is for workers. A NULL other than `options` is NOOK_ERROR_ARGUMENT. */
#ifndef NOOK_LEVELS_H
#define NOOK_LEVELS_H

#include "lod.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nook_levels nook_levels;
typedef struct nook_level_job nook_level_job;

/** Makes levels 1 to `count - 1` above `world`, with its options. It must outlive them.
 *  Returns NOOK_ERROR_VALUE unless `count` is 1..NOOK_MAX_LEVEL + 1 and the world has no levels
 *  yet, or NOOK_ERROR_MEMORY. After an error `*levels` is NULL. */
nook_status nook_levels_create(nook_world *world, int count, nook_levels **levels);

/** Frees the coarse worlds and their block tables, once every job is finished and no snapshot of
 *  them is in use. NULL is ignored. */
void nook_levels_destroy(nook_levels *levels);

/** The world of a level, or NULL if there is no such level. A coarse one never computes light: a
 *  chunk keeps what it comes with, or is in full sun. Each octant of a chunk follows the chunk
 *  under it while that is loaded, and stays as it was when that is unloaded. */
nook_world *nook_levels_world(const nook_levels *levels, int level);

/** Takes the work of bringing one coarse chunk up to date, the finest first. `*job` is NULL if
 *  there is none to do now. Returns NOOK_ERROR_MEMORY. */
nook_status nook_levels_take_job(nook_levels *levels, nook_level_job **job);

/** Does the work, on any thread. Any error is kept for nook_levels_finish_job(). */
void nook_downsample_job(nook_downsampler *downsampler, nook_level_job *job);

/** Stores the result and frees the job. If the job was not run, is out of date or met an error,
 *  which is returned, the work is due again. */
nook_status nook_levels_finish_job(nook_levels *levels, nook_level_job *job);

/** Takes, runs and finishes jobs on this thread until none is left. */
nook_status nook_levels_update(nook_levels *levels);

/** Takes up to `capacity` chunks to mesh from the dirty sets of all levels, and returns how many.
 *  A chunk waits for its light, and for the neighbours that `lod` wants. One that has a mesh also
 *  waits while finer ones are drawn, or wanted, in its place. `lod` may be NULL. */
size_t nook_levels_take_dirty(nook_levels *levels, const nook_lod *lod, nook_lod_key *keys,
                              size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
