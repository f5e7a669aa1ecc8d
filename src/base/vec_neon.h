// The vector operations in NEON, which every AArch64 has. vec_portable.h describes them.
#ifndef NOOK_BASE_VEC_NEON_H
#define NOOK_BASE_VEC_NEON_H

#include <arm_neon.h>

#define NOOK_TARGET
#include "vec.h"

enum { NOOK_LANES = 4 };
typedef uint32x4_t vec;

NOOK_INLINE vec vec_splat(uint32_t value) { return vdupq_n_u32(value); }
NOOK_INLINE vec vec_lane_numbers(void) {
    static const uint32_t numbers[4] = {0, 1, 2, 3};
    return vld1q_u32(numbers);
}

// Memory is read and written as bytes, since wider intrinsics may assume alignment.
NOOK_INLINE vec vec_load(const void *from) { return vreinterpretq_u32_u8(vld1q_u8(from)); }
NOOK_INLINE vec vec_load_u16(const void *from) {
    return vmovl_u16(vreinterpret_u16_u8(vld1_u8(from)));
}
NOOK_INLINE vec vec_load_u8(const void *from) {
    uint32_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    return vmovl_u16(vget_low_u16(vmovl_u8(vreinterpret_u8_u32(vdup_n_u32(bytes)))));
}

NOOK_INLINE void vec_store(void *to, vec a) { vst1q_u8(to, vreinterpretq_u8_u32(a)); }
NOOK_INLINE void vec_store_u16(void *to, vec a) { vst1_u8(to, vreinterpret_u8_u16(vmovn_u32(a))); }
NOOK_INLINE void vec_store_u8(void *to, vec a) {
    const uint8x8_t halves = vreinterpret_u8_u16(vmovn_u32(a));
    const uint32_t bytes = vget_lane_u32(vreinterpret_u32_u8(vuzp1_u8(halves, halves)), 0);
    memcpy(to, &bytes, sizeof bytes);
}

NOOK_INLINE vec vec_and(vec a, vec b) { return vandq_u32(a, b); }
NOOK_INLINE vec vec_and_not(vec a, vec b) { return vbicq_u32(a, b); }
NOOK_INLINE vec vec_or(vec a, vec b) { return vorrq_u32(a, b); }
NOOK_INLINE vec vec_xor(vec a, vec b) { return veorq_u32(a, b); }
NOOK_INLINE vec vec_blend(vec mask, vec set, vec clear) { return vbslq_u32(mask, set, clear); }
NOOK_INLINE vec vec_add(vec a, vec b) { return vaddq_u32(a, b); }
NOOK_INLINE vec vec_sub(vec a, vec b) { return vsubq_u32(a, b); }
NOOK_INLINE vec vec_mul(vec a, vec b) { return vmulq_u32(a, b); }

NOOK_INLINE int32x4_t neon_signed(vec a) { return vreinterpretq_s32_u32(a); }
NOOK_INLINE uint16x8_t neon_halves(vec a) { return vreinterpretq_u16_u32(a); }
NOOK_INLINE vec neon_words(uint16x8_t a) { return vreinterpretq_u32_u16(a); }

// The shifts that take a variable go right for a negative count.
NOOK_INLINE vec vec_shl(vec a, int count) { return vshlq_u32(a, vdupq_n_s32(count)); }
NOOK_INLINE vec vec_shr(vec a, int count) { return vshlq_u32(a, vdupq_n_s32(-count)); }
NOOK_INLINE vec vec_shr_each(vec a, vec counts) {
    return vshlq_u32(a, vnegq_s32(neon_signed(counts)));
}

NOOK_INLINE vec vec_max_halves(vec a, vec b) {
    return neon_words(vmaxq_u16(neon_halves(a), neon_halves(b)));
}

NOOK_INLINE vec vec_highest_bit(vec a) { return vec_sub(vec_splat(31), vclzq_u32(a)); }

typedef vec vec_condition;
NOOK_INLINE vec_condition vec_equal(vec a, vec b) { return vceqq_u32(a, b); }
NOOK_INLINE vec_condition vec_greater(vec a, vec b) {
    return vcgtq_s32(neon_signed(a), neon_signed(b));
}

NOOK_INLINE uint32_t vec_true_lanes(vec_condition a) {
    static const uint32_t lane_bits[4] = {1, 2, 4, 8};
    return vaddvq_u32(vec_and(a, vld1q_u32(lane_bits)));
}
NOOK_INLINE uint32_t vec_nonzero_lanes(vec a) { return vec_true_lanes(vtstq_u32(a, a)); }

NOOK_INLINE vec pick_bytes(vec a, vec indices) {
    return vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(a), vreinterpretq_u8_u32(indices)));
}
NOOK_INLINE vec zip_low(vec a, vec b) { return vzip1q_u32(a, b); }
NOOK_INLINE vec zip_high(vec a, vec b) { return vzip2q_u32(a, b); }
NOOK_INLINE vec previous_halves(vec before, vec a) {
    return neon_words(vextq_u16(neon_halves(before), neon_halves(a), 7));
}
NOOK_INLINE vec vec_max_unsigned_halves(vec a, vec b) { return vec_max_halves(a, b); }

#include "vec_128.h"
#include "vec_pick.h"

NOOK_INLINE vec vec_previous_lanes(vec before, vec a) { return vextq_u32(before, a, 3); }
NOOK_INLINE vec vec_next_lanes(vec a, vec after) { return vextq_u32(a, after, 1); }
NOOK_INLINE vec vec_even_lanes(vec a, vec b) { return vuzp1q_u32(a, b); }
NOOK_INLINE vec vec_reverse_lanes(vec a) { return vrev64q_u32(vextq_u32(a, a, 2)); }

NOOK_INLINE vec vec_gather_u16(const void *base, const uint32_t *offsets) {
    uint16x4_t a = vdup_n_u16(load_u16_at(base, offsets[0]));
    a = vset_lane_u16(load_u16_at(base, offsets[1]), a, 1);
    a = vset_lane_u16(load_u16_at(base, offsets[2]), a, 2);
    return vmovl_u16(vset_lane_u16(load_u16_at(base, offsets[3]), a, 3));
}
NOOK_INLINE vec vec_look_up16(const uint32_t table[16], vec indices) {
    const uint8x16_t bytes = vreinterpretq_u8_u32(bytes_of_words(indices));
    return vreinterpretq_u32_u8(vqtbl4q_u8(vld1q_u8_x4((const uint8_t *)table), bytes));
}

NOOK_INLINE vec_row row_load_u8(const uint8_t *from, int count) {
    const uint8x16_t low = vld1q_u8(from), high = count == 32 ? vld1q_u8(from + 16) : vdupq_n_u8(0);
    return (vec_row){neon_words(vmovl_u8(vget_low_u8(low))), neon_words(vmovl_high_u8(low)),
                     neon_words(vmovl_u8(vget_low_u8(high))), neon_words(vmovl_high_u8(high))};
}

// NEON has no instruction that takes a bit from each byte. So each byte that is not `equal` keeps
// the bit for its place in a group of eight, and three pairwise sums add up the groups.
NOOK_INLINE uint8x16_t neon_unequal_bits(uint8x16_t equal) {
    return vbicq_u8(vreinterpretq_u8_u64(vdupq_n_u64(UINT64_C(0x8040201008040201))), equal);
}
NOOK_INLINE uint8x16_t neon_unequal_pairs(uint8x16_t low, uint8x16_t high) {
    return vpaddq_u8(neon_unequal_bits(low), neon_unequal_bits(high));
}
NOOK_INLINE uint64_t neon_join_pairs(uint8x16_t low, uint8x16_t high) {
    const uint8x16_t fours = vpaddq_u8(low, high);
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
}

NOOK_INLINE uint16x8_t neon_equal_halves(vec a, vec b) {
    return vceqq_u16(neon_halves(a), neon_halves(b));
}
NOOK_INLINE uint8x16_t neon_narrow(uint16x8_t low, uint16x8_t high) {
    return vuzp1q_u8(vreinterpretq_u8_u16(low), vreinterpretq_u8_u16(high));
}
NOOK_INLINE uint32_t row_differs(vec_row x, vec_row y) {
    const uint8x16_t pairs =
        neon_unequal_pairs(neon_narrow(neon_equal_halves(x.a, y.a), neon_equal_halves(x.b, y.b)),
                           neon_narrow(neon_equal_halves(x.c, y.c), neon_equal_halves(x.d, y.d)));
    return (uint32_t)neon_join_pairs(pairs, pairs);
}

NOOK_INLINE uint64_t line_differs(const uint8_t *a, const uint8_t *b) {
    const uint8x16_t first = vceqq_u8(vld1q_u8(a), vld1q_u8(b));
    const uint8x16_t second = vceqq_u8(vld1q_u8(a + 16), vld1q_u8(b + 16));
    const uint8x16_t third = vceqq_u8(vld1q_u8(a + 32), vld1q_u8(b + 32));
    return neon_join_pairs(neon_unequal_pairs(first, second), neon_unequal_pairs(third, third));
}

typedef float32x4_t vecf;

NOOK_INLINE vecf vecf_splat(float value) { return vdupq_n_f32(value); }
NOOK_INLINE vecf vecf_from_bits(vec a) { return vreinterpretq_f32_u32(a); }
NOOK_INLINE vec vecf_bits(vecf a) { return vreinterpretq_u32_f32(a); }

NOOK_INLINE vecf vecf_add(vecf a, vecf b) { return vaddq_f32(a, b); }
NOOK_INLINE vecf vecf_sub(vecf a, vecf b) { return vsubq_f32(a, b); }
NOOK_INLINE vecf vecf_mul(vecf a, vecf b) { return vmulq_f32(a, b); }
NOOK_INLINE vecf vecf_div(vecf a, vecf b) { return vdivq_f32(a, b); }
NOOK_INLINE vecf vecf_sqrt(vecf a) { return vsqrtq_f32(a); }

// NEON's own minimum and maximum treat NaN and signed zeroes differently.
NOOK_INLINE vecf vecf_min(vecf a, vecf b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
NOOK_INLINE vecf vecf_max(vecf a, vecf b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }

NOOK_INLINE vec_condition vecf_less(vecf a, vecf b) { return vcltq_f32(a, b); }
NOOK_INLINE vec_condition vecf_at_most(vecf a, vecf b) { return vcleq_f32(a, b); }

NOOK_INLINE vec neon_unsigned(int32x4_t a) { return vreinterpretq_u32_s32(a); }

NOOK_INLINE vecf vecf_from_int(vec a) { return vcvtq_f32_s32(neon_signed(a)); }
NOOK_INLINE vec vecf_truncate(vecf a) { return neon_unsigned(vcvtq_s32_f32(a)); }

NOOK_INLINE vec vec_min(vec a, vec b) {
    return neon_unsigned(vminq_s32(neon_signed(a), neon_signed(b)));
}
NOOK_INLINE vec vec_max(vec a, vec b) {
    return neon_unsigned(vmaxq_s32(neon_signed(a), neon_signed(b)));
}
NOOK_INLINE vec vec_shr_signed(vec a, int count) {
    return neon_unsigned(vshlq_s32(neon_signed(a), vdupq_n_s32(-count)));
}

NOOK_INLINE vec vec_gather(const void *words, vec indices) {
    const int32x4_t at = neon_signed(indices);
    vec a = vec_splat(load_word_at(words, vgetq_lane_s32(at, 0)));
    a = vsetq_lane_u32(load_word_at(words, vgetq_lane_s32(at, 1)), a, 1);
    a = vsetq_lane_u32(load_word_at(words, vgetq_lane_s32(at, 2)), a, 2);
    return vsetq_lane_u32(load_word_at(words, vgetq_lane_s32(at, 3)), a, 3);
}

#include "lanes.h"

#endif
