// Jobs without threads, which a page may only have if its server sends special headers.
#include "../jobs.h"

#include <math.h>

static const double slice_seconds = 0.003;

static worker tools;
static job *waiting;
static int unfinished;

static int run_jobs(double seconds) {
    for (const double end = seconds_now() + seconds; waiting && seconds_now() < end; unfinished--) {
        job *taken = waiting;
        waiting = taken->next;
        taken->run(taken, &tools);
        taken->finish(taken);
        free(taken);
    }
    return unfinished;
}

void start_workers(void) { equip_worker(&tools); }

void stop_workers(void) {
    run_jobs(INFINITY);
    release_worker(&tools);
}

void add_job(job *added, bool urgent) {
    unfinished++;
    queue_job(&waiting, added, urgent);
}

int finish_jobs(void) { return run_jobs(slice_seconds); }
