// The geometry of smooth surfaces: vertices, normals, materials and seams.
#include "reference.h"
#include "weld.h"

static const nook_surface_options methods[2] = {{.method = NOOK_SURFACE_NETS},
                                                {.method = NOOK_SURFACE_CUBES}};

static void assert_closed(nook_weld_report report) {
    assert_true(report.triangles > 0);
    assert_int_equal(report.open_edges, 0);
    assert_int_equal(report.collapsed_triangles, 0);
    assert_int_equal(report.unlike_vertices, 0);
    assert_true(report.volume > 0);
}

static double ball_across_chunks(double x, double y, double z) {
    return nook_ball(x, y, z, 32, 5.5);
}

static void nook_test_s1_chunks_meet_with_no_gap_and_no_overlap(void **state) {
    const size_t vertices[2] = {584, 582}, triangles[2] = {1164, 1160};
    for (int method = 0; method < 2; method++) {
        const nook_weld_report report =
            nook_weld_shape(*state, ball_across_chunks, 2, 32, &methods[method]);
        assert_closed(report);
        assert_int_equal(report.vertices, vertices[method]);
        assert_int_equal(report.triangles, triangles[method]);
        assert_int_equal(report.crowded_edges, 0);
        assert_int_equal(report.doubled_triangles, 0);
    }
}

static double ground_through_samples(double x, double y, double z) { return y - 4 + 0 * (x + z); }

// Its zeros are -0.
static double ceiling_through_samples(double x, double y, double z) {
    return -ground_through_samples(x, y, z);
}

static void nook_test_s2_zero_samples_give_one_sheet(void **state) {
    for (int i = 0; i < 4; i++) {
        const nook_surface_mesh mesh = nook_mesh_shape(
            *state, i / 2 ? ceiling_through_samples : ground_through_samples, &methods[i % 2]);
        assert_int_equal(mesh.triangle_count, 2 * 32 * 32);
        for (size_t v = 0; v < mesh.vertex_count; v++) {
            float position[3], normal[3];
            nook_surface_position(mesh.vertices[v], position);
            nook_surface_normal(mesh.vertices[v], normal);
            assert_true(position[1] == 4 + (i / 2 ? 1 : -1) / 1024.0f);
            assert_true(normal[0] == 0 && normal[1] == (i / 2 ? -1 : 1) && normal[2] == 0);
            assert_int_equal(mesh.vertices[v].occlusion, 0);
        }
    }
}

static double ball_through_samples(double x, double y, double z) {
    return nook_ball(x, y, z, 16, 5);
}

// The least cosine between a vertex's normal and the shape's.
static double worst_normal(const nook_surface_mesh *mesh, nook_shape_function *shape) {
    double worst = 1;
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        float p[3], n[3];
        double expected[3];
        nook_surface_position(mesh->vertices[v], p);
        nook_surface_normal(mesh->vertices[v], n);
        assert_true(fabsf(n[0] * n[0] + n[1] * n[1] + n[2] * n[2] - 1) < 1e-5f);
        nook_reference_normal(shape, (double[]){p[0], p[1], p[2]}, expected);
        worst = fmin(worst, n[0] * expected[0] + n[1] * expected[1] + n[2] * expected[2]);
    }
    return worst;
}

static double ball_in_quarters(double x, double y, double z) {
    return round(4 * nook_ball(x, y, z, 16, 10));
}

static void nook_test_zero_samples_collapse_no_triangle(void **state) {
    for (int method = 0; method < 2; method++) {
        const nook_weld_report report =
            nook_weld_shape(*state, ball_in_quarters, 1, 32, &methods[method]);
        assert_closed(report);
        assert_int_equal(report.triangles, 2 * report.vertices - 4); // As on any sphere.
    }
}

static void nook_test_s2_ball_through_samples_is_closed(void **state) {
    for (int method = 0; method < 2; method++) {
        assert_closed(nook_weld_shape(*state, ball_through_samples, 1, 32, &methods[method]));
        const nook_surface_mesh mesh =
            nook_mesh_shape(*state, ball_through_samples, &methods[method]);
        assert_true(worst_normal(&mesh, ball_through_samples) > 0.9999); // Under one degree.
    }
}

// A box of random samples from 1 to `extent - 2`, in air. `roughness` is the size of its features.
static struct {
    uint32_t seed;
    int extent;
    double roughness;
} noise;

static double boxed_noise(double x, double y, double z) {
    if (fmin(x, fmin(y, z)) < 1 || fmax(x, fmax(y, z)) > noise.extent - 2) return 0.7;
    return round(20 * nook_smooth_noise(noise.seed, noise.roughness, x, y, z)) / 20; // With zeros.
}

static void nook_test_random_fields_weld_into_closed_surfaces(void **state) {
    (void)state;
    for (int i = 0; i < NOOK_CASES(20); i++) {
        static const int sizes[] = {7, 8, 5, 9, 3};
        const int size = sizes[i % 5], count = size < 7 ? 3 : 2;
        noise.seed = (uint32_t)i, noise.extent = size * count,
        noise.roughness = i / 2 % 2 ? 2.5 : 1;
        nook_surfacer *surfacer =
            nook_surfacer_create(&(nook_surfacer_options){.simd = nook_test_simd(i / 4)});
        static const float ranges[] = {0, 1, 2.5f};
        const nook_surface_options *options =
            &(nook_surface_options){methods[i % 2].method, .ao_range = ranges[i % 3]};
        const nook_weld_report parts = nook_weld_shape(surfacer, boxed_noise, count, size, options);
        assert_closed(parts);
        assert_int_equal(parts.doubled_triangles, 0);
        if (options->method == NOOK_SURFACE_CUBES) assert_int_equal(parts.crowded_edges, 0);
        const nook_weld_report whole =
            nook_weld_shape(surfacer, boxed_noise, 1, noise.extent, options);
        assert_int_equal(parts.triangles, whole.triangles);
        assert_int_equal(parts.vertices, whole.vertices);
        nook_surfacer_destroy(surfacer);
    }
}

static void nook_test_full_chunks_agree_on_the_shade_of_their_borders(void **state) {
    noise.seed = 50, noise.extent = 48, noise.roughness = 7;
    for (int method = 0; method < 2; method++)
        assert_closed(nook_weld_shape(*state, boxed_noise, 2, 32, &methods[method]));
}

// Each case in a cell of its own, 16 by 4 by 4 of them.
static double every_case(double x, double y, double z) {
    const int at[3] = {(int)x - 1, (int)y - 1, (int)z - 1};
    if (fmin(x, fmin(y, z)) < 1 || at[0] >= 48 || at[1] >= 12 || at[2] >= 12) return 1;
    if (at[0] % 3 == 2 || at[1] % 3 == 2 || at[2] % 3 == 2) return 1;
    const int inside = at[0] / 3 + 16 * (at[1] / 3 + 4 * (at[2] / 3));
    return inside >> (at[0] % 3 + 2 * (at[1] % 3) + 4 * (at[2] % 3)) & 1 ? -1 : 1;
}

static void nook_test_every_cubes_case_is_a_manifold(void **state) {
    const nook_surface_options options = {.method = NOOK_SURFACE_CUBES, .no_ao = true};
    const nook_weld_report report = nook_weld_shape(*state, every_case, 2, 32, &options);
    assert_closed(report);
    assert_int_equal(report.crowded_edges + report.doubled_triangles, 0);
}

static double checkerboard(double x, double y, double z) { return (int)(x + y + z) & 1 ? 1 : -1; }

static void nook_test_the_worst_chunk_overflows_nothing(void **state) {
    nook_surface_mesh mesh =
        nook_mesh_shape(*state, checkerboard, &(nook_surface_options){.no_ao = true});
    // Each outside sample is a bubble, with a vertex in each cell that has an edge of ours at it.
    assert_int_equal(mesh.vertex_count, 8 * (32 * 32 * 32 / 2) + 4 * 3 * (32 * 32 / 2));
    assert_int_equal(mesh.triangle_count, 2 * 3 * NOOK_CHUNK_CELLS);
    mesh = nook_mesh_shape(*state, checkerboard, &methods[1]);
    assert_int_equal(mesh.vertex_count, 3 * 32 * 33 * 33);
    nook_weld weld = {0};
    nook_weld_add(&weld, &mesh, (int[3]){0});
    free(weld.corners);
}

static bool is_at(nook_surface_vertex vertex, const double point[3]) {
    float at[3];
    nook_surface_position(vertex, at);
    return fmax(fabs(at[0] - point[0]), fmax(fabs(at[1] - point[1]), fabs(at[2] - point[2]))) <
           1.01 / 1024;
}

// Vertices come in order of z, then y, then the axis of an edge, then x. Those of a cell's further
// sheets come last.
static void nook_test_vertices_lie_where_the_definitions_put_them(void **state) {
    noise.seed = 99, noise.extent = 20, noise.roughness = 2;
    for (int cubes = 0; cubes < 2; cubes++) {
        size_t extras = 0;
        const nook_surface_mesh mesh = nook_mesh_shape(*state, boxed_noise, &methods[cubes]);
        size_t next = 0;
        for (int i = 0; i < 20 * 20 * 3 * 20; i++) {
            const int at[3] = {i % 20, i / 60 % 20, i / 1200}, axis = i / 20 % 3;
            double expected[4][3];
            const int count = cubes  ? nook_reference_edge(boxed_noise, at, axis, expected[0])
                              : axis ? 0
                                     : nook_reference_cell(boxed_noise, at, expected);
            for (int sheet = 0; sheet < count; sheet++) {
                size_t found = count > 1 ? 0 : next;
                while (found < mesh.vertex_count && !is_at(mesh.vertices[found], expected[sheet]))
                    found++;
                assert_true(found < mesh.vertex_count && (count > 1 || found == next));
            }
            next += count > 0, extras += count > 1 ? (size_t)count - 1 : 0;
        }
        assert_true(cubes || extras > 10);
        assert_int_equal(next + extras, mesh.vertex_count);
    }
}

static double squared_distance(nook_surface_vertex a, nook_surface_vertex b) {
    double sum = 0;
    for (int k = 0; k < 3; k++) sum += pow((a.position[k] - b.position[k]) / 1024.0, 2);
    return sum;
}

static void nook_test_nets_cut_quads_along_the_shorter_diagonal(void **state) {
    const nook_surface_mesh mesh = nook_mesh_shape(*state, nook_shape_terrain, NULL);
    assert_true(mesh.triangle_count > 1000);
    for (const uint32_t *quad = mesh.indices; quad < mesh.indices + 3 * mesh.triangle_count;
         quad += 6)
        assert_true(sqrt(squared_distance(mesh.vertices[quad[0]], mesh.vertices[quad[2]])) <
                    sqrt(squared_distance(mesh.vertices[quad[1]], mesh.vertices[quad[5]])) + 0.11);
}

static double thin_wall(double x, double y, double z) { return fabs(x - 9) - 0.3 + 0 * (y + z); }

static void nook_test_a_thin_wall_has_normals_and_no_shade_on_both_sides(void **state) {
    for (int method = 0; method < 2; method++) {
        const nook_surface_mesh mesh = nook_mesh_shape(*state, thin_wall, &methods[method]);
        assert_int_equal(mesh.triangle_count, 4 * 32 * 32);
        assert_true(worst_normal(&mesh, thin_wall) > 0.9999);
        for (size_t v = 0; v < mesh.vertex_count; v++)
            assert_int_equal(mesh.vertices[v].occlusion, 0);
    }
}

// Each sample's material is its own number, so a vertex tells which one it took.
static void nook_test_a_vertex_has_the_material_of_an_inside_sample_beside_it(void **state) {
    enum { SIDE = 36 };
    static float samples[SIDE * SIDE * SIDE];
    static uint16_t materials[SIDE * SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) materials[i] = (uint16_t)i;
    const nook_field field = nook_field_with_materials(
        nook_sample_shape(nook_shape_terrain, (int[3]){0}, 32, 2, samples), materials, 2);
    for (nook_surface_method method = 0; method < 2; method++) {
        nook_surface_mesh mesh;
        assert_ok(
            nook_mesh_field(*state, &field, &(nook_surface_options){method, .no_ao = true}, &mesh));
        assert_true(mesh.vertex_count > 1000);
        for (size_t v = 0; v < mesh.vertex_count; v++) {
            const int taken = mesh.vertices[v].material;
            const int at[3] = {taken % SIDE - 2, taken / SIDE % SIDE - 2, taken / SIDE / SIDE - 2};
            float position[3];
            nook_surface_position(mesh.vertices[v], position);
            assert_true(samples[taken] < 0);
            for (int k = 0; k < 3; k++) assert_true(fabsf(position[k] - (float)at[k]) <= 1);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_s1_chunks_meet_with_no_gap_and_no_overlap),
        cmocka_unit_test(nook_test_s2_zero_samples_give_one_sheet),
        cmocka_unit_test(nook_test_zero_samples_collapse_no_triangle),
        cmocka_unit_test(nook_test_s2_ball_through_samples_is_closed),
        cmocka_unit_test(nook_test_random_fields_weld_into_closed_surfaces),
        cmocka_unit_test(nook_test_full_chunks_agree_on_the_shade_of_their_borders),
        cmocka_unit_test(nook_test_every_cubes_case_is_a_manifold),
        cmocka_unit_test(nook_test_the_worst_chunk_overflows_nothing),
        cmocka_unit_test(nook_test_vertices_lie_where_the_definitions_put_them),
        cmocka_unit_test(nook_test_nets_cut_quads_along_the_shorter_diagonal),
        cmocka_unit_test(nook_test_a_thin_wall_has_normals_and_no_shade_on_both_sides),
        cmocka_unit_test(nook_test_a_vertex_has_the_material_of_an_inside_sample_beside_it)};
    return cmocka_run_group_tests(tests, nook_start_surfacer, nook_stop_surfacer);
}
