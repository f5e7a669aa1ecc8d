// nook bake on OBJ files, and its options.
#include <stdio.h>
#include <sys/stat.h>

#include "files.h"

static void nook_test_a_map_has_v_1_at_its_top(void **state) {
    (void)state;
    nook_save_text("b2.obj", nook_b2_obj);
    assert_int_equal(NOOK_BAKE("b2.obj", "clean.png", "--json"), 0);
    assert_in_range(nook_png_texel("clean.png", 16, 12), 114 - 8, 114 + 12);
    assert_int_equal(nook_png_texel("clean.png", 16, 28), 255);
    const cJSON *json = nook_printed_json();
    assert_json(4, json, "triangles");
    assert_json(1, json, "coverage");
    assert_json(0, json, "maps/0/overlap");

    assert_int_equal(NOOK_BAKE("b2.obj", "deep.png", "--bits", "16"), 0);
    int width, height, channels;
    uint16_t *deep = stbi_load_16("deep.png", &width, &height, &channels, 1);
    assert_true(stbi_is_16_bit("deep.png") && channels == 1);
    assert_int_equal((deep[12 * width + 16] + 128) / 257, nook_png_texel("clean.png", 16, 12));
    stbi_image_free(deep);
}

static void nook_test_files_as_people_save_them_bake_like_a_clean_one(void **state) {
    (void)state;
    mkdir("mes modèles", 0777);
    nook_save_text("mes modèles/B2.OBJ",
                   "\xef\xbb\xbfv -4 0 -4\r\nmtllib missing file.mtl\r\n  v -4 0 4\r\n\tv 4 0 4\r\n"
                   "v 4 .0 -4\r\nvt 0 1\r\nvt .0 .25\r\nvt 1 0.25\r\nvt 1 1\r\n# a comment\r\n\r\n"
                   "usemtl stone\r\nf -4/-4 -3/-3 -2/-2 -1/-1 # quad 9\r\nl 1 2\r\n"
                   "v -1 1 -1\r\nv -1 1 1\r\nv 1 1 1\r\nv 1 1 -1\r\nvt 0 0\r\nvt 1 0\r\n"
                   "usemtl wood\r\ns off\r\nf -4/2 -3/-2 -2/-1 -1/3");
    assert_int_equal(NOOK_BAKE("mes modèles/B2.OBJ", "messy.PNG"), 0);
    assert_said("missing file.mtl: No such file");
    nook_assert_same_files("clean.png", "messy.PNG");
}

static void nook_test_bad_files_are_refused_by_name_and_outputs_kept(void **state) {
    (void)state;
    const char *const endings[][2] = {{"f 1/1 2/2 9/3", "line 22: vertex index 9 is out of range"},
                                      {"f 1/1 2/2 -9/3", "vertex index -9 is out of range"},
                                      {"f 1/1 2/7 3/3", "UV index 7 is out of range"},
                                      {"f 1/1/1 2/2/2 3/3/1", "normal index 2 is out of range"},
                                      {"v 0 nan 0\nf 1/1/1 2/2/1 9/3/1", "NaN"},
                                      {"vt -1.#IND 0", "NaN"}};
    nook_save_text("kept.png", "kept");
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        char text[512];
        snprintf(text, sizeof text, "%s%s\n", nook_b2_obj, endings[i][0]);
        nook_save_text("bad.obj", text);
        nook_assert_error(NOOK_BAKE("bad.obj", "kept.png"), 1, endings[i][1]);
        nook_assert_error(NOOK_BAKE("bad.obj", "bad.glb"), 1, endings[i][1]);
    }
    nook_save_text("bad.obj", "");
    assert_int_equal(NOOK_BAKE("bad.obj", "kept.png"), 1);
    nook_assert_error(NOOK_BAKE("absent.obj", "kept.png"), 1, "No such file");
    assert_true(nook_file_contains("kept.png", "kept"));
}

static void nook_test_a_mesh_without_uvs_is_pointed_to_a_glb(void **state) {
    (void)state;
    const char *const texts[] = {"v 0 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n",
                                 "v 0 0 0\nv 0 1 0\nv 0 0 1\nvt 0.5 0.5\nf 1/1 2/1 3/1\n"};
    for (int i = 0; i < 2; i++) {
        nook_save_text("wall.obj", texts[i]);
        nook_assert_error(NOOK_BAKE("wall.obj", "wall.png"), 1, "UV");
        assert_said("-o OUT.glb");
    }
    assert_int_equal(NOOK_RUN("bake", "wall.obj", "-o", "wall.glb", "--vertices", "--sky"), 0);
    nook_glb glb = nook_glb_open("wall.glb");
    size_t count;
    const uint16_t *colors = nook_glb_array(&glb, "attributes/COLOR_0", &count);
    assert_int_equal(count, 3);
    for (int i = 0; i < 12; i++)
        assert_in_range(colors[i], i % 4 == 3 ? 65535 : 32000, i % 4 == 3 ? 65535 : 33500);
    nook_glb_close(&glb);
}

static void nook_test_separate_textures_get_separate_maps(void **state) {
    (void)state;
    mkdir("set", 0777);
    nook_save_text(
        "set/two.mtl",
        "newmtl stone\nKd 1 0 0\nmap_Kd ../clean.png\nnewmtl old/wood\nmap_Kd ../deep.png\n");
    nook_save_text("set/two.obj",
                   "mtllib two.mtl\nv -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4\n"
                   "v -1 1 -1\nv -1 1 1\nv 1 1 1\nv 1 1 -1\nvt 0 1\nvt 0 0\nvt 1 0\nvt 1 1\n"
                   "o floor\nusemtl stone\nf 1/1 2/2 3/3 4/4\n"
                   "o lid\nusemtl old/wood\nf 5/1 6/2 7/3 8/4\n");
    assert_int_equal(NOOK_BAKE("set/two.obj", "ao.png"), 0);
    assert_in_range(nook_png_texel("ao_stone.png", 16, 16), 106, 124);
    assert_int_equal(nook_png_texel("ao_old_wood.png", 16, 16), 255);

    assert_int_equal(NOOK_BAKE("set/two.obj", "floor.png", "--object", "floor"), 0);
    assert_in_range(nook_png_texel("floor.png", 16, 16), 106, 124);
    assert_int_equal(NOOK_BAKE("set/two.obj", "one.png", "--maps", "one", "--uv", "0", "--json"),
                     0);
    assert_json(1, nook_printed_json(), "overlap");
    nook_assert_error(NOOK_BAKE("set/two.obj", "none.png", "--object", "roof"), 1,
                      "'floor', 'lid'");

    assert_int_equal(NOOK_BAKE("set/two.obj", "two.glb"), 0);
    nook_glb glb = nook_glb_open("two.glb");
    assert_string_equal(nook_json_at(glb.json, "nodes/0/name")->valuestring, "model");
    const int stone = nook_json_at(glb.json, "meshes/0/primitives/0/material")->valueint;
    assert_json(0, glb.json, "materials/%d/pbrMetallicRoughness/baseColorFactor/1", stone);
    assert_json(2, glb.json, "materials/%d/occlusionTexture/index", stone);
    for (int i = 0; i < 4; i++) assert_non_null(nook_json_at(glb.json, "images/%d/bufferView", i));
    nook_glb_close(&glb);
}

static void nook_test_a_file_from_windows_gives_valid_gltf_with_its_maps(void **state) {
    (void)state;
    nook_save_half_clear_image("\xc3\xa9 t.tga");
    nook_save_text("win.mtl", "newmtl Mat\xe9riau\r\nKd 0.8 0.4 0.2\r\nKs 1 1 1\r\nNs 250\r\nd "
                              "0.5\r\nmap_Kd C:\\art\\clean.png\r\n"
                              "map_d \xe9 t.tga\r\nmap_Ke clean.png\r\nmap_Bump clean.png\r\n");
    nook_save_text("win.obj", "mtllib win.mtl\r\nusemtl Mat\xe9riau\r\nv 0 0 0\r\nv 1 0 0\r\nv 0 1 "
                              "0\r\nvt 0 0\r\nvt 1 0\r\nvt 0 1\r\n"
                              "vn 0 0 7\r\nvn 0 0 0\r\nf 1/1/1 2/2/1 3/3/2\r\n");
    assert_int_equal(NOOK_BAKE("win.obj", "win.glb"), 0);
    assert_false(nook_file_contains("stderr", "warning"));
    nook_glb glb = nook_glb_open("win.glb");
    const cJSON *material =
        nook_json_at(glb.json, "materials/%d",
                     nook_json_at(glb.json, "meshes/0/primitives/0/material")->valueint);
    assert_string_equal(nook_json_at(material, "name")->valuestring, "Mat\xc3\xa9riau");
    assert_string_equal(nook_json_at(material, "alphaMode")->valuestring, "BLEND");
    assert_json(0.4, material, "pbrMetallicRoughness/baseColorFactor/1");
    assert_json(0.5, material, "pbrMetallicRoughness/baseColorFactor/3");
    assert_json(0.5, material, "pbrMetallicRoughness/roughnessFactor");
    assert_json(0, material, "pbrMetallicRoughness/metallicFactor");
    assert_json(1, material, "emissiveFactor/0");
    assert_non_null(nook_json_at(material, "normalTexture"));
    assert_null(nook_json_at(glb.json, "extensionsUsed"));
    size_t count;
    const float *normals = nook_glb_array(&glb, "attributes/NORMAL", &count);
    for (size_t i = 0; i < count; i++) assert_true(normals[3 * i + 2] == 1);

    const int texture =
                  nook_json_at(material, "pbrMetallicRoughness/baseColorTexture/index")->valueint,
              image = nook_json_at(glb.json, "textures/%d/source", texture)->valueint;
    const cJSON *view =
        nook_json_at(glb.json, "bufferViews/%d",
                     nook_json_at(glb.json, "images/%d/bufferView", image)->valueint);
    int width, height;
    uint8_t(*texels)[4] = (void *)stbi_load_from_memory(
        (const uint8_t *)glb.binary + nook_json_at(view, "byteOffset")->valueint,
        nook_json_at(view, "byteLength")->valueint, &width, &height, NULL, 4);
    assert_int_equal(texels[12 * width + 16][0], nook_png_texel("clean.png", 16, 12));
    assert_true(texels[0][3] == 255 && texels[width - 1][3] == 0);
    stbi_image_free(texels);
    nook_glb_close(&glb);
    nook_assert_error(NOOK_BAKE("win.obj", "clean.png"), 1, "never written over");
}

static void nook_test_bad_usage_is_told_apart(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("bake", "b2.obj"), 2);
    assert_int_equal(NOOK_BAKE("b2.obj", "out.jpg"), 2);
    assert_int_equal(NOOK_BAKE("b2.obj", "out.png", "--size", "16385"), 2);
    assert_int_equal(NOOK_BAKE("b2.obj", "out.png", "--up", "0,0,0"), 2);
    assert_int_equal(NOOK_BAKE("b2.obj", "out.glb", "--vertices"), 2);
    assert_int_equal(NOOK_RUN("bake", "b2.obj", "-o", "out.png", "--vertices"), 2);
    assert_int_equal(NOOK_BAKE("sample.vox", "out.png"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_a_map_has_v_1_at_its_top),
        cmocka_unit_test(nook_test_files_as_people_save_them_bake_like_a_clean_one),
        cmocka_unit_test(nook_test_bad_files_are_refused_by_name_and_outputs_kept),
        cmocka_unit_test(nook_test_a_mesh_without_uvs_is_pointed_to_a_glb),
        cmocka_unit_test(nook_test_separate_textures_get_separate_maps),
        cmocka_unit_test(nook_test_a_file_from_windows_gives_valid_gltf_with_its_maps),
        cmocka_unit_test(nook_test_bad_usage_is_told_apart),
    };
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
