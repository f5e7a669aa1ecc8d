// What vec_avx2.h and vec_avx512.h share.
#ifndef NOOK_BASE_VEC_X86_H
#define NOOK_BASE_VEC_X86_H

#include <immintrin.h>

#include "vec.h"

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
