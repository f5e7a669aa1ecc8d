// What the sets with four lanes share. Each first defines zip_low(a, b), which gives the lanes
// a0 b0 a1 b1, and zip_high(a, b), which gives a2 b2 a3 b3; and previous_halves(before, a), which
// is vec_previous_lanes() for 16-bit halves.
#ifndef NOOK_BASE_VEC_128_H
#define NOOK_BASE_VEC_128_H

static inline uint32_t load_word_at(const void *words, int32_t index) {
    uint32_t word;
    memcpy(&word, (const char *)words + 4 * (ptrdiff_t)index, sizeof word);
    return word;
}

NOOK_INLINE size_t vec_count_lanes(uint32_t lanes) {
    return (size_t)(UINT64_C(0x4332322132212110) >> 4 * lanes & 7);
}

NOOK_INLINE vec vec_load_lanes(const uint32_t *from, uint32_t lanes) {
    static const uint32_t zero;
    vec words[4];
    NOOK_UNROLL
    for (int i = 0; i < 4; i++) words[i] = vec_splat(*(lanes >> i & 1 ? from + i : &zero));
    return zip_low(zip_low(words[0], words[2]), zip_low(words[1], words[3]));
}

NOOK_INLINE void transpose_lanes(vec a, vec b, vec c, vec d, vec out[4]) {
    const vec ac_low = zip_low(a, c), ac_high = zip_high(a, c);
    const vec bd_low = zip_low(b, d), bd_high = zip_high(b, d);
    out[0] = zip_low(ac_low, bd_low);
    out[1] = zip_high(ac_low, bd_low);
    out[2] = zip_low(ac_high, bd_high);
    out[3] = zip_high(ac_high, bd_high);
}

NOOK_INLINE void vec_gather4(const uint32_t *words, const uint32_t *indices, vec out[4]) {
    transpose_lanes(vec_load(words + indices[0]), vec_load(words + indices[1]),
                    vec_load(words + indices[2]), vec_load(words + indices[3]), out);
}

NOOK_INLINE void vec_interleave2(void *to, vec a, vec b) {
    vec_store(to, zip_low(a, b));
    vec_store((char *)to + 16, zip_high(a, b));
}
NOOK_INLINE void vec_interleave4(void *to, vec a, vec b, vec c, vec d) {
    vec lanes[4];
    transpose_lanes(a, b, c, d, lanes);
    NOOK_UNROLL
    for (int i = 0; i < 4; i++) vec_store((char *)to + 16 * i, lanes[i]);
}

NOOK_INLINE vec vec_select(vec_condition condition, vec yes, vec no) {
    return vec_blend(condition, yes, no);
}
NOOK_INLINE vec_condition vec_both(vec_condition a, vec_condition b) { return vec_and(a, b); }
NOOK_INLINE vec_condition vec_either(vec_condition a, vec_condition b) { return vec_or(a, b); }

typedef struct {
    vec a, b, c, d;
} vec_row;

NOOK_INLINE vec_row row_splat(uint16_t value) {
    const vec part = vec_splat(value * 0x10001u);
    return (vec_row){part, part, part, part};
}
NOOK_INLINE vec_row row_load(const uint16_t *from, int count) {
    const vec zero = vec_splat(0);
    return (vec_row){vec_load(from), vec_load(from + 8), count == 32 ? vec_load(from + 16) : zero,
                     count == 32 ? vec_load(from + 24) : zero};
}
NOOK_INLINE void row_store(uint16_t *to, vec_row row) {
    vec_store(to, row.a);
    vec_store(to + 8, row.b);
    vec_store(to + 16, row.c);
    vec_store(to + 24, row.d);
}
NOOK_INLINE vec_row row_max(vec_row x, vec_row y) {
    return (vec_row){vec_max_unsigned_halves(x.a, y.a), vec_max_unsigned_halves(x.b, y.b),
                     vec_max_unsigned_halves(x.c, y.c), vec_max_unsigned_halves(x.d, y.d)};
}
NOOK_INLINE vec_row row_previous(vec_row x) {
    return (vec_row){previous_halves(vec_splat(0), x.a), previous_halves(x.a, x.b),
                     previous_halves(x.b, x.c), previous_halves(x.c, x.d)};
}

#endif
