// What vec_neon.h and vec_wasm128.h share. Each first defines pick_bytes(a, indices), whose byte i
// is byte indices[i] of `a`, or 0 for an index above 15.
#ifndef NOOK_BASE_VEC_PICK_H
#define NOOK_BASE_VEC_PICK_H

// For each lane, the indices of the four bytes of the word that it names.
NOOK_INLINE vec bytes_of_words(vec indices) {
    return vec_add(vec_mul(indices, vec_splat(0x04040404)), vec_splat(0x03020100));
}

NOOK_INLINE void vec_store_lanes(uint32_t *to, vec a, uint32_t lanes) {
    enum { A = 0x03020100, B = 0x07060504, C = 0x0b0a0908, D = 0x0f0e0d0c };
    static const uint32_t bytes[16][4] = {
        {0}, {A},    {B},    {A, B},    {C},    {A, C},    {B, C},    {A, B, C},
        {D}, {A, D}, {B, D}, {A, B, D}, {C, D}, {A, C, D}, {B, C, D}, {A, B, C, D}};
    vec_store(to, pick_bytes(a, vec_load(bytes[lanes])));
}

#endif
