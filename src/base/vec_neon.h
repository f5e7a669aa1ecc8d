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

// The shifts that take a variable go right for a negative count.
NOOK_INLINE vec vec_shl(vec a, int count) { return vshlq_u32(a, vdupq_n_s32(count)); }
NOOK_INLINE vec vec_shr(vec a, int count) { return vshlq_u32(a, vdupq_n_s32(-count)); }
NOOK_INLINE vec vec_shr_each(vec a, vec counts) {
    return vshlq_u32(a, vnegq_s32(neon_signed(counts)));
}

NOOK_INLINE vec vec_max_halves(vec a, vec b) {
    return vreinterpretq_u32_u16(vmaxq_u16(vreinterpretq_u16_u32(a), vreinterpretq_u16_u32(b)));
}

NOOK_INLINE vec vec_highest_bit(vec a) { return vec_sub(vec_splat(31), vclzq_u32(a)); }

typedef vec vec_condition;
NOOK_INLINE vec_condition vec_equal(vec a, vec b) { return vceqq_u32(a, b); }
NOOK_INLINE vec_condition vec_greater(vec a, vec b) {
    return vcgtq_s32(neon_signed(a), neon_signed(b));
}
NOOK_INLINE vec vec_select(vec_condition condition, vec yes, vec no) {
    return vec_blend(condition, yes, no);
}

NOOK_INLINE uint32_t neon_true_lanes(vec_condition a) {
    static const uint32_t lane_bits[4] = {1, 2, 4, 8};
    return vaddvq_u32(vec_and(a, vld1q_u32(lane_bits)));
}
NOOK_INLINE uint32_t vec_nonzero_lanes(vec a) { return neon_true_lanes(vtstq_u32(a, a)); }

NOOK_INLINE vec pick_bytes(vec a, vec indices) {
    return vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(a), vreinterpretq_u8_u32(indices)));
}
NOOK_INLINE vec zip_low(vec a, vec b) { return vzip1q_u32(a, b); }
NOOK_INLINE vec zip_high(vec a, vec b) { return vzip2q_u32(a, b); }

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

typedef struct {
    uint16x8_t a, b, c, d;
} vec_row;

NOOK_INLINE uint16x8_t neon_load_cells(const uint16_t *from) {
    return vreinterpretq_u16_u32(vec_load(from));
}

NOOK_INLINE vec_row row_splat(uint16_t value) {
    const uint16x8_t part = vdupq_n_u16(value);
    return (vec_row){part, part, part, part};
}
NOOK_INLINE vec_row row_load(const uint16_t *from, int count) {
    const uint16x8_t zero = vdupq_n_u16(0);
    return (vec_row){neon_load_cells(from), neon_load_cells(from + 8),
                     count == 32 ? neon_load_cells(from + 16) : zero,
                     count == 32 ? neon_load_cells(from + 24) : zero};
}
NOOK_INLINE vec_row row_load_u8(const uint8_t *from, int count) {
    const uint8x16_t low = vld1q_u8(from), high = count == 32 ? vld1q_u8(from + 16) : vdupq_n_u8(0);
    return (vec_row){vmovl_u8(vget_low_u8(low)), vmovl_high_u8(low), vmovl_u8(vget_low_u8(high)),
                     vmovl_high_u8(high)};
}
NOOK_INLINE void row_store(uint16_t *to, vec_row row) {
    vec_store(to, vreinterpretq_u32_u16(row.a));
    vec_store(to + 8, vreinterpretq_u32_u16(row.b));
    vec_store(to + 16, vreinterpretq_u32_u16(row.c));
    vec_store(to + 24, vreinterpretq_u32_u16(row.d));
}

NOOK_INLINE vec_row row_max(vec_row x, vec_row y) {
    return (vec_row){vmaxq_u16(x.a, y.a), vmaxq_u16(x.b, y.b), vmaxq_u16(x.c, y.c),
                     vmaxq_u16(x.d, y.d)};
}

NOOK_INLINE vec_row row_previous(vec_row x) {
    return (vec_row){vextq_u16(x.a, x.a, 7), vextq_u16(x.a, x.b, 7), vextq_u16(x.b, x.c, 7),
                     vextq_u16(x.c, x.d, 7)};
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

NOOK_INLINE uint8x16_t neon_narrow(uint16x8_t low, uint16x8_t high) {
    return vuzp1q_u8(vreinterpretq_u8_u16(low), vreinterpretq_u8_u16(high));
}
NOOK_INLINE uint32_t row_differs(vec_row x, vec_row y) {
    const uint8x16_t pairs =
        neon_unequal_pairs(neon_narrow(vceqq_u16(x.a, y.a), vceqq_u16(x.b, y.b)),
                           neon_narrow(vceqq_u16(x.c, y.c), vceqq_u16(x.d, y.d)));
    return (uint32_t)neon_join_pairs(pairs, pairs);
}

NOOK_INLINE uint64_t line_differs(const uint8_t *a, const uint8_t *b) {
    const uint8x16_t first = vceqq_u8(vld1q_u8(a), vld1q_u8(b));
    const uint8x16_t second = vceqq_u8(vld1q_u8(a + 16), vld1q_u8(b + 16));
    const uint8x16_t third = vceqq_u8(vld1q_u8(a + 32), vld1q_u8(b + 32));
    return neon_join_pairs(neon_unequal_pairs(first, second), neon_unequal_pairs(third, third));
}

#endif
