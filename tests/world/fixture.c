#include "fixture.h"

static const nook_block_box halves[] = {{{0, 0, 0}, {1, .5f, 1}}, {{0, 0, 0}, {.5f, 1, 1}},
                                        {{0, .5f, 0}, {1, 1, 1}}, {{.5f, 0, 0}, {1, 1, 1}},
                                        {{0, 0, 0}, {1, 1, .5f}}, {{0, 0, .5f}, {1, 1, 1}}};
#define HALVES(first, count)                                                                       \
    .shape = NOOK_SHAPE_BOXES, .boxes = halves + (first), .box_count = (count)

const nook_block nook_test_blocks[NOOK_BLOCK_KINDS] = {
    [NOOK_STONE] = {.textures = NOOK_TEXTURE(1)},
    [NOOK_DIRT] = {.textures = NOOK_TEXTURE(2)},
    [NOOK_GLASS] = {.layer = NOOK_LAYER_TRANSLUCENT, .color_absorption = {0, 3, 15}},
    [NOOK_WATER] = {.layer = NOOK_LAYER_TRANSLUCENT,
                    .absorption = 2,
                    .color_absorption = {2, 1, 0}},
    [NOOK_SMOKE] = {.layer = NOOK_LAYER_CUTOUT, .absorption = 15},
    [NOOK_TORCH_15] = {.shape = NOOK_SHAPE_MODEL, .emission = 15},
    [NOOK_TORCH_10] = {.shape = NOOK_SHAPE_MODEL, .emission = 10, .emission_color = {255, 128, 0}},
    [NOOK_TORCH_3] = {.shape = NOOK_SHAPE_MODEL, .emission = 3, .emission_color = {0, 0, 1}},
    [NOOK_GLOWSTONE] = {.emission = 15, .emission_color = {4, 15, 14}},
    [NOOK_LAVA] = {.layer = NOOK_LAYER_TRANSLUCENT,
                   .emission = 12,
                   .absorption = 1,
                   .emission_color = {1, 0, 0}},
    [NOOK_SLAB] = {.shape = NOOK_SHAPE_MODEL, .light_stopping_sides = 1 << NOOK_FACE_NEG_Y},
    [NOOK_STAIRS] = {.shape = NOOK_SHAPE_MODEL,
                     .light_stopping_sides =
                         1 << NOOK_FACE_POS_Y | 1 << NOOK_FACE_POS_X | 1 << NOOK_FACE_NEG_Z,
                     .absorption = 1},
    [NOOK_SPOTLIGHT] = {.shape = NOOK_SHAPE_MODEL,
                        .light_stopping_sides = 1 << NOOK_FACE_NEG_X | 1 << NOOK_FACE_POS_Z,
                        .emission = 14,
                        .emission_color = {0, 200, 200}},
    [NOOK_LOW_HALF] = {HALVES(0, 1)},
    [NOOK_HIGH_HALF] = {HALVES(2, 1)},
    [NOOK_WEST_HALF] = {HALVES(1, 1)},
    [NOOK_EAST_HALF] = {HALVES(3, 1)},
    [NOOK_NORTH_HALF] = {HALVES(4, 1)},
    [NOOK_GLOWING_SOUTH_HALF] = {HALVES(5, 1), .emission = 9},
    [NOOK_LOW_STAIRS] = {HALVES(0, 2)},
    [NOOK_LEAKY_HALF] = {HALVES(0, 1), .light_stopping_sides = NOOK_ONLY_THESE_SIDES},
};

void nook_fixture_open(nook_fixture *fixture, nook_world_options options, size_t kinds) {
    fixture->heap = (nook_test_heap){0};
    assert_ok(nook_block_table_create(nook_test_blocks, kinds, NULL, &fixture->table));
    options.allocator = nook_test_allocator(&fixture->heap);
    options.blocks = fixture->table;
    assert_ok(nook_world_create(&options, &fixture->world));
    fixture->lighter = nook_lighter_create(&(nook_lighter_options){.simd = options.simd});
}

static void run_backwards(void *user, size_t count, nook_task *task, void *context) {
    (void)user;
    while (count--) task(context, count);
}

void nook_fixture_use_tasks(nook_fixture *fixture, nook_simd simd, nook_progress progress) {
    nook_lighter_destroy(fixture->lighter);
    fixture->lighter = nook_lighter_create(&(nook_lighter_options){
        .simd = simd, .tasks = {run_backwards, NULL, 2}, .progress = progress});
}

void nook_fixture_close(nook_fixture *fixture) {
    nook_lighter_destroy(fixture->lighter);
    nook_world_destroy(fixture->world);
    nook_block_table_destroy(fixture->table);
    assert_int_equal(fixture->heap.bytes, 0);
}

uint32_t nook_take_dirty_mask(nook_world *world) {
    uint32_t mask = 0;
    for (nook_chunk_key key; nook_world_take_dirty(world, &key, 1);) {
        assert_true(abs(key.x) <= 1 && abs(key.y) <= 1 && abs(key.z) <= 1);
        assert_false(mask & nook_chunk_mask(key, key));
        mask |= nook_chunk_mask(key, key);
    }
    return mask;
}

uint32_t nook_chunk_mask(nook_chunk_key min, nook_chunk_key max) {
    uint32_t mask = 0;
    for (int z = min.z; z <= max.z; z++)
        for (int y = min.y; y <= max.y; y++)
            for (int x = min.x; x <= max.x; x++) mask |= 1u << NOOK_NEIGHBOUR(x, y, z);
    return mask;
}

uint64_t nook_take_revision(nook_world *world, nook_chunk_key key) {
    nook_snapshot *snapshot;
    assert_ok(nook_world_snapshot(world, key, &snapshot));
    const uint64_t revision = nook_snapshot_revision(snapshot);
    nook_snapshot_release(snapshot);
    return revision;
}

void nook_mark_saved(nook_world *world, nook_chunk_key key) {
    assert_ok(nook_world_mark_saved(world, key, nook_take_revision(world, key)));
}

size_t nook_encode_at(nook_world *world, nook_chunk_key key, uint8_t *bytes) {
    nook_snapshot *snapshot;
    size_t size;
    assert_ok(nook_world_snapshot(world, key, &snapshot));
    assert_ok(
        nook_chunk_encode(nook_snapshot_chunk(snapshot), bytes, NOOK_MAX_ENCODED_SIZE, &size));
    nook_snapshot_release(snapshot);
    return size;
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)bytes + at, sizeof word);
        hash = (hash ^ hash >> 29 ^ word) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    }
    return hash;
}

uint64_t nook_hash_mesh(nook_mesher *mesher, const nook_snapshot *snapshot,
                        const nook_mesh_options *options) {
    const nook_view view = nook_snapshot_view(snapshot);
    nook_mesh mesh;
    assert_ok(nook_mesh_chunk(mesher, &view, options, &mesh));
    uint64_t hash = hash_bytes(0, mesh.vertices, 4 * mesh.quad_count * sizeof *mesh.vertices);
    if (mesh.light) hash = hash_bytes(hash, mesh.light, 4 * mesh.quad_count * sizeof *mesh.light);
    if (mesh.soft_ao) hash = hash_bytes(hash, mesh.soft_ao, 4 * mesh.quad_count);
    for (size_t i = 0; i < mesh.model_count; i++) hash = 67 * hash + mesh.models[i].exposed_sides;
    return hash;
}

uint64_t nook_hash_chunk_mesh(nook_mesher *mesher, nook_world *world, nook_chunk_key key,
                              const nook_mesh_options *options) {
    nook_snapshot *snapshot;
    assert_ok(nook_world_snapshot(world, key, &snapshot));
    const uint64_t hash = nook_hash_mesh(mesher, snapshot, options);
    nook_snapshot_release(snapshot);
    return hash;
}

nook_world *nook_rebuild_world(const nook_world *world, const nook_world_options *options) {
    static uint16_t ids[NOOK_CHUNK_CELLS];
    nook_chunk_key keys[NOOK_NEIGHBOUR_COUNT];
    const size_t count = nook_world_list_chunks(world, keys, NOOK_NEIGHBOUR_COUNT);
    assert_in_range(count, 1, NOOK_NEIGHBOUR_COUNT);
    nook_world *copy;
    assert_ok(nook_world_create(options, &copy));
    for (size_t i = 0; i < count; i++) {
        assert_ok(nook_world_read(world, nook_chunk_box(keys[i]), ids));
        assert_ok(nook_world_write(copy, nook_chunk_box(keys[i]), ids));
    }
    nook_lighter *lighter = nook_lighter_create(NULL);
    if (options && options->light) assert_ok(nook_light_update(lighter, copy));
    nook_lighter_destroy(lighter);
    return copy;
}
