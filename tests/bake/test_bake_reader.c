// The ways in which a file may store its geometry. Each test stores a lid that reaches 1, at 1 over
// a floor, which leaves the floor's middle 114.
#include <meshoptimizer.h>
#include <stdio.h>

#include "files.h"

#define FLOOR "{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':2},'indices':1}]}"
#define SCENE(node, mesh)                                                                          \
    "'scenes':[{'nodes':[0,1]}],'nodes':[{'name':'floor','mesh':0},{'mesh':1" node                 \
    "}],'meshes':[" FLOOR "," mesh "]"

static const float lid[12] = {-1, 1, -1, -1, 1, 1, 1, 1, 1, 1, 1, -1};

// It bakes the output again, so the lid must also have been written whole.
static void assert_lid(const char *path) {
    for (int again = 0; again < 2; again++) {
        assert_int_equal(NOOK_BAKE(again ? "first.glb" : path, "out.glb", "--maps", "object"), 0);
        assert_shade(106, 124, 0, 0, 0.01);
        assert_int_equal(rename("out.glb", "first.glb"), 0);
    }
}

static void nook_test_strips_and_fans_are_triangles_that_face_one_way(void **state) {
    (void)state;
    static const uint8_t strip[4] = {0, 1, 3, 2};
    const char *const scenes[] = {
        SCENE(",'translation':[0,1,0]",
              "{'primitives':[{'attributes':{'POSITION':0},'indices':7,'mode':5}]}"),
        SCENE(",'translation':[0,1,0]", "{'primitives':[{'attributes':{'POSITION':0},'mode':3},{'"
                                        "attributes':{'POSITION':0},'mode':6}]}")};
    for (int i = 0; i < 2; i++) {
        nook_save_gltf_with(
            "mode", strip, sizeof strip,
            "{'bufferView':0,'byteOffset':256,'componentType':5121,'count':4,'type':'SCALAR'}",
            scenes[i]);
        assert_lid("mode.gltf");
        assert_int_equal(NOOK_BAKE("mode.gltf", "out.glb", "--sky"), 0);
        assert_shade(255, 255, 0.6, 1, 0.1);
        assert_shade(255, 255, -0.6, 1, 0.1);
    }
}

static void nook_test_sparse_accessors_and_default_morph_weights_move_vertices(void **state) {
    (void)state;
    static const struct {
        uint16_t places[4];
        float lifts[12];
    } data = {{0, 1, 2, 3}, {0, 4, 0, 0, 4, 0, 0, 4, 0, 0, 4, 0}};
    const char *sparse = "{'componentType':5126,'count':4,'type':'VEC3','sparse':{'count':4,"
                         "'indices':{'bufferView':0,'byteOffset':256,'componentType':5123},'values'"
                         ":{'bufferView':0,'byteOffset':264}}}";
#define MORPHED(weights)                                                                           \
    "{'weights':" weights ",'primitives':[{'attributes':{'POSITION':0},'indices':1,'targets':[{'"  \
    "POSITION':0},{'POSITION':7}]}]}"
    nook_save_gltf_with("morph", &data, sizeof data, sparse, SCENE("", MORPHED("[0,0.25]")));
    assert_lid("morph.gltf");
    nook_save_gltf_with("morph", &data, sizeof data, sparse,
                        SCENE(",'weights':[0,0.25]", MORPHED("[1,1]")));
    assert_lid("morph.gltf");
    nook_save_gltf_with("morph", &(uint16_t[28]){0, 1, 2, 4}, sizeof data, sparse,
                        SCENE("", MORPHED("[0,1]")));
    nook_assert_error(NOOK_BAKE("morph.gltf", "out.glb"), 1, "accessor 7, for POSITION");
}

static void nook_test_attribute_keys_come_in_any_order(void **state) {
    (void)state;
    nook_save_gltf("keys", SCENE(",'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,1,0,1]",
                                 "{'primitives':[{'indices':1,'attributes':{'COLOR_2':0,'TEXCOORD_"
                                 "1':2,'COLOR_0':6,'COLOR_1':0,'TEXCOORD_0':3,'POSITION':0}}]}"));
    assert_lid("keys.gltf");
    assert_int_equal(NOOK_RUN("bake", "first.glb", "-o", "out.glb", "--vertices"), 0);

    nook_glb glb = nook_glb_open("out.glb");
    size_t count;
    const uint16_t *colors = nook_glb_data(
        &glb, nook_json_at(glb.json, "meshes/1/primitives/0/attributes/COLOR_0")->valueint, &count);
    assert_memory_equal(colors, ((uint16_t[]){65535, 32768, 0, 65535}), 8);
    nook_glb_close(&glb);
}

// The UVs take a sixteenth of their integers' range, as packers leave them.
static void nook_test_a_texture_transform_places_the_map(void **state) {
    (void)state;
    static const uint16_t uvs[8] = {0, 0, 0, 4095, 4095, 4095, 4095, 0};
    nook_save_gltf_with(
        "packed", uvs, sizeof uvs,
        "{'bufferView':0,'byteOffset':256,'componentType':5123,'normalized':true,'count':4,'type':'"
        "VEC2'}",
        "'scenes':[{'nodes':[0,1]}],'nodes':[{'name':'floor','mesh':0,'scale':[4,1,4]},{'mesh':0,'"
        "translation':[0,1,0]}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':7},'indices':1,'"
        "material':0}]}],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'extensions':{'KHR_"
        "texture_transform':{'scale':[16,16]}}}}}],'textures':[{}]");
    assert_int_equal(NOOK_BAKE("packed.gltf", "packed.png", "--object", "floor"), 0);
    assert_in_range(nook_png_texel("packed.png", 16, 16), 106, 124);
    assert_int_equal(NOOK_BAKE("packed.gltf", "out.glb", "--object", "floor"), 0);
    assert_shade(106, 124, 0, 0, 0.01);
    assert_shade(255, 255, 0.5, 1, 0);
}

static void save_meshopt(const char *mode) {
    unsigned char bytes[1024] = {0};
    uint32_t filtered[12];
    meshopt_encodeFilterExp(filtered, 4, 12, 15, lid);
    meshopt_encodeVertexVersion(0);
    const size_t vertices = meshopt_encodeVertexBuffer(bytes, 512, filtered, 4, 12),
                 indices = meshopt_encodeIndexBuffer(bytes + 512, 512,
                                                     (const unsigned[]){0, 1, 2, 0, 2, 3}, 6);
    nook_save_file("meshopt.bin", bytes, sizeof bytes);
    char text[2048];
    snprintf(
        text, sizeof text,
        "{'asset':{'version':'2.0'},'extensionsRequired':['EXT_meshopt_compression'],'buffers':[{'"
        "uri':'meshopt.bin','byteLength':1024},{'byteLength':60}],"
        "'bufferViews':[{'buffer':1,'byteLength':48,'extensions':{'EXT_meshopt_compression':{'"
        "buffer':0,'byteLength':%zu,'byteStride':12,'count':4,'mode':'ATTRIBUTES','filter':'"
        "EXPONENTIAL'}}},"
        "{'buffer':1,'byteOffset':48,'byteLength':12,'extensions':{'EXT_meshopt_compression':{'"
        "buffer':0,'byteOffset':512,'byteLength':%zu,'byteStride':2,'count':6,'mode':'%s'}}}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},{'bufferView':"
        "1,'componentType':5123,'count':6,'type':'SCALAR'}],"
        "'scenes':[{'nodes':[0,1]}],'nodes':[{'mesh':0,'translation':[0,-1,0]},{'mesh':0}],'meshes'"
        ":[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}]}",
        vertices, indices, mode);
    nook_save_json("meshopt.gltf", text);
}

static void nook_test_meshopt_compression_is_undone(void **state) {
    (void)state;
    save_meshopt("TRIANGLES");
    assert_lid("meshopt.gltf");
    save_meshopt("INDICES");
    nook_assert_error(NOOK_BAKE("meshopt.gltf", "out.glb"), 1,
                      "EXT_meshopt_compression data is damaged");
}

// Draco's plainest form: its header, two triangles of four points, and then raw floats for the
// positions and raw bytes for the colours. A morph target beside it lifts the lid the last half.
static void nook_test_draco_is_undone_and_its_colours_take_the_shade(void **state) {
    (void)state;
    static const char head[] = "DRACO\2\2\1\0\0\0"
                               "\2\4\1"
                               "\0\1\2\0\2\3"
                               "\1\2"
                               "\0\11\3\0\0"
                               "\2\2\4\1\1"
                               "\0\0";
    char bytes[160] = {0};
    memcpy(bytes, head, sizeof head - 1);
    memcpy(bytes + sizeof head - 1, lid, sizeof lid);
    memset(bytes + sizeof head - 1 + sizeof lid, 102, 16);
    memcpy(bytes + 112, (float[12]){[1] = 1, [4] = 1, [7] = 1, [10] = 1}, 48);
    nook_save_file("draco.bin", bytes, sizeof bytes);
    nook_save_json("draco.gltf", "{'asset':{'version':'2.0'},'extensionsRequired':['KHR_draco_mesh_"
                                 "compression'],'buffers':[{'uri':'draco.bin','byteLength':160}],"
                                 "'bufferViews':[{'buffer':0,'byteLength':112},{'buffer':0,'"
                                 "byteOffset':112,'byteLength':48}],"
                                 "'accessors':[{'componentType':5126,'count':4,'type':'VEC3'},{'"
                                 "componentType':5125,'count':6,'type':'SCALAR'},"
                                 "{'componentType':5121,'normalized':true,'count':4,'type':'VEC4'},"
                                 "{'bufferView':1,'componentType':5126,'count':4,'type':'VEC3'}],"
                                 "'scenes':[{'nodes':[0,1]}],'nodes':[{'mesh':0,'translation':[0,-"
                                 "1,0]},{'mesh':0,'translation':[0,-0.5,0],'weights':[0.5]}],"
                                 "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'COLOR_0':2}"
                                 ",'indices':1,'targets':[{'POSITION':3}],"
                                 "'extensions':{'KHR_draco_mesh_compression':{'bufferView':0,'"
                                 "attributes':{'POSITION':0,'COLOR_0':1}}}}]}]}");
    assert_int_equal(NOOK_BAKE("draco.gltf", "out.glb"), 0);
    assert_shade(42, 50, 0, 0, 0.01);
    assert_int_equal(NOOK_RUN("bake", "draco.gltf", "-o", "out.glb", "--vertices"), 0);
    assert_shade(50, 75, 0, 0, 0.01);
    nook_glb glb = nook_glb_open("out.glb");
    assert_null(nook_json_at(glb.json, "meshes/0/primitives/0/extensions"));
    assert_null(nook_json_at(glb.json, "extensionsRequired"));
    nook_glb_close(&glb);
}

static void nook_test_an_fbx_file_is_read_in_metres(void **state) {
    (void)state;
    nook_save_json(
        "lid.fbx",
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXHeaderVersion: 1003\nFBXVersion: "
        "7400\n}\n"
        "GlobalSettings: {\nProperties70: {\nP: 'UnitScaleFactor', 'double', 'Number', '',1\n}\n}\n"
        "Objects: {\nGeometry: 1, 'Geometry::', 'Mesh' {\nVertices: *24 {\n"
        "a: "
        "-100,0,-100,-100,0,100,100,0,100,100,0,-100,-100,100,-100,-100,100,100,100,100,100,100,"
        "100,-100\n}\n"
        "PolygonVertexIndex: *8 {\na: 0,1,2,-4,4,5,6,-8\n}\n}\nModel: 2, 'Model::both', 'Mesh' "
        "{\nVersion: 232\n}\n}\n"
        "Connections: {\nC: 'OO',2,0\nC: 'OO',1,2\n}\n");
    assert_lid("lid.fbx");
    assert_in_range(lround(nook_shade_at("first.glb", 0.5, 1, 0)), 255, 255);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_strips_and_fans_are_triangles_that_face_one_way),
        cmocka_unit_test(nook_test_sparse_accessors_and_default_morph_weights_move_vertices),
        cmocka_unit_test(nook_test_attribute_keys_come_in_any_order),
        cmocka_unit_test(nook_test_a_texture_transform_places_the_map),
        cmocka_unit_test(nook_test_meshopt_compression_is_undone),
        cmocka_unit_test(nook_test_draco_is_undone_and_its_colours_take_the_shade),
        cmocka_unit_test(nook_test_an_fbx_file_is_read_in_metres),
    };
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
