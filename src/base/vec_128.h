// What vec_neon.h and vec_wasm128.h share. Each first defines:
//   pick_bytes(a, indices)  byte i is byte indices[i] of `a`, or 0 for an index above 15
//   zip_low(a, b)           a0 b0 a1 b1
//   zip_high(a, b)          a2 b2 a3 b3
#ifndef NOOK_BASE_VEC_128_H
#define NOOK_BASE_VEC_128_H

static inline uint32_t load_word_at(const void *words, int32_t index) {
    uint32_t word;
    memcpy(&word, (const char *)words + 4 * (ptrdiff_t)index, sizeof word);
    return word;
}

// For each lane, the indices of the four bytes of the word that it names.
NOOK_INLINE vec bytes_of_words(vec indices) {
    return vec_add(vec_mul(indices, vec_splat(0x04040404)), vec_splat(0x03020100));
}

NOOK_INLINE size_t vec_count_lanes(uint32_t lanes) {
    return (size_t)(UINT64_C(0x4332322132212110) >> 4 * lanes & 7);
}

NOOK_INLINE void vec_store_lanes(uint32_t *to, vec a, uint32_t lanes) {
    enum { A = 0x03020100, B = 0x07060504, C = 0x0b0a0908, D = 0x0f0e0d0c };
    static const uint32_t bytes[16][4] = {
        {0}, {A},    {B},    {A, B},    {C},    {A, C},    {B, C},    {A, B, C},
        {D}, {A, D}, {B, D}, {A, B, D}, {C, D}, {A, C, D}, {B, C, D}, {A, B, C, D}};
    vec_store(to, pick_bytes(a, vec_load(bytes[lanes])));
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
