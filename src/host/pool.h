// A pool of threads that runs parallel loops, standing in for an engine's job system.
#ifndef NOOK_HOST_POOL_H
#define NOOK_HOST_POOL_H

#include <nook/tasks.h>

enum { NOOK_MAX_THREADS = 256 };

typedef struct nook_pool nook_pool;

// `worker` is below NOOK_MAX_THREADS, and no two calls that run at once have the same.
typedef nook_status nook_pool_task(void *context, size_t index, int worker);

// Called between tasks, on the thread that started the loop.
typedef void nook_pool_progress(size_t done, size_t count);

// `threads` counts the caller's; 0 means one for each core. If the system gives fewer, the pool
// makes do. `progress` may be NULL. Returns NULL if memory runs out.
nook_pool *nook_pool_create(int threads, nook_pool_progress *progress);
void nook_pool_destroy(nook_pool *pool);

// Runs `task` for each index below `count`, and waits. After a failure no more tasks start, and
// its status is returned. One loop at a time.
nook_status nook_pool_for(nook_pool *pool, size_t count, nook_pool_task *task, void *context);

// Passes on the progress of work that is done outside the pool.
void nook_pool_report(const nook_pool *pool, size_t done, size_t count);

// The pool as the hooks that the library's long jobs take. Only the second reports progress.
nook_tasks nook_pool_tasks(nook_pool *pool);
nook_progress nook_pool_progress_hook(nook_pool *pool);

#endif
