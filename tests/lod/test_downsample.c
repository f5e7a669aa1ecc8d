// The downsampler against the reference, and the look that its rules are there to keep.
#include "fixture.h"

static nook_plain_chunk children[8], previous, expected, actual;
static nook_drop drops[9][NOOK_CHUNK_CELLS];
static uint8_t bytes[NOOK_MAX_ENCODED_SIZE], light[10][NOOK_CHUNK_CELLS];
static const nook_chunk_key origin;
static nook_block_table *blocks;
static nook_downsampler *best;

static void downsample_to_actual(nook_downsampler *downsampler, const nook_octants *octants) {
    nook_drops made;
    assert_ok(nook_downsample_colored_cells(downsampler, octants, (uint16_t *)actual.ids,
                                            (uint16_t *)actual.light, &made));
    nook_spread_drops(made, &actual);
}

// Loads what `octants` make into a coarse world, by way of its saved form.
static void load_downsampled(nook_downsampler *downsampler, const nook_octants *octants,
                             nook_world *world, nook_chunk_key key) {
    nook_chunk *chunk;
    size_t size;
    assert_ok(nook_downsample(downsampler, octants, world, &chunk));
    assert_ok(nook_chunk_encode(chunk, bytes, sizeof bytes, &size));
    nook_chunk_destroy(chunk);
    assert_ok(nook_chunk_decode(world, bytes, size, &chunk));
    assert_ok(nook_world_insert(world, key, chunk));
}

static nook_view with_plain_light(nook_view view, nook_plain_chunk *chunk, uint8_t *plain) {
    nook_whiten(chunk);
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++) plain[i] = (uint8_t)((uint16_t *)chunk->light)[i];
    nook_view made = nook_view_dense(view.ids, plain, 2, 32, NULL);
    made.blocks = view.blocks;
    made.drops = view.drops;
    return made;
}

static void nook_test_arrays_and_snapshots_match_the_reference_on_every_set(void **state) {
    (void)state;
    static const int id_limits[] = {3, BLOCK_COUNT, BLOCK_COUNT, BLOCK_COUNT, 60, 250, 65536};
    for (uint64_t seed = 0; seed < NOOK_CASES(42); seed++) {
        uint64_t random = seed;
        const nook_block_table *table = seed % 6 == 5 ? NULL : blocks;
        const bool colored = seed % 5 < 2; // Even then, some chunks have only white light.
        nook_world *fine;
        nook_levels *levels;
        assert_ok(nook_world_create(&(nook_world_options){.light = true, .colored_light = colored},
                                    &fine));
        assert_ok(nook_levels_create(fine, 2, &levels));
        nook_world *world = nook_levels_world(levels, 1); // It keeps the light that it is given.

        nook_view views[9], packed_views[9];
        nook_snapshot *snapshots[9];
        nook_octants octants = {0}, packed = {0};
        for (int i = 0; i < 9; i++) {
            nook_plain_chunk *chunk = i < 8 ? &children[i] : &previous;
            nook_random_chunk(&random, id_limits[seed % 7], chunk);
            views[i] = nook_plain_view(chunk, table, drops[i]);
            if (!colored || i % 3) views[i] = with_plain_light(views[i], chunk, light[i]);
            const nook_chunk_key key = {2 * i + 2, 0, 0};
            load_downsampled(best, &(nook_octants){.previous = &views[i]}, world, key);
            assert_ok(nook_world_snapshot(world, key, &snapshots[i]));
            packed_views[i] = nook_snapshot_view(snapshots[i]);
            packed_views[i].blocks = table;
        }
        nook_make_air(&expected);
        if (seed % 2)
            expected = previous, octants.previous = &views[8], packed.previous = &packed_views[8];
        for (int i = 0; i < 8; i++) {
            if (!random_below(&random, 5)) continue;
            octants.children[i] = &views[i];
            packed.children[i] = &packed_views[i];
            nook_reference_halve(table, &children[i], i, &expected);
        }

        for (nook_simd simd = NOOK_SIMD_PORTABLE; simd < NOOK_SIMD_COUNT; simd++) {
            nook_downsampler *downsampler;
            if (!nook_simd_supported(simd)) continue;
            downsampler = nook_downsampler_create(&(nook_downsampler_options){.simd = simd});
            assert_non_null(downsampler);
            downsample_to_actual(downsampler, &octants);
            nook_assert_same_chunk(&actual, &expected);
            nook_drops made;
            assert_ok(nook_downsample_cells(downsampler, &packed, (uint16_t *)actual.ids, light[9],
                                            &made));
            for (int i = 0; !colored && i < NOOK_CHUNK_CELLS; i++)
                if (light[9][i] != (((uint16_t *)expected.light)[i] & 255)) fail();
            load_downsampled(downsampler, &packed, world, origin);
            nook_read_plain(world, origin, &actual);
            nook_assert_same_chunk(&actual, &expected);
            nook_downsampler_destroy(downsampler);
        }
        for (int i = 0; i < 9; i++) nook_snapshot_release(snapshots[i]);
        nook_levels_destroy(levels);
        nook_world_destroy(fine);
    }
}

static void nook_test_every_cell_may_have_its_own_id_and_drop(void **state) {
    (void)state;
    uint64_t random = 1;
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++) {
        ((uint16_t *)previous.ids)[i] = (uint16_t)(1 + i * 12347 % 65521);
        ((uint16_t *)previous.light)[i] = (uint16_t)random_below(&random, 65536);
        ((uint8_t *)previous.depths)[i] = (uint8_t)(1 + random_below(&random, 255));
    }
    const nook_view view = nook_plain_view(&previous, NULL, drops[0]);
    nook_world *fine;
    nook_levels *levels;
    assert_ok(nook_world_create(&(nook_world_options){.colored_light = true}, &fine));
    assert_ok(nook_levels_create(fine, 2, &levels));
    load_downsampled(best, &(nook_octants){.previous = &view}, nook_levels_world(levels, 1),
                     origin);
    nook_read_plain(nook_levels_world(levels, 1), origin, &actual);
    nook_assert_same_chunk(&actual, &previous);
    nook_levels_destroy(levels);
    nook_world_destroy(fine);
}

static void nook_test_a_small_view_of_bytes_in_another_order_is_filled_up_with_air(void **state) {
    (void)state;
    static uint8_t cells[7][20][13]; // [x][z][y]
    uint64_t random = 2;
    nook_make_air(&children[0]);
    for (int i = 0; i < 7 * 20 * 13; i++)
        children[0].ids[i / 13 % 20][i % 13][i / 260] = cells[i / 260][i / 13 % 20][i % 13] =
            (uint8_t)random_below(&random, BLOCK_COUNT);
    const nook_view view = {
        .ids = cells, .id_bytes = 1, .size = {7, 13, 20}, .stride = {260, 1, 13}, .blocks = blocks};
    nook_make_air(&expected);
    nook_reference_halve(blocks, &children[0], 5, &expected);
    downsample_to_actual(best, &(nook_octants){.children[5] = &view});
    nook_assert_same_chunk(&actual, &expected);
}

static void fill(nook_box box, uint16_t id) {
    for (int z = box.min.z; z < box.max.z; z++)
        for (int y = box.min.y; y < box.max.y; y++)
            for (int x = box.min.x; x < box.max.x; x++) actual.ids[z][y][x] = id;
}

// Takes `actual` up some levels, in the corner of its chunk.
static void coarsen(int levels) {
    for (int level = 0; level < levels; level++) {
        const nook_view view = nook_plain_view(&actual, blocks, drops[0]);
        downsample_to_actual(best, &(nook_octants){.children[0] = &view});
    }
}

static int top_of(int x, int z) {
    int y = 31;
    while (y >= 0 && !actual.ids[z][y][x]) y--;
    return y;
}

static void nook_test_walls_roofs_and_poles_one_cell_thick_stay(void **state) {
    (void)state;
    for (int at = 8; at < 16; at++) {
        nook_make_air(&actual);
        fill((nook_box){{at, 0, 0}, {at + 1, 16, 16}}, STONE);
        fill((nook_box){{0, 8 + at, 16}, {16, 9 + at, 32}}, SLAB);
        fill((nook_box){{16 + at, 0, at}, {17 + at, 16, at + 1}}, TRUNK);
        coarsen(3);
        assert_int_equal(actual.ids[1][1][1], STONE);
        assert_int_equal(actual.ids[3][2][1], SLAB);
        assert_int_equal(actual.ids[1][1][3], TRUNK);
    }
}

static void nook_test_a_sloping_roof_of_stairs_has_no_holes(void **state) {
    (void)state;
    for (int lift = 1; lift < 5; lift++)
        for (int level = 1; level <= 3; level++) {
            nook_make_air(&actual);
            for (int x = 0; x < 24; x++)
                fill((nook_box){{x, x + lift, 0}, {x + 1, x + lift + 1, 32}}, STAIRS);
            coarsen(level);
            for (int x = 0; x < 24 >> level; x++) {
                assert_true(top_of(x, 1) >= 0);
                assert_int_equal(actual.ids[1][top_of(x, 1)][x], STAIRS);
            }
        }
}

static void nook_test_land_stays_green_and_plants_go(void **state) {
    (void)state;
    for (int ground = 9; ground <= 16; ground++) {
        nook_make_air(&actual);
        fill((nook_box){{0, 0, 0}, {32, ground - 1, 32}}, DIRT);
        fill((nook_box){{0, ground - 1, 0}, {32, ground, 32}}, GRASS);
        fill((nook_box){{0, ground, 0}, {16, ground + 4, 32}}, FLOWER);
        fill((nook_box){{17, ground + 5, 17}, {24, ground + 10, 24}}, LEAVES);
        fill((nook_box){{20, ground, 20}, {22, ground + 9, 22}}, TRUNK);
        coarsen(2);
        assert_int_equal(top_of(1, 1), (ground - 1) / 4);
        assert_int_equal(actual.ids[1][top_of(1, 1)][1], GRASS);
        assert_int_equal(actual.ids[5][top_of(5, 5)][5], LEAVES);
    }
}

// Two pools lie in the same layer of coarse cells, and one may be a single cell deep.
static void nook_test_each_pool_keeps_its_true_height(void **state) {
    (void)state;
    static const uint16_t tops[] = {WATER, GLASS, KELP, STREAM};
    for (int i = 0; i < 4 * 14 * 4; i++) {
        const int level = 1 + i % 4, heights[2] = {3 + i / 4 % 14, 16 - i / 4 % 14};
        const uint16_t top = tops[i / 56];
        nook_make_air(&actual);
        fill((nook_box){{0, 0, 0}, {32, 2, 32}}, STONE);
        for (int x = 0; x < 32; x += 16) {
            const int height = heights[x / 16];
            fill((nook_box){{x, 2, 0}, {x + 16, height, 32}}, top == GLASS ? GLASS : WATER);
            fill((nook_box){{x, height - 1, 0}, {x + 16, height, 32}}, top);
        }
        coarsen(level);
        for (int pool = 0; pool < 2; pool++) {
            const int x = (16 * pool + 8) >> level, y = top_of(x, 0);
            assert_int_equal(actual.ids[0][y][x], top == KELP ? WATER : top);
            assert_int_equal((256 * (y + 1) - actual.depths[0][y][x]) << level,
                             256 * heights[pool] - (top == STREAM ? 3 * 32 : 0));
        }
    }
}

static void nook_test_a_coarse_table_has_only_cubes_and_air(void **state) {
    (void)state;
    static const uint16_t textures[BLOCK_COUNT] = {0,      STONE,    DIRT,   GRASS, TRUNK, LEAVES,
                                                   GLASS,  WATER,    STREAM, LAVA,  LAMP,  SLAB,
                                                   STAIRS, WET_SLAB, 0,      WATER, STREAM};
    nook_block_table *coarse;
    assert_ok(nook_block_table_coarsen(blocks, 2, NULL, &coarse));
    for (uint32_t id = 0; id < BLOCK_COUNT; id++) {
        const nook_block block = nook_block_table_get(coarse, id);
        assert_int_equal(block.shape, textures[id] ? NOOK_SHAPE_CUBE : NOOK_SHAPE_NONE);
        assert_int_equal(block.textures[NOOK_FACE_POS_Y], textures[id]);
    }
    const nook_block water = nook_block_table_get(coarse, WATER);
    assert_int_equal(water.absorption, 4);
    assert_int_equal(nook_block_table_get(coarse, LAMP).emission_color[1], 128);
    assert_int_equal(water.hide_group, nook_block_table_get(coarse, STREAM).hide_group);
    assert_int_not_equal(water.hide_group, nook_block_table_get(coarse, GLASS).hide_group);
    assert_int_equal(nook_block_table_get(coarse, SLAB).hiding_sides, NOOK_ALL_SIDES);
    nook_block_table_destroy(coarse);
    assert_int_equal(nook_block_table_coarsen(blocks, 0, NULL, &coarse), NOOK_ERROR_VALUE);
    assert_ok(nook_block_table_coarsen(NULL, 1, NULL, &coarse));
    assert_null(coarse);
}

static void nook_test_bad_input_is_refused_and_writes_nothing(void **state) {
    (void)state;
    static const nook_drop bad[][2] = {{{5, 1}, {5, 1}}, {{5, 1}, {6, 0}}, {{5, 1}, {32768, 1}}};
    static const uint32_t wide = 65536;
    nook_make_air(&previous);
    memset(&actual, 7, sizeof actual);
    expected = actual;
    nook_view good = nook_plain_view(&previous, NULL, drops[0]), view = good;
    const nook_octants octants = {.children = {&good, &view}};
    nook_drops made;
    uint16_t *ids = (uint16_t *)actual.ids;
    for (int i = 0; i < 3; i++) {
        view.drops = (nook_drops){bad[i], 2};
        assert_int_equal(nook_downsample_cells(best, &octants, ids, NULL, &made), NOOK_ERROR_VALUE);
    }
    view = nook_view_dense(&wide, NULL, 4, 1, NULL);
    assert_int_equal(nook_downsample_cells(best, &octants, ids, NULL, &made), NOOK_ERROR_BLOCK_ID);
    view.colors = &wide;
    assert_int_equal(nook_downsample_cells(best, &octants, ids, NULL, &made), NOOK_ERROR_NO_COLOR);
    view.colors = NULL;
    view.size[0] = 33;
    assert_int_equal(nook_downsample_cells(best, &octants, ids, NULL, &made), NOOK_ERROR_VIEW_SIZE);
    assert_int_equal(nook_downsample_cells(best, NULL, ids, NULL, &made), NOOK_ERROR_ARGUMENT);
    nook_assert_same_chunk(&actual, &expected);
}

static void nook_test_each_allocation_may_fail(void **state) {
    (void)state;
    uint64_t random = 5;
    do nook_random_chunk(&random, BLOCK_COUNT, &previous);
    while (!nook_plain_view(&previous, blocks, drops[0]).drops.count);
    const nook_view view = nook_plain_view(&previous, blocks, drops[0]);
    nook_status status = NOOK_ERROR_MEMORY;
    for (size_t fail_at = 1; status != NOOK_OK; fail_at++) {
        nook_test_heap heap = {.fail_at = fail_at};
        const nook_allocator allocator = nook_test_allocator(&heap);
        nook_world *world = NULL;
        nook_downsampler *downsampler =
            nook_downsampler_create(&(nook_downsampler_options){.allocator = allocator});
        nook_block_table *coarse = NULL;
        nook_chunk *chunk = NULL, *decoded = NULL;
        size_t size;
        status = nook_world_create(&(nook_world_options){allocator, .colored_light = true}, &world);
        if (!downsampler) status = NOOK_ERROR_MEMORY;
        if (!status)
            status = nook_block_table_coarsen(
                blocks, 1, &(nook_block_table_options){.allocator = allocator}, &coarse);
        if (!status)
            status = nook_downsample(downsampler, &(nook_octants){{&view}, &view}, world, &chunk);
        if (!status) status = nook_chunk_set_drops(chunk, view.drops);
        if (!status) status = nook_chunk_encode(chunk, bytes, sizeof bytes, &size);
        if (!status) status = nook_chunk_decode(world, bytes, size, &decoded);
        assert_true(status == NOOK_OK || (status == NOOK_ERROR_MEMORY && heap.calls >= fail_at));
        if (heap.calls >= fail_at) status = NOOK_ERROR_MEMORY;
        nook_chunk_destroy(decoded);
        nook_chunk_destroy(chunk);
        nook_block_table_destroy(coarse);
        nook_downsampler_destroy(downsampler);
        nook_world_destroy(world);
        assert_int_equal(heap.bytes, 0);
    }
}

static void nook_test_drops_are_saved_as_the_format_says(void **state) {
    (void)state;
    static const char spelled[] = "NKCH\3\0\x10\0\x2c\0\0\0"          // Version, flags and size.
                                  "\1\0\0\0"                          // All air.
                                  "\0\0\0\0\0\0\0\0\0"                // No cover.
                                  "\0\1\x11\1\1\1\1\1\1\0\0\0\0\0\0"; // Only plane 1 has bits.
    nook_world *world;
    nook_chunk *chunk;
    size_t size;
    nook_make_air(&actual);
    assert_ok(nook_world_create(NULL, &world));
    assert_ok(nook_chunk_create(world, (uint16_t *)actual.ids, NULL, &chunk));
    assert_ok(nook_chunk_set_drops(chunk, (nook_drops){(nook_drop[]){{0, 2}, {1024, 2}}, 2}));
    assert_ok(nook_chunk_encode(chunk, bytes, sizeof bytes, &size));
    assert_int_equal(size, sizeof spelled - 1 + 4);
    assert_memory_equal(bytes, spelled, sizeof spelled - 1);
    nook_chunk_destroy(chunk);
    nook_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_arrays_and_snapshots_match_the_reference_on_every_set),
        cmocka_unit_test(nook_test_every_cell_may_have_its_own_id_and_drop),
        cmocka_unit_test(nook_test_a_small_view_of_bytes_in_another_order_is_filled_up_with_air),
        cmocka_unit_test(nook_test_walls_roofs_and_poles_one_cell_thick_stay),
        cmocka_unit_test(nook_test_a_sloping_roof_of_stairs_has_no_holes),
        cmocka_unit_test(nook_test_land_stays_green_and_plants_go),
        cmocka_unit_test(nook_test_each_pool_keeps_its_true_height),
        cmocka_unit_test(nook_test_a_coarse_table_has_only_cubes_and_air),
        cmocka_unit_test(nook_test_bad_input_is_refused_and_writes_nothing),
        cmocka_unit_test(nook_test_each_allocation_may_fail),
        cmocka_unit_test(nook_test_drops_are_saved_as_the_format_says),
    };
    blocks = nook_lod_blocks();
    best = nook_downsampler_create(NULL);
    if (!best) return 1;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    nook_downsampler_destroy(best);
    nook_block_table_destroy(blocks);
    return failures;
}
