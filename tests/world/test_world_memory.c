// Failing each allocation in turn leaves the world as it was.
#include "fixture.h"

enum { NOOK_WATCHED_CELLS = 64 * 32 * 32 };
static const nook_box watched = {{0, 0, 0}, {64, 32, 32}};
static const nook_chunk_key origin = {0, 0, 0}, unloaded = {1, 0, 0};
static uint16_t caves[NOOK_CHUNK_CELLS], city[NOOK_WATCHED_CELLS];
static uint8_t saved[NOOK_MAX_ENCODED_SIZE];
static size_t saved_size;

typedef struct {
    uint16_t ids[NOOK_WATCHED_CELLS];
    uint16_t light[NOOK_WATCHED_CELLS];
    size_t loaded, dirty, unsaved, bytes;
} world_record;

static void record(const nook_fixture *fixture, world_record *into) {
    assert_ok(nook_world_read(fixture->world, watched, into->ids));
    assert_ok(nook_world_read_colored_light(fixture->world, watched, into->light));
    into->loaded = nook_world_list_chunks(fixture->world, NULL, 0);
    into->dirty = nook_world_list_dirty(fixture->world, NULL, 0);
    into->unsaved = nook_world_list_unsaved(fixture->world, NULL, 0);
    into->bytes = fixture->heap.bytes;
}

static nook_status insert_or_destroy(nook_world *world, nook_status status, nook_chunk *chunk) {
    if (status == NOOK_OK) status = nook_world_insert(world, unloaded, chunk);
    if (status != NOOK_OK) nook_chunk_destroy(chunk);
    return status;
}

enum { NOOK_OPERATIONS = 10 };

static nook_status operate(nook_fixture *fixture, int operation) {
    nook_world *world = fixture->world;
    nook_chunk *chunk;
    nook_snapshot *snapshot;
    nook_status status;
    switch (operation) {
    case 0: return nook_world_set(world, (nook_cell){31, 5, 5}, 99); // Shared with a snapshot.
    case 1: return nook_world_set(world, (nook_cell){32, 5, 5}, 99);
    case 2: return nook_world_set(world, (nook_cell){-1, 5, 5}, 99); // Uniform.
    case 3: return nook_world_write(world, watched, city);
    case 4: return nook_world_write(world, (nook_box){{28, 0, 0}, {36, 8, 2}}, caves);
    case 5: return nook_world_fill(world, (nook_box){{-5, 3, 3}, {70, 40, 9}}, 99);
    case 6: return nook_world_unload(world, origin);
    case 7:
        status = nook_world_snapshot(world, origin, &snapshot);
        nook_snapshot_release(snapshot);
        return status;
    case 8:
        status = nook_chunk_create(world, caves, &(nook_chunk_options){.covered = true}, &chunk);
        if (status == NOOK_OK) status = nook_light_chunk(fixture->lighter, chunk);
        return insert_or_destroy(world, status, chunk);
    default:
        status =
            nook_chunk_decode_remapped(world, saved, saved_size, (uint16_t[]){0, 2}, 2, &chunk);
        return insert_or_destroy(world, status, chunk);
    }
}

static nook_snapshot *build(nook_fixture *fixture, bool colored) {
    nook_fixture_open(fixture, (nook_world_options){.light = true, .colored_light = colored},
                      NOOK_BLOCK_KINDS);
    nook_world *world = fixture->world;
    assert_ok(nook_world_fill(world, (nook_box){{-7 * 32, 0, 0}, {0, 32, 32}}, NOOK_STONE));
    assert_ok(nook_world_write(world, nook_chunk_box(origin), caves));
    assert_ok(nook_world_set(world, (nook_cell){9, 30, 9}, NOOK_GLOWSTONE));
    assert_ok(nook_light_update(fixture->lighter, world));
    for (nook_chunk_key key; nook_world_take_dirty(world, &key, 1);) nook_mark_saved(world, key);
    nook_snapshot *snapshot;
    assert_ok(nook_world_snapshot(world, origin, &snapshot));
    assert_ok(nook_chunk_encode(nook_snapshot_chunk(snapshot), saved, sizeof saved, &saved_size));
    return snapshot;
}

static void nook_test_a_failed_allocation_changes_nothing(void **state) {
    (void)state;
    static world_record before, after;
    for (int operation = 0; operation < 2 * NOOK_OPERATIONS; operation++) {
        nook_fixture fixture;
        nook_snapshot *snapshot = build(&fixture, operation / NOOK_OPERATIONS);
        record(&fixture, &before);
        size_t failing = 1;
        for (;; failing++) {
            fixture.heap.fail_at = fixture.heap.calls + failing;
            const nook_status status = operate(&fixture, operation % NOOK_OPERATIONS);
            if (status == NOOK_OK) break;
            assert_int_equal(status, NOOK_ERROR_MEMORY);
            record(&fixture, &after);
            assert_in_range(after.bytes, before.bytes,
                            before.bytes + 8192); // Tables may have grown.
            after.bytes = before.bytes;
            assert_true(memcmp(&before, &after, sizeof before) == 0);
        }
        assert_true(failing > 1);
        nook_snapshot_release(snapshot);
        nook_fixture_close(&fixture);
    }
}

// Updates light after edits of each kind. The `failing`th allocation, unless that is 0, is refused.
static nook_status relight(bool colored, size_t failing, world_record *into) {
    nook_fixture fixture;
    nook_snapshot *snapshot = build(&fixture, colored);
    assert_ok(nook_world_write(fixture.world, nook_chunk_box(unloaded), city));
    assert_ok(nook_world_set(fixture.world, (nook_cell){0, 31, 5}, NOOK_TORCH_15));
    assert_ok(nook_world_set(fixture.world, (nook_cell){-1, 31, 5}, NOOK_GLASS));
    assert_ok(nook_world_set(fixture.world, (nook_cell){-99, 31, 5}, NOOK_TORCH_3));
    fixture.heap.fail_at = fixture.heap.calls + failing;
    const nook_status status = nook_light_update(fixture.lighter, fixture.world);
    assert_int_equal(status, failing && fixture.heap.calls >= fixture.heap.fail_at
                                 ? NOOK_ERROR_MEMORY
                                 : NOOK_OK);
    assert_ok(nook_light_update(fixture.lighter, fixture.world));
    record(&fixture, into);
    nook_snapshot_release(snapshot);
    nook_fixture_close(&fixture);
    return status;
}

static void nook_test_a_failed_light_update_is_finished_by_the_next(void **state) {
    (void)state;
    static world_record expected, actual;
    for (int colored = 0; colored < 2; colored++) {
        assert_ok(relight(colored, 0, &expected));
        size_t failing = 1;
        for (; relight(colored, failing, &actual) != NOOK_OK; failing++)
            assert_true(memcmp(expected.light, actual.light, sizeof actual.light) == 0);
        assert_true(failing > 2);
    }
}

static void nook_test_an_edit_succeeds_even_if_its_chunk_cannot_shrink(void **state) {
    (void)state;
    nook_fixture fixture;
    nook_fixture_open(&fixture, (nook_world_options){0}, 1);
    for (int x = 0; x < 4; x++)
        assert_ok(nook_world_set(fixture.world, (nook_cell){x, 0, 0}, (uint16_t)(x + 1)));
    fixture.heap.fail_at = fixture.heap.calls + 1;
    assert_ok(nook_world_set(fixture.world, (nook_cell){0, 0, 0}, NOOK_AIR));
    assert_int_equal(fixture.heap.calls, fixture.heap.fail_at);
    for (int x = 0; x < 4; x++)
        assert_int_equal(nook_world_get(fixture.world, (nook_cell){x, 0, 0}), x ? x + 1 : 0);
    nook_fixture_close(&fixture);
}

static void nook_test_creation_fails_cleanly(void **state) {
    (void)state;
    for (size_t failing = 1; failing <= 2; failing++) {
        nook_test_heap heap = {.fail_at = failing};
        nook_world *world;
        const nook_world_options options = {.allocator = nook_test_allocator(&heap)};
        assert_int_equal(nook_world_create(&options, &world), NOOK_ERROR_MEMORY);
        assert_true(!world && !heap.bytes);
    }
    nook_test_heap heap = {.fail_at = 1};
    const nook_lighter_options options = {.allocator = nook_test_allocator(&heap)};
    assert_null(nook_lighter_create(&options));
}

static void nook_test_a_chunk_of_another_allocator_is_refused(void **state) {
    (void)state;
    nook_fixture first, second;
    nook_fixture_open(&first, (nook_world_options){0}, 1);
    nook_fixture_open(&second, (nook_world_options){0}, 1);
    nook_chunk *chunk;
    assert_ok(nook_chunk_create(first.world, caves, NULL, &chunk));
    assert_int_equal(nook_world_insert(second.world, origin, chunk), NOOK_ERROR_VALUE);
    assert_int_equal(nook_world_insert(first.world, (nook_chunk_key){0, 1 << 25, 0}, chunk),
                     NOOK_ERROR_COORDINATE_RANGE);
    nook_chunk_destroy(chunk);
    nook_fixture_close(&first);
    nook_fixture_close(&second);
}

static void nook_test_a_burst_of_snapshots_gives_most_memory_back(void **state) {
    (void)state;
    enum { BURST = 2000 };
    static nook_snapshot *snapshots[BURST];
    nook_fixture fixture;
    nook_fixture_open(&fixture, (nook_world_options){0}, 1);
    assert_ok(nook_world_set(fixture.world, (nook_cell){0, 0, 0}, NOOK_AIR));
    for (int i = 0; i < BURST; i++)
        assert_ok(nook_world_snapshot(fixture.world, origin, &snapshots[i]));
    const size_t peak = fixture.heap.bytes;
    for (int i = 0; i < BURST; i++) nook_snapshot_release(snapshots[i]);
    nook_take_dirty_mask(fixture.world);
    assert_true(fixture.heap.bytes < peak / 4);
    nook_fixture_close(&fixture);
}

int main(void) {
    nook_scene_chunk(caves, NOOK_SCENE_CAVES, origin);
    nook_scene_chunk(city, NOOK_SCENE_CITY, origin);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_a_failed_allocation_changes_nothing),
        cmocka_unit_test(nook_test_a_failed_light_update_is_finished_by_the_next),
        cmocka_unit_test(nook_test_an_edit_succeeds_even_if_its_chunk_cannot_shrink),
        cmocka_unit_test(nook_test_creation_fails_cleanly),
        cmocka_unit_test(nook_test_a_chunk_of_another_allocator_is_refused),
        cmocka_unit_test(nook_test_a_burst_of_snapshots_gives_most_memory_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
