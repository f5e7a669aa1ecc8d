// Coloured lamps in every subcommand that shows light.
#include <stb_image.h>
#include <stdio.h>

#include "command.h"

// A white floor at x 0..14, y 0, z -3..-1, with a lamp standing on the middle of each end.
static void save_lamps(const char *path, uint32_t left, uint32_t right) {
    static nook_vox_file file;
    uint8_t voxels[47][4] = {{0, 1, 1, 2}, {14, 1, 1, 3}}, palette[256][4];
    for (int i = 0; i < 45; i++)
        memcpy(voxels[2 + i], (uint8_t[]){(uint8_t)(i % 15), (uint8_t)(i / 15), 0, 1}, 4);
    memset(palette, 255, sizeof palette);
    for (int c = 0; c < 3; c++) {
        palette[1][c] = (uint8_t)(left >> (16 - 8 * c));
        palette[2][c] = (uint8_t)(right >> (16 - 8 * c));
        palette[3][c] = c ? 0 : 255; // A red lamp that no voxel is.
    }
    nook_file_begin(&file, 150);
    nook_file_model(&file, 15, 3, 2, voxels, 47);
    nook_file_chunk(&file, "RGBA", "b", sizeof palette, palette);
    for (int id = 2; id <= 4; id++)
        nook_file_chunk(&file, "MATL", "id", id,
                        id == 3 ? "_type=_emit;_emit=0.8" : "_type=_emit;_emit=1");
    nook_save_file(path, file.bytes, file.size);
}

// The left lamp's levels are 15, 4 and 0, and the right one's 0, 6 and 12.
static int setup(void **state) {
    if (nook_enter_scratch(state)) return 1;
    save_lamps("lamps.vox", 0xc83200, 0x0080ff);
    save_lamps("white.vox", 0x808080, 0xfffcfa);
    return 0;
}

static int level_at(int x, int channel) {
    static const int left[3] = {15, 4, 0}, right[3] = {0, 6, 12};
    return (int)fmax(0, fmax(left[channel] - x, right[channel] - (14 - x)));
}

static void test_probe_reports_each_channel(void **state) {
    (void)state;
    for (int x = 0; x < 15; x += 2) {
        char at[32];
        snprintf(at, sizeof at, "--at=%d,1,-2", x);
        assert_int_equal(NOOK_RUN("probe", "lamps.vox", at, "--json"), 0);
        const cJSON *cell = nook_printed_json();
        for (int c = 0; c < 3; c++) // No light enters the other lamp.
            assert_json(x == 14 && c == 0 ? 0 : level_at(x, c), cell, "lamp/%d", c);
        assert_json(fmax(level_at(x, 0), level_at(x, 2)), cell, "emissive");
    }
    assert_int_equal(NOOK_RUN("probe", "lamps.vox", "--at=14,1,-2"), 0);
    assert_true(nook_file_contains("stdout", "lamp 0,6,12"));
}

static void test_exports_have_the_probed_light(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("mesh", "lamps.vox", "--sun=0", "--ao=none", "-o", "lamps.glb"), 0);
    assert_false(nook_file_contains("stderr", "white"));
    assert_int_equal(NOOK_RUN("probe", "lamps.vox", "--at=11,0,-2", "--json"), 0);
    nook_glb glb = nook_glb_open("lamps.glb");
    size_t count, found = 0;
    const float *positions = nook_glb_array(&glb, "attributes/POSITION", &count);
    const uint16_t *colors = nook_glb_array(&glb, "attributes/COLOR_0", &count);
    for (size_t i = 0; i < 4 * count; i++) {
        const cJSON *vertex = nook_json_at(nook_printed_json(), "faces/+y/%d", (int)(i % 4));
        const float *position = positions + i / 4 * 3;
        const uint16_t *color = colors + i / 4 * 4;
        bool same = true;
        for (size_t axis = 0; axis < 3; axis++)
            same &= position[axis] == nook_json_at(vertex, "at/%zu", axis)->valuedouble;
        found += same;
        for (size_t c = 0; c < 3 && same; c++) {
            const float lamp = (float)nook_json_at(vertex, "lamp/%zu", c)->valuedouble / 15;
            assert_true(fabs(color[c] / 65535.0 - nook_light_brightness(1, lamp, 0)) < 1e-3);
        }
    }
    assert_true(found >= 4);
    nook_glb_close(&glb);
}

// Red less blue, at a share of the way along the middle row of a picture.
static int redness(const char *path, double share) {
    int width, height;
    uint8_t *pixels = stbi_load(path, &width, &height, NULL, 3);
    assert_non_null(pixels);
    const uint8_t *pixel = pixels + 3 * (height / 2 * width + (int)(share * width));
    const int difference = pixel[0] - pixel[2];
    stbi_image_free(pixels);
    return difference;
}

static void assert_red_then_blue(const char *path) {
    assert_true(redness(path, 0.25) > 50 && redness(path, 0.8) < -50);
}

// The floor's underside looks into a chunk that has no voxels.
static void test_coarse_faces_have_the_light_of_missing_air(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("mesh", "lamps.vox", "--sun=0", "--lod=1", "-o", "coarse.glb"), 0);
    nook_glb glb = nook_glb_open("coarse.glb");
    size_t count, found = 0;
    const float *normals = nook_glb_array(&glb, "attributes/NORMAL", &count),
                *positions = nook_glb_array(&glb, "attributes/POSITION", &count);
    const uint16_t *colors = nook_glb_array(&glb, "attributes/COLOR_0", &count);
    for (size_t i = 0; i < count; i++) {
        if (normals[3 * i + 1] != -1 || positions[3 * i] > 2) continue;
        assert_true(colors[4 * i] > 2 * colors[4 * i + 2]);
        found++;
    }
    assert_true(found > 0);
    nook_glb_close(&glb);
}

static void test_slices_show_colour_on_faces_and_in_air(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("slices", "lamps.vox", "-o", "lit", "--show=light", "--sun=0"), 0);
    assert_red_then_blue("lit/0000_y0.png");
    assert_red_then_blue("lit/0001_y1.png");
}

static void test_an_atlas_says_that_its_lamps_are_white(void **state) {
    (void)state;
    assert_int_equal(
        NOOK_RUN("mesh", "lamps.vox", "--light", "--ao=atlas", "--quiet", "-o", "a.glb"), 0);
    assert_true(nook_file_contains("stderr", "--ao atlas cannot carry coloured light"));
    assert_int_equal(
        NOOK_RUN("mesh", "lamps.vox", "--light", "--ao=atlas", "--white-lamps", "-o", "b.glb"), 0);
    assert_false(nook_file_contains("stderr", "white"));
    nook_assert_same_files("a.glb", "b.glb");
    assert_int_equal(NOOK_RUN("mesh", "white.vox", "--light", "--ao=atlas"), 0);
    assert_false(nook_file_contains("stderr", "white"));
}

#ifdef NOOK_HAS_OPENGL
static void test_renders_have_colour_or_say_why_not(void **state) {
    (void)state;
    const char *ways[][2] = {{"--ao=vertex", NULL},
                             {"--ao=kernel3", NULL},
                             {"--ao=shader", "--ao shader cannot"},
                             {"--device=gpu", "--device gpu cannot"}};
    for (int i = 0; i < 4; i++) {
        assert_int_equal(NOOK_RUN("render", "lamps.vox", "-o", "lamps.png", "--sun=0", "--yaw=0",
                                  "--pitch=90", "--size=160,60", ways[i][0]),
                         0);
        if (ways[i][1])
            assert_true(nook_file_contains("stderr", ways[i][1]) &&
                        redness("lamps.png", 0.25) == 0);
        else
            assert_red_then_blue("lamps.png");
    }
    // A coarse floor lies a cell higher, where the light is weaker. White light would give 0.
    assert_int_equal(NOOK_RUN("render", "lamps.vox", "-o", "coarse.png", "--sun=0", "--yaw=0",
                              "--pitch=90", "--size=160,60", "--lod=1"),
                     0);
    assert_true(redness("coarse.png", 0.25) > 20 && redness("coarse.png", 0.8) < -20);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_probe_reports_each_channel),
        cmocka_unit_test(test_exports_have_the_probed_light),
        cmocka_unit_test(test_coarse_faces_have_the_light_of_missing_air),
        cmocka_unit_test(test_slices_show_colour_on_faces_and_in_air),
        cmocka_unit_test(test_an_atlas_says_that_its_lamps_are_white),
#ifdef NOOK_HAS_OPENGL
        cmocka_unit_test(test_renders_have_colour_or_say_why_not),
#endif
    };
    return cmocka_run_group_tests(tests, setup, nook_leave_scratch);
}
