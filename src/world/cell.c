// Reading and writing one cell.
#include "world.h"

uint16_t nook_world_get(const nook_world *world, nook_cell cell) {
    const nook_slot *slot = world ? map_find(&world->map, key_of(cell)) : NULL;
    return slot ? id_at(&slot->contents, number_of(cell)) : 0;
}

uint8_t nook_world_get_light(const nook_world *world, nook_cell cell) {
    if (!world) return 0;
    const nook_slot *slot = map_find(&world->map, key_of(cell));
    if (!slot) return unloaded_contents(&world->settings).uniform_light;
    return light_at(&slot->contents, number_of(cell));
}

// For when the palette or the dirty set changes, or the ids are shared with a snapshot.
static nook_status set_slowly(nook_world *world, nook_slot *slot, int cell, uint16_t id) {
    const uint16_t old_id = id_at(&slot->contents, cell);
    if (old_id == id) return NOOK_OK;
    nook_snapshots_collect(world); // That may save a copy.
    if (!nook_ids_set(&world->settings, &slot->contents, cell, id)) return NOOK_ERROR_MEMORY;
    nook_note_edit(world, slot, cell_readers(&world->id_reach, cell));
    if (world->settings.light) nook_log_edit(world, slot, cell, old_id, id);
    return NOOK_OK;
}

nook_status nook_world_set(nook_world *world, nook_cell cell, uint16_t id) {
    if (!world) return NOOK_ERROR_ARGUMENT;
    nook_slot *slot = map_find(&world->map, key_of(cell));
    if (!slot) return nook_set_unloaded(world, cell.x, cell.y, cell.z, id);
    const int number = number_of(cell);
    nook_id_array *array = slot->contents.ids;
    if (!array || array->shared.holders > 1) return set_slowly(world, slot, number, id);

    // Nothing here branches on whether the id changes, so the next call can start before the cell
    // has come from memory.
    const uint32_t from = entry_at(array, number), to = find_entry(array, id);
    const bool noted = slot->edited_at == world->clock &&
                       !(cell_readers(&world->id_reach, number) & ~slot->dirtied);
    if (!noted || to == NOOK_NO_ENTRY || array->entries[from].cells == 1)
        return set_slowly(world, slot, number, id);
    flip_index(array, number, from ^ to);
    array->entries[from].cells--;
    array->entries[to].cells++;
    if (world->settings.light) nook_log_edit(world, slot, number, array->palette[from], id);
    return NOOK_OK;
}
