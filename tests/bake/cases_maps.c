// Which texels get which values. Under a sky, a floor is 255 and a wall 128.
#include "cases.h"
#include "support/allocator.h"

static const nook_bake_options sky = {.sky = true, .directions = 128};

static void add_wall(shape *to, float x, uv_box uvs) {
    nook_add_quad(to, (float[]){x, -1, 0, x, 0, 0, x, 0, 1, x, -1, 1}, uvs);
}

static void nook_test_b1_an_island_has_no_dark_line(void **state) {
    (void)state;
    shape square = {0};
    nook_add_floor(&square, 1, 0, (uv_box){0.25f, 0.25f, 0.75f, 0.75f});
    const small_map map = nook_bake_shape(&square, (nook_bake_options){.directions = 784});
    for (int y = 15; y <= 48; y++)
        for (int x = 15; x <= 48; x++) assert_int_equal(map.at[y][x], 255);
    assert_true(map.report.coverage == 0.25 && map.report.overlap == 0);
}

static void nook_test_padding_comes_from_the_nearest_island(void **state) {
    (void)state;
    shape scene = {0};
    nook_add_floor(&scene, 1, 0, (uv_box){0.125f, 0.25f, 0.375f, 0.75f});
    add_wall(&scene, 1, (uv_box){0.5f, 0.25f, 0.75f, 0.75f});
    const small_map map = nook_bake_shape(&scene, sky);
    for (int y = 0; y < NOOK_SIDE; y++)
        for (int x = 0; x < NOOK_SIDE; x++) assert_near(map.at[y][x], x < 28 ? 255 : 128, 4);
}

static void nook_test_an_island_on_the_edge_pads_the_opposite_one(void **state) {
    (void)state;
    shape scene = {0};
    nook_add_floor(&scene, 1, 0, (uv_box){0.5f, 0.5f, 0.9f, 0.9f});
    add_wall(&scene, 1, (uv_box){0, 0, 0.25f, 0.25f});
    const small_map map = nook_bake_shape(&scene, sky);
    assert_near(map.at[63][8], 128, 4);
    assert_near(map.at[8][63], 128, 4);
    assert_near(map.at[63][63], 128, 4);
}

static void nook_test_flipping_v_turns_the_map_over(void **state) {
    (void)state;
    shape scene = {0};
    nook_add_floor(&scene, 1, 0, (uv_box){0, 0, 1, 0.25f});
    add_wall(&scene, 1, (uv_box){0, 0.25f, 1, 1});
    nook_bake_options flipped = sky;
    flipped.flip_v = true;
    const small_map plain = nook_bake_shape(&scene, sky), over = nook_bake_shape(&scene, flipped);
    for (int y = 0; y < NOOK_SIDE; y++) {
        assert_near(plain.at[y][9], y < 16 ? 255 : 128, 4);
        assert_int_equal(over.at[NOOK_SIDE - 1 - y][9], plain.at[y][9]);
    }
}

static void nook_test_a_triangle_between_centres_still_gets_texels(void **state) {
    (void)state;
    shape scene = {0};
    nook_add_floor(&scene, 1, 0, (uv_box){0, 0, 0.5f, 1});
    add_wall(&scene, 1, (uv_box){33.1f / 64, 0.25f, 33.2f / 64, 0.75f});
    const small_map map = nook_bake_shape(&scene, sky);
    for (int y = 16; y < 48; y++) assert_near(map.at[y][33], 128, 4);
    assert_int_equal(map.at[32][31], 255);
    assert_true(map.report.overlap == 0);
}

static void nook_test_buried_texels_do_not_bleed(void **state) {
    (void)state;
    shape scene = {0};
    nook_add_floor(&scene, 1, 0, nook_whole_map);
    nook_add_box(&scene, 0.5f, 0.5f);
    const small_map map = nook_bake_shape(&scene, (nook_bake_options){0});
    for (int x = 15; x <= 48; x++) {
        assert_true(map.at[x][15] > 110 && map.at[x][16] > 110 && map.at[47][x] > 110);
        if (x >= 18 && x < 46) assert_int_equal(map.at[32][x], 0);
    }
    assert_near(map.at[32][16], map.at[32][15], 8);
}

static void nook_test_a_narrow_gutter_goes_to_the_visible_island(void **state) {
    (void)state;
    shape scene = {0};
    nook_add_floor(&scene, 0.5f, -0.001f, (uv_box){0.25f, 0, 31.0f / 64, 1});
    nook_add_floor(&scene, 1, 0, (uv_box){0.5f, 0, 0.75f, 1});
    const small_map map = nook_bake_shape(&scene, sky);
    assert_int_equal(map.at[9][30], 0);
    assert_int_equal(map.at[9][31], 255);
}

static void nook_test_uvs_wrap_round_the_map(void **state) {
    (void)state;
    shape plain = {0}, moved = {0};
    nook_add_floor(&plain, 1, 0, nook_whole_map);
    nook_add_floor(&moved, 1, 0, (uv_box){-3.25f, 7.5f, -2.25f, 8.5f});
    nook_add_clutter(&plain, 1, 8);
    nook_add_clutter(&moved, 1, 8);
    const small_map a = nook_bake_shape(&plain, sky), b = nook_bake_shape(&moved, sky);
    for (int y = 0; y < NOOK_SIDE; y++)
        for (int x = 0; x < NOOK_SIDE; x++)
            assert_near(b.at[(y + 32) % NOOK_SIDE][(x + 48) % NOOK_SIDE], a.at[y][x], 8);
    assert_true(b.report.coverage == 1 && b.report.overlap == 0);

    moved.count = 0;
    nook_add_floor(&moved, 1, 0, (uv_box){-10, -10, 10, 10});
    const small_map tiled = nook_bake_shape(&moved, sky);
    nook_assert_map_is(&tiled, 255, 0);
    assert_true(tiled.report.coverage == 1 && tiled.report.overlap == 1);
}

static void nook_test_overlap_takes_the_mean_of_what_is_visible(void **state) {
    (void)state;
    shape scene = {0};
    nook_add_floor(&scene, 0.5f, -0.5f, nook_whole_map); // Buried under the next.
    nook_add_floor(&scene, 1, -0.499f, nook_whole_map);
    add_wall(&scene, 50, (uv_box){0.25f, 0, 0, 1}); // Mirrored.
    small_map map = nook_bake_shape(&scene, sky);
    assert_near(map.at[32][8], (255 + 128) / 2.0, 4);
    assert_near(map.at[32][40], 255, 1);

    scene.count = 0;
    nook_add_floor(&scene, 1, 0, nook_whole_map);
    add_wall(&scene, 1, (uv_box){0.25f, 0, 0, 1});
    map = nook_bake_shape(&scene, sky);
    assert_true(map.report.overlap == 0.25);
}

// Most of this floor is blended from patches, and none of them may reach across what is in the way.
static void nook_test_small_blockers_and_the_ground_keep_their_sharp_edges(void **state) {
    (void)state;
    shape scene = {0};
    nook_add_floor(&scene, 1, 0, nook_whole_map);
    const float x = (float)texel_place(41, 1), z = (float)texel_place(6, 1), half = 0.004f,
                y = 0.004f;
    nook_add_quad(&scene,
                  (float[]){x - half, y, z - half, x - half, y, z + half, x + half, y, z + half,
                            x + half, y, z - half},
                  nook_no_map);
    small_map map = nook_bake_shape(&scene, (nook_bake_options){0});
    assert_near(map.at[6][41], 114, 8);
    assert_near(map.at[6][43], 255, 1);

    // A vast wall through the floor, which leans so that its two sides differ.
    const float foot = 2 * 41.0f / NOOK_SIDE - 1, low = foot - 9, high = foot + 40;
    shape wall = {0};
    nook_add_quad(&wall, (float[]){low, -9, -40, low, -9, 40, high, 40, 40, high, 40, -40},
                  nook_no_map);
    const nook_bake_mesh occluder = nook_mesh_of(&wall);
    scene.count = 6;
    map = nook_bake_shape(
        &scene,
        (nook_bake_options){.directions = 784, .occluders = &occluder, .occluder_count = 1});
    assert_near(map.at[6][40], 255 * (1 + sqrt(0.5)) / 2, 6);
    assert_near(map.at[6][41], 255 * (1 - sqrt(0.5)) / 2, 6);

    map = nook_bake_shape(
        &scene, (nook_bake_options){.ground = true, .up = {1, 0, 0}, .ground_height = foot});
    assert_int_equal(map.at[6][38], 0);
    assert_near(map.at[6][41], 128, 4);
}

static void nook_test_each_allocation_may_fail(void **state) {
    (void)state;
    const shape scene = nook_cluttered_floor(6, 40);
    const nook_bake_mesh mesh = nook_mesh_of(&scene);
    nook_bake_call *const calls[] = {nook_device_bake_map, nook_device_bake_vertices};
    for (int i = 0; i < 2; i++) {
        nook_test_heap heap = {0};
        const nook_bake_options options = {
            .width = 8, .directions = 2, .allocator = nook_test_allocator(&heap)};
        uint8_t values[NOOK_SHAPE_VERTICES];
        assert_ok(calls[i](&mesh, &options, values, sizeof values, NULL));
        assert_true(heap.calls > 0 && heap.bytes == 0);
        for (size_t fail_at = heap.calls; fail_at > 0; fail_at--) {
            heap = (nook_test_heap){.fail_at = fail_at};
            assert_int_equal(calls[i](&mesh, &options, values, sizeof values, NULL),
                             NOOK_ERROR_MEMORY);
            assert_int_equal(heap.bytes, 0);
        }
    }
}

int nook_run_map_cases(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_b1_an_island_has_no_dark_line),
        cmocka_unit_test(nook_test_padding_comes_from_the_nearest_island),
        cmocka_unit_test(nook_test_an_island_on_the_edge_pads_the_opposite_one),
        cmocka_unit_test(nook_test_flipping_v_turns_the_map_over),
        cmocka_unit_test(nook_test_a_triangle_between_centres_still_gets_texels),
        cmocka_unit_test(nook_test_buried_texels_do_not_bleed),
        cmocka_unit_test(nook_test_a_narrow_gutter_goes_to_the_visible_island),
        cmocka_unit_test(nook_test_uvs_wrap_round_the_map),
        cmocka_unit_test(nook_test_overlap_takes_the_mean_of_what_is_visible),
        cmocka_unit_test(nook_test_small_blockers_and_the_ground_keep_their_sharp_edges),
        cmocka_unit_test(nook_test_each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
