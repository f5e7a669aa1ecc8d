// The baker's interface: inputs, formats, instruction sets, progress and errors.
#include <float.h>

#include "cases.h"
#include "support/allocator.h"
#include "support/random.h"

static const nook_bake_options few = {.directions = 24};

// All its triangles have UVs, which overlap and wrap.
static shape random_soup(uint64_t seed) {
    shape scene = nook_cluttered_floor(seed, 40);
    for (size_t i = 6; i < scene.count; i++)
        for (int axis = 0; axis < 2; axis++)
            scene.uvs[i][axis] = scene.positions[i][axis] + (float)random_below(&seed, 3) / 100;
    return scene;
}

static void nook_test_every_instruction_set_gives_the_same_bytes(void **state) {
    (void)state;
    for (int seed = 0; seed < NOOK_CASES(3); seed++) {
        const shape scene = random_soup((uint64_t)seed);
        nook_bake_mesh mesh = nook_mesh_of(&scene);
        mesh.materials = &(nook_bake_material){.transparency = 0.4f, .double_sided = true};
        mesh.material_count = seed > 0;
        nook_bake_options options = {.width = 37,
                                     .height = 21,
                                     .format = NOOK_BAKE_U16,
                                     .directions = 24,
                                     .ground = seed == 1,
                                     .max_distance = seed == 2 ? 0.6f : 0};
        uint16_t best[37 * 21], other[37 * 21];
        assert_ok(nook_bake_map(&mesh, &options, best, sizeof best, NULL));
        for (options.simd = NOOK_SIMD_PORTABLE; options.simd < NOOK_SIMD_COUNT; options.simd++) {
            const nook_status status = nook_bake_map(&mesh, &options, other, sizeof other, NULL);
            assert_int_equal(status, nook_simd_supported(options.simd) ? NOOK_OK : NOOK_ERROR_SIMD);
            assert_memory_equal(best, other, sizeof best);
        }
    }
}

static void nook_test_formats_hold_the_same_values(void **state) {
    (void)state;
    const shape scene = nook_cluttered_floor(1, 40);
    const nook_bake_mesh mesh = nook_mesh_of(&scene);
    const small_map bytes = nook_bake_small(&mesh, few);
    uint16_t words[NOOK_SIDE * NOOK_SIDE];
    float floats[NOOK_SIDE * NOOK_SIDE];
    nook_bake_options options = {
        .width = NOOK_SIDE, .directions = few.directions, .format = NOOK_BAKE_U16};
    assert_ok(nook_bake_map(&mesh, &options, words, sizeof words, NULL));
    options.format = NOOK_BAKE_FLOAT;
    assert_ok(nook_bake_map(&mesh, &options, floats, sizeof floats, NULL));
    for (int i = 0; i < NOOK_SIDE * NOOK_SIDE; i++) {
        assert_near(floats[i] * 65535, words[i], 0.01);
        assert_near(floats[i] * 255, ((const uint8_t *)bytes.at)[i], 0.501);
    }
}

static void nook_test_strides_and_indices_give_the_same_map(void **state) {
    (void)state;
    const shape scene = nook_cluttered_floor(2, 40);
    enum { STRIDE = 23 }; // Odd, so that the floats are misaligned.
    float packed[NOOK_SHAPE_VERTICES * STRIDE / 4];
    uint32_t indices[NOOK_SHAPE_VERTICES];
    for (size_t i = 0; i < scene.count; i++) {
        indices[i] = (uint32_t)(scene.count - 1 - i);
        memcpy((char *)packed + indices[i] * STRIDE, scene.uvs[i], 8);
        memcpy((char *)packed + indices[i] * STRIDE + 8, scene.positions[i], 12);
    }
    const nook_bake_mesh mesh = {.positions = packed + 2,
                                 .uvs = packed,
                                 .position_stride = STRIDE,
                                 .uv_stride = STRIDE,
                                 .vertex_count = scene.count,
                                 .indices = indices,
                                 .triangle_count = scene.count / 3};
    const small_map plain = nook_bake_shape(&scene, few), strided = nook_bake_small(&mesh, few);
    nook_assert_maps_agree(&plain, &strided, 0);
}

// One of these has more samples than a batch holds.
static void nook_test_the_widest_and_the_fullest_maps_are_whole(void **state) {
    (void)state;
    const int sizes[][2] = {{1, 1}, {NOOK_BAKE_MAX_SIZE, 1}, {1, NOOK_BAKE_MAX_SIZE}, {2100, 2001}};
    shape wall = {0};
    nook_add_floor(&wall, 1, 0, nook_whole_map);
    // Texels this long are all too near the lid's edge for a patch.
    for (size_t i = 0; i < wall.count; i++) wall.positions[i][2] *= 1e-4f;
    nook_add_quad(&wall, (float[]){-1, 1e-4f, 0, -1, 1e-4f, 1, 1, 1e-4f, 1, 1, 1e-4f, 0},
                  nook_no_map);
    const nook_bake_mesh mesh = nook_mesh_of(&wall);
    for (int i = 0; i < 4 - (NOOK_CASE_DIVISOR > 1); i++) {
        const size_t size = (size_t)sizes[i][0] * (size_t)sizes[i][1];
        uint8_t *map = malloc(size);
        const nook_bake_options options = {sizes[i][0], sizes[i][1], .directions = 2, .sky = true,
                                           .up = {0, -1, 0}};
        nook_bake_report report;
        assert_ok(nook_bake_map(&mesh, &options, map, size, &report));
        assert_true(map[0] == 0 && memcmp(map, map + 1, size - 1) == 0);
        assert_true(report.coverage == 1 && report.overlap == 0);
        free(map);
    }
}

static nook_bake_report assert_refused(const nook_bake_mesh *mesh, nook_bake_options options,
                                       nook_status why) {
    uint8_t map[64] = {7};
    nook_bake_report report;
    if (!options.width) options.width = 8;
    assert_int_equal(nook_bake_map(mesh, &options, map, sizeof map, &report), why);
    assert_memory_equal(map, (uint8_t[64]){7}, sizeof map);
    return report;
}

static void nook_test_bad_options_are_refused(void **state) {
    (void)state;
    const shape scene = nook_cluttered_floor(3, 40);
    const nook_bake_mesh mesh = nook_mesh_of(&scene);
    const nook_bake_options bad[] = {
        {.width = -1},         {.directions = -2},   {.format = (nook_bake_format)3},
        {.max_distance = NAN}, {.max_distance = -1}, {.up = {INFINITY}},
        {.ground_height = NAN}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_refused(&mesh, bad[i], NOOK_ERROR_VALUE);
    assert_refused(&mesh, (nook_bake_options){.height = NOOK_BAKE_MAX_SIZE + 1}, NOOK_ERROR_LIMIT);
    assert_refused(&mesh, (nook_bake_options){.directions = NOOK_BAKE_MAX_DIRECTIONS + 1},
                   NOOK_ERROR_LIMIT);
    assert_refused(&mesh, (nook_bake_options){.format = NOOK_BAKE_U16}, NOOK_ERROR_BUFFER_SIZE);
    assert_refused(&mesh, (nook_bake_options){.occluder_count = 1}, NOOK_ERROR_ARGUMENT);
    assert_refused(NULL, few, NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_bake_map(&mesh, NULL, (uint8_t[4]){0}, 4, NULL), NOOK_ERROR_BUFFER_SIZE);
}

static void nook_test_bad_meshes_are_refused_by_name(void **state) {
    (void)state;
    shape scene = nook_cluttered_floor(4, 40), other = scene;
    nook_bake_mesh mesh = nook_mesh_of(&scene), occluder = nook_mesh_of(&other);
    other.positions[16][2] = NAN;
    nook_bake_report report =
        assert_refused(&mesh, (nook_bake_options){.occluders = &occluder, .occluder_count = 1},
                       NOOK_ERROR_NOT_FINITE);
    assert_true(report.bad_mesh == 1 && report.bad_triangle == 5);
    mesh.normals = other.positions[0];
    assert_refused(&mesh, few, NOOK_ERROR_NOT_FINITE);
    mesh.normals = NULL;
    scene.uvs[2][0] = -INFINITY;
    assert_refused(&mesh, few, NOOK_ERROR_NOT_FINITE);
    scene.uvs[2][0] = 1e9f;
    assert_refused(&mesh, few, NOOK_ERROR_UV_REPEATS);

    mesh.vertex_count = 7;
    report = assert_refused(&mesh, few, NOOK_ERROR_INDEX_RANGE);
    assert_true(report.bad_mesh == 0 && report.bad_triangle == 2);
    mesh.triangle_count = NOOK_BAKE_MAX_TRIANGLES + 1;
    assert_refused(&mesh, few, NOOK_ERROR_LIMIT);

    mesh = nook_mesh_of(&scene);
    memset(scene.uvs, 0, sizeof scene.uvs);
    assert_refused(&mesh, few, NOOK_ERROR_NO_UVS);
    mesh.uvs = NULL;
    assert_refused(&mesh, few, NOOK_ERROR_NO_UVS);
    assert_non_null(strstr(nook_status_string(NOOK_ERROR_NO_UVS), "vertices"));
}

static void nook_test_bad_materials_are_refused(void **state) {
    (void)state;
    const shape scene = nook_cluttered_floor(4, 1);
    nook_bake_mesh mesh = nook_mesh_of(&scene);
    mesh.material_count = 1;
    assert_refused(&mesh, few, NOOK_ERROR_ARGUMENT);
    const uint8_t alpha = 9;
    const nook_bake_material bad[] = {{.transparency = NAN},
                                      {.transparency = 2},
                                      {.cutoff = -1},
                                      {.alpha = &alpha},
                                      {.wrap_v = (nook_bake_wrap)3}};
    for (mesh.materials = bad; mesh.materials < bad + 5; mesh.materials++)
        assert_refused(&mesh, few, NOOK_ERROR_VALUE);
    mesh.materials = &(nook_bake_material){.alpha = &alpha, .alpha_width = 1, .alpha_height = 1};
    assert_refused(&mesh, few, NOOK_ERROR_ARGUMENT);
    mesh.alpha_uvs = (float[18]){[17] = INFINITY};
    assert_int_equal(assert_refused(&mesh, few, NOOK_ERROR_NOT_FINITE).bad_triangle, 2);
    mesh.triangle_materials = (uint32_t[]){0, 1, 0};
    assert_int_equal(assert_refused(&mesh, few, NOOK_ERROR_INDEX_RANGE).bad_triangle, 1);
}

// Two tiles, the first with the whole map, under a lid that may be off centre.
static shape two_tiles(uv_box second, float lid_shift, shape *lid) {
    shape tiles = {0};
    nook_add_quad(&tiles, (float[]){-1, 0, 0, -1, 0, 1, 0, 0, 1, 0, 0, 0}, nook_whole_map);
    nook_add_quad(&tiles, (float[]){0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0}, second);
    *lid = (shape){0};
    nook_add_floor(lid, 0.5f, 0.2f, nook_no_map);
    for (size_t i = 0; i < lid->count; i++) lid->positions[i][0] += lid_shift;
    return tiles;
}

static void nook_test_uvs_fit_only_where_a_map_can_be_right(void **state) {
    (void)state;
    const struct {
        uv_box second;
        float lid_shift;
        nook_uv_fit fit;
    } cases[] = {{{1, 0, 0, 1}, 0, NOOK_UVS_FIT}, // Mirrored.
                 {{1, 0, 0, 1}, 0.2f, NOOK_UVS_SHARED},
                 {{0, 0, 1, 1}, 0, NOOK_UVS_SHARED}, // Stacked.
                 {{1, 0, 2, 1}, 0, NOOK_UVS_SHARED}, // On the next UDIM tile.
                 {{0, 0, 5, 5}, 9, NOOK_UVS_SHARED}, // Tiled.
                 {{0, 0, 100, 100}, 0, NOOK_UVS_SHARED},
                 {{0.3f, 0.3f, 0.3f, 0.3f}, 0, NOOK_UVS_COLLAPSED},
                 {{0.3f, 0.3f, 0.32f, 0.32f}, 0, NOOK_UVS_COLLAPSED}};
    nook_uv_fit fit;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        shape lid;
        const shape tiles = two_tiles(cases[i].second, cases[i].lid_shift, &lid);
        const nook_bake_mesh mesh = nook_mesh_of(&tiles), occluder = nook_mesh_of(&lid);
        const nook_bake_options options = {.occluders = &occluder, .occluder_count = 1};
        assert_ok(nook_bake_check_uvs(&mesh, &options, &fit, NULL));
        assert_int_equal(fit, cases[i].fit);
    }
    assert_ok(nook_bake_check_uvs(&(nook_bake_mesh){0}, NULL, &fit, NULL));
    assert_int_equal(fit, NOOK_UVS_MISSING);
    assert_int_equal(nook_bake_check_uvs(NULL, NULL, &fit, NULL), NOOK_ERROR_ARGUMENT);
}

static void nook_test_each_allocation_may_fail(void **state) {
    (void)state;
    shape lid;
    const shape tiles = two_tiles((uv_box){0, 0, 0.2f, 0.2f}, 0, &lid);
    nook_bake_mesh mesh = nook_mesh_of(&tiles);
    mesh.materials = &(nook_bake_material){
        .alpha = (uint8_t[]){0, 200}, .alpha_width = 2, .alpha_height = 1, .double_sided = true};
    mesh.material_count = 1;
    mesh.alpha_uvs = mesh.uvs;
    for (int call = 0; call < 2; call++) {
        nook_status status = NOOK_ERROR_MEMORY;
        for (size_t fail_at = 1; status != NOOK_OK; fail_at++) {
            nook_test_heap heap = {.fail_at = fail_at};
            const nook_bake_options options = {.directions = 2,
                                               .allocator = nook_test_allocator(&heap)};
            status = call ? nook_bake_check_uvs(&mesh, &options, &(nook_uv_fit){0}, NULL)
                          : nook_bake_vertices(&mesh, &options, (uint8_t[12]){0}, 12, NULL);
            assert_int_equal(status, heap.calls >= fail_at ? NOOK_ERROR_MEMORY : NOOK_OK);
            assert_int_equal(heap.bytes, 0);
        }
    }
}

static void nook_test_extreme_numbers_bake_or_are_refused(void **state) {
    (void)state;
    const float extremes[] = {0,     1,    -1,    0.5f,    FLT_MIN, 1e-44f,
                              1e-9f, 3000, 1e20f, FLT_MAX, -FLT_MAX};
    for (uint64_t i = 0, seed = 0; i < NOOK_CASES(60); i++) {
        shape scene = random_soup(i);
        scene.count = 3 * (size_t)random_below(&seed, 8);
        for (int j = 0; j < 12; j++) {
            float *array = j % 6 ? &scene.positions[0][0] : &scene.uvs[0][0];
            const int place = random_below(&seed, 36);
            array[place] = extremes[random_below(&seed, i % 2 ? 11 : 7)];
        }
        const nook_bake_mesh mesh = nook_mesh_of(&scene);
        nook_bake_options options = {.width = 5,
                                     .directions = 4,
                                     .ground = i % 3 == 0,
                                     .max_distance = fabsf(extremes[i % 11]),
                                     .simd = nook_test_simd((int)i)};
        uint8_t values[NOOK_SHAPE_VERTICES];
        const nook_status status = nook_bake_map(&mesh, &options, values, sizeof values, NULL);
        assert_true(status == NOOK_OK || status == NOOK_ERROR_NO_UVS ||
                    status == NOOK_ERROR_UV_REPEATS);
        assert_ok(nook_bake_vertices(&mesh, &options, values, sizeof values, NULL));
    }
}

static void *allocate_under_8_mib(void *user, size_t size) {
    (void)user;
    return size < 8 << 20 ? malloc(size) : NULL;
}

static void release(void *user, void *memory, size_t size) {
    (void)user, (void)size;
    free(memory);
}

// A sample for each texel would take 48 MiB.
static void nook_test_open_faces_take_few_samples(void **state) {
    (void)state;
    shape floor = {0};
    nook_add_floor(&floor, 1, 0, nook_whole_map);
    const nook_bake_mesh mesh = nook_mesh_of(&floor);
    static uint8_t map[1024 * 1024];
    const nook_bake_options options = {.directions = 8,
                                       .allocator = {allocate_under_8_mib, release, NULL}};
    assert_ok(nook_bake_map(&mesh, &options, map, sizeof map, NULL));
}

typedef struct watcher {
    double done;
    int calls, stop_at;
} watcher;

static bool watch(void *user, double done) {
    watcher *seen = user;
    assert_true(done >= seen->done && done <= 1);
    seen->done = done;
    return ++seen->calls != seen->stop_at;
}

static void nook_test_progress_rises_to_one_and_can_cancel_anywhere(void **state) {
    (void)state;
    const shape scene = nook_cluttered_floor(5, 40);
    const nook_bake_mesh mesh = nook_mesh_of(&scene);
    watcher seen = {0};
    const nook_bake_options options = {.directions = 48, .progress = {watch, &seen}};
    nook_bake_small(&mesh, options);
    assert_true(seen.done == 1 && seen.calls > 4);
    for (int stop_at = seen.calls; stop_at > 0; stop_at--) {
        seen = (watcher){.stop_at = stop_at};
        assert_refused(&mesh, options, NOOK_ERROR_CANCELLED);
        assert_int_equal(seen.calls, stop_at);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_every_instruction_set_gives_the_same_bytes),
        cmocka_unit_test(nook_test_formats_hold_the_same_values),
        cmocka_unit_test(nook_test_strides_and_indices_give_the_same_map),
        cmocka_unit_test(nook_test_the_widest_and_the_fullest_maps_are_whole),
        cmocka_unit_test(nook_test_bad_options_are_refused),
        cmocka_unit_test(nook_test_bad_meshes_are_refused_by_name),
        cmocka_unit_test(nook_test_bad_materials_are_refused),
        cmocka_unit_test(nook_test_uvs_fit_only_where_a_map_can_be_right),
        cmocka_unit_test(nook_test_each_allocation_may_fail),
        cmocka_unit_test(nook_test_extreme_numbers_bake_or_are_refused),
        cmocka_unit_test(nook_test_open_faces_take_few_samples),
        cmocka_unit_test(nook_test_progress_rises_to_one_and_can_cancel_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
