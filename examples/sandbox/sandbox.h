// What the sandbox's files share. Start reading at game.c, then stream.c.
#ifndef SANDBOX_H
#define SANDBOX_H

#include <nook/nook.h>
#include <nook/vox.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline _Noreturn void fail(const char *subject, const char *cause) {
    fprintf(stderr, "sandbox: %s: %s\n", subject, cause);
    _Exit(1); // Workers may be running, and every edit is saved already.
}

static inline void check_status(const char *subject, nook_status status) {
    if (status != NOOK_OK) fail(subject, nook_status_string(status));
}

#define CHECK(call) check_status(#call, call)

static inline void *must_have(void *made) {
    if (!made) fail("memory", "there is not enough");
    return made;
}

static inline double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// blocks.c. The ids below these are those of a .vox file's palette. Saves hold ids, so new ones go
// last.
enum {
    STONE = NOOK_VOX_PALETTE_SIZE,
    DIRT,
    GRASS,
    SAND,
    LOG,
    LEAVES,
    WATER,
    GLASS,
    LAMP,
    PLASTER,
    SLAB,
    FENCE,
    PANE,
    TUFT,
    FLOWER,
    WHEAT,
    TORCH,
    WALL_TORCH,                 // Four, by quarter turns.
    STAIRS = WALL_TORCH + 4,    // The same.
    FLOWING = STAIRS + 4,       // Water at levels 1 to 7.
    COLORED_LAMP = FLOWING + 7, // Red, green and blue.
    GREEN_GLASS = COLORED_LAMP + 3,
    PALE_STAIRS,
    ID_COUNT
};

_Static_assert(LAMP == 264, "saves hold these ids");

// `vox` may be NULL.
nook_block_table *make_block_table(const nook_vox *vox);
struct nook_renderer *make_renderer(const nook_vox *vox, const nook_block_table *blocks);
// For nook::gpu, which meshes only cubes: they stand in for boxes and fluids, and air for the rest.
nook_block_table *make_cube_table(const nook_block_table *blocks);

// terrain.c. Any thread may call these.
enum { TERRAIN_FLOOR = -512, TERRAIN_CEILING = 512 };
uint32_t hash_of(int x, int z);
int ground_height(int x, int z);
void generate_terrain(nook_lod_key key, uint16_t *ids);

// village.c. It stands on level land, where the view is wide. `ground` is what the land has there.
enum { VILLAGE_X = -384, VILLAGE_Y = 2, VILLAGE_Z = -544, VILLAGE_RADIUS = 34 };
uint16_t village_at(int x, int y, int z, uint16_t ground);

// saves.c: a file for each edited chunk. Loading gives NULL if there is none, on any thread.
nook_chunk *load_chunk(const char *folder, const nook_world *world, nook_chunk_key key);
void save_chunk(const char *folder, nook_world *world, nook_chunk_key key);

#endif
