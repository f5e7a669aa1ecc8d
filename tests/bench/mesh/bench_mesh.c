// Times nook_mesh_chunk().
// Usage: bench_mesh [all | worlds | sets | layouts | cold | tables | ao | light | threads [SEED]]
// [FILE.vox...]
// If NOOK_TEST_DATA names a folder with worlds/worlds.tsv, `worlds` runs on those listed there too.
#include <nook/vox.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "games.h"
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

// Ids other than air in the median chunk.
static int median_id_count(const nook_sample *sample) {
    static uint16_t ids[NOOK_CHUNK_CELLS];
    size_t chunks_with[NOOK_CHUNK_CELLS + 1] = {0};
    for (size_t i = 0; i < sample->count; i++) {
        bool seen[NOOK_MAX_BLOCKS] = {true};
        int count = 0;
        nook_require(nook_world_read(sample->world, nook_chunk_box(sample->keys[i]), ids));
        for (int cell = 0; cell < NOOK_CHUNK_CELLS; seen[ids[cell++]] = true)
            count += !seen[ids[cell]];
        chunks_with[count]++;
    }
    int median = 0;
    for (size_t below = chunks_with[0]; 2 * below < sample->count;) below += chunks_with[++median];
    return median;
}

// The whole job: a snapshot, its table, shapes, fluids, AO and smooth light, into records.
static void race_game(const char *name, nook_sample sample) {
    enum { TEXTBOOK, PADDED, SECTIONS, LAMPS, COLORS, SEAMS, POINTS, SETS };
    nook_sample colored = nook_sample_with_colored_lamps(&sample);
    const nook_mesh_options job = {sample.blocks, NOOK_FORMAT_RECORDS,
                                   .lighting = NOOK_LIGHTING_SMOOTH};
    nook_trial trials[SETS + NOOK_SIMD_COUNT] = {
        {"textbook, on bare cubes", &sample, .storage = NOOK_TEXTBOOK},
        {"padded array", &sample, NOOK_PADDED, .options = job},
        {"eight 16^3 sections", &sample, NOOK_SECTIONS, .options = job},
        {"coloured lamps", &colored, NOOK_SNAPSHOT,
         .options = {NULL, job.format, .lighting = job.lighting}},
        {"cells' colours", &sample, NOOK_SNAPSHOT, .options = job, .colors = NOOK_COLORS_BY_ID},
        {"all six seams", &sample, NOOK_SNAPSHOT,
         .options = {NULL, job.format, .lighting = job.lighting, .seam_sides = NOOK_ALL_SIDES}},
        {"nook_shade_points()", &sample, NOOK_POINTS, .options = job}};
    nook_runner runners[SETS + NOOK_SIMD_COUNT];
    size_t count = SETS;
    for (nook_simd simd = NOOK_SIMD_PORTABLE; simd < NOOK_SIMD_COUNT; simd++)
        if (nook_simd_supported(simd))
            trials[count++] =
                (nook_trial){nook_simd_name(simd), &sample, NOOK_SNAPSHOT, simd, .options = job};
    nook_race_trials(trials, runners, count, 5);
    printf("%s: %zu chunks, with %d ids, %.0f cube quads and %.0f shape quads each\n", name,
           sample.count, median_id_count(&sample), trials[PADDED].quads, trials[PADDED].shapes);
    printf("  %-24s %7.1f us\n", runners[TEXTBOOK].name, runners[TEXTBOOK].time);
    for (size_t i = SETS; i < count; i++)
        printf("  snapshot, %-14s %7.1f us %5.1fx the textbook's speed\n", runners[i].name,
               runners[i].time, 1 / runners[i].ratio);
    for (size_t i = PADDED; i < POINTS; i++)
        printf("  %-24s %7.1f us %5.2fx the snapshot's time\n", runners[i].name, runners[i].time,
               runners[i].ratio / runners[count - 1].ratio);
    printf("  %-24s %7.1f us %5.1f ns for each corner of a shape quad\n", runners[POINTS].name,
           runners[POINTS].time, 1000 * runners[POINTS].time / (4 * trials[POINTS].shapes));
    nook_sample_destroy(&colored);
    nook_sample_destroy(&sample);
}

static void race_games(uint32_t seed) {
    race_game("generated forest", nook_sample_of_forest(seed));
    race_game("generated town", nook_sample_of_town(seed));
    const char *data = getenv("NOOK_TEST_DATA");
    if (!data) return;
    char folder[2048], line[4096];
    (void)snprintf(folder, sizeof folder, "%s/worlds", data);
    (void)snprintf(line, sizeof line, "%s/worlds.tsv", folder);
    FILE *list = fopen(line, "r");
    if (!list) return;
    while (fgets(line, sizeof line, list)) { // A name and a size, except in the line of headings.
        char *next = line + strcspn(line, "\t"), *name_end = next;
        int size[3];
        for (int axis = 0; axis < 3; axis++) size[axis] = (int)strtol(next, &next, 10);
        *name_end = 0;
        if (size[2] > 0)
            race_game(line,
                      nook_sample_of_files(folder, line, (nook_cell){size[0], size[1], size[2]}));
    }
    (void)fclose(list);
}

static void print_race(int scene, nook_trial *trials, size_t count) {
    nook_runner runners[16];
    nook_race_trials(trials, runners, count, NOOK_ROUNDS);
    for (size_t i = 0; i < count; i++)
        printf("%-6s %-28s %5.0f quads %7.0f bytes %6.1f us %5.2f\n", nook_scene_name(scene),
               runners[i].name, trials[i].quads, trials[i].bytes, runners[i].time,
               runners[i].ratio);
    putchar('\n');
}

static void race_layouts(int scene, uint32_t seed) {
    nook_sample bare = nook_sample_of_scene(scene, seed, (nook_scenery){0});
    nook_block_table *opaque = nook_opaque_table(500);
    nook_trial trials[] = {
        {"padded array", &bare, .storage = NOOK_PADDED},
        {"records", &bare, .options = {.format = NOOK_FORMAT_RECORDS}},
        {"connected sides", &bare, .options = {.find_connected_sides = true}},
        {"500 opaque ids", &bare, .options = {.blocks = opaque}},
        {"snapshot", &bare, .storage = NOOK_SNAPSHOT},
        {"separate neighbours", &bare, .storage = NOOK_NEIGHBOURS},
        {"eight 16^3 sections", &bare, .storage = NOOK_SECTIONS},
        {"8-bit ids", &bare, .storage = NOOK_PADDED_U8},
        {"32-bit ids", &bare, .storage = NOOK_PADDED_U32},
        {"ids in structs", &bare, .storage = NOOK_STRUCTS},
        {"y fastest", &bare, .storage = NOOK_COLUMNS},
        {"a colour for each id", &bare, .colors = NOOK_COLORS_BY_ID},
        {"a colour for each cell", &bare, .colors = NOOK_COLORS_BY_CELL},
    };
    print_race(scene, trials, sizeof trials / sizeof *trials);
    nook_block_table_destroy(opaque);
    nook_sample_destroy(&bare);
}

static void race_cold(int scene, uint32_t seed) {
    nook_sample bare = nook_sample_of_scene(scene, seed, (nook_scenery){0});
    nook_trial trials[] = {
        {"padded array, in cache", &bare, .storage = NOOK_PADDED},
        {"padded array, cold", &bare, NOOK_PADDED, .cold = true},
        {"only reading it, cold", &bare, NOOK_ONLY_READ, .cold = true},
        {"snapshot, cold", &bare, NOOK_SNAPSHOT, .cold = true},
    };
    print_race(scene, trials, sizeof trials / sizeof *trials);
    nook_sample_destroy(&bare);
}

// On the scene with water, leaves and plants added.
static void race_tables(int scene, uint32_t seed) {
    nook_sample bare = nook_sample_of_scene(scene, seed, (nook_scenery){0});
    nook_sample few = nook_sample_of_scene(scene, seed, (nook_scenery){.id_count = 17});
    nook_sample many = nook_sample_of_scene(scene, seed, (nook_scenery){.id_count = 20000});
    nook_trial trials[] = {
        {"all as opaque cubes", &few, .storage = NOOK_PADDED},
        {"a table of 17 ids", &few, .options = {.blocks = few.blocks}},
        {"a table of 20,000 ids", &many, .options = {.blocks = many.blocks}},
        {"the same from a snapshot", &many, NOOK_SNAPSHOT, .options = {.blocks = many.blocks}},
        {"the scene with nothing added", &bare, .storage = NOOK_PADDED},
    };
    print_race(scene, trials, sizeof trials / sizeof *trials);
    nook_sample_destroy(&bare);
    nook_sample_destroy(&few);
    nook_sample_destroy(&many);
}

static void race_ao_modes(int scene, uint32_t seed) {
    static const char *const names[NOOK_AO_COUNT] = {"vertex",
                                                     "none",
                                                     "atlas",
                                                     "shader",
                                                     "kernel3",
                                                     "kernel5",
                                                     "kernel3 in an atlas",
                                                     "kernel5 in an atlas"};
    nook_sample bare = nook_sample_of_scene(scene, seed, (nook_scenery){0});
    nook_trial trials[NOOK_AO_COUNT];
    for (nook_ao ao = 0; ao < NOOK_AO_COUNT; ao++)
        trials[ao] =
            (nook_trial){names[ao], &bare, .options = {.format = NOOK_FORMAT_RECORDS, .ao = ao}};
    print_race(scene, trials, NOOK_AO_COUNT);
    nook_sample_destroy(&bare);
}

static void race_light(int scene, uint32_t seed) {
    for (int id_count = 0; id_count <= 20000; id_count += 20000) {
        nook_sample lit = nook_sample_of_scene(scene, seed, (nook_scenery){id_count, .lit = true});
        const nook_mesh_options dark = {.blocks = lit.blocks};
        const nook_mesh_options smooth = {.blocks = lit.blocks, .lighting = NOOK_LIGHTING_SMOOTH};
        nook_trial trials[] = {
            {id_count ? "with water, leaves and lamps" : "with sun alone", &lit, .options = dark},
            {"smooth light", &lit, .options = smooth},
            {"flat light", &lit, .options = {.blocks = lit.blocks, .lighting = NOOK_LIGHTING_FLAT}},
            {"smooth, from a snapshot", &lit, NOOK_SNAPSHOT, .options = smooth},
            {"smooth, in 16^3 sections", &lit, NOOK_SECTIONS, .options = smooth},
        };
        print_race(scene, trials, sizeof trials / sizeof *trials);
        nook_sample_destroy(&lit);
    }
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

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*race)(int scene, uint32_t seed);
    } features[] = {{"layouts", race_layouts},
                    {"cold", race_cold},
                    {"tables", race_tables},
                    {"ao", race_ao_modes},
                    {"light", race_light}};
    const char *choice = argc > 1 ? argv[1] : "all";
    const uint32_t seed = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 1;
    const bool all = !strcmp(choice, "all");
    if (all || !strcmp(choice, "worlds")) race_games(seed);
    if (all || !strcmp(choice, "sets")) {
        puts("Times faster than the textbook mesher:");
        for (int scene = 0; scene < NOOK_SCENE_COUNT; scene++)
            race_sets(nook_scene_name(scene), nook_sample_of_scene(scene, seed, (nook_scenery){0}));
    }
    for (size_t i = 0; i < sizeof features / sizeof *features; i++) {
        if (!all && strcmp(choice, features[i].name) != 0) continue;
        printf("Time a chunk, and as a share of the first line, for %s:\n", features[i].name);
        for (int scene = 0; scene <= NOOK_SCENE_CITY; scene++) features[i].race(scene, seed);
    }
    if (all || !strcmp(choice, "threads")) race_threads(seed);
    for (int i = 1; i < argc; i++)
        if (strchr(argv[i], '.')) race_file(argv[i]);
    return 0;
}
