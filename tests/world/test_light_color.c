// Coloured lamps: their rules, and what colour costs. test_light_random.c has the random edits.
#include "fixture.h"
#include "reference/light.h"

enum { NOOK_COLOR_BYTES = 2 * NOOK_CHUNK_CELLS };
static const nook_chunk_key origin = {0, 0, 0};
static uint8_t saved[NOOK_MAX_ENCODED_SIZE];

static uint16_t levels(int sun, int red, int green, int blue) {
    return (uint16_t)(sun | red << 4 | green << 8 | blue << 12);
}

static void update(nook_fixture *f) { assert_ok(nook_light_update(f->lighter, f->world)); }

static void set(nook_fixture *f, int x, uint16_t id) {
    assert_ok(nook_world_set(f->world, (nook_cell){x, 16, 16}, id));
    update(f);
}

static uint16_t light_at(const nook_fixture *f, int x) {
    return nook_world_get_colored_light(f->world, (nook_cell){x, 16, 16});
}

// Three chunks of stone, with a dark tunnel along x at y = z = 16.
static void open_tunnel(nook_fixture *f, bool colored) {
    const nook_world_options options = {
        .missing = NOOK_MISSING_UNKNOWN, .light = !colored, .colored_light = colored};
    nook_fixture_open(f, options, NOOK_BLOCK_KINDS);
    assert_ok(nook_world_fill(f->world, (nook_box){{-32, 0, 0}, {64, 32, 32}}, NOOK_STONE));
    assert_ok(nook_world_fill(f->world, (nook_box){{-32, 16, 16}, {64, 17, 17}}, NOOK_AIR));
    update(f);
}

static void nook_test_lamps_mix_by_channel(void **state) {
    (void)state;
    nook_fixture f;
    open_tunnel(&f, true);
    set(&f, 28, NOOK_TORCH_10); // Orange.
    set(&f, 34, NOOK_TORCH_3);  // Blue.
    assert_int_equal(light_at(&f, 28), levels(0, 10, 5, 0));
    assert_int_equal(light_at(&f, 32), levels(0, 6, 1, 1));
    assert_int_equal(light_at(&f, 34), levels(0, 4, 0, 3));
    assert_int_equal(nook_world_get_light(f.world, (nook_cell){36, 16, 16}), 0x20);
    set(&f, 28, NOOK_AIR);
    assert_int_equal(light_at(&f, 32), levels(0, 0, 0, 1));
    assert_int_equal(nook_world_get_light(f.world, (nook_cell){34, 16, 16}), 0x30);
    nook_fixture_close(&f);
}

static void nook_test_glass_and_water_tint_lamps_but_not_sun(void **state) {
    (void)state;
    nook_fixture f;
    open_tunnel(&f, true);
    set(&f, 10, NOOK_TORCH_15);
    set(&f, 11, NOOK_GLASS);
    set(&f, 9, NOOK_WATER);
    assert_int_equal(light_at(&f, 12), levels(0, 13, 10, 0));
    assert_int_equal(light_at(&f, 8), levels(0, 9, 10, 11));
    assert_ok(nook_world_fill(f.world, (nook_box){{50, 17, 16}, {51, 32, 17}}, NOOK_GLASS));
    update(&f);
    assert_int_equal(light_at(&f, 50), levels(15, 0, 0, 0));
    nook_fixture_close(&f);
}

static void nook_test_a_plain_world_reads_as_white(void **state) {
    (void)state;
    nook_fixture f;
    open_tunnel(&f, false);
    set(&f, 10, NOOK_TORCH_10);
    set(&f, 11, NOOK_GLASS);
    assert_int_equal(light_at(&f, 12), levels(0, 8, 8, 8));
    uint16_t light;
    const nook_box cell = {{0, 0, 0}, {1, 1, 1}};
    assert_int_equal(nook_world_read_colored_light(f.world, cell, NULL), NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_world_read_colored_light(NULL, cell, &light), NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_world_get_colored_light(NULL, cell.min), 0);
    nook_fixture_close(&f);
    nook_fixture_open(&f, (nook_world_options){0}, 1);
    assert_int_equal(nook_world_read_colored_light(f.world, cell, &light), NOOK_ERROR_NO_LIGHT);
    assert_int_equal(nook_world_get_colored_light(f.world, cell.min), 0);
    nook_fixture_close(&f);
}

static void nook_test_missing_air_carries_color(void **state) {
    (void)state;
    nook_fixture f;
    nook_fixture_open(&f, (nook_world_options){.colored_light = true}, NOOK_BLOCK_KINDS);
    set(&f, 1, NOOK_TORCH_10);
    assert_int_equal(light_at(&f, -3), levels(15, 6, 1, 0));
    assert_int_equal(light_at(&f, -1000), levels(15, 0, 0, 0));
    nook_fixture_close(&f);
}

static void nook_test_only_chunks_with_tinted_light_take_more_memory(void **state) {
    (void)state;
    static const struct {
        int x;
        uint16_t id;
        size_t tinted_chunks;
    } steps[] = {{16, NOOK_TORCH_15, 0}, {48, NOOK_GLASS, 0},    {-16, NOOK_TORCH_3, 1},
                 {-16, NOOK_AIR, 0},     {30, NOOK_TORCH_10, 2}, {31, NOOK_STONE, 1},
                 {29, NOOK_TORCH_15, 0}, {18, NOOK_GLASS, 1},    {18, NOOK_AIR, 0}};
    nook_fixture plain, colored;
    open_tunnel(&plain, false);
    open_tunnel(&colored, true);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        set(&plain, steps[i].x, steps[i].id);
        set(&colored, steps[i].x, steps[i].id);
        assert_in_range(colored.heap.bytes - plain.heap.bytes,
                        steps[i].tinted_chunks * NOOK_COLOR_BYTES,
                        steps[i].tinted_chunks * (NOOK_COLOR_BYTES + 256));
    }
    nook_fixture_close(&plain);
    nook_fixture_close(&colored);
}

// Both lamps are of level 15, so no light byte changes.
static void nook_test_a_change_of_color_alone_dirties_and_spares_snapshots(void **state) {
    (void)state;
    nook_fixture f;
    open_tunnel(&f, true);
    set(&f, 25, NOOK_GLOWSTONE);
    nook_snapshot *snapshot;
    size_t size, later_size;
    static uint8_t later[NOOK_MAX_ENCODED_SIZE];
    assert_ok(nook_world_snapshot(f.world, origin, &snapshot));
    assert_ok(nook_chunk_encode(nook_snapshot_chunk(snapshot), saved, sizeof saved, &size));
    nook_take_dirty_mask(f.world);
    const uint8_t byte = nook_world_get_light(f.world, (nook_cell){33, 16, 16});
    set(&f, 25, NOOK_TORCH_15);
    assert_int_equal(nook_world_get_light(f.world, (nook_cell){33, 16, 16}), byte);
    assert_int_equal(nook_take_dirty_mask(f.world),
                     nook_chunk_mask(origin, (nook_chunk_key){1, 0, 0}));
    assert_ok(nook_chunk_encode(nook_snapshot_chunk(snapshot), later, sizeof later, &later_size));
    assert_int_equal(later_size, size);
    assert_memory_equal(later, saved, size);
    nook_snapshot_release(snapshot);
    nook_fixture_close(&f);
}

static void nook_test_a_save_opens_in_either_kind_of_world(void **state) {
    (void)state;
    const uint16_t orange = levels(0, 8, 3, 0), white = levels(0, 8, 8, 8);
    for (int i = 0; i < 4; i++) {
        const bool saved_in_color = i % 2, opened_in_color = i / 2;
        nook_fixture f;
        open_tunnel(&f, saved_in_color);
        set(&f, 10, NOOK_TORCH_10);
        const size_t size = nook_encode_at(f.world, origin, saved);
        nook_fixture_close(&f);

        open_tunnel(&f, opened_in_color);
        nook_chunk *chunk;
        assert_ok(nook_world_discard(f.world, origin));
        assert_ok(nook_chunk_decode(f.world, saved, size, &chunk));
        assert_ok(nook_world_insert(f.world, origin, chunk));
        assert_int_equal(light_at(&f, 12), saved_in_color && opened_in_color ? orange : white);
        update(&f);
        assert_int_equal(light_at(&f, 12), opened_in_color ? orange : white);
        nook_fixture_close(&f);
    }
}

// A chunk may go to another world, as long as the allocator is the same.
static void nook_test_a_chunk_lit_for_the_other_kind_of_world_is_lit_again(void **state) {
    (void)state;
    static uint16_t ids[NOOK_CHUNK_CELLS];
    ids[10 + 32 * 16 + 1024 * 16] = NOOK_TORCH_10;
    for (int colored = 0; colored < 2; colored++) {
        nook_fixture f;
        open_tunnel(&f, colored);
        const nook_world_options options = {nook_test_allocator(&f.heap), .light = true,
                                            .missing = NOOK_MISSING_UNKNOWN, .blocks = f.table,
                                            .colored_light = !colored};
        nook_world *other;
        nook_chunk *chunk;
        assert_ok(nook_world_create(&options, &other));
        assert_ok(nook_chunk_create(other, ids, NULL, &chunk));
        assert_ok(nook_light_chunk(f.lighter, chunk));
        assert_ok(nook_world_insert(f.world, (nook_chunk_key){9, 0, 0}, chunk));
        update(&f);
        assert_int_equal(light_at(&f, 9 * 32 + 12),
                         colored ? levels(15, 8, 3, 0) : levels(15, 8, 8, 8));
        nook_world_destroy(other);
        nook_fixture_close(&f);
    }
}

// Lamps, glass and stone come and go close together, around the corner where eight chunks meet.
static void nook_test_each_channel_is_right_after_thousands_of_edits(void **state) {
    (void)state;
    enum { NOOK_SIDE = 26, NOOK_CELLS = NOOK_SIDE * NOOK_SIDE * NOOK_SIDE };
    static uint16_t ids[NOOK_CELLS], expected[NOOK_CELLS], actual[NOOK_CELLS];
    static uint8_t flags[NOOK_CELLS];
    const nook_box room = {{-11, -11, -11}, {11, 11, 11}}, all = {{-13, -13, -13}, {13, 13, 13}};
    const nook_light_scene scene = {
        {NOOK_SIDE, NOOK_SIDE, NOOK_SIDE}, ids, flags, nook_test_blocks, 1};
    for (int i = 0; i < NOOK_CELLS; i++) {
        const int x = i % NOOK_SIDE, y = i / NOOK_SIDE % NOOK_SIDE, z = i / NOOK_SIDE / NOOK_SIDE;
        flags[i] = x % (NOOK_SIDE - 1) && y % (NOOK_SIDE - 1) && z % (NOOK_SIDE - 1);
    }
    nook_fixture f;
    nook_fixture_open(&f, (nook_world_options){.colored_light = true}, NOOK_BLOCK_KINDS);
    assert_ok(nook_world_fill(f.world, all, NOOK_STONE));
    assert_ok(nook_world_fill(f.world, room, NOOK_AIR));
    uint64_t seed = 1;
    nook_cell cells[48];
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++) {
        const int reach = i % 2 ? 2 : 11;
        cells[i].x = random_below(&seed, 2 * reach) - reach;
        cells[i].y = random_below(&seed, 2 * reach) - reach;
        cells[i].z = random_below(&seed, 2 * reach) - reach;
    }
    for (int edit = 1; edit <= NOOK_CASES(4000); edit++) {
        const nook_cell cell = cells[random_below(&seed, sizeof cells / sizeof *cells)];
        const int id = random_below(&seed, 2) ? random_below(&seed, NOOK_BLOCK_KINDS) : NOOK_AIR;
        assert_ok(nook_world_set(f.world, cell, (uint16_t)id));
        if (edit % 4 != 1) update(&f);
        if (edit % 20) continue;
        assert_ok(nook_world_read(f.world, all, ids));
        assert_ok(nook_world_read_colored_light(f.world, all, actual));
        nook_reference_colored_light(&scene, expected);
        assert_true(memcmp(actual, expected, sizeof actual) == 0);
    }
    nook_fixture_close(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_lamps_mix_by_channel),
        cmocka_unit_test(nook_test_glass_and_water_tint_lamps_but_not_sun),
        cmocka_unit_test(nook_test_a_plain_world_reads_as_white),
        cmocka_unit_test(nook_test_missing_air_carries_color),
        cmocka_unit_test(nook_test_only_chunks_with_tinted_light_take_more_memory),
        cmocka_unit_test(nook_test_a_change_of_color_alone_dirties_and_spares_snapshots),
        cmocka_unit_test(nook_test_a_save_opens_in_either_kind_of_world),
        cmocka_unit_test(nook_test_a_chunk_lit_for_the_other_kind_of_world_is_lit_again),
        cmocka_unit_test(nook_test_each_channel_is_right_after_thousands_of_edits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
