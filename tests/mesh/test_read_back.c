// Reading views and block tables back.
#include "generate.h"
#include "support/random.h"
#include "support/test.h"

static nook_cells volume;

static void assert_reads_as_volume(const nook_view *view, int halo) {
    const int *size = volume.size;
    const size_t count =
        (size_t)(size[0] + 2 * halo) * (size_t)(size[1] + 2 * halo) * (size_t)(size[2] + 2 * halo);
    uint16_t *ids = malloc(count * sizeof *ids);
    uint8_t *light = malloc(count);
    nook_missing missing[NOOK_NEIGHBOUR_COUNT];
    assert_ok(nook_view_read(view, halo, ids, light, missing));
    size_t i = 0, wrong = 0;
    for (int z = -halo; z < size[2] + halo; z++)
        for (int y = -halo; y < size[1] + halo; y++)
            for (int x = -halo; x < size[0] + halo; x++, i++) {
                const int cell[3] = {x, y, z};
                const bool absent = volume.absent[nook_cells_part(&volume, cell)];
                wrong += ids[i] != (absent ? 0 : volume.ids[volume_index(cell)]);
                wrong += light[i] != (absent ? 0x0f : volume.light[volume_index(cell)]);
            }
    assert_int_equal(wrong, 0);
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++)
        assert_int_equal(missing[part],
                         volume.absent[part] ? volume.missing[part] : NOOK_MISSING_AIR);
    free(ids);
    free(light);
}

static void nook_test_every_layout_reads_as_its_cells(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < NOOK_CASES(120); seed++) {
        uint64_t random = seed << 32;
        const int halo = 1 + random_below(&random, 3), id_limit = seed % 2 ? 256 : NOOK_MAX_BLOCKS;
        memset(&volume, 0, sizeof volume);
        for (int axis = 0; axis < 3; axis++)
            volume.size[axis] = halo + random_below(&random, 33 - halo);
        nook_random_cells(&random, id_limit, &volume);
        if (seed % 3) nook_random_neighbours(&random, &volume);
        nook_stored_cells stored;
        nook_store_randomly(&random, &volume, id_limit, halo, &stored);
        assert_reads_as_volume(&stored.view, random_below(&random, halo + 1));
        nook_free_stored(&stored);
    }
}

static void nook_test_a_snapshot_reads_as_its_cells(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        uint64_t random = seed << 32;
        volume = (nook_cells){.size = {32, 32, 32}};
        nook_random_cells(&random, seed % 2 ? 5 : 900, &volume);
        nook_random_neighbours(&random, &volume);
        nook_world *world = nook_world_of_cells(
            &volume,
            &(nook_world_options){.light = true, .halo = 3, .missing = (nook_missing)(seed % 3)});
        nook_snapshot *snapshot;
        assert_ok(nook_world_snapshot(world, (nook_chunk_key){0}, &snapshot));
        const nook_view view = nook_snapshot_view(snapshot);
        assert_reads_as_volume(&view, (int)seed);
        nook_snapshot_release(snapshot);
        nook_world_destroy(world);
    }
}

static void nook_test_bad_reads_are_refused(void **state) {
    (void)state;
    const uint32_t cells[27] = {[26] = 65536};
    const nook_view view = nook_view_padded(cells, NULL, 4, 1, 1);
    uint16_t ids[27];
    assert_ok(nook_view_read(&view, 0, ids, NULL, NULL));
    assert_int_equal(nook_view_read(&view, 1, ids, NULL, NULL), NOOK_ERROR_BLOCK_ID);
    assert_int_equal(nook_view_read(&view, 2, ids, NULL, NULL), NOOK_ERROR_HALO);
    assert_int_equal(nook_view_read(&view, -1, ids, NULL, NULL), NOOK_ERROR_VALUE);
    assert_int_equal(nook_view_read(&view, 0, ids, (uint8_t[1]){0}, NULL), NOOK_ERROR_NO_LIGHT);
    assert_int_equal(nook_view_read(NULL, 0, ids, NULL, NULL), NOOK_ERROR_ARGUMENT);
}

static void nook_test_a_table_spells_its_defaults_out(void **state) {
    (void)state;
    const nook_block blocks[] = {
        {.layer = NOOK_LAYER_OPAQUE},
        {NOOK_TEXTURES(1, 2, 3), .emission = 9},
        {.layer = NOOK_LAYER_TRANSLUCENT, .shape = NOOK_SHAPE_CUBE_AND_MODEL, .absorption = 2},
        {.shape = NOOK_SHAPE_MODEL,
         .casts_ao = NOOK_YES,
         .hide_group = 77,
         .hiding_sides = 8,
         .light_stopping_sides = 9}};
    nook_block_table *table;
    assert_ok(nook_block_table_create(blocks, 4, NULL, &table));
    assert_int_equal(nook_block_table_count(table), 4);
    const nook_block lamp = nook_block_table_get(table, 1), fence = nook_block_table_get(table, 2),
                     slab = nook_block_table_get(table, 3);
    assert_memory_equal(lamp.textures, blocks[1].textures, sizeof lamp.textures);
    assert_true(lamp.emission == 9 && lamp.casts_ao == NOOK_YES && lamp.receives_ao == NOOK_NO);
    assert_true(lamp.hiding_sides == NOOK_ALL_SIDES && lamp.hide_group == 0);
    assert_true(fence.layer == NOOK_LAYER_TRANSLUCENT && fence.shape == NOOK_SHAPE_CUBE_AND_MODEL);
    assert_true(fence.casts_ao == NOOK_NO && fence.absorption == 2 && fence.hide_group == 1);
    assert_true(slab.shape == NOOK_SHAPE_MODEL && slab.casts_ao == NOOK_YES &&
                slab.hide_group == 2);
    assert_true(slab.hiding_sides == 8 && slab.light_stopping_sides == 9);
    assert_int_equal(nook_block_table_get(table, 0).shape, NOOK_SHAPE_NONE);
    assert_int_equal(nook_block_table_get(table, 4).shape, NOOK_SHAPE_CUBE);
    nook_block_table_destroy(table);

    const nook_block plain = nook_block_table_get(NULL, 700);
    assert_true(plain.shape == NOOK_SHAPE_CUBE && plain.textures[5] == 700);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_every_layout_reads_as_its_cells),
        cmocka_unit_test(nook_test_a_snapshot_reads_as_its_cells),
        cmocka_unit_test(nook_test_bad_reads_are_refused),
        cmocka_unit_test(nook_test_a_table_spells_its_defaults_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
