// nook bake's limit on the work that a tiny file may ask for.
#include <stdio.h>
#include <unistd.h>

#include "files.h"
#include "support/random.h"

enum { MATERIALS = 60 };

// Each material has a texture of its own, and so a map.
static FILE *start_model(float tiles) {
    FILE *file = fopen("m.mtl", "w");
    for (int i = 0; i < MATERIALS; i++) fprintf(file, "newmtl %d\nmap_Kd %d.png\n", i, i);
    fclose(file);
    file = fopen("m.obj", "w");
    fprintf(file, "mtllib m.mtl\nvt 0 0\nvt %g 0\nvt %g %g\nvt 0 %g\n", tiles, tiles, tiles, tiles);
    return file;
}

// Every face has the same UVs.
static void add_box(FILE *file, int material, const float min[3], const float max[3]) {
    static const int faces[6][4] = {{1, 3, 7, 5}, {0, 4, 6, 2}, {2, 6, 7, 3},
                                    {0, 1, 5, 4}, {4, 5, 7, 6}, {0, 2, 3, 1}};
    for (int i = 0; i < 8; i++)
        fprintf(file, "v %g %g %g\n", (i & 1 ? max : min)[0], (i & 2 ? max : min)[1],
                (i & 4 ? max : min)[2]);
    fprintf(file, "usemtl %d\n", material);
    for (int i = 0; i < 6; i++)
        fprintf(file, "f %d/1 %d/2 %d/3 %d/4\n", faces[i][0] - 8, faces[i][1] - 8, faces[i][2] - 8,
                faces[i][3] - 8);
}

static int bake_by_default(FILE *file) {
    assert_true(ftell(file) < 4096);
    fclose(file);
    return NOOK_RUN("bake", "m.obj", "-o", "m.png", "--json");
}

static void nook_test_a_crate_bakes_with_stacked_or_tiled_uvs(void **state) {
    (void)state;
    for (int tiles = 1; tiles <= 20; tiles += 19) {
        FILE *file = start_model((float)tiles);
        add_box(file, 0, (float[]){0, 0, 0}, (float[]){1, 1, 1});
        assert_int_equal(bake_by_default(file), 0);
        assert_json(1, nook_printed_json(), "overlap");
        assert_json(1024, nook_printed_json(), "width");
    }
    assert_int_equal(remove("m.png"), 0);
}

static void nook_test_a_table_with_three_materials_bakes(void **state) {
    (void)state;
    FILE *file = start_model(1);
    add_box(file, 0, (float[]){0, 7, 0}, (float[]){15, 8, 9});
    for (int leg = 0; leg < 4; leg++) {
        const float x = leg & 1 ? 13 : 1, z = leg & 2 ? 7 : 1;
        add_box(file, 1, (float[]){x, 0, z}, (float[]){x + 1, 7, z + 1});
    }
    add_box(file, 2, (float[]){2, 8, 2}, (float[]){5, 9, 6});
    assert_int_equal(bake_by_default(file), 0);
    assert_json(1, nook_printed_json(), "maps/2/coverage");
}

// The strips at its two edges never fill, so they take far longer than the rest.
static void nook_test_a_road_on_a_band_of_the_map_bakes(void **state) {
    (void)state;
    FILE *file = start_model(1);
    fputs("v 0 0 0\nv 0 0 1\nv 400 0 1\nv 400 0 0\nvt 0 0.1\nvt 0 0.3\nvt 400 0.3\nvt 400 0.1\n"
          "f 1/5 2/6 3/7 4/8\n",
          file);
    assert_int_equal(bake_by_default(file), 0);
    assert_int_equal(remove("m.png"), 0);
}

static void assert_refused_unless_sized(FILE *file) {
    nook_assert_error(bake_by_default(file), 1, "--size 1024 lifts the limit");
    assert_true(access("m.png", F_OK) != 0 && access("m_9.png", F_OK) != 0);
    assert_int_equal(
        NOOK_RUN("bake", "m.obj", "-o", "sized.png", "--size", "4", "--directions", "2"), 0);
}

static void nook_test_many_maps_are_refused(void **state) {
    (void)state;
    FILE *file = start_model(0.1f);
    for (int i = 0; i < MATERIALS; i++)
        fprintf(file, "v %d 0 0\nv %d 0 1\nv %d 1 0\nusemtl %d\nf -3/1 -2/2 -1/3\n", i, i, i, i);
    assert_refused_unless_sized(file);
}

static void nook_test_crossing_triangles_are_refused(void **state) {
    (void)state;
    FILE *file = start_model(0.5f);
    uint64_t seed = 1;
    for (int i = 0; i < 9 * 3; i++)
        fprintf(file, "%s%d%c", i % 3 ? "" : "v ", random_below(&seed, 99),
                i % 3 == 2 ? '\n' : ' ');
    for (int i = 0; i < 250; i++) {
        const int first = random_below(&seed, 3);
        fprintf(file, "f %d/1 %d/2 %d/3\n", 1 + first, 4 + i % 3, 7 + i / 3 % 3);
    }
    assert_refused_unless_sized(file);
}

static void nook_test_a_sliver_that_winds_round_the_map_is_refused(void **state) {
    (void)state;
    FILE *file = start_model(1);
    fputs("v 0 0 0\nv 0 0 1\nv 1 0 0\nvt 500000 0\nvt 500000 0.001\nf 1/1 2/5 3/6\n", file);
    assert_refused_unless_sized(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_a_crate_bakes_with_stacked_or_tiled_uvs),
        cmocka_unit_test(nook_test_a_table_with_three_materials_bakes),
        cmocka_unit_test(nook_test_a_road_on_a_band_of_the_map_bakes),
        cmocka_unit_test(nook_test_many_maps_are_refused),
        cmocka_unit_test(nook_test_crossing_triangles_are_refused),
        cmocka_unit_test(nook_test_a_sliver_that_winds_round_the_map_is_refused),
    };
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
