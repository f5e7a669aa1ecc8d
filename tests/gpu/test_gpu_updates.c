// The GPU mesher over time: edits, slots, draw commands, and buffers that fill up.
#include "fixture.h"
#include "support/random.h"

typedef struct {
    uint32_t vertex_count, instance_count, first_vertex, first_instance;
} draw_command;

static nook_cells volume;

static nook_chunk_key key_of(int number) { return (nook_chunk_key){number, -number, 2}; }

static void read_buffer(GLuint buffer, size_t offset, size_t size, void *data) {
    nook_gl.BindBuffer(GL_COPY_READ_BUFFER, buffer);
    nook_gl.GetBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
}

static draw_command command_of(const nook_gpu_mesher *mesher, int slot, nook_layer layer) {
    const nook_gpu_buffers buffers = nook_gpu_mesher_buffers(mesher);
    assert_in_range(slot, 0, buffers.command_count - 1);
    draw_command command;
    read_buffer(buffers.commands, buffers.command_offsets[layer] + (size_t)slot * sizeof command,
                sizeof command, &command);
    return command;
}

// Returns the texels that it took.
static size_t upload(nook_gpu_mesher *mesher, int number) {
    const nook_view view = nook_view_of_cells(&volume);
    nook_fixture.texels_sent = 0;
    assert_ok(nook_gpu_upload(mesher, key_of(number), &view));
    return nook_fixture.texels_sent;
}

static void check(nook_gpu_mesher *mesher, nook_gpu_mesher_options options, int number) {
    const nook_view view = nook_view_of_cells(&volume);
    nook_check_gpu_mesh(mesher, options, key_of(number), &volume, &view);
}

// Lone voxels, of six quads each, whose id tells whose they are.
static void scatter(int number, int count) {
    nook_clear_cells(&volume);
    for (int i = 0; i < count; i++)
        *id_in(&volume, i % 16 * 2, i / 16 * 2, 9) = (uint16_t)(1 + number);
}

static void test_an_edit_sends_only_its_row(void **state) {
    (void)state;
    const nook_gpu_mesher_options options = {.lighting = NOOK_LIGHTING_SMOOTH, .chunk_capacity = 2};
    nook_gpu_mesher *mesher = nook_fixture_mesher(options);
    scatter(0, 100);
    assert_int_equal(upload(mesher, 0), 2 * 34 * 34 * 34);
    assert_int_equal(upload(mesher, 0), 0);
    uint64_t random = 1;
    for (int edit = 0; edit < 12; edit++) {
        const int cell[3] = {random_below(&random, 34) - 1, random_below(&random, 16) - 1,
                             8 + random_below(&random, 3)};
        if (edit % 2) volume.ids[volume_index(cell)] ^= 0x8000;
        if (edit % 3) volume.light[volume_index(cell)] ^= 0x37;
        assert_int_equal(upload(mesher, 0), 34 * (edit % 2 + (edit % 3 != 0)));
        check(mesher, options, 0);
    }
    // Two rows that change places are a change too.
    *id_in(&volume, 3, 20, 20) = 5;
    upload(mesher, 0);
    *id_in(&volume, 3, 20, 20) = 0;
    *id_in(&volume, 3, 21, 20) = 5;
    assert_int_equal(upload(mesher, 0), 2 * 34);
    check(mesher, options, 0);
    nook_gpu_mesher_destroy(mesher);
}

static void test_a_neighbour_that_goes_missing_is_a_change(void **state) {
    (void)state;
    static uint16_t ids[NOOK_CHUNK_CELLS] = {1};
    nook_neighbour neighbours[NOOK_NEIGHBOUR_COUNT] = {{0}};
    const nook_view view = nook_view_dense(ids, NULL, 2, 32, neighbours);
    nook_gpu_mesher *mesher = nook_fixture_mesher((nook_gpu_mesher_options){.chunk_capacity = 1});
    for (size_t faces = 6, quads; faces >= 5; faces--) {
        assert_ok(nook_gpu_upload(mesher, key_of(0), &view));
        assert_ok(nook_gpu_finish(mesher, &quads));
        assert_int_equal(quads, faces);
        neighbours[NOOK_NEIGHBOUR(-1, 0, 0)].missing = NOOK_MISSING_UNKNOWN;
    }
    nook_gpu_mesher_destroy(mesher);
}

static void test_commands_draw_each_layer_at_its_origin(void **state) {
    (void)state;
    const nook_block blocks[] = {{.layer = NOOK_LAYER_OPAQUE},
                                 {NOOK_TEXTURE(10), .layer = NOOK_LAYER_OPAQUE},
                                 {NOOK_TEXTURE(11), .layer = NOOK_LAYER_CUTOUT},
                                 {NOOK_TEXTURE(12), .layer = NOOK_LAYER_TRANSLUCENT}};
    nook_block_table *table;
    assert_ok(nook_block_table_create(blocks, 4, NULL, &table));
    nook_gpu_mesher *mesher =
        nook_fixture_mesher((nook_gpu_mesher_options){table, .chunk_capacity = 5});
    nook_block_table_destroy(table);
    nook_clear_cells(&volume);
    for (int layer = 0; layer < 3; layer++)
        for (int i = 0; i <= layer; i++)
            *id_in(&volume, 2 * i, 2 * layer, 0) = (uint16_t)(1 + layer);
    for (int number = 0; number < 3; number++) upload(mesher, number);
    assert_ok(nook_gpu_mesh(mesher));

    const nook_gpu_buffers buffers = nook_gpu_mesher_buffers(mesher);
    const int slot = nook_gpu_slot(mesher, key_of(2));
    int32_t origin[3];
    read_buffer(buffers.slot_table, (size_t)slot * NOOK_GPU_SLOT_SIZE, sizeof origin, origin);
    assert_memory_equal(origin, ((int32_t[]){64, -64, 64}), sizeof origin);
    for (nook_layer layer = 0; layer < NOOK_LAYER_COUNT; layer++) {
        const draw_command command = command_of(mesher, slot, layer);
        assert_int_equal(command.vertex_count, 36 * (layer + 1));
        assert_int_equal(command.instance_count, 1);
        assert_int_equal(command.first_instance, slot);
        uint64_t records[18];
        read_buffer(buffers.records, (size_t)command.first_vertex / 6 * 8,
                    (size_t)command.vertex_count / 6 * 8, records);
        for (uint32_t i = 0; i < command.vertex_count / 6; i++)
            assert_int_equal(nook_quad_unpack(records[i]).texture, 10 + layer);
    }
    nook_gpu_mesher_destroy(mesher);
}

static void test_slots_are_freed_by_unloading_and_by_air(void **state) {
    (void)state;
    nook_gpu_mesher *mesher = nook_fixture_mesher((nook_gpu_mesher_options){.chunk_capacity = 2});
    const nook_view view = nook_view_of_cells((scatter(0, 1), &volume));
    upload(mesher, 0);
    upload(mesher, 1);
    assert_int_equal(nook_gpu_upload(mesher, key_of(2), &view), NOOK_ERROR_LIMIT);
    assert_string_equal(nook_gpu_message(nook_fixture.gpu), "all 2 slots for chunks are taken");
    assert_ok(nook_gpu_mesh(mesher));

    assert_ok(nook_gpu_unload(mesher, key_of(0)));
    scatter(0, 0);
    upload(mesher, 1);
    assert_ok(nook_gpu_mesh(mesher));
    for (int number = 0; number < 2; number++) {
        assert_int_equal(nook_gpu_slot(mesher, key_of(number)), -1);
        assert_int_equal(command_of(mesher, number, NOOK_LAYER_OPAQUE).vertex_count, 0);
        check(mesher, (nook_gpu_mesher_options){0}, number);
    }
    nook_gpu_mesher_destroy(mesher);
}

// The buffers hold just what the chunks can come to, so gaps must be closed again and again.
static void test_chunks_that_come_go_and_grow_stay_right(void **state) {
    (void)state;
    enum { keys = 9, most_voxels = 20 };
    const nook_gpu_mesher_options options = {.chunk_capacity = keys, .quad_capacity = 600};
    nook_gpu_mesher *mesher = nook_fixture_mesher(options);
    int counts[keys] = {0}, total = 0;
    uint64_t random = 2;
    for (int step = 0; step < 120; step++) {
        const int number = random_below(&random, keys);
        total -= counts[number];
        counts[number] = random_below(&random, 5) ? random_below(&random, most_voxels) : 0;
        if (total + counts[number] > 100) counts[number] = 100 - total;
        total += counts[number];
        scatter(number, counts[number]);
        upload(mesher, number);
        if (step % 3) continue;
        size_t quads;
        assert_ok(nook_gpu_finish(mesher, &quads));
        assert_int_equal(quads, 6 * total);
        for (int other = 0; other < keys; other++) {
            nook_mesh mesh;
            assert_ok(nook_gpu_read_mesh(mesher, key_of(other), &mesh));
            assert_int_equal(mesh.quad_count, 6 * counts[other]);
            for (size_t i = 0; i < mesh.quad_count; i++)
                assert_int_equal(nook_quad_unpack(mesh.records[i]).texture, 1 + other);
        }
    }
    nook_gpu_mesher_destroy(mesher);
}

static void test_a_full_buffer_is_named_and_never_overrun(void **state) {
    (void)state;
    enum { capacity = 100 };
    const nook_gpu_mesher_options options = {
        .lighting = NOOK_LIGHTING_SMOOTH, .chunk_capacity = 3, .quad_capacity = capacity};
    nook_gpu_mesher *mesher = nook_fixture_mesher(options);
    // Longer buffers under the same names would show a write past the end.
    const nook_gpu_buffers buffers = nook_gpu_mesher_buffers(mesher);
    const GLuint streams[] = {buffers.records, buffers.light};
    uint64_t marked[3 * capacity], after[3 * capacity];
    memset(marked, 0xa5, sizeof marked);
    for (int i = 0; i < 2; i++) {
        nook_gl.BindBuffer(GL_COPY_READ_BUFFER, streams[i]);
        nook_gl.BufferData(GL_COPY_READ_BUFFER, sizeof marked, marked, GL_DYNAMIC_COPY);
    }
    for (int number = 0; number < 3; number++) scatter(number, 7), upload(mesher, number);
    size_t quads;
    assert_int_equal(nook_gpu_finish(mesher, &quads), NOOK_ERROR_BUFFER_SIZE);
    assert_string_equal(nook_gpu_message(nook_fixture.gpu), "126 quads, with room for 100");
    for (int i = 0; i < 2; i++) {
        read_buffer(streams[i], 0, sizeof after, after);
        assert_memory_equal(after + 84, marked, sizeof marked - 84 * sizeof *marked);
    }
    int left_out = 0;
    for (int number = 0; number < 3; number++) {
        nook_mesh mesh;
        const bool fits = command_of(mesher, nook_gpu_slot(mesher, key_of(number)), 0).vertex_count;
        assert_int_equal(nook_gpu_read_mesh(mesher, key_of(number), &mesh),
                         fits ? NOOK_OK : NOOK_ERROR_BUFFER_SIZE);
        left_out += !fits;
    }
    assert_int_equal(left_out, 1);

    assert_ok(nook_gpu_reserve(mesher, quads));
    for (int number = 0; number < 3; number++) scatter(number, 7), check(mesher, options, number);
    assert_ok(nook_gpu_reserve(mesher, capacity));
    assert_int_equal(nook_gpu_finish(mesher, &quads), NOOK_ERROR_BUFFER_SIZE);
    assert_ok(nook_gpu_unload(mesher, key_of(0)));
    for (int number = 1; number < 3; number++) scatter(number, 7), check(mesher, options, number);
    nook_gpu_mesher_destroy(mesher);
}

static const nook_block see_through[] = {[1] = {NOOK_TEXTURE(1), .layer = NOOK_LAYER_OPAQUE},
                                         [2] = {NOOK_TEXTURE(2), .layer = NOOK_LAYER_CUTOUT},
                                         [3] = {NOOK_TEXTURE(3), .layer = NOOK_LAYER_TRANSLUCENT},
                                         [4] = {NOOK_TEXTURE(4), .layer = NOOK_LAYER_TRANSLUCENT}};

// With no merging the quads are as many as they can be: up to 196,608, for a chunk of leaves.
static void test_by_default_every_chunk_is_drawn_with_no_waiting(void **state) {
    (void)state;
    enum { chunks = 6 };
    nook_block_table *table;
    assert_ok(nook_block_table_create(see_through, 5, NULL, &table));
    const nook_mesh_options same = {table, NOOK_FORMAT_RECORDS, .merge = NOOK_MERGE_NONE};
    uint64_t random = 3;
    for (int scene = 0; scene < 4; scene++) {
        nook_gpu_mesher *mesher = nook_fixture_mesher(
            (nook_gpu_mesher_options){table, .merge = NOOK_MERGE_NONE, .chunk_capacity = chunks});
        const GLuint records = nook_gpu_mesher_buffers(mesher).records;
        nook_range expected[chunks][NOOK_LAYER_COUNT];
        nook_fixture.reads = 0;
        for (int number = 0; number < chunks; number++) {
            nook_clear_cells(&volume);
            for (int i = 0; i < NOOK_REFERENCE_CELLS; i++) {
                const int ids[] = {random_below(&random, 2), 2, 3 + random_below(&random, 2),
                                   random_below(&random, 6)};
                volume.ids[i] = (uint16_t)ids[scene];
            }
            upload(mesher, number);
            if (number % 2) assert_ok(nook_gpu_mesh(mesher));
            const nook_view view = nook_view_of_cells(&volume);
            nook_mesh mesh;
            assert_ok(nook_mesh_chunk(nook_fixture.cpu, &view, &same, &mesh));
            memcpy(expected[number], mesh.layers, sizeof mesh.layers);
        }
        assert_int_equal(nook_fixture.reads, 0);
        assert_int_equal(nook_gpu_mesher_buffers(mesher).records, records);
        for (int number = 0; number < chunks; number++)
            for (nook_layer layer = 0; layer < NOOK_LAYER_COUNT; layer++)
                assert_int_equal(
                    command_of(mesher, nook_gpu_slot(mesher, key_of(number)), layer).vertex_count,
                    6 * expected[number][layer].count);
        nook_gpu_mesher_destroy(mesher);
    }
    nook_block_table_destroy(table);
}

// Uploads a snapshot of a world that has one block, and then destroys the world and its table.
static nook_status upload_block(nook_gpu_mesher *mesher, int number, size_t table_size,
                                uint16_t id) {
    nook_block_table *table = NULL;
    nook_world *world;
    nook_snapshot *snapshot;
    if (table_size) assert_ok(nook_block_table_create(see_through, table_size, NULL, &table));
    assert_ok(nook_world_create(&(nook_world_options){.blocks = table}, &world));
    assert_ok(nook_world_set(world, (nook_cell){5, 5, 5}, 1)); // The chunk exists, even as air.
    assert_ok(nook_world_fill(world, (nook_box){{0, 0, 0}, {32, 32, 32}}, 0));
    assert_ok(nook_world_set(world, (nook_cell){5, 5, 5}, id));
    assert_ok(nook_world_snapshot(world, (nook_chunk_key){0, 0, 0}, &snapshot));
    const nook_view view = nook_snapshot_view(snapshot);
    const nook_status status = nook_gpu_upload(mesher, key_of(number), &view);
    nook_snapshot_release(snapshot);
    nook_world_destroy(world);
    nook_block_table_destroy(table);
    return status;
}

static void assert_cube(nook_gpu_mesher *mesher, int number, nook_layer layer, int texture) {
    nook_mesh mesh;
    assert_ok(nook_gpu_read_mesh(mesher, key_of(number), &mesh));
    assert_true(mesh.quad_count == 6 && mesh.layers[layer].count == 6);
    assert_int_equal(nook_quad_unpack(mesh.records[0]).texture, texture);
}

static void test_a_snapshot_brings_its_table(void **state) {
    (void)state;
    nook_gpu_mesher *mesher = nook_fixture_mesher((nook_gpu_mesher_options){.chunk_capacity = 4});
    assert_ok(upload_block(mesher, 0, 2, 1));
    assert_ok(upload_block(mesher, 1, 5, 3));
    assert_ok(upload_block(mesher, 2, 5, 2));
    assert_ok(upload_block(mesher, 3, 5, 65535));
    for (size_t size = 0; size <= 3; size += 3) // Neither has water as its id 3.
        assert_int_equal(upload_block(mesher, 2, size, 3), NOOK_ERROR_VALUE);
    assert_non_null(strstr(nook_gpu_message(nook_fixture.gpu), "id 3"));
    assert_ok(nook_gpu_mesh_all(mesher));
    assert_cube(mesher, 0, NOOK_LAYER_OPAQUE, 1);
    assert_cube(mesher, 1, NOOK_LAYER_TRANSLUCENT, 3);
    assert_cube(mesher, 2, NOOK_LAYER_CUTOUT, 2);
    assert_cube(mesher, 3, NOOK_LAYER_OPAQUE, 0);

    // Once sky has replaced them all, any table will do.
    for (int number = 0; number < 4; number++) assert_ok(upload_block(mesher, number, 5, 0));
    assert_ok(upload_block(mesher, 0, 3, 3));
    assert_cube(mesher, 0, NOOK_LAYER_OPAQUE, 0);
    assert_ok(nook_gpu_unload(mesher, key_of(0)));
    assert_ok(upload_block(mesher, 0, 0, 3));
    assert_int_equal(upload_block(mesher, 1, 5, 3), NOOK_ERROR_VALUE);
    assert_cube(mesher, 0, NOOK_LAYER_OPAQUE, 3);
    nook_gpu_mesher_destroy(mesher);
}

static void test_the_options_table_overrides_a_snapshots(void **state) {
    (void)state;
    nook_block_table *table;
    assert_ok(nook_block_table_create(see_through, 4, NULL, &table));
    nook_gpu_mesher *mesher =
        nook_fixture_mesher((nook_gpu_mesher_options){table, .chunk_capacity = 2});
    nook_block_table_destroy(table);
    assert_ok(upload_block(mesher, 0, 2, 3));
    assert_ok(upload_block(mesher, 1, 5, 4));
    assert_cube(mesher, 0, NOOK_LAYER_TRANSLUCENT, 3);
    assert_cube(mesher, 1, NOOK_LAYER_OPAQUE, 0); // Past the table, whose last block is water.
    nook_gpu_mesher_destroy(mesher);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_an_edit_sends_only_its_row),
        cmocka_unit_test(test_a_neighbour_that_goes_missing_is_a_change),
        cmocka_unit_test(test_commands_draw_each_layer_at_its_origin),
        cmocka_unit_test(test_slots_are_freed_by_unloading_and_by_air),
        cmocka_unit_test(test_chunks_that_come_go_and_grow_stay_right),
        cmocka_unit_test(test_a_full_buffer_is_named_and_never_overrun),
        cmocka_unit_test(test_by_default_every_chunk_is_drawn_with_no_waiting),
        cmocka_unit_test(test_a_snapshot_brings_its_table),
        cmocka_unit_test(test_the_options_table_overrides_a_snapshots),
    };
    return cmocka_run_group_tests(tests, nook_open_fixture, nook_close_fixture);
}
