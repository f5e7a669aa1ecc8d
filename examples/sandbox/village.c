// A village by a stream. Coordinates are from its middle, and y = 0 is the first cell of air.
#include "sandbox.h"

// Quarter turns of a block that points towards +X.
enum { EAST, NORTH, WEST, SOUTH };

// From the middle of its floor. The ridge runs along z, and the door is at +Z.
static uint16_t house_at(int x, int y, int z) {
    const int across = abs(x), along = abs(z), roof = 6 - across;
    if (y < 0 || y > roof) return 0;
    if (y == roof) return x == 0 ? SLAB : STAIRS + (x < 0 ? EAST : WEST);
    if (x == 0 && z == 4 && y == 3) return WALL_TORCH + SOUTH;
    if (x == 0 && z == -2 && y == 0) return TORCH;
    if (across > 3 || along > 3 || (across < 3 && along < 3)) return 0;
    if (across == 3 && along == 3) return LOG;
    if (x == 0 && z == 3 && y < 2) return 0;
    if (y == 1 && (across == 3 ? along < 2 : across == 2)) return PANE;
    return y == 0 ? STONE : PLASTER;
}

static uint16_t garden_at(int x, int y, int z) {
    if (y == 1 && abs(x) == 3 && abs(z) == 2) return TORCH;
    if (y != 0) return 0;
    return abs(x) == 3 || abs(z) == 2 ? FENCE : x % 2 ? FLOWER : WHEAT;
}

// It rises on the cliff, falls off its edge at z = -12, and runs along +Z into a pond.
static uint16_t stream_at(int y, int z) {
    if (z < -12) return y == 4 ? (uint16_t)(FLOWING + z / -2 - 3) : y < 4 ? STONE : 0;
    if (z == -12) return y == 4 ? FLOWING + 2 : y < 4 ? FLOWING + 6 : 0;
    if (y == 0 && (z == -1 || z == 0)) return SLAB;
    return y == -1 ? (uint16_t)(FLOWING + 6 - (z + 11) / 6) : 0;
}

uint16_t village_at(int x, int y, int z, uint16_t ground) {
    static const int houses[][2] = {{-8, -6}, {9, -7}, {-19, -3}};
    if (y < -2 || y > 6) return ground;
    if (x * x + (z - 9) * (z - 9) < 14) return y == -2 ? SAND : y == -1 ? FLOWING + 4 : 0;
    if ((x == 0 || x == 1) && z > -19 && z < 7) return y == -2 ? SAND : stream_at(y, z);
    const int cliff = z > -13 ? 0 : 9 - (x * x / 3 + (z + 16) * (z + 16)) / 7;
    if (y >= 0 && y < cliff && y < 5) return y == 4 || y == cliff - 1 ? GRASS : STONE;
    for (size_t i = 0; i < sizeof houses / sizeof *houses; i++)
        if (abs(x - houses[i][0]) <= 4 && abs(z - houses[i][1]) <= 4 && y >= 0)
            return house_at(x - houses[i][0], y, z - houses[i][1]);
    if (abs(x + 7) <= 3 && abs(z - 5) <= 2 && y >= 0) return garden_at(x + 7, y, z - 5);
    if ((z == -1 || z == 0) && x > -14 && x < 14) return y == -1 ? SAND : y < 0 ? ground : 0;
    return ground;
}
