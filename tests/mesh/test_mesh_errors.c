// Bad input, full buffers and failed allocations: each is named, and the mesher works afterwards.
#include "generate.h"
#include "scene.h"
#include "support/allocator.h"
#include "support/scenes.h"

static void assert_refused(void **state, nook_view view, const nook_mesh_options *options,
                           nook_status wanted) {
    static const uint16_t lone_id = 1;
    const nook_view lone = nook_view_dense(&lone_id, NULL, 2, 1, NULL);
    const nook_meshers *meshers = *state;
    for (int i = 0; i < meshers->count; i++) {
        nook_mesh mesh;
        assert_int_equal(mesh_chunk(meshers->each[i], &view, options, &mesh), wanted);
        assert_true(!mesh.quad_count && !mesh.vertices && !mesh.records && !mesh.model_count);
        assert_ok(mesh_chunk(meshers->each[i], &lone, NULL, &mesh));
        assert_int_equal(mesh.quad_count, 6);
    }
}

static void test_null_arguments_are_refused(void **state) {
    nook_mesher *mesher = ((nook_meshers *)*state)->each[0];
    const nook_view view = nook_view_padded_u16(ids);
    nook_mesh mesh;
    assert_int_equal(mesh_chunk(NULL, &view, NULL, &mesh), NOOK_ERROR_ARGUMENT);
    assert_int_equal(mesh_chunk(mesher, NULL, NULL, &mesh), NOOK_ERROR_ARGUMENT);
    assert_int_equal(mesh_chunk(mesher, &view, NULL, NULL), NOOK_ERROR_ARGUMENT);
    assert_refused(state, nook_view_padded_u16(NULL), NULL, NOOK_ERROR_ARGUMENT);
    assert_null(nook_mesher_create(&(nook_mesher_options){.simd = NOOK_SIMD_COUNT}));
    assert_int_equal(nook_sort_translucent(NULL, (float[3]){0}, NULL), NOOK_ERROR_ARGUMENT);
    nook_mesher_destroy(NULL);
}

static void test_every_status_has_its_own_words(void **state) {
    (void)state;
    const char *unknown = nook_status_string((nook_status)63);
    for (nook_status a = NOOK_OK; a <= NOOK_ERROR_NO_COLOR; a++) {
        assert_string_not_equal(nook_status_string(a), unknown);
        for (nook_status b = NOOK_OK; b < a; b++)
            assert_string_not_equal(nook_status_string(a), nook_status_string(b));
    }
}

static void test_bad_options_are_refused(void **state) {
    static uint64_t buffer[2];
    const nook_mesh_options bad[] = {
        {.format = (nook_format)2}, {.ao = NOOK_AO_COUNT},
        {.merge = (nook_merge)3},   {.lighting = (nook_lighting)3},
        {.ao = NOOK_AO_SHADER},     {.atlas_width = 32},
        {.atlas_height = -1},       {.output = {(char *)buffer + 1, 8}}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_refused(state, nook_view_padded_u16(ids), &bad[i], NOOK_ERROR_VALUE);
}

static void test_bad_views_are_refused(void **state) {
    assert_refused(state, nook_view_padded(ids, NULL, 2, 33, 1), NULL, NOOK_ERROR_VIEW_SIZE);
    assert_refused(state, nook_view_padded(ids, NULL, 2, 0, 1), NULL, NOOK_ERROR_VIEW_SIZE);
    assert_refused(state, nook_view_padded(ids, NULL, 3, 8, 1), NULL, NOOK_ERROR_VIEW_SIZE);
    assert_refused(state, nook_view_padded(ids, NULL, 2, 8, -1), NULL, NOOK_ERROR_VIEW_SIZE);
    // In cells and not bytes; with no room for the halo; zero; equal; odd; and absurd.
    const ptrdiff_t strides[][3] = {{1, 34, 1156}, {2, 64, 2048}, {2, 0, 2312},
                                    {2, 68, -68},  {2, 69, 2400}, {2, 68, PTRDIFF_MIN}};
    nook_view view = nook_view_padded_u16(ids);
    for (size_t i = 0; i < sizeof strides / sizeof *strides; i++) {
        memcpy(view.stride, strides[i], sizeof view.stride);
        assert_refused(state, view, NULL, NOOK_ERROR_VIEW_STRIDE);
    }
    view = nook_view_padded_u16(ids);
    assert_refused(state, view, &(nook_mesh_options){.lighting = NOOK_LIGHTING_FLAT},
                   NOOK_ERROR_NO_LIGHT);
    assert_refused(state, view, &(nook_mesh_options){.ao = NOOK_AO_KERNEL3}, NOOK_ERROR_HALO);
    view.light = (const uint8_t *)ids; // With no strides.
    memset(view.light_stride, 0, sizeof view.light_stride);
    assert_refused(state, view, &(nook_mesh_options){.lighting = NOOK_LIGHTING_FLAT},
                   NOOK_ERROR_VIEW_STRIDE);
}

static void test_a_snapshot_must_suit_the_options(void **state) {
    nook_world *world;
    nook_snapshot *snapshot;
    assert_ok(nook_world_create(&(nook_world_options){.halo = 2}, &world));
    for (uint16_t id = 0; id < 2; id++) { // An empty chunk too.
        assert_ok(nook_world_set(world, (nook_cell){0, 0, 0}, id));
        assert_ok(nook_world_snapshot(world, (nook_chunk_key){0, 0, 0}, &snapshot));
        const nook_view view = nook_snapshot_view(snapshot);
        assert_refused(state, view, &(nook_mesh_options){.ao = NOOK_AO_KERNEL5}, NOOK_ERROR_HALO);
        assert_refused(state, view, &(nook_mesh_options){.lighting = NOOK_LIGHTING_SMOOTH},
                       NOOK_ERROR_NO_LIGHT);
        nook_snapshot_release(snapshot);
    }
    nook_world_destroy(world);
}

static void test_a_snapshot_has_its_table_and_no_other_field_may_change(void **state) {
    nook_block_table *table = create_table();
    nook_world *world;
    nook_snapshot *snapshot;
    assert_ok(nook_world_create(&(nook_world_options){.blocks = table}, &world));
    for (uint16_t id = 0; id <= (uint16_t)NOOK_WATER; id += NOOK_WATER) { // An empty chunk too.
        assert_ok(nook_world_set(world, (nook_cell){5, 5, 5}, id));
        assert_ok(nook_world_snapshot(world, (nook_chunk_key){0, 0, 0}, &snapshot));
        nook_view views[9];
        for (int i = 0; i < 9; i++) views[i] = nook_snapshot_view(snapshot);
        views[0].blocks = NULL;
        for (int i = 0; i < 2; i++) {
            const nook_mesh mesh = nook_mesh_on_every_set(*state, &views[i], NULL);
            assert_int_equal(mesh.layers[i ? NOOK_LAYER_TRANSLUCENT : NOOK_LAYER_OPAQUE].count,
                             id ? 6 : 0);
        }
        views[1].size[1] = 16;
        views[2].ids = ids;
        views[3].id_bytes = 2;
        views[4].halo = 1;
        views[5].stride[2] = 2;
        views[6].light = (const uint8_t *)ids;
        views[7].light_stride[0] = 1;
        views[8].neighbours = &(nook_neighbour){0};
        for (int i = 1; i < 9; i++) {
            assert_refused(state, views[i], NULL, NOOK_ERROR_VALUE);
            assert_int_equal(nook_view_read(&views[i], 0, ids, NULL, NULL), NOOK_ERROR_VALUE);
        }
        nook_snapshot_release(snapshot);
    }
    nook_world_destroy(world);
    nook_block_table_destroy(table);
}

static void test_ids_over_16_bits_are_refused_wherever_they_are(void **state) {
    static uint32_t wide[16 * 16 * 16];
    wide[100] = 65537;
    assert_refused(state, nook_view_dense(wide, NULL, 4, 16, NULL), NULL, NOOK_ERROR_BLOCK_ID);
    // In the outermost cells of a deep halo, over a block whose faces need them.
    wide[100] = 1;
    wide[3 + 16 * (3 + 16 * 3)] = 1;
    wide[0] = 65537;
    assert_refused(state, nook_view_padded(wide, NULL, 4, 10, 3),
                   &(nook_mesh_options){.ao = NOOK_AO_KERNEL5}, NOOK_ERROR_BLOCK_ID);
}

static void test_bad_tables_are_refused(void **state) {
    (void)state;
    const nook_block bad[] = {{.layer = NOOK_LAYER_COUNT},
                              {.shape = NOOK_SHAPE_COUNT},
                              {.casts_ao = (nook_choice)3},
                              {.hiding_sides = 64},
                              {.emission = 16},
                              {.absorption = 16}};
    nook_block_table *table;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        const nook_block blocks[2] = {[1] = bad[i]};
        assert_int_equal(nook_block_table_create(blocks, 2, NULL, &table), NOOK_ERROR_BLOCK_ENTRY);
        assert_null(table);
    }
    assert_int_equal(nook_block_table_create(bad, 0, NULL, &table), NOOK_ERROR_LIMIT);
    assert_int_equal(nook_block_table_create(bad, NOOK_MAX_BLOCKS + 1, NULL, &table),
                     NOOK_ERROR_LIMIT);
    assert_int_equal(nook_block_table_create(NULL, 1, NULL, &table), NOOK_ERROR_ARGUMENT);
    for (size_t call = 1; call <= 2; call++) {
        nook_test_heap heap = {.fail_at = call};
        const nook_block_table_options options = {.allocator = nook_test_allocator(&heap)};
        assert_int_equal(nook_block_table_create(bad, 1, &options, &table), NOOK_ERROR_MEMORY);
        assert_int_equal(heap.bytes, 0);
    }
}

static void test_a_small_buffer_gives_the_size_needed(void **state) {
    static uint8_t light[34 * 34 * 34];
    const nook_meshers *meshers = *state;
    const nook_view view = nook_view_padded(ids, light, 2, 32, 1);
    clear();
    for (int x = 0; x < 14; x += 2) put(x, x, 3, 1); // 42 quads: no whole number of vectors.
    for (int i = 0; i < 2 * meshers->count; i++) {
        nook_mesher *mesher = meshers->each[i / 2];
        nook_mesh_options options = {.format = (nook_format)(i % 2),
                                     .lighting = NOOK_LIGHTING_SMOOTH};
        const size_t size = (size_t)42 * (i % 2 ? 8 : 16), light_size = (size_t)42 * 8;
        nook_mesh own, mesh;
        assert_ok(mesh_chunk(mesher, &view, &options, &own));
        // cmocka checks that nothing is written after these.
        options.output = (nook_buffer){test_malloc(size), size - 1};
        options.light_output = (nook_buffer){test_malloc(light_size), light_size};
        assert_int_equal(mesh_chunk(mesher, &view, &options, &mesh), NOOK_ERROR_BUFFER_SIZE);
        assert_true(mesh.output_size == size && mesh.light_output_size == light_size &&
                    !mesh.quad_count);
        options.output.size++;
        options.light_output.size--;
        assert_int_equal(mesh_chunk(mesher, &view, &options, &mesh), NOOK_ERROR_BUFFER_SIZE);
        options.light_output.size++;
        assert_ok(mesh_chunk(mesher, &view, &options, &mesh));
        assert_ptr_equal(i % 2 ? (const void *)mesh.records : mesh.vertices, options.output.data);
        assert_memory_equal(options.output.data, i % 2 ? (const void *)own.records : own.vertices,
                            size);
        assert_memory_equal(options.light_output.data, own.light, light_size);
        test_free(options.output.data);
        test_free(options.light_output.data);
    }
}

static void test_a_small_atlas_gives_the_height_needed(void **state) {
    nook_mesher *mesher = ((nook_meshers *)*state)->each[0];
    const nook_view view = nook_view_padded_u16(ids);
    clear();
    fill(0, 31, 0, 0, 0, 31, 1);
    put(9, 1, 9, 1);
    nook_mesh_options options = {.ao = NOOK_AO_ATLAS, .atlas_width = 40, .atlas_height = 8};
    nook_mesh mesh;
    assert_int_equal(mesh_chunk(mesher, &view, &options, &mesh), NOOK_ERROR_ATLAS_SIZE);
    const int needed = mesh.atlas.height;
    options.atlas_height = needed - 1;
    assert_int_equal(mesh_chunk(mesher, &view, &options, &mesh), NOOK_ERROR_ATLAS_SIZE);
    options.atlas_height = needed;
    assert_ok(mesh_chunk(mesher, &view, &options, &mesh));
}

static void test_only_the_first_call_allocates(void **state) {
    (void)state;
    nook_test_heap heap = {0};
    nook_mesher *mesher =
        nook_mesher_create(&(nook_mesher_options){.allocator = nook_test_allocator(&heap)});
    assert_in_range(heap.bytes, 1, 512 * 1024 - 1);
    const nook_view view = nook_view_padded_u16(ids);
    nook_mesh mesh;
    clear();
    assert_ok(mesh_chunk(mesher, &view, NULL, &mesh));
    const size_t calls = heap.calls;
    fill_checkerboard(1);
    assert_ok(mesh_chunk(mesher, &view, NULL, &mesh));
    assert_int_equal(heap.calls, calls);
    assert_in_range(heap.bytes - mesh.output_size, 1, 512 * 1024 - 1);
    nook_mesher_destroy(mesher);
    assert_int_equal(heap.bytes, 0);
}

static void test_each_allocation_may_fail(void **state) {
    (void)state;
    static uint8_t light[34 * 34 * 34];
    nook_block_table *table = create_table();
    const nook_view view = nook_view_padded(ids, light, 2, 32, 1);
    const nook_mesh_options steps[] = {{.format = NOOK_FORMAT_RECORDS},
                                       {.blocks = table, .lighting = NOOK_LIGHTING_SMOOTH},
                                       {.blocks = table, .ao = NOOK_AO_ATLAS}};
    clear();
    put(1, 2, 3, NOOK_STONE);
    for (size_t fail_at = 1, failures = 1; failures; fail_at++) {
        nook_test_heap heap = {.fail_at = fail_at};
        nook_mesher *mesher =
            nook_mesher_create(&(nook_mesher_options){.allocator = nook_test_allocator(&heap)});
        failures = !mesher;
        for (int i = 0; mesher && i < 3; i++) {
            nook_mesh mesh;
            if (mesh_chunk(mesher, &view, &steps[i], &mesh) == NOOK_ERROR_MEMORY) {
                failures++;
                assert_ok(mesh_chunk(mesher, &view, &steps[i], &mesh));
            }
            assert_int_equal(mesh.quad_count, 6);
        }
        assert_int_equal(failures, heap.calls >= fail_at);
        nook_mesher_destroy(mesher);
        assert_int_equal(heap.bytes, 0);
    }
    nook_block_table_destroy(table);
}

// The copy is checked after the mesher has been used again, and freed.
static void test_a_copy_keeps_every_array_in_one_block(void **state) {
    (void)state;
    static nook_cells volume;
    static const nook_block blocks[] = {
        [2] = {.layer = NOOK_LAYER_TRANSLUCENT}, [3] = {.shape = NOOK_SHAPE_MODEL}};
    nook_block_table *table;
    assert_ok(nook_block_table_create(blocks, 4, NULL, &table));
    nook_scene_cells(NOOK_SCENE_HILLS, 1, &volume);
    volume.blocks = blocks;
    for (int i = 0; i < NOOK_REFERENCE_CELLS; i++) {
        volume.ids[i] %= 4;
        volume.light[i] = (uint8_t)(i / 500);
    }
    const nook_view view = nook_view_of_cells(&volume);
    for (nook_ao ao = 0; ao < NOOK_AO_COUNT; ao++) {
        const nook_mesh_options options = {table, (nook_format)(ao % 2), ao,
                                           .lighting = NOOK_LIGHTING_SMOOTH};
        nook_mesher *mesher = nook_mesher_create(NULL);
        nook_test_heap heap = {.fail_at = 1};
        const nook_allocator allocator = nook_test_allocator(&heap);
        nook_mesh mesh, *copy;
        assert_ok(mesh_chunk(mesher, &view, &options, &mesh));
        assert_int_equal(nook_mesh_copy(&mesh, &allocator, &copy), NOOK_ERROR_MEMORY);
        assert_null(copy);
        assert_ok(nook_mesh_copy(&mesh, &allocator, &copy));
        assert_int_equal(heap.calls, 2);
        fill_checkerboard(3);
        const nook_view other = nook_view_padded(ids, volume.light, 2, 16, 3);
        assert_ok(mesh_chunk(mesher, &other, &options, &mesh));
        nook_mesher_destroy(mesher);
        assert_true(copy->quad_count && copy->model_count);
        nook_check_mesh(&volume, &options, copy);
        nook_mesh_destroy(copy);
        assert_int_equal(heap.bytes, 0);
    }
    nook_block_table_destroy(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_null_arguments_are_refused),
        cmocka_unit_test(test_every_status_has_its_own_words),
        cmocka_unit_test(test_bad_options_are_refused),
        cmocka_unit_test(test_bad_views_are_refused),
        cmocka_unit_test(test_a_snapshot_must_suit_the_options),
        cmocka_unit_test(test_a_snapshot_has_its_table_and_no_other_field_may_change),
        cmocka_unit_test(test_ids_over_16_bits_are_refused_wherever_they_are),
        cmocka_unit_test(test_bad_tables_are_refused),
        cmocka_unit_test(test_a_small_buffer_gives_the_size_needed),
        cmocka_unit_test(test_a_small_atlas_gives_the_height_needed),
        cmocka_unit_test(test_only_the_first_call_allocates),
        cmocka_unit_test(test_each_allocation_may_fail),
        cmocka_unit_test(test_a_copy_keeps_every_array_in_one_block),
    };
    return cmocka_run_group_tests(tests, nook_create_meshers, nook_destroy_meshers);
}
