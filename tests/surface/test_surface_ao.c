// Cone-traced AO, against brute-force rays and on shapes that must stay open.
#include <stdio.h>

#include "reference.h"
#include "weld.h"

enum { HALO = 11, SIDE = 32 + 2 * HALO, RAYS = 128, VERTICES_COMPARED = NOOK_CASES(150) };

// Only vertices that either method finds shaded count, so that open ground cannot hide an error.
static double error_against_rays(nook_surfacer *surfacer, const nook_field *field,
                                 const nook_surface_options *options) {
    nook_surface_mesh mesh;
    assert_ok(nook_mesh_field(surfacer, field, options, &mesh));
    const double range = options->ao_range > 0 ? options->ao_range : 4;
    double sum = 0;
    int count = 0;
    for (size_t i = 0; i < mesh.vertex_count && count < VERTICES_COMPARED; i++) {
        const nook_surface_vertex vertex = mesh.vertices[i * 7919 % mesh.vertex_count];
        const double expected = nook_reference_occlusion(field, vertex, range, RAYS);
        if (expected == 0 && vertex.occlusion == 0) continue;
        sum += pow(vertex.occlusion / 255.0 - expected, 2);
        count++;
    }
    assert_true(count >= VERTICES_COMPARED / 2);
    return sqrt(sum / count);
}

static void check_against_rays(nook_surfacer *surfacer, nook_shape_function *shape) {
    static const nook_surface_options choices[] = {
        {0}, {.method = NOOK_SURFACE_CUBES}, {.ao_range = 8, .ao_cones = 16}};
    static float samples[SIDE * SIDE * SIDE];
    const nook_field field = nook_sample_shape(shape, (int[3]){0}, 32, HALO, samples);
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        const double error = error_against_rays(surfacer, &field, &choices[i]);
        printf("options %zu: RMSE %.3f\n", i, error);
        assert_true(error <= 0.08);
    }
}

static void nook_test_ball_on_plane_matches_rays(void **state) {
    check_against_rays(*state, nook_shape_ball_on_plane);
}

static void nook_test_inside_corner_matches_rays(void **state) {
    check_against_rays(*state, nook_shape_inside_corner);
}

static void nook_test_cave_matches_rays(void **state) {
    check_against_rays(*state, nook_shape_cave);
}

static double slope(double x, double y, double z) { return 0.3 * x + 0.8 * y - 0.52 * z - 9.1; }
static double small_ball(double x, double y, double z) { return nook_ball(x, y, z, 15.3, 1.6); }

static double turned_box(double x, double y, double z) {
    x -= 16, y -= 16, z -= 16;
    return fmax(fabs(0.8 * x + 0.6 * y) - 9.2, fmax(fabs(0.8 * y - 0.6 * x) - 4.4, fabs(z) - 7.3));
}

static double flat_ellipsoid(double x, double y, double z) {
    return pow((x - 16) / 14, 2) + pow((y - 16.2) / 3, 2) + pow((z - 16) / 8, 2) - 1;
}

// Ways in which a field can have the right surface and yet be no distance.
enum { EXACT, TINY, HUGE_SCALE, UNEVEN, FLATTENING, SATURATING, DISTORTION_COUNT };

static struct {
    nook_shape_function *shape;
    int distortion;
} rough;

static double distorted(double x, double y, double z) {
    const double value = rough.shape(x, y, z);
    switch (rough.distortion) {
    case TINY: return value * 1e-25;
    case HUGE_SCALE: return value * 1e30;
    case UNEVEN: return value * (1 + 0.35 * nook_smooth_noise(5, 6, x, y, z));
    case FLATTENING: return 2 * tanh(value / 2);
    case SATURATING: return fmax(-1.5, fmin(value, 1.5));
    default: return value;
    }
}

static void nook_test_flat_and_convex_shapes_stay_open(void **state) {
    nook_shape_function *const shapes[] = {slope, nook_shape_sphere, small_ball, turned_box,
                                           flat_ellipsoid};
    for (size_t shape = 0; shape < sizeof shapes / sizeof *shapes; shape++)
        for (int i = 0; i < NOOK_CASES(2 * DISTORTION_COUNT); i++) {
            rough.shape = shapes[shape], rough.distortion = i / 2;
            const nook_surface_options options = {.method = (nook_surface_method)(i % 2)};
            const nook_surface_mesh mesh = nook_mesh_shape(*state, distorted, &options);
            assert_true(mesh.vertex_count > 20);
            for (size_t v = 0; v < mesh.vertex_count; v++)
                if (mesh.vertices[v].occlusion)
                    fail_msg("shape %zu, case %d: occlusion %d", shape, i,
                             mesh.vertices[v].occlusion);
        }
}

// A floor, with a roof 5.5 cells above it.
static double room(double x, double y, double z) { return 2.75 - fabs(y - 12.2) + 0 * (x + z); }

static void nook_test_only_what_is_in_range_casts_shade(void **state) {
    for (int cones = NOOK_MIN_AO_CONES; cones <= NOOK_MAX_AO_CONES; cones *= 2) {
        nook_surface_options options = {.ao_range = 4.5f, .ao_cones = cones};
        assert_int_equal(nook_mesh_shape(*state, room, &options).vertices[0].occlusion, 0);
        options.ao_range = NOOK_MAX_AO_RANGE; // Rays would find 1 - (5.5 / 16)^2 of it: 225.
        assert_in_range(nook_mesh_shape(*state, room, &options).vertices[0].occlusion, 200, 255);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_ball_on_plane_matches_rays),
        cmocka_unit_test(nook_test_inside_corner_matches_rays),
        cmocka_unit_test(nook_test_cave_matches_rays),
        cmocka_unit_test(nook_test_flat_and_convex_shapes_stay_open),
        cmocka_unit_test(nook_test_only_what_is_in_range_casts_shade)};
    return cmocka_run_group_tests(tests, nook_start_surfacer, nook_stop_surfacer);
}
