// nook render, as a user runs it.
#include <stb_image.h>

#include "tools/command.h"

typedef struct picture {
    uint8_t *pixels;
    int width, height;
} picture;

// Holds the last two, so that a failing test leaks nothing.
static picture kept[2];

static picture load(int exit_status) {
    assert_int_equal(exit_status, 0);
    stbi_image_free(kept[1].pixels);
    kept[1] = kept[0];
    kept[0].pixels = stbi_load("out.png", &kept[0].width, &kept[0].height, &(int){0}, 4);
    assert_non_null(kept[0].pixels);
    return kept[0];
}

#define RENDER(...) load(NOOK_RUN("render", "-o", "out.png", "--size", "120,90", __VA_ARGS__))

static const uint8_t *pixel(picture image, int x, int y) {
    return image.pixels + 4 * (size_t)(x + y * image.width);
}

static int count_changed(picture a, picture b, int tolerance) {
    int count = 0;
    for (int i = 0; i < 4 * a.width * a.height; i++)
        count += abs(a.pixels[i] - b.pixels[i]) > tolerance;
    return count;
}

static int count_alpha(picture image, int least, int most) {
    int count = 0;
    for (int i = 0; i < image.width * image.height; i++)
        count += image.pixels[4 * i + 3] >= least && image.pixels[4 * i + 3] <= most;
    return count;
}

static int setup(void **state) {
    const int failed = nook_enter_scratch(state);
    if (!failed) nook_save_m1("m1.vox");
    return failed;
}

static void test_the_scene_fills_the_picture_and_is_not_cut(void **state) {
    (void)state;
    const char *const angles[][2] = {{"35", "28"}, {"0", "90"}, {"-100", "-40"}};
    for (int i = 0; i < 3; i++) {
        const picture image =
            RENDER("sample.vox", "--transparent", "--yaw", angles[i][0], "--pitch", angles[i][1]);
        int least = image.height; // The narrowest margin.
        for (int y = 0; y < image.height; y++)
            for (int x = 0; x < image.width; x++) {
                const double margin = fmin(fmin(x, 119 - x), fmin(y, 89 - y));
                if (pixel(image, x, y)[3] && margin < least) least = (int)margin;
            }
        assert_in_range(least, 2, 6);
    }
}

static void test_edges_are_smooth_unless_asked(void **state) {
    (void)state;
    assert_true(count_alpha(RENDER("m1.vox", "--transparent"), 1, 254) > 50);
    assert_int_equal(count_alpha(RENDER("m1.vox", "--transparent", "--samples", "1"), 1, 254), 0);
}

// From above, the block's top is open, and the floor at its foot is shaded.
static void test_colours_are_the_palette_times_the_shade(void **state) {
    (void)state;
#define FROM_ABOVE "m1.vox", "--eye", "1.5,101,-1.5", "--target", "1.5,0,-1.5", "--fov", "1.719"
    picture image = RENDER(FROM_ABOVE, "--background", "1,2,3");
    assert_memory_equal(pixel(image, 60, 45), ((uint8_t[]){128, 64, 255, 255}), 4);
    assert_memory_equal(pixel(image, 2, 45), ((uint8_t[]){1, 2, 3, 255}), 4);
    // That pixel is 1.5 / 30 of the way from an edge whose two corners have occlusion 1.
    assert_in_range(pixel(image, 76, 45)[2], 219, 221);
    assert_in_range(pixel(RENDER(FROM_ABOVE, "--shade", "strong"), 76, 45)[2], 191, 193);
    assert_int_equal(pixel(RENDER(FROM_ABOVE, "--ao", "none"), 76, 45)[2], 255);
    assert_in_range(pixel(RENDER(FROM_ABOVE, "--sun", "0"), 60, 45)[2], 62, 64); // 0.0496 of it.
}

static void test_the_modes_agree_where_they_should(void **state) {
    (void)state;
#define SAMPLE "sample.vox", "--samples", "1", "--light", "--zoom", "3", "--ao"
    const struct {
        const char *ao, *device, *like;
        int tolerance;
    } cases[] = {{"shader", "cpu", "vertex", 2},
                 {"atlas", "cpu", "vertex", 16},
                 {"kernel3", "gpu", "kernel3", 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const picture like = RENDER(SAMPLE, cases[i].like);
        const picture image = RENDER(SAMPLE, cases[i].ao, "--device", cases[i].device);
        assert_in_range(count_changed(image, like, cases[i].tolerance), 0, 12); // At edges.
    }
    const picture narrow = RENDER("m1.vox", "--ao", "kernel3");
    assert_true(count_changed(RENDER("m1.vox", "--ao", "kernel5"), narrow, 2) > 100);
}

// The seam between its two tiles is at x = 2048, and crosses the top of the block.
static void test_a_picture_of_several_tiles_is_whole(void **state) {
    (void)state;
    const picture image = RENDER(FROM_ABOVE, "--size", "4090,30", "--json");
    for (int x = 2041; x <= 2049; x++) assert_int_equal(pixel(image, x, 15)[0], 128);
    assert_int_equal(pixel(image, 4089, 15)[0], 226);
    assert_json(4090, nook_printed_json(), "width");
}

static void test_an_empty_scene_is_all_background(void **state) {
    (void)state;
    static nook_vox_file file;
    nook_file_begin(&file, 150);
    nook_file_model(&file, 1, 1, 1, "", 0);
    nook_save_file("empty.vox", file.bytes, file.size);
    assert_int_equal(count_alpha(RENDER("empty.vox", "--transparent"), 1, 255), 0);
}

// A cube of 8^3 cells of glass, which is all that a .vox file has for water.
static void test_water_is_one_layer_from_outside_and_from_inside(void **state) {
    (void)state;
    static nook_vox_file file;
    uint8_t voxels[512][4];
    for (int i = 0; i < 512; i++)
        memcpy(voxels[i], (uint8_t[]){(uint8_t)(i % 8), (uint8_t)(i / 8 % 8), (uint8_t)(i / 64), 1},
               4);
    nook_file_begin(&file, 150);
    nook_file_model(&file, 8, 8, 8, voxels, 512);
    nook_file_chunk(&file, "MATL", "id", 1, "_type=_glass;_trans=0.4");
    nook_save_file("pool.vox", file.bytes, file.size);
#define POOL "pool.vox", "--transparent", "--eye"
    const int alpha = pixel(RENDER(POOL, "4,20,-4", "--target", "4.1,0,-4"), 60, 45)[3];
    assert_in_range(alpha, 100, 200);
    assert_int_equal(pixel(RENDER(POOL, "4,-9,-4", "--target", "4.1,9,-4"), 60, 45)[3], alpha);
    const char *const targets[] = {"5,20,-4", "5,-20,-4", "20,5,-4", "-9,9,-20"};
    for (int i = 0; i < 4; i++) {
        assert_int_equal(count_alpha(RENDER(POOL, "4,4,-4", "--target", targets[i]), alpha, alpha),
                         120 * 90);
        assert_int_equal(
            pixel(RENDER(POOL, "4,4,-4", "--target", targets[i], "--smooth"), 60, 45)[3], alpha);
    }
}

static void test_failures_name_their_cause_and_keep_the_old_picture(void **state) {
    (void)state;
    nook_save_file("old.png", "precious", 8);
    assert_int_equal(NOOK_RUN("render", "m1.vox"), 2);
    assert_int_equal(NOOK_RUN("render", "m1.vox", "-o", "old.png", "--size", "0,9"), 2);
    assert_int_equal(NOOK_RUN("render", "m1.vox", "-o", "old.png", "--target", "0,0,0"), 2);
    assert_int_equal(NOOK_RUN("render", "missing.vox", "-o", "old.png"), 1);
    assert_true(nook_file_contains("stderr", "missing.vox"));

    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "no-driver.json", 1);
    const int without_driver = NOOK_RUN("render", "m1.vox", "-o", "old.png");
    const bool says_what_to_install = nook_file_contains("stderr", "libegl-mesa0");
    const int meshed = NOOK_RUN("mesh", "m1.vox");
    unsetenv("__EGL_VENDOR_LIBRARY_FILENAMES");
    assert_true(without_driver == 1 && says_what_to_install && meshed == 0);
    assert_true(nook_file_contains("old.png", "precious"));
}

static void test_a_map_is_not_written_over(void **state) {
    (void)state;
    const char model[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
    nook_save_file("flag.obj", model, sizeof model - 1);
    assert_int_equal(NOOK_RUN("render", "m1.vox", "-o", "map.png", "--size=8,8"), 0);
    nook_assert_error(
        NOOK_RUN("render", "flag.obj", "--map", "map.png", "-o", "./map.png", "--size=8,8"), 1,
        "input file");
}

// The sample's floor is 40 by 6 cells. At level 1, each of its edges may move by one either way.
static void test_a_coarse_scene_is_drawn_in_its_place(void **state) {
    (void)state;
#define OVER_THE_SAMPLE                                                                            \
    "sample.vox", "--transparent", "--eye", "0,90,1", "--target", "0,0,0", "--fov", "60"
    const int full = count_alpha(RENDER(OVER_THE_SAMPLE), 1, 255);
    const picture coarse = RENDER(OVER_THE_SAMPLE, "--lod", "1");
    assert_true(count_changed(coarse, kept[1], 0) > 0);
    assert_in_range(count_alpha(coarse, 1, 255), full * 38 * 4 / 240, full * 42 * 8 / 240);
    assert_int_equal(count_changed(RENDER(OVER_THE_SAMPLE, "--detail-at", "0,0,400"), coarse, 0),
                     0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_coarse_scene_is_drawn_in_its_place),
        cmocka_unit_test(test_the_scene_fills_the_picture_and_is_not_cut),
        cmocka_unit_test(test_edges_are_smooth_unless_asked),
        cmocka_unit_test(test_colours_are_the_palette_times_the_shade),
        cmocka_unit_test(test_the_modes_agree_where_they_should),
        cmocka_unit_test(test_a_picture_of_several_tiles_is_whole),
        cmocka_unit_test(test_an_empty_scene_is_all_background),
        cmocka_unit_test(test_a_map_is_not_written_over),
        cmocka_unit_test(test_water_is_one_layer_from_outside_and_from_inside),
        cmocka_unit_test(test_failures_name_their_cause_and_keep_the_old_picture)};
    return cmocka_run_group_tests(tests, setup, nook_leave_scratch);
}
