// Any series of edits, loads and failed allocations leaves a world equal to a plain array. Its
// snapshots never change, its rays stop at the first block, and whatever it decodes it can encode.
#include "../../src/world/stream.h"
#include "fuzz.h"
#include "world/fixture.h"

// The array covers two chunks each way, from `origin`.
enum { SIDE = 64, CELLS = SIDE * SIDE * SIDE, HELD = 3, MOST_STEPS = 40 };

typedef struct {
    nook_snapshot *snapshot;
    nook_chunk_key key;
    uint32_t hash;
} held_snapshot;

static nook_fixture fixture;
static nook_mesher *mesher;
static nook_mesh_options mesh_options;
static nook_missing missing;
static bool colored;
static nook_cell origin;
static uint16_t model[SIDE][SIDE][SIDE], ids[CELLS];
static held_snapshot held[HELD];
static bool was_unloaded[2][2][2];

static int take_offset(fuzz_input *input) {
    return take(input, 2) ? take(input, SIDE) : 30 + take(input, 4);
}

static nook_cell take_cell(fuzz_input *input) {
    const int x = take_offset(input), y = take_offset(input), z = take_offset(input);
    return (nook_cell){origin.x + x, origin.y + y, origin.z + z};
}

static nook_box take_box(fuzz_input *input) {
    const nook_cell min = take_cell(input);
    if (take_chance(input, 4)) return nook_chunk_box(nook_chunk_key_of(min));
    const int x = take(input, origin.x - min.x + SIDE + 1);
    const int y = take(input, origin.y - min.y + SIDE + 1);
    const int z = take(input, origin.z - min.z + SIDE + 1);
    return (nook_box){min, {min.x + x, min.y + y, min.z + z}};
}

static uint16_t take_id(fuzz_input *input) {
    return (uint16_t)take(input, take(input, 4) ? NOOK_BLOCK_KINDS : 65536);
}

// Runs of ids, from a palette of any size.
static void make_ids(fuzz_input *input, nook_box box) {
    const int count = (box.max.x - box.min.x) * (box.max.y - box.min.y) * (box.max.z - box.min.z);
    const int kinds = (1 << take(input, 16)) + take(input, 2), run = 1 << take(input, 14);
    uint64_t random = take_bytes(input, 1);
    for (int i = 0; i < count; i++)
        ids[i] = i % run ? ids[i - 1] : (uint16_t)random_below(&random, kinds);
}

// Copies a box of `ids` to the model, or checks it against the model.
static void match_model(nook_box box, bool copy) {
    const size_t length = (size_t)(box.max.x - box.min.x);
    const uint16_t *from = ids;
    for (int z = box.min.z; z < box.max.z && length; z++)
        for (int y = box.min.y; y < box.max.y; y++, from += length) {
            uint16_t *row = &model[z - origin.z][y - origin.y][box.min.x - origin.x];
            if (copy) memcpy(row, from, length * sizeof *row);
            assert_same_bytes(row, from, length * sizeof *row);
        }
}

static bool succeeded(nook_status status) {
    const nook_test_heap *heap = &fixture.heap;
    if (status != NOOK_OK)
        assert_true(status == NOOK_ERROR_MEMORY && heap->fail_at && heap->calls >= heap->fail_at);
    return status == NOOK_OK;
}

static bool *unloaded_flag(nook_cell cell) {
    return &was_unloaded[(cell.z - origin.z) / 32][(cell.y - origin.y) / 32]
                        [(cell.x - origin.x) / 32];
}

static int overlap(int min, int max, int first) {
    const int length = (max < first + 32 ? max : first + 32) - (min > first ? min : first);
    return length > 0 ? length : 0;
}

// Whether a box covers just part of a chunk whose cells are not known.
static bool must_refuse(nook_box box) {
    for (int i = 0; i < 8; i++) {
        const nook_cell at = {origin.x + i % 2 * 32, origin.y + i / 2 % 2 * 32,
                              origin.z + i / 4 * 32};
        const int cells = overlap(box.min.x, box.max.x, at.x) *
                          overlap(box.min.y, box.max.y, at.y) * overlap(box.min.z, box.max.z, at.z);
        if (cells % NOOK_CHUNK_CELLS && (missing != NOOK_MISSING_AIR || *unloaded_flag(at)) &&
            !nook_world_chunk_state(fixture.world, nook_chunk_key_of(at)).loaded)
            return true;
    }
    return false;
}

static bool wrote(bool refused, nook_status status) {
    if (refused) assert_int_equal(status, NOOK_ERROR_NOT_LOADED);
    return !refused && succeeded(status);
}

static void set_cells(fuzz_input *input) {
    for (int count = 1 + take(input, 8); count--;) {
        const nook_cell at = take_cell(input);
        uint16_t *cell = &model[at.z - origin.z][at.y - origin.y][at.x - origin.x];
        const uint16_t id = take_id(input);
        const bool refused = must_refuse((nook_box){at, {at.x + 1, at.y + 1, at.z + 1}});
        if (wrote(refused, nook_world_set(fixture.world, at, id))) *cell = id;
        assert_int_equal(nook_world_get(fixture.world, at), *cell);
    }
}

static void fill_box(fuzz_input *input) {
    const nook_box box = take_box(input);
    const uint16_t id = take_id(input);
    const int count = (box.max.x - box.min.x) * (box.max.y - box.min.y) * (box.max.z - box.min.z);
    for (int i = 0; i < count; i++) ids[i] = id;
    const bool refused = must_refuse(box);
    if (wrote(refused, nook_world_fill(fixture.world, box, id))) match_model(box, true);
}

static void write_box(fuzz_input *input) {
    const nook_box box = take_box(input);
    make_ids(input, box);
    const bool refused = must_refuse(box);
    if (wrote(refused, nook_world_write(fixture.world, box, ids))) match_model(box, true);
}

static void read_box(fuzz_input *input) {
    const nook_box box = take_box(input);
    assert_ok(nook_world_read(fixture.world, box, ids));
    match_model(box, false);
}

static void unload(fuzz_input *input) {
    const nook_chunk_key key = nook_chunk_key_of(take_cell(input));
    if (!nook_world_chunk_state(fixture.world, key).loaded) return;
    memset(ids, 0, NOOK_CHUNK_CELLS * sizeof *ids);
    const bool unsaved = nook_world_chunk_state(fixture.world, key).unsaved;
    if (unsaved) assert_int_equal(nook_world_unload(fixture.world, key), NOOK_ERROR_UNSAVED);
    if (!succeeded((unsaved ? nook_world_discard : nook_world_unload)(fixture.world, key))) return;
    match_model(nook_chunk_box(key), true);
    *unloaded_flag(nook_chunk_box(key).min) = true;
}

static void insert(fuzz_input *input, nook_chunk *chunk) {
    const nook_chunk_key key = nook_chunk_key_of(take_cell(input));
    assert_ok(nook_chunk_read(chunk, ids));
    const bool unsaved = nook_world_chunk_state(fixture.world, key).unsaved;
    const nook_status status = nook_world_insert(fixture.world, key, chunk);
    assert_true((status == NOOK_ERROR_UNSAVED) == unsaved);
    if (!unsaved && succeeded(status))
        match_model(nook_chunk_box(key), true);
    else
        nook_chunk_destroy(chunk);
}

static void create_chunk(fuzz_input *input) {
    nook_chunk *chunk;
    make_ids(input, nook_chunk_box((nook_chunk_key){0, 0, 0}));
    const nook_chunk_options options = {.saved = take(input, 2)};
    if (succeeded(nook_chunk_create(fixture.world, ids, &options, &chunk))) insert(input, chunk);
}

// Changes some bytes and the length, then mends the stated size and the checksum.
static size_t damage(fuzz_input *input, uint8_t *bytes, size_t size) {
    for (int count = take(input, 8); count--;)
        bytes[take_bytes(input, 1 + take(input, 3)) % size] = (uint8_t)take(input, 256);
    if (take_chance(input, 4)) size = 16 + take_bytes(input, 2) % size;
    memcpy(bytes + 8, &(uint32_t){(uint32_t)size}, 4);
    memcpy(bytes + size - 4, &(uint32_t){nook_checksum(bytes, size - 4)}, 4);
    return size;
}

static void encode_and_decode(fuzz_input *input) {
    static uint8_t bytes[NOOK_MAX_ENCODED_SIZE + 16];
    const held_snapshot *from = &held[take(input, HELD)];
    if (!from->snapshot) return;
    size_t size;
    memset(bytes, 0, sizeof bytes);
    const nook_chunk *original = nook_snapshot_chunk(from->snapshot);
    assert_ok(nook_chunk_encode(original, bytes, NOOK_MAX_ENCODED_SIZE, &size));
    const bool intact = take_chance(input, 4);
    if (!intact) size = damage(input, bytes, size);
    void *copy = exact_copy(bytes, size);
    nook_chunk *chunk;
    const nook_status status = nook_chunk_decode(fixture.world, copy, size, &chunk);
    free(copy);
    assert_true((status == NOOK_OK) == (chunk != NULL));
    if (intact && succeeded(status)) {
        assert_ok(nook_chunk_read(original, ids));
        assert_ok(nook_chunk_read(chunk, ids + NOOK_CHUNK_CELLS));
        assert_same_bytes(ids, ids + NOOK_CHUNK_CELLS, NOOK_CHUNK_CELLS * sizeof *ids);
    }
    if (!chunk) return;
    assert_ok(nook_chunk_encode(chunk, bytes, NOOK_MAX_ENCODED_SIZE, &size));
    insert(input, chunk);
}

static uint32_t hash_mesh(nook_view view) {
    nook_mesh mesh;
    assert_ok(nook_mesh_chunk(mesher, &view, &mesh_options, &mesh));
    if (!mesh.quad_count) return 0;
    return nook_checksum((const void *)mesh.records, mesh.output_size) ^
           nook_checksum((const void *)mesh.light, mesh.light_output_size);
}

// A snapshot must mesh as it first did, and as its chunk does now if the world calls it current.
static void release(held_snapshot *old) {
    if (!old->snapshot) return;
    assert_int_equal(hash_mesh(nook_snapshot_view(old->snapshot)), old->hash);
    nook_snapshot *now;
    if (nook_world_is_current(fixture.world, old->key, nook_snapshot_revision(old->snapshot)) &&
        succeeded(nook_world_snapshot(fixture.world, old->key, &now))) {
        assert_int_equal(hash_mesh(nook_snapshot_view(now)), old->hash);
        nook_snapshot_release(now);
    }
    nook_snapshot_release(old->snapshot);
    old->snapshot = NULL;
}

static void compare_with_array(const held_snapshot *taken) {
    static uint8_t light[38 * 38 * 38];
    static uint16_t colors[38 * 38 * 38];
    const nook_cell min = nook_chunk_box(taken->key).min;
    const nook_box box = {{min.x - 3, min.y - 3, min.z - 3}, {min.x + 35, min.y + 35, min.z + 35}};
    if (nook_world_read(fixture.world, box, ids) == NOOK_ERROR_COORDINATE_RANGE) return;
    if (mesh_options.lighting) assert_ok(nook_world_read_light(fixture.world, box, light));
    if (colored) assert_ok(nook_world_read_colored_light(fixture.world, box, colors));
    const nook_view view = nook_view_padded(ids, light, 2, 32, 3);
    assert_int_equal(hash_mesh(colored ? nook_view_with_colored_light(view, colors) : view),
                     taken->hash);
}

static void take_snapshot(fuzz_input *input) {
    held_snapshot *slot = &held[take(input, HELD)];
    if (mesh_options.lighting && !succeeded(nook_light_update(fixture.lighter, fixture.world)))
        return;
    release(slot);
    slot->key = nook_chunk_key_of(take_cell(input));
    if (!nook_world_chunk_state(fixture.world, slot->key).loaded ||
        !succeeded(nook_world_snapshot(fixture.world, slot->key, &slot->snapshot)))
        return;
    slot->hash = hash_mesh(nook_snapshot_view(slot->snapshot));
    if (take(input, 2))
        assert_ok(nook_world_mark_saved(fixture.world, slot->key,
                                        nook_snapshot_revision(slot->snapshot)));
    if (missing == NOOK_MISSING_AIR) compare_with_array(slot);
    if (take(input, 2)) nook_world_take_dirty(fixture.world, (nook_chunk_key[8]){{0}}, 8);
}

// Whether a point of the ray lies well inside a block.
static bool is_in_block(const nook_ray *ray, double distance) {
    const double *d = ray->direction, length = hypot(hypot(d[0], d[1]), d[2]);
    int32_t cell[3];
    double within[3];
    for (int axis = 0; axis < 3; axis++) {
        const double at = ray->origin[axis] + d[axis] / length * distance;
        if (fabs(at - round(at)) < 1e-4) return false;
        cell[axis] = (int32_t)floor(at);
        within[axis] = at - floor(at);
    }
    const uint16_t id = nook_world_get(fixture.world, (nook_cell){cell[0], cell[1], cell[2]});
    const nook_block block = nook_block_table_get(fixture.table, id);
    for (size_t i = 0; i < block.box_count; i++) {
        bool inside = true;
        for (int axis = 0; axis < 3; axis++)
            inside &= within[axis] > block.boxes[i].min[axis] + 1e-4 &&
                      within[axis] < block.boxes[i].max[axis] - 1e-4;
        if (inside) return true;
    }
    return id && !block.box_count;
}

static void cast_ray(fuzz_input *input) {
    nook_ray ray = {.origin = {origin.x, origin.y, origin.z}, .max_distance = INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        ray.origin[axis] += take_chance(input, 8) ? take_any_float(input)
                                                  : (double)take(input, 256) / 2 - SIDE / 2.0;
        ray.direction[axis] =
            take_chance(input, 4) ? take_any_float(input) : (float)(take(input, 9) - 4);
    }
    if (take_chance(input, 4)) ray.max_distance = take_any_float(input);
    nook_ray_hit hit;
    if (nook_world_cast_ray(fixture.world, &ray, NULL, &hit) != NOOK_OK) return;
    if (hit.id) assert_int_equal(hit.id, nook_world_get(fixture.world, hit.cell));
    assert_true(hit.distance >= 0 && hit.distance <= ray.max_distance);
    const double clear = hit.id ? hit.distance : ray.max_distance;
    for (int step = 0; step < 500 && 0.3 * step < clear; step++)
        assert_false(is_in_block(&ray, 0.3 * step));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static void (*const steps[])(fuzz_input *) = {set_cells,     fill_box,          write_box,
                                                  read_box,      create_chunk,      unload,
                                                  take_snapshot, encode_and_decode, cast_ray};
    static const int32_t origins[] = {-32, 0, -NOOK_WORLD_EXTENT, NOOK_WORLD_EXTENT - SIDE};
    fuzz_input *input = &(fuzz_input){data, size};
    const int place = take(input, 64);
    origin = (nook_cell){origins[place & 3], origins[place >> 2 & 3], origins[place >> 4]};
    nook_world_options options = {.simd = take_simd(input)};
    options.missing = missing = (nook_missing)take(input, 3);
    options.light = take_chance(input, 4);
    options.colored_light = colored = options.light && take(input, 2);
    options.halo = take(input, 4);
    mesh_options = (nook_mesh_options){.format = NOOK_FORMAT_RECORDS,
                                       .ao = options.halo == 3 ? NOOK_AO_KERNEL5 : NOOK_AO_VERTEX,
                                       .lighting = (nook_lighting)options.light};
    if (!mesher) mesher = nook_mesher_create(NULL);
    nook_fixture_open(&fixture, options, NOOK_BLOCK_KINDS);
    mesh_options.blocks = fixture.table;
    memset(model, 0, sizeof model);
    memset(was_unloaded, 0, sizeof was_unloaded);

    for (int step = 0; step < MOST_STEPS && input->left; step++) {
        fixture.heap.fail_at =
            take_chance(input, 8) ? fixture.heap.calls + 1 + (size_t)take(input, 8) : 0;
        steps[take(input, sizeof steps / sizeof *steps)](input);
    }
    fixture.heap.fail_at = 0;
    const nook_box all = {origin, {origin.x + SIDE, origin.y + SIDE, origin.z + SIDE}};
    assert_ok(nook_world_read(fixture.world, all, ids));
    match_model(all, false);
    if (options.light) assert_ok(nook_light_update(fixture.lighter, fixture.world));
    for (int i = 0; i < HELD; i++) release(&held[i]);
    nook_fixture_close(&fixture);
    return 0;
}
