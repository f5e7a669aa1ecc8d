// The lighter's life, and following the world's log.
#include <string.h>

#include "../base/memory.h"
#include "../world/snapshot.h"
#include "lighter.h"

// A dimmer lamp reaches so few cells that mending them one by one is quicker.
enum { NOOK_BRIGHT_LAMP = 5 };

static bool add_helpers(nook_lighter *lighter) {
    enum { NOOK_USUAL_THREADS = 8 };
    const nook_tasks *tasks = &lighter->options.tasks;
    const size_t threads = tasks->threads > 0 ? (size_t)tasks->threads : NOOK_USUAL_THREADS;
    while (tasks->parallel_for && lighter->helper_count + 1 < threads &&
           lighter->helper_count < NOOK_MAX_HELPERS) {
        nook_flooder *helper = nook_allocate_aligned(&lighter->options.allocator, sizeof *helper);
        if (!helper) return false;
        memset(helper, 0, sizeof *helper);
        helper->kernels = lighter->own.kernels;
        lighter->helpers[lighter->helper_count++] = helper;
    }
    return true;
}

nook_lighter *nook_lighter_create(const nook_lighter_options *options) {
    static const nook_light_kernels *const kernels[] = NOOK_KERNELS(nook_light_kernels);
    const nook_lighter_options chosen = options ? *options : (nook_lighter_options){0};
    nook_simd simd;
    if (!nook_allocator_valid(&chosen.allocator)) return NULL;
    if (nook_simd_resolve(chosen.simd, &simd) != NOOK_OK) return NULL;

    nook_lighter *lighter = nook_allocate_aligned(&chosen.allocator, sizeof *lighter);
    if (!lighter) return NULL;
    memset(lighter, 0, offsetof(nook_lighter, queue));
    lighter->options = chosen;
    lighter->own.kernels = kernels[simd];
    nook_lamp_init(&lighter->own.window);
    if (add_helpers(lighter)) return lighter;
    nook_lighter_destroy(lighter);
    return NULL;
}

void nook_lighter_destroy(nook_lighter *lighter) {
    if (!lighter) return;
    const nook_allocator allocator = lighter->options.allocator;
    for (size_t i = 0; i < lighter->helper_count; i++)
        nook_release_aligned(&allocator, lighter->helpers[i], sizeof(nook_flooder));
    nook_release_aligned(&allocator, lighter, sizeof *lighter);
}

static unsigned bright_channels(unsigned emission) {
    unsigned channels = 0;
    for (int channel = 1; emission >> 4 * channel; channel++)
        channels |= (unsigned)(level_of(emission, channel) >= NOOK_BRIGHT_LAMP) << channel;
    return channels;
}

// Only lamps take long enough to count against the budget.
static nook_status follow_log(nook_lighter *lighter, nook_world *world) {
    nook_status status = NOOK_OK;
    while (world->log_count && status == NOOK_OK) {
        const nook_light_edit edit = world->log[world->log_count - 1];
        const nook_place place = {edit.slot, edit.cell};
        const unsigned bright = bright_channels(edit.emission);
        if (bright && !edit.slot->stale) {
            if (!nook_may_go_on(lighter, world)) {
                status = NOOK_ERROR_CANCELLED;
                break;
            }
            if (!nook_mend_lamp(lighter, world, place, bright,
                                world->log_count == 1 && !lighter->queue_end))
                status = NOOK_ERROR_MEMORY;
            lighter->mended++;
        }
        assert(edit.slot->logged && !edit.slot->fresh);
        world->log_count--;
        edit.slot->logged--;
        note_lit(world, edit.slot);
        if (nook_light_due(world, place) != levels_in(world, place))
            nook_queue_cell(lighter, world, place);
        for (int face = 0; edit.sided && face < NOOK_FACE_COUNT; face++)
            nook_queue_cell(lighter, world, place_across(world, place, face));
    }
    return !lighter->queue_end || nook_mend_cells(lighter, world) ? status : NOOK_ERROR_MEMORY;
}

nook_status nook_light_update(nook_lighter *lighter, nook_world *world) {
    if (!lighter || !world) return NOOK_ERROR_ARGUMENT;
    if (!world->settings.light) return NOOK_ERROR_NO_LIGHT;
    if (pointer_peek(&world->released)) nook_snapshots_collect(world); // That may save copies.
    assert(!lighter->queue_start && !lighter->queue_end);
    lighter->mended = 0;
    lighter->done = 0;
    nook_status status = world->log_count ? follow_log(lighter, world) : NOOK_OK;
    if (world->unlit[NOOK_BY_EDIT].count && status == NOOK_OK)
        status = nook_mend_chunks(lighter, world, NOOK_BY_EDIT);
    if (world->unlit[NOOK_BY_LOAD].count && status == NOOK_OK)
        status = nook_mend_chunks(lighter, world, NOOK_BY_LOAD);
    return status;
}
