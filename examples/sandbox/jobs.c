#include "jobs.h"

#include <pthread.h>
#include <unistd.h>

enum { MAX_WORKERS = 8 };

static pthread_t threads[MAX_WORKERS];
static int thread_count, unfinished;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // Guards the rest.
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static job *waiting, *done;
static bool stopping;

// Hands in a job, if there is one, and waits for the next. Gives NULL when it is time to stop.
static job *exchange(job *ran) {
    pthread_mutex_lock(&lock);
    if (ran) ran->next = done, done = ran;
    while (!waiting && !stopping) pthread_cond_wait(&changed, &lock);
    job *taken = waiting;
    if (taken) waiting = taken->next;
    pthread_mutex_unlock(&lock);
    return taken;
}

static void *work(void *unused) {
    worker tools;
    equip_worker(&tools);
    for (job *taken = NULL; (taken = exchange(taken)) != NULL;) taken->run(taken, &tools);
    release_worker(&tools);
    return unused;
}

void start_workers(void) {
    stopping = false;
    do {
        if (pthread_create(&threads[thread_count++], NULL, work, NULL) != 0)
            fail("threads", "none could be started");
    } while (thread_count < MAX_WORKERS && thread_count < sysconf(_SC_NPROCESSORS_ONLN));
}

void stop_workers(void) {
    pthread_mutex_lock(&lock);
    stopping = true;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    while (thread_count) pthread_join(threads[--thread_count], NULL);
    finish_jobs();
}

void add_job(job *added, bool urgent) {
    unfinished++;
    pthread_mutex_lock(&lock);
    queue_job(&waiting, added, urgent);
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);
}

int finish_jobs(void) {
    pthread_mutex_lock(&lock);
    job *ran = done;
    done = NULL;
    pthread_mutex_unlock(&lock);
    for (job *next; ran; ran = next, unfinished--) {
        next = ran->next;
        ran->finish(ran);
        free(ran);
    }
    return unfinished;
}
