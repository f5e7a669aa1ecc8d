// The dirty set, snapshots and revisions, and what the mesher sees through them.
#include "fixture.h"

static const nook_chunk_key origin = {0, 0, 0}, lowest = {-1, -1, -1}, highest = {1, 1, 1};
static const nook_box all_27 = {{-32, -32, -32}, {64, 64, 64}};
static uint16_t ids[NOOK_CHUNK_CELLS];

static nook_chunk_key key_at(int i) {
    return (nook_chunk_key){i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
}

static void open_caves(nook_fixture *fixture, nook_missing missing) {
    nook_fixture_open(fixture, (nook_world_options){.missing = missing}, NOOK_BLOCK_KINDS);
    nook_scene_chunk(ids, NOOK_SCENE_CAVES, origin);
    for (int i = 0; i < 27; i++)
        assert_ok(nook_world_write(fixture->world, nook_chunk_box(key_at(i)), ids));
    assert_int_equal(nook_take_dirty_mask(fixture->world), nook_chunk_mask(lowest, highest));
}

static void toggle(nook_world *world, nook_cell cell) {
    assert_ok(nook_world_set(world, cell, !nook_world_get(world, cell)));
}

static void nook_test_w2_an_edit_dirties_every_chunk_that_can_see_it(void **state) {
    const struct {
        nook_cell cell;
        nook_chunk_key min, max;
    } edits[] = {{{5, 5, 5}, {0, 0, 0}, {0, 0, 0}},
                 {{31, 5, 5}, {0, 0, 0}, {1, 0, 0}},
                 {{31, 31, 5}, {0, 0, 0}, {1, 1, 0}},
                 {{0, 0, 0}, {-1, -1, -1}, {0, 0, 0}}};
    nook_fixture fixture;
    open_caves(&fixture, NOOK_MISSING_AIR);
    uint64_t meshes[27];
    for (int i = 0; i < 27; i++)
        meshes[i] = nook_hash_chunk_mesh(*state, fixture.world, key_at(i), NULL);
    for (int edit = 0; edit < 4; edit++) {
        toggle(fixture.world, edits[edit].cell);
        const uint32_t dirty = nook_take_dirty_mask(fixture.world);
        assert_int_equal(dirty, nook_chunk_mask(edits[edit].min, edits[edit].max));
        for (int i = 0; i < 27; i++)
            if (dirty >> i & 1)
                meshes[i] = nook_hash_chunk_mesh(*state, fixture.world, key_at(i), NULL);
    }
    nook_world *afresh =
        nook_rebuild_world(fixture.world, &(nook_world_options){.blocks = fixture.table});
    for (int i = 0; i < 27; i++)
        assert_int_equal(meshes[i], nook_hash_chunk_mesh(*state, afresh, key_at(i), NULL));
    nook_world_destroy(afresh);
    nook_fixture_close(&fixture);
}

static void nook_test_w3_negative_coordinates_round_down(void **state) {
    const int blocks[] = {0, -1, -32, -33}, chunks[] = {0, -1, -1, -2}, air[] = {1, -2, -31, -34};
    for (int axis = 0; axis < 3; axis++) {
        const int x = axis == 0, y = axis == 1, z = axis == 2;
        nook_world *world;
        assert_ok(nook_world_create(NULL, &world));
        for (int i = 0; i < 4; i++)
            assert_ok(
                nook_world_set(world, (nook_cell){x * blocks[i], y * blocks[i], z * blocks[i]}, 1));
        for (int i = 0; i < 4; i++) {
            const nook_cell cell = {x * blocks[i], y * blocks[i], z * blocks[i]};
            const nook_chunk_key key = nook_chunk_key_of(cell);
            const nook_chunk_key expected = {x * chunks[i], y * chunks[i], z * chunks[i]};
            assert_memory_equal(&key, &expected, sizeof key);
            assert_int_equal(nook_world_get(world, cell), 1);
            assert_int_equal(nook_world_get(world, (nook_cell){x * air[i], y * air[i], z * air[i]}),
                             0);
        }
        nook_chunk_key keys[3];
        assert_int_equal(nook_world_list_chunks(world, keys, 3), 3);
        size_t faces = 0;
        for (int i = 0; i < 3; i++) {
            nook_snapshot *snapshot;
            assert_ok(nook_world_snapshot(world, keys[i], &snapshot));
            const nook_view view = nook_snapshot_view(snapshot);
            nook_mesh mesh;
            assert_ok(nook_mesh_chunk(*state, &view, &(nook_mesh_options){.merge = NOOK_MERGE_NONE},
                                      &mesh));
            faces += mesh.quad_count;
            nook_snapshot_release(snapshot);
        }
        assert_int_equal(faces, 20);
        nook_world_destroy(world);
    }
}

static void nook_test_only_real_changes_dirty_chunks(void **state) {
    (void)state;
    nook_fixture fixture;
    open_caves(&fixture, NOOK_MISSING_AIR);
    nook_world *world = fixture.world;
    assert_ok(nook_world_set(world, (nook_cell){0, 0, 0}, ids[0]));
    assert_ok(nook_world_write(world, nook_chunk_box(origin), ids));
    assert_int_equal(nook_take_dirty_mask(world), 0);

    // Two cells on different sides do not dirty the chunk across the edge between those sides.
    ids[31 + 32 * 5 + 1024 * 5] = ids[5 + 32 * 31 + 1024 * 5] = 9;
    assert_ok(nook_world_write(world, nook_chunk_box(origin), ids));
    assert_int_equal(nook_take_dirty_mask(world),
                     nook_chunk_mask(origin, (nook_chunk_key){1, 0, 0}) |
                         nook_chunk_mask(origin, (nook_chunk_key){0, 1, 0}));

    // A chunk is dirtied as it empties, and then has no mesh that a neighbour could change.
    const nook_chunk_key east = {1, 0, 0};
    assert_ok(nook_world_fill(world, nook_chunk_box(east), NOOK_AIR));
    assert_true(nook_take_dirty_mask(world) & nook_chunk_mask(east, east));
    toggle(world, (nook_cell){31, 5, 5});
    assert_int_equal(nook_take_dirty_mask(world), nook_chunk_mask(origin, origin));
    nook_fixture_close(&fixture);
}

static void nook_test_loads_and_unloads_dirty_the_chunks_that_can_tell(void **state) {
    (void)state;
    for (nook_missing missing = NOOK_MISSING_AIR; missing <= NOOK_MISSING_UNKNOWN; missing++) {
        nook_fixture fixture;
        open_caves(&fixture, missing);
        nook_world *world = fixture.world;
        const uint32_t self = nook_chunk_mask(origin, origin);
        const uint32_t around =
            missing == NOOK_MISSING_AIR ? 0 : nook_chunk_mask(lowest, highest) ^ self;
        assert_ok(nook_world_fill(world, nook_chunk_box(origin), NOOK_AIR));
        nook_take_dirty_mask(world);
        assert_ok(nook_world_discard(world, origin));
        assert_int_equal(nook_take_dirty_mask(world), around);

        const uint32_t along_edge = nook_chunk_mask(origin, (nook_chunk_key){1, 1, 0});
        memset(ids, 0, sizeof ids);
        ids[31 + 32 * 31 + 1024 * 5] = NOOK_STONE;
        assert_ok(nook_world_write(world, nook_chunk_box(origin), ids));
        assert_int_equal(nook_take_dirty_mask(world), around | along_edge);
        toggle(world, (nook_cell){5, 5, 5});
        assert_ok(nook_world_discard(world, origin));
        assert_int_equal(nook_take_dirty_mask(world), (around | along_edge) ^ self);
        nook_fixture_close(&fixture);
    }
}

static void nook_test_the_set_drains_in_parts_oldest_first(void **state) {
    (void)state;
    nook_fixture fixture;
    open_caves(&fixture, NOOK_MISSING_AIR);
    nook_world *world = fixture.world;
    toggle(world, (nook_cell){40, 5, 5});
    toggle(world, (nook_cell){5, 5, 5});
    assert_ok(nook_world_set_dirty(world, lowest, true));
    toggle(world, (nook_cell){41, 5, 5});
    nook_chunk_key keys[2];
    assert_int_equal(nook_world_list_dirty(world, keys, 2), 3);
    assert_int_equal(nook_world_take_dirty(world, keys, 2), 2);
    assert_true(keys[0].x == 1 && keys[1].x == 0);
    assert_true(nook_world_chunk_state(world, lowest).dirty);
    assert_ok(nook_world_set_dirty(world, lowest, false));
    assert_int_equal(nook_world_take_dirty(world, keys, 2), 0);
    nook_fixture_close(&fixture);
}

static void nook_test_a_streamed_chunk_is_ready_once(void **state) {
    (void)state;
    nook_fixture fixture;
    nook_fixture_open(&fixture,
                      (nook_world_options){.missing = NOOK_MISSING_UNKNOWN, .light = true},
                      NOOK_BLOCK_KINDS);
    nook_world *world = fixture.world;
    nook_chunk_key key;
    for (int i = 0; i < 27; i++) {
        assert_ok(nook_light_update(fixture.lighter, world));
        assert_false(nook_world_chunk_state(world, origin).neighbours_loaded);
        assert_int_equal(nook_world_take_ready(world, &key, 1), 0);
        assert_ok(
            nook_world_fill(world, nook_chunk_box(key_at(i)), i < 20 ? NOOK_STONE : NOOK_AIR));
    }
    assert_true(nook_world_chunk_state(world, origin).neighbours_loaded);
    assert_false(nook_world_chunk_state(world, origin).neighbours_lit);
    assert_int_equal(nook_world_take_ready(world, &key, 1), 0);
    assert_ok(nook_light_update(fixture.lighter, world));
    assert_int_equal(nook_world_take_ready(world, &key, 1), 1);
    assert_memory_equal(&key, &origin, sizeof key);
    assert_int_equal(nook_world_take_ready(world, &key, 1), 0);
    nook_fixture_close(&fixture);
}

// Chunks arrive and are lit a few at a time, while the ready ones are drained one by one.
static void nook_test_a_chunk_that_waited_is_ready_as_soon_as_its_neighbours_are(void **state) {
    (void)state;
    enum { SIDE = 5, COUNT = SIDE * SIDE * SIDE };
    for (nook_missing missing = NOOK_MISSING_AIR; missing <= NOOK_MISSING_UNKNOWN; missing++) {
        nook_fixture f;
        nook_fixture_open(&f, (nook_world_options){.missing = missing, .light = true},
                          NOOK_BLOCK_KINDS);
        uint64_t seed = missing;
        size_t taken = 0;
        for (int step = 0; step < 1500; step++) {
            const int i = random_below(&seed, COUNT), what = random_below(&seed, 40);
            nook_chunk_key key = {i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE}, dirty[COUNT];
            if (!nook_world_chunk_state(f.world, key).loaded)
                assert_ok(nook_world_fill(f.world, nook_chunk_box(key), NOOK_STONE));
            else if (what == 0)
                assert_ok(nook_world_discard(f.world, key));
            else
                toggle(f.world, nook_chunk_box(key).min);
            if (what % 4 == 0) assert_ok(nook_light_update(f.lighter, f.world));
            for (; nook_world_take_ready(f.world, &key, 1); taken++)
                assert_true(nook_world_chunk_state(f.world, key).neighbours_lit);
            for (size_t left = nook_world_list_dirty(f.world, dirty, COUNT); left--;)
                assert_false(nook_world_chunk_state(f.world, dirty[left]).neighbours_lit);
        }
        assert_true(taken > 100);
        nook_fixture_close(&f);
    }
}

static void nook_test_revisions_tell_late_meshes_and_late_saves(void **state) {
    (void)state;
    nook_fixture fixture;
    open_caves(&fixture, NOOK_MISSING_AIR);
    nook_world *world = fixture.world;
    const uint64_t first = nook_take_revision(world, origin);
    toggle(world, (nook_cell){40, 5, 5});
    assert_true(nook_world_is_current(world, origin, first));
    toggle(world, (nook_cell){32, 5, 5});
    assert_false(nook_world_is_current(world, origin, first));
    assert_ok(nook_world_mark_saved(world, origin, first)); // Only a neighbour has changed.
    assert_int_equal(nook_world_list_unsaved(world, NULL, 0), 26);

    toggle(world, (nook_cell){5, 5, 5});
    const uint64_t second = nook_take_revision(world, origin);
    assert_true(second > first && nook_world_is_current(world, origin, second));
    toggle(world, (nook_cell){5, 5, 5});
    assert_ok(nook_world_mark_saved(world, origin, second));
    assert_true(nook_world_chunk_state(world, origin).unsaved);

    const uint64_t third = nook_take_revision(world, origin);
    assert_ok(nook_world_discard(world, origin));
    assert_false(nook_world_is_current(world, origin, third));
    assert_ok(nook_world_write(world, nook_chunk_box(origin), ids));
    assert_false(nook_world_is_current(world, origin, third));
    nook_fixture_close(&fixture);
}

static void nook_test_a_snapshot_outlasts_edits_and_its_world(void **state) {
    nook_fixture fixture;
    open_caves(&fixture, NOOK_MISSING_AIR);
    nook_snapshot *snapshot;
    assert_ok(nook_world_snapshot(fixture.world, origin, &snapshot));
    const uint64_t before = nook_hash_mesh(*state, snapshot, NULL);
    for (int x = -1; x <= 32; x++) toggle(fixture.world, (nook_cell){x, 0, 0});
    assert_int_not_equal(nook_hash_chunk_mesh(*state, fixture.world, origin, NULL), before);
    assert_ok(nook_world_fill(fixture.world, all_27, NOOK_DIRT));
    nook_world_destroy(fixture.world);
    fixture.world = NULL;
    assert_int_equal(nook_hash_mesh(*state, snapshot, NULL), before);
    nook_snapshot_release(snapshot);
    nook_fixture_close(&fixture);
}

static void nook_test_a_snapshot_between_edits_of_a_neighbour_is_not_written_to(void **state) {
    nook_fixture fixture;
    open_caves(&fixture, NOOK_MISSING_AIR);
    for (int i = 0; i < 2; i++) toggle(fixture.world, (nook_cell){32, 5, 5});
    nook_snapshot *snapshot;
    assert_ok(nook_world_snapshot(fixture.world, origin, &snapshot));
    const uint64_t before = nook_hash_mesh(*state, snapshot, NULL);
    assert_ok(nook_world_set_underground(fixture.world, (nook_chunk_key){1, 0, 0}, true));
    for (int y = 1; y < 31; y++) toggle(fixture.world, (nook_cell){32, y, 5});
    assert_int_not_equal(nook_hash_chunk_mesh(*state, fixture.world, origin, NULL), before);
    assert_int_equal(nook_hash_mesh(*state, snapshot, NULL), before);
    nook_snapshot_release(snapshot);
    nook_fixture_close(&fixture);
}

static void nook_test_warm_snapshots_and_edits_allocate_nothing(void **state) {
    (void)state;
    nook_fixture fixture;
    open_caves(&fixture, NOOK_MISSING_AIR);
    nook_take_revision(fixture.world, origin);
    const size_t calls = fixture.heap.calls;
    for (int i = 0; i < 32; i++) {
        nook_take_revision(fixture.world, origin);
        toggle(fixture.world, (nook_cell){i, i, i});
    }
    assert_int_equal(fixture.heap.calls, calls);
    nook_fixture_close(&fixture);
}

static int create_mesher(void **state) { return !(*state = nook_mesher_create(NULL)); }

static int destroy_mesher(void **state) {
    nook_mesher_destroy(*state);
    return 0;
}

// As for a creature that stands on the top of the chunk below.
static void nook_test_a_snapshot_of_air_sees_its_neighbours(void **state) {
    (void)state;
    nook_world *world;
    assert_ok(nook_world_create(NULL, &world));
    assert_ok(nook_world_fill(world, all_27, NOOK_STONE));
    assert_ok(nook_world_fill(world, nook_chunk_box(origin), NOOK_AIR));
    nook_snapshot *snapshot;
    assert_ok(nook_world_snapshot(world, origin, &snapshot));
    const nook_view view = nook_snapshot_view(snapshot);
    const nook_point in_corner = {.face = NOOK_FACE_POS_Y};
    nook_shade shade;
    assert_ok(nook_shade_points(&view, &in_corner, 1, NULL, NULL, &shade));
    assert_true(shade.occlusion == 3);
    nook_snapshot_release(snapshot);
    nook_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_w2_an_edit_dirties_every_chunk_that_can_see_it),
        cmocka_unit_test(nook_test_w3_negative_coordinates_round_down),
        cmocka_unit_test(nook_test_only_real_changes_dirty_chunks),
        cmocka_unit_test(nook_test_loads_and_unloads_dirty_the_chunks_that_can_tell),
        cmocka_unit_test(nook_test_the_set_drains_in_parts_oldest_first),
        cmocka_unit_test(nook_test_a_streamed_chunk_is_ready_once),
        cmocka_unit_test(nook_test_a_chunk_that_waited_is_ready_as_soon_as_its_neighbours_are),
        cmocka_unit_test(nook_test_revisions_tell_late_meshes_and_late_saves),
        cmocka_unit_test(nook_test_a_snapshot_outlasts_edits_and_its_world),
        cmocka_unit_test(nook_test_a_snapshot_between_edits_of_a_neighbour_is_not_written_to),
        cmocka_unit_test(nook_test_a_snapshot_of_air_sees_its_neighbours),
        cmocka_unit_test(nook_test_warm_snapshots_and_edits_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, create_mesher, destroy_mesher);
}
