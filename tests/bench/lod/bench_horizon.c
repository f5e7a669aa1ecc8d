// Usage: bench_horizon [DISTANCE [FOLDER NAME X Y Z]]
// Streams a lit view all round, with full detail to 256 cells, on one thread, and then walks on.
// The generator is a sample world and its own levels, mirrored without end. Its time is not
// counted.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "race.h"
#include "yardstick.h"

typedef struct {
    size_t bytes; // All that Nook holds, and the meshes.
    nook_allocator allocator;
    nook_lod *lod;
    nook_levels *levels;
    nook_mesher *mesher;
    nook_lighter *lighter;
    nook_downsampler *downsampler;
    nook_lod_camera camera;
    size_t drawn, made, meshed, jobs, quads, peak;
    double generating;
} game;

static nook_levels *source;
static nook_cell source_size;

static void *allocate(void *bytes, size_t size) {
    *(size_t *)bytes += size;
    return malloc(size);
}

static void release(void *bytes, void *memory, size_t size) {
    *(size_t *)bytes -= size;
    free(memory);
}

static int mirrored(int at, int size) {
    at = (at % (2 * size) + 2 * size) % (2 * size);
    return at < size ? at : 2 * size - 1 - at;
}

// Past level 3 the land is stretched sideways, so that it stays as rough as far land is.
static void generate(nook_lod_key key, uint16_t *ids) {
    const int from = key.level < 3 ? key.level : 3, skip = key.level - from;
    const nook_world *world = nook_levels_world(source, from);
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++) {
        const int y = (32 * key.chunk.y + i / 32 % 32) << skip;
        ids[i] =
            y >= source_size.y >> from
                ? 0
                : nook_world_get(
                      world,
                      (nook_cell){mirrored(32 * key.chunk.x + i % 32, source_size.x >> from), y,
                                  mirrored(32 * key.chunk.z + i / 1024, source_size.z >> from)});
    }
}

static void make(game *g, nook_lod_key key) {
    static uint16_t ids[NOOK_CHUNK_CELLS];
    const double start = nook_now_us();
    generate(key, ids);
    g->generating += nook_now_us() - start;
    nook_world *world = nook_levels_world(g->levels, key.level);
    const bool covered = (32 * key.chunk.y + 32) << key.level <= source_size.y / 4;
    nook_chunk *chunk;
    nook_require(nook_chunk_create(
        world, ids, &(nook_chunk_options){.covered = covered, .saved = true}, &chunk));
    nook_require(nook_light_chunk(g->lighter, chunk));
    nook_require(nook_world_insert(world, key.chunk, chunk));
    g->made++;
}

static void mesh(game *g, nook_lod_key key) {
    const nook_mesh_options options = {.format = NOOK_FORMAT_RECORDS,
                                       .lighting = NOOK_LIGHTING_SMOOTH,
                                       .find_connected_sides = true,
                                       .seam_sides = NOOK_ALL_SIDES};
    nook_snapshot *snapshot;
    nook_mesh made, *copy = NULL;
    void *old;
    nook_require(
        nook_world_snapshot(nook_levels_world(g->levels, key.level), key.chunk, &snapshot));
    const nook_view view = nook_snapshot_view(snapshot);
    nook_require(nook_mesh_chunk(g->mesher, &view, &options, &made));
    if (made.quad_count + made.shape_count)
        nook_require(nook_mesh_copy(&made, &g->allocator, &copy));
    const nook_lod_sides sides = nook_lod_sides_of(&view, &made);
    nook_require(nook_lod_put(g->lod, key, &sides, copy, &old));
    nook_mesh_destroy(old);
    nook_snapshot_release(snapshot);
    g->meshed++;
}

static void drop_unused(game *g) {
    nook_lod_key key;
    for (void *old; nook_lod_take_unused(g->lod, &key, &old);) {
        nook_mesh_destroy(old);
        nook_require(nook_world_discard(nook_levels_world(g->levels, key.level), key.chunk));
    }
}

static const nook_lod_draw *choose(game *g) {
    const nook_lod_draw *draws;
    nook_require(nook_lod_choose(g->lod, &g->camera, &draws, &g->drawn));
    return draws;
}

// Returns whether there was anything to do.
static bool frame(game *g) {
    const size_t before = g->made + g->meshed, jobs_before = g->jobs;
    nook_lod_key key;
    nook_level_job *job;
    choose(g);
    drop_unused(g);
    for (int i = 0; i < 128 && nook_lod_take_wanted(g->lod, &key, 1); i++) make(g, key);
    nook_require(nook_light_update(g->lighter, nook_levels_world(g->levels, 0)));
    while (nook_levels_take_dirty(g->levels, g->lod, &key, 1)) mesh(g, key);
    // The coarser levels catch up when there is nothing else to do.
    for (const bool idle = before == g->made + g->meshed; idle; g->jobs++) {
        nook_require(nook_levels_take_job(g->levels, &job));
        if (!job) break;
        nook_downsample_job(g->downsampler, job);
        nook_require(nook_levels_finish_job(g->levels, job));
    }
    if (g->bytes > g->peak) g->peak = g->bytes;
    return before != g->made + g->meshed || jobs_before != g->jobs;
}

static void turn_to(game *g, double yaw) {
    const float right = (float)cos(yaw), ahead = (float)sin(yaw), zoom = 1.43f; // 70 degrees high.
    float *m = g->camera.view_projection;
    m[0] = right * zoom * 9 / 16, m[8] = ahead * zoom * 9 / 16, m[5] = zoom, m[3] = ahead,
    m[11] = -right;
}

static double choose_lap(void *context) {
    game *g = context;
    const double start = nook_now_us();
    for (int i = 0; i < 8; i++) {
        if (g->camera.view_projection[5] > 0) turn_to(g, 0.8 * i);
        g->camera.eye[0] += i % 2 ? 0.25 : -0.25;
        choose(g);
    }
    return (nook_now_us() - start) / 8;
}

static void time_choice(game *g, nook_sample *sample, const char *name) {
    nook_runner runners[] = {{"textbook", nook_textbook_lap, sample, 0, 0},
                             {"choose", choose_lap, g, 0, 0}};
    nook_race(runners, 2, 9);
    printf("  choosing %zu chunks %s: %.0f us, %.2f of a textbook chunk\n", g->drawn, name,
           runners[1].time, runners[1].ratio);
}

static int32_t number(const char *text) { return (int32_t)strtol(text, NULL, 10); }

int main(int argc, char **argv) {
    source_size = argc > 6 ? (nook_cell){number(argv[4]), number(argv[5]), number(argv[6])}
                           : (nook_cell){192, 96, 192};
    nook_sample sample =
        argc > 6 ? nook_sample_of_files(argv[2], argv[3], source_size) : nook_sample_of_forest(1);
    nook_require(nook_levels_create(sample.world, 4, &source));
    for (int level = 1; level < 4; level++)
        nook_require(nook_world_fill(nook_levels_world(source, level),
                                     (nook_box){{0, 0, 0}, {128, 128, 128}}, 0));
    nook_require(nook_levels_update(source));

    static game g;
    g.allocator = (nook_allocator){allocate, release, &g.bytes};
    g.camera = (nook_lod_camera){.eye = {11, 0.7 * source_size.y, 23}};
    const nook_lod_options options = {g.allocator, 256, argc > 1 ? (float)number(argv[1]) : 4096,
                                      .bounds.max.y = source_size.y};
    nook_world *world;
    nook_require(nook_lod_create(&options, &g.lod));
    nook_require(
        nook_world_create(&(nook_world_options){g.allocator, .missing = NOOK_MISSING_UNKNOWN,
                                                .light = true, .blocks = sample.blocks},
                          &world));
    nook_require(nook_levels_create(world, nook_lod_level_count(g.lod), &g.levels));
    g.downsampler = nook_downsampler_create(&(nook_downsampler_options){.allocator = g.allocator});
    if (!g.downsampler) nook_require(NOOK_ERROR_MEMORY);
    g.mesher = nook_mesher_create(&(nook_mesher_options){.allocator = g.allocator});
    g.lighter = nook_lighter_create(&(nook_lighter_options){.allocator = g.allocator});

    // Every few frames there is a turn of the textbook, so that both meet the same machine.
    double time = 0, textbook = 0, turns = 0;
    for (bool busy = true; busy; turns++) {
        const double start = nook_now_us();
        for (int i = 0; i < 4 && busy; i++) busy = frame(&g);
        time += nook_now_us() - start;
        textbook += nook_textbook_lap(&sample);
    }
    time -= g.generating;
    const nook_lod_draw *draws = choose(&g);
    for (size_t i = 0; i < g.drawn; i++) g.quads += ((const nook_mesh *)draws[i].mesh)->quad_count;
    printf("%.0f cells, %d levels: %zu chunks, %zu meshes, %zu jobs, %zu quads with their seams\n",
           options.view_distance, nook_lod_level_count(g.lod), g.made, g.meshed, g.jobs, g.quads);
    printf("  %.0f MiB; built in %.0f ms, as long as %.0f textbook chunks of %.0f us\n",
           (double)g.peak / (1 << 20), time / 1000, time / textbook * turns, textbook / turns);
    time_choice(&g, &sample, "all round");
    turn_to(&g, 0);
    time_choice(&g, &sample, "in view");
    for (int step = 0; step < 16; step++)
        for (g.camera.eye[0] += 16; frame(&g);) {
        }
    printf("  %.0f MiB at most on a walk of 256 cells\n", (double)g.peak / (1 << 20));

    nook_lod_clear(g.lod);
    drop_unused(&g);
    nook_levels_destroy(g.levels);
    nook_world_destroy(world);
    nook_lod_destroy(g.lod);
    nook_downsampler_destroy(g.downsampler);
    nook_mesher_destroy(g.mesher);
    nook_lighter_destroy(g.lighter);
    nook_levels_destroy(source);
    nook_sample_destroy(&sample);
    return g.bytes != 0;
}
