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

static void queue_affected(nook_lighter *lighter, nook_world *world, nook_place place, uint8_t was,
                           uint8_t is) {
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        const nook_place next = place_across(world, place, face);
        if (!next.slot) continue;
        const uint8_t has = light_at(&next.slot->contents, next.cell);
        const int sun_step = face == NOOK_FACE_NEG_Y ? 0 : world->settings.sun_decay;
        if (unsettles(has & 15, was & 15, is & 15, sun_step) ||
            unsettles(has >> 4, was >> 4, is >> 4, 1))
            nook_queue_cell(lighter, world, next);
    }
}

static bool write_light(nook_world *world, nook_place place, uint8_t light) {
    assert(!place.slot->fresh);
    nook_contents *contents = &place.slot->contents;
    if (!nook_light_own(&world->settings, contents)) return false;
    contents->light->bytes[place.cell] = light;
    nook_dirty_readers(world, place.slot->node.key, cell_readers(&world->light_reach, place.cell));
    nook_light_compact(&world->settings, contents, place.cell);
    if (!(place.cell >> 5 & 31)) nook_pass_beams_down(world, place.slot, NOOK_BY_EDIT);
    return true;
}

// A level that must fall goes to zero first, and is computed again after the cells that depended on
// it. Otherwise they would hold each other up, and fade only a step at a time.
static uint8_t without_falling_levels(uint8_t was, uint8_t due) {
    return (uint8_t)(((due & 15) < (was & 15) ? 0 : due & 15) |
                     (due >> 4 < was >> 4 ? 0 : due & 0xf0));
}

bool nook_mend_cells(nook_lighter *lighter, nook_world *world) {
    size_t budget = NOOK_BASE_BUDGET + NOOK_BUDGET_PER_EDIT * lighter->queue_end;
    bool enough_memory = true;
    while (lighter->queue_start != lighter->queue_end) {
        const nook_place place = lighter->queue[lighter->queue_start++ % NOOK_QUEUE_CAPACITY];
        if (!budget || !enough_memory) nook_log_stale(world, place.slot, NOOK_BY_EDIT);
        if (place.slot->stale) continue;
        const uint8_t was = light_at(&place.slot->contents, place.cell);
        const uint8_t due = nook_light_due(world, place);
        if (due == was) continue;
        budget--;
        const uint8_t light = without_falling_levels(was, due);
        enough_memory = write_light(world, place, light);
        if (enough_memory) queue_affected(lighter, world, place, was, light);
        if (!enough_memory || light != due) nook_queue_cell(lighter, world, place);
    }
    lighter->queue_start = lighter->queue_end = 0;
    return enough_memory;
}
