// Small scenes for faults that voxel meshers are known to have. The numbers come from the rules.
#include "scene.h"

static void test_first_program_meshes_a_lone_voxel(void **state) {
    (void)state;
    clear();
    put(0, 0, 0, 7);
    nook_mesher *mesher = nook_mesher_create(NULL);
    nook_view view = nook_view_padded_u16(ids);
    nook_mesh mesh;
    assert_ok(mesh_chunk(mesher, &view, NULL, &mesh));
    assert_int_equal(mesh.quad_count, 6);
    for (size_t i = 0; i < mesh.quad_count * 4; i++) {
        assert_int_equal(mesh.vertices[i] & 0x3efbe, 0); // Each coordinate is 0 or 1.
        assert_int_equal(mesh.vertices[i] >> 18 & 7, i / 4);
        assert_int_equal(mesh.vertices[i] >> 21 & 3, 0);
        assert_int_equal(mesh.vertices[i] >> 23, 7);
    }
    nook_mesher_destroy(mesher);
}

static void test_m1_a_shadow_has_the_same_shape_on_every_side(void **state) {
    clear();
    fill(0, 2, 0, 0, 0, 2, 1);
    put(1, 1, 1, 1);
    const nook_mesh mesh = mesh_ids(state, NULL);
    assert_int_equal(nook_count_faces(&mesh), 34);
    for (int corner = 0; corner < 4; corner++) {
        const int x = corner % 2, z = corner / 2;
        const nook_drawn_quad top = quad_over(&mesh, 2 * x, 0, 2 * z, NOOK_FACE_POS_Y);
        const int dark = top.vertices[0].occlusion ? 0 : 2;
        assert_true(is_at(top.vertices[dark], 1 + x, 1, 1 + z));
        assert_true(is_at(top.vertices[2 - dark], 3 * x, 1, 3 * z));
        for (int i = 0; i < 4; i++) assert_int_equal(top.vertices[i].occlusion, i == dark);
    }
    const nook_face sides[] = {NOOK_FACE_POS_X, NOOK_FACE_NEG_X, NOOK_FACE_POS_Z, NOOK_FACE_NEG_Z};
    for (int i = 0; i < 16; i++) {
        const nook_vertex vertex = quad_over(&mesh, 1, 1, 1, sides[i / 4]).vertices[i % 4];
        assert_int_equal(vertex.occlusion, vertex.position[1] == 1 ? 2 : 0);
    }
}

static void test_m2_merging_does_not_stretch_a_shadow(void **state) {
    static const struct {
        int min[3], max[3];
    } wanted[] = {{{0, 1, 1}, {1, 1, 2}},
                  {{1, 1, 1}, {7, 1, 2}},
                  {{7, 1, 1}, {8, 1, 2}},
                  {{0, 1, 2}, {8, 1, 4}}};
    clear();
    fill(0, 7, 0, 0, 0, 3, 1);
    fill(0, 7, 1, 1, 0, 0, 1);
    const nook_mesh mesh = mesh_ids(state, NULL);
    assert_int_equal(nook_count_faces(&mesh), 106);
    for (int i = 0; i < 4; i++) {
        const nook_drawn_quad quad =
            quad_over(&mesh, wanted[i].min[0], 0, wanted[i].min[2], NOOK_FACE_POS_Y);
        assert_memory_equal(quad.min, wanted[i].min, sizeof quad.min);
        assert_memory_equal(quad.max, wanted[i].max, sizeof quad.max);
        for (int k = 0; k < 4; k++) {
            const uint8_t *at = quad.vertices[k].position;
            assert_int_equal(quad.vertices[k].occlusion, at[2] != 1 ? 0 : at[0] % 8 ? 2 : 1);
        }
    }
}

static void test_m3_a_checkerboard_overflows_nothing(void **state) {
    static uint32_t indices[589824];
    fill_checkerboard(511);
    const nook_mesh mesh = mesh_ids(state, NULL);
    assert_int_equal(mesh.quad_count, 98304);
    assert_int_equal(nook_count_faces(&mesh), 98304);
    assert_memory_equal(mesh.max, ((uint8_t[]){32, 32, 32}), 3);
    size_t other_textures = 0;
    for (size_t i = 0; i < 393216; i++) other_textures += mesh.vertices[i] >> 23 != 511;
    assert_int_equal(other_textures, 0);
    nook_quad_indices(mesh.quad_count, indices);
    assert_memory_equal(indices, ((uint32_t[]){0, 1, 2, 0, 2, 3, 4, 5, 6}), 9 * sizeof *indices);
    assert_int_equal(indices[589823], 393215);

    fill_checkerboard(512);
    const nook_meshers *meshers = *state;
    const nook_view view = nook_view_padded_u16(ids);
    nook_mesh refused;
    for (int i = 0; i < meshers->count; i++)
        assert_int_equal(mesh_chunk(meshers->each[i], &view, NULL, &refused),
                         NOOK_ERROR_TEXTURE_RANGE);
    const nook_mesh records = mesh_ids(state, &(nook_mesh_options){.format = NOOK_FORMAT_RECORDS});
    assert_int_equal(nook_quad_unpack(records.records[98303]).texture, 512);
}

static void test_a_chunk_of_leaves_gives_the_most_quads(void **state) {
    nook_block_table *table = create_table();
    fill(-1, 32, -1, 32, -1, 32, NOOK_LEAVES);
    const nook_mesh_options options = {.blocks = table, .merge = NOOK_MERGE_NONE};
    assert_int_equal(mesh_ids(state, &options).quad_count, NOOK_MAX_QUADS);
    nook_block_table_destroy(table);
}

static void test_l1_see_through_blocks_make_no_holes_and_no_shadows(void **state) {
    nook_block_table *table = create_table();
    const nook_mesh_options options = {.blocks = table};
    clear();
    put(0, 0, 0, NOOK_STONE);
    put(1, 0, 0, NOOK_GLASS);
    nook_mesh mesh = mesh_ids(state, &options);
    assert_int_equal(mesh.layers[NOOK_LAYER_OPAQUE].count, 6);
    assert_int_equal(mesh.layers[NOOK_LAYER_TRANSLUCENT].count, 5);
    assert_int_equal(mesh.faces[NOOK_LAYER_TRANSLUCENT][NOOK_FACE_NEG_X].count, 0);

    fill(0, 2, 0, 0, 0, 2, NOOK_STONE);
    put(1, 1, 1, NOOK_GLASS);
    mesh = mesh_ids(state, &options);
    const nook_drawn_quad top = quad_over(&mesh, 1, 0, 1, NOOK_FACE_POS_Y);
    assert_int_equal((top.max[0] - top.min[0]) * (top.max[2] - top.min[2]), 9);
    for (int i = 0; i < 4; i++) assert_int_equal(top.vertices[i].occlusion, 0);
    nook_block_table_destroy(table);
}

static void test_l2_two_see_through_blocks_side_by_side(void **state) {
    static const struct {
        uint16_t left, right;
        size_t faces;
    } pairs[] = {{NOOK_GLASS, NOOK_GLASS, 10},
                 {NOOK_LEAVES, NOOK_LEAVES, 12},
                 {NOOK_LEAVES, NOOK_GLASS, 12},
                 {NOOK_GLASS, NOOK_LEAVES, 12}};
    nook_block_table *table = create_table();
    for (int i = 0; i < 4; i++) {
        clear();
        put(0, 0, 0, pairs[i].left);
        put(1, 0, 0, pairs[i].right);
        const nook_mesh mesh = mesh_ids(state, &(nook_mesh_options){.blocks = table});
        assert_int_equal(nook_count_faces(&mesh), pairs[i].faces);
        if (pairs[i].faces == 10) continue;
        assert_int_equal(quad_over(&mesh, 0, 0, 0, NOOK_FACE_POS_X).vertices[0].texture,
                         pairs[i].left);
        assert_int_equal(quad_over(&mesh, 1, 0, 0, NOOK_FACE_NEG_X).vertices[0].texture,
                         pairs[i].right);
        if (pairs[i].left != pairs[i].right)
            assert_int_equal(mesh.layers[NOOK_LAYER_CUTOUT].count, 6);
    }
    nook_block_table_destroy(table);
}

static void test_water_hides_the_water_around_a_fence_but_not_the_fence(void **state) {
    nook_block_table *table = create_table();
    clear();
    fill(0, 2, 1, 1, 0, 0, NOOK_WATER);
    put(1, 1, 0, NOOK_WET_FENCE);
    put(1, 0, 0, NOOK_STONE);
    const nook_mesh mesh = mesh_ids(state, &(nook_mesh_options){.blocks = table});
    assert_int_equal(mesh.layers[NOOK_LAYER_TRANSLUCENT].count, 13);
    assert_int_equal(mesh.model_count, 1);
    assert_int_equal(mesh.models[0].exposed_sides, NOOK_ALL_SIDES ^ 1 << NOOK_FACE_NEG_Y);
    nook_block_table_destroy(table);
}

static void test_ids_with_one_texture_merge(void **state) {
    const nook_block blocks[] = {[1] = {.textures = NOOK_TEXTURES(4, 5, 6)},
                                 [2] = {.textures = NOOK_TEXTURE(6)},
                                 [3] = {.layer = NOOK_LAYER_CUTOUT}};
    clear();
    put(0, 0, 0, 1);
    put(1, 0, 0, 2);
    for (size_t count = 3; count <= 4; count++) { // With opaque blocks alone, and with others.
        nook_block_table *table;
        assert_ok(nook_block_table_create(blocks, count, NULL, &table));
        const nook_mesh mesh = mesh_ids(state, &(nook_mesh_options){.blocks = table});
        assert_int_equal(mesh.faces[NOOK_LAYER_OPAQUE][NOOK_FACE_NEG_Y].count, 1);
        assert_int_equal(mesh.faces[NOOK_LAYER_OPAQUE][NOOK_FACE_POS_Y].count, 2);
        nook_block_table_destroy(table);
    }
}

// The mesh stays valid, as it is the meshers'.
static nook_mesh mesh_first_chunk(void **state, nook_world *world,
                                  const nook_mesh_options *options) {
    nook_snapshot *snapshot;
    assert_ok(nook_world_snapshot(world, (nook_chunk_key){0, 0, 0}, &snapshot));
    const nook_view view = nook_snapshot_view(snapshot);
    const nook_mesh mesh = nook_mesh_on_every_set(*state, &view, options);
    nook_snapshot_release(snapshot);
    nook_world_destroy(world);
    return mesh;
}

static void test_w1_ao_sees_chunks_that_touch_at_an_edge_or_a_corner(void **state) {
    nook_world *world;
    assert_ok(nook_world_create(NULL, &world));
    assert_ok(nook_world_fill(world, (nook_box){{-1, 0, -1}, {33, 1, 33}}, 1));
    assert_ok(nook_world_set(world, (nook_cell){32, 1, 32}, 1));
    nook_mesh mesh = mesh_first_chunk(state, world, NULL);
    const nook_drawn_quad top = quad_over(&mesh, 31, 0, 31, NOOK_FACE_POS_Y);
    assert_true(top.min[0] == 31 && top.min[2] == 31);
    for (int i = 0; i < 4; i++)
        assert_int_equal(top.vertices[i].occlusion, is_at(top.vertices[i], 32, 1, 32));

    assert_ok(nook_world_create(NULL, &world));
    assert_ok(nook_world_set(world, (nook_cell){31, 31, 31}, 1));
    assert_ok(nook_world_set(world, (nook_cell){32, 32, 32}, 1));
    mesh = mesh_first_chunk(state, world, NULL);
    assert_int_equal(mesh.quad_count, 6);
    for (int i = 0; i < 24; i++) {
        const nook_vertex vertex = nook_vertex_unpack(mesh.vertices[i]);
        assert_int_equal(vertex.occlusion, is_at(vertex, 32, 32, 32));
    }
}

static void test_i1_no_light_through_a_diagonal_gap(void **state) {
    nook_block_table *table = create_table();
    nook_world *world;
    assert_ok(nook_world_create(&(nook_world_options){.light = true, .blocks = table}, &world));
    assert_ok(nook_world_fill(world, nook_chunk_box((nook_chunk_key){0, 0, 0}), NOOK_STONE));
    assert_ok(nook_world_set(world, (nook_cell){1, 1, 1}, 0));
    assert_ok(nook_world_set(world, (nook_cell){2, 1, 2}, NOOK_LAMP));
    nook_lighter *lighter = nook_lighter_create(NULL);
    assert_ok(nook_light_update(lighter, world));
    const nook_mesh mesh = mesh_first_chunk(
        state, world, &(nook_mesh_options){.blocks = table, .lighting = NOOK_LIGHTING_SMOOTH});
    for (nook_face face = 0; face < NOOK_FACE_COUNT; face++) {
        int cell[3] = {1, 1, 1};
        cell[face / 2] += face & 1 ? 1 : -1;
        const nook_drawn_quad wall = quad_over(&mesh, cell[0], cell[1], cell[2], face);
        for (int i = 0; i < 4; i++)
            assert_memory_equal(wall.shade[i], ((int[]){255, 0, 0}), sizeof wall.shade[i]);
    }
    assert_int_equal(quad_over(&mesh, 2, 0, 2, NOOK_FACE_POS_Y).shade[0][NOOK_EMISSIVE], 255);
    nook_lighter_destroy(lighter);
    nook_block_table_destroy(table);
}

static void test_a_buried_chunk_shows_only_through_glass(void **state) {
    nook_block_table *table = create_table();
    const nook_mesh_options options = {.blocks = table};
    for (int glass = 0; glass < 2; glass++) {
        nook_world *world;
        assert_ok(nook_world_create(NULL, &world));
        assert_ok(nook_world_fill(world, (nook_box){{-32, -32, -32}, {64, 64, 64}}, NOOK_STONE));
        if (glass) assert_ok(nook_world_set(world, (nook_cell){32, 5, 5}, NOOK_GLASS));
        assert_int_equal(mesh_first_chunk(state, world, &options).quad_count, glass);
    }
    nook_block_table_destroy(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_first_program_meshes_a_lone_voxel),
        cmocka_unit_test(test_m1_a_shadow_has_the_same_shape_on_every_side),
        cmocka_unit_test(test_m2_merging_does_not_stretch_a_shadow),
        cmocka_unit_test(test_m3_a_checkerboard_overflows_nothing),
        cmocka_unit_test(test_a_chunk_of_leaves_gives_the_most_quads),
        cmocka_unit_test(test_l1_see_through_blocks_make_no_holes_and_no_shadows),
        cmocka_unit_test(test_l2_two_see_through_blocks_side_by_side),
        cmocka_unit_test(test_water_hides_the_water_around_a_fence_but_not_the_fence),
        cmocka_unit_test(test_ids_with_one_texture_merge),
        cmocka_unit_test(test_w1_ao_sees_chunks_that_touch_at_an_edge_or_a_corner),
        cmocka_unit_test(test_i1_no_light_through_a_diagonal_gap),
        cmocka_unit_test(test_a_buried_chunk_shows_only_through_glass),
    };
    return cmocka_run_group_tests(tests, nook_create_meshers, nook_destroy_meshers);
}
