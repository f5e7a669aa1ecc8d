#include "model.h"

// Level 0 is 4 by 2 by 2 chunks about x = 0, so level 1 has two, and level 2 two that are part air.
enum { LEVELS = 3, PLACES = 16, JOBS = 3 };

typedef struct {
    nook_plain_chunk cells; // As it was when last seen loaded. Right for level 0 only at a check.
    uint8_t saved[NOOK_MAX_ENCODED_SIZE];
    size_t saved_size;
} place;

static place places[LEVELS][PLACES];
static nook_plain_chunk actual;

typedef struct {
    nook_dice *dice;
    void *context;
    nook_test_heap heap;
    nook_block_table *blocks, *coarse_blocks;
    nook_levels *levels;
    nook_lighter *lighter;
    nook_downsampler *downsampler;
    nook_level_job *jobs[JOBS];
    bool light;
} game;

static int roll(game *g, int limit) { return g->dice(g->context, limit); }
static int count_of(int level) { return level ? 2 : PLACES; }
static nook_world *world_of(const game *g, int level) {
    return nook_levels_world(g->levels, level);
}

static nook_chunk_key key_of(int level, int i) {
    return level ? (nook_chunk_key){i - 1, 0, 0} : (nook_chunk_key){i % 4 - 2, i / 4 % 2, i / 8};
}

static int parent_of(int level, int i) { return level ? i : i % 4 / 2; }

static bool is_loaded(const game *g, int level, int i) {
    return nook_world_chunk_state(world_of(g, level), key_of(level, i)).loaded;
}

// Sometimes an allocation fails, and the call is made again.
#define assert_ok_at_last(g, call)                                                                 \
    do {                                                                                           \
        (g)->heap.fail_at = roll(g, 4) == 1 ? (g)->heap.calls + 1 + (size_t)roll(g, 8) : 0;        \
        const nook_status first = (call);                                                          \
        (g)->heap.fail_at = 0;                                                                     \
        assert_ok(first == NOOK_ERROR_MEMORY ? (call) : first);                                    \
    } while (0)

// Brings the plain copy of a loaded chunk up to date, from what is loaded under it.
static void refresh(game *g, int level, int i) {
    if (!level) nook_read_plain(world_of(g, 0), key_of(0, i), &places[0][i].cells);
    for (int child = 0; level && child < count_of(level - 1); child++) {
        if (parent_of(level - 1, child) != i || !is_loaded(g, level - 1, child)) continue;
        const nook_chunk_key key = key_of(level - 1, child);
        refresh(g, level - 1, child);
        nook_reference_halve(
            level > 1 ? g->coarse_blocks : g->blocks, &places[level - 1][child].cells,
            (key.x & 1) + 2 * (key.y & 1) + 4 * (key.z & 1), &places[level][i].cells);
    }
}

static void finish(game *g, int job) {
    if (g->jobs[job]) assert_ok(nook_levels_finish_job(g->levels, g->jobs[job]));
    g->jobs[job] = NULL;
}

static void check(game *g) {
    for (int job = 0; job < JOBS; job++) finish(g, job);
    if (g->light) assert_ok(nook_light_update(g->lighter, world_of(g, 0)));
    assert_ok_at_last(g, nook_levels_update(g->levels));
    for (int i = 0; i < count_of(LEVELS - 1); i++) refresh(g, LEVELS - 1, i);
    for (int level = 1; level < LEVELS; level++)
        for (int i = 0; i < count_of(level); i++) {
            if (!is_loaded(g, level, i)) continue;
            nook_read_plain(world_of(g, level), key_of(level, i), &actual);
            nook_assert_same_chunk(&actual, &places[level][i].cells);
        }
}

// From its save, or else from a generator that knows nothing of the other levels.
static void load(game *g, int level, int i) {
    place *own = &places[level][i];
    nook_world *world = world_of(g, level);
    nook_chunk *chunk;
    if (own->saved_size) {
        assert_ok(nook_chunk_decode(world, own->saved, own->saved_size, &chunk));
    } else {
        nook_random_chunk(&(uint64_t){(uint64_t)roll(g, 256)}, BLOCK_COUNT, &own->cells);
        nook_fill_with_sun(&own->cells);
        static nook_drop drops[NOOK_CHUNK_CELLS];
        assert_ok(nook_chunk_create(world, (uint16_t *)own->cells.ids, NULL, &chunk));
        assert_ok(nook_chunk_set_drops(chunk, nook_plain_view(&own->cells, NULL, drops).drops));
    }
    assert_ok_at_last(g, nook_world_insert(world, key_of(level, i), chunk));
}

static void save(game *g, int level, int i) {
    nook_snapshot *snapshot;
    place *own = &places[level][i];
    assert_ok(nook_world_snapshot(world_of(g, level), key_of(level, i), &snapshot));
    assert_ok(nook_chunk_encode(nook_snapshot_chunk(snapshot), own->saved, sizeof own->saved,
                                &own->saved_size));
    assert_ok(nook_world_mark_saved(world_of(g, level), key_of(level, i),
                                    nook_snapshot_revision(snapshot)));
    nook_snapshot_release(snapshot);
}

// Its children go first, as with a camera that moves off.
static void unload(game *g, int level, int i) {
    for (int child = 0; level && child < count_of(level - 1); child++)
        if (parent_of(level - 1, child) == i && is_loaded(g, level - 1, child))
            unload(g, level - 1, child);
    refresh(g, level + 1, parent_of(level, i));
    save(g, level, i);
    assert_ok_at_last(g, nook_world_unload(world_of(g, level), key_of(level, i)));
}

static void edit(game *g, int i) {
    nook_box box = nook_chunk_box(key_of(0, i));
    const uint16_t id = (uint16_t)(roll(g, 3) ? roll(g, BLOCK_COUNT) : 0);
    const int style = roll(g, 6);
    if (style < 5) {
        box.min.x += roll(g, 15) * 2;
        box.min.y += roll(g, 30);
        box.min.z += roll(g, 15) * 2;
    }
    if (style < 3) box.max = (nook_cell){box.min.x + 2, box.min.y + 2, box.min.z + 2};
    for (int cell = 0; style < 3 && cell < 8; cell++) {
        const nook_cell at = {box.min.x + cell % 2, box.min.y + cell / 2 % 2, box.min.z + cell / 4};
        assert_ok(nook_world_set(world_of(g, 0), at, id));
    }
    assert_ok(nook_world_fill(world_of(g, 0), box, id));
}

static void step(game *g) {
    const int action = roll(g, 16), i = roll(g, PLACES), job = i % JOBS, parent = parent_of(0, i);
    if (action < 6 && !is_loaded(g, 0, i)) {
        if (!is_loaded(g, 1, parent)) load(g, 1, parent);
        load(g, 0, i);
    } else if (action < 6) {
        edit(g, i);
    } else if (action < 11 && !g->jobs[job]) {
        assert_ok_at_last(g, nook_levels_take_job(g->levels, &g->jobs[job]));
        if (roll(g, 5)) nook_downsample_job(g->downsampler, g->jobs[job]);
    } else if (action < 11) {
        finish(g, job);
    } else if (action == 11 && g->light) {
        assert_ok(nook_light_update(g->lighter, world_of(g, 0)));
    } else if (action == 12 || action == 13) {
        if (is_loaded(g, 0, i)) unload(g, 0, i);
    } else if (action == 14 && i < 4) {
        (is_loaded(g, 1, i % 2) ? unload : load)(g, 1, i % 2);
    } else if (action == 15 && i < 8) {
        check(g);
    }
}

void nook_play_levels(nook_dice *dice, void *context, int steps) {
    game g = {.dice = dice,
              .context = context,
              .blocks = nook_lod_blocks(),
              .lighter = nook_lighter_create(NULL)};
    g.light = roll(&g, 4);
    const int simd = roll(&g, 8);
    const int missing = roll(&g, 3);
    const nook_world_options options = {.allocator = nook_test_allocator(&g.heap),
                                        .simd = nook_test_simd(simd),
                                        .missing = (nook_missing)missing,
                                        .light = g.light,
                                        .colored_light = g.light && roll(&g, 2),
                                        .blocks = g.blocks};
    assert_ok(nook_block_table_coarsen(g.blocks, 1, NULL, &g.coarse_blocks));
    nook_world *world;
    assert_ok(nook_world_create(&options, &world));
    assert_ok_at_last(&g, nook_levels_create(world, LEVELS, &g.levels));
    g.downsampler = nook_downsampler_create(NULL);
    assert_non_null(g.downsampler);
    for (int i = 0; i < LEVELS * PLACES; i++) places[i / PLACES][i % PLACES].saved_size = 0;
    for (int i = 0; i < count_of(LEVELS - 1); i++) load(&g, LEVELS - 1, i);
    while (steps--) step(&g);
    check(&g);
    nook_levels_destroy(g.levels);
    nook_world_destroy(world);
    assert_int_equal(g.heap.bytes, 0);
    nook_downsampler_destroy(g.downsampler);
    nook_lighter_destroy(g.lighter);
    nook_block_table_destroy(g.coarse_blocks);
    nook_block_table_destroy(g.blocks);
}
