// What real models bring: materials, and parts that are sunk into each other.
#include "cases.h"
#include "reference/bake.h"

static const nook_bake_options defaults = {.directions = NOOK_BAKE_DEFAULT_DIRECTIONS};

// Bakes a floor that reaches 1, under the triangles of `cards`.
static small_map bake_under(const shape *cards, nook_bake_material material, float reach) {
    shape floor = {0};
    nook_add_floor(&floor, 1, 0, nook_whole_map);
    nook_bake_mesh occluder = nook_mesh_of(cards);
    occluder.materials = &material;
    occluder.material_count = 1;
    occluder.alpha_uvs = occluder.uvs;
    nook_bake_options options = defaults;
    options.occluders = &occluder;
    options.occluder_count = 1;
    options.max_distance = reach;
    return nook_bake_shape(&floor, options);
}

// The lower panes are so near that the floor takes rays, and the higher leave it to depth maps.
static void nook_test_each_pane_of_glass_passes_its_share(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        const float height = i < 4 ? 0.002f : 0.2f, transparency = (float[]){0.95f, 0.5f}[i % 2];
        const int count = 1 + i / 2 % 2;
        shape panes = {0};
        for (int pane = 1; pane <= count; pane++)
            nook_add_floor(&panes, 7, height * (float)pane, nook_no_map);
        const small_map map =
            bake_under(&panes, (nook_bake_material){.transparency = transparency}, 0);
        nook_assert_map_is(&map, 255 * pow(transparency, count), count == 1 ? 8 : 13);
    }
}

static void nook_test_a_cutoff_makes_a_card_solid_or_clear(void **state) {
    (void)state;
    shape card = {0};
    nook_add_floor(&card, 7, 0.01f, nook_no_map);
    small_map map = bake_under(&card, (nook_bake_material){0.5f, .cutoff = 0.5f}, 0);
    nook_assert_map_is(&map, 0, 0);
    map = bake_under(&card, (nook_bake_material){0.6f, .cutoff = 0.5f}, 0);
    nook_assert_map_is(&map, 255, 0);

    // Nothing at all is left to cast shade.
    nook_bake_mesh clear = nook_mesh_of(&card);
    clear.materials = &(nook_bake_material){.transparency = 1, .double_sided = true};
    clear.material_count = 1;
    uint8_t values[6];
    assert_ok(nook_device_bake_vertices(&clear, NULL, values, sizeof values, NULL));
    for (int i = 0; i < 6; i++) assert_int_equal(values[i], 255);
}

// In each way of wrapping, one rectangle of the card is solid.
static void nook_test_a_cut_out_casts_the_shade_of_its_shape(void **state) {
    (void)state;
    static const uint8_t pixels[2][2][2] = {{{255, 0}, {255, 100}}, {{255, 200}, {255, 0}}};
    const struct {
        nook_bake_wrap wrap;
        uv_box uvs;
        float left, right;
    } cases[] = {{NOOK_BAKE_REPEAT, {-1, 0, 0, 1}, -1, 0},
                 {NOOK_BAKE_MIRROR, {-1, 0, 0, 1}, 0, 1},
                 {NOOK_BAKE_CLAMP, {-1, 0, 1, 1}, -1, 0.5f}};
    for (size_t i = 0; i < 3; i++) {
        const float y = 0.25f, left = cases[i].left, right = cases[i].right;
        shape card = {0};
        nook_add_floor(&card, 1, y, cases[i].uvs);
        const nook_bake_material leaf = {.cutoff = 0.5f,
                                         .alpha = (const uint8_t *)pixels + 1,
                                         .alpha_width = 2,
                                         .alpha_height = 2,
                                         .alpha_stride = 2,
                                         .wrap_u = cases[i].wrap};
        const small_map map = bake_under(&card, leaf, i == 1 ? 100 : 0);
        const float solid[12] = {left, y, 0, left, y, 1, right, y, 1, right, y, 0};
        for (int row = 0; row < NOOK_SIDE; row++)
            for (int column = 0; column < NOOK_SIDE; column++) {
                const double point[3] = {texel_place(column, 1), 0, texel_place(row, 1)};
                assert_near(map.at[row][column], 255 * nook_open_under_polygon(point, solid, 4),
                            10);
            }
    }
}

static void nook_test_a_fine_net_passes_its_open_share(void **state) {
    (void)state;
    shape net = {0};
    nook_add_floor(&net, 4, 0.25f, (uv_box){0, 0, 4096, 4096});
    const nook_bake_material holes = {
        .cutoff = 0.5f, .alpha = (uint8_t[]){255, 0, 0, 0}, .alpha_width = 2, .alpha_height = 2};
    const small_map map = bake_under(&net, holes, 0);
    nook_assert_map_is(&map, 255 * 0.75, 13);
}

static void turn_inside_out(shape *turned) {
    for (size_t i = 0; i < turned->count; i++) turned->positions[i][0] *= -1;
}

// Returns the least value.
static int bake_vertices(const shape *scene, bool double_sided, nook_bake_options options,
                         nook_bake_report *report) {
    nook_bake_mesh mesh = nook_mesh_of(scene);
    mesh.materials = &(nook_bake_material){.double_sided = double_sided};
    mesh.material_count = 1;
    uint8_t values[NOOK_SHAPE_VERTICES], least = 255;
    options.directions = 64;
    assert_ok(nook_device_bake_vertices(&mesh, &options, values, sizeof values, report));
    for (size_t i = 0; i < scene->count; i++) least = values[i] < least ? values[i] : least;
    return least;
}

static void nook_test_double_sided_faces_are_baked_from_the_side_in_view(void **state) {
    (void)state;
    shape box = {0};
    nook_bake_report report;
    nook_add_box(&box, 1, 2);
    assert_int_equal(bake_vertices(&box, true, defaults, &report), 255);
    assert_true(report.enclosed == 0);
    turn_inside_out(&box);
    assert_int_equal(bake_vertices(&box, true, defaults, &report), 255);
    assert_true(bake_vertices(&box, false, defaults, &report) < 64);

    // With both sides modelled, a renderer may show either from outside.
    nook_add_box(&box, 1, 2);
    assert_int_equal(bake_vertices(&box, true, defaults, &report), 255);

    // A floor keeps its shade, though its underside is all open.
    shape scene = {0};
    nook_add_floor(&scene, 1, 0, nook_whole_map);
    nook_add_floor(&scene, 1, 0.3f, nook_no_map);
    nook_bake_mesh mesh = nook_mesh_of(&scene);
    const small_map plain = nook_bake_small(&mesh, defaults);
    mesh.materials = (nook_bake_material[]){{.double_sided = false}, {.double_sided = true}};
    mesh.material_count = 2;
    mesh.triangle_materials = (uint32_t[]){1, 1, 0, 0};
    const small_map both = nook_bake_small(&mesh, defaults);
    nook_assert_maps_agree(&plain, &both, 0);
}

static void nook_test_a_closed_room_is_reported_and_a_distance_lights_it(void **state) {
    (void)state;
    shape room = {0};
    nook_add_box(&room, 1, 2);
    turn_inside_out(&room);
    nook_add_floor(&room, 1, 0, nook_no_map);
    for (int double_sided = 0; double_sided < 2; double_sided++) {
        nook_bake_report report;
        assert_int_equal(bake_vertices(&room, double_sided, defaults, &report), 255 * double_sided);
        assert_near(report.enclosed, 1, 1e-6);
        const nook_bake_options nearby = {.max_distance = 0.5f};
        assert_in_range(bake_vertices(&room, double_sided, nearby, &report), 128, 240);
        assert_true(report.enclosed == 0);
    }
}

static void nook_test_vertices_that_are_sunk_take_their_faces_shade(void **state) {
    (void)state;
    // The second post stands three quarters deep in its block.
    for (int deep = 0; deep < 2; deep++) {
        shape post = {0}, blocks = {0};
        nook_add_box(&post, 0.1f, 3);
        nook_add_box(&blocks, 0.12f, 0.1f);
        for (size_t i = 0; i < blocks.count; i++) blocks.positions[i][1] += 2.95f;
        nook_add_floor(&blocks, 0.12f, 2.95f, nook_no_map);
        nook_add_box(&blocks, 0.12f, deep ? 2.25f : 0.05f);
        nook_add_floor(&blocks, 0.12f, 0, nook_no_map);
        const nook_bake_mesh mesh = nook_mesh_of(&post), occluder = nook_mesh_of(&blocks);
        const nook_bake_options options = {
            .directions = 64, .occluders = &occluder, .occluder_count = 1};
        uint8_t values[30];
        assert_ok(nook_device_bake_vertices(&mesh, &options, values, sizeof values, NULL));
        for (int i = 0; i < 6; i++) assert_int_equal(values[i], 0); // Its top is all buried.
        for (int i = 6; i < 30; i++) assert_true(values[i] > 230);
        // A quad's two triangles have their own vertices, but no seam.
        assert_true(values[6] == values[9] && values[8] == values[10]);
    }
}

int nook_run_model_cases(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_each_pane_of_glass_passes_its_share),
        cmocka_unit_test(nook_test_a_cutoff_makes_a_card_solid_or_clear),
        cmocka_unit_test(nook_test_a_cut_out_casts_the_shade_of_its_shape),
        cmocka_unit_test(nook_test_a_fine_net_passes_its_open_share),
        cmocka_unit_test(nook_test_double_sided_faces_are_baked_from_the_side_in_view),
        cmocka_unit_test(nook_test_a_closed_room_is_reported_and_a_distance_lights_it),
        cmocka_unit_test(nook_test_vertices_that_are_sunk_take_their_faces_shade),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
