// The thread pool, and the command on several threads.
#include "command.h"
#include "host/pool.h"

enum { TASKS = 500 };

typedef struct tally {
    int runs[TASKS], by_worker[NOOK_MAX_THREADS];
    size_t failing;
} tally;

static nook_status count_run(void *context, size_t index, int worker) {
    tally *counts = context;
    counts->runs[index]++;
    counts->by_worker[worker]++;
    return index == counts->failing ? NOOK_ERROR_LIMIT : NOOK_OK;
}

static void nook_test_a_pool_runs_each_task_once_and_reports_failure(void **state) {
    (void)state;
    nook_pool *pool = nook_pool_create(4, NULL);
    for (size_t count = 0; count < TASKS; count++) {
        tally counts = {.failing = count % 3 == 2 ? count / 2 : TASKS};
        const nook_status status = nook_pool_for(pool, count, count_run, &counts);
        assert_int_equal(status, counts.failing < count ? NOOK_ERROR_LIMIT : NOOK_OK);
        for (size_t i = 0; i < TASKS && status == NOOK_OK; i++)
            assert_int_equal(counts.runs[i], i < count);
    }
    nook_pool_destroy(pool);
}

static void nook_test_files_do_not_depend_on_the_number_of_threads(void **state) {
    (void)state;
    const char *const threads[] = {"1", "5"}, *const folders[] = {"1/", "5/"};
    for (int i = 0; i < 2; i++) {
        assert_int_equal(
            NOOK_RUN("mesh", "sample.vox", "--light", "-o", folders[i], "-j", threads[i]), 0);
        assert_int_equal(NOOK_RUN("slices", "sample.vox", "--axis=x", "--zoom=4", "-o", folders[i],
                                  "-j", threads[i]),
                         0);
    }
    nook_assert_same_files("1/sample.glb", "5/sample.glb");
    nook_assert_same_files("1/sheet.png", "5/sheet.png");
}

static void nook_test_a_smooth_surface_does_not_either(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("smooth", "sample.vox", "-o", "1.glb", "-j", "1"), 0);
    assert_int_equal(NOOK_RUN("smooth", "sample.vox", "-o", "5.glb", "-j", "5"), 0);
    nook_assert_same_files("1.glb", "5.glb");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_a_pool_runs_each_task_once_and_reports_failure),
        cmocka_unit_test(nook_test_files_do_not_depend_on_the_number_of_threads),
        cmocka_unit_test(nook_test_a_smooth_surface_does_not_either),
    };
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
