// Coloured lamp light and cells' colours. Each channel must be what the reference makes of white
// light with that channel's levels.
#include <math.h>
#include <nook/point.h>
#include <stdlib.h>

#include "generate.h"
#include "scene.h"
#include "support/allocator.h"
#include "support/random.h"

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

enum { NOOK_IDS = 40 };
static nook_cells volume;
static nook_block blocks[NOOK_IDS], white_blocks[NOOK_IDS];
static uint16_t light[NOOK_REFERENCE_CELLS];
static uint32_t colors[NOOK_CHUNK_CELLS];

// Fills `volume`, `light` and `blocks`, and returns options whose table the caller destroys.
static nook_mesh_options random_case(uint64_t *random, nook_block_table **table) {
    static nook_random_geometry geometry;
    static const nook_ao modes[] = {NOOK_AO_VERTEX, NOOK_AO_VERTEX, NOOK_AO_NONE, NOOK_AO_KERNEL3};
    memset(&volume, 0, sizeof volume);
    const bool whole = random_below(random, 2);
    for (int axis = 0; axis < 3; axis++)
        volume.size[axis] = whole ? 32 : 3 + random_below(random, 30);
    memset(light, 0, sizeof light);
    for (int pair = 0; pair < 2; pair++) {
        nook_random_cells(random, NOOK_IDS, &volume);
        for (int i = 0; i < NOOK_REFERENCE_CELLS; i++)
            light[i] |= (uint16_t)(volume.light[i] << 8 * pair);
    }
    nook_random_blocks(random, 512, blocks, NOOK_IDS);
    for (int i = 0; i < 3 * NOOK_IDS; i++)
        blocks[i / 3].emission_color[i % 3] =
            (uint8_t)(random_below(random, 2) * random_below(random, 256));
    if (!random_below(random, 3)) {
        nook_random_shapes(random, blocks, NOOK_IDS, &geometry);
        volume.shapes = geometry.shapes;
    }
    assert_ok(nook_block_table_create(blocks, NOOK_IDS, NULL, table));
    volume.blocks = blocks;
    nook_mesh_options options = {.blocks = *table, .ao = modes[random_below(random, 4)]};
    options.format = (nook_format)random_below(random, 2);
    options.lighting = random_below(random, 4) ? NOOK_LIGHTING_SMOOTH : NOOK_LIGHTING_FLAT;
    return options;
}

static nook_view view_of_volume(void) {
    nook_view view = nook_view_with_colored_light(nook_view_of_cells(&volume), light);
    memcpy(view.size, volume.size, sizeof view.size);
    return view;
}

static int highest_of(const uint8_t three[3]) {
    return (int)fmax(three[0], fmax(three[1], three[2]));
}

// Makes `volume` white, with one channel's light and lamps.
static void keep_channel(int channel) {
    for (int i = 0; i < NOOK_REFERENCE_CELLS; i++)
        volume.light[i] = (uint8_t)((light[i] & 15) | (light[i] >> 4 * channel & 0xf0));
    for (int id = 0; id < NOOK_IDS; id++) {
        nook_block *block = memcpy(&white_blocks[id], &blocks[id], sizeof *blocks);
        const int top = highest_of(block->emission_color);
        if (block->emission && !block->receives_ao) block->receives_ao = NOOK_NO;
        if (top)
            block->emission =
                (uint8_t)lround(block->emission * block->emission_color[channel] / (double)top);
    }
    volume.blocks = white_blocks;
}

// Checks that the emissive light is the highest channel, and puts one channel in its place.
static void take_channel(const nook_vertex_light *copied, const nook_lamp_light *lamps,
                         int channel) {
    nook_vertex_light *to;
    memcpy(&to, &copied, sizeof(void *)); // A copy's arrays are the test's own.
    for (int i = 0; i < 4; i++) {
        const uint8_t levels[3] = {lamps[i].red, lamps[i].green, lamps[i].blue};
        expect(to[i].emissive == highest_of(levels) && !lamps[i].unused);
        to[i].emissive = levels[channel];
    }
}

static nook_mesh *copy_channel(const nook_mesh *mesh, int channel) {
    nook_mesh *copy;
    assert_ok(nook_mesh_copy(mesh, NULL, &copy));
    for (size_t i = 0; i < copy->quad_count && copy->lamps; i++)
        take_channel(copy->light + 4 * i, copy->lamps + 4 * i, channel);
    for (size_t i = 0; i < copy->shape_count && copy->shape_lamps; i++)
        take_channel(copy->shapes[i].light, copy->shape_lamps + 4 * i, channel);
    return copy;
}

static void check_points(uint64_t *random, const nook_view *view, const nook_mesh_options *options,
                         int channel) {
    for (int tries = 0; tries < 200; tries++) {
        nook_point point = {.face = (nook_face)random_below(random, 6)};
        for (int axis = 0; axis < 3; axis++)
            point.cell[axis] = random_below(random, volume.size[axis]);
        nook_reference_face wanted;
        if (!nook_reference_face_of(&volume, options, point.cell, (int)point.face, &wanted) ||
            blocks[volume.ids[volume_index(point.cell)]].fluid)
            continue;
        point.offset[point.face / 2] = point.face & 1 ? 0 : 1;
        nook_shade shade;
        assert_ok(nook_shade_points(view, &point, 1, options, NULL, &shade));
        assert_float_equal(255 * shade.lamp[channel], (float)wanted.shade[0][NOOK_EMISSIVE], 1e-3f);
        expect(shade.emissive == fmaxf(shade.lamp[0], fmaxf(shade.lamp[1], shade.lamp[2])));
    }
}

// Returns whether the mesh has coloured lamps.
static bool check_channels(void **state, uint64_t *random, const nook_view *view,
                           const nook_mesh_options *options) {
    const nook_mesh mesh = nook_mesh_on_every_set(*state, view, options);
    for (size_t i = 0; i < mesh.quad_count; i++) {
        const nook_drawn_quad quad = nook_drawn_quad_of(&mesh, i);
        nook_reference_face face;
        for (int k = 0; k < 4; k++)
            memcpy(face.shade[k ^ k >> 1], quad.shade[k], sizeof *face.shade);
        expect(nook_reference_diagonal(&face) != 1);
    }
    for (size_t i = 0; i < mesh.shape_count; i++) {
        const nook_shape_corners quad = nook_shape_unpack(&mesh, i);
        for (int k = 0; k < 4; k++)
            expect(quad.light[k].emissive ==
                   highest_of(
                       (uint8_t[]){quad.lamps[k].red, quad.lamps[k].green, quad.lamps[k].blue}));
    }
    for (int channel = 0; channel < 3; channel++) {
        keep_channel(channel);
        nook_mesh *copy = copy_channel(&mesh, channel);
        nook_check_mesh(&volume, options, copy);
        nook_mesh_destroy(copy);
        check_points(random, view, options, channel);
    }
    return mesh.lamps;
}

static void test_each_channel_matches_the_reference(void **state) {
    for (uint64_t seed = 0; seed < NOOK_CASES(36); seed++) {
        uint64_t random = seed << 24;
        nook_block_table *table;
        const nook_mesh_options options = random_case(&random, &table);
        const nook_view view = view_of_volume();
        assert_true(check_channels(state, &random, &view, &options));
        nook_block_table_destroy(table);
    }
}

// White lamps, with a few coloured ones, so that some of a snapshot's parts are white.
static void test_snapshots_of_coloured_worlds_match_the_reference(void **state) {
    int with_lamps = 0, without = 0;
    for (uint64_t seed = 0; seed < 2 + NOOK_CASES(12); seed++) {
        uint64_t random = seed << 16;
        nook_block_table *table;
        nook_mesh_options options = random_case(&random, &table);
        nook_block_table_destroy(table);
        memcpy(volume.size, (int[]){32, 32, 32}, sizeof volume.size);
        for (int id = 0; id < NOOK_IDS; id++) memset(blocks[id].emission_color, 0, 3);
        for (int i = 0; i < NOOK_REFERENCE_CELLS; i++) volume.ids[i] %= NOOK_IDS - 2;
        blocks[NOOK_IDS - 2] = (nook_block){.emission = 15};
        blocks[NOOK_IDS - 1] = (nook_block){.emission = 6, .emission_color = {9, 200, 90}};
        for (int i = 0; i < 20 + (int)seed % 3; i++) {
            int cell[3];
            for (int axis = 0; axis < 3; axis++)
                cell[axis] = (random_below(&random, 12) + 32) % 38 - 3;
            volume.ids[volume_index(cell)] = i < 20 ? NOOK_IDS - 2 : NOOK_IDS - 1;
        }
        for (int id = 0; id < NOOK_IDS; id++)
            if (blocks[id].fluid >= NOOK_IDS - 2) blocks[id].fluid = 0;
        assert_ok(nook_block_table_create(blocks, NOOK_IDS, NULL, &table));
        options.blocks = table;
        nook_world *world = nook_world_of_cells(
            &volume, &(nook_world_options){
                         .halo = 2, .light = true, .colored_light = true, .blocks = table});
        assert_ok(
            nook_world_read_colored_light(world, (nook_box){{-3, -3, -3}, {35, 35, 35}}, light));
        nook_snapshot *snapshot;
        assert_ok(nook_world_snapshot(world, (nook_chunk_key){0, 0, 0}, &snapshot));
        const nook_view view = nook_snapshot_view(snapshot);
        ++*(check_channels(state, &random, &view, &options) ? &with_lamps : &without);
        nook_snapshot_release(snapshot);
        nook_world_destroy(world);
        nook_block_table_destroy(table);
    }
    assert_true(with_lamps && without);
}

static void test_seams_have_each_channel_as_white_light_would_be(void **state) {
    size_t seam_quads = 0;
    for (uint64_t seed = 0; seed < NOOK_CASES(24); seed++) {
        uint64_t random = seed << 20;
        nook_block_table *table, *white_table;
        nook_mesh_options options = random_case(&random, &table);
        options.seam_sides = NOOK_ALL_SIDES;
        options.merge = NOOK_MERGE_NONE;
        options.format = NOOK_FORMAT_RECORDS;
        const int channel = random_below(&random, 3);
        nook_view view = view_of_volume();
        const nook_mesh colored = nook_mesh_on_every_set(*state, &view, &options);
        nook_mesh *copy = copy_channel(&colored, channel);
        keep_channel(channel);
        assert_ok(nook_block_table_create(white_blocks, NOOK_IDS, NULL, &white_table));
        options.blocks = white_table;
        view = nook_view_of_cells(&volume);
        memcpy(view.size, volume.size, sizeof view.size);
        const nook_mesh white = nook_mesh_on_every_set(*state, &view, &options);
        assert_null(white.lamps);
        assert_int_equal(white.quad_count, copy->quad_count);
        assert_memory_equal(white.light, copy->light, white.light_output_size);
        seam_quads += white.quad_count - white.seams[0].first;
        nook_mesh_destroy(copy);
        nook_block_table_destroy(table);
        nook_block_table_destroy(white_table);
    }
    assert_true(seam_quads > 0);
}

static void test_modes_without_colour_refuse_it_unless_lamps_are_white(void **state) {
    for (uint64_t seed = 0; seed < NOOK_CASES(24); seed++) {
        uint64_t random = seed << 28;
        nook_block_table *table;
        nook_mesh_options options = random_case(&random, &table);
        options.format = NOOK_FORMAT_RECORDS;
        options.ao = (nook_ao)(seed % NOOK_AO_COUNT);
        options.atlas_height = 16384;
        const nook_view view = view_of_volume();
        nook_mesh mesh;
        const bool carries = options.ao <= NOOK_AO_NONE || options.ao == NOOK_AO_KERNEL3 ||
                             options.ao == NOOK_AO_KERNEL5;
        assert_int_equal(nook_mesh_chunk(((nook_meshers *)*state)->each[0], &view, &options, &mesh),
                         carries ? NOOK_OK : NOOK_ERROR_NO_COLOR);
        options.white_lamps = true;
        for (int i = 0; i < NOOK_REFERENCE_CELLS; i++) {
            uint8_t levels[3];
            for (int channel = 0; channel < 3; channel++)
                levels[channel] = (uint8_t)(light[i] >> 4 * channel & 0xf0);
            volume.light[i] = (uint8_t)((light[i] & 15) | highest_of(levels));
        }
        mesh = nook_mesh_on_every_set(*state, &view, &options);
        assert_null(mesh.lamps);
        nook_check_mesh(&volume, &options, &mesh);
        nook_block_table_destroy(table);
    }
}

static uint32_t color_at(const nook_view *view, const int cell[3]) {
    const char *address = (const char *)view->colors;
    for (int axis = 0; axis < 3; axis++) address += cell[axis] * view->color_stride[axis];
    return *(const uint32_t *)address;
}

static void check_colors(const nook_view *view, const nook_mesh *mesh) {
    for (size_t i = 0; i < mesh->quad_count; i++) {
        nook_drawn_quad quad = nook_drawn_quad_of(mesh, i);
        const int face = quad.vertices[0].face;
        quad.min[face / 2] -= !(face & 1);
        quad.max[face / 2] = quad.min[face / 2] + 1;
        for (int z = quad.min[2]; z < quad.max[2]; z++)
            for (int y = quad.min[1]; y < quad.max[1]; y++)
                for (int x = quad.min[0]; x < quad.max[0]; x++)
                    expect(mesh->colors[i] == color_at(view, (int[]){x, y, z}));
    }
    for (size_t i = 0; i < mesh->shape_count; i++) {
        const nook_shape_corners quad = nook_shape_unpack(mesh, i);
        expect(quad.color == color_at(view, (int[]){quad.cell[0], quad.cell[1], quad.cell[2]}));
    }
}

// Boxes of a few colours, in any order of axes. Some axes run backwards or repeat.
static void add_random_colors(uint64_t *random, nook_view *view) {
    const int shift = random_below(random, 5), kinds = 1 + random_below(random, 4);
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++) {
        uint64_t box = (uint64_t)(i & (31 >> shift << shift) * 0x421);
        colors[i] = 0x80000001u << random_below(&box, kinds) * 8;
    }
    view->colors = colors;
    for (int i = 0, first = random_below(random, 2) * random_below(random, 3); i < 3; i++) {
        const int way = random_below(random, 8);
        view->color_stride[(first + i) % 3] = (way > 1 ? 4 : -4 * way) * (1 << 5 * i);
        if (way == 1) view->colors += 31 << 5 * i;
    }
}

static void test_faces_merge_only_where_their_colours_are_equal(void **state) {
    for (uint64_t seed = 0; seed < NOOK_CASES(80); seed++) {
        uint64_t random = seed << 36;
        nook_block_table *table;
        nook_mesh_options options = random_case(&random, &table);
        options.lighting = NOOK_LIGHTING_NONE;
        options.ao = seed % 2 ? options.ao : NOOK_AO_ATLAS;
        options.atlas_height = 16384;
        nook_stored_cells stored;
        nook_store_randomly(&random, &volume, NOOK_IDS, 2, &stored);
        nook_view view = stored.view;
        nook_world *world = NULL;
        nook_snapshot *snapshot = NULL;
        if (volume.size[0] + volume.size[1] + volume.size[2] == 96 && seed % 3 == 0) {
            world = nook_world_of_cells(&volume, &(nook_world_options){.halo = 2});
            assert_ok(nook_world_snapshot(world, (nook_chunk_key){0, 0, 0}, &snapshot));
            view = nook_snapshot_view(snapshot);
        }
        const size_t plain_count = nook_mesh_on_every_set(*state, &view, &options).quad_count;
        view.colors = colors; // With no strides, this is one colour for all.
        assert_int_equal(nook_mesh_on_every_set(*state, &view, &options).quad_count, plain_count);
        add_random_colors(&random, &view);
        nook_mesh mesh = nook_mesh_on_every_set(*state, &view, &options);
        nook_check_mesh(&volume, &options, &mesh);
        options.seam_sides = NOOK_ALL_SIDES;
        mesh = nook_mesh_on_every_set(*state, &view, &options);
        check_colors(&view, &mesh);
        nook_snapshot_release(snapshot);
        nook_world_destroy(world);
        nook_free_stored(&stored);
        nook_block_table_destroy(table);
    }
}

static void test_a_floor_has_a_quad_for_each_patch_of_colour(void **state) {
    clear();
    fill(-1, 32, -1, 0, -1, 32, NOOK_STONE);
    for (int i = 0; i < 32 * 32; i++) colors[i] = (uint32_t)(i % 32 / 8 + 4 * (i / 32 / 16));
    nook_view view = nook_view_padded_u16(ids);
    view.colors = colors;
    memcpy(view.color_stride, (ptrdiff_t[]){4, 0, 4 * 32}, sizeof view.color_stride);
    assert_int_equal(nook_mesh_on_every_set(*state, &view, NULL).quad_count, 8);
    nook_mesh mesh;
    for (int i = 0; i < 2; i++) {
        view.color_stride[1] = i ? 6 : (1 << 26) + 4;
        assert_int_equal(nook_mesh_chunk(((nook_meshers *)*state)->each[0], &view, NULL, &mesh),
                         NOOK_ERROR_VIEW_STRIDE);
    }
}

#ifdef __linux__
// Every row has its first five colours at the end of a page, and the rest on one that faults.
static void test_colours_of_cells_without_faces_are_not_read(void **state) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = aligned_alloc(page, 2 * page);
    assert_non_null(pages);
    memset(pages, 7, page);
    assert_int_equal(mprotect(pages + page, page, PROT_NONE), 0);
    clear();
    fill(4, 32, -1, 32, -1, 32, NOOK_STONE);
    nook_view view = nook_view_padded_u16(ids);
    view.colors = (const uint32_t *)(pages + page) - 5;
    view.color_stride[0] = 4;
    const nook_mesh mesh = nook_mesh_on_every_set(*state, &view, NULL);
    assert_int_equal(mesh.quad_count, 1);
    assert_int_equal(mesh.colors[0], 0x07070707);
    assert_int_equal(mprotect(pages + page, page, PROT_READ | PROT_WRITE), 0);
    free(pages);
}
#endif

static void test_each_allocation_for_colour_may_fail(void **state) {
    (void)state;
    const nook_block cross[2] = {[1] = {.shape = NOOK_SHAPE_CROSS}};
    nook_block_table *table;
    assert_ok(nook_block_table_create(cross, 2, NULL, &table));
    fill_checkerboard(1);
    nook_view view = nook_view_with_colored_light(nook_view_padded_u16(ids), light);
    view.colors = colors;
    const nook_mesh_options options = {.blocks = table, .lighting = NOOK_LIGHTING_SMOOTH};
    nook_status status = NOOK_ERROR_MEMORY;
    for (size_t call = 2; status != NOOK_OK; call++) {
        nook_test_heap heap = {.fail_at = call};
        nook_mesher *mesher =
            nook_mesher_create(&(nook_mesher_options){.allocator = nook_test_allocator(&heap)});
        nook_mesh mesh;
        status = nook_mesh_chunk(mesher, &view, &options, &mesh);
        assert_int_equal(status, heap.calls < call ? NOOK_OK : NOOK_ERROR_MEMORY);
        heap.fail_at = 0;
        assert_ok(nook_mesh_chunk(mesher, &view, &options, &mesh));
        assert_true(mesh.shape_count && mesh.shape_lamps && mesh.shape_colors);
        nook_mesher_destroy(mesher);
        assert_int_equal(heap.bytes, 0);
    }
    nook_block_table_destroy(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_channel_matches_the_reference),
        cmocka_unit_test(test_snapshots_of_coloured_worlds_match_the_reference),
        cmocka_unit_test(test_seams_have_each_channel_as_white_light_would_be),
        cmocka_unit_test(test_modes_without_colour_refuse_it_unless_lamps_are_white),
        cmocka_unit_test(test_faces_merge_only_where_their_colours_are_equal),
        cmocka_unit_test(test_a_floor_has_a_quad_for_each_patch_of_colour),
#ifdef __linux__
        cmocka_unit_test(test_colours_of_cells_without_faces_are_not_read),
#endif
        cmocka_unit_test(test_each_allocation_for_colour_may_fail),
    };
    return cmocka_run_group_tests(tests, nook_create_meshers, nook_destroy_meshers);
}
