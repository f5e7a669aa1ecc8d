// The vector operations in AVX-512. vec_portable.h describes them.
#ifndef NOOK_BASE_VEC_AVX512_H
#define NOOK_BASE_VEC_AVX512_H

#include <immintrin.h>

#define NOOK_TARGET NOOK_ENABLE("avx512f,avx512dq,avx512cd,avx512bw,avx512vl,bmi,bmi2,popcnt")

enum { NOOK_LANES = 16 };
typedef __m512i vec;
typedef __m512 vecf;

#define NOOK_X86_BITS 512
#define NOOK_MM(name) _mm512_##name
#define NOOK_SI(name) _mm512_##name##si512
#define NOOK_AS_FLOATS _mm512_castsi512_ps
#include "vec_x86.h"

NOOK_INLINE vec vec_lane_numbers(void) {
    return _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
}

NOOK_INLINE __m128i avx512_load_quarter(const void *from) { return _mm_loadu_si128(from); }
NOOK_INLINE __m256i avx512_load_half(const void *from) { return _mm256_loadu_si256(from); }
NOOK_INLINE vec vec_load_u16(const void *from) {
    return _mm512_cvtepu16_epi32(avx512_load_half(from));
}
NOOK_INLINE vec vec_load_u8(const void *from) {
    return _mm512_cvtepu8_epi32(avx512_load_quarter(from));
}

NOOK_INLINE void vec_store_u16(void *to, vec a) {
    _mm256_storeu_si256(to, _mm512_cvtepi32_epi16(a));
}
NOOK_INLINE void vec_store_u8(void *to, vec a) { _mm_storeu_si128(to, _mm512_cvtepi32_epi8(a)); }

NOOK_INLINE vec vec_blend(vec mask, vec set, vec clear) {
    return _mm512_ternarylogic_epi32(set, clear, mask, 0xe4);
}

NOOK_INLINE vec vec_shl(vec a, int count) { return _mm512_slli_epi32(a, (unsigned)count); }
NOOK_INLINE vec vec_shr(vec a, int count) { return _mm512_srli_epi32(a, (unsigned)count); }

NOOK_INLINE vec vec_highest_bit(vec a) { return vec_xor(_mm512_lzcnt_epi32(a), vec_splat(31)); }

typedef __mmask16 vec_condition;
NOOK_INLINE vec_condition vec_equal(vec a, vec b) { return _mm512_cmpeq_epi32_mask(a, b); }
NOOK_INLINE vec_condition vec_greater(vec a, vec b) { return _mm512_cmpgt_epi32_mask(a, b); }
NOOK_INLINE vec vec_select(vec_condition condition, vec yes, vec no) {
    return _mm512_mask_blend_epi32(condition, no, yes);
}

NOOK_INLINE uint32_t vec_nonzero_lanes(vec a) { return _mm512_test_epi32_mask(a, a); }

NOOK_INLINE vec vec_load_lanes(const uint32_t *from, uint32_t lanes) {
    return _mm512_maskz_loadu_epi32((__mmask16)lanes, from);
}

// Compresses in a register, onto its own input: on Zen 4 the form that writes to memory is very
// slow, and the form that zeroes waits for the register's old value.
NOOK_INLINE void vec_store_lanes(uint32_t *to, vec a, uint32_t lanes) {
    vec_store(to, _mm512_mask_compress_epi32(a, (__mmask16)lanes, a));
}

NOOK_INLINE vec vec_previous_lanes(vec before, vec a) { return _mm512_alignr_epi32(a, before, 15); }

NOOK_INLINE vec vec_next_lanes(vec a, vec after) { return _mm512_alignr_epi32(after, a, 1); }

NOOK_INLINE vec vec_even_lanes(vec a, vec b) {
    return _mm512_permutex2var_epi32(a, vec_shl(vec_lane_numbers(), 1), b);
}
NOOK_INLINE vec vec_reverse_lanes(vec a) {
    return _mm512_permutexvar_epi32(vec_sub(vec_splat(15), vec_lane_numbers()), a);
}

NOOK_INLINE vec vec_gather_u16(const void *base, const uint32_t *offsets) {
    return _mm512_cvtepu16_epi32(
        _mm256_set_m128i(x86_gather_8x16(base, offsets + 8), x86_gather_8x16(base, offsets)));
}
NOOK_INLINE vec vec_look_up16(const uint32_t table[16], vec indices) {
    return _mm512_permutexvar_epi32(indices, vec_load(table));
}

NOOK_INLINE __m256i avx512_gather_half(const uint32_t *words, const uint32_t *indices) {
    return _mm256_set_m128i(avx512_load_quarter(words + indices[4]),
                            avx512_load_quarter(words + indices[0]));
}

// By halves, as Zen 4 runs each 512-bit insert as two operations.
NOOK_INLINE vec avx512_gather_quarters(const uint32_t *words, const uint32_t *indices) {
    return _mm512_inserti64x4(_mm512_castsi256_si512(avx512_gather_half(words, indices)),
                              avx512_gather_half(words, indices + 8), 1);
}
NOOK_INLINE void vec_gather4(const uint32_t *words, const uint32_t *indices, vec out[4]) {
    const vec a = avx512_gather_quarters(words, indices);
    const vec b = avx512_gather_quarters(words, indices + 1);
    const vec c = avx512_gather_quarters(words, indices + 2);
    const vec d = avx512_gather_quarters(words, indices + 3);
    x86_transpose(a, b, c, d, out);
}

// Alternates the lanes of two vectors, from lane `first` of each.
NOOK_INLINE vec avx512_zip(vec a, vec b, uint32_t first) {
    const vec order = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    return _mm512_permutex2var_epi32(a, vec_add(order, vec_splat(first)), b);
}
NOOK_INLINE void vec_interleave2(void *to, vec a, vec b) {
    vec_store(to, avx512_zip(a, b, 0));
    vec_store((char *)to + 64, avx512_zip(a, b, 8));
}
NOOK_INLINE void vec_interleave4(void *to, vec a, vec b, vec c, vec d) {
    vec_interleave2(to, avx512_zip(a, c, 0), avx512_zip(b, d, 0));
    vec_interleave2((char *)to + 128, avx512_zip(a, c, 8), avx512_zip(b, d, 8));
}

typedef vec vec_row;

NOOK_INLINE vec_row row_splat(uint16_t value) { return _mm512_set1_epi16((short)value); }
NOOK_INLINE vec_row row_load(const uint16_t *from, int count) {
    return count == 32 ? vec_load(from) : _mm512_zextsi256_si512(avx512_load_half(from));
}
NOOK_INLINE vec_row row_load_u8(const uint8_t *from, int count) {
    return _mm512_cvtepu8_epi16(count == 32 ? avx512_load_half(from)
                                            : _mm256_zextsi128_si256(avx512_load_quarter(from)));
}
NOOK_INLINE void row_store(uint16_t *to, vec_row row) { vec_store(to, row); }
NOOK_INLINE vec_row row_max(vec_row a, vec_row b) { return _mm512_max_epu16(a, b); }
NOOK_INLINE vec_row row_previous(vec_row a) {
    const vec pairs = vec_mul(vec_lane_numbers(), vec_splat(0x00020002));
    return _mm512_permutexvar_epi16(vec_add(pairs, vec_splat(31)), a);
}
NOOK_INLINE uint32_t row_differs(vec_row a, vec_row b) { return _mm512_cmpneq_epi16_mask(a, b); }

NOOK_INLINE uint64_t line_differs(const uint8_t *a, const uint8_t *b) {
    return _mm512_cmpneq_epi8_mask(vec_load(a), vec_load(b));
}

NOOK_INLINE vec_condition vecf_less(vecf a, vecf b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
NOOK_INLINE vec_condition vecf_at_most(vecf a, vecf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

NOOK_INLINE vec_condition vec_both(vec_condition a, vec_condition b) { return _kand_mask16(a, b); }
NOOK_INLINE vec_condition vec_either(vec_condition a, vec_condition b) { return _kor_mask16(a, b); }
NOOK_INLINE uint32_t vec_true_lanes(vec_condition a) { return a; }

NOOK_INLINE vec vec_shr_signed(vec a, int count) { return _mm512_srai_epi32(a, (unsigned)count); }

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

#include "lanes.h"

#endif
