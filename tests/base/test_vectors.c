// Each instruction set's vector operations against the portable ones, and the choice of a set.
#include "operations.h"
#include "support/random.h"
#include "support/test.h"

// Edges of integers, of their halves, and of floats: zeroes, infinities, NaN and subnormals.
static const uint32_t edges[] = {0,          1,          0xff,       0x7fff,     0x8000,
                                 0xffff,     0x00ffffff, 0x01ffffff, 0x3f800000, 0x4effffff,
                                 0x7f7fffff, 0x7f800000, 0x7fc00000, 0x7fffffff, 0x80000000,
                                 0x80008000, 0xbf000000, 0xff800000, 0xffff0000, 0xffffffff};

static uint32_t random_word(uint64_t *random) {
    const uint32_t high = (uint32_t)random_below(random, 1 << 16);
    const uint32_t bits = high << 16 | (uint32_t)random_below(random, 1 << 16);
    switch (random_below(random, 4)) {
    case 0: return edges[bits % (sizeof edges / sizeof *edges)];
    case 1: return bits >> random_below(random, 32);
    case 2: return (bits & 0x83ffffff) | 0x40000000; // Floats of about the same size.
    default: return bits;
    }
}

// Valid until the next call.
static nook_operands random_operands(uint64_t seed) {
    static uint32_t a[4 * NOOK_WORDS], b[4 * NOOK_WORDS], c[4 * NOOK_WORDS];
    static uint32_t offsets[NOOK_WORDS], indices[NOOK_WORDS];
    uint64_t random = seed << 32;
    for (int i = 0; i < 4 * NOOK_WORDS; i++) {
        a[i] = random_word(&random);
        b[i] = random_below(&random, 4) ? random_word(&random) : a[i];
        c[i] = random_word(&random);
    }
    for (int i = 0; i < NOOK_WORDS; i++) {
        offsets[i] = (uint32_t)(random_below(&random, 2 * NOOK_WORDS) - NOOK_WORDS);
        indices[i] = (uint32_t)random_below(&random, NOOK_WORDS);
    }
    return (nook_operands){a + NOOK_WORDS, b + NOOK_WORDS, c + NOOK_WORDS,
                           offsets,        indices,        (int)(seed % 32)};
}

static void run_operations(nook_simd simd, const nook_operands *operands, nook_results *results) {
    static const nook_operations *const sets[NOOK_SIMD_COUNT] = NOOK_KERNELS(nook_operations);
    memset(results, 0, sizeof *results);
    sets[simd]->run(operands, results);
}

static void compare_with_portable(nook_simd simd, uint64_t seed) {
    static nook_results expected, found;
    const nook_operands operands = random_operands(seed);
    run_operations(NOOK_SIMD_PORTABLE, &operands, &expected);
    run_operations(simd, &operands, &found);
    assert_in_range(expected.count, 1, NOOK_MAX_OPERATIONS);
    for (int i = 0; i < expected.count; i++)
        if (memcmp(found.of[i].words, expected.of[i].words, sizeof found.of[i].words) != 0)
            fail_msg("%s differs in %s, with seed %d", expected.of[i].name, nook_simd_name(simd),
                     (int)seed);
}

static void nook_test_each_operation_equals_the_portable_one(void **state) {
    (void)state;
    for (nook_simd simd = NOOK_SIMD_PORTABLE + 1; simd < NOOK_SIMD_COUNT; simd++) {
        if (!nook_simd_supported(simd)) continue;
        print_message("%s\n", nook_simd_name(simd));
        for (uint64_t seed = 0; seed < 640; seed++) compare_with_portable(simd, seed);
    }
}

static void nook_test_only_this_machines_sets_are_supported(void **state) {
    (void)state;
    assert_true(nook_simd_supported(NOOK_SIMD_BEST));
    assert_true(nook_simd_supported(NOOK_SIMD_PORTABLE));
    assert_int_equal(nook_simd_supported(NOOK_SIMD_SSE2), NOOK_X86);
    assert_int_equal(nook_simd_supported(NOOK_SIMD_NEON), NOOK_NEON);
    assert_int_equal(nook_simd_supported(NOOK_SIMD_WASM128), NOOK_WASM128);
    assert_false(!NOOK_X86 && nook_simd_supported(NOOK_SIMD_AVX2));
    assert_false(nook_simd_supported(NOOK_SIMD_COUNT));
    assert_false(nook_simd_supported((nook_simd)-1));

    assert_true(nook_simd_supported(nook_simd_best()));
    for (nook_simd simd = nook_simd_best() + 1; simd < NOOK_SIMD_COUNT; simd++) {
        nook_world *world;
        assert_int_equal(nook_world_create(&(nook_world_options){.simd = simd}, &world),
                         NOOK_ERROR_SIMD);
    }
}

static void nook_test_sets_have_names(void **state) {
    (void)state;
    assert_string_equal(nook_simd_name(NOOK_SIMD_AVX512), "avx512");
    assert_string_equal(nook_simd_name(NOOK_SIMD_NEON), "neon");
    assert_string_equal(nook_simd_name(NOOK_SIMD_WASM128), "wasm128");
    assert_string_equal(nook_simd_name(NOOK_SIMD_COUNT), "unknown");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_each_operation_equals_the_portable_one),
        cmocka_unit_test(nook_test_only_this_machines_sets_are_supported),
        cmocka_unit_test(nook_test_sets_have_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
