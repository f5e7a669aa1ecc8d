// The float operations in AVX-512. floats_portable.h describes them.
#ifndef NOOK_BASE_FLOATS_AVX512_H
#define NOOK_BASE_FLOATS_AVX512_H

#include "vec_avx512.h"

typedef __m512 vecf;

NOOK_INLINE vecf vecf_splat(float value) { return _mm512_set1_ps(value); }
NOOK_INLINE vecf vecf_from_bits(vec a) { return _mm512_castsi512_ps(a); }
NOOK_INLINE vec vecf_bits(vecf a) { return _mm512_castps_si512(a); }

NOOK_INLINE vecf vecf_add(vecf a, vecf b) { return _mm512_add_ps(a, b); }
NOOK_INLINE vecf vecf_sub(vecf a, vecf b) { return _mm512_sub_ps(a, b); }
NOOK_INLINE vecf vecf_mul(vecf a, vecf b) { return _mm512_mul_ps(a, b); }
NOOK_INLINE vecf vecf_div(vecf a, vecf b) { return _mm512_div_ps(a, b); }
NOOK_INLINE vecf vecf_min(vecf a, vecf b) { return _mm512_min_ps(a, b); }
NOOK_INLINE vecf vecf_max(vecf a, vecf b) { return _mm512_max_ps(a, b); }
NOOK_INLINE vecf vecf_sqrt(vecf a) { return _mm512_sqrt_ps(a); }

NOOK_INLINE vec_condition vecf_less(vecf a, vecf b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
NOOK_INLINE vec_condition vecf_at_most(vecf a, vecf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

NOOK_INLINE vecf vecf_from_int(vec a) { return _mm512_cvtepi32_ps(a); }
NOOK_INLINE vec vecf_truncate(vecf a) { return _mm512_cvttps_epi32(a); }

NOOK_INLINE vec_condition vec_both(vec_condition a, vec_condition b) { return _kand_mask16(a, b); }
NOOK_INLINE vec_condition vec_either(vec_condition a, vec_condition b) { return _kor_mask16(a, b); }
NOOK_INLINE uint32_t vec_true_lanes(vec_condition a) { return a; }

NOOK_INLINE vec vec_min(vec a, vec b) { return _mm512_min_epi32(a, b); }
NOOK_INLINE vec vec_max(vec a, vec b) { return _mm512_max_epi32(a, b); }
NOOK_INLINE vec vec_shr_signed(vec a, int count) { return _mm512_srai_epi32(a, (unsigned)count); }
NOOK_INLINE vec vec_max_unsigned_halves(vec a, vec b) { return _mm512_max_epu16(a, b); }

// Without optimization, GCC's own macro for this converts its mask's sign.
#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
#endif
NOOK_INLINE vec vec_gather(const void *words, vec indices) {
    return _mm512_i32gather_epi32(indices, words, 4);
}
#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

#include "floats.h"

#endif
