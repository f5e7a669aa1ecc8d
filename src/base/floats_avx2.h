// The float operations in AVX2. floats_portable.h describes them.
#ifndef NOOK_BASE_FLOATS_AVX2_H
#define NOOK_BASE_FLOATS_AVX2_H

#include "vec_avx2.h"

typedef __m256 vecf;

NOOK_INLINE vecf vecf_splat(float value) { return _mm256_set1_ps(value); }
NOOK_INLINE vecf vecf_from_bits(vec a) { return _mm256_castsi256_ps(a); }
NOOK_INLINE vec vecf_bits(vecf a) { return _mm256_castps_si256(a); }

NOOK_INLINE vecf vecf_add(vecf a, vecf b) { return _mm256_add_ps(a, b); }
NOOK_INLINE vecf vecf_sub(vecf a, vecf b) { return _mm256_sub_ps(a, b); }
NOOK_INLINE vecf vecf_mul(vecf a, vecf b) { return _mm256_mul_ps(a, b); }
NOOK_INLINE vecf vecf_div(vecf a, vecf b) { return _mm256_div_ps(a, b); }
NOOK_INLINE vecf vecf_min(vecf a, vecf b) { return _mm256_min_ps(a, b); }
NOOK_INLINE vecf vecf_max(vecf a, vecf b) { return _mm256_max_ps(a, b); }
NOOK_INLINE vecf vecf_sqrt(vecf a) { return _mm256_sqrt_ps(a); }

NOOK_INLINE vec_condition vecf_less(vecf a, vecf b) {
    return vecf_bits(_mm256_cmp_ps(a, b, _CMP_LT_OQ));
}
NOOK_INLINE vec_condition vecf_at_most(vecf a, vecf b) {
    return vecf_bits(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
}

NOOK_INLINE vecf vecf_from_int(vec a) { return _mm256_cvtepi32_ps(a); }
NOOK_INLINE vec vecf_truncate(vecf a) { return _mm256_cvttps_epi32(a); }

NOOK_INLINE vec_condition vec_both(vec_condition a, vec_condition b) { return vec_and(a, b); }
NOOK_INLINE vec_condition vec_either(vec_condition a, vec_condition b) { return vec_or(a, b); }
NOOK_INLINE uint32_t vec_true_lanes(vec_condition a) {
    return (uint32_t)_mm256_movemask_ps(vecf_from_bits(a));
}

NOOK_INLINE vec vec_min(vec a, vec b) { return _mm256_min_epi32(a, b); }
NOOK_INLINE vec vec_max(vec a, vec b) { return _mm256_max_epi32(a, b); }
NOOK_INLINE vec vec_shr_signed(vec a, int count) { return _mm256_srai_epi32(a, count); }
NOOK_INLINE vec vec_max_unsigned_halves(vec a, vec b) { return _mm256_max_epu16(a, b); }

NOOK_INLINE vec vec_gather(const void *words, vec indices) {
    return _mm256_i32gather_epi32(words, indices, 4);
}

#include "floats.h"

#endif
