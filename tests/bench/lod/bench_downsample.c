// Usage: bench_downsample [FOLDER [INSTRUCTION_SET]]
// Times eight chunks to one against the textbook, and measures what each level keeps of the look.
// FOLDER holds worlds.tsv and the worlds that it lists. Without it, two generated ones stand in.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "race.h"
#include "yardstick.h"

enum { LEVELS = 4 };

static nook_downsampler_options chosen;

typedef struct {
    nook_sample sample;
    nook_levels *levels;
    nook_downsampler *downsampler;
    nook_chunk_key parents[NOOK_MOST_CHUNKS]; // Of the sample's chunks, with all eight children.
    size_t parent_count;
} trial;

static nook_chunk_key child_of(nook_chunk_key key, int i) {
    return (nook_chunk_key){2 * key.x + i % 2, 2 * key.y + i / 2 % 2, 2 * key.z + i / 4};
}

// Taking the snapshots, and freeing the chunk, are part of it.
static double downsample_lap(void *context) {
    const trial *t = context;
    const double start = nook_now_us();
    for (size_t parent = 0; parent < t->parent_count; parent++) {
        nook_snapshot *snapshots[8];
        nook_view views[8];
        nook_octants octants = {0};
        for (int i = 0; i < 8; i++) {
            nook_require(nook_world_snapshot(t->sample.world, child_of(t->parents[parent], i),
                                             &snapshots[i]));
            views[i] = nook_snapshot_view(snapshots[i]);
            octants.children[i] = &views[i];
        }
        nook_chunk *chunk;
        nook_require(
            nook_downsample(t->downsampler, &octants, nook_levels_world(t->levels, 1), &chunk));
        nook_chunk_destroy(chunk);
        for (int i = 0; i < 8; i++) nook_snapshot_release(snapshots[i]);
    }
    return (nook_now_us() - start) / (double)t->parent_count;
}

static void find_parents(trial *t) {
    for (size_t i = 0; i < t->sample.count; i++) {
        const nook_chunk_key key = t->sample.keys[i], parent = {key.x / 2, key.y / 2, key.z / 2};
        bool wanted = nook_world_chunk_state(t->sample.world, child_of(parent, 7)).loaded;
        for (size_t j = 0; j < t->parent_count; j++)
            wanted &= memcmp(&t->parents[j], &parent, sizeof parent) != 0;
        if (wanted) t->parents[t->parent_count++] = parent;
    }
}

static size_t count_quads(nook_world *world) {
    static nook_chunk_key keys[NOOK_MOST_CHUNKS];
    nook_mesher *mesher = nook_mesher_create(NULL);
    const nook_mesh_options options = {.format = NOOK_FORMAT_RECORDS,
                                       .lighting = NOOK_LIGHTING_SMOOTH};
    size_t quads = 0;
    for (size_t i = nook_world_list_chunks(world, keys, NOOK_MOST_CHUNKS); i--;) {
        nook_snapshot *snapshot;
        nook_mesh mesh;
        nook_require(nook_world_snapshot(world, keys[i], &snapshot));
        const nook_view view = nook_snapshot_view(snapshot);
        nook_require(nook_mesh_chunk(mesher, &view, &options, &mesh));
        quads += mesh.quad_count + mesh.shape_count;
        nook_snapshot_release(snapshot);
    }
    nook_mesher_destroy(mesher);
    return quads;
}

// What is seen from above, as means over the columns that have it.
typedef struct {
    double ground, leaves, water; // The height of the highest opaque block, and two shares.
} look;

static look look_at(const trial *t, int level, nook_cell size, const nook_block_table *cubes) {
    const nook_world *world = nook_levels_world(t->levels, level);
    const double columns = (size.x >> level) * (size.z >> level);
    look seen = {0};
    for (int x = 0; x < size.x >> level; x++)
        for (int z = 0; z < size.z >> level; z++) {
            bool first = true;
            for (int y = (size.y >> level) - 1; y >= 0; y--) {
                const nook_block block =
                    nook_block_table_get(cubes, nook_world_get(world, (nook_cell){x, y, z}));
                if (block.shape == NOOK_SHAPE_NONE) continue;
                seen.leaves += (first && block.layer == NOOK_LAYER_CUTOUT) / columns;
                seen.water += (first && block.layer == NOOK_LAYER_TRANSLUCENT) / columns;
                first = false;
                if (block.layer != NOOK_LAYER_OPAQUE) continue;
                seen.ground += ((y + 1) << level) / columns;
                break;
            }
        }
    return seen;
}

static void run(const char *name, nook_sample sample, nook_cell size) {
    static trial t;
    t = (trial){.sample = sample};
    nook_block_table *cubes;
    nook_require(nook_block_table_coarsen(sample.blocks, 1, NULL, &cubes));
    nook_require(nook_levels_create(sample.world, LEVELS, &t.levels));
    t.downsampler = nook_downsampler_create(&chosen);
    if (!t.downsampler) nook_require(NOOK_ERROR_MEMORY);
    for (int level = 1; level < LEVELS; level++) { // Air, where the world ends inside a chunk.
        const int side = 32 << level;
        const nook_cell end = {(size.x + side - 1) / side * 32, (size.y + side - 1) / side * 32,
                               (size.z + side - 1) / side * 32};
        nook_require(
            nook_world_fill(nook_levels_world(t.levels, level), (nook_box){{0, 0, 0}, end}, 0));
    }
    nook_require(nook_levels_update(t.levels));
    find_parents(&t);
    nook_runner runners[] = {{"downsample", downsample_lap, &t, 0, 0},
                             {"textbook", nook_textbook_lap, &t.sample, 0, 0}};
    nook_race(runners, 2, 9);
    printf("%-8s %5.1f us, %4.1f times as fast as the textbook's %.0f\n", name, runners[0].time,
           runners[1].ratio, runners[1].time);
    const double quads = (double)count_quads(sample.world);
    const look fine = look_at(&t, 0, size, cubes);
    printf("  level 0: from above %.1f%% is leaves and %.1f%% water\n", 100 * fine.leaves,
           100 * fine.water);
    for (int level = 1; level < LEVELS; level++) {
        const look coarse = look_at(&t, level, size, cubes);
        printf(
            "  level %d: %4.1f%% of the quads; ground %+.1f cells; %.1f%% leaves, %.1f%% water\n",
            level, 100 * (double)count_quads(nook_levels_world(t.levels, level)) / quads,
            coarse.ground - fine.ground, 100 * coarse.leaves, 100 * coarse.water);
    }
    nook_downsampler_destroy(t.downsampler);
    nook_levels_destroy(t.levels);
    nook_block_table_destroy(cubes);
    nook_sample_destroy(&sample);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        run("forest", nook_sample_of_forest(1), (nook_cell){192, 96, 192});
        run("town", nook_sample_of_town(1), (nook_cell){192, 96, 192});
        return 0;
    }
    for (nook_simd simd = 0; argc > 2 && simd < NOOK_SIMD_COUNT; simd++)
        if (!strcmp(argv[2], nook_simd_name(simd))) chosen.simd = simd;
    char line[4096];
    (void)snprintf(line, sizeof line, "%s/worlds.tsv", argv[1]);
    FILE *list = fopen(line, "r");
    if (!list || !fgets(line, sizeof line, list)) nook_require(NOOK_ERROR_FILE);
    while (list && fgets(line, sizeof line, list)) {
        char *rest = line + strcspn(line, "\t");
        *rest++ = 0;
        int32_t size[3];
        for (int axis = 0; axis < 3; axis++) size[axis] = (int32_t)strtol(rest, &rest, 10);
        const nook_cell cells = {size[0], size[1], size[2]};
        run(line, nook_sample_of_files(argv[1], line, cells), cells);
    }
    return list && fclose(list);
}
