// Times lighting against two searches on flat arrays: the tests' plain one, which knows every rule,
// and one tuned to these scenes. An argument names the instruction set.
#include "common.h"
#include "queue_light.h"
#include "reference/light.h"

enum {
    NOOK_ALONG = 6,
    NOOK_TALL = 2,
    NOOK_CHUNKS = NOOK_ALONG * NOOK_TALL * NOOK_ALONG,
    NOOK_LAMPS = 64,
    NOOK_ROUNDS = 11,
    NOOK_OPEN_AIR = NOOK_SCENE_COUNT
};

typedef struct {
    nook_world_options options;
    nook_lighter *lighter;
    nook_world *world;
    nook_queue_light flat;
    nook_light_scene plain; // It shares the ids of `flat`.
    int tall;               // In chunks.
    uint16_t (*ids)[NOOK_CHUNK_CELLS];
    nook_cell lamps[NOOK_LAMPS];
} bench;

// The queue search reuses its arrays. So that neither side is timed on the kernel's first touch of
// a page, this allocator keeps the large blocks, all of one size, that light asks for.
typedef struct kept_block {
    struct kept_block *next;
} kept_block;

static bool is_light_array(size_t size) { return size / 1024 == NOOK_CHUNK_CELLS / 1024; }

static void *allocate(void *user, size_t size) {
    kept_block **kept = user, *block = *kept;
    if (!block || !is_light_array(size)) return malloc(size);
    *kept = block->next;
    return block;
}

static void release(void *user, void *memory, size_t size) {
    kept_block **kept = user, *block = memory;
    if (is_light_array(size)) {
        block->next = *kept;
        *kept = block;
    } else {
        free(memory);
    }
}

static int chunk_count(const bench *b) { return NOOK_ALONG * NOOK_ALONG * b->tall; }

static nook_chunk_key key_at(const bench *b, int index) {
    return (nook_chunk_key){index % NOOK_ALONG, index / NOOK_ALONG % b->tall,
                            index / NOOK_ALONG / b->tall};
}

static nook_cell cell_at(const bench *b, int index, int i) {
    const nook_cell min = nook_chunk_box(key_at(b, index)).min;
    return (nook_cell){min.x + (i & 31), min.y + (i >> 5 & 31), min.z + (i >> 10)};
}

static int flat_index(const bench *b, nook_cell cell) {
    return cell.x + 1 + b->flat.size[0] * (cell.y + 1 + b->flat.size[1] * (cell.z + 1));
}

// In caves, one air cell in 1,024 is a lamp: about 11 a chunk.
static uint16_t scene_id(int scene, nook_cell cell) {
    if (scene == NOOK_OPEN_AIR) return 0;
    const uint16_t id = nook_scene_voxel(scene, 1, cell.x, cell.y, cell.z);
    const bool lamp =
        scene == NOOK_SCENE_CAVES && !id && nook_scene_hash(9, cell.x, cell.y, cell.z) % 1024 == 0;
    return lamp ? NOOK_LAMP_ID : id;
}

// Hills and city have only sky above their one layer of chunks, which would flatter us.
static void build(bench *b, int scene) {
    b->tall = scene == NOOK_SCENE_HILLS || scene == NOOK_SCENE_CITY ? 1 : NOOK_TALL;
    const int side = 32 * NOOK_ALONG + 2, height = 32 * b->tall + 2;
    for (int i = 0; i < side * height * side; i++) b->flat.ids[i] = NOOK_WALL_ID;
    b->flat.size[0] = b->flat.size[2] = side;
    b->flat.size[1] = height;
    memcpy(b->plain.size, b->flat.size, sizeof b->plain.size);
    memset(b->plain.flags, NOOK_CELL_SKY, (size_t)side * (size_t)height * (size_t)side);
    for (int index = 0; index < chunk_count(b); index++)
        for (int i = 0; i < NOOK_CHUNK_CELLS; i++) {
            const nook_cell cell = cell_at(b, index, i);
            b->flat.ids[flat_index(b, cell)] = b->ids[index][i] = scene_id(scene, cell);
            b->plain.flags[flat_index(b, cell)] = NOOK_CELL_LOADED;
        }
}

static void check_same_light(const bench *b) {
    for (int index = 0; index < chunk_count(b); index++)
        for (int i = 0; i < NOOK_CHUNK_CELLS; i++) {
            const nook_cell cell = cell_at(b, index, i);
            if (nook_world_get_light(b->world, cell) != b->flat.light[flat_index(b, cell)])
                must(NOOK_ERROR_DAMAGED);
        }
}

static double plain_all(void *context) {
    bench *b = context;
    const double start = nook_now_us();
    nook_reference_light(&b->plain, b->flat.light);
    return (nook_now_us() - start) / chunk_count(b);
}

static double queue_all(void *context) {
    bench *b = context;
    const double start = nook_now_us();
    nook_queue_light_all(&b->flat);
    return (nook_now_us() - start) / chunk_count(b);
}

static double update_loaded(bench *b, bool on_workers, bool cold) {
    for (int index = 0; index < chunk_count(b); index++)
        nook_world_discard(b->world, key_at(b, index));
    for (int index = 0; index < chunk_count(b); index++) {
        nook_chunk *chunk;
        must(nook_chunk_create(b->world, b->ids[index], NULL, &chunk));
        if (on_workers) must(nook_light_chunk(b->lighter, chunk));
        must(nook_world_insert(b->world, key_at(b, index), chunk));
    }
    if (cold) nook_flush_caches();
    const double start = nook_now_us();
    must(nook_light_update(b->lighter, b->world));
    return (nook_now_us() - start) / chunk_count(b);
}

static double light_all(void *context) { return update_loaded(context, false, false); }
static double light_cold(void *context) { return update_loaded(context, false, true); }
static double join_all(void *context) { return update_loaded(context, true, false); }

static void edit(bench *b, nook_cell cell, uint16_t id) {
    must(nook_world_set(b->world, cell, id));
    must(nook_light_update(b->lighter, b->world));
}

typedef struct {
    bench *b;
    bool flat, removing; // Which side runs, and which half of its work counts.
} lamp_plan;

static double lamp_lap(void *context) {
    const lamp_plan *plan = context;
    bench *b = plan->b;
    double time = 0;
    for (int i = 0; i < 2 * NOOK_LAMPS; i++) {
        const nook_cell cell = b->lamps[i / 2];
        const bool removing = i % 2;
        const double start = nook_now_us();
        if (plan->flat)
            (removing ? nook_queue_remove_lamp : nook_queue_place_lamp)(&b->flat,
                                                                        flat_index(b, cell));
        else
            edit(b, cell, removing ? 0 : NOOK_LAMP_ID);
        if (removing == plan->removing) time += nook_now_us() - start;
    }
    return time / NOOK_LAMPS;
}

static void race_lamps(bench *b) {
    uint64_t seed = 1;
    for (int i = 0; i < NOOK_LAMPS; i++)
        b->lamps[i] = (nook_cell){16 + random_below(&seed, 160), 16 + random_below(&seed, 32),
                                  16 + random_below(&seed, 160)};
    for (int removing = 0; removing < 2; removing++) {
        lamp_plan plans[] = {{b, false, removing}, {b, true, removing}};
        nook_runner runners[] = {{.lap = lamp_lap, .context = &plans[0]},
                                 {.lap = lamp_lap, .context = &plans[1]}};
        nook_race(runners, 2, NOOK_ROUNDS);
        printf("%-12s %8.1f %8.1f %6.1fx\n", removing ? "remove lamp" : "place lamp",
               runners[0].time, runners[1].time, runners[1].ratio);
    }
    check_same_light(b);
}

static void race_scene(bench *b, int scene) {
    build(b, scene);
    must(nook_world_create(&b->options, &b->world));
    nook_runner runners[] = {{.lap = light_all, .context = b},
                             {.lap = join_all, .context = b},
                             {.lap = plain_all, .context = b},
                             {.lap = queue_all, .context = b},
                             {.lap = light_cold, .context = b}};
    nook_race(runners, 5, NOOK_ROUNDS);
    check_same_light(b);
    printf("%-12s %8.1f %8.1f %6.1fx %8.1f %6.1fx %8.1f %8.1f\n",
           scene == NOOK_OPEN_AIR ? "air" : nook_scene_name(scene), runners[0].time,
           runners[3].time, runners[3].ratio, runners[2].time, runners[2].ratio, runners[1].time,
           runners[4].time);
    if (scene == NOOK_OPEN_AIR) race_lamps(b);
    nook_world_destroy(b->world);
}

int main(int argc, char **argv) {
    const nook_simd simd = simd_argument(argc, argv);
    const size_t cells =
        (size_t)(32 * NOOK_ALONG + 2) * (32 * NOOK_TALL + 2) * (32 * NOOK_ALONG + 2);
    const nook_block blocks[] = {[NOOK_LAMP_ID] = {.shape = NOOK_SHAPE_MODEL, .emission = 15}};
    nook_block_table *table;
    must(nook_block_table_create(blocks, NOOK_LAMP_ID + 1, NULL, &table));
    kept_block *kept = NULL;
    bench b = {.options = {.allocator = {allocate, release, &kept},
                           .simd = simd,
                           .missing = NOOK_MISSING_UNKNOWN,
                           .light = true,
                           .blocks = table},
               .flat = {.ids = must_allocate(cells, sizeof(uint16_t)),
                        .light = must_allocate(cells, 1),
                        .queue = must_allocate(cells, sizeof(int)),
                        .removals = must_allocate(cells, sizeof(int))},
               .ids = must_allocate(NOOK_CHUNKS, sizeof *b.ids)};
    b.plain = (nook_light_scene){
        .ids = b.flat.ids, .flags = must_allocate(cells, 1), .blocks = blocks, .sun_decay = 1};
    b.lighter = nook_lighter_create(&(nook_lighter_options){.simd = simd});
    printf("%s: us a chunk or lamp\n%21s %16s %16s %8s %8s\n", nook_simd_name(simd), "nook",
           "tuned queue", "plain search", "joining", "cold");
    for (int scene = NOOK_SCENE_HILLS; scene <= NOOK_SCENE_CITY; scene++) race_scene(&b, scene);
    race_scene(&b, NOOK_OPEN_AIR);
    nook_lighter_destroy(b.lighter);
    nook_block_table_destroy(table);
    free(b.flat.ids);
    free(b.flat.light);
    free(b.flat.queue);
    free(b.flat.removals);
    free(b.plain.flags);
    free(b.ids);
    while (kept) free(allocate(&kept, NOOK_CHUNK_CELLS));
    return 0;
}
