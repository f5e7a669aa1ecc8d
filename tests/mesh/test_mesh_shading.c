// What shading promises: symmetry, seamless models, soft AO's limits, full merging and sorting.
#include <math.h>

#include "generate.h"
#include "scene.h"
#include "support/random.h"
#include "support/scenes.h"

static nook_cells volume, turned;

// One of the 48 turns and mirrors: axis i goes to axis[i], backwards if bit i of `flips` is set.
typedef struct {
    int axis[3], flips;
} symmetry;

static symmetry nth_symmetry(int n) {
    const int first = n / 16, step = 1 + n / 8 % 2;
    return (symmetry){{first, (first + step) % 3, (first + 2 * step) % 3}, n % 8};
}

// `mirror` is the sum of a coordinate and its image: size - 1 for cells, size for vertices.
static void apply(symmetry turn, int mirror, const int from[3], int to[3]) {
    for (int i = 0; i < 3; i++) to[turn.axis[i]] = turn.flips >> i & 1 ? mirror - from[i] : from[i];
}

// A sum over unmerged faces that is the same only if every vertex, and the middle of every face,
// has the same shade at its image.
static uint64_t fingerprint(const nook_mesh *mesh, symmetry turn, int size) {
    uint64_t sum = 0;
    for (size_t number = 0; number < mesh->quad_count; number++) {
        const nook_drawn_quad quad = nook_drawn_quad_of(mesh, number);
        int middle[3], at[3];
        for (int i = 0; i < 3; i++) at[i] = quad.min[i] + quad.max[i];
        apply(turn, 2 * size, at, middle);
        const uint32_t face = nook_scene_hash(1, middle[0], middle[1], middle[2]);
        const int *a = quad.shade[0], *b = quad.shade[2];
        sum += nook_scene_hash(face, a[0] + b[0], a[1] + b[1], a[2] + b[2]);
        for (int i = 0; i < 4; i++) {
            const uint8_t *position = quad.vertices[i].position;
            apply(turn, size, (int[]){position[0], position[1], position[2]}, at);
            sum += nook_scene_hash(nook_scene_hash(face, at[0], at[1], at[2]), quad.shade[i][0],
                                   quad.shade[i][1], quad.shade[i][2]);
        }
    }
    return sum;
}

static void test_turned_and_mirrored_scenes_shade_the_same(void **state) {
    enum {
        NOOK_SIZE = 10,
        NOOK_PITCH = NOOK_SIZE + 6,
        NOOK_CELLS = NOOK_PITCH * NOOK_PITCH * NOOK_PITCH
    };
    const nook_view view = nook_view_padded(turned.ids, turned.light, 2, NOOK_SIZE, 3);
    const nook_ao modes[] = {NOOK_AO_VERTEX, NOOK_AO_NONE, NOOK_AO_KERNEL3, NOOK_AO_KERNEL5};
    for (int mode = 0; mode < 4; mode++) {
        const nook_mesh_options options = {
            .ao = modes[mode], .merge = NOOK_MERGE_NONE, .lighting = NOOK_LIGHTING_SMOOTH};
        uint64_t wanted[48];
        for (int n = 0; n < 48; n++) {
            for (int i = 0; i < NOOK_CELLS; i++) {
                const int from[3] = {i % NOOK_PITCH, i / NOOK_PITCH % NOOK_PITCH,
                                     i / NOOK_PITCH / NOOK_PITCH};
                const uint32_t bits = nook_scene_hash(7, from[0], from[1], from[2]);
                int to[3];
                apply(nth_symmetry(n), NOOK_PITCH - 1, from, to);
                turned.ids[to[0] + NOOK_PITCH * (to[1] + NOOK_PITCH * to[2])] = bits % 6 == 0;
                turned.light[to[0] + NOOK_PITCH * (to[1] + NOOK_PITCH * to[2])] = bits >> 8 & 0x11;
            }
            const nook_mesh mesh = nook_mesh_on_every_set(*state, &view, &options);
            for (int k = 0; k < 48 && !n; k++)
                wanted[k] = fingerprint(&mesh, nth_symmetry(k), NOOK_SIZE);
            assert_true(fingerprint(&mesh, nth_symmetry(0), NOOK_SIZE) == wanted[n]);
        }
        assert_true(wanted[0] != wanted[1]);
    }
}

static void fill_volume(int x0, int x1, int y0, int y1, int z0, int z1) {
    int cell[3];
    for (cell[2] = z0; cell[2] <= z1; cell[2]++)
        for (cell[1] = y0; cell[1] <= y1; cell[1]++)
            for (cell[0] = x0; cell[0] <= x1; cell[0]++) volume.ids[volume_index(cell)] = 1;
}

static void test_soft_ao_sees_only_what_is_in_front(void **state) {
    const nook_view view = nook_view_of_cells(&volume);
    for (nook_ao ao = NOOK_AO_KERNEL3; ao <= NOOK_AO_KERNEL5; ao++) {
        const nook_mesh_options options = {.ao = ao};
        memset(&volume, 0, sizeof volume);
        fill_volume(0, 31, 0, 4, 0, 31);
        nook_mesh mesh = nook_mesh_on_every_set(*state, &view, &options);
        assert_int_equal(mesh.quad_count, 6);
        for (int i = 0; i < 24; i++)
            assert_int_equal(mesh.soft_ao[i], 0); // Flat ground, convex edges.

        fill_volume(10, 10, 5, 12, 0, 31);
        mesh = nook_mesh_on_every_set(*state, &view, &options);
        const nook_drawn_quad foot = quad_over(&mesh, 9, 4, 16, NOOK_FACE_POS_Y);
        const int at_wall = foot.vertices[0].position[0] == 10 ? 0 : 2;
        assert_int_equal(foot.vertices[at_wall].occlusion, 2);
        assert_in_range(foot.shade[2 - at_wall][NOOK_OCCLUSION], 1,
                        foot.shade[at_wall][NOOK_OCCLUSION] - 1);

        fill_volume(11, 14, 5, 12, 0, 31); // Behind the wall.
        mesh = nook_mesh_on_every_set(*state, &view, &options);
        assert_memory_equal(quad_over(&mesh, 9, 4, 16, NOOK_FACE_POS_Y).shade, foot.shade,
                            sizeof foot.shade);
    }
}

static void test_atlas_and_shader_modes_merge_as_if_there_were_no_shade(void **state) {
    const nook_ao modes[] = {NOOK_AO_ATLAS, NOOK_AO_SHADER, NOOK_AO_KERNEL3_ATLAS,
                             NOOK_AO_KERNEL5_ATLAS};
    const nook_view view = nook_view_of_cells(&volume);
    uint64_t random = 1;
    for (int scene = 0; scene <= NOOK_SCENE_CITY; scene++) {
        nook_scene_cells(scene, 2, &volume);
        for (int i = 0; i < NOOK_REFERENCE_CELLS; i++)
            volume.light[i] = (uint8_t)random_below(&random, 256);
        const size_t bare =
            nook_mesh_on_every_set(*state, &view, &(nook_mesh_options){.ao = NOOK_AO_NONE})
                .quad_count;
        for (int i = 0; i < 4; i++) {
            const nook_mesh_options options = {
                .format = NOOK_FORMAT_RECORDS, .ao = modes[i], .lighting = NOOK_LIGHTING_SMOOTH};
            assert_int_equal(nook_mesh_on_every_set(*state, &view, &options).quad_count, bare);
        }
    }
}

static void test_equal_patches_share_texels(void **state) {
    clear();
    for (int z = 0; z < 32; z += 4)
        for (int x = 0; x < 32; x += 4) {
            fill(x, x + 2, 0, 0, z, z + 2, 1);
            put(x + 1, 1, z + 1, 1);
        }
    const nook_mesh mesh = mesh_ids(state, &(nook_mesh_options){.ao = NOOK_AO_ATLAS});
    size_t distinct = 0;
    for (size_t i = 0; i < mesh.quad_count; i++) {
        size_t first = 0;
        while (mesh.atlas.places[first] != mesh.atlas.places[i]) first++;
        distinct += first == i;
    }
    // One of the 64 copies has 4 quads of floor and 4 sides in shade, and the rest are all open.
    assert_in_range(distinct, 2, 9);
}

static void test_the_worst_chunk_fits_the_default_atlas(void **state) {
    nook_block blocks[3] = {[1] = {NOOK_TEXTURE(1), .layer = NOOK_LAYER_CUTOUT},
                            [2] = {NOOK_TEXTURE(2), .layer = NOOK_LAYER_CUTOUT}};
    nook_block_table *table;
    assert_ok(nook_block_table_create(blocks, 3, NULL, &table));
    uint64_t random = 2;
    for (int i = 0; i < NOOK_REFERENCE_CELLS; i++) {
        volume.ids[i] = (uint16_t)(1 + (i + i / 38 + i / (38 * 38)) % 2);
        volume.light[i] = (uint8_t)random_below(&random, 256);
    }
    const nook_view view = nook_view_of_cells(&volume);
    const nook_mesh_options options = {
        .blocks = table, .ao = NOOK_AO_ATLAS, .lighting = NOOK_LIGHTING_SMOOTH};
    assert_int_equal(nook_mesh_on_every_set(*state, &view, &options).quad_count, NOOK_MAX_QUADS);
    nook_block_table_destroy(table);
}

static void test_a_slab_is_shaded_between_the_floor_and_a_cube(void **state) {
    (void)state;
    nook_block_table *table = create_table();
    const nook_mesh_options options = {.blocks = table};
    const nook_view view = nook_view_padded_u16(ids);
    clear();
    fill(0, 4, 0, 0, 0, 4, NOOK_STONE);
    fill(0, 4, 1, 1, 0, 0, NOOK_STONE); // A wall one cell high, at z = 0.
    put(2, 1, 1, NOOK_SLAB);
    const nook_point points[] = {{{2, 1, 1}, {0.5f, 0, 0}, NOOK_FACE_POS_Y},
                                 {{2, 1, 1}, {0.5f, 1, 0}, NOOK_FACE_POS_Y},
                                 {{2, 1, 1}, {0.5f, 0.5f, 0}, NOOK_FACE_POS_Y},
                                 {{2, 1, 1}, {0.25f, 0, 0.5f}, NOOK_FACE_POS_Y}};
    const float occlusion[] = {2, 0, 1, 1}, brightness[] = {0.25f, 1, 0.625f, 0.625f};
    const nook_brightness strong = nook_brightness_strong();
    nook_shade shades[4];
    assert_ok(nook_shade_points(&view, points, 4, &options, &strong, shades));
    for (int i = 0; i < 4; i++) {
        assert_float_equal(shades[i].occlusion, occlusion[i], 1e-6f);
        assert_float_equal(shades[i].brightness, brightness[i], 1e-6f);
    }
    const nook_point outside[] = {
        {.cell = {32, 0, 0}}, {.offset = {0, 1.5f, 0}}, {.offset = {NAN, 0, 0}}};
    for (int i = 0; i < 3; i++)
        assert_int_equal(nook_shade_points(&view, &outside[i], 1, NULL, NULL, shades),
                         NOOK_ERROR_COORDINATE_RANGE);
    nook_block_table_destroy(table);
}

static void test_sun_follows_its_altitude_and_lamps_do_not(void **state) {
    (void)state;
    assert_float_equal(nook_light_brightness(1, 0, 1), 1, 1e-6f);
    assert_true(nook_light_brightness(1, 0, 0.5f) > 0.5f && nook_light_brightness(1, 0, 0) < 0.06f);
    assert_true(nook_light_brightness(1, 0, -1) == nook_light_brightness(1, 0, 0));
    assert_true(nook_light_brightness(0, 0.6f, 0) == nook_light_brightness(0, 0.6f, 1));
    assert_float_equal(nook_light_brightness(0, 1, 0), 1, 1e-6f);
    assert_float_equal(nook_light_brightness(0, 0, 1), 0.01f, 1e-6f);
}

// How far along `ray` it meets a quad, or -1. Where two quads coincide, the back face is nearer.
static double distance_to(const nook_drawn_quad *quad, const float camera[3], const double ray[3]) {
    const int face = quad->vertices[0].face, normal = face / 2;
    const double distance = (quad->min[normal] - (double)camera[normal]) / ray[normal];
    for (int axis = 0; axis < 3; axis++) {
        const double at = camera[axis] + distance * ray[axis];
        if (axis != normal && (at < quad->min[axis] || at > quad->max[axis])) return -1;
    }
    return distance <= 0 ? -1 : distance - 1e-9 * ((ray[normal] > 0) != (face & 1));
}

static void test_sorted_faces_are_back_to_front_along_every_ray(void **state) {
    static const uint16_t kinds[] = {0, 0, NOOK_GLASS, NOOK_WATER, NOOK_STONE};
    static uint32_t indices[6 * 6 * 216];
    nook_block_table *table = create_table();
    uint64_t random = 3;
    clear();
    for (int i = 0; i < 216; i++) put(i % 6, i / 6 % 6, i / 36, kinds[random_below(&random, 5)]);
    int hits = 0;
    for (int trial = 0; trial < 200; trial++) {
        const nook_mesh mesh = mesh_ids(
            state, &(nook_mesh_options){.blocks = table, .format = (nook_format)(trial % 2)});
        const nook_range range = mesh.layers[NOOK_LAYER_TRANSLUCENT];
        float camera[3];
        double ray[3], last = INFINITY;
        for (int axis = 0; axis < 3; axis++) {
            camera[axis] = 3.001f + (float)(random_below(&random, 2000) - 1000) /
                                        (trial % 4 < 2 ? 250.0f : 10.0f);
            ray[axis] = random_below(&random, 6000) / 1000.0 + 1e-4 * (axis + 1) - camera[axis];
        }
        assert_ok(nook_sort_translucent(&mesh, camera, indices));
        uint64_t unseen = 0;
        for (uint32_t i = 0; i < range.count; i++) {
            const uint32_t number = indices[6 * i] / 4;
            unseen += nook_scene_hash(0, (int)(range.first + i), 0, 0) -
                      (uint64_t)nook_scene_hash(0, (int)number, 0, 0);
            const nook_drawn_quad quad = nook_drawn_quad_of(&mesh, number);
            const double distance = distance_to(&quad, camera, ray);
            if (distance < 0) continue;
            assert_true(distance < last && indices[6 * i + 5] == 4 * number + 3);
            last = distance;
            hits++;
        }
        assert_true(unseen == 0);
        assert_int_equal(nook_sort_translucent(&mesh, (float[]){0, NAN, 0}, indices),
                         NOOK_ERROR_VALUE);
    }
    assert_true(hits > 400);
    nook_block_table_destroy(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_turned_and_mirrored_scenes_shade_the_same),
        cmocka_unit_test(test_soft_ao_sees_only_what_is_in_front),
        cmocka_unit_test(test_atlas_and_shader_modes_merge_as_if_there_were_no_shade),
        cmocka_unit_test(test_equal_patches_share_texels),
        cmocka_unit_test(test_the_worst_chunk_fits_the_default_atlas),
        cmocka_unit_test(test_a_slab_is_shaded_between_the_floor_and_a_cube),
        cmocka_unit_test(test_sun_follows_its_altitude_and_lamps_do_not),
        cmocka_unit_test(test_sorted_faces_are_back_to_front_along_every_ray),
    };
    return cmocka_run_group_tests(tests, nook_create_meshers, nook_destroy_meshers);
}
