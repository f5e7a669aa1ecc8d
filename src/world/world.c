// A world's life, and loading, listing and unloading its chunks.
#include "world.h"

#include <string.h>

#include "../base/memory.h"

nook_chunk_key nook_chunk_key_of(nook_cell cell) { return key_of(cell); }

nook_box nook_chunk_box(nook_chunk_key key) {
    if (!key_in_range(key))
        return (nook_box){{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MAX, INT32_MAX, INT32_MAX}};
    const nook_cell min = {32 * key.x, 32 * key.y, 32 * key.z};
    return (nook_box){min, {min.x + 32, min.y + 32, min.z + 32}};
}

static nook_status settle_options(const nook_world_options *options, nook_settings *settings) {
    static const nook_world_kernels *const kernels[] = NOOK_KERNELS(nook_world_kernels);
    if (!nook_allocator_valid(&options->allocator)) return NOOK_ERROR_ARGUMENT;
    if ((unsigned)options->missing > NOOK_MISSING_UNKNOWN || options->sun_decay > NOOK_MAX_LIGHT ||
        options->halo < 0 || options->halo > NOOK_MAX_HALO)
        return NOOK_ERROR_VALUE;
    nook_simd simd;
    const nook_status status = nook_simd_resolve(options->simd, &simd);
    if (status != NOOK_OK) return status;
    *settings = (nook_settings){.allocator = options->allocator,
                                .kernels = kernels[simd],
                                .blocks = options->blocks,
                                .missing = options->missing,
                                .halo = options->halo ? options->halo : 1,
                                .sun_decay = options->sun_decay ? options->sun_decay : 1,
                                .light = options->light};
    for (uint32_t id = 0; options->blocks && id < options->blocks->count; id++)
        settings->sided |= is_sided(options->blocks->light[id]);
    return NOOK_OK;
}

static size_t world_size(const nook_settings *settings) {
    return sizeof(nook_world) + (settings->light ? NOOK_LOG_CAPACITY * sizeof(nook_light_edit) : 0);
}

nook_status nook_world_create(const nook_world_options *options, nook_world **world) {
    if (!world) return NOOK_ERROR_ARGUMENT;
    *world = NULL;
    nook_settings settings;
    const nook_status status =
        settle_options(options ? options : &(nook_world_options){0}, &settings);
    if (status != NOOK_OK) return status;

    nook_world *made = nook_allocate(&settings.allocator, world_size(&settings));
    if (!made) return NOOK_ERROR_MEMORY;
    memset(made, 0, sizeof *made);
    made->settings = settings;
    made->clock = 1;
    list_init(&made->unlit);
    nook_dirty_init(made);
    if (!nook_map_reserve(&made->map, &settings.allocator, 0)) {
        nook_world_free(made);
        return NOOK_ERROR_MEMORY;
    }
    *world = made;
    return NOOK_OK;
}

void nook_world_destroy(nook_world *world) {
    if (!world) return;
    for (nook_slot *slot = nook_map_next(&world->map, NULL), *next; slot; slot = next) {
        next = nook_map_next(&world->map, slot);
        nook_slot_destroy(world, slot);
    }
    nook_map_free(&world->map, &world->settings.allocator);
    nook_snapshots_close(world);
}

void nook_world_free(nook_world *world) {
    const nook_settings settings = world->settings;
    nook_release(&settings.allocator, world, world_size(&settings));
}

nook_status nook_slot_find(const nook_world *world, nook_chunk_key key, nook_slot **slot) {
    if (!world) return NOOK_ERROR_ARGUMENT;
    *slot = map_find(&world->map, key);
    if (*slot) return NOOK_OK;
    return key_in_range(key) ? NOOK_ERROR_NOT_LOADED : NOOK_ERROR_COORDINATE_RANGE;
}

nook_slot *nook_slot_create(nook_world *world, nook_chunk_key key) {
    nook_slot *slot = nook_allocate(&world->settings.allocator, sizeof *slot);
    if (slot) *slot = (nook_slot){.key = key, .contents = unloaded_contents(&world->settings)};
    return slot;
}

void nook_slot_destroy(nook_world *world, nook_slot *slot) {
    nook_contents_drop(&world->settings, &slot->contents);
    nook_release(&world->settings.allocator, slot, sizeof *slot);
}

// The chunks whose meshes differ between this one being loaded and being missing.
static uint32_t presence_readers(const nook_world *world, const nook_contents *contents) {
    if (world->settings.missing != NOOK_MISSING_AIR) return NOOK_ALL_NEIGHBOURS;
    const nook_contents air = unloaded_contents(&world->settings);
    return nook_id_change_readers(world, contents, &air) |
           nook_light_change_readers(world, contents, &air);
}

void nook_slot_load(nook_world *world, nook_slot *slot) {
    nook_map_add(&world->map, slot);
    slot->edited_at = slot->changed_at = world->clock;
    nook_dirty_readers(world, slot->key, presence_readers(world, &slot->contents));
    slot->fresh = true;
    nook_log_stale(world, slot);
}

void nook_note_new_ids(nook_world *world, nook_slot *slot, uint32_t readers) {
    if (!readers) return;
    nook_note_edit(world, slot, readers);
    nook_log_stale(world, slot);
}

void nook_slot_replace_ids(nook_world *world, nook_slot *slot, const nook_contents *from) {
    const uint32_t readers = nook_id_change_readers(world, &slot->contents, from);
    nook_array_drop(&world->settings, slot->contents.ids);
    slot->contents.ids = from->ids;
    slot->contents.uniform_id = from->uniform_id;
    nook_note_new_ids(world, slot, readers);
}

nook_status nook_world_unload(nook_world *world, nook_chunk_key key) {
    nook_slot *slot;
    const nook_status status = nook_slot_find(world, key, &slot);
    if (status != NOOK_OK) return status;
    nook_map_remove(&world->map, slot);
    list_remove(&slot->dirty);
    nook_dirty_readers(world, key, presence_readers(world, &slot->contents));
    nook_log_unload(world, slot);
    nook_slot_destroy(world, slot);
    nook_snapshots_collect(world);
    return NOOK_OK;
}

nook_status nook_world_set_underground(nook_world *world, nook_chunk_key key, bool underground) {
    nook_slot *slot;
    const nook_status status = nook_slot_find(world, key, &slot);
    if (status != NOOK_OK || slot->contents.underground == underground) return status;
    slot->contents.underground = underground;
    slot->edited_at = world->clock;
    slot->dirtied = 0;
    nook_log_stale(world, slot);
    return NOOK_OK;
}

static size_t list_keys(const nook_world *world, bool unsaved_only, nook_chunk_key *keys,
                        size_t capacity) {
    if (!world) return 0;
    size_t count = 0;
    for (nook_slot *slot = NULL; (slot = nook_map_next(&world->map, slot));) {
        if (unsaved_only && !slot->edited_at) continue;
        if (keys && count < capacity) keys[count] = slot->key;
        count++;
    }
    return count;
}

size_t nook_world_list_chunks(const nook_world *world, nook_chunk_key *keys, size_t capacity) {
    return world && !keys ? world->map.count : list_keys(world, false, keys, capacity);
}

size_t nook_world_list_unsaved(const nook_world *world, nook_chunk_key *keys, size_t capacity) {
    return list_keys(world, true, keys, capacity);
}

nook_status nook_world_mark_saved(nook_world *world, nook_chunk_key key, uint64_t revision) {
    nook_slot *slot;
    const nook_status status = nook_slot_find(world, key, &slot);
    if (status == NOOK_OK && slot->edited_at <= revision) slot->edited_at = 0;
    return status;
}

nook_chunk_state nook_world_chunk_state(const nook_world *world, nook_chunk_key key) {
    nook_slot *slot;
    if (nook_slot_find(world, key, &slot) != NOOK_OK) return (nook_chunk_state){0};
    nook_chunk_state state = {.loaded = true,
                              .dirty = is_listed(&slot->dirty),
                              .unsaved = slot->edited_at != 0,
                              .underground = slot->contents.underground,
                              .lit = is_lit(slot),
                              .neighbours_loaded = true,
                              .neighbours_lit = true};
    for (int i = 0; i < NOOK_NEIGHBOUR_COUNT && state.neighbours_loaded; i++) {
        const nook_slot *neighbour = map_find(&world->map, neighbour_key(key, i));
        state.neighbours_loaded = neighbour != NULL;
        state.neighbours_lit &= neighbour && is_lit(neighbour);
    }
    return state;
}
