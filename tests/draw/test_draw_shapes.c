// The pixels of shapes and fluids, against rays traced in C through nook_shape_unpack()'s quads.
#include <math.h>

#include "base/point3.h"
#include "studio.h"
#include "support/random.h"

enum { STONE = 1, GLASS, PANE, PLANT, FENCE, RAMP, WET_SLAB, STAIRS, WATER = STAIRS + 4 };
enum { KINDS = WATER + 8, SIZE = 4, SIDE = SIZE + 2 * NOOK_MAX_HALO, PIXELS = 112, MOST = 2048 };

static const uint8_t image[4][4] = {
    {255, 90, 90, 255}, {90, 255, 90, 255}, {90, 90, 255, 255}, {255, 255, 255, 100}};
static const nook_block_box steps[] = {{{0, 0, 0}, {1, .5f, 1}}, {{.5f, .5f, 0}, {1, 1, 1}}};
static const nook_block_box post = {{.375f, 0, .375f}, {.625f, 1, .625f}};
static const nook_block_box bar = {{.625f, .5f, .4375f}, {1, .75f, .5625f}};
static const nook_block_box pane = {{0, 0, .4375f}, {1, 1, .5625f}};
// A bent slope, and a triangle.
static const nook_block_quad ramp[] = {{{{0, .1f, 1}, {1, .4f, 1}, {1, .7f, 0}, {0, .9f, 0}},
                                        {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
                                        RAMP,
                                        0,
                                        false},
                                       {{{0, 0, .9f}, {1, 0, .8f}, {.5f, 1, .9f}, {.5f, 1, .9f}},
                                        {{0, 1}, {1, 1}, {.5f, 0}, {.5f, 0}},
                                        RAMP,
                                        0,
                                        true}};

static nook_block blocks[KINDS] = {
    [GLASS] = {.layer = NOOK_LAYER_TRANSLUCENT},
    [PANE] = {.layer = NOOK_LAYER_TRANSLUCENT, NOOK_SHAPE_BOXES, .boxes = &pane, 1},
    [PLANT] = {.layer = NOOK_LAYER_CUTOUT, NOOK_SHAPE_CROSS},
    [FENCE] = {.shape = NOOK_SHAPE_BOXES, .connect_group = 1, .boxes = &post, 1, &bar, 1},
    [RAMP] = {.shape = NOOK_SHAPE_QUADS, .quads = ramp, 2},
    [WET_SLAB] = {.shape = NOOK_SHAPE_BOXES, .fluid = WATER, .boxes = steps, 1}};
static nook_look looks[KINDS];
static nook_block_table *table;
static uint16_t ids[SIDE][SIDE][SIDE];
static uint8_t light[SIDE][SIDE][SIDE];
static uint16_t colored_light[SIDE * SIDE * SIDE];
static uint32_t colors[SIZE * SIZE * SIZE];
static bool with_lamps, with_colors;

static uint16_t *cell(int x, int y, int z) {
    return &ids[z + NOOK_MAX_HALO][y + NOOK_MAX_HALO][x + NOOK_MAX_HALO];
}

static int setup(void **state) {
    uint64_t random = 3;
    const nook_block stairs = {.shape = NOOK_SHAPE_BOXES, .boxes = steps, 2};
    for (int i = 0; i < 4; i++)
        blocks[STAIRS + i] = nook_block_turn(stairs, (nook_face)(i % 3 * 2), i);
    for (int i = 0; i < 8; i++)
        blocks[WATER + i] = (nook_block){.layer = NOOK_LAYER_TRANSLUCENT,
                                         NOOK_SHAPE_FLUID,
                                         .hide_group = 1,
                                         .level = (uint8_t)(8 - i)};
    for (int id = 0; id < KINDS; id++) {
        for (int face = 0; face < NOOK_FACE_COUNT; face++) blocks[id].textures[face] = (uint16_t)id;
        for (int i = 0; i < 4; i++)
            looks[id].color[i] = (uint8_t)(140 + random_below(&random, 100));
    }
    looks[GLASS].flags = looks[PANE].flags = NOOK_LOOK_ONE_SIDED;
    return nook_block_table_create(blocks, KINDS, NULL, &table) || nook_studio_open(state);
}

static int teardown(void **state) {
    nook_block_table_destroy(table);
    return nook_studio_close(state);
}

static void use_renderer(nook_studio *studio, bool instanced, nook_dialect dialect) {
    nook_studio_use(studio, &(nook_renderer_options){looks,
                                                     KINDS,
                                                     {image[0], 2, 1},
                                                     .blocks = table,
                                                     .instanced = instanced,
                                                     .dialect = dialect});
}

static nook_mesh mesh_cells(nook_studio *studio, nook_mesh_options options) {
    nook_view view = nook_view_padded(ids, &light[0][0][0], 2, SIZE, NOOK_MAX_HALO);
    if (with_lamps) view = nook_view_with_colored_light(view, colored_light);
    view.colors = with_colors ? colors : NULL;
    memcpy(view.color_stride, (ptrdiff_t[]){4, 4 * SIZE, 4 * SIZE * SIZE},
           sizeof view.color_stride);
    options.blocks = table;
    return nook_studio_mesh(studio, (nook_chunk_key){0}, &view, &options);
}

// Shapes first, then cubes.
static nook_shape_corners quads[MOST];
static size_t quad_count, shape_count;

static void add_cube(const nook_mesh *mesh, size_t number) {
    const nook_quad quad = nook_quad_unpack(mesh->records[number]);
    nook_shape_corners *to = &quads[quad_count++];
    *to = (nook_shape_corners){.face = quad.face, .texture = quad.texture};
    to->color = mesh->colors ? mesh->colors[number] : UINT32_MAX;
    to->normal[quad.face / 2] = quad.face & 1 ? -1 : 1;
    for (int i = 0; i < 4; i++) {
        const nook_vertex vertex = nook_quad_vertex(&quad, i);
        const float x = vertex.position[0], y = vertex.position[1], z = vertex.position[2];
        const float uvs[][2] = {{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}};
        memcpy(to->positions[i], (float[]){x, y, z}, sizeof to->positions[i]);
        memcpy(to->uvs[i], uvs[quad.face], sizeof to->uvs[i]);
        to->occlusion[i] = (uint8_t)(85 * vertex.occlusion);
        const size_t at = 4 * number + (size_t)nook_quad_corner(&quad, i);
        if (mesh->light) to->light[i] = mesh->light[at];
        const uint8_t white = to->light[i].emissive;
        to->lamps[i] = mesh->lamps ? mesh->lamps[at] : (nook_lamp_light){white, white, white, 0};
    }
}

typedef struct sample {
    double distance, color[4];
    uint32_t what; // A hash of the quads and texels that show.
    bool has_cube;
    bool folded; // A bent quad shows a front and a back. The shader draws only one of them.
} sample;

typedef struct scene {
    nook_camera camera;
    nook_frame frame;
    bool lit;
} scene;

// One triangle of a quad: 0,1,2 or 0,2,3. A miss is infinitely far.
static sample hit_triangle(const scene *in, point3 ray, size_t number, int half) {
    const nook_shape_corners *quad = &quads[number];
    const sample miss = {.distance = INFINITY};
    const int corners[3] = {0, 1 + half, 2 + half};
    const point3 eye = {in->camera.eye[0], in->camera.eye[1], in->camera.eye[2]};
    point3 at[3];
    double weights[3], sum = 0;
    for (int i = 0; i < 3; i++) at[i] = point_sub(point_load(quad->positions[corners[i]]), eye);
    for (int i = 0; i < 3; i++)
        sum += weights[i] = point_dot(ray, point_cross(at[(i + 1) % 3], at[(i + 2) % 3]));
    if (weights[0] * sum < 0 || weights[1] * sum < 0 || weights[2] * sum < 0 || fabs(sum) < 1e-12)
        return miss;

    const nook_look look = looks[quad->texture];
    const nook_layer layer = blocks[quad->texture].layer;
    const bool blends = layer == NOOK_LAYER_TRANSLUCENT, behind = sum > 0;
    const bool surface = quad->face == NOOK_FACE_POS_Y && !(look.flags & NOOK_LOOK_ONE_SIDED);
    if (behind && !(quad->flags & NOOK_TEMPLATE_TWO_SIDED) &&
        !(blends && (surface || in->frame.submerged)))
        return miss;
    const bool upright = quad->face / 2 != 1;
    double uv[2] = {-quad->flow[0] * in->frame.time,
                    (upright ? quad->flow[1] : -quad->flow[2]) * in->frame.time};
    double shade = 0, sun = 0, lamp[3] = {0}, distance = 0;
    for (int i = 0; i < 3; i++) {
        const int k = corners[i];
        const double weight = weights[i] / sum;
        distance += weight * point_dot(at[i], ray);
        for (int axis = 0; axis < 2; axis++) uv[axis] += weight * quad->uvs[k][axis];
        shade += weight * nook_brightness_at(&in->frame.brightness, (float)quad->occlusion[k] / 85);
        sun += weight * quad->light[k].sun / 255;
        const uint8_t levels[3] = {quad->lamps[k].red, quad->lamps[k].green, quad->lamps[k].blue};
        for (int c = 0; c < 3; c++) lamp[c] += weight * levels[c] / 255;
    }
    const int u = (int)floor(2 * uv[0]), v = (int)floor(2 * uv[1]);
    const uint8_t *texel = image[(u & 1) + 2 * (v & 1)];
    // In one plane, what is opaque comes first, and then the face of the nearer block.
    sample found = {distance + blends * (behind ? 1e-7 : 2e-7),
                    .color[3] = texel[3] * look.color[3] / 65025.0 * (quad->color >> 24) / 255,
                    (uint32_t)(((int)number * 64 + u) * 64 + v), number >= shape_count, false};
    const point3 area =
        point_cross(point_sub(point_load(quad->positions[2]), point_load(quad->positions[0])),
                    point_sub(point_load(quad->positions[3]), point_load(quad->positions[1])));
    point3 middle = point_scale(eye, -4);
    for (int i = 0; i < 4; i++) middle = point_add(middle, point_load(quad->positions[i]));
    found.folded = blends && behind != (point_dot(middle, area) > 0);
    for (int i = 0; i < 3; i++)
        found.color[i] = shade * nook_to_linear(texel[i]) * nook_to_linear(look.color[i]) *
                         nook_to_linear((uint8_t)(quad->color >> 8 * i)) *
                         (in->lit ? nook_light_brightness((float)sun, (float)lamp[i], 1) : 1);
    if (distance <= 0 || (layer == NOOK_LAYER_CUTOUT && found.color[3] < 0.5))
        found.color[3] = 0;
    else if (!blends)
        found.color[3] = 1;
    return distance > 0 ? found : miss;
}

static int compare_distances(const void *left, const void *right) {
    const sample *a = left, *b = right;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

// The colour is multiplied by its alpha.
static sample trace(const scene *in, double x, double y) {
    double ray[3];
    nook_pixel_ray(&in->camera, x + 0.5, y + 0.5, ray);
    sample hits[64], seen = {0};
    size_t count = 0;
    for (size_t i = 0; i < 2 * quad_count; i++) {
        hits[count] = hit_triangle(in, (point3){ray[0], ray[1], ray[2]}, i / 2, (int)(i % 2));
        count += isfinite(hits[count].distance) != 0;
    }
    qsort(hits, count, sizeof *hits, compare_distances);
    for (const sample *hit = hits; hit < hits + count && seen.color[3] < 1 - 1e-9; hit++) {
        const double share = hit->color[3] * (1 - seen.color[3]);
        for (int i = 0; i < 4; i++) seen.color[i] += share * (i < 3 ? hit->color[i] : 1);
        seen.what = (seen.what + hit->what + 1) * 0x9e3779b1u;
        seen.has_cube |= hit->has_cube;
        seen.folded |= hit->folded;
    }
    return seen;
}

// Quads grow a little, so a sliver that only passes near a pixel's centre may show there.
static bool is_by_a_sliver(const scene *in, int x, int y, uint32_t what) {
    for (int i = 0; i < 4; i++)
        if (trace(in, x + (i & 1 ? 0.05 : -0.05), y + (i & 2 ? 0.05 : -0.05)).what != what)
            return true;
    return false;
}

// Compares the pixels that are clear of edges. The shade of cubes in atlases and from kernels is
// left to test_draw_shade.c.
static void check_picture(nook_studio *studio, nook_mesh_options options, scene in) {
    static sample wanted[PIXELS][PIXELS];
    const nook_mesh mesh = mesh_cells(studio, options);
    nook_studio_shoot(studio, &in.camera, &in.frame);
    quad_count = shape_count = mesh.shape_count;
    for (size_t i = 0; i < shape_count; i++) quads[i] = nook_shape_unpack(&mesh, i);
    const bool knows_cubes = options.ao <= NOOK_AO_NONE || options.ao == NOOK_AO_SHADER;
    options.format = NOOK_FORMAT_RECORDS;
    if (options.ao != NOOK_AO_NONE) options.ao = NOOK_AO_VERTEX;
    const nook_mesh cubes = mesh_cells(studio, options);
    for (size_t i = 0; i < cubes.quad_count; i++) add_cube(&cubes, i);
    in.lit = options.lighting;
    for (int y = 0; y < PIXELS; y++)
        for (int x = 0; x < PIXELS; x++) wanted[y][x] = trace(&in, x, y);

    int compared = 0;
    for (int y = 1; y < PIXELS - 1; y++)
        for (int x = 1; x < PIXELS - 1; x++) {
            const sample *own = &wanted[y][x];
            bool at_edge = own->folded;
            for (int i = 0; i < 9; i++)
                at_edge |= wanted[y + i / 3 - 1][x + i % 3 - 1].what != own->what;
            if (at_edge) continue;
            const uint8_t *pixel = pixel_at(studio, x, y);
            const bool has_color = pixel[3] && own->color[3] > 0 && (knows_cubes || !own->has_cube);
            compared += has_color;
            for (int i = has_color ? 0 : 3; i < 4; i++) {
                const int level = i < 3 ? nook_to_level(own->color[i] / own->color[3])
                                        : (int)lround(255 * own->color[3]);
                if (abs(pixel[i] - level) > (i < 3 ? 3 : 2) &&
                    !is_by_a_sliver(&in, x, y, own->what))
                    fail_msg("pixel %d,%d has %d in channel %d, not %d", x, y, pixel[i], i, level);
            }
        }
    assert_true(compared > 200);
}

static scene seen_from(double yaw, double pitch) {
    scene made = {.camera =
                      nook_camera_around((double[]){2.03, 1.9, 2.01}, yaw, pitch, 4.5, PIXELS)};
    made.frame = nook_camera_frame(&made.camera);
    made.frame.time = 2.3f;
    return made;
}

static void fill_randomly(uint64_t *random) {
    memset(ids, 0, sizeof ids);
    for (int i = 0; i < SIZE * SIZE * SIZE; i++) {
        const int pick = random_below(random, 2 * KINDS);
        *cell(i % SIZE, i / SIZE % SIZE, i / SIZE / SIZE) =
            (uint16_t)(pick < KINDS       ? pick
                       : pick < KINDS + 6 ? pick - KINDS
                                          : 0);
    }
    for (int i = 0; i < SIDE * SIDE * SIDE; i++)
        light[i % SIDE][i / SIDE % SIDE][i / SIDE / SIDE] =
            (uint8_t)(random_below(random, 256) | 8);
}

static void test_shapes_match_the_cpu_in_every_mode_and_dialect(void **state) {
    uint64_t random = 1;
    for (int way = 0; way < 3; way++) {
        use_renderer(*state, way > 0, way == 2 ? NOOK_GLSL_ES_300 : NOOK_GLSL_330);
        for (int ao = 0; ao < (way ? NOOK_AO_KERNEL5 : NOOK_AO_COUNT); ao += way == 1 ? 3 : 1) {
            fill_randomly(&random);
            const nook_mesh_options options = {.format = (nook_format)(ao & 1),
                                               (nook_ao)ao,
                                               .lighting = (nook_lighting)((ao + way + 1) % 3)};
            const double yaw = random_below(&random, 360) + 0.3;
            check_picture(*state, options, seen_from(yaw, random_below(&random, 120) - 50.3));
        }
    }
}

static void test_colours_match_the_cpu_in_every_dialect(void **state) {
    static const nook_ao modes[3] = {NOOK_AO_VERTEX, NOOK_AO_NONE, NOOK_AO_SHADER};
    uint64_t random = 4;
    for (int form = 0; form < 6; form++) {
        use_renderer(*state, form >= 3, form >= 4 ? NOOK_GLSL_ES_300 : NOOK_GLSL_330);
        fill_randomly(&random);
        for (int i = 0; i < SIDE * SIDE * SIDE; i++)
            colored_light[i] = (uint16_t)(random_below(&random, 65536) & 0xfff7);
        for (int i = 0; i < SIZE * SIZE * SIZE; i++)
            colors[i] = (uint32_t)random_below(&random, 1 << 30) | 0xc0808080;
        with_lamps = form % 3 != 2;
        with_colors = form % 3 != 1;
        const nook_mesh_options options = {.format = (nook_format)(form % 2 || !with_lamps),
                                           modes[form % 3],
                                           .lighting = NOOK_LIGHTING_SMOOTH};
        check_picture(*state, options, seen_from(67.3 * form + 20, 25.3));
    }
    with_lamps = with_colors = false;
}

// A chunk without colour looks as it did alone when it shares a draw with one that has both kinds.
static void test_a_white_chunk_among_coloured_ones(void **state) {
    static uint8_t alone[PIXELS * PIXELS][4];
    nook_studio *studio = *state;
    const nook_mesh_options options = {.lighting = NOOK_LIGHTING_SMOOTH};
    use_renderer(studio, false, NOOK_GLSL_330);
    fill_randomly(&(uint64_t){5});
    const nook_camera camera = nook_camera_around((double[]){18, 2, 2}, 10, 20, 44, PIXELS);
    mesh_cells(studio, options);
    nook_studio_shoot(studio, &camera, NULL);
    memcpy(alone, studio->picture.pixels, sizeof alone);
    studio->chunks[1] = studio->chunks[0];
    studio->chunks[0] = (nook_drawn_chunk){0};
    with_lamps = with_colors = true;
    mesh_cells(studio, options);
    with_lamps = with_colors = false;
    studio->chunks[0].origin.x = NOOK_CHUNK_SIZE;
    nook_studio_shoot(studio, &camera, NULL);
    nook_drawn_chunk_clear(&studio->chunks[1]);
    int own = 0, other = 0;
    for (int i = 0; i < PIXELS * PIXELS; i++) {
        const uint8_t *pixel = pixel_at(studio, i % PIXELS, i / PIXELS);
        own += alone[i][3] > 0;
        other += pixel[3] && !alone[i][3];
        for (int c = 0; c < 4 && alone[i][3]; c++) assert_true(abs(pixel[c] - alone[i][c]) <= 1);
    }
    assert_true(own > 50 && other > 50);
}

// A pool whose sources run out towards +X, around a slab that stands in it.
static void fill_pool(void) {
    memset(ids, 0, sizeof ids);
    for (int i = 0; i < SIZE * SIZE; i++) {
        const int x = i % SIZE, z = i / SIZE;
        *cell(x, 0, z) = x == 3 || z == 3 ? WET_SLAB : WATER;
        *cell(x, 1, z) = WATER;
        *cell(x, 2, z) = (uint16_t)(WATER + (x < 2 ? 0 : 2 * x - 2));
    }
}

static void test_water_shows_from_below_and_from_inside(void **state) {
    use_renderer(*state, false, NOOK_GLSL_330);
    fill_pool();
    check_picture(*state, (nook_mesh_options){0}, seen_from(-70, -20));
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        scene in = {.camera = {{1.4, 1.45, 1.6},
                               90 * face + 7,
                               face < 4    ? 5
                               : face == 4 ? 80
                                           : -80,
                               90,
                               0.05,
                               50,
                               PIXELS,
                               PIXELS}};
        in.frame = nook_camera_frame(&in.camera);
        in.frame.submerged = nook_submerges(table, *cell(1, 1, 1));
        check_picture(*state, (nook_mesh_options){0}, in);
        for (int i = 0; i < PIXELS * PIXELS; i++)
            assert_true(pixel_at(*state, i % PIXELS, i / PIXELS)[3] > 0);
    }
    assert_true(nook_submerges(table, WET_SLAB) && !nook_submerges(table, PANE) &&
                !nook_submerges(NULL, 0));
}

// From near and far, and at a slant.
static void test_a_wet_slab_does_not_fight_its_water(void **state) {
    use_renderer(*state, false, NOOK_GLSL_330);
    memset(ids, 0, sizeof ids);
    for (int x = 0; x < SIZE; x++) *cell(x, 1, 1) = *cell(x, 2, 1) = WET_SLAB;
    for (int i = 0; i < 8; i++) {
        scene in = seen_from(9.1 * i, 3);
        const nook_camera_axes axes = nook_camera_axes_of(&in.camera);
        for (int axis = 0; axis < 3; axis++) in.camera.eye[axis] -= 60 * (i % 2) * axes.ahead[axis];
        nook_camera_zoom(&in.camera, i % 2 ? 10 : 1);
        in.camera.near = 0.1;
        in.camera.far = 1000;
        in.frame = nook_camera_frame(&in.camera);
        check_picture(*state, (nook_mesh_options){0}, in);
    }
}

// Stairs, slabs and merged cubes cover the whole picture.
static int count_pinholes(nook_studio *studio, bool grow) {
    uint64_t random = 2;
    memset(ids, 0, sizeof ids);
    // The blocks under and around the chunk hide its outside, so nothing lies behind a hole.
    for (int z = -1; z <= SIZE; z++)
        for (int x = -1; x <= SIZE; x++) *cell(x, -1, z) = *cell(x, 0, z) = STONE;
    *cell(1, 0, 1) = *cell(2, 0, 1) = *cell(1, 0, 2) = STAIRS;
    *cell(2, 0, 2) = STAIRS + 1;
    mesh_cells(studio, (nook_mesh_options){.ao = NOOK_AO_NONE});
    int holes = 0;
    for (int i = 0; i < 150; i++) {
        const double yaw = random_below(&random, 36000) / 100.0;
        const nook_camera camera = nook_camera_around(
            (double[]){2, 1, 2}, yaw, 55 + random_below(&random, 3500) / 100.0, 2, PIXELS);
        nook_frame frame = nook_camera_frame(&camera);
        if (!grow) frame.pixel_size = 0;
        nook_studio_shoot(studio, &camera, &frame);
        for (int k = 0; k < PIXELS * PIXELS; k++)
            holes += !pixel_at(studio, k % PIXELS, k / PIXELS)[3];
    }
    return holes;
}

static void test_stairs_among_cubes_have_no_pinholes(void **state) {
    use_renderer(*state, false, NOOK_GLSL_330);
    assert_true(count_pinholes(*state, false) > 0);
    assert_int_equal(count_pinholes(*state, true), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_shapes_match_the_cpu_in_every_mode_and_dialect),
        cmocka_unit_test(test_colours_match_the_cpu_in_every_dialect),
        cmocka_unit_test(test_a_white_chunk_among_coloured_ones),
        cmocka_unit_test(test_water_shows_from_below_and_from_inside),
        cmocka_unit_test(test_a_wet_slab_does_not_fight_its_water),
        cmocka_unit_test(test_stairs_among_cubes_have_no_pinholes)};
    return cmocka_run_group_tests(tests, setup, teardown);
}
