#include "pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

struct nook_pool {
    nook_pool_progress *progress;
    int wanted, started; // Workers. The first is the caller's thread.
    pthread_t threads[NOOK_MAX_THREADS];

    pthread_mutex_t lock;
    pthread_cond_t wake, idle;
    int numbered;    // Each thread takes the next number as it starts.
    int seats, busy; // How many threads may still join the loop, and how many are in it.
    bool closing;

    nook_pool_task *task;
    void *context;
    size_t count;
    atomic_size_t next;
    _Atomic nook_status status;
};

typedef struct hook_loop {
    nook_task *task;
    void *context;
} hook_loop;

static nook_status run_hook_task(void *context, size_t index, int worker) {
    (void)worker;
    const hook_loop *loop = context;
    loop->task(loop->context, index);
    return NOOK_OK;
}

static void run_tasks(nook_pool *pool, int worker) {
    // The library reports the progress of its own loops.
    const bool reports = worker == 0 && pool->task != run_hook_task;
    while (pool->status == NOOK_OK) {
        const size_t index = pool->next++;
        if (index >= pool->count) break;
        if (reports) nook_pool_report(pool, index, pool->count);
        const nook_status status = pool->task(pool->context, index, worker);
        if (status != NOOK_OK) pool->status = status;
    }
}

static void *serve(void *argument) {
    nook_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    const int worker = ++pool->numbered;
    while (!pool->closing) {
        if (pool->seats == 0) {
            pthread_cond_wait(&pool->wake, &pool->lock);
            continue;
        }
        pool->seats--;
        pool->busy++;
        pthread_mutex_unlock(&pool->lock);
        run_tasks(pool, worker);
        pthread_mutex_lock(&pool->lock);
        if (--pool->busy == 0) pthread_cond_signal(&pool->idle);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

nook_pool *nook_pool_create(int threads, nook_pool_progress *progress) {
    nook_pool *pool = calloc(1, sizeof *pool);
    if (!pool) return NULL;
    const long wanted = threads > 0 ? threads : sysconf(_SC_NPROCESSORS_ONLN);
    pool->wanted = wanted < NOOK_MAX_THREADS ? (int)wanted : NOOK_MAX_THREADS;
    pool->started = 1;
    pool->progress = progress;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->wake, NULL);
    pthread_cond_init(&pool->idle, NULL);
    return pool;
}

void nook_pool_destroy(nook_pool *pool) {
    if (!pool) return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 1; i < pool->started; i++) pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->idle);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

// Threads start when a loop first has work for them, so a small job pays for none.
static void start_threads(nook_pool *pool, size_t count) {
    for (; pool->started < pool->wanted && (size_t)pool->started < count; pool->started++)
        if (pthread_create(&pool->threads[pool->started], NULL, serve, pool) != 0) break;
}

nook_status nook_pool_for(nook_pool *pool, size_t count, nook_pool_task *task, void *context) {
    start_threads(pool, count);
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->next = 0;
    pool->status = NOOK_OK;
    pool->seats = count > 1 ? pool->started - 1 : 0;
    if (pool->seats) pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);

    run_tasks(pool, 0);

    pthread_mutex_lock(&pool->lock);
    pool->seats = 0;
    while (pool->busy) pthread_cond_wait(&pool->idle, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return pool->status;
}

void nook_pool_report(const nook_pool *pool, size_t done, size_t count) {
    if (pool && pool->progress) pool->progress(done, count);
}

static void run_hook_loop(void *pool, size_t count, nook_task *task, void *context) {
    nook_pool_for(pool, count, run_hook_task, &(hook_loop){task, context});
}

nook_tasks nook_pool_tasks(nook_pool *pool) {
    return (nook_tasks){run_hook_loop, pool, pool->wanted};
}

static bool report_share(void *pool, double done) {
    nook_pool_report(pool, (size_t)(1000 * done), 1000);
    return true;
}

nook_progress nook_pool_progress_hook(nook_pool *pool) {
    return (nook_progress){report_share, pool};
}
