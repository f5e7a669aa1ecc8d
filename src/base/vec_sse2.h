// The vector operations in SSE2, which every x86-64 has. vec_portable.h describes them.
#ifndef NOOK_BASE_VEC_SSE2_H
#define NOOK_BASE_VEC_SSE2_H

#include <emmintrin.h>

#define NOOK_TARGET

enum { NOOK_LANES = 4 };
typedef __m128i vec;
typedef __m128 vecf;

#define NOOK_X86_BITS 128
#define NOOK_MM(name) _mm_##name
#define NOOK_SI(name) _mm_##name##si128
#define NOOK_AS_FLOATS _mm_castsi128_ps
#include "vec_x86.h"

NOOK_INLINE vec vec_lane_numbers(void) { return _mm_setr_epi32(0, 1, 2, 3); }

NOOK_INLINE vec vec_load_u16(const void *from) {
    return _mm_unpacklo_epi16(_mm_loadl_epi64(from), vec_splat(0));
}
NOOK_INLINE vec vec_load_u8(const void *from) {
    int bytes;
    memcpy(&bytes, from, sizeof bytes);
    const vec zero = vec_splat(0);
    return _mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_cvtsi32_si128(bytes), zero), zero);
}

NOOK_INLINE void vec_store_u16(void *to, vec a) {
    const vec sign_extended = _mm_srai_epi32(_mm_slli_epi32(a, 16), 16);
    _mm_storel_epi64(to, _mm_packs_epi32(sign_extended, sign_extended));
}
NOOK_INLINE void vec_store_u8(void *to, vec a) {
    const vec low = _mm_and_si128(a, vec_splat(0xff)), halves = _mm_packs_epi32(low, low);
    const int bytes = _mm_cvtsi128_si32(_mm_packus_epi16(halves, halves));
    memcpy(to, &bytes, sizeof bytes);
}

// The low halves of the four 64-bit values that came from the even and the odd lanes.
NOOK_INLINE vec sse2_join(vec even, vec odd) {
    return _mm_unpacklo_epi32(_mm_shuffle_epi32(even, 0x08), _mm_shuffle_epi32(odd, 0x08));
}
NOOK_INLINE vec sse2_mul_odd(vec a, vec b) {
    return _mm_mul_epu32(_mm_srli_epi64(a, 32), _mm_srli_epi64(b, 32));
}
NOOK_INLINE vec vec_mul(vec a, vec b) { return sse2_join(_mm_mul_epu32(a, b), sse2_mul_odd(a, b)); }

NOOK_INLINE vec vec_shl(vec a, int count) { return _mm_slli_epi32(a, count); }
NOOK_INLINE vec vec_shr(vec a, int count) { return _mm_srli_epi32(a, count); }

// Multiplies by 2^(31 - count). That is made as a negative float, since only -2^31 fits an int.
NOOK_INLINE vec vec_shr_each(vec a, vec counts) {
    const vec negative = vec_shl(vec_sub(vec_splat(256 + 127 + 31), counts), 23);
    const vec power = vec_sub(vec_splat(0), _mm_cvttps_epi32(_mm_castsi128_ps(negative)));
    return sse2_join(_mm_srli_epi64(_mm_mul_epu32(a, power), 31),
                     _mm_srli_epi64(sse2_mul_odd(a, power), 31));
}

NOOK_INLINE vec zip_low(vec a, vec b) { return _mm_unpacklo_epi32(a, b); }
NOOK_INLINE vec zip_high(vec a, vec b) { return _mm_unpackhi_epi32(a, b); }
NOOK_INLINE vec previous_halves(vec before, vec a) {
    return vec_or(_mm_slli_si128(a, 2), _mm_srli_si128(before, 14));
}
NOOK_INLINE vec vec_max_unsigned_halves(vec a, vec b) {
    return _mm_add_epi16(_mm_subs_epu16(a, b), b);
}

#include "vec_128.h"

NOOK_INLINE void vec_store_lanes(uint32_t *to, vec a, uint32_t lanes) {
    to[0] = (uint32_t)_mm_cvtsi128_si32(a);
    to[lanes & 1] = (uint32_t)_mm_cvtsi128_si32(_mm_shuffle_epi32(a, 1));
    to[vec_count_lanes(lanes & 3)] = (uint32_t)_mm_cvtsi128_si32(_mm_shuffle_epi32(a, 2));
    to[vec_count_lanes(lanes & 7)] = (uint32_t)_mm_cvtsi128_si32(_mm_shuffle_epi32(a, 3));
}

NOOK_INLINE vec vec_previous_lanes(vec before, vec a) {
    return vec_or(_mm_slli_si128(a, 4), _mm_srli_si128(before, 12));
}

NOOK_INLINE vec vec_next_lanes(vec a, vec after) {
    return vec_or(_mm_srli_si128(a, 4), _mm_slli_si128(after, 12));
}

NOOK_INLINE vec vec_even_lanes(vec a, vec b) {
    return _mm_castps_si128(_mm_shuffle_ps(_mm_castsi128_ps(a), _mm_castsi128_ps(b), 0x88));
}
NOOK_INLINE vec vec_reverse_lanes(vec a) { return _mm_shuffle_epi32(a, 0x1b); }

NOOK_INLINE vec vec_gather_u16(const void *base, const uint32_t *offsets) {
    vec a = _mm_cvtsi32_si128(load_u16_at(base, offsets[0]));
    a = _mm_insert_epi16(a, (short)load_u16_at(base, offsets[1]), 2);
    a = _mm_insert_epi16(a, (short)load_u16_at(base, offsets[2]), 4);
    return _mm_insert_epi16(a, (short)load_u16_at(base, offsets[3]), 6);
}

NOOK_INLINE vec_row row_load_u8(const uint8_t *from, int count) {
    const vec zero = vec_splat(0);
    const vec low = vec_load(from), high = count == 32 ? vec_load(from + 16) : zero;
    return (vec_row){_mm_unpacklo_epi8(low, zero), _mm_unpackhi_epi8(low, zero),
                     _mm_unpacklo_epi8(high, zero), _mm_unpackhi_epi8(high, zero)};
}

NOOK_INLINE uint32_t row_differs(vec_row x, vec_row y) {
    const vec low = _mm_packs_epi16(_mm_cmpeq_epi16(x.a, y.a), _mm_cmpeq_epi16(x.b, y.b));
    const vec high = _mm_packs_epi16(_mm_cmpeq_epi16(x.c, y.c), _mm_cmpeq_epi16(x.d, y.d));
    return ~((uint32_t)_mm_movemask_epi8(low) | (uint32_t)_mm_movemask_epi8(high) << 16);
}

NOOK_INLINE uint64_t line_differs(const uint8_t *a, const uint8_t *b) {
    uint64_t equal = 0;
    for (int i = 0; i < 48; i += 16)
        equal |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(vec_load(a + i), vec_load(b + i))) << i;
    return ~equal;
}

NOOK_INLINE vec_condition vecf_less(vecf a, vecf b) { return vecf_bits(_mm_cmplt_ps(a, b)); }
NOOK_INLINE vec_condition vecf_at_most(vecf a, vecf b) { return vecf_bits(_mm_cmple_ps(a, b)); }

NOOK_INLINE vec vec_min(vec a, vec b) { return vec_select(vec_greater(a, b), b, a); }
NOOK_INLINE vec vec_max(vec a, vec b) { return vec_select(vec_greater(a, b), a, b); }
NOOK_INLINE vec vec_shr_signed(vec a, int count) { return _mm_srai_epi32(a, count); }

NOOK_INLINE vec vec_gather(const void *words, vec indices) {
    int32_t at[4], found[4];
    vec_store(at, indices);
    for (int i = 0; i < 4; i++) memcpy(&found[i], (const char *)words + 4 * (ptrdiff_t)at[i], 4);
    return _mm_setr_epi32(found[0], found[1], found[2], found[3]);
}
NOOK_INLINE vec vec_look_up16(const uint32_t table[16], vec indices) {
    return vec_gather(table, indices);
}

#include "lanes.h"

#endif
