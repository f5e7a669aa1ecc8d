// The kinds of block: what the mesher must know of them, and how they are drawn.
#include <string.h>

#include "host/renderer.h"
#include "sandbox.h"

enum { PLAIN, SPECKLED, GRAINED, HOLED, FRAMED, IMAGE_COUNT, SIDE = 16 };

nook_block_table *make_block_table(const nook_vox *vox) {
    nook_block blocks[ID_COUNT] = {
        [STONE] = {.textures = NOOK_TEXTURE(STONE)},
        [DIRT] = {.textures = NOOK_TEXTURE(DIRT)},
        [GRASS] = {.textures = NOOK_TEXTURES(GRASS, DIRT, DIRT)},
        [SAND] = {.textures = NOOK_TEXTURE(SAND)},
        [LOG] = {.textures = NOOK_TEXTURE(LOG)},
        [LEAVES] = {NOOK_TEXTURE(LEAVES), NOOK_LAYER_CUTOUT, .casts_ao = NOOK_YES, .absorption = 1},
        [WATER] = {NOOK_TEXTURE(WATER), NOOK_LAYER_TRANSLUCENT, .absorption = 1},
        [GLASS] = {NOOK_TEXTURE(GLASS), .layer = NOOK_LAYER_TRANSLUCENT},
        [LAMP] = {NOOK_TEXTURE(LAMP), .emission = 15}};
    for (uint32_t id = 0; vox && id < NOOK_VOX_PALETTE_SIZE; id++)
        blocks[id] = nook_block_table_get(vox->blocks, id);
    nook_block_table *table;
    CHECK(nook_block_table_create(blocks, ID_COUNT, NULL, &table));
    return table;
}

// The images are grey, and each look gives one a colour.
static void paint_texel(int image, int x, int y, uint8_t texel[4]) {
    const uint32_t noise = hash_of(image == GRAINED ? x / 8 : x, y);
    const bool on_frame = x % (SIDE - 1) == 0 || y % (SIDE - 1) == 0;
    memset(texel, 255, 4);
    if (image != PLAIN && image != FRAMED) memset(texel, 255 - (int)(noise % 36), 3);
    if (image == HOLED && noise / 36 % 4 == 0) texel[3] = 0;
    if (image == FRAMED && !on_frame) texel[3] = 70;
}

nook_renderer *make_renderer(const nook_vox *vox) {
    nook_look looks[ID_COUNT] = {
        [STONE] = {{150, 150, 156, 255}, .image = SPECKLED},
        [DIRT] = {{150, 112, 78, 255}, .image = SPECKLED},
        [GRASS] = {{255, 255, 255, 255}, SPECKLED, .flags = NOOK_LOOK_TINT},
        [SAND] = {{238, 220, 168, 255}, .image = SPECKLED},
        [LOG] = {{128, 90, 56, 255}, GRAINED, .flags = NOOK_LOOK_TURN_90},
        [LEAVES] = {{170, 215, 190, 255}, HOLED, .flags = NOOK_LOOK_TINT},
        [WATER] = {{30, 130, 210, 170}, .image = PLAIN},
        [GLASS] = {{205, 235, 245, 255}, .image = FRAMED},
        [LAMP] = {{255, 222, 130, 255}, SPECKLED, .glow = 255}};
    if (vox) nook_vox_looks(vox, looks);

    uint8_t images[IMAGE_COUNT][SIDE * SIDE][4], biomes[SIDE * SIDE][4];
    for (int i = 0; i < SIDE * SIDE; i++) {
        for (int image = 0; image < IMAGE_COUNT; image++)
            paint_texel(image, i % SIDE, i / SIDE, images[image][i]);
        memcpy(biomes[i], (uint8_t[]){(uint8_t)(95 + hash_of(i, -1) % 80), 190, 85, 255}, 4);
    }
    const nook_renderer_options options = {
        looks, ID_COUNT, .images = {images[0][0], SIDE, IMAGE_COUNT}, .tint = {biomes[0], SIDE, 1}};
    return must_have(nook_renderer_create(&options));
}
