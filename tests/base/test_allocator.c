// Every call of the core that takes an allocator gives one answer to half of one.
#include "support/test.h"

static void *never_allocate(void *user, size_t size) {
    (void)user;
    fail_msg("%zu bytes were asked of half an allocator", size);
    return NULL;
}

static void never_release(void *user, void *memory, size_t size) {
    (void)user, (void)memory;
    fail_msg("%zu bytes were given to half an allocator", size);
}

static void check_refusals(nook_allocator half) {
    assert_null(nook_mesher_create(&(nook_mesher_options){.allocator = half}));
    assert_null(nook_lighter_create(&(nook_lighter_options){.allocator = half}));
    assert_null(nook_surfacer_create(&(nook_surfacer_options){.allocator = half}));
    assert_null(nook_triangulator_create(&(nook_triangulator_options){.allocator = half}));

    nook_world *world;
    assert_int_equal(nook_world_create(&(nook_world_options){.allocator = half}, &world),
                     NOOK_ERROR_ARGUMENT);

    static const nook_block blocks[2];
    const nook_block_table_options table_options = {.allocator = half};
    nook_block_table *table;
    assert_int_equal(nook_block_table_create(blocks, 2, &table_options, &table),
                     NOOK_ERROR_ARGUMENT);

    static const float positions[] = {0, 0, 0, 0, 0, 1, 1, 0, 0}, uvs[] = {0, 0, 0, 1, 1, 0};
    const nook_bake_mesh mesh = {
        .positions = positions, .uvs = uvs, .vertex_count = 3, .triangle_count = 1};
    const nook_bake_options options = {.width = 4, .allocator = half};
    uint8_t values[16];
    assert_int_equal(nook_bake_map(&mesh, &options, values, 16, NULL), NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_bake_vertices(&mesh, &options, values, 3, NULL), NOOK_ERROR_ARGUMENT);
}

static void nook_test_half_an_allocator_is_refused_unused(void **state) {
    (void)state;
    check_refusals((nook_allocator){.allocate = never_allocate});
    check_refusals((nook_allocator){.release = never_release});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_half_an_allocator_is_refused_unused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
