// Chunks outside a world, and handing them to one.
#include "../base/memory.h"
#include "world.h"

nook_chunk *nook_chunk_allocate(const nook_settings *settings) {
    nook_chunk *chunk = nook_allocate(&settings->allocator, sizeof *chunk);
    if (chunk) *chunk = (nook_chunk){.settings = *settings};
    return chunk;
}

void nook_chunk_destroy(nook_chunk *chunk) {
    if (!chunk) return;
    const nook_settings settings = chunk->settings;
    nook_contents_drop(&settings, &chunk->contents);
    nook_release(&settings.allocator, chunk, sizeof *chunk);
}

nook_status nook_chunk_create(const nook_world *world, const uint16_t *ids,
                              const nook_chunk_options *options, nook_chunk **chunk) {
    if (chunk) *chunk = NULL;
    if (!world || !ids || !chunk) return NOOK_ERROR_ARGUMENT;
    nook_chunk *made = nook_chunk_allocate(&world->settings);
    if (!made) return NOOK_ERROR_MEMORY;
    nook_id_array *array = NULL;
    for (int z = 0; z < 32; z++)
        if (!nook_ids_pack(&made->settings, &array, z, ids + NOOK_SLAB_CELLS * z)) {
            nook_chunk_destroy(made);
            return NOOK_ERROR_MEMORY;
        }
    nook_ids_finish(&made->settings, array, &made->contents);
    made->contents.underground = options && options->underground;
    *chunk = made;
    return NOOK_OK;
}

nook_status nook_chunk_read(const nook_chunk *chunk, uint16_t *ids) {
    if (!chunk || !ids) return NOOK_ERROR_ARGUMENT;
    const nook_packed_ids packed = packed_ids(&chunk->contents);
    for (int z = 0; z < 32; z++)
        chunk->settings.kernels->unpack_ids(&packed, z, ids + NOOK_SLAB_CELLS * z);
    return NOOK_OK;
}

static bool same_allocator(const nook_allocator *a, const nook_allocator *b) {
    return a->release == b->release && a->user == b->user;
}

static bool same_light_rules(const nook_settings *a, const nook_settings *b) {
    return a->blocks == b->blocks && a->missing == b->missing && a->sun_decay == b->sun_decay;
}

// The slot keeps its light, since its neighbours' light follows from that.
static void replace(nook_world *world, nook_slot *slot, const nook_chunk *chunk) {
    nook_slot_replace_ids(world, slot, &chunk->contents);
    if (slot->contents.underground != chunk->contents.underground) nook_log_stale(world, slot);
    slot->contents.underground = chunk->contents.underground;
    nook_array_drop(&world->settings, chunk->contents.light);
}

static nook_slot *load(nook_world *world, nook_chunk_key key, const nook_chunk *chunk) {
    if (!nook_map_reserve(&world->map, &world->settings.allocator, 1)) return NULL;
    nook_slot *slot = nook_slot_create(world, key);
    if (!slot) return NULL;
    const uint8_t until_lit = slot->contents.uniform_light;
    slot->contents = chunk->contents;
    if (chunk->light == NOOK_CHUNK_UNLIT || !world->settings.light) {
        nook_array_drop(&world->settings, slot->contents.light);
        slot->contents.light = NULL;
        slot->contents.uniform_light = until_lit;
    }
    nook_slot_load(world, slot);
    if (chunk->light == NOOK_CHUNK_LIT_ALONE &&
        same_light_rules(&chunk->settings, &world->settings))
        slot->stale = false;
    return slot;
}

nook_status nook_world_insert(nook_world *world, nook_chunk_key key, nook_chunk *chunk) {
    if (!world || !chunk) return NOOK_ERROR_ARGUMENT;
    if (!key_in_range(key)) return NOOK_ERROR_COORDINATE_RANGE;
    if (!same_allocator(&chunk->settings.allocator, &world->settings.allocator))
        return NOOK_ERROR_VALUE;
    nook_slot *slot = map_find(&world->map, key);
    if (slot)
        replace(world, slot, chunk);
    else
        slot = load(world, key, chunk);
    if (!slot) return NOOK_ERROR_MEMORY;
    slot->edited_at = chunk->decoded ? 0 : world->clock;
    slot->dirtied = 0;
    nook_release(&world->settings.allocator, chunk, sizeof *chunk);
    return NOOK_OK;
}
