// A job on a worker, beside the thread that edits its world.
#include <pthread.h>

#include "fixture.h"
#include "support/scenes.h"

static const nook_chunk_key origin;

static void *run_job(void *job) {
    nook_downsampler *downsampler = nook_downsampler_create(NULL);
    if (downsampler) nook_downsample_job(downsampler, job);
    nook_downsampler_destroy(downsampler);
    return NULL;
}

static void nook_test_jobs_run_on_workers_while_edits_go_on(void **state) {
    (void)state;
    static uint16_t ids[NOOK_CHUNK_CELLS];
    static nook_plain_chunk child, expected, actual;
    nook_world *world;
    nook_levels *levels;
    assert_ok(nook_world_create(NULL, &world));
    assert_ok(nook_levels_create(world, 2, &levels));
    nook_scene_chunk(ids, NOOK_SCENE_HILLS, origin);
    assert_ok(nook_world_write(world, nook_chunk_box(origin), ids));
    uint64_t random = 1;
    for (int round = 0; round < 20; round++) {
        nook_level_job *job;
        pthread_t thread;
        assert_ok(nook_levels_take_job(levels, &job));
        assert_non_null(job);
        assert_int_equal(pthread_create(&thread, NULL, run_job, job), 0);
        for (int i = 0; i < 500; i++) {
            const int cell = random_below(&random, NOOK_CHUNK_CELLS);
            assert_ok(nook_world_set(world, (nook_cell){cell % 32, cell / 32 % 32, cell / 1024},
                                     (uint16_t)(i % 3)));
        }
        assert_int_equal(pthread_join(thread, NULL), 0);
        assert_ok(nook_levels_finish_job(levels, job));
    }
    assert_ok(nook_levels_update(levels));
    nook_read_plain(world, origin, &child);
    nook_make_air(&expected);
    nook_reference_halve(NULL, &child, 0, &expected);
    nook_read_plain(nook_levels_world(levels, 1), origin, &actual);
    nook_assert_same_chunk(&actual, &expected);
    nook_levels_destroy(levels);
    nook_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_jobs_run_on_workers_while_edits_go_on)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
