// With any blocks, after any edits, loads, unloads and unfinished updates, light is the
// reference's.
#include "fuzz.h"
#include "world/light_model.h"

enum { KINDS = 8, MOST_STEPS = 24 };

static nook_fixture fixture;
static nook_light_model model;
static nook_model_save save;
static nook_block blocks[KINDS];
static int extent[3]; // Of the loaded part, in cells from the origin: one or two chunks.

static int reports_left; // Before an update is cancelled. Negative for no end.

static bool count_down(void *user, double done) {
    (void)user;
    assert_true(done > 0 && done < 1);
    return reports_left-- != 0;
}

static void take_blocks(fuzz_input *input) {
    memset(blocks, 0, sizeof blocks);
    for (nook_block *block = blocks + 2; block < blocks + KINDS; block++) {
        block->layer = (nook_layer)take(input, NOOK_LAYER_COUNT);
        block->shape = (nook_shape)take(input, 4);
        block->emission = (uint8_t)(take(input, 2) ? take(input, 16) : 0);
        block->absorption = (uint8_t)(take(input, 2) ? take(input, 16) : 0);
        for (int i = take(input, 2) ? 3 : 0; i--;)
            block->emission_color[i] = (uint8_t)take(input, 8);
        for (int i = take_chance(input, 4) ? 3 : 0; i--;)
            block->color_absorption[i] = (uint8_t)take(input, 16);
        block->light_stopping_sides = (uint8_t)(take_chance(input, 4) ? take(input, 64) : 0);
        if (take(input, 2)) continue;
        const nook_block *half =
            &nook_test_blocks[NOOK_LOW_HALF + take(input, NOOK_LEAKY_HALF - NOOK_LOW_HALF)];
        block->layer = NOOK_LAYER_OPAQUE;
        block->shape = half->shape;
        block->boxes = half->boxes;
        block->box_count = half->box_count;
        if (take_chance(input, 8)) block->light_stopping_sides |= NOOK_ONLY_THESE_SIDES;
    }
}

static nook_cell take_cell(fuzz_input *input) {
    int at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] =
            take(input, 2) ? take(input, extent[axis]) : (30 + take(input, 4)) % extent[axis];
    return (nook_cell){at[0], at[1], at[2]};
}

static void set_cell(fuzz_input *input) {
    const nook_cell cell = take_cell(input);
    nook_model_set(&model, cell, (uint16_t)take(input, KINDS));
}

static void fill_box(fuzz_input *input) {
    nook_box box = {take_cell(input), {extent[0], extent[1], extent[2]}};
    box.max.y = box.min.y + 1 + take(input, extent[1] - box.min.y);
    if (take_chance(input, 4)) {
        box.min.x = box.min.z = 0; // A whole roof.
    } else {
        box.max.x -= take(input, extent[0] - box.min.x);
        box.max.z -= take(input, extent[2] - box.min.z);
    }
    nook_model_fill(&model, box, (uint16_t)take(input, KINDS));
}

static void load_chunk(fuzz_input *input) {
    static uint16_t ids[NOOK_CHUNK_CELLS];
    uint64_t random = take_bytes(input, 1);
    const int kinds = 1 + take(input, KINDS), background = take(input, 2);
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++) ids[i] = (uint16_t)background;
    for (int count = (1 << take(input, 16)) - 1; count--;) {
        const int cell = random_below(&random, NOOK_CHUNK_CELLS);
        ids[cell] = (uint16_t)random_below(&random, kinds);
    }
    nook_chunk *chunk;
    nook_chunk_options options = {.underground = take_chance(input, 4)};
    options.covered = take_chance(input, 4);
    assert_ok(nook_chunk_create(fixture.world, ids, &options, &chunk));
    if (take(input, 2)) assert_ok(nook_light_chunk(fixture.lighter, chunk));
    nook_model_insert(&model, nook_chunk_key_of(take_cell(input)), chunk, options.covered);
}

// A save may come back much later, and at another key.
static void save_or_restore(fuzz_input *input) {
    const nook_chunk_key key = nook_chunk_key_of(take_cell(input));
    if (save.size && take(input, 2)) {
        nook_model_decode(&model, take(input, 2) ? key : save.key, &save);
    } else if (nook_world_chunk_state(fixture.world, key).loaded) {
        assert_ok(nook_light_update(fixture.lighter, fixture.world));
        nook_model_encode(&model, key, &save);
    }
}

static void unload_or_mark(fuzz_input *input) {
    const nook_chunk_key key = nook_chunk_key_of(take_cell(input));
    if (!nook_world_chunk_state(fixture.world, key).loaded) return;
    if (take(input, 2))
        nook_model_unload(&model, key);
    else
        assert_ok(nook_world_set_underground(fixture.world, key, take(input, 2)));
}

static void update(fuzz_input *input) {
    fixture.heap.fail_at =
        take_chance(input, 4) ? fixture.heap.calls + 1 + (size_t)take(input, 4) : 0;
    reports_left = take_chance(input, 4) ? take(input, 4) : -1;
    const nook_status status = nook_light_update(fixture.lighter, fixture.world);
    assert_true(status == NOOK_OK || (status == NOOK_ERROR_MEMORY && fixture.heap.fail_at) ||
                (status == NOOK_ERROR_CANCELLED && reports_left < 0));
    reports_left = -1;
    fixture.heap.fail_at = 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static void (*const steps[])(fuzz_input *) = {
        set_cell, set_cell, fill_box, load_chunk, save_or_restore, unload_or_mark, update, update};
    fuzz_input *input = &(fuzz_input){data, size};
    for (int axis = 0; axis < 3; axis++) extent[axis] = 32 << take(input, 2);
    nook_world_options options = {.allocator = nook_test_allocator(&fixture.heap), .light = true};
    options.simd = take_simd(input);
    options.missing = (nook_missing)take(input, 3);
    options.sun_decay = (uint8_t)(take(input, 2) ? 1 + take(input, 15) : 1);
    options.colored_light = take(input, 2);
    take_blocks(input);
    assert_ok(nook_block_table_create(blocks, KINDS, NULL, &fixture.table));
    options.blocks = fixture.table;
    assert_ok(nook_world_create(&options, &fixture.world));
    model = (nook_light_model){fixture.world, options, blocks,
                               .box.max = {extent[0], extent[1], extent[2]}};
    save.size = 0;
    const nook_progress progress = {count_down, NULL};
    reports_left = -1;
    fixture.lighter =
        nook_lighter_create(&(nook_lighter_options){.simd = options.simd, .progress = progress});
    if (take(input, 2)) nook_fixture_use_tasks(&fixture, options.simd, progress);

    for (int step = 0; step < MOST_STEPS && input->left; step++)
        steps[take(input, sizeof steps / sizeof *steps)](input);
    assert_ok(nook_light_update(fixture.lighter, fixture.world));
    nook_model_check(&model);
    nook_fixture_close(&fixture);
    return 0;
}
