// What a shader is given to blend materials.
#include "support/allocator.h"
#include "support/scenes.h"
#include "weld.h"

enum { SIDE = 42 };

static nook_surface_mesh mesh_patches(nook_surfacer *surfacer, int method, int patch) {
    static float samples[SIDE * SIDE * SIDE];
    static uint16_t materials[SIDE * SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE * SIDE; i++)
        materials[i] =
            (uint16_t)(13107 * (nook_scene_hash(1, i % SIDE / patch, i / SIDE % SIDE / patch,
                                                i / SIDE / SIDE / patch) %
                                6));
    const nook_field field = nook_field_with_materials(
        nook_sample_shape(nook_shape_terrain, (int[3]){0}, 32, 5, samples), materials, 2);
    nook_surface_mesh mesh;
    assert_ok(nook_mesh_field(
        surfacer, &field, &(nook_surface_options){.method = (nook_surface_method)method}, &mesh));
    return mesh;
}

static void nook_test_each_corner_knows_just_the_materials_of_its_triangle(void **state) {
    for (int i = 0; i < 6; i++) {
        static const int patches[] = {1, 12, 99};
        const nook_surface_mesh plain = mesh_patches(*state, i % 2, patches[i / 2]);
        nook_surface_mesh mesh = plain;
        assert_null(plain.blends);
        assert_ok(nook_blend_materials(*state, &mesh));
        assert_ok(nook_blend_materials(*state, &mesh));
        assert_int_equal(mesh.triangle_count, plain.triangle_count);
        for (size_t corner = 0; corner < 3 * mesh.triangle_count; corner++) {
            const nook_surface_vertex vertex = mesh.vertices[mesh.indices[corner]];
            assert_memory_equal(&vertex, &plain.vertices[plain.indices[corner]], sizeof vertex);
            unsigned expected = 0, known = 1u << vertex.material / 13107;
            for (size_t k = 0; k < 3; k++)
                expected |=
                    1u << plain.vertices[plain.indices[corner / 3 * 3 + k]].material / 13107;
            for (int k = 0; k < 2; k++)
                known |=
                    1u << (mesh.blends[mesh.indices[corner]].others[k] ^ vertex.material) / 13107;
            assert_int_equal(known, expected);
        }
        if (i / 2 == 1)
            assert_in_range(mesh.vertex_count, plain.vertex_count + 1, plain.vertex_count * 3 / 2);
        if (i / 2 == 2) assert_int_equal(mesh.vertex_count, plain.vertex_count);
    }
}

static void nook_test_an_error_leaves_the_mesh_as_it_was(void **state) {
    nook_test_heap heap = {.fail_at = 2};
    nook_surfacer *surfacer =
        nook_surfacer_create(&(nook_surfacer_options){.allocator = nook_test_allocator(&heap)});
    const nook_surface_mesh plain = mesh_patches(*state, 0, 3);
    nook_surface_mesh mesh = plain;
    assert_int_equal(nook_blend_materials(NULL, &mesh), NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_blend_materials(surfacer, NULL), NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_blend_materials(surfacer, &mesh), NOOK_ERROR_MEMORY);
    mesh.vertex_count--;
    assert_int_equal(nook_blend_materials(surfacer, &mesh), NOOK_ERROR_INDEX_RANGE);
    mesh.vertex_count++;
    assert_memory_equal(&mesh, &plain, sizeof mesh);
    for (int i = 0; i < 2; i++, mesh = plain) assert_ok(nook_blend_materials(surfacer, &mesh));
    assert_int_equal(heap.calls, 3);
    nook_surfacer_destroy(surfacer);
    assert_int_equal(heap.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_each_corner_knows_just_the_materials_of_its_triangle),
        cmocka_unit_test(nook_test_an_error_leaves_the_mesh_as_it_was)};
    return cmocka_run_group_tests(tests, nook_start_surfacer, nook_stop_surfacer);
}
