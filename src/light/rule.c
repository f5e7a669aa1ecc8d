// The rule of light, for one cell.
#include "lighter.h"

static int larger(int a, int b) { return a > b ? a : b; }

static unsigned light_offered(const nook_world *world, nook_place place, nook_block_light own,
                              int face) {
    const nook_settings *settings = &world->settings;
    const nook_place from = place_across(world, place, face);
    if (!from.slot) {
        if (!faces_sky(&place.slot->contents, face)) return 0;
        const nook_beams *beams = nook_beams_entering(world, place.slot);
        return !beams || beams->rows[place.cell >> 10] >> (place.cell & 31) & 1 ? NOOK_FULL_SUN : 0;
    }
    if (from.slot->fresh && from.slot != place.slot) return 0;
    const unsigned light = levels_in(world, from);
    if (!light || !settings->sided) return light;
    const nook_block_light block = block_light(settings, id_at(&from.slot->contents, from.cell));
    return lets_out(block, own, face ^ 1) ? light : 0;
}

static void gather_offers(const nook_world *world, nook_place place, nook_block_light own,
                          unsigned offers[NOOK_FACE_COUNT]) {
    const nook_contents *contents = &place.slot->contents;
    const int cell = place.cell, channels = world->settings.channels;
    const bool inner = (cell + 1) & 30 && ((cell >> 5) + 1) & 30 && ((cell >> 10) + 1) & 30;
    if (!inner || world->settings.sided) {
        for (int face = 0; face < NOOK_FACE_COUNT; face++)
            offers[face] =
                own.stopping_sides >> face & 1 ? 0 : light_offered(world, place, own, face);
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        offers[2 * axis] = levels_at(contents, cell + cell_stride(axis), channels);
        offers[2 * axis + 1] = levels_at(contents, cell - cell_stride(axis), channels);
    }
}

unsigned nook_light_due(const nook_world *world, nook_place place) {
    const nook_settings *settings = &world->settings;
    const nook_contents *contents = &place.slot->contents;
    const uint16_t id = id_at(contents, place.cell);
    const nook_block_light own = block_light(settings, id);
    if (is_closed(own) && !own.emission) return 0;
    unsigned offers[NOOK_FACE_COUNT] = {0},
             any = own.emission ? low_bits(4 * settings->channels) : 0;
    if (!is_closed(own)) gather_offers(world, place, own, offers);
    for (int face = 0; face < NOOK_FACE_COUNT; face++) any |= offers[face];
    const bool falls_freely =
        level_of(offers[NOOK_FACE_POS_Y], NOOK_SUN) == NOOK_MAX_LIGHT && !contents->underground;
    unsigned due = 0;
    for (int channel = 0; any >> 4 * channel; channel++) {
        const nook_block_light block = channel_light(settings, id, channel);
        const int step = channel != NOOK_SUN ? 1 : falls_freely ? 0 : settings->sun_decay;
        int best = 0;
        for (int face = 0; face < NOOK_FACE_COUNT; face++)
            best = larger(best, level_of(offers[face], channel));
        due |= (unsigned)larger(best - step - block.absorption, block.emission) << 4 * channel;
    }
    return due;
}
