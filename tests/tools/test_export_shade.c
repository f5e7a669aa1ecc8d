// Exports with an atlas or kernel AO, sampled as a viewer does and compared with the rules.
#include <stb_image.h>

#include "command.h"
#include "reference/mesh.h"
#include "support/random.h"

// The scene is one model in cells that cross chunks along x and z. Its y is the file's z.
enum { WIDTH = 20, HEIGHT = 6, DEPTH = 12 };
static const int scene_min[3] = {-WIDTH / 2, 0, -DEPTH / 2};
static const uint8_t palette[256][4] = {
    {255, 255, 255, 255}, {200, 30, 90, 255}, {20, 160, 240, 255}};
static nook_cells cells = {.size = {32, 32, 32}};
static size_t voxel_count;

static void save_scene(void) {
    static uint8_t voxels[WIDTH * HEIGHT * DEPTH][4];
    uint64_t seed = 7;
    for (int i = 0; i < WIDTH * HEIGHT * DEPTH; i++) {
        const int x = i % WIDTH, y = i / WIDTH % HEIGHT, z = i / WIDTH / HEIGHT;
        const bool is_room = y == 0 || z == 0 || (y == HEIGHT - 1 && x < 8);
        const int id = is_room ? 1 + (x > 14) : random_below(&seed, 12) ? 0 : 1 + i % 3;
        cells.ids[volume_index((int[]){x, y, z})] = (uint16_t)id;
        const uint8_t voxel[4] = {(uint8_t)x, (uint8_t)(DEPTH - 1 - z), (uint8_t)y, (uint8_t)id};
        if (id) memcpy(voxels[voxel_count++], voxel, 4);
    }
    static nook_vox_file file;
    nook_file_begin(&file, 150);
    nook_file_model(&file, WIDTH, DEPTH, HEIGHT, voxels, voxel_count);
    nook_file_chunk(&file, "RGBA", "b", sizeof palette, palette);
    nook_file_transform(&file, 0, "", 1, -1, "_t=0 0 3");
    nook_file_shape(&file, 1, 0);
    nook_save_file("room.vox", file.bytes, file.size);
}

// Sunlight comes from the library, whose own suites check it.
static void light_cells(void) {
    nook_world *world;
    const nook_box box = {{-3, -3, -3}, {35, 35, 35}};
    assert_ok(nook_world_create(&(nook_world_options){.light = true}, &world));
    assert_ok(nook_world_write(world, box, cells.ids));
    nook_lighter *lighter = nook_lighter_create(NULL);
    assert_ok(nook_light_update(lighter, world));
    assert_ok(nook_world_read_light(world, box, cells.light));
    nook_lighter_destroy(lighter);
    nook_world_destroy(world);
}

static int set_up(void **state) {
    if (nook_enter_scratch(state)) return -1;
    save_scene();
    light_cells();
    return 0;
}

typedef struct viewer {
    nook_glb glb;
    const float *positions, *normals, *uvs;
    const uint16_t *colors;
    const uint32_t *indices;
    size_t index_count;
    uint8_t *texels;
    int width, height;
} viewer;

// A file has either a texture or vertex colours.
static viewer open_viewer(const char *path, bool textured) {
    viewer view = {.glb = nook_glb_open(path)};
    view.positions = nook_glb_array(&view.glb, "attributes/POSITION", NULL);
    view.normals = nook_glb_array(&view.glb, "attributes/NORMAL", NULL);
    assert_int_equal(
        cJSON_GetArraySize(nook_json_at(view.glb.json, "meshes/0/primitives/0/attributes")), 3);
    view.indices = nook_glb_array(&view.glb, "indices", &view.index_count);
    if (textured) {
        view.uvs = nook_glb_array(&view.glb, "attributes/TEXCOORD_0", NULL);
        view.texels = nook_glb_texture(&view.glb, &view.width, &view.height);
    } else {
        view.colors = nook_glb_array(&view.glb, "attributes/COLOR_0", NULL);
    }
    return view;
}

static void close_viewer(viewer *view) {
    stbi_image_free(view->texels);
    nook_glb_close(&view->glb);
}

static double linear(uint8_t level) {
    return level <= 10 ? level / 255.0 / 12.92 : pow((level / 255.0 + 0.055) / 1.055, 2.4);
}

// Bilinear, and only inside the image.
static double sample(const viewer *view, double u, double v, int channel) {
    const double x = u * view->width - 0.5, y = v * view->height - 0.5;
    const int left = (int)floor(x), top = (int)floor(y);
    assert_true(left >= 0 && top >= 0 && left + 1 < view->width && top + 1 < view->height);
    double sum = 0;
    for (int row = top; row < top + 2; row++)
        for (int column = left; column < left + 2; column++)
            sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) *
                   linear(view->texels[3 * (row * view->width + column) + channel]);
    return sum;
}

// The rules' colour at a point, blended bilinearly between the corners of the unit face there that
// lies towards `inside`.
static double expected_color(const nook_mesh_options *options, const double at[3],
                             const double inside[3], const float normal[3], int channel) {
    const int axis = normal[0] != 0 ? 0 : normal[1] != 0 ? 1 : 2;
    int cell[3];
    double part[3];
    for (int i = 0; i < 3; i++) {
        cell[i] = (int)floor(at[i] + 1e-6 * (inside[i] - at[i]) - normal[i] / 2) - scene_min[i];
        part[i] = at[i] - scene_min[i] - cell[i];
    }
    nook_reference_face face;
    assert_true(
        nook_reference_face_of(&cells, options, cell, 2 * axis + (normal[axis] < 0), &face));
    const nook_brightness table = nook_brightness_default();
    const double s = part[(axis + 1) % 3], t = part[(axis + 2) % 3];
    double sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int *shade = face.shade[corner];
        const float light =
            options->lighting ? nook_light_brightness((float)shade[NOOK_SUN] / 255, 0, 0.5f) : 1;
        sum += (corner & 1 ? s : 1 - s) * (corner & 2 ? t : 1 - t) * light *
               nook_brightness_at(&table, (float)shade[NOOK_OCCLUSION] / 85);
    }
    return sum * linear(palette[face.texture - 1][channel]);
}

static void check_point(const viewer *view, const nook_mesh_options *options,
                        const uint32_t corners[3], const double weights[3], int channel) {
    double at[3] = {0}, middle[3] = {0}, uv[2] = {0}, color = 0;
    for (size_t j = 0; j < 3; j++) {
        const size_t vertex = corners[j];
        for (size_t i = 0; i < 3; i++) {
            at[i] += weights[j] * view->positions[3 * vertex + i];
            middle[i] += view->positions[3 * vertex + i] / 3.0;
        }
        for (size_t i = 0; view->uvs && i < 2; i++) uv[i] += weights[j] * view->uvs[2 * vertex + i];
        if (view->colors) color += weights[j] * view->colors[4 * vertex + (size_t)channel] / 65535;
    }
    const double shown = view->uvs ? sample(view, uv[0], uv[1], channel) : color;
    const double expected =
        expected_color(options, at, middle, &view->normals[3 * (size_t)corners[0]], channel);
    // Half a step of sRGB is at most 0.0045.
    if (fabs(shown - expected) > (view->uvs ? 0.005 : 1e-4))
        fail_msg("(%g,%g,%g) shows %g, not %g", at[0], at[1], at[2], shown, expected);
}

// Checks each triangle at its vertices, and with a texture on its edges and inside too.
static void check_export(const char *path, nook_mesh_options options) {
    static const double weights[][3] = {
        {1, 0, 0},         {0, 1, 0},       {0, 0, 1},         {0.375, 0.625, 0},
        {0, 0.125, 0.875}, {0.75, 0, 0.25}, {0.25, 0.25, 0.5}, {0.8125, 0.125, 0.0625}};
    viewer view = open_viewer(path, options.ao == NOOK_AO_ATLAS);
    assert_true(view.index_count > 1000);
    for (size_t i = 0; i < view.index_count; i += 3)
        for (size_t j = 0; j < (view.uvs ? 8 : 3); j++)
            check_point(&view, &options, &view.indices[i], weights[j], (int)((i / 3 + j) % 3));
    close_viewer(&view);
    const nook_surface surface = nook_surface_of_glb(path);
    assert_int_equal(surface.open_edges, 0);
    assert_true(surface.volume == (double)voxel_count);
}

static int count_quads(const char *ao) {
    assert_int_equal(NOOK_RUN("mesh", "room.vox", "--json", "--ao", ao), 0);
    return nook_json_at(nook_printed_json(), "quads")->valueint;
}

static void nook_test_every_mode_shows_the_shade_of_the_rules(void **state) {
    (void)state;
    const char *const names[] = {"--ao=atlas", "--ao=kernel3", "--ao=kernel5"};
    const nook_ao modes[] = {NOOK_AO_ATLAS, NOOK_AO_KERNEL3, NOOK_AO_KERNEL5};
    for (int i = 0; i < 6; i++) {
        const bool lit = i % 2;
        assert_int_equal(
            NOOK_RUN("mesh", "room.vox", "-o", "r.glb", names[i / 2], lit ? "--sun=0.5" : "-q"), 0);
        check_export("r.glb", (nook_mesh_options){.ao = modes[i / 2],
                                                  .lighting = lit ? NOOK_LIGHTING_SMOOTH
                                                                  : NOOK_LIGHTING_NONE});
    }
}

static void nook_test_an_atlas_merges_fully_and_is_filtered_without_mipmaps(void **state) {
    (void)state;
    const int fewest = count_quads("none");
    assert_true(count_quads("vertex") > fewest);
    assert_int_equal(
        NOOK_RUN("mesh", "room.vox", "-o", "a.glb", "--ao=atlas", "--light", "--fewest"), 0);
    assert_int_equal(nook_surface_of_glb("a.glb").triangles, 2 * fewest);
    viewer view = open_viewer("a.glb", true);
    assert_json(9729, view.glb.json, "samplers/0/minFilter"); // LINEAR.
    assert_json(9729, view.glb.json, "samplers/0/magFilter");
    assert_int_equal((view.width & (view.width - 1)) | (view.height & (view.height - 1)), 0);

    // Nearly a texel outside a quad, as multisampling may ask, is still its edge.
    for (size_t i = 0; i < view.index_count; i += 6) {
        double u = 0, v = 0;
        for (size_t j = i; j < i + 6; j++) {
            u = fmax(u, view.uvs[2 * (size_t)view.indices[j]]);
            v = fmax(v, view.uvs[2 * (size_t)view.indices[j] + 1]);
        }
        assert_true(fabs(sample(&view, u + 0.9 / view.width, v + 0.9 / view.height, 0) -
                         sample(&view, u, v, 0)) < 1e-6);
    }
    close_viewer(&view);
}

static void nook_test_an_obj_gets_the_same_atlas_beside_it(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("mesh", "room.vox", "-o", "a.glb", "--ao=atlas", "-j3"), 0);
    assert_int_equal(NOOK_RUN("mesh", "room.vox", "-o", "a.obj", "--ao=atlas", "-j1"), 0);
    assert_true(nook_file_contains("a.mtl", "map_Kd a.texture.png\n"));
    assert_int_equal(nook_surface_of_obj("a.obj").open_edges, 0);
    viewer view = open_viewer("a.glb", true);
    int width, height;
    uint8_t *texels = stbi_load("a.texture.png", &width, &height, NULL, 3);
    assert_true(width == view.width && height == view.height);
    assert_memory_equal(texels, view.texels, 3 * (size_t)width * (size_t)height);
    stbi_image_free(texels);

    char *text = nook_read_file("a.obj", NULL), *number = strstr(text, "\nvt ") + 4;
    assert_true(strtof(number, &number) == view.uvs[0]);
    assert_true(strtof(number, &number) == 1 - view.uvs[1]);
    free(text);
    close_viewer(&view);
}

static void nook_test_objects_share_one_atlas(void **state) {
    (void)state;
    assert_int_equal(
        NOOK_RUN("mesh", "sample.vox", "-o", "o.glb", "--ao=atlas", "--objects", "--opaque"), 0);
    assert_true(nook_surface_of_glb("o.glb").volume == NOOK_SAMPLE_VOXELS);
    viewer view = open_viewer("o.glb", true);
    assert_int_equal(cJSON_GetArraySize(nook_json_at(view.glb.json, "images")), 1);
    // The post's last part is its lamp, which is (255,255,102) and, alone, has no AO.
    const cJSON *lamp = nook_json_at(view.glb.json, "meshes/1/primitives");
    lamp = nook_json_at(lamp, "%d/attributes/TEXCOORD_0", cJSON_GetArraySize(lamp) - 1);
    const float *uv = nook_glb_data(&view.glb, lamp->valueint, NULL);
    assert_true(sample(&view, uv[0], uv[1], 2) == linear(102));
    assert_true(sample(&view, view.uvs[0], view.uvs[1], 2) == 1);
    close_viewer(&view);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_every_mode_shows_the_shade_of_the_rules),
        cmocka_unit_test(nook_test_an_atlas_merges_fully_and_is_filtered_without_mipmaps),
        cmocka_unit_test(nook_test_an_obj_gets_the_same_atlas_beside_it),
        cmocka_unit_test(nook_test_objects_share_one_atlas),
    };
    return cmocka_run_group_tests(tests, set_up, nook_leave_scratch);
}
