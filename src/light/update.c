// The lighter's life, and following the world's log.
#include <string.h>

#include "../base/memory.h"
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

static bool follow_log(nook_lighter *lighter, nook_world *world) {
    bool enough_memory = true;
    for (size_t i = 0; i < world->log_count; i++) {
        const nook_light_edit edit = world->log[i];
        const nook_place place = {edit.slot, edit.cell};
        edit.slot->logged--;
        if (edit.emission >= NOOK_BRIGHT_LAMP && !edit.slot->stale)
            enough_memory &= nook_mend_lamp(lighter, world, place, world->log_count == 1);
        if (nook_light_due(world, place) != light_at(&edit.slot->contents, edit.cell))
            nook_queue_cell(lighter, world, place);
        for (int face = 0; edit.sided && face < NOOK_FACE_COUNT; face++)
            nook_queue_cell(lighter, world, place_across(world, place, face));
    }
    world->log_count = 0;
    return (!lighter->queue_end || nook_mend_cells(lighter, world)) && enough_memory;
}

static nook_status mend_any_chunks(nook_lighter *lighter, nook_world *world) {
    return world->unlit_count ? nook_mend_chunks(lighter, world) : NOOK_OK;
}

nook_status nook_light_update(nook_lighter *lighter, nook_world *world) {
    if (!lighter || !world) return NOOK_ERROR_ARGUMENT;
    if (!world->settings.light) return NOOK_ERROR_NO_LIGHT;
    if (pointer_peek(&world->released)) nook_snapshots_collect(world); // That may save copies.
    lighter->mended = 0;
    lighter->done = 0;
    // Chunks go first, since the log can be followed only where none is fresh.
    const nook_status status = mend_any_chunks(lighter, world);
    if (status != NOOK_OK || !world->log_count) return status;
    return follow_log(lighter, world) ? mend_any_chunks(lighter, world) : NOOK_ERROR_MEMORY;
}
