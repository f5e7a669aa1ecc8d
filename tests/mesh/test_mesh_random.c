// Seeded random chunks against the per-cell reference, on every instruction set.
#include "check.h"
#include "generate.h"
#include "support/random.h"
#include "support/scenes.h"
#include "support/test.h"

static nook_cells volume;
static nook_block blocks[NOOK_MAX_BLOCKS];

static void start_volume(int x, int y, int z) {
    memset(&volume, 0, sizeof volume);
    memcpy(volume.size, (int[]){x, y, z}, sizeof volume.size);
}

static void assert_few_enough_quads(size_t quads, size_t classic) {
    assert_in_range(quads, 0, classic + classic * 3 / 100);
}

static void test_padded_chunks_match_the_reference(void **state) {
    const nook_view view = nook_view_of_cells(&volume);
    size_t quads = 0, classic = 0;
    start_volume(32, 32, 32);
    for (uint64_t seed = 0; seed < NOOK_CASES(2000); seed++) {
        uint64_t random = seed;
        nook_random_cells(&random, 512, &volume);
        const nook_mesh_options options = {.ao = seed % 7 ? NOOK_AO_VERTEX : NOOK_AO_NONE,
                                           .merge = seed % 11 ? NOOK_MERGE_ALL : NOOK_MERGE_NONE};
        const nook_mesh mesh = nook_mesh_on_every_set(*state, &view, &options);
        nook_check_mesh(&volume, &options, &mesh);
        if (seed % 10) continue;
        quads += mesh.quad_count;
        classic += nook_reference_greedy_count(&volume, &options);
    }
    assert_few_enough_quads(quads, classic);
}

static void test_scenes_merge_as_well_as_the_classic_scan(void **state) {
    const nook_view view = nook_view_of_cells(&volume);
    start_volume(32, 32, 32);
    for (int scene = 0; scene < NOOK_SCENE_COUNT; scene++)
        for (nook_ao ao = NOOK_AO_VERTEX; ao <= NOOK_AO_NONE; ao++) {
            const nook_mesh_options options = {.ao = ao};
            nook_scene_cells(scene, 5, &volume);
            const nook_mesh mesh = nook_mesh_on_every_set(*state, &view, &options);
            nook_check_mesh(&volume, &options, &mesh);
            assert_few_enough_quads(mesh.quad_count,
                                    nook_reference_greedy_count(&volume, &options));
        }
}

static int random_size(uint64_t *random, int usual) {
    return usual && random_below(random, 8) ? usual : 1 + random_below(random, 32);
}

// Picks the options and the table, which the caller destroys. Returns the limit of the ids.
static int random_options(uint64_t *random, nook_mesh_options *options, nook_block_table **table) {
    *options = (nook_mesh_options){.format = (nook_format)random_below(random, 2)};
    options->ao =
        random_below(random, 3) ? (nook_ao)random_below(random, NOOK_AO_COUNT) : NOOK_AO_VERTEX;
    if (options->ao == NOOK_AO_SHADER) options->format = NOOK_FORMAT_RECORDS;
    options->atlas_width = random_below(random, 2) ? 0 : 33 + random_below(random, 500);
    options->atlas_height = 16384;
    options->merge = random_below(random, 2) ? NOOK_MERGE_ALL : (nook_merge)random_below(random, 3);
    options->lighting = (nook_lighting)random_below(random, 3);
    options->find_connected_sides = !random_below(random, 3);
    const int textures = options->format == NOOK_FORMAT_RECORDS ? 65536 : 512;
    *table = NULL;
    if (!random_below(random, 5)) return random_below(random, 2) ? 256 : textures;
    const int count = random_below(random, 40) ? 2 + random_below(random, 400) : NOOK_MAX_BLOCKS;
    nook_random_blocks(random, textures, blocks, count);
    assert_ok(nook_block_table_create(blocks, (size_t)count, NULL, table));
    options->blocks = *table;
    volume.blocks = blocks;
    return count;
}

static void test_tables_layouts_and_light_match_the_reference(void **state) {
    size_t quads = 0, classic = 0;
    for (uint64_t seed = 0; seed < NOOK_CASES(1200); seed++) {
        uint64_t random = seed << 32;
        const int usual = 16 * random_below(&random, 3);
        const int x = random_size(&random, usual), y = random_size(&random, usual);
        start_volume(x, y, random_size(&random, usual));
        nook_mesh_options options;
        nook_block_table *table;
        const int id_limit = random_options(&random, &options, &table);
        const int halo = nook_ao_halo(options.ao);
        for (int axis = 0; axis < 3; axis++)
            if (volume.size[axis] < halo) volume.size[axis] = halo;
        nook_random_cells(&random, id_limit, &volume);
        if (random_below(&random, 2)) nook_random_neighbours(&random, &volume);
        nook_stored_cells stored;
        nook_store_randomly(&random, &volume, id_limit, halo, &stored);

        const nook_mesh mesh = nook_mesh_on_every_set(*state, &stored.view, &options);
        nook_check_mesh(&volume, &options, &mesh);
        if (seed % 2 && options.ao <= NOOK_AO_NONE) {
            quads += mesh.quad_count;
            classic += nook_reference_greedy_count(&volume, &options);
        }
        nook_free_stored(&stored);
        nook_block_table_destroy(table);
    }
    assert_few_enough_quads(quads, classic);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_padded_chunks_match_the_reference),
        cmocka_unit_test(test_scenes_merge_as_well_as_the_classic_scan),
        cmocka_unit_test(test_tables_layouts_and_light_match_the_reference),
    };
    return cmocka_run_group_tests(tests, nook_create_meshers, nook_destroy_meshers);
}
