// Seeded worlds for tests and benchmarks, in integer arithmetic. Each has its interesting part in
// the chunks with 0 <= y < 32.
#ifndef NOOK_TESTS_SCENES_H
#define NOOK_TESTS_SCENES_H

#include <nook/world.h>

enum {
    NOOK_SCENE_HILLS,
    NOOK_SCENE_CAVES,
    NOOK_SCENE_CITY,
    NOOK_SCENE_NOISE50,
    NOOK_SCENE_CHECKER,
    NOOK_SCENE_FLAT,
    NOOK_SCENE_COUNT
};
enum { NOOK_PADDED_CELLS = 34 * 34 * 34 };

const char *nook_scene_name(int scene);
uint32_t nook_scene_hash(uint32_t seed, int x, int y, int z);
uint16_t nook_scene_voxel(int scene, uint32_t seed, int x, int y, int z);

// Fills chunk (cx,cy,cz) and its halo: x fastest, then y, then z.
void nook_scene_fill(uint16_t ids[NOOK_PADDED_CELLS], int scene, uint32_t seed, int cx, int cy,
                     int cz);

void nook_scene_chunk(uint16_t ids[NOOK_CHUNK_CELLS], int scene, nook_chunk_key key);

#endif
