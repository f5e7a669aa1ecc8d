// Mending light a chunk at a time: lighting it afresh, or joining one that a worker has lit, and
// then finding the neighbours that this leaves wrong.
#include <string.h>

#include "lighter.h"

// A chunk's six neighbours, and the light that comes in from each.
typedef struct {
    nook_slot *slots[NOOK_FACE_COUNT]; // NULL if missing or fresh.
    const nook_side_light *incoming[NOOK_FACE_COUNT];
    nook_side_light buffers[NOOK_FACE_COUNT];
} surroundings;

static void fill_side(nook_side_light *side, uint8_t light) {
    memset(side->bytes, light, sizeof side->bytes);
}

static void survey(nook_lighter *lighter, const nook_world *world, const nook_slot *slot,
                   surroundings *around) {
    const nook_settings *settings = &world->settings;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        nook_slot *neighbour = slot_across(&world->map, slot, face);
        nook_side_light *held = &lighter->around[face];
        around->slots[face] = neighbour && !neighbour->fresh ? neighbour : NULL;
        around->incoming[face] = held;
        if (!around->slots[face]) {
            fill_side(held, neighbour ? 0 : missing_light(settings, &slot->contents, face));
            continue;
        }
        nook_side_read(&neighbour->contents, face ^ 1, held);
        around->incoming[face] = nook_side_outgoing(settings, &neighbour->contents, face ^ 1, held,
                                                    &around->buffers[face]);
    }
}

// When light falls, what a chunk once shone into its neighbours would shine back, and the two would
// fade only a step at a time. So it first takes only the light that can have been its source.
static void drop_echoes(const nook_lighter *lighter, const nook_world *world, const nook_slot *slot,
                        surroundings *around) {
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        if (!around->slots[face]) continue;
        nook_side_light held;
        nook_side_read(&slot->contents, face, &held);
        lighter->kernels->keep_supports(&held, around->incoming[face],
                                        least_sun_step(&world->settings, &slot->contents, face),
                                        &around->buffers[face]);
        around->incoming[face] = &around->buffers[face];
    }
}

// Whether a chunk that was lit alone, or without echoes, is right among its neighbours.
static bool fits_in(const nook_lighter *lighter, const nook_world *world, nook_slot *slot,
                    const surroundings *around) {
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        if (!around->slots[face]) continue;
        nook_side_light held, before;
        nook_side_read(&slot->contents, face, &held);
        fill_side(&before,
                  slot->fresh ? missing_light(&world->settings, &slot->contents, face) : 0);
        if (nook_side_check(lighter, world, slot, face, &held, &before, around->incoming[face]) !=
            NOOK_SIDE_RIGHT)
            return false;
    }
    return true;
}

// Makes a neighbour stale if it is wrong now that the slot's light is no longer that of `old`.
// Without `old`, the slot was fresh.
static void check_neighbour(nook_lighter *lighter, nook_world *world, const nook_slot *slot,
                            const nook_contents *old, int face, nook_slot *neighbour) {
    nook_side_light before, now, buffer;
    if (old)
        nook_side_read(old, face, &before);
    else
        fill_side(&before, missing_light(&world->settings, &neighbour->contents, face ^ 1));
    nook_side_read(&slot->contents, face, &now);
    const nook_side_light *after =
        nook_side_outgoing(&world->settings, &slot->contents, face, &now, &buffer);
    const nook_verdict verdict = nook_side_check(lighter, world, neighbour, face ^ 1,
                                                 &lighter->around[face], &before, after);
    if (verdict == NOOK_SIDE_RIGHT) return;
    nook_log_stale(world, neighbour);
    neighbour->only_dim = verdict == NOOK_SIDE_TOO_DIM;
}

// `readers` are those of the cells that have changed.
static void check_neighbours(nook_lighter *lighter, nook_world *world, const nook_slot *slot,
                             const nook_contents *old, const surroundings *around,
                             uint32_t readers) {
    // A sided block can change what leaves a cell without changing what the cell holds.
    if (!old || world->settings.sided) readers = NOOK_ALL_NEIGHBOURS;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        nook_slot *neighbour = around->slots[face];
        if (neighbour && !neighbour->stale && readers >> neighbour_across(face) & 1)
            check_neighbour(lighter, world, slot, old, face, neighbour);
    }
}

static bool mend_chunk(nook_lighter *lighter, nook_world *world, nook_slot *slot) {
    surroundings around;
    survey(lighter, world, slot, &around);
    const bool was_fresh = slot->fresh, may_fall = slot->stale && !slot->only_dim && !was_fresh;
    if (may_fall) drop_echoes(lighter, world, slot, &around);
    const nook_contents old = slot->contents;
    nook_contents lit = old;
    const bool redo = slot->stale || !fits_in(lighter, world, slot, &around);
    if (redo && !nook_flood_chunk(lighter, &world->settings, &old, around.incoming, &lit))
        return false;

    const uint32_t readers = redo ? nook_light_change_readers(world, &old, &lit) : 0;
    nook_dirty_readers(world, slot->key, readers);
    slot->contents = lit;
    slot->stale = slot->fresh = false;
    list_remove(&slot->unlit);
    // Not all that was dropped need be an echo. That is checked last, once the echoes have died.
    if (may_fall && readers & ~(1u << NOOK_MIDDLE)) list_prepend(&world->unlit, &slot->unlit);
    if (redo || was_fresh)
        check_neighbours(lighter, world, slot, was_fresh ? NULL : &old, &around, readers);
    if (redo) nook_array_drop(&world->settings, old.light);
    return true;
}

static nook_slot *fresh_across(const nook_world *world, const nook_slot *slot, int face) {
    nook_slot *neighbour = slot_across(&world->map, slot, face);
    return neighbour && neighbour->fresh ? neighbour : NULL;
}

// Fresh chunks go in the order they came, each column from the top down since sun comes from above.
// The others go newest first: that sweeps back over the same ground, and leaves fewest to do again.
bool nook_mend_chunks(nook_lighter *lighter, nook_world *world) {
    while (!list_is_empty(&world->unlit)) {
        nook_slot *slot = unlit_slot(world->unlit.next);
        if (!slot->fresh) slot = unlit_slot(world->unlit.previous);
        for (nook_slot *above; (above = fresh_across(world, slot, NOOK_FACE_POS_Y));) slot = above;
        for (; slot; slot = fresh_across(world, slot, NOOK_FACE_NEG_Y))
            if (!mend_chunk(lighter, world, slot)) return false;
    }
    return true;
}

nook_status nook_light_chunk(nook_lighter *lighter, nook_chunk *chunk) {
    if (!lighter || !chunk) return NOOK_ERROR_ARGUMENT;
    const nook_settings *settings = &chunk->settings;
    if (!settings->light) return NOOK_ERROR_NO_LIGHT;
    const nook_side_light *incoming[NOOK_FACE_COUNT];
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        fill_side(&lighter->around[face], missing_light(settings, &chunk->contents, face));
        incoming[face] = &lighter->around[face];
    }
    nook_contents lit;
    if (!nook_flood_chunk(lighter, settings, &chunk->contents, incoming, &lit))
        return NOOK_ERROR_MEMORY;
    nook_array_drop(settings, chunk->contents.light);
    chunk->contents = lit;
    chunk->light = NOOK_CHUNK_LIT_ALONE;
    return NOOK_OK;
}
