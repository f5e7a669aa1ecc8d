// Seeded random chunks against the per-cell reference, on every instruction set.
#include <stdlib.h>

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
    size_t quads[2][NOOK_SCENE_COUNT] = {{0}}, classic[2][NOOK_SCENE_COUNT] = {{0}};
    for (int scene = 0; scene < NOOK_SCENE_COUNT; scene++) {
        for (uint32_t seed = 1; seed <= (scene <= NOOK_SCENE_CITY ? 6 : 1); seed++) {
            nook_scene_cells(scene, seed, &volume);
            for (nook_ao ao = NOOK_AO_VERTEX; ao <= NOOK_AO_NONE; ao++) {
                const nook_mesh_options options = {.ao = ao};
                const nook_mesh mesh = nook_mesh_on_every_set(*state, &view, &options);
                if (seed == 1) nook_check_mesh(&volume, &options, &mesh);
                quads[ao][scene] += mesh.quad_count;
                classic[ao][scene] += nook_reference_greedy_count(&volume, &options);
            }
        }
        for (int ao = 0; ao < 2; ao++)
            assert_few_enough_quads(quads[ao][scene], classic[ao][scene]);
    }
}

static int random_size(uint64_t *random, int usual) {
    return usual && random_below(random, 8) ? usual : 1 + random_below(random, 32);
}

// Picks the options and the table, which the caller destroys. Returns the limit of the ids.
static int random_options(uint64_t *random, bool with_shapes, nook_mesh_options *options,
                          nook_block_table **table) {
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
    if (!with_shapes && !random_below(random, 5)) return random_below(random, 2) ? 256 : textures;
    const int count =
        with_shapes || random_below(random, 40) ? 2 + random_below(random, 400) : NOOK_MAX_BLOCKS;
    nook_random_blocks(random, textures, blocks, count);
    // Some ids may be past the table, and so all-zero blocks.
    const int known = random_below(random, 4) ? count : 1 + random_below(random, count);
    memset(blocks + known, 0, (size_t)(count - known) * sizeof *blocks);
    if (with_shapes) {
        static nook_random_geometry geometry;
        nook_random_shapes(random, blocks, known, &geometry);
        volume.shapes = geometry.shapes;
    }
    assert_ok(nook_block_table_create(blocks, (size_t)known, NULL, table));
    options->blocks = *table;
    volume.blocks = blocks;
    return count;
}

// Compares the corners of a few faces with the shade of the same points.
static void check_points(uint64_t *random, const nook_view *view,
                         const nook_mesh_options *options) {
    for (int tries = 0; tries < 300; tries++) {
        nook_point point = {.face = (nook_face)random_below(random, 6)};
        for (int axis = 0; axis < 3; axis++)
            point.cell[axis] = random_below(random, volume.size[axis]);
        nook_reference_face wanted;
        if (!nook_reference_face_of(&volume, options, point.cell, (int)point.face, &wanted))
            continue;
        if (volume.blocks && volume.blocks[volume.ids[volume_index(point.cell)]].fluid) continue;
        const int normal = (int)point.face / 2, corner = random_below(random, 4);
        point.offset[normal] = point.face & 1 ? 0 : 1;
        point.offset[(normal + 1) % 3] = (float)(corner & 1);
        point.offset[(normal + 2) % 3] = (float)(corner >> 1);
        nook_shade shade;
        assert_ok(nook_shade_points(view, &point, 1, options, NULL, &shade));
        assert_float_equal(85 * shade.occlusion, (float)wanted.shade[corner][NOOK_OCCLUSION],
                           1e-3f);
        assert_float_equal(255 * shade.sun, (float)wanted.shade[corner][NOOK_SUN], 1e-3f);
        assert_float_equal(255 * shade.emissive, (float)wanted.shade[corner][NOOK_EMISSIVE], 1e-3f);
    }
}

static void test_tables_layouts_and_light_match_the_reference(void **state) {
    size_t quads = 0, classic = 0;
    for (uint64_t seed = 0; seed < NOOK_CASES(1500); seed++) {
        uint64_t random = seed << 32;
        const int usual = 16 * random_below(&random, 3);
        const int x = random_size(&random, usual), y = random_size(&random, usual);
        start_volume(x, y, random_size(&random, usual));
        nook_mesh_options options;
        nook_block_table *table;
        const int id_limit = random_options(&random, seed % 3 == 2, &options, &table);
        const int halo = nook_ao_halo(options.ao);
        for (int axis = 0; axis < 3; axis++)
            if (volume.size[axis] < halo) volume.size[axis] = halo;
        nook_random_cells(&random, id_limit, &volume);
        if (random_below(&random, 2)) nook_random_neighbours(&random, &volume);
        nook_stored_cells stored;
        nook_store_randomly(&random, &volume, id_limit, halo, &stored);

        const nook_mesh mesh = nook_mesh_on_every_set(*state, &stored.view, &options);
        nook_check_mesh(&volume, &options, &mesh);
        if (options.ao <= NOOK_AO_NONE && !options.lighting) {
            quads += mesh.quad_count;
            classic += nook_reference_greedy_count(&volume, &options);
        }
        check_points(&random, &stored.view, &options);
        nook_free_stored(&stored);
        nook_block_table_destroy(table);
    }
    assert_few_enough_quads(quads, classic);
}

// An array with no gaps between its rows is copied as one run. It ends with its last id.
static void test_gapless_arrays_match_the_reference(void **state) {
    enum { NOOK_CELLS = 34 * 34 * 34, NOOK_FIRST = 1 + 34 + 34 * 34 };
    static const struct {
        int bytes, step;
    } kinds[] = {{1, 1}, {1, 2}, {1, 3}, {2, 4}, {4, 4}, {2, 6}, {4, 8}};
    static uint8_t light[NOOK_CELLS];
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
        const int bytes = kinds[kind].bytes, step = kinds[kind].step;
        const size_t last = (NOOK_CELLS - 1) * (size_t)step;
        uint8_t *ids = malloc(last + (size_t)bytes);
        assert_non_null(ids);
        memset(ids, 0xee, last);
        uint64_t random = kind;
        start_volume(32, 32, 32);
        for (int i = 0; i < NOOK_CELLS; i++) {
            const int index = volume_index((int[]){i % 34 - 1, i / 34 % 34 - 1, i / 34 / 34 - 1});
            const uint32_t id = random_below(&random, 4) ? 0 : (uint32_t)random_below(&random, 256);
            volume.ids[index] = (uint16_t)id;
            volume.light[index] = light[i] = (uint8_t)random_below(&random, 256);
            memcpy(ids + i * step, &id, (size_t)bytes);
        }
        nook_view view = nook_view_padded(ids, light, bytes, 32, 1);
        view.ids = ids + NOOK_FIRST * step;
        for (int axis = 0; axis < 3; axis++) view.stride[axis] = view.light_stride[axis] * step;
        const nook_mesh_options options = {.lighting = NOOK_LIGHTING_SMOOTH};
        const nook_mesh mesh = nook_mesh_on_every_set(*state, &view, &options);
        nook_check_mesh(&volume, &options, &mesh);
        free(ids);
    }
}

static nook_world *world_of_volume(const nook_mesh_options *options, nook_missing missing) {
    const nook_world_options settings = {.missing = missing,
                                         .halo = nook_ao_halo(options->ao),
                                         .light = options->lighting,
                                         .blocks = options->blocks};
    return nook_world_of_cells(&volume, &settings);
}

static void check_snapshot(const nook_meshers *meshers, uint64_t *random,
                           const nook_mesh_options *options) {
    nook_world *world = world_of_volume(options, (nook_missing)random_below(random, 3));
    nook_snapshot *snapshot;
    assert_ok(nook_world_snapshot(world, (nook_chunk_key){0, 0, 0}, &snapshot));
    const nook_view view = nook_snapshot_view(snapshot);
    const nook_mesh mesh = nook_mesh_on_every_set(meshers, &view, options);
    nook_check_mesh(&volume, options, &mesh);
    check_points(random, &view, options);
    nook_snapshot_release(snapshot);
    nook_world_destroy(world);
}

static void test_snapshots_match_the_reference(void **state) {
    for (uint64_t seed = 0; seed < NOOK_CASES(300); seed++) {
        uint64_t random = seed << 40;
        start_volume(32, 32, 32);
        nook_mesh_options options;
        nook_block_table *table;
        const int id_limit = random_options(&random, seed % 3 == 2, &options, &table);
        nook_random_cells(&random, id_limit, &volume);
        if (random_below(&random, 2)) nook_random_neighbours(&random, &volume);
        check_snapshot(*state, &random, &options);
        nook_block_table_destroy(table);
    }
}

// Past 256 ids, a snapshot's indices take two bytes. The last chunk has no holes.
static void test_snapshots_of_many_ids_match_the_reference(void **state) {
    static const int counts[] = {256, 257, 3000, NOOK_MAX_BLOCKS};
    uint64_t random = 0;
    for (int id = 0; id < NOOK_MAX_BLOCKS; id++)
        blocks[id] = (nook_block){.textures = NOOK_TEXTURES((uint16_t)(id / 2), 7, (uint16_t)id)};
    nook_block_table *table;
    assert_ok(nook_block_table_create(blocks, NOOK_MAX_BLOCKS, NULL, &table));
    for (int i = 0; i < 9; i++) {
        start_volume(32, 32, 32);
        volume.blocks = i % 2 ? NULL : blocks;
        for (int cell = 0; cell < NOOK_REFERENCE_CELLS; cell++) {
            const bool hole = i < 8 && !random_below(&random, 100);
            volume.ids[cell] =
                (uint16_t)(hole ? 0 : 1 + random_below(&random, counts[i / 2 % 4] - 1));
        }
        const nook_mesh_options options = {.blocks = i % 2 ? NULL : table,
                                           .format = NOOK_FORMAT_RECORDS};
        check_snapshot(*state, &random, &options);
    }
    nook_block_table_destroy(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_padded_chunks_match_the_reference),
        cmocka_unit_test(test_scenes_merge_as_well_as_the_classic_scan),
        cmocka_unit_test(test_tables_layouts_and_light_match_the_reference),
        cmocka_unit_test(test_gapless_arrays_match_the_reference),
        cmocka_unit_test(test_snapshots_match_the_reference),
        cmocka_unit_test(test_snapshots_of_many_ids_match_the_reference),
    };
    return cmocka_run_group_tests(tests, nook_create_meshers, nook_destroy_meshers);
}
