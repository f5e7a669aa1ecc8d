// The vector operations in WebAssembly's 128-bit SIMD. vec_portable.h describes them.
#ifndef NOOK_BASE_VEC_WASM128_H
#define NOOK_BASE_VEC_WASM128_H

#include <wasm_simd128.h>

#define NOOK_TARGET
#include "vec.h"

enum { NOOK_LANES = 4 };
typedef v128_t vec;

NOOK_INLINE vec vec_splat(uint32_t value) { return wasm_i32x4_splat((int32_t)value); }
NOOK_INLINE vec vec_lane_numbers(void) { return wasm_i32x4_const(0, 1, 2, 3); }

NOOK_INLINE vec vec_load(const void *from) { return wasm_v128_load(from); }
NOOK_INLINE vec vec_load_u16(const void *from) { return wasm_u32x4_load16x4(from); }
NOOK_INLINE vec vec_load_u8(const void *from) {
    return wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(from)));
}

NOOK_INLINE void vec_store(void *to, vec a) { wasm_v128_store(to, a); }
NOOK_INLINE void vec_store_u16(void *to, vec a) {
    wasm_v128_store64_lane(to, wasm_i16x8_shuffle(a, a, 0, 2, 4, 6, 0, 2, 4, 6), 0);
}
NOOK_INLINE void vec_store_u8(void *to, vec a) {
    wasm_v128_store32_lane(to, wasm_i8x16_swizzle(a, vec_splat(0x0c080400)), 0);
}

NOOK_INLINE vec vec_and(vec a, vec b) { return wasm_v128_and(a, b); }
NOOK_INLINE vec vec_and_not(vec a, vec b) { return wasm_v128_andnot(a, b); }
NOOK_INLINE vec vec_or(vec a, vec b) { return wasm_v128_or(a, b); }
NOOK_INLINE vec vec_xor(vec a, vec b) { return wasm_v128_xor(a, b); }
NOOK_INLINE vec vec_blend(vec mask, vec set, vec clear) {
    return wasm_v128_bitselect(set, clear, mask);
}
NOOK_INLINE vec vec_add(vec a, vec b) { return wasm_i32x4_add(a, b); }
NOOK_INLINE vec vec_sub(vec a, vec b) { return wasm_i32x4_sub(a, b); }
NOOK_INLINE vec vec_mul(vec a, vec b) { return wasm_i32x4_mul(a, b); }

NOOK_INLINE vec vec_shl(vec a, int count) { return wasm_i32x4_shl(a, (uint8_t)count); }
NOOK_INLINE vec vec_shr(vec a, int count) { return wasm_u32x4_shr(a, (uint8_t)count); }

// No instruction shifts lanes by different counts, so each bit of the count takes one step.
NOOK_INLINE vec vec_shr_each(vec a, vec counts) {
    NOOK_UNROLL
    for (int bit = 0; bit < 5; bit++)
        a = vec_blend(wasm_i32x4_shr(vec_shl(counts, 31 - bit), 31), vec_shr(a, 1 << bit), a);
    return a;
}

NOOK_INLINE vec vec_max_halves(vec a, vec b) { return wasm_u16x8_max(a, b); }

// Reads a float's exponent. Clearing the second bit stops rounding from raising it, and a set
// sign bit makes it large enough to be cut to 31.
NOOK_INLINE vec vec_highest_bit(vec a) {
    const vec as_float = wasm_f32x4_convert_i32x4(vec_and_not(a, vec_shr(a, 1)));
    return wasm_i32x4_min(vec_sub(vec_shr(as_float, 23), vec_splat(127)), vec_splat(31));
}

typedef vec vec_condition;
NOOK_INLINE vec_condition vec_equal(vec a, vec b) { return wasm_i32x4_eq(a, b); }
NOOK_INLINE vec_condition vec_greater(vec a, vec b) { return wasm_i32x4_gt(a, b); }

NOOK_INLINE uint32_t vec_nonzero_lanes(vec a) {
    return 15 ^ (uint32_t)wasm_i32x4_bitmask(vec_equal(a, vec_splat(0)));
}

NOOK_INLINE vec pick_bytes(vec a, vec indices) { return wasm_i8x16_swizzle(a, indices); }
NOOK_INLINE vec zip_low(vec a, vec b) { return wasm_i32x4_shuffle(a, b, 0, 4, 1, 5); }
NOOK_INLINE vec zip_high(vec a, vec b) { return wasm_i32x4_shuffle(a, b, 2, 6, 3, 7); }
NOOK_INLINE vec previous_halves(vec before, vec a) {
    return wasm_i16x8_shuffle(before, a, 7, 8, 9, 10, 11, 12, 13, 14);
}
NOOK_INLINE vec vec_max_unsigned_halves(vec a, vec b) { return vec_max_halves(a, b); }

#include "vec_128.h"
#include "vec_pick.h"

NOOK_INLINE vec vec_previous_lanes(vec before, vec a) {
    return wasm_i32x4_shuffle(before, a, 3, 4, 5, 6);
}
NOOK_INLINE vec vec_next_lanes(vec a, vec after) {
    return wasm_i32x4_shuffle(a, after, 1, 2, 3, 4);
}
NOOK_INLINE vec vec_even_lanes(vec a, vec b) { return wasm_i32x4_shuffle(a, b, 0, 2, 4, 6); }
NOOK_INLINE vec vec_reverse_lanes(vec a) { return wasm_i32x4_shuffle(a, a, 3, 2, 1, 0); }

NOOK_INLINE vec vec_gather_u16(const void *base, const uint32_t *offsets) {
    return wasm_i32x4_make(load_u16_at(base, offsets[0]), load_u16_at(base, offsets[1]),
                           load_u16_at(base, offsets[2]), load_u16_at(base, offsets[3]));
}

// Each quarter of the table gives zero for the indices outside it.
NOOK_INLINE vec vec_look_up16(const uint32_t table[16], vec indices) {
    vec bytes = bytes_of_words(indices), found = vec_splat(0);
    NOOK_UNROLL
    for (int i = 0; i < 16; i += 4) {
        found = vec_or(found, pick_bytes(vec_load(table + i), bytes));
        bytes = wasm_i8x16_sub(bytes, wasm_i8x16_splat(16));
    }
    return found;
}

NOOK_INLINE vec_row row_load_u8(const uint8_t *from, int count) {
    const vec zero = vec_splat(0);
    return (vec_row){wasm_u16x8_load8x8(from), wasm_u16x8_load8x8(from + 8),
                     count == 32 ? wasm_u16x8_load8x8(from + 16) : zero,
                     count == 32 ? wasm_u16x8_load8x8(from + 24) : zero};
}

NOOK_INLINE uint32_t wasm128_true_bytes(vec a) { return (uint32_t)wasm_i8x16_bitmask(a); }

NOOK_INLINE uint32_t row_differs(vec_row x, vec_row y) {
    const vec low = wasm_i8x16_narrow_i16x8(wasm_i16x8_eq(x.a, y.a), wasm_i16x8_eq(x.b, y.b));
    const vec high = wasm_i8x16_narrow_i16x8(wasm_i16x8_eq(x.c, y.c), wasm_i16x8_eq(x.d, y.d));
    return ~(wasm128_true_bytes(low) | wasm128_true_bytes(high) << 16);
}

NOOK_INLINE uint64_t line_differs(const uint8_t *a, const uint8_t *b) {
    uint64_t equal = 0;
    for (int i = 0; i < 48; i += 16)
        equal |= (uint64_t)wasm128_true_bytes(wasm_i8x16_eq(vec_load(a + i), vec_load(b + i))) << i;
    return ~equal;
}

typedef v128_t vecf;

NOOK_INLINE vecf vecf_splat(float value) { return wasm_f32x4_splat(value); }
NOOK_INLINE vecf vecf_from_bits(vec a) { return a; }
NOOK_INLINE vec vecf_bits(vecf a) { return a; }

NOOK_INLINE vecf vecf_add(vecf a, vecf b) { return wasm_f32x4_add(a, b); }
NOOK_INLINE vecf vecf_sub(vecf a, vecf b) { return wasm_f32x4_sub(a, b); }
NOOK_INLINE vecf vecf_mul(vecf a, vecf b) { return wasm_f32x4_mul(a, b); }
NOOK_INLINE vecf vecf_div(vecf a, vecf b) { return wasm_f32x4_div(a, b); }
NOOK_INLINE vecf vecf_sqrt(vecf a) { return wasm_f32x4_sqrt(a); }

// These give their first operand for a tie or a NaN.
NOOK_INLINE vecf vecf_min(vecf a, vecf b) { return wasm_f32x4_pmin(b, a); }
NOOK_INLINE vecf vecf_max(vecf a, vecf b) { return wasm_f32x4_pmax(b, a); }

NOOK_INLINE vec_condition vecf_less(vecf a, vecf b) { return wasm_f32x4_lt(a, b); }
NOOK_INLINE vec_condition vecf_at_most(vecf a, vecf b) { return wasm_f32x4_le(a, b); }

NOOK_INLINE vecf vecf_from_int(vec a) { return wasm_f32x4_convert_i32x4(a); }
NOOK_INLINE vec vecf_truncate(vecf a) { return wasm_i32x4_trunc_sat_f32x4(a); }

NOOK_INLINE uint32_t vec_true_lanes(vec_condition a) { return (uint32_t)wasm_i32x4_bitmask(a); }

NOOK_INLINE vec vec_min(vec a, vec b) { return wasm_i32x4_min(a, b); }
NOOK_INLINE vec vec_max(vec a, vec b) { return wasm_i32x4_max(a, b); }
NOOK_INLINE vec vec_shr_signed(vec a, int count) { return wasm_i32x4_shr(a, (uint8_t)count); }

NOOK_INLINE vec vec_gather(const void *words, vec indices) {
    return wasm_u32x4_make(load_word_at(words, wasm_i32x4_extract_lane(indices, 0)),
                           load_word_at(words, wasm_i32x4_extract_lane(indices, 1)),
                           load_word_at(words, wasm_i32x4_extract_lane(indices, 2)),
                           load_word_at(words, wasm_i32x4_extract_lane(indices, 3)));
}

#include "lanes.h"

#endif
