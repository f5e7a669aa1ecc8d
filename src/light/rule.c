// The rule of light, for one cell.
#include "lighter.h"

static int larger(int a, int b) { return a > b ? a : b; }

static uint8_t light_offered(const nook_world *world, nook_place place, nook_block_light own,
                             int face) {
    const nook_settings *settings = &world->settings;
    const nook_place from = place_across(world, place, face);
    if (!from.slot) {
        if (!faces_sky(&place.slot->contents, face)) return 0;
        const nook_beams *beams = nook_beams_entering(world, place.slot);
        return !beams || beams->rows[place.cell >> 10] >> (place.cell & 31) & 1 ? NOOK_FULL_SUN : 0;
    }
    if (from.slot->fresh && from.slot != place.slot) return 0;
    const uint8_t light = light_at(&from.slot->contents, from.cell);
    if (!light || !settings->sided) return light;
    const nook_block_light block = block_light(settings, id_at(&from.slot->contents, from.cell));
    return lets_out(block, own, face ^ 1) ? light : 0;
}

static void gather_offers(const nook_world *world, nook_place place, nook_block_light own,
                          uint8_t offers[NOOK_FACE_COUNT]) {
    const int cell = place.cell;
    const bool inner = (cell + 1) & 30 && ((cell >> 5) + 1) & 30 && ((cell >> 10) + 1) & 30;
    if (!inner || world->settings.sided) {
        for (int face = 0; face < NOOK_FACE_COUNT; face++)
            offers[face] = light_offered(world, place, own, face);
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        offers[2 * axis] = light_at(&place.slot->contents, cell + cell_stride(axis));
        offers[2 * axis + 1] = light_at(&place.slot->contents, cell - cell_stride(axis));
    }
}

uint8_t nook_light_due(const nook_world *world, nook_place place) {
    const nook_contents *contents = &place.slot->contents;
    const nook_block_light block = block_light(&world->settings, id_at(contents, place.cell));
    if (is_closed(block)) return (uint8_t)(block.emission << 4);
    uint8_t offers[NOOK_FACE_COUNT];
    gather_offers(world, place, block, offers);
    int sun = 0, emissive = 0;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        if (block.stopping_sides >> face & 1) offers[face] = 0;
        sun = larger(sun, offers[face] & 15);
        emissive = larger(emissive, offers[face] >> 4);
    }
    const bool falls_freely =
        (offers[NOOK_FACE_POS_Y] & 15) == NOOK_MAX_LIGHT && !contents->underground;
    if (!falls_freely) sun -= world->settings.sun_decay;
    return (uint8_t)(larger(emissive - 1 - block.absorption, block.emission) << 4 |
                     larger(sun - block.absorption, 0));
}
