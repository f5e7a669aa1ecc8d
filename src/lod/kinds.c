#include "kinds.h"

#include <nook/downsample.h>
#include <string.h>

#include "../base/memory.h"
#include "../block/table.h"

nook_coarse_block nook_coarse_block_of(const nook_block_table *table, uint16_t id) {
    static const uint8_t kinds[NOOK_LAYER_COUNT] = {NOOK_KIND_SOLID, NOOK_KIND_LEAVES,
                                                    NOOK_KIND_WATER};
    if (!id) return (nook_coarse_block){0, NOOK_KIND_AIR, 0};
    if (!table || id >= table->count) return (nook_coarse_block){id, NOOK_KIND_SOLID, 0};
    if (table->light[id].thick) return (nook_coarse_block){id, NOOK_KIND_SOLID, 0};
    const int level = table->shapes[id].level; // A cube's is a source's.
    if (!level) return (nook_coarse_block){0, NOOK_KIND_AIR, 0};
    if (table->blocks[id].fluid) id = table->blocks[id].fluid;
    const uint8_t kind = kinds[table->blocks[id].layer];
    if (kind != NOOK_KIND_WATER || level == NOOK_SOURCE_LEVEL)
        return (nook_coarse_block){id, kind, 0};
    return (nook_coarse_block){id, NOOK_KIND_FLOWING,
                               (uint8_t)(256 - level * 256 / NOOK_SOURCE_LEVEL)};
}

// A thick shape of free-form quads has its textures on those.
static void take_textures_of_quads(const nook_block_table *table, uint16_t id, nook_block *cube) {
    const nook_quad_set *set = quad_set_of(table, &table->shapes[id], 0);
    const uint32_t *uses = (const uint32_t *)table->uses.items + set->first_use;
    const nook_template *templates = table->templates.items;
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        for (int i = set->count; i--;) {
            const nook_template *quad = &templates[uses[i] >> NOOK_USE_TEMPLATE];
            if (quad->face == face || i == set->count - 1) cube->textures[face] = quad->texture;
        }
}

static nook_block coarse_cube(const nook_block_table *table, uint16_t id, int level) {
    id = nook_coarse_block_of(table, id).id;
    if (!id) return (nook_block){.shape = NOOK_SHAPE_NONE};
    const nook_block *block = &table->blocks[id];
    nook_block cube = {.layer = block->layer,
                       .casts_ao = block->casts_ao,
                       .receives_ao = block->receives_ao,
                       .hide_group = block->hide_group,
                       .hiding_sides = block->hiding_sides,
                       .light_stopping_sides = block->light_stopping_sides,
                       .emission = block->emission,
                       .absorption = scaled_loss(table->light[id].absorption, level)};
    memcpy(cube.textures, block->textures, sizeof cube.textures);
    for (int i = 0; i < 3; i++) {
        cube.emission_color[i] = block->emission_color[i];
        cube.color_absorption[i] = scaled_loss(block->color_absorption[i], level);
    }
    if (block->shape == NOOK_SHAPE_QUADS) take_textures_of_quads(table, id, &cube);
    return cube;
}

nook_status nook_block_table_coarsen(const nook_block_table *table, int level,
                                     const nook_block_table_options *options,
                                     nook_block_table **coarse) {
    if (!coarse) return NOOK_ERROR_ARGUMENT;
    *coarse = NULL;
    const nook_allocator allocator = options ? options->allocator : (nook_allocator){0};
    if (!nook_allocator_valid(&allocator)) return NOOK_ERROR_ARGUMENT;
    if (level < 1 || level > NOOK_MAX_LEVEL) return NOOK_ERROR_VALUE;
    if (!table) return NOOK_OK;
    nook_block *cubes = nook_allocate(&allocator, table->count * sizeof *cubes);
    if (!cubes) return NOOK_ERROR_MEMORY;
    for (uint32_t id = 0; id < table->count; id++)
        cubes[id] = coarse_cube(table, (uint16_t)id, level);
    const nook_status status = nook_block_table_create(cubes, table->count, options, coarse);
    nook_release(&allocator, cubes, table->count * sizeof *cubes);
    return status;
}
