// --lod and --detail-at: each gives a closed surface in the scene's own place.
#include "command.h"

enum { ROCK = 1, GLASS = 2, SIDE = 128 };

static double number(const char *name) {
    return cJSON_GetNumberValue(nook_json_at(nook_printed_json(), name));
}

static void save_heights(const char *path, int side, uint8_t id, int (*height)(int x, int y)) {
    static nook_vox_file file;
    static uint8_t voxels[120000][4];
    size_t count = 0;
    for (int x = 0; x < side; x++)
        for (int y = 0; y < side; y++)
            for (int z = 0; z < height(x, y); z++)
                memcpy(voxels[count++], (uint8_t[]){(uint8_t)x, (uint8_t)y, (uint8_t)z, id}, 4);
    nook_file_begin(&file, 200);
    nook_file_model(&file, side, side, 16, voxels, count);
    nook_file_chunk(&file, "MATL", "id", GLASS, "_type=_glass;_trans=0.5;_alpha=0.5");
    nook_save_file(path, file.bytes, file.size);
}

static int hills(int x, int y) { return (int)(7 + 3 * sin(x / 9.0) + 2 * cos(y / 5.0)); }
static int still(int x, int y) { return 13 + 0 * (x + y); }

static void test_each_level_is_closed_and_in_place(void **state) {
    (void)state;
    save_heights("hills.vox", SIDE, ROCK, hills);
    assert_int_equal(NOOK_RUN("mesh", "hills.vox", "-o", "full.glb"), 0);
    const nook_surface full = nook_surface_of_glb("full.glb");
    size_t triangles = full.triangles;
    for (char level[] = "1"; level[0] <= '3'; level[0]++) {
        const float cell = (float)(1 << (level[0] - '0'));
        assert_int_equal(NOOK_RUN("mesh", "hills.vox", "-o", "lod.glb", "--lod", level, "--json"),
                         0);
        const nook_surface coarse = nook_surface_of_glb("lod.glb");
        assert_true(!coarse.open_edges && 2 * coarse.triangles < triangles);
        assert_true(fabs(coarse.volume - full.volume) < SIDE * SIDE * cell / 2);
        assert_true(fabs(coarse.area - number("faces") * cell * cell) < 0.01);
        for (int axis = 0; axis < 3; axis++)
            assert_true(fabsf(coarse.min[axis] - full.min[axis]) < cell &&
                        fabsf(coarse.max[axis] - full.max[axis]) < cell);
        triangles = coarse.triangles;
    }
}

static void test_mixed_levels_are_closed(void **state) {
    (void)state;
    save_heights("hills.vox", SIDE, ROCK, hills);
    assert_int_equal(NOOK_RUN("mesh", "hills.vox", "-o", "full.glb"), 0);
    const nook_surface full = nook_surface_of_glb("full.glb");
    const char *const modes[] = {"vertex", "kernel5", "atlas"}, *const points[] = {"0,8,0",
                                                                                   "50,8,-70",
                                                                                   "130,0,-100"};
    for (int i = 0; i < 3; i++) {
        assert_int_equal(NOOK_RUN("mesh", "hills.vox", "-o", "mixed.glb", "--detail-at", points[i],
                                  "--detail-radius", "12", "--ao", modes[i], "--light"),
                         0);
        const nook_surface mixed = nook_surface_of_glb("mixed.glb");
        assert_true(!mixed.open_edges && mixed.volume != full.volume);
        assert_true(fabs(mixed.volume - full.volume) < SIDE * SIDE * 2);
    }
    // A radius that reaches everything, however large, changes nothing.
    assert_int_equal(NOOK_RUN("mesh", "hills.vox", "-o", "near.glb", "--detail-at", "0,0,0",
                              "--detail-radius", "5000"),
                     0);
    nook_assert_same_files("near.glb", "full.glb");
}

static void test_water_keeps_its_height_and_stays_closed(void **state) {
    (void)state;
    save_heights("pool.vox", 64, GLASS, still);
    save_heights("waves.vox", SIDE, GLASS, hills);
    assert_int_equal(NOOK_RUN("mesh", "pool.vox", "-o", "full.glb"), 0);
    const nook_surface full = nook_surface_of_glb("full.glb");
    for (char level[] = "1"; level[0] <= '3'; level[0]++) {
        assert_int_equal(NOOK_RUN("mesh", "pool.vox", "-o", "lod.glb", "--lod", level), 0);
        const nook_surface pool = nook_surface_of_glb("lod.glb");
        assert_true(pool.max[1] == full.max[1] && pool.triangles <= full.triangles);
        nook_assert_closed(&pool, (size_t)64 * 64 * 13);
        assert_int_equal(NOOK_RUN("mesh", "waves.vox", "-o", "lod.glb", "--lod", level), 0);
        assert_true(!nook_surface_of_glb("lod.glb").open_edges);
    }
}

static void test_options_that_disagree_are_refused(void **state) {
    (void)state;
    nook_assert_error(NOOK_RUN("mesh", "sample.vox", "--lod", "16"), 2, "--lod");
    nook_assert_error(NOOK_RUN("mesh", "sample.vox", "--detail-radius", "9"), 2, "--detail-at");
    nook_assert_error(NOOK_RUN("mesh", "sample.vox", "--lod", "1", "--detail-at", "0,0,0"), 2,
                      "not both");
    nook_assert_error(NOOK_RUN("mesh", "sample.vox", "--objects", "--detail-at", "0,0,0"), 2,
                      "--objects");
    nook_assert_error(
        NOOK_RUN("mesh", "sample.vox", "--detail-at", "9000,0,0", "--detail-radius", "2000"), 1,
        "at most 1024");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_level_is_closed_and_in_place),
        cmocka_unit_test(test_mixed_levels_are_closed),
        cmocka_unit_test(test_water_keeps_its_height_and_stays_closed),
        cmocka_unit_test(test_options_that_disagree_are_refused)};
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
