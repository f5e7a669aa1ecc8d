// Seeded random numbers that are the same on every machine.
#ifndef NOOK_TESTS_RANDOM_H
#define NOOK_TESTS_RANDOM_H

#include <stdint.h>

// A number in 0..limit-1. Any value of `*state` is a good seed.
static inline int random_below(uint64_t *state, int limit) {
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
    bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return (int)((bits >> 32) * (uint64_t)limit >> 32);
}

#endif
