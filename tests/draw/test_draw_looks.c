// Textures, tint, layers and the frame's settings, on a cube of 2^3 cells.
#include <math.h>

#include "studio.h"

enum { PIXELS = 8, RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff, WHITE = 0xffffff };

// A white image, then one with a colour in each quarter, whose last is nearly clear.
static const uint8_t images[2][4][4] = {
    {{255, 255, 255, 255}, {255, 255, 255, 255}, {255, 255, 255, 255}, {255, 255, 255, 255}},
    {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 100}}};

static const nook_chunk_key home = {0};

static int color_at(const nook_studio *studio, int x, int y) {
    const uint8_t *pixel = pixel_at(studio, x, y);
    return pixel[0] << 16 | pixel[1] << 8 | pixel[2];
}

static void assert_linear(const uint8_t *pixel, double red, double green, double blue) {
    const double wanted[3] = {red, green, blue};
    for (int i = 0; i < 3; i++) assert_in_range(pixel[i] + 2 - nook_to_level(wanted[i]), 0, 4);
}

static void use_look(nook_studio *studio, nook_look look) {
    const nook_look looks[2] = {look, look};
    nook_studio_use(studio, &(nook_renderer_options){looks, 2, .images = {images[0][0], 2, 2},
                                                     .tint = {images[1][0], 2, 1}});
}

static void mesh_cube(nook_studio *studio, nook_chunk_key key, nook_block block, bool dark) {
    static const uint8_t no_light[4 * 4 * 4];
    uint16_t padded[4][4][4] = {{{0}}};
    for (int i = 0; i < 8; i++) padded[1 + i / 4][1 + i / 2 % 2][1 + i % 2] = 1;
    nook_block_table *table;
    assert_ok(nook_block_table_create((nook_block[]){block, block}, 2, NULL, &table));
    const nook_view view = nook_view_padded(padded, no_light, 2, 2, 1);
    const nook_mesh_options options = {table, NOOK_FORMAT_RECORDS,
                                       .lighting = dark ? NOOK_LIGHTING_SMOOTH : 0};
    nook_studio_mesh(studio, key, &view, &options);
    nook_block_table_destroy(table);
}

// The face fills the picture.
static nook_camera facing(nook_face face) {
    static const double angles[][2] = {{90, 0}, {-90, 0}, {0, 90}, {0, -90}, {0, 0}, {180, 0}};
    double middle[3] = {1, 1, 1};
    middle[face / 2] = face & 1 ? 0 : 2;
    return nook_camera_around(middle, angles[face][0], angles[face][1], 2, PIXELS);
}

static void test_images_tile_upright_on_every_side_unless_turned(void **state) {
    const struct {
        uint8_t flags;
        int quarters[4];
    } cases[] = {{0, {RED, GREEN, BLUE, WHITE}},
                 {NOOK_LOOK_TURN_90, {BLUE, RED, WHITE, GREEN}},
                 {NOOK_LOOK_TURN_180, {WHITE, BLUE, GREEN, RED}},
                 {NOOK_LOOK_TURN_90 | NOOK_LOOK_TURN_180, {GREEN, WHITE, RED, BLUE}},
                 {NOOK_LOOK_MIRROR, {GREEN, RED, WHITE, BLUE}},
                 {NOOK_LOOK_MIRROR | NOOK_LOOK_TURN_90, {WHITE, GREEN, BLUE, RED}}};
    mesh_cube(*state, home, (nook_block){0}, false);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        use_look(*state, (nook_look){{255, 255, 255, 255}, .image = 1, .flags = cases[i].flags});
        for (nook_face face = 0; face < NOOK_FACE_COUNT; face++) {
            const nook_camera camera = facing(face);
            nook_studio_shoot(*state, &camera, NULL);
            for (int y = 0; y < PIXELS; y++)
                for (int x = 0; x < PIXELS; x++)
                    assert_int_equal(color_at(*state, x, y),
                                     cases[i].quarters[x / 2 % 2 + y / 2 % 2 * 2]);
        }
    }
}

static void test_high_texture_ids_find_their_looks(void **state) {
    static nook_look looks[65536] = {
        [300] = {.color = {255, 0, 0}}, [65535] = {.color = {0, 0, 255}}};
    nook_studio_use(*state, &(nook_renderer_options){looks, .look_count = 65536});
    mesh_cube(*state, home, (nook_block){.textures = NOOK_TEXTURES(300, 65535, 0)}, false);
    const nook_camera top = facing(NOOK_FACE_POS_Y), side = facing(NOOK_FACE_NEG_X);
    nook_studio_shoot(*state, &top, NULL);
    assert_int_equal(color_at(*state, 3, 3), RED);
    nook_studio_shoot(*state, &side, NULL);
    assert_int_equal(color_at(*state, 3, 3), BLUE);
}

// The map is two texels of 32 cells each way, and the cube's middle is one cell past a texel's
// edge.
static void test_tint_follows_the_world_however_far_out(void **state) {
    use_look(*state, (nook_look){{255, 255, 255, 255}, .flags = NOOK_LOOK_TINT});
    const nook_chunk_key keys[] = {{0, 0, 0}, {-1, 5, 0}, {30000001, 0, -30000001}};
    for (int i = 0; i < 3; i++) {
        mesh_cube(*state, keys[i], (nook_block){0}, false);
        const nook_cell origin = nook_chunk_box(keys[i]).min;
        const double middle[3] = {origin.x + 1.9, origin.y + 2.0, origin.z + 1.9};
        const nook_camera camera = nook_camera_around(middle, 0, 90, 0.1, 1);
        nook_frame frame = nook_camera_frame(&camera);
        frame.tint_period = 64;
        nook_studio_shoot(*state, &camera, &frame);
        const double own = 0.5 + 1.9 / 32; // The share of the texel that the chunk lies in.
        const double right = keys[i].x % 2 ? own : 1 - own, down = keys[i].z % 2 ? own : 1 - own;
        assert_linear(pixel_at(*state, 0, 0), (1 - right) * (1 - down) + right * down, right, down);
    }
}

// Each map is plain. The cube lies at their edges, where they must not run into each other.
static void test_a_look_chooses_its_tint_map(void **state) {
    uint8_t maps[7][4][4];
    for (int i = 0; i < 7 * 16; i++) maps[i / 16][i / 4 % 4][i % 4] = (uint8_t)(30 + i / 16 * 35);
    mesh_cube(*state, home, (nook_block){0}, false);
    const nook_camera camera = facing(NOOK_FACE_POS_Y);
    for (int map = 0; map < 7; map++) {
        const nook_look look = {{255, 255, 255, 255}, .flags = (uint8_t)NOOK_LOOK_TINT_MAP(map)};
        nook_studio_use(*state, &(nook_renderer_options){&look, 1, .tint = {maps[0][0], 2, 7}});
        nook_studio_shoot(*state, &camera, NULL);
        assert_in_range(pixel_at(*state, 3, 3)[0], 29 + map * 35, 31 + map * 35);
    }
}

static void test_only_an_overlay_is_tinted(void **state) {
    const nook_look look = {{255, 255, 255, 255}, .flags = NOOK_LOOK_TINT | NOOK_LOOK_OVERLAY};
    nook_studio_use(
        *state, &(nook_renderer_options){
                    &look, 1, {images[0][0], 2, 2}, .tint = {(uint8_t[]){0, 255, 0, 255}, 1, 1}});
    mesh_cube(*state, home, (nook_block){0}, false);
    const nook_camera camera = facing(NOOK_FACE_POS_X);
    nook_studio_shoot(*state, &camera, NULL);
    assert_int_equal(color_at(*state, 0, 0), 0);
    assert_int_equal(color_at(*state, 2, 0), GREEN);
    assert_linear(pixel_at(*state, 2, 2), 155 / 255.0, 1, 155 / 255.0);
}

static void test_a_cutout_drops_what_is_under_half_solid(void **state) {
    use_look(*state, (nook_look){{255, 255, 255, 255}, .image = 1});
    mesh_cube(*state, home, (nook_block){.layer = NOOK_LAYER_CUTOUT, .hide_group = 1}, false);
    const nook_camera camera = facing(NOOK_FACE_POS_Z);
    nook_studio_shoot(*state, &camera, NULL);
    for (int y = 0; y < PIXELS; y++)
        for (int x = 0; x < PIXELS; x++)
            assert_int_equal(pixel_at(*state, x, y)[3], x & y & 2 ? 0 : 255);
}

// Along x: red and green glass in one chunk, and blue glass in the next.
static void test_glass_blends_from_back_to_front(void **state) {
    nook_studio *studio = *state;
    nook_block blocks[4] = {0};
    nook_look looks[4] = {0};
    for (uint16_t id = 1; id < 4; id++) {
        blocks[id] = (nook_block){NOOK_TEXTURE(id), .layer = NOOK_LAYER_TRANSLUCENT};
        looks[id].color[id - 1] = 255;
        looks[id].color[3] = 128;
    }
    nook_block_table *table;
    assert_ok(nook_block_table_create(blocks, 4, NULL, &table));
    nook_studio_use(studio, &(nook_renderer_options){looks, .look_count = 4});
    const nook_view blue = nook_view_dense((uint16_t[]){3}, NULL, 2, 1, NULL);
    const nook_view others = nook_view_dense((uint16_t[8]){1, 2}, NULL, 2, 2, NULL);
    nook_studio_mesh(studio, (nook_chunk_key){1, 0, 0}, &blue,
                     &(nook_mesh_options){.blocks = table});
    studio->chunks[1] = studio->chunks[0];
    studio->chunks[0] = (nook_drawn_chunk){0};
    nook_studio_mesh(studio, home, &others, &(nook_mesh_options){.blocks = table});

    for (int side = -1; side <= 1; side += 2) {
        const nook_camera camera =
            nook_camera_around((double[]){16, 0.4, 0.6}, 90 * side, 0, 20, 1);
        nook_frame frame = nook_camera_frame(&camera);
        nook_studio_shoot(studio, &camera, &frame);
        // Shares of 1/2, 1/4 and 1/8, over the 7/8 that they cover.
        assert_linear(pixel_at(studio, 0, 0), (side < 0 ? 4 : 1) / 7.0, 2 / 7.0,
                      (side < 0 ? 1 : 4) / 7.0);
        assert_in_range(pixel_at(studio, 0, 0)[3], 222, 225);
    }
    nook_drawn_chunk_clear(&studio->chunks[1]);
    nook_block_table_destroy(table);
}

static void test_glow_sides_and_fog_apply(void **state) {
    use_look(*state, (nook_look){{255, 255, 255, 255}, .glow = 204});
    mesh_cube(*state, home, (nook_block){0}, true);
    const float sides[4] = {0.2f, 0.9f, 0.5f, 0.1f};
    const int side_of_face[] = {0, 0, 1, 3, 2, 2};
    for (nook_face face = 0; face < NOOK_FACE_COUNT; face++) {
        nook_camera camera = facing(face);
        camera.width = camera.height = 1;
        nook_frame frame = nook_camera_frame(&camera);
        memcpy(frame.side_brightness, sides, sizeof sides);
        frame.fog_color[0] = 1;
        frame.fog_distance = 4; // The face is at 3, half way from where fog starts.
        nook_studio_shoot(*state, &camera, &frame);
        const double left = 0.5 * 0.8 * sides[side_of_face[face]];
        assert_linear(pixel_at(*state, 0, 0), left + 0.5, left, left);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_images_tile_upright_on_every_side_unless_turned),
        cmocka_unit_test(test_high_texture_ids_find_their_looks),
        cmocka_unit_test(test_tint_follows_the_world_however_far_out),
        cmocka_unit_test(test_a_look_chooses_its_tint_map),
        cmocka_unit_test(test_only_an_overlay_is_tinted),
        cmocka_unit_test(test_a_cutout_drops_what_is_under_half_solid),
        cmocka_unit_test(test_glass_blends_from_back_to_front),
        cmocka_unit_test(test_glow_sides_and_fog_apply)};
    return cmocka_run_group_tests(tests, nook_studio_open, nook_studio_close);
}
