// The dirty set, and which chunks a change puts in it. The readers of a cell are the chunks, among
// the 27 around its own, whose meshes depend on it.
#ifndef NOOK_WORLD_DIRTY_H
#define NOOK_WORLD_DIRTY_H

#include "state.h"

void nook_dirty_init(nook_world *world);

static inline uint32_t readers_at(const nook_reach *reach, int x, int y, int z) {
    return reach->readers[0][x] & reach->readers[1][y] & reach->readers[2][z];
}

static inline uint32_t cell_readers(const nook_reach *reach, int cell) {
    return readers_at(reach, cell & 31, cell >> 5 & 31, cell >> 10);
}

// The changed cells of a chunk, ORed together along z into three slabs: the cells in reach of its
// low side, those in reach of neither side, and those in reach of its high side.
typedef struct nook_changes {
    uint32_t rows[3][32];
} nook_changes;

static inline uint32_t *changed_rows(const nook_reach *reach, nook_changes *changes, int z) {
    return changes->rows[(z >= reach->cells) + (z >= 32 - reach->cells)];
}

uint32_t nook_changes_readers(const nook_reach *reach, const nook_changes *changes);

// The readers of the cells in which two chunks have different ids, or different light.
uint32_t nook_id_change_readers(const nook_world *world, const nook_contents *a,
                                const nook_contents *b);
uint32_t nook_light_change_readers(const nook_world *world, const nook_contents *a,
                                   const nook_contents *b);

// Only smooth surfaces need so wide a halo. They reach into chunks that are all air.
static inline bool is_smooth(const nook_world *world) {
    return world->settings.halo > NOOK_MAX_HALO;
}

// Dirties those `readers` around `key` that may have a mesh.
void nook_dirty_readers(nook_world *world, nook_chunk_key key, uint32_t readers);

// Records that a slot's ids have changed: it is unsaved, and it and the `readers` are dirty.
void nook_note_edit(nook_world *world, nook_slot *slot, uint32_t readers);

// Says that a slot has been loaded or lit, so that the chunks around it may now be ready.
void nook_dirty_wake(nook_world *world, nook_slot *slot);

// The same for every chunk that is waiting.
void nook_dirty_wake_all(nook_world *world);

// Tells the levels of a world, if it has any, that a slot has come from outside.
void nook_note_loaded(nook_world *world, nook_slot *slot);

// Says which missing neighbours a dirty chunk waits for.
typedef struct nook_patience {
    bool (*waits_for)(const struct nook_patience *patience, nook_chunk_key key);
} nook_patience;

// With `patience`, a chunk also waits until it and its loaded neighbours are lit.
size_t nook_dirty_take(nook_world *world, const nook_patience *patience, nook_chunk_key *keys,
                       size_t capacity);

#endif
