// Writes the scene that run.sh shows: an island with a temple, a lighthouse and trees, as a .vox.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 72, HEIGHT = 48, SEA = 6, PLATEAU = 14 };
enum { AIR, ROCK, SOIL, SAND, GRASS, MARBLE, TILE, WOOD, LEAF, BLOSSOM, WATER, LAMP, KINDS };

static const uint32_t colors[KINDS] = {
    [ROCK] = 0x8d8a94,    [SOIL] = 0x9c7654,  [SAND] = 0xeedca8, [GRASS] = 0x8cc063,
    [MARBLE] = 0xf6f1e7,  [TILE] = 0xd9644a,  [WOOD] = 0x96683f, [LEAF] = 0x4f9a5a,
    [BLOSSOM] = 0xf5b3c5, [WATER] = 0x1ba3dc, [LAMP] = 0xffd873};

static uint8_t cells[SIDE][HEIGHT][SIDE];

// Both ends are included.
static void box(int x0, int y0, int z0, int x1, int y1, int z1, uint8_t kind) {
    for (int x = x0; x <= x1; x++)
        for (int y = y0; y <= y1; y++)
            for (int z = z0; z <= z1; z++) cells[x][y][z] = kind;
}

static void disc(int x, int y, int z, double radius, uint8_t kind) {
    const int reach = (int)radius;
    for (int dx = -reach; dx <= reach; dx++)
        for (int dz = -reach; dz <= reach; dz++)
            if (hypot(dx, dz) <= radius) cells[x + dx][y][z + dz] = kind;
}

static int ground_level(int x, int z) {
    const double ripple = 1.8 * sin(x * 0.23 + 1) * cos(z * 0.19) + 0.9 * sin(x * 0.11 + z * 0.37);
    const double hill = 21 - 0.56 * hypot(x - 29, z - 29), islet = 13 - hypot(x - 59, z - 17);
    return (int)fmax(2, fmin(PLATEAU, fmax(hill, fmin(islet, 8)) + ripple));
}

static void land(void) {
    for (int x = 0; x < SIDE; x++)
        for (int z = 0; z < SIDE; z++) {
            const int level = ground_level(x, z), beach = level <= SEA + 1;
            box(x, 0, z, x, SEA, z, WATER);
            box(x, 0, z, x, level, z, ROCK);
            box(x, level - 1, z, x, level, z, beach ? SAND : SOIL);
            if (!beach) cells[x][level][z] = GRASS;
        }
}

static void temple(int x, int z) {
    const int floor = PLATEAU + 2, eaves = floor + 9;
    box(x - 10, SEA, z - 10, x + 10, floor - 1, z + 10, MARBLE);
    box(x - 9, floor, z - 9, x + 9, floor, z + 9, MARBLE);
    for (int dx = -8; dx <= 8; dx += 4)
        for (int dz = -8; dz <= 8; dz += 4)
            if (abs(dx) == 8 || abs(dz) == 8)
                box(x + dx, floor, z + dz, x + dx, eaves, z + dz, MARBLE);
    box(x - 3, floor, z - 3, x + 3, eaves, z + 3, MARBLE);
    box(x - 1, floor + 1, z - 2, x + 1, floor + 5, z + 3, AIR);
    cells[x][floor + 1][z + 1] = LAMP;
    box(x - 8, eaves, z - 8, x + 8, eaves, z + 8, MARBLE);
    for (int step = 0; step < 5; step++) {
        const int half = 9 - 2 * step, y = eaves + 1 + step;
        box(x - half, y, z - 9, x + half, y, z + 9, TILE);
        box(x - half + 2, y, z + 9, x + half - 2, y, z + 9, AIR);
        box(x - half + 2, y, z + 8, x + half - 2, y, z + 8, MARBLE);
    }
    for (int step = 0; floor - 2 - step > SEA; step++) {
        const int y = floor - 2 - step, near = z + 11 + 2 * step;
        box(x - 3, 2, near, x + 3, y + 1, near + 1, MARBLE);
        box(x - 2, y + 1, near, x + 2, HEIGHT - 1, near + 1, AIR);
    }
}

static void jetty(int x, int from, int to) {
    box(x - 2, SEA + 1, from, x + 2, SEA + 1, to, WOOD);
    for (int z = to; z > from; z -= 6)
        for (int dx = -2; dx <= 2; dx += 4) {
            box(x + dx, 2, z, x + dx, SEA + 3, z, WOOD);
            cells[x + dx][SEA + 4][z] = LAMP;
        }
}

static void lighthouse(int x, int z) {
    enum { GALLERY = 28 };
    for (int y = SEA; y < GALLERY; y++)
        disc(x, y, z, y < 12 ? 4.3 : 3.3, y / 4 % 2 ? MARBLE : TILE);
    disc(x, GALLERY, z, 4.5, ROCK);
    for (int y = 1; y <= 3; y++) disc(x, GALLERY + y, z, 1.5, LAMP);
    for (int y = 0; y < 4; y++) disc(x, GALLERY + 4 + y, z, 3.3 - y, TILE);
}

static void tree(int x, int z, int radius, uint8_t kind) {
    const int ground = ground_level(x, z), crown = ground + radius + 4;
    box(x, ground, z, x, crown, z, WOOD);
    for (int dy = 1 - radius; dy <= radius; dy++)
        disc(x, crown + dy, z, sqrt(radius * radius + 2 - dy * dy), kind);
}

// Chunks are gathered here, because the file's header gives their total size.
static uint8_t chunks[4 * sizeof cells + 4096], *end = chunks;

static void put_int(size_t value) {
    for (int i = 0; i < 4; i++) *end++ = (uint8_t)(value >> 8 * i);
}

static void put_text(const char *text) {
    while (*text) *end++ = (uint8_t)*text++;
}

static void put_header(const char *id, size_t content_size, size_t children_size) {
    put_text(id);
    put_int(content_size);
    put_int(children_size);
}

// Fills in a size that was left as 0, with the number of `units` from `after` to the end.
static void patch_size(uint8_t *field, const uint8_t *after, size_t unit) {
    uint8_t *const saved = end;
    end = field;
    put_int((size_t)(saved - after) / unit);
    end = saved;
}

static void put_material(size_t kind, const char *type, const char *key, const char *value) {
    put_header("MATL", 0, 0);
    uint8_t *const content = end;
    put_int(kind);
    put_int(2);
    const char *const strings[] = {"_type", type, key, value};
    for (int i = 0; i < 4; i++) {
        put_int(strlen(strings[i]));
        put_text(strings[i]);
    }
    patch_size(content - 8, content, 1);
}

// The format has Z up.
static void put_model(void) {
    put_header("SIZE", 12, 0);
    put_int(SIDE);
    put_int(SIDE);
    put_int(HEIGHT);
    put_header("XYZI", 0, 0);
    uint8_t *const content = end;
    put_int(0);
    for (size_t x = 0; x < SIDE; x++)
        for (size_t y = 0; y < HEIGHT; y++)
            for (size_t z = 0; z < SIDE; z++)
                if (cells[x][y][z])
                    put_int(x | (SIDE - 1 - z) << 8 | y << 16 | (size_t)cells[x][y][z] << 24);
    patch_size(content - 8, content, 1);
    patch_size(content, content + 4, 4);
}

static void put_file(void) {
    put_text("VOX ");
    put_int(150);
    put_header("MAIN", 0, 0);
    uint8_t *const children = end;
    put_model();
    put_header("RGBA", 4 * 256, 0);
    for (int kind = 1; kind <= 256; kind++) {
        const uint32_t color = kind < KINDS ? colors[kind] : 0;
        put_int(color >> 16 | (color & 0xff00) | (color & 0xff) << 16 | 0xffu << 24);
    }
    put_material(WATER, "_glass", "_trans", "0.16");
    put_material(LAMP, "_emit", "_emit", "1");
    patch_size(children - 4, children, 1);
}

int main(int argc, char **argv) {
    land();
    temple(28, 26);
    jetty(28, 53, 68);
    lighthouse(59, 17);
    tree(11, 42, 4, BLOSSOM);
    tree(18, 48, 3, LEAF);
    tree(8, 30, 3, LEAF);
    tree(47, 41, 3, BLOSSOM);
    tree(46, 16, 4, LEAF);
    put_file();

    const char *path = argc > 1 ? argv[1] : "island.vox";
    FILE *file = fopen(path, "wb");
    const int written = file && fwrite(chunks, (size_t)(end - chunks), 1, file) == 1;
    if (file && fclose(file) == 0 && written) return 0;
    perror(path);
    return 1;
}
