// What the harnesses share: a fuzzer's bytes, read as a series of choices.
#ifndef NOOK_TESTS_FUZZ_H
#define NOOK_TESTS_FUZZ_H

#include <math.h>

#include "support/test.h"

// libFuzzer calls this with each input. A failed assertion is a finding.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The bytes not read yet. Past their end, every choice is 0.
typedef struct fuzz_input {
    const uint8_t *next;
    size_t left;
} fuzz_input;

static inline uint64_t take_bytes(fuzz_input *input, int count) {
    uint64_t bits = 0;
    for (int i = 0; i < count && input->left; i++, input->left--)
        bits |= (uint64_t)*input->next++ << 8 * i;
    return bits;
}

// A number in 0..limit-1, for a limit of up to 65,536.
static inline int take(fuzz_input *input, int limit) {
    return (int)take_bytes(input, limit > 256 ? 2 : 1) % limit;
}

// True once in `times`, and never past the end.
static inline bool take_chance(fuzz_input *input, int times) { return take(input, times) == 1; }

static inline nook_simd take_simd(fuzz_input *input) {
    return nook_test_simd(take(input, NOOK_SIMD_COUNT));
}

// Any float at all, with the special ones more often than their share.
static inline float take_any_float(fuzz_input *input) {
    static const float special[] = {0, -0.0f, 1e-45f, 3.4e38f, -3.4e38f, INFINITY, -INFINITY, NAN};
    if (take_chance(input, 4)) return special[take(input, 8)];
    const uint32_t bits = (uint32_t)take_bytes(input, 4);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Exactly `size` bytes, so that ASan sees any step past them.
static inline void *exact_memory(size_t size) {
    void *memory = malloc(size ? size : 1);
    if (!memory) abort();
    return memory;
}

static inline void *exact_copy(const void *bytes, size_t size) {
    void *copy = exact_memory(size);
    return size ? memcpy(copy, bytes, size) : copy;
}

static inline void assert_same_bytes(const void *a, const void *b, size_t size) {
    assert_true(!size || !memcmp(a, b, size));
}

#endif
