// After random edits, loads and unloads, every channel of light equals that of a plain search, and
// the dirty set has the chunks that this changed. An argument multiplies the number of runs.
#include "../../src/block/packed.h"
#include "light_model.h"

// The chunks -1..0 on each axis, inside a shell of missing cells.
enum { NOOK_SIDE = 66, NOOK_CELLS = NOOK_SIDE * NOOK_SIDE * NOOK_SIDE };
static const nook_box whole = {{-33, -33, -33}, {33, 33, 33}};

static uint16_t ids[NOOK_CELLS], old_ids[NOOK_CELLS], chunk_ids[NOOK_CHUNK_CELLS];
static uint16_t actual[NOOK_CELLS], old_light[NOOK_CELLS];
static nook_model_save saves[8];
// Each run makes 25 updates. Builds with sanitizers are too slow for many.
#ifdef NDEBUG
static int runs = 126;
#else
static int runs = 12;
#endif

typedef struct {
    nook_fixture fixture;
    nook_light_model model;
    uint64_t seed;
    int kinds;
    bool mostly_white;   // Blocks that tint light are rare, so colour comes and goes.
    bool underground;    // Whether some chunks are.
    nook_cell last_edit; // Edits tend to follow one another, so that they interact.
} trial;

static int index_of(nook_cell cell) {
    return cell.x + 33 + NOOK_SIDE * (cell.y + 33 + NOOK_SIDE * (cell.z + 33));
}

static int roll(trial *t, int limit) { return random_below(&t->seed, limit); }

static uint16_t random_block(trial *t) {
    static const uint16_t white[] = {NOOK_STONE, NOOK_SMOKE, NOOK_TORCH_15};
    if (!roll(t, 3)) return NOOK_AIR;
    return t->mostly_white && roll(t, 8) ? white[roll(t, 3)] : (uint16_t)roll(t, t->kinds);
}

static nook_chunk_key key_at(int index) {
    return (nook_chunk_key){-(index & 1), -(index >> 1 & 1), -(index >> 2)};
}
static nook_chunk_key random_key(trial *t) { return key_at(roll(t, 8)); }

static int random_coordinate(trial *t) { return roll(t, 2) ? roll(t, 64) - 32 : roll(t, 4) - 2; }

static nook_cell random_cell(trial *t) {
    if (roll(t, 3)) t->last_edit.x = random_coordinate(t);
    if (roll(t, 2)) t->last_edit.y = random_coordinate(t);
    if (roll(t, 3)) t->last_edit.z = random_coordinate(t);
    return t->last_edit;
}

static void load_random_chunk(trial *t, nook_chunk_key key) {
    const int style = roll(t, 5), roof = roll(t, 2) ? 31 : roll(t, 32), solid_share = roll(t, 70);
    const uint16_t roof_block = random_block(t);
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++) {
        const bool under_roof = style == 1 && (i >> 5 & 31) == roof;
        chunk_ids[i] = style == 2 ? NOOK_STONE : under_roof ? roof_block : NOOK_AIR;
        if (style > 2 && roll(t, 100) < solid_share) chunk_ids[i] = NOOK_STONE;
    }
    // A bed of mixed shapes, in which many pairs meet.
    for (int i = t->kinds == NOOK_BLOCK_KINDS && style < 2 ? NOOK_CHUNK_CELLS : 0; i--;)
        if ((((i >> 5) - roof + 1) & 31) < 3)
            chunk_ids[i] = (uint16_t)(NOOK_LOW_HALF + roll(t, NOOK_BLOCK_KINDS - NOOK_LOW_HALF));
    for (int i = style % 2 ? roll(t, 200) : 0; i--;)
        chunk_ids[roll(t, NOOK_CHUNK_CELLS)] = random_block(t);
    nook_chunk *chunk;
    const nook_chunk_options options = {.underground = t->underground && roll(t, 2),
                                        .covered = !roll(t, 8)};
    assert_ok(nook_chunk_create(t->fixture.world, chunk_ids, &options, &chunk));
    if (roll(t, 2)) assert_ok(nook_light_chunk(t->fixture.lighter, chunk));
    nook_model_insert(&t->model, key, chunk, options.covered);
}

static void fill_random_box(trial *t) {
    const nook_cell min = random_cell(t);
    nook_cell max = {min.x + 1 + roll(t, 20), min.y + 1 + roll(t, 3), min.z + 1 + roll(t, 20)};
    max = (nook_cell){max.x > 32 ? 32 : max.x, max.y > 32 ? 32 : max.y, max.z > 32 ? 32 : max.z};
    nook_model_fill(&t->model, (nook_box){min, max}, random_block(t));
}

static void change_something(trial *t) {
    nook_world *world = t->fixture.world;
    const int index = roll(t, 8);
    const nook_chunk_key key = key_at(index);
    const bool loaded = nook_world_chunk_state(world, key).loaded;
    const int what = roll(t, 20);
    if (what < 3 && loaded) {
        nook_model_unload(&t->model, key);
    } else if (what < 6 && !loaded && saves[index].size) {
        nook_model_decode(&t->model, what ? key : random_key(t), &saves[index]);
    } else if (what < 4 || (what < 12 && !loaded)) {
        load_random_chunk(t, key);
    } else if (what < 5 && t->underground) {
        assert_ok(nook_world_set_underground(world, key, roll(t, 2)));
    } else if (what < 7) {
        fill_random_box(t);
    } else {
        for (int edits = what == 7 ? roll(t, 300) : 1; edits--;)
            nook_model_set(&t->model, random_cell(t), random_block(t));
    }
}

// A snapshot has a chunk's colour just if some of its light is not white.
static void check_snapshot(trial *t, nook_chunk_key key) {
    nook_snapshot *snapshot;
    assert_ok(nook_world_snapshot(t->fixture.world, key, &snapshot));
    const nook_packed_region *region = nook_snapshot_view(snapshot).packed;
    const nook_packed_light *light = &region->light[NOOK_NEIGHBOUR(0, 0, 0)];
    assert_int_equal(region->colored, t->model.options.colored_light);
    bool tinted = false, same = true;
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++) {
        const int levels = actual[index_of(
            (nook_cell){32 * key.x + i % 32, 32 * key.y + i / 32 % 32, 32 * key.z + i / 1024})];
        tinted |= levels >> 4 != (levels >> 12) * 0x111;
        same &= !light->sun_red || levels == (light->sun_red[i] | light->green_blue[i] << 8);
    }
    assert_true(same);
    assert_int_equal(light->sun_red != NULL, tinted);
    nook_snapshot_release(snapshot);
}

static void check_light(trial *t) {
    assert_ok(nook_world_read(t->fixture.world, whole, ids));
    assert_ok(nook_world_read_colored_light(t->fixture.world, whole, actual));
    nook_model_check(&t->model);
    const int index = roll(t, 8);
    if (!nook_world_chunk_state(t->fixture.world, key_at(index)).loaded) return;
    check_snapshot(t, key_at(index));
    nook_model_encode(&t->model, key_at(index), &saves[index]);
}

// Whether an id or a level of light in a chunk or its halo differs from the last step.
static bool mesh_inputs_changed(nook_chunk_key key) {
    const nook_box box = nook_chunk_box(key);
    for (int z = box.min.z - 1; z <= box.max.z; z++)
        for (int y = box.min.y - 1; y <= box.max.y; y++) {
            const int row = index_of((nook_cell){box.min.x - 1, y, z});
            if (memcmp(ids + row, old_ids + row, 34 * sizeof *ids) != 0 ||
                memcmp(actual + row, old_light + row, 34 * sizeof *actual) != 0)
                return true;
        }
    return false;
}

static bool has_blocks(const trial *t, nook_chunk_key key) {
    assert_ok(nook_world_read(t->fixture.world, nook_chunk_box(key), chunk_ids));
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++)
        if (chunk_ids[i]) return true;
    return false;
}

// The dirty set must have each chunk whose shading changed, and after one edit no other.
static void check_dirty_set(trial *t, bool one_edit) {
    const uint32_t dirty = nook_take_dirty_mask(t->fixture.world);
    for (int i = 0; i < 8; i++) {
        const nook_chunk_key key = key_at(i);
        if (has_blocks(t, key) && (one_edit || mesh_inputs_changed(key)))
            assert_int_equal((dirty & nook_chunk_mask(key, key)) != 0, mesh_inputs_changed(key));
    }
    memcpy(old_ids, ids, sizeof ids);
    memcpy(old_light, actual, sizeof actual);
}

// Now and then an allocation fails, which must leave the rest marked for the next update.
static void update(trial *t) {
    nook_fixture *fixture = &t->fixture;
    fixture->heap.fail_at = roll(t, 3) ? 0 : fixture->heap.calls + 1 + (size_t)roll(t, 4);
    const nook_status status = nook_light_update(fixture->lighter, fixture->world);
    const bool failed = fixture->heap.fail_at && fixture->heap.calls >= fixture->heap.fail_at;
    assert_int_equal(status, failed ? NOOK_ERROR_MEMORY : NOOK_OK);
    fixture->heap.fail_at = 0;
    if (failed && roll(t, 2)) change_something(t);
    if (failed) assert_ok(nook_light_update(fixture->lighter, fixture->world));
}

static void run_trial(int run) {
    static const uint8_t decays[] = {1, 2, 1, 5, 3, 1, 15};
    nook_world_options options = {.simd = nook_test_simd(run),
                                  .missing = (nook_missing)(run % 3),
                                  .light = true,
                                  .colored_light = run / 3 % 2,
                                  .sun_decay = decays[run % 7]};
    trial t = {.seed = (uint64_t)run,
               .kinds = run % 5 % 2 ? NOOK_SLAB : NOOK_BLOCK_KINDS,
               .mostly_white = run / 6 % 2,
               .underground = run / 2 % 2};
    nook_fixture_open(&t.fixture, options, (size_t)t.kinds);
    options.blocks = t.fixture.table;
    t.model = (nook_light_model){t.fixture.world, options, nook_test_blocks,
                                 .box = {{-32, -32, -32}, {32, 32, 32}}};
    for (int i = 0; i < 8; i++) saves[i].size = 0;
    if (run % 4 == 1) nook_fixture_use_tasks(&t.fixture, options.simd, (nook_progress){0});
    for (int i = 0; i < 2 + run % 11; i++) load_random_chunk(&t, random_key(&t));
    for (int step = 0; step < 25; step++) {
        const nook_cell cell = random_cell(&t);
        const bool one_edit =
            step % 2 && nook_world_chunk_state(t.fixture.world, nook_chunk_key_of(cell)).loaded;
        if (one_edit) {
            assert_ok(nook_world_set(t.fixture.world, cell, random_block(&t)));
            assert_ok(nook_light_update(t.fixture.lighter, t.fixture.world));
        } else {
            for (int changes = 1 + roll(&t, 3); changes--;) change_something(&t);
            update(&t);
        }
        check_light(&t);
        check_dirty_set(&t, one_edit);
    }
    nook_fixture_close(&t.fixture);
}

static void nook_test_light_equals_a_plain_search(void **state) {
    (void)state;
    for (int run = 0; run < NOOK_CASES(runs); run++) run_trial(run);
}

int main(int argc, char **argv) {
    if (argc > 1) runs *= (int)strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(nook_test_light_equals_a_plain_search)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
