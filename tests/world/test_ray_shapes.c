// Ray casts against shapes and fluids.
#include <math.h>

#include "../../src/base/point3.h"
#include "fixture.h"

enum {
    STONE = 1,
    SLAB,
    STAIRS,
    FENCE,
    RUG,
    PLANT,
    SAIL,
    SOURCE,
    STREAM,
    TRICKLE,
    WET_SLAB,
    WADING_FENCE,
    VOID,
    KINDS
};

static const nook_block_box steps[] = {{{0, 0, 0}, {1, .5f, 1}}, {{0, 0, 0}, {.5f, 1, 1}}},
                            post = {{.375f, 0, .375f}, {.625f, 1, .625f}},
                            rail = {{.5f, .5f, .4375f}, {1, .75f, .5625f}},
                            rug = {{0, .3f, 0}, {1, .3f, 1}};
static const nook_block_quad sail = {
    .corners = {{-.75f, 0, 0}, {1.5f, 0, 0}, {1.5f, 2, .5f}, {-.75f, 2, .5f}}};

static nook_block_table *table;
static nook_world *world;

// The sail is the only block that reaches out of its cell.
static void open_world(bool with_sail) {
    const nook_block slab = {.shape = NOOK_SHAPE_BOXES, .boxes = steps, .box_count = 1};
    const nook_block fence = {.shape = NOOK_SHAPE_BOXES,
                              .connect_group = 1,
                              .boxes = &post,
                              .box_count = 1,
                              .arms = &rail,
                              .arm_count = 1};
    nook_block blocks[KINDS] = {
        [SLAB] = slab,
        [STAIRS] =
            nook_block_turn((nook_block){.shape = NOOK_SHAPE_BOXES, .boxes = steps, .box_count = 2},
                            NOOK_FACE_POS_Y, 1),
        [FENCE] = fence,
        [RUG] = {.shape = NOOK_SHAPE_BOXES, .boxes = &rug, .box_count = 1},
        [PLANT] = {.shape = NOOK_SHAPE_CROSS, .layer = NOOK_LAYER_CUTOUT},
        [WET_SLAB] = slab,
        [WADING_FENCE] = fence,
        [VOID] = {.shape = NOOK_SHAPE_NONE}};
    if (with_sail)
        blocks[SAIL] = (nook_block){.shape = NOOK_SHAPE_QUADS, .quads = &sail, .quad_count = 1};
    for (int i = 0; i < 3; i++)
        blocks[SOURCE + i] = (nook_block){.layer = NOOK_LAYER_TRANSLUCENT,
                                          .shape = NOOK_SHAPE_FLUID,
                                          .hide_group = 1,
                                          .level = (uint8_t)(8 - 3 * i)};
    blocks[WET_SLAB].fluid = SOURCE;
    blocks[WADING_FENCE].fluid = STREAM;
    assert_ok(nook_block_table_create(blocks, KINDS, NULL, &table));
    assert_ok(nook_world_create(&(nook_world_options){.blocks = table}, &world));
}

static void close_world(void) {
    nook_world_destroy(world);
    nook_block_table_destroy(table);
}

static void set(int x, int y, int z, uint16_t id) {
    assert_ok(nook_world_set(world, (nook_cell){x, y, z}, id));
}

static bool is_dry(void *user, nook_cell cell, uint16_t id) {
    (void)user, (void)cell;
    return id < SOURCE || id > TRICKLE;
}

static nook_ray_hit cast(point3 from, point3 way, bool dry) {
    const nook_ray ray = {{from.x, from.y, from.z}, {way.x, way.y, way.z}, INFINITY};
    nook_ray_hit hit;
    assert_ok(
        nook_world_cast_ray(world, &ray, &(nook_ray_options){.stops = dry ? is_dry : NULL}, &hit));
    return hit;
}

static void assert_hit(nook_ray_hit hit, int id, nook_face face, double distance) {
    assert_int_equal(hit.id, id);
    assert_int_equal(hit.face, face);
    assert_true(fabs(hit.distance - distance) < 1e-5);
}

static const point3 east = {1, 0, 0}, west = {-1, 0, 0}, up = {0, 1, 0}, down = {0, -1, 0};

static void nook_test_rays_pass_over_slabs_and_leave_faces(void **state) {
    (void)state;
    open_world(false);
    set(0, 0, 0, SLAB), set(2, 0, 0, VOID), set(3, 0, 0, STONE), set(0, 0, 5, RUG);
    assert_hit(cast((point3){-1, .75, .5}, east, false), STONE, NOOK_FACE_NEG_X, 4);
    assert_hit(cast((point3){-1, .25, .5}, east, false), SLAB, NOOK_FACE_NEG_X, 1);
    assert_hit(cast((point3){.5, 3, .5}, down, false), SLAB, NOOK_FACE_POS_Y, 2.5);
    assert_int_equal(cast((point3){.5, 3, .5}, down, false).in_front.y, 1);
    assert_hit(cast((point3){.5, .5, .5}, down, false), SLAB, NOOK_FACE_POS_Y, 0);
    assert_hit(cast((point3){.5, .5, .5}, east, false), STONE, NOOK_FACE_NEG_X, 2.5);
    assert_hit(cast((point3){.5, .25, .5}, west, false), SLAB, NOOK_FACE_POS_X, 0);
    assert_int_equal(cast((point3){.5, .5, .5}, (point3){.1, 1, 0}, false).id, 0);
    assert_hit(cast((point3){.5, .8, 5.5}, down, false), RUG, NOOK_FACE_POS_Y, .5);
    assert_int_equal(cast((point3){.5, .3, 5.5}, up, false).id, 0);
    const int far = NOOK_WORLD_EXTENT - 1;
    set(far, 9, 0, FENCE);
    assert_hit(cast((point3){-far, 9.5, .5}, east, false), FENCE, NOOK_FACE_NEG_X,
               2.0 * far + .375);
    close_world();
}

static void nook_test_arms_are_hit_only_where_they_connect(void **state) {
    (void)state;
    open_world(false);
    set(31, 0, 0, FENCE);
    assert_int_equal(cast((point3){31.9, 2, .5}, down, false).id, 0);
    set(32, 0, 0, FENCE);
    assert_hit(cast((point3){31.9, 2, .5}, down, false), FENCE, NOOK_FACE_POS_Y, 1.25);
    assert_hit(cast((point3){31.9, .6, .5}, west, false), FENCE, NOOK_FACE_POS_X, 0);
    assert_int_equal(cast((point3){31.1, 2, .5}, down, false).id, 0);
    close_world();
}

static void nook_test_a_filter_finds_the_block_in_the_water(void **state) {
    (void)state;
    open_world(false);
    set(0, 0, 0, WET_SLAB);
    assert_hit(cast((point3){.5, 2, .5}, down, false), SOURCE, NOOK_FACE_POS_Y, 1);
    assert_hit(cast((point3){.5, 2, .5}, down, true), WET_SLAB, NOOK_FACE_POS_Y, 1.5);
    assert_hit(cast((point3){.5, -2, .5}, up, false), WET_SLAB, NOOK_FACE_NEG_Y, 2);
    assert_ok(nook_world_fill(world, (nook_box){{4, 0, 4}, {7, 1, 7}}, STREAM));
    set(5, 0, 5, WADING_FENCE);
    assert_hit(cast((point3){5.1, 2, 5.2}, down, false), STREAM, NOOK_FACE_POS_Y, 2 - 5 / 8.0);
    assert_hit(cast((point3){5.1, .5, 5.5}, east, false), STREAM, NOOK_FACE_NEG_X, 0);
    assert_hit(cast((point3){0, .9, 5.5}, east, false), WADING_FENCE, NOOK_FACE_NEG_X, 5.375);
    assert_hit(cast((point3){0, .1, 5.5}, east, true), WADING_FENCE, NOOK_FACE_NEG_X, 5.375);
    close_world();
}

// Every triangle that the mesher makes of the world.
typedef struct {
    point3 corners[3];
    bool two_sided;
} triangle;

static triangle triangles[1 << 14];
static int triangle_count;

static void add_quad(const point3 at[4], bool two_sided) {
    assert_true(triangle_count + 2 <= 1 << 14);
    triangles[triangle_count++] = (triangle){{at[0], at[1], at[2]}, two_sided};
    triangles[triangle_count++] = (triangle){{at[0], at[2], at[3]}, two_sided};
}

static void add_chunk(nook_mesher *mesher, nook_chunk_key key) {
    nook_snapshot *snapshot;
    nook_mesh mesh;
    assert_ok(nook_world_snapshot(world, key, &snapshot));
    const nook_view view = nook_snapshot_view(snapshot);
    assert_ok(nook_mesh_chunk(mesher, &view, NULL, &mesh));
    const point3 origin = {32 * key.x, 32 * key.y, 32 * key.z};
    point3 at[4];
    for (size_t i = 0; i < 4 * mesh.quad_count; i++) {
        const nook_vertex vertex = nook_vertex_unpack(mesh.vertices[i]);
        at[i % 4] =
            point_add(origin, (point3){vertex.position[0], vertex.position[1], vertex.position[2]});
        if (i % 4 == 3) add_quad(at, false);
    }
    for (size_t i = 0; i < mesh.shape_count; i++) {
        const nook_shape_corners quad = nook_shape_unpack(&mesh, i);
        // Shade chooses the diagonal of a fluid's surface in a mesh, but not for a ray.
        const int turn =
            quad.flags & NOOK_TEMPLATE_FLUID && quad.positions[0][0] - (float)quad.cell[0] !=
                                                    quad.positions[0][2] - (float)quad.cell[2];
        for (int k = 0; k < 4; k++)
            at[k] = point_add(origin, point_load(quad.positions[(k + turn) % 4]));
        add_quad(at, quad.flags & NOOK_TEMPLATE_TWO_SIDED);
    }
    nook_snapshot_release(snapshot);
}

// Returns the distance, and sets the normal that faces the ray.
static double nearest_triangle(point3 from, point3 way, point3 *facing) {
    double nearest = INFINITY;
    for (const triangle *t = triangles; t < triangles + triangle_count; t++) {
        const point3 normal = face_normal(t->corners);
        const double heading = point_dot(normal, way);
        const double distance = point_dot(normal, point_sub(t->corners[0], from)) / heading;
        bool inside = distance > 0 && distance < nearest && (heading < 0 || t->two_sided);
        const point3 at = point_add(from, point_scale(way, distance));
        for (int i = 0; i < 3 && inside; i++)
            inside = point_dot(face_normal((point3[]){t->corners[i], t->corners[(i + 1) % 3], at}),
                               normal) >= 0;
        if (inside) nearest = distance, *facing = point_unit(point_scale(normal, -heading), way);
    }
    return nearest;
}

static point3 random_point(uint64_t *seed, double radius) {
    double at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = radius * ((random_below(seed, 1 << 30) + 0.37) / (1 << 29) - 1);
    return (point3){at[0], at[1], at[2]};
}

static void nook_test_rays_hit_the_nearest_triangle_of_the_mesh(void **state) {
    (void)state;
    nook_mesher *mesher = nook_mesher_create(NULL);
    int hits[KINDS] = {0};
    for (uint64_t run = 0; run < 12; run++) {
        uint64_t seed = run;
        open_world(run % 2);
        // Sometimes nothing is loaded on one side, where only a sail can reach.
        for (int i = 0; i < 150; i++) {
            const int x = random_below(&seed, 4) - (run % 4 == 1 ? 0 : 2);
            const int y = random_below(&seed, 6) - 3, z = random_below(&seed, 8) - 4;
            set(x, y, z, (uint16_t)random_below(&seed, KINDS));
        }
        nook_chunk_key keys[8];
        triangle_count = 0;
        for (size_t i = nook_world_list_chunks(world, keys, 8); i--;) add_chunk(mesher, keys[i]);
        for (int i = 0; i < 1000; i++) {
            const point3 way = point_unit(random_point(&seed, 1), east);
            const point3 from = point_sub(random_point(&seed, 4), point_scale(way, 50));
            point3 normal = {0};
            const double nearest = nearest_triangle(from, way, &normal);
            const nook_ray_hit hit = cast(from, way, false);
            hits[hit.id]++;
            assert_int_equal(hit.id != 0, nearest < INFINITY);
            if (!hit.id) continue;
            assert_true(fabs(hit.distance - nearest) < 1e-4);
            const double parts[3] = {normal.x, normal.y, normal.z};
            assert_true(parts[hit.face / 2] * (hit.face & 1 ? -1 : 1) > 0.57);
        }
        close_world();
    }
    for (int id = 0; id < VOID; id++) assert_true(hits[id] > 50);
    nook_mesher_destroy(mesher);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_rays_pass_over_slabs_and_leave_faces),
        cmocka_unit_test(nook_test_arms_are_hit_only_where_they_connect),
        cmocka_unit_test(nook_test_a_filter_finds_the_block_in_the_water),
        cmocka_unit_test(nook_test_rays_hit_the_nearest_triangle_of_the_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
