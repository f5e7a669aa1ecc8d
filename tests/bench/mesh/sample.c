#include "sample.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/scenes.h"

enum { NOOK_WATER = 13, NOOK_LEAVES, NOOK_PLANT, NOOK_LAMP, NOOK_KINDS };
enum { NOOK_SEA_LEVEL = 12, NOOK_ACROSS = 8, NOOK_DEEP = NOOK_SAMPLE_CHUNKS / NOOK_ACROSS };

static nook_block blocks[NOOK_MAX_BLOCKS];

void nook_require(nook_status status) {
    if (status == NOOK_OK) return;
    (void)fprintf(stderr, "benchmark: %s\n", nook_status_string(status));
    exit(1);
}

static nook_block opaque_block(int id) {
    const uint16_t side = (uint16_t)(id % 500), top = (uint16_t)((id + 250) % 500);
    return (nook_block){.textures = NOOK_TEXTURES(top, side, 2)};
}

static nook_block_table *make_table(int id_count) {
    nook_block_table *table;
    nook_require(nook_block_table_create(blocks, (size_t)id_count, NULL, &table));
    return table;
}

nook_block_table *nook_opaque_table(int id_count) {
    for (int id = 1; id < id_count; id++) blocks[id] = opaque_block(id);
    return make_table(id_count);
}

// Id `i` is of kind `i % NOOK_KINDS`.
static nook_block_table *scenery_table(int id_count) {
    for (int id = 1; id < id_count; id++) {
        const int kind = id % NOOK_KINDS;
        blocks[id] = opaque_block(id);
        if (kind == NOOK_WATER) blocks[id].layer = NOOK_LAYER_TRANSLUCENT;
        if (kind == NOOK_LEAVES) blocks[id].layer = NOOK_LAYER_CUTOUT;
        if (kind == NOOK_PLANT) blocks[id].shape = NOOK_SHAPE_MODEL;
        if (kind == NOOK_LAMP) blocks[id].emission = NOOK_MAX_LIGHT;
        blocks[id].absorption = kind == NOOK_WATER || kind == NOOK_LEAVES;
    }
    return make_table(id_count);
}

// Spreads the kinds over the whole table.
static uint16_t id_of_kind(int kind, int id_count) {
    const int copies = id_count > NOOK_KINDS ? id_count / NOOK_KINDS : 1;
    return (uint16_t)(kind ? kind + NOOK_KINDS * (kind * 7919 % copies) : 0);
}

// What stands in a cell of air: water low down, a 3x3x3 bush here and there, and on the ground a
// plant in one cell of 12 and a lamp in one of 400.
static int decoration(int scene, uint32_t seed, int x, int y, int z, bool on_ground, bool lit) {
    const uint32_t chance = nook_scene_hash(seed + 9, x, y, z);
    if (lit && on_ground && chance % 400 == 0) return NOOK_LAMP;
    if (y < (scene == NOOK_SCENE_CITY ? 3 : NOOK_SEA_LEVEL)) return NOOK_WATER;
    if (on_ground && chance % 12 == 1) return NOOK_PLANT;
    const uint32_t bush = nook_scene_hash(seed + 10, (x + 96) / 3, (y + 96) / 3, (z + 96) / 3);
    return y < 28 && bush % 100 == 0 ? NOOK_LEAVES : 0;
}

static void write_column(nook_world *world, int scene, uint32_t seed, nook_scenery scenery, int cx,
                         int cz) {
    static uint16_t ids[32][96][32];
    for (int z = 0; z < 32; z++)
        for (int x = 0; x < 32; x++)
            for (int y = -32, below = 0; y < 64; y++) {
                const int world_x = 32 * cx + x, world_z = 32 * cz + z;
                const int ground = nook_scene_voxel(scene, seed, world_x, y, world_z);
                int id = ground;
                if (scenery.id_count && !ground)
                    id = decoration(scene, seed, world_x, y, world_z, below, scenery.lit);
                ids[z][y + 32][x] =
                    scenery.id_count ? id_of_kind(id, scenery.id_count) : (uint16_t)id;
                below = ground;
            }
    const nook_box box = {{32 * cx, -32, 32 * cz}, {32 * cx + 32, 64, 32 * cz + 32}};
    nook_require(nook_world_write(world, box, &ids[0][0][0]));
}

void nook_light_world(nook_world *world) {
    nook_lighter *lighter = nook_lighter_create(NULL);
    nook_require(nook_light_update(lighter, world));
    nook_lighter_destroy(lighter);
}

nook_sample nook_sample_of_scene(int scene, uint32_t seed, nook_scenery scenery) {
    nook_sample sample = {.blocks = scenery.id_count ? scenery_table(scenery.id_count) : NULL};
    const nook_world_options options = {
        .halo = NOOK_MAX_HALO, .light = scenery.lit, .blocks = sample.blocks};
    nook_require(nook_world_create(&options, &sample.world));
    for (int z = -1; z <= NOOK_DEEP; z++)
        for (int x = -1; x <= NOOK_ACROSS; x++)
            write_column(sample.world, scene, seed, scenery, x, z);
    if (scenery.lit) nook_light_world(sample.world);
    for (int i = 0; i < NOOK_SAMPLE_CHUNKS; i++)
        sample.keys[sample.count++] = (nook_chunk_key){i % NOOK_ACROSS, 0, i / NOOK_ACROSS};
    return sample;
}

nook_sample nook_sample_of_world(nook_world *world) {
    nook_sample sample = {.world = world};
    const size_t loaded = nook_world_list_chunks(world, NULL, 0);
    nook_chunk_key *keys = calloc(loaded + 1, sizeof *keys);
    if (!keys) abort();
    nook_world_list_chunks(world, keys, loaded);
    sample.count = loaded < NOOK_SAMPLE_CHUNKS ? loaded : NOOK_SAMPLE_CHUNKS;
    for (size_t i = 0; i < sample.count; i++) sample.keys[i] = keys[i * loaded / sample.count];
    free(keys);
    return sample;
}

void nook_sample_destroy(nook_sample *sample) {
    nook_world_destroy(sample->world);
    nook_block_table_destroy(sample->blocks);
}
