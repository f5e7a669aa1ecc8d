// The table of loaded chunks, as it refits its hash to keys of different shapes.
#include "../../src/world/state.h"
#include "support/random.h"
#include "support/test.h"

static uint16_t id_of(nook_chunk_key key) {
    return (uint16_t)(1 + ((unsigned)(key.x + 7 * key.y + 49 * key.z) & 1023));
}

static void load(nook_world *world, nook_chunk_key key) {
    assert_ok(nook_world_fill(world, nook_chunk_box(key), id_of(key)));
}

// Checks that each chunk is listed once and found. Returns the steps that finding them all takes
// past the first slot of a bucket.
static size_t count_detours(const nook_world *world, size_t count) {
    size_t detours = 0, listed = 0;
    for (size_t bucket = 0; bucket < world->map.bucket_count; bucket++) {
        size_t depth = 0;
        for (const nook_node *node = world->map.buckets[bucket]; node;
             node = node->next, listed++) {
            assert_int_equal(nook_world_get(world, nook_chunk_box(node->key).min),
                             id_of(node->key));
            detours += depth++;
        }
    }
    assert_int_equal(listed, count);
    return detours;
}

static void nook_test_a_box_that_moves_has_few_collisions(void **state) {
    (void)state;
    const int shapes[][3] = {{4, 1, 4}, {36, 1, 36}, {9, 9, 9}, {20, 4, 25}, {1, 300, 1}};
    for (size_t shape = 0; shape < sizeof shapes / sizeof *shapes; shape++) {
        const int *sides = shapes[shape], slice = sides[1] * sides[2];
        const size_t count = (size_t)sides[0] * (size_t)slice;
        nook_world *world;
        assert_ok(nook_world_create(NULL, &world));
        for (int x = -sides[0]; x < 6; x++) {
            for (int i = 0; i < slice; i++) {
                const int y = i % sides[1] - 2, z = i / sides[1] - 2;
                if (x >= 0)
                    assert_ok(nook_world_discard(world, (nook_chunk_key){x - sides[0], y, z}));
                load(world, (nook_chunk_key){x, y, z});
            }
            if (x >= -1) assert_in_range(count_detours(world, count), 0, count / 32);
        }
        nook_world_destroy(world);
    }
}

static void nook_test_keys_that_fill_no_box_keep_chains_short(void **state) {
    (void)state;
    enum { NOOK_COUNT = 3000 };
    uint64_t seed = 1;
    for (int shape = 0; shape < 3; shape++) {
        nook_world *world;
        assert_ok(nook_world_create(NULL, &world));
        for (int i = 0; i < NOOK_COUNT; i++) {
            const nook_chunk_key scattered = {i, random_below(&seed, 1 << 26) - (1 << 25), -i};
            const nook_chunk_key spaced = {i % 64 * 1024, 0, i / 64 * 1024};
            const nook_chunk_key floor_and_tower = {i < 2500 ? i % 50 : 0, i < 2500 ? 0 : i,
                                                    i < 2500 ? i / 50 : 0};
            load(world, shape == 0 ? scattered : shape == 1 ? spaced : floor_and_tower);
        }
        assert_in_range(count_detours(world, NOOK_COUNT), 0, NOOK_COUNT);
        nook_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_a_box_that_moves_has_few_collisions),
        cmocka_unit_test(nook_test_keys_that_fill_no_box_keep_chains_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
