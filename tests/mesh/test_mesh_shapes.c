// Small scenes of shapes and fluids. The numbers come from the rules in docs/shapes.md.
#include <math.h>

#include "scene.h"
#include "support/allocator.h"

enum {
    STONE = 1,
    SLAB,
    HIGH_SLAB,
    STAIRS,
    FENCE,
    PANE,
    PLANT,
    CARPET,
    LAMP,
    TORCH,
    SOURCE,
    STREAM,
    TRICKLE,
    WET_SLAB,
    SHELF,
    TUB,
    KINDS
};

static const nook_block_box stairs[] = {{{0, 0, 0}, {1, .5f, 1}}, {{.5f, 0, 0}, {1, 1, 1}}};
static const nook_block_box tub[] = {{{0, 0, 0}, {1, .1f, 1}},
                                     {{0, 0, 0}, {.1f, 1, 1}},
                                     {{.9f, 0, 0}, {1, 1, 1}},
                                     {{0, 0, 0}, {1, 1, .1f}},
                                     {{0, 0, .9f}, {1, 1, 1}}};
static const nook_block_box high = {{0, .5f, 0}, {1, 1, 1}}, carpet = {{0, 0, 0}, {1, .1f, 1}},
                            shelf = {{0, .6f, 0}, {1, .7f, 1}};
static const nook_block_box post = {{.4f, 0, .4f}, {.6f, 1, .6f}},
                            rail = {{.5f, .6f, .45f}, {1, .8f, .55f}},
                            sheet = {{.6f, 0, .4f}, {1, 1, .6f}};

#define BOXES(first, count) .shape = NOOK_SHAPE_BOXES, .boxes = (first), .box_count = (count)
#define WATER(eighths)                                                                             \
    .layer = NOOK_LAYER_TRANSLUCENT, .shape = NOOK_SHAPE_FLUID, .level = (eighths), .hide_group = 1

static const nook_block kinds[KINDS] = {
    [SLAB] = {BOXES(stairs, 1)},
    [HIGH_SLAB] = {BOXES(&high, 1)},
    [STAIRS] = {{1, 2, 3, 4, 5, 6}, BOXES(stairs, 2)},
    [FENCE] = {BOXES(&post, 1), .arms = &rail, .arm_count = 1, .connect_group = 1},
    [PANE] = {.layer = NOOK_LAYER_TRANSLUCENT,
              BOXES(&post, 1),
              .arms = &sheet,
              .arm_count = 1,
              .connect_group = 2},
    [PLANT] = {.layer = NOOK_LAYER_CUTOUT, .shape = NOOK_SHAPE_CROSS},
    [CARPET] = {BOXES(&carpet, 1)},
    [LAMP] = {.emission = 14},
    [TORCH] = {BOXES(&post, 1), .emission = 12},
    [SOURCE] = {WATER(8)},
    [STREAM] = {WATER(6)},
    [TRICKLE] = {WATER(2)},
    [WET_SLAB] = {BOXES(stairs, 1), .fluid = SOURCE},
    [SHELF] = {BOXES(&shelf, 1)},
    [TUB] = {BOXES(tub, 5)}};

static nook_block_table *table;
static uint8_t light[34 * 34 * 34];

static nook_view scene_view(void) {
    nook_view view = nook_view_padded(ids, light, 2, 32, 1);
    view.blocks = table;
    return view;
}

static nook_mesh mesh_scene(void **state) {
    const nook_view view = scene_view();
    return nook_mesh_on_every_set(*state, &view,
                                  &(nook_mesh_options){.lighting = NOOK_LIGHTING_SMOOTH});
}

static void start_scene(uint8_t everywhere) {
    clear();
    memset(light, everywhere, sizeof light);
}

static size_t count_in(const nook_mesh *mesh, int x, int y, int z) {
    size_t count = 0;
    for (size_t i = 0; i < mesh->shape_count; i++)
        count += !memcmp(nook_shape_unpack(mesh, i).cell,
                         (uint8_t[]){(uint8_t)x, (uint8_t)y, (uint8_t)z}, 3);
    return count;
}

// The one shape quad of a cell that is shaded as `face`.
static nook_shape_corners quad_in(const nook_mesh *mesh, int x, int y, int z, nook_face face) {
    nook_shape_corners found = {0};
    int count = 0;
    for (size_t i = 0; i < mesh->shape_count; i++) {
        const nook_shape_corners quad = nook_shape_unpack(mesh, i);
        if (quad.cell[0] != x || quad.cell[1] != y || quad.cell[2] != z || quad.face != face)
            continue;
        found = quad;
        count++;
    }
    assert_int_equal(count, 1);
    return found;
}

static void test_neighbours_hide_what_they_cover(void **state) {
    static const struct {
        uint16_t own, next; // The next is towards +X.
        size_t quads, cube_faces;
    } pairs[] = {{SLAB, 0, 6, 0},       {SLAB, SLAB, 5, 0},    {SLAB, HIGH_SLAB, 6, 0},
                 {SLAB, STAIRS, 5, 0},  {SLAB, STONE, 5, 6},   {STAIRS, 0, 10, 0},
                 {STAIRS, STONE, 9, 5}, {PLANT, STONE, 2, 6},  {FENCE, 0, 6, 0},
                 {FENCE, FENCE, 13, 0}, {FENCE, STONE, 13, 6}, {FENCE, PANE, 6, 0},
                 {FENCE, SLAB, 6, 0},   {PANE, PANE, 5, 0},    {WET_SLAB, SOURCE, 6, 9}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        start_scene(15);
        put(5, 5, 5, pairs[i].own);
        put(6, 5, 5, pairs[i].next);
        const nook_mesh mesh = mesh_scene(state);
        assert_int_equal(count_in(&mesh, 5, 5, 5), pairs[i].quads);
        assert_int_equal(nook_count_faces(&mesh), pairs[i].cube_faces);
    }
}

static void test_a_floor_of_slabs_is_open_and_darkens_the_ground(void **state) {
    for (uint16_t id = SLAB; id <= (uint16_t)CARPET; id += CARPET - SLAB) {
        start_scene(15);
        fill(0, 9, 0, 0, 0, 9, STONE);
        fill(2, 6, 1, 1, 2, 6, id);
        const nook_mesh mesh = mesh_scene(state);
        for (int i = 0; i < 25; i++)
            assert_memory_equal(quad_in(&mesh, 2 + i % 5, 1, 2 + i / 5, NOOK_FACE_POS_Y).occlusion,
                                (uint8_t[4]){0}, 4);
        const nook_drawn_quad ground = quad_over(&mesh, 7, 0, 4, NOOK_FACE_POS_Y);
        for (int i = 0; i < 4; i++)
            assert_int_equal(ground.vertices[i].occlusion,
                             id == SLAB && ground.vertices[i].position[0] == 7 ? 2 : 0);
    }
}

static void test_a_plant_under_a_roof_has_no_black_tip(void **state) {
    start_scene(0);
    fill(0, 9, 0, 2, 0, 9, STONE);
    fill(0, 9, 1, 1, 0, 9, 0);
    for (int i = 0; i < 100; i++) light[padded_index(i % 10, 1, i / 10)] = 9;
    put(5, 1, 5, PLANT);
    const nook_mesh mesh = mesh_scene(state);
    assert_int_equal(mesh.shape_count, 2);
    for (int i = 0; i < 8; i++)
        assert_true(mesh.shapes[i / 4].occlusion[i % 4] == 0 &&
                    mesh.shapes[i / 4].light[i % 4].sun == 9 * 17);
    const nook_view view = scene_view();
    const nook_point tip = {{5, 1, 5}, {0.5f, 1.1f, 0.5f}, NOOK_FACE_POS_Y};
    nook_shade shade;
    assert_ok(nook_shade_points(
        &view, &tip, 1, &(nook_mesh_options){.lighting = NOOK_LIGHTING_SMOOTH}, NULL, &shade));
    assert_float_equal(shade.brightness, 1, 1e-6f);
    assert_float_equal(shade.sun, 0.6f, 1e-6f);
}

// Each roof's cells hold the light of the side that they are open to.
static void test_no_light_leaks_through_a_roof(void **state) {
    static const uint16_t roofs[][2] = {
        {SLAB, SLAB}, {HIGH_SLAB, HIGH_SLAB}, {SLAB, HIGH_SLAB}, {SHELF, SHELF}};
    for (size_t roof = 0; roof < sizeof roofs / sizeof *roofs; roof++) {
        start_scene(0);
        for (int i = 0; i < 34 * 34; i++) {
            const int x = i % 34 - 1, z = i / 34 - 1;
            put(x, 5, z, roofs[roof][x & 1]);
            light[padded_index(x, 5, z)] = roofs[roof][x & 1] == SLAB ? 15 : 0;
            light[padded_index(x, 6, z)] = 15;
        }
        const nook_mesh mesh = mesh_scene(state);
        for (int i = 0; i < 8; i++) {
            assert_int_equal(quad_in(&mesh, 4 + i / 4, 5, 4, NOOK_FACE_NEG_Y).light[i % 4].sun, 0);
            assert_int_equal(quad_in(&mesh, 4 + i / 4, 5, 4, NOOK_FACE_POS_Y).light[i % 4].sun,
                             255);
        }
    }
}

static void test_a_sunken_tub_is_lit_inside(void **state) {
    start_scene(0);
    fill(4, 6, 4, 5, 4, 6, STONE);
    put(5, 5, 5, TUB);
    for (int i = 0; i < 9; i++) light[padded_index(4 + i % 3, 6, 4 + i / 3)] = 15;
    light[padded_index(5, 5, 5)] = 15;
    const nook_mesh mesh = mesh_scene(state);
    assert_int_equal(mesh.shape_count, 4 + 5); // Its rim, and its inside.
    for (size_t i = 0; i < 4 * mesh.shape_count; i++)
        assert_int_equal(mesh.shapes[i / 4].light[i % 4].sun, 255);
}

static void test_a_lamp_has_at_least_its_own_light(void **state) {
    start_scene(0x30);
    put(5, 5, 5, LAMP);
    put(9, 5, 5, TORCH);
    const nook_mesh mesh = mesh_scene(state);
    assert_true(mesh.quad_count == 6 && mesh.shape_count == 6);
    for (int i = 0; i < 24; i++)
        assert_true(mesh.light[i].emissive == 14 * 17 &&
                    mesh.shapes[i / 4].light[i % 4].emissive == 12 * 17);
}

static void test_still_water_is_cubes(void **state) {
    start_scene(15);
    fill(-1, 32, -1, 9, -1, 32, SOURCE);
    const nook_view view = scene_view();
    const nook_mesh mesh =
        nook_mesh_on_every_set(*state, &view, &(nook_mesh_options){.merge = NOOK_MERGE_ALL});
    assert_true(mesh.quad_count == 1 && !mesh.shape_count);
}

// In a channel along x, with its source in the halo: 8, 6, 2, and then air.
static void test_a_stream_slopes_from_its_source_and_falls(void **state) {
    static const float heights[] = {1, (6 + 2) / 16.0f, 2 / 16.0f};
    start_scene(15);
    fill(-1, 5, 4, 5, 4, 6, STONE);
    put(-1, 5, 5, SOURCE);
    put(0, 5, 5, STREAM);
    put(1, 5, 5, TRICKLE);
    put(2, 5, 5, 0);
    fill(9, 9, 4, 5, 5, 5, TRICKLE);
    const nook_mesh mesh = mesh_scene(state);
    assert_true(count_in(&mesh, 0, 5, 5) == 1 && count_in(&mesh, 1, 5, 5) == 2 &&
                count_in(&mesh, 9, 4, 5) == 5);
    for (int i = 0; i < 8; i++) {
        const nook_shape_corners top = quad_in(&mesh, i / 4, 5, 5, NOOK_FACE_POS_Y);
        assert_float_equal(top.positions[i % 4][1], 5 + heights[(int)top.positions[i % 4][0]], 0);
        assert_true(top.flow[0] == 1 && top.flow[1] == 0 && top.flow[2] == 0);
    }
    const nook_shape_corners fall = quad_in(&mesh, 9, 4, 5, NOOK_FACE_POS_X);
    assert_true(fall.flow[1] == -1 && fall.positions[0][1] + fall.positions[2][1] == 9);
}

// A pane, a stream and still water, in a row.
static void test_shapes_sort_with_cubes(void **state) {
    start_scene(15);
    for (int x = 2; x < 20; x++) put(x, 5, 5, (uint16_t[]){PANE, STREAM, 0, SOURCE, 0, 0}[x % 6]);
    const nook_mesh mesh = mesh_scene(state);
    static uint32_t indices[6 * 200];
    const size_t count =
        mesh.layers[NOOK_LAYER_TRANSLUCENT].count + mesh.shape_layers[NOOK_LAYER_TRANSLUCENT].count;
    assert_int_equal(count, 9 * 6);
    for (int side = 0; side < 2; side++) {
        assert_ok(
            nook_sort_translucent(&mesh, (float[]){side ? 40.0f : -9.0f, 5.5f, 5.5f}, indices));
        float last = INFINITY;
        int across = 0;
        for (size_t i = 0; i < count; i++) {
            const bool shape = indices[6 * i] >= NOOK_SHAPE_INDEX;
            const size_t number = indices[6 * i] % NOOK_SHAPE_INDEX / 4;
            const nook_shape_corners quad = nook_shape_unpack(&mesh, shape ? number : 0);
            const nook_vertex vertex = nook_vertex_unpack(mesh.vertices[shape ? 0 : 4 * number]);
            if ((shape ? quad.face : vertex.face) / 2 != 0) continue;
            const float x = shape ? quad.positions[0][0] : (float)vertex.position[0],
                        distance = side ? -x : x;
            assert_true(distance <= last);
            last = distance;
            across++;
        }
        assert_int_equal(across, 18);
    }
}

static nook_block_table *table_of(nook_block block) {
    nook_block_table *made;
    assert_ok(nook_block_table_create((nook_block[]){[1] = block}, 2, NULL, &made));
    return made;
}

// The unit cube's corners, moved as the rules say, tell where each quad must go.
static void move_point(float point[3], int axis, bool mirror) {
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    const float old_u = point[u];
    if (mirror) {
        point[axis] = 1 - point[axis];
    } else {
        point[u] = 1 - point[v];
        point[v] = old_u;
    }
}

static void test_turns_and_mirrors_move_a_shape_whole(void **state) {
    (void)state;
    const nook_block_quad given = {{{0, .25f, .5f}, {1, .25f, .5f}, {.75f, 1, .25f}, {0, 1, .25f}},
                                   {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
                                   .cull_side = 1};
    for (int moves = 0; moves < 6 * 6 * 6; moves++) {
        nook_block free_form = {.shape = NOOK_SHAPE_QUADS, .quads = &given, .quad_count = 1},
                   steps = kinds[STAIRS];
        float corners[4][3], back[3] = {1, .5f, .5f}, base[3] = {.5f, 0, .5f},
                             ahead[3] = {.5f, .5f, 1};
        memcpy(corners, given.corners, sizeof corners);
        for (int left = moves, i = 0; i < 3; i++, left /= 6) {
            const nook_face face = (nook_face)(left % 3 * 2);
            const bool mirror = left % 6 >= 3;
            free_form =
                mirror ? nook_block_mirror(free_form, face) : nook_block_turn(free_form, face, 5);
            steps = mirror ? nook_block_mirror(steps, face)
                           : nook_block_turn(steps, (nook_face)(face + 1), -1);
            float *const points[] = {corners[0], corners[1], corners[2], corners[3],
                                     back,       base,       ahead};
            for (int k = 0; k < 7; k++) move_point(points[k], left % 3, mirror);
        }
        nook_block_table *made = table_of(free_form);
        const nook_template *quad = nook_block_table_templates(made, NULL);
        float forwards = 0;
        for (int k = 0; k < 4; k++) {
            const int from = (int)(quad->uvs[k][1] == 1 ? quad->uvs[k][0] : 3 - quad->uvs[k][0]);
            assert_memory_equal(quad->corners[k], corners[from], sizeof corners[from]);
        }
        for (int axis = 0; axis < 3; axis++) forwards += quad->normal[axis] * (ahead[axis] - .5f);
        assert_true(forwards > 0.4f);
        nook_block_table_destroy(made);

        made = table_of(steps);
        int sides = 0;
        for (int face = 0; face < 6; face++) {
            const float side = face & 1 ? 0 : 1;
            sides |= (back[face / 2] == side || base[face / 2] == side) << face;
            if (back[face / 2] == side) assert_int_equal(steps.textures[face], 1);
        }
        assert_int_equal(nook_block_table_get(made, 1).hiding_sides, sides);
        nook_block_table_destroy(made);
    }
}

static void test_quads_hide_and_stop_light_as_boxes_do(void **state) {
    (void)state;
    nook_block_table *made = table_of(kinds[SLAB]);
    const nook_template *sides = nook_block_table_templates(made, NULL);
    nook_block_quad quads[6] = {0};
    for (int i = 0; i < 6; i++)
        memcpy(quads[(sides[i].face + 3) % 6].corners, sides[i].corners, sizeof sides[i].corners);
    nook_block_table_destroy(made);
    // The base alone, which is the first, would leave a hole in the ground.
    for (size_t count = 1; count <= 6; count += 5) {
        made =
            table_of((nook_block){.shape = NOOK_SHAPE_QUADS, .quads = quads, .quad_count = count});
        const nook_block settled = nook_block_table_get(made, 1);
        assert_int_equal(settled.hiding_sides, count == 6 ? 1 << NOOK_FACE_NEG_Y : 0);
        assert_int_equal(settled.light_stopping_sides, 1 << NOOK_FACE_NEG_Y);
        assert_int_equal(settled.casts_ao, count == 6 ? NOOK_YES : NOOK_NO);
        nook_block_table_destroy(made);
    }
}

static void test_bad_shapes_are_refused_by_name(void **state) {
    (void)state;
    static const nook_block_box boxes[] = {{{0, 0, NAN}, {1, 1, 1}},
                                           {{0, .6f, 0}, {1, .5f, 1}},
                                           {{0, 0, 0}, {1, 16, 1}},
                                           {{0, 0, 0}, {1, 0, 0}}};
    static const nook_block_quad quads[] = {{.corners = {{1, 1, 1}}},
                                            {.corners = {{16, 0, 0}}},
                                            {.uvs = {{0, INFINITY}}},
                                            {.cull_side = 3}};
    static nook_block_box lattice[NOOK_MAX_BLOCK_BOXES];
    for (int i = 0; i < NOOK_MAX_BLOCK_BOXES; i++) {
        lattice[i] = (nook_block_box){{0, 0, 0}, {1, 1, 1}};
        lattice[i].min[i % 2] = (float)(i & ~1) / 64;
        lattice[i].max[i % 2] = (float)(i | 1) / 64;
    }
    const struct {
        nook_block block;
        const char *cause;
    } bad[] = {{{BOXES(NULL, 0)}, "no boxes"},
               {{BOXES(NULL, 1)}, "NULL"},
               {{BOXES(boxes, 65)}, "over 64"},
               {{BOXES(&boxes[0], 1)}, "NaN"},
               {{BOXES(&boxes[1], 1)}, "above its max"},
               {{BOXES(&boxes[2], 1)}, "0..1"},
               {{BOXES(&boxes[3], 1)}, "a line"},
               {{.boxes = stairs, .box_count = 1}, "another shape"},
               {{.shape = NOOK_SHAPE_QUADS}, "no quads"},
               {{.shape = NOOK_SHAPE_QUADS, .quads = &quads[0], .quad_count = 1}, "no area"},
               {{.shape = NOOK_SHAPE_QUADS, .quads = &quads[1], .quad_count = 1}, "-1..2"},
               {{.shape = NOOK_SHAPE_QUADS, .quads = &quads[2], .quad_count = 1}, "infinity"},
               {{.shape = NOOK_SHAPE_QUADS, .quads = &quads[3], .quad_count = 1}, "cull_side"},
               {{WATER(0)}, "level"},
               {{WATER(9)}, "level"},
               {{BOXES(stairs, 1), .fluid = 1}, "id of a fluid"},
               {{BOXES(stairs, 1), .fluid = 3}, "id of a fluid"},
               {{.fluid = 1}, "stand in"},
               {nook_block_turn(kinds[SLAB], NOOK_FACE_COUNT, 1), "not a face"},
               {{BOXES(lattice, 64)}, "over 1024"}};
    for (size_t i = 0, count = sizeof bad / sizeof *bad; i < count; i++) {
        nook_block_fault fault;
        nook_block_table *made;
        assert_int_equal(nook_block_table_create((nook_block[]){[2] = bad[i].block}, 3,
                                                 &(nook_block_table_options){.fault = &fault},
                                                 &made),
                         i == count - 1 ? NOOK_ERROR_LIMIT : NOOK_ERROR_BLOCK_ENTRY);
        assert_true(!made && fault.id == 2);
        assert_non_null(strstr(fault.cause, bad[i].cause));
    }
}

static void test_shapes_go_in_the_callers_buffer(void **state) {
    const nook_meshers *meshers = *state;
    start_scene(15);
    for (int x = 0; x < 14; x += 2) put(x, x, 3, x % 4 ? PLANT : STAIRS);
    const nook_view view = scene_view();
    const size_t size = (4 * 10 + 3 * 2) * sizeof(nook_shape_quad);
    for (int i = 0; i < meshers->count; i++) {
        nook_mesh own, mesh;
        assert_ok(mesh_chunk(meshers->each[i], &view, NULL, &own));
        nook_mesh_options options = {.shape_output = {test_malloc(size), size - 1}};
        assert_int_equal(mesh_chunk(meshers->each[i], &view, &options, &mesh),
                         NOOK_ERROR_BUFFER_SIZE);
        assert_true(mesh.shape_output_size == size && !mesh.shape_count);
        options.shape_output.size++;
        assert_ok(mesh_chunk(meshers->each[i], &view, &options, &mesh));
        assert_ptr_equal(mesh.shapes, options.shape_output.data);
        assert_memory_equal(mesh.shapes, own.shapes, size);
        test_free(options.shape_output.data);
    }
}

// A chunk of fences has more quads than a mesher first has room for.
static void test_each_allocation_may_fail(void **state) {
    (void)state;
    start_scene(15);
    fill_checkerboard(FENCE);
    for (size_t fail_at = 1, calls = 1; calls >= fail_at - 1; fail_at++) {
        nook_test_heap heap = {.fail_at = fail_at};
        const nook_allocator allocator = nook_test_allocator(&heap);
        nook_block_table *made;
        nook_status status = nook_block_table_create(
            kinds, KINDS, &(nook_block_table_options){.allocator = allocator}, &made);
        nook_mesher *mesher =
            status == NOOK_OK ? nook_mesher_create(&(nook_mesher_options){.allocator = allocator})
                              : NULL;
        const nook_view view = nook_view_padded_u16(ids);
        nook_mesh mesh, *copy;
        for (int i = 0; mesher && i < 2; i++)
            status = mesh_chunk(mesher, &view, &(nook_mesh_options){.blocks = made}, &mesh);
        if (mesher) {
            assert_ok(status);
            assert_int_equal(mesh.shape_count, 6 * NOOK_CHUNK_CELLS / 2);
            assert_ok(nook_mesh_copy(&mesh, NULL, &copy));
            assert_true(copy->shapes != mesh.shapes &&
                        !memcmp(copy->shapes, mesh.shapes, mesh.shape_output_size));
            nook_mesh_destroy(copy);
        }
        assert_true(mesher || status == NOOK_ERROR_MEMORY || heap.calls == fail_at);
        calls = heap.calls;
        nook_mesher_destroy(mesher);
        nook_block_table_destroy(made);
        assert_int_equal(heap.bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_neighbours_hide_what_they_cover),
        cmocka_unit_test(test_a_floor_of_slabs_is_open_and_darkens_the_ground),
        cmocka_unit_test(test_a_plant_under_a_roof_has_no_black_tip),
        cmocka_unit_test(test_no_light_leaks_through_a_roof),
        cmocka_unit_test(test_a_sunken_tub_is_lit_inside),
        cmocka_unit_test(test_a_lamp_has_at_least_its_own_light),
        cmocka_unit_test(test_still_water_is_cubes),
        cmocka_unit_test(test_a_stream_slopes_from_its_source_and_falls),
        cmocka_unit_test(test_shapes_sort_with_cubes),
        cmocka_unit_test(test_turns_and_mirrors_move_a_shape_whole),
        cmocka_unit_test(test_quads_hide_and_stop_light_as_boxes_do),
        cmocka_unit_test(test_bad_shapes_are_refused_by_name),
        cmocka_unit_test(test_shapes_go_in_the_callers_buffer),
        cmocka_unit_test(test_each_allocation_may_fail),
    };
    if (nook_block_table_create(kinds, KINDS, NULL, &table) != NOOK_OK) return 1;
    const int failed = cmocka_run_group_tests(tests, nook_create_meshers, nook_destroy_meshers);
    nook_block_table_destroy(table);
    return failed;
}
