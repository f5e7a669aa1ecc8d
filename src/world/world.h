// The world's insides, shared by its files and by those of light.
#ifndef NOOK_WORLD_WORLD_H
#define NOOK_WORLD_WORLD_H

#include <nook/light.h>

#include "atomic.h"
#include "map.h"
#include "palette.h"

// Masks of neighbours have bit NOOK_NEIGHBOUR(dx, dy, dz) for each.
enum {
    NOOK_MIDDLE = NOOK_NEIGHBOUR(0, 0, 0),
    NOOK_ALL_NEIGHBOURS = (1 << NOOK_NEIGHBOUR_COUNT) - 1
};

// An edit that light has yet to follow.
typedef struct nook_light_edit {
    nook_slot *slot;
    uint16_t cell;
    uint8_t emission; // The higher of the old block's and the new one's.
    bool sided;       // Either of them stops light on only some sides.
} nook_light_edit;

// Past these, a chunk is made stale instead: lighting it afresh is about as quick.
enum { NOOK_LOG_CAPACITY = 1024, NOOK_LOG_CHUNK_CAPACITY = 64 };

// How far beyond its border a chunk's mesh depends on ids, or on light.
typedef struct nook_reach {
    int cells;
    uint32_t readers[3][32]; // By axis and coordinate: the neighbours that have a cell in reach.
} nook_reach;

struct nook_world {
    nook_settings settings;
    nook_map map;
    // Ticks whenever a snapshot is taken or a chunk leaves the dirty set. Until then, a chunk that
    // has been dirtied need not be dirtied again.
    uint64_t clock;
    nook_link dirty;
    nook_reach id_reach, light_reach;

    nook_snapshot *spare_snapshots;
    int spare_count;
    int64_t snapshots_taken;
    nook_atomic_pointer released; // Snapshots that have come back, and still hold their arrays.
    nook_atomic_count balance;    // Falls with each release. Destruction adds `snapshots_taken`.

    nook_link unlit; // The slots that are stale, or whose sides have yet to be checked.
    size_t unlit_count, log_count;
    nook_light_edit log[]; // Only a world with light has room for any.
};

static inline nook_slot *dirty_slot(nook_link *link) {
    return (nook_slot *)((char *)link - offsetof(nook_slot, dirty));
}
static inline nook_slot *unlit_slot(nook_link *link) {
    return (nook_slot *)((char *)link - offsetof(nook_slot, unlit));
}

// Every compiler that we target shifts negative numbers arithmetically.
static inline nook_chunk_key key_of(nook_cell cell) {
    return (nook_chunk_key){cell.x >> 5, cell.y >> 5, cell.z >> 5};
}
static inline int number_of(nook_cell cell) {
    return cell_number(cell.x & 31, cell.y & 31, cell.z & 31);
}

static inline bool key_in_range(nook_chunk_key key) {
    const int32_t limit = NOOK_WORLD_EXTENT / NOOK_CHUNK_SIZE;
    return key.x >= -limit && key.x < limit && key.y >= -limit && key.y < limit &&
           key.z >= -limit && key.z < limit;
}

// What an unloaded chunk reads as, and a new one holds until it is written and lit.
static inline nook_contents unloaded_contents(const nook_settings *settings) {
    const bool sunlit = settings->light && settings->missing == NOOK_MISSING_AIR;
    return (nook_contents){.uniform_light = sunlit ? NOOK_FULL_SUN : 0};
}

// Loading: world.c.

// Sets `*slot` to the loaded chunk that a public call names, or returns why there is none.
nook_status nook_slot_find(const nook_world *world, nook_chunk_key key, nook_slot **slot);

// A slot that holds air and is not yet in the world, or NULL.
nook_slot *nook_slot_create(nook_world *world, nook_chunk_key key);
void nook_slot_destroy(nook_world *world, nook_slot *slot);

// Puts a slot in the world, whose map must have room for it.
void nook_slot_load(nook_world *world, nook_slot *slot);

// Records, for the dirty set and for light, that the cells with these `readers` have new ids.
void nook_note_new_ids(nook_world *world, nook_slot *slot, uint32_t readers);

// Gives a loaded slot the ids of `from`, and takes over its hold on them.
void nook_slot_replace_ids(nook_world *world, nook_slot *slot, const nook_contents *from);

void nook_world_free(nook_world *world); // What is left once its chunks and snapshots are gone.

// Sets a cell whose chunk is not loaded: write.c. Inlined, or given a nook_cell, it makes gcc
// pass the cell through memory in a way that stalls every call of nook_world_set().
nook_status nook_set_unloaded(nook_world *world, int32_t x, int32_t y, int32_t z, uint16_t id);

// The dirty set: dirty.c. The readers of a cell are the chunks, among the 27 around its own, whose
// meshes depend on it.

void nook_dirty_init(nook_world *world);

static inline uint32_t readers_at(const nook_reach *reach, int x, int y, int z) {
    return reach->readers[0][x] & reach->readers[1][y] & reach->readers[2][z];
}

static inline uint32_t cell_readers(const nook_reach *reach, int cell) {
    return readers_at(reach, cell & 31, cell >> 5 & 31, cell >> 10);
}

// Changed cells of a chunk, ORed together in three slabs: those in reach of its near side along z,
// those of its far side, and those between.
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

// Dirties those `readers` around `key` that are loaded and hold blocks.
void nook_dirty_readers(nook_world *world, nook_chunk_key key, uint32_t readers);

// Records that a slot's ids have changed: it is unsaved, and it and the `readers` are dirty.
void nook_note_edit(nook_world *world, nook_slot *slot, uint32_t readers);

// What light must redo: light_log.c. A world without light records nothing.

static inline bool is_lit(const nook_slot *slot) {
    return !is_listed(&slot->unlit) && !slot->logged;
}

static inline void leave_unlit(nook_world *world, nook_slot *slot) {
    world->unlit_count -= is_listed(&slot->unlit);
    list_remove(&slot->unlit);
}

static inline void put_first_in_unlit(nook_world *world, nook_slot *slot) {
    leave_unlit(world, slot);
    list_prepend(&world->unlit, &slot->unlit);
    world->unlit_count++;
}

// The light byte that enters a chunk through side `face` if the neighbour there is not loaded.
static inline uint8_t missing_light(const nook_settings *settings, const nook_contents *contents,
                                    int face) {
    const bool beside = face / 2 != 1;
    const bool sky = face == NOOK_FACE_POS_Y || (beside && settings->missing == NOOK_MISSING_AIR);
    return sky && !contents->underground ? NOOK_FULL_SUN : 0;
}

void nook_log_edit(nook_world *world, nook_slot *slot, int cell, uint16_t old_id, uint16_t new_id);
void nook_log_stale(nook_world *world, nook_slot *slot);
void nook_log_unload(nook_world *world, nook_slot *slot);

// Snapshots: snapshot.c.

// Lets go of the arrays that released snapshots hold.
void nook_snapshots_collect(nook_world *world);

// Frees the world once no snapshot is out, now or on the thread that releases the last.
void nook_snapshots_close(nook_world *world);

#endif
