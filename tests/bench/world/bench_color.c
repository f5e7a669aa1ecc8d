// Times coloured light against plain light in the same worlds. An argument names a folder that has
// the world `caves`, as ../mesh/games.h reads it.
#include "../mesh/games.h"
#include "common.h"

enum { NOOK_LAMPS = 64, NOOK_ROUNDS = 15, NOOK_KINDS = 4, NOOK_MOST_IDS = 1024 };

// In the last kind every channel goes about as far as white does, which is the most work.
static const char *const kind_names[NOOK_KINDS] = {"plain", "white", "vivid", "pale"};
static const uint8_t colors[NOOK_KINDS][3][3] = {
    [2] = {{255, 110, 20}, {40, 255, 90}, {70, 90, 255}},
    [3] = {{255, 235, 210}, {210, 255, 235}, {235, 210, 255}}};

typedef struct {
    const nook_world *source;
    nook_block_table *table;
    nook_world_options options;
    nook_world *world;
    nook_lighter *lighter;
    nook_cell lamps[NOOK_LAMPS]; // Empty cells.
    uint16_t lamp_id;
} trial;

static double light_lap(void *context) {
    static nook_chunk_key keys[NOOK_MOST_CHUNKS];
    static uint16_t ids[NOOK_CHUNK_CELLS];
    trial *t = context;
    nook_world_destroy(t->world);
    must(nook_world_create(&t->options, &t->world));
    const size_t count = nook_world_list_chunks(t->source, keys, NOOK_MOST_CHUNKS);
    for (size_t i = 0; i < count; i++) {
        must(nook_world_read(t->source, nook_chunk_box(keys[i]), ids));
        must(nook_world_write(t->world, nook_chunk_box(keys[i]), ids));
    }
    const double start = nook_now_us();
    must(nook_light_update(t->lighter, t->world));
    return (nook_now_us() - start) / (double)count;
}

static double lamp_lap(void *context) {
    trial *t = context;
    const double start = nook_now_us();
    for (int i = 0; i < 2 * NOOK_LAMPS; i++) {
        must(nook_world_set(t->world, t->lamps[i / 2], i % 2 ? 0 : t->lamp_id));
        must(nook_light_update(t->lighter, t->world));
    }
    return (nook_now_us() - start) / (2 * NOOK_LAMPS);
}

static trial prepare(const nook_sample *sample, int kind) {
    static nook_block blocks[NOOK_MOST_IDS];
    trial t = {sample->world, .lighter = nook_lighter_create(NULL)};
    const size_t count = nook_block_table_count(sample->blocks);
    for (uint16_t id = 0, lamps = 0; id < count; id++) {
        blocks[id] = nook_block_table_get(sample->blocks, id);
        if (!blocks[id].emission) continue;
        memcpy(blocks[id].emission_color, colors[kind][lamps++ % 3], 3);
        t.lamp_id = id;
    }
    must(nook_block_table_create(blocks, count, NULL, &t.table));
    t.options = (nook_world_options){
        .missing = NOOK_MISSING_UNKNOWN, .light = true, .blocks = t.table, .colored_light = kind};
    uint64_t seed = 1;
    for (nook_cell *at = t.lamps; at < t.lamps + NOOK_LAMPS;) {
        at->x = random_below(&seed, 192);
        at->y = random_below(&seed, 64);
        at->z = random_below(&seed, 192);
        at += !nook_world_get(t.source, *at);
    }
    return t;
}

static void race(const char *name, nook_sample sample) {
    trial trials[NOOK_KINDS];
    for (int kind = 0; kind < NOOK_KINDS; kind++) trials[kind] = prepare(&sample, kind);
    for (int lamps = 0; lamps < 2; lamps++) {
        nook_runner runners[NOOK_KINDS];
        for (int kind = 0; kind < NOOK_KINDS; kind++)
            runners[kind] =
                (nook_runner){.lap = lamps ? lamp_lap : light_lap, .context = &trials[kind]};
        nook_race(runners, NOOK_KINDS, NOOK_ROUNDS);
        printf("%-10s %-6s %8.1f", name, lamps ? "lamp" : "chunk", runners[0].time);
        for (int kind = 1; kind < NOOK_KINDS; kind++) printf(" %7.2fx", runners[kind].ratio);
        puts("");
    }
    for (trial *t = trials; t < trials + NOOK_KINDS; t++) {
        nook_lighter_destroy(t->lighter);
        nook_world_destroy(t->world);
        nook_block_table_destroy(t->table);
    }
    nook_world_destroy(sample.world);
    nook_block_table_destroy(sample.blocks);
}

// One air cell in 1,024 is one of three lamps, so that colour reaches every chunk.
static nook_sample lamplit_caves(void) {
    enum { NOOK_FIRST_LAMP = 100 };
    static uint16_t ids[192][64][192];
    nook_block blocks[NOOK_FIRST_LAMP + 3] = {0};
    for (int id = NOOK_FIRST_LAMP; id < NOOK_FIRST_LAMP + 3; id++)
        blocks[id] = (nook_block){.shape = NOOK_SHAPE_MODEL, .emission = 15};
    for (int z = 0; z < 192; z++)
        for (int y = 0; y < 64; y++)
            for (int x = 0; x < 192; x++) {
                const uint16_t id = nook_scene_voxel(NOOK_SCENE_CAVES, 1, x, y, z);
                const uint32_t luck = nook_scene_hash(9, x, y, z) % (3 * 1024);
                ids[z][y][x] = !id && luck < 3 ? (uint16_t)(NOOK_FIRST_LAMP + luck) : id;
            }
    nook_sample sample = {0};
    must(nook_block_table_create(blocks, NOOK_FIRST_LAMP + 3, NULL, &sample.blocks));
    must(nook_world_create(NULL, &sample.world));
    must(nook_world_write(sample.world, (nook_box){{0, 0, 0}, {192, 64, 192}}, &ids[0][0][0]));
    return sample;
}

int main(int argc, char **argv) {
    printf("Plain light in us a chunk or lamp, and what coloured light costs against it\n%17s", "");
    for (int kind = 0; kind < NOOK_KINDS; kind++) printf(" %8s", kind_names[kind]);
    puts("");
    race("lamplit", lamplit_caves());
    race("town", nook_sample_of_town(1));
    if (argc > 1) race("caves", nook_sample_of_files(argv[1], "caves", (nook_cell){256, 128, 256}));
    return 0;
}
