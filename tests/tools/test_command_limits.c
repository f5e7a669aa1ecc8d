// Tiny files that ask for a great deal get a result or a refusal from each subcommand.
#include <stdio.h>

#include "command.h"

static nook_vox_file file;

static void save_pair(const char *translation) {
    nook_file_begin(&file, 150);
    nook_file_model(&file, 1, 1, 1, (uint8_t[]){0, 0, 0, 1}, 1);
    nook_file_group(&file, 0, (int32_t[]){1, 2}, 2);
    nook_file_shape(&file, 1, 0);
    nook_file_transform(&file, 2, "", 1, -1, translation);
    nook_save_file("in.vox", file.bytes, file.size);
}

// A row of 128 separate voxels, doubled `times` over by groups that share their child.
static void save_doubled(int times) {
    uint8_t voxels[128][4] = {{0}};
    for (int i = 0; i < 128; i++) voxels[i][0] = (uint8_t)(2 * i), voxels[i][3] = 1;
    nook_file_begin(&file, 150);
    nook_file_model(&file, 256, 1, 1, voxels, 128);
    for (int i = 0; i < times; i++) {
        char frame[32];
        const int step = 2 << i / 2 % 16;
        snprintf(frame, sizeof frame, "_t=0 %d %d", i % 2 ? step : 0, i % 2 ? 0 : step);
        nook_file_group(&file, 2 * i, (int32_t[]){2 * i + 1, 2 * i + 2}, 2);
        nook_file_transform(&file, 2 * i + 1, "", 2 * i + 2, -1, frame);
    }
    nook_file_shape(&file, 2 * times, 0);
    nook_save_file("in.vox", file.bytes, file.size);
}

static void assert_all_refuse(const char *cause) {
    nook_assert_error(NOOK_RUN("mesh", "in.vox", "-o", "out.glb"), 1, cause);
    nook_assert_error(NOOK_RUN("slices", "in.vox", "-o", "out"), 1, cause);
    nook_assert_error(NOOK_RUN("smooth", "in.vox", "-o", "out.glb"), 1, cause);
#ifdef NOOK_HAS_OPENGL
    nook_assert_error(NOOK_RUN("render", "in.vox", "-o", "out.png"), 1, cause);
#endif
}

static void nook_test_far_voxels_give_a_result_or_a_limit(void **state) {
    (void)state;
    save_pair("_t=900000 900000 900000");
    assert_int_equal(NOOK_RUN("mesh", "in.vox", "-o", "far.glb"), 0);
    assert_true(nook_surface_of_glb("far.glb").volume == 2);
    assert_int_equal(NOOK_RUN("smooth", "in.vox", "-o", "far.glb"), 0);
    nook_assert_error(NOOK_RUN("slices", "in.vox", "-o", "far"), 1, "limit of 4096");
    nook_assert_error(NOOK_RUN("slices", "in.vox", "-o", "far", "--layers=0,0"), 1,
                      "pixels a side");
    save_pair("_t=1000000000 0 0");
    assert_all_refuse("cells from the origin");
}

static void nook_test_a_probe_is_in_shadow_however_far_below_a_voxel(void **state) {
    (void)state;
    save_pair("_t=900000 900000 900000");
    assert_int_equal(NOOK_RUN("probe", "in.vox", "--at=0,-900000000,-1", "--json"), 0);
    assert_json(14, nook_printed_json(), "sun");
}

static void nook_test_shared_groups_cannot_multiply_a_scene_without_bound(void **state) {
    (void)state;
    save_doubled(10);
    assert_int_equal(NOOK_RUN("mesh", "in.vox", "--json"), 0);
    assert_json(6 * 128 * 1024, nook_printed_json(), "faces");
    save_doubled(16);
    nook_assert_error(NOOK_RUN("mesh", "in.vox"), 1, "limit of 40000000 quads");
    save_doubled(40);
    assert_all_refuse("past the limit of");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_far_voxels_give_a_result_or_a_limit),
        cmocka_unit_test(nook_test_a_probe_is_in_shadow_however_far_below_a_voxel),
        cmocka_unit_test(nook_test_shared_groups_cannot_multiply_a_scene_without_bound),
    };
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
