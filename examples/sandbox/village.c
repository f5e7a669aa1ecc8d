// A village on a bay. Coordinates are from its middle, and y = 0 is the first cell of air.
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

// From the middle of its floor: a round tower with a gallery, and a lamp behind glass.
static uint16_t lighthouse_at(int x, int y, int z) {
    const int ring = x * x + z * z, square = abs(x) > abs(z) ? abs(x) : abs(z);
    if (y < 8)
        return ring > 5 || (x == 0 && z > 0 && (y < 2 || y == 5)) ? 0 : y / 2 % 2 ? PLASTER : STONE;
    if (y == 8) return square < 3 ? LOG : 0;
    if (y == 9 && square == 2) return FENCE;
    if (y < 11) return square == 0 ? LAMP : square == 1 ? GLASS : 0;
    if (y == 11 && square == 1) return STAIRS + (x ? (x < 0 ? EAST : WEST) : z < 0 ? SOUTH : NORTH);
    return square ? 0 : y == 11 ? LOG : y == 12 ? SLAB : 0;
}

// From the middle of its floor: steps up towards -Z, with a blue and a red lamp at their foot. On
// top stands a white lamp behind green glass.
static uint16_t terrace_at(int x, int y, int z) {
    const int height = z > 1 ? 0 : z > -2 ? 2 - z : 3;
    if (abs(x) == 5 && z == 2 && y >= 0 && y < 2)
        return y == 0 ? FENCE : COLORED_LAMP + (x < 0 ? 2 : 0);
    if (y < height) return y >= 0 && y == height - 1 && z > -2 ? PALE_STAIRS : PLASTER;
    if (abs(x) > 1 || z > -2 || y > 5) return 0;
    if (y == 5 || z == -4) return LOG;
    return x || z == -2 ? GREEN_GLASS : y == 3 ? LAMP : 0;
}

// From its end on land. It runs along +Z, on piles.
static uint16_t pier_at(int x, int y, int z, uint16_t ground) {
    if (x && z % 4 == 3) return y < 0 ? LOG : y == 0 ? FENCE : y == 1 ? TORCH : 0;
    return y >= 0 ? 0 : y == -1 && z > 1 ? SLAB : ground;
}

// It rises on the cliff, falls off its edge at z = -12, runs along +Z and falls into the bay.
static uint16_t stream_at(int y, int z) {
    if (z < -12) return y == 4 ? (uint16_t)(FLOWING + z / -2 - 3) : y < 4 ? STONE : 0;
    if (z == -12) return y == 4 ? FLOWING + 2 : y < -1 ? SAND : y < 4 ? FLOWING + 6 : 0;
    if (y == 0 && (z == -1 || z == 0)) return SLAB;
    if (y == -1 && z <= 7) return (uint16_t)(FLOWING + 6 - (z + 11) / 6);
    if (z < 7) return y < 0 ? SAND : 0;
    return y == -3 ? WATER : y == -2 && z == 7 ? FLOWING + 6 : 0;
}

uint16_t village_at(int x, int y, int z, uint16_t ground) {
    static const int houses[][2] = {{-8, -6}, {9, -7},    {-19, -5}, {20, -9},
                                    {-26, 7}, {-14, -20}, {14, -21}};
    if (abs(x - 8) <= 1 && z >= 8 && z < 20) return pier_at(x - 8, y, z - 8, ground);
    if (y < -3 || y > 12) return ground;
    if ((x == 0 || x == 1) && z > -19 && z < 15) return stream_at(y, z);
    const int cliff = z > -13 ? 0 : 9 - (x * x / 3 + (z + 16) * (z + 16)) / 7;
    if (y >= 0 && y < cliff && y < 5) return y == 4 || y == cliff - 1 ? GRASS : STONE;
    for (size_t i = 0; i < sizeof houses / sizeof *houses; i++)
        if (abs(x - houses[i][0]) <= 4 && abs(z - houses[i][1]) <= 4 && y >= 0)
            return house_at(x - houses[i][0], y, z - houses[i][1]);
    if (abs(x - 21) <= 2 && abs(z - 6) <= 2 && y >= 0) return lighthouse_at(x - 21, y, z - 6);
    if (abs(x + 16) <= 5 && abs(z - 7) <= 4) return terrace_at(x + 16, y, z - 7);
    if (abs(x + 7) <= 3 && abs(z - 5) <= 2 && y >= 0) return garden_at(x + 7, y, z - 5);
    const bool on_path = ((z == -1 || z == 0) && abs(x) < 22) || (x == 8 && z > 0 && z < 8);
    return !on_path || y < -1 ? ground : y == -1 ? SAND : 0;
}
