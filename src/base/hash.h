// Hashing points of a grid.
#ifndef NOOK_BASE_HASH_H
#define NOOK_BASE_HASH_H

#include <stdint.h>

// 2^32 over the powers of the root of x^4 = x + 1, which spread points of any shape fairly well.
static const uint32_t spreading_factors[3] = {0xd1b54a33, 0xabc98389, 0x8cb92ba7};

// The high bits are the best.
static inline uint32_t hash_point(int32_t x, int32_t y, int32_t z, const uint32_t factors[3]) {
    return (uint32_t)x * factors[0] + (uint32_t)y * factors[1] + (uint32_t)z * factors[2];
}

#endif
