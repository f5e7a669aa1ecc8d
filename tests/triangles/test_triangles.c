// Quads to plain triangles.
#include <math.h>

#include "soup.h"
#include "support/allocator.h"
#include "support/random.h"
#include "support/scenes.h"
#include "support/test.h"

static uint16_t ids[NOOK_PADDED_CELLS];
static nook_mesher *mesher;
static nook_triangulator *triangulator;

static nook_mesh mesh_ids(nook_mesh_options options) {
    const nook_view view = nook_view_padded_u16(ids);
    nook_mesh mesh;
    assert_ok(nook_mesh_chunk(mesher, &view, &options, &mesh));
    return mesh;
}

static nook_triangle_mesh triangulate(nook_mesh mesh, nook_triangle_options options) {
    nook_triangle_mesh triangles;
    assert_ok(nook_triangulate(triangulator, &mesh, &options, &triangles));
    return triangles;
}

static void set(int x, int y, int z, uint16_t id) { ids[x + 1 + 34 * (y + 1 + 34 * (z + 1))] = id; }

static void nook_test_m4_a_long_edge_is_split_unless_asked_not_to(void **state) {
    (void)state;
    memset(ids, 0, sizeof ids);
    for (int x = 0; x < 4; x++) {
        set(x, 0, 0, 1);
        set(x, 0, 1, x < 2 ? 2 : 3);
    }
    const nook_mesh mesh = mesh_ids((nook_mesh_options){0});
    for (int keep = 0; keep < 2; keep++) {
        const nook_triangle_mesh triangles =
            triangulate(mesh, (nook_triangle_options){.keep_t_junctions = keep});
        nook_surface surface = {0};
        nook_surface_add_parts(triangles.parts, triangles.part_count, &surface);
        assert_int_equal(surface.triangles, 2 * mesh.quad_count + (keep ? 0 : 2));
        assert_int_equal(surface.open_edges != 0, keep);
    }
}

static void assert_sections_meet(nook_format format) {
    memset(ids, 0, sizeof ids);
    for (int z = 0; z < 16; z++)
        for (int x = 0; x < 32; x++) set(x, 0, z, x >= 16 && z >= 5 ? 2 : 1);
    static uint64_t quads[2][128];
    nook_mesh halves[2];
    for (size_t i = 0; i < 2; i++) {
        nook_view view = nook_view_padded_u16(ids + 16 * i);
        view.size[0] = view.size[1] = view.size[2] = 16;
        const nook_mesh_options options = {.format = format, .output = {quads[i], sizeof quads[i]}};
        assert_ok(nook_mesh_chunk(mesher, &view, &options, &halves[i]));
    }
    nook_surface surface = {0};
    for (int i = 0; i < 2; i++) {
        const nook_mesh *neighbours[NOOK_NEIGHBOUR_COUNT] = {0};
        neighbours[nook_neighbour_index(1 - 2 * i, 0, 0)] = &halves[1 - i];
        const nook_triangle_mesh triangles =
            triangulate(halves[i], (nook_triangle_options){.origin = {16.0f * (float)i},
                                                           .scale = 0.5f,
                                                           .neighbours = neighbours,
                                                           .chunk_size = {16, 16, 16}});
        nook_surface_add_parts(triangles.parts, triangles.part_count, &surface);
    }
    nook_assert_closed(&surface, 32 * 16 / 8);
}

static void nook_test_small_sections_meet_their_neighbours(void **state) {
    (void)state;
    assert_sections_meet(NOOK_FORMAT_VERTICES);
    assert_sections_meet(NOOK_FORMAT_RECORDS);
}

static void nook_test_both_formats_give_the_meshers_own_triangles(void **state) {
    (void)state;
    static uint8_t light[NOOK_PADDED_CELLS];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof light; i++) light[i] = (uint8_t)random_below(&seed, 256);
    nook_scene_fill(ids, NOOK_SCENE_CAVES, 1, 0, 0, 0);
    const nook_view view = nook_view_padded(ids, light, 2, 32, 1);
    nook_mesher *other = nook_mesher_create(NULL);
    nook_mesh packed, records;
    nook_mesh_options how = {.lighting = NOOK_LIGHTING_SMOOTH};
    assert_ok(nook_mesh_chunk(other, &view, &how, &packed));
    how.format = NOOK_FORMAT_RECORDS;
    assert_ok(nook_mesh_chunk(mesher, &view, &how, &records));

    const nook_brightness strong = nook_brightness_strong();
    const float sun = 0.25f;
    const nook_triangle_options options = {.attributes = NOOK_POSITIONS | NOOK_LINEAR_COLORS |
                                                         NOOK_TEXTURE_IDS,
                                           .brightness = &strong,
                                           .sun_altitude = &sun,
                                           .keep_t_junctions = true};
    for (int format = 0; format < 2; format++) {
        const nook_triangles part = triangulate(format ? records : packed, options).parts[0];
        assert_int_equal(part.triangle_count, 2 * packed.quad_count);
        for (size_t i = 0; i < 3 * part.triangle_count; i++) {
            const size_t source = i / 6 * 4 + (size_t[]){0, 1, 2, 0, 2, 3}[i % 6];
            const size_t index = part.indices[i];
            const nook_vertex vertex = nook_vertex_unpack(packed.vertices[source]);
            const nook_vertex_light lit = packed.light[source];
            const float shade =
                strong.at_occlusion[vertex.occlusion] *
                nook_light_brightness((float)lit.sun / 255, (float)lit.emissive / 255, sun);
            for (size_t axis = 0; axis < 3; axis++)
                assert_true(part.positions[3 * index + axis] == vertex.position[axis]);
            assert_int_equal(part.texture_ids[index], vertex.texture);
            assert_true(fabsf((float)part.linear_colors[4 * index] - 65535 * shade) < 1);
        }
    }
    nook_mesher_destroy(other);
}

static void nook_test_both_formats_give_the_same_soft_ao_and_atlas_uvs(void **state) {
    (void)state;
    static uint16_t wide[38 * 38 * 38];
    for (int i = 0; i < 38 * 38 * 38; i++)
        wide[i] = nook_scene_voxel(NOOK_SCENE_HILLS, 1, i % 38, i / 38 % 38, i / 38 / 38);
    const nook_view view = nook_view_padded(wide, NULL, 2, 32, 3);
    nook_triangulator *other = nook_triangulator_create(NULL);
    for (nook_ao ao = NOOK_AO_KERNEL5; ao <= NOOK_AO_KERNEL3_ATLAS; ao++) {
        nook_triangle_mesh made[2];
        for (nook_format format = 0; format < 2; format++) {
            nook_mesh mesh;
            assert_ok(nook_mesh_chunk(mesher, &view,
                                      &(nook_mesh_options){.format = format, .ao = ao}, &mesh));
            assert_ok(nook_triangulate(format ? other : triangulator, &mesh, NULL, &made[format]));
        }
        const nook_triangles *a = made[0].parts, *b = made[1].parts;
        assert_int_equal(a->vertex_count, b->vertex_count);
        assert_memory_equal(a->colors, b->colors, 4 * a->vertex_count);
        size_t white = 0;
        for (size_t i = 0; i < a->vertex_count; i++) white += a->colors[4 * i] == 255;
        assert_int_equal(white == a->vertex_count, ao == NOOK_AO_KERNEL3_ATLAS);
        if (ao == NOOK_AO_KERNEL5)
            assert_null(a->atlas_uvs);
        else
            assert_memory_equal(a->atlas_uvs, b->atlas_uvs, 2 * a->vertex_count * sizeof(float));
    }
    nook_triangulator_destroy(other);
}

static void nook_test_colors_that_would_lose_their_shade_are_refused(void **state) {
    (void)state;
    nook_scene_fill(ids, NOOK_SCENE_HILLS, 1, 0, 0, 0);
    const struct {
        nook_ao ao;
        unsigned attributes;
        nook_status status;
    } cases[] = {{NOOK_AO_SHADER, 0, NOOK_ERROR_VALUE},
                 {NOOK_AO_SHADER, NOOK_POSITIONS | NOOK_UVS, NOOK_OK},
                 {NOOK_AO_ATLAS, NOOK_LINEAR_COLORS, NOOK_ERROR_VALUE},
                 {NOOK_AO_ATLAS, NOOK_LINEAR_COLORS | NOOK_ATLAS_UVS, NOOK_OK},
                 {NOOK_AO_ATLAS, NOOK_POSITIONS, NOOK_OK},
                 {NOOK_AO_VERTEX, NOOK_ATLAS_UVS, NOOK_ERROR_VALUE}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const nook_mesh mesh =
            mesh_ids((nook_mesh_options){.format = NOOK_FORMAT_RECORDS, .ao = cases[i].ao});
        const nook_triangle_options options = {.attributes = cases[i].attributes};
        nook_triangle_mesh triangles;
        assert_int_equal(nook_triangulate(triangulator, &mesh, &options, &triangles),
                         cases[i].status);
    }
}

static void nook_test_m3_a_checkerboard_splits_into_parts_with_short_indices(void **state) {
    (void)state;
    memset(ids, 0, sizeof ids);
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++)
        set(i % 32, i / 32 % 32, i / 1024, (uint16_t)((i + i / 32 + i / 1024) % 2));
    const nook_triangle_mesh triangles = triangulate(
        mesh_ids((nook_mesh_options){0}), (nook_triangle_options){.short_indices = true});
    assert_true(triangles.part_count > 1);
    for (size_t i = 0; i < triangles.part_count; i++) {
        assert_null(triangles.parts[i].indices);
        assert_in_range(triangles.parts[i].vertex_count, 3, 65535);
    }
    nook_surface surface = {0};
    nook_surface_add_parts(triangles.parts, triangles.part_count, &surface);
    nook_assert_closed(&surface, NOOK_CHUNK_CELLS / 2);
}

static void nook_test_colors_come_back_exactly_and_uvs_are_upright(void **state) {
    (void)state;
    memset(ids, 0, sizeof ids);
    set(0, 0, 0, 1);
    const nook_mesh mesh = mesh_ids((nook_mesh_options){0});
    for (int level = 0; level < 256; level++) {
        const nook_paint palette[2] = {[1] = {.color = {(uint8_t)level, 0, 255, 9}}};
        const nook_triangles cube =
            triangulate(mesh, (nook_triangle_options){.palette = palette, .palette_size = 2})
                .parts[0];
        assert_memory_equal(cube.colors, palette[1].color, 4);
    }
    const nook_triangles cube = triangulate(mesh, (nook_triangle_options){0}).parts[0];
    for (size_t i = 0; i < cube.vertex_count; i++) {
        const float *at = &cube.positions[3 * i], *normal = &cube.normals[3 * i];
        if (normal[1] != 0) continue;
        // Right is up x normal.
        assert_true(cube.uvs[2 * i] == normal[2] * at[0] - normal[0] * at[2]);
        assert_true(cube.uvs[2 * i + 1] == -at[1]);
    }
}

static void nook_test_bad_arguments_and_failed_allocations_leave_it_working(void **state) {
    (void)state;
    nook_scene_fill(ids, NOOK_SCENE_HILLS, 1, 0, 0, 0);
    const nook_mesh mesh = mesh_ids((nook_mesh_options){0});
    nook_triangle_mesh triangles;
    const nook_triangle_options bad[] = {
        {.scale = -1},         {.origin = {NAN}},
        {.chunk_size = {33}},  {.attributes = 128},
        {.palette_uvs = true}, {.palette = &(nook_paint){.material = 0}, .palette_size = 1}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_int_equal(nook_triangulate(triangulator, &mesh, &bad[i], &triangles),
                         NOOK_ERROR_VALUE);
    assert_int_equal(nook_triangulate(NULL, &mesh, NULL, &triangles), NOOK_ERROR_ARGUMENT);
    const size_t expected = triangulate(mesh, (nook_triangle_options){0}).parts[0].triangle_count;

    nook_status status = NOOK_ERROR_MEMORY;
    for (size_t call = 1; status != NOOK_OK; call++) {
        nook_test_heap heap = {.fail_at = call};
        nook_triangulator *tried =
            nook_triangulator_create(&(nook_triangulator_options){nook_test_allocator(&heap)});
        if (!tried) continue;
        status = nook_triangulate(tried, &mesh, NULL, &triangles);
        assert_int_equal(status, heap.calls < call ? NOOK_OK : NOOK_ERROR_MEMORY);
        assert_int_equal(triangles.part_count, status == NOOK_OK);
        assert_ok(nook_triangulate(tried, &mesh, NULL, &triangles));
        const size_t warm = heap.calls;
        assert_ok(nook_triangulate(tried, &mesh, NULL, &triangles));
        assert_int_equal(heap.calls, warm);
        assert_int_equal(triangles.parts[0].triangle_count, expected);
        nook_triangulator_destroy(tried);
        assert_int_equal(heap.bytes, 0);
    }
}

static void nook_test_parts_are_in_order_of_material_with_their_palette_uvs(void **state) {
    (void)state;
    const nook_paint palette[4] = {[1] = {.material = 256, .uv = {0.25f, 0.5f}},
                                   [2] = {.material = 513, .uv = {0.5f, 0.75f}},
                                   [3] = {.material = 2, .uv = {0.75f, 0.25f}}};
    memset(ids, 0, sizeof ids);
    for (uint16_t id = 1; id < 4; id++) set(2 * id, 0, 0, id);
    const nook_triangle_mesh triangles = triangulate(
        mesh_ids((nook_mesh_options){0}),
        (nook_triangle_options){.palette_uvs = true, .palette = palette, .palette_size = 4});
    assert_int_equal(triangles.part_count, 3);
    for (int i = 0; i < 3; i++) {
        const nook_triangles *part = &triangles.parts[i];
        const nook_paint *paint = &palette[(i + 2) % 3 + 1];
        assert_true(part->material == paint->material && part->triangle_count == 12);
        for (size_t vertex = 0; vertex < part->vertex_count; vertex++)
            assert_memory_equal(part->uvs + 2 * vertex, paint->uv, sizeof paint->uv);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_m4_a_long_edge_is_split_unless_asked_not_to),
        cmocka_unit_test(nook_test_small_sections_meet_their_neighbours),
        cmocka_unit_test(nook_test_both_formats_give_the_meshers_own_triangles),
        cmocka_unit_test(nook_test_both_formats_give_the_same_soft_ao_and_atlas_uvs),
        cmocka_unit_test(nook_test_colors_that_would_lose_their_shade_are_refused),
        cmocka_unit_test(nook_test_m3_a_checkerboard_splits_into_parts_with_short_indices),
        cmocka_unit_test(nook_test_colors_come_back_exactly_and_uvs_are_upright),
        cmocka_unit_test(nook_test_bad_arguments_and_failed_allocations_leave_it_working),
        cmocka_unit_test(nook_test_parts_are_in_order_of_material_with_their_palette_uvs),
    };
    mesher = nook_mesher_create(NULL);
    triangulator = nook_triangulator_create(NULL);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    nook_triangulator_destroy(triangulator);
    nook_mesher_destroy(mesher);
    return failures;
}
