// Small operations that are made of those in vec_<set>.h. Each of those ends with this.
#ifndef NOOK_BASE_LANES_H
#define NOOK_BASE_LANES_H

NOOK_INLINE vec vec_zero(void) { return vec_splat(0); }
NOOK_INLINE vec vec_or3(vec a, vec b, vec c) { return vec_or(vec_or(a, b), c); }

// The `width` bits from bit `first` up.
NOOK_INLINE vec vec_field(vec a, int first, int width) {
    return vec_and(vec_shr(a, first), vec_splat(low_bits(width)));
}

NOOK_INLINE vec vec_count_from(int first) {
    return vec_add(vec_lane_numbers(), vec_splat((uint32_t)first));
}

// A word with only the bit at each position, 0..31.
NOOK_INLINE vec vec_bit(vec positions) {
    return vec_shr_each(vec_splat(1u << 31), vec_xor(positions, vec_splat(31)));
}

// `a` in the first `count` lanes, and zero in the rest.
NOOK_INLINE vec vec_first_lanes(vec a, int count) {
    return vec_select(vec_greater(vec_splat((uint32_t)count), vec_lane_numbers()), a, vec_zero());
}

NOOK_INLINE uint32_t vec_or_of_lanes(vec a) {
    uint32_t lanes[NOOK_LANES], all = 0;
    vec_store(lanes, a);
    for (int i = 0; i < NOOK_LANES; i++) all |= lanes[i];
    return all;
}

// Adds each odd `width`-bit field to the even one below it.
NOOK_INLINE vec vec_add_fields(vec a, int width) {
    const vec even = vec_splat(UINT32_MAX / ((1u << width) + 1));
    return vec_add(vec_and(a, even), vec_and(vec_shr(a, width), even));
}

// The set bits in up to 1,024 words, which fill whole vectors.
NOOK_INLINE uint32_t vec_count_bits(const void *words, int word_count) {
    vec halves = vec_splat(0);
    for (int word = 0; word < word_count; word += NOOK_LANES) {
        const vec nibbles =
            vec_add_fields(vec_add_fields(vec_load((const char *)words + 4 * word), 1), 2);
        halves = vec_add(halves, vec_add_fields(vec_add_fields(nibbles, 4), 8));
    }
    uint32_t lanes[NOOK_LANES], sum = 0;
    vec_store(lanes, halves);
    for (int lane = 0; lane < NOOK_LANES; lane++) sum += lanes[lane];
    return (sum & 0xffff) + (sum >> 16);
}

// The start of the vector that holds `row`.
NOOK_INLINE int vector_start(int row) { return row & -NOOK_LANES; }

NOOK_INLINE vecf vecf_load(const void *from) { return vecf_from_bits(vec_load(from)); }
NOOK_INLINE void vecf_store(void *to, vecf a) { vec_store(to, vecf_bits(a)); }

NOOK_INLINE vecf vecf_gather(const float *values, vec indices) {
    return vecf_from_bits(vec_gather(values, indices));
}

NOOK_INLINE vecf vecf_select(vec_condition condition, vecf yes, vecf no) {
    return vecf_from_bits(vec_select(condition, vecf_bits(yes), vecf_bits(no)));
}

NOOK_INLINE vecf vecf_abs(vecf a) {
    return vecf_from_bits(vec_and(vecf_bits(a), vec_splat(INT32_MAX)));
}

// a * b + c, rounded twice: not every set can fuse them.
NOOK_INLINE vecf vecf_mul_add(vecf a, vecf b, vecf c) { return vecf_add(vecf_mul(a, b), c); }

#endif
