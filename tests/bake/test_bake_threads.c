// The baker on a pool of threads.
#include "host/pool.h"
#include "shapes.h"

enum { SIDE = 300 };

static void nook_test_any_number_of_threads_gives_the_same_bytes(void **state) {
    (void)state;
    shape scene = {0};
    nook_add_floor(&scene, 1, 0, (uv_box){0.1f, 0.1f, 0.8f, 1.2f});
    nook_add_box(&scene, 0.2f, 0.3f);
    nook_add_clutter(&scene, 3, 20);
    const nook_bake_mesh mesh = nook_mesh_of(&scene);
    static uint16_t alone[SIDE * SIDE], shared[SIDE * SIDE];
    nook_bake_options options = {.width = SIDE, .directions = 40, .format = NOOK_BAKE_U16};
    assert_ok(nook_bake_map(&mesh, &options, alone, sizeof alone, NULL));
    for (int threads = 2; threads < 12; threads += 3) {
        nook_pool *pool = nook_pool_create(threads, NULL);
        options.tasks = nook_pool_tasks(pool);
        assert_ok(nook_bake_map(&mesh, &options, shared, sizeof shared, NULL));
        assert_memory_equal(alone, shared, sizeof alone);
        nook_pool_destroy(pool);
    }
}

// Every part of its triangles has all the vertices.
static void nook_test_threads_give_vertices_the_same_bytes(void **state) {
    (void)state;
    enum { TRIANGLES = 9000 };
    shape scene = {0};
    nook_add_floor(&scene, 1, 0, nook_no_map);
    static uint32_t indices[3 * TRIANGLES];
    for (uint32_t i = 0; i < 3 * TRIANGLES; i++) indices[i] = i % 1500 < 6 ? i % 6 : 0;
    nook_bake_mesh mesh = nook_mesh_of(&scene);
    mesh.indices = indices;
    mesh.triangle_count = TRIANGLES;
    uint16_t alone[6], shared[6];
    nook_bake_options options = {
        .directions = 16, .format = NOOK_BAKE_U16, .sky = true, .up = {1, 1, 0}};
    assert_ok(nook_bake_vertices(&mesh, &options, alone, sizeof alone, NULL));
    nook_pool *pool = nook_pool_create(3, NULL);
    options.tasks = nook_pool_tasks(pool);
    assert_ok(nook_bake_vertices(&mesh, &options, shared, sizeof shared, NULL));
    assert_memory_equal(alone, shared, sizeof alone);
    nook_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_any_number_of_threads_gives_the_same_bytes),
        cmocka_unit_test(nook_test_threads_give_vertices_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
