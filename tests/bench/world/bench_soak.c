// Plays a streaming game for a long time, and fails if memory grows: bench_soak [SECONDS].
// Give it a minute at least, since the world takes a while to fill.
// The player never comes back, so whatever is kept for each place visited shows as growth.
#include <stdatomic.h>
#include <sys/resource.h>
#include <time.h>

#include "common.h"
#include "host/pool.h"

enum { AIR, STONE, GLASS = 20, LAMP, BLOCK_COUNT };
enum { WORKERS = 3, SIDE = 8, HEIGHT = 3, SLICE = SIDE * HEIGHT, MOST_MESHES = 16, REPORTS = 10 };
enum { EDITS_A_FRAME = 8, FRAMES_A_STEP = 16 };

typedef struct game {
    nook_world *world;
    nook_mesh_options look;
    nook_mesher *meshers[WORKERS];
    nook_lighter *lighters[WORKERS];
    uint64_t seed;
    int west; // Chunks west..west+SIDE-1 are loaded.
    // This frame's jobs.
    nook_snapshot *snapshots[MOST_MESHES];
    nook_chunk *arrivals[SLICE];
    size_t snapshot_count, arrival_count;
    size_t frames, meshes;
} game;

static uint16_t terrain[SLICE][NOOK_CHUNK_CELLS]; // Each slice is the same.
static atomic_size_t held_bytes;

static void *allocate(void *user, size_t size) {
    (void)user;
    held_bytes += size;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size) {
    (void)user;
    held_bytes -= size;
    free(memory);
}

static nook_chunk_key key_in_slice(int x, size_t index) {
    return (nook_chunk_key){x, (int)index % HEIGHT - 1, (int)index / HEIGHT};
}

static nook_status edit(game *g, nook_lighter *lighter) {
    static const uint16_t ids[] = {AIR, AIR, STONE, GLASS, LAMP};
    for (int i = 0; i < EDITS_A_FRAME; i++) {
        const nook_cell at = {32 * g->west + random_below(&g->seed, 32 * SIDE - 8),
                              random_below(&g->seed, 32 * HEIGHT - 8) - 32,
                              random_below(&g->seed, 32 * SIDE - 8)};
        const uint16_t id = ids[random_below(&g->seed, 5)];
        const nook_box box = {at, {at.x + 8, at.y + 8, at.z + 8}};
        const nook_status status = random_below(&g->seed, 64) ? nook_world_set(g->world, at, id)
                                                              : nook_world_fill(g->world, box, id);
        if (status != NOOK_ERROR_NOT_LOADED) must(status); // The world starts empty.
    }
    return nook_light_update(lighter, g->world);
}

// Every other chunk goes through its saved form.
static nook_status generate(game *g, size_t index, int worker) {
    static uint8_t bytes[WORKERS][NOOK_MAX_ENCODED_SIZE];
    nook_chunk **chunk = &g->arrivals[index];
    must(nook_chunk_create(g->world, terrain[index], NULL, chunk));
    must(nook_light_chunk(g->lighters[worker], *chunk));
    if (index % 2) return NOOK_OK;
    size_t size;
    must(nook_chunk_encode(*chunk, bytes[worker], NOOK_MAX_ENCODED_SIZE, &size));
    nook_chunk_destroy(*chunk);
    return nook_chunk_decode(g->world, bytes[worker], size, chunk);
}

static nook_status mesh(game *g, size_t index, int worker) {
    const nook_view view = nook_snapshot_view(g->snapshots[index]);
    nook_mesh result;
    const nook_status status = mesh_chunk(g->meshers[worker], &view, &g->look, &result);
    nook_snapshot_release(g->snapshots[index]);
    return status;
}

// The first job changes the world while the others mesh and generate.
static nook_status run_job(void *context, size_t job, int worker) {
    game *g = context;
    if (job == 0) return edit(g, g->lighters[worker]);
    if (job <= g->snapshot_count) return mesh(g, job - 1, worker);
    return generate(g, job - 1 - g->snapshot_count, worker);
}

static void step_east(game *g) {
    for (size_t i = 0; i < SLICE; i++) {
        const nook_chunk_key behind = key_in_slice(g->west, i);
        if (nook_world_chunk_state(g->world, behind).loaded)
            must(nook_world_discard(g->world, behind));
        must(nook_world_insert(g->world, key_in_slice(g->west + SIDE, i), g->arrivals[i]));
    }
    g->west++;
}

static void play_frame(game *g, nook_pool *pool) {
    nook_chunk_key keys[MOST_MESHES];
    g->snapshot_count = nook_world_take_dirty(g->world, keys, MOST_MESHES);
    for (size_t i = 0; i < g->snapshot_count; i++)
        must(nook_world_snapshot(g->world, keys[i], &g->snapshots[i]));
    g->arrival_count = g->frames++ % FRAMES_A_STEP ? 0 : SLICE;
    must(nook_pool_for(pool, 1 + g->snapshot_count + g->arrival_count, run_job, g));
    g->meshes += g->snapshot_count;
    if (g->arrival_count) step_east(g);
}

// Returns whether the second half needed no more than a tenth over what the first did.
static bool soak(game *g, nook_pool *pool, int seconds) {
    size_t peaks[2] = {0, 0};
    const time_t start = time(NULL);
    puts("seconds     edits     loads    meshes  peak held KiB  peak resident KiB");
    for (int report = 1; report <= REPORTS; report++) {
        size_t peak = 0;
        do {
            play_frame(g, pool);
            if (held_bytes > peak) peak = held_bytes;
        } while (time(NULL) - start < seconds * report / REPORTS);
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        printf("%7d %9zu %9d %9zu %14zu %18ld\n", (int)(time(NULL) - start),
               g->frames * EDITS_A_FRAME, g->west * SLICE, g->meshes, peak / 1024, usage.ru_maxrss);
        fflush(stdout);
        if (peak > peaks[report > REPORTS / 2]) peaks[report > REPORTS / 2] = peak;
    }
    return peaks[1] <= peaks[0] + peaks[0] / 10;
}

static void make_terrain(void) {
    for (size_t i = 0; i < SLICE; i++) {
        const nook_chunk_key key = key_in_slice(0, i);
        nook_scene_chunk(terrain[i], key.y < 0 ? NOOK_SCENE_CAVES : NOOK_SCENE_HILLS,
                         (nook_chunk_key){0, key.y > 0, key.z});
    }
}

int main(int argc, char **argv) {
    make_terrain();
    const nook_allocator counter = {allocate, release, NULL};
    const nook_block kinds[BLOCK_COUNT] = {
        [GLASS] = {.layer = NOOK_LAYER_TRANSLUCENT, .absorption = 2}, [LAMP] = {.emission = 14}};
    nook_block_table *blocks;
    must(nook_block_table_create(kinds, BLOCK_COUNT, NULL, &blocks));
    game g = {.look = {.blocks = blocks, .lighting = NOOK_LIGHTING_SMOOTH}};
    const nook_world_options options = {
        .allocator = counter, .missing = NOOK_MISSING_UNKNOWN, .light = true, .blocks = blocks};
    must(nook_world_create(&options, &g.world));
    for (int i = 0; i < WORKERS; i++) {
        g.meshers[i] = nook_mesher_create(&(nook_mesher_options){.allocator = counter});
        g.lighters[i] = nook_lighter_create(&(nook_lighter_options){.allocator = counter});
    }
    nook_pool *pool = nook_pool_create(WORKERS, NULL);
    if (!pool) must(NOOK_ERROR_MEMORY);

    const bool flat = soak(&g, pool, argc > 1 ? (int)strtol(argv[1], NULL, 10) : 600);

    nook_pool_destroy(pool);
    for (int i = 0; i < WORKERS; i++) {
        nook_mesher_destroy(g.meshers[i]);
        nook_lighter_destroy(g.lighters[i]);
    }
    nook_world_destroy(g.world);
    nook_block_table_destroy(blocks);
    printf("Memory %s, and %zu bytes are left.\n", flat ? "is flat" : "grew", (size_t)held_bytes);
    return flat && held_bytes == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
