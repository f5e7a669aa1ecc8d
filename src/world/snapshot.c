// Snapshots. A release only pushes one on a lock-free stack. The world's thread later lets go of
// its arrays and keeps it for reuse, so one costs three atomic operations however much it holds.
#include "snapshot.h"

#include <string.h>

#include "../base/memory.h"
#include "sky.h"

enum { NOOK_MAX_SPARE_SNAPSHOTS = 256 };

struct nook_snapshot {
    nook_packed_region region;
    nook_chunk chunk;
    uint64_t revision;
    nook_world *world;
    nook_snapshot *next; // While released or spare.
    int held_count;
    nook_shared *held[3 * NOOK_NEIGHBOUR_COUNT + 1];
    // Uniform chunks have no array to point to. Each of these has one of the ids as its palette.
    nook_packed_ids uniform[NOOK_NEIGHBOUR_COUNT];
    uint16_t uniform_ids[NOOK_NEIGHBOUR_COUNT];
};

static void free_snapshot(nook_world *world, nook_snapshot *snapshot) {
    nook_release(&world->settings.allocator, snapshot, sizeof *snapshot);
}

static void drop_arrays(nook_world *world, const nook_snapshot *snapshot) {
    for (int i = 0; i < snapshot->held_count; i++)
        nook_array_drop(&world->settings, snapshot->held[i]);
}

void nook_snapshots_collect(nook_world *world) {
    if (!pointer_peek(&world->released)) return;
    for (nook_snapshot *snapshot = pointer_take(&world->released), *next; snapshot;
         snapshot = next) {
        next = snapshot->next;
        drop_arrays(world, snapshot);
        if (world->spare_count == NOOK_MAX_SPARE_SNAPSHOTS) {
            free_snapshot(world, snapshot);
            continue;
        }
        snapshot->next = world->spare_snapshots;
        world->spare_snapshots = snapshot;
        world->spare_count++;
    }
}

static nook_snapshot *take_spare(nook_world *world) {
    nook_snapshot *snapshot = world->spare_snapshots;
    world->spare_snapshots = snapshot->next;
    world->spare_count--;
    return snapshot;
}

static nook_snapshot *allocate_snapshot(nook_world *world) {
    const nook_settings *settings = &world->settings;
    nook_snapshot *snapshot = nook_allocate(&settings->allocator, sizeof *snapshot);
    if (!snapshot) return NULL;
    *snapshot = (nook_snapshot){
        .region = {.missing = settings->missing,
                   .halo = settings->halo,
                   .lit = holds_light(settings),
                   .colored = keeps_color(settings),
                   .unpack_ids = settings->kernels->unpack_ids},
        .chunk = {.settings = *settings,
                  .light = holds_light(settings) ? NOOK_CHUNK_LIT_BEFORE : NOOK_CHUNK_UNLIT},
        .world = world};
    for (int i = 0; i < NOOK_NEIGHBOUR_COUNT; i++)
        snapshot->uniform[i] =
            (nook_packed_ids){.palette = &snapshot->uniform_ids[i], .palette_count = 1};
    return snapshot;
}

static inline void hold(nook_snapshot *snapshot, nook_shared *array) {
    array->holders++;
    snapshot->held[snapshot->held_count++] = array;
}

static inline void capture(nook_snapshot *snapshot, int place, const nook_slot *slot) {
    snapshot->region.ids[place] = NULL;
    // Only a chunk that is marked absent leaves a hole in the padding. It shows as air.
    if (!slot && !snapshot->chunk.settings.padded) return;
    const nook_contents contents = slot ? slot->contents : (nook_contents){0};
    snapshot->uniform_ids[place] = contents.uniform_id;
    snapshot->region.ids[place] = &snapshot->uniform[place];
    snapshot->region.light[place] = (nook_packed_light){.uniform = contents.uniform_light};
    if (contents.ids) {
        snapshot->region.ids[place] = &contents.ids->packed;
        hold(snapshot, &contents.ids->shared);
    }
    if (contents.light) {
        snapshot->region.light[place].bytes = contents.light->bytes;
        hold(snapshot, &contents.light->shared);
    }
    nook_color_array *color = color_of(&contents);
    if (color) {
        snapshot->region.light[place].sun_red = color->pairs[0];
        snapshot->region.light[place].green_blue = color->pairs[1];
        hold(snapshot, &color->shared);
    }
}

static void capture_region(nook_snapshot *snapshot, const nook_slot *slot) {
    snapshot->held_count = 0;
    snapshot->chunk.contents = slot->contents;
    snapshot->chunk.drops = find_drops(snapshot->world, slot->node.key);
    if (snapshot->chunk.drops) hold(snapshot, &snapshot->chunk.drops->shared);
    const nook_map map = snapshot->world->map;
    const nook_chunk_key key = slot->node.key;
    for (int place = 0, z = key.z - 1; z <= key.z + 1; z++)
        for (int y = key.y - 1; y <= key.y + 1; y++)
            for (int dx = -1; dx <= 1; dx++)
                capture(snapshot, place++, map_find(&map, (nook_chunk_key){key.x + dx, y, z}));
}

// Lights the absent neighbours where sun last fell through them. Returns false if memory runs out.
static bool capture_beams(nook_snapshot *snapshot, nook_chunk_key key) {
    const nook_world *world = snapshot->world;
    for (int place = 0; place < NOOK_NEIGHBOUR_COUNT; place++) {
        const nook_beams *beams = nook_absent_beams(world, neighbour_key(key, place));
        if (!beams) continue;
        nook_light_array *light = nook_light_create(&world->settings);
        if (!light) return false;
        snapshot->held[snapshot->held_count++] = &light->shared;
        snapshot->region.light[place].bytes = light->bytes;
        for (int z = 0; z < 32; z++) {
            uint8_t row[32];
            nook_beams_row(beams, z, row);
            for (int y = 0; y < 32; y++)
                memcpy(light->bytes + cell_number(0, y, z), row, sizeof row);
        }
    }
    return true;
}

nook_status nook_world_snapshot(nook_world *world, nook_chunk_key key, nook_snapshot **snapshot) {
    if (!snapshot) return NOOK_ERROR_ARGUMENT;
    *snapshot = NULL;
    nook_slot *slot;
    const nook_status status = require_loaded(world, key, &slot);
    if (status != NOOK_OK) return status;
    nook_snapshots_collect(world);
    nook_snapshot *made = world->spare_count ? take_spare(world) : allocate_snapshot(world);
    if (!made) return NOOK_ERROR_MEMORY;
    capture_region(made, slot);
    if (world->settings.padded && world->shadows.count && !capture_beams(made, key)) {
        drop_arrays(world, made);
        free_snapshot(world, made);
        return NOOK_ERROR_MEMORY;
    }
    if (world->settings.light) nook_capture_cover(world, slot, &made->chunk);
    made->revision = revision_at(world->clock);
    world->clock = (made->revision + 1) << NOOK_REVISION_SHIFT;
    world->snapshots_taken++;
    *snapshot = made;
    return NOOK_OK;
}

nook_view nook_snapshot_view(const nook_snapshot *snapshot) {
    static const nook_view blank = {.size = {32, 32, 32}};
    nook_view view = blank;
    if (!snapshot) return view;
    view.packed = &snapshot->region;
    view.drops = drops_of(snapshot->chunk.drops);
    view.blocks = snapshot->chunk.settings.blocks;
    return view;
}

const nook_chunk *nook_snapshot_chunk(const nook_snapshot *snapshot) {
    return snapshot ? &snapshot->chunk : NULL;
}

uint64_t nook_snapshot_revision(const nook_snapshot *snapshot) {
    return snapshot ? snapshot->revision : 0;
}

// Each release takes one from the balance, and destroying the world adds the number of snapshots
// taken. Whoever brings it to zero is the last user of the world, and frees it.
static void settle_balance(nook_world *world, int64_t amount) {
    if (count_add(&world->balance, amount)) return;
    nook_snapshots_collect(world);
    while (world->spare_count) free_snapshot(world, take_spare(world));
    const nook_settings settings = world->settings;
    nook_release(&settings.allocator, world, world_size(&settings));
}

void nook_snapshot_release(nook_snapshot *snapshot) {
    if (!snapshot) return;
    nook_world *world = snapshot->world;
    do snapshot->next = pointer_peek(&world->released);
    while (!pointer_replace(&world->released, snapshot->next, snapshot));
    settle_balance(world, -1);
}

void nook_snapshots_close(nook_world *world) { settle_balance(world, world->snapshots_taken); }
