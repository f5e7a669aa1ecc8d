// Every machine and instruction set must give the bytes whose hashes are in hashes.txt. Other
// suites say whether those bytes are right. After a change that is meant to alter them, run
//   cmake --build --preset release --target update_hashes
#include <inttypes.h>
#include <stdio.h>

#include "world/fixture.h"

static FILE *hashes;
static bool writing;
static uint64_t hash;

static void add(const void *bytes, size_t size) {
    for (size_t i = 0; bytes && i < size; i++)
        hash = (hash ^ hash >> 32 ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x9e3779b97f4a7c15) + 1;
}

// Checks, or writes, the hash of what was added since the last call.
static void pin(const char *scene, const char *output) {
    char line[100], pinned[100] = "";
    snprintf(line, sizeof line, "%016" PRIx64 " %s %s\n", hash, scene, output);
    hash = 0;
    if (writing) {
        assert_true(fputs(line, hashes) >= 0);
    } else if (!fgets(pinned, sizeof pinned, hashes) || strcmp(line, pinned) != 0) {
        fail_msg("Got    %sPinned %sIf that is meant, build the target update_hashes.", line,
                 pinned);
    }
}

static nook_mesh add_mesh(nook_mesher *mesher, nook_view view, nook_mesh_options options) {
    nook_mesh mesh;
    assert_ok(nook_mesh_chunk(mesher, &view, &options, &mesh));
    assert_true(mesh.quad_count > 0);
    add(mesh.vertices, 4 * mesh.quad_count * sizeof *mesh.vertices);
    add(mesh.records, mesh.quad_count * sizeof *mesh.records);
    add(mesh.light, 4 * mesh.quad_count * sizeof *mesh.light);
    add(mesh.lamps, 4 * mesh.quad_count * sizeof *mesh.lamps);
    add(mesh.colors, mesh.quad_count * sizeof *mesh.colors);
    add(mesh.soft_ao, 4 * mesh.quad_count);
    add(mesh.atlas.texels,
        (size_t)mesh.atlas.width * (size_t)(mesh.atlas.height * mesh.atlas.channels));
    add(mesh.atlas.places, mesh.quad_count * sizeof *mesh.atlas.places);
    add(mesh.volume.words, (size_t)mesh.volume.height * NOOK_VOLUME_WIDTH * sizeof(uint32_t));
    add(mesh.models, mesh.model_count * sizeof *mesh.models);
    add(mesh.faces, sizeof mesh.faces);
    add(mesh.connected_sides, sizeof mesh.connected_sides);
    return mesh;
}

static void add_triangles(const nook_mesh *mesh) {
    nook_triangulator *triangulator = nook_triangulator_create(NULL);
    nook_triangle_mesh triangles;
    assert_ok(nook_triangulate(triangulator, mesh, NULL, &triangles));
    for (size_t i = 0; i < triangles.part_count; i++) {
        const nook_triangles *part = &triangles.parts[i];
        add(part->indices, 3 * part->triangle_count * sizeof *part->indices);
        add(part->positions, 3 * part->vertex_count * sizeof *part->positions);
        add(part->colors, 4 * part->vertex_count);
    }
    nook_triangulator_destroy(triangulator);
}

static void pin_array(int scene, nook_mesher *mesher) {
    static uint16_t ids[NOOK_PADDED_CELLS];
    nook_scene_fill(ids, scene, 1, 0, 0, 0);
    add_mesh(mesher, nook_view_padded_u16(ids), (nook_mesh_options){0});
    pin(nook_scene_name(scene), "vertices");
}

// Two chunks of the scene, strewn with every kind of block, and lit.
static void build_world(int scene, nook_fixture *fixture) {
    static uint16_t ids[NOOK_CHUNK_CELLS];
    uint64_t random = 0;
    for (nook_chunk_key key = {0, 0, 0}; key.x < 2; key.x++) {
        nook_scene_chunk(ids, scene, key);
        for (int i = 0; i < 300; i++)
            ids[random_below(&random, NOOK_CHUNK_CELLS)] = (uint16_t)(i % NOOK_BLOCK_KINDS);
        for (int i = 0; i < NOOK_CHUNK_CELLS; i++) ids[i] %= NOOK_BLOCK_KINDS;
        assert_ok(nook_world_write(fixture->world, nook_chunk_box(key), ids));
    }
    assert_ok(nook_light_update(fixture->lighter, fixture->world));
}

static void pin_snapshot(int scene, nook_mesher *mesher, nook_view view,
                         const nook_block_table *blocks) {
    nook_mesh_options options = {.blocks = blocks,
                                 .format = NOOK_FORMAT_RECORDS,
                                 .lighting = NOOK_LIGHTING_SMOOTH,
                                 .find_connected_sides = true};
    const nook_mesh mesh = add_mesh(mesher, view, options);
    pin(nook_scene_name(scene), "records");
    if (scene != NOOK_SCENE_HILLS && scene != NOOK_SCENE_CITY) return;

    add_triangles(&mesh);
    pin(nook_scene_name(scene), "triangles");
    for (options.ao = NOOK_AO_NONE; options.ao < NOOK_AO_COUNT; options.ao++) {
        char output[30];
        snprintf(output, sizeof output, "AO mode %d", (int)options.ao);
        add_mesh(mesher, view, options);
        pin(nook_scene_name(scene), output);
    }
}

static void pin_world(int scene, nook_mesher *mesher, const nook_fixture *fixture) {
    static uint8_t bytes[NOOK_MAX_ENCODED_SIZE];
    const nook_chunk_key key = {0, 0, 0};
    assert_ok(nook_world_read_light(fixture->world, nook_chunk_box(key), bytes));
    add(bytes, NOOK_CHUNK_CELLS);
    pin(nook_scene_name(scene), "light");

    nook_snapshot *snapshot;
    size_t size;
    assert_ok(nook_world_snapshot(fixture->world, key, &snapshot));
    assert_ok(nook_chunk_encode(nook_snapshot_chunk(snapshot), bytes, sizeof bytes, &size));
    add(bytes, size);
    pin(nook_scene_name(scene), "encoded");

    pin_snapshot(scene, mesher, nook_snapshot_view(snapshot), fixture->table);
    nook_snapshot_release(snapshot);
}

static void pin_colors(nook_simd simd, nook_mesher *mesher) {
    static uint16_t light[NOOK_CHUNK_CELLS];
    static uint32_t colors[32 * 32];
    const nook_chunk_key key = {0, 0, 0};
    nook_fixture fixture;
    nook_fixture_open(&fixture,
                      (nook_world_options){.simd = simd, .light = true, .colored_light = true},
                      NOOK_BLOCK_KINDS);
    build_world(NOOK_SCENE_HILLS, &fixture);
    assert_ok(nook_world_read_colored_light(fixture.world, nook_chunk_box(key), light));
    add(light, sizeof light);
    pin("colour", "light");

    nook_snapshot *snapshot;
    assert_ok(nook_world_snapshot(fixture.world, key, &snapshot));
    for (int i = 0; i < 32 * 32; i++) colors[i] = nook_scene_hash(1, i % 32 / 3, 0, i / 128);
    nook_view view = nook_snapshot_view(snapshot);
    view.colors = colors;
    memcpy(view.color_stride, (ptrdiff_t[]){4, 0, 4 * 32}, sizeof view.color_stride);
    const nook_mesh mesh =
        add_mesh(mesher, view, (nook_mesh_options){.lighting = NOOK_LIGHTING_SMOOTH});
    assert_true(mesh.lamps && mesh.colors);
    pin("colour", "vertices");
    add_triangles(&mesh);
    pin("colour", "triangles");
    nook_snapshot_release(snapshot);
    nook_fixture_close(&fixture);
}

// A ball with rough ground through it, in integers.
static int16_t sample_at(int x, int y, int z) {
    const int ball = (x - 16) * (x - 16) + (y - 16) * (y - 16) + (z - 16) * (z - 16) - 110;
    const int ground = 20 * (y - 9) + (int)(nook_scene_hash(1, x, y, z) % 32);
    return (int16_t)(ball < ground ? ball : ground);
}

static void pin_surfaces(nook_simd simd) {
    enum { HALO = NOOK_SURFACE_HALO, SIDE = 32 + 2 * HALO };
    static int16_t samples[SIDE * SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE * SIDE; i++)
        samples[i] = sample_at(i % SIDE - HALO, i / SIDE % SIDE - HALO, i / SIDE / SIDE - HALO);
    const nook_field field = nook_field_padded(samples, NOOK_SAMPLE_INT16, 32, HALO);
    nook_surfacer *surfacer = nook_surfacer_create(&(nook_surfacer_options){.simd = simd});
    const nook_surface_options options[] = {
        {.method = NOOK_SURFACE_NETS},
        {.method = NOOK_SURFACE_CUBES, .ao_cones = NOOK_MAX_AO_CONES}};
    for (int i = 0; i < 2; i++) {
        nook_surface_mesh mesh;
        assert_ok(nook_mesh_field(surfacer, &field, &options[i], &mesh));
        add(mesh.vertices, mesh.vertex_count * sizeof *mesh.vertices);
        add(mesh.indices, 3 * mesh.triangle_count * sizeof *mesh.indices);
        pin("ball", i ? "cubes" : "nets");
    }
    nook_surfacer_destroy(surfacer);
}

// A floor under a tilted lid, each on its own half of the map.
static void pin_bake(nook_simd simd) {
    static const float positions[] = {-4, 0,    -4, -4, 0,    4, 4, 0,    4, 4, 0,    -4,
                                      -2, 0.1f, -1, -2, 0.1f, 2, 1, 1.5f, 2, 1, 1.5f, -1};
    static const float uvs[] = {0, 0, 0, 1, 0.45f, 1, 0.45f, 0, 0.55f, 0, 0.55f, 1, 1, 1, 1, 0};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
    const nook_bake_mesh mesh = {.positions = positions,
                                 .uvs = uvs,
                                 .vertex_count = 8,
                                 .indices = indices,
                                 .triangle_count = 4};
    const nook_bake_options options = {
        .width = 48, .directions = 64, .format = NOOK_BAKE_U16, .simd = simd};
    uint16_t map[48 * 48];
    assert_ok(nook_bake_map(&mesh, &options, map, sizeof map, NULL));
    add(map, sizeof map);
    pin("lid", "AO map");
}

static void pin_all(nook_simd simd) {
    print_message("%s\n", nook_simd_name(simd));
    hashes = fopen(NOOK_HASHES, writing ? "wb" : "r");
    assert_non_null(hashes);
    const nook_world_options options = {.simd = simd, .light = true, .halo = NOOK_MAX_HALO};
    nook_mesher *mesher = nook_mesher_create(&(nook_mesher_options){.simd = simd});
    for (int scene = 0; scene < NOOK_SCENE_COUNT; scene++) {
        pin_array(scene, mesher);
        nook_fixture fixture;
        nook_fixture_open(&fixture, options, NOOK_BLOCK_KINDS);
        build_world(scene, &fixture);
        pin_world(scene, mesher, &fixture);
        nook_fixture_close(&fixture);
    }
    pin_colors(simd, mesher);
    nook_mesher_destroy(mesher);
    pin_surfaces(simd);
    pin_bake(simd);
    assert_true(writing || fgetc(hashes) == EOF);
    assert_int_equal(fclose(hashes), 0);
}

static void nook_test_every_set_gives_the_pinned_bytes(void **state) {
    (void)state;
    for (nook_simd simd = NOOK_SIMD_PORTABLE; simd < NOOK_SIMD_COUNT; simd++) {
        if (nook_simd_supported(simd)) pin_all(simd);
        writing = false; // The other sets are checked against what the portable one wrote.
    }
}

int main(int argc, char **argv) {
    writing = argc > 1 && strcmp(argv[1], "--write") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_every_set_gives_the_pinned_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
