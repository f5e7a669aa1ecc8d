#include "light_log.h"

void nook_log_stale(nook_world *world, nook_slot *slot, nook_cause cause) {
    if (!world->settings.light) return;
    slot->stale = true;
    slot->only_dim = false;
    // A chunk that has never been lit waits its turn among the loads, even if it is edited.
    if (slot->unlit_in != NOOK_BY_EDIT)
        move_unlit(world, slot, slot->fresh ? NOOK_BY_LOAD : cause, false);
}

void nook_log_edit(nook_world *world, nook_slot *slot, int cell, uint16_t old_id, uint16_t new_id) {
    const nook_settings *settings = &world->settings;
    const nook_block_light before = block_light(settings, old_id);
    const nook_block_light after = block_light(settings, new_id);
    bool differs = before.stopping_sides != after.stopping_sides ||
                   before.absorption != after.absorption || before.thick != after.thick;
    unsigned emission = 0;
    for (int channel = 1; channel < settings->channels; channel++) {
        const nook_block_light was = channel_light(settings, old_id, channel);
        const nook_block_light is = channel_light(settings, new_id, channel);
        differs |= was.emission != is.emission || was.absorption != is.absorption;
        emission |= (unsigned)(was.emission > is.emission ? was.emission : is.emission)
                    << 4 * channel;
    }
    if (!differs) return;
    if (slot->unlit_in || slot->logged == NOOK_LOG_CHUNK_CAPACITY ||
        world->log_count == NOOK_LOG_CAPACITY) {
        nook_log_stale(world, slot, NOOK_BY_EDIT);
        return;
    }
    assert(!slot->fresh);
    slot->logged++;
    world->log[world->log_count++] = (nook_light_edit){slot, (uint16_t)cell, (uint16_t)emission,
                                                       is_sided(before) || is_sided(after)};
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
