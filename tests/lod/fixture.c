#include "fixture.h"

nook_block_table *nook_lod_blocks(void) {
    static const nook_block_box steps[] = {{{0, 0, 0}, {1, 0.5f, 1}}, {{0.5f, 0.5f, 0}, {1, 1, 1}}};
    static const nook_block_box post = {{0.375f, 0, 0.375f}, {0.625f, 1, 0.625f}};
    nook_block blocks[BLOCK_COUNT] = {
        [LEAVES] = {.layer = NOOK_LAYER_CUTOUT, .absorption = 1},
        [GLASS] = {.layer = NOOK_LAYER_TRANSLUCENT},
        [WATER] = {.layer = NOOK_LAYER_TRANSLUCENT,
                   .shape = NOOK_SHAPE_FLUID,
                   .level = NOOK_SOURCE_LEVEL,
                   .hide_group = 1,
                   .absorption = 1},
        [LAVA] = {.shape = NOOK_SHAPE_FLUID, .level = 3, .emission = 9},
        [LAMP] = {.emission = 14, .emission_color = {255, 128, 0}},
        [SLAB] = {.shape = NOOK_SHAPE_BOXES, .boxes = steps, .box_count = 1},
        [STAIRS] = {.shape = NOOK_SHAPE_BOXES, .boxes = steps, .box_count = 2},
        [WET_SLAB] = {.shape = NOOK_SHAPE_BOXES, .boxes = steps, .box_count = 1, .fluid = WATER},
        [FLOWER] = {.layer = NOOK_LAYER_CUTOUT, .shape = NOOK_SHAPE_CROSS},
        [KELP] = {.layer = NOOK_LAYER_CUTOUT, .shape = NOOK_SHAPE_CROSS, .fluid = WATER},
        [REED] = {.layer = NOOK_LAYER_CUTOUT, .shape = NOOK_SHAPE_CROSS, .fluid = STREAM},
        [POST] = {.shape = NOOK_SHAPE_BOXES, .boxes = &post, .box_count = 1},
        [CHEST] = {.shape = NOOK_SHAPE_MODEL},
        [CAVE_AIR] = {.shape = NOOK_SHAPE_NONE}};
    blocks[STREAM] = blocks[WATER];
    blocks[STREAM].level = 5;
    for (int i = 0; i < BLOCK_COUNT * NOOK_FACE_COUNT; i++)
        blocks[i / NOOK_FACE_COUNT].textures[i % NOOK_FACE_COUNT] = (uint16_t)(i / NOOK_FACE_COUNT);
    nook_block_table *table;
    assert_ok(nook_block_table_create(blocks, BLOCK_COUNT, NULL, &table));
    return table;
}

void nook_whiten(nook_plain_chunk *chunk) {
    uint16_t *light = (uint16_t *)chunk->light;
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++)
        light[i] = (uint16_t)((light[i] & 15) | (light[i] & 0xf0) * 0x111);
}

void nook_fill_with_sun(nook_plain_chunk *chunk) {
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++) ((uint16_t *)chunk->light)[i] = 15;
}

void nook_make_air(nook_plain_chunk *chunk) {
    memset(chunk, 0, sizeof *chunk);
    nook_fill_with_sun(chunk);
}

static uint16_t random_id(uint64_t *random, int id_limit) {
    const int luck = random_below(random, 6);
    return (uint16_t)(luck == 0 ? 0 : luck == 1 ? WATER : random_below(random, id_limit));
}

void nook_random_chunk(uint64_t *random, int id_limit, nook_plain_chunk *chunk) {
    nook_make_air(chunk);
    for (int boxes = 1 + random_below(random, 3) * random_below(random, 8), first = 1; boxes--;
         first = 0) {
        int min[3], max[3];
        for (int axis = 0; axis < 3; axis++) {
            const bool whole = first || !random_below(random, 3);
            min[axis] = whole ? 0 : random_below(random, 32);
            max[axis] = whole ? 31 : min[axis] + random_below(random, 32 - min[axis]);
        }
        const uint16_t ids[2] = {random_id(random, id_limit), random_id(random, id_limit)};
        const int style = first && !boxes ? 0 : random_below(random, 4);
        const int light = random_below(random, 65536), depth = random_below(random, 3) ? 0 : 77;
        for (int z = min[2]; z <= max[2]; z++)
            for (int y = min[1]; y <= max[1]; y++)
                for (int x = min[0]; x <= max[0]; x++) {
                    const int luck = style ? random_below(random, 256) : 0;
                    chunk->ids[z][y][x] = style == 3 ? random_id(random, id_limit) : ids[luck & 1];
                    chunk->light[z][y][x] =
                        (uint16_t)(style == 1 && luck > 40 ? 0 : light ^ luck * 251);
                    chunk->depths[z][y][x] = (uint8_t)(depth ? depth ^ luck : 0);
                }
    }
}

nook_view nook_plain_view(const nook_plain_chunk *chunk, const nook_block_table *blocks,
                          nook_drop *drops) {
    nook_view view = nook_view_with_colored_light(nook_view_dense(chunk->ids, NULL, 2, 32, NULL),
                                                  (const uint16_t *)chunk->light);
    view.blocks = blocks;
    view.drops.items = drops;
    const uint8_t *depths = (const uint8_t *)chunk->depths;
    for (int cell = 0; cell < NOOK_CHUNK_CELLS; cell++)
        if (depths[cell]) drops[view.drops.count++] = (nook_drop){(uint16_t)cell, depths[cell]};
    return view;
}

void nook_spread_drops(nook_drops drops, nook_plain_chunk *chunk) {
    memset(chunk->depths, 0, sizeof chunk->depths);
    for (size_t i = 0; i < drops.count; i++) {
        assert_true(drops.items[i].depth && (!i || drops.items[i].cell > drops.items[i - 1].cell));
        ((uint8_t *)chunk->depths)[drops.items[i].cell] = drops.items[i].depth;
    }
}

void nook_read_plain(nook_world *world, nook_chunk_key key, nook_plain_chunk *chunk) {
    nook_snapshot *snapshot;
    assert_ok(nook_world_snapshot(world, key, &snapshot));
    assert_ok(nook_chunk_read(nook_snapshot_chunk(snapshot), (uint16_t *)chunk->ids));
    if (nook_world_read_colored_light(world, nook_chunk_box(key), (uint16_t *)chunk->light) !=
        NOOK_OK)
        nook_fill_with_sun(chunk);
    nook_spread_drops(nook_snapshot_view(snapshot).drops, chunk);
    nook_snapshot_release(snapshot);
}

void nook_assert_same_chunk(const nook_plain_chunk *actual, const nook_plain_chunk *expected) {
    if (!memcmp(actual, expected, sizeof *actual)) return;
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++) {
        const int x = i % 32, y = i / 32 % 32, z = i / 1024;
        if (actual->ids[z][y][x] != expected->ids[z][y][x] ||
            actual->light[z][y][x] != expected->light[z][y][x] ||
            actual->depths[z][y][x] != expected->depths[z][y][x])
            fail_msg("(%d,%d,%d) has id %d, light %d and depth %d, not %d, %d and %d", x, y, z,
                     actual->ids[z][y][x], actual->light[z][y][x], actual->depths[z][y][x],
                     expected->ids[z][y][x], expected->light[z][y][x], expected->depths[z][y][x]);
    }
}
