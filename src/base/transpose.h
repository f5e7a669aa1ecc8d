// Bit-matrix transposes across vectors. Include a vec_<set>.h first.
#ifndef NOOK_BASE_TRANSPOSE_H
#define NOOK_BASE_TRANSPOSE_H

// Swaps the odd `width`-bit fields of `*low` with the even fields of `*high`.
NOOK_INLINE void swap_fields(vec *low, vec *high, int width) {
    const vec even = vec_splat(UINT32_MAX / ((1u << width) + 1));
    const vec a = *low, b = *high;
    *low = vec_blend(even, a, vec_shl(b, width));
    *high = vec_blend(even, vec_shr(a, width), b);
}

// One butterfly stage: pairs each of `count` words with the one `gap` further on.
NOOK_INLINE void swap_stage(vec *words, int count, int gap, int width) {
    if (gap >= count) return;
    NOOK_UNROLL
    for (int pair = 0; pair < count / 2; pair++) {
        const int first = pair + (pair & -gap);
        swap_fields(&words[first], &words[first + gap], width);
    }
}

// In each lane, and in each group of `count` bits, swaps bit i of words[j] with bit j of words[i].
// `count` is a constant power of two, up to 32.
NOOK_INLINE void transpose_bits(vec *words, int count) {
    swap_stage(words, count, 1, 1);
    swap_stage(words, count, 2, 2);
    swap_stage(words, count, 4, 4);
    swap_stage(words, count, 8, 8);
    swap_stage(words, count, 16, 16);
}

#endif
