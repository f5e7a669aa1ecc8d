// What the reader makes of good files.
#include <math.h>
#include <nook/vox.h>
#include <stdio.h>

#include "support/allocator.h"
#include "support/random.h"
#include "support/test.h"
#include "vox_file.h"

static nook_vox_file file;
static const uint8_t lone_voxel[] = {0, 0, 0, 1};

static nook_vox *read_frame(uint32_t frame) {
    nook_vox *vox;
    assert_ok(nook_vox_read(file.bytes, file.size, &(nook_vox_options){.frame = frame}, &vox));
    return vox;
}

static nook_world *place(const nook_vox *vox, size_t expected_voxels) {
    nook_world *world;
    size_t filled;
    assert_ok(nook_world_create(NULL, &world));
    assert_ok(nook_vox_place(vox, NULL, world, &filled));
    assert_int_equal(filled, expected_voxels);
    return world;
}

static void assert_bounds(const nook_vox *vox, nook_box expected) {
    assert_memory_equal(&vox->bounds, &expected, sizeof expected);
}

static void nook_test_v1_turning_an_odd_model_does_not_shift_it(void **state) {
    (void)state;
    const struct {
        const char *frame;
        nook_cell a, b;
    } turns[] = {
        {"_t=10 20 30", {9, 30, -20}, {11, 30, -21}},
        {"_t=10 20 30;_r=4", {9, 30, -20}, {11, 30, -21}},
        {"_t=10 20 30;_r=17", {10, 30, -20}, {9, 30, -22}},
        {"_t=10 20 30;_r=33", {9, 30, -21}, {10, 30, -19}},
        {"_t=10 20 30;_r=20", {10, 30, -20}, {8, 30, -21}},
        {"_t= +10  2e1 30.00 ", {9, 30, -20}, {11, 30, -21}},
    };
    for (size_t i = 0; i < sizeof turns / sizeof *turns; i++) {
        nook_file_begin(&file, 150);
        nook_file_model(&file, 3, 2, 1, (uint8_t[]){0, 0, 0, 1, 2, 1, 0, 2}, 2);
        nook_file_transform(&file, 0, "", 1, -1, turns[i].frame);
        nook_file_shape(&file, 1, 0);
        nook_vox *vox = read_frame(0);
        nook_world *world = place(vox, 2);
        assert_int_equal(nook_world_get(world, turns[i].a), 1);
        assert_int_equal(nook_world_get(world, turns[i].b), 2);
        nook_world_destroy(world);
        nook_vox_destroy(vox);
    }
}

static void assert_color(const nook_vox *vox, int id, uint8_t red, uint8_t green, uint8_t blue) {
    assert_memory_equal(vox->materials[id].color, ((uint8_t[]){red, green, blue}), 3);
}

static void nook_test_v2_color_indices_start_at_one(void **state) {
    (void)state;
    nook_file_begin(&file, 150);
    nook_file_model(&file, 4, 1, 1, (uint8_t[]){0, 0, 0, 1, 1, 0, 0, 2, 2, 0, 0, 255, 3, 0, 0, 0},
                    4);
    nook_vox *vox = read_frame(0);
    assert_color(vox, 1, 255, 255, 255);
    assert_color(vox, 2, 255, 255, 204);
    assert_color(vox, 215, 0, 0, 0x33);
    assert_color(vox, 218, 0xbb, 0, 0);
    assert_color(vox, 230, 0, 0x88, 0);
    assert_color(vox, 242, 0, 0, 0x55);
    assert_color(vox, 255, 17, 17, 17);
    nook_vox_destroy(vox);

    uint8_t palette[256][4], map[256];
    for (int i = 0; i < 256; i++) {
        memcpy(palette[i], (uint8_t[]){(uint8_t)i, 7, 9, 255}, 4);
        map[i] = (uint8_t)(255 - i);
    }
    nook_file_chunk(&file, "RGBA", "b", sizeof palette, palette);
    nook_file_chunk(&file, "IMAP", "b", sizeof map, map);
    vox = read_frame(0);
    nook_world *world = place(vox, 3);
    const uint8_t entries[] = {0, 1, 254};
    for (int x = 0; x < 3; x++)
        assert_color(vox, nook_world_get(world, (nook_cell){x, 0, -1}), entries[x], 7, 9);
    assert_bounds(vox, (nook_box){{0, 0, -1}, {3, 1, 0}});
    nook_world_destroy(world);
    nook_vox_destroy(vox);
}

static void nook_test_v3_only_visible_copies_appear(void **state) {
    (void)state;
    for (int version = 150; version <= 200; version += 50) {
        nook_file_begin(&file, version);
        nook_file_model(&file, 1, 1, 1, lone_voxel, 1);
        nook_file_transform(&file, 0, "", 1, -1, "");
        nook_file_group(&file, 1, (int32_t[]){2, 3, 4, 5, 8}, 5);
        nook_file_transform(&file, 2, "_hidden=0", 900, 0, "_t=0 0 0");
        nook_file_transform(&file, 3, "_hidden=1", 900, 0, "_t=2 0 0");
        nook_file_transform(&file, 4, "", 900, 1, "_t=4 0 0");
        nook_file_transform(&file, 5, "_hidden=1", 6, 0, "");
        nook_file_group(&file, 6, (int32_t[]){7}, 1);
        nook_file_shape(&file, 900, 0);
        nook_file_chunk(&file, "what", "ii", -1, -1);
        nook_file_transform(&file, 7, "", 900, 0, "_t=6 0 0");
        nook_file_transform(&file, 8, "", 900, 0, "_t=8 0 0");
        nook_file_chunk(&file, "LAYR", "idi", 0, "_name=shown", -1);
        nook_file_chunk(&file, "LAYR", "idi", 1, "_hidden=1", -1);
        nook_vox *vox = read_frame(0);
        nook_world_destroy(place(vox, 2));
        assert_bounds(vox, (nook_box){{0, 0, -1}, {9, 1, 0}});
        nook_vox_destroy(vox);
    }
}

// Adds a random transform, and moves a Z-up point by it as the format's specification says.
static void add_random_transform(uint64_t *seed, int id, double point[3]) {
    const int first = random_below(seed, 3), second = (first + 1 + random_below(seed, 2)) % 3;
    const int columns[3] = {first, second, 3 - first - second}, signs = random_below(seed, 8);
    const double before[3] = {point[0], point[1], point[2]};
    int shift[3];
    for (int row = 0; row < 3; row++) {
        shift[row] = random_below(seed, 600000) - 300000;
        point[row] = (signs >> row & 1 ? -1 : 1) * before[columns[row]] + shift[row];
    }
    char frame[64];
    snprintf(frame, sizeof frame, "_r=%d;_t=%d %d %d", first | second << 2 | signs << 4, shift[0],
             shift[1], shift[2]);
    nook_file_transform(&file, id, "", id + 1, -1, frame);
}

static void nook_test_nested_transforms_follow_the_placement_rule(void **state) {
    (void)state;
    for (uint64_t round = 0; round < 500; round++) {
        uint64_t seed = round;
        int size[3];
        uint8_t voxel[4] = {0, 0, 0, 9};
        double point[3];
        for (int axis = 0; axis < 3; axis++) {
            size[axis] = 1 + random_below(&seed, 256);
            voxel[axis] = (uint8_t)random_below(&seed, size[axis]);
            point[axis] = voxel[axis] + 0.5 - floor(size[axis] / 2.0);
        }
        nook_file_begin(&file, 150);
        nook_file_model(&file, size[0], size[1], size[2], voxel, 1);
        nook_file_shape(&file, 5, 0);
        for (int id = 4; id >= 0; id -= 2) {
            add_random_transform(&seed, id, point);
            if (id > 0) nook_file_group(&file, id - 1, (int32_t[]){id}, 1);
        }
        const nook_cell cell = {(int)floor(point[0]), (int)floor(point[2]),
                                -1 - (int)floor(point[1])};
        nook_vox *vox = read_frame(0);
        nook_world *world = place(vox, 1);
        assert_int_equal(nook_world_get(world, cell), 9);
        assert_bounds(vox, (nook_box){cell, {cell.x + 1, cell.y + 1, cell.z + 1}});
        nook_world_destroy(world);
        nook_vox_destroy(vox);
    }
}

static void nook_test_later_voxels_win_and_other_cells_stay(void **state) {
    (void)state;
    nook_file_begin(&file, 150);
    nook_file_model(&file, 1, 1, 1, lone_voxel, 1);
    nook_file_model(&file, 1, 1, 1, (uint8_t[]){0, 0, 0, 2}, 1);
    nook_file_group(&file, 0, (int32_t[]){1, 2}, 2);
    nook_file_shape(&file, 1, 0);
    nook_file_shape(&file, 2, 1);
    nook_vox *vox = read_frame(0);
    nook_world *world = place(vox, 1);
    assert_int_equal(nook_world_get(world, (nook_cell){0, 0, -1}), 2);

    assert_ok(nook_world_set(world, (nook_cell){1, 0, -1}, 700));
    assert_ok(nook_vox_place(vox, &(nook_vox_place_options){.model = vox->models}, world, NULL));
    assert_int_equal(nook_world_get(world, (nook_cell){0, 0, -1}), 1);
    assert_int_equal(nook_world_get(world, (nook_cell){1, 0, -1}), 700);
    nook_world_destroy(world);
    nook_vox_destroy(vox);
}

static void nook_test_nodes_keep_names_and_share_models(void **state) {
    (void)state;
    nook_file_sample(&file);
    nook_vox *vox = read_frame(0);
    memset(file.bytes, 0, file.size);
    assert_int_equal(vox->node_count, 4);
    assert_int_equal(vox->nodes[0].parent, NOOK_VOX_NONE);
    assert_int_equal(vox->nodes[0].model, NOOK_VOX_NONE);
    assert_string_equal(vox->nodes[1].name, "floor");
    assert_int_equal(vox->nodes[2].model, 1);
    assert_int_equal(vox->nodes[3].model, 1);
    assert_int_equal(vox->nodes[3].parent, 0);
    nook_world_destroy(place(vox, NOOK_SAMPLE_VOXELS));
    nook_vox_destroy(vox);
}

static void nook_test_frames_slide_nodes_and_swap_models(void **state) {
    (void)state;
    nook_file_begin(&file, 200);
    for (int i = 0; i < 2; i++) nook_file_model(&file, 1, 1, 1, lone_voxel, 1);
    nook_file_chunk(&file, "nTRN", "idiiiidd", 0, "", 1, -1, -1, 2, "_f=6;_t=40 0 0", "_f=2");
    nook_file_chunk(&file, "nSHP", "idiididid", 1, "_loop=1", 3, 0, "_f=2", 1, "_f=0", 0, "_f=3");
    const int x[] = {0, 0, 0, 10, 20, 30, 40}, model[] = {1, 1, 0, 0, 1, 1, 0};
    for (uint32_t frame = 0; frame < 7; frame++) {
        nook_vox *vox = read_frame(frame);
        assert_int_equal(vox->frame_count, 7);
        assert_int_equal(vox->bounds.min.x, x[frame]);
        assert_int_equal(vox->nodes[0].model, model[frame]);
        nook_vox_destroy(vox);
    }
}

static void nook_test_without_a_graph_each_model_is_a_frame(void **state) {
    (void)state;
    nook_file_begin(&file, 150);
    nook_file_model(&file, 1, 1, 1, lone_voxel, 1);
    nook_file_model(&file, 5, 7, 9, (uint8_t[]){1, 2, 3, 1}, 1);
    nook_vox *vox = read_frame(1);
    assert_int_equal(vox->frame_count, 2);
    assert_bounds(vox, (nook_box){{1, 3, -3}, {2, 4, -2}});
    nook_vox_destroy(vox);
    assert_int_equal(nook_vox_read(file.bytes, file.size, &(nook_vox_options){.frame = 2}, &vox),
                     NOOK_ERROR_VALUE);
}

static void nook_test_materials_use_only_their_types_sliders(void **state) {
    (void)state;
    const struct {
        const char *dict;
        float transparency, emission, metalness, roughness;
    } cases[] = {
        {"_type=_diffuse;_trans=0.5;_emit=1;_metal=1;_rough=0.1", 0, 0, 0, 1},
        {"_type=_glass;_alpha=0.75;_rough=0.5", 0.75f, 0, 0, 0.5f},
        {"_type=_glass;_weight=0,25;_metal=1", 0.25f, 0, 0, 0.1f},
        {"_type=_glass", 0, 0, 0, 0.1f},
        {"_type=_blend;_trans=5e-1;_metal=0.25;_emit=1", 0.5f, 0, 0.25f, 0.1f},
        {"_type=_emit;_emit=3;_metal=1", 0, 1, 0, 1},
        {"_type=_metal;_weight=1;_rough=0", 0, 0, 1, 0},
        {NULL, 0.5f, 0, 0, 0.25f},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        nook_file_begin(&file, 150);
        nook_file_model(&file, 1, 1, 1, lone_voxel, 1);
        nook_file_chunk(&file, "MATL", "id", 256, "_type=_emit;_emit=1");
        if (cases[i].dict)
            nook_file_chunk(&file, "MATL", "id", 9, cases[i].dict);
        else
            nook_file_chunk(&file, "MATT", "iibib", 9, 2, sizeof(float), (float[]){0.5f}, 3,
                            2 * sizeof(float), (float[]){1, 0.25f});
        nook_vox *vox = read_frame(0);
        const nook_material material = vox->materials[9];
        assert_true(material.transparency == cases[i].transparency);
        assert_true(material.emission == cases[i].emission);
        assert_true(material.metalness == cases[i].metalness);
        assert_true(material.roughness == cases[i].roughness);
        nook_vox_destroy(vox);
    }
}

static void nook_test_power_refraction_and_clouds_are_read(void **state) {
    (void)state;
    const char *const dicts[] = {
        "_type=_emit;_emit=0.5;_flux=3", "_type=_glass;_trans=1;_ior=0.5;_flux=3",
        "_type=_glass;_alpha=0.5;_ior=0.3;_ri=2", "_type=_media;_d=0.02", "_type=_media;_d=900"};
    nook_file_begin(&file, 150);
    for (int i = 0; i < 5; i++) nook_file_chunk(&file, "MATL", "id", i + 1, dicts[i]);
    nook_file_chunk(&file, "MATT", "iibib", 6, 3, sizeof(float), (float[]){1}, 0x28,
                    2 * sizeof(float), (float[]){0.1f, 0.5f});
    nook_vox *vox = read_frame(0);
    const nook_material *of = vox->materials;
    assert_true(of[1].power == 3 && of[2].power == 0 && of[6].power == 2);
    assert_true(of[1].ior == 0 && of[2].ior == 1.5f && of[3].ior == 2);
    assert_true(!of[3].cloud && of[4].cloud && of[4].transparency > 0.5f &&
                of[5].transparency < 0.01f);
    assert_int_equal(nook_block_table_get(vox->blocks, 1).emission, 8);
    for (uint32_t id = 2; id <= 5; id++) {
        assert_int_equal(nook_block_table_get(vox->blocks, id).layer, NOOK_LAYER_TRANSLUCENT);
        assert_int_equal(nook_block_table_get(vox->blocks, id).hide_group, 1);
    }
    nook_vox_destroy(vox);
}

static void nook_test_a_palette_alone_is_an_empty_scene(void **state) {
    (void)state;
    nook_file_begin(&file, 150);
    nook_file_chunk(&file, "RGBA", "b", (size_t)1024, (uint8_t[1024]){9, 8, 7});
    nook_vox *vox = read_frame(0);
    assert_color(vox, 1, 9, 8, 7);
    nook_world_destroy(place(vox, 0));
    nook_vox_destroy(vox);
}

static void nook_test_compressed_models_have_x_fastest(void **state) {
    (void)state;
    uint8_t cells[4][3][5];
    size_t count = 0;
    uint64_t seed = 1;
    for (int i = 0; i < 60; i++)
        count += (cells[i / 15][i / 5 % 3][i % 5] = (uint8_t)random_below(&seed, 4)) != 0;
    nook_file_begin(&file, 150);
    nook_file_compressed_model(&file, 0, 3, 4, NULL, 0);
    nook_file_compressed_model(&file, 5, 3, 4, (const uint8_t *)cells, 60);
    nook_vox *vox = read_frame(1);
    nook_world *world = place(vox, count);
    for (int i = 0; i < 60; i++)
        assert_int_equal(nook_world_get(world, (nook_cell){i % 5, i / 15, -1 - i / 5 % 3}),
                         cells[i / 15][i / 5 % 3][i % 5]);
    nook_world_destroy(world);
    nook_vox_destroy(vox);
}

// Shows model 0 on a square of `side` by `side` places, `step` apart.
static void add_copies(int side, int step) {
    int32_t children[32 * 32];
    for (int i = 0; i < side * side; i++) {
        char frame[32];
        snprintf(frame, sizeof frame, "_t=%d %d 0", i % side * step, i / side * step);
        nook_file_transform(&file, children[i] = 2 + i, "", 1, -1, frame);
    }
    nook_file_shape(&file, 1, 0);
    nook_file_group(&file, 0, children, (size_t)side * (size_t)side);
}

static void nook_test_sparse_copies_are_placed(void **state) {
    (void)state;
    uint8_t flakes[512][4];
    for (int i = 0; i < 512; i++)
        memcpy(flakes[i],
               (uint8_t[]){(uint8_t)(i * 32), (uint8_t)(i / 8 * 32), (uint8_t)(i / 64 * 32), 7}, 4);
    nook_file_begin(&file, 150);
    nook_file_model(&file, 256, 256, 256, flakes, 512);
    add_copies(5, 256);
    nook_vox *vox = read_frame(0);
    nook_world *world = place(vox, 25 * 512);
    assert_int_equal(nook_world_list_chunks(world, NULL, 0), 25 * 512);
    assert_int_equal(nook_world_get(world, (nook_cell){896, -128, 127}), 7);
    nook_world_destroy(world);
    nook_vox_destroy(vox);
}

static bool note_bytes(void *user, double done) {
    (void)done;
    assert_in_range(((const nook_test_heap *)user)->bytes, 0, 2 << 20);
    return true;
}

// Each copy covers half of the last. The scratch memory is all that the scene's allocator gives.
static void nook_test_overlapping_copies_take_no_memory_for_each_voxel(void **state) {
    (void)state;
    static uint8_t block[32 * 32 * 32][4];
    for (int i = 0; i < 32 * 32 * 32; i++)
        memcpy(block[i], (uint8_t[]){i & 31, i >> 5 & 31, (uint8_t)(i >> 10), 1 + (i & 31)}, 4);
    nook_file_begin(&file, 150);
    nook_file_model(&file, 32, 32, 32, block, 32 * 32 * 32);
    add_copies(12, 16);
    nook_test_heap heap = {0};
    nook_vox *vox;
    nook_world *world;
    size_t filled;
    assert_ok(nook_vox_read(file.bytes, file.size,
                            &(nook_vox_options){.allocator = nook_test_allocator(&heap)}, &vox));
    assert_ok(nook_world_create(NULL, &world));
    assert_ok(nook_vox_place(vox, &(nook_vox_place_options){.progress = {note_bytes, &heap}}, world,
                             &filled));
    assert_int_equal(filled, 13 * 16 * 13 * 16 * 32);
    for (int x = 0; x < 13 * 16; x++)
        assert_int_equal(nook_world_get(world, (nook_cell){x - 16, x % 32 - 16, 15 - x}),
                         1 + x % 16 + 16 * (x >= 12 * 16));
    nook_world_destroy(world);
    nook_vox_destroy(vox);
}

// A lone voxel is set by itself, and a slab packs a whole chunk.
static void nook_test_placing_never_makes_up_a_chunk_that_is_not_loaded(void **state) {
    (void)state;
    uint8_t slab[32 * 32][4];
    for (int i = 0; i < 32 * 32; i++)
        memcpy(slab[i], (uint8_t[]){i & 31, (uint8_t)(i >> 5), 0, 1}, 4);
    for (size_t count = 1; count <= 1024; count *= 1024) {
        nook_file_begin(&file, 150);
        nook_file_model(&file, 32, 32, 1, slab, count);
        nook_vox *vox = read_frame(0);
        nook_world *world;
        assert_ok(
            nook_world_create(&(nook_world_options){.missing = NOOK_MISSING_UNKNOWN}, &world));
        assert_int_equal(nook_vox_place(vox, NULL, world, NULL), NOOK_ERROR_NOT_LOADED);
        assert_int_equal(nook_world_list_chunks(world, NULL, 0), 0);
        assert_ok(nook_world_fill(world, nook_chunk_box((nook_chunk_key){0, 0, -1}), 7));
        assert_ok(nook_vox_place(vox, NULL, world, NULL));
        assert_int_equal(nook_world_get(world, (nook_cell){0, 0, -1}), 1);
        assert_int_equal(nook_world_get(world, (nook_cell){0, 1, -1}), 7);
        nook_world_destroy(world);
        nook_vox_destroy(vox);
    }
}

static bool count_down(void *user, double done) {
    assert_true(done >= 0 && done < 1);
    return --*(int *)user > 0;
}

static void nook_test_placing_can_be_cancelled_and_finished_later(void **state) {
    (void)state;
    nook_file_sample(&file);
    nook_vox *vox = read_frame(0);
    nook_status status = NOOK_ERROR_CANCELLED;
    size_t chunks = 0, first, rest;
    for (int allowed = 1; status == NOOK_ERROR_CANCELLED; allowed++) {
        nook_world *world;
        assert_ok(nook_world_create(NULL, &world));
        const nook_vox_place_options options = {.progress = {count_down, &(int){allowed}}};
        status = nook_vox_place(vox, &options, world, &first);
        chunks += allowed > (int)vox->node_count + 1;
        assert_int_equal(nook_world_list_chunks(world, NULL, 0), chunks);
        assert_ok(nook_vox_place(vox, NULL, world, &rest));
        assert_int_equal(first + rest, NOOK_SAMPLE_VOXELS);
        nook_world_destroy(world);
    }
    assert_ok(status);
    assert_int_equal(chunks, 4);
    nook_vox_destroy(vox);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_v1_turning_an_odd_model_does_not_shift_it),
        cmocka_unit_test(nook_test_v2_color_indices_start_at_one),
        cmocka_unit_test(nook_test_v3_only_visible_copies_appear),
        cmocka_unit_test(nook_test_nested_transforms_follow_the_placement_rule),
        cmocka_unit_test(nook_test_later_voxels_win_and_other_cells_stay),
        cmocka_unit_test(nook_test_placing_can_be_cancelled_and_finished_later),
        cmocka_unit_test(nook_test_placing_never_makes_up_a_chunk_that_is_not_loaded),
        cmocka_unit_test(nook_test_sparse_copies_are_placed),
        cmocka_unit_test(nook_test_overlapping_copies_take_no_memory_for_each_voxel),
        cmocka_unit_test(nook_test_compressed_models_have_x_fastest),
        cmocka_unit_test(nook_test_a_palette_alone_is_an_empty_scene),
        cmocka_unit_test(nook_test_power_refraction_and_clouds_are_read),
        cmocka_unit_test(nook_test_nodes_keep_names_and_share_models),
        cmocka_unit_test(nook_test_frames_slide_nodes_and_swap_models),
        cmocka_unit_test(nook_test_without_a_graph_each_model_is_a_frame),
        cmocka_unit_test(nook_test_materials_use_only_their_types_sliders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
