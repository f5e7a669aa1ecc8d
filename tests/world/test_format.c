// Encoding and decoding chunks. The files in samples/ were written by the first release of each
// version of the format: never write them again.
#include <stdio.h>

#include "../../src/world/stream.h"
#include "fixture.h"

static const nook_chunk_key origin = {0, 0, 0};
static uint16_t ids[NOOK_CHUNK_CELLS], read_ids[NOOK_CHUNK_CELLS];
static uint16_t light[NOOK_CHUNK_CELLS], read_light[NOOK_CHUNK_CELLS];
static uint8_t bytes[NOOK_MAX_ENCODED_SIZE], other_bytes[NOOK_MAX_ENCODED_SIZE];

// Decodes from memory of exactly `size` bytes, so that the sanitizer sees a read past them.
static nook_status decode(const nook_world *world, size_t size, nook_chunk **chunk) {
    uint8_t *exact = malloc(size + !size);
    assert_non_null(exact);
    const nook_status status = nook_chunk_decode(world, memcpy(exact, bytes, size), size, chunk);
    assert_true((status == NOOK_OK) == (*chunk != NULL));
    free(exact);
    return status;
}

static nook_status try_decode(const nook_world *world, size_t size) {
    nook_chunk *chunk;
    const nook_status status = decode(world, size, &chunk);
    if (chunk) assert_ok(nook_chunk_read(chunk, read_ids));
    nook_chunk_destroy(chunk);
    return status;
}

// Decodes `bytes` in place of the chunk at the origin, which must come back as it was.
static void assert_restores_origin(nook_world *world, size_t size) {
    const nook_box box = nook_chunk_box(origin);
    const bool underground = nook_world_chunk_state(world, origin).underground;
    const bool lit = nook_world_read_colored_light(world, box, light) == NOOK_OK;
    assert_ok(nook_world_read(world, box, ids));
    assert_ok(nook_world_discard(world, origin));
    nook_chunk *chunk;
    assert_ok(decode(world, size, &chunk));
    assert_ok(nook_world_insert(world, origin, chunk));
    assert_ok(nook_world_read(world, box, read_ids));
    assert_memory_equal(ids, read_ids, sizeof ids);
    assert_int_equal(nook_world_chunk_state(world, origin).underground, underground);
    assert_false(nook_world_chunk_state(world, origin).unsaved);
    if (!lit) return;
    assert_ok(nook_world_read_colored_light(world, box, read_light));
    assert_memory_equal(light, read_light, sizeof light);
}

enum { NOOK_SHADED_SAMPLE = 5, NOOK_COLORED_SAMPLE, NOOK_SAMPLE_COUNT };
static const char *const sample_names[NOOK_SAMPLE_COUNT] = {
    "stone", "sky", "hills", "many-ids", "lit-caves", "shaded-caves", "colored-caves"};

// Caves with lamps, glass and water, under a roof that has a slit.
static void open_shaded_sample(nook_fixture *fixture, nook_simd simd, bool colored) {
    const nook_world_options options = {
        .simd = simd, .missing = NOOK_MISSING_UNKNOWN, .light = true, .colored_light = colored};
    nook_fixture_open(fixture, options, NOOK_BLOCK_KINDS);
    nook_world *world = fixture->world;
    nook_scene_chunk(ids, NOOK_SCENE_CAVES, origin);
    for (int i = 0; i < 16; i++) ids[2039 * i + 500] = (uint16_t)(NOOK_GLASS + i % 8);
    assert_ok(nook_world_write(world, nook_chunk_box(origin), ids));
    assert_ok(nook_world_fill(world, (nook_box){{0, 32, 0}, {32, 64, 32}}, NOOK_STONE));
    assert_ok(nook_world_fill(world, (nook_box){{3, 20, 4}, {20, 64, 6}}, NOOK_AIR));
    assert_ok(nook_light_update(fixture->lighter, world));
}

static void open_sample(nook_fixture *fixture, int sample, nook_simd simd) {
    if (sample >= NOOK_SHADED_SAMPLE) {
        open_shaded_sample(fixture, simd, sample == NOOK_COLORED_SAMPLE);
        return;
    }
    nook_fixture_open(fixture,
                      (nook_world_options){.simd = simd, .light = sample == 1 || sample == 4},
                      NOOK_BLOCK_KINDS);
    nook_world *world = fixture->world;
    nook_scene_chunk(ids, sample == 4 ? NOOK_SCENE_CAVES : NOOK_SCENE_HILLS, origin);
    for (int i = 0; i < NOOK_CHUNK_CELLS && sample < 2; i++)
        ids[i] = sample ? NOOK_AIR : NOOK_STONE;
    for (int i = 0; i < 300 && sample == 3; i++) ids[109 * i] = (uint16_t)(65535 - 200 * i);
    assert_ok(nook_world_write(world, nook_chunk_box(origin), ids));
    if (sample == 3) assert_ok(nook_world_set(world, (nook_cell){13, 3, 0}, 1)); // Frees an entry.
    assert_ok(nook_world_set_underground(world, origin, sample == 0));
    if (sample != 1 && sample != 4) return;
    nook_chunk *alone; // The samples have no light that left the chunk and came back.
    assert_ok(nook_chunk_create(world, ids, NULL, &alone));
    assert_ok(nook_light_chunk(fixture->lighter, alone));
    assert_ok(nook_world_discard(world, origin));
    assert_ok(nook_world_insert(world, origin, alone));
}

static size_t read_sample(int version, int sample) {
    char path[1024];
    snprintf(path, sizeof path, "%s/v%d-%s.chunk", NOOK_SAMPLES, version, sample_names[sample]);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    assert_int_equal(bytes[4], version);
    return size;
}

static void nook_test_samples_of_version_1_open(void **state) {
    (void)state;
    for (int sample = 0; sample < NOOK_SHADED_SAMPLE; sample++) {
        nook_fixture fixture;
        open_sample(&fixture, sample, NOOK_SIMD_BEST);
        assert_restores_origin(fixture.world, read_sample(1, sample));
        nook_fixture_close(&fixture);
    }
}

static void nook_test_samples_of_version_2_open_with_their_cover(void **state) {
    (void)state;
    for (int sample = NOOK_SHADED_SAMPLE; sample < NOOK_SAMPLE_COUNT; sample++) {
        nook_fixture f;
        open_sample(&f, sample, NOOK_SIMD_BEST);
        const size_t size = read_sample(2, sample);
        assert_int_equal(bytes[6], sample == NOOK_COLORED_SAMPLE ? 4 + 8 : 4);
        assert_restores_origin(f.world, size);

        nook_chunk *chunk; // It goes where the world knows of no roof.
        assert_ok(decode(f.world, size, &chunk));
        assert_ok(nook_world_insert(f.world, (nook_chunk_key){9, 0, 0}, chunk));
        assert_ok(nook_light_update(f.lighter, f.world));
        for (int x = 0; x < 32; x++)
            for (int z = 0; z < 32; z++)
                assert_int_equal(
                    nook_world_get_light(f.world, (nook_cell){9 * 32 + x, 31, z}) % 16 == 15,
                    x >= 3 && x < 20 && z >= 4 && z < 6);
        nook_fixture_close(&f);
    }
}

static void nook_test_every_instruction_set_writes_the_same_bytes(void **state) {
    (void)state;
    for (int sample = 0; sample < NOOK_SAMPLE_COUNT; sample++)
        for (nook_simd simd = NOOK_SIMD_PORTABLE; simd < NOOK_SIMD_COUNT; simd++) {
            if (!nook_simd_supported(simd)) continue;
            nook_fixture fixture;
            open_sample(&fixture, sample, simd);
            const size_t size = nook_encode_at(fixture.world, origin, bytes);
            if (simd == NOOK_SIMD_PORTABLE) memcpy(other_bytes, bytes, size);
            assert_memory_equal(bytes, other_bytes, size);
            assert_restores_origin(fixture.world, size);
            nook_fixture_close(&fixture);
        }
}

static void nook_test_a_uniform_chunk_is_as_documented(void **state) {
    (void)state;
    // The checksum is from the xxHash library.
    const uint8_t expected[] = {'N', 'K', 'C', 'H', 1, 0, 1,    0,    20,   0,
                                0,   0,   1,   0,   1, 0, 0xd6, 0xde, 0xce, 0x41};
    nook_fixture fixture;
    open_sample(&fixture, 0, NOOK_SIMD_BEST);
    assert_int_equal(nook_encode_at(fixture.world, origin, bytes), sizeof expected);
    assert_memory_equal(bytes, expected, sizeof expected);
    nook_fixture_close(&fixture);
}

static void nook_test_the_largest_chunk_fits_and_small_buffers_are_refused(void **state) {
    (void)state;
    nook_fixture fixture;
    nook_fixture_open(&fixture, (nook_world_options){0}, 1);
    uint64_t seed = 1;
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++) ids[i] = (uint16_t)(2 * i + random_below(&seed, 2));
    nook_chunk *chunk;
    size_t size, needed;
    assert_ok(nook_chunk_create(fixture.world, ids, NULL, &chunk));
    assert_int_equal(nook_chunk_encode(chunk, NULL, 0, &needed), NOOK_ERROR_BUFFER_SIZE);
    bytes[needed - 1] = 0xee;
    assert_int_equal(nook_chunk_encode(chunk, bytes, needed - 1, &size), NOOK_ERROR_BUFFER_SIZE);
    assert_int_equal(bytes[needed - 1], 0xee);
    assert_ok(nook_chunk_encode(chunk, bytes, needed, &size));
    assert_int_equal(size, needed);
    assert_ok(try_decode(fixture.world, size + 100)); // What follows a chunk is ignored.
    assert_memory_equal(ids, read_ids, sizeof ids);
    nook_chunk_destroy(chunk);
    nook_fixture_close(&fixture);
}

static void nook_test_cut_damaged_and_newer_bytes_are_refused_by_name(void **state) {
    (void)state;
    nook_fixture fixture;
    open_sample(&fixture, 2, NOOK_SIMD_BEST);
    const size_t size = nook_encode_at(fixture.world, origin, bytes);
    for (size_t cut = 0; cut < size; cut++)
        assert_int_equal(try_decode(fixture.world, cut), NOOK_ERROR_TRUNCATED);
    for (size_t at = 0; at < size; at++) {
        bytes[at] ^= 0x40;
        const nook_status status = try_decode(fixture.world, size);
        const bool in_size = at >= 8 && at < 12 && status == NOOK_ERROR_TRUNCATED;
        if (!in_size)
            assert_int_equal(status, at < 4   ? NOOK_ERROR_FORMAT
                                     : at < 6 ? NOOK_ERROR_VERSION
                                              : NOOK_ERROR_DAMAGED);
        bytes[at] ^= 0x40;
    }
    nook_fixture_close(&fixture);
}

static nook_status try_with_checksum(const nook_world *world, size_t size, size_t at, int value) {
    const uint8_t old = bytes[at];
    bytes[at] = (uint8_t)value;
    nook_write_number(&(nook_writer){bytes, size, size - 4}, nook_checksum(bytes, size - 4), 4);
    const nook_status status = try_decode(world, size);
    bytes[at] = old;
    return status;
}

static void nook_test_a_right_checksum_does_not_excuse_bad_contents(void **state) {
    (void)state;
    nook_fixture fixture;
    open_sample(&fixture, 4, NOOK_SIMD_BEST);
    const nook_world *world = fixture.world;
    const size_t size = nook_encode_at(fixture.world, origin, bytes);
    assert_ok(try_with_checksum(world, size, 0, 'N'));
    assert_int_equal(try_with_checksum(world, size, 6, 6),
                     NOOK_ERROR_DAMAGED); // Both kinds of light.
    assert_int_equal(try_with_checksum(world, size, 6, 0), NOOK_ERROR_DAMAGED);  // Bytes left over.
    assert_int_equal(try_with_checksum(world, size, 12, 0), NOOK_ERROR_DAMAGED); // No palette.
    assert_int_equal(try_with_checksum(world, size, 16, 0),
                     NOOK_ERROR_DAMAGED); // Air is not first.
    assert_int_equal(try_with_checksum(world, size, 16, bytes[18]),
                     NOOK_ERROR_DAMAGED); // An id twice.
    assert_int_equal(try_with_checksum(world, size, 6, 2 + 8),
                     NOOK_ERROR_DAMAGED); // Uniform colour.
    assert_int_equal(try_with_checksum(world, size, 6, 4 + 8),
                     NOOK_ERROR_DAMAGED); // Too few planes.
    uint64_t seed = 1;
    for (int i = 0; i < 500; i++) {
        const size_t at = 12 + (size_t)random_below(&seed, i % 2 ? 200 : (int)size - 16);
        const nook_status status = try_with_checksum(world, size, at, random_below(&seed, 256));
        assert_true(status == NOOK_OK || status == NOOK_ERROR_DAMAGED);
    }
    nook_fixture_close(&fixture);
}

static void nook_test_decoding_can_remap_ids(void **state) {
    (void)state;
    nook_fixture fixture;
    open_sample(&fixture, 3, NOOK_SIMD_BEST);
    assert_ok(nook_world_read(fixture.world, nook_chunk_box(origin), ids));
    const size_t size = nook_encode_at(fixture.world, origin, bytes);
    static uint16_t new_ids[40000]; // Air becomes a block, blocks become air, and some are kept.
    for (int id = 0; id < 40000; id++) new_ids[id] = (uint16_t)((id + 2) % 3);
    nook_chunk *chunk;
    assert_ok(nook_chunk_decode_remapped(fixture.world, bytes, size, new_ids, 40000, &chunk));
    assert_ok(nook_chunk_read(chunk, read_ids));
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++)
        assert_int_equal(read_ids[i], ids[i] < 40000 ? (ids[i] + 2) % 3 : ids[i]);
    nook_chunk_destroy(chunk);
    nook_fixture_close(&fixture);
}

static void nook_test_a_cave_saved_in_version_1_stays_dark(void **state) {
    (void)state;
    for (uint8_t sun = 0; sun <= 15; sun += 15) {
        // All air, with uniform light.
        const uint8_t saved[] = {'N', 'K', 'C', 'H', 1, 0, 2, 0, 21, 0, 0, 0, 1, 0, 0, 0, sun};
        memcpy(bytes, saved, sizeof saved);
        nook_write_number(&(nook_writer){bytes, 21, 17}, nook_checksum(bytes, 17), 4);
        nook_fixture f;
        nook_fixture_open(&f, (nook_world_options){.missing = NOOK_MISSING_UNKNOWN, .light = true},
                          1);
        nook_chunk *chunk;
        assert_ok(decode(f.world, 21, &chunk));
        assert_ok(nook_world_insert(f.world, origin, chunk));
        assert_ok(nook_light_update(f.lighter, f.world));
        assert_int_equal(nook_world_get_light(f.world, (nook_cell){9, 31, 9}), sun);
        nook_fixture_close(&f);
    }
}

// Its cover is a roof one chunk up, with sun through the cell at x = 2, z = 1.
static void nook_test_a_chunk_of_version_2_is_as_documented(void **state) {
    (void)state;
    const uint8_t expected[] = {'N', 'K', 'C', 'H', 2, 0, 2, 0, 38, 0, 0, 0, 1, 0, 1, 0, 0,
                                0,   0,   0,   0,   0, 1, 0, 0, 0,  2, 0, 0, 0, 4, 0, 0, 0};
    nook_fixture f;
    nook_fixture_open(&f, (nook_world_options){.missing = NOOK_MISSING_UNKNOWN, .light = true}, 1);
    assert_ok(nook_world_fill(f.world, (nook_box){{0, 0, 0}, {32, 64, 32}}, NOOK_STONE));
    assert_ok(nook_world_fill(f.world, (nook_box){{2, 32, 1}, {3, 64, 2}}, NOOK_AIR));
    assert_ok(nook_light_update(f.lighter, f.world));
    assert_int_equal(nook_encode_at(f.world, origin, bytes), sizeof expected + 4);
    assert_memory_equal(bytes, expected, sizeof expected);
    nook_fixture_close(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_samples_of_version_1_open),
        cmocka_unit_test(nook_test_samples_of_version_2_open_with_their_cover),
        cmocka_unit_test(nook_test_a_cave_saved_in_version_1_stays_dark),
        cmocka_unit_test(nook_test_a_chunk_of_version_2_is_as_documented),
        cmocka_unit_test(nook_test_decoding_can_remap_ids),
        cmocka_unit_test(nook_test_every_instruction_set_writes_the_same_bytes),
        cmocka_unit_test(nook_test_a_uniform_chunk_is_as_documented),
        cmocka_unit_test(nook_test_the_largest_chunk_fits_and_small_buffers_are_refused),
        cmocka_unit_test(nook_test_cut_damaged_and_newer_bytes_are_refused_by_name),
        cmocka_unit_test(nook_test_a_right_checksum_does_not_excuse_bad_contents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
