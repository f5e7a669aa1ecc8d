// Endless hills, lakes, trees, plants and far mountains, at any level of detail. The sea's surface
// is at y = 0.
#include <math.h>

#include "sandbox.h"

enum { SEED = 1597 };

uint32_t hash_of(int x, int z) {
    uint32_t bits = (uint32_t)x * 0x9e3779b1u + (uint32_t)z * 0x7feb352du + SEED;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return bits ^ bits >> 16;
}

// From -0.5 to 0.5, with a bump about every 2^scale cells.
static double noise(int x, int z, int scale) {
    const int size = 1 << scale;
    double u = (double)(x & (size - 1)) / size, v = (double)(z & (size - 1)) / size, sum = 0;
    u *= u * (3 - 2 * u);
    v *= v * (3 - 2 * v);
    for (int i = 0; i < 4; i++)
        sum += (i & 1 ? u : 1 - u) * (i & 2 ? v : 1 - v) *
               hash_of((x >> scale) + i % 2, (z >> scale) + i / 2 + 999 * scale);
    return sum / UINT32_MAX - 0.5;
}

// 0 in the village, rising to 1 a little way out.
static double wildness(int x, int z) {
    return fmin(fmax((hypot(x - VILLAGE_X, z - VILLAGE_Z) - VILLAGE_RADIUS) / 20, 0), 1);
}

// They start well away from the origin.
static double mountains(int x, int z) {
    const double share = fmin((hypot(x, z) - 600) / 900, 1);
    if (share <= 0) return 0;
    const double rise = fmax(noise(x, z, 10) + 0.4 * noise(x, z, 8) + 0.08 * noise(x, z, 6), 0);
    return share * 800 * rise * rise;
}

// How high the land may be, so that it slopes into the water in front of the village.
static double bay(int x, int z) {
    const double east = (x - VILLAGE_X) / 50.0, south = (z - VILLAGE_Z - 45) / 36.0;
    const double ashore = sqrt(east * east + south * south) - 1;
    return VILLAGE_Y + 0.5 + (ashore < 0 ? fmax(20 * ashore, -9) : 40 * ashore * (1 + ashore));
}

int ground_height(int x, int z) {
    const double hills =
        mountains(x, z) + 7 + 44 * noise(x, z, 7) + 18 * noise(x, z, 5) + 4 * noise(x, z, 3);
    const double land = hills + (1 - wildness(x, z)) * (VILLAGE_Y + 0.5 - hills);
    return (int)floor(fmin(land, bay(x, z)));
}

static uint16_t ground_at(int y, int height) {
    if (y >= height) return y < 0 ? WATER : 0;
    if (y < height - 3 || height > 26) return STONE;
    return height < 2 ? SAND : y == height - 1 ? GRASS : DIRT;
}

// From the foot of the trunk.
static uint16_t tree_at(int x, int y, int z) {
    if (x == 0 && z == 0 && y < 5) return LOG;
    return x * x + (y - 5) * (y - 5) + z * z <= 7 ? LEAVES : 0;
}

// A coarse cell takes the land in one of its columns, with the ground rounded to whole cells. That
// is the middle one, unless it would miss every tree. Trees are thinned as they grow, so that they
// cover as much.
void generate_terrain(nook_lod_key key, uint16_t *ids) {
    const int width = 1 << key.level, middle = width / 2;
    const nook_cell first = nook_chunk_box(key.chunk).min;
    for (int column = 0; column < 32 * 32; column++) {
        const int x = (first.x + column % 32) * width + (width == 4 ? 0 : middle),
                  z = (first.z + column / 32) * width + (width == 4 ? 0 : middle),
                  height = ground_height(x, z);
        // A plot of 8x8 cells may have a tree in its middle.
        const int tree_x = (x & ~7) + 4, tree_z = (z & ~7) + 4;
        const int foot =
            hash_of(tree_x, tree_z) % (width < 8 ? 7 : 21) ? 0 : ground_height(tree_x, tree_z);
        const bool has_tree = ground_at(foot - 1, foot) == GRASS && wildness(tree_x, tree_z) > 0;
        const uint32_t seed = hash_of(z, x) % 48;
        const uint16_t plant = seed == 0 ? FLOWER : seed < 6 ? TUFT : 0;
        const bool in_village = wildness(x, z) == 0;
        for (int row = 0; row < 32; row++) {
            const int y = (first.y + row) * width + middle;
            uint16_t id = ground_at(y < height && y + width >= height ? height - 1 : y, height);
            if (!id && has_tree && y >= foot && y < foot + 8)
                id = tree_at(x - tree_x, y - foot, z - tree_z);
            if (id == LOG && width > 2) id = LEAVES; // From afar, a tree is its crown.
            if (!id && y == height && !key.level && ground_at(y - 1, height) == GRASS) id = plant;
            if (in_village) id = village_at(x - VILLAGE_X, y - VILLAGE_Y, z - VILLAGE_Z, id);
            ids[column % 32 + 32 * row + 32 * 32 * (column / 32)] = id;
        }
    }
}
