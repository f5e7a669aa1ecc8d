// Real files, if NOOK_TEST_DATA names a folder with vox/expected.tsv. After a line of headings,
// each line has a file's name, its voxels, its faces if all are opaque, and its bounds.
#include <stdio.h>

#include "command.h"

enum { SKIPPED = 77 };

static void check_file(const char *path, char *numbers) {
    assert_int_equal(NOOK_RUN("mesh", path, "--opaque", "--json", "-o", "out.glb"), 0);
    const cJSON *json = nook_printed_json();
    const nook_surface surface = nook_surface_of_glb("out.glb");
    assert_int_equal(surface.open_edges + surface.flat_triangles, 0);
    const double exported[] = {surface.volume, surface.area,   surface.min[0], surface.min[1],
                               surface.min[2], surface.max[0], surface.max[1], surface.max[2]};
    const char *const keys[] = {"voxels", "faces", "min/0", "min/1",
                                "min/2",  "max/0", "max/1", "max/2"};
    for (int i = 0; i < 8; i++) {
        const double expected = strtod(numbers, &numbers);
        const double printed = cJSON_GetNumberValue(nook_json_at(json, "%s", keys[i]));
        if (printed != expected || exported[i] != expected)
            fail_msg("%s: %s is %.0f, and %.1f exported, not %.0f", path, keys[i], printed,
                     exported[i], expected);
    }
}

static void nook_test_files_give_their_numbers_and_export_watertight(void **state) {
    (void)state;
    const char *folder = getenv("NOOK_TEST_DATA");
    char path[4096], *rest;
    snprintf(path, sizeof path, "%s/vox/expected.tsv", folder);
    char *table = nook_read_file(path, NULL);
    strtok_r(table, "\n", &rest);
    int count = 0;
    for (const char *name; (name = strtok_r(NULL, "\t", &rest)); count++) {
        snprintf(path, sizeof path, "%s/vox/%s", folder, name);
        check_file(path, strtok_r(NULL, "\n", &rest));
    }
    assert_true(count > 0);
    free(table);
}

int main(void) {
    if (!getenv("NOOK_TEST_DATA")) return SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_files_give_their_numbers_and_export_watertight),
    };
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
