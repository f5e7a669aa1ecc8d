#include "games.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/scenes.h"

// The generated worlds' ids. A kind has all those up to the next.
enum {
    STONE = 1,
    DIRT,
    GRASS,
    SAND,
    TRUNK,
    LEAVES,
    PLANT = LEAVES + 2,
    WATER = PLANT + 3, // The source, and then ever lower levels.
    LAMP = WATER + NOOK_SOURCE_LEVEL,
    GLASS,
    WALL,
    SLAB = WALL + 48,
    STAIRS = SLAB + 32,
    FENCE = STAIRS + 64,
    PANE = FENCE + 8,
    CARPET = PANE + 8,
    ID_COUNT = CARPET + 16
};
enum { MAX_IDS = 1024, MAX_BOXES = 16, SIDE = 192, HEIGHT = 96, LOT = 16, STREET = 30 };

static nook_block blocks[MAX_IDS];
static uint16_t cells[SIDE][HEIGHT][SIDE];

static nook_sample sample_of_cells(size_t id_count, nook_cell size, const uint16_t *ids) {
    nook_sample sample = {0};
    nook_require(nook_block_table_create(blocks, id_count, NULL, &sample.blocks));
    const nook_world_options options = {
        .missing = NOOK_MISSING_UNKNOWN, .light = true, .blocks = sample.blocks};
    nook_require(nook_world_create(&options, &sample.world));
    nook_require(nook_world_write(sample.world, (nook_box){{0, 0, 0}, size}, ids));
    nook_light_world(sample.world);

    nook_mesher *mesher = nook_mesher_create(NULL);
    const size_t loaded = nook_world_list_chunks(sample.world, sample.keys, NOOK_MOST_CHUNKS);
    for (size_t i = 0; i < loaded && i < NOOK_MOST_CHUNKS; i++) {
        nook_snapshot *snapshot;
        nook_mesh mesh;
        nook_require(nook_world_snapshot(sample.world, sample.keys[i], &snapshot));
        const nook_view view = nook_snapshot_view(snapshot);
        nook_require(nook_mesh_chunk(mesher, &view,
                                     &(nook_mesh_options){.format = NOOK_FORMAT_RECORDS}, &mesh));
        if (mesh.quad_count) sample.keys[sample.count++] = sample.keys[i];
        nook_snapshot_release(snapshot);
    }
    nook_mesher_destroy(mesher);
    return sample;
}

nook_sample nook_sample_with_colored_lamps(const nook_sample *plain) {
    static const uint8_t colors[3][3] = {{255, 110, 20}, {40, 255, 90}, {70, 90, 255}};
    static uint16_t ids[NOOK_CHUNK_CELLS];
    nook_sample sample = *plain;
    const size_t count = nook_block_table_count(plain->blocks);
    for (uint16_t id = 0, lamps = 0; id < count; id++) {
        blocks[id] = nook_block_table_get(plain->blocks, id);
        if (blocks[id].emission) memcpy(blocks[id].emission_color, colors[lamps++ % 3], 3);
    }
    nook_require(nook_block_table_create(blocks, count, NULL, &sample.blocks));
    const nook_world_options options = {
        .missing = NOOK_MISSING_UNKNOWN, .blocks = sample.blocks, .colored_light = true};
    nook_require(nook_world_create(&options, &sample.world));
    nook_chunk_key keys[NOOK_MOST_CHUNKS];
    const size_t loaded = nook_world_list_chunks(plain->world, keys, NOOK_MOST_CHUNKS);
    for (size_t i = 0; i < loaded && i < NOOK_MOST_CHUNKS; i++) {
        nook_require(nook_world_read(plain->world, nook_chunk_box(keys[i]), ids));
        nook_require(nook_world_write(sample.world, nook_chunk_box(keys[i]), ids));
    }
    nook_light_world(sample.world);
    return sample;
}

static nook_block generated_block(int id) {
    static const nook_block_box steps[] = {{{0, 0, 0}, {1, 0.5f, 1}}, {{0.5f, 0.5f, 0}, {1, 1, 1}}};
    static const nook_block_box fence[] = {{{0.375f, 0, 0.375f}, {0.625f, 1, 0.625f}},
                                           {{0.625f, 0.375f, 0.4375f}, {1, 0.9375f, 0.5625f}}};
    static const nook_block_box pane[] = {{{0.4375f, 0, 0.4375f}, {0.5625f, 1, 0.5625f}},
                                          {{0.5625f, 0, 0.4375f}, {1, 1, 0.5625f}}};
    static const nook_block_box carpet = {{0, 0, 0}, {1, 0.0625f, 1}};
    const uint16_t texture = (uint16_t)id,
                   top = id == GRASS || id == TRUNK ? texture + 500 : texture;
    nook_block block = {NOOK_TEXTURES(top, texture, texture), .emission = id == LAMP ? 14 : 0};
    if ((id >= LEAVES && id < WATER) || (id >= PANE && id < CARPET))
        block.layer = NOOK_LAYER_CUTOUT;
    if (id >= LEAVES && id < PLANT) block.absorption = 1;
    if (id >= PLANT && id < WATER) block.shape = NOOK_SHAPE_CROSS;
    if (id == GLASS) block.layer = NOOK_LAYER_TRANSLUCENT;
    if (id >= WATER && id < LAMP)
        return (nook_block){NOOK_TEXTURE(WATER), NOOK_LAYER_TRANSLUCENT,        NOOK_SHAPE_FLUID,
                            .hide_group = 1,     .level = (uint8_t)(LAMP - id), .absorption = 1};
    if (id < SLAB) return block;

    block.shape = NOOK_SHAPE_BOXES;
    block.boxes = id < FENCE ? steps : id < PANE ? fence : id < CARPET ? pane : &carpet;
    block.box_count = id >= STAIRS && id < FENCE ? 2 : 1;
    if (id >= FENCE && id < CARPET) {
        block.arms = block.boxes + 1;
        block.arm_count = 1;
        block.connect_group = id < PANE ? 1 : 2;
    }
    if (id < STAIRS) return id % 2 ? nook_block_mirror(block, NOOK_FACE_POS_Y) : block;
    return id < FENCE ? nook_block_turn(block, NOOK_FACE_POS_Y, (id - STAIRS) % 4) : block;
}

static nook_sample sample_of_generated(void) {
    for (int id = 1; id < ID_COUNT; id++) blocks[id] = generated_block(id);
    return sample_of_cells(ID_COUNT, (nook_cell){SIDE, HEIGHT, SIDE}, &cells[0][0][0]);
}

static int pick(uint32_t seed, int x, int y, int z, int limit) {
    return (int)(nook_scene_hash(seed, x, y, z) % (uint32_t)limit);
}

// Smooth noise in 0..limit-1, which changes over `period` cells.
static int hills(uint32_t seed, int x, int z, int period, int limit) {
    int sum = 0;
    for (int i = 0; i < 4; i++)
        sum += pick(seed, x / period + i % 2, 0, z / period + i / 2, limit) *
               (i % 2 ? x % period : period - x % period) *
               (i / 2 ? z % period : period - z % period);
    return sum / (period * period);
}

static void plant_tree(uint32_t seed, int x, int ground, int z) {
    const int top = ground + 5 + pick(seed, x, 1, z, 7), leaves = LEAVES + pick(seed, x, 2, z, 2);
    for (int y = ground + 1; y < top; y++) cells[z][y][x] = TRUNK;
    for (int i = 0; i < 5 * 5 * 4; i++) {
        uint16_t *cell = &cells[z - 2 + i / 5 % 5][top - 2 + i / 25][x - 2 + i % 5];
        if (!*cell && pick(seed + 1, x, i, z, 10) < 6) *cell = (uint16_t)leaves;
    }
}

nook_sample nook_sample_of_forest(uint32_t seed) {
    enum { SEA = 36 };
    memset(cells, 0, sizeof cells);
    for (int z = 0; z < SIDE; z++)
        for (int x = 0; x < SIDE; x++) {
            const int ground = 22 + hills(seed, x, z, 48, 44) + hills(seed + 1, x, z, 8, 5);
            const int ore = WALL + pick(seed, x / 2, 3, z / 2, 6),
                      vein = pick(seed, x / 2, 4, z / 2, 90);
            const int cave = hills(seed + 2, x, z, 12, 24), roof = hills(seed + 3, x, z, 7, 14);
            for (int y = 0; y <= ground; y++)
                if (y <= cave || y > roof)
                    cells[z][y][x] = y < ground - 3  ? STONE
                                     : ground <= SEA ? SAND
                                     : y < ground    ? DIRT
                                                     : GRASS;
            if (vein < ground - 3 && cells[z][vein][x]) cells[z][vein][x] = (uint16_t)ore;
            for (int y = ground + 1; y <= SEA; y++) cells[z][y][x] = WATER;
            if (ground <= SEA) continue;
            const int stream = abs(hills(seed + 4, x, z, 64, 200) - 100),
                      luck = pick(seed, x, 0, z, 100);
            const bool inside = x >= 2 && z >= 2 && x < SIDE - 2 && z < SIDE - 2;
            if (stream < 1)
                cells[z][ground + 1][x] = (uint16_t)(WATER + 1 + (x + z) % 7);
            else if (luck < 13)
                cells[z][ground + 1][x] = (uint16_t)(PLANT + luck % 3);
            else if (luck < 16 && inside)
                plant_tree(seed, x, ground, z);
        }
    return sample_of_generated();
}

// A cell of a lot, from its corner at street level. `style` gives each house its own materials.
static int house_cell(uint32_t style, int x, int y, int z) {
    const int floors = 1 + pick(style, 0, 0, 0, 4), eaves = 5 * floors, storey = y / 5;
    const int from_x = x < LOT - 1 - x ? x : LOT - 1 - x,
              from_z = z < LOT - 1 - z ? z : LOT - 1 - z;
    const int inset = from_x < from_z ? from_x : from_z, luck = pick(style, x, y, z, 100);
    const int turn = from_x < from_z ? (x == from_x ? 0 : 2) : z == from_z ? 3 : 1;
    const int stairs = STAIRS + 4 * pick(style, 1, 0, 0, 16) + turn;
    if (pick(style, 9, 0, 0, 100) < 45)
        return y == 0 && luck < 4 ? SLAB + pick(style, x, 1, z, 128) : 0; // A square.
    if (y == 0 && inset == 1) return SLAB + 2 * pick(style, 2, 0, 0, 16);
    if (y == 0 && inset == 2 && luck < 50)
        return luck < 35 ? FENCE + pick(style, 3, 0, 0, 8) : PLANT;
    if (y >= eaves)
        return inset == 2 + y - eaves && inset < 6 ? stairs
               : y == eaves + 3 && inset > 5       ? SLAB
                                                   : 0;
    if (inset < 3) return 0;
    if (inset == 3 && from_x != from_z && y % 5 == 2 && (x + z) % 3)
        return storey ? PANE + pick(style, 4, 0, 0, 8) : GLASS;
    if (inset == 3) return WALL + pick(style, 5, storey, y % 5 == 4, 48);
    if (y % 5 == 4) return x == 8 && z == 8 ? LAMP : SLAB + 1 + 2 * pick(style, 6, 0, 0, 16);
    if (y % 5 || luck >= 12) return 0;
    return luck < 4 ? stairs : CARPET + pick(style, 7, storey, luck, 16);
}

nook_sample nook_sample_of_town(uint32_t seed) {
    for (int z = 0; z < SIDE; z++)
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < SIDE; x++) {
                const uint32_t style = nook_scene_hash(seed, x / LOT, 0, z / LOT);
                const int paving =
                    pick(seed, x, y, z, 8) ? STONE : WALL + pick(style, 8, x % 3, 0, 48);
                cells[z][y][x] =
                    (uint16_t)(y >= STREET       ? house_cell(style, x % LOT, y - STREET, z % LOT)
                               : y == STREET - 1 ? paving
                                                 : DIRT);
            }
    return sample_of_generated();
}

// `program` prints the file.
static FILE *open_through(const char *program, const char *folder, const char *name,
                          const char *ending) {
    char path[4096], command[64];
    (void)snprintf(path, sizeof path, "%s/%s%s", folder, name, ending);
    (void)snprintf(command, sizeof command, "%s < \"$NOOK_FILE\"", program);
    FILE *file = setenv("NOOK_FILE", path, 1) ? NULL : popen(command, "r");
    if (!file) nook_require(NOOK_ERROR_FILE);
    return file;
}

static uint16_t number(const char *text) { return text ? (uint16_t)strtoul(text, NULL, 10) : 0; }

static nook_block parse_block(char *line, nook_block_box boxes[MAX_BOXES]) {
    enum { ID, NAME, KIND, TEXTURES, EMISSION, LEVEL, BOXES, COUNT, HINT, FILTER, COLUMNS };
    char *column[COLUMNS];
    for (int i = 0; i < COLUMNS; i++)
        if (!(column[i] = strsep(&line, "\t"))) nook_require(NOOK_ERROR_VALUE);
    nook_block block = {.emission = (uint8_t)number(column[EMISSION]),
                        .absorption = number(column[FILTER]) == 1};
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        block.textures[face] =
            column[TEXTURES] ? number(strsep(&column[TEXTURES], ",")) : block.textures[0];
    const char *kind = column[KIND];
    if (!strcmp(kind, "air")) block.shape = NOOK_SHAPE_NONE;
    if (!strcmp(kind, "plant") || !strcmp(kind, "other")) block.shape = NOOK_SHAPE_CROSS;
    if (!strcmp(kind, "cutout") || block.shape == NOOK_SHAPE_CROSS) block.layer = NOOK_LAYER_CUTOUT;
    if (!strcmp(kind, "translucent") || !strcmp(kind, "liquid"))
        block.layer = NOOK_LAYER_TRANSLUCENT;
    if (!strcmp(kind, "liquid")) {
        block.shape = NOOK_SHAPE_FLUID;
        block.level = (uint8_t)number(column[LEVEL]);
        block.hide_group = block.emission ? 2 : 1;
    }
    if (strcmp(kind, "boxes") != 0) return block;

    block.shape = NOOK_SHAPE_BOXES;
    block.boxes = boxes;
    if (strstr(column[NAME], "pane") || strstr(column[NAME], "door"))
        block.layer = NOOK_LAYER_CUTOUT;
    for (; block.box_count < MAX_BOXES && column[BOXES]; block.box_count++) {
        char *text = strsep(&column[BOXES], ";");
        nook_block_box *box = &boxes[block.box_count];
        for (int i = 0; i < 6 && text; i++)
            (i < 3 ? box->min : box->max)[i % 3] = strtof(strsep(&text, ","), NULL) / 16;
    }
    return block;
}

nook_sample nook_sample_of_files(const char *folder, const char *name, nook_cell size) {
    static nook_block_box boxes[MAX_IDS][MAX_BOXES];
    size_t id_count = 0;
    FILE *table = open_through("tail -n +2", folder, name, ".blocks.tsv");
    for (char line[4096]; id_count < MAX_IDS && fgets(line, sizeof line, table); id_count++)
        blocks[id_count] = parse_block(line, boxes[id_count]);

    const size_t count = (size_t)size.x * (size_t)size.y * (size_t)size.z;
    uint16_t *ids = calloc(count, sizeof *ids);
    FILE *packed = open_through("gzip -dc", folder, name, ".ids.gz");
    if (!ids || fread(ids, sizeof *ids, count, packed) != count || pclose(packed) || pclose(table))
        nook_require(NOOK_ERROR_FILE);
    const nook_sample sample = sample_of_cells(id_count, size, ids);
    free(ids);
    return sample;
}
