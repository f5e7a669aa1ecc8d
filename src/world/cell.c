// Reading and writing one cell. Most chunks have 2 to 4 planes, and each of those counts gets its
// own copy of the code.
#include "dirty.h"
#include "light_log.h"
#include "snapshot.h"
#include "write.h"

uint16_t nook_world_get(const nook_world *world, nook_cell cell) {
    const nook_slot *slot = world ? find_slot(world, key_of(cell)) : NULL;
    if (!slot) return 0;
    nook_id_array *array = slot->contents.ids;
    if (!array) return slot->contents.uniform_id;
    const int number = number_of(cell), plane_count = array->packed.plane_count;
    if (plane_count == 2) return array->palette[read_index(array, 2, number)];
    if (plane_count == 3) return array->palette[read_index(array, 3, number)];
    if (plane_count == 4) return array->palette[read_index(array, 4, number)];
    return array->palette[read_index(array, plane_count, number)];
}

// For when the palette gains an id, the dirty set changes, or the ids are shared with a snapshot.
static nook_status set_slowly(nook_world *world, nook_slot *slot, int cell, uint16_t id) {
    const uint16_t old_id = id_at(&slot->contents, cell);
    if (old_id == id) return NOOK_OK;
    nook_snapshots_collect(world); // That may save a copy.
    if (!nook_ids_set(&world->settings, &slot->contents, cell, id)) return NOOK_ERROR_MEMORY;
    nook_note_edit(world, slot, cell_readers(&world->id_reach, cell));
    if (world->settings.light) nook_log_edit(world, slot, cell, old_id, id);
    return NOOK_OK;
}

// This writes the cell even if its id stays the same. A branch on the old id would make the CPU
// wait for that to come from memory, and it could not overlap the next call with this one.
static inline nook_status set_in_place(nook_world *world, nook_slot *slot, int cell, uint16_t id,
                                       int plane_count, bool lit) {
    nook_id_array *array = slot->contents.ids;
    assert(array->shared.holders == 1);
    const uint32_t to = search_palette(array, plane_count, id);
    if (to == NOOK_NO_ENTRY) return set_slowly(world, slot, cell, id);
    nook_entry *entries = entries_in(array, plane_count);
    entries[to].cells++;
    const uint32_t from = swap_index(array, plane_count, cell, to);
    if (lit) nook_log_edit(world, slot, cell, array->palette[from], id);
    if (!--entries[from].cells) nook_ids_retire(&world->settings, &slot->contents, from);
    return NOOK_OK;
}

#define NOOK_SETTER(name, plane_count, lit)                                                        \
    static nook_status name(nook_world *world, nook_slot *slot, int cell, uint16_t id) {           \
        return set_in_place(world, slot, cell, id, plane_count, lit);                              \
    }
NOOK_SETTER(set_any, slot->contents.ids->packed.plane_count, world->settings.light)
NOOK_SETTER(set_2, 2, false)
NOOK_SETTER(set_3, 3, false)
NOOK_SETTER(set_4, 4, false)

nook_status nook_world_set(nook_world *world, nook_cell cell, uint16_t id) {
    // The table stops the compiler from inlining all the copies into one function that spills.
    static nook_status (*const setters[])(nook_world *, nook_slot *, int,
                                          uint16_t) = {set_any, set_any, set_2, set_3, set_4};
    if (!world) return NOOK_ERROR_ARGUMENT;
    nook_slot *slot = find_slot(world, key_of(cell));
    if (!slot || slot->padding) return nook_set_unloaded(world, cell.x, cell.y, cell.z, id);
    const int number = number_of(cell);
    // The fast path is for a chunk that was edited since the clock last ticked, with the same
    // readers. Then it is unsaved and they are dirty already, and no snapshot holds its ids.
    if (!slot->contents.ids || slot->edited_at != world->clock ||
        readers_at(&world->id_reach, cell.x & 31, cell.y & 31, cell.z & 31) & ~slot->node.value)
        return set_slowly(world, slot, number, id);
    const int plane_count = slot->contents.ids->packed.plane_count;
    const int copy = plane_count > 4 || world->settings.light ? 0 : plane_count;
    return setters[copy](world, slot, number, id);
}
