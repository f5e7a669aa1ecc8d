// nook bake gives every surface its own texels, and goes by its material.
#include <stdio.h>
#include <unistd.h>

#include "files.h"

#define BAKE_GLB(input, ...)                                                                       \
    NOOK_RUN("bake", input, "-o", "out.glb", "--directions", "256", "--json", __VA_ARGS__)
#define SQUARE(more)                                                                               \
    "{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':2},'indices':1" more "}]}"
#define BARE_SQUARE "{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}"
#define LID "{'name':'lid','mesh':0,'translation':[20,1,0],'scale':[3,1,3]}"

// The middle of a tile gets 21 under a lid that reaches 3, at a height of 1.
static void assert_tiles(void) {
    assert_shade(250, 255, -20, 0, 0.01);
    assert_shade(12, 40, 20, 0, 0.01);
}

static void assert_count(int count, const char *array) {
    nook_glb glb = nook_glb_open("out.glb");
    assert_int_equal(cJSON_GetArraySize(nook_json_at(glb.json, "%s", array)), count);
    nook_glb_close(&glb);
}

static void assert_unwrapped(bool expected) {
    assert_int_equal(cJSON_IsTrue(nook_json_at(nook_printed_json(), "maps/0/unwrapped")), expected);
}

// Two tiles and a lid in one mesh. Each has UVs `size` wide, and `step` further along u.
static void save_tiles(double size, double step) {
    FILE *file = fopen("tiles.obj", "w");
    for (int i = 0; i < 3; i++) {
        for (int corner = 0; corner < 4; corner++) {
            const int s = corner / 2, t = (corner + 1) / 2 % 2, reach = i == 2 ? 3 : 1;
            fprintf(file, "v %d %d %d\nvt %g %g 0\n", (i ? 20 : -20) + reach * (2 * s - 1), i == 2,
                    reach * (2 * t - 1), step * i + size * s, size * t);
        }
        fputs(size < 0 ? "f -4 -3 -2 -1\n" : "f -4/-4 -3/-3 -2/-2 -1/-1\n", file);
    }
    fclose(file);
}

static void nook_test_missing_palette_stacked_and_tiled_uvs_get_new_ones(void **state) {
    (void)state;
    const double sizes[] = {-1, 0, 1, 100};
    for (int i = 0; i < 4; i++) {
        save_tiles(sizes[i], 0);
        assert_int_equal(BAKE_GLB("tiles.obj", "--size", "64"), 0);
        assert_unwrapped(true);
        assert_tiles();
        nook_glb glb = nook_glb_open("out.glb");
        assert_json(i > 0, glb.json, "materials/0/occlusionTexture/texCoord");
        if (i > 0)
            assert_string_equal(
                nook_json_at(
                    glb.json, "accessors/%d/type",
                    nook_json_at(glb.json, "meshes/0/primitives/0/attributes/TEXCOORD_0")->valueint)
                    ->valuestring,
                "VEC2");
        nook_glb_close(&glb);

        nook_save_text("kept.png", "kept");
        nook_assert_error(NOOK_BAKE("tiles.obj", "kept.png"), 1, "-o OUT.glb");
        assert_true(nook_file_contains("kept.png", "kept"));
    }
    save_tiles(1, 0);
    assert_int_equal(NOOK_BAKE("tiles.obj", "asked.png", "--uv", "0"), 0);
    assert_said("warning: the UVs of");
    nook_assert_error(BAKE_GLB("tiles.obj", "--size", "2"), 1, "do not fit in 2x2");
}

static void nook_test_udim_tiles_get_a_map_each(void **state) {
    (void)state;
    save_tiles(1, 1);
    assert_int_equal(NOOK_BAKE("tiles.obj", "ao.png"), 0);
    assert_in_range(nook_png_texel("ao_DefaultMaterial.1001.png", 16, 16), 250, 255);
    assert_in_range(nook_png_texel("ao_DefaultMaterial.1002.png", 16, 16), 12, 40);
    assert_int_equal(BAKE_GLB("tiles.obj", "--size", "32"), 0);
    assert_unwrapped(false);
    assert_tiles();
    assert_count(3, "images");
}

static void nook_test_objects_keep_their_own_unwraps(void **state) {
    (void)state;
    nook_save_gltf(
        "own",
        "'scenes':[{'nodes':[0,1,2]}],'nodes':[" LID
        ",{'name':'open','mesh':1,'translation':[-20,0,0]},"
        "{'name':'dark','mesh':2,'translation':[20,0,0]}],'meshes':[" SQUARE() "," SQUARE() "," SQUARE() "]");
    assert_int_equal(BAKE_GLB("own.gltf", "--size", "32"), 0);
    assert_unwrapped(false);
    assert_tiles();
    assert_int_equal(NOOK_BAKE("own.gltf", "ao.png"), 0);
    assert_in_range(nook_png_texel("ao_dark.png", 16, 16), 12, 40);

    // Baking again leaves nothing of the first bake behind.
    assert_int_equal(rename("out.glb", "first.glb"), 0);
    assert_int_equal(BAKE_GLB("first.glb", "--size", "64", "--maps", "one"), 0);
    assert_tiles();
    assert_count(1, "images");
    assert_count(1, "textures");
    assert_count(3, "meshes");
    assert_int_equal(rename("out.glb", "second.glb"), 0);
    assert_int_equal(BAKE_GLB("second.glb", "--size", "64"), 0);
    assert_unwrapped(false);
    assert_tiles();
    assert_count(1, "images");
}

static void nook_test_copies_part_only_if_their_shade_differs(void **state) {
    (void)state;
    for (int lid = 0; lid < 2; lid++) {
        char rest[1024];
        snprintf(rest, sizeof rest,
                 "'scenes':[{'nodes':[%s1,2]}],'nodes':[" LID
                 ",{'mesh':1,'translation':[-20,0,0],'scale':[-1,1,1]},"
                 "{'mesh':1,'translation':[20,0,0]}],'meshes':[" BARE_SQUARE "," SQUARE() "]",
                 lid ? "0," : "");
        nook_save_gltf("copies", rest);
        for (int vertices = 0; vertices < 2; vertices++) {
            assert_int_equal(BAKE_GLB("copies.gltf", vertices ? "--vertices" : "--size=64"), 0);
            assert_count(2 + lid, "meshes");
            if (lid) assert_tiles();
        }
        assert_int_equal(NOOK_BAKE("copies.gltf", "copies.png"), lid);
    }
}

static void nook_test_gpu_instances_cast_shade_and_take_their_own(void **state) {
    (void)state;
    static const float places[] = {-20, 0, 0, 20, 0, 0};
    nook_save_gltf_with(
        "many", places, sizeof places,
        "{'bufferView':0,'byteOffset':256,'componentType':5126,'count':2,'type':'VEC3'}",
        "'extensionsUsed':['EXT_mesh_gpu_instancing'],'extensionsRequired':['EXT_mesh_gpu_"
        "instancing'],"
        "'scenes':[{'nodes':[0,1,2]}],'nodes':[" LID
        ",{'mesh':1,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':7}}}},"
        "{'name':'floor','mesh':0,'translation':[-20,-1,0],'scale':[4,1,4]}],'meshes':[" BARE_SQUARE
        "," SQUARE() "]");
    assert_int_equal(BAKE_GLB("many.gltf", "--size", "128"), 0);
    assert_tiles();
    assert_shade(104, 126, -20, -1, 0.01);
    assert_count(0, "extensionsRequired");
    assert_int_equal(BAKE_GLB("many.gltf", "--size", "64", "--object", "floor"), 0);
    assert_count(1, "extensionsRequired");
}

// The square is bent into a roof so that it gets a seam. Every array has its vertex's number.
static void nook_test_new_uvs_keep_skins_morphs_and_animations(void **state) {
    (void)state;
    static const struct {
        float positions[12], moves[12], weights[16], time, place[3];
        uint8_t joints[16];
    } data = {{0, 0, 0, 1, 0, 0, 0, 0, 9, 1, 0.1f, 0},
              {0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0},
              {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0},
              0,
              {1, 2, 3},
              {0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0}};
    nook_save_gltf_with(
        "rig", &data, sizeof data,
        "{'bufferView':0,'byteOffset':256,'componentType':5126,'count':4,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':304,'componentType':5126,'count':4,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':352,'componentType':5126,'count':4,'type':'VEC4'},"
        "{'bufferView':0,'byteOffset':416,'componentType':5126,'count':1,'type':'SCALAR'},"
        "{'bufferView':0,'byteOffset':420,'componentType':5126,'count':1,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':432,'componentType':5121,'count':4,'type':'VEC4'}",
        "'scenes':[{'nodes':[0,1]}],'nodes':[{'mesh':0,'skin':0},{'children':[2,3,4]},{},{},{}],'"
        "skins':[{'joints':[1,2,3,4]}],"
        "'animations':[{'samplers':[{'input':10,'output':11}],'channels':[{'sampler':0,'target':{'"
        "node':1,'path':'translation'}}]}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':7,'JOINTS_0':12,'WEIGHTS_0':9},'"
        "indices':1,'targets':[{'POSITION':8}]}]}]");
    assert_int_equal(BAKE_GLB("rig.gltf", "--size", "64"), 0);
    nook_glb glb = nook_glb_open("out.glb");
    size_t count;
    const float *positions = nook_glb_array(&glb, "attributes/POSITION", &count),
                *moves = nook_glb_array(&glb, "targets/0/POSITION", &count);
    const uint8_t *joints = nook_glb_array(&glb, "attributes/JOINTS_0", &count);
    assert_int_equal(count, 6);
    for (size_t i = 0; i < count; i++) {
        const size_t old = joints[4 * i];
        assert_memory_equal(positions + 3 * i, data.positions + 3 * old, sizeof(float[3]));
        assert_memory_equal(moves + 3 * i, data.moves + 3 * old, sizeof(float[3]));
    }
    const int output = nook_json_at(glb.json, "animations/0/samplers/0/output")->valueint;
    assert_json(420, glb.json, "accessors/%d/byteOffset", output);
    assert_memory_equal((const char *)nook_glb_data(&glb, output, &count) + 420, data.place,
                        sizeof data.place);
    nook_glb_close(&glb);
}

// A card that reaches 1 hangs at 1 over a floor, and leaves it 114 if opaque.
static void assert_floor_under(const char *material, int low, int high) {
    char rest[1024];
    snprintf(rest, sizeof rest,
             "'scenes':[{'nodes':[0,1]}],'nodes':[{'name':'floor','mesh':0},{'mesh':1,'translation'"
             ":[0,1,0]}],"
             "'meshes':[" SQUARE() "," SQUARE(
                 ",'material':0") "],'materials':[{%s}],'textures':[{'source':0}],'images':[{'uri':"
                                  "'half.tga'}]",
             material);
    nook_save_gltf("card", rest);
    assert_int_equal(BAKE_GLB("card.gltf", "--size", "33", "--object", "floor"), 0);
    assert_shade(low, high, 0, 0, 0.01);
}

static void nook_test_materials_block_as_far_as_they_are_opaque(void **state) {
    (void)state;
    nook_save_half_clear_image("half.tga");
    assert_floor_under(
        "'pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0],'baseColorTexture':{'index':0}}", 106,
        124);
    assert_floor_under(
        "'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.25]}", 210, 230);
    assert_floor_under("'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.25]}",
                       255, 255);
    assert_floor_under("'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorTexture':{'index':0}}",
                       172, 197);
    assert_floor_under("'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorTexture':{'index':0,"
                       "'extensions':{'KHR_texture_transform':{'offset':[0.85,0],'scale':[0.2,0.2],"
                       "'rotation':3.14159}}}}",
                       255, 255);
    assert_floor_under("'extensions':{'KHR_materials_transmission':{'transmissionFactor':0.75}}",
                       210, 230);
    assert_floor_under("'extensions':{'KHR_materials_transmission':{'transmissionFactor':1,'"
                       "transmissionTexture':{'index':0}}}",
                       172, 197);
}

// Each face of the cube looks inwards.
static void nook_test_a_closed_room_gets_a_hint_and_is_lit_outside_if_double_sided(void **state) {
    (void)state;
    for (int sides = 0; sides < 2; sides++) {
        char rest[1024];
        snprintf(rest, sizeof rest,
                 "'scenes':[{'nodes':[0,1,2,3,4,5]}],'nodes':[{'mesh':0,'translation':[0,-1,0]},"
                 "{'mesh':0,'translation':[0,1,0],'rotation':[1,0,0,0]},{'mesh':0,'translation':[0,"
                 "0,-1],'rotation':[1,0,0,1]},"
                 "{'mesh':0,'translation':[0,0,1],'rotation':[-1,0,0,1]},{'mesh':0,'translation':["
                 "1,0,0],'rotation':[0,0,1,1]},"
                 "{'mesh':0,'translation':[-1,0,0],'rotation':[0,0,-1,1]}],'meshes':[" SQUARE(
                     ",'material':0") "],'materials':[{'doubleSided':%s}]",
                 sides ? "true" : "false");
        nook_save_gltf("room", rest);
        assert_int_equal(BAKE_GLB("room.gltf", "--size", "64"), 0);
        assert_said("--distance 0.7");
        assert_shade(250 * sides, 255 * sides, 0, -1, 0.01);
        assert_int_equal(BAKE_GLB("room.gltf", "--size", "64", "--distance", "0.7"), 0);
        assert_false(nook_file_contains("stderr", "--distance"));
        assert_shade(250, 255, 0, -1, 0.01);
    }
}

// The post's corners are all sunk into the two blocks.
static void nook_test_vertices_of_a_sunken_post_are_not_black(void **state) {
    (void)state;
    nook_save_text(
        "post.obj",
        "v 0 -.1 0\nv .2 -.1 0\nv .2 9.1 0\nv 0 9.1 0\nf 1 2 3 4\no blocks\n"
        "v -1 0 -1\nv -1 0 1\nv 1 0 0\nv 0 -1 0\nf 5 6 7\nf 5 8 6\nf 6 8 7\nf 7 8 5\n"
        "v -1 9 -1\nv -1 9 1\nv 1 9 0\nv 0 10 0\nf 9 11 10\nf 9 10 12\nf 10 11 12\nf 11 9 12\n");
    assert_int_equal(BAKE_GLB("post.obj", "--vertices"), 0);
    assert_shade(200, 255, 0.1, 4, 0);
}

static void nook_test_several_inputs_go_to_a_folder_and_fail_alone(void **state) {
    (void)state;
    nook_assert_error(NOOK_RUN("bake", "own.gltf", "absent.obj", "tiles.obj", "-o", "kit/",
                               "--size", "32", "--json"),
                      1, "absent.obj");
    assert_int_equal(cJSON_GetArraySize(nook_json_at(nook_printed_json(), "files")), 2);
    assert_in_range(lround(nook_shade_at("kit/tiles.glb", 20, 0, 0.01)), 12, 40);
    assert_int_equal(nook_count_files("kit"), 2);
    assert_int_equal(NOOK_BAKE("card.gltf", "kit", "--format", "png", "--object", "floor"), 0);
    assert_int_equal(access("kit/card.png", F_OK), 0);
    assert_int_equal(NOOK_RUN("bake", "own.gltf", "tiles.obj", "-o", "one.glb"), 2);
    assert_int_equal(NOOK_RUN("bake", "own.gltf", "own.obj", "-o", "kit/"), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_missing_palette_stacked_and_tiled_uvs_get_new_ones),
        cmocka_unit_test(nook_test_udim_tiles_get_a_map_each),
        cmocka_unit_test(nook_test_objects_keep_their_own_unwraps),
        cmocka_unit_test(nook_test_copies_part_only_if_their_shade_differs),
        cmocka_unit_test(nook_test_gpu_instances_cast_shade_and_take_their_own),
        cmocka_unit_test(nook_test_new_uvs_keep_skins_morphs_and_animations),
        cmocka_unit_test(nook_test_materials_block_as_far_as_they_are_opaque),
        cmocka_unit_test(nook_test_a_closed_room_gets_a_hint_and_is_lit_outside_if_double_sided),
        cmocka_unit_test(nook_test_vertices_of_a_sunken_post_are_not_black),
        cmocka_unit_test(nook_test_several_inputs_go_to_a_folder_and_fail_alone),
    };
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
