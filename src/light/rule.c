// The rule of light, for one cell.
#include "../base/vec.h"
#include "lighter.h"

static int larger(int a, int b) { return a > b ? a : b; }

static uint8_t light_offered(const nook_world *world, nook_place place, int face) {
    const nook_settings *settings = &world->settings;
    const nook_place from = place_across(world, place, face);
    if (!from.slot) return missing_light(settings, &place.slot->contents, face);
    if (from.slot->fresh && from.slot != place.slot) return 0;
    const uint8_t light = light_at(&from.slot->contents, from.cell);
    if (!light || !settings->sided) return light;
    const nook_block_light block = block_light(settings, id_at(&from.slot->contents, from.cell));
    return lets_out(block, face ^ 1) ? light : 0;
}

uint8_t nook_light_due(const nook_world *world, nook_place place) {
    const nook_contents *contents = &place.slot->contents;
    const nook_block_light block = block_light(&world->settings, id_at(contents, place.cell));
    if (is_closed(block)) return (uint8_t)(block.emission << 4);
    int sun = 0, emissive = 0;
    bool sun_overhead = false;
    NOOK_UNROLL
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        if (block.stopping_sides >> face & 1) continue;
        const uint8_t light = light_offered(world, place, face);
        sun = larger(sun, light & 15);
        emissive = larger(emissive, light >> 4);
        if (face == NOOK_FACE_POS_Y) sun_overhead = (light & 15) == NOOK_MAX_LIGHT;
    }
    if (!sun_overhead || contents->underground) sun -= world->settings.sun_decay;
    return (uint8_t)(larger(emissive - 1 - block.absorption, block.emission) << 4 |
                     larger(sun - block.absorption, 0));
}
