// Mending light a cell at a time, which is quickest while few cells change.
#include "lighter.h"

// After changing about this many cells, flooding whole chunks would have been quicker.
enum { NOOK_BASE_BUDGET = 1024, NOOK_BUDGET_PER_EDIT = 16 };

void nook_queue_cell(nook_lighter *lighter, nook_world *world, nook_place place) {
    if (!place.slot || place.slot->fresh) return;
    if (lighter->queue_end - lighter->queue_start < NOOK_QUEUE_CAPACITY)
        lighter->queue[lighter->queue_end++ % NOOK_QUEUE_CAPACITY] = place;
    else
        nook_log_stale(world, place.slot, NOOK_BY_EDIT);
}

// Whether a level that a cell `has` may change when its neighbour's goes from `was` to `is`.
static bool unsettles(int has, int was, int is, int step) {
    return is > was ? is - step > has : is < was && has && has <= was - step;
}

static void queue_affected(nook_lighter *lighter, nook_world *world, nook_place place, unsigned was,
                           unsigned is) {
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        const nook_place next = place_across(world, place, face);
        if (!next.slot) continue;
        const unsigned has = levels_in(world, next);
        const int sun_step = face == NOOK_FACE_NEG_Y ? 0 : world->settings.sun_decay;
        bool affected = false;
        for (int channel = 0; (was ^ is) >> 4 * channel; channel++)
            affected |= unsettles(level_of(has, channel), level_of(was, channel),
                                  level_of(is, channel), channel == NOOK_SUN ? sun_step : 1);
        if (affected) nook_queue_cell(lighter, world, next);
    }
}

static bool write_light(nook_world *world, nook_place place, unsigned levels) {
    assert(!place.slot->fresh);
    nook_contents *contents = &place.slot->contents;
    const bool tinted = keeps_color(&world->settings) && is_tinted(levels);
    if (!nook_light_own(&world->settings, contents, tinted)) return false;
    nook_color_array *color = contents->light->color;
    if (color) {
        color->pairs[0][place.cell] = (uint8_t)levels;
        color->pairs[1][place.cell] = (uint8_t)(levels >> 8);
        nook_color_settle(&world->settings, contents->light, 1u << (place.cell >> 10));
    } else {
        contents->light->bytes[place.cell] = (uint8_t)levels;
    }
    nook_dirty_readers(world, place.slot->node.key, cell_readers(&world->light_reach, place.cell));
    nook_light_compact(&world->settings, contents, place.cell);
    if (!(place.cell >> 5 & 31)) nook_pass_beams_down(world, place.slot, NOOK_BY_EDIT);
    return true;
}

bool nook_mend_cells(nook_lighter *lighter, nook_world *world) {
    size_t budget = NOOK_BASE_BUDGET + NOOK_BUDGET_PER_EDIT * lighter->queue_end;
    bool enough_memory = true;
    while (lighter->queue_start != lighter->queue_end) {
        const nook_place place = lighter->queue[lighter->queue_start++ % NOOK_QUEUE_CAPACITY];
        if (!budget || !enough_memory) nook_log_stale(world, place.slot, NOOK_BY_EDIT);
        if (place.slot->stale) continue;
        const unsigned was = levels_in(world, place), due = nook_light_due(world, place);
        if (due == was) continue;
        budget--;
        // A level that must fall goes to zero first, and is computed again after the cells that
        // depended on it. Otherwise they would hold each other up, and fade only a step at a time.
        const unsigned light = due & ~dimmer_channels(due, was);
        enough_memory = write_light(world, place, light);
        if (enough_memory) queue_affected(lighter, world, place, was, light);
        if (!enough_memory || light != due) nook_queue_cell(lighter, world, place);
    }
    lighter->queue_start = lighter->queue_end = 0;
    return enough_memory;
}
