// Worker threads, standing in for an engine's job system.
#ifndef SANDBOX_JOBS_H
#define SANDBOX_JOBS_H

#include <nook/nook.h>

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

void start_workers(void);
void stop_workers(void); // Runs and finishes every job first.

void add_job(job *added, bool urgent);

// Finishes those that have run, and returns how many others there are.
int finish_jobs(void);

#endif
