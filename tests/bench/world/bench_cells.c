// Times get and set at random cells against a hash map of flat chunks, and rays and small boxes.
// The largest world does not fit a cache of 32 MiB.
#include <math.h>

#include "common.h"
#include "flat_world.h"

enum { NOOK_VISITS = 200000, NOOK_RAYS = 2000, NOOK_BOXES = 20000, NOOK_ROUNDS = 15 };

typedef struct {
    nook_world *world;
    nook_flat_world *flat;
    int side[3], id_count;
    uint64_t seed;
    unsigned sum; // Keeps what is read in use.
    struct {
        nook_cell cell;
        uint16_t id;
    } visits[NOOK_VISITS];
} bench;

// Each lap has new cells and ids, so that no cache or branch predictor can learn them.
static double start_visits(bench *b) {
    for (int i = 0; i < NOOK_VISITS; i++) {
        b->visits[i].cell =
            (nook_cell){random_below(&b->seed, b->side[0]), random_below(&b->seed, b->side[1]),
                        random_below(&b->seed, b->side[2])};
        b->visits[i].id = (uint16_t)random_below(&b->seed, b->id_count);
    }
    return nook_now_us();
}

#define NOOK_VISIT_LAP(name, statement)                                                            \
    static double name(void *context) {                                                            \
        bench *b = context;                                                                        \
        const double start = start_visits(b);                                                      \
        for (int i = 0; i < NOOK_VISITS; i++) (statement);                                         \
        return (nook_now_us() - start) / NOOK_VISITS;                                              \
    }

NOOK_VISIT_LAP(flat_get, b->sum += nook_flat_get(b->flat, b->visits[i].cell))
NOOK_VISIT_LAP(world_get, b->sum += nook_world_get(b->world, b->visits[i].cell))
NOOK_VISIT_LAP(flat_set, nook_flat_set(b->flat, b->visits[i].cell, b->visits[i].id))
NOOK_VISIT_LAP(world_set, must(nook_world_set(b->world, b->visits[i].cell, b->visits[i].id)))

static double cast_rays(void *context) {
    bench *b = context;
    const double start = start_visits(b);
    for (int i = 0; i < NOOK_RAYS; i++) {
        const nook_cell from = b->visits[i].cell, to = b->visits[i + 1].cell;
        const nook_ray ray = {{from.x + 0.5, from.y + 0.5, from.z + 0.5},
                              {to.x - from.x + 0.1, to.y - from.y, to.z - from.z},
                              INFINITY};
        nook_ray_hit hit;
        must(nook_world_cast_ray(b->world, &ray, NULL, &hit));
        b->sum += hit.id;
    }
    return (nook_now_us() - start) / NOOK_RAYS;
}

static nook_box box_at(const bench *b, int visit, nook_cell size) {
    const nook_cell cell = b->visits[visit].cell;
    const nook_cell min = {cell.x % (b->side[0] - size.x), cell.y % (b->side[1] - size.y),
                           cell.z % (b->side[2] - size.z)};
    return (nook_box){min, {min.x + size.x, min.y + size.y, min.z + size.z}};
}

// As a body does to find what it touches.
static double read_cubes(void *context) {
    bench *b = context;
    uint16_t ids[27];
    const double start = start_visits(b);
    for (int i = 0; i < NOOK_BOXES; i++)
        must(nook_world_read(b->world, box_at(b, i, (nook_cell){3, 3, 3}), ids));
    return (nook_now_us() - start) / NOOK_BOXES;
}

// As a generator does from a height map.
static double fill_columns(void *context) {
    bench *b = context;
    const double start = start_visits(b);
    for (int i = 0; i < NOOK_BOXES / 10; i++)
        must(nook_world_fill(b->world, box_at(b, i, (nook_cell){1, 16, 1}), b->visits[i].id));
    return (nook_now_us() - start) / (NOOK_BOXES / 10.0);
}

// Repeats a tile of 2 x 2 chunks, since making the scene is slow.
static void build(bench *b, int scene) {
    static uint16_t tile[64 * 32 * 64];
    for (int i = 0; i < 64 * 32 * 64; i++)
        tile[i] = nook_scene_voxel(scene, 1, i & 63, i >> 6 & 31, i >> 11);
    for (int z = 0; z < b->side[2]; z += 64)
        for (int x = 0; x < b->side[0]; x += 64) {
            must(nook_world_write(b->world, (nook_box){{x, 0, z}, {x + 64, 32, z + 64}}, tile));
            for (int i = 0; i < 64 * 32 * 64; i++)
                nook_flat_set(b->flat, (nook_cell){x + (i & 63), i >> 6 & 31, z + (i >> 11)},
                              tile[i]);
        }
}

static void race_scene(int scene, int chunks_along) {
    bench *b = must_allocate(1, sizeof *b);
    b->flat = must_allocate(1, sizeof *b->flat);
    b->side[0] = b->side[2] = 32 * chunks_along;
    b->side[1] = 32;
    b->id_count = scene == NOOK_SCENE_HILLS ? 4 : 7;
    must(nook_world_create(NULL, &b->world));
    build(b, scene);
    nook_runner reads[] = {{.lap = flat_get, .context = b},
                           {.lap = world_get, .context = b},
                           {.lap = cast_rays, .context = b},
                           {.lap = read_cubes, .context = b}};
    nook_runner writes[] = {{.lap = flat_set, .context = b},
                            {.lap = world_set, .context = b},
                            {.lap = fill_columns, .context = b}};
    nook_race(reads, 4, NOOK_ROUNDS);
    nook_race(writes, 3, NOOK_ROUNDS);
    printf("%-6s %6d %9.1f %7.1f %6.2fx %9.1f %7.1f %6.2fx %7.0f %9.0f %8.0f\n",
           nook_scene_name(scene), chunks_along * chunks_along, 1e3 * reads[0].time,
           1e3 * reads[1].time, reads[1].ratio, 1e3 * writes[0].time, 1e3 * writes[1].time,
           writes[1].ratio, 1e3 * reads[2].time, 1e3 * reads[3].time, 1e3 * writes[2].time);
    nook_world_destroy(b->world);
    nook_flat_destroy(b->flat);
    free(b);
}

int main(void) {
    static const int alongs[] = {4, 12, 36, 72};
    printf("ns     chunks  flat get     get   ratio  flat set     set   ratio     ray  read 3^3  "
           "fill 16\n");
    for (int scene = NOOK_SCENE_HILLS; scene <= NOOK_SCENE_CAVES; scene++)
        for (size_t i = 0; i < sizeof alongs / sizeof *alongs; i++) race_scene(scene, alongs[i]);
    return 0;
}
