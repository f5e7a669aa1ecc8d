// The unwrapper, on clean shapes and on what real models hold.
#include <float.h>

#include "bake/cases.h"
#include "layout.h"
#include "support/allocator.h"
#include "support/random.h"

enum { MOST_TRIANGLES = 4096 };

static const double tau = 6.283185307179586;

// Unwelded, as exporters write flat faces.
static struct {
    float corners[MOST_TRIANGLES][3][3];
    size_t count;
} soup;

static nook_bake_mesh soup_mesh(void) {
    return (nook_bake_mesh){soup.corners[0][0], .vertex_count = 3 * soup.count,
                            .triangle_count = soup.count};
}

// Gives the point at u and v, both from 0 to 1.
typedef void surface(double u, double v, double point[3]);

static void make_soup(surface *place, int columns, int rows) {
    static const int steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    soup.count = 2 * (size_t)(columns * rows);
    assert_true(soup.count <= MOST_TRIANGLES);
    for (int i = 0; i < 6 * columns * rows; i++) {
        const int column = i / 6 % columns + steps[i % 6][0],
                  row = i / 6 / columns + steps[i % 6][1];
        double point[3];
        place((double)column / columns, (double)row / rows, point);
        for (int axis = 0; axis < 3; axis++) soup.corners[i / 3][i % 3][axis] = (float)point[axis];
    }
}

static void torus(double u, double v, double point[3]) {
    const double radius = 2 + cos(tau * fmod(v, 1));
    point[0] = radius * cos(tau * fmod(u, 1));
    point[1] = sin(tau * fmod(v, 1));
    point[2] = radius * sin(tau * fmod(u, 1));
}

// Nearly flat, so that only the test for overlap can part its five turns.
static void ramp(double u, double v, double point[3]) {
    point[0] = (0.1 + v) * cos(5 * tau * u);
    point[1] = u / 10;
    point[2] = (0.1 + v) * sin(5 * tau * u);
}

static void road(double u, double v, double point[3]) {
    memcpy(point, (double[]){100 * u, 0, v}, sizeof(double[3]));
}

// With one row, this is a fan of slivers, each beside a triangle with no area.
static void disc(double u, double v, double point[3]) {
    memcpy(point, (double[]){v * cos(tau * u), 0, v * sin(tau * u)}, sizeof(double[3]));
}

// Checks the layout, and returns the result's figures.
static nook_unwrapped unwrap(nook_bake_mesh mesh, int width, int height) {
    nook_unwrapped result;
    assert_ok(nook_unwrap(&mesh, &(nook_unwrap_options){width, .height = height}, &result));
    nook_assert_layout(&mesh, &result, width, height);
    const nook_unwrapped figures = {.chart_count = result.chart_count,
                                    .coverage = result.coverage,
                                    .mip_levels = result.mip_levels};
    nook_unwrapped_release(&result);
    return figures;
}

static void nook_test_a_box_has_a_chart_a_side_at_any_scale(void **state) {
    (void)state;
    const float moves[][2] = {{1, 0}, {1e-30f, 0}, {1e30f, 0}, {1, 1e6f}};
    for (size_t i = 0; i < 4; i++) {
        shape box = {0};
        nook_add_box(&box, 1, 2);
        nook_move_shape(&box, moves[i][0], moves[i][1]);
        const nook_unwrapped result = unwrap(nook_mesh_of(&box), 1024, 1024);
        assert_int_equal(result.chart_count, 5);
        assert_int_equal(result.mip_levels, 3);
        assert_true(result.coverage > 0.5);
    }
}

static double soup_area(size_t triangle) {
    float(*at)[3] = soup.corners[triangle];
    double squares = 0;
    for (int i = 0, j = 1; i < 3; i++, j = (i + 1) % 3)
        squares += pow((at[1][i] - at[0][i]) * (at[2][j] - at[0][j]) -
                           (at[1][j] - at[0][j]) * (at[2][i] - at[0][i]),
                       2);
    return sqrt(squares) / 2;
}

static void nook_test_a_curved_surface_has_few_charts_and_even_density(void **state) {
    (void)state;
    make_soup(torus, 32, 16);
    const nook_bake_mesh mesh = soup_mesh();
    nook_unwrapped result;
    assert_ok(nook_unwrap(&mesh, NULL, &result));
    nook_assert_layout(&mesh, &result, 1024, 1024);
    assert_true(result.chart_count <= 32 && result.coverage > 0.5);
    double area = 0;
    for (size_t i = 0; i < soup.count; i++) area += soup_area(i);
    for (size_t i = 0; i < soup.count; i++) {
        const double density =
            nook_uv_area(&result.mesh, i) / soup_area(i) * area / result.coverage;
        assert_true(density > 0.5 && density < 1.5);
    }
    nook_unwrapped_release(&result);
}

static void nook_test_ramps_roads_and_fans_fill_the_map_without_overlap(void **state) {
    (void)state;
    make_soup(ramp, 100, 3);
    assert_in_range(unwrap(soup_mesh(), 1024, 1024).chart_count, 5, 12);
    make_soup(road, 100, 1);
    assert_true(unwrap(soup_mesh(), 1024, 1024).coverage > 0.6);
    assert_true(unwrap(soup_mesh(), 128, 2048).coverage > 0.5);
    make_soup(disc, 1500 / NOOK_CASE_DIVISOR + 16, 1);
    assert_true(unwrap(soup_mesh(), 512, 512).coverage > 0.5);
}

static void nook_test_a_long_wire_does_not_shrink_the_rest(void **state) {
    (void)state;
    shape scene = {0};
    nook_add_box(&scene, 1, 2);
    nook_add_quad(&scene, (float[]){0, 3, 0, 0, 3, 1e-3f, 700, 9, 700.001f, 700, 9, 700},
                  nook_no_map);
    assert_true(unwrap(nook_mesh_of(&scene), 1024, 1024).coverage > 0.5);
}

static void nook_test_doubled_sheets_stay_whole(void **state) {
    (void)state;
    make_soup(disc, 12, 4);
    const size_t count = soup.count;
    // A copy, and one that lies back to back with both.
    for (size_t i = 0; i < 6 * count; i++)
        memcpy(soup.corners[count + i / 3][i % 3],
               soup.corners[i / 3 % count][i < 3 * count ? i % 3 : 2 - i % 3], sizeof(float[3]));
    soup.count *= 3;
    const nook_unwrapped result = unwrap(soup_mesh(), 256, 256);
    assert_in_range(result.chart_count, 3, 6);
}

// Corners on a coarse grid give triangles that collapse, repeat, cross and share edges in threes.
static void nook_test_any_soup_unwraps(void **state) {
    (void)state;
    for (uint64_t i = 0, seed = 0; i < NOOK_CASES(40); i++) {
        static const float scales[] = {1, 1, 1e-7f, 1e7f, FLT_MAX / 4};
        soup.count = (size_t)random_below(&seed, 200);
        for (size_t j = 0; j < 9 * soup.count; j++)
            soup.corners[j / 9][j / 3 % 3][j % 3] =
                (float)random_below(&seed, 3) * scales[(j % 3 == 1) + j / 9 % (1 + i % 4)];
        unwrap(soup_mesh(), 32 << i % 5, 64 + 4 * random_below(&seed, 100));
    }
}

static void nook_test_gutters_narrow_before_the_map_is_full(void **state) {
    (void)state;
    soup.count = 256;
    for (size_t i = 0; i < soup.count; i++) {
        const float y = (float)i;
        memcpy(soup.corners[i], (float[]){0, y, 0, 0, y, 1, 1, y, 0}, sizeof soup.corners[i]);
    }
    assert_int_equal(unwrap(soup_mesh(), 4096, 4096).mip_levels, 5);
    assert_int_equal(unwrap(soup_mesh(), 256, 256).mip_levels, 2);
    assert_int_equal(unwrap(soup_mesh(), 32, 32).mip_levels, 1); // Four texels each.
    const nook_bake_mesh mesh = soup_mesh();
    nook_unwrapped result;
    assert_int_equal(nook_unwrap(&mesh, &(nook_unwrap_options){.width = 31}, &result),
                     NOOK_ERROR_MAP_FULL);
}

static void nook_test_shared_vertices_split_only_at_seams(void **state) {
    (void)state;
    // A floor and a wall, with a vertex that nothing uses.
    const float vertices[][5] = {{0, 0, 0, 1, 2}, {0, 0, 1, 3, 4}, {1, 0, 1, 5, 6}, {9, 9, 9, 0, 0},
                                 {1, 0, 0, 7, 8}, {0, 1, 0, 9, 1}, {0, 1, 1, 2, 3}};
    const uint16_t indices[] = {0, 1, 2, 0, 2, 4, 0, 5, 6, 0, 6, 1};
    const nook_bake_mesh mesh = {vertices[0],          .position_stride = 20,
                                 .vertex_count = 7,    .short_indices = indices,
                                 .triangle_count = 4,  .alpha_uvs = vertices[0] + 3,
                                 .alpha_uv_stride = 20};
    nook_unwrapped result;
    assert_ok(nook_unwrap(&mesh, NULL, &result));
    assert_int_equal(result.mesh.vertex_count, 8);
    assert_memory_equal(result.old_vertices, ((uint32_t[]){0, 1, 2, 4, 0, 5, 6, 1}), 32);
    for (size_t i = 0; i < 8; i++) {
        assert_memory_equal(result.mesh.positions + 3 * i, vertices[result.old_vertices[i]], 12);
        assert_memory_equal(result.mesh.alpha_uvs + 2 * i, vertices[result.old_vertices[i]] + 3, 8);
    }
    nook_uv_fit fit;
    assert_ok(nook_bake_check_uvs(&result.mesh, NULL, &fit, NULL));
    assert_int_equal(fit, NOOK_UVS_FIT);
    nook_unwrapped_release(&result);
    assert_null(result.mesh.uvs);
}

static bool stop_at(void *calls_left, double done) {
    assert_true(done >= 0 && done <= 1);
    return --*(int *)calls_left != 0;
}

static void nook_test_failures_leave_nothing(void **state) {
    (void)state;
    make_soup(torus, 8, 6);
    nook_bake_mesh mesh = soup_mesh();
    nook_unwrapped result;
    for (int cancel = 0; cancel < 2; cancel++) {
        nook_status status = NOOK_ERROR_VALUE;
        int tries = 0;
        while (status != NOOK_OK) {
            int calls_left = cancel * ++tries;
            nook_test_heap heap = {.fail_at = cancel ? 0 : (size_t)tries};
            const nook_unwrap_options options = {64, .progress = {stop_at, &calls_left},
                                                 .allocator = nook_test_allocator(&heap)};
            status = nook_unwrap(&mesh, &options, &result);
            if (status == NOOK_OK)
                nook_unwrapped_release(&result);
            else
                assert_int_equal(status, cancel ? NOOK_ERROR_CANCELLED : NOOK_ERROR_MEMORY);
            assert_null(result.mesh.indices);
            assert_int_equal(heap.bytes, 0);
        }
        assert_true(tries > 5);
    }
    assert_int_equal(nook_unwrap(NULL, NULL, &result), NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_unwrap(&mesh, NULL, NULL), NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_unwrap(&mesh, &(nook_unwrap_options){.width = -1}, &result),
                     NOOK_ERROR_VALUE);
    soup.corners[5][1][2] = NAN;
    assert_int_equal(nook_unwrap(&mesh, NULL, &result), NOOK_ERROR_NOT_FINITE);
    mesh.vertex_count = 4;
    assert_int_equal(nook_unwrap(&mesh, NULL, &result), NOOK_ERROR_INDEX_RANGE);
    mesh.triangle_count = NOOK_BAKE_MAX_TRIANGLES + 1;
    assert_int_equal(nook_unwrap(&mesh, NULL, &result), NOOK_ERROR_LIMIT);
    assert_true(unwrap((nook_bake_mesh){0}, 1, 1).coverage == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_a_box_has_a_chart_a_side_at_any_scale),
        cmocka_unit_test(nook_test_a_curved_surface_has_few_charts_and_even_density),
        cmocka_unit_test(nook_test_ramps_roads_and_fans_fill_the_map_without_overlap),
        cmocka_unit_test(nook_test_a_long_wire_does_not_shrink_the_rest),
        cmocka_unit_test(nook_test_doubled_sheets_stay_whole),
        cmocka_unit_test(nook_test_any_soup_unwraps),
        cmocka_unit_test(nook_test_gutters_narrow_before_the_map_is_full),
        cmocka_unit_test(nook_test_shared_vertices_split_only_at_seams),
        cmocka_unit_test(nook_test_failures_leave_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
