// The GPU's meshes against the per-cell reference, and its quad counts against the CPU's.
#include "block/table.h"
#include "fixture.h"
#include "support/random.h"
#include "support/scenes.h"

// Each AO mode and each kind of lighting. A variant takes llvmpipe about a second to compile.
static const nook_gpu_mesher_options variants[] = {
    {.ao = NOOK_AO_VERTEX},
    {.ao = NOOK_AO_VERTEX, .lighting = NOOK_LIGHTING_SMOOTH},
    {.ao = NOOK_AO_NONE, .lighting = NOOK_LIGHTING_FLAT},
    {.ao = NOOK_AO_KERNEL3},
    {.ao = NOOK_AO_KERNEL5, .lighting = NOOK_LIGHTING_SMOOTH}};
enum { NOOK_VARIANTS = sizeof variants / sizeof *variants };

static nook_cells volume;
static nook_block blocks[NOOK_MAX_BLOCKS];

static void assert_few_enough(nook_quad_counts quads) {
    assert_in_range(quads.gpu, 0, quads.cpu + quads.cpu / 20);
}

static bool is_in_xyz_order(const nook_view *view) {
    return view->packed || (labs(view->stride[0]) < labs(view->stride[1]) &&
                            labs(view->stride[1]) < labs(view->stride[2]));
}

static nook_quad_counts check_view(nook_gpu_mesher_options options, const nook_view *view) {
    const nook_chunk_key key = {-3, 1, 7};
    options.chunk_capacity = 1;
    options.quad_capacity = NOOK_MAX_QUADS;
    nook_gpu_mesher *mesher = nook_fixture_mesher(options);
    assert_ok(nook_gpu_upload(mesher, key, view));
    const nook_quad_counts quads = nook_check_gpu_mesh(mesher, options, key, &volume, view);
    // The CPU merges in the order of memory, so in other orders only totals are comparable.
    if (is_in_xyz_order(view)) assert_few_enough(quads);
    nook_gpu_mesher_destroy(mesher);
    return quads;
}

static nook_block_table *use_blocks(int count, nook_gpu_mesher_options *options) {
    nook_block_table *table;
    assert_ok(nook_block_table_create(blocks, (size_t)count, NULL, &table));
    options->blocks = table;
    volume.blocks = blocks;
    return table;
}

// Picks the merging and the table, which the caller destroys. Returns the limit of the ids.
static int random_options(uint64_t *random, nook_gpu_mesher_options *options,
                          nook_block_table **table) {
    options->merge = random_below(random, 2) ? NOOK_MERGE_ALL : (nook_merge)random_below(random, 3);
    *table = NULL;
    if (!random_below(random, 6)) return random_below(random, 2) ? 256 : NOOK_MAX_BLOCKS;
    const int count = random_below(random, 30) ? 2 + random_below(random, 40) : NOOK_MAX_BLOCKS;
    nook_random_blocks(random, 65536, blocks, count);
    *table = use_blocks(count, options);
    return count;
}

static void test_tables_layouts_and_light_match_the_reference(void **state) {
    (void)state;
    nook_quad_counts total = {0, 0};
    for (uint64_t seed = 0; seed < 100; seed++) {
        uint64_t random = seed << 32;
        nook_clear_cells(&volume);
        nook_gpu_mesher_options options = variants[seed % NOOK_VARIANTS];
        const int halo = nook_ao_halo(options.ao);
        for (int axis = 0; axis < 3 && seed % 3; axis++)
            volume.size[axis] = halo + random_below(&random, 33 - halo);
        nook_block_table *table;
        const int id_limit = random_options(&random, &options, &table);
        nook_random_cells(&random, id_limit, &volume);
        if (random_below(&random, 2)) nook_random_neighbours(&random, &volume);
        nook_stored_cells stored;
        nook_store_randomly(&random, &volume, id_limit, halo, &stored);
        const nook_quad_counts quads = check_view(options, &stored.view);
        total = (nook_quad_counts){total.gpu + quads.gpu, total.cpu + quads.cpu};
        nook_free_stored(&stored);
        nook_block_table_destroy(table);
    }
    assert_few_enough(total);
}

// Puts the volume's ids in a world, and that world's light in the volume.
static nook_world *lit_world(const nook_block_table *table, nook_missing missing) {
    const nook_world_options options = {
        .blocks = table, .light = true, .halo = 3, .missing = missing};
    return nook_world_of_cells(&volume, &options);
}

static void test_snapshots_match_the_reference(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 15; seed++) {
        uint64_t random = seed << 40;
        nook_clear_cells(&volume);
        nook_gpu_mesher_options options = variants[seed % NOOK_VARIANTS];
        nook_block_table *table;
        nook_random_cells(&random, random_options(&random, &options, &table), &volume);
        if (random_below(&random, 2)) nook_random_neighbours(&random, &volume);
        nook_world *world = lit_world(table, (nook_missing)(seed % 3));
        nook_snapshot *snapshot;
        assert_ok(nook_world_snapshot(world, (nook_chunk_key){0, 0, 0}, &snapshot));
        const nook_view view = nook_snapshot_view(snapshot);
        check_view(options, &view);
        nook_snapshot_release(snapshot);
        nook_world_destroy(world);
        nook_block_table_destroy(table);
    }
}

static void test_scenes_merge_as_well_as_on_the_cpu(void **state) {
    (void)state;
    for (int scene = 0; scene < NOOK_SCENE_COUNT; scene++) {
        nook_clear_cells(&volume);
        nook_scene_cells(scene, 5, &volume);
        const nook_view view = nook_view_of_cells(&volume);
        const bool dense = scene == NOOK_SCENE_NOISE50 || scene == NOOK_SCENE_CHECKER;
        check_view(variants[0], &view);
        if (!dense) check_view(variants[NOOK_VARIANTS - 1 - scene % 2], &view);
    }
}

// Sums up the look of every unit face, however they were merged.
static uint64_t digest_of(const nook_mesh *mesh) {
    uint64_t digest = 0;
    for (size_t i = 0; i < mesh->quad_count; i++) {
        const nook_quad quad = nook_quad_unpack(mesh->records[i]);
        uint64_t look = (uint64_t)quad.texture << 3 | quad.face;
        for (size_t at = 4 * i; at < 4 * i + 4; at++)
            look = look * 65599 + mesh->soft_ao[at] + ((uint64_t)mesh->light[at].sun << 8);
        digest += (uint64_t)random_below(&look, INT32_MAX) * quad.width * quad.height;
    }
    return digest;
}

// llvmpipe ends a shader's loops after 65,535 turns in all, so this tries the most work there is.
// Leaves that cast AO show every face, with a seam at each; two textures that alternate, but for
// every eighth layer, keep most from merging. The reference would take too long over them.
static void test_the_hardest_chunk_is_whole(void **state) {
    (void)state;
    nook_clear_cells(&volume);
    for (int i = 0; i < NOOK_REFERENCE_CELLS; i++) {
        const int x = i % 38, y = i / 38 % 38, z = i / (38 * 38);
        volume.ids[i] = (uint16_t)(x % 8 && y % 8 && z % 8 ? 1 + (x + y + z) % 2 : 1);
        volume.light[i] = 9;
    }
    for (uint16_t id = 1; id <= 2; id++)
        blocks[id] = (nook_block){NOOK_TEXTURE(id), NOOK_LAYER_CUTOUT, .casts_ao = NOOK_YES};
    nook_gpu_mesher_options options = variants[NOOK_VARIANTS - 1];
    options.chunk_capacity = 1;
    options.quad_capacity = NOOK_MAX_QUADS;
    nook_block_table *table = use_blocks(3, &options);
    nook_gpu_mesher *mesher = nook_fixture_mesher(options);
    const nook_mesh_options same = {table, NOOK_FORMAT_RECORDS, options.ao,
                                    .lighting = options.lighting};
    const nook_view view = nook_view_of_cells(&volume);
    nook_mesh gpu, cpu;
    assert_ok(nook_gpu_upload(mesher, (nook_chunk_key){0, 0, 0}, &view));
    assert_ok(nook_gpu_read_mesh(mesher, (nook_chunk_key){0, 0, 0}, &gpu));
    assert_ok(nook_mesh_chunk(nook_fixture.cpu, &view, &same, &cpu));
    assert_int_equal(nook_count_faces(&gpu), NOOK_MAX_QUADS);
    assert_int_equal(digest_of(&gpu), digest_of(&cpu));
    nook_gpu_mesher_destroy(mesher);
    nook_block_table_destroy(table);
}

// Shapes lie only in the halo, so each chunk is either refused for a thick one or meshed right.
static void test_shapes_in_the_halo_are_refused_or_right(void **state) {
    (void)state;
    static nook_random_geometry geometry;
    enum { COUNT = 24 };
    int refused = 0, meshed = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        uint64_t random = seed << 32;
        nook_gpu_mesher_options options = variants[seed % NOOK_VARIANTS];
        nook_clear_cells(&volume);
        nook_random_blocks(&random, 65536, blocks, COUNT);
        nook_random_shapes(&random, blocks, COUNT, &geometry);
        nook_block_table *table = use_blocks(COUNT, &options);
        volume.shapes = geometry.shapes;
        nook_random_cells(&random, COUNT, &volume);
        bool thick_beside = false;
        for (int i = 0; i < 34 * 34 * 34; i++) {
            const int x = i % 34 - 1, y = i / 34 % 34 - 1, z = i / 34 / 34 - 1;
            uint16_t *id = id_in(&volume, x, y, z);
            const nook_traits traits = traits_of_id(table, *id);
            const bool inside = !((x | y | z) & ~31), thick = has_trait(traits, NOOK_TRAIT_THICK);
            if (has_trait(traits, NOOK_TRAIT_SHAPE) && (inside || (thick && seed % 3))) *id = 0;
            thick_beside |= thick && *id;
        }
        const nook_view view = nook_view_of_cells(&volume);
        options.chunk_capacity = 1;
        nook_gpu_mesher *mesher = nook_fixture_mesher(options);
        const nook_status status = nook_gpu_upload(mesher, (nook_chunk_key){0}, &view);
        if (status == NOOK_OK) {
            nook_check_gpu_mesh(mesher, options, (nook_chunk_key){0}, &volume, &view);
            meshed++;
        } else {
            assert_true(status == NOOK_ERROR_NEEDS_CPU && thick_beside);
            refused++;
        }
        nook_gpu_mesher_destroy(mesher);
        nook_block_table_destroy(table);
    }
    assert_true(refused > 2 && meshed > 40);
}

static void test_a_chunk_with_a_shape_is_refused_by_id(void **state) {
    (void)state;
    const nook_block_box slab = {{0, 0, 0}, {1, .5f, 1}};
    const nook_block_quad quad = {.corners = {{0, 0, 0}, {1, 0, 0}, {1, 1, 1}, {0, 1, 1}}};
    const nook_block kinds[] = {
        [1] = {.shape = NOOK_SHAPE_FLUID, .level = 8, .layer = NOOK_LAYER_TRANSLUCENT},
        {.shape = NOOK_SHAPE_FLUID, .level = 7},
        {.shape = NOOK_SHAPE_CROSS},
        {.shape = NOOK_SHAPE_CROSS, .fluid = 1},
        {.shape = NOOK_SHAPE_BOXES, .boxes = &slab, .box_count = 1},
        {.shape = NOOK_SHAPE_QUADS, .quads = &quad, .quad_count = 1}};
    nook_block_table *table;
    assert_ok(nook_block_table_create(kinds, 7, NULL, &table));
    for (int variant = 0; variant < 4; variant++) {
        nook_gpu_mesher *mesher =
            nook_fixture_mesher((nook_gpu_mesher_options){.blocks = variant & 1 ? table : NULL,
                                                          .chunk_capacity = 1,
                                                          .quad_capacity = variant & 2 ? 64 : 0});
        nook_clear_cells(&volume);
        nook_view view = nook_view_of_cells(&volume);
        view.blocks = table;
        for (uint16_t id = 1; id < 7; id++) {
            *id_in(&volume, 31, 0, 31) = id;
            assert_int_equal(nook_gpu_upload(mesher, (nook_chunk_key){0}, &view),
                             id == 1 ? NOOK_OK : NOOK_ERROR_NEEDS_CPU);
            const char *message = nook_gpu_message(nook_fixture.gpu);
            if (id > 1)
                assert_true(strstr(message, (char[]){'i', 'd', ' ', (char)('0' + id), 0}) &&
                            strstr(message, "CPU mesher"));
            nook_mesh mesh;
            assert_ok(nook_gpu_read_mesh(mesher, (nook_chunk_key){0}, &mesh));
            assert_int_equal(mesh.quad_count, 6);
        }
        nook_gpu_mesher_destroy(mesher);
    }
    nook_block_table_destroy(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_tables_layouts_and_light_match_the_reference),
        cmocka_unit_test(test_snapshots_match_the_reference),
        cmocka_unit_test(test_scenes_merge_as_well_as_on_the_cpu),
        cmocka_unit_test(test_shapes_in_the_halo_are_refused_or_right),
        cmocka_unit_test(test_a_chunk_with_a_shape_is_refused_by_id),
        cmocka_unit_test(test_the_hardest_chunk_is_whole),
    };
    return cmocka_run_group_tests(tests, nook_open_fixture, nook_close_fixture);
}
