// The operations that are one instruction at every width of x86 vector. Each set first defines its
// types, and how its intrinsics are spelt: NOOK_MM(add_ps) is its _mm_add_ps, and NOOK_SI(and_) its
// _mm_and_si128.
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

#ifndef NOOK_BASE_VEC_SSE2_H // AVX2 and AVX-512 share more.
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
