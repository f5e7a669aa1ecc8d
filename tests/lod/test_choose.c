// The tree that chooses what to draw, with no cells but those that the rays need.
#include <math.h>

#include "fixture.h"
#include "support/scenes.h"

// A world of SIDE^3 chunks about the origin, in four levels.
enum { SIDE = 16, TOP = 3, HALF = 16 * SIDE };
static const nook_box bounds = {{-HALF, -HALF, -HALF}, {HALF, HALF, HALF}};

typedef struct {
    nook_lod_key key;
    bool ready, taken;
} record;

static record records[TOP + 1][SIDE][SIDE][SIDE];
static const nook_lod_draw *draws, *drawn_at[SIDE][SIDE][SIDE];
static size_t draw_count;

static record *record_of(nook_lod_key key) {
    const int half = SIDE / 2 >> key.level;
    record *found = &records[key.level][key.chunk.z + half][key.chunk.y + half][key.chunk.x + half];
    found->key = key;
    return found;
}

// The chunk of a level that holds a chunk of full detail, counted from the world's corner.
static nook_lod_key key_over(int x, int y, int z, int level) {
    return (nook_lod_key){
        {(x - SIDE / 2) >> level, (y - SIDE / 2) >> level, (z - SIDE / 2) >> level}, level};
}

static nook_lod *open_lod(nook_lod_options options) {
    nook_lod *lod;
    memset(records, 0, sizeof records);
    options.view_distance = 8 * options.detail_radius;
    if (!options.bounds.max.x) options.bounds = bounds;
    assert_ok(nook_lod_create(&options, &lod));
    assert_int_equal(nook_lod_level_count(lod), TOP + 1);
    return lod;
}

static void put(nook_lod *lod, nook_lod_key key, const nook_lod_sides *sides) {
    record *own = record_of(key);
    void *replaced;
    assert_ok(nook_lod_put(lod, key, sides, own, &replaced));
    assert_ptr_equal(replaced, own->ready ? own : NULL);
    own->ready = true;
    own->taken = false;
}

static double distance_to(const nook_lod_camera *camera, nook_lod_key key) {
    const int size = 32 << key.level,
              min[3] = {key.chunk.x * size, key.chunk.y * size, key.chunk.z * size};
    double sum = 0;
    for (int axis = 0; axis < 3; axis++)
        sum += pow(
            fmax(0, fmax(min[axis] - camera->eye[axis], camera->eye[axis] - min[axis] - size)), 2);
    return sqrt(sum);
}

// Chooses, and checks that the draws are ready, in order, and do not overlap.
static void choose(nook_lod *lod, const nook_lod_camera *camera) {
    assert_ok(nook_lod_choose(lod, camera, &draws, &draw_count));
    memset(drawn_at, 0, sizeof drawn_at);
    for (const nook_lod_draw *draw = draws; draw_count && draw < draws + draw_count; draw++) {
        assert_true(draw->mesh == record_of(draw->key) && record_of(draw->key)->ready);
        assert_true(fabs(draw->distance - distance_to(camera, draw->key)) < 1e-3);
        assert_true(draw == draws || draw->distance >= draw[-1].distance);
        const int side = 1 << draw->key.level;
        const nook_chunk_key key = draw->key.chunk;
        assert_true(fabs(draw->offset[1] + camera->eye[1] - 32 * side * key.y) < 1e-3);
        for (int i = 0; i < side * side * side; i++) {
            const nook_lod_draw **at = &drawn_at[key.z * side + i / side / side + SIDE / 2]
                                                [key.y * side + i / side % side + SIDE / 2]
                                                [key.x * side + i % side + SIDE / 2];
            assert_null(*at);
            *at = draw;
        }
    }
}

static const nook_lod_draw *draw_at(int x, int y, int z) {
    return (unsigned)(x | y | z) < SIDE ? drawn_at[z][y][x] : NULL;
}

// For a choice with no culling. Returns the greatest step in level between chunks that touch.
static int assert_exact_cover(void) {
    int greatest_step = 0;
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
        const int x = i % SIDE, y = i / SIDE % SIDE, z = i / SIDE / SIDE;
        bool loaded = false;
        for (int level = 0; level <= TOP; level++)
            loaded |= record_of(key_over(x, y, z, level))->ready;
        const nook_lod_draw *draw = draw_at(x, y, z);
        assert_int_equal(draw != NULL, loaded);
        for (int next = 0; draw && next < 27; next++) {
            const int step[3] = {next % 3 - 1, next / 3 % 3 - 1, next / 9 - 1};
            const nook_lod_draw *other = draw_at(x + step[0], y + step[1], z + step[2]);
            if (!other || other == draw) continue;
            const int rise = other->key.level - draw->key.level;
            if (rise > greatest_step) greatest_step = rise;
            if (abs(step[0]) + abs(step[1]) + abs(step[2]) != 1) continue;
            const int axis = step[0] ? 0 : step[1] ? 1 : 2, face = 2 * axis + (step[axis] < 0);
            assert_int_equal(draw->coarser >> face & 1, rise > 0);
            assert_int_equal(draw->finer >> face & 1, rise < 0);
            assert_int_equal(draw->seams >> face & 1, rise != 0);
        }
    }
    return greatest_step;
}

static size_t take_unused(nook_lod *lod) {
    size_t count = 0;
    nook_lod_key key;
    for (void *mesh; nook_lod_take_unused(lod, &key, &mesh); count++) {
        record *own = record_of(key);
        assert_true(own->ready ? mesh == own : own->taken && !mesh);
        own->ready = own->taken = false;
    }
    return count;
}

static void settle(nook_lod *lod, const nook_lod_camera *camera) {
    choose(lod, camera);
    for (nook_lod_key key; nook_lod_take_wanted(lod, &key, 1);) put(lod, key, NULL);
    choose(lod, camera);
    take_unused(lod);
}

static nook_lod_key random_key(uint64_t *random) {
    const int x = random_below(random, SIDE), y = random_below(random, SIDE),
              z = random_below(random, SIDE);
    return key_over(x, y, z, random_below(random, TOP + 1));
}

static void move_eye(uint64_t *random, nook_lod_camera *camera) {
    const int reach = random_below(random, 5) ? 24 : 300;
    for (int axis = 0; axis < 3; axis++) {
        const double at = camera->eye[axis] + random_below(random, 8 * reach) / 4.0 - reach;
        camera->eye[axis] = fmin(fmax(at, -HALF - 40), HALF + 40);
    }
}

static void nook_test_what_is_drawn_covers_what_is_ready_exactly_once(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < NOOK_CASES(12); seed++) {
        uint64_t random = seed;
        nook_lod *lod = open_lod(
            (nook_lod_options){.detail_radius = 20.0f + 10 * (float)seed, .balanced = seed % 2});
        nook_lod_camera camera = {0};
        for (int frame = 0; frame < 60; frame++) {
            move_eye(&random, &camera);
            choose(lod, &camera);
            assert_exact_cover();
            if (random_below(&random, 3)) take_unused(lod);
            nook_lod_key key;
            for (int i = random_below(&random, 600); i-- && nook_lod_take_wanted(lod, &key, 1);) {
                assert_false(record_of(key)->ready || record_of(key)->taken);
                record_of(key)->taken = true;
                if (random_below(&random, 20)) put(lod, key, NULL);
            }
            for (int i = 0; i < 10; i++) {
                record *own = record_of(key = random_key(&random));
                if (i % 2) put(lod, key, NULL);
                if (i % 2) continue;
                assert_ptr_equal(nook_lod_remove(lod, key), own->ready ? own : NULL);
                own->ready = own->taken = false;
            }
        }
        nook_lod_clear(lod);
        take_unused(lod);
        choose(lod, &camera);
        assert_int_equal(draw_count, 0);
        assert_exact_cover();
        nook_lod_destroy(lod);
    }
}

static void nook_test_loading_and_unloading_never_open_a_hole(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < NOOK_CASES(6); seed++) {
        uint64_t random = seed;
        nook_lod *lod = open_lod((nook_lod_options){.detail_radius = 128, .balanced = seed % 2});
        nook_lod_camera camera = {0};
        settle(lod, &camera);
        for (int frame = 0; frame < 60; frame++) {
            move_eye(&random, &camera);
            choose(lod, &camera);
            const int step = assert_exact_cover();
            assert_true(seed % 2 == 0 || step <= 1);
            for (int i = 0; i < SIDE * SIDE * SIDE; i++)
                assert_non_null(draw_at(i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE));
            take_unused(lod);
            for (size_t i = 0; i < draw_count; i++) assert_true(record_of(draws[i].key)->ready);
            nook_lod_key keys[400];
            for (size_t i = nook_lod_take_wanted(lod, keys, 400); i--;)
                if (random_below(&random, 30))
                    put(lod, keys[i], NULL);
                else
                    nook_lod_remove(lod, keys[i]);
        }
        nook_lod_destroy(lod);
    }
}

static void nook_test_each_doubling_of_the_distance_is_a_level_coarser(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 16; seed++) {
        const double radius = 10 + 6 * (double)seed;
        const bool balanced = seed % 2;
        nook_lod *lod =
            open_lod((nook_lod_options){.detail_radius = (float)radius, .balanced = balanced});
        nook_lod_camera camera = {0};
        move_eye(&(uint64_t){seed}, &camera);
        settle(lod, &camera);
        assert_true(assert_exact_cover() <= 1 || !balanced);
        for (size_t i = 0; i < draw_count; i++) {
            const nook_lod_key key = draws[i].key;
            const nook_lod_key parent = {{key.chunk.x >> 1, key.chunk.y >> 1, key.chunk.z >> 1},
                                         key.level + 1};
            assert_true(!key.level || draws[i].distance > ldexp(radius, key.level - 1));
            assert_true(balanced || distance_to(&camera, key.level < TOP ? parent : key) <=
                                        ldexp(radius, key.level));
        }
        nook_lod_destroy(lod);
    }
}

static void nook_test_a_camera_that_sways_changes_nothing(void **state) {
    (void)state;
    nook_lod *lod = open_lod((nook_lod_options){.detail_radius = 64});
    const nook_lod_camera left = {.eye = {-1.5, 3, 5}}, right = {.eye = {1.5, 3, 5}};
    settle(lod, &left);
    const size_t before = draw_count;
    settle(lod, &right);
    const size_t after = draw_count;
    assert_true(after > before); // It has crossed a boundary.
    for (int i = 0; i < 4; i++) {
        choose(lod, i % 2 ? &right : &left);
        assert_int_equal(draw_count, after);
        assert_int_equal(take_unused(lod) + nook_lod_take_wanted(lod, &(nook_lod_key){0}, 1), 0);
    }
    nook_lod_destroy(lod);
}

static void nook_test_parents_are_wanted_before_children_and_dropped_after(void **state) {
    (void)state;
    nook_lod *lod = open_lod((nook_lod_options){.detail_radius = 64});
    choose(lod, &(nook_lod_camera){.eye = {9, 9, 9}});
    nook_lod_key key;
    for (int step = 0; step < 2; step++) {
        void *mesh;
        while (step ? nook_lod_take_unused(lod, &key, &mesh) : nook_lod_take_wanted(lod, &key, 1)) {
            const nook_lod_key parent = {{key.chunk.x >> 1, key.chunk.y >> 1, key.chunk.z >> 1},
                                         key.level + 1};
            assert_true(key.level == TOP || record_of(parent)->taken);
            record_of(key)->taken = !step;
        }
        assert_int_equal(record_of(key_over(8, 8, 8, 0))->taken, !step);
        choose(lod, &(nook_lod_camera){.eye = {1e6, 0, 0}});
    }
    nook_lod_destroy(lod);
}

static void nook_test_a_side_stays_closed_until_it_is_meshed_with_its_neighbour(void **state) {
    (void)state;
    static uint16_t ids[NOOK_CHUNK_CELLS];
    const nook_neighbour neighbours[NOOK_NEIGHBOUR_COUNT] = {
        [NOOK_NEIGHBOUR(1, 0, 0)].missing = NOOK_MISSING_UNKNOWN,
        [NOOK_NEIGHBOUR(0, 0, -1)].missing = NOOK_MISSING_SOLID};
    const nook_view view = nook_view_dense(ids, NULL, 2, 32, neighbours);
    const nook_lod_sides sides = nook_lod_sides_of(&view, &(nook_mesh){.connected_sides = {3, 3}});
    assert_int_equal(sides.missing, 1 << NOOK_FACE_POS_X | 1 << NOOK_FACE_NEG_Z);
    assert_int_equal(sides.connected[1], 3);
    nook_lod *lod = open_lod((nook_lod_options){.detail_radius = 64});
    put(lod, key_over(8, 8, 8, 0), &sides);
    put(lod, key_over(9, 8, 8, 0), NULL);
    choose(lod, &(nook_lod_camera){0});
    assert_int_equal(draw_at(8, 8, 8)->seams, 1 << NOOK_FACE_POS_X);
    nook_lod_destroy(lod);
}

// Rock with tunnels, under a rough sky. Each level has its own, in blocks of 4^3 of its cells.
static bool is_rock(uint32_t seed, int level, int x, int y, int z) {
    const int ground =
        8 * (int)(nook_scene_hash(seed, x * (1 << level) >> 4, 0, z * (1 << level) >> 4) % 8);
    if (y * (1 << level) > ground) return false;
    const int at[3] = {x >> 2, y >> 2, z >> 2};
    for (int axis = 0; axis < 3; axis++)
        if (nook_scene_hash(seed + (uint32_t)axis, at[axis] >> 4, at[(axis + 1) % 3],
                            at[(axis + 2) % 3]) %
                90 ==
            0)
            return false;
    return true;
}

static void put_rock(nook_lod *lod, nook_mesher *mesher, uint32_t seed, nook_lod_key key) {
    static uint8_t ids[32][32][32];
    for (int i = 0; i < 8 * 8 * 8; i++) {
        const int x = 4 * (i % 8), y = 4 * (i / 8 % 8), z = 4 * (i / 64);
        const bool rock = is_rock(seed, key.level, HALF + 32 * key.chunk.x + x,
                                  32 * key.chunk.y + y, HALF + 32 * key.chunk.z + z);
        for (int row = 0; row < 16; row++) memset(&ids[z + row / 4][y + row % 4][x], rock, 4);
    }
    const nook_view view = nook_view_dense(ids, NULL, 1, 32, NULL);
    nook_mesh mesh;
    assert_ok(
        nook_mesh_chunk(mesher, &view, &(nook_mesh_options){.find_connected_sides = true}, &mesh));
    const nook_lod_sides sides = nook_lod_sides_of(&view, &mesh);
    put(lod, key, &sides);
}

static int8_t levels_at[SIDE][SIDE][SIDE]; // As drawn without culling; -1 for nothing.

// Steps through every cell of full detail, and asserts that each chunk on the way is drawn.
static void assert_ray_is_served(uint32_t seed, const double from[3], const double direction[3]) {
    int cell[3];
    for (int axis = 0; axis < 3; axis++) cell[axis] = (int)floor(from[axis]);
    while (abs(cell[0]) + abs(cell[1]) + abs(cell[2]) < 4 * HALF) {
        const int x = (cell[0] + HALF) >> 5, y = (cell[1] + HALF) >> 5, z = (cell[2] + HALF) >> 5;
        const int level = (unsigned)(x | y | z) < SIDE ? levels_at[z][y][x] : -1;
        if (level >= 0) {
            assert_non_null(drawn_at[z][y][x]);
            if (is_rock(seed, level, HALF + (cell[0] >> level & ~3), cell[1] >> level & ~3,
                        HALF + (cell[2] >> level & ~3)))
                return;
        }
        int next = 0;
        double times[3];
        for (int axis = 0; axis < 3; axis++) {
            times[axis] = direction[axis] == 0
                              ? 1e30
                              : (cell[axis] + (direction[axis] > 0) - from[axis]) / direction[axis];
            if (times[axis] < times[next]) next = axis;
        }
        cell[next] += direction[next] > 0 ? 1 : -1;
    }
}

// Looks along a random axis, or any way. The rows are right, up and ahead.
static void aim(uint64_t *random, bool parallel, nook_lod_camera *camera, double axes[3][3]) {
    const double step = random_below(random, 2) ? 1.5707963267948966 : 0.37;
    const double yaw = step * random_below(random, 17), pitch = step * random_below(random, 17);
    const double rows[3][3] = {{cos(yaw), 0, sin(yaw)},
                               {-sin(pitch) * sin(yaw), cos(pitch), sin(pitch) * cos(yaw)},
                               {cos(pitch) * sin(yaw), sin(pitch), -cos(pitch) * cos(yaw)}};
    memcpy(axes, rows, sizeof rows);
    for (int i = 0; i < 3; i++) {
        camera->view_projection[4 * i] = (float)(rows[0][i] / (parallel ? 100 : 1));
        camera->view_projection[4 * i + 1] = (float)(rows[1][i] / (parallel ? 100 : 1));
        camera->view_projection[4 * i + 3] = parallel ? 0 : (float)rows[2][i];
    }
    camera->view_projection[15] = parallel;
}

static void nook_test_culling_drops_no_chunk_that_a_ray_sees(void **state) {
    (void)state;
    nook_mesher *mesher = nook_mesher_create(NULL);
    size_t all = 0, in_frustum = 0, seen = 0;
    for (uint32_t seed = 0; seed < NOOK_CASES(4); seed++) {
        uint64_t random = seed;
        nook_lod *lod = open_lod((nook_lod_options){.detail_radius = 64});
        nook_lod_camera camera = {0};
        for (int frame = 0; frame < 50; frame++) {
            move_eye(&random, &camera);
            nook_lod_camera all_round = {.eye = {camera.eye[0], camera.eye[1], camera.eye[2]}};
            choose(lod, &all_round);
            take_unused(lod);
            for (nook_lod_key key; nook_lod_take_wanted(lod, &key, 1);)
                if (seed % 2 && !random_below(&random, 8))
                    nook_lod_remove(lod, key);
                else
                    put_rock(lod, mesher, seed, key);
            choose(lod, &all_round);
            all += draw_count;
            for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
                const nook_lod_draw *draw = draw_at(i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE);
                levels_at[i / SIDE / SIDE][i / SIDE % SIDE][i % SIDE] =
                    (int8_t)(draw ? draw->key.level : -1);
            }
            const bool parallel = frame % 10 == 9;
            double axes[3][3];
            aim(&random, parallel, &camera, axes);
            camera.see_through = true;
            choose(lod, &camera);
            in_frustum += draw_count;
            camera.see_through = false;
            choose(lod, &camera);
            seen += draw_count;
            for (int ray = 0; ray < 400; ray++) {
                const double spread = ray % 2 ? 1 : 0.04; // Tunnels run along the axes.
                const double u = spread * (random_below(&random, 2000) - 999.5) / 1000,
                             v = spread * (random_below(&random, 2000) - 999.5) / 1000;
                double from[3], direction[3];
                for (int i = 0; i < 3; i++) {
                    const double aside = u * axes[0][i] + v * axes[1][i];
                    from[i] = camera.eye[i] + (parallel ? 100 * aside : 0);
                    direction[i] = axes[2][i] + (parallel ? 0 : aside);
                }
                assert_ray_is_served(seed, from, direction);
            }
        }
        nook_lod_destroy(lod);
    }
    assert_true(in_frustum < all / 2 && seen < in_frustum);
    nook_mesher_destroy(mesher);
}

static void nook_test_rock_hides_all_but_the_chunks_around_a_cave(void **state) {
    (void)state;
    nook_lod *lod = open_lod((nook_lod_options){.detail_radius = 64});
    nook_lod_camera camera = {.eye = {16, 16, 16},
                              .view_projection = {[0] = 0.1f, [5] = 0.1f, [11] = -1}};
    choose(lod, &camera);
    for (nook_lod_key key; nook_lod_take_wanted(lod, &key, 1);) put(lod, key, &(nook_lod_sides){0});
    choose(lod, &camera);
    assert_int_equal(draw_count, 6); // Its own, and all of its neighbours but the one behind.
    camera.see_through = true;
    choose(lod, &camera);
    assert_true(draw_count > 100);
    nook_lod_destroy(lod);
}

static void nook_test_the_ends_of_the_world_and_bad_input(void **state) {
    (void)state;
    nook_lod *lod;
    const nook_lod_options bad[] = {{.detail_radius = -1},      {.detail_radius = 1025},
                                    {.detail_radius = NAN},     {.view_distance = INFINITY},
                                    {.view_distance = -5},      {.bounds = {{0, 5, 0}, {0, 5, 0}}},
                                    {.bounds.max.x = INT32_MAX}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_int_equal(nook_lod_create(&bad[i], &lod), NOOK_ERROR_VALUE);
        assert_null(lod);
    }
    assert_ok(nook_lod_create(&(nook_lod_options){.detail_radius = 16,
                                                  .view_distance = 16 << NOOK_MAX_LEVEL,
                                                  .balanced = true},
                              &lod));
    nook_lod_camera camera = {.eye = {NOOK_WORLD_EXTENT, -NOOK_WORLD_EXTENT, 0.5}};
    assert_ok(nook_lod_choose(lod, &camera, &draws, &draw_count));
    for (nook_lod_key key; nook_lod_take_wanted(lod, &key, 1);)
        assert_ok(nook_lod_put(lod, key, NULL, lod, NULL));
    assert_ok(nook_lod_choose(lod, &camera, &draws, &draw_count));
    assert_true(draws[0].key.level == 0 && draws[0].key.chunk.x == NOOK_WORLD_EXTENT / 32 - 1);
    assert_int_equal(nook_lod_put(lod, (nook_lod_key){{0}, 16}, NULL, NULL, NULL),
                     NOOK_ERROR_VALUE);
    assert_int_equal(nook_lod_put(lod, (nook_lod_key){{1 << 24, 0, 0}, 1}, NULL, NULL, NULL),
                     NOOK_ERROR_COORDINATE_RANGE);
    assert_null(nook_lod_remove(lod, (nook_lod_key){{INT32_MIN, 0, 0}, -1}));
    camera.eye[0] *= 2;
    assert_int_equal(nook_lod_choose(lod, &camera, &draws, &draw_count),
                     NOOK_ERROR_COORDINATE_RANGE);
    camera.view_projection[7] = NAN;
    assert_int_equal(nook_lod_choose(lod, &camera, &draws, &draw_count), NOOK_ERROR_NOT_FINITE);
    assert_int_equal(draw_count, 0);
    nook_lod_destroy(lod);
}

static void nook_test_each_allocation_may_fail(void **state) {
    (void)state;
    const nook_lod_camera camera = {.eye = {5, 5, 5}};
    size_t expected = 0;
    for (size_t fail_at = 0, calls = 1; fail_at <= calls; fail_at++) {
        nook_test_heap heap = {.fail_at = fail_at};
        const nook_lod_options options = {
            nook_test_allocator(&heap), 16, 64, {{0, 0, 0}, {128, 64, 128}}, true};
        nook_lod *lod;
        if (nook_lod_create(&options, &lod) != NOOK_OK) assert_ok(nook_lod_create(&options, &lod));
        const nook_lod_key distant = {{3, 1, 3}, 0};
        if (nook_lod_put(lod, distant, NULL, lod, NULL) != NOOK_OK)
            assert_ok(nook_lod_put(lod, distant, NULL, lod, NULL));
        for (int frame = 0; frame < 3; frame++) {
            const size_t before = heap.calls;
            const nook_status status = nook_lod_choose(lod, &camera, &draws, &draw_count);
            assert_int_equal(status, before < fail_at && heap.calls >= fail_at ? NOOK_ERROR_MEMORY
                                                                               : NOOK_OK);
            for (nook_lod_key key; nook_lod_take_wanted(lod, &key, 1);)
                assert_ok(nook_lod_put(lod, key, NULL, lod, NULL));
        }
        if (!fail_at) expected = draw_count, calls = heap.calls;
        assert_true(draw_count && draw_count == expected);
        const size_t before = heap.calls;
        assert_ok(nook_lod_choose(lod, &camera, &draws, &draw_count));
        assert_int_equal(heap.calls, before);
        nook_lod_destroy(lod);
        assert_int_equal(heap.bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_what_is_drawn_covers_what_is_ready_exactly_once),
        cmocka_unit_test(nook_test_loading_and_unloading_never_open_a_hole),
        cmocka_unit_test(nook_test_each_doubling_of_the_distance_is_a_level_coarser),
        cmocka_unit_test(nook_test_a_camera_that_sways_changes_nothing),
        cmocka_unit_test(nook_test_parents_are_wanted_before_children_and_dropped_after),
        cmocka_unit_test(nook_test_a_side_stays_closed_until_it_is_meshed_with_its_neighbour),
        cmocka_unit_test(nook_test_culling_drops_no_chunk_that_a_ray_sees),
        cmocka_unit_test(nook_test_rock_hides_all_but_the_chunks_around_a_cave),
        cmocka_unit_test(nook_test_the_ends_of_the_world_and_bad_input),
        cmocka_unit_test(nook_test_each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
