// Blocks to a field.
#include "support/allocator.h"
#include "support/scenes.h"
#include "weld.h"

enum { HALO = NOOK_SURFACE_HALO, REACH = HALO + NOOK_BLOCK_FIELD_REACH, SIDE = 32 + 2 * REACH };

typedef uint16_t block_function(int x, int y, int z);

static uint16_t ids[SIDE * SIDE * SIDE];

static nook_view view_blocks(block_function *blocks, const int origin[3], int size) {
    uint16_t *next = ids;
    for (int z = -REACH; z < size + REACH; z++)
        for (int y = -REACH; y < size + REACH; y++)
            for (int x = -REACH; x < size + REACH; x++)
                *next++ = blocks(origin[0] + x, origin[1] + y, origin[2] + z);
    return nook_view_padded(ids, NULL, 2, size, REACH);
}

static int sample_of(const nook_field *field, int x, int y, int z) {
    const int8_t *samples = field->samples;
    return samples[x * field->stride[0] + y * field->stride[1] + z * field->stride[2]];
}

static int material_of(const nook_field *field, int x, int y, int z) {
    const ptrdiff_t *stride = field->material_stride;
    return (
        (const uint16_t *)field->materials)[(x * stride[0] + y * stride[1] + z * stride[2]) / 2];
}

static uint16_t blobs(int x, int y, int z) {
    const uint32_t hash = nook_scene_hash(7, x, y, z);
    const bool solid = (nook_smooth_noise(6, 9, x, y, z) > 0) != (hash % 300 == 0);
    return solid ? (uint16_t)(1 + hash % 3) : 0;
}

static uint16_t id_at(int size, int x, int y, int z) {
    const int side = size + 2 * REACH;
    return ids[x + REACH + side * (y + REACH + side * (z + REACH))];
}

static int squared_distance_to_unlike(int size, int x, int y, int z) {
    int least = 12;
    for (int i = 0; i < 7 * 7 * 7; i++) {
        const int dx = i % 7 - 3, dy = i / 7 % 7 - 3, dz = i / 49 - 3;
        const int squared = dx * dx + dy * dy + dz * dz;
        if (squared < least && !id_at(size, x + dx, y + dy, z + dz) != !id_at(size, x, y, z))
            least = squared;
    }
    return least;
}

static void nook_test_samples_are_distances_with_the_sign_and_id_of_their_block(void **state) {
    (void)state;
    for (int turn = 0; turn < 4; turn++) {
        const int size = 3 + 2 * turn, side = size + 2 * HALO;
        nook_surfacer *surfacer =
            nook_surfacer_create(&(nook_surfacer_options){.simd = nook_test_simd(turn)});
        const nook_view view = view_blocks(blobs, (int[]){20 * turn, 0, 0}, size);
        nook_field field;
        assert_ok(nook_field_from_blocks(surfacer, &view, NULL, &field));
        for (int i = 0; i < side * side * side; i++) {
            const int x = i % side - HALO, y = i / side % side - HALO, z = i / side / side - HALO;
            const int id = id_at(size, x, y, z),
                      squared = squared_distance_to_unlike(size, x, y, z);
            const int depth = (id ? -1 : 1) * sample_of(&field, x, y, z);
            assert_int_equal(material_of(&field, x, y, z), id);
            assert_true(depth > 0);
            assert_true(squared == 1 || fabs(depth - 32 * (sqrt(squared) - 0.5)) < 3.5);
        }
        nook_surfacer_destroy(surfacer);
    }
}

// Blocks from 1 to `size * count - 1`.
static nook_weld_report smooth(nook_surfacer *surfacer, block_function *blocks, int count, int size,
                               int method) {
    nook_weld weld = {0};
    for (int i = 0; i < count * count * count; i++) {
        const int origin[3] = {i % count * size, i / count % count * size,
                               i / count / count * size};
        const nook_view view = view_blocks(blocks, origin, size);
        const nook_surface_options options = {.method = (nook_surface_method)method};
        nook_field field;
        nook_surface_mesh mesh;
        assert_ok(nook_field_from_blocks(surfacer, &view, NULL, &field));
        assert_ok(nook_mesh_field(surfacer, &field, &options, &mesh));
        nook_weld_add(&weld, &mesh, origin);
    }
    const nook_weld_report report = nook_weld_finish(&weld);
    assert_int_equal(report.open_edges + report.unlike_vertices + report.doubled_triangles, 0);
    return report;
}

static bool within(int value, int least, int most) { return value >= least && value <= most; }
static uint16_t lone_block(int x, int y, int z) { return x == 8 && y == 8 && z == 8; }
static uint16_t rod(int x, int y, int z) { return x == 8 && y == 7 && within(z, 2, 13); }
static uint16_t wall(int x, int y, int z) { return x == 7 && within(y, 2, 13) && within(z, 2, 13); }

static void nook_test_thin_things_are_still_there(void **state) {
    for (int method = 0; method < 2; method++) {
        assert_true(smooth(*state, lone_block, 2, 8, method).volume > 0.1);
        assert_true(smooth(*state, rod, 2, 8, method).volume > 0.4 * 12);
        assert_true(smooth(*state, wall, 2, 8, method).volume > 0.8 * 144);
    }
}

static uint16_t roof(int x, int y, int z) {
    return within(x, 4, 27) && within(z, 4, 19) && y == (x < 16 ? x : 31 - x);
}
static uint16_t pyramid(int x, int y, int z) {
    return y > 3 && 2 * y == 31 - (int)fmax(abs(2 * x - 31), abs(2 * z - 31));
}
static uint16_t slanted_crack(int x, int y, int z) {
    return within(x, 4, 15) && within(y, 4, 15) && within(z, 4, 15) && x != y;
}
static uint16_t endless_roof(int x, int y, int z) { return x == y + 0 * z; }
static uint16_t endless_hip(int x, int y, int z) { return x + z == y + 16; }

static nook_surface_mesh smooth_chunk(nook_surfacer *surfacer, block_function *blocks, int method) {
    const nook_view view = view_blocks(blocks, (int[3]){0}, 32);
    const nook_surface_options options = {.method = (nook_surface_method)method};
    nook_field field;
    nook_surface_mesh mesh;
    assert_ok(nook_field_from_blocks(surfacer, &view, NULL, &field));
    assert_ok(nook_mesh_field(surfacer, &field, &options, &mesh));
    assert_true(mesh.vertex_count > 0);
    return mesh;
}

static void nook_test_no_normal_of_a_thin_sheet_points_behind_its_triangle(void **state) {
    block_function *const shapes[] = {roof, pyramid, slanted_crack, endless_hip};
    for (int i = 0; i < 8; i++) {
        const nook_surface_mesh mesh = smooth_chunk(*state, shapes[i / 2], i % 2);
        for (size_t corner = 0; corner < 3 * mesh.triangle_count; corner++) {
            float at[3][3], facing = 0;
            for (size_t k = 0; k < 3; k++)
                nook_surface_position(mesh.vertices[mesh.indices[corner / 3 * 3 + k]], at[k]);
            for (int k = 0, u = 1, v = 2; k < 3; k++, u = v, v = k - 1)
                facing += (float)mesh.vertices[mesh.indices[corner]].normal[k] *
                          ((at[1][u] - at[0][u]) * (at[2][v] - at[0][v]) -
                           (at[1][v] - at[0][v]) * (at[2][u] - at[0][u]));
            if (facing <= 0) fail_msg("case %d, triangle %zu", i, corner / 3);
        }
    }
}

static uint16_t ball(int x, int y, int z) { return nook_ball(x, y, z, 16, 14.2) < 0; }

// Tightly curved, and one or two blocks thick: the hardest to keep.
static uint16_t hollow_ball(int x, int y, int z) {
    return fabs(nook_ball(x, y, z, 16, 13.5)) < 0.75;
}

static uint16_t cube(int x, int y, int z) {
    return within(x, 3, 28) && within(y, 3, 28) && within(z, 3, 28);
}

static void nook_test_large_shapes_keep_their_volume(void **state) {
    block_function *const shapes[] = {ball, hollow_ball, cube};
    for (int i = 0; i < 6; i++) {
        int blocks = 0;
        for (int c = 0; c < NOOK_CHUNK_CELLS; c++)
            blocks += shapes[i / 2](c % 32, c / 32 % 32, c / 1024);
        const double kept = smooth(*state, shapes[i / 2], 1, 32, i % 2).volume / blocks;
        assert_true(fabs(kept - 1) < (shapes[i / 2] == hollow_ball ? 0.05 : 0.03));
    }
}

static void nook_test_convex_blocks_stay_open(void **state) {
    block_function *const shapes[] = {lone_block, rod, wall, cube, endless_roof, endless_hip};
    for (int i = 0; i < 12; i++) {
        const nook_surface_mesh mesh = smooth_chunk(*state, shapes[i / 2], i % 2);
        for (size_t v = 0; v < mesh.vertex_count; v++)
            if (mesh.vertices[v].occlusion) fail_msg("case %d: %d", i, mesh.vertices[v].occlusion);
    }
}

// The same as `blobs`, but one chunk of 9 cells is all solid and another all air.
static uint16_t blobs_with_gaps(int x, int y, int z) {
    if (within(y, 0, 8) && within(z, 0, 8) && !within(x, 0, 8)) return x < 0;
    return blobs(x, y, z);
}

static void nook_test_neighbours_give_the_field_of_a_padded_array(void **state) {
    enum { SIZE = 9, CELLS = SIZE * SIZE * SIZE, WIDE = SIZE + 2 * HALO };
    static uint32_t chunks[NOOK_NEIGHBOUR_COUNT][CELLS]; // With z fastest.
    nook_neighbour neighbours[NOOK_NEIGHBOUR_COUNT];
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++) {
        for (int i = 0; i < CELLS; i++)
            chunks[part][i] = blobs((part % 3 - 1) * SIZE + i / SIZE / SIZE,
                                    (part / 3 % 3 - 1) * SIZE + i / SIZE % SIZE,
                                    (part / 9 - 1) * SIZE + i % SIZE);
        neighbours[part] = (nook_neighbour){.ids = chunks[part]};
    }
    neighbours[NOOK_NEIGHBOUR(-1, 0, 0)] = (nook_neighbour){.missing = NOOK_MISSING_SOLID};
    neighbours[NOOK_NEIGHBOUR(1, 0, 0)] = (nook_neighbour){.missing = NOOK_MISSING_UNKNOWN};
    nook_view dense = nook_view_dense(chunks[13], NULL, 4, SIZE, neighbours);
    dense.stride[0] = dense.stride[2], dense.stride[2] = 4;
    const nook_view padded = view_blocks(blobs_with_gaps, (int[3]){0}, SIZE);

    nook_surfacer *other = nook_surfacer_create(NULL);
    nook_field expected, field;
    assert_ok(nook_field_from_blocks(*state, &padded, NULL, &expected));
    assert_ok(nook_field_from_blocks(other, &dense, NULL, &field));
    for (int i = 0; i < WIDE * WIDE * WIDE; i++) {
        const int x = i % WIDE - HALO, y = i / WIDE % WIDE - HALO, z = i / WIDE / WIDE - HALO;
        assert_int_equal(sample_of(&field, x, y, z), sample_of(&expected, x, y, z));
    }
    chunks[13][5] = 65536;
    assert_int_equal(nook_field_from_blocks(other, &dense, NULL, &field), NOOK_ERROR_BLOCK_ID);
    nook_surfacer_destroy(other);
}

static uint16_t one_of_each(int x, int y, int z) {
    return !y && !z && within(x, 0, 4) ? (uint16_t)x : 0;
}

static void nook_test_the_table_and_layers_say_what_is_solid(void **state) {
    const nook_block blocks[] = {[2] = {.layer = NOOK_LAYER_CUTOUT},
                                 [3] = {.layer = NOOK_LAYER_TRANSLUCENT},
                                 [4] = {.shape = NOOK_SHAPE_MODEL}};
    nook_block_table *table;
    assert_ok(nook_block_table_create(blocks, 5, NULL, &table));
    const nook_view view = view_blocks(one_of_each, (int[3]){0}, 5);
    nook_field field;
    for (unsigned layers = 0; layers < 8; layers++) {
        assert_ok(nook_field_from_blocks(
            *state, &view, &(nook_block_field_options){table, .layers = layers}, &field));
        for (int id = 0; id < 5; id++)
            assert_int_equal(sample_of(&field, id, 0, 0) < 0, (layers ? layers : 7) << 1 >> id & 1);
    }
    nook_view with_table = view;
    nook_block_table_destroy(table);
    assert_ok(nook_block_table_create(blocks, 3, NULL, &table));
    with_table.blocks = table;
    assert_ok(nook_field_from_blocks(*state, &with_table, &(nook_block_field_options){.layers = 1},
                                     &field));
    for (int id = 0; id < 5; id++) // Ids past the table are opaque.
        assert_int_equal(sample_of(&field, id, 0, 0) < 0, id != 0 && id != 2);
    nook_block_table_destroy(table);
}

static void nook_test_errors_leave_an_empty_field_and_a_working_surfacer(void **state) {
    (void)state;
    nook_test_heap heap = {.fail_at = 2};
    nook_surfacer *surfacer =
        nook_surfacer_create(&(nook_surfacer_options){.allocator = nook_test_allocator(&heap)});
    const nook_view view = view_blocks(rod, (int[3]){0}, 4);
    const struct {
        nook_block_field_options options;
        nook_status status;
    } cases[] = {{{.halo = HALO}, NOOK_ERROR_MEMORY}, {{.halo = HALO + 1}, NOOK_ERROR_HALO},
                 {{.halo = 1}, NOOK_ERROR_VALUE},     {{.halo = 18}, NOOK_ERROR_VALUE},
                 {{.layers = 8}, NOOK_ERROR_VALUE},   {{.halo = 2}, NOOK_OK}};
    nook_field field;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(nook_field_from_blocks(surfacer, &view, &cases[i].options, &field),
                         cases[i].status);
        assert_int_equal(field.samples != NULL, cases[i].status == NOOK_OK);
    }
    nook_view painted = view;
    painted.colors = &(uint32_t){0};
    assert_int_equal(nook_field_from_blocks(surfacer, &painted, NULL, &field), NOOK_ERROR_NO_COLOR);
    assert_int_equal(nook_field_from_blocks(surfacer, NULL, NULL, &field), NOOK_ERROR_ARGUMENT);
    nook_surfacer_destroy(surfacer);
    assert_int_equal(heap.bytes, 0);
}

static uint16_t row_of_ids(int x, int y, int z) {
    return (uint16_t)(!y && !z && x > 0 && x < 8 ? x : 0);
}

static void nook_test_shapes_are_solid_from_half_a_cell(void **state) {
    const nook_block_box slab = {{0, 0, 0}, {1, .5f, 1}}, post = {{.4f, 0, .4f}, {.6f, 1, .6f}};
    const nook_block blocks[8] = {
        [1] = {.shape = NOOK_SHAPE_BOXES, .boxes = &slab, .box_count = 1},
        [2] = {.shape = NOOK_SHAPE_BOXES, .boxes = &post, .box_count = 1},
        [3] = {.shape = NOOK_SHAPE_CROSS},
        [4] = {.shape = NOOK_SHAPE_FLUID, .layer = NOOK_LAYER_TRANSLUCENT, .level = 3},
        [5] = {.shape = NOOK_SHAPE_FLUID, .layer = NOOK_LAYER_TRANSLUCENT, .level = 4},
        [6] = {.shape = NOOK_SHAPE_CROSS, .fluid = 5},
        [7] = {.shape = NOOK_SHAPE_BOXES, .boxes = &slab, .box_count = 1, .fluid = 5}};
    nook_block_table *table;
    assert_ok(nook_block_table_create(blocks, 8, NULL, &table));
    const nook_view view = view_blocks(row_of_ids, (int[3]){0}, 8);
    for (unsigned only_opaque = 0; only_opaque < 2; only_opaque++) {
        nook_field field;
        assert_ok(nook_field_from_blocks(
            *state, &view, &(nook_block_field_options){.blocks = table, .layers = only_opaque},
            &field));
        for (int id = 0; id < 8; id++)
            assert_int_equal(sample_of(&field, id, 0, 0) < 0,
                             id == 1 || id == 7 || (id >= 5 && !only_opaque));
    }
    nook_block_table_destroy(table);
}

enum { ACROSS = 4 }; // Chunks from -2 to 1.

static uint64_t hash_surface(nook_surfacer *surfacer, const nook_view *view, nook_weld *weld,
                             nook_chunk_key key) {
    nook_field field;
    nook_surface_mesh mesh;
    assert_ok(nook_field_from_blocks(surfacer, view, NULL, &field));
    assert_ok(nook_mesh_field(surfacer, &field, NULL, &mesh));
    if (weld) nook_weld_add(weld, &mesh, (int[]){32 * key.x, 32 * key.y, 32 * key.z});
    uint64_t hash = 0;
    for (size_t i = 0; i < mesh.vertex_count * sizeof *mesh.vertices; i++)
        hash = 31 * hash + ((const uint8_t *)mesh.vertices)[i];
    return hash;
}

static void nook_test_a_worlds_dirty_snapshots_keep_its_whole_surface_current(void **state) {
    for (int turn = 0; turn < 3; turn++) {
        nook_world *world;
        assert_ok(
            nook_world_create(&(nook_world_options){.halo = turn < 2 ? NOOK_BLOCK_FIELD_HALO : 20,
                                                    .light = turn == 1},
                              &world));
        uint64_t meshes[ACROSS][ACROSS][ACROSS] = {0};
        for (int edit = 0; edit < 6; edit++) {
            int at[3] = {0}; // The first box lies against the low sides of its chunk.
            for (int k = 0; k < 3 && edit; k++)
                at[k] = (int)(nook_scene_hash((uint32_t)turn, edit, k, 0) % 12) - 5;
            const nook_box box = {{at[0], at[1], at[2]}, {at[0] + 5, at[1] + 3, at[2] + 4}};
            assert_ok(nook_world_fill(world, box, (uint16_t)((edit + 1) % 4)));
            for (nook_chunk_key key; nook_world_take_dirty(world, &key, 1);) {
                nook_snapshot *snapshot;
                assert_ok(nook_world_snapshot(world, key, &snapshot));
                const nook_view view = nook_snapshot_view(snapshot);
                meshes[key.z + 2][key.y + 2][key.x + 2] = hash_surface(*state, &view, NULL, key);
                nook_snapshot_release(snapshot);
            }
            nook_weld weld = {0};
            for (int i = 0; i < 8; i++) {
                const nook_chunk_key key = {-(i % 2), -(i / 2 % 2), -(i / 4)};
                const nook_cell min = nook_chunk_box(key).min;
                assert_ok(nook_world_read(
                    world,
                    (nook_box){{min.x - REACH, min.y - REACH, min.z - REACH},
                               {min.x + 32 + REACH, min.y + 32 + REACH, min.z + 32 + REACH}},
                    ids));
                const nook_view view = nook_view_padded(ids, NULL, 2, 32, REACH);
                assert_true(meshes[key.z + 2][key.y + 2][key.x + 2] ==
                            hash_surface(*state, &view, &weld, key));
            }
            const nook_weld_report report = nook_weld_finish(&weld);
            assert_true(report.triangles > 0 && report.open_edges == 0);
        }
        nook_world_destroy(world);
    }
}

static void nook_test_a_chunk_stays_dirty_until_the_air_before_it_is_loaded(void **state) {
    (void)state;
    for (size_t failure = 1; failure < 16; failure++) {
        nook_test_heap heap = {0};
        nook_world *world;
        assert_ok(nook_world_create(
            &(nook_world_options){nook_test_allocator(&heap), .halo = NOOK_BLOCK_FIELD_HALO},
            &world));
        assert_ok(nook_world_set(world, (nook_cell){0, 0, 0}, 1));
        heap.fail_at = heap.calls + failure;
        unsigned taken = 0;
        for (nook_chunk_key key; nook_world_take_dirty(world, &key, 1);)
            taken |= 1u << (-key.x - 2 * key.y - 4 * key.z);
        assert_int_equal(taken, 0xff);
        nook_world_destroy(world);
        assert_int_equal(heap.bytes, 0);
    }
}

static void nook_test_a_field_outlasts_the_next_one(void **state) {
    nook_field fields[2];
    for (int i = 0; i < 2; i++) {
        const nook_view view = view_blocks(i ? rod : lone_block, (int[3]){0}, 16 << i);
        assert_ok(nook_field_from_blocks(*state, &view, NULL, &fields[i]));
    }
    assert_true(sample_of(&fields[0], 8, 8, 8) < 0 && sample_of(&fields[0], 8, 7, 8) > 0);
    assert_true(sample_of(&fields[1], 8, 8, 8) > 0 && sample_of(&fields[1], 8, 7, 8) < 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_samples_are_distances_with_the_sign_and_id_of_their_block),
        cmocka_unit_test(nook_test_thin_things_are_still_there),
        cmocka_unit_test(nook_test_large_shapes_keep_their_volume),
        cmocka_unit_test(nook_test_no_normal_of_a_thin_sheet_points_behind_its_triangle),
        cmocka_unit_test(nook_test_a_worlds_dirty_snapshots_keep_its_whole_surface_current),
        cmocka_unit_test(nook_test_a_chunk_stays_dirty_until_the_air_before_it_is_loaded),
        cmocka_unit_test(nook_test_a_field_outlasts_the_next_one),
        cmocka_unit_test(nook_test_convex_blocks_stay_open),
        cmocka_unit_test(nook_test_neighbours_give_the_field_of_a_padded_array),
        cmocka_unit_test(nook_test_the_table_and_layers_say_what_is_solid),
        cmocka_unit_test(nook_test_shapes_are_solid_from_half_a_cell),
        cmocka_unit_test(nook_test_errors_leave_an_empty_field_and_a_working_surfacer)};
    return cmocka_run_group_tests(tests, nook_start_surfacer, nook_stop_surfacer);
}
