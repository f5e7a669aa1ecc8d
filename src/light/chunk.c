// Mending light a chunk at a time: lighting it afresh, or joining one that a worker has lit, and
// then finding the neighbours that this leaves wrong.
#include <string.h>

#include "lighter.h"

// A chunk's six neighbours, and the light that comes in from each.
typedef struct {
    nook_slot *slots[NOOK_FACE_COUNT]; // NULL if missing or fresh.
    const nook_side_light *incoming[NOOK_FACE_COUNT];
    nook_side_light held[NOOK_FACE_COUNT]; // What they hold next to the chunk.
    nook_side_light buffers[NOOK_FACE_COUNT];
} surroundings;

static void fill_side(nook_side_light *side, uint8_t light) {
    memset(side->pairs[0], light, NOOK_SLAB_CELLS);
    side->tinted = false;
}

// `beams` may be NULL, for open sky.
static void fill_with_beams(nook_side_light *side, const nook_beams *beams) {
    fill_side(side, NOOK_FULL_SUN);
    for (int z = 0; beams && z < 32; z++) {
        uint8_t *row = side->pairs[0] + 32 * z;
        if (!beams->rows[z])
            memset(row, 0, 32);
        else
            for (uint32_t dark = ~beams->rows[z]; dark; dark &= dark - 1) row[lowest_bit(dark)] = 0;
    }
}

static void survey(const nook_world *world, const nook_mend *mend, surroundings *around) {
    const nook_settings *settings = &world->settings;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        nook_slot *neighbour = mend->across[face];
        nook_side_light *held = &around->held[face];
        around->slots[face] = neighbour && !neighbour->fresh ? neighbour : NULL;
        around->incoming[face] = held;
        assert(!neighbour || neighbour->unlit_in || !(neighbour->stale || neighbour->fresh));
        if (!around->slots[face]) {
            if (!neighbour && faces_sky(&mend->slot->contents, face))
                fill_with_beams(held, nook_beams_entering(world, mend->slot));
            else
                fill_side(held, 0);
            continue;
        }
        nook_side_read(&neighbour->contents, face ^ 1, held);
        around->incoming[face] =
            nook_side_outgoing(settings, &neighbour->contents, &mend->slot->contents, face ^ 1,
                               held, &around->buffers[face]);
    }
}

// An echo is light that a chunk once shone into a neighbour, and that would now shine back. If the
// source has gone, the two would fade by only a step each time they were mended. So the chunk first
// takes in only the light that is brighter than its own border, since that cannot be an echo.
static void drop_echoes(const nook_flooder *flooder, const nook_world *world, const nook_slot *slot,
                        surroundings *around) {
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        if (!around->slots[face]) continue;
        nook_side_light held;
        nook_side_read(&slot->contents, face, &held);
        flooder->kernels->keep_supports(&held, around->incoming[face],
                                        least_sun_step(&world->settings, &slot->contents, face),
                                        &around->buffers[face]);
        around->incoming[face] = &around->buffers[face];
    }
}

// Whether a chunk that was lit alone, or without echoes, is right among its neighbours.
static bool fits_in(const nook_flooder *flooder, const nook_world *world, const nook_mend *mend,
                    const surroundings *around) {
    nook_slot *slot = mend->slot;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        // A fresh neighbour checks this side when its own turn comes.
        if (mend->across[face] && !around->slots[face]) continue;
        const bool as_assumed =
            face == NOOK_FACE_POS_Y ? !nook_beams_entering(world, slot) : !world->settings.padded;
        if (!mend->across[face] && as_assumed) continue;
        nook_side_light held, before;
        nook_side_read(&slot->contents, face, &held);
        fill_side(&before,
                  slot->fresh ? assumed_light(&world->settings, &slot->contents, face) : 0);
        if (nook_side_check(flooder, world, slot, face, &held, &before, around->incoming[face]) !=
            NOOK_SIDE_RIGHT)
            return false;
    }
    return true;
}

// Whether a neighbour is still right now that the slot's light is no longer that of `old`.
// Without `old`, the slot was fresh.
static nook_verdict check_neighbour(const nook_flooder *flooder, const nook_world *world,
                                    const nook_slot *slot, const nook_contents *old,
                                    const surroundings *around, int face) {
    nook_slot *neighbour = around->slots[face];
    nook_side_light before, now, buffer;
    if (old)
        nook_side_read(old, face, &before);
    else if (neighbour->lit_alone || face == NOOK_FACE_NEG_Y)
        fill_side(&before, assumed_light(&world->settings, &neighbour->contents, face ^ 1));
    else
        fill_side(&before, 0); // A flood in the world takes nothing from beside a missing chunk.
    nook_side_read(&slot->contents, face, &now);
    const nook_side_light *after = nook_side_outgoing(&world->settings, &slot->contents,
                                                      &neighbour->contents, face, &now, &buffer);
    return nook_side_check(flooder, world, neighbour, face ^ 1, &around->held[face], &before,
                           after);
}

static void check_neighbours(const nook_flooder *flooder, const nook_world *world,
                             const nook_contents *old, const surroundings *around,
                             nook_mend *mend) {
    // A sided block can change what leaves a cell without changing what the cell holds.
    const uint32_t readers = !old || world->settings.sided ? NOOK_ALL_NEIGHBOURS : mend->readers;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        const nook_slot *neighbour = around->slots[face];
        if (neighbour && !neighbour->stale && readers >> neighbour_across(face) & 1)
            mend->verdicts[face] = check_neighbour(flooder, world, mend->slot, old, around, face);
    }
}

void nook_mend_chunk(nook_flooder *flooder, const nook_world *world, nook_mend *mend) {
    nook_slot *slot = mend->slot;
    assert(slot->unlit_in && mend->spares.light);
    surroundings around;
    survey(world, mend, &around);
    const bool was_fresh = slot->fresh, may_fall = slot->stale && !slot->only_dim && !was_fresh;
    if (may_fall) drop_echoes(flooder, world, slot, &around);
    const nook_contents old = slot->contents;
    const bool redo = slot->stale || !fits_in(flooder, world, mend, &around);
    if (redo) {
        slot->contents =
            nook_flood_chunk(flooder, &world->settings, &old, around.incoming, &mend->spares);
        slot->lit_alone = false;
        mend->replaced = old.light;
        mend->readers = nook_light_change_readers(world, &old, &slot->contents);
    }
    slot->stale = slot->fresh = false;
    // Some of the dropped light may have had another source. A later check of the sides lets it in.
    mend->check_again = may_fall && mend->readers & ~(1u << NOOK_MIDDLE);
    if (redo || was_fresh) check_neighbours(flooder, world, was_fresh ? NULL : &old, &around, mend);
}

void nook_commit_mend(nook_world *world, const nook_mend *mend, nook_cause cause) {
    nook_slot *slot = mend->slot;
    assert(!slot->stale && !slot->fresh);
    nook_light_drop(&world->settings, mend->replaced);
    nook_dirty_readers(world, slot->node.key, mend->readers);
    move_unlit(world, slot, mend->check_again ? cause : NOOK_NO_CAUSE, true);
    note_lit(world, slot);
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        if (mend->verdicts[face] == NOOK_SIDE_RIGHT) continue;
        nook_log_stale(world, mend->across[face], cause);
        mend->across[face]->only_dim = mend->verdicts[face] == NOOK_SIDE_TOO_DIM;
    }
}

nook_status nook_light_chunk(nook_lighter *lighter, nook_chunk *chunk) {
    if (!lighter || !chunk) return NOOK_ERROR_ARGUMENT;
    const nook_settings *settings = &chunk->settings;
    if (!holds_light(settings)) return NOOK_ERROR_NO_LIGHT;
    nook_light_array *old = chunk->contents.light;
    nook_spares spares = {0};
    if (!nook_spares_fill(settings, &spares, keeps_color(settings))) {
        nook_spares_drop(settings, &spares);
        return NOOK_ERROR_MEMORY;
    }
    nook_side_light sides[NOOK_FACE_COUNT];
    const nook_side_light *incoming[NOOK_FACE_COUNT];
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        fill_side(&sides[face], assumed_light(settings, &chunk->contents, face));
        incoming[face] = &sides[face];
    }
    if (chunk->cover.roof && faces_sky(&chunk->contents, NOOK_FACE_POS_Y))
        fill_with_beams(&sides[NOOK_FACE_POS_Y], &chunk->cover.beams);
    chunk->contents =
        nook_flood_chunk(&lighter->own, settings, &chunk->contents, incoming, &spares);
    chunk->light = NOOK_CHUNK_LIT_ALONE;
    nook_spares_drop(settings, &spares);
    nook_light_drop(settings, old);
    return NOOK_OK;
}
