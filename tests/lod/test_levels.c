// Coarse worlds that follow the finer ones.
#include "model.h"

static const nook_chunk_key origin;

static int roll(void *random, int limit) { return random_below(random, limit); }

static void nook_test_every_level_equals_one_built_afresh(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < NOOK_CASES(12); seed++)
        nook_play_levels(roll, &(uint64_t){seed}, 250);
}

static nook_levels *open_levels(nook_world_options options, int count) {
    nook_world *world;
    nook_levels *levels;
    assert_ok(nook_world_create(&options, &world));
    assert_ok(nook_levels_create(world, count, &levels));
    return levels;
}

static void close_levels(nook_levels *levels) {
    nook_world *world = nook_levels_world(levels, 0);
    nook_levels_destroy(levels);
    nook_world_destroy(world);
}

static void nook_test_a_whole_scene_gets_all_its_levels_with_one_job_each(void **state) {
    (void)state;
    nook_world *world;
    nook_levels *levels, *second;
    assert_ok(nook_world_create(NULL, &world));
    assert_ok(nook_world_fill(world, (nook_box){{-64, 0, 0}, {32, 8, 96}}, STONE));
    assert_int_equal(nook_levels_create(world, NOOK_MAX_LEVEL + 2, &levels), NOOK_ERROR_VALUE);
    assert_ok(nook_levels_create(world, 4, &levels));
    assert_int_equal(nook_levels_create(world, 4, &second), NOOK_ERROR_VALUE);
    assert_null(nook_levels_world(levels, 4));
    nook_downsampler *downsampler = nook_downsampler_create(NULL);
    assert_non_null(downsampler);
    int jobs = 0;
    for (nook_level_job *job; nook_levels_take_job(levels, &job) == NOOK_OK && job; jobs++) {
        nook_downsample_job(downsampler, job);
        assert_ok(nook_levels_finish_job(levels, job));
    }
    assert_int_equal(jobs, 4 + 2 + 2);
    assert_int_equal(nook_world_get(nook_levels_world(levels, 3), (nook_cell){-8, 0, 11}), STONE);
    assert_int_equal(nook_world_get(nook_levels_world(levels, 3), (nook_cell){-8, 1, 11}), 0);
    nook_downsampler_destroy(downsampler);
    nook_levels_destroy(levels);
    assert_ok(nook_world_discard(world, origin)); // The world goes on without them.
    nook_world_destroy(world);
}

static void nook_test_a_streaming_world_makes_up_no_land(void **state) {
    (void)state;
    nook_levels *levels = open_levels((nook_world_options){.missing = NOOK_MISSING_UNKNOWN}, 2);
    nook_world *world = nook_levels_world(levels, 0), *coarse = nook_levels_world(levels, 1);
    assert_ok(nook_world_fill(world, (nook_box){{0, 0, 0}, {64, 64, 32}}, STONE));
    assert_ok(nook_levels_update(levels));
    assert_int_equal(nook_world_list_chunks(coarse, NULL, 0), 0);
    assert_ok(nook_world_fill(world, (nook_box){{0, 0, 32}, {64, 64, 64}}, DIRT));
    assert_ok(nook_levels_update(levels));
    assert_int_equal(nook_world_get(coarse, (nook_cell){5, 5, 5}), STONE);

    // A generator's chunk that comes late is taken, and then corrected.
    static uint16_t air[NOOK_CHUNK_CELLS];
    nook_chunk *chunk;
    assert_ok(nook_chunk_create(coarse, air, NULL, &chunk));
    assert_ok(nook_world_insert(coarse, origin, chunk));
    assert_ok(nook_levels_update(levels));
    assert_int_equal(nook_world_get(coarse, (nook_cell){5, 5, 25}), DIRT);
    close_levels(levels);
}

static size_t drain(nook_levels *levels, const nook_lod *lod) {
    nook_lod_key keys[64];
    return nook_levels_take_dirty(levels, lod, keys, 64);
}

static void nook_test_an_edit_goes_only_as_far_as_it_shows(void **state) {
    (void)state;
    nook_levels *levels = open_levels((nook_world_options){0}, 4);
    nook_world *world = nook_levels_world(levels, 0);
    assert_ok(nook_world_fill(world, (nook_box){{0, 0, 0}, {32, 16, 32}}, STONE));
    assert_ok(nook_levels_update(levels));
    assert_int_equal(drain(levels, NULL), 4);
    assert_ok(nook_world_fill(world, (nook_box){{8, 16, 8}, {10, 18, 10}}, STONE));
    assert_int_equal(drain(levels, NULL), 1); // The coarser levels wait for a job.
    assert_ok(nook_levels_update(levels));
    assert_int_equal(drain(levels, NULL), 1);
    assert_int_equal(nook_world_get(nook_levels_world(levels, 1), (nook_cell){4, 8, 4}), STONE);
    close_levels(levels);
}

static void nook_test_unloading_a_parent_first_loses_no_edit(void **state) {
    (void)state;
    nook_levels *levels = open_levels((nook_world_options){0}, 4);
    assert_ok(nook_world_fill(nook_levels_world(levels, 0), nook_chunk_box(origin), STONE));
    assert_ok(nook_levels_update(levels));
    nook_world *coarse = nook_levels_world(levels, 2);
    nook_snapshot *snapshot;
    assert_ok(nook_world_snapshot(coarse, origin, &snapshot));
    assert_ok(nook_world_mark_saved(coarse, origin, nook_snapshot_revision(snapshot)));
    nook_snapshot_release(snapshot);
    assert_ok(nook_world_fill(nook_levels_world(levels, 0), nook_chunk_box(origin), DIRT));
    assert_int_equal(nook_world_unload(coarse, origin), NOOK_ERROR_UNSAVED);
    assert_ok(nook_world_discard(coarse, origin));
    assert_int_equal(nook_world_get(nook_levels_world(levels, 3), (nook_cell){0, 0, 0}), DIRT);
    close_levels(levels);
}

static void nook_test_a_chunk_is_meshed_once_its_wanted_neighbours_are_there(void **state) {
    (void)state;
    nook_levels *levels = open_levels((nook_world_options){.missing = NOOK_MISSING_UNKNOWN}, 1);
    nook_world *world = nook_levels_world(levels, 0);
    nook_lod *lod;
    const nook_lod_draw *draws;
    size_t count;
    assert_ok(nook_lod_create(&(nook_lod_options){.view_distance = 100, .bounds.max = {96, 32, 32}},
                              &lod));
    assert_ok(nook_lod_choose(lod, &(nook_lod_camera){0}, &draws, &count));
    assert_ok(nook_world_fill(world, nook_chunk_box(origin), STONE));
    assert_int_equal(drain(levels, lod), 0);
    assert_ok(nook_world_fill(world, nook_chunk_box((nook_chunk_key){1, 0, 0}), 0));
    assert_int_equal(drain(levels, lod), 1);
    assert_ok(nook_lod_choose(lod, &(nook_lod_camera){.eye = {-60, 0, 0}}, &draws, &count));
    assert_int_equal(drain(levels, lod), 1); // The third is no longer wanted, and air counts.
    nook_lod_destroy(lod);
    close_levels(levels);
}

static void nook_test_a_coarse_chunk_is_not_meshed_again_until_it_shows(void **state) {
    (void)state;
    nook_levels *levels = open_levels((nook_world_options){0}, 2);
    nook_lod *lod;
    const nook_lod_draw *draws;
    size_t count;
    assert_ok(nook_lod_create(&(nook_lod_options){.view_distance = 512, .bounds.max = {32, 32, 32}},
                              &lod));
    for (int level = 0; level < 2; level++)
        assert_ok(nook_lod_put(lod, (nook_lod_key){origin, level}, NULL, lod, NULL));
    assert_ok(nook_lod_choose(lod, &(nook_lod_camera){0}, &draws, &count));
    assert_ok(nook_world_fill(nook_levels_world(levels, 0), nook_chunk_box(origin), STONE));
    assert_ok(nook_levels_update(levels));
    assert_int_equal(drain(levels, lod), 1);
    assert_ok(nook_lod_choose(lod, &(nook_lod_camera){.eye = {400, 0, 0}}, &draws, &count));
    assert_int_equal(drain(levels, lod), 1);
    nook_lod_destroy(lod);
    close_levels(levels);
}

static void nook_test_a_stand_in_is_meshed_once_while_its_children_come(void **state) {
    (void)state;
    nook_levels *levels = open_levels((nook_world_options){0}, 2);
    nook_world *coarse = nook_levels_world(levels, 1);
    nook_lod *lod;
    const nook_lod_draw *draws;
    size_t count;
    assert_ok(nook_lod_create(&(nook_lod_options){.view_distance = 512, .bounds.max = {32, 32, 32}},
                              &lod));
    assert_ok(nook_lod_choose(lod, &(nook_lod_camera){0}, &draws, &count));
    assert_ok(nook_world_fill(coarse, (nook_box){{0, 0, 0}, {8, 8, 8}}, STONE));
    assert_int_equal(drain(levels, lod), 1);
    assert_ok(nook_lod_put(lod, (nook_lod_key){origin, 1}, NULL, lod, NULL));
    assert_ok(nook_lod_choose(lod, &(nook_lod_camera){0}, &draws, &count));
    assert_true(count == 1 && draws[0].key.level == 1);
    assert_ok(nook_world_set(coarse, (nook_cell){4, 8, 4}, STONE));
    assert_int_equal(drain(levels, lod), 0);
    assert_ok(nook_lod_choose(lod, &(nook_lod_camera){.eye = {400, 0, 0}}, &draws, &count));
    assert_int_equal(drain(levels, lod), 1);
    nook_lod_destroy(lod);
    close_levels(levels);
}

static void nook_test_a_generators_sea_is_lit_for_its_level(void **state) {
    (void)state;
    static uint16_t ids[NOOK_CHUNK_CELLS];
    for (int cell = 0; cell < NOOK_CHUNK_CELLS; cell++) ids[cell] = cell / 32 % 32 < 10 ? WATER : 0;
    nook_block_table *blocks = nook_lod_blocks();
    nook_levels *levels = open_levels((nook_world_options){.light = true, .blocks = blocks}, 3);
    nook_world *coarse = nook_levels_world(levels, 2);
    nook_lighter *lighter = nook_lighter_create(NULL);
    nook_chunk *chunk;
    assert_ok(nook_chunk_create(coarse, ids, &(nook_chunk_options){.saved = true}, &chunk));
    assert_ok(nook_light_chunk(lighter, chunk));
    assert_ok(nook_world_insert(coarse, origin, chunk));
    assert_int_equal(nook_world_get_light(coarse, (nook_cell){16, 9, 16}), 15 - 4);
    assert_int_equal(nook_world_get_light(coarse, (nook_cell){16, 8, 16}), 15 - 4 - 2 * 4);
    nook_lighter_destroy(lighter);
    close_levels(levels);
    nook_block_table_destroy(blocks);
}

static void nook_test_each_allocation_may_fail(void **state) {
    (void)state;
    nook_block_table *blocks = nook_lod_blocks();
    for (size_t nth = 0, calls = 1; nth <= calls; nth++) {
        nook_test_heap heap = {0};
        nook_world *world;
        nook_levels *levels;
        assert_ok(nook_world_create(
            &(nook_world_options){nook_test_allocator(&heap), .blocks = blocks}, &world));
        assert_ok(nook_world_fill(world, (nook_box){{0, 0, 0}, {64, 5, 32}}, WATER));
        const size_t before = heap.calls;
        heap.fail_at = nth ? before + nth : 0;
        if (nook_levels_create(world, 3, &levels) != NOOK_OK)
            assert_ok(nook_levels_create(world, 3, &levels));
        if (nook_world_discard(world, origin) != NOOK_OK)
            assert_ok(nook_world_discard(world, origin));
        if (nook_levels_update(levels) != NOOK_OK) assert_ok(nook_levels_update(levels));
        if (!nth) calls = heap.calls - before;
        heap.fail_at = 0;
        nook_snapshot *snapshot;
        assert_ok(nook_world_snapshot(nook_levels_world(levels, 2), origin, &snapshot));
        const nook_drops drops = nook_snapshot_view(snapshot).drops;
        assert_int_equal(drops.count, 16 * 8);
        assert_true(drops.items[0].cell / 32 % 32 == 1 && drops.items[0].depth == 192);
        nook_snapshot_release(snapshot);
        close_levels(levels);
        assert_int_equal(heap.bytes, 0);
    }
    nook_block_table_destroy(blocks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_every_level_equals_one_built_afresh),
        cmocka_unit_test(nook_test_a_whole_scene_gets_all_its_levels_with_one_job_each),
        cmocka_unit_test(nook_test_a_streaming_world_makes_up_no_land),
        cmocka_unit_test(nook_test_an_edit_goes_only_as_far_as_it_shows),
        cmocka_unit_test(nook_test_unloading_a_parent_first_loses_no_edit),
        cmocka_unit_test(nook_test_a_chunk_is_meshed_once_its_wanted_neighbours_are_there),
        cmocka_unit_test(nook_test_a_coarse_chunk_is_not_meshed_again_until_it_shows),
        cmocka_unit_test(nook_test_a_stand_in_is_meshed_once_while_its_children_come),
        cmocka_unit_test(nook_test_a_generators_sea_is_lit_for_its_level),
        cmocka_unit_test(nook_test_each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
