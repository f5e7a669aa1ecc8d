// Times nook_mesh_chunk(). Usage: bench_mesh [sets | features | threads] [SEED] [FILE.vox...]
#include <nook/vox.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/scenes.h"
#include "trial.h"

enum { NOOK_ROUNDS = 11 };

static void race_sets(const char *name, nook_sample sample) {
    nook_trial trials[NOOK_SIMD_COUNT + 1] = {{"textbook", &sample, .storage = NOOK_TEXTBOOK}};
    nook_runner runners[NOOK_SIMD_COUNT + 1];
    size_t count = 1;
    for (nook_simd simd = NOOK_SIMD_PORTABLE; simd < NOOK_SIMD_COUNT; simd++)
        if (nook_simd_supported(simd))
            trials[count++] = (nook_trial){nook_simd_name(simd), &sample, .simd = simd};
    trials[count++] = (nook_trial){"snapshot", &sample, .storage = NOOK_SNAPSHOT};
    nook_race_trials(trials, runners, count, NOOK_ROUNDS);
    printf("%-12s %6.0f quads  textbook %6.0f us", name, trials[1].quads, runners[0].time);
    for (size_t i = 1; i < count; i++) printf("  %s %5.1fx", runners[i].name, 1 / runners[i].ratio);
    printf("  (%.1f us)\n", runners[count - 2].time);
    nook_sample_destroy(&sample);
}

static void race_file(const char *path) {
    nook_vox *vox;
    nook_world *world;
    nook_require(nook_vox_load(path, NULL, &vox));
    nook_require(nook_world_create(NULL, &world));
    nook_require(nook_vox_place(vox, NULL, world, NULL));
    nook_vox_destroy(vox);
    const char *slash = strrchr(path, '/');
    race_sets(slash ? slash + 1 : path, nook_sample_of_world(world));
}

static void race_features(int scene, uint32_t seed) {
    nook_sample bare = nook_sample_of_scene(scene, seed, (nook_scenery){0});
    nook_sample few = nook_sample_of_scene(scene, seed, (nook_scenery){.id_count = 17});
    nook_sample many = nook_sample_of_scene(scene, seed, (nook_scenery){.id_count = 20000});
    nook_block_table *opaque = nook_opaque_table(500);
    nook_trial trials[] = {
        {"padded array", &bare, .storage = NOOK_PADDED},
        {"records", &bare, .options = {.format = NOOK_FORMAT_RECORDS}},
        {"connected sides", &bare, .options = {.find_connected_sides = true}},
        {"500 opaque ids", &bare, .options = {.blocks = opaque}},
        {"more blocks, no table", &few, .storage = NOOK_PADDED},
        {"water, leaves, plants", &few, .options = {.blocks = few.blocks}},
        {"the same, 20,000 ids", &many, .options = {.blocks = many.blocks}},
        {"the same, snapshot", &many, NOOK_SNAPSHOT, .options = {.blocks = many.blocks}},
        {"snapshot", &bare, .storage = NOOK_SNAPSHOT},
        {"separate neighbours", &bare, .storage = NOOK_NEIGHBOURS},
        {"eight 16^3 sections", &bare, .storage = NOOK_SECTIONS},
        {"8-bit ids", &bare, .storage = NOOK_PADDED_U8},
        {"32-bit ids", &bare, .storage = NOOK_PADDED_U32},
        {"ids in structs", &bare, .storage = NOOK_STRUCTS},
        {"y fastest", &bare, .storage = NOOK_COLUMNS},
    };
    enum { NOOK_TRIALS = sizeof trials / sizeof *trials };
    nook_runner runners[NOOK_TRIALS];
    nook_race_trials(trials, runners, NOOK_TRIALS, NOOK_ROUNDS);
    for (size_t i = 0; i < NOOK_TRIALS; i++)
        printf("%-6s %-24s %6.0f quads %7.1f us %5.2f\n", nook_scene_name(scene), runners[i].name,
               trials[i].quads, runners[i].time, runners[i].ratio);
    nook_block_table_destroy(opaque);
    nook_sample_destroy(&bare);
    nook_sample_destroy(&few);
    nook_sample_destroy(&many);
}

static uint16_t caves[4][NOOK_PADDED_CELLS];

static void *mesh_caves(void *mesher) {
    for (int i = 0; i < 2000; i++) {
        const nook_view view = nook_view_padded_u16(caves[i % 4]);
        nook_mesh mesh;
        nook_require(nook_mesh_chunk(mesher, &view, NULL, &mesh));
    }
    return NULL;
}

// `meshers` has one for each thread, and ends with NULL.
static double lap_on_threads(void *meshers) {
    nook_mesher **each = meshers;
    pthread_t threads[2];
    int count = 0;
    const double start = nook_now_us();
    for (; each[count]; count++)
        if (pthread_create(&threads[count], NULL, mesh_caves, each[count])) abort();
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
    return (nook_now_us() - start) / count;
}

static void race_threads(uint32_t seed) {
    for (int i = 0; i < 4; i++) nook_scene_fill(caves[i], NOOK_SCENE_CAVES, seed, i, 0, 0);
    nook_mesher *meshers[] = {nook_mesher_create(NULL), nook_mesher_create(NULL), NULL};
    nook_runner runners[] = {{.lap = lap_on_threads, .context = meshers + 1},
                             {.lap = lap_on_threads, .context = meshers}};
    nook_race(runners, 2, 21);
    printf("two threads mesh %.2fx the chunks of one\n", 1 / runners[1].ratio);
    for (int i = 0; i < 2; i++) nook_mesher_destroy(meshers[i]);
}

static bool wanted(const char *choice, const char *part) {
    return !choice || !strcmp(choice, part);
}

int main(int argc, char **argv) {
    char **next = argv + 1, **const end = argv + argc;
    const char *choice = NULL;
    if (next < end &&
        (wanted(*next, "sets") || wanted(*next, "features") || wanted(*next, "threads")))
        choice = *next++;
    uint32_t seed = 1;
    if (next < end && !strchr(*next, '.')) seed = (uint32_t)strtoul(*next++, NULL, 10);

    if (wanted(choice, "sets")) {
        puts("Times faster than the textbook mesher:");
        for (int scene = 0; scene < NOOK_SCENE_COUNT; scene++)
            race_sets(nook_scene_name(scene), nook_sample_of_scene(scene, seed, (nook_scenery){0}));
        while (next < end) race_file(*next++);
    }
    if (wanted(choice, "features")) {
        puts("Time a chunk, and as a share of the first line:");
        for (int scene = 0; scene <= NOOK_SCENE_CITY; scene++) race_features(scene, seed);
    }
    if (wanted(choice, "threads")) race_threads(seed);
    return 0;
}
