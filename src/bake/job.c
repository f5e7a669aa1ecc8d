// What every step of a bake uses: memory, threads and progress.
#include "job.h"

#include "../base/memory.h"

typedef struct held_memory {
    void *memory;
    size_t size;
} held_memory;

void *nook_bake_allocate(bake_job *job, size_t count, size_t item_size) {
    const nook_allocator *allocator = &job->options.allocator;
    if (count > SIZE_MAX / 2 / item_size) return NULL;
    held_memory *held = nook_list_reserve(allocator, &job->held, 1, sizeof *held);
    if (!held) return NULL;
    *held = (held_memory){nook_allocate_aligned(allocator, count * item_size), count * item_size};
    job->held.count++;
    return held->memory;
}

void nook_bake_release_all(bake_job *job) {
    const held_memory *held = job->held.items;
    for (size_t i = 0; i < job->held.count; i++)
        nook_release_aligned(&job->options.allocator, held[i].memory, held[i].size);
    nook_list_release(&job->options.allocator, &job->held);
}

typedef struct bound_task {
    nook_task *task;
    void *context;
} bound_task;

// Each of the engine's threads has a floating-point mode of its own.
static void run_in_default_mode(void *context, size_t index) {
    const bound_task *bound = context;
    const nook_float_mode threads_mode = nook_float_mode_reset();
    bound->task(bound->context, index);
    nook_float_mode_restore(threads_mode);
}

void nook_bake_for(const bake_job *job, size_t count, nook_task *task, void *context) {
    const nook_tasks *tasks = &job->options.tasks;
    if (!tasks->parallel_for || count <= 1) {
        for (size_t i = 0; i < count; i++) task(context, i);
        return;
    }
    nook_float_mode_restore(job->callers_mode);
    tasks->parallel_for(tasks->user, count, run_in_default_mode, &(bound_task){task, context});
    nook_float_mode_reset();
}

size_t nook_bake_loop_width(const bake_job *job) {
    enum { LEAST = 8, MOST = 32 };
    const size_t threads = job->options.tasks.threads > 1 ? (size_t)job->options.tasks.threads : 1;
    return at_most(divide_up(LEAST, threads) * threads, MOST);
}

nook_status nook_bake_advance(const bake_job *job, size_t done, size_t count) {
    const nook_progress *progress = &job->options.progress;
    if (!progress->report) return NOOK_OK;
    const double share = lesser(job->done + job->span * (double)done / (double)count, 1);
    nook_float_mode_restore(job->callers_mode);
    const bool go_on = progress->report(progress->user, share);
    nook_float_mode_reset();
    return go_on ? NOOK_OK : NOOK_ERROR_CANCELLED;
}
