// The cost of each chunk in a world of 10,000 and in one of 100,000, which should be the same.
#include <time.h>

#include "common.h"
#include "support/allocator.h"

// A column is rock, a chunk of hills and sky. The hills repeat, so that making them takes no time.
enum { HEIGHT = 5, GROUND = 2, WIDTH = 100, TILE = 4, EDITS_A_COLUMN = 5 };

static uint16_t hills[TILE * TILE][NOOK_CHUNK_CELLS];

typedef struct large_world {
    nook_world *world;
    nook_lighter *lighter;
    nook_mesher *mesher;
    int columns;
    nook_test_heap heap;
} large_world;

static nook_chunk_key key_at(int i) {
    return (nook_chunk_key){i / HEIGHT % WIDTH, i % HEIGHT - GROUND, i / HEIGHT / WIDTH};
}

static void load(large_world *w) {
    for (int i = 0; i < w->columns * HEIGHT; i++) {
        const nook_chunk_key key = key_at(i);
        const nook_box box = nook_chunk_box(key);
        must(key.y ? nook_world_fill(w->world, box, key.y < 0)
                   : nook_world_write(w->world, box, hills[key.x % TILE + TILE * (key.z % TILE)]));
    }
}

static void light(large_world *w) { must(nook_light_update(w->lighter, w->world)); }

static void mesh(large_world *w) {
    for (nook_chunk_key key; nook_world_take_dirty(w->world, &key, 1);) {
        nook_snapshot *snapshot;
        must(nook_world_snapshot(w->world, key, &snapshot));
        const nook_view view = nook_snapshot_view(snapshot);
        must(mesh_chunk(w->mesher, &view, &(nook_mesh_options){.lighting = NOOK_LIGHTING_SMOOTH},
                        &(nook_mesh){0}));
        nook_snapshot_release(snapshot);
    }
}

static void edit(large_world *w) {
    uint64_t seed = 1;
    for (int i = 0; i < w->columns * EDITS_A_COLUMN; i++) {
        const nook_cell at = {random_below(&seed, 32 * WIDTH), random_below(&seed, 32),
                              random_below(&seed, 32 * w->columns / WIDTH)};
        must(nook_world_set(w->world, at, (uint16_t)(i % 2)));
        light(w);
    }
}

static void unload(large_world *w) {
    for (int i = 0; i < w->columns * HEIGHT; i++) must(nook_world_discard(w->world, key_at(i)));
}

static void measure(int chunks) {
    large_world w = {.mesher = nook_mesher_create(NULL), .columns = chunks / HEIGHT};
    const nook_world_options options = {
        .allocator = nook_test_allocator(&w.heap), .missing = NOOK_MISSING_UNKNOWN, .light = true};
    must(nook_world_create(&options, &w.world));
    w.lighter = nook_lighter_create(NULL);
    void (*const steps[])(large_world *) = {load, light, mesh, edit, unload};
    size_t most = 0;
    printf("%7d", chunks);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        const clock_t start = clock();
        steps[i](&w);
        printf(" %7.2f", 1e6 * (double)(clock() - start) / CLOCKS_PER_SEC / chunks);
        if (w.heap.bytes > most) most = w.heap.bytes;
    }
    printf(" %7zu\n", most / (size_t)chunks);
    nook_mesher_destroy(w.mesher);
    nook_lighter_destroy(w.lighter);
    nook_world_destroy(w.world);
}

int main(void) {
    for (int i = 0; i < TILE * TILE; i++)
        nook_scene_chunk(hills[i], NOOK_SCENE_HILLS, (nook_chunk_key){i % TILE, 0, i / TILE});
    puts("For each chunk, microseconds of CPU time and bytes\n"
         " chunks    load   light    mesh    edit  unload   bytes");
    measure(10000);
    measure(100000);
    return 0;
}
