// Threads with a mesher each share one view and one block table.
#include <pthread.h>

#include "scene.h"
#include "support/scenes.h"

typedef struct {
    const nook_view *view;
    const nook_mesh_options *options;
    const nook_mesh *wanted;
    int matches;
} worker;

enum { NOOK_REPEATS = 20 };

static void *mesh_repeatedly(void *argument) {
    worker *work = argument;
    nook_mesher *mesher = nook_mesher_create(NULL);
    for (int i = 0; i < NOOK_REPEATS; i++) {
        nook_mesh mesh;
        work->matches += mesh_chunk(mesher, work->view, work->options, &mesh) == NOOK_OK &&
                         mesh.quad_count == work->wanted->quad_count &&
                         !memcmp(mesh.vertices, work->wanted->vertices, mesh.output_size);
    }
    nook_mesher_destroy(mesher);
    return NULL;
}

static void test_two_threads_give_the_same_mesh_as_one(void **state) {
    nook_block_table *table = create_table();
    nook_scene_fill(ids, NOOK_SCENE_CAVES, 1, 0, 0, 0);
    const nook_view view = nook_view_padded_u16(ids);
    const nook_mesh_options options = {.blocks = table};
    const nook_mesh wanted = mesh_ids(state, &options);
    worker workers[2] = {{&view, &options, &wanted, 0}, {&view, &options, &wanted, 0}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, mesh_repeatedly, &workers[i]), 0);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_int_equal(workers[i].matches, NOOK_REPEATS);
    }
    nook_block_table_destroy(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_two_threads_give_the_same_mesh_as_one)};
    return cmocka_run_group_tests(tests, nook_create_meshers, nook_destroy_meshers);
}
