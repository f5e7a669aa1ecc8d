#include "table.h"

#include <string.h>

#include "../base/memory.h"

static size_t table_size(size_t count) {
    const size_t per_id =
        sizeof(nook_traits) + NOOK_FACE_COUNT * sizeof(uint16_t) + sizeof(nook_block_light);
    return sizeof(nook_block_table) + (count + 1) * per_id;
}

static bool is_valid(const nook_block *block) {
    return (unsigned)block->layer < NOOK_LAYER_COUNT && (unsigned)block->shape <= NOOK_SHAPE_NONE &&
           (unsigned)block->casts_ao <= NOOK_NO && (unsigned)block->receives_ao <= NOOK_NO &&
           block->hiding_sides <= NOOK_ALL_SIDES && block->light_stopping_sides <= NOOK_ALL_SIDES &&
           block->emission <= NOOK_MAX_LIGHT && block->absorption <= NOOK_MAX_LIGHT;
}

static bool settle(nook_choice choice, bool by_default) {
    return choice == NOOK_DEFAULT ? by_default : choice == NOOK_YES;
}

static nook_traits trait_if(bool condition, int trait) { return (nook_traits)condition << trait; }

// All traits but the group's number.
static nook_traits traits_of(const nook_block *block) {
    const bool both = block->shape == NOOK_SHAPE_CUBE_AND_MODEL;
    const bool cube = both || block->shape == NOOK_SHAPE_CUBE;
    const bool model = both || block->shape == NOOK_SHAPE_MODEL;
    const bool opaque = cube && block->layer == NOOK_LAYER_OPAQUE;
    const bool translucent = cube && block->layer == NOOK_LAYER_TRANSLUCENT;
    const bool casts_ao = settle(block->casts_ao, opaque);
    const bool grouped = block->hide_group || block->layer == NOOK_LAYER_TRANSLUCENT;
    const nook_traits sides = (nook_traits)block->hiding_sides << NOOK_TRAIT_HIDES |
                              (nook_traits)block->light_stopping_sides << NOOK_TRAIT_STOPS;
    return trait_if(cube && block->layer == NOOK_LAYER_CUTOUT, NOOK_TRAIT_CUTOUT) |
           trait_if(translucent, NOOK_TRAIT_TRANSLUCENT) | trait_if(!cube, NOOK_TRAIT_NO_CUBE) |
           trait_if(model == cube, NOOK_TRAIT_ODD_MODEL) |
           trait_if(casts_ao != opaque, NOOK_TRAIT_ODD_CASTS_AO) |
           trait_if(grouped != translucent, NOOK_TRAIT_ODD_GROUPED) |
           trait_if(!settle(block->receives_ao, !block->emission), NOOK_TRAIT_IGNORES_AO) |
           (opaque ? NOOK_TRAIT(OPAQUE) : sides) | trait_if(model, NOOK_TRAIT_MODEL) |
           trait_if(casts_ao, NOOK_TRAIT_CASTS_AO) | trait_if(grouped, NOOK_TRAIT_GROUPED);
}

// Numbers the hide groups from 0, so that few bits tell them apart. A translucent block that is in
// none gets one of its own. `numbers` maps the caller's groups to ours, plus one.
static void number_groups(nook_block_table *table, const nook_block *blocks, uint16_t *numbers) {
    memset(numbers, 0, NOOK_MAX_BLOCKS * sizeof *numbers);
    uint16_t used = 0;
    for (uint32_t id = 1; id < table->count; id++) {
        if (!has_trait(table->traits[id], NOOK_TRAIT_GROUPED)) continue;
        const uint16_t group = blocks[id].hide_group;
        if (!group || !numbers[group]) numbers[group] = ++used;
        table->traits[id] |= (nook_traits)(numbers[group] - 1) << NOOK_TRAIT_GROUP;
    }
}

static bool shares_a_texture(const nook_block_table *table, int face, uint16_t *seen) {
    memset(seen, 0, NOOK_MAX_BLOCKS * sizeof *seen);
    for (uint32_t id = 1; id < table->count; id++)
        if (!has_trait(table->traits[id], NOOK_TRAIT_NO_CUBE) && seen[table->textures[face][id]]++)
            return true;
    return false;
}

static void fill_table(nook_block_table *table, const nook_block *blocks, uint16_t *scratch) {
    for (uint32_t id = 1; id <= table->count; id++) {
        const nook_block *block = id < table->count ? &blocks[id] : &(nook_block){0};
        table->traits[id] = traits_of(block);
        const bool opaque = has_trait(table->traits[id], NOOK_TRAIT_OPAQUE);
        table->light[id] =
            (nook_block_light){block->emission, block->absorption,
                               opaque ? NOOK_ALL_SIDES : block->light_stopping_sides};
        for (int face = 0; face < NOOK_FACE_COUNT; face++)
            table->textures[face][id] = block->textures[face];
    }
    number_groups(table, blocks, scratch);
    table->plain = true;
    for (uint32_t id = 1; id < table->count; id++)
        table->plain &= table->traits[id] == NOOK_PLAIN_TRAITS;
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        table->shared_faces |= (uint8_t)(shares_a_texture(table, face, scratch) << face);
}

// One block of memory holds the table and its arrays, widest elements first.
static nook_block_table *allocate_table(const nook_allocator *allocator, size_t count) {
    nook_block_table *table = nook_allocate(allocator, table_size(count));
    if (!table) return NULL;
    memset(table, 0, table_size(count));
    table->allocator = *allocator;
    table->count = (uint32_t)count;
    table->traits = (nook_traits *)(table + 1);
    uint16_t *textures = (uint16_t *)(table->traits + count + 1);
    for (int face = 0; face < NOOK_FACE_COUNT; face++, textures += count + 1)
        table->textures[face] = textures;
    table->light = (nook_block_light *)textures;
    return table;
}

nook_status nook_block_table_create(const nook_block *blocks, size_t count,
                                    const nook_block_table_options *options,
                                    nook_block_table **table) {
    if (table) *table = NULL;
    if (!blocks || !table) return NOOK_ERROR_ARGUMENT;
    const nook_allocator allocator = options ? options->allocator : (nook_allocator){0};
    if (!nook_allocator_valid(&allocator)) return NOOK_ERROR_ARGUMENT;
    if (count < 1 || count > NOOK_MAX_BLOCKS) return NOOK_ERROR_LIMIT;
    for (size_t id = 1; id < count; id++)
        if (!is_valid(&blocks[id])) return NOOK_ERROR_BLOCK_ENTRY;

    const size_t scratch_size = NOOK_MAX_BLOCKS * sizeof(uint16_t);
    uint16_t *scratch = nook_allocate(&allocator, scratch_size);
    if (scratch) *table = allocate_table(&allocator, count);
    if (*table) fill_table(*table, blocks, scratch);
    nook_release(&allocator, scratch, scratch_size);
    return *table ? NOOK_OK : NOOK_ERROR_MEMORY;
}

void nook_block_table_destroy(nook_block_table *table) {
    if (!table) return;
    const nook_allocator allocator = table->allocator;
    nook_release(&allocator, table, table_size(table->count));
}

size_t nook_block_table_count(const nook_block_table *table) {
    return table ? table->count : NOOK_MAX_BLOCKS;
}

static nook_shape shape_of(bool cube, bool model) {
    if (cube) return model ? NOOK_SHAPE_CUBE_AND_MODEL : NOOK_SHAPE_CUBE;
    return model ? NOOK_SHAPE_MODEL : NOOK_SHAPE_NONE;
}

nook_block nook_block_table_get(const nook_block_table *table, uint32_t id) {
    if (table) id = entry_of(table, id);
    const nook_traits traits = traits_of_id(table, id);
    const bool opaque = has_trait(traits, NOOK_TRAIT_OPAQUE);
    const uint16_t group = (uint16_t)((traits >> NOOK_TRAIT_GROUP) + 1);
    nook_block block = {
        .layer = has_trait(traits, NOOK_TRAIT_CUTOUT)        ? NOOK_LAYER_CUTOUT
                 : has_trait(traits, NOOK_TRAIT_TRANSLUCENT) ? NOOK_LAYER_TRANSLUCENT
                                                             : NOOK_LAYER_OPAQUE,
        .shape = shape_of(id && !has_trait(traits, NOOK_TRAIT_NO_CUBE),
                          has_trait(traits, NOOK_TRAIT_MODEL)),
        .casts_ao = has_trait(traits, NOOK_TRAIT_CASTS_AO) ? NOOK_YES : NOOK_NO,
        .receives_ao = has_trait(traits, NOOK_TRAIT_IGNORES_AO) ? NOOK_NO : NOOK_YES,
        .hide_group = has_trait(traits, NOOK_TRAIT_GROUPED) ? group : 0,
        .hiding_sides = opaque ? NOOK_ALL_SIDES : traits >> NOOK_TRAIT_HIDES & NOOK_ALL_SIDES,
        .light_stopping_sides =
            opaque ? NOOK_ALL_SIDES : traits >> NOOK_TRAIT_STOPS & NOOK_ALL_SIDES,
        .emission = table ? table->light[id].emission : 0,
        .absorption = table ? table->light[id].absorption : 0};
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        block.textures[face] = table ? table->textures[face][id] : (uint16_t)id;
    return block;
}
