#include "light_log.h"

#include <string.h>

void nook_log_stale(nook_world *world, nook_slot *slot, nook_cause cause) {
    if (!world->settings.light) return;
    slot->stale = true;
    slot->only_dim = false;
    // A chunk that has never been lit waits its turn among the loads, even if it is edited.
    if (slot->unlit_in != NOOK_BY_EDIT)
        move_unlit(world, slot, slot->fresh ? NOOK_BY_LOAD : cause, false);
}

static bool differ_in_color(const nook_settings *settings, uint16_t a, uint16_t b) {
    if (!keeps_color(settings) || !settings->blocks) return false;
    const nook_block_table *table = settings->blocks;
    return memcmp(&table->channels[entry_of(table, a)], &table->channels[entry_of(table, b)],
                  sizeof *table->channels) != 0;
}

static uint16_t higher_emission(const nook_settings *settings, uint16_t a, uint16_t b) {
    int levels = 0;
    for (int channel = 1; channel < settings->channels; channel++) {
        const int of_a = channel_light(settings, a, channel).emission;
        const int of_b = channel_light(settings, b, channel).emission;
        levels |= (of_a > of_b ? of_a : of_b) << 4 * channel;
    }
    return (uint16_t)levels;
}

void nook_log_edit(nook_world *world, nook_slot *slot, int cell, uint16_t old_id, uint16_t new_id) {
    const nook_settings *settings = &world->settings;
    const nook_block_light before = block_light(settings, old_id);
    const nook_block_light after = block_light(settings, new_id);
    if (!memcmp(&before, &after, sizeof before) && !differ_in_color(settings, old_id, new_id))
        return;
    if (slot->unlit_in || slot->logged == NOOK_LOG_CHUNK_CAPACITY ||
        world->log_count == NOOK_LOG_CAPACITY) {
        nook_log_stale(world, slot, NOOK_BY_EDIT);
        return;
    }
    assert(!slot->fresh);
    const uint16_t emission =
        before.emission | after.emission ? higher_emission(settings, old_id, new_id) : 0;
    slot->logged++;
    world->log[world->log_count++] =
        (nook_light_edit){slot, (uint16_t)cell, emission, is_sided(before) || is_sided(after)};
}

void nook_log_forget(nook_world *world, nook_slot *slot) {
    move_unlit(world, slot, NOOK_NO_CAUSE, false);
    for (size_t i = world->log_count; slot->logged;) {
        assert(i > 0);
        if (world->log[--i].slot != slot) continue;
        world->log[i] = world->log[--world->log_count];
        slot->logged--;
    }
}
