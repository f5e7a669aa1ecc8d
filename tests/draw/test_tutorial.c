// Runs the tutorial. Its pixels must follow from the rules, and be those that the page shows.
#include <stb_image.h>

#include "tools/command.h"

static const double grass[3] = {0.3, 0.55, 0.15}, sand[3] = {0.9, 0.75, 0.45};
static const double brick[3] = {0.8, 0.3, 0.2}, white[3] = {1, 1, 1}, black[3] = {0};

static void run(const char *program) {
    assert_int_equal(
        nook_wait_command(nook_start_program(program, (const char *[]){program, NULL})), 0);
}

static void assert_pixel(const char *path, double x, double y, const double linear[3],
                         double brightness) {
    int width, height;
    uint8_t(*pixels)[3] = (void *)stbi_load(path, &width, &height, NULL, 3);
    assert_non_null(pixels);
    for (int i = 0; i < 3; i++) {
        const double expected =
            fmax(0, 255 * (1.055 * pow(linear[i] * brightness, 1 / 2.4) - 0.055));
        const int found = pixels[(int)y * width + (int)x][i];
        // The pixel's centre is up to half a pixel from the point, on a slope of shade.
        if (fabs(found - expected) > 4)
            fail_msg("%s has %d at (%.0f,%.0f), not %.0f", path, found, x, y, expected);
    }
    stbi_image_free(pixels);
}

static void assert_point(const char *path, double x, double y, double z, const double linear[3],
                         double brightness) {
    assert_pixel(path, 400 + 12 * (x - z), 90 + 6 * (x + z) - 14 * y, linear, brightness);
}

static void test_the_pictures_have_the_shade_of_the_rules(void **state) {
    (void)state;
    run(NOOK_TUTORIAL);
    assert_point("chunk.png", 28, 1, 28, grass, 1);
    assert_point("chunk.png", 9.5, 5, 9.5, sand, 1);
    assert_point("chunk.png", 11.5, 6, 24, brick, 0.75); // A wall towards +Z.
    assert_point("chunk.png", 19, 5, 23, brick, 0.5);    // One towards +X.
    // Along a wall the floor's vertices have occlusion 2, and one cell away they are open.
    assert_point("chunk.png", 17.25, 1, 10, grass, 0.625);
    assert_point("chunk.png", 17.75, 1, 10, grass, 0.875);

    // The worker's mesh has the tower, and the shade at its foot.
    assert_point("chunk.png", 28.5, 1, 10.5, grass, 1);
    assert_point("edited.png", 28.5, 1, 10.5, grass, 0.75);
    assert_point("edited.png", 25.5, 10, 10.5, brick, 1);

    assert_pixel("slice.png", 16 * 28.5, 16 * 10.5, white, 0.75);
    assert_pixel("slice.png", 16 * 25.5, 16 * 10.5, black, 1);
}

static void test_the_page_shows_what_the_programs_print_and_draw(void **state) {
    (void)state;
    run(NOOK_TUTORIAL);
    char *printed = nook_read_file("stdout", NULL);
    assert_true(strstr(printed, " quads in ") && nook_file_contains(NOOK_PICTURES ".md", printed));
    free(printed);

    run(NOOK_FIGURES);
    const char *names[] = {"chunk", "edited", "slice", "halo", "rule", "diagonal", "merge"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        uint8_t *pixels[2];
        int width[2], height[2], different = 0;
        for (int shown = 0; shown < 2; shown++) {
            char path[4096];
            snprintf(path, sizeof path, "%s/%s.png", shown ? NOOK_PICTURES : ".", names[i]);
            pixels[shown] = stbi_load(path, &width[shown], &height[shown], NULL, 3);
            assert_non_null(pixels[shown]);
        }
        assert_true(width[0] == width[1] && height[0] == height[1]);
        const int count = 3 * width[0] * height[0];
        for (int at = 0; at < count; at++) different += abs(pixels[0][at] - pixels[1][at]) > 2;
        stbi_image_free(pixels[0]);
        stbi_image_free(pixels[1]);
        // In the first two, drivers may differ on the pixels that an edge passes through.
        if (different > (i < 2 ? count / 500 : 0))
            fail_msg("%s.png is out of date: build the target update_figures", names[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_pictures_have_the_shade_of_the_rules),
        cmocka_unit_test(test_the_page_shows_what_the_programs_print_and_draw),
    };
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
