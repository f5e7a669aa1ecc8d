// What every step of a bake uses: memory, threads and progress.
#include "job.h"

void *nook_bake_allocate(bake_job *job, size_t count, size_t item_size) {
    return nook_arena_take(&job->arena, count, item_size);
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
    const double share = lesser(job->done + job->span * (double)done / (double)count, 1);
    return nook_report_progress(&job->options.progress, job->callers_mode, share);
}
