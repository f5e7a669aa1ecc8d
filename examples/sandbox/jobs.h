// Worker threads, standing in for an engine's job system.
#ifndef SANDBOX_JOBS_H
#define SANDBOX_JOBS_H

#include "sandbox.h"

// What each thread has for its own.
typedef struct worker {
    nook_mesher *mesher;
    nook_lighter *lighter;
    nook_downsampler *downsampler;
    uint16_t ids[NOOK_CHUNK_CELLS];
} worker;

// The start of a larger struct, from malloc.
typedef struct job {
    void (*run)(struct job *self, worker *tools); // On a worker.
    void (*finish)(struct job *self);             // Then in finish_jobs(), which frees it.
    struct job *next;
} job;

static inline void equip_worker(worker *tools) {
    tools->mesher = must_have(nook_mesher_create(NULL));
    tools->lighter = must_have(nook_lighter_create(NULL));
    tools->downsampler = must_have(nook_downsampler_create(NULL));
}

static inline void release_worker(worker *tools) {
    nook_downsampler_destroy(tools->downsampler);
    nook_lighter_destroy(tools->lighter);
    nook_mesher_destroy(tools->mesher);
}

static inline void queue_job(job **queue, job *added, bool urgent) {
    while (*queue && !urgent) queue = &(*queue)->next;
    added->next = *queue;
    *queue = added;
}

void start_workers(void);
void stop_workers(void); // Runs and finishes every job first.

void add_job(job *added, bool urgent);

// Finishes those that have run, and returns how many others there are.
int finish_jobs(void);

#endif
