// What every suite includes.
#ifndef NOOK_TESTS_TEST_H
#define NOOK_TESTS_TEST_H

#include <nook/nook.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define assert_ok(call) assert_int_equal(call, NOOK_OK)

// How many of a property test's seeded cases to run. Slow builds take a share of them.
#define NOOK_CASES(count) (((count) + NOOK_CASE_DIVISOR - 1) / NOOK_CASE_DIVISOR)

// The instruction sets that this CPU runs, in turn.
static inline nook_simd nook_test_simd(int turn) {
    nook_simd sets[NOOK_SIMD_COUNT] = {NOOK_SIMD_PORTABLE};
    int count = 1;
    for (nook_simd simd = NOOK_SIMD_PORTABLE + 1; simd < NOOK_SIMD_COUNT; simd++)
        if (nook_simd_supported(simd)) sets[count++] = simd;
    return sets[turn % count];
}

#endif
