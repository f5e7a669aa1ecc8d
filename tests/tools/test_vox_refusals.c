// What the reader makes of cut, damaged and oversized files, and of failing allocations.
#include <nook/vox.h>
#include <stdio.h>
#include <unistd.h>

#include "command.h"
#include "support/allocator.h"
#include "support/random.h"

static nook_vox_file file;

static void begin_with_one_voxel(void) {
    nook_file_begin(&file, 150);
    nook_file_model(&file, 1, 1, 1, (uint8_t[]){0, 0, 0, 1}, 1);
}

// Reads a copy of exactly the file's size, so that a sanitizer sees any read past its end.
static nook_status read_and_place(nook_vox_options options) {
    void *copy = malloc(file.size ? file.size : 1);
    memcpy(copy, file.bytes, file.size);
    nook_vox *vox;
    nook_status status = nook_vox_read(copy, file.size, &options, &vox);
    free(copy);
    if (status != NOOK_OK) {
        assert_null(vox);
        return status;
    }
    nook_world *world;
    assert_ok(nook_world_create(NULL, &world));
    status = nook_vox_place(vox, &(nook_vox_place_options){.error = options.error}, world, NULL);
    nook_world_destroy(world);
    nook_vox_destroy(vox);
    return status;
}

// Returns the offset that was blamed.
static size_t refusal(nook_status expected, const char *cause) {
    nook_vox_error error = {0};
    assert_int_equal(read_and_place((nook_vox_options){.error = &error}), expected);
    char place[32];
    snprintf(place, sizeof place, "byte %zu", error.offset);
    if (!strstr(error.message, cause) || (error.offset && !strstr(error.message, place)))
        fail_msg("\"%s\" lacks \"%s\" or \"%s\"", error.message, cause, place);
    return error.offset;
}

static void nook_test_every_cut_is_refused_where_it_ends(void **state) {
    (void)state;
    nook_file_sample(&file);
    while (file.size-- > 0) assert_int_equal(refusal(NOOK_ERROR_TRUNCATED, "cut short"), file.size);
}

static void nook_test_bad_headers_are_named(void **state) {
    (void)state;
    nook_file_begin(&file, 201);
    assert_int_equal(refusal(NOOK_ERROR_VERSION, "version 201"), 4);
    file.bytes[0] = 'P';
    assert_int_equal(refusal(NOOK_ERROR_FORMAT, "not a MagicaVoxel file"), 0);

    begin_with_one_voxel();
    const size_t end = file.size;
    nook_file_shape(&file, 0, 0);
    file.bytes[16] = (uint8_t)(end - 20);
    assert_int_equal(refusal(NOOK_ERROR_DAMAGED, "past the end of MAIN"), end);
    memset(file.bytes + end, 0, file.size - end);
    assert_ok(read_and_place((nook_vox_options){0}));
}

static void nook_test_bad_models_are_named(void **state) {
    (void)state;
    nook_file_begin(&file, 150);
    size_t offset = nook_file_model(&file, 2, 2, 2, (uint8_t[]){0, 0, 0, 1, 0, 2, 0, 1}, 2);
    assert_int_equal(refusal(NOOK_ERROR_DAMAGED, "voxel (0,2,0) lies outside"), offset + 4);
    file.bytes[offset - 1] = 0x7f;
    assert_int_equal(refusal(NOOK_ERROR_DAMAGED, "more than its chunk holds"), offset - 4);
    begin_with_one_voxel();
    offset = nook_file_chunk(&file, "SIZE", "iii", 1, 2000000000, 1);
    assert_int_equal(refusal(NOOK_ERROR_LIMIT, "size is 2000000000"), offset + 4);
    begin_with_one_voxel();
    nook_file_chunk(&file, "SIZE", "iii", 1, 1, 1);
    refusal(NOOK_ERROR_DAMAGED, "without the last model's XYZI");
    for (size_t cells = 7; cells <= 9; cells += 2) {
        nook_file_begin(&file, 150);
        nook_file_compressed_model(&file, 2, 2, 2, (uint8_t[9]){1}, cells);
        refusal(NOOK_ERROR_DAMAGED, "(TDCZ) does not inflate to its 8 cells");
    }
    begin_with_one_voxel();
    offset = nook_file_chunk(&file, "XYZI", "i", 0);
    assert_int_equal(refusal(NOOK_ERROR_DAMAGED, "no SIZE"), offset);
}

static void nook_test_bad_graphs_are_named(void **state) {
    (void)state;
    begin_with_one_voxel();
    const size_t root = nook_file_transform(&file, 0, "", 1, -1, "");
    assert_int_equal(refusal(NOOK_ERROR_DAMAGED, "node 1 does not exist"), root + 8);
    const size_t group = nook_file_group(&file, 1, (int32_t[]){0}, 1);
    assert_int_equal(refusal(NOOK_ERROR_DAMAGED, "cycle"), group + 12);
    nook_file_shape(&file, 1, 0);
    refusal(NOOK_ERROR_DAMAGED, "two nodes have the id 1");

    begin_with_one_voxel();
    const size_t shape = nook_file_shape(&file, 0, 1);
    assert_int_equal(refusal(NOOK_ERROR_DAMAGED, "model 1"), shape);

    const char *const frames[][2] = {{"_r=5", "not a rotation"},
                                     {"_t=1 2", "not three numbers"},
                                     {"_t=1 2 3 4", "not three numbers"},
                                     {"_t=1 2 0.5", "not a 32-bit integer"},
                                     {"_t=1 2 3000000000", "not a 32-bit integer"}};
    for (size_t i = 0; i < sizeof frames / sizeof *frames; i++) {
        begin_with_one_voxel();
        nook_file_shape(&file, 1, 0);
        nook_file_transform(&file, 0, "", 1, -1, frames[i][0]);
        assert_int_equal(refusal(NOOK_ERROR_DAMAGED, frames[i][1]),
                         file.size - strlen(frames[i][0] + 3));
    }
}

// Adds groups that each hold the next one twice, side by side: 2^levels copies of model 0.
static void add_doubling_groups(int levels, int step) {
    for (int level = 0; level < levels; level++) {
        char frame[32];
        snprintf(frame, sizeof frame, "_t=%d %d 0", step << level / 2 % 8,
                 level % 2 * step << level / 2 % 8);
        nook_file_group(&file, 2 * level, (int32_t[]){2 * level + 1, 2 * level + 2}, 2);
        nook_file_transform(&file, 2 * level + 1, "", 2 * level + 2, -1, frame);
    }
    nook_file_shape(&file, 2 * levels, 0);
}

static void nook_test_tiny_files_cannot_ask_for_huge_scenes(void **state) {
    (void)state;
    begin_with_one_voxel();
    add_doubling_groups(60, 1);
    refusal(NOOK_ERROR_LIMIT, "limit of 2097152 nodes");

    static uint8_t scattered[4096][4];
    for (int i = 0; i < 4096; i++)
        memcpy(scattered[i],
               (uint8_t[]){(uint8_t)(i * 16), (uint8_t)(i / 16 * 16), (uint8_t)(i / 256 * 16), 1},
               4);
    for (int apart = 0; apart < 2; apart++) {
        nook_file_begin(&file, 150);
        nook_file_model(&file, 256, 256, 256, scattered, 4096);
        add_doubling_groups(19, 256 * apart);
        refusal(NOOK_ERROR_LIMIT, apart ? "limit of 524288 chunks" : "limit of 1073741824 voxels");
    }

    begin_with_one_voxel();
    for (int id = 0; id < 1000; id++) nook_file_group(&file, id, (int32_t[]){id + 1}, 1);
    refusal(NOOK_ERROR_LIMIT, "nodes deep");
}

static void nook_test_far_voxels_are_placed_up_to_the_limit(void **state) {
    (void)state;
    const char *const frames[] = {"_t=1000000 -1000000 1000000", "_t=1000000000 0 0"};
    for (int i = 0; i < 2; i++) {
        begin_with_one_voxel();
        nook_file_group(&file, 0, (int32_t[]){1, 2}, 2);
        nook_file_shape(&file, 1, 0);
        const size_t far = nook_file_transform(&file, 2, "", 1, -1, frames[i]);
        if (i == 0)
            assert_ok(read_and_place((nook_vox_options){0}));
        else
            assert_int_equal(refusal(NOOK_ERROR_LIMIT, "cells from the origin"), far);
    }
}

static void nook_test_random_damage_is_read_or_refused_with_a_cause(void **state) {
    (void)state;
    int refused = 0;
    for (uint64_t round = 0; round < 2000; round++) {
        uint64_t seed = round;
        nook_file_sample(&file);
        for (int hits = 1 + random_below(&seed, 3); hits > 0; hits--)
            file.bytes[random_below(&seed, (int)file.size)] = (uint8_t)random_below(&seed, 256);
        nook_vox_error error = {0};
        if (read_and_place((nook_vox_options){.error = &error}) == NOOK_OK) continue;
        assert_true(error.message[0] != '\0' && error.offset <= file.size);
        refused++;
    }
    assert_in_range(refused, 1000, 1999);
}

// The scene and the world share `heap`.
static nook_status load_and_place(const char *path, nook_test_heap *heap) {
    const nook_allocator allocator = nook_test_allocator(heap);
    nook_vox *vox;
    nook_world *world = NULL;
    nook_status status = nook_vox_load(path, &(nook_vox_options){.allocator = allocator}, &vox);
    if (status == NOOK_OK)
        status = nook_world_create(&(nook_world_options){.allocator = allocator}, &world);
    if (status == NOOK_OK) status = nook_vox_place(vox, NULL, world, NULL);
    nook_world_destroy(world);
    nook_vox_destroy(vox);
    return status;
}

static void nook_test_every_allocation_may_fail(void **state) {
    (void)state;
    nook_file_sample(&file);
    nook_file_chunk(&file, "LAYR", "idi", 9, "_hidden=1", -1);
    nook_file_compressed_model(&file, 1, 1, 1, (uint8_t[]){1}, 1);
    nook_save_file("layered.vox", file.bytes, file.size);
    for (size_t call = 1;; call++) {
        nook_test_heap heap = {.fail_at = call};
        const nook_status status = load_and_place("layered.vox", &heap);
        assert_int_equal(heap.bytes, 0);
        assert_int_equal(status, heap.calls < call ? NOOK_OK : NOOK_ERROR_MEMORY);
        if (status == NOOK_OK) break;
    }
}

static void nook_test_missing_files_and_arguments_are_named(void **state) {
    (void)state;
    nook_vox *vox;
    nook_vox_error error;
    const nook_vox_options options = {.error = &error};
    assert_int_equal(nook_vox_load("no such.vox", &options, &vox), NOOK_ERROR_FILE);
    assert_non_null(strstr(error.message, "No such file"));
    assert_int_equal(nook_vox_load(".", &options, &vox), NOOK_ERROR_FILE);
    assert_int_equal(nook_vox_load(NULL, NULL, &vox), NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_vox_read(file.bytes, 0, NULL, NULL), NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_vox_place(NULL, NULL, NULL, NULL), NOOK_ERROR_ARGUMENT);
}

// The large file is nearly all a hole, and is refused from its size alone.
static void nook_test_a_path_may_be_a_pipe_or_too_large(void **state) {
    (void)state;
    nook_file_sample(&file);
    nook_file_chunk(&file, "JUNK", "b", (size_t)200000, (uint8_t[200000]){0});
    nook_save_file("long.vox", file.bytes, file.size);
    FILE *pipe = popen("cat long.vox", "r");
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(pipe));
    nook_vox *vox;
    assert_ok(nook_vox_load(path, NULL, &vox));
    pclose(pipe);
    assert_int_equal(vox->node_count, 4);
    nook_vox_destroy(vox);

    assert_int_equal(truncate("long.vox", (1 << 30) + 1), 0);
    nook_test_heap heap = {.fail_at = 3}; // The scene, and the file's first bytes.
    assert_int_equal(load_and_place("long.vox", &heap), NOOK_ERROR_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_a_path_may_be_a_pipe_or_too_large),
        cmocka_unit_test(nook_test_every_cut_is_refused_where_it_ends),
        cmocka_unit_test(nook_test_bad_headers_are_named),
        cmocka_unit_test(nook_test_bad_models_are_named),
        cmocka_unit_test(nook_test_bad_graphs_are_named),
        cmocka_unit_test(nook_test_tiny_files_cannot_ask_for_huge_scenes),
        cmocka_unit_test(nook_test_far_voxels_are_placed_up_to_the_limit),
        cmocka_unit_test(nook_test_random_damage_is_read_or_refused_with_a_cause),
        cmocka_unit_test(nook_test_every_allocation_may_fail),
        cmocka_unit_test(nook_test_missing_files_and_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
