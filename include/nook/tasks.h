/** How a long job runs on the engine's threads, and tells it how far it has come. */
#ifndef NOOK_TASKS_H
#define NOOK_TASKS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void nook_task(void *context, size_t index);

/** The engine's job system. All zero runs everything on the calling thread. A job's result does
 *  not depend on it. */
typedef struct nook_tasks {
    /** Calls `task(context, i)` once for each i below `count`, in any order and on any threads, and
     *  returns when all have. Tasks never block or allocate, and most take under a millisecond. */
    void (*parallel_for)(void *user, size_t count, nook_task *task, void *context);
    void *user;
    int threads; /**< How many tasks can run at once, as a hint for sizing the loops. May be 0. */
} nook_tasks;

/** All zero reports nothing. */
typedef struct nook_progress {
    /** Called on the job's own thread as `done` rises from 0 to 1. Returning false ends the job
     *  with NOOK_ERROR_CANCELLED. */
    bool (*report)(void *user, double done);
    void *user;
} nook_progress;

#ifdef __cplusplus
}
#endif

#endif
