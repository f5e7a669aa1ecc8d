// Whole worlds to plain triangles.
#include "host/world_triangles.h"
#include "support/random.h"
#include "support/test.h"
#include "triangles/soup.h"

// Random boxes around the point where eight chunks meet. Returns the number of voxels.
static size_t fill_world(nook_world *world, uint64_t seed) {
    enum { REACH = 48 };
    for (int i = 0; i < 24; i++) {
        int min[3], max[3];
        for (int axis = 0; axis < 3; axis++) {
            min[axis] = random_below(&seed, 4) ? random_below(&seed, 48) - 36 : 0;
            max[axis] = random_below(&seed, 4) || min[axis] >= 0
                            ? min[axis] + 1 + random_below(&seed, i < 6 ? 36 : 9)
                            : 0;
        }
        const nook_box box = {{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
        assert_ok(nook_world_fill(world, box, (uint16_t)random_below(&seed, 4)));
    }
    static uint16_t all[8 * REACH * REACH * REACH];
    assert_ok(
        nook_world_read(world, (nook_box){{-REACH, -REACH, -REACH}, {REACH, REACH, REACH}}, all));
    size_t voxels = 0;
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) voxels += all[i] != 0;
    return voxels;
}

static void nook_test_worlds_are_watertight_and_shade_as_unit_faces_do(void **state) {
    (void)state;
    const nook_paint palette[] = {{.material = 0},
                                  {{255, 0, 0, 255}, .material = 300},
                                  {{90, 0, 0, 255}, .material = 7},
                                  {{170, 0, 0, 255}, .material = 300}};
    const nook_triangle_options options = {.attributes =
                                               NOOK_POSITIONS | NOOK_NORMALS | NOOK_LINEAR_COLORS,
                                           .palette = palette,
                                           .palette_size = 4};
    nook_crew crew = {.pool = nook_pool_create(1, NULL)};
    nook_lighter *lighter = nook_lighter_create(NULL);
    for (uint64_t seed = 0; seed < 16; seed++) {
        const bool lit = seed % 2;
        nook_world *world;
        assert_ok(nook_world_create(&(nook_world_options){.light = lit}, &world));
        const size_t voxels = fill_world(world, seed);
        if (lit) assert_ok(nook_light_update(lighter, world));
        double red[2];
        for (int merge = 0; merge < 2; merge++) {
            const nook_mesh_options how = {.merge = merge ? NOOK_MERGE_ALL : NOOK_MERGE_NONE,
                                           .lighting =
                                               lit ? NOOK_LIGHTING_SMOOTH : NOOK_LIGHTING_NONE};
            nook_world_mesh meshed;
            nook_world_triangles triangles;
            assert_ok(nook_mesh_world(&crew, world, (nook_detail){0}, how, &meshed));
            assert_ok(nook_triangulate_world(&crew, &meshed, options, &triangles));
            nook_surface surface = {0};
            red[merge] = nook_surface_add_parts(triangles.parts, triangles.part_count, &surface);
            nook_assert_closed(&surface, voxels);
            assert_true(surface.area == (double)meshed.faces);
            nook_world_triangles_release(&triangles);
            nook_world_mesh_release(&meshed);
        }
        assert_true(red[0] > 0 && red[0] == red[1]);
        nook_world_destroy(world);
    }
    nook_lighter_destroy(lighter);
    nook_crew_release(&crew);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_worlds_are_watertight_and_shade_as_unit_faces_do)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
