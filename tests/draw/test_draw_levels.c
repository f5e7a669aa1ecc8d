// Levels of detail, drawn: where they meet nothing shows through and nothing is darker, and a
// coarse chunk has the textures and the water of the land that it stands for.
#include <math.h>

#include "studio.h"
#include "support/random.h"

enum { STONE = 1, DIRT, SNOW, WATER, KINDS };
enum { SIDE = 256, HEIGHT = 96, BEDROCK = 16, PIXELS = 96, MOST_CHUNKS = 400 };

typedef struct land {
    nook_studio *studio;
    nook_block_table *blocks;
    nook_world *world;
    nook_levels *levels;
    nook_lod *lod;
    nook_drawn_chunk chunks[MOST_CHUNKS], chosen[MOST_CHUNKS];
    size_t count, chosen_count;
    nook_frame frame;
} land;

static land scene;

static void start_land(nook_studio *studio) {
    static const nook_block_box layer = {{0, 0, 0}, {1, .25f, 1}};
    const nook_block blocks[KINDS] = {
        [STONE] = {.textures = NOOK_TEXTURE(STONE)},
        [DIRT] = {.textures = NOOK_TEXTURE(DIRT)},
        [SNOW] = {NOOK_TEXTURE(SNOW), .shape = NOOK_SHAPE_BOXES, .boxes = &layer, .box_count = 1},
        [WATER] = {NOOK_TEXTURE(WATER), .layer = NOOK_LAYER_TRANSLUCENT}};
    scene.studio = studio;
    assert_ok(nook_block_table_create(blocks, KINDS, NULL, &scene.blocks));
    assert_ok(nook_world_create(
        &(nook_world_options){.halo = 3, .light = true, .blocks = scene.blocks}, &scene.world));
}

static void use_renderer(nook_renderer_options options) {
    nook_look looks[KINDS];
    for (int i = 0; i < KINDS; i++) looks[i] = (nook_look){.color = {255, 255, 255, 255}};
    looks[WATER] = (nook_look){.color = {0, 0, 255, 128}};
    options.looks = looks;
    options.look_count = KINDS;
    options.blocks = scene.blocks;
    nook_studio_use(scene.studio, &options);
}

static void fill(int x, int y, int z, int width, int height, uint16_t id) {
    assert_ok(nook_world_fill(scene.world,
                              (nook_box){{x, y, z}, {x + width, y + height, z + width}}, id));
}

// Cliffs and pits of every width, some with a shape on top that hides the ground under it.
static void make_rough_ground(uint64_t seed, bool tunnels) {
    for (int x = 0; x < SIDE; x++)
        for (int z = 0; z < SIDE; z++) {
            uint64_t random = 0;
            int height = BEDROCK;
            for (int scale = 5; scale >= 0; scale--) {
                random = seed << 40 |
                         (uint64_t)((scale << 20) + ((x + 5) >> scale << 10) + ((z + 11) >> scale));
                height += random_below(&random, 2 + 4 * scale);
            }
            fill(x, 0, z, 1, height, STONE);
            fill(x, height, z, 1, 1, (x / 8 + z / 8) % 2 ? SNOW : DIRT);
        }
    for (int i = 0; i < 900 && tunnels; i++) {
        const int width = 1 + random_below(&seed, 5), x = random_below(&seed, SIDE - 5),
                  z = random_below(&seed, SIDE - 5);
        fill(x, BEDROCK + random_below(&seed, 40), z, width, width, 0);
    }
}

static void make_levels(void) {
    nook_lighter *lighter = nook_lighter_create(NULL);
    assert_ok(nook_light_update(lighter, scene.world));
    nook_lighter_destroy(lighter);
    assert_ok(nook_levels_create(scene.world, 6, &scene.levels));
    assert_ok(nook_levels_update(scene.levels));
}

static void drop_meshes(void) {
    while (scene.count) nook_drawn_chunk_clear(&scene.chunks[--scene.count]);
    nook_lod_destroy(scene.lod);
    scene.lod = NULL;
}

static int end_land(void **state) {
    (void)state;
    drop_meshes();
    nook_levels_destroy(scene.levels);
    nook_world_destroy(scene.world);
    nook_block_table_destroy(scene.blocks);
    scene = (land){0};
    return 0;
}

// Returns NULL if there is no such chunk.
static nook_drawn_chunk *mesh_key(nook_lod_key key, nook_mesh_options options,
                                  nook_lod_sides *sides) {
    nook_snapshot *snapshot;
    if (nook_world_snapshot(nook_levels_world(scene.levels, key.level), key.chunk, &snapshot))
        return NULL;
    const nook_view view = nook_snapshot_view(snapshot);
    nook_mesh mesh;
    options.find_connected_sides = true;
    options.seam_sides = NOOK_ALL_SIDES;
    assert_ok(nook_mesh_chunk(scene.studio->mesher, &view, &options, &mesh));
    assert_true(scene.count < MOST_CHUNKS);
    nook_drawn_chunk *chunk = &scene.chunks[scene.count++];
    assert_ok(nook_drawn_chunk_set(chunk, &scene.studio->buffer, key, &mesh, &options));
    *sides = nook_lod_sides_of(&view, &mesh);
    nook_snapshot_release(snapshot);
    return chunk;
}

static nook_status paint(void *unused) {
    (void)unused;
    return nook_renderer_draw(scene.studio->renderer, &scene.frame, scene.chosen,
                              scene.chosen_count);
}

// AO darkens nothing, so that any shade in the picture is from light.
static void shoot(const nook_camera *camera) {
    nook_picture *picture = &scene.studio->picture;
    free(picture->pixels);
    *picture = (nook_picture){.width = camera->width, .height = camera->height};
    scene.frame = nook_camera_frame(camera);
    scene.frame.brightness = (nook_brightness){{1, 1, 1, 1}};
    assert_ok(nook_picture_draw(picture, paint, NULL));
}

// As a game does it: each chunk is meshed once, whatever levels its neighbours then take.
static void choose(const nook_camera *camera, nook_mesh_options options, uint8_t seam_sides) {
    const nook_lod_options view = {
        .detail_radius = 12, .view_distance = 380, .bounds = {{0, 0, 0}, {SIDE, HEIGHT, SIDE}}};
    if (!scene.lod) assert_ok(nook_lod_create(&view, &scene.lod));
    nook_lod_camera from = {.eye = {camera->eye[0], camera->eye[1], camera->eye[2]}};
    memcpy(from.view_projection, nook_camera_frame(camera).view_projection,
           sizeof from.view_projection);
    const nook_lod_draw *draws;
    for (bool wanted = true; wanted;) {
        assert_ok(nook_lod_choose(scene.lod, &from, &draws, &scene.chosen_count));
        nook_lod_key key;
        for (wanted = false; nook_lod_take_wanted(scene.lod, &key, 1); wanted = true) {
            nook_lod_sides sides;
            nook_drawn_chunk *chunk = mesh_key(key, options, &sides);
            assert_ok(nook_lod_put(scene.lod, key, chunk ? &sides : NULL, chunk, NULL));
        }
    }
    for (size_t i = 0; i < scene.chosen_count; i++) {
        scene.chosen[i] = *(const nook_drawn_chunk *)draws[i].mesh;
        scene.chosen[i].seam_sides = draws[i].seams & seam_sides;
    }
}

// A little above the ground, or high over it.
static nook_camera random_camera(uint64_t *random) {
    const int x = 8 + random_below(random, SIDE - 16), z = 8 + random_below(random, SIDE - 16);
    int y = HEIGHT;
    while (!nook_world_get(scene.world, (nook_cell){x, y - 1, z})) y--;
    nook_camera camera = {{x + 0.4, y + 1.3, z + 0.6},
                          .field_of_view = 60,
                          .near = 0.1,
                          .far = 500,
                          .width = PIXELS,
                          .height = PIXELS};
    camera.eye[1] += random_below(random, 60);
    camera.yaw = random_below(random, 3600) / 10.0;
    camera.pitch = 10 + random_below(random, 400) / 10.0;
    return camera;
}

// Whether a pixel's ray goes down into the bedrock, which is solid at every level that is drawn.
static bool must_hit(const nook_camera *camera, int x, int y) {
    double ray[3];
    nook_pixel_ray(camera, x + 0.5, y + 0.5, ray);
    const double way = (BEDROCK - 1 - camera->eye[1]) / ray[1];
    return ray[1] < 0 && fabs(camera->eye[0] + way * ray[0] - SIDE / 2.0) < SIDE / 2.0 - 1 &&
           fabs(camera->eye[2] + way * ray[2] - SIDE / 2.0) < SIDE / 2.0 - 1;
}

typedef struct survey {
    int ground, sky, dark; // Pixels.
    unsigned levels;
} survey;

static survey look_around(uint64_t seed, int cameras, nook_mesh_options options,
                          uint8_t seam_sides) {
    survey seen = {0};
    for (int i = 0; i < cameras; i++) {
        const nook_camera camera = random_camera(&seed);
        choose(&camera, options, seam_sides);
        shoot(&camera);
        for (size_t k = 0; k < scene.chosen_count; k++) seen.levels |= 1u << scene.chosen[k].level;
        for (int y = 0; y < PIXELS; y++)
            for (int x = 0; x < PIXELS; x++) {
                if (!must_hit(&camera, x, y)) continue;
                const uint8_t *pixel = pixel_at(scene.studio, x, y);
                seen.ground++;
                seen.sky += pixel[3] == 0;
                seen.dark += pixel[3] != 0 && pixel[0] < 250;
            }
    }
    drop_meshes();
    return seen;
}

static void test_no_sky_shows_through_the_ground(void **state) {
    start_land(*state);
    make_rough_ground(1, true);
    make_levels();
    use_renderer((nook_renderer_options){0});
    const nook_mesh_options options = {.format = NOOK_FORMAT_RECORDS};
    assert_true(look_around(2, 20, options, 0).sky > 100); // These cameras do see open seams.
    const survey seen = look_around(2, NOOK_CASES(400), options, NOOK_ALL_SIDES);
    assert_true(seen.ground > NOOK_CASES(400) * PIXELS * PIXELS / 4);
    assert_int_equal(seen.levels, 7);
    assert_int_equal(seen.sky, 0);
}

// With no overhang, the sun is full on every face.
static void test_no_seam_is_dark_in_any_mode_or_way_of_drawing(void **state) {
    start_land(*state);
    make_rough_ground(3, false);
    make_levels();
    for (nook_ao ao = 0; ao < NOOK_AO_COUNT; ao++) {
        use_renderer((nook_renderer_options){
            .instanced = ao % 3 == 1, .dialect = NOOK_GLSL_ES_300, .single_draws = ao % 3 == 2});
        const nook_mesh_options options = {
            .format = (nook_format)(ao % 2), ao, .lighting = NOOK_LIGHTING_SMOOTH};
        const survey seen = look_around(ao, NOOK_CASES(12), options, NOOK_ALL_SIDES);
        assert_int_equal(seen.sky, 0);
        assert_int_equal(seen.dark, 0);
    }
}

// A wall, or a gap between two heights, would change how much water a pixel has in front of it.
static void test_a_sea_is_one_sheet_across_levels(void **state) {
    start_land(*state);
    fill(0, 0, 0, SIDE, BEDROCK, STONE);
    fill(0, BEDROCK, 0, SIDE, 21, WATER);
    make_levels();
    use_renderer((nook_renderer_options){0});
    uint64_t random = 5;
    int unlike = 0, pixels = 0;
    for (int i = 0; i < NOOK_CASES(20); i++) {
        const nook_camera camera = random_camera(&random);
        choose(&camera, (nook_mesh_options){0}, NOOK_ALL_SIDES);
        shoot(&camera);
        for (int y = 0; y < PIXELS; y++)
            for (int x = 0; x < PIXELS; x++) {
                if (!must_hit(&camera, x, y)) continue;
                unlike += abs(pixel_at(scene.studio, x, y)[0] - nook_to_level(127 / 255.0)) > 1;
                pixels++;
            }
    }
    // Water does not grow, so a T-junction between two levels may leave a pinhole in it.
    assert_true(unlike <= pixels / 10000);
}

static void test_every_level_has_the_same_textures_and_water(void **state) {
    static const uint8_t checks[4][4] = {
        {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 255, 0, 255}, {255, 0, 0, 255}};
    static uint8_t fine[256 * 256 * 4];
    start_land(*state);
    fill(-32, -16, -16, 16, 8, STONE);
    fill(-32, -8, -16, 16, 5, WATER);
    make_levels();
    const nook_camera camera = nook_camera_around((double[]){-24, -8, -8}, 31, 23, 28, 256);
    for (int form = 0; form < 8; form++) {
        use_renderer((nook_renderer_options){
            .images = {checks[0], 2, 1}, .instanced = form == 5, .single_draws = form == 6});
        const nook_mesh_options options = {.format = (nook_format)(form / 4)};
        scene.chosen[0] =
            *mesh_key((nook_lod_key){{-1, -1, -1}, form % 4}, options, &(nook_lod_sides){0});
        scene.chosen_count = 1;
        shoot(&camera);
        const uint8_t *pixels = scene.studio->picture.pixels;
        if (form == 0) memcpy(fine, pixels, sizeof fine);
        int unlike = 0;
        for (size_t i = 0; i < sizeof fine; i++) unlike += abs(fine[i] - pixels[i]) > 40;
        assert_in_range(unlike, 0, sizeof fine / 500); // On the edges of texels.
    }
}

// Blocks come and go at random. None overlaps another, and all the room comes back as one.
static void test_the_shared_buffer_hands_out_each_byte_once(void **state) {
    (void)state;
    nook_mesh_buffer buffer = {0};
    nook_buffer_block blocks[64] = {{0}};
    uint64_t random = 6;
    for (int step = 0; step < 2000; step++) {
        nook_buffer_block *block = &blocks[random_below(&random, 64)];
        nook_mesh_buffer_give_back(*block);
        assert_ok(nook_mesh_buffer_take(&buffer, 1 + (size_t)random_below(&random, 99999), block));
        assert_true(block->start % 16 == 0 && block->start + block->size <= buffer.size);
        for (const nook_buffer_block *other = blocks; other < blocks + 64; other++)
            assert_true(other == block || other->start >= block->start + block->size ||
                        other->start + other->size <= block->start);
    }
    for (int i = 0; i < 64; i++) nook_mesh_buffer_give_back(blocks[i]);
    assert_true(buffer.gap_count == 1 && buffer.gaps[0].size == buffer.size);
    assert_true(buffer.size < 8 << 20);
    nook_mesh_buffer_release(&buffer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(test_no_sky_shows_through_the_ground, end_land),
        cmocka_unit_test_teardown(test_no_seam_is_dark_in_any_mode_or_way_of_drawing, end_land),
        cmocka_unit_test_teardown(test_a_sea_is_one_sheet_across_levels, end_land),
        cmocka_unit_test_teardown(test_every_level_has_the_same_textures_and_water, end_land),
        cmocka_unit_test(test_the_shared_buffer_hands_out_each_byte_once)};
    return cmocka_run_group_tests(tests, nook_studio_open, nook_studio_close);
}
