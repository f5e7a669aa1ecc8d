// No call loses a write, and a chunk that changes every frame is still shown.
#include "fixture.h"

static const nook_chunk_key origin = {0, 0, 0}, east = {1, 0, 0};
static uint16_t ids[NOOK_CHUNK_CELLS];

static nook_chunk *create(const nook_world *world, nook_chunk_options options) {
    nook_chunk *chunk;
    memset(ids, 0, sizeof ids);
    assert_ok(nook_chunk_create(world, ids, &options, &chunk));
    return chunk;
}

static void assert_east_takes_only_whole_writes(nook_world *world) {
    const nook_box across = {{30, 0, 0}, {34, 4, 4}}, nearly = {{32, 0, 0}, {64, 32, 31}};
    nook_mark_saved(world, origin);
    nook_take_dirty_mask(world);
    memset(ids, 0, sizeof ids);
    assert_int_equal(nook_world_set(world, (nook_cell){32, 5, 5}, NOOK_AIR), NOOK_ERROR_NOT_LOADED);
    assert_int_equal(nook_world_fill(world, across, NOOK_AIR), NOOK_ERROR_NOT_LOADED);
    assert_int_equal(nook_world_write(world, across, ids), NOOK_ERROR_NOT_LOADED);
    assert_int_equal(nook_world_write(world, nearly, ids), NOOK_ERROR_NOT_LOADED);
    assert_int_equal(nook_world_get(world, across.min), NOOK_STONE);
    assert_int_equal(nook_world_list_chunks(world, NULL, 0), 1);
    assert_int_equal(nook_world_list_unsaved(world, NULL, 0), 0);
    assert_int_equal(nook_take_dirty_mask(world), 0);
    assert_ok(nook_world_write(world, nook_chunk_box(east), ids));
    assert_ok(nook_world_set(world, (nook_cell){32, 5, 5}, NOOK_DIRT));
}

static void nook_test_part_of_an_unknown_chunk_cannot_be_written(void **state) {
    (void)state;
    for (int variant = 0; variant < 6; variant++) {
        const nook_missing missing = (nook_missing)(variant / 2);
        nook_fixture f;
        nook_fixture_open(&f, (nook_world_options){.missing = missing, .light = variant & 1}, 1);
        assert_ok(nook_world_fill(f.world, nook_chunk_box(origin), NOOK_STONE));
        if (missing == NOOK_MISSING_AIR)
            assert_ok(nook_world_set(f.world, (nook_cell){32, 5, 5}, NOOK_DIRT));
        else
            assert_east_takes_only_whole_writes(f.world);
        nook_mark_saved(f.world, east);
        assert_ok(nook_world_unload(f.world, east));
        assert_east_takes_only_whole_writes(f.world);
        assert_ok(nook_world_fill(f.world, nook_chunk_box(east), NOOK_AIR));
        assert_ok(nook_world_discard(f.world, east)); // An older save may still hold blocks.
        assert_east_takes_only_whole_writes(f.world);
        nook_fixture_close(&f);
    }
}

static void nook_test_unsaved_writes_go_only_when_discarded(void **state) {
    (void)state;
    nook_fixture f;
    nook_fixture_open(&f, (nook_world_options){.missing = NOOK_MISSING_UNKNOWN}, 1);
    assert_ok(nook_world_insert(f.world, east, create(f.world, (nook_chunk_options){0})));
    assert_int_equal(nook_world_unload(f.world, east), NOOK_ERROR_UNSAVED);
    const nook_chunk_options generated = {.saved = true};
    assert_ok(nook_world_insert(f.world, origin, create(f.world, generated)));
    assert_ok(nook_world_insert(f.world, origin, create(f.world, generated)));
    assert_false(nook_world_chunk_state(f.world, origin).unsaved);

    nook_chunk *other = create(f.world, generated);
    for (int x = 0; x < 3; x++) { // The third edit is one that could take the fast path.
        assert_ok(nook_world_set(f.world, (nook_cell){1 + x, 1, 1}, NOOK_STONE));
        assert_int_equal(nook_world_unload(f.world, origin), NOOK_ERROR_UNSAVED);
        assert_int_equal(nook_world_insert(f.world, origin, other), NOOK_ERROR_UNSAVED);
        assert_int_equal(nook_world_get(f.world, (nook_cell){1, 1, 1}), NOOK_STONE);
        nook_mark_saved(f.world, origin);
    }
    assert_ok(nook_world_set_underground(f.world, origin, true));
    assert_int_equal(nook_world_unload(f.world, origin), NOOK_ERROR_UNSAVED);
    assert_ok(nook_world_discard(f.world, origin));
    assert_int_equal(nook_world_discard(f.world, origin), NOOK_ERROR_NOT_LOADED);
    assert_ok(nook_world_insert(f.world, origin, other));
    assert_ok(nook_world_unload(f.world, origin));
    nook_fixture_close(&f);
}

static void nook_test_a_revision_that_no_snapshot_had_is_refused(void **state) {
    (void)state;
    nook_fixture f;
    nook_fixture_open(&f, (nook_world_options){0}, 1);
    assert_ok(nook_world_set(f.world, (nook_cell){1, 1, 1}, NOOK_STONE));
    for (int i = 0; i < 5; i++) nook_take_dirty_mask(f.world);
    const uint64_t given = nook_take_revision(f.world, origin);
    const uint64_t foreign[] = {0, given - 1, given + 1, 123456, UINT64_MAX};
    for (size_t i = 0; i < sizeof foreign / sizeof *foreign; i++) {
        assert_int_equal(nook_world_mark_saved(f.world, origin, foreign[i]), NOOK_ERROR_VALUE);
        assert_false(nook_world_is_current(f.world, origin, foreign[i]));
        assert_false(nook_world_accept_mesh(f.world, origin, foreign[i]));
    }
    assert_true(nook_world_chunk_state(f.world, origin).unsaved);
    assert_true(nook_world_accept_mesh(f.world, origin, given));
    nook_fixture_close(&f);
}

static void nook_test_a_chunk_that_changes_every_frame_is_shown(void **state) {
    (void)state;
    nook_fixture f;
    nook_fixture_open(&f, (nook_world_options){0}, 1);
    uint64_t revisions[8];
    for (int frame = 0; frame < 8; frame++) { // A mesh takes two frames.
        assert_ok(nook_world_set(f.world, (nook_cell){1, 1, 1}, (uint16_t)(1 + frame % 2)));
        if (frame >= 2) assert_true(nook_world_accept_mesh(f.world, origin, revisions[frame - 2]));
        revisions[frame] = nook_take_revision(f.world, origin);
    }
    assert_true(nook_world_accept_mesh(f.world, origin, revisions[7]));
    assert_false(nook_world_accept_mesh(f.world, origin, revisions[6])); // It was overtaken.

    const uint64_t last = nook_take_revision(f.world, origin);
    assert_ok(nook_world_discard(f.world, origin));
    assert_false(nook_world_accept_mesh(f.world, origin, last));
    assert_ok(nook_world_fill(f.world, nook_chunk_box(origin), NOOK_STONE));
    assert_false(nook_world_accept_mesh(f.world, origin, last));
    nook_fixture_close(&f);
}

static void nook_test_each_chunk_draws_its_part_of_a_tree(void **state) {
    (void)state;
    const nook_box box = {{-2, 29, 31}, {3, 35, 33}};
    uint16_t tree[5 * 6 * 2], read[5 * 6 * 2];
    for (int i = 0; i < 60; i++) tree[i] = (uint16_t)(i % 7 ? 100 + i : NOOK_AIR);
    nook_world *world;
    assert_ok(nook_world_create(NULL, &world));
    int drawn = 0;
    for (int i = 0; i < 64; i++) {
        const nook_chunk_key key = {i % 4 - 2, i / 4 % 4 - 1, i / 16 - 1};
        for (int cell = 0; cell < NOOK_CHUNK_CELLS; cell++) ids[cell] = NOOK_WATER;
        assert_ok(nook_chunk_stamp(ids, key, box, tree));
        for (int cell = 0; cell < NOOK_CHUNK_CELLS; cell++) drawn += ids[cell] != NOOK_WATER;
        assert_ok(nook_world_write(world, nook_chunk_box(key), ids));
    }
    assert_int_equal(drawn, 60 - 9);
    assert_ok(nook_world_read(world, box, read));
    for (int i = 0; i < 60; i++) assert_int_equal(read[i], tree[i] ? tree[i] : NOOK_WATER);
    assert_int_equal(nook_chunk_stamp(ids, origin, (nook_box){box.max, box.min}, tree),
                     NOOK_ERROR_VALUE);
    nook_world_destroy(world);
}

// The player never comes back, going sideways or straight down.
static void nook_test_a_long_stream_remembers_little(void **state) {
    (void)state;
    enum { STEPS = 1000, SLICE = 16 };
    for (int variant = 0; variant < 4; variant++) {
        const nook_missing missing = variant & 1 ? NOOK_MISSING_UNKNOWN : NOOK_MISSING_AIR;
        nook_fixture f;
        nook_fixture_open(&f, (nook_world_options){.missing = missing, .light = true}, 1);
        size_t halfway = 0;
        for (int step = 0; step < 2 * STEPS; step++) {
            for (int i = 0; i < 2 * SLICE; i++) {
                const int along = i < SLICE ? step : step - 3, a = i % 4, b = i / 4 % 4;
                const nook_chunk_key key =
                    variant & 2 ? (nook_chunk_key){a, -along, b} : (nook_chunk_key){along, -a, b};
                if (i < SLICE)
                    assert_ok(nook_world_fill(f.world, nook_chunk_box(key), NOOK_STONE));
                else if (along >= 0)
                    assert_ok(nook_world_discard(f.world, key));
            }
            if (step == STEPS - 1) halfway = f.heap.bytes;
        }
        const size_t bytes_a_chunk = missing == NOOK_MISSING_AIR ? 4 : 0;
        assert_in_range(f.heap.bytes, 0, halfway + bytes_a_chunk * STEPS * SLICE);
        nook_fixture_close(&f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_part_of_an_unknown_chunk_cannot_be_written),
        cmocka_unit_test(nook_test_unsaved_writes_go_only_when_discarded),
        cmocka_unit_test(nook_test_a_revision_that_no_snapshot_had_is_refused),
        cmocka_unit_test(nook_test_a_chunk_that_changes_every_frame_is_shown),
        cmocka_unit_test(nook_test_each_chunk_draws_its_part_of_a_tree),
        cmocka_unit_test(nook_test_a_long_stream_remembers_little),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
