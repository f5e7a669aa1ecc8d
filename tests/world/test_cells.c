// Getting, setting, filling, reading and writing cells.
#include "support/allocator.h"
#include "support/random.h"
#include "support/scenes.h"
#include "support/test.h"

enum { NOOK_SIDE = 72, NOOK_FIRST = -36, NOOK_CELLS = NOOK_SIDE * NOOK_SIDE * NOOK_SIDE };

static const nook_box whole = {{-36, -36, -36}, {36, 36, 36}};
static const nook_box first_chunk = {{0, 0, 0}, {32, 32, 32}};
static uint16_t model[NOOK_SIDE][NOOK_SIDE][NOOK_SIDE], ids[NOOK_CELLS];

static nook_box random_box(uint64_t *seed) {
    const int limit = random_below(seed, 3) ? 7 : NOOK_SIDE;
    int min[3], max[3];
    for (int axis = 0; axis < 3; axis++) {
        const int size = 1 + random_below(seed, limit);
        min[axis] = NOOK_FIRST + random_below(seed, NOOK_SIDE - size + 1);
        max[axis] = min[axis] + size;
    }
    if (!random_below(seed, 8)) return first_chunk;
    return (nook_box){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
}

// Makes one random change to a box, in the world and in the model.
static void change_box(nook_world *world, uint64_t *seed) {
    static const int id_limits[] = {1, 2, 5, 40, 300, 65536};
    const nook_box box = random_box(seed);
    const int limit = id_limits[random_below(seed, 6)], way = random_below(seed, 3);
    const uint16_t fill = (uint16_t)random_below(seed, limit);
    uint16_t *next = ids;
    for (int z = box.min.z; z < box.max.z; z++)
        for (int y = box.min.y; y < box.max.y; y++)
            for (int x = box.min.x; x < box.max.x; x++) {
                const uint16_t id = way ? (uint16_t)random_below(seed, limit) : fill;
                *next++ = model[z - NOOK_FIRST][y - NOOK_FIRST][x - NOOK_FIRST] = id;
                if (way == 2) assert_ok(nook_world_set(world, (nook_cell){x, y, z}, id));
            }
    if (way == 0) assert_ok(nook_world_fill(world, box, fill));
    if (way == 1) assert_ok(nook_world_write(world, box, ids));
}

static void check_box(const nook_world *world, nook_box box) {
    assert_ok(nook_world_read(world, box, ids));
    const size_t width = (size_t)(box.max.x - box.min.x);
    const uint16_t *row = ids;
    for (int z = box.min.z; z < box.max.z; z++)
        for (int y = box.min.y; y < box.max.y; y++, row += width)
            assert_memory_equal(row, &model[z - NOOK_FIRST][y - NOOK_FIRST][box.min.x - NOOK_FIRST],
                                width * sizeof *row);
}

static void nook_test_random_changes_match_a_flat_array(void **state) {
    (void)state;
    for (nook_simd simd = NOOK_SIMD_PORTABLE; simd < NOOK_SIMD_COUNT; simd++) {
        if (!nook_simd_supported(simd)) continue;
        nook_test_heap heap = {0};
        const nook_world_options options = {.allocator = nook_test_allocator(&heap), .simd = simd};
        nook_world *world;
        assert_ok(nook_world_create(&options, &world));
        memset(model, 0, sizeof model);
        uint64_t seed = simd;
        for (int step = 0; step < NOOK_CASES(60); step++) {
            change_box(world, &seed);
            assert_ok(nook_world_read(world, whole, ids));
            assert_true(memcmp(ids, model, sizeof model) == 0);
            check_box(world, random_box(&seed));
        }
        assert_ok(nook_world_read(world, whole, ids));
        for (int i = 0; i < NOOK_CELLS; i += 7) {
            const nook_cell cell = {NOOK_FIRST + i % NOOK_SIDE,
                                    NOOK_FIRST + i / NOOK_SIDE % NOOK_SIDE,
                                    NOOK_FIRST + i / NOOK_SIDE / NOOK_SIDE};
            assert_int_equal(nook_world_get(world, cell), ids[i]);
        }
        nook_world_destroy(world);
        assert_int_equal(heap.bytes, 0);
    }
}

static void nook_test_every_cell_may_have_an_id_of_its_own(void **state) {
    (void)state;
    nook_world *world;
    assert_ok(nook_world_create(NULL, &world));
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++) ids[i] = (uint16_t)(2 * i + 1);
    assert_ok(nook_world_write(world, first_chunk, ids));
    assert_ok(nook_world_set(world, (nook_cell){5, 0, 0}, ids[5] = 2));
    assert_ok(nook_world_set(world, (nook_cell){9, 0, 0}, ids[9] = 0));
    assert_ok(nook_world_read(world, first_chunk, ids + NOOK_CHUNK_CELLS));
    assert_memory_equal(ids, ids + NOOK_CHUNK_CELLS, NOOK_CHUNK_CELLS * sizeof *ids);
    nook_world_destroy(world);
}

static void nook_test_chunks_are_small_and_shrink_when_blocks_go(void **state) {
    (void)state;
    nook_test_heap heap = {0};
    nook_world *world;
    assert_ok(
        nook_world_create(&(nook_world_options){.allocator = nook_test_allocator(&heap)}, &world));
    const size_t no_chunks = heap.bytes;
    const size_t limits[] = {[NOOK_SCENE_HILLS] = 14 * 1024, [NOOK_SCENE_CAVES] = 18 * 1024};
    for (int scene = NOOK_SCENE_HILLS; scene <= NOOK_SCENE_CAVES; scene++) {
        for (int i = 0; i < NOOK_CHUNK_CELLS; i++)
            ids[i] = nook_scene_voxel(scene, 1, i & 31, i >> 5 & 31, i >> 10);
        assert_ok(nook_world_write(world, first_chunk, ids));
        const size_t packed = heap.bytes;
        assert_in_range(packed - no_chunks, 4096, limits[scene]);

        for (int i = 0; i < 1024; i++)
            assert_ok(nook_world_set(world, (nook_cell){i & 31, i >> 5, 0}, (uint16_t)(100 + i)));
        assert_true(heap.bytes > 2 * packed);
        for (int i = 0; i < 1024; i++)
            assert_ok(nook_world_set(world, (nook_cell){i & 31, i >> 5, 0}, ids[i]));
        assert_int_equal(heap.bytes, packed);
    }
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++)
        assert_ok(nook_world_set(world, (nook_cell){i & 31, i >> 5 & 31, i >> 10}, 3));
    assert_in_range(heap.bytes - no_chunks, 1, 128);
    assert_ok(nook_world_fill(world, (nook_box){{0, 0, 0}, {320, 320, 320}}, 7));
    assert_in_range(heap.bytes - no_chunks, 1, 1000 * 128);
    nook_world_destroy(world);
}

static void nook_test_a_small_box_may_move_and_remove_rare_ids(void **state) {
    (void)state;
    nook_test_heap heap = {0};
    nook_world *world;
    assert_ok(
        nook_world_create(&(nook_world_options){.allocator = nook_test_allocator(&heap)}, &world));
    const nook_box row = {{0, 0, 0}, {3, 1, 1}};
    assert_ok(nook_world_fill(world, row, 0));
    const size_t uniform = heap.bytes;
    const uint16_t steps[][3] = {{7, 8, 9}, {8, 9, 7}, {0, 0, 8}, {9, 8, 7}, {0, 0, 0}};
    for (int i = 0; i < 5; i++) {
        assert_ok(nook_world_write(world, row, steps[i]));
        assert_ok(nook_world_read(world, row, ids));
        assert_memory_equal(ids, steps[i], sizeof steps[i]);
        assert_int_equal(nook_world_take_dirty(world, &(nook_chunk_key){0}, 1), 1);
        assert_ok(nook_world_write(world, row, steps[i]));
        assert_int_equal(nook_world_list_dirty(world, NULL, 0), 0);
    }
    assert_int_equal(heap.bytes, uniform);
    nook_world_destroy(world);
}

static void nook_test_bad_places_are_refused_by_name(void **state) {
    (void)state;
    nook_world *world;
    assert_ok(nook_world_create(NULL, &world));
    const int32_t edge = NOOK_WORLD_EXTENT;
    assert_int_equal(nook_world_set(world, (nook_cell){edge, 0, 0}, 1),
                     NOOK_ERROR_COORDINATE_RANGE);
    assert_int_equal(nook_world_set(world, (nook_cell){0, -edge - 1, 0}, 1),
                     NOOK_ERROR_COORDINATE_RANGE);
    assert_int_equal(nook_world_set(world, (nook_cell){0, 0, INT32_MAX}, 1),
                     NOOK_ERROR_COORDINATE_RANGE);
    assert_int_equal(nook_world_fill(world, nook_chunk_box((nook_chunk_key){INT32_MIN, 0, 0}), 1),
                     NOOK_ERROR_COORDINATE_RANGE);
    assert_int_equal(nook_world_fill(world, (nook_box){{1, 0, 0}, {0, 1, 1}}, 1), NOOK_ERROR_VALUE);
    assert_int_equal(
        nook_world_fill(world, (nook_box){{-edge, -edge, -edge}, {edge, edge, edge}}, 1),
        NOOK_ERROR_LIMIT);
    assert_int_equal(nook_world_write(world, whole, NULL), NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_world_read(NULL, whole, ids), NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_world_unload(world, (nook_chunk_key){0, 0, 0}), NOOK_ERROR_NOT_LOADED);
    assert_ok(nook_world_fill(world, (nook_box){{3, 3, 3}, {9, 3, 9}}, 1));
    assert_int_equal(nook_world_list_chunks(world, NULL, 0), 0);
    assert_int_equal(nook_world_get(world, (nook_cell){INT32_MIN, INT32_MAX, 0}), 0);

    const nook_cell corner = {-edge, edge - 1, edge - 1};
    assert_ok(nook_world_set(world, corner, 9));
    assert_int_equal(nook_world_get(world, corner), 9);
    nook_world_destroy(world);
    assert_int_equal(nook_world_create(&(nook_world_options){.sun_decay = 16}, &world),
                     NOOK_ERROR_VALUE);
    assert_null(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_random_changes_match_a_flat_array),
        cmocka_unit_test(nook_test_every_cell_may_have_an_id_of_its_own),
        cmocka_unit_test(nook_test_chunks_are_small_and_shrink_when_blocks_go),
        cmocka_unit_test(nook_test_a_small_box_may_move_and_remove_rare_ids),
        cmocka_unit_test(nook_test_bad_places_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
