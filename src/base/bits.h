// Bit tricks on plain integers.
#ifndef NOOK_BASE_BITS_H
#define NOOK_BASE_BITS_H

#include <stdint.h>

// The position of the lowest or highest set bit. `bits` must not be zero.
#ifdef _MSC_VER
#include <intrin.h>

static inline int lowest_bit(uint64_t bits) {
    unsigned long position;
    _BitScanForward64(&position, bits);
    return (int)position;
}

static inline int highest_bit(uint64_t bits) {
    unsigned long position;
    _BitScanReverse64(&position, bits);
    return (int)position;
}
#else
static inline int lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
static inline int highest_bit(uint64_t bits) { return 63 ^ __builtin_clzll(bits); }
#endif

// Compilers know this idiom, and use one instruction where the target has it.
static inline int count_bits(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555u;
    bits = (bits & 0x33333333u) + (bits >> 2 & 0x33333333u);
    return (int)(((bits + (bits >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24);
}

// A word whose lowest `count` (0..32) bits are set.
static inline uint32_t low_bits(int count) { return (uint32_t)((UINT64_C(1) << count) - 1); }

#endif
