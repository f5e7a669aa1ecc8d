// nook smooth and nook render --smooth, run as a user runs them.
#include <stb_image.h>
#include <stdio.h>

#include "tools/command.h"

static double printed(const char *key) {
    return cJSON_GetNumberValue(nook_json_at(nook_printed_json(), "%s", key));
}

static void assert_exported(nook_surface surface) {
    assert_int_equal(surface.open_edges, 0);
    assert_true(surface.triangles > 0 && (double)surface.triangles == printed("triangles"));
    assert_true(fabs(surface.volume / printed("volume") - 1) < 1e-3);
}

static void nook_test_a_scene_exports_closed_in_each_format_and_method(void **state) {
    (void)state;
    for (int cubes = 0; cubes < 2; cubes++) {
        const char *method = cubes ? "cubes" : "nets";
        assert_int_equal(
            NOOK_RUN("smooth", "sample.vox", "-o", "a b.GLB", "--method", method, "--json"), 0);
        assert_exported(nook_surface_of_glb("a b.GLB"));
        assert_int_equal(
            NOOK_RUN("smooth", "sample.vox", "-o", "out.obj", "--method", method, "--json"), 0);
        assert_exported(nook_surface_of_smooth_obj("out.obj"));
    }
}

// The voxel lies in the corner of its chunk, so most of its surface belongs to seven others.
static void nook_test_a_lone_voxel_stays_around_its_centre(void **state) {
    (void)state;
    static nook_vox_file file;
    nook_file_begin(&file, 150);
    nook_file_model(&file, 1, 1, 1, (uint8_t[]){0, 0, 0, 1}, 1);
    nook_file_transform(&file, 0, "", 1, -1, "_t=0 -1 0");
    nook_file_shape(&file, 1, 0);
    nook_save_file("lone.vox", file.bytes, file.size);
    for (int cubes = 0; cubes < 2; cubes++) {
        assert_int_equal(NOOK_RUN("smooth", "lone.vox", "-o", "lone.glb", "--method",
                                  cubes ? "cubes" : "nets", "--scale", "2"),
                         0);
        const nook_surface surface = nook_surface_of_glb("lone.glb");
        assert_int_equal(surface.triangles, cubes ? 8 : 12);
        for (int axis = 0; axis < 3; axis++)
            assert_true(surface.min[axis] + surface.max[axis] == 2 && surface.min[axis] < 0.6f);
    }
}

// A floor of 13x13 from (0,0,-13) with a cube of 5 on its middle, coloured (128,64,255).
static void save_pedestal(void) {
    static uint8_t voxels[13 * 13 + 125][4];
    for (int i = 0; i < 13 * 13 + 125; i++) {
        const int k = i - 13 * 13;
        const int at[4] = {k < 0 ? i % 13 : 4 + k % 5, k < 0 ? i / 13 : 4 + k / 5 % 5,
                           k < 0 ? 0 : 1 + k / 25, 1};
        for (int c = 0; c < 4; c++) voxels[i][c] = (uint8_t)at[c];
    }
    const uint8_t palette[1024] = {128, 64, 255, 255};
    static nook_vox_file file;
    nook_file_begin(&file, 150);
    nook_file_model(&file, 13, 13, 6, voxels, sizeof voxels / sizeof *voxels);
    nook_file_chunk(&file, "RGBA", "b", sizeof palette, palette);
    nook_save_file("pedestal.vox", file.bytes, file.size);
}

// The least and the most blue of the vertices, whose own colour has all of it.
static void find_blues(const char *path, double range[2]) {
    nook_glb glb = nook_glb_open(path);
    size_t count;
    const uint16_t *colors = nook_glb_array(&glb, "attributes/COLOR_0", &count);
    range[0] = 1, range[1] = 0;
    for (size_t i = 0; i < count; i++) {
        const double blue = colors[4 * i + 2] / 65535.0;
        assert_true(fabs(colors[4 * i] / 65535.0 - 0.2159 * blue) < 0.002);
        range[0] = fmin(range[0], blue), range[1] = fmax(range[1], blue);
    }
    nook_glb_close(&glb);
}

static void nook_test_colors_are_linear_and_shaded(void **state) {
    (void)state;
    double range[2];
    save_pedestal();
    assert_int_equal(NOOK_RUN("smooth", "pedestal.vox", "-o", "out.glb"), 0);
    find_blues("out.glb", range);
    assert_true(range[0] < 0.7 && range[1] == 1);
    assert_int_equal(NOOK_RUN("smooth", "pedestal.vox", "-o", "out.glb", "--ao", "none"), 0);
    find_blues("out.glb", range);
    assert_true(range[0] == 1);
}

// The triangles whose material has `key`, such as "emissiveFactor".
static size_t count_triangles_with(const char *path, const char *key) {
    nook_glb glb = nook_glb_open(path);
    size_t triangles = 0, indices;
    const cJSON *primitive;
    cJSON_ArrayForEach(primitive, nook_json_at(glb.json, "meshes/0/primitives")) {
        const int material = nook_json_at(primitive, "material")->valueint;
        nook_glb_data(&glb, nook_json_at(primitive, "indices")->valueint, &indices);
        if (nook_json_at(glb.json, "materials/%d/%s", material, key)) triangles += indices / 3;
    }
    nook_glb_close(&glb);
    return triangles;
}

// Stone, glass, a gap and a lamp. Each lone voxel has 12 triangles, and two that are joined 20.
static void nook_test_glass_and_lamps_keep_their_materials(void **state) {
    (void)state;
    static nook_vox_file file;
    nook_file_begin(&file, 150);
    nook_file_model(&file, 9, 9, 9, (uint8_t[]){4, 4, 4, 1, 5, 4, 4, 2, 8, 4, 4, 3}, 3);
    nook_file_chunk(&file, "MATL", "id", 2, "_type=_glass;_trans=0.5");
    nook_file_chunk(&file, "MATL", "id", 3, "_type=_emit;_emit=1");
    nook_save_file("row.vox", file.bytes, file.size);
    for (int opaque = 0; opaque < 2; opaque++) {
        assert_int_equal(NOOK_RUN("smooth", "row.vox", "-o", "row.glb", opaque ? "--opaque" : "-q"),
                         0);
        assert_int_equal(count_triangles_with("row.glb", "extensions/KHR_materials_transmission"),
                         opaque ? 0 : 12);
        assert_int_equal(count_triangles_with("row.glb", "emissiveFactor"), 12);
        assert_int_equal(nook_surface_of_glb("row.glb").triangles, opaque ? 32 : 36);
    }
}

static void nook_test_bad_runs_leave_the_output_alone(void **state) {
    (void)state;
    nook_save_file("kept.glb", "kept", 4);
    nook_save_file("bad.vox", "VOX ", 4);
    assert_int_equal(NOOK_RUN("smooth", "bad.vox", "-o", "kept.glb"), 1);
    assert_int_equal(NOOK_RUN("smooth", "sample.vox"), 2);
    assert_int_equal(NOOK_RUN("smooth", "sample.vox", "-o", "kept.glb", "--ao-range", "17"), 2);
    assert_int_equal(
        NOOK_RUN("smooth", "sample.vox", "-o", "kept.glb", "--method", "cubes", "--device", "gpu"),
        2);
    assert_true(nook_file_contains("kept.glb", "kept"));
    assert_int_equal(NOOK_RUN("render", "sample.vox", "-o", "out.png", "--method", "cubes"), 2);
    assert_int_equal(NOOK_RUN("render", "sample.vox", "-o", "out.png", "--smooth", "--light"), 2);
}

static void nook_test_outside_files_keep_their_volume(void **state) {
    (void)state;
    const char *folder = getenv("NOOK_TEST_DATA");
    if (!folder) skip();
    for (int i = 0; i < 4; i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/vox/%s.vox", folder, i / 2 ? "monu5" : "teapot");
        assert_int_equal(NOOK_RUN("smooth", path, "-o", "out.glb", "--json", "--ao", "none",
                                  "--method", i % 2 ? "cubes" : "nets"),
                         0);
        assert_exported(nook_surface_of_glb("out.glb"));
        assert_true(fabs(printed("volume") / printed("voxels") - 1) < 0.03);
    }
}

#ifdef NOOK_HAS_OPENGL
static void nook_test_the_gpu_exports_the_same_surface(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("smooth", "sample.vox", "-o", "cpu.glb"), 0);
    assert_int_equal(NOOK_RUN("smooth", "sample.vox", "-o", "gpu.glb", "--device", "gpu", "--json"),
                     0);
    assert_non_null(nook_json_at(nook_printed_json(), "gpu"));
    assert_exported(nook_surface_of_glb("gpu.glb"));
    assert_exported(nook_surface_of_glb("cpu.glb"));
}

// From straight above the middle of the cube, with no shading but AO. Returns the least blue.
static int draw_pedestal(const char *ao, const char *device) {
    enum { SIDE = 41 };
    assert_int_equal(NOOK_RUN("render", "pedestal.vox", "-o", "out.png", "--smooth", "--flat",
                              "--ao", ao, "--device", device, "--size", "41,41", "--samples", "1",
                              "--eye", "6.5,30,-6.5", "--pitch", "90", "--yaw", "0",
                              "--transparent"),
                     0);
    int width, height, least = 255, off_centre[2] = {0, 0};
    uint8_t *pixels = stbi_load("out.png", &width, &height, NULL, 4);
    assert_memory_equal(pixels + 4 * (SIDE * SIDE / 2), ((uint8_t[]){128, 64, 255, 255}), 4);
    for (int i = 0; i < SIDE * SIDE; i++) {
        if (!pixels[4 * i + 3]) continue;
        least = pixels[4 * i + 2] < least ? pixels[4 * i + 2] : least;
        off_centre[0] += i % SIDE - SIDE / 2, off_centre[1] += i / SIDE - SIDE / 2;
    }
    assert_true(abs(off_centre[0]) < 50 && abs(off_centre[1]) < 50);
    stbi_image_free(pixels);
    return least;
}

static void nook_test_render_draws_the_surface_in_place_with_its_shade(void **state) {
    (void)state;
    save_pedestal();
    const int shaded = draw_pedestal("vertex", "cpu");
    assert_true(shaded < 230 && abs(draw_pedestal("vertex", "gpu") - shaded) <= 1);
    assert_int_equal(draw_pedestal("none", "cpu"), 255);
}
#endif

// Of radius 20, across eight chunks.
static void save_ball(void) {
    static uint8_t voxels[41 * 41 * 41][4];
    size_t count = 0;
    for (int i = 0; i < 41 * 41 * 41; i++) {
        const int x = i % 41, y = i / 41 % 41, z = i / 41 / 41;
        memcpy(voxels[count], (uint8_t[]){(uint8_t)x, (uint8_t)y, (uint8_t)z, 1}, 4);
        count += hypot(hypot(x - 20, y - 20), z - 20) <= 20;
    }
    static nook_vox_file file;
    nook_file_begin(&file, 150);
    nook_file_model(&file, 41, 41, 41, voxels, count);
    nook_file_transform(&file, 0, "", 1, -1, "_t=0 0 0");
    nook_file_shape(&file, 1, 0);
    nook_save_file("ball.vox", file.bytes, file.size);
}

static void nook_test_any_detail_exports_one_closed_surface(void **state) {
    (void)state;
    save_ball();
    assert_int_equal(NOOK_RUN("smooth", "ball.vox", "-o", "out.glb", "--json"), 0);
    const nook_surface full = nook_surface_of_glb("out.glb");
    static const char *const details[][4] = {{"--lod", "1", "--scale", "1"},
                                             {"--detail-at", "60,0,0", "--detail-radius", "45"},
                                             {"--detail-at", "-30,-30,30", "--detail-radius", "20"},
                                             {"--detail-at", "20,60,-70", "--detail-radius", "44"}};
    for (int i = 0; i < 8; i++) {
        const char *const *detail = details[i / 2];
        assert_int_equal(NOOK_RUN("smooth", "ball.vox", "-o", "out.glb", "--json", "--method",
                                  i % 2 ? "cubes" : "nets", detail[0], detail[1], detail[2],
                                  detail[3]),
                         0);
        const nook_surface surface = nook_surface_of_glb("out.glb");
        assert_exported(surface);
        assert_true(surface.triangles < full.triangles * (i < 2 ? 30 : 98) / 100);
        assert_true(i < 2 || surface.triangles > full.triangles * 30 / 100);
        assert_true(fabs(surface.volume / full.volume - 1) < 0.1);
        for (int axis = 0; axis < 3; axis++)
            assert_true(fabsf(surface.min[axis] - full.min[axis]) < 2 &&
                        fabsf(surface.max[axis] - full.max[axis]) < 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
#ifdef NOOK_HAS_OPENGL
        cmocka_unit_test(nook_test_the_gpu_exports_the_same_surface),
        cmocka_unit_test(nook_test_render_draws_the_surface_in_place_with_its_shade),
#endif
        cmocka_unit_test(nook_test_a_scene_exports_closed_in_each_format_and_method),
        cmocka_unit_test(nook_test_a_lone_voxel_stays_around_its_centre),
        cmocka_unit_test(nook_test_any_detail_exports_one_closed_surface),
        cmocka_unit_test(nook_test_colors_are_linear_and_shaded),
        cmocka_unit_test(nook_test_glass_and_lamps_keep_their_materials),
        cmocka_unit_test(nook_test_bad_runs_leave_the_output_alone),
        cmocka_unit_test(nook_test_outside_files_keep_their_volume)};
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
