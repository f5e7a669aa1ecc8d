// How much shade a point gets.
#include "cases.h"
#include "reference/bake.h"

static const nook_bake_options defaults = {.directions = NOOK_BAKE_DEFAULT_DIRECTIONS};
static const nook_bake_options quick;

static shape floor_of(float half) {
    shape floor = {0};
    nook_add_floor(&floor, half, 0, nook_whole_map);
    return floor;
}

static void nook_test_b2_a_lone_floor_is_open_however_it_lies(void **state) {
    (void)state;
    shape floor = floor_of(4);
    small_map map = nook_bake_shape(&floor, defaults);
    nook_assert_map_is(&map, 255, 0);
    assert_true(map.report.traced == 0);

    floor.count = 0;
    nook_add_quad(&floor, (float[]){0, 0, 0, 1, 2, 3, 6, 3, 2, 5, 1, -1}, nook_whole_map);
    nook_move_shape(&floor, 1, 100000);
    map = nook_bake_shape(&floor, quick);
    nook_assert_map_is(&map, 255, 0);
}

// The floor has the left three quarters of the map, and the lid a corner.
static small_map bake_b2(float scale, float shift, bool lid_faces_down, nook_bake_options options) {
    shape scene = {0};
    nook_add_floor(&scene, 4, 0, (uv_box){0, 0, 0.75f, 1});
    const float x = lid_faces_down ? -1 : 1;
    nook_add_quad(&scene, (float[]){-x, 1, -1, -x, 1, 1, x, 1, 1, x, 1, -1},
                  (uv_box){0.8f, 0, 1, 0.2f});
    nook_move_shape(&scene, scale, shift);
    return nook_bake_shape(&scene, options);
}

static void nook_test_b2_a_lid_shades_the_floor_whichever_way_it_faces(void **state) {
    (void)state;
    const small_map up = bake_b2(1, 0, false, quick), down = bake_b2(1, 0, true, quick);
    assert_near(up.at[32][24], 114, 8);
    assert_near(down.at[32][24], 114, 8);
    assert_int_equal(up.at[6][57], 255);
    assert_true(down.at[6][57] < 30);
}

static void nook_test_b2_scale_and_place_change_nothing(void **state) {
    (void)state;
    const small_map plain = bake_b2(1, 0, false, defaults);
    assert_near(plain.at[32][24], 114, 4);
    const float moves[][2] = {{0.001f, 0}, {1000, 0}, {1, -1000000}};
    for (size_t i = 0; i < 3; i++) {
        const small_map moved = bake_b2(moves[i][0], moves[i][1], false, defaults);
        nook_assert_maps_agree(&plain, &moved, 2);
    }
}

// Compares each texel of a floor with the closed form. Returns the share of them that took rays.
static double check_under_quad(const float corners[12]) {
    const shape floor = floor_of(1);
    shape blocker = {0};
    nook_add_quad(&blocker, corners, nook_no_map);
    const nook_bake_mesh occluder = nook_mesh_of(&blocker);
    const small_map map = nook_bake_shape(
        &floor,
        (nook_bake_options){.directions = 784, .occluders = &occluder, .occluder_count = 1});
    double squares = 0;
    for (int y = 0; y < NOOK_SIDE; y++)
        for (int x = 0; x < NOOK_SIDE; x++) {
            const double point[3] = {texel_place(x, 1), 0, texel_place(y, 1)};
            const double error = map.at[y][x] / 255.0 - nook_open_under_polygon(point, corners, 4);
            assert_near(error, 0, 0.04);
            squares += error * error;
        }
    assert_near(sqrt(squares) / NOOK_SIDE, 0, 0.008);
    return map.report.traced;
}

static void nook_test_walls_and_roofs_match_their_form_factors(void **state) {
    (void)state;
    const float beside_a_texel = (float)texel_place(40, 1) + 0.0005f;
    const float x = beside_a_texel;
    const double traced = check_under_quad((float[]){x, 0, -2, x, 0, 2, x, 1, 2, x, 1, -2});
    assert_true(traced > 0 && traced < 0.05);
    // A kerb, lower than a pixel of the depth maps.
    check_under_quad((float[]){x, 0, -2, x, 0, 2, x, 0.003f, 2, x, 0.003f, -2});
    check_under_quad((float[]){-1, 0, -1, -1, 0, 0.5f, 0.3f, 0.9f, 0.5f, 0.3f, 0.9f, -1});
    // Far past the depth that the maps hold.
    check_under_quad((float[]){0, 900, 0, 0, 900, 2000, 1500, 900, 2000, 1500, 900, 0});
}

// Much of this floor is blended, which must not hold its error up. By default that is 0.9 of 255.
static void nook_test_more_directions_give_less_error(void **state) {
    (void)state;
    const float y = 0.3f, half = 0.4f;
    const float roof[12] = {-half, y, -half, -half, y, half, half, y, half, half, y, -half};
    shape scene = floor_of(1);
    nook_add_quad(&scene, roof, nook_no_map);
    const small_map map = nook_bake_shape(&scene, (nook_bake_options){.directions = 4 * 784});
    double squares = 0;
    for (int row = 0; row < NOOK_SIDE; row++)
        for (int column = 0; column < NOOK_SIDE; column++) {
            const double point[3] = {texel_place(column, 1), 0, texel_place(row, 1)};
            squares += pow(map.at[row][column] - 255 * nook_open_under_polygon(point, roof, 4), 2);
        }
    assert_near(sqrt(squares) / NOOK_SIDE, 0, 0.58);
}

static void nook_test_a_close_cover_hides_what_is_under_it(void **state) {
    (void)state;
    shape scene = floor_of(1);
    nook_add_floor(&scene, 0.5f, 0.0001f, nook_no_map);
    const small_map map = nook_bake_shape(&scene, quick);
    assert_int_equal(map.at[32][32], 0);
    assert_int_equal(map.at[15][32], 255);
}

static void nook_test_a_vast_floor_around_the_mesh_casts_nothing(void **state) {
    (void)state;
    shape floor = {0}, vast = {0};
    const float far = 131072;
    nook_add_quad(&floor, (float[]){-2, -1, -2, -2, -1, 2, 2, 1, 2, 2, 1, -2}, nook_whole_map);
    nook_add_quad(
        &vast,
        (float[]){-far, -far / 2, -far, -far, -far / 2, far, far, far / 2, far, far, far / 2, -far},
        nook_no_map);
    const nook_bake_mesh occluder = nook_mesh_of(&vast);
    const small_map map =
        nook_bake_shape(&floor, (nook_bake_options){.occluders = &occluder, .occluder_count = 1});
    nook_assert_map_is(&map, 255, 0);
}

static void nook_test_the_sky_lights_by_the_tilt_from_up(void **state) {
    (void)state;
    const shape floor = floor_of(1);
    const float ups[][3] = {{0, 0, 0}, {0, 0, 7}, {0, -1, 0}, {1.7320508f, 1, 0}};
    const double expected[] = {1, 0.5, 0, 0.75};
    for (size_t i = 0; i < 4; i++) {
        nook_bake_options options = {.sky = true};
        memcpy(options.up, ups[i], sizeof options.up);
        const small_map map = nook_bake_shape(&floor, options);
        nook_assert_map_is(&map, 255 * expected[i], 3);
    }
}

// A plane at distance h, within reach r, leaves (h / r)^2 open.
static void nook_test_the_ground_shades_within_reach_and_hides_what_is_beneath(void **state) {
    (void)state;
    shape floor = floor_of(1);
    nook_move_shape(&floor, 1, 10);
    nook_bake_options options = {.up = {0, -1, 0}, .ground = true, .ground_height = -11};
    small_map map = nook_bake_shape(&floor, options);
    nook_assert_map_is(&map, 0, 0);
    options.max_distance = 2;
    map = nook_bake_shape(&floor, options);
    nook_assert_map_is(&map, 255 * 0.25, 3);
    map = nook_bake_shape(&floor, (nook_bake_options){.ground = true, .ground_height = 10});
    nook_assert_map_is(&map, 255, 0);
    map = nook_bake_shape(&floor, (nook_bake_options){.ground = true, .ground_height = 11});
    nook_assert_map_is(&map, 0, 0);
}

static void nook_test_a_far_blocker_neither_shades_nor_hides_a_near_one(void **state) {
    (void)state;
    shape scene = floor_of(1);
    nook_add_floor(&scene, 3, 0.6f, nook_no_map);
    small_map map = nook_bake_shape(&scene, (nook_bake_options){.max_distance = 0.5f});
    nook_assert_map_is(&map, 255, 0);
    nook_add_floor(&scene, 3, 0.25f, nook_no_map);
    map = nook_bake_shape(&scene, (nook_bake_options){.max_distance = 0.5f});
    nook_assert_map_is(&map, 255 * 0.25, 3);
}

static void nook_test_normals_choose_the_side_and_weigh_the_directions(void **state) {
    (void)state;
    shape scene = floor_of(1);
    nook_add_floor(&scene, 1, 0.1f, nook_no_map);
    float normals[12][3];
    nook_bake_mesh mesh = nook_mesh_of(&scene);
    mesh.normals = normals[0];
    for (int i = 0; i < 12; i++) memcpy(normals[i], (float[]){3, -5, 0}, sizeof normals[i]);
    small_map map = nook_bake_small(&mesh, quick);
    nook_assert_map_is(&map, 255, 0);

    // Of the directions over a floor, a normal 45 degrees from up puts 0.707 on its own side.
    mesh.triangle_count = 2;
    for (int i = 0; i < 6; i++) memcpy(normals[i], (float[]){1, 1, 0}, sizeof normals[i]);
    map = nook_bake_small(&mesh, (nook_bake_options){.sky = true, .up = {1, 0, 0}});
    nook_assert_map_is(&map, 255 * 2 / (1 + sqrt(2)), 4);
}

static void nook_test_random_clutter_matches_plain_rays(void **state) {
    (void)state;
    for (int seed = 0; seed < NOOK_CASES(4); seed++) {
        const shape scene = nook_cluttered_floor((uint64_t)seed, 24);
        const float reach = seed % 2 ? 0.7f : INFINITY;
        const small_map map =
            nook_bake_shape(&scene, (nook_bake_options){.directions = 784,
                                                        .max_distance = reach,
                                                        .simd = nook_test_simd(seed + 1)});
        double squares = 0;
        for (int x = 0; x < NOOK_SIDE; x++) {
            const int y = x * 27 % NOOK_SIDE;
            const double point[3] = {texel_place(x, 1), 0, texel_place(y, 1)};
            const double error = map.at[y][x] / 255.0 -
                                 nook_open_under_triangles(point, scene.positions[6], 24, reach);
            assert_near(error, 0, 0.06);
            squares += error * error;
        }
        assert_near(sqrt(squares / NOOK_SIDE), 0, 0.015);
    }
}

static void nook_test_vertices_get_the_shade_around_them(void **state) {
    (void)state;
    const float positions[][3] = {{0, 0, 0}, {-4, 0, -4}, {-4, 0, 4},
                                  {4, 0, 4}, {4, 0, -4},  {9, 9, 9}};
    const uint16_t fan[] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1};
    const nook_bake_mesh floor = {positions[0], .vertex_count = 6, .short_indices = fan,
                                  .triangle_count = 4};
    shape lid = {0};
    nook_add_floor(&lid, 1, 1, nook_no_map);
    const nook_bake_mesh occluder = nook_mesh_of(&lid);
    const nook_bake_options options = {
        .format = NOOK_BAKE_FLOAT, .occluders = &occluder, .occluder_count = 1};
    float values[6];
    assert_ok(nook_device_bake_vertices(&floor, &options, values, sizeof values, NULL));
    // The shade is 0.446 at the very middle, and gone long before the corners.
    assert_true(values[0] > 0.446 && values[0] < 0.8);
    for (int i = 1; i < 5; i++) assert_near(values[i], 0.999, 0.005);
    assert_true(values[5] == 1);
}

int nook_run_shade_cases(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_b2_a_lone_floor_is_open_however_it_lies),
        cmocka_unit_test(nook_test_b2_a_lid_shades_the_floor_whichever_way_it_faces),
        cmocka_unit_test(nook_test_b2_scale_and_place_change_nothing),
        cmocka_unit_test(nook_test_walls_and_roofs_match_their_form_factors),
        cmocka_unit_test(nook_test_more_directions_give_less_error),
        cmocka_unit_test(nook_test_a_close_cover_hides_what_is_under_it),
        cmocka_unit_test(nook_test_a_vast_floor_around_the_mesh_casts_nothing),
        cmocka_unit_test(nook_test_the_sky_lights_by_the_tilt_from_up),
        cmocka_unit_test(nook_test_the_ground_shades_within_reach_and_hides_what_is_beneath),
        cmocka_unit_test(nook_test_a_far_blocker_neither_shades_nor_hides_a_near_one),
        cmocka_unit_test(nook_test_normals_choose_the_side_and_weigh_the_directions),
        cmocka_unit_test(nook_test_random_clutter_matches_plain_rays),
        cmocka_unit_test(nook_test_vertices_get_the_shade_around_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
