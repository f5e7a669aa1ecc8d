// Fields of every type and layout, and what is refused.
#include <float.h>

#include "support/allocator.h"
#include "support/random.h"
#include "weld.h"

enum { HALO = NOOK_SURFACE_HALO, SIDE = 32 + 2 * HALO, COUNT = SIDE * SIDE * SIDE };

static float samples[COUNT];

static nook_field fill_with(float value) {
    for (int i = 0; i < COUNT; i++) samples[i] = value;
    return nook_field_padded(samples, NOOK_SAMPLE_FLOAT, 32, HALO);
}

static float *sample_at(int x, int y, int z) {
    return &samples[x + HALO + SIDE * (y + HALO + SIDE * (z + HALO))];
}

static void assert_same_mesh(const nook_surface_mesh *a, const nook_surface_mesh *b) {
    assert_int_equal(a->vertex_count, b->vertex_count);
    assert_int_equal(a->triangle_count, b->triangle_count);
    if (a->vertex_count == 0) return;
    assert_true(!memcmp(a->vertices, b->vertices, a->vertex_count * sizeof *a->vertices));
    assert_true(!memcmp(a->indices, b->indices, a->triangle_count * 3 * sizeof *a->indices));
}

// Lays out the samples of `from`, which are whole numbers, with any order of axes, directions and
// gaps. The caller frees the result.
static char *scramble(const nook_field *from, uint64_t *seed, nook_field *field) {
    *field = *from;
    field->type = (nook_sample_type)random_below(seed, 3);
    const int bytes = field->type == NOOK_SAMPLE_FLOAT ? 4 : (int)field->type;
    const int turn = random_below(seed, 3), swap = 1 + random_below(seed, 2);
    ptrdiff_t step = bytes + (random_below(seed, 4) == 0), first = 0;
    for (int i = 0; i < 3; i++) {
        const int axis = (turn + i * swap) % 3, size = field->size[axis];
        const bool backwards = random_below(seed, 4) == 0;
        field->stride[axis] = backwards ? -step : step;
        first += step * (backwards ? size + HALO - 1 : HALO);
        step *= size + 2 * HALO;
    }
    char *memory = malloc((size_t)step);
    for (int z = -HALO; z < field->size[2] + HALO; z++)
        for (int y = -HALO; y < field->size[1] + HALO; y++)
            for (int x = -HALO; x < field->size[0] + HALO; x++) {
                const int16_t whole = (int16_t)*sample_at(x, y, z);
                memcpy(memory + first + x * field->stride[0] + y * field->stride[1] +
                           z * field->stride[2],
                       bytes == 4 ? (const void *)sample_at(x, y, z) : &whole, (size_t)bytes);
            }
    field->samples = memory + first;
    return memory;
}

static void nook_test_every_layout_type_and_instruction_set_gives_the_same_bytes(void **state) {
    static uint8_t materials[COUNT];
    const nook_field whole = nook_field_with_materials(
        nook_sample_shape(nook_shape_cave, (int[3]){0}, 32, HALO, samples), materials, 1);
    for (int i = 0; i < COUNT; i++) {
        samples[i] = roundf(fmaxf(-128, fminf(samples[i] * 30, 127)));
        materials[i] = (uint8_t)(i * 7);
    }
    uint64_t seed = 1;
    for (int i = 0; i < NOOK_CASES(48); i++) {
        nook_field plain = whole, scrambled;
        for (int axis = 0; axis < 3; axis++)
            plain.size[axis] = i < 8 ? 32 : 1 + random_below(&seed, 32);
        const nook_surface_options options = {.method = (nook_surface_method)(i / 4 % 2)};
        char *memory = scramble(&plain, &seed, &scrambled);
        nook_surfacer *other =
            nook_surfacer_create(&(nook_surfacer_options){.simd = nook_test_simd(i)});
        nook_surface_mesh expected, mesh;
        assert_ok(nook_mesh_field(*state, &plain, &options, &expected));
        assert_ok(nook_mesh_field(other, &scrambled, &options, &mesh));
        assert_same_mesh(&expected, &mesh);
        assert_true(i >= 8 || mesh.triangle_count > 1000);
        nook_surfacer_destroy(other);
        free(memory);
    }
}

static size_t count_triangles(nook_surfacer *surfacer, const nook_field *field) {
    nook_surface_mesh mesh;
    assert_ok(nook_mesh_field(surfacer, field,
                              &(nook_surface_options){.method = NOOK_SURFACE_CUBES}, &mesh));
    return mesh.triangle_count;
}

static void nook_test_one_sample_in_any_corner_is_a_surface(void **state) {
    for (int i = 0; i < 16; i++) {
        const nook_field field = fill_with(i < 8 ? 1 : -1);
        assert_int_equal(count_triangles(*state, &field), 0);
        *sample_at(i & 1 ? 32 : 0, i & 2 ? 32 : 0, i & 4 ? 32 : 0) = i < 8 ? -1 : i % 2 ? -0.0f : 0;
        assert_int_equal(count_triangles(*state, &field), 1);
    }
}

static void nook_test_extreme_samples_give_whole_vertices(void **state) {
    static const float extremes[] = {FLT_MAX, -FLT_MAX, 1e-45f, -1e-45f, 0, -0.0f, 1, -FLT_MIN};
    nook_field field = fill_with(0);
    field.size[1] = field.size[2] = 4;
    uint64_t seed = 2;
    for (int i = 0; i < COUNT; i++) samples[i] = extremes[random_below(&seed, 8)];
    for (int i = 0; i < 2; i++) {
        const nook_surface_options options = {.method = (nook_surface_method)i};
        nook_surface_mesh mesh;
        assert_ok(nook_mesh_field(*state, &field, &options, &mesh));
        assert_true(mesh.vertex_count > 0);
        for (size_t v = 0; v < mesh.vertex_count; v++) {
            const int8_t *n = mesh.vertices[v].normal;
            assert_in_range(n[0] * n[0] + n[1] * n[1] + n[2] * n[2], 126 * 126, 128 * 128);
            assert_in_range(mesh.vertices[v].position[1], 0, 5 * NOOK_SURFACE_UNIT);
        }
    }
}

static void assert_refused(nook_surfacer *surfacer, const nook_field *field,
                           const nook_surface_options *options, nook_status expected) {
    nook_surface_mesh mesh = {.triangle_count = 1};
    assert_int_equal(nook_mesh_field(surfacer, field, options, &mesh), expected);
    assert_true(!mesh.vertices && !mesh.indices && !mesh.vertex_count && !mesh.triangle_count);
}

static void nook_test_nan_and_infinity_are_refused_by_name(void **state) {
    const float bad[] = {NAN, -NAN, INFINITY, -INFINITY};
    for (int i = 0; i < 8; i++) {
        const nook_field field = fill_with(i < 4 ? 1 : -1);
        *sample_at(32, 7, 32) = bad[i % 4];
        assert_refused(*state, &field, NULL, NOOK_ERROR_NOT_FINITE);
        // Where only cones reach, in a chunk with a surface.
        *sample_at(32, 7, 32) = -*sample_at(0, 0, 0);
        samples[i % 2 ? 0 : COUNT - 1] = bad[i % 4];
        assert_refused(*state, &field, NULL, NOOK_ERROR_NOT_FINITE);
    }
    assert_non_null(strstr(nook_status_string(NOOK_ERROR_NOT_FINITE), "NaN"));
}

static void nook_test_a_thin_halo_is_refused_by_name(void **state) {
    const nook_surface_options choices[] = {
        {0}, {.no_ao = true}, {.ao_range = 1}, {.ao_range = 2.1f}};
    const int halos[] = {NOOK_SURFACE_HALO, 2, 2, 4};
    nook_field field = fill_with(1);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(nook_surface_halo(&choices[i]), halos[i]);
        field.halo = halos[i] - 1;
        assert_refused(*state, &field, &choices[i], NOOK_ERROR_HALO);
    }
    assert_int_equal(nook_surface_halo(NULL), NOOK_SURFACE_HALO);
    assert_non_null(strstr(nook_status_string(NOOK_ERROR_HALO), "halo"));
}

static void nook_test_bad_fields_and_options_are_refused(void **state) {
    const nook_field good = fill_with(1);
    const nook_surface_options bad[] = {{.method = 2},    {.ao_range = NAN}, {.ao_range = 0.5f},
                                        {.ao_range = 17}, {.ao_cones = 3},   {.ao_cones = 33}};
    for (int i = 0; i < 6; i++) assert_refused(*state, &good, &bad[i], NOOK_ERROR_VALUE);
    assert_refused(NULL, &good, NULL, NOOK_ERROR_ARGUMENT);
    assert_refused(*state, NULL, NULL, NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_mesh_field(*state, &good, NULL, NULL), NOOK_ERROR_ARGUMENT);
    const struct {
        nook_field field;
        nook_status status;
    } fields[] = {
        {nook_field_padded(NULL, NOOK_SAMPLE_FLOAT, 32, HALO), NOOK_ERROR_ARGUMENT},
        {nook_field_padded(samples, 3, 32, HALO), NOOK_ERROR_VALUE},
        {nook_field_padded(samples, NOOK_SAMPLE_FLOAT, 33, HALO), NOOK_ERROR_VIEW_SIZE},
        {nook_field_padded(samples, NOOK_SAMPLE_FLOAT, 0, HALO), NOOK_ERROR_VIEW_SIZE},
        {nook_field_padded(samples, NOOK_SAMPLE_FLOAT, 32, INT32_MAX), NOOK_ERROR_VIEW_STRIDE},
        {nook_field_with_materials(good, samples, 4), NOOK_ERROR_VIEW_SIZE}};
    for (int i = 0; i < 6; i++) assert_refused(*state, &fields[i].field, NULL, fields[i].status);
}

static void nook_test_memory_may_fail_and_a_warm_call_takes_none(void **state) {
    (void)state;
    nook_test_heap heap = {.fail_at = 1};
    const nook_surfacer_options options = {.allocator = nook_test_allocator(&heap)};
    assert_null(nook_surfacer_create(&options));
    heap.fail_at = 3;
    nook_surfacer *surfacer = nook_surfacer_create(&options);
    nook_field field = fill_with(1);
    assert_refused(surfacer, &field, NULL, NOOK_ERROR_MEMORY);
    assert_int_equal(count_triangles(surfacer, &field), 0);
    const size_t calls = heap.calls;
    field = nook_sample_shape(nook_shape_sphere, (int[3]){0}, 32, HALO, samples);
    assert_true(count_triangles(surfacer, &field) > 1000);
    assert_int_equal(heap.calls, calls);
    nook_surfacer_destroy(surfacer);
    assert_int_equal(heap.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_every_layout_type_and_instruction_set_gives_the_same_bytes),
        cmocka_unit_test(nook_test_one_sample_in_any_corner_is_a_surface),
        cmocka_unit_test(nook_test_extreme_samples_give_whole_vertices),
        cmocka_unit_test(nook_test_nan_and_infinity_are_refused_by_name),
        cmocka_unit_test(nook_test_a_thin_halo_is_refused_by_name),
        cmocka_unit_test(nook_test_bad_fields_and_options_are_refused),
        cmocka_unit_test(nook_test_memory_may_fail_and_a_warm_call_takes_none)};
    return cmocka_run_group_tests(tests, nook_start_surfacer, nook_stop_surfacer);
}
