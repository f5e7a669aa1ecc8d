// The structs of a world and its chunks. The files that work on them call only those earlier in
// this list: chunk, dirty, light_log, history, sky, snapshot, load, write, cell, read, world.
#ifndef NOOK_WORLD_STATE_H
#define NOOK_WORLD_STATE_H

#include <assert.h>
#include <nook/light.h>

#include "atomic.h"
#include "drops.h"
#include "list.h"
#include "map.h"
#include "palette.h"

// Masks of neighbours have bit NOOK_NEIGHBOUR(dx, dy, dz) for each.
enum {
    NOOK_MIDDLE = NOOK_NEIGHBOUR(0, 0, 0),
    NOOK_ALL_NEIGHBOURS = (1 << NOOK_NEIGHBOUR_COUNT) - 1
};

// A place in the list of the slots and shadows that lie above one another. See sky.h.
typedef struct nook_storey {
    nook_node column; // One storey of each list is in the world's `columns`, at y = 0.
    struct nook_storey *up, *down;
    struct nook_slot *slot; // NULL for a shadow.
    int32_t y;
    nook_beams beams; // Those that leave a shadow, or enter a slot that has none right above it.
} nook_storey;

// The three arrays of queues that a slot can be in. In each, 0 is none.
// A loaded slot that is `changed` is in the first array's queue for both of the things that it is.
enum { NOOK_SAVED = 1, NOOK_UNSAVED };
enum {
    NOOK_ONLY_SAVED = 1,
    NOOK_SAVED_AND_CHANGED,
    NOOK_UNSAVED_AND_CHANGED,
    NOOK_ONLY_UNSAVED,
    NOOK_LOADED_QUEUES
};

// A dirty chunk that is found not to be ready is set aside as waiting, and is woken when what it
// waits for is loaded or lit. So draining never passes over the same chunk twice in vain.
enum { NOOK_DIRTY_WOKEN = 1, NOOK_DIRTY_WAITING, NOOK_DIRTY_NEW, NOOK_DIRTY_QUEUES };

// Why a chunk must be lit again, in the order in which that is done.
typedef enum nook_cause { NOOK_NO_CAUSE, NOOK_BY_EDIT, NOOK_BY_LOAD, NOOK_UNLIT_QUEUES } nook_cause;

// A chunk in a world. A uniform chunk takes no other memory, so the fields are packed.
typedef struct nook_slot {
    nook_node node; // Its value is the mask of the neighbours that edits dirtied at `edited_at`.
    nook_contents contents;
    uint64_t edited_at; // By the world's `clock`. 0 once saved.

    uint64_t loaded_in : 2, dirty_in : 2, unlit_in : 2;
    uint64_t padding : 1;        // It is hidden air, and not loaded.
    uint64_t awaited : 1;        // A dirty chunk waits for it to be lit.
    uint64_t stale : 1;          // All of its light must be computed again.
    uint64_t only_dim : 1;       // Stale, but only because more light comes in.
    uint64_t fresh : 1;          // Its neighbours' light does not yet take it into account.
    uint64_t changed : 1;        // The coarser level has yet to follow its cells or light.
    uint64_t first_current : 44; // The lowest revision that shows it as it is now.

    uint64_t logged : 8;        // How many edits in the light log are its own.
    uint64_t claim : 8;         // The run of light's present batch that needs it to itself, or 0.
    uint64_t lit_alone : 1;     // Its light is still that of nook_light_chunk().
    uint64_t first_unseen : 44; // The lowest revision whose mesh is newer than the one on screen.

    nook_link loaded, dirty;
    nook_link unlit;      // A world without light does not allocate this.
    nook_storey storey[]; // One in a padded world, and none otherwise.
} nook_slot;

// An edit that light has yet to follow.
typedef struct nook_light_edit {
    nook_slot *slot;
    uint16_t cell;
    uint16_t emission; // By channel, the higher of the old block's level and the new one's.
    bool sided;        // Either of them stops light on only some sides.
} nook_light_edit;

// Past these, a chunk is made stale instead: lighting it afresh is about as quick.
enum { NOOK_LOG_CAPACITY = 1024, NOOK_LOG_CHUNK_CAPACITY = 64 };

// How far beyond its border a chunk's mesh depends on ids, or on light.
typedef struct nook_reach {
    int cells;
    uint32_t readers[3][32]; // By axis and coordinate: the neighbours that have a cell in reach.
} nook_reach;

// What keeps a world's levels of detail. It may refuse an unload.
typedef struct nook_watcher {
    nook_status (*before_unload)(struct nook_watcher *watcher, nook_world *world, nook_slot *slot);
} nook_watcher;

struct nook_world {
    nook_settings settings;
    nook_map map; // Of slots.
    // Ticks whenever a snapshot is taken or a chunk leaves the dirty set. Until then, a chunk that
    // has been dirtied need not be dirtied again. Its high bits are the next snapshot's revision.
    uint64_t clock;
    nook_queue loaded[NOOK_LOADED_QUEUES];
    nook_queue dirty[NOOK_DIRTY_QUEUES];
    nook_reach id_reach, light_reach;
    nook_map history, shadows, columns, drops;

    nook_watcher *watcher;       // NULL unless it is one of some levels.
    nook_world *finer, *coarser; // The levels next to it, or NULL.

    nook_snapshot *spare_snapshots;
    int spare_count;
    int64_t snapshots_taken;
    nook_atomic_pointer released; // Snapshots that have come back, and still hold their arrays.
    nook_atomic_count balance;    // See snapshot.c.

    nook_queue unlit[NOOK_UNLIT_QUEUES]; // The slots that are stale, or whose sides need a check.
    size_t log_count;
    nook_light_edit log[]; // Only a world with light has room for any.
};

enum { NOOK_REVISION_SHIFT = 20 };
#define NOOK_REVISION_MASK (UINT64_MAX >> NOOK_REVISION_SHIFT)

// The revision of the first snapshot that is taken after a time on the clock.
static inline uint64_t revision_at(uint64_t time) { return time >> NOOK_REVISION_SHIFT; }

static inline size_t world_size(const nook_settings *settings) {
    return sizeof(nook_world) + (settings->light ? NOOK_LOG_CAPACITY * sizeof(nook_light_edit) : 0);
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

// `neighbour` is a NOOK_NEIGHBOUR().
static inline nook_chunk_key neighbour_key(nook_chunk_key key, int neighbour) {
    return (nook_chunk_key){key.x + neighbour % 3 - 1, key.y + neighbour / 3 % 3 - 1,
                            key.z + neighbour / 9 - 1};
}

// `child` is `x + 2 * y + 4 * z`, and the result is a key of the finer level.
static inline nook_chunk_key child_key(nook_chunk_key key, int child) {
    return (nook_chunk_key){2 * key.x + (child & 1), 2 * key.y + (child >> 1 & 1),
                            2 * key.z + (child >> 2)};
}

static inline int neighbour_across(int face) {
    static const uint8_t neighbours[NOOK_FACE_COUNT] = {
        NOOK_NEIGHBOUR(1, 0, 0),  NOOK_NEIGHBOUR(-1, 0, 0), NOOK_NEIGHBOUR(0, 1, 0),
        NOOK_NEIGHBOUR(0, -1, 0), NOOK_NEIGHBOUR(0, 0, 1),  NOOK_NEIGHBOUR(0, 0, -1)};
    return neighbours[face];
}

static inline nook_chunk_key key_across(nook_chunk_key key, int face) {
    return neighbour_key(key, neighbour_across(face));
}

static inline nook_slot *find_slot(const nook_world *world, nook_chunk_key key) {
    return map_find(&world->map, key);
}

static inline nook_slot *slot_across(const nook_world *world, const nook_slot *slot, int face) {
    return find_slot(world, key_across(slot->node.key, face));
}

static inline nook_slot *find_loaded(const nook_world *world, nook_chunk_key key) {
    nook_slot *slot = find_slot(world, key);
    return slot && !slot->padding ? slot : NULL;
}

static inline nook_drop_array *find_drops(const nook_world *world, nook_chunk_key key) {
    return drops_in(map_lookup(&world->drops, key));
}

static inline nook_slot *find_child(const nook_world *world, nook_chunk_key key, int child) {
    return world->finer ? find_loaded(world->finer, child_key(key, child)) : NULL;
}

// Sets `*slot` to the loaded chunk that a public call names, or returns why there is none.
static inline nook_status require_loaded(const nook_world *world, nook_chunk_key key,
                                         nook_slot **slot) {
    if (!world) return NOOK_ERROR_ARGUMENT;
    *slot = find_loaded(world, key);
    if (*slot) return NOOK_OK;
    return key_in_range(key) ? NOOK_ERROR_NOT_LOADED : NOOK_ERROR_COORDINATE_RANGE;
}

static inline bool is_lit(const nook_slot *slot) { return !slot->unlit_in && !slot->logged; }

// A slot that is in the queue already keeps its place, unless it is to go to the front.

static inline void move_dirty(nook_world *world, nook_slot *slot, unsigned queue) {
    if (slot->dirty_in == queue) return;
    queue_move(world->dirty, &slot->dirty, slot->dirty_in, (int)queue, false);
    slot->dirty_in = queue & 3;
}

static inline void move_unlit(nook_world *world, nook_slot *slot, nook_cause cause, bool to_front) {
    if (slot->unlit_in == (unsigned)cause && !to_front) return;
    queue_move(world->unlit, &slot->unlit, slot->unlit_in, (int)cause, to_front);
    slot->unlit_in = cause & 3;
}

static inline int loaded_queue(unsigned loaded_in, bool changed) {
    return loaded_in == NOOK_UNSAVED ? NOOK_ONLY_UNSAVED - changed : (int)loaded_in + changed;
}

static inline void move_changed(nook_world *world, nook_slot *slot, bool changed) {
    assert(slot->loaded_in);
    if (slot->changed == changed || !world->coarser) return;
    queue_move(world->loaded, &slot->loaded, loaded_queue(slot->loaded_in, slot->changed),
               loaded_queue(slot->loaded_in, changed), false);
    slot->changed = changed;
    world->clock +=
        !changed; // The next edit must not take the fast path, which would not queue it.
}

// Making a slot unsaved counts as an edit.
static inline void move_loaded(nook_world *world, nook_slot *slot, unsigned queue) {
    if (slot->edited_at != world->clock) slot->node.value = 0;
    slot->edited_at = queue == NOOK_UNSAVED ? world->clock : 0;
    if (slot->loaded_in == queue) return;
    queue_move(world->loaded, &slot->loaded, loaded_queue(slot->loaded_in, slot->changed),
               loaded_queue(queue, slot->changed), false);
    slot->loaded_in = queue & 3;
}

#endif
