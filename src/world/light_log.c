// What the world records for light to redo. None of it allocates, so light makes no edit fail.
#include "world.h"

void nook_log_stale(nook_world *world, nook_slot *slot) {
    if (!world->settings.light) return;
    slot->stale = true;
    slot->only_dim = false;
    world->unlit_count += !is_listed(&slot->unlit);
    list_append(&world->unlit, &slot->unlit);
}

void nook_log_edit(nook_world *world, nook_slot *slot, int cell, uint16_t old_id, uint16_t new_id) {
    const nook_block_light before = block_light(&world->settings, old_id);
    const nook_block_light after = block_light(&world->settings, new_id);
    if (before.stopping_sides == after.stopping_sides && before.emission == after.emission &&
        before.absorption == after.absorption)
        return;
    if (is_listed(&slot->unlit) || slot->logged == NOOK_LOG_CHUNK_CAPACITY ||
        world->log_count == NOOK_LOG_CAPACITY) {
        nook_log_stale(world, slot);
        return;
    }
    slot->logged++;
    world->log[world->log_count++] = (nook_light_edit){
        slot, (uint16_t)cell, before.emission > after.emission ? before.emission : after.emission,
        is_sided(before) || is_sided(after)};
}

// Whether the neighbour across `face` gets the same light from a slot as from a missing chunk.
static bool shines_as_missing(const nook_world *world, const nook_slot *slot, int face,
                              const nook_slot *neighbour) {
    const uint8_t missing = missing_light(&world->settings, &neighbour->contents, face ^ 1);
    return !slot->fresh && !slot->contents.light && slot->contents.uniform_light == missing &&
           (!missing || !world->settings.sided);
}

void nook_log_unload(nook_world *world, nook_slot *slot) {
    if (!world->settings.light) return;
    leave_unlit(world, slot);
    for (size_t i = world->log_count; slot->logged;)
        if (world->log[--i].slot == slot) {
            world->log[i] = world->log[--world->log_count];
            slot->logged--;
        }
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        nook_slot *neighbour = slot_across(&world->map, slot, face);
        if (neighbour && !shines_as_missing(world, slot, face, neighbour))
            nook_log_stale(world, neighbour);
    }
}
