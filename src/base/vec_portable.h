// The vector operations on plain numbers. This file defines what each one means: the other sets
// do the same to each of their NOOK_LANES 32-bit lanes. Memory may have any alignment.
#ifndef NOOK_BASE_VEC_PORTABLE_H
#define NOOK_BASE_VEC_PORTABLE_H

#include <math.h>

#define NOOK_TARGET
#include "vec.h"

enum { NOOK_LANES = 1 };
typedef uint32_t vec;

NOOK_INLINE vec vec_splat(uint32_t value) { return value; }
NOOK_INLINE vec vec_lane_numbers(void) { return 0; }

NOOK_INLINE vec vec_load(const void *from) {
    vec a;
    memcpy(&a, from, sizeof a);
    return a;
}
NOOK_INLINE vec vec_load_u16(const void *from) {
    uint16_t a;
    memcpy(&a, from, sizeof a);
    return a;
}
NOOK_INLINE vec vec_load_u8(const void *from) { return *(const uint8_t *)from; }

// The narrow stores keep each lane's low bits.
NOOK_INLINE void vec_store(void *to, vec a) { memcpy(to, &a, sizeof a); }
NOOK_INLINE void vec_store_u16(void *to, vec a) { memcpy(to, &(uint16_t){(uint16_t)a}, 2); }
NOOK_INLINE void vec_store_u8(void *to, vec a) { *(uint8_t *)to = (uint8_t)a; }

NOOK_INLINE vec vec_and(vec a, vec b) { return a & b; }
NOOK_INLINE vec vec_and_not(vec a, vec b) { return a & ~b; }
NOOK_INLINE vec vec_or(vec a, vec b) { return a | b; }
NOOK_INLINE vec vec_xor(vec a, vec b) { return a ^ b; }
NOOK_INLINE vec vec_blend(vec mask, vec set, vec clear) { return (set & mask) | (clear & ~mask); }
NOOK_INLINE vec vec_add(vec a, vec b) { return a + b; }
NOOK_INLINE vec vec_sub(vec a, vec b) { return a - b; }
NOOK_INLINE vec vec_mul(vec a, vec b) { return a * b; }

// A count is 0..31. A lane with any other count in `counts` gets anything.
NOOK_INLINE vec vec_shl(vec a, int count) { return a << count; }
NOOK_INLINE vec vec_shr(vec a, int count) { return a >> count; }
NOOK_INLINE vec vec_shr_each(vec a, vec counts) { return a >> (counts & 31); }

// On each 16-bit half: the greater of two values below 2^15.
NOOK_INLINE vec vec_max_halves(vec a, vec b) {
    return (a >> 16 > b >> 16 ? a : b) >> 16 << 16 | (uint16_t)((uint16_t)a > (uint16_t)b ? a : b);
}

// The position of the highest set bit; anything for zero.
NOOK_INLINE vec vec_highest_bit(vec a) { return (vec)highest_bit(a | 1); }

// Comparisons give a condition for each lane. `vec_greater` is signed.
typedef bool vec_condition;
NOOK_INLINE vec_condition vec_equal(vec a, vec b) { return a == b; }
NOOK_INLINE vec_condition vec_greater(vec a, vec b) { return (int32_t)a > (int32_t)b; }
NOOK_INLINE vec vec_select(vec_condition condition, vec yes, vec no) {
    return condition ? yes : no;
}

// A lane set is an integer with bit i for lane i.
NOOK_INLINE uint32_t vec_nonzero_lanes(vec a) { return a != 0; }
NOOK_INLINE size_t vec_count_lanes(uint32_t lanes) { return lanes; }

// Loads the lanes of a set, and gives zero in the rest. It reads no other lane's memory.
NOOK_INLINE vec vec_load_lanes(const uint32_t *from, uint32_t lanes) { return lanes ? *from : 0; }

// Stores the lanes of a set side by side. What follows them, up to a whole vector, is overwritten.
NOOK_INLINE void vec_store_lanes(uint32_t *to, vec a, uint32_t lanes) {
    (void)lanes;
    *to = a;
}

// Each lane takes the value of the lane before it; the first takes the last of `before`.
NOOK_INLINE vec vec_previous_lanes(vec before, vec a) {
    (void)a;
    return before;
}

// Each lane takes the value of the lane after it; the last takes the first of `after`.
NOOK_INLINE vec vec_next_lanes(vec a, vec after) {
    (void)a;
    return after;
}

// The even lanes of `a`, then those of `b`; and the lanes of `a` from last to first.
NOOK_INLINE vec vec_even_lanes(vec a, vec b) {
    (void)b;
    return a;
}
NOOK_INLINE vec vec_reverse_lanes(vec a) { return a; }

// The 16 bits at each signed offset from `base`, in bytes. Every set uses plain loads: they read
// nothing more, and on many CPUs they are faster than the gather instruction.
NOOK_INLINE vec vec_gather_u16(const void *base, const uint32_t *offsets) {
    return vec_load_u16((const char *)base + (int32_t)offsets[0]);
}

// Each lane's entry of a table. Indices are 0..15.
NOOK_INLINE vec vec_look_up16(const uint32_t table[16], vec indices) { return table[indices]; }

// Lane i of out[k] is words[indices[i] + k].
NOOK_INLINE void vec_gather4(const uint32_t *words, const uint32_t *indices, vec out[4]) {
    memcpy(out, words + indices[0], 4 * sizeof(vec));
}

// Stores lane 0 of each vector, then lane 1 of each, and so on.
NOOK_INLINE void vec_interleave2(void *to, vec a, vec b) { memcpy(to, (vec[]){a, b}, 8); }
NOOK_INLINE void vec_interleave4(void *to, vec a, vec b, vec c, vec d) {
    memcpy(to, (vec[]){a, b, c, d}, 16);
}

// A row is 32 cells of 16 bits. A load takes a `count` of 16 or 32, and zeroes the rest.
typedef struct {
    uint16_t cell[32];
} vec_row;

NOOK_INLINE vec_row row_splat(uint16_t value) {
    vec_row row;
    for (int i = 0; i < 32; i++) row.cell[i] = value;
    return row;
}
NOOK_INLINE vec_row row_load(const uint16_t *from, int count) {
    vec_row row = {{0}};
    memcpy(row.cell, from, count == 32 ? 64 : 32);
    return row;
}
NOOK_INLINE vec_row row_load_u8(const uint8_t *from, int count) {
    vec_row row = {{0}};
    for (int i = 0; i < count; i++) row.cell[i] = from[i];
    return row;
}
NOOK_INLINE void row_store(uint16_t *to, vec_row row) { memcpy(to, row.cell, sizeof row); }
NOOK_INLINE vec_row row_max(vec_row a, vec_row b) {
    for (int i = 0; i < 32; i++) a.cell[i] = a.cell[i] > b.cell[i] ? a.cell[i] : b.cell[i];
    return a;
}

// Each cell takes the value of the one before it; the first takes anything.
NOOK_INLINE vec_row row_previous(vec_row a) {
    vec_row row = a;
    memcpy(row.cell + 1, a.cell, 62);
    return row;
}

// Bit i is set if cell i differs.
NOOK_INLINE uint32_t row_differs(vec_row a, vec_row b) {
    uint32_t bits = 0;
    for (int i = 0; i < 32; i++) bits |= (uint32_t)(a.cell[i] != b.cell[i]) << i;
    return bits;
}

// The same for two lines of 34 bytes. It may read 64, and the other bits are anything.
NOOK_INLINE uint64_t line_differs(const uint8_t *a, const uint8_t *b) {
    uint64_t bits = 0;
    for (int i = 0; i < 34; i++) bits |= (uint64_t)(a[i] != b[i]) << i;
    return bits;
}

// Lanes of floats. Every operation is exactly rounded, so every set gives the same bits.
typedef float vecf;

NOOK_INLINE vecf vecf_splat(float value) { return value; }
NOOK_INLINE vecf vecf_from_bits(vec a) {
    vecf number;
    memcpy(&number, &a, sizeof number);
    return number;
}
NOOK_INLINE vec vecf_bits(vecf a) { return vec_load(&a); }

NOOK_INLINE vecf vecf_add(vecf a, vecf b) { return a + b; }
NOOK_INLINE vecf vecf_sub(vecf a, vecf b) { return a - b; }
NOOK_INLINE vecf vecf_mul(vecf a, vecf b) { return a * b; }
NOOK_INLINE vecf vecf_div(vecf a, vecf b) { return a / b; }
NOOK_INLINE vecf vecf_sqrt(vecf a) { return sqrtf(a); }

// Each gives `b` if the two are equal or either is NaN.
NOOK_INLINE vecf vecf_min(vecf a, vecf b) { return a < b ? a : b; }
NOOK_INLINE vecf vecf_max(vecf a, vecf b) { return a > b ? a : b; }

// False for NaN.
NOOK_INLINE vec_condition vecf_less(vecf a, vecf b) { return a < b; }
NOOK_INLINE vec_condition vecf_at_most(vecf a, vecf b) { return a <= b; }

// From and to signed integers. A float that does not fit gives anything.
NOOK_INLINE vecf vecf_from_int(vec a) { return (float)(int32_t)a; }
NOOK_INLINE vec vecf_truncate(vecf a) { return fabsf(a) < 0x1p31f ? (vec)(int32_t)a : 0; }

NOOK_INLINE vec_condition vec_both(vec_condition a, vec_condition b) { return a && b; }
NOOK_INLINE vec_condition vec_either(vec_condition a, vec_condition b) { return a || b; }
NOOK_INLINE uint32_t vec_true_lanes(vec_condition a) { return a; }

// Signed.
NOOK_INLINE vec vec_min(vec a, vec b) { return vec_greater(a, b) ? b : a; }
NOOK_INLINE vec vec_max(vec a, vec b) { return vec_greater(a, b) ? a : b; }
NOOK_INLINE vec vec_shr_signed(vec a, int count) { return (vec)((int32_t)a >> count); }

// On each 16-bit half, unsigned.
NOOK_INLINE vec vec_max_unsigned_halves(vec a, vec b) { return vec_max_halves(a, b); }

// The 32-bit words at signed `indices` from `words`.
NOOK_INLINE vec vec_gather(const void *words, vec indices) {
    return vec_load((const char *)words + 4 * (ptrdiff_t)(int32_t)indices);
}

#include "lanes.h"

#endif
