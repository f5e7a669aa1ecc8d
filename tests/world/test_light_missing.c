// Light where chunks are missing: as air, unloaded, or not yet back after a restart.
#include "fixture.h"

static uint8_t bytes[NOOK_MAX_ENCODED_SIZE];

static void open_lit(nook_fixture *f, nook_missing missing) {
    nook_fixture_open(f, (nook_world_options){.missing = missing, .light = true}, NOOK_BLOCK_KINDS);
}

static void update(nook_fixture *f) { assert_ok(nook_light_update(f->lighter, f->world)); }
static void fill(nook_fixture *f, nook_box box, uint16_t id) {
    assert_ok(nook_world_fill(f->world, box, id));
}
static int light(const nook_fixture *f, int x, int y, int z) {
    return nook_world_get_light(f->world, (nook_cell){x, y, z});
}

static void copy_chunk(nook_fixture *from, nook_chunk_key key, nook_fixture *to) {
    nook_chunk *chunk;
    assert_ok(nook_chunk_decode(to->world, bytes, nook_encode_at(from->world, key, bytes), &chunk));
    assert_ok(nook_world_insert(to->world, key, chunk));
}

static void assert_dark(const nook_fixture *f, nook_chunk_key key) {
    static uint8_t cells[NOOK_CHUNK_CELLS], dark[NOOK_CHUNK_CELLS];
    assert_ok(nook_world_read_light(f->world, nook_chunk_box(key), cells));
    assert_true(memcmp(cells, dark, sizeof dark) == 0);
}

static void nook_test_a_sealed_hall_is_dark_whichever_wall_unloads(void **state) {
    (void)state;
    for (int gone = 0; gone < 27; gone += 2) {
        nook_fixture f;
        open_lit(&f, NOOK_MISSING_AIR);
        for (int at = 0; at <= 95; at += 95) {
            fill(&f, (nook_box){{at, 0, 0}, {at + 1, 96, 96}}, NOOK_STONE);
            fill(&f, (nook_box){{0, at, 0}, {96, at + 1, 96}}, NOOK_STONE);
            fill(&f, (nook_box){{0, 0, at}, {96, 96, at + 1}}, NOOK_STONE);
        }
        if (gone % 4) update(&f);
        assert_int_equal(nook_world_list_unsaved(f.world, NULL, 0), 26);
        assert_int_equal(nook_world_list_chunks(f.world, NULL, 0), 26);
        assert_ok(nook_world_discard(f.world, (nook_chunk_key){gone % 3, gone / 3 % 3, gone / 9}));
        update(&f);
        for (int i = 0; i < 27; i++) assert_dark(&f, (nook_chunk_key){i % 3, i / 3 % 3, i / 9});
        nook_fixture_close(&f);
    }
}

static void nook_test_a_high_roof_casts_its_shadow_at_no_cost(void **state) {
    (void)state;
    size_t bytes_held[2];
    for (int high = 0; high < 2; high++) {
        const int y = high ? NOOK_WORLD_EXTENT - 12 : 500;
        nook_fixture f, restarted;
        open_lit(&f, NOOK_MISSING_AIR);
        fill(&f, (nook_box){{0, 0, 0}, {1, 1, 1}}, NOOK_GLASS);
        update(&f);
        fill(&f, (nook_box){{-20, y, -20}, {21, y + 1, 21}}, NOOK_STONE);
        update(&f);
        bytes_held[high] = f.heap.bytes;
        for (int at = 0; at < y; at += y / 3 - 1) {
            assert_int_equal(light(&f, 0, at, 0), 0);
            assert_int_equal(light(&f, -18, at, 0), 12);
        }
        assert_ok(nook_world_set(f.world, (nook_cell){3, y, 0}, NOOK_AIR));
        update(&f);
        assert_int_equal(light(&f, 0, 0, 0), 12);

        open_lit(&restarted, NOOK_MISSING_AIR);
        copy_chunk(&f, (nook_chunk_key){0, 0, 0}, &restarted);
        update(&restarted);
        assert_int_equal(light(&restarted, 16, 0, 16), 10);
        fill(&restarted, nook_chunk_box((nook_chunk_key){0, y / 32, 0}), NOOK_AIR);
        update(&restarted);
        assert_int_equal(light(&restarted, 16, 0, 16), 15);
        nook_fixture_close(&restarted);
        nook_fixture_close(&f);
    }
    assert_in_range(bytes_held[1], 0, bytes_held[0]);
}

static bool sometimes_stop(void *seed, double done) { return done < 1 && random_below(seed, 8); }

// Roofs and lamps in a tall space, of which one world has all the air loaded.
static void nook_test_missing_air_is_lit_as_loaded_air_is(void **state) {
    (void)state;
    enum { SIDE = 128, TALL = 448, CELLS = SIDE * TALL * SIDE };
    const nook_box all = {{-64, -192, -64}, {64, 256, 64}};
    static uint8_t cells[2][CELLS];
    for (int run = 0; run < NOOK_CASES(6); run++) {
        uint64_t seed = (uint64_t)run;
        nook_fixture worlds[2];
        for (int i = 0; i < 2; i++)
            nook_fixture_open(
                &worlds[i], (nook_world_options){.light = true, .sun_decay = run % 3 == 2 ? 2 : 1},
                NOOK_BLOCK_KINDS);
        if (run % 2) nook_fixture_use_tasks(&worlds[0], 0, (nook_progress){sometimes_stop, &seed});
        fill(&worlds[1], all, NOOK_AIR);
        nook_box box = {0};
        for (int step = 0; step < 24; step++) {
            if (step % 3 == 0) {
                box.min.x = random_below(&seed, 70) - 55;
                box.min.y = 128 * random_below(&seed, 4) - 161 + random_below(&seed, 3);
                box.min.z = random_below(&seed, 70) - 55;
                box.max = (nook_cell){box.min.x + 40, box.min.y + 1, box.min.z + 30};
            }
            const nook_cell cell = {box.min.x + random_below(&seed, 40), box.min.y,
                                    box.min.z + random_below(&seed, 30)};
            const uint16_t id = (uint16_t)random_below(&seed, NOOK_BLOCK_KINDS);
            for (int i = 0; i < 2; i++) {
                if (step % 3 == 0) fill(&worlds[i], box, step % 4 == 1 ? NOOK_WATER : NOOK_STONE);
                assert_ok(nook_world_set(worlds[i].world, cell, step % 3 == 1 ? NOOK_AIR : id));
                nook_light_update(worlds[i].lighter, worlds[i].world);
                if (step % 6 != 5) continue;
                while (nook_light_update(worlds[i].lighter, worlds[i].world) != NOOK_OK) {
                }
                assert_ok(nook_world_read_light(worlds[i].world, all, cells[i]));
            }
            for (int at = 0; step % 6 == 5 && at < CELLS; at++)
                if (cells[0][at] != cells[1][at])
                    fail_msg("light at (%d,%d,%d) is %02x, not %02x", at % SIDE - 64,
                             at / SIDE % TALL - 192, at / SIDE / TALL - 64, cells[0][at],
                             cells[1][at]);
        }
        for (int i = 0; i < 1000; i++) {
            const int at = random_below(&seed, CELLS);
            assert_int_equal(
                light(&worlds[0], at % SIDE - 64, at / SIDE % TALL - 192, at / SIDE / TALL - 64),
                cells[1][at]);
        }
        for (int i = 0; i < 2; i++) nook_fixture_close(&worlds[i]);
    }
}

// Chunks 0 to -3 of one column. The cavern's roof is in the top one, and a shaft goes down past it.
static void dig_cavern(nook_fixture *f) {
    fill(f, (nook_box){{0, -96, 0}, {32, 32, 32}}, NOOK_STONE);
    fill(f, (nook_box){{0, -90, 0}, {20, 12, 32}}, NOOK_AIR);
    fill(f, (nook_box){{-32, -96, -32}, {0, 32, 64}}, NOOK_STONE);
    fill(f, (nook_box){{0, -96, -32}, {32, 32, 0}}, NOOK_STONE);
    fill(f, (nook_box){{0, -96, 32}, {32, 32, 64}}, NOOK_STONE);
    fill(f, (nook_box){{25, -90, 5}, {26, 32, 6}}, NOOK_AIR);
}

static void assert_only_the_shaft_is_lit(nook_fixture *f, int y) {
    update(f);
    for (int x = 0; x < 20; x++) assert_int_equal(light(f, x, y, x), 0);
    assert_int_equal(light(f, 25, y, 5), 15);
}

static void nook_test_a_cave_stays_dark_without_its_roof(void **state) {
    (void)state;
    static uint16_t ids[NOOK_CHUNK_CELLS];
    for (int variant = 0; variant < 12; variant++) {
        const nook_missing missing = (nook_missing)(variant / 4);
        const nook_chunk_key middle = {0, -1, 0};
        nook_fixture f, restarted;
        open_lit(&f, missing);
        open_lit(&restarted, missing);
        dig_cavern(&f);
        if (variant & 1) update(&f);
        copy_chunk(&f, (nook_chunk_key){0, -2, 0}, &restarted);
        assert_only_the_shaft_is_lit(&restarted, -33);
        assert_int_equal(nook_world_list_unsaved(restarted.world, NULL, 0), 0);

        assert_ok(nook_world_read(f.world, nook_chunk_box(middle), ids));
        for (int i = 0; i < 2; i++)
            assert_ok(
                nook_world_discard(f.world, (nook_chunk_key){0, variant & 2 ? -i : i - 1, 0}));
        assert_only_the_shaft_is_lit(&f, -33);
        assert_ok(nook_world_write(f.world, nook_chunk_box(middle), ids)); // Generated again.
        assert_only_the_shaft_is_lit(&f, -1);
        fill(&f, nook_chunk_box((nook_chunk_key){0, 0, 0}), NOOK_AIR);
        update(&f);
        assert_int_equal(light(&f, 16, -90, 16), 15);
        nook_fixture_close(&restarted);
        nook_fixture_close(&f);
    }
}

static void nook_test_a_covered_pit_is_dark_until_the_sky_above_it_loads(void **state) {
    (void)state;
    static uint16_t pit[NOOK_CHUNK_CELLS];
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++) pit[i] = i % 32 != 9 || i / 1024 != 9;
    for (int variant = 0; variant < 6; variant++) {
        nook_fixture f;
        open_lit(&f, (nook_missing)(variant / 2));
        for (int y = -3; y <= 0; y++) {
            nook_chunk *chunk;
            assert_ok(
                nook_chunk_create(f.world, pit, &(nook_chunk_options){.covered = y < 0}, &chunk));
            if (variant & 1) assert_ok(nook_light_chunk(f.lighter, chunk));
            assert_ok(nook_world_insert(f.world, (nook_chunk_key){0, y, 0}, chunk));
            update(&f);
            assert_int_equal(light(&f, 9, -70, 9), y < 0 ? 0 : 15);
        }
        nook_fixture_close(&f);
    }
}

static void nook_test_ground_stays_sunlit_when_the_chunk_over_it_unloads(void **state) {
    (void)state;
    nook_fixture f;
    open_lit(&f, NOOK_MISSING_AIR);
    fill(&f, nook_chunk_box((nook_chunk_key){0, 0, 0}), NOOK_STONE);
    fill(&f, (nook_box){{5, 50, 9}, {6, 51, 10}}, NOOK_STONE);
    update(&f);
    assert_ok(nook_world_discard(f.world, (nook_chunk_key){0, 1, 0}));
    update(&f);
    assert_int_equal(light(&f, 9, 32, 5), 15);
    assert_int_equal(light(&f, 5, 32, 9), 0);

    nook_snapshot *snapshot = NULL;
    const size_t bytes_before = f.heap.bytes;
    for (size_t call = 1; !snapshot; call++) {
        assert_int_equal(f.heap.bytes, bytes_before);
        f.heap.fail_at = f.heap.calls + call;
        const nook_status status =
            nook_world_snapshot(f.world, (nook_chunk_key){0, 0, 0}, &snapshot);
        assert_int_equal(status, call < 3 ? NOOK_ERROR_MEMORY : NOOK_OK);
    }
    f.heap.fail_at = 0;
    static uint16_t ids[34 * 34 * 34];
    static uint8_t seen[34 * 34 * 34], read[34 * 34 * 34];
    const nook_view view = nook_snapshot_view(snapshot);
    assert_ok(nook_view_read(&view, 1, ids, seen, (nook_missing[NOOK_NEIGHBOUR_COUNT]){0}));
    assert_ok(nook_world_read_light(f.world, (nook_box){{-1, -1, -1}, {33, 33, 33}}, read));
    assert_memory_equal(seen, read, sizeof read);
    nook_snapshot_release(snapshot);
    nook_fixture_close(&f);
}

static void nook_test_a_deep_shaft_stays_dark_on_the_way_back_up(void **state) {
    (void)state;
    enum { DEPTH = 40 };
    static uint16_t shaft[NOOK_CHUNK_CELLS];
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++) shaft[i] = i % 32 != 9 || i / 1024 != 9;
    for (int missing = 0; missing < 3; missing++) {
        nook_fixture f;
        open_lit(&f, (nook_missing)missing);
        fill(&f, nook_chunk_box((nook_chunk_key){0, DEPTH, 0}), NOOK_STONE);
        for (int y = DEPTH; y--;) {
            assert_ok(nook_world_write(f.world, nook_chunk_box((nook_chunk_key){0, y, 0}), shaft));
            assert_ok(nook_world_discard(f.world, (nook_chunk_key){0, y + 1, 0}));
        }
        for (int y = 1; y <= DEPTH; y++) {
            assert_ok(nook_world_write(f.world, nook_chunk_box((nook_chunk_key){0, y, 0}), shaft));
            update(&f);
            assert_int_equal(light(&f, 9, 20, 9), y < DEPTH ? 0 : 15); // The roof is now open.
        }
        nook_fixture_close(&f);
    }
}

static bool spend(void *budget, double done) { return done < 1 && --*(int *)budget > 0; }

static void use_budget(nook_fixture *f, int *budget) {
    nook_lighter_destroy(f->lighter);
    f->lighter = nook_lighter_create(&(nook_lighter_options){.progress = {spend, budget}});
}

static void nook_test_edits_go_before_loads_and_do_not_starve_them(void **state) {
    (void)state;
    enum { ARRIVALS = 200 };
    nook_fixture f;
    open_lit(&f, NOOK_MISSING_UNKNOWN);
    fill(&f, (nook_box){{-32, -32, -32}, {64, 64, 64}}, NOOK_AIR);
    fill(&f, (nook_box){{-32, -32, -32}, {64, 8, 64}}, NOOK_STONE);
    update(&f);
    fill(&f, (nook_box){{1024, 0, 0}, {1024 + 32 * ARRIVALS, 32, 32}}, NOOK_AIR);
    fill(&f, (nook_box){{1024, 0, 0}, {1024 + 32 * ARRIVALS, 9, 32}}, NOOK_STONE);
    int budget;
    use_budget(&f, &budget);
    for (int frame = 0; frame < ARRIVALS; frame++) {
        const uint16_t id = frame % 2 ? NOOK_STONE : NOOK_AIR;
        if (frame < 2)
            fill(&f, (nook_box){{4, 5, 4}, {8, 8, 8}}, id);
        else
            assert_ok(nook_world_set(f.world, (nook_cell){5, 7, 5}, id ? NOOK_GLOWSTONE : id));
        budget = frame < 2 ? 16 : 1;
        nook_light_update(f.lighter, f.world);
        assert_int_equal(light(&f, 5, 7, 5), !id ? 15 : frame < 2 ? 0 : 0xf0);
        assert_true(nook_world_chunk_state(f.world, (nook_chunk_key){0, 0, 0}).neighbours_lit);
        if (!frame) assert_false(nook_world_chunk_state(f.world, (nook_chunk_key){99, 0, 0}).lit);
    }
    assert_true(nook_world_chunk_state(f.world, (nook_chunk_key){31 + ARRIVALS, 0, 0}).lit);
    nook_fixture_close(&f);
}

static void nook_test_lamps_keep_the_budget(void **state) {
    (void)state;
    enum { LAMPS = 100, BUDGET = 10 };
    nook_fixture f;
    open_lit(&f, NOOK_MISSING_UNKNOWN);
    fill(&f, (nook_box){{0, 0, 0}, {32 * LAMPS, 32, 32}}, NOOK_AIR);
    update(&f);
    for (int i = 0; i < LAMPS; i++)
        assert_ok(nook_world_set(f.world, (nook_cell){32 * i, 9, 9}, NOOK_TORCH_15));
    int budget;
    use_budget(&f, &budget);
    for (int done = BUDGET; done <= LAMPS; done += BUDGET) {
        budget = BUDGET;
        assert_int_equal(nook_light_update(f.lighter, f.world),
                         done < LAMPS ? NOOK_ERROR_CANCELLED : NOOK_OK);
        int shining = 0;
        for (int i = 0; i < LAMPS; i++) shining += light(&f, 32 * i + 1, 9, 9) >> 4 == 14;
        assert_int_equal(shining, done);
    }
    nook_fixture_close(&f);
}

// The air stays as padding that has a light array, and has yet to be mended.
static void nook_test_lit_air_may_leave_and_be_replaced_before_an_update(void **state) {
    (void)state;
    static uint16_t air[NOOK_CHUNK_CELLS], lamp[NOOK_CHUNK_CELLS];
    const nook_chunk_key key = {1, 0, 0};
    nook_fixture f;
    nook_fixture_open(&f, (nook_world_options){.light = true}, NOOK_BLOCK_KINDS);
    assert_ok(nook_world_set(f.world, (nook_cell){0, 0, 0}, NOOK_STONE));
    nook_chunk *chunk;
    assert_ok(nook_chunk_create(f.world, air, &(nook_chunk_options){.covered = true}, &chunk));
    assert_ok(nook_light_chunk(f.lighter, chunk));
    assert_ok(nook_world_insert(f.world, key, chunk));
    assert_ok(nook_world_discard(f.world, key));
    lamp[16 + 32 * 16 + 1024 * 16] = NOOK_TORCH_15;
    assert_ok(nook_chunk_create(f.world, lamp, NULL, &chunk));
    assert_ok(nook_world_insert(f.world, key, chunk));
    assert_ok(nook_light_update(f.lighter, f.world));
    assert_int_equal(nook_world_get_light(f.world, (nook_cell){49, 16, 16}) >> 4, 14);
    nook_fixture_close(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_lit_air_may_leave_and_be_replaced_before_an_update),
        cmocka_unit_test(nook_test_a_sealed_hall_is_dark_whichever_wall_unloads),
        cmocka_unit_test(nook_test_a_high_roof_casts_its_shadow_at_no_cost),
        cmocka_unit_test(nook_test_missing_air_is_lit_as_loaded_air_is),
        cmocka_unit_test(nook_test_a_cave_stays_dark_without_its_roof),
        cmocka_unit_test(nook_test_a_covered_pit_is_dark_until_the_sky_above_it_loads),
        cmocka_unit_test(nook_test_ground_stays_sunlit_when_the_chunk_over_it_unloads),
        cmocka_unit_test(nook_test_a_deep_shaft_stays_dark_on_the_way_back_up),
        cmocka_unit_test(nook_test_edits_go_before_loads_and_do_not_starve_them),
        cmocka_unit_test(nook_test_lamps_keep_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
