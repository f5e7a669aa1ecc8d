// Ray casts.
#include <math.h>

#include "fixture.h"

enum { NOOK_BLOCKS = 300 };

static nook_ray_hit cast(const nook_world *world, nook_ray ray, const nook_ray_options *options) {
    nook_ray_hit hit;
    assert_ok(nook_world_cast_ray(world, &ray, options, &hit));
    return hit;
}

static void assert_cell(nook_cell cell, nook_cell expected) {
    assert_memory_equal(&cell, &expected, sizeof cell);
}

static bool is_not_water(void *user, nook_cell cell, uint16_t id) {
    (void)cell;
    ++*(int *)user;
    return id != NOOK_WATER;
}

static void nook_test_a_filter_aims_through_water(void **state) {
    nook_world *world = *state;
    assert_ok(nook_world_fill(world, (nook_box){{-4, -3, -4}, {4, 0, 4}}, NOOK_WATER));
    assert_ok(nook_world_set(world, (nook_cell){-1, -4, 2}, NOOK_STONE));
    nook_ray ray = {{-0.5, 70.25, 2.5}, {0, -9, 0}, 100};
    assert_int_equal(cast(world, ray, NULL).id, NOOK_WATER);

    int asked = 0;
    const nook_ray_options through_water = {is_not_water, &asked};
    const nook_ray_hit hit = cast(world, ray, &through_water);
    assert_int_equal(asked, 4);
    assert_int_equal(hit.id, NOOK_STONE);
    assert_int_equal(hit.face, NOOK_FACE_POS_Y);
    assert_cell(hit.cell, (nook_cell){-1, -4, 2});
    assert_cell(hit.in_front, (nook_cell){-1, -3, 2});
    assert_true(hit.distance == 73.25);
    ray.max_distance = 73.2;
    assert_int_equal(cast(world, ray, &through_water).id, 0);

    const nook_ray_hit inside = cast(world, (nook_ray){{0.5, -0.5, 0.5}, {3, 1, 0}, 1}, NULL);
    assert_true(inside.id == NOOK_WATER && inside.distance == 0 && inside.face == NOOK_FACE_NEG_X);
}

// The distance at which a ray enters one cell, and by which side; infinite if it does not.
static double entry_distance(const nook_ray *ray, nook_cell cell, int *face) {
    const double *d = ray->direction, length = sqrt(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
    const int min[3] = {cell.x, cell.y, cell.z};
    double in = 0, out = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const double a = (min[axis] - ray->origin[axis]) / d[axis], b = a + 1 / d[axis];
        if (fmin(a, b) > in) *face = 2 * axis + (d[axis] > 0);
        in = fmax(in, fmin(a, b));
        out = fmin(out, fmax(a, b));
    }
    return in < out ? in * length : INFINITY;
}

static double random_between(uint64_t *seed, double min, double max) {
    return min + (max - min) * (random_below(seed, 1 << 30) + 0.37) / (1 << 30);
}

static void nook_test_rays_hit_the_nearest_of_all_blocks(void **state) {
    nook_world *world = *state;
    uint64_t seed = 1;
    nook_cell blocks[NOOK_BLOCKS];
    for (int i = 0; i < NOOK_BLOCKS; i++) {
        const int spread = i % 4 ? 12 : 400;
        blocks[i] = (nook_cell){random_below(&seed, spread) - spread / 2,
                                random_below(&seed, spread) - spread / 2,
                                random_below(&seed, spread) - spread / 2};
        assert_ok(nook_world_set(world, blocks[i], NOOK_STONE));
    }
    int hits = 0;
    for (int i = 0; i < 3000; i++) {
        const nook_cell near = blocks[i % NOOK_BLOCKS];
        const int target[3] = {near.x, near.y, near.z};
        nook_ray ray = {.max_distance = i % 3 ? INFINITY : 600};
        for (int axis = 0; axis < 3; axis++) {
            ray.origin[axis] = random_between(&seed, -500, 500);
            ray.direction[axis] =
                target[axis] + random_between(&seed, -0.5, 1.5) - ray.origin[axis];
        }
        double nearest = ray.max_distance;
        int block = -1, face = 0;
        for (int j = 0, side = 0; j < NOOK_BLOCKS; j++) {
            const double distance = entry_distance(&ray, blocks[j], &side);
            if (distance < nearest) nearest = distance, block = j, face = side;
        }
        const nook_ray_hit hit = cast(world, ray, NULL);
        assert_int_equal(hit.id, block >= 0);
        if (block < 0) continue;
        hits++;
        assert_cell(hit.cell, blocks[block]);
        assert_int_equal(hit.face, face);
        assert_true(fabs(hit.distance - nearest) < 1e-9);
    }
    assert_in_range(hits, 1000, 2900);
}

static void nook_test_rays_are_exact_far_away_and_along_edges(void **state) {
    nook_world *world = *state;
    assert_int_equal(cast(world, (nook_ray){{0, 0, 0}, {1, 1, 1}, INFINITY}, NULL).id, 0);
    const int32_t far = NOOK_WORLD_EXTENT - 1;
    assert_ok(nook_world_set(world, (nook_cell){far, far, far}, NOOK_STONE));
    const nook_ray_hit hit =
        cast(world, (nook_ray){{-far, far, far}, {1e-300, 0, 0}, INFINITY}, NULL);
    assert_true(hit.id == NOOK_STONE && hit.distance == 2.0 * far);
    assert_int_equal(cast(world, (nook_ray){{0, 0, 0}, {1e300, 1e300, 1e300}, INFINITY}, NULL).id,
                     NOOK_STONE);
    assert_int_equal(cast(world, (nook_ray){{0, 0, 0}, {1, 1, 0.5}, INFINITY}, NULL).id, 0);
}

static void nook_test_a_ray_from_a_face_hits_its_block_only_going_in(void **state) {
    nook_world *world = *state;
    const nook_cell block = {-32, 31, 5};
    assert_ok(nook_world_set(world, block, NOOK_STONE));
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        for (int slant = 0; slant <= 3; slant += 3) {
            const int axis = face / 2, outwards = face & 1 ? -1 : 1;
            nook_ray ray = {{-31.5, 31.5, 5.5}, {slant, -slant, slant}, 100};
            ray.origin[axis] += outwards / 2.0;
            ray.direction[axis] = outwards;
            assert_int_equal(cast(world, ray, NULL).id, 0);
            ray.direction[axis] = -outwards;
            const nook_ray_hit hit = cast(world, ray, NULL);
            assert_cell(hit.cell, block);
            assert_true((int)hit.face == face && hit.distance == 0);
        }
}

static void nook_test_bad_rays_are_refused_by_name(void **state) {
    const nook_ray bad_values[] = {
        {{0}, {0}, 1}, {{0}, {NAN, 1}, 1}, {{0}, {INFINITY}, 1}, {{0}, {1}, 0}, {{0}, {1}, NAN}};
    const nook_ray bad_origins[] = {{{0, NAN}, {1}, 1}, {{2e9}, {1}, 1}};
    nook_ray_hit hit;
    for (int i = 0; i < 5; i++)
        assert_int_equal(nook_world_cast_ray(*state, &bad_values[i], NULL, &hit), NOOK_ERROR_VALUE);
    for (int i = 0; i < 2; i++)
        assert_int_equal(nook_world_cast_ray(*state, &bad_origins[i], NULL, &hit),
                         NOOK_ERROR_COORDINATE_RANGE);
    assert_int_equal(nook_world_cast_ray(*state, NULL, NULL, &hit), NOOK_ERROR_ARGUMENT);
}

static int create_world(void **state) {
    nook_world *world;
    const nook_status status = nook_world_create(NULL, &world);
    *state = world;
    return status != NOOK_OK;
}

static int destroy_world(void **state) {
    nook_world_destroy(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(nook_test_a_filter_aims_through_water, create_world,
                                        destroy_world),
        cmocka_unit_test_setup_teardown(nook_test_rays_hit_the_nearest_of_all_blocks, create_world,
                                        destroy_world),
        cmocka_unit_test_setup_teardown(nook_test_rays_are_exact_far_away_and_along_edges,
                                        create_world, destroy_world),
        cmocka_unit_test_setup_teardown(nook_test_a_ray_from_a_face_hits_its_block_only_going_in,
                                        create_world, destroy_world),
        cmocka_unit_test_setup_teardown(nook_test_bad_rays_are_refused_by_name, create_world,
                                        destroy_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
