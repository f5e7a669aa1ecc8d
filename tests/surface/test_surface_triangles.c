// Float triangles from a smooth surface.
#include "support/allocator.h"
#include "weld.h"

static const nook_surface_vertex vertices[3] = {{{1024, 0, 2560}, 1, {0, 127, 0}, 0},
                                                {{0, 0, 0}, 1, {-76, 0, 102}, 96},
                                                {{33792, 0, 0}, 0, {0, 0, -127}, 255}};
static const uint32_t indices[3] = {0, 1, 2};
static const nook_surface_mesh mesh = {vertices, 3, indices, 1, NULL};
static const nook_paint palette[2] = {{.color = {255, 255, 255, 255}},
                                      {.color = {128, 64, 255, 51}}};

static void assert_near(double value, double expected) {
    assert_true(fabs(value - expected) < 0.003);
}

static void nook_test_vertices_are_moved_scaled_and_shaded(void **state) {
    const nook_surface_triangle_options options = {NOOK_POSITIONS | NOOK_NORMALS | NOOK_COLORS |
                                                       NOOK_LINEAR_COLORS | NOOK_TEXTURE_IDS,
                                                   {32, -64, 0.5f},
                                                   2,
                                                   palette,
                                                   .palette_size = 2};
    nook_triangles out;
    assert_ok(nook_triangulate_surface(*state, &mesh, &options, &out));
    assert_true(out.indices == indices && out.vertex_count == 3 && out.triangle_count == 1);
    assert_true(out.positions[0] == 64 && out.positions[1] == -130 && out.positions[2] == 4);
    assert_true(out.positions[6] == 128);
    assert_near(out.normals[3], -0.5975);
    assert_near(out.normals[5], 0.8019);
    assert_memory_equal(out.colors, palette[1].color, 4);
    assert_near(out.linear_colors[0] / 65535.0, 0.2159);
    assert_near(out.linear_colors[3] / 65535.0, 0.2);
    assert_near(out.linear_colors[6] / 65535.0, 0.6); // 3/8 blocked: between 0.7 and 0.5.
    assert_near(out.linear_colors[8] / 65535.0, 0.2);
    assert_true(out.texture_ids[1] == 1 && out.texture_ids[2] == 0 && !out.uvs);
}

static void nook_test_the_default_is_white_positions_normals_and_colors(void **state) {
    nook_triangles out;
    assert_ok(nook_triangulate_surface(*state, &mesh, NULL, &out));
    assert_true(out.positions[2] == 1.5f && out.normals[1] == 1 && out.colors[0] == 255);
    assert_true(!out.linear_colors && !out.texture_ids);
    assert_ok(nook_triangulate_surface(*state, &(nook_surface_mesh){0}, NULL, &out));
    assert_int_equal(out.triangle_count, 0);
}

static void nook_test_errors_leave_no_triangles_and_a_working_surfacer(void **state) {
    (void)state;
    nook_test_heap heap = {.fail_at = 2};
    nook_surfacer *surfacer =
        nook_surfacer_create(&(nook_surfacer_options){.allocator = nook_test_allocator(&heap)});
    nook_triangles out;
    assert_int_equal(nook_triangulate_surface(surfacer, &mesh, NULL, &out), NOOK_ERROR_MEMORY);
    assert_int_equal(nook_triangulate_surface(surfacer, NULL, NULL, &out), NOOK_ERROR_ARGUMENT);
    const nook_surface_triangle_options bad[] = {
        {.attributes = NOOK_UVS},
        {.scale = -1},
        {.origin[2] = NAN},
        {.palette = palette, .palette_size = 1},
        {.brightness = &(nook_brightness){{1, 1, NAN, 1}}}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_int_equal(nook_triangulate_surface(surfacer, &mesh, &bad[i], &out),
                         NOOK_ERROR_VALUE);
        assert_true(!out.positions && !out.triangle_count);
    }
    assert_ok(nook_triangulate_surface(surfacer, &mesh, NULL, &out));
    nook_surfacer_destroy(surfacer);
    assert_int_equal(heap.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_vertices_are_moved_scaled_and_shaded),
        cmocka_unit_test(nook_test_the_default_is_white_positions_normals_and_colors),
        cmocka_unit_test(nook_test_errors_leave_no_triangles_and_a_working_surfacer)};
    return cmocka_run_group_tests(tests, nook_start_surfacer, nook_stop_surfacer);
}
