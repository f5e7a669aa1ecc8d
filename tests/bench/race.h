// Interleaved timing: machines are noisy, so only figures from one race are compared.
#ifndef NOOK_TESTS_RACE_H
#define NOOK_TESTS_RACE_H

#include <stddef.h>

typedef struct nook_runner {
    const char *name;
    double (*lap)(void *context); // Does the work once, and returns the microseconds that count.
    void *context;
    double time;  // Result: the median lap.
    double ratio; // Result: the median of its lap divided by the first runner's in the same round.
} nook_runner;

double nook_now_us(void);

// Goes through more memory than any cache holds, so that what follows starts cold.
void nook_flush_caches(void);

// Runs each runner in turn, `rounds` times (at most 101).
void nook_race(nook_runner *runners, size_t count, int rounds);

#endif
