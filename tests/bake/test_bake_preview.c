// nook render of a baked model, and nook bake on the GPU.
#include <stdio.h>

#include "files.h"

// The red of the picture's middle, and of a place near its top, looking down from under the lid.
static void look_at_floor(const char *model, const char *option, const char *value, int reds[2]) {
    assert_int_equal(NOOK_RUN("render", model, "-o", "view.png", "--size", "33,33", "--eye",
                              "0,0.9,0", "--pitch", "90", "--yaw", "0", "--fov", "150", option,
                              value),
                     0);
    int width, height, channels;
    uint8_t *pixels = stbi_load("view.png", &width, &height, &channels, 3);
    assert_non_null(pixels);
    reds[0] = pixels[3 * (16 * width + 16)];
    reds[1] = pixels[3 * 16];
    stbi_image_free(pixels);
}

// The clay's red is 0.8, which is 231 in sRGB, and 161 when 0.446 open.
static void nook_test_a_map_shades_its_model_from_a_file_or_a_material(void **state) {
    (void)state;
    nook_save_text("b2.obj", nook_b2_obj);
    assert_int_equal(NOOK_BAKE("b2.obj", "ao.png", "--device", "gpu", "--json"), 0);
    assert_non_null(nook_json_at(nook_printed_json(), "renderer"));
    assert_int_equal(NOOK_BAKE("b2.obj", "b2.glb"), 0);
    int reds[2];
    look_at_floor("b2.obj", "--map", "ao.png", reds);
    assert_in_range(reds[0], 155, 168);
    assert_in_range(reds[1], 222, 231);
    look_at_floor("b2.glb", "--samples", "1", reds);
    assert_in_range(reds[0], 155, 168);
    assert_in_range(reds[1], 222, 231);
}

static void nook_test_vertex_colours_shade_their_model(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("bake", "b2.obj", "-o", "half.glb", "--vertices", "--sky", "--up",
                              "1,0,0", "--distance", "0.5"),
                     0);
    int reds[2];
    look_at_floor("half.glb", "--samples", "1", reds);
    assert_in_range(reds[0], 166, 173);
}

// The floor's left half is the texture's opaque red, and its right half is cut out.
static void nook_test_a_model_shows_its_own_colours(void **state) {
    (void)state;
    nook_save_half_clear_image("half.tga");
    nook_save_gltf("red", "'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],'meshes':[{'primitives':[{"
                          "'attributes':{'POSITION':0,'TEXCOORD_0':2},'indices':1,'material':0}]}],"
                          "'materials':[{'alphaMode':'MASK','pbrMetallicRoughness':{'"
                          "baseColorFactor':[0.5,1,1,1],'baseColorTexture':{'index':0}}}],"
                          "'textures':[{'source':0,'sampler':0}],'samplers':[{'magFilter':9728}],'"
                          "images':[{'uri':'half.tga'}]");
    assert_int_equal(NOOK_RUN("render", "red.gltf", "-o", "view.png", "--size", "32,32", "--pitch",
                              "90", "--yaw", "0", "--background", "0,0,9"),
                     0);
    int width, height;
    uint8_t(*pixels)[3] = (void *)stbi_load("view.png", &width, &height, NULL, 3);
    assert_in_range(pixels[16 * width + 10][0], 186, 189);
    assert_int_equal(pixels[16 * width + 10][1], 0);
    assert_memory_equal(pixels[16 * width + 22], "\0\0\11", 3);
    stbi_image_free(pixels);
}

static void nook_test_a_bad_map_is_refused(void **state) {
    (void)state;
    nook_assert_error(NOOK_RUN("render", "b2.obj", "-o", "view.png", "--map", "b2.obj"), 1,
                      "not a PNG");
    assert_int_equal(NOOK_RUN("render", "sample.vox", "-o", "view.png", "--map", "ao.png"), 2);
}

static void nook_test_only_fixed_limits_refuse_a_picture(void **state) {
    (void)state;
    FILE *file = fopen("stack.obj", "w");
    fputs("v 0 0 0\nv 0 0 1\nv 1 0 0\n", file);
    for (int i = 0; i < 400; i++) fputs("f 1 2 3\n", file);
    fclose(file);
    assert_int_equal(NOOK_RUN("render", "stack.obj", "-o", "view.png", "--size", "33,33"), 0);

    // Nine maps, each only the header of a PNG of 16,384 pixels a side.
    const char *const arrays[][2] = {
        {"'meshes':[{'primitives':[", "{'attributes':{'POSITION':0},'indices':1,'material':"},
        {"]}],'materials':[", "{'occlusionTexture':{'index':"},
        {"],'textures':[", "{'source':"},
        {"],'images':[",
         "{'uri':'data:image/png;base64,"
         "iVBORw0KGgoAAAANSUhEUgAAQAAAAEAACAAAAAAAAAAAAAAAAUlEQVQAAAAAAA==','extras':"}};
    char rest[4096];
    file = fmemopen(rest, sizeof rest, "w");
    for (int array = 0; array < 4; array++)
        for (int i = 0; i < 9; i++)
            fprintf(file, "%s%s%d%s", i ? "," : arrays[array][0], arrays[array][1], i,
                    array == 1 ? "}}" : "}");
    fputs("],'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}]", file);
    fclose(file);
    nook_save_gltf("vast", rest);
    nook_assert_error(NOOK_RUN("render", "vast.gltf", "-o", "view.png"), 1, "2147483648 pixels");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_a_map_shades_its_model_from_a_file_or_a_material),
        cmocka_unit_test(nook_test_vertex_colours_shade_their_model),
        cmocka_unit_test(nook_test_a_model_shows_its_own_colours),
        cmocka_unit_test(nook_test_a_bad_map_is_refused),
        cmocka_unit_test(nook_test_only_fixed_limits_refuse_a_picture),
    };
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
