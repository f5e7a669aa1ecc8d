// nook bake on glTF files.
#include <stdio.h>
#include <unistd.h>

#include "files.h"

// The floor and the lid come from their nodes' transforms, far from the origin. Their meshes are
// listed in the other order, and share a material.
static const char b2[] =
    "'scenes':[{'nodes':[0]}],'nodes':[{'translation':[1e7,50,0],'children':[1,2]},"
    "{'name':'floor','mesh':1,'scale':[-4,4,4]},{'name':'lid','mesh':0,'translation':[0,1,0]}],"
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':2},'indices':1,'material':0}"
    "]},"
    "{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':2,'TEXCOORD_1':3},'indices':1,'"
    "material':0}]}],"
    "'materials':[{'name':'paint','extensions':{'EXT_unheard_of':{'gloss':7}}}]";

static void nook_test_nodes_place_meshes_and_options_choose_among_them(void **state) {
    (void)state;
    nook_save_gltf("b2", b2);
    assert_int_equal(NOOK_BAKE("b2.gltf", "ao.png", "--maps", "object"), 0);
    assert_in_range(nook_png_texel("ao_floor.png", 16, 16), 106, 124);
    assert_int_equal(nook_png_texel("ao_lid.png", 16, 16), 255);

    assert_int_equal(NOOK_BAKE("b2.gltf", "top.png", "--uv", "1", "--json"), 0);
    assert_said("1 of 2 meshes have no UV set 1");
    assert_json(0.5, nook_printed_json(), "coverage");
    assert_in_range(nook_png_texel("top.png", 16, 8), 106, 130);
    assert_int_equal(NOOK_BAKE("b2.gltf", "none.png", "--uv", "2"), 1);

    assert_int_equal(NOOK_BAKE("b2.gltf", "sunk.png", "--object", "floor", "--ground", "50.5"), 0);
    assert_int_equal(nook_png_texel("sunk.png", 1, 1), 0);
    assert_int_equal(NOOK_BAKE("b2.gltf", "dry.png", "--object", "floor", "--ground", "49.5",
                               "--distance", "0.9"),
                     0);
    assert_int_equal(nook_png_texel("dry.png", 16, 16), 255);
}

static void nook_test_a_glb_keeps_its_materials_and_gains_the_map(void **state) {
    (void)state;
    assert_int_equal(NOOK_BAKE("b2.gltf", "b2.glb", "--uv", "1"), 0);
    nook_glb glb = nook_glb_open("b2.glb");
    assert_json(0, glb.json, "meshes/0/primitives/0/material");
    assert_null(nook_json_at(glb.json, "materials/0/occlusionTexture"));
    assert_json(1, glb.json, "meshes/1/primitives/0/material");
    assert_json(1, glb.json, "materials/1/occlusionTexture/texCoord");
    assert_json(7, glb.json, "materials/1/extensions/EXT_unheard_of/gloss");
    assert_json(-4, glb.json, "nodes/1/scale/0");
    assert_null(nook_json_at(glb.json, "buffers/0/uri"));
    int width, height;
    uint8_t *texels = nook_glb_texture(&glb, &width, &height);
    assert_int_equal(texels[3 * (8 * width + 16)], nook_png_texel("top.png", 16, 8));
    stbi_image_free(texels);
    nook_glb_close(&glb);

    assert_int_equal(NOOK_BAKE("b2.glb", "again.png", "--uv", "1"), 0);
    nook_assert_same_files("top.png", "again.png");
    assert_int_equal(NOOK_BAKE("b2.glb", "b2.glb"), 1);
    assert_int_equal(NOOK_BAKE("b2.gltf", "shared.glb", "--uv", "0"), 0);
    glb = nook_glb_open("shared.glb");
    assert_json(0, glb.json, "materials/0/occlusionTexture/index");
    assert_null(nook_json_at(glb.json, "materials/1"));
    nook_glb_close(&glb);
}

// The floor is a wall to the sky, so half open.
static void nook_test_vertex_colours_are_multiplied_by_their_shade(void **state) {
    (void)state;
    nook_save_gltf(
        "colored",
        "'scenes':[{'nodes':[0,1]}],'nodes':[{'name':'floor','mesh':0},{'mesh':1,'translation':[0,-"
        "1,0]}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'COLOR_0':6},'indices':1}]},"
        "{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}]");
    assert_int_equal(NOOK_RUN("bake", "colored.gltf", "-o", "colored.glb", "--vertices", "--object",
                              "floor", "--sky", "--up", "1,0,0"),
                     0);
    nook_glb glb = nook_glb_open("colored.glb");
    size_t count;
    const uint16_t *colors = nook_glb_array(&glb, "attributes/COLOR_0", &count);
    for (size_t i = 0; i < 4; i++) {
        const double open = 0.5, expected[4] = {open, open / 2, 0, 1};
        for (size_t j = 0; j < 4; j++)
            assert_true(fabs(colors[4 * i + j] / 65535.0 - expected[j]) < 0.02);
    }
    assert_null(nook_json_at(glb.json, "meshes/1/primitives/0/attributes/COLOR_0"));
    nook_glb_close(&glb);
}

// A triangle that faces +Y with all its weight on one bone, which turns it to face +Z. Its skin has
// no bind matrices, and another node has its bone's name.
static void nook_test_bones_place_a_mesh_from_a_data_uri(void **state) {
    (void)state;
    nook_save_json(
        "skinned.gltf",
        "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0,2,1]}],"
        "'nodes':[{'mesh':0,'skin':0},{'name':'hip','rotation':[0.7071068,0,0,0.7071068]},"
        "{'name':'hip'}],"
        "'skins':[{'joints':[1]}],'meshes':[{'primitives':["
        "{'attributes':{'POSITION':0,'TEXCOORD_0':1,'JOINTS_0':2,'WEIGHTS_0':3}}]}],"
        "'bufferViews':[{'buffer':0,'byteLength':120}],'accessors':["
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':36,'componentType':5126,'count':3,'type':'VEC2'},"
        "{'bufferView':0,'byteOffset':60,'componentType':5121,'count':3,'type':'VEC4'},"
        "{'bufferView':0,'byteOffset':72,'componentType':5126,'count':3,'type':'VEC4'}],"
        "'buffers':[{'byteLength':120,'uri':'data:application/octet-stream;base64,"
        "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAAAAAAAAAAAAAAAAAAAACAPwAAgD8AAAAA"
        "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/AAAAAAAAAAAAAAAA"
        "'}]}");
    assert_int_equal(NOOK_BAKE("skinned.gltf", "skinned.png", "--sky", "--up", "0,0,1"), 0);
    assert_int_equal(nook_png_texel("skinned.png", 4, 4), 255);
}

// A triangle that faces +Y, as signed shorts 8 bytes apart, with UVs in bytes on half of the map.
// Its normals, in signed bytes, face down.
static void nook_test_quantized_vertices_bake_as_floats_do(void **state) {
    (void)state;
    static const struct {
        int16_t positions[3][4];
        uint8_t uvs[3][4];
        int8_t normals[3][4];
    } data = {{{-9, 0, -9}, {-9, 0, 900}, {900, 0, -9}},
              {{0, 0}, {0, 255}, {255, 0}},
              {{0, -127, 0}, {0, -127, 0}, {0, -127, 0}}};
    nook_save_file("small.bin", &data, sizeof data);
    nook_save_json(
        "small.gltf",
        "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
        "'extensionsUsed':['KHR_mesh_quantization'],'extensionsRequired':['KHR_mesh_quantization'],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1,'NORMAL':2}}]}],"
        "'buffers':[{'byteLength':48,'uri':'small.bin'}],'bufferViews':["
        "{'buffer':0,'byteLength':24,'byteStride':8},"
        "{'buffer':0,'byteOffset':24,'byteLength':24,'byteStride':4}],'accessors':["
        "{'bufferView':0,'componentType':5122,'count':3,'type':'VEC3'},"
        "{'bufferView':1,'componentType':5121,'normalized':true,'count':3,'type':'VEC2'},"
        "{'bufferView':1,'byteOffset':12,'componentType':5120,'normalized':true,'count':3,"
        "'type':'VEC3'}]}");
    assert_int_equal(NOOK_BAKE("small.gltf", "small.png", "--sky", "--up", "0,-1,0", "--json"), 0);
    assert_true(fabs(nook_json_at(nook_printed_json(), "coverage")->valuedouble - 0.5) < 0.02);
    assert_int_equal(nook_png_texel("small.png", 4, 4), 255);

    assert_int_equal(NOOK_BAKE("small.gltf", "small.glb"), 0);
    nook_glb glb = nook_glb_open("small.glb");
    assert_json(5122, glb.json, "accessors/0/componentType");
    nook_glb_close(&glb);
}

// Its own copy of the material keeps the number by which the extension may know it.
static void nook_test_unused_items_and_variants_are_kept(void **state) {
    (void)state;
    nook_save_gltf(
        "kept",
        "'extensionsUsed':['EXT_unheard_of','KHR_materials_variants'],'scenes':[{'nodes':[0]}],'"
        "nodes':[{'mesh':0}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1,'material':2,"
        "'extensions':{'KHR_materials_variants':{'mappings':[{'material':0,'variants':[0]}]}}}]}],"
        "'materials':[{'name':'wet'},{'name':'spare'},{'name':'dry'}]");
    assert_int_equal(NOOK_BAKE("kept.gltf", "kept.glb"), 0);
    nook_glb glb = nook_glb_open("kept.glb");
    for (int i = 0; i < 3; i++) {
        assert_string_equal(nook_json_at(glb.json, "materials/%d/name", i)->valuestring,
                            ((const char *[]){"wet", "spare", "dry"})[i]);
        assert_int_equal(nook_json_at(glb.json, "materials/%d/occlusionTexture", i) != NULL,
                         i != 1);
    }
    assert_null(nook_json_at(glb.json, "materials/3"));
    assert_json(208, glb.json, "accessors/6/byteOffset");
    nook_glb_close(&glb);
}

static void assert_refused(const char *primitive, const char *cause) {
    char rest[256];
    snprintf(rest, sizeof rest,
             "'scenes':[{'nodes':[0]}],'nodes':[{'name':'rock','mesh':0}],'meshes':[{'primitives':["
             "%s]}]",
             primitive);
    nook_save_gltf("bad", rest);
    nook_assert_error(NOOK_BAKE("bad.gltf", "bad.glb"), 1, cause);
    assert_int_not_equal(access("bad.glb", F_OK), 0);
}

static void nook_test_bad_files_are_refused_by_name(void **state) {
    (void)state;
    assert_refused("{'attributes':{'POSITION':0,'TEXCOORD_0':2},'indices':4}",
                   "index that is out of range");
    assert_refused("{'attributes':{'POSITION':5,'TEXCOORD_0':2},'indices':1}", "object 'rock'");
    assert_said("NaN");
    assert_refused("{'attributes':{'POSITION':0},'mode':1}", "no triangles");
    assert_refused("{'attributes':{'POSITION':70}}", "accessor 70");
    assert_refused("{", "not a glTF 2 file");

    nook_save_gltf("bad", "'skins':[{}],'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0,'skin':0}],"
                          "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}]");
    nook_assert_error(NOOK_BAKE("bad.gltf", "bad.png"), 1, "no joints");

    nook_save_json("bad.gltf", "{'asset':{'version':'2.0'},'buffers':[{'byteLength':8}],"
                               "'extensionsRequired':['EXT_new_compression']}");
    nook_assert_error(NOOK_BAKE("bad.gltf", "bad.png"), 1, "needs EXT_new_compression");

    size_t size;
    char *glb = nook_read_file("b2.glb", &size);
    nook_save_file("short.glb", glb, size - 9);
    free(glb);
    nook_assert_error(NOOK_BAKE("short.glb", "bad.png"), 1, "cut short");
    assert_int_equal(remove("b2 data.bin"), 0);
    nook_assert_error(NOOK_BAKE("b2.gltf", "bad.png"), 1, "data.bin: No such file");
}

// Real files, if NOOK_TEST_DATA names a folder with these under meshes/.
static void nook_test_outside_models_bake_or_are_refused(void **state) {
    (void)state;
    const char *folder = getenv("NOOK_TEST_DATA");
    if (!folder) skip();
    const struct {
        const char *name;
        double coverage, overlap;
    } models[] = {{"gazebo.obj", 0.61, 0}, {"spot.obj", 0.49, 0}, {"greenman.glb", 0.64, 1}};
    char path[4096];
    for (size_t i = 0; i < 3; i++) {
        snprintf(path, sizeof path, "%s/meshes/%s", folder, models[i].name);
        assert_int_equal(NOOK_RUN("bake", path, "-o", "real.glb", "--size", "300", "--directions",
                                  "4", "--json", "--uv", "0"),
                         0);
        const cJSON *json = nook_printed_json();
        assert_true(fabs(nook_json_at(json, "coverage")->valuedouble - models[i].coverage) < 0.02);
        assert_true(fabs(nook_json_at(json, "overlap")->valuedouble - models[i].overlap) < 0.01);
    }
    snprintf(path, sizeof path, "%s/meshes/platform.glb", folder);
    nook_assert_error(NOOK_BAKE(path, "real.png"), 1, "next to no texels");
    assert_int_equal(NOOK_BAKE(path, "real.glb", "--size", "256"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_nodes_place_meshes_and_options_choose_among_them),
        cmocka_unit_test(nook_test_a_glb_keeps_its_materials_and_gains_the_map),
        cmocka_unit_test(nook_test_vertex_colours_are_multiplied_by_their_shade),
        cmocka_unit_test(nook_test_bones_place_a_mesh_from_a_data_uri),
        cmocka_unit_test(nook_test_quantized_vertices_bake_as_floats_do),
        cmocka_unit_test(nook_test_unused_items_and_variants_are_kept),
        cmocka_unit_test(nook_test_bad_files_are_refused_by_name),
        cmocka_unit_test(nook_test_outside_models_bake_or_are_refused),
    };
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
