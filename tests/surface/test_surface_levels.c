// Chunks at different levels of detail, and the seams between them.
#include "support/allocator.h"
#include "support/scenes.h"
#include "weld.h"

enum { TOP = 2, ACROSS = 2 << TOP, MOST_SIDE = 32 + 4 * NOOK_SURFACE_HALO };

// A cube of ACROSS^3 of the finest chunks, with the level at which each is drawn.
static struct {
    int levels[ACROSS][ACROSS][ACROSS];
    int size;
    uint32_t seed;
    double roughness;
    size_t unused;  // Vertices.
    bool unrelated; // Each level has a field of its own.
} land;

static int level_at(int x, int y, int z) {
    const bool within = x >= 0 && y >= 0 && z >= 0 && x < ACROSS && y < ACROSS && z < ACROSS;
    return within ? land.levels[z][y][x] : -1;
}

// Splits the chunk of `level` that has (x,y,z), after any coarser chunk that touches it.
static void split(int x, int y, int z, int level) {
    const int width = 1 << level;
    x &= -width, y &= -width, z &= -width;
    for (int i = 0; i < 27; i++) {
        const int at[3] = {x + (i % 3 - 1) * width, y + (i / 3 % 3 - 1) * width,
                           z + (i / 9 - 1) * width};
        if (level_at(at[0], at[1], at[2]) > level) split(at[0], at[1], at[2], level + 1);
    }
    for (int i = 0; i < width * width * width; i++)
        land.levels[z + i / width / width][y + i / width % width][x + i % width] = level - 1;
}

static void choose_levels(int splits) {
    for (int i = 0; i < ACROSS * ACROSS * ACROSS; i++)
        land.levels[i / ACROSS / ACROSS][i / ACROSS % ACROSS][i % ACROSS] = TOP;
    for (int i = 0; i < splits; i++) {
        int at[3];
        for (int k = 0; k < 3; k++) at[k] = (int)(nook_scene_hash(land.seed, i, k, 0) % ACROSS);
        for (int turn = 0; turn <= i % 2 && level_at(at[0], at[1], at[2]); turn++)
            split(at[0], at[1], at[2], level_at(at[0], at[1], at[2]));
    }
}

// Noise with zeros, in air.
static float sample_of(int level, int x, int y, int z) {
    if (fmin(x, fmin(y, z)) < 5 || fmax(x, fmax(y, z)) > ACROSS * land.size - 9) return 9;
    const uint32_t seed = land.seed + (land.unrelated ? (uint32_t)level : 0);
    return (float)round(40 * nook_smooth_noise(seed, land.roughness, x, y, z) + 10);
}

// The arrays are no larger than the field needs, so that sanitizers see any read past the halo.
static nook_field make_field(const int origin[3], int level, int size, int halo, void **memory) {
    const int side = size + 2 * halo, count = side * side * side, width = 1 << level;
    float *samples = memory[0] = malloc((size_t)count * sizeof *samples);
    uint8_t *materials = memory[1] = malloc((size_t)count);
    for (int i = 0; i < count; i++) {
        const int x = origin[0] + (i % side - halo) * width,
                  y = origin[1] + (i / side % side - halo) * width,
                  z = origin[2] + (i / side / side - halo) * width;
        samples[i] = sample_of(level, x, y, z);
        materials[i] = (uint8_t)(x + 7 * y + 31 * z);
    }
    return nook_field_with_materials(nook_field_padded(samples, NOOK_SAMPLE_FLOAT, size, halo),
                                     materials, 1);
}

static void assert_same_mesh(const nook_surface_mesh *a, const nook_surface_mesh *b) {
    assert_int_equal(a->vertex_count, b->vertex_count);
    assert_int_equal(a->triangle_count, b->triangle_count);
    if (!a->triangle_count) return;
    assert_memory_equal(a->vertices, b->vertices, a->vertex_count * sizeof *a->vertices);
    assert_memory_equal(a->indices, b->indices, 3 * a->triangle_count * sizeof *a->indices);
}

static nook_surfacer *surfacers[NOOK_SIMD_COUNT];

// Returns its mask of coarser neighbours.
static uint32_t weld_chunk(int x, int y, int z, const nook_surface_options *options,
                           nook_weld *weld) {
    const int level = land.levels[z][y][x], width = 1 << level, halo = nook_surface_halo(options);
    const int origin[3] = {x * land.size, y * land.size, z * land.size};
    uint32_t coarser = 0;
    for (int i = 0; i < 27; i++)
        if (level_at(x + (i % 3 - 1) * width, y + (i / 3 % 3 - 1) * width,
                     z + (i / 9 - 1) * width) > level)
            coarser |= 1u << i;
    void *memory[4] = {NULL};
    const bool halved = coarser && !land.unrelated && (x + y + z) % 3 == 0;
    nook_field field = make_field(origin, level, land.size, halved ? 2 * halo : halo, memory),
               coarse;
    field.coarser = coarser;
    if (coarser && !halved) {
        coarse = make_field(origin, level + 1, land.size / 2, halo, memory + 2);
        field.coarse = &coarse;
    }
    nook_surface_mesh mesh, other;
    assert_ok(nook_mesh_field(surfacers[NOOK_SIMD_BEST], &field, options, &mesh));
    for (int simd = NOOK_SIMD_BEST + 1; simd < NOOK_SIMD_COUNT && coarser; simd++) {
        if (!surfacers[simd]) continue;
        assert_ok(nook_mesh_field(surfacers[simd], &field, options, &other));
        assert_same_mesh(&mesh, &other);
    }
    const size_t unused = nook_weld_level(weld, &mesh, origin, level);
    assert_true(unused == 0 || coarser);
    land.unused += unused;
    for (int i = 0; i < 4; i++) free(memory[i]);
    return coarser;
}

static void nook_test_random_levels_weld_into_closed_surfaces_on_every_set(void **state) {
    (void)state;
    for (int simd = 0; simd < NOOK_SIMD_COUNT; simd++)
        surfacers[simd] = nook_surfacer_create(&(nook_surfacer_options){.simd = (nook_simd)simd});
    for (int i = 0; i < NOOK_CASES(24); i++) {
        static const double roughnesses[] = {1, 9, 3.5};
        land.seed = (uint32_t)i, land.size = i % 5 ? 8 : 10;
        land.roughness = roughnesses[i / 2 % 3], land.unrelated = i / 6 % 2;
        const nook_surface_options options = {(nook_surface_method)(i % 2), .ao_range = 2,
                                              .ao_cones = 4};
        choose_levels(2 + i % 7);
        nook_weld weld = {0};
        land.unused = 0;
        uint32_t seams = 0;
        for (int k = 0; k < ACROSS * ACROSS * ACROSS; k++) {
            const int x = k % ACROSS, y = k / ACROSS % ACROSS, z = k / ACROSS / ACROSS;
            if ((x | y | z) % (1 << level_at(x, y, z)) == 0)
                seams |= weld_chunk(x, y, z, &options, &weld);
        }
        const nook_weld_report report = nook_weld_finish(&weld);
        assert_true(seams && report.triangles > 1000 && report.volume > 0);
        assert_true(land.unused < report.vertices / 50);
        if (report.open_edges || report.unlike_vertices)
            fail_msg("case %d: %zu open edges, %zu unlike vertices", i, report.open_edges,
                     report.unlike_vertices);
    }
    for (int simd = 0; simd < NOOK_SIMD_COUNT; simd++) nook_surfacer_destroy(surfacers[simd]);
}

static float samples[MOST_SIDE * MOST_SIDE * MOST_SIDE];

static nook_field wide_field(nook_shape_function *shape) {
    return nook_sample_shape(shape, (int[3]){0}, 32, 2 * NOOK_SURFACE_HALO, samples);
}

// A sum over the triangles that lie wholly between two planes of x, whatever their order.
static uint64_t hash_between(const nook_surface_mesh *mesh, float low, float high) {
    uint64_t sum = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        uint64_t hash = 1;
        for (size_t k = 0; k < 3; k++) {
            const nook_surface_vertex vertex = mesh->vertices[mesh->indices[3 * i + k]];
            float at[3];
            int words[3];
            nook_surface_position(vertex, at);
            memcpy(words, &vertex, sizeof words);
            hash *=
                at[0] > low && at[0] < high
                    ? 2 * (uint64_t)nook_scene_hash((uint32_t)k, words[0], words[1], words[2]) + 1
                    : 0;
        }
        sum += hash;
    }
    return sum;
}

static void nook_test_only_the_border_changes_with_a_neighbours_level(void **state) {
    nook_field field = wide_field(nook_shape_cave);
    for (int i = 0; i < 4; i++) {
        const nook_surface_options options = {.method = (nook_surface_method)(i % 2)};
        const float low = i / 2 ? 1.5f : -9, high = i / 2 ? 99 : i % 2 ? 30.5f : 28.5f;
        uint64_t far[2], whole[2];
        for (uint32_t seam = 0; seam < 2; seam++) {
            nook_surface_mesh mesh;
            field.coarser = seam << NOOK_NEIGHBOUR(i / 2 ? -1 : 1, 0, 0);
            assert_ok(nook_mesh_field(*state, &field, &options, &mesh));
            far[seam] = hash_between(&mesh, low, high), whole[seam] = hash_between(&mesh, -9, 99);
        }
        assert_true(far[0] && far[0] == far[1] && whole[0] != whole[1]);
    }
}

static double slope(double x, double y, double z) { return 0.3 * x + 0.8 * y - 0.52 * z - 9.1; }

static void nook_test_a_plane_stays_flat_and_open_across_seams(void **state) {
    nook_field field = wide_field(slope);
    field.coarser = (1u << 27) - 1 - (1u << NOOK_NEIGHBOUR(0, 0, 0));
    for (int method = 0; method < 2; method++) {
        nook_surface_mesh mesh;
        assert_ok(nook_mesh_field(
            *state, &field, &(nook_surface_options){.method = (nook_surface_method)method}, &mesh));
        assert_true(mesh.vertex_count > 1000);
        for (size_t v = 0; v < mesh.vertex_count; v++) {
            float p[3], n[3];
            nook_surface_position(mesh.vertices[v], p);
            nook_surface_normal(mesh.vertices[v], n);
            assert_true(fabs(slope(p[0], p[1], p[2])) < 0.01);
            assert_true(0.3 * n[0] + 0.8 * n[1] - 0.52 * n[2] > 0.9995);
            assert_int_equal(mesh.vertices[v].occlusion, 0);
        }
    }
}

static double high_ground(double x, double y, double z) { return y - 18.5 + 0 * (x + z); }
static double low_ground(double x, double y, double z) { return y - 7.5 + 0 * (x + z); }

static void nook_test_a_step_down_to_the_coarse_ground_is_not_black(void **state) {
    static float coarse_samples[26 * 26 * 26];
    const nook_field coarse = nook_sample_shape(low_ground, (int[3]){0}, 16, 5, coarse_samples);
    nook_field field = wide_field(high_ground);
    field.coarser = 1u << NOOK_NEIGHBOUR(1, 0, 0), field.coarse = &coarse;
    for (int method = 0; method < 2; method++) {
        nook_surface_mesh mesh;
        assert_ok(nook_mesh_field(
            *state, &field, &(nook_surface_options){.method = (nook_surface_method)method}, &mesh));
        size_t on_step = 0;
        for (size_t v = 0; v < mesh.vertex_count; v++) {
            on_step += mesh.vertices[v].normal[0] > 64;
            assert_in_range(mesh.vertices[v].occlusion, 0, 16);
        }
        assert_true(on_step > 32);
    }
}

static void nook_test_halves_and_octants_view_the_right_samples(void **state) {
    (void)state;
    const nook_field whole = nook_field_with_materials(wide_field(slope), samples, 2);
    const nook_field part = nook_field_octant(nook_field_halved(whole), -3, 4, 1);
    assert_true(part.size[0] == 8 && part.size[1] == 8 && part.size[2] == 8 && part.halo == 5);
    assert_true(*(const float *)((const char *)part.samples + part.stride[1]) ==
                (float)slope(16, 2, 16));
    assert_ptr_equal(part.materials,
                     (const char *)whole.materials +
                         16 * (whole.material_stride[0] + whole.material_stride[2]));
}

static void nook_test_bad_seams_are_refused(void **state) {
    nook_field good = wide_field(slope), bad[6], coarse = nook_field_halved(good);
    good.coarser = 1;
    for (int i = 0; i < 6; i++) bad[i] = good;
    bad[0].halo--;
    bad[1].coarser = 1u << 27;
    bad[2].coarser = 1u << NOOK_NEIGHBOUR(0, 0, 0);
    bad[3].size[1] = 31;
    bad[4].size[2] = 6;
    bad[5].coarse = &coarse, coarse.size[0] = 15;
    nook_surface_mesh mesh;
    for (int i = 0; i < 6; i++)
        assert_int_equal(nook_mesh_field(*state, &bad[i], NULL, &mesh), i == 0 ? NOOK_ERROR_HALO
                                                                        : i < 3
                                                                            ? NOOK_ERROR_VALUE
                                                                            : NOOK_ERROR_VIEW_SIZE);
    samples[0] = NAN; // Only the coarse level reads so far.
    assert_int_equal(nook_mesh_field(*state, &good, NULL, &mesh), NOOK_ERROR_NOT_FINITE);
}

static void nook_test_memory_may_fail_and_a_warm_seam_takes_none(void **state) {
    (void)state;
    nook_field field = wide_field(slope);
    field.coarser = 1;
    for (size_t fail_at = 2; fail_at <= 3; fail_at++) {
        nook_test_heap heap = {.fail_at = fail_at};
        nook_surfacer *surfacer =
            nook_surfacer_create(&(nook_surfacer_options){.allocator = nook_test_allocator(&heap)});
        nook_surface_mesh mesh;
        assert_int_equal(nook_mesh_field(surfacer, &field, NULL, &mesh), NOOK_ERROR_MEMORY);
        for (int i = 0; i < 2; i++) assert_ok(nook_mesh_field(surfacer, &field, NULL, &mesh));
        assert_true(mesh.triangle_count > 1000 && heap.calls == 4);
        nook_surfacer_destroy(surfacer);
        assert_int_equal(heap.bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_random_levels_weld_into_closed_surfaces_on_every_set),
        cmocka_unit_test(nook_test_only_the_border_changes_with_a_neighbours_level),
        cmocka_unit_test(nook_test_a_plane_stays_flat_and_open_across_seams),
        cmocka_unit_test(nook_test_a_step_down_to_the_coarse_ground_is_not_black),
        cmocka_unit_test(nook_test_halves_and_octants_view_the_right_samples),
        cmocka_unit_test(nook_test_memory_may_fail_and_a_warm_seam_takes_none),
        cmocka_unit_test(nook_test_bad_seams_are_refused)};
    return cmocka_run_group_tests(tests, nook_start_surfacer, nook_stop_surfacer);
}
