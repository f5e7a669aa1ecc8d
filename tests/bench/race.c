#include "race.h"

#include <assert.h>
#include <stdlib.h>
#include <time.h>

enum { NOOK_MAX_ROUNDS = 101, NOOK_MAX_RUNNERS = 32 };

double nook_now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

void nook_flush_caches(void) {
    static volatile char ballast[256 << 20];
    for (size_t i = 0; i < sizeof ballast; i += 64) ballast[i]++;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, ascending);
    return values[count / 2];
}

void nook_race(nook_runner *runners, size_t count, int rounds) {
    assert(count <= NOOK_MAX_RUNNERS && rounds <= NOOK_MAX_ROUNDS);
    double times[NOOK_MAX_RUNNERS][NOOK_MAX_ROUNDS], ratios[NOOK_MAX_RUNNERS][NOOK_MAX_ROUNDS];
    for (int round = 0; round < rounds; round++)
        for (size_t i = 0; i < count; i++) {
            times[i][round] = runners[i].lap(runners[i].context);
            ratios[i][round] = times[i][round] / times[0][round];
        }
    for (size_t i = 0; i < count; i++) {
        runners[i].time = median(times[i], rounds);
        runners[i].ratio = median(ratios[i], rounds);
    }
}
