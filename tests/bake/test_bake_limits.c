// nook bake's limits are fixed numbers: a small file may ask for much, but not for more than those.
#include <stdio.h>
#include <unistd.h>

#include "files.h"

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
    return NOOK_RUN("bake", "m.obj", "-o", "m.glb", "--json");
}

static void nook_test_a_crate_bakes_with_stacked_or_tiled_uvs(void **state) {
    (void)state;
    for (int tiles = 1; tiles <= 20; tiles += 19) {
        FILE *file = start_model((float)tiles);
        add_box(file, 0, (float[]){0, 0, 0}, (float[]){1, 1, 1});
        assert_int_equal(bake_by_default(file), 0);

        assert_json(1024, nook_printed_json(), "width");
    }
}

// A floor, four walls, a ceiling, and posts that stand close enough to need rays, in five maps.
static void nook_test_a_small_house_bakes_by_default(void **state) {
    (void)state;
    FILE *file = start_model(1);
    for (int i = 0; i < 2; i++) {
        const float at = 9 * (float)i;
        add_box(file, i, (float[]){0, at, 0}, (float[]){10, at + 1, 10});
        add_box(file, 2, (float[]){at, 1, 0}, (float[]){at + 1, 9, 10});
        add_box(file, 3, (float[]){1, 1, at}, (float[]){7, 9, at + 1});
    }
    for (int i = 0; i < 8; i++) {
        const float x = (float)(1 + i % 4 * 2), z = i < 4 ? 2 : 6;
        add_box(file, 4, (float[]){x, 1, z}, (float[]){x + 1, 9, z + 1});
    }
    assert_int_equal(bake_by_default(file), 0);
    assert_json(168, nook_printed_json(), "triangles");
    assert_json(0, nook_printed_json(), "maps/0/overlap");
}

static void nook_test_a_road_on_a_band_of_the_map_bakes(void **state) {
    (void)state;
    FILE *file = start_model(1);
    fputs("v 0 0 0\nv 0 0 1\nv 400 0 1\nv 400 0 0\nvt 0 0.1\nvt 0 0.3\nvt 400 0.3\nvt 400 0.1\n"
          "f 1/5 2/6 3/7 4/8\n",
          file);
    assert_int_equal(bake_by_default(file), 0);
}

static void nook_test_a_small_file_may_have_many_maps(void **state) {
    (void)state;
    FILE *file = start_model(0.2f);
    for (int i = 0; i < MATERIALS; i++)
        fprintf(file, "v %d 0 0\nv %d 0 1\nv %d 1 0\nusemtl %d\nf -3/1 -2/2 -1/3\n", i, i, i, i);
    assert_int_equal(bake_by_default(file), 0);
    assert_int_equal(cJSON_GetArraySize(nook_json_at(nook_printed_json(), "maps")), MATERIALS);
}

// Node 0 is the root, each has the next as its child `copies` times, and the last has a square.
static int bake_chain(int length, int copies) {
    static char rest[1 << 15];
    FILE *text = fmemopen(rest, sizeof rest, "w");
    fputs("'scenes':[{'nodes':[0]}],'nodes':[", text);
    for (int i = 1; i < length; i++) {
        fputs("{'children':[", text);
        for (int copy = 0; copy < copies; copy++) fprintf(text, "%s%d", copy ? "," : "", i);
        fputs("]},", text);
    }
    fputs("{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':2},"
          "'indices':1}]}]",
          text);
    fclose(text);
    nook_save_gltf("chain", rest);
    return NOOK_RUN("bake", "chain.gltf", "-o", "chain.png", "--size", "4", "--directions", "2",
                    "--json");
}

static void nook_test_nodes_have_fixed_limits(void **state) {
    (void)state;
    assert_int_equal(bake_chain(1024, 1), 0);
    nook_assert_error(bake_chain(1025, 1), 1, "limit of 1024 deep");

    nook_assert_error(bake_chain(1024, 3), 1, "two parents");
    nook_save_gltf("bad", "'scenes':[{'nodes':[0]}],'nodes':[{'children':[1]},{'children':[0]}]");
    nook_assert_error(NOOK_BAKE("bad.gltf", "bad.png"), 1, "cycle");
}

// The file has no data, so only its counts can show that it is too big.
static void assert_too_big(const char *rest, const char *cause) {
    char json[1024];
    snprintf(json, sizeof json,
             "{'asset':{'version':'2.0'},'accessors':[{'count':3},{'count':90000000}],%s}", rest);
    nook_save_json("big.gltf", json);
    nook_assert_error(NOOK_BAKE("big.gltf", "big.png"), 1, cause);
    assert_int_not_equal(access("big.png", F_OK), 0);
}

static void nook_test_copies_count_before_anything_is_read(void **state) {
    (void)state;
    const char *triangles = "limit of 67108864 triangles";
    assert_too_big("'scenes':[{'nodes':[0,1,2]}],'nodes':[{'mesh':0},{'mesh':0},{'mesh':0}],"
                   "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}]",
                   triangles);
#define ONE_NODE "'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
    assert_too_big(ONE_NODE "'meshes':[{'primitives':[{'attributes':{'POSITION':1},'mode':5}]}]",
                   triangles);
#define MANY_VERTICES "{'attributes':{'POSITION':1},'indices':0}"
    assert_too_big(ONE_NODE "'meshes':[{'primitives':[" MANY_VERTICES "," MANY_VERTICES
                            "," MANY_VERTICES "]}]",
                   "201326592 vertices");
    assert_too_big("'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_"
                   "instancing':{'attributes':{'SCALE':1}}}}],'meshes':[{}]",
                   "limit of 2097152 nodes");
}

static void nook_test_an_obj_file_has_the_same_limit(void **state) {
    (void)state;
    char face[4096] = "f 1 2"; // Of 1,024 triangles.
    for (int i = 0; i < 1024; i++) memcpy(face + 5 + 2 * i, " 3", 3);
    FILE *file = fopen("big.obj", "w");
    fputs("v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n", file);
    for (int i = 0; i < 1 << 16; i++) fprintf(file, "%s\n", face);
    fclose(file);
    nook_assert_error(NOOK_BAKE("big.obj", "big.png"), 1, "limit of 67108864 triangles");
    assert_int_equal(remove("big.obj"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_a_crate_bakes_with_stacked_or_tiled_uvs),
        cmocka_unit_test(nook_test_a_small_house_bakes_by_default),
        cmocka_unit_test(nook_test_a_road_on_a_band_of_the_map_bakes),
        cmocka_unit_test(nook_test_a_small_file_may_have_many_maps),
        cmocka_unit_test(nook_test_nodes_have_fixed_limits),
        cmocka_unit_test(nook_test_copies_count_before_anything_is_read),
        cmocka_unit_test(nook_test_an_obj_file_has_the_same_limit),
    };
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
