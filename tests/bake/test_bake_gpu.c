// The known scenes on the GPU, and what is the GPU baker's own.
#include <nook/gpu_bake.h>
#include <stdio.h>

#include "cases.h"
#include "host/gl.h"

static nook_gl_context context;
static nook_gpu *gpu;

static nook_status bake_map(const nook_bake_mesh *mesh, const nook_bake_options *options,
                            void *values, size_t size, nook_bake_report *report) {
    return nook_gpu_bake_map(gpu, mesh, options, values, size, report);
}

static nook_status bake_vertices(const nook_bake_mesh *mesh, const nook_bake_options *options,
                                 void *values, size_t size, nook_bake_report *report) {
    return nook_gpu_bake_vertices(gpu, mesh, options, values, size, report);
}

// Its samples take two buffers, as the floor's planks are too narrow for patches.
static void nook_test_a_large_map_matches_the_cpu(void **state) {
    (void)state;
    enum { SIDE = 520, PLANKS = SIDE / 2 };
    static uint8_t ours[SIDE * SIDE], theirs[SIDE * SIDE];
    static float positions[6 * PLANKS][3], uvs[6 * PLANKS][2];
    const shape scene = nook_cluttered_floor(5, 20);
    for (int i = 0; i < 6 * PLANKS; i++) {
        const int plank = i / 6;
        uvs[i][0] = ((float)plank + scene.uvs[i % 6][0]) / PLANKS;
        uvs[i][1] = scene.uvs[i % 6][1];
        positions[i][0] = 2 * uvs[i][0] - 1;
        positions[i][2] = 2 * uvs[i][1] - 1;
    }
    const nook_bake_mesh mesh = {positions[0], .uvs = uvs[0], .vertex_count = 6 * PLANKS,
                                 .triangle_count = 2 * PLANKS};
    const nook_bake_mesh clutter = nook_mesh_of(&scene);
    const nook_bake_options options = {
        .width = SIDE, .directions = 16, .occluders = &clutter, .occluder_count = 1};
    assert_ok(bake_map(&mesh, &options, ours, sizeof ours, NULL));
    assert_ok(nook_bake_map(&mesh, &options, theirs, sizeof theirs, NULL));
    size_t differing = 0;
    for (size_t i = 0; i < sizeof ours; i++) differing += abs(ours[i] - theirs[i]) > 1;
    assert_true(differing < sizeof ours / 500);
}

static void nook_test_the_callers_state_does_not_matter(void **state) {
    (void)state;
    const shape scene = nook_cluttered_floor(5, 20);
    const nook_bake_options options = {.directions = 32};
    const small_map before = nook_bake_shape(&scene, options);
    nook_gl.Enable(GL_CULL_FACE);
    nook_gl.Enable(GL_SCISSOR_TEST);
    nook_gl.Enable(GL_DEPTH_TEST);
    nook_gl.Enable(GL_RASTERIZER_DISCARD);
    nook_gl.PolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    GLint minor;
    nook_gl.GetIntegerv(GL_MINOR_VERSION, &minor);
    if (minor >= 5)
        ((PFNGLCLIPCONTROLPROC)context.load("glClipControl"))(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    const small_map after = nook_bake_shape(&scene, options);
    size_t differing = 0;
    for (int y = 0; y < NOOK_SIDE; y++)
        for (int x = 0; x < NOOK_SIDE; x++) differing += before.at[y][x] != after.at[y][x];
    assert_true(differing < 20);
}

static bool stop_midway(void *user, double done) {
    (void)user;
    return done < 0.3;
}

static void nook_test_errors_are_named_and_write_nothing(void **state) {
    (void)state;
    const shape scene = nook_cluttered_floor(5, 20);
    const nook_bake_mesh mesh = nook_mesh_of(&scene);
    const nook_bake_options options = {
        .width = 1, .directions = 128, .progress.report = stop_midway};
    uint8_t texel = 7;
    assert_int_equal(nook_gpu_bake_map(NULL, &mesh, &options, &texel, 1, NULL),
                     NOOK_ERROR_ARGUMENT);
    assert_int_equal(bake_map(&mesh, &options, &texel, 1, NULL), NOOK_ERROR_CANCELLED);
    nook_gl.Enable(GL_TRIANGLES);
    assert_int_equal(bake_map(&mesh, &options, &texel, 1, NULL), NOOK_ERROR_GL);
    assert_int_equal(texel, 7);
}

int main(void) {
    const char *problem = nook_gl_open(&context);
    if (problem || nook_gpu_create(context.load, NULL, &gpu) != NOOK_OK)
        return fprintf(stderr, "%s\n", problem ? problem : "OpenGL 4.3 is needed"), 1;
    printf("On %s\n", context.renderer);
    nook_device_bake_map = bake_map;
    nook_device_bake_vertices = bake_vertices;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_a_large_map_matches_the_cpu),
        cmocka_unit_test(nook_test_errors_are_named_and_write_nothing),
        cmocka_unit_test(nook_test_the_callers_state_does_not_matter),
    };
    int failed = nook_run_shade_cases() + nook_run_map_cases();
    failed += cmocka_run_group_tests(tests, NULL, NULL);
    nook_gpu_destroy(gpu);
    nook_gl_close(&context);
    return failed;
}
