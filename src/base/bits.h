// Bit tricks on plain integers.
#ifndef NOOK_BASE_BITS_H
#define NOOK_BASE_BITS_H

#include <stdint.h>

// The position of the lowest or highest set bit. `bits` must not be zero.
#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>

// A half at a time, as 32-bit targets have no wider scan.
static inline int lowest_bit(uint64_t bits) {
    unsigned long position;
    const int half = (uint32_t)bits ? 0 : 32;
    _BitScanForward(&position, (uint32_t)(bits >> half));
    return half + (int)position;
}

static inline int highest_bit(uint64_t bits) {
    unsigned long position;
    const int half = bits >> 32 ? 32 : 0;
    _BitScanReverse(&position, (uint32_t)(bits >> half));
    return half + (int)position;
}
#else
static inline int lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
static inline int highest_bit(uint64_t bits) { return 63 ^ __builtin_clzll(bits); }
#endif

// A word whose lowest `count` (0..32) bits are set.
static inline uint32_t low_bits(int count) { return (uint32_t)((UINT64_C(1) << count) - 1); }

#endif
