// Light in small scenes whose answers follow from the rules.
#include "fixture.h"

static const nook_chunk_key origin = {0, 0, 0}, east = {1, 0, 0}, above = {0, 1, 0};
static uint16_t ids[NOOK_CHUNK_CELLS];

static void open_lit(nook_fixture *fixture, nook_missing missing, uint8_t sun_decay) {
    const nook_world_options options = {.missing = missing, .light = true, .sun_decay = sun_decay};
    nook_fixture_open(fixture, options, NOOK_BLOCK_KINDS);
}

static void update(nook_fixture *f) { assert_ok(nook_light_update(f->lighter, f->world)); }
static void fill(nook_fixture *f, nook_box box, uint16_t id) {
    assert_ok(nook_world_fill(f->world, box, id));
}
static void set(nook_fixture *f, int x, int y, int z, uint16_t id) {
    assert_ok(nook_world_set(f->world, (nook_cell){x, y, z}, id));
}
static int light(const nook_fixture *f, int x, int y, int z) {
    return nook_world_get_light(f->world, (nook_cell){x, y, z});
}

static void nook_test_i1_no_light_through_a_diagonal_gap(void **state) {
    (void)state;
    nook_fixture f;
    open_lit(&f, NOOK_MISSING_AIR, 0);
    fill(&f, nook_chunk_box(origin), NOOK_STONE);
    set(&f, 1, 1, 1, NOOK_AIR);
    set(&f, 2, 1, 2, NOOK_TORCH_15);
    update(&f);
    assert_int_equal(light(&f, 1, 1, 1), 0);
    assert_int_equal(light(&f, 2, 1, 2), 0xf0);
    nook_fixture_close(&f);
}

static void assert_tunnel(const nook_fixture *f, const int levels[10]) {
    const int places[10] = {26, 27, 30, 31, 32, 35, 36, 37, 45, 46};
    for (int i = 0; i < 10; i++) assert_int_equal(light(f, places[i], 5, 5), levels[i] << 4);
}

static void nook_test_i2_light_crosses_a_border_and_leaves_with_its_lamp(void **state) {
    (void)state;
    for (int batch = 0; batch < 2; batch++) {
        nook_fixture f;
        open_lit(&f, NOOK_MISSING_AIR, 0);
        fill(&f, (nook_box){{0, 0, 0}, {64, 32, 32}}, NOOK_STONE);
        fill(&f, (nook_box){{10, 5, 5}, {56, 6, 6}}, NOOK_AIR);
        update(&f);
        const size_t bytes_when_dark = f.heap.bytes;
        set(&f, 30, 5, 5, NOOK_TORCH_15);
        if (!batch) update(&f);
        set(&f, 36, 5, 5, NOOK_TORCH_10);
        assert_false(nook_world_chunk_state(f.world, east).lit);
        update(&f);
        assert_tunnel(&f, (int[]){11, 12, 15, 14, 13, 10, 10, 9, 1, 0});
        nook_take_dirty_mask(f.world);

        set(&f, 30, 5, 5, NOOK_AIR);
        update(&f);
        assert_tunnel(&f, (int[]){0, 1, 4, 5, 6, 9, 10, 9, 1, 0});
        assert_int_equal(nook_take_dirty_mask(f.world), nook_chunk_mask(origin, east));
        set(&f, 36, 5, 5, NOOK_AIR);
        update(&f);
        for (int x = 0; x < 64; x++) assert_int_equal(light(&f, x, 5, 5), 0);
        assert_int_equal(nook_take_dirty_mask(f.world), nook_chunk_mask(origin, east));
        assert_int_equal(f.heap.bytes, bytes_when_dark); // Dark chunks keep no array.
        nook_fixture_close(&f);
    }
}

static void load_roofed(nook_fixture *f, nook_chunk_key key, bool on_worker) {
    memset(ids, 0, sizeof ids);
    for (int i = 0; i < 25 && key.y; i++) ids[8 + i % 5 + 32 * 8 + 1024 * (8 + i / 5)] = NOOK_STONE;
    if (!key.y) ids[NOOK_CHUNK_CELLS - 1] = NOOK_GLASS; // Only a chunk with a mesh can be dirty.
    nook_chunk *chunk;
    assert_ok(nook_chunk_create(f->world, ids, NULL, &chunk));
    if (on_worker) assert_ok(nook_light_chunk(f->lighter, chunk));
    assert_ok(nook_world_insert(f->world, key, chunk));
    update(f);
}

static void nook_test_i3_the_order_of_loading_does_not_matter(void **state) {
    (void)state;
    for (int variant = 0; variant < 12; variant++) {
        const bool upper_first = variant & 1, on_worker = variant & 2;
        nook_fixture f;
        open_lit(&f, (nook_missing)(variant / 4), 0);
        load_roofed(&f, upper_first ? above : origin, on_worker);
        nook_take_dirty_mask(f.world);
        load_roofed(&f, upper_first ? origin : above, on_worker);
        assert_true(nook_world_chunk_state(f.world, origin).dirty);
        for (int y = 0; y < 40; y++)
            for (int x = 7; x <= 13; x++) assert_int_equal(light(&f, x, y, 10), 12 + abs(x - 10));
        nook_fixture_close(&f);
    }
}

static void nook_test_blocks_absorb_stop_and_emit(void **state) {
    (void)state;
    nook_fixture f;
    open_lit(&f, NOOK_MISSING_UNKNOWN, 3);
    fill(&f, nook_chunk_box(origin), NOOK_STONE);
    fill(&f, (nook_box){{5, 0, 5}, {6, 32, 6}}, NOOK_AIR);
    set(&f, 6, 25, 5, NOOK_GLASS);
    set(&f, 5, 20, 5, NOOK_WATER);
    set(&f, 5, 18, 5, NOOK_SLAB);
    set(&f, 4, 17, 5, NOOK_GLOWSTONE);
    update(&f);
    assert_int_equal(light(&f, 5, 21, 5), 15);
    assert_int_equal(light(&f, 6, 25, 5), 12);   // A step aside.
    assert_int_equal(light(&f, 5, 20, 5), 13);   // Full sun pays only what water absorbs,
    assert_int_equal(light(&f, 5, 18, 5), 7);    // and then for each step.
    assert_int_equal(light(&f, 5, 17, 5), 0xe0); // The slab's base stops both kinds.
    assert_int_equal(light(&f, 4, 17, 5), 0xf0);
    nook_fixture_close(&f);
}

static void nook_test_sun_fades_going_down_underground(void **state) {
    (void)state;
    nook_fixture f;
    open_lit(&f, NOOK_MISSING_UNKNOWN, 2);
    fill(&f, (nook_box){{0, 0, 0}, {32, 64, 32}}, NOOK_AIR);
    const size_t bytes_without_arrays = f.heap.bytes;
    update(&f);
    assert_int_equal(light(&f, 9, 0, 9), 15);
    assert_int_equal(f.heap.bytes, bytes_without_arrays);
    assert_ok(nook_world_set_underground(f.world, origin, true));
    update(&f);
    for (int depth = 0; depth < 9; depth++)
        assert_int_equal(light(&f, 9, 32 - depth, 9), depth < 8 ? 15 - 2 * depth : 0);
    assert_ok(nook_world_discard(f.world, above)); // No sky is assumed above an underground chunk.
    update(&f);
    assert_int_equal(light(&f, 9, 31, 9), 0);
    nook_fixture_close(&f);
}

static void nook_test_light_dirties_only_the_chunks_it_changes(void **state) {
    (void)state;
    nook_fixture f;
    open_lit(&f, NOOK_MISSING_AIR, 0);
    fill(&f, (nook_box){{-32, -32, -32}, {64, 64, 64}}, NOOK_GLASS);
    update(&f);
    nook_take_dirty_mask(f.world);
    set(&f, 16, 16, 16, NOOK_TORCH_15); // It reaches x = 2 to 30.
    update(&f);
    assert_int_equal(nook_take_dirty_mask(f.world), nook_chunk_mask(origin, origin));
    set(&f, 17, 16, 16, NOOK_TORCH_15); // It reaches x = 31, which the next chunk's faces see.
    update(&f);
    assert_int_equal(nook_take_dirty_mask(f.world), nook_chunk_mask(origin, east));
    set(&f, 5, 5, 5, NOOK_STONE); // Its shadow falls to the bottom.
    update(&f);
    assert_int_equal(nook_take_dirty_mask(f.world),
                     nook_chunk_mask((nook_chunk_key){0, -1, 0}, origin));
    fill(&f, nook_chunk_box((nook_chunk_key){0, 2, 0}), NOOK_AIR); // Sky, as was assumed.
    update(&f);
    assert_int_equal(nook_take_dirty_mask(f.world), 0);
    nook_fixture_close(&f);
}

static void nook_test_a_world_without_light_says_so(void **state) {
    (void)state;
    nook_fixture f;
    nook_fixture_open(&f, (nook_world_options){0}, 1);
    nook_chunk *chunk;
    uint8_t byte;
    assert_ok(nook_chunk_create(f.world, ids, NULL, &chunk));
    assert_int_equal(nook_light_chunk(f.lighter, chunk), NOOK_ERROR_NO_LIGHT);
    assert_ok(nook_world_insert(f.world, origin, chunk));
    assert_int_equal(nook_light_update(f.lighter, f.world), NOOK_ERROR_NO_LIGHT);
    assert_int_equal(nook_world_read_light(f.world, (nook_box){{0}, {1, 1, 1}}, &byte),
                     NOOK_ERROR_NO_LIGHT);
    assert_int_equal(nook_light_update(NULL, f.world), NOOK_ERROR_ARGUMENT);
    assert_int_equal(light(&f, 0, 0, 0), 0);
    assert_true(nook_world_chunk_state(f.world, origin).lit);
    nook_fixture_close(&f);
}

static void nook_test_mending_light_leaves_a_snapshot_as_it_was(void **state) {
    (void)state;
    nook_fixture f;
    open_lit(&f, NOOK_MISSING_SOLID, 0);
    fill(&f, nook_chunk_box(origin), NOOK_AIR);
    set(&f, 5, 4, 5, NOOK_STONE);
    set(&f, 20, 20, 20, NOOK_TORCH_3);
    update(&f);
    nook_mesher *mesher = nook_mesher_create(NULL);
    const nook_mesh_options lit = {.blocks = f.table, .lighting = NOOK_LIGHTING_FLAT};
    nook_snapshot *snapshot;
    assert_ok(nook_world_snapshot(f.world, origin, &snapshot));
    const uint64_t before = nook_hash_mesh(mesher, snapshot, &lit);
    set(&f, 5, 6, 5, NOOK_TORCH_3);
    update(&f);
    assert_int_equal(light(&f, 5, 5, 5) >> 4, 2);
    assert_int_equal(light(&f, 20, 20, 21) >> 4, 2);
    assert_true(nook_hash_mesh(mesher, snapshot, &lit) == before);
    nook_snapshot_release(snapshot);
    nook_mesher_destroy(mesher);
    nook_fixture_close(&f);
}

// So many dim ones at once overflow the queue of cells to mend.
static void nook_test_each_of_many_new_lamps_shines_in_full(void **state) {
    (void)state;
    enum { LENGTH = 16 * 32, LAMPS = 16 * 64 };
    nook_fixture f;
    open_lit(&f, NOOK_MISSING_SOLID, 0);
    fill(&f, (nook_box){{0, 0, 0}, {LENGTH, 32, 32}}, NOOK_AIR);
    update(&f);
    for (int i = 0; i < LAMPS; i++)
        set(&f, i / 16 * 8 + 4, i % 4 * 8 + 4, i / 4 % 4 * 8 + 4, NOOK_TORCH_3);
    update(&f);
    for (int i = 0; i < LENGTH * 32 * 32; i++) {
        const int x = i / 1024, y = i % 32, z = i / 32 % 32;
        const int level = 3 - abs(x % 8 - 4) - abs(y % 8 - 4) - abs(z % 8 - 4);
        assert_int_equal(light(&f, x, y, z) >> 4, level > 0 ? level : 0);
    }
    nook_fixture_close(&f);
}

// The most light on the faces that lie within a box of the chunk at the origin.
static int brightest_face(nook_fixture *f, nook_box room) {
    nook_mesher *mesher = nook_mesher_create(NULL);
    nook_snapshot *snapshot;
    nook_mesh mesh;
    assert_ok(nook_world_snapshot(f->world, origin, &snapshot));
    const nook_view view = nook_snapshot_view(snapshot);
    const nook_mesh_options options = {
        .format = NOOK_FORMAT_RECORDS, .lighting = NOOK_LIGHTING_SMOOTH, .merge = NOOK_MERGE_NONE};
    assert_ok(nook_mesh_chunk(mesher, &view, &options, &mesh));
    int most = 0, ceilings = 0;
    for (size_t i = 0; i < mesh.quad_count; i++) {
        const nook_quad quad = nook_quad_unpack(mesh.records[i]);
        const int x = quad.position[0], y = quad.position[1], z = quad.position[2];
        if (x < room.min.x || x > room.max.x || y < room.min.y || y >= room.max.y ||
            z < room.min.z || z > room.max.z)
            continue;
        for (size_t corner = 0; corner < 4; corner++) most |= mesh.light[4 * i + corner].sun;
    }
    for (size_t i = 0; i < mesh.shape_count; i++) {
        const nook_shape_corners quad = nook_shape_unpack(&mesh, i);
        if (quad.normal[1] >= 0) continue;
        ceilings++;
        for (int corner = 0; corner < 4; corner++) most |= quad.light[corner].sun;
    }
    assert_true(ceilings > 0);
    nook_snapshot_release(snapshot);
    nook_mesher_destroy(mesher);
    return most;
}

// The room straddles a border. Its roof is laid before the first update, or else a block at a time.
static void nook_test_rooms_roofed_with_shapes_are_dark(void **state) {
    (void)state;
    static const uint16_t roofs[][2] = {{NOOK_LOW_HALF, NOOK_LOW_HALF},
                                        {NOOK_HIGH_HALF, NOOK_HIGH_HALF},
                                        {NOOK_LOW_STAIRS, NOOK_LOW_STAIRS},
                                        {NOOK_LOW_HALF, NOOK_HIGH_HALF},
                                        {NOOK_LOW_STAIRS, NOOK_HIGH_HALF}};
    const nook_box room = {{28, 5, 8}, {36, 8, 14}};
    for (int variant = 0; variant < 10; variant++) {
        nook_fixture f;
        open_lit(&f, NOOK_MISSING_AIR, 0);
        fill(&f, (nook_box){{0, 0, 0}, {64, 9, 32}}, NOOK_STONE);
        fill(&f, room, NOOK_AIR);
        for (int i = 0; i < 8 * 6; i++) {
            set(&f, 28 + i % 8, 8, 8 + i / 8, roofs[variant / 2][(i + i / 8) % 2]);
            if (variant % 2) update(&f);
        }
        set(&f, 31, 9, 10, NOOK_TORCH_15);
        update(&f);
        for (int i = 0; i < 8 * 6; i++) assert_int_equal(light(&f, 28 + i % 8, 7, 8 + i / 8), 0);
        assert_int_equal(brightest_face(&f, room), 0);
        set(&f, 30, 8, 10, NOOK_LEAKY_HALF);
        update(&f);
        assert_int_equal(light(&f, 30, 7, 10) & 15, 15);
        assert_true(brightest_face(&f, room) > 0);
        nook_fixture_close(&f);
    }
}

static void nook_test_halves_that_close_a_shaft_at_a_border_outlast_an_unload(void **state) {
    (void)state;
    for (int missing = 0; missing < 3; missing++) {
        nook_fixture f;
        open_lit(&f, (nook_missing)missing, 0);
        fill(&f, (nook_box){{0, 0, 0}, {32, 64, 32}}, NOOK_STONE);
        fill(&f, (nook_box){{5, 5, 5}, {6, 64, 6}}, NOOK_AIR);
        set(&f, 5, 31, 5, NOOK_WEST_HALF);
        set(&f, 5, 32, 5, NOOK_WEST_HALF);
        update(&f);
        assert_int_equal(light(&f, 5, 5, 5), 15);
        set(&f, 5, 32, 5, NOOK_EAST_HALF);
        update(&f);
        assert_int_equal(light(&f, 5, 31, 5), 0);
        assert_ok(nook_world_discard(f.world, above));
        update(&f);
        assert_int_equal(light(&f, 5, 31, 5), 0);
        nook_fixture_close(&f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_i1_no_light_through_a_diagonal_gap),
        cmocka_unit_test(nook_test_i2_light_crosses_a_border_and_leaves_with_its_lamp),
        cmocka_unit_test(nook_test_i3_the_order_of_loading_does_not_matter),
        cmocka_unit_test(nook_test_rooms_roofed_with_shapes_are_dark),
        cmocka_unit_test(nook_test_halves_that_close_a_shaft_at_a_border_outlast_an_unload),
        cmocka_unit_test(nook_test_blocks_absorb_stop_and_emit),
        cmocka_unit_test(nook_test_sun_fades_going_down_underground),
        cmocka_unit_test(nook_test_light_dirties_only_the_chunks_it_changes),
        cmocka_unit_test(nook_test_a_world_without_light_says_so),
        cmocka_unit_test(nook_test_mending_light_leaves_a_snapshot_as_it_was),
        cmocka_unit_test(nook_test_each_of_many_new_lamps_shines_in_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
