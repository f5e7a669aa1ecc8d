// A world's life, and the calls that list its chunks and keep track of their meshes and saves.
#include <string.h>

#include "../base/memory.h"
#include "dirty.h"
#include "history.h"
#include "light_log.h"
#include "load.h"
#include "sky.h"
#include "snapshot.h"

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
        options->halo < 0 || options->halo > NOOK_CHUNK_SIZE)
        return NOOK_ERROR_VALUE;
    nook_simd simd;
    const nook_status status = nook_simd_resolve(options->simd, &simd);
    if (status != NOOK_OK) return status;
    const bool light = options->light || options->colored_light;
    *settings = (nook_settings){.allocator = options->allocator,
                                .kernels = kernels[simd],
                                .blocks = options->blocks,
                                .simd = simd,
                                .missing = options->missing,
                                .halo = options->halo ? options->halo : 1,
                                .sun_decay = options->sun_decay ? options->sun_decay : 1,
                                .channels = options->colored_light ? NOOK_COLOR_CHANNELS
                                                                   : NOOK_PLAIN_CHANNELS,
                                .light = light,
                                .padded = light && options->missing == NOOK_MISSING_AIR};
    for (uint32_t id = 0; options->blocks && id < options->blocks->count; id++)
        settings->sided |= is_sided(options->blocks->light[id]);
    size_t count;
    const nook_template *quads = nook_block_table_templates(options->blocks, &count);
    for (size_t i = 0; i < 12 * count; i++) {
        const float at = quads[i / 12].corners[i % 12 / 3][i % 3];
        settings->overhangs |= at < 0 || at > 1;
    }
    return NOOK_OK;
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
    made->clock = UINT64_C(1) << NOOK_REVISION_SHIFT;
    queues_init(made->loaded, NOOK_LOADED_QUEUES);
    queues_init(made->unlit, NOOK_UNLIT_QUEUES);
    nook_dirty_init(made);
    if (!nook_map_reserve(&made->map, &settings.allocator, 0)) {
        nook_world_destroy(made);
        return NOOK_ERROR_MEMORY;
    }
    *world = made;
    return NOOK_OK;
}

void nook_world_destroy(nook_world *world) {
    if (!world) return;
    const nook_allocator *allocator = &world->settings.allocator;
    nook_map_close(&world->columns, allocator); // Its nodes lie in the slots and shadows.
    nook_map_free(&world->shadows, allocator, sizeof(nook_shadow));
    nook_map_free(&world->history, allocator, sizeof(nook_history_record));
    for (nook_node *node = nook_map_close(&world->map, allocator), *next; node; node = next) {
        next = node->next;
        nook_slot_destroy(world, (nook_slot *)node);
    }
    for (nook_node *node = nook_map_close(&world->drops, allocator), *next; node; node = next) {
        next = node->next;
        nook_array_drop(&world->settings, drops_in(node));
    }
    nook_snapshots_close(world);
}

nook_status nook_world_set_underground(nook_world *world, nook_chunk_key key, bool underground) {
    nook_slot *slot;
    const nook_status status = require_loaded(world, key, &slot);
    if (status != NOOK_OK || slot->contents.underground == underground) return status;
    slot->contents.underground = underground;
    move_loaded(world, slot, NOOK_UNSAVED);
    nook_log_stale(world, slot, NOOK_BY_EDIT);
    return NOOK_OK;
}

// Lists the slots of several queues, which hold them by the link at `offset`.
static size_t list_keys(const nook_queue *queues, int queue_count, size_t offset,
                        nook_chunk_key *keys, size_t capacity) {
    size_t total = 0;
    for (const nook_queue *queue = queues; queue < queues + queue_count; total += queue++->count) {
        const nook_link *link = queue->ends.next;
        for (size_t i = total; keys && i < capacity && link != &queue->ends; link = link->next)
            keys[i++] = ((const nook_slot *)((const char *)link - offset))->node.key;
    }
    return total;
}

size_t nook_world_list_chunks(const nook_world *world, nook_chunk_key *keys, size_t capacity) {
    return world ? list_keys(world->loaded, NOOK_LOADED_QUEUES, offsetof(nook_slot, loaded), keys,
                             capacity)
                 : 0;
}

size_t nook_world_list_unsaved(const nook_world *world, nook_chunk_key *keys, size_t capacity) {
    if (!world) return 0;
    return list_keys(&world->loaded[NOOK_UNSAVED_AND_CHANGED], 2, offsetof(nook_slot, loaded), keys,
                     capacity);
}

size_t nook_world_list_dirty(const nook_world *world, nook_chunk_key *keys, size_t capacity) {
    if (!world) return 0;
    return list_keys(world->dirty, NOOK_DIRTY_QUEUES, offsetof(nook_slot, dirty), keys, capacity);
}

static bool always(const nook_patience *patience, nook_chunk_key key) {
    (void)patience, (void)key;
    return true;
}

// A smooth surface at a chunk's low sides belongs to the chunks before it, so those must be there
// to be meshed. If memory runs out, the chunk stays dirty and this is tried again.
static void load_air_before(nook_world *world, nook_chunk_key key) {
    if (world->settings.missing != NOOK_MISSING_AIR || is_empty(&find_slot(world, key)->contents))
        return;
    for (int back = 1; back < 8; back++) {
        const nook_chunk_key before = {key.x - back % 2, key.y - back / 2 % 2, key.z - back / 4};
        if (!key_in_range(before) || find_loaded(world, before) ||
            nook_is_marked(world, before, NOOK_UNLOADED))
            continue;
        const bool loaded = nook_world_fill(world, nook_chunk_box(before), 0) == NOOK_OK;
        (void)nook_world_set_dirty(world, loaded ? before : key, true);
    }
}

static size_t take(nook_world *world, const nook_patience *patience, nook_chunk_key *keys,
                   size_t capacity) {
    if (!world || !keys) return 0;
    nook_snapshots_collect(world);
    const size_t count = nook_dirty_take(world, patience, keys, capacity);
    for (size_t i = 0; i < count && is_smooth(world); i++) load_air_before(world, keys[i]);
    return count;
}

size_t nook_world_take_dirty(nook_world *world, nook_chunk_key *keys, size_t capacity) {
    return take(world, NULL, keys, capacity);
}

size_t nook_world_take_ready(nook_world *world, nook_chunk_key *keys, size_t capacity) {
    return take(world, &(nook_patience){always}, keys, capacity);
}

static nook_status require_revision(const nook_world *world, nook_chunk_key key, uint64_t revision,
                                    nook_slot **slot) {
    const nook_status status = require_loaded(world, key, slot);
    return status == NOOK_OK && (!revision || revision >= revision_at(world->clock))
               ? NOOK_ERROR_VALUE
               : status;
}

bool nook_world_accept_mesh(nook_world *world, nook_chunk_key key, uint64_t revision) {
    nook_slot *slot;
    if (require_revision(world, key, revision, &slot) != NOOK_OK || revision < slot->first_unseen)
        return false;
    slot->first_unseen = (revision + 1) & NOOK_REVISION_MASK;
    return true;
}

bool nook_world_is_current(const nook_world *world, nook_chunk_key key, uint64_t revision) {
    nook_slot *slot;
    return require_revision(world, key, revision, &slot) == NOOK_OK &&
           slot->first_current <= revision;
}

nook_status nook_world_mark_saved(nook_world *world, nook_chunk_key key, uint64_t revision) {
    nook_slot *slot;
    const nook_status status = require_revision(world, key, revision, &slot);
    if (status == NOOK_OK && revision_at(slot->edited_at) <= revision)
        move_loaded(world, slot, NOOK_SAVED);
    return status;
}

nook_chunk_state nook_world_chunk_state(const nook_world *world, nook_chunk_key key) {
    nook_slot *slot;
    if (require_loaded(world, key, &slot) != NOOK_OK) return (nook_chunk_state){0};
    nook_chunk_state state = {.loaded = true,
                              .dirty = slot->dirty_in != 0,
                              .unsaved = slot->loaded_in == NOOK_UNSAVED,
                              .underground = slot->contents.underground,
                              .lit = is_lit(slot),
                              .neighbours_loaded = true,
                              .neighbours_lit = true};
    for (int i = 0; i < NOOK_NEIGHBOUR_COUNT && state.neighbours_loaded; i++) {
        const nook_slot *neighbour = find_loaded(world, neighbour_key(key, i));
        state.neighbours_loaded = neighbour != NULL;
        state.neighbours_lit &= neighbour && is_lit(neighbour);
    }
    return state;
}
