// Numbers as text, many times faster than printf and whatever the locale. Each call writes at
// `to`, may spoil a few bytes more, and returns the end of what it wrote.
#ifndef NOOK_IO_DECIMAL_H
#define NOOK_IO_DECIMAL_H

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "../base/bits.h"

enum { NOOK_DECIMAL_SIZE = 32 }; // The most that one call touches.

// The eight digits of a number below 10^8, one a byte, the first in the lowest. It halves the
// number three times, doing every division of a round in one multiplication.
static inline uint64_t eight_digits(uint32_t number) {
    const uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    const uint64_t hundreds = fours * 5243 >> 19 & UINT64_C(0x0000007f0000007f);
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = twos * 103 >> 10 & UINT64_C(0x000f000f000f000f);
    return tens | (twos - 10 * tens) << 8;
}

// Writes the last `count` (1..8) of eight digits.
static inline char *put_digits(char *to, uint64_t digits, int count) {
    const uint64_t text = (digits | UINT64_C(0x3030303030303030)) >> 8 * (8 - count);
    for (int i = 0; i < 8; i++) to[i] = (char)(text >> 8 * i);
    return to + count;
}

static inline char *put_whole(char *to, uint32_t number) {
    enum { EIGHT_DIGITS = 100000000 };
    const uint64_t first = eight_digits(number < EIGHT_DIGITS ? number : number / EIGHT_DIGITS);
    to = put_digits(to, first, 8 - lowest_bit(first | UINT64_C(1) << 56) / 8);
    return number < EIGHT_DIGITS ? to : put_digits(to, eight_digits(number % EIGHT_DIGITS), 8);
}

// Writes enough digits to read the same float back. What is not finite becomes 0.
static inline char *put_float(char *to, float value) {
    *to = '-';
    to += value < 0;
    const float size = isfinite(value) ? fabsf(value) : 0;
    double power = 1;
    for (int decimals = 0; decimals <= 8 && size * power < 4e9; decimals++, power *= 10) {
        const uint32_t scaled = (uint32_t)(size * power + 0.5 - 1e-9);
        if (decimals == 0 && (float)scaled == size) return put_whole(to, scaled);
        if ((float)(scaled / power) != size) continue;
        to = put_whole(to, scaled / (uint32_t)power);
        *to++ = '.';
        return put_digits(to, eight_digits(scaled % (uint32_t)power), decimals);
    }
    const int exponent = (int)floorf(log10f(size)) - 8;
    return to + snprintf(to, NOOK_DECIMAL_SIZE - 1, "%.0fe%d", size / pow(10, exponent), exponent);
}

#endif
