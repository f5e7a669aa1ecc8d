#include "scenes.h"

const char *nook_scene_name(int scene) {
    static const char *const names[NOOK_SCENE_COUNT] = {"hills",   "caves",   "city",
                                                        "noise50", "checker", "flat"};
    return names[scene];
}

uint32_t nook_scene_hash(uint32_t seed, int x, int y, int z) {
    uint32_t h = seed * 0x9E3779B1u + (uint32_t)x * 0x85EBCA77u + (uint32_t)y * 0xC2B2AE3Du +
                 (uint32_t)z * 0x27D4EB2Fu;
    h = (h ^ h >> 16) * 0x7FEB352Du;
    h = (h ^ h >> 15) * 0x846CA68Bu;
    return h ^ h >> 16;
}

static int scene_mod(int v, int n) { return (v % n + n) % n; }
static int scene_div(int v, int n) { return (v - scene_mod(v, n)) / n; }

// Smooth value noise in 0..1023, with lattice points `cell` voxels apart.
static int scene_noise(uint32_t seed, int cell, int x, int y, int z) {
    const int p[3] = {x, y, z};
    int base[3];
    int64_t t[3], sum = 0;
    for (int a = 0; a < 3; a++) {
        int64_t f = scene_mod(p[a], cell) * 256 / cell;
        base[a] = scene_div(p[a], cell);
        t[a] = f * f * (768 - 2 * f) >> 16; // smoothstep, 0..256
    }
    for (int c = 0; c < 8; c++) {
        int64_t w = 1;
        for (int a = 0; a < 3; a++) w *= c >> a & 1 ? t[a] : 256 - t[a];
        if (w)
            sum += w * (nook_scene_hash(seed, base[0] + (c & 1), base[1] + (c >> 1 & 1),
                                        base[2] + (c >> 2)) &
                        1023);
    }
    return (int)(sum >> 24);
}

// Grass (1) on dirt (2) on stone (3); the surface lies in 1 <= y < 31.
static uint16_t scene_hills(uint32_t seed, int x, int y, int z) {
    int top = 1 + (20 * scene_noise(seed, 48, x, 0, z) + 8 * scene_noise(seed + 1, 16, x, 0, z) +
                   2 * scene_noise(seed + 2, 6, x, 0, z)) /
                      1024;
    return y > top ? 0 : y == top ? 1 : y > top - 4 ? 2 : 3;
}

// About a third air; three rocks (1..3) in blobs, and 1 voxel in 64 is an ore (4..6).
static uint16_t scene_caves(uint32_t seed, int x, int y, int z) {
    if (3 * scene_noise(seed, 16, x, y, z) + scene_noise(seed + 1, 6, x, y, z) < 1780) return 0;
    uint32_t ore = nook_scene_hash(seed + 2, x, y, z);
    if (ore % 64 == 0) return (uint16_t)(4 + ore / 64 % 3);
    int rock = scene_noise(seed + 3, 20, x, y, z);
    return rock < 380 ? 2 : rock < 660 ? 1 : 3;
}

// Hollow buildings on 24-voxel lots. 1 soil, 2 road, 3 pavement, 4 floor, 5 roof, 6 glass,
// 7 pillar, 8..12 walls. Half of the buildings have open windows.
static uint16_t scene_city(uint32_t seed, int x, int y, int z) {
    int u = scene_mod(x, 24), v = scene_mod(z, 24);
    if (y < 2) return y < 1 ? 1 : u < 4 || v < 4 ? 2 : 3;
    uint32_t lot = nook_scene_hash(seed, scene_div(x, 24), 0, scene_div(z, 24));
    int width = 10 + (int)(lot & 7), depth = 10 + (int)(lot >> 3 & 7),
        height = 5 * (2 + (int)((lot >> 6) % 4));
    u -= 6, v -= 6, y -= 2;
    if (u < 0 || v < 0 || u >= width || v >= depth || y > height) return 0;
    int wall_u = u == 0 || u == width - 1, wall_v = v == 0 || v == depth - 1;
    if (wall_u && wall_v) return 7;
    if (y == height) return 5;
    if (!wall_u && !wall_v) return y % 5 == 0 ? 4 : 0;
    if ((y % 5 == 2 || y % 5 == 3) && (wall_u ? v : u) % 4 >= 2) return lot >> 20 & 1 ? 6 : 0;
    return (uint16_t)(8 + (lot >> 21) % 5);
}

uint16_t nook_scene_voxel(int scene, uint32_t seed, int x, int y, int z) {
    switch (scene) {
    case NOOK_SCENE_HILLS: return scene_hills(seed, x, y, z);
    case NOOK_SCENE_CAVES: return scene_caves(seed, x, y, z);
    case NOOK_SCENE_CITY: return scene_city(seed, x, y, z);
    case NOOK_SCENE_NOISE50: {
        uint32_t h = nook_scene_hash(seed, x, y, z);
        return (uint16_t)(h & 1 ? 1 + (h >> 1 & 3) : 0);
    }
    case NOOK_SCENE_CHECKER: return (uint16_t)scene_mod(x + y + z, 2);
    default: return y > 15 ? 0 : y == 15 ? 1 : y > 11 ? 2 : 3;
    }
}

void nook_scene_fill(uint16_t ids[NOOK_PADDED_CELLS], int scene, uint32_t seed, int cx, int cy,
                     int cz) {
    for (int z = -1; z <= 32; z++)
        for (int y = -1; y <= 32; y++)
            for (int x = -1; x <= 32; x++)
                *ids++ = nook_scene_voxel(scene, seed, cx * 32 + x, cy * 32 + y, cz * 32 + z);
}

void nook_scene_chunk(uint16_t ids[NOOK_CHUNK_CELLS], int scene, nook_chunk_key key) {
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++)
        ids[i] = nook_scene_voxel(scene, 1, 32 * key.x + (i & 31), 32 * key.y + (i >> 5 & 31),
                                  32 * key.z + (i >> 10));
}
