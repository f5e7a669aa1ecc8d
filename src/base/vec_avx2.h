// The vector operations in AVX2. vec_portable.h describes them.
#ifndef NOOK_BASE_VEC_AVX2_H
#define NOOK_BASE_VEC_AVX2_H

#include <immintrin.h>

#define NOOK_TARGET NOOK_ENABLE("avx2,bmi,bmi2,popcnt")

enum { NOOK_LANES = 8 };
typedef __m256i vec;
typedef __m256 vecf;

#define NOOK_X86_BITS 256
#define NOOK_MM(name) _mm256_##name
#define NOOK_SI(name) _mm256_##name##si256
#define NOOK_AS_FLOATS _mm256_castsi256_ps
#include "vec_x86.h"

NOOK_INLINE vec vec_lane_numbers(void) { return _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7); }

NOOK_INLINE __m128i avx2_load_half(const void *from) { return _mm_loadu_si128(from); }
NOOK_INLINE vec vec_load_u16(const void *from) {
    return _mm256_cvtepu16_epi32(avx2_load_half(from));
}
NOOK_INLINE vec vec_load_u8(const void *from) {
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64(from));
}

NOOK_INLINE void vec_store_u16(void *to, vec a) {
    const vec low = _mm256_and_si256(a, vec_splat(0xffff));
    _mm_storeu_si128(
        to, _mm_packus_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1)));
}
NOOK_INLINE void vec_store_u8(void *to, vec a) {
    const vec low = _mm256_shuffle_epi8(a, vec_splat(0x0c080400));
    _mm_storel_epi64(
        to, _mm_unpacklo_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1)));
}

NOOK_INLINE vec vec_shl(vec a, int count) { return _mm256_slli_epi32(a, count); }
NOOK_INLINE vec vec_shr(vec a, int count) { return _mm256_srli_epi32(a, count); }

NOOK_INLINE vec vec_select(vec_condition condition, vec yes, vec no) {
    return _mm256_blendv_epi8(no, yes, condition);
}

// A table of the lane numbers in each lane set, four bits each. It is built from the last lane
// down: a lane that is in the set pushes the later ones up and takes the first place.
#define NOOK_PUSH(set, lane, later)                                                                \
    ((later) << 4 * ((set) >> (lane)&1) | ((set) >> (lane)&1) * (lane))
#define NOOK_PUSH2(set, lane, later) NOOK_PUSH(set, lane, NOOK_PUSH(set, (lane) + 1, later))
#define NOOK_SETS1(s) NOOK_PUSH2(s, 0, NOOK_PUSH2(s, 2, NOOK_PUSH2(s, 4, NOOK_PUSH2(s, 6, 0u))))
#define NOOK_SETS4(s) NOOK_SETS1(s), NOOK_SETS1((s) + 1), NOOK_SETS1((s) + 2), NOOK_SETS1((s) + 3)
#define NOOK_SETS16(s) NOOK_SETS4(s), NOOK_SETS4((s) + 4), NOOK_SETS4((s) + 8), NOOK_SETS4((s) + 12)
#define NOOK_SETS64(s)                                                                             \
    NOOK_SETS16(s), NOOK_SETS16((s) + 16), NOOK_SETS16((s) + 32), NOOK_SETS16((s) + 48)
static const uint32_t avx2_lanes_of_set[256] = {NOOK_SETS64(0u), NOOK_SETS64(64u),
                                                NOOK_SETS64(128u), NOOK_SETS64(192u)};

NOOK_INLINE void vec_store_lanes(uint32_t *to, vec a, uint32_t lanes) {
    const vec order =
        vec_shr_each(vec_splat(avx2_lanes_of_set[lanes]), vec_shl(vec_lane_numbers(), 2));
    vec_store(to, _mm256_permutevar8x32_epi32(a, order));
}

NOOK_INLINE vec vec_load_lanes(const uint32_t *from, uint32_t lanes) {
    return _mm256_maskload_epi32((const int *)from,
                                 vec_shl(vec_shr_each(vec_splat(lanes), vec_lane_numbers()), 31));
}

NOOK_INLINE vec vec_previous_lanes(vec before, vec a) {
    return _mm256_alignr_epi8(a, _mm256_permute2x128_si256(before, a, 0x21), 12);
}

NOOK_INLINE vec vec_next_lanes(vec a, vec after) {
    return _mm256_alignr_epi8(_mm256_permute2x128_si256(a, after, 0x21), a, 4);
}

NOOK_INLINE vec vec_even_lanes(vec a, vec b) {
    const __m256 even = _mm256_shuffle_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b), 0x88);
    return _mm256_permute4x64_epi64(_mm256_castps_si256(even), 0xd8);
}
NOOK_INLINE vec vec_reverse_lanes(vec a) {
    return _mm256_permutevar8x32_epi32(a, vec_sub(vec_splat(7), vec_lane_numbers()));
}

NOOK_INLINE vec vec_gather_u16(const void *base, const uint32_t *offsets) {
    return _mm256_cvtepu16_epi32(x86_gather_8x16(base, offsets));
}
NOOK_INLINE vec vec_look_up16(const uint32_t table[16], vec indices) {
    return vec_select(vec_greater(indices, vec_splat(7)),
                      _mm256_permutevar8x32_epi32(vec_load(table + 8), indices),
                      _mm256_permutevar8x32_epi32(vec_load(table), indices));
}

NOOK_INLINE vec avx2_gather_halves(const uint32_t *words, const uint32_t *indices) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(avx2_load_half(words + indices[0])),
                                   avx2_load_half(words + indices[4]), 1);
}
NOOK_INLINE void vec_gather4(const uint32_t *words, const uint32_t *indices, vec out[4]) {
    x86_transpose(avx2_gather_halves(words, indices), avx2_gather_halves(words, indices + 1),
                  avx2_gather_halves(words, indices + 2), avx2_gather_halves(words, indices + 3),
                  out);
}

// Stores the low halves of two vectors at `to`, and the high halves `gap` bytes on.
NOOK_INLINE void avx2_store_halves(char *to, int gap, vec a, vec b) {
    vec_store(to, _mm256_permute2x128_si256(a, b, 0x20));
    vec_store(to + gap, _mm256_permute2x128_si256(a, b, 0x31));
}
NOOK_INLINE void vec_interleave2(void *to, vec a, vec b) {
    avx2_store_halves(to, 32, _mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
}
NOOK_INLINE void vec_interleave4(void *to, vec a, vec b, vec c, vec d) {
    vec lanes[4];
    x86_transpose(a, b, c, d, lanes);
    avx2_store_halves(to, 64, lanes[0], lanes[1]);
    avx2_store_halves((char *)to + 32, 64, lanes[2], lanes[3]);
}

typedef struct {
    vec low, high;
} vec_row;

NOOK_INLINE vec_row row_splat(uint16_t value) {
    return (vec_row){_mm256_set1_epi16((short)value), _mm256_set1_epi16((short)value)};
}
NOOK_INLINE vec_row row_load(const uint16_t *from, int count) {
    return (vec_row){vec_load(from), count == 32 ? vec_load(from + 16) : vec_splat(0)};
}
NOOK_INLINE vec_row row_load_u8(const uint8_t *from, int count) {
    return (vec_row){_mm256_cvtepu8_epi16(avx2_load_half(from)),
                     count == 32 ? _mm256_cvtepu8_epi16(avx2_load_half(from + 16)) : vec_splat(0)};
}
NOOK_INLINE void row_store(uint16_t *to, vec_row row) {
    vec_store(to, row.low);
    vec_store(to + 16, row.high);
}
NOOK_INLINE vec_row row_max(vec_row a, vec_row b) {
    return (vec_row){_mm256_max_epu16(a.low, b.low), _mm256_max_epu16(a.high, b.high)};
}
NOOK_INLINE vec_row row_previous(vec_row a) {
    return (vec_row){
        _mm256_alignr_epi8(a.low, _mm256_permute2x128_si256(a.low, a.low, 0x08), 14),
        _mm256_alignr_epi8(a.high, _mm256_permute2x128_si256(a.low, a.high, 0x21), 14)};
}
NOOK_INLINE uint32_t row_differs(vec_row a, vec_row b) {
    const vec equal =
        _mm256_packs_epi16(_mm256_cmpeq_epi16(a.low, b.low), _mm256_cmpeq_epi16(a.high, b.high));
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(equal, 0xd8));
}

NOOK_INLINE uint64_t line_differs(const uint8_t *a, const uint8_t *b) {
    const int low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(vec_load(a), vec_load(b)));
    const int high =
        _mm_movemask_epi8(_mm_cmpeq_epi8(avx2_load_half(a + 32), avx2_load_half(b + 32)));
    return ~((uint32_t)low | (uint64_t)high << 32);
}

NOOK_INLINE vec_condition vecf_less(vecf a, vecf b) {
    return vecf_bits(_mm256_cmp_ps(a, b, _CMP_LT_OQ));
}
NOOK_INLINE vec_condition vecf_at_most(vecf a, vecf b) {
    return vecf_bits(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
}

NOOK_INLINE vec_condition vec_both(vec_condition a, vec_condition b) { return vec_and(a, b); }
NOOK_INLINE vec_condition vec_either(vec_condition a, vec_condition b) { return vec_or(a, b); }

NOOK_INLINE vec vec_shr_signed(vec a, int count) { return _mm256_srai_epi32(a, count); }

NOOK_INLINE vec vec_gather(const void *words, vec indices) {
    return _mm256_i32gather_epi32(words, indices, 4);
}

#include "lanes.h"

#endif
