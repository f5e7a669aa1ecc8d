// The depth passes on the CPU. A sweep draws a few maps, and then passes over the samples once for
// all of them. Each sample sums its views in order, so threads cannot change the result.
#include "job.h"

enum { NOOK_GATHER_BLOCKS = 256 }; // For each task.

typedef struct sweep_work {
    const bake_job *job;
    bake_sweep sweep;
    sample_block *blocks;
    size_t count;
} sweep_work;

static void draw_task(void *context, size_t index) {
    const sweep_work *work = context;
    const bake_job *job = work->job;
    job->kernels->draw(&job->scene, &job->sky.views[work->sweep.first + index],
                       work->sweep.maps + index * job->sky.map_words);
}

static void gather_task(void *context, size_t index) {
    const sweep_work *work = context;
    const size_t first = index * NOOK_GATHER_BLOCKS;
    work->job->kernels->gather(&work->sweep, work->blocks + first,
                               at_most(work->count - first, NOOK_GATHER_BLOCKS));
}

nook_status nook_bake_gather_on_cpu(void *maps, const depth_pass *pass) {
    bake_job *job = pass->job;
    const size_t views = job->sky.view_count, width = at_most(nook_bake_loop_width(job), views);
    uint32_t **words = maps;
    if (!*words) *words = nook_bake_allocate(job, width * job->sky.map_words, sizeof **words);
    if (!*words) return NOOK_ERROR_MEMORY;
    for (size_t first = 0; first < views; first += width) {
        const nook_status status = nook_bake_advance(job, first, views);
        if (status != NOOK_OK) return status;
        sweep_work work = {job,
                           {&job->sky, first, at_most(views - first, width), *words},
                           pass->blocks,
                           pass->block_count};
        nook_bake_for(job, work.sweep.count, draw_task, &work);
        nook_bake_for(job, divide_up(work.count, NOOK_GATHER_BLOCKS), gather_task, &work);
    }
    return NOOK_OK;
}
