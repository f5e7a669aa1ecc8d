// Seams: the quads that close a chunk's sides against another level of detail.
#include "generate.h"
#include "scene.h"
#include "support/allocator.h"
#include "support/random.h"

static nook_cells volume;

// The mask of a cell's sides that hide. An opaque cube, or a missing cell that hides, has bit 6
// too.
static int sides_at(const nook_block_table *table, const int cell[3]) {
    const int part = nook_cells_part(&volume, cell);
    if (volume.absent[part]) return volume.missing[part] == NOOK_MISSING_AIR ? 0 : 127;
    const uint16_t id = volume.ids[volume_index(cell)];
    const nook_block block = nook_block_table_get(table, id);
    const nook_block body = block.fluid ? nook_block_table_get(table, block.fluid) : block;
    const bool cube = body.shape == NOOK_SHAPE_CUBE || body.shape == NOOK_SHAPE_CUBE_AND_MODEL ||
                      (body.shape == NOOK_SHAPE_FLUID && body.level == NOOK_SOURCE_LEVEL);
    if (!id) return 0;
    return cube && body.layer == NOOK_LAYER_OPAQUE ? 127 : block.hiding_sides & NOOK_ALL_SIDES;
}

static bool has_seam(const nook_block_table *table, const int cell[3], int face) {
    int front[3] = {cell[0], cell[1], cell[2]};
    front[face / 2] += face & 1 ? -1 : 1;
    const int own = sides_at(table, cell), ahead = sides_at(table, front);
    return own == 127 ? ahead >> (face ^ 1) & 1 : own && ahead;
}

// The most sun in the open cells that touch the one in front of a face, on both sides of the seam;
// or -1.
static int sun_beside(const nook_block_table *table, const int cell[3], int face) {
    int most = -1;
    for (int i = 0; i < 18; i++) {
        int at[3] = {cell[0], cell[1], cell[2]};
        at[face / 2] += i / 9 * (face & 1 ? -1 : 1);
        at[(face / 2 + 1) % 3] += i % 3 - 1;
        at[(face / 2 + 2) % 3] += i / 3 % 3 - 1;
        const int sun =
            volume.absent[nook_cells_part(&volume, at)] ? 15 : volume.light[volume_index(at)] & 15;
        if (sides_at(table, at) != 127 && sun > most) most = sun;
    }
    return most;
}

// Wherever the AO mode keeps it. It also checks that the quad is open.
static int sun_of(const nook_mesh *mesh, size_t number) {
    if (mesh->volume.words) {
        expect(mesh->records[number] >> 31 & 1);
        return 17 * (int)(mesh->records[number] >> 21 & 15);
    }
    const nook_drawn_quad quad = nook_drawn_quad_of(mesh, number);
    for (int i = 0; i < 4; i++)
        expect(!quad.shade[i][NOOK_OCCLUSION] &&
               quad.shade[i][NOOK_SUN] == quad.shade[0][NOOK_SUN]);
    if (!mesh->atlas.places) return quad.shade[0][NOOK_SUN];
    const uint32_t place = mesh->atlas.places[number];
    const uint8_t *texel =
        mesh->atlas.texels + (size_t)mesh->atlas.channels *
                                 ((place & 0x3fff) + (size_t)mesh->atlas.width * (place >> 14));
    expect(place >> 28 == 0 && texel[0] == 0);
    return mesh->atlas.channels == 4 ? texel[1] : 0;
}

static void check_seam(const nook_mesh_options *options, const nook_mesh *mesh, int face) {
    const int normal = face / 2, u = (normal + 1) % 3, v = (normal + 2) % 3;
    bool covered[32][32] = {{false}};
    int cell[3];
    cell[normal] = face & 1 ? 0 : volume.size[normal] - 1;
    for (size_t i = mesh->seams[face].first, end = i + mesh->seams[face].count; i < end; i++) {
        const nook_drawn_quad quad = nook_drawn_quad_of(mesh, i);
        const int sun = sun_of(mesh, i);
        expect(quad.vertices[0].face == face && quad.min[normal] == cell[normal] + !(face & 1));
        for (int axis = 0; axis < 3; axis++)
            expect(mesh->min[axis] <= quad.min[axis] && quad.max[axis] <= mesh->max[axis]);
        for (cell[u] = quad.min[u]; cell[u] < quad.max[u]; cell[u]++)
            for (cell[v] = quad.min[v]; cell[v] < quad.max[v]; cell[v]++) {
                expect(!covered[cell[u]][cell[v]]);
                covered[cell[u]][cell[v]] = true;
                const nook_block block =
                    nook_block_table_get(options->blocks, volume.ids[volume_index(cell)]);
                expect(block.fluid || quad.vertices[0].texture == block.textures[face]);
                const int beside = sun_beside(options->blocks, cell, face);
                expect(!options->lighting || beside < 0 || sun == 17 * beside);
            }
    }
    for (cell[u] = 0; cell[u] < volume.size[u]; cell[u]++)
        for (cell[v] = 0; cell[v] < volume.size[v]; cell[v]++)
            expect(covered[cell[u]][cell[v]] ==
                   (options->seam_sides >> face & 1 && has_seam(options->blocks, cell, face)));
}

// Seams follow the very quads that the mesh has without them.
static void check_view(void **state, const nook_view *view, nook_mesh_options options) {
    const nook_mesh made = nook_mesh_on_every_set(*state, view, &options);
    nook_mesh *mesh;
    assert_ok(nook_mesh_copy(&made, NULL, &mesh));
    for (int face = 0; face < NOOK_FACE_COUNT; face++) check_seam(&options, mesh, face);
    options.seam_sides = 0;
    const nook_mesh plain = nook_mesh_on_every_set(*state, view, &options);
    size_t count = plain.quad_count;
    for (int face = 0; face < NOOK_FACE_COUNT; count += mesh->seams[face++].count)
        expect(!mesh->seams[face].count || mesh->seams[face].first == count);
    assert_int_equal(mesh->quad_count, count);
    assert_int_equal(mesh->shape_count, plain.shape_count);
    assert_memory_equal(mesh->faces, plain.faces, sizeof plain.faces);
    assert_memory_equal(mesh->connected_sides, plain.connected_sides, NOOK_FACE_COUNT);
    for (size_t i = 0; i < plain.quad_count; i++)
        expect(plain.records ? plain.records[i] == mesh->records[i]
                             : !memcmp(plain.vertices + 4 * i, mesh->vertices + 4 * i, 16));
    nook_mesh_destroy(mesh);
}

static void test_seams_are_the_faces_that_the_halo_hides(void **state) {
    enum { IDS = 60 };
    static nook_block blocks[IDS];
    static nook_random_geometry geometry;
    for (uint64_t seed = 0; seed < NOOK_CASES(400); seed++) {
        uint64_t random = seed << 32;
        memset(&volume, 0, sizeof volume);
        const bool from_world = seed % 2;
        for (int axis = 0; axis < 3; axis++)
            volume.size[axis] = from_world ? 32 : 3 + random_below(&random, 30);
        nook_block_table *table = NULL;
        nook_random_blocks(&random, 512, blocks, IDS);
        if (seed % 3 == 0) nook_random_shapes(&random, blocks, IDS, &geometry);
        if (seed % 5) assert_ok(nook_block_table_create(blocks, IDS, NULL, &table));
        nook_mesh_options options = {table, .find_connected_sides = true, .atlas_height = 16384};
        options.ao = (nook_ao)random_below(&random, NOOK_AO_COUNT);
        options.format = (nook_format)(random_below(&random, 2) || options.ao == NOOK_AO_SHADER);
        options.merge = (nook_merge)random_below(&random, 3);
        options.lighting = (nook_lighting)random_below(&random, 3);
        options.seam_sides = seed % 7 ? NOOK_ALL_SIDES : (uint8_t)random_below(&random, 64);
        nook_random_cells(&random, IDS, &volume);
        if (seed % 4 < 2) nook_random_neighbours(&random, &volume);
        if (from_world) {
            const nook_world_options kind = {.missing = (nook_missing)random_below(&random, 3),
                                             .halo = 3,
                                             .light = true,
                                             .blocks = table};
            nook_world *world = nook_world_of_cells(&volume, &kind);
            nook_snapshot *snapshot;
            assert_ok(nook_world_snapshot(world, (nook_chunk_key){0}, &snapshot));
            const nook_view view = nook_snapshot_view(snapshot);
            check_view(state, &view, options);
            nook_snapshot_release(snapshot);
            nook_world_destroy(world);
        } else {
            nook_stored_cells stored;
            nook_store_randomly(&random, &volume, IDS, 3, &stored);
            check_view(state, &stored.view, options);
            nook_free_stored(&stored);
        }
        nook_block_table_destroy(table);
    }
}

static void test_a_buried_snapshot_has_six_quads_and_six_parts(void **state) {
    nook_world *world;
    nook_snapshot *snapshot;
    assert_ok(nook_world_create(&(nook_world_options){.missing = NOOK_MISSING_UNKNOWN}, &world));
    assert_ok(nook_world_fill(world, nook_chunk_box((nook_chunk_key){0}), NOOK_STONE));
    assert_ok(nook_world_snapshot(world, (nook_chunk_key){0}, &snapshot));
    const nook_view view = nook_snapshot_view(snapshot);
    const nook_mesh mesh =
        nook_mesh_on_every_set(*state, &view, &(nook_mesh_options){.seam_sides = NOOK_ALL_SIDES});
    assert_int_equal(mesh.quad_count, 6);
    assert_int_equal(mesh.layers[NOOK_LAYER_OPAQUE].count, 0);

    nook_triangulator *triangulator = nook_triangulator_create(NULL);
    nook_triangle_mesh triangles;
    assert_ok(nook_triangulate(triangulator, &mesh,
                               &(nook_triangle_options){.origin = {7, 7, 7}, .level = 2},
                               &triangles));
    assert_int_equal(triangles.part_count, 6);
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        assert_int_equal(triangles.parts[face].seam_side, 1 << face);
        assert_int_equal(triangles.parts[face].triangle_count, 2);
        assert_true(triangles.parts[face].positions[face / 2] == (face & 1 ? 7 : 7 + 128));
        const float *uvs = triangles.parts[face].uvs; // Of opposite corners.
        assert_int_equal(abs((int)(uvs[4] - uvs[0])), 128);
    }
    nook_triangulator_destroy(triangulator);
    nook_snapshot_release(snapshot);
    nook_world_destroy(world);
}

static void test_a_seam_has_the_light_above_it_and_none_in_water(void **state) {
    static uint8_t light[sizeof ids / sizeof *ids];
    clear();
    fill(-1, 32, -1, 9, -1, 32, NOOK_STONE);
    fill(-1, 32, 10, 20, -1, 32, NOOK_WATER);
    for (size_t i = 0; i < sizeof light; i++)
        light[i] = ids[i] == NOOK_WATER ? 0x39 : ids[i] ? 0 : 15;
    nook_block_table *table = create_table();
    const nook_view view = nook_view_padded(ids, light, 2, 32, 1);
    const nook_mesh mesh =
        nook_mesh_on_every_set(*state, &view,
                               &(nook_mesh_options){table, .lighting = NOOK_LIGHTING_SMOOTH,
                                                    .seam_sides = NOOK_ALL_SIDES});
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        assert_int_equal(mesh.seams[face].count, face != NOOK_FACE_POS_Y);
        if (face / 2 == 1) continue;
        const nook_drawn_quad quad = nook_drawn_quad_of(&mesh, mesh.seams[face].first);
        assert_int_equal(quad.max[1], 10);
        assert_int_equal(quad.shade[0][NOOK_SUN], 9 * 17);
        assert_int_equal(quad.shade[0][NOOK_EMISSIVE], 3 * 17);
    }
    nook_block_table_destroy(table);
}

static void test_tops_and_sides_take_the_drop_of_their_cell(void **state) {
    clear();
    fill(3, 3, 4, 5, 6, 6, NOOK_WATER);
    put(9, 9, 9, NOOK_STONE);
    nook_view view = nook_view_padded_u16(ids);
    view.drops = (nook_drops){&(nook_drop){3 + 32 * 5 + 1024 * 6, 96}, 1};
    nook_block_table *table = create_table();
    uint64_t records[16];
    nook_mesh_options options = {table, NOOK_FORMAT_RECORDS, .output = {records, sizeof records}};
    nook_mesher *mesher = ((nook_meshers *)*state)->each[0];
    nook_mesh mesh, *copy;
    assert_ok(nook_mesh_chunk(mesher, &view, &options, &mesh));
    assert_ok(nook_mesh_copy(&mesh, NULL, &copy));
    assert_true(mesh.records == records && mesh.quad_count == 16 && copy->drops != mesh.drops);
    for (size_t i = 0; i < 16; i++)
        assert_int_equal(copy->drops[i], nook_drawn_quad_of(copy, i).max[1] == 6 ? 96 : 0);
    options.output.size--;
    assert_int_equal(nook_mesh_chunk(mesher, &view, &options, &mesh), NOOK_ERROR_BUFFER_SIZE);
    assert_int_equal(mesh.output_size, sizeof records);

    nook_test_heap heap = {0};
    mesher = nook_mesher_create(&(nook_mesher_options){nook_test_allocator(&heap), 0});
    heap.fail_at = heap.calls + 1;
    assert_int_equal(nook_mesh_chunk(mesher, &view, NULL, &mesh), NOOK_ERROR_MEMORY);
    assert_ok(nook_mesh_chunk(mesher, &view, NULL, &mesh));
    assert_null(mesh.drops); // With no table, nothing is translucent.
    nook_mesher_destroy(mesher);
    assert_int_equal(heap.bytes, 0);
    nook_mesh_destroy(copy);
    nook_block_table_destroy(table);
}

static void test_errors_count_the_seams(void **state) {
    (void)state;
    fill(-1, 32, -1, 32, -1, 32, NOOK_STONE);
    const nook_view view = nook_view_padded_u16(ids);
    uint32_t vertices[4 * 6];
    nook_mesh_options options = {.output = {vertices, sizeof vertices - 1},
                                 .seam_sides = NOOK_ALL_SIDES};
    nook_mesh mesh;
    nook_test_heap heap = {0};
    nook_mesher *mesher = nook_mesher_create(&(nook_mesher_options){nook_test_allocator(&heap), 0});
    heap.fail_at = heap.calls + 1;
    assert_int_equal(nook_mesh_chunk(mesher, &view, &options, &mesh), NOOK_ERROR_MEMORY);
    assert_int_equal(nook_mesh_chunk(mesher, &view, &options, &mesh), NOOK_ERROR_BUFFER_SIZE);
    assert_int_equal(mesh.output_size, sizeof vertices);
    options.output.size++;
    assert_ok(nook_mesh_chunk(mesher, &view, &options, &mesh));
    put(0, 5, 5, NOOK_MAX_VERTEX_TEXTURE + 1);
    options.output.data = NULL;
    assert_int_equal(nook_mesh_chunk(mesher, &view, &options, &mesh), NOOK_ERROR_TEXTURE_RANGE);
    options.seam_sides++;
    assert_int_equal(nook_mesh_chunk(mesher, &view, &options, &mesh), NOOK_ERROR_VALUE);
    nook_mesher_destroy(mesher);
    assert_int_equal(heap.bytes, 0);
}

static void test_each_quad_has_the_drop_of_its_own_cell(void **state) {
    static uint8_t water[NOOK_CHUNK_CELLS], depths[NOOK_CHUNK_CELLS];
    static nook_drop drops[NOOK_CHUNK_CELLS];
    uint64_t random = 3;
    size_t count = 0;
    for (int cell = 0; cell < NOOK_CHUNK_CELLS; cell++) {
        water[cell] = cell >> 5 & 1; // In every other layer.
        depths[cell] = (uint8_t)(water[cell] && random_below(&random, 3) ? cell % 251 : 0);
        if (depths[cell]) drops[count++] = (nook_drop){(uint16_t)cell, depths[cell]};
    }
    nook_block_table *table;
    const nook_block blocks[2] = {[1] = {.layer = NOOK_LAYER_TRANSLUCENT}};
    assert_ok(nook_block_table_create(blocks, 2, NULL, &table));
    nook_view view = nook_view_dense(water, NULL, 1, 32, NULL);
    view.drops = (nook_drops){drops, count};
    const nook_mesh mesh =
        nook_mesh_on_every_set(*state, &view, &(nook_mesh_options){.blocks = table});
    const nook_range tops = mesh.faces[NOOK_LAYER_TRANSLUCENT][NOOK_FACE_POS_Y];
    assert_int_equal(tops.count, NOOK_CHUNK_CELLS / 2);
    for (size_t i = tops.first; i < tops.first + tops.count; i++) {
        const nook_drawn_quad top = nook_drawn_quad_of(&mesh, i);
        expect(mesh.drops[i] == depths[top.min[0] + 32 * (top.min[1] - 1) + 1024 * top.min[2]]);
    }
    nook_block_table_destroy(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_seams_are_the_faces_that_the_halo_hides),
        cmocka_unit_test(test_a_buried_snapshot_has_six_quads_and_six_parts),
        cmocka_unit_test(test_a_seam_has_the_light_above_it_and_none_in_water),
        cmocka_unit_test(test_tops_and_sides_take_the_drop_of_their_cell),
        cmocka_unit_test(test_errors_count_the_seams),
        cmocka_unit_test(test_each_quad_has_the_drop_of_its_own_cell)};
    return cmocka_run_group_tests(tests, nook_create_meshers, nook_destroy_meshers);
}
