/** A sparse world of 32^3 chunks with 16-bit block ids.
 *
 *  One thread at a time may change a world; while none does, any number may make the calls that
 *  take it as const. Workers mesh its snapshots, and build and decode chunks for it (chunk.h).
 *
 *  A call that returns a status gives NOOK_ERROR_ARGUMENT for a NULL other than `options`, and
 *  after any error the world is as it was. The other calls take a NULL world as an empty one. */
#ifndef NOOK_WORLD_H
#define NOOK_WORLD_H

#include "block.h"
#include "view.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /** Cells have coordinates from -NOOK_WORLD_EXTENT to NOOK_WORLD_EXTENT - 1. */
    NOOK_WORLD_EXTENT = 1 << 30,
    /** The most chunks that one box may touch. */
    NOOK_MAX_BOX_CHUNKS = 1 << 22
};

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

/** The chunk that holds a cell. Negative coordinates round down. */
nook_chunk_key nook_chunk_key_of(nook_cell cell);

/** The cells of a chunk. For a key outside the world, a box that every call refuses. */
nook_box nook_chunk_box(nook_chunk_key key);

typedef struct nook_world nook_world;
typedef struct nook_snapshot nook_snapshot;

typedef struct nook_world_options {
    nook_allocator allocator;
    nook_simd simd;
    /** How unloaded chunks are meshed and lit. The default, air under open sky, suits a scene that
     *  is loaded whole. NOOK_MISSING_UNKNOWN suits a world that streams. */
    nook_missing missing;
    /** 1..32: the cells of halo that its meshes read, which is how far an edit dirties. Kernel AO
     *  needs nook_ao_halo() here, and smooth surfaces NOOK_BLOCK_FIELD_HALO. 0 means 1. Above
     *  NOOK_MAX_HALO, the chunks of air that a smooth surface may reach into are dirtied too. */
    int halo;
    bool light;        /**< Keep a light byte for each cell; light.h computes them. */
    uint8_t sun_decay; /**< 1..15: what sun loses a step. 0 means 1. */
    /** What blocks do to light. It must outlive the world and its chunks. Without one, and beyond
     *  its end, every id but 0 is opaque. */
    const nook_block_table *blocks;
    /** As `light`, with red, green and blue lamp light. Only the chunks in which some of that is
     *  not white take more memory and time. */
    bool colored_light;
} nook_world_options;

/** Makes an empty world. Returns NOOK_ERROR_VALUE for a bad option, NOOK_ERROR_SIMD or
 *  NOOK_ERROR_MEMORY. After an error `*world` is NULL. */
nook_status nook_world_create(const nook_world_options *options, nook_world **world);

/** Frees a world. Its snapshots stay valid until they are released. NULL is ignored. */
void nook_world_destroy(nook_world *world);

/* Cells. A write loads each missing chunk that it covers whole. One that it covers in part is
 * loaded as air only if missing chunks are air and it was never unloaded. Otherwise the write is
 * refused with NOOK_ERROR_NOT_LOADED, since the rest of that chunk is not known.
 * Other errors are NOOK_ERROR_COORDINATE_RANGE, NOOK_ERROR_MEMORY, NOOK_ERROR_VALUE for a box with
 * `max` below `min`, and NOOK_ERROR_LIMIT for one over NOOK_MAX_BOX_CHUNKS. */

/** The id of a cell; air where no chunk is loaded. */
uint16_t nook_world_get(const nook_world *world, nook_cell cell);
nook_status nook_world_set(nook_world *world, nook_cell cell, uint16_t id);
nook_status nook_world_fill(nook_world *world, nook_box box, uint16_t id);

/** `ids` has one id for each cell of `box`: x fastest, then y, then z. */
nook_status nook_world_read(const nook_world *world, nook_box box, uint16_t *ids);
nook_status nook_world_write(nook_world *world, nook_box box, const uint16_t *ids);

/* Chunks. */

typedef struct nook_chunk_state {
    bool loaded;
    bool dirty;       /**< It is in the dirty set. */
    bool unsaved;     /**< Its ids or its mark changed since it was last saved. */
    bool underground; /**< Sun fades in it even when going straight down. */
    bool lit;         /**< No light update is due in it. Always so in a world without light. */
    bool neighbours_loaded; /**< It and its 26 neighbours are loaded. */
    bool neighbours_lit;    /**< They are all lit, too. */
} nook_chunk_state;

/** All false if the chunk is not loaded. */
nook_chunk_state nook_world_chunk_state(const nook_world *world, nook_chunk_key key);

/** Each writes the keys of up to `capacity` chunks, and returns how many there are in all: loaded,
 *  dirty (in the order of nook_world_take_dirty()) or unsaved. `keys` may be NULL, to count
 *  them. */
size_t nook_world_list_chunks(const nook_world *world, nook_chunk_key *keys, size_t capacity);
size_t nook_world_list_dirty(const nook_world *world, nook_chunk_key *keys, size_t capacity);
size_t nook_world_list_unsaved(const nook_world *world, nook_chunk_key *keys, size_t capacity);

/** Drops a chunk. Returns NOOK_ERROR_UNSAVED if that would lose writes, NOOK_ERROR_NOT_LOADED if
 *  there is none, or NOOK_ERROR_MEMORY. */
nook_status nook_world_unload(nook_world *world, nook_chunk_key key);

/** The same, but it throws unsaved writes away. */
nook_status nook_world_discard(nook_world *world, nook_chunk_key key);

/* The dirty set: the loaded chunks whose mesh may have changed since they were last taken. */

/** Moves up to `capacity` chunks out of the set and into `keys`, those that have waited longest
 *  first, and returns how many. */
size_t nook_world_take_dirty(nook_world *world, nook_chunk_key *keys, size_t capacity);

/** The same, but a chunk stays in the set until it and its 26 neighbours are loaded and lit, so
 *  that a streaming world meshes it once. */
size_t nook_world_take_ready(nook_world *world, nook_chunk_key *keys, size_t capacity);

/** Puts a chunk in the set, as after a failed job, or takes it out, as when picking the nearest
 *  from nook_world_list_dirty(). Returns NOOK_ERROR_NOT_LOADED. */
nook_status nook_world_set_dirty(nook_world *world, nook_chunk_key key, bool dirty);

/* Snapshots. */

/** Freezes a chunk and its 26 neighbours, in constant time, for any thread to mesh or encode while
 *  edits go on. Returns NOOK_ERROR_NOT_LOADED or NOOK_ERROR_MEMORY, with `*snapshot` NULL. */
nook_status nook_world_snapshot(nook_world *world, nook_chunk_key key, nook_snapshot **snapshot);

/** What nook_mesh_chunk() takes. It is valid until the snapshot is released. */
nook_view nook_snapshot_view(const nook_snapshot *snapshot);

/** When it was taken. Each snapshot of a world has a higher revision than the one before. */
uint64_t nook_snapshot_revision(const nook_snapshot *snapshot);

/** Gives a snapshot back, from any thread and with no lock. Memory that only it was keeping is
 *  freed when the world next takes a snapshot, unloads a chunk or drains its dirty set. NULL is
 *  ignored. */
void nook_snapshot_release(nook_snapshot *snapshot);

/** Whether to show a finished mesh, made from the snapshot with this revision. It is true if the
 *  mesh is newer than the last one accepted, and its chunk has stayed loaded since the snapshot.
 *  A chunk that has changed since is dirty again, so a newer mesh will follow. */
bool nook_world_accept_mesh(nook_world *world, nook_chunk_key key, uint64_t revision);

/** Whether a chunk is still just as the snapshot with this revision shows it: neither dirtied nor
 *  unloaded since. A chunk that changes every frame never is, so do not choose meshes by this. */
bool nook_world_is_current(const nook_world *world, nook_chunk_key key, uint64_t revision);

/** Says that the snapshot with this revision was saved. A chunk that was edited since then stays
 *  unsaved. Returns NOOK_ERROR_NOT_LOADED, or NOOK_ERROR_VALUE for a revision that no snapshot of
 *  this world has had. For such a revision the two calls above return false. */
nook_status nook_world_mark_saved(nook_world *world, nook_chunk_key key, uint64_t revision);

#ifdef __cplusplus
}
#endif

#endif
