// Any triangles and options give values from 0 to 1, the same on every instruction set and in any
// order of tasks; or an error that leaves the values untouched. Nothing leaks either way. The
// same triangles unwrap without overlap.
#include "fuzz.h"
#include "support/allocator.h"
#include "unwrap/layout.h"

enum { MOST_VERTICES = 48, MOST_TRIANGLES = 16, MOST_SIDE = 24, UNTOUCHED = 0x5a };

// The arrays of this input's meshes.
static void *owned[16];
static int owned_count;

// Mostly on a coarse grid, where triangles touch, coincide and collapse.
static float take_number(fuzz_input *input, bool wild) {
    if (wild && take_chance(input, 8)) return take_any_float(input);
    return (float)take(input, 9) / 4 - 0.5f;
}

static float *take_floats(fuzz_input *input, size_t count) {
    const bool wild = take_chance(input, 4);
    const float scale = take_chance(input, 8) ? take_any_float(input) : 1;
    const float shift = take_chance(input, 8) ? take_any_float(input) : 0;
    float *values = owned[owned_count++] = exact_memory(count * sizeof *values);
    for (size_t i = 0; i < count; i++) values[i] = take_number(input, wild) * scale + shift;
    return values;
}

static void take_material(fuzz_input *input, nook_bake_mesh *mesh) {
    static const uint8_t alpha[] = {0, 255, 90, 255, 0, 200};
    nook_bake_material *material = owned[owned_count++] = exact_memory(sizeof *material);
    *material = (nook_bake_material){.alpha_width = 3, .alpha_height = 2};
    material->transparency = (float)take(input, 5) / 4;
    material->cutoff = (float)take(input, 3) / 2;
    material->wrap_u = material->wrap_v = (nook_bake_wrap)take(input, 3);
    material->double_sided = take(input, 2);
    if (take_chance(input, 4)) {
        material->alpha = alpha;
        mesh->alpha_uvs = take_floats(input, 2 * mesh->vertex_count);
    }
    mesh->materials = material;
    mesh->material_count = 1;
}

static nook_bake_mesh take_mesh(fuzz_input *input, bool with_uvs) {
    const int vertices = 3 + take(input, MOST_VERTICES - 2), index_kind = take(input, 3);
    nook_bake_mesh mesh = {.vertex_count = (size_t)vertices};
    mesh.triangle_count = (size_t)(index_kind ? take(input, MOST_TRIANGLES) : vertices / 3);
    mesh.positions = take_floats(input, 3 * mesh.vertex_count);
    if (with_uvs) mesh.uvs = take_floats(input, 2 * mesh.vertex_count);
    if (take(input, 2)) mesh.normals = take_floats(input, 3 * mesh.vertex_count);
    const size_t bytes = 2 * (size_t)index_kind, count = 3 * mesh.triangle_count;
    char *indices = owned[owned_count++] = exact_memory(bytes * count);
    const int limit = vertices + take_chance(input, 16);
    for (size_t i = 0; i < count && bytes; i++)
        memcpy(indices + bytes * i, &(uint32_t){(uint32_t)take(input, limit)}, bytes);
    if (bytes == 2) mesh.short_indices = (const void *)indices;
    if (bytes == 4) mesh.indices = (const void *)indices;
    if (take(input, 2)) take_material(input, &mesh);
    return mesh;
}

static nook_bake_options take_options(fuzz_input *input) {
    nook_bake_options options = {.simd = NOOK_SIMD_PORTABLE};
    options.width = 1 + take(input, MOST_SIDE);
    options.height = 1 + take(input, MOST_SIDE);
    options.flip_v = take(input, 2);
    options.format = (nook_bake_format)take(input, 3);
    options.directions = 1 + take(input, take_chance(input, 16) ? 80 : 8);
    if (take(input, 2)) options.max_distance = take_number(input, true) + 0.5f;
    if (take(input, 2))
        for (int axis = 0; axis < 3; axis++) options.up[axis] = take_number(input, true);
    options.sky = take(input, 2);
    options.ground = take(input, 2);
    options.ground_height = take_number(input, true);
    return options;
}

static void run_backwards(void *user, size_t count, nook_task *task, void *context) {
    (void)user;
    while (count--) task(context, count);
}

static bool check_progress(void *user, double done) {
    double *before = user;
    assert_true(done >= *before && done <= 1);
    *before = done;
    return true;
}

static nook_status bake(const nook_bake_mesh *mesh, nook_bake_options options, size_t fail_at,
                        uint8_t *values, size_t size) {
    nook_test_heap heap = {.fail_at = fail_at};
    options.allocator = nook_test_allocator(&heap);
    options.progress = (nook_progress){check_progress, &(double){0}};
    nook_bake_report report;
    memset(values, UNTOUCHED, size);
    const nook_status status =
        (mesh->uvs ? nook_bake_map : nook_bake_vertices)(mesh, &options, values, size, &report);
    assert_int_equal(heap.bytes, 0);
    assert_int_equal(status == NOOK_ERROR_MEMORY, fail_at && heap.calls >= fail_at);
    for (size_t i = 0; i < size && status != NOOK_OK; i++) assert_int_equal(values[i], UNTOUCHED);
    if (status != NOOK_OK) return status;
    const double shares[] = {report.coverage, report.overlap, report.traced, report.enclosed};
    for (int i = 0; i < 4; i++) assert_true(shares[i] >= 0 && shares[i] <= 1);
    const float *floats = (const void *)values;
    for (size_t i = 0; i < size / 4 && options.format == NOOK_BAKE_FLOAT; i++)
        assert_true(floats[i] >= 0 && floats[i] <= 1);
    return status;
}

static void unwrap(const nook_bake_mesh *mesh, int width, int height, size_t fail_at) {
    nook_test_heap heap = {.fail_at = fail_at};
    const nook_unwrap_options options = {
        width, height, {check_progress, &(double){0}}, nook_test_allocator(&heap)};
    nook_unwrapped result;
    const nook_status status = nook_unwrap(mesh, &options, &result);
    assert_int_equal(status == NOOK_ERROR_MEMORY, fail_at && heap.calls >= fail_at);
    if (status == NOOK_OK) nook_assert_layout(mesh, &result, width, height);
    nook_unwrapped_release(&result);
    assert_int_equal(heap.bytes, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_input *input = &(fuzz_input){data, size};
    nook_bake_options options = take_options(input), other = options;
    other.simd = take_simd(input);
    other.tasks = (nook_tasks){run_backwards, NULL, take(input, 9)};
    const size_t fail_at = take_chance(input, 8) ? (size_t)take(input, 32) : 0;
    const nook_bake_mesh mesh = take_mesh(input, take(input, 4));
    nook_bake_mesh occluder;
    if (take(input, 2)) {
        occluder = take_mesh(input, false);
        options.occluders = other.occluders = &occluder;
        options.occluder_count = other.occluder_count = 1;
    }

    const size_t count = mesh.uvs ? (size_t)(options.width * options.height) : mesh.vertex_count;
    const size_t bytes = count << options.format;
    uint8_t *values = exact_memory(bytes), *same = exact_memory(bytes);
    const nook_status status = bake(&mesh, options, 0, values, bytes);
    const nook_status again = bake(&mesh, other, fail_at, same, bytes);
    if (again != NOOK_ERROR_MEMORY) {
        assert_int_equal(again, status);
        assert_same_bytes(values, same, bytes);
    }
    unwrap(&mesh, options.width << options.format, options.height << options.format, fail_at);
    free(values);
    free(same);
    while (owned_count) free(owned[--owned_count]);
    return 0;
}
