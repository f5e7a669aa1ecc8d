// The operations that differ between widths of x86 vector only in spelling. Each set first defines
// its types, its NOOK_X86_BITS, and the names of its intrinsics: NOOK_MM(add_ps) is its _mm_add_ps,
// NOOK_SI(and_) its _mm_and_si128, and NOOK_AS_FLOATS its _mm_castsi128_ps.
#ifndef NOOK_BASE_VEC_X86_H
#define NOOK_BASE_VEC_X86_H

#include "vec.h"

NOOK_INLINE vec vec_splat(uint32_t value) { return NOOK_MM(set1_epi32)((int)value); }
NOOK_INLINE vec vec_load(const void *from) { return NOOK_SI(loadu_)(from); }
NOOK_INLINE void vec_store(void *to, vec a) { NOOK_SI(storeu_)(to, a); }

NOOK_INLINE vec vec_and(vec a, vec b) { return NOOK_SI(and_)(a, b); }
NOOK_INLINE vec vec_and_not(vec a, vec b) { return NOOK_SI(andnot_)(b, a); }
NOOK_INLINE vec vec_or(vec a, vec b) { return NOOK_SI(or_)(a, b); }
NOOK_INLINE vec vec_xor(vec a, vec b) { return NOOK_SI(xor_)(a, b); }
NOOK_INLINE vec vec_add(vec a, vec b) { return NOOK_MM(add_epi32)(a, b); }
NOOK_INLINE vec vec_sub(vec a, vec b) { return NOOK_MM(sub_epi32)(a, b); }
NOOK_INLINE vec vec_max_halves(vec a, vec b) { return NOOK_MM(max_epi16)(a, b); }

NOOK_INLINE vecf vecf_splat(float value) { return NOOK_MM(set1_ps)(value); }
NOOK_INLINE vecf vecf_from_bits(vec a) { return NOOK_AS_FLOATS(a); }
NOOK_INLINE vec vecf_bits(vecf a) { return NOOK_SI(castps_)(a); }
NOOK_INLINE vecf vecf_add(vecf a, vecf b) { return NOOK_MM(add_ps)(a, b); }
NOOK_INLINE vecf vecf_sub(vecf a, vecf b) { return NOOK_MM(sub_ps)(a, b); }
NOOK_INLINE vecf vecf_mul(vecf a, vecf b) { return NOOK_MM(mul_ps)(a, b); }
NOOK_INLINE vecf vecf_div(vecf a, vecf b) { return NOOK_MM(div_ps)(a, b); }
NOOK_INLINE vecf vecf_min(vecf a, vecf b) { return NOOK_MM(min_ps)(a, b); }
NOOK_INLINE vecf vecf_max(vecf a, vecf b) { return NOOK_MM(max_ps)(a, b); }
NOOK_INLINE vecf vecf_sqrt(vecf a) { return NOOK_MM(sqrt_ps)(a); }
NOOK_INLINE vecf vecf_from_int(vec a) { return NOOK_MM(cvtepi32_ps)(a); }
NOOK_INLINE vec vecf_truncate(vecf a) { return NOOK_MM(cvttps_epi32)(a); }

#if NOOK_X86_BITS < 512
NOOK_INLINE vec vec_blend(vec mask, vec set, vec clear) {
    return vec_xor(clear, vec_and(mask, vec_xor(set, clear)));
}

// Reads a float's exponent. Clearing the second bit stops rounding from raising it, and a set
// sign bit makes it large enough to be cut to 31.
NOOK_INLINE vec vec_highest_bit(vec a) {
    const vec as_float = vecf_bits(vecf_from_int(vec_and_not(a, NOOK_MM(srli_epi32)(a, 1))));
    const vec exponent = vec_sub(NOOK_MM(srli_epi32)(as_float, 23), vec_splat(127));
    return NOOK_MM(min_epi16)(exponent, vec_splat(31));
}

typedef vec vec_condition;
NOOK_INLINE vec_condition vec_equal(vec a, vec b) { return NOOK_MM(cmpeq_epi32)(a, b); }
NOOK_INLINE vec_condition vec_greater(vec a, vec b) { return NOOK_MM(cmpgt_epi32)(a, b); }
NOOK_INLINE uint32_t vec_true_lanes(vec_condition a) {
    return (uint32_t)NOOK_MM(movemask_ps)(vecf_from_bits(a));
}
NOOK_INLINE uint32_t vec_nonzero_lanes(vec a) {
    return low_bits(NOOK_LANES) ^ vec_true_lanes(vec_equal(a, vec_splat(0)));
}
#endif

#if NOOK_X86_BITS > 128
NOOK_INLINE vec vec_mul(vec a, vec b) { return NOOK_MM(mullo_epi32)(a, b); }
NOOK_INLINE vec vec_min(vec a, vec b) { return NOOK_MM(min_epi32)(a, b); }
NOOK_INLINE vec vec_max(vec a, vec b) { return NOOK_MM(max_epi32)(a, b); }
NOOK_INLINE vec vec_max_unsigned_halves(vec a, vec b) { return NOOK_MM(max_epu16)(a, b); }
NOOK_INLINE vec vec_shr_each(vec a, vec counts) { return NOOK_MM(srlv_epi32)(a, counts); }
NOOK_INLINE size_t vec_count_lanes(uint32_t lanes) { return (size_t)_mm_popcnt_u32(lanes); }

// Transposes 4x4 words in each 128 bits.
NOOK_INLINE void x86_transpose(vec a, vec b, vec c, vec d, vec out[4]) {
    const vec ab_low = NOOK_MM(unpacklo_epi32)(a, b), ab_high = NOOK_MM(unpackhi_epi32)(a, b);
    const vec cd_low = NOOK_MM(unpacklo_epi32)(c, d), cd_high = NOOK_MM(unpackhi_epi32)(c, d);
    out[0] = NOOK_MM(unpacklo_epi64)(ab_low, cd_low);
    out[1] = NOOK_MM(unpackhi_epi64)(ab_low, cd_low);
    out[2] = NOOK_MM(unpacklo_epi64)(ab_high, cd_high);
    out[3] = NOOK_MM(unpackhi_epi64)(ab_high, cd_high);
}

NOOK_INLINE __m128i x86_gather_8x16(const void *base, const uint32_t *offsets) {
    __m128i a = _mm_cvtsi32_si128(load_u16_at(base, offsets[0]));
    a = _mm_insert_epi16(a, (short)load_u16_at(base, offsets[1]), 1);
    a = _mm_insert_epi16(a, (short)load_u16_at(base, offsets[2]), 2);
    a = _mm_insert_epi16(a, (short)load_u16_at(base, offsets[3]), 3);
    a = _mm_insert_epi16(a, (short)load_u16_at(base, offsets[4]), 4);
    a = _mm_insert_epi16(a, (short)load_u16_at(base, offsets[5]), 5);
    a = _mm_insert_epi16(a, (short)load_u16_at(base, offsets[6]), 6);
    return _mm_insert_epi16(a, (short)load_u16_at(base, offsets[7]), 7);
}
#endif

#endif
