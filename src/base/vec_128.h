// What the sets with four lanes share. Each first defines zip_low(a, b), which gives the lanes
// a0 b0 a1 b1, and zip_high(a, b), which gives a2 b2 a3 b3.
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

#endif
