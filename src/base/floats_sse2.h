// The float operations in SSE2. floats_portable.h describes them.
#ifndef NOOK_BASE_FLOATS_SSE2_H
#define NOOK_BASE_FLOATS_SSE2_H

#include "vec_sse2.h"

typedef __m128 vecf;

NOOK_INLINE vecf vecf_splat(float value) { return _mm_set1_ps(value); }
NOOK_INLINE vecf vecf_from_bits(vec a) { return _mm_castsi128_ps(a); }
NOOK_INLINE vec vecf_bits(vecf a) { return _mm_castps_si128(a); }

NOOK_INLINE vecf vecf_add(vecf a, vecf b) { return _mm_add_ps(a, b); }
NOOK_INLINE vecf vecf_sub(vecf a, vecf b) { return _mm_sub_ps(a, b); }
NOOK_INLINE vecf vecf_mul(vecf a, vecf b) { return _mm_mul_ps(a, b); }
NOOK_INLINE vecf vecf_div(vecf a, vecf b) { return _mm_div_ps(a, b); }
NOOK_INLINE vecf vecf_min(vecf a, vecf b) { return _mm_min_ps(a, b); }
NOOK_INLINE vecf vecf_max(vecf a, vecf b) { return _mm_max_ps(a, b); }
NOOK_INLINE vecf vecf_sqrt(vecf a) { return _mm_sqrt_ps(a); }

NOOK_INLINE vec_condition vecf_less(vecf a, vecf b) { return vecf_bits(_mm_cmplt_ps(a, b)); }
NOOK_INLINE vec_condition vecf_at_most(vecf a, vecf b) { return vecf_bits(_mm_cmple_ps(a, b)); }

NOOK_INLINE vecf vecf_from_int(vec a) { return _mm_cvtepi32_ps(a); }
NOOK_INLINE vec vecf_truncate(vecf a) { return _mm_cvttps_epi32(a); }

NOOK_INLINE vec_condition vec_both(vec_condition a, vec_condition b) { return vec_and(a, b); }
NOOK_INLINE vec_condition vec_either(vec_condition a, vec_condition b) { return vec_or(a, b); }
NOOK_INLINE uint32_t vec_true_lanes(vec_condition a) {
    return (uint32_t)_mm_movemask_ps(vecf_from_bits(a));
}

NOOK_INLINE vec vec_min(vec a, vec b) { return vec_select(vec_greater(a, b), b, a); }
NOOK_INLINE vec vec_max(vec a, vec b) { return vec_select(vec_greater(a, b), a, b); }
NOOK_INLINE vec vec_shr_signed(vec a, int count) { return _mm_srai_epi32(a, count); }
NOOK_INLINE vec vec_max_unsigned_halves(vec a, vec b) { return sse2_max_u16(a, b); }

NOOK_INLINE vec vec_gather(const void *words, vec indices) {
    int32_t at[4], found[4];
    vec_store(at, indices);
    for (int i = 0; i < 4; i++) memcpy(&found[i], (const char *)words + 4 * (ptrdiff_t)at[i], 4);
    return _mm_setr_epi32(found[0], found[1], found[2], found[3]);
}

#include "floats.h"

#endif
