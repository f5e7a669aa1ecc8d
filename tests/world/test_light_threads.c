// A light update on an engine's threads, and one that is cancelled.
#include <pthread.h>

#include "fixture.h"

enum { ALONG = 7, TALL = 3, CHUNKS = ALONG * TALL * ALONG, TILES = 4, MAX_THREADS = 4 };

static uint16_t tiles[TILES][NOOK_CHUNK_CELLS];
static int loops; // How many the hook has been given.

typedef struct {
    nook_task *task;
    void *context;
    size_t index;
} task_call;

static void *call_task(void *argument) {
    const task_call *call = argument;
    call->task(call->context, call->index);
    return NULL;
}

static void thread_for_each(void *user, size_t count, nook_task *task, void *context) {
    (void)user;
    assert_in_range(count, 2, MAX_THREADS);
    pthread_t threads[MAX_THREADS];
    task_call calls[MAX_THREADS];
    for (size_t i = 0; i < count; i++) {
        calls[i] = (task_call){task, context, i};
        assert_int_equal(pthread_create(&threads[i], NULL, call_task, &calls[i]), 0);
    }
    for (size_t i = 0; i < count; i++) pthread_join(threads[i], NULL);
    loops++;
}

static nook_chunk_key key_at(int i) {
    return (nook_chunk_key){i % ALONG, i / ALONG % TALL, i / ALONG / TALL};
}

static void make_tiles(void) {
    uint64_t seed = 1;
    for (int tile = 0; tile < TILES; tile++) {
        if (tile) nook_scene_chunk(tiles[tile], NOOK_SCENE_CAVES, (nook_chunk_key){tile, 0, 0});
        for (int i = 0; i < NOOK_CHUNK_CELLS; i++)
            tiles[tile][i] = tiles[tile][i] ? NOOK_STONE : NOOK_AIR;
        for (int i = 0; i < 40; i++)
            tiles[tile][random_below(&seed, NOOK_CHUNK_CELLS)] =
                (uint16_t)random_below(&seed, NOOK_BLOCK_KINDS);
    }
}

// Step 0 loads caves with a few gaps, some of them lit alone. Step 1 roofs them, and 2 opens them.
static void change(nook_fixture *fixture, int step) {
    const nook_box roof = {{9, 32 * TALL - 1, 9}, {32 * ALONG, 32 * TALL, 32 * ALONG}};
    if (step) assert_ok(nook_world_fill(fixture->world, roof, step == 1 ? NOOK_STONE : NOOK_AIR));
    uint64_t seed = 2;
    for (int i = 0; step == 0 && i < CHUNKS; i++) {
        if (!random_below(&seed, 12)) continue;
        nook_chunk *chunk;
        assert_ok(
            nook_chunk_create(fixture->world, tiles[random_below(&seed, TILES)], NULL, &chunk));
        if (!random_below(&seed, 4)) assert_ok(nook_light_chunk(fixture->lighter, chunk));
        assert_ok(nook_world_insert(fixture->world, key_at(i), chunk));
    }
}

static void assert_same_light(const nook_world *a, const nook_world *b) {
    static uint16_t light[2][NOOK_CHUNK_CELLS];
    for (int i = 0; i < CHUNKS; i++) {
        const nook_chunk_state chunk = nook_world_chunk_state(b, key_at(i));
        assert_true(chunk.lit == chunk.loaded);
        assert_ok(nook_world_read_colored_light(a, nook_chunk_box(key_at(i)), light[0]));
        assert_ok(nook_world_read_colored_light(b, nook_chunk_box(key_at(i)), light[1]));
        assert_true(memcmp(light[0], light[1], sizeof *light) == 0);
    }
}

static bool colored; // Each test runs both ways.

static void open_with(nook_fixture *fixture, nook_lighter_options options) {
    nook_fixture_open(fixture, (nook_world_options){.light = true, .colored_light = colored},
                      NOOK_BLOCK_KINDS);
    nook_lighter_destroy(fixture->lighter);
    fixture->lighter = nook_lighter_create(&options);
}

static void nook_test_any_number_of_threads_gives_the_same_light_and_dirty_set(void **state) {
    (void)state;
    nook_fixture fixtures[3];
    open_with(&fixtures[0], (nook_lighter_options){0});
    open_with(&fixtures[1], (nook_lighter_options){.tasks = {thread_for_each, NULL, 2}});
    open_with(&fixtures[2], (nook_lighter_options){.tasks = {thread_for_each, NULL, MAX_THREADS}});
    for (int step = 0; step < 3; step++) {
        nook_chunk_key dirty[3][CHUNKS] = {0};
        loops = 0;
        for (int i = 0; i < 3; i++) {
            change(&fixtures[i], step);
            assert_ok(nook_light_update(fixtures[i].lighter, fixtures[i].world));
            assert_same_light(fixtures[0].world, fixtures[i].world);
            nook_world_take_dirty(fixtures[i].world, dirty[i], CHUNKS);
        }
        assert_true(step || loops > 2);
        assert_memory_equal(dirty[1], dirty[2], sizeof *dirty);
    }
    for (int i = 0; i < 3; i++) nook_fixture_close(&fixtures[i]);
}

typedef struct {
    int reports;
    double done;
} allowance;

static bool stop_at_the_third(void *user, double done) {
    allowance *used = user;
    assert_true(done > 0 && done >= used->done && done < 1);
    used->done = done;
    return ++used->reports < 3;
}

// Between the calls, cells are set and chunks unloaded, in the other world too.
static void light_in_parts(nook_tasks tasks) {
    nook_fixture whole, parts;
    allowance used;
    open_with(&whole, (nook_lighter_options){0});
    open_with(&parts,
              (nook_lighter_options){.tasks = tasks, .progress = {stop_at_the_third, &used}});
    change(&whole, 0);
    change(&parts, 0);
    uint64_t seed = 3;
    int calls = 0;
    for (nook_status status = NOOK_ERROR_CANCELLED; status != NOOK_OK; calls++) {
        assert_int_equal(status, NOOK_ERROR_CANCELLED);
        const nook_chunk_key key = key_at(random_below(&seed, CHUNKS));
        for (int i = 0; i < 2 && calls < 20; i++) {
            nook_world *world = i ? parts.world : whole.world;
            if (!nook_world_chunk_state(world, key).loaded) continue;
            assert_ok(nook_world_set(world, nook_chunk_box(key).min, NOOK_TORCH_15));
            if (calls % 3 == 2) assert_ok(nook_world_discard(world, key));
        }
        used = (allowance){0};
        status = nook_light_update(parts.lighter, parts.world);
    }
    assert_true(calls > 3);
    assert_ok(nook_light_update(whole.lighter, whole.world));
    assert_same_light(whole.world, parts.world);
    nook_fixture_close(&whole);
    nook_fixture_close(&parts);
}

static void nook_test_a_cancelled_update_is_finished_by_later_ones(void **state) {
    (void)state;
    light_in_parts((nook_tasks){0});
    light_in_parts((nook_tasks){thread_for_each, NULL, 3});
}

static void nook_test_running_out_of_memory_with_tasks_loses_nothing(void **state) {
    (void)state;
    nook_lighter_options options = {.tasks = {thread_for_each, NULL, 3}};
    nook_fixture whole, failing;
    open_with(&whole, (nook_lighter_options){0});
    open_with(&failing, options);
    change(&whole, 0);
    change(&failing, 0);
    assert_ok(nook_light_update(whole.lighter, whole.world));
    for (size_t i = 0; i < 4; i++) {
        failing.heap.fail_at = failing.heap.calls + 1 + 15 * i;
        assert_int_equal(nook_light_update(failing.lighter, failing.world), NOOK_ERROR_MEMORY);
    }
    assert_ok(nook_light_update(failing.lighter, failing.world));
    assert_same_light(whole.world, failing.world);
    nook_fixture_close(&whole);
    nook_fixture_close(&failing);

    for (size_t fail_at = 1; fail_at <= 3; fail_at++) {
        nook_test_heap heap = {.fail_at = fail_at};
        options.allocator = nook_test_allocator(&heap);
        assert_null(nook_lighter_create(&options));
        assert_int_equal(heap.bytes, 0);
    }
}

int main(void) {
    make_tiles();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_any_number_of_threads_gives_the_same_light_and_dirty_set),
        cmocka_unit_test(nook_test_a_cancelled_update_is_finished_by_later_ones),
        cmocka_unit_test(nook_test_running_out_of_memory_with_tasks_loses_nothing)};
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    colored = true;
    return failures + cmocka_run_group_tests(tests, NULL, NULL);
}
