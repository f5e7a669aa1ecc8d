// The depth passes on the CPU. A sweep draws a few maps, and then passes over the samples once for
// all of them. Each sample sums its views in order, so threads cannot change the result.
#include "job.h"

enum { NOOK_GATHER_BLOCKS = 128 }; // For each task.

// One loop draws a sweep and gathers the one before it. The long tasks of drawing come first, so
// that the threads finish together.
typedef struct sweep_loop {
    const depth_pass *pass;
    bake_sweep drawn, gathered;
} sweep_loop;

static void sweep_task(void *context, size_t index) {
    const sweep_loop *loop = context;
    const depth_pass *pass = loop->pass;
    const nook_bake_kernels *kernels = pass->job->kernels;
    if (index < loop->drawn.count) {
        kernels->draw(pass->scene, pass->sky, loop->drawn.first + index,
                      loop->drawn.maps + index * pass->sky->map_words);
    } else {
        const size_t first = (index - loop->drawn.count) * NOOK_GATHER_BLOCKS;
        kernels->gather(&loop->gathered, pass->blocks + first,
                        at_most(pass->block_count - first, NOOK_GATHER_BLOCKS));
    }
}

nook_status nook_bake_gather_on_cpu(void *maps, const depth_pass *pass) {
    bake_job *job = pass->job;
    const size_t views = pass->sky->view_count, width = at_most(nook_bake_loop_width(job), views);
    const size_t sweep_words = width * pass->sky->map_words;
    uint32_t **words = maps;
    if (!*words) *words = nook_bake_allocate(job, 2 * sweep_words, sizeof **words);
    if (!*words) return NOOK_ERROR_MEMORY;

    sweep_loop loop = {
        pass, {pass->sky, .maps = *words}, {pass->sky, .maps = *words + sweep_words}};
    while (loop.gathered.first + loop.gathered.count < views) {
        const size_t first = loop.drawn.first + loop.drawn.count;
        const nook_status status = nook_bake_advance(job, loop.drawn.first, views);
        if (status != NOOK_OK) return status;
        const bake_sweep next = {pass->sky, first, at_most(views - first, width),
                                 loop.gathered.maps};
        loop = (sweep_loop){pass, next, loop.drawn};
        const size_t gathers =
            loop.gathered.count ? divide_up(pass->block_count, NOOK_GATHER_BLOCKS) : 0;
        nook_bake_for(job, next.count + gathers, sweep_task, &loop);
    }
    return NOOK_OK;
}
