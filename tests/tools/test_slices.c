// The pixels that `nook slices` writes.
#include <math.h>
#include <stb_image.h>

#include "command.h"

static uint8_t *pixels;
static int width, height;

static void load(const char *path) {
    stbi_image_free(pixels);
    pixels = stbi_load(path, &width, &height, NULL, 3);
    assert_non_null(pixels);
}

static const uint8_t *pixel(int x, int y) { return pixels + 3 * (y * width + x); }

static void assert_linear(int x, int y, int channel, double expected) {
    const double encoded = 255 * (1.055 * pow(expected, 1 / 2.4) - 0.055);
    if (fabs(pixel(x, y)[channel] - encoded) > 1)
        fail_msg("(%d,%d) is %d, not %.1f", x, y, pixel(x, y)[channel], encoded);
}

static void nook_test_m1_is_shaded_along_its_real_diagonals(void **state) {
    (void)state;
    nook_save_m1("m1.vox");
    assert_int_equal(NOOK_RUN("slices", "m1.vox", "-o", "ao", "--zoom", "20"), 0);
    assert_int_equal(nook_count_files("ao"), 3);
    load("ao/0000_y0.png");
    assert_int_equal(width, 60);
    // With every diagonal through its dark vertex, the shadow's contours are squares.
    for (int y = 0; y < 60; y++)
        for (int x = 0; x < 60; x++) {
            const double away = fmax(fabs(x + 0.5 - 30), fabs(y + 0.5 - 30)) / 20 - 0.5;
            if (away > 0) assert_linear(x, y, 0, 0.7 + 0.3 * away);
        }
    assert_true(pixel(30, 30)[0] < 100); // Cut through, under the block.
    load("ao/sheet.png");
    assert_true(width > 120);

    assert_int_equal(NOOK_RUN("slices", "m1.vox", "-o", "lines", "--zoom=20", "--outline",
                              "--layers=0,0", "--show=color"),
                     0);
    assert_int_equal(nook_count_files("lines"), 2);
    load("lines/0000_y0.png");
    assert_memory_equal(pixel(10, 10), pixel(0, 0), 3);
    assert_memory_not_equal(pixel(10, 9), pixel(0, 0), 3);
    assert_linear(30, 9, 1, 0.0513 * (1 - 0.3 * 9.5 / 20));
}

static void nook_test_kernel_ao_is_drawn_as_it_is_probed(void **state) {
    (void)state;
    nook_save_m1("m1.vox");
    const nook_brightness table = nook_brightness_default();
    for (int i = 0; i < 2; i++) {
        const char *ao = i ? "--ao=kernel5" : "--ao=kernel3";
        assert_int_equal(NOOK_RUN("slices", "m1.vox", "-o", "soft", "--zoom=100", ao), 0);
        load("soft/0000_y0.png");
        assert_int_equal(NOOK_RUN("probe", "m1.vox", "--at=0,0,-3", "--json", ao), 0);
        for (int j = 0; j < 4; j++) {
            const cJSON *vertex = nook_json_at(nook_printed_json(), "faces/+y/%d", j);
            const float occlusion = (float)nook_json_at(vertex, "occlusion")->valuedouble;
            assert_true(occlusion > 0 && occlusion < 1);
            assert_linear(99 * nook_json_at(vertex, "at/0")->valueint,
                          99 * (nook_json_at(vertex, "at/2")->valueint + 3), 0,
                          nook_brightness_at(&table, occlusion));
        }
    }
}

static void nook_test_each_side_is_seen_the_right_way_round(void **state) {
    (void)state;
    // A cube of 2 with one corner, (1,1,-1), missing.
    static nook_vox_file file;
    uint8_t voxels[7][4];
    for (int i = 0, count = 0; i < 8; i++)
        if (i != 5)
            memcpy(voxels[count++], (uint8_t[]){i & 1, i >> 1 & 1, (uint8_t)(i >> 2), 1}, 4);
    nook_file_begin(&file, 150);
    nook_file_model(&file, 2, 2, 2, voxels, 7);
    nook_save_file("notch.vox", file.bytes, file.size);
    const struct {
        const char *axis, *path;
        int gap;
    } sides[] = {{"x", "n/0001_x1.png", 0},  {"-x", "n/0001_x1.png", 1},
                 {"y", "n/0001_y1.png", 3},  {"-y", "n/0001_y1.png", 1},
                 {"z", "n/0001_z-1.png", 1}, {"-z", "n/0001_z-1.png", 0}};
    for (int i = 0; i < 6; i++) {
        assert_int_equal(
            NOOK_RUN("slices", "notch.vox", "-o", "n", "--zoom=1", "--axis", sides[i].axis), 0);
        load(sides[i].path);
        for (int cell = 0; cell < 4; cell++)
            assert_int_equal(pixel(cell % 2, cell / 2)[0] < 40, cell == sides[i].gap);
    }
}

static void nook_test_light_follows_the_sun_and_lamps(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("slices", "sample.vox", "-o", "lit", "--show", "light", "--sun",
                              "0.1", "--zoom", "2"),
                     0);
    load("lit/0000_y0.png");
    assert_linear(79, 11, 0, nook_light_brightness(1, 0, 0.1f)); // Out of the lamps' reach.
    load("lit/0003_y3.png");
    for (int step = 1; step < 4; step++) // The air to the left of the lamp at x = -9.
        assert_linear(2 * (11 - step), 4, 0,
                      0.36 * nook_light_brightness(1, (float)(15 - step) / 15, 0.1f));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_m1_is_shaded_along_its_real_diagonals),
        cmocka_unit_test(nook_test_kernel_ao_is_drawn_as_it_is_probed),
        cmocka_unit_test(nook_test_each_side_is_seen_the_right_way_round),
        cmocka_unit_test(nook_test_light_follows_the_sun_and_lamps),
    };
    const int failures = cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
    stbi_image_free(pixels);
    return failures;
}
