// What the benchmarks of the world and its light share.
#ifndef NOOK_TESTS_BENCH_WORLD_COMMON_H
#define NOOK_TESTS_BENCH_WORLD_COMMON_H

#include <nook/nook.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "race.h"
#include "support/random.h"
#include "support/scenes.h"

static inline void must(nook_status status) {
    if (status == NOOK_OK) return;
    fprintf(stderr, "%s\n", nook_status_string(status));
    exit(EXIT_FAILURE);
}

static inline void *must_allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) must(NOOK_ERROR_MEMORY);
    return memory;
}

// The instruction set that the first argument names, or the best one.
static inline nook_simd simd_argument(int argc, char **argv) {
    for (nook_simd simd = NOOK_SIMD_PORTABLE; argc > 1 && simd < NOOK_SIMD_COUNT; simd++)
        if (strcmp(argv[1], nook_simd_name(simd)) == 0) return simd;
    if (argc > 1) must(NOOK_ERROR_SIMD);
    return nook_simd_best();
}

#endif
