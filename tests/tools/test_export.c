// What `nook mesh -o` and the writers under it put in their files.
#include <math.h>
#include <nook/export.h>
#include <stb_image.h>

#include "command.h"
#include "io/decimal.h"
#include "support/random.h"

// Checks the colour of the vertices at a point of M1's floor that face up.
static void assert_floor_color(const char *path, float x, float z, const double expected[3]) {
    nook_glb glb = nook_glb_open(path);
    size_t count, found = 0;
    const float *at = nook_glb_array(&glb, "attributes/POSITION", &count),
                *normals = nook_glb_array(&glb, "attributes/NORMAL", NULL);
    const uint16_t *colors = nook_glb_array(&glb, "attributes/COLOR_0", NULL);
    for (size_t i = 0; i < count; i++) {
        if (at[3 * i] != x || at[3 * i + 1] != 1 || at[3 * i + 2] != z || normals[3 * i + 1] != 1)
            continue;
        for (size_t c = 0; c < 3; c++)
            assert_true(fabs(colors[4 * i + c] / 65535.0 - expected[c]) < 2e-4);
        found++;
    }
    assert_true(found > 0);
    for (int c = 0; c < 4; c++)
        assert_json(1, glb.json, "materials/0/pbrMetallicRoughness/baseColorFactor/%d", c);
    assert_json(0, glb.json, "materials/0/pbrMetallicRoughness/metallicFactor");
    nook_glb_close(&glb);
}

static void nook_test_e1_vertex_colors_are_linear(void **state) {
    (void)state;
    nook_save_m1("m1.vox");
    assert_int_equal(NOOK_RUN("mesh", "m1.vox", "-o", "m1.GLB"), 0);
    assert_floor_color("m1.GLB", 0, 0, (double[]){0.2159, 0.0513, 1});
    assert_floor_color("m1.GLB", 1, -1, (double[]){0.1511, 0.0359, 0.7});
    assert_int_equal(NOOK_RUN("mesh", "m1.vox", "-o", "m1.glb", "--sun", "0.5"), 0);
    const double dusk = nook_light_brightness(1, 0, 0.5f);
    assert_floor_color("m1.glb", 0, 0, (double[]){0.2159 * dusk, 0.0513 * dusk, dusk});
    assert_int_equal(NOOK_RUN("mesh", "m1.vox", "-o", "m1.obj"), 0);
    assert_true(nook_file_contains("m1.obj", "\nv 0 1 0 0.502 0.251 1.000\n"));
    assert_true(nook_file_contains("m1.obj", "\nv 1 1 -1 0.424 0.208 0.855\n"));
}

static void nook_test_a_palette_texture_keeps_color_apart_from_shade(void **state) {
    (void)state;
    nook_save_m1("m1.vox");
    assert_int_equal(NOOK_RUN("mesh", "m1.vox", "-o", "p.glb", "--palette", "--shade=strong"), 0);
    assert_floor_color("p.glb", 1, -1, (double[]){0.5, 0.5, 0.5});
    nook_glb glb = nook_glb_open("p.glb");
    assert_json(0, glb.json, "materials/0/pbrMetallicRoughness/baseColorTexture/index");
    int width, height;
    uint8_t *texels = nook_glb_texture(&glb, &width, &height);
    const float *uv = nook_glb_array(&glb, "attributes/TEXCOORD_0", NULL);
    assert_memory_equal(texels + 3 * (size_t)(uv[0] * (float)width), "\x80\x40\xff", 3);
    stbi_image_free(texels);
    nook_glb_close(&glb);

    assert_int_equal(NOOK_RUN("mesh", "m1.vox", "-o", "my #1.obj", "--palette"), 0);
    assert_true(nook_file_contains("my #1.obj", "mtllib my__1.mtl\n"));
    assert_true(nook_file_contains("my__1.mtl", "map_Kd my__1.texture.png\n"));
    assert_true(nook_file_contains("my__1.texture.png", "PNG"));
    assert_true(nook_surface_of_obj("my #1.obj").volume == 10);
}

static void nook_test_materials_carry_over(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("mesh", "sample.vox", "-o", "s.glb"), 0);
    nook_glb glb = nook_glb_open("s.glb");
    const cJSON *materials = nook_json_at(glb.json, "materials");
    assert_int_equal(cJSON_GetArraySize(materials), 4);
    assert_int_equal(cJSON_GetArraySize(nook_json_at(glb.json, "meshes/0/primitives")), 4);
    assert_null(nook_json_at(materials, "0/alphaMode"));
    assert_json(0.75, materials, "1/pbrMetallicRoughness/metallicFactor");
    assert_json(0.25, materials, "1/pbrMetallicRoughness/roughnessFactor");
    assert_json(0.25, materials, "2/extensions/KHR_materials_transmission/transmissionFactor");
    assert_json(0.1329, materials, "3/emissiveFactor/2"); // 0x66, made linear.
    nook_glb_close(&glb);

    assert_int_equal(NOOK_RUN("mesh", "sample.vox", "-o", "s.obj"), 0);
    assert_true(nook_file_contains("s.obj", "usemtl glass2\n"));
    assert_true(nook_file_contains("s.mtl", "\nd 0.75\n"));
    assert_true(nook_file_contains("s.mtl", "\nKe 1 1 0.1329\n"));
    assert_true(nook_file_contains("s.mtl", "\nPm 0.75\n"));
}

// The last glass and the last lamp differ from the first only in refraction and power.
static void nook_test_glass_lamps_and_clouds_have_their_own_gltf_forms(void **state) {
    (void)state;
    const char *const dicts[] = {"_type=_glass;_trans=1;_ior=0.5", "_type=_emit;_emit=0.5",
                                 "_type=_media;_d=0.05", "_type=_glass;_trans=1;_ri=2",
                                 "_type=_emit;_emit=0.5;_flux=4"};
    static nook_vox_file file;
    nook_file_begin(&file, 150);
    nook_file_model(&file, 9, 1, 1,
                    (uint8_t[]){0, 0, 0, 1, 2, 0, 0, 2, 4, 0, 0, 3, 6, 0, 0, 4, 8, 0, 0, 5}, 5);
    uint8_t white[1024];
    nook_file_chunk(&file, "RGBA", "b", sizeof white, memset(white, 255, sizeof white));
    for (int i = 0; i < 5; i++) nook_file_chunk(&file, "MATL", "id", i + 1, dicts[i]);
    nook_save_file("kinds.vox", file.bytes, file.size);
    assert_int_equal(NOOK_RUN("mesh", "kinds.vox", "-o", "kinds.glb"), 0);
    nook_glb glb = nook_glb_open("kinds.glb");
    const cJSON *materials = nook_json_at(glb.json, "materials");
    assert_null(nook_json_at(materials, "0/alphaMode"));
    assert_json(1, materials, "0/pbrMetallicRoughness/baseColorFactor/3");
    assert_json(1, materials, "0/extensions/KHR_materials_transmission/transmissionFactor");
    assert_json(1.5, materials, "0/extensions/KHR_materials_ior/ior");
    assert_json(2, materials, "3/extensions/KHR_materials_ior/ior");
    assert_null(nook_json_at(materials, "1/extensions"));
    assert_json(0.5, materials, "4/emissiveFactor/0");
    assert_json(16, materials, "4/extensions/KHR_materials_emissive_strength/emissiveStrength");
    assert_string_equal(nook_json_at(materials, "2/alphaMode")->valuestring, "BLEND");
    assert_json(1 - exp(-1), materials, "2/pbrMetallicRoughness/baseColorFactor/3");
    assert_int_equal(cJSON_GetArraySize(nook_json_at(glb.json, "extensionsUsed")), 3);
    nook_glb_close(&glb);

    assert_int_equal(NOOK_RUN("mesh", "kinds.vox", "-o", "kinds.obj"), 0);
    assert_true(nook_file_contains("kinds.mtl", "\nd 0.125\nNi 1.5\n"));
    assert_true(nook_file_contains("kinds.mtl", "\nKe 8 8 8\n"));
}

static void nook_test_shades_of_glass_hide_each_others_faces(void **state) {
    (void)state;
    static nook_vox_file file;
    nook_file_begin(&file, 150);
    nook_file_model(&file, 3, 1, 1, (uint8_t[]){0, 0, 0, 1, 1, 0, 0, 2, 2, 0, 0, 3}, 3);
    for (int id = 1; id <= 3; id++)
        nook_file_chunk(&file, "MATL", "id", id,
                        id < 3 ? "_type=_glass;_trans=0.7" : "_type=_media");
    nook_save_file("shades.vox", file.bytes, file.size);
    assert_int_equal(NOOK_RUN("mesh", "shades.vox", "--json"), 0);
    assert_json(3 * 4 + 2, nook_printed_json(), "faces");
}

static void nook_test_every_form_is_watertight_and_in_place(void **state) {
    (void)state;
    const struct {
        const char *option;
        float min[3];
    } origins[] = {{"--origin=file", {-10, 0, -1.5f}},
                   {"--origin=center", {-10, -6, -1.5f}},
                   {"--origin=ground", {-10, 0, -1.5f}}};
    for (int i = 0; i < 12; i++) {
        const char *path = i % 2 ? "w.obj" : "w.glb";
        assert_int_equal(NOOK_RUN("mesh", "sample.vox", "-o", path, "--opaque", "--scale=0.5",
                                  "--frame=2", origins[i / 4].option, i & 2 ? "--objects" : "-q"),
                         0);
        const nook_surface surface = i % 2 ? nook_surface_of_obj(path) : nook_surface_of_glb(path);
        assert_int_equal(surface.open_edges, 0);
        assert_true(surface.volume == NOOK_SAMPLE_VOXELS / 8.0);
        for (int axis = 0; axis < 3; axis++)
            assert_true(surface.min[axis] == origins[i / 4].min[axis]);
    }
    assert_int_equal(NOOK_RUN("mesh", "sample.vox", "-o", "w.glb", "--fewest", "--json"), 0);
    assert_json((double)nook_surface_of_glb("w.glb").triangles / 2, nook_printed_json(), "quads");

    nook_save_m1("m1.vox");
    assert_int_equal(NOOK_RUN("mesh", "m1.vox", "-o", "w.glb", "--origin=ground"), 0);
    assert_memory_equal(nook_surface_of_glb("w.glb").max, ((float[]){1.5f, 2, 1.5f}), 12);
}

static void nook_test_objects_keep_names_as_text_and_share_meshes(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("mesh", "sample.vox", "-o", "o.glb", "--objects"), 0);
    nook_glb glb = nook_glb_open("o.glb");
    assert_int_equal(cJSON_GetArraySize(nook_json_at(glb.json, "meshes")), 2);
    assert_string_equal(nook_json_at(glb.json, "nodes/2/name")->valuestring, "a \"post\"_v 1 2 _");
    assert_string_equal(nook_json_at(glb.json, "nodes/3/name")->valuestring, "r\xc3\xb4ti");
    assert_json(1, glb.json, "nodes/2/mesh");
    assert_json(1, glb.json, "nodes/3/mesh");
    assert_json(-9, glb.json, "nodes/3/matrix/12");
    nook_glb_close(&glb);
    assert_int_equal(NOOK_RUN("mesh", "sample.vox", "-o", "o.obj", "--objects"), 0);
    assert_true(nook_file_contains("o.obj", "\no a \"post\"_v 1 2 _\n"));
}

static void nook_test_an_empty_scene_has_no_buffer(void **state) {
    (void)state;
    static nook_vox_file file;
    nook_file_begin(&file, 150);
    for (int i = 0; i < 4; i++) {
        if (i == 2) nook_file_model(&file, 1, 1, 1, NULL, 0);
        nook_save_file("empty.vox", file.bytes, file.size);
        assert_int_equal(NOOK_RUN("mesh", "empty.vox", "-o", "empty.glb", "--objects"), 0);
        const char *textured = i % 2 ? "--ao=atlas" : "--palette";
        assert_int_equal(NOOK_RUN("mesh", "empty.vox", "-o", "empty.obj", textured), 0);
        assert_int_equal(NOOK_RUN("mesh", "empty.vox", "-o", "empty.glb", textured), 0);
        nook_glb glb = nook_glb_open("empty.glb");
        assert_null(nook_json_at(glb.json, "meshes"));
        assert_null(nook_json_at(glb.json, "buffers"));
        nook_glb_close(&glb);
    }
}

static void nook_test_writers_refuse_a_bad_scene_before_writing(void **state) {
    (void)state;
    const nook_triangles part = {.positions = (float[9]){0},
                                 .vertex_count = 3,
                                 .indices = (uint32_t[]){0, 1, 3},
                                 .triangle_count = 1};
    const nook_scene bad[] = {{.meshes = &(nook_triangle_mesh){&part, 1}, .mesh_count = 1},
                              {.nodes = &(nook_node){.parent = 0, .mesh = -1}, .node_count = 1},
                              {.nodes = &(nook_node){.parent = -1, .mesh = 0}, .node_count = 1}};
    FILE *file = fopen("bad", "wb");
    for (int i = 0; i < 3; i++) {
        assert_int_equal(nook_write_glb(file, &bad[i]), NOOK_ERROR_VALUE);
        assert_int_equal(nook_write_obj(file, &bad[i], NULL), NOOK_ERROR_VALUE);
    }
    assert_int_equal(nook_write_glb(file, NULL), NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_write_png(file, &(nook_image){(uint8_t[1]){0}, 16385, 1, 1}),
                     NOOK_ERROR_LIMIT);
    assert_int_equal(ftell(file), 0);
    fclose(file);
}

static nook_triangles one_triangle(void) {
    static const float positions[] = {0, 1, 0, 0, 1, 1, 1, 1, 0},
                       normals[] = {0, 1, 0, 0, 1, 0, 0, 1, 0};
    static const uint32_t indices[] = {0, 1, 2};
    return (nook_triangles){positions, normals, .vertex_count = 3, .indices = indices,
                            .triangle_count = 1};
}

static nook_status save_both(nook_scene scene) {
    FILE *glb = fopen("both.glb", "wb"), *obj = fopen("both.obj", "wb");
    const nook_status status = nook_write_glb(glb, &scene);
    assert_int_equal(nook_write_obj(obj, &scene, NULL), status);
    assert_true(status == NOOK_OK || ftell(glb) + ftell(obj) == 0);
    fclose(glb);
    fclose(obj);
    return status;
}

static void nook_test_writers_take_either_kind_of_color(void **state) {
    (void)state;
    nook_triangles parts[2] = {one_triangle(), one_triangle()};
    parts[0].colors = (uint8_t[12]){128, 64, 255, 255};
    parts[1].linear_colors = (uint16_t[12]){14146, 3360, 65535, 65535};
    for (int i = 0; i < 2; i++) {
        assert_ok(save_both((nook_scene){&(nook_triangle_mesh){&parts[i], 1}, .mesh_count = 1}));
        assert_floor_color("both.glb", 0, 0, (double[]){0.2159, 0.0513, 1});
        assert_true(nook_file_contains("both.obj", "\nv 0 1 0 0.502 0.251 1.000\n"));
    }
}

static void nook_test_writers_refuse_what_is_not_finite(void **state) {
    (void)state;
    nook_triangles parts[3] = {one_triangle(), one_triangle(), one_triangle()};
    parts[0].positions = parts[1].normals = (float[9]){[8] = NAN};
    parts[2].uvs = (float[6]){[5] = -INFINITY};
    for (int i = 0; i < 3; i++)
        assert_int_equal(
            save_both((nook_scene){&(nook_triangle_mesh){&parts[i], 1}, .mesh_count = 1}),
            NOOK_ERROR_NOT_FINITE);
    const nook_node node = {.parent = -1, .mesh = -1, .matrix[2][3] = INFINITY};
    assert_int_equal(save_both((nook_scene){.nodes = &node, .node_count = 1}),
                     NOOK_ERROR_NOT_FINITE);
    const nook_material material = {.roughness = NAN};
    assert_int_equal(save_both((nook_scene){.materials = &material, .material_count = 1}),
                     NOOK_ERROR_NOT_FINITE);
}

static void nook_test_only_a_mesh_with_uvs_gets_the_texture(void **state) {
    (void)state;
    nook_triangles parts[2] = {one_triangle(), one_triangle()};
    parts[1].uvs = (float[6]){0};
    const nook_triangle_mesh meshes[] = {{&parts[0], 1}, {&parts[1], 1}};
    assert_ok(
        save_both((nook_scene){meshes, 2, .texture = &(nook_image){(uint8_t[1]){9}, 1, 1, 1}}));
    nook_glb glb = nook_glb_open("both.glb");
    for (int i = 0; i < 2; i++) {
        const int material = nook_json_at(glb.json, "meshes/%d/primitives/0/material", i)->valueint;
        const cJSON *surface =
            nook_json_at(glb.json, "materials/%d/pbrMetallicRoughness", material);
        assert_non_null(surface);
        assert_int_equal(nook_json_at(surface, "baseColorTexture") != NULL, i);
    }
    nook_glb_close(&glb);
}

static void nook_test_the_count_of_triangles_is_that_in_the_file(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("mesh", "sample.vox", "-o", "count.obj", "--objects", "--json"), 0);
    char *text = nook_read_file("count.obj", &(size_t){0});
    int faces = 0;
    for (const char *line = text; (line = strstr(line + 1, "\nf "));) faces++;
    free(text);
    assert_json(faces, nook_printed_json(), "triangles");
}

static void nook_test_numbers_read_back_the_same(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 50000; i++) {
        char text[NOOK_DECIMAL_SIZE], expected[16];
        const uint32_t whole = (uint32_t)random_below(&seed, INT32_MAX) * 2 >> i % 32;
        *put_whole(text, whole) = '\0';
        snprintf(expected, sizeof expected, "%u", whole);
        assert_string_equal(text, expected);
        const float value = (float)whole * powf(10, (float)(i % 31 - 18)) * (i % 3 ? 1.0f : -1.0f);
        *put_float(text, value) = '\0';
        if (strtof(text, NULL) != value) fail_msg("%.9g became %s", (double)value, text);
    }
}

static void nook_test_plants_and_water_are_seen_from_both_sides(void **state) {
    (void)state;
    const nook_block blocks[] = {[1] = {.layer = NOOK_LAYER_CUTOUT, NOOK_SHAPE_CROSS},
                                 {.layer = NOOK_LAYER_TRANSLUCENT, NOOK_SHAPE_FLUID, .level = 8}};
    nook_block_table *table;
    assert_ok(nook_block_table_create(blocks, 3, NULL, &table));
    const uint16_t ids[8] = {1, 2};
    const nook_view view = nook_view_dense(ids, NULL, 2, 2, NULL);
    nook_mesher *mesher = nook_mesher_create(NULL);
    nook_triangulator *triangulator = nook_triangulator_create(NULL);
    nook_mesh mesh;
    nook_triangle_mesh triangles;
    assert_ok(nook_mesh_chunk(mesher, &view, &(nook_mesh_options){.blocks = table}, &mesh));
    assert_ok(nook_triangulate(
        triangulator, &mesh, &(nook_triangle_options){.attributes = NOOK_POSITIONS | NOOK_NORMALS},
        &triangles));
    for (int i = 0; i < 4; i++) {
        const bool is_obj = i & 1;
        const nook_scene scene = {&triangles, 1, .no_undersides = i & 2};
        FILE *file = fopen("pond", "wb");
        assert_ok(is_obj ? nook_write_obj(file, &scene, NULL) : nook_write_glb(file, &scene));
        assert_int_equal(fclose(file), 0);
        const nook_surface surface =
            is_obj ? nook_surface_of_obj("pond") : nook_surface_of_glb("pond");
        assert_int_equal(surface.triangles, 8 + 12 + (scene.no_undersides ? 0 : 2));
        assert_int_equal(surface.open_edges == 0, scene.no_undersides);
    }
    nook_triangulator_destroy(triangulator);
    nook_mesher_destroy(mesher);
    nook_block_table_destroy(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_e1_vertex_colors_are_linear),
        cmocka_unit_test(nook_test_a_palette_texture_keeps_color_apart_from_shade),
        cmocka_unit_test(nook_test_materials_carry_over),
        cmocka_unit_test(nook_test_glass_lamps_and_clouds_have_their_own_gltf_forms),
        cmocka_unit_test(nook_test_shades_of_glass_hide_each_others_faces),
        cmocka_unit_test(nook_test_every_form_is_watertight_and_in_place),
        cmocka_unit_test(nook_test_objects_keep_names_as_text_and_share_meshes),
        cmocka_unit_test(nook_test_plants_and_water_are_seen_from_both_sides),
        cmocka_unit_test(nook_test_an_empty_scene_has_no_buffer),
        cmocka_unit_test(nook_test_writers_refuse_a_bad_scene_before_writing),
        cmocka_unit_test(nook_test_writers_take_either_kind_of_color),
        cmocka_unit_test(nook_test_writers_refuse_what_is_not_finite),
        cmocka_unit_test(nook_test_only_a_mesh_with_uvs_gets_the_texture),
        cmocka_unit_test(nook_test_the_count_of_triangles_is_that_in_the_file),
        cmocka_unit_test(nook_test_numbers_read_back_the_same),
    };
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
