// Two workers mesh snapshots while the main thread edits, loads and unloads. Meshing only the dirty
// chunks must end with the meshes of a world built afresh.
#include <pthread.h>

#include "fixture.h"

enum { NOOK_WORKERS = 2, NOOK_KEYS = 27, NOOK_MAX_JOBS = 64 };

typedef struct {
    nook_snapshot *snapshot;
    int chunk;
} job;

// The lock guards only the test's own queue and results.
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    job jobs[NOOK_MAX_JOBS];
    int taken, added;
    bool closing;
    uint64_t meshes[NOOK_KEYS], revisions[NOOK_KEYS];
    nook_mesh_options options;
    nook_world *world;
    nook_chunk *generated; // A worker makes one whenever there is none.
} game;

static uint16_t terrain[NOOK_CHUNK_CELLS];

static nook_chunk_key key_at(int i) {
    return (nook_chunk_key){i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
}

static bool take_job(game *g, job *next, bool *generate) {
    pthread_mutex_lock(&g->lock);
    while (g->taken == g->added && !g->closing) pthread_cond_wait(&g->changed, &g->lock);
    const bool any = g->taken < g->added;
    if (any) *next = g->jobs[g->taken++ % NOOK_MAX_JOBS];
    *generate = !g->generated;
    pthread_cond_broadcast(&g->changed);
    pthread_mutex_unlock(&g->lock);
    return any;
}

// Saves the snapshot's chunk and loads it again, or makes new terrain.
static nook_chunk *generate(const game *g, nook_lighter *lighter, const job *from, uint8_t *bytes) {
    nook_chunk *chunk;
    size_t size;
    if (from->chunk % 2) {
        assert_ok(nook_chunk_encode(nook_snapshot_chunk(from->snapshot), bytes,
                                    NOOK_MAX_ENCODED_SIZE, &size));
        assert_ok(nook_chunk_decode(g->world, bytes, size, &chunk));
    } else {
        assert_ok(nook_chunk_create(g->world, terrain, NULL, &chunk));
        if (g->options.lighting) assert_ok(nook_light_chunk(lighter, chunk));
    }
    return chunk;
}

static void *work(void *context) {
    game *g = context;
    nook_mesher *mesher = nook_mesher_create(NULL);
    nook_lighter *lighter = nook_lighter_create(NULL);
    uint8_t *bytes = malloc(NOOK_MAX_ENCODED_SIZE);
    job next;
    for (bool wanted; take_job(g, &next, &wanted);) {
        const uint64_t mesh = nook_hash_mesh(mesher, next.snapshot, &g->options);
        const uint64_t revision = nook_snapshot_revision(next.snapshot);
        nook_chunk *chunk = wanted ? generate(g, lighter, &next, bytes) : NULL;
        nook_snapshot_release(next.snapshot);
        pthread_mutex_lock(&g->lock);
        if (revision > g->revisions[next.chunk]) {
            g->revisions[next.chunk] = revision;
            g->meshes[next.chunk] = mesh;
        }
        if (g->generated)
            nook_chunk_destroy(chunk);
        else
            g->generated = chunk;
        pthread_mutex_unlock(&g->lock);
    }
    free(bytes);
    nook_lighter_destroy(lighter);
    nook_mesher_destroy(mesher);
    return NULL;
}

static void dispatch(game *g, size_t most) {
    for (nook_chunk_key key; most-- && nook_world_take_dirty(g->world, &key, 1);) {
        job next = {.chunk = NOOK_NEIGHBOUR(key.x, key.y, key.z)};
        assert_ok(nook_world_snapshot(g->world, key, &next.snapshot));
        pthread_mutex_lock(&g->lock);
        while (g->added - g->taken == NOOK_MAX_JOBS) pthread_cond_wait(&g->changed, &g->lock);
        g->jobs[g->added++ % NOOK_MAX_JOBS] = next;
        pthread_cond_broadcast(&g->changed);
        pthread_mutex_unlock(&g->lock);
    }
}

// Drops a chunk's mesh, and any that are still being made of it.
static void unload(game *g, int chunk) {
    nook_snapshot *last;
    if (nook_world_snapshot(g->world, key_at(chunk), &last) != NOOK_OK) return;
    assert_ok(nook_world_discard(g->world, key_at(chunk)));
    pthread_mutex_lock(&g->lock);
    g->revisions[chunk] = nook_snapshot_revision(last);
    g->meshes[chunk] = 0;
    pthread_mutex_unlock(&g->lock);
    nook_snapshot_release(last);
}

static void load(game *g, int index) {
    pthread_mutex_lock(&g->lock);
    nook_chunk *chunk = g->generated;
    g->generated = NULL;
    pthread_mutex_unlock(&g->lock);
    if (!chunk) return;
    if (nook_world_chunk_state(g->world, key_at(index)).loaded)
        nook_mark_saved(g->world, key_at(index));
    assert_ok(nook_world_insert(g->world, key_at(index), chunk));
}

static int near_a_border(uint64_t *seed) {
    return 32 * random_below(seed, 2) + random_below(seed, 6) - 3;
}

static void change_something(game *g, uint64_t *seed) {
    const int what = random_below(seed, 400), chunk = random_below(seed, NOOK_KEYS);
    const uint16_t id = (uint16_t)(random_below(seed, 2) * random_below(seed, NOOK_BLOCK_KINDS));
    const nook_cell cell = {near_a_border(seed), near_a_border(seed), random_below(seed, 96) - 32};
    if (what < 2)
        unload(g, chunk);
    else if (what < 4)
        load(g, chunk);
    else if (what < 5)
        assert_ok(nook_world_fill(g->world, nook_chunk_box(key_at(chunk)), id % 2));
    else
        assert_ok_if_loaded(
            nook_world_set(g->world, what % 2 ? cell : (nook_cell){cell.z, cell.x, cell.y}, id));
}

// Light also depends on the chunks that have left, so with light every chunk is just meshed afresh.
static void compare_with_afresh(const game *g, const nook_world_options *options) {
    nook_world *afresh = nook_rebuild_world(g->world, options);
    nook_mesher *mesher = nook_mesher_create(NULL);
    for (int i = 0; i < NOOK_KEYS; i++)
        if (nook_world_chunk_state(afresh, key_at(i)).loaded)
            assert_int_equal(g->meshes[i],
                             nook_hash_chunk_mesh(mesher, options->light ? g->world : afresh,
                                                  key_at(i), &g->options));
    nook_mesher_destroy(mesher);
    nook_world_destroy(afresh);
}

static void play_round(game *g, nook_lighter *lighter, uint64_t *seed, int changes) {
    pthread_t workers[NOOK_WORKERS];
    g->closing = false;
    for (int i = 0; i < NOOK_WORKERS; i++)
        assert_int_equal(pthread_create(&workers[i], NULL, work, g), 0);
    for (int i = 1; i <= changes; i++) {
        change_something(g, seed);
        // Each round ends with small frames, in which a chunk wrongly left clean would stay so.
        if (i % 200 && i < changes - 20) continue;
        if (g->options.lighting) assert_ok(nook_light_update(lighter, g->world));
        dispatch(g, i < changes - 20 ? 2 : NOOK_KEYS);
    }
    pthread_mutex_lock(&g->lock);
    g->closing = true;
    pthread_cond_broadcast(&g->changed);
    pthread_mutex_unlock(&g->lock);
    for (int i = 0; i < NOOK_WORKERS; i++) pthread_join(workers[i], NULL);
}

static void play(nook_missing missing, nook_lighting lighting, int rounds, int changes) {
    nook_block_table *table;
    assert_ok(nook_block_table_create(nook_test_blocks, NOOK_BLOCK_KINDS, NULL, &table));
    const nook_world_options options = {
        .missing = missing, .light = lighting != NOOK_LIGHTING_NONE, .blocks = table};
    game g = {.lock = PTHREAD_MUTEX_INITIALIZER,
              .changed = PTHREAD_COND_INITIALIZER,
              .options = {.blocks = table, .lighting = lighting}};
    assert_ok(nook_world_create(&options, &g.world));
    nook_lighter *lighter = nook_lighter_create(NULL);
    nook_scene_chunk(terrain, NOOK_SCENE_HILLS, key_at(0));
    assert_ok(nook_world_fill(g.world, (nook_box){{-32, -32, -32}, {64, 64, 64}}, NOOK_AIR));
    uint64_t seed = missing;
    for (int round = 0; round < rounds; round++) {
        play_round(&g, lighter, &seed, changes);
        compare_with_afresh(&g, &options);
    }
    nook_chunk_destroy(g.generated);
    nook_lighter_destroy(lighter);
    nook_world_destroy(g.world);
    nook_block_table_destroy(table);
}

static void nook_test_dirty_chunks_are_enough_after_100000_changes(void **state) {
    (void)state;
    play(NOOK_MISSING_AIR, NOOK_LIGHTING_NONE, 2, 50000);
    play(NOOK_MISSING_SOLID, NOOK_LIGHTING_NONE, 1, 4000);
}

static void nook_test_dirty_chunks_are_enough_with_light(void **state) {
    (void)state;
    play(NOOK_MISSING_AIR, NOOK_LIGHTING_SMOOTH, 1, 600);
    play(NOOK_MISSING_UNKNOWN, NOOK_LIGHTING_SMOOTH, 1, 600);
}

static void *release(void *snapshot) {
    nook_snapshot_release(snapshot);
    return NULL;
}

static void nook_test_releases_may_race_with_destruction(void **state) {
    (void)state;
    for (int round = 0; round < 50; round++) {
        nook_world *world;
        assert_ok(nook_world_create(NULL, &world));
        assert_ok(nook_world_set(world, (nook_cell){0, 0, 0}, NOOK_STONE));
        pthread_t workers[NOOK_WORKERS];
        for (int i = 0; i < NOOK_WORKERS; i++) {
            nook_snapshot *snapshot;
            assert_ok(nook_world_snapshot(world, (nook_chunk_key){0, 0, 0}, &snapshot));
            assert_int_equal(pthread_create(&workers[i], NULL, release, snapshot), 0);
        }
        nook_world_destroy(world);
        for (int i = 0; i < NOOK_WORKERS; i++) pthread_join(workers[i], NULL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_dirty_chunks_are_enough_after_100000_changes),
        cmocka_unit_test(nook_test_dirty_chunks_are_enough_with_light),
        cmocka_unit_test(nook_test_releases_may_race_with_destruction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
