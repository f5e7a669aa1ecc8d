// The part of cmocka's interface that the core's suites use, for machines that have no packaged
// cmocka. A failed assertion ends the suite.
#ifndef NOOK_TESTS_PLATFORMS_CMOCKA_H
#define NOOK_TESTS_PLATFORMS_CMOCKA_H

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int cmocka_fixture(void **state);

struct CMUnitTest {
    const char *name;
    void (*test)(void **state);
    cmocka_fixture *setup, *teardown;
};

#define test_malloc malloc
#define test_calloc calloc
#define test_free free

#define print_message(...) ((void)printf(__VA_ARGS__))
#define print_error(...) ((void)fprintf(stderr, __VA_ARGS__))
#define fail_msg(...)                                                                              \
    (print_error(__VA_ARGS__), print_error("\nFailed at %s:%d\n", __FILE__, __LINE__), exit(1))
#define fail() fail_msg("Failed")

static inline void cmocka_check_range(uintmax_t value, uintmax_t min, uintmax_t max,
                                      const char *file, int line) {
    if (value >= min && value <= max) return;
    print_error("%ju is not in %ju..%ju\nFailed at %s:%d\n", value, min, max, file, line);
    exit(1);
}

static inline void cmocka_check_equal(uintmax_t a, uintmax_t b, const char *file, int line) {
    cmocka_check_range(a, b, b, file, line);
}

static inline int cmocka_is_near(double a, double b, double most) {
    return a - b <= most && b - a <= most;
}

#define _assert_true(result, text, file, line) ((result) ? (void)0 : fail_msg("Not true: %s", text))
#define assert_true(condition) _assert_true(condition, #condition, __FILE__, __LINE__)
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_ptr_not_equal(a, b) assert_true((const void *)(a) != (const void *)(b))
#define assert_int_equal(a, b)                                                                     \
    cmocka_check_equal((uintmax_t)(a), (uintmax_t)(b), __FILE__, __LINE__)
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_in_range(value, min, max)                                                           \
    cmocka_check_range((uintmax_t)(value), (uintmax_t)(min), (uintmax_t)(max), __FILE__, __LINE__)
#define assert_float_equal(a, b, most) assert_true(cmocka_is_near((float)(a), (float)(b), most))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_string_not_equal(a, b) assert_true(strcmp(a, b) != 0)
#define assert_memory_equal(a, b, size) assert_true(cmocka_same_bytes(a, b, size))
#define assert_memory_not_equal(a, b, size) assert_false(cmocka_same_bytes(a, b, size))

static inline int cmocka_same_bytes(const void *a, const void *b, size_t size) {
    return size == 0 || memcmp(a, b, size) == 0;
}

static inline int cmocka_run_suite(const struct CMUnitTest *tests, size_t count,
                                   cmocka_fixture *setup, cmocka_fixture *teardown) {
    void *shared = NULL;
    if (setup) assert_int_equal(setup(&shared), 0);
    for (const struct CMUnitTest *test = tests; test < tests + count; test++) {
        void *state = shared;
        print_error("%s\n", test->name);
        if (test->setup) assert_int_equal(test->setup(&state), 0);
        test->test(&state);
        if (test->teardown) assert_int_equal(test->teardown(&state), 0);
    }
    if (teardown) assert_int_equal(teardown(&shared), 0);
    print_error("All tests passed.\n");
    return 0;
}

// clang-format off
#define cmocka_unit_test_setup_teardown(test, setup, teardown) {#test, test, setup, teardown}
// clang-format on
#define cmocka_unit_test(test) cmocka_unit_test_setup_teardown(test, NULL, NULL)
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    cmocka_run_suite(tests, sizeof(tests) / sizeof *(tests), setup, teardown)

#endif
