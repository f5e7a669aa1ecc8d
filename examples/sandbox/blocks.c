// The kinds of block: what the mesher must know of them, and how they are drawn.
#include <string.h>

#include "host/renderer.h"
#include "sandbox.h"

// An overlay follows the image that it lies on.
enum {
    SPECKLED,
    GRAINED,
    BOARDED,
    HOLED,
    FRAMED,
    RIPPLED,
    BLADES,
    SOIL,
    TURF,
    PETALS,
    STEM,
    FLAME,
    IMAGE_COUNT
};
enum { SIDE = 16, GRASS_SIDE = ID_COUNT, LOOK_COUNT }; // Other textures have their block's id.
enum { GRASS_TINT, LEAF_TINT, TINT_COUNT };

static const nook_block_box steps[] = {{{0, 0, 0}, {1, .5f, 1}}, {{.5f, .5f, 0}, {1, 1, 1}}};
static const nook_block_box post = {{.375f, 0, .375f}, {.625f, 1, .625f}};
static const nook_block_box rails[] = {{{.625f, .375f, .4375f}, {1, .5625f, .5625f}},
                                       {{.625f, .75f, .4375f}, {1, .9375f, .5625f}}};
static const nook_block_box pane[] = {{{.4375f, 0, .4375f}, {.5625f, 1, .5625f}},
                                      {{.5625f, 0, .4375f}, {1, 1, .5625f}}};
static const nook_block_box torch = {{.4375f, 0, .4375f}, {.5625f, .625f, .5625f}};
static const nook_block_box wall_torch = {{0, .125f, .4375f}, {.125f, .625f, .5625f}};

// Of the coloured lamps.
static const uint8_t hues[3][3] = {{255, 50, 30}, {40, 255, 60}, {40, 90, 255}};

static nook_block boxes(uint16_t texture, const nook_block_box *first, size_t count) {
    return (nook_block){NOOK_TEXTURE(texture), .shape = NOOK_SHAPE_BOXES, .boxes = first,
                        .box_count = count};
}

static void add_shapes(nook_block *blocks) {
    blocks[SLAB] = boxes(SLAB, steps, 1);
    blocks[FENCE] =
        (nook_block){NOOK_TEXTURE(FENCE), NOOK_LAYER_OPAQUE, NOOK_SHAPE_BOXES, .connect_group = 1,
                     .boxes = &post,      .box_count = 1,    .arms = rails,    .arm_count = 2};
    blocks[PANE] = (nook_block){NOOK_TEXTURE(GLASS), NOOK_LAYER_TRANSLUCENT, NOOK_SHAPE_BOXES,
                                .connect_group = 2,  .boxes = pane,          .box_count = 1,
                                .arms = pane + 1,    .arm_count = 1};
    for (int id = TUFT; id <= WHEAT; id++)
        blocks[id] = (nook_block){{(uint16_t)id}, NOOK_LAYER_CUTOUT, .shape = NOOK_SHAPE_CROSS};
    blocks[TORCH] = boxes(TORCH, &torch, 1);
    for (int i = 0; i < 4; i++) {
        blocks[WALL_TORCH + i] = nook_block_turn(boxes(TORCH, &wall_torch, 1), NOOK_FACE_POS_Y, i);
        blocks[STAIRS + i] = nook_block_turn(boxes(STAIRS, steps, 2), NOOK_FACE_POS_Y, i);
    }
    blocks[PALE_STAIRS] = nook_block_turn(boxes(PLASTER, steps, 2), NOOK_FACE_POS_Y, 1);
    for (int id = TORCH; id < WALL_TORCH + 4; id++) blocks[id].emission = 12;
    for (int level = 1; level < NOOK_SOURCE_LEVEL; level++) {
        blocks[FLOWING + level - 1] = blocks[WATER];
        blocks[FLOWING + level - 1].level = (uint8_t)level;
    }
}

static void add_colors(nook_block *blocks) {
    for (int hue = 0; hue < 3; hue++) {
        const uint16_t lamp = (uint16_t)(COLORED_LAMP + hue);
        blocks[lamp] = (nook_block){NOOK_TEXTURE(lamp), .emission = 15};
        memcpy(blocks[lamp].emission_color, hues[hue], sizeof *hues);
    }
    blocks[GREEN_GLASS] = (nook_block){NOOK_TEXTURE(GREEN_GLASS), NOOK_LAYER_TRANSLUCENT,
                                       .color_absorption = {12, 0, 11}};
    for (int id = TORCH; id < WALL_TORCH + 4; id++)
        memcpy(blocks[id].emission_color, (uint8_t[]){255, 215, 170}, 3);
}

nook_block_table *make_block_table(const nook_vox *vox) {
    nook_block blocks[ID_COUNT] = {
        [STONE] = {.textures = NOOK_TEXTURE(STONE)},
        [DIRT] = {.textures = NOOK_TEXTURE(DIRT)},
        [GRASS] = {.textures = NOOK_TEXTURES(GRASS, GRASS_SIDE, DIRT)},
        [SAND] = {.textures = NOOK_TEXTURE(SAND)},
        [LOG] = {.textures = NOOK_TEXTURE(LOG)},
        [LEAVES] = {NOOK_TEXTURE(LEAVES), NOOK_LAYER_CUTOUT, .casts_ao = NOOK_YES, .absorption = 1},
        [WATER] = {NOOK_TEXTURE(WATER), NOOK_LAYER_TRANSLUCENT, NOOK_SHAPE_FLUID,
                   .hide_group = UINT16_MAX, .absorption = 1, .level = NOOK_SOURCE_LEVEL},
        [GLASS] = {NOOK_TEXTURE(GLASS), .layer = NOOK_LAYER_TRANSLUCENT},
        [LAMP] = {NOOK_TEXTURE(LAMP), .emission = 15},
        [PLASTER] = {.textures = NOOK_TEXTURE(PLASTER)}};
    add_shapes(blocks);
    add_colors(blocks);
    for (uint32_t id = 0; vox && id < NOOK_VOX_PALETTE_SIZE; id++)
        blocks[id] = nook_block_table_get(vox->blocks, id);
    nook_block_table *table;
    CHECK(nook_block_table_create(blocks, ID_COUNT, NULL, &table));
    return table;
}

nook_block_table *make_cube_table(const nook_block_table *blocks) {
    nook_block cubes[ID_COUNT];
    for (uint32_t id = 0; id < ID_COUNT; id++) {
        const nook_block block = cubes[id] = nook_block_table_get(blocks, id);
        if (block.shape == NOOK_SHAPE_CUBE) continue;
        const bool solid = block.hiding_sides || block.layer == NOOK_LAYER_TRANSLUCENT;
        cubes[id] = (nook_block){.layer = block.layer,
                                 solid ? NOOK_SHAPE_CUBE : NOOK_SHAPE_NONE,
                                 .hide_group = block.hide_group};
        memcpy(cubes[id].textures, block.textures, sizeof block.textures);
    }
    nook_block_table *table;
    CHECK(nook_block_table_create(cubes, ID_COUNT, NULL, &table));
    return table;
}

static uint8_t alpha_of(int image, int x, int y) {
    const int ragged = (int)(hash_of(x, 0) % 8);
    switch (image) {
    case HOLED: return hash_of(x, y) / 36 % 4 ? 255 : 0;
    case FRAMED: return x % (SIDE - 1) && y % (SIDE - 1) ? 70 : 255;
    case BLADES: return x % 2 && y > 4 + ragged ? 255 : 0;
    case TURF: return y < 3 + ragged / 3 ? 255 : 0;
    case PETALS: return abs(x - 8) + abs(y - 6) < 3 ? 255 : 0;
    case STEM: return y > 8 && (x == 8 || (y > 10 && abs(x - 8) == 14 - y)) ? 255 : 0;
    default: return 255;
    }
}

// Most images are grey, and each look gives one a colour.
static void paint_texel(int image, int x, int y, uint8_t texel[4]) {
    static const uint8_t white[3] = {255, 255, 255}, brown[3] = {150, 112, 78},
                         red[3] = {240, 70, 70}, yellow[3] = {255, 215, 110};
    const uint8_t *color = image == SOIL || (image == FLAME && y > 8) ? brown
                           : image == FLAME                           ? yellow
                           : image == PETALS                          ? red
                                                                      : white;
    const bool streaked = image == GRAINED || image == BOARDED;
    uint32_t grey = image == FRAMED
                        ? 255
                        : 255 - hash_of(streaked ? x / 8 : x, image == RIPPLED ? y / 3 : y) % 36;
    if (image == BOARDED && y % 4 == 3) grey -= 45;
    for (int i = 0; i < 3; i++) texel[i] = (uint8_t)(color[i] * grey / 255);
    texel[3] = alpha_of(image, x, y);
}

nook_renderer *make_renderer(const nook_vox *vox, const nook_block_table *blocks) {
    enum { GRASSY = NOOK_LOOK_TINT_MAP(GRASS_TINT), LEAFY = NOOK_LOOK_TINT_MAP(LEAF_TINT) };
    nook_look looks[LOOK_COUNT] = {
        [STONE] = {{150, 150, 156, 255}, .image = SPECKLED},
        [DIRT] = {{255, 255, 255, 255}, .image = SOIL},
        [GRASS] = {{255, 255, 255, 255}, SPECKLED, .flags = GRASSY},
        [GRASS_SIDE] = {{255, 255, 255, 255}, SOIL, .flags = GRASSY | NOOK_LOOK_OVERLAY},
        [SAND] = {{238, 220, 168, 255}, .image = SPECKLED},
        [LOG] = {{128, 90, 56, 255}, GRAINED, .flags = NOOK_LOOK_TURN_90},
        [LEAVES] = {{255, 255, 255, 255}, HOLED, .flags = LEAFY},
        [WATER] = {{40, 140, 225, 190}, .image = RIPPLED},
        [GLASS] = {{205, 235, 245, 255}, FRAMED, .flags = NOOK_LOOK_ONE_SIDED},
        [LAMP] = {{255, 222, 130, 255}, SPECKLED, .glow = 255},
        [GREEN_GLASS] = {{60, 255, 90, 255}, FRAMED, .flags = NOOK_LOOK_ONE_SIDED},
        [PLASTER] = {{250, 242, 222, 255}, .image = SPECKLED},
        [SLAB] = {{165, 120, 80, 255}, .image = BOARDED},
        [FENCE] = {{185, 145, 95, 255}, .image = GRAINED},
        [STAIRS] = {{200, 92, 66, 255}, .image = BOARDED},
        [TUFT] = {{225, 235, 215, 255}, BLADES, .flags = GRASSY},
        [FLOWER] = {{255, 255, 255, 255}, PETALS, .flags = LEAFY | NOOK_LOOK_OVERLAY},
        [WHEAT] = {{235, 200, 90, 255}, .image = BLADES},
        [TORCH] = {{255, 255, 255, 255}, FLAME, .glow = 255}};
    for (int hue = 0; hue < 3; hue++) {
        looks[COLORED_LAMP + hue] = looks[LAMP];
        memcpy(looks[COLORED_LAMP + hue].color, hues[hue], 3);
    }
    if (vox) nook_vox_looks(vox, looks);

    uint8_t images[IMAGE_COUNT][SIDE * SIDE][4], tints[TINT_COUNT][SIDE * SIDE][4];
    for (int i = 0; i < SIDE * SIDE; i++) {
        for (int image = 0; image < IMAGE_COUNT; image++)
            paint_texel(image, i % SIDE, i / SIDE, images[image][i]);
        const uint8_t dryness = (uint8_t)(hash_of(i, -1) % 80);
        memcpy(tints[GRASS_TINT][i], (uint8_t[]){95 + dryness, 190, 85, 255}, 4);
        memcpy(tints[LEAF_TINT][i], (uint8_t[]){50 + dryness, 155, 62, 255}, 4);
    }
    const nook_renderer_options options = {
        looks, LOOK_COUNT, .images = {images[0][0], SIDE, IMAGE_COUNT},
        .tint = {tints[0][0], SIDE, TINT_COUNT}, .blocks = blocks};
    return must_have(nook_renderer_create(&options));
}
