// An engine's floating-point mode changes no result, raises no trap, and is left as it was.
// Few Arm cores and no emulator can trap, so the exception flags are checked too.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): it declares feenableexcept.
#include <fenv.h>
#include <float.h>

#include "bake/shapes.h"
#include "support/random.h"
#include "support/scenes.h"

#if defined(__SSE2__)
#include <pmmintrin.h>
#endif

#ifdef FE_INVALID
enum { TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };
#else
enum { TRAPS = 0 }; // WebAssembly has one mode, and no flags.
#endif

static nook_simd simd;
static uint64_t hash;

static void add(const void *bytes, size_t size) {
    assert_true(size == 0 || bytes);
    for (size_t i = 0; i < size; i++) hash = hash * 1099511628211u + ((const uint8_t *)bytes)[i];
}

// As in an engine's debug build, in a program linked with -ffast-math.
static void enter_engine_mode(void) {
    fesetenv(FE_DFL_ENV);
#if defined(__SSE2__)
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(UINT64_C(1) << 24));
#endif
#ifdef __GLIBC__
    feenableexcept(TRAPS);
#endif
}

// The traps, the flags, and whether tiny numbers are flushed to zero.
static int describe_mode(void) {
    volatile float least = FLT_MIN, half = least / 2;
    int mode = fetestexcept(TRAPS) << 1 | (half == 0);
#if defined(__SSE2__)
    mode |= (int)_MM_GET_EXCEPTION_MASK() << 8;
#endif
    return mode;
}

static int callers_mode;

static void check_in_both_modes(void (*work)(void)) {
    for (simd = NOOK_SIMD_PORTABLE; simd < NOOK_SIMD_COUNT; simd++) {
        if (!nook_simd_supported(simd)) continue;
        uint64_t hashes[2];
        for (int engine = 0; engine < 2; engine++) {
            fesetenv(FE_DFL_ENV);
            if (engine) enter_engine_mode();
            callers_mode = describe_mode();
            hash = 0;
            work();
            assert_int_equal(describe_mode(), callers_mode);
            hashes[engine] = hash;
        }
        fesetenv(FE_DFL_ENV);
        assert_int_equal(hashes[0], hashes[1]);
    }
}

enum { SIZE = 12, SIDE = SIZE + 2 * NOOK_SURFACE_HALO, SAMPLES = SIDE * SIDE * SIDE };

// Flat stretches have no gradient, and the extremes overflow or vanish when squared.
static void mesh_fields(void) {
    static const float magnitudes[] = {1, FLT_MAX, 1e-30f, 1e-42f};
    static float samples[SAMPLES];
    nook_surfacer *surfacer = nook_surfacer_create(&(nook_surfacer_options){.simd = simd});
    for (int turn = 0; turn < 8; turn++) {
        const float values[3] = {-magnitudes[turn / 2], 0, magnitudes[turn / 2]};
        for (int i = 0; i < SAMPLES; i++) {
            const int height = i / SIDE % SIDE - i % SIDE / 4 - 8;
            memcpy(&samples[i], &values[(height > 0) + (height >= 0)], sizeof(float));
        }
        const nook_field field =
            nook_field_padded(samples, NOOK_SAMPLE_FLOAT, SIZE, NOOK_SURFACE_HALO);
        const nook_surface_options options = {.method = (nook_surface_method)(turn % 2)};
        nook_surface_mesh mesh;
        assert_ok(nook_mesh_field(surfacer, &field, &options, &mesh));
        assert_true(mesh.triangle_count > 0);
        add(mesh.vertices, mesh.vertex_count * sizeof *mesh.vertices);

        const nook_surface_triangle_options placing = {.scale = turn % 2 ? FLT_MAX : FLT_MIN};
        nook_triangles triangles;
        assert_ok(nook_triangulate_surface(surfacer, &mesh, &placing, &triangles));
        add(triangles.positions, 3 * triangles.vertex_count * sizeof(float));
        add(triangles.normals, 3 * triangles.vertex_count * sizeof(float));
    }
    nook_surfacer_destroy(surfacer);
}

static bool report_progress(void *user, double done) {
    (void)user, (void)done;
    assert_int_equal(describe_mode(), callers_mode);
    return true;
}

static void run_tasks(void *user, size_t count, nook_task *task, void *context) {
    (void)user;
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(describe_mode(), callers_mode);
        task(context, i);
    }
}

static shape floors[2]; // The second is so small that its coordinates are subnormal.

static void bake_floors(void) {
    for (int turn = 0; turn < 4; turn++) {
        const nook_bake_mesh mesh = nook_mesh_of(&floors[turn / 2]);
        const nook_bake_options options = {.width = 16,
                                           .directions = 16,
                                           .simd = simd,
                                           .ground = turn == 1,
                                           .tasks = {.parallel_for = turn % 2 ? run_tasks : NULL},
                                           .progress = {.report = report_progress}};
        uint8_t values[16 * 16];
        assert_ok(nook_bake_map(&mesh, &options, values, sizeof values, NULL));
        add(values, sizeof values);
        assert_ok(nook_bake_vertices(&mesh, &options, values, sizeof values, NULL));
        add(values, mesh.vertex_count);
        nook_unwrapped flat;
        assert_ok(nook_unwrap(
            &mesh, &(nook_unwrap_options){.width = 64, .progress = options.progress}, &flat));
        add(flat.mesh.uvs, flat.mesh.vertex_count * sizeof(float[2]));
        nook_unwrapped_release(&flat);
    }
}

static void use_block_mesh(void) {
    static uint16_t ids[NOOK_PADDED_CELLS];
    static uint32_t indices[6 * NOOK_MAX_QUADS];
    static const nook_block blocks[3] = {[2] = {.layer = NOOK_LAYER_TRANSLUCENT}};
    uint64_t random = 1;
    for (int i = 0; i < 2000; i++) ids[random_below(&random, 34 * 34 * 6)] = (uint16_t)(1 + i % 2);
    const nook_view view = nook_view_padded_u16(ids);
    nook_block_table *table;
    assert_ok(nook_block_table_create(blocks, 3, NULL, &table));
    const nook_mesh_options options = {.blocks = table};
    nook_mesher *mesher = nook_mesher_create(&(nook_mesher_options){.simd = simd});
    nook_mesh mesh;
    assert_ok(nook_mesh_chunk(mesher, &view, &options, &mesh));

    assert_ok(nook_sort_translucent(&mesh, (const float[3]){INFINITY, -FLT_MAX, 3}, indices));
    add(indices, sizeof *indices * 6 * mesh.layers[NOOK_LAYER_TRANSLUCENT].count);

    for (int i = 0; i < 60; i++) {
        const nook_point point = {{i / 2, 5, 2}, {0, 1, 0.25f}, (nook_face)(i % NOOK_FACE_COUNT)};
        nook_shade shade;
        assert_ok(nook_shade_points(&view, &point, 1, &options, NULL, &shade));
        add(&shade, sizeof shade);
    }

    static uint8_t pixels[64 * 64 * 3];
    const nook_brightness glare = {{FLT_MAX, 1e-42f, 0, FLT_MAX}};
    const nook_slice_options drawing = {.zoom = 2, .brightness = &glare};
    assert_ok(nook_mesh_slice(&mesh, NOOK_FACE_POS_Z, 2, &drawing, pixels, sizeof pixels));
    add(pixels, sizeof pixels);

    nook_triangulator *triangulator = nook_triangulator_create(NULL);
    nook_triangle_mesh triangles;
    const nook_triangle_options placing = {.scale = FLT_MAX};
    assert_ok(nook_triangulate(triangulator, &mesh, &placing, &triangles));
    add(triangles.parts->positions, 3 * triangles.parts->vertex_count * sizeof(float));
    nook_triangulator_destroy(triangulator);
    nook_mesher_destroy(mesher);
    nook_block_table_destroy(table);
}

// Rays along the axes, nearly along them, and of extreme lengths.
static void cast_rays(void) {
    static const double parts[] = {0, 1, -1, 1e-99, -1e-200, DBL_MAX};
    nook_world *world;
    assert_ok(nook_world_create(&(nook_world_options){.simd = simd}, &world));
    assert_ok(nook_world_fill(world, (nook_box){{-40, -40, -40}, {40, -35, 40}}, 1));
    for (int i = 1; i < 6 * 6 * 6; i++) {
        const nook_ray ray = {
            {0, 0.5, i}, {parts[i % 6], parts[i / 6 % 6], parts[i / 36]}, INFINITY};
        nook_ray_hit hit;
        assert_ok(nook_world_cast_ray(world, &ray, NULL, &hit));
        add(&hit.distance, sizeof hit.distance);
    }
    nook_world_destroy(world);
}

static void nook_test_surfaces_ignore_the_mode(void **state) {
    (void)state;
    check_in_both_modes(mesh_fields);
}

static void nook_test_bakes_ignore_the_mode_and_call_back_in_it(void **state) {
    (void)state;
    floors[0] = floors[1] = nook_cluttered_floor(1, 12);
    nook_move_shape(&floors[1], 1e-39f, 0);
    check_in_both_modes(bake_floors);
}

static void nook_test_calls_on_a_block_mesh_ignore_the_mode(void **state) {
    (void)state;
    check_in_both_modes(use_block_mesh);
}

static void nook_test_rays_ignore_the_mode(void **state) {
    (void)state;
    check_in_both_modes(cast_rays);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_surfaces_ignore_the_mode),
        cmocka_unit_test(nook_test_bakes_ignore_the_mode_and_call_back_in_it),
        cmocka_unit_test(nook_test_calls_on_a_block_mesh_ignore_the_mode),
        cmocka_unit_test(nook_test_rays_ignore_the_mode)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
