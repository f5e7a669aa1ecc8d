// Makes a block table: checks each block, settles its defaults, and fills the arrays of table.h.
#include <string.h>

#include "../base/float_mode.h"
#include "../base/memory.h"
#include "shape.h"

static bool has_quads(nook_shape shape) {
    return shape == NOOK_SHAPE_BOXES || shape == NOOK_SHAPE_CROSS || shape == NOOK_SHAPE_QUADS;
}

static bool is_cube(const nook_block *block) {
    return block->shape == NOOK_SHAPE_CUBE || block->shape == NOOK_SHAPE_CUBE_AND_MODEL ||
           (block->shape == NOOK_SHAPE_FLUID && block->level == NOOK_SOURCE_LEVEL);
}

// What is wrong with a block, or NULL.
static const char *fault_of(const nook_block *blocks, size_t count, size_t id) {
    const nook_block *block = &blocks[id];
    if ((unsigned)block->layer >= NOOK_LAYER_COUNT) return "its layer is unknown";
    if ((unsigned)block->shape >= NOOK_SHAPE_COUNT) return "its shape is unknown";
    if ((unsigned)block->casts_ao > NOOK_NO || (unsigned)block->receives_ao > NOOK_NO)
        return "its casts_ao or receives_ao is not a nook_choice";
    if ((block->hiding_sides | block->light_stopping_sides) &
        ~(NOOK_ALL_SIDES | NOOK_ONLY_THESE_SIDES))
        return "a mask of sides has an unknown bit";
    if (block->emission > NOOK_MAX_LIGHT || block->absorption > NOOK_MAX_LIGHT)
        return "its emission or absorption is over 15";
    for (int channel = 0; channel < 3; channel++)
        if (block->color_absorption[channel] > NOOK_MAX_LIGHT)
            return "its color_absorption is over 15";
    if (block->shape == NOOK_SHAPE_FLUID && (block->level < 1 || block->level > NOOK_SOURCE_LEVEL))
        return "a fluid's level is not 1..8";
    if (block->fluid && !has_quads(block->shape))
        return "only boxes, a cross or quads can stand in a fluid";
    if (block->fluid && (block->fluid >= count || blocks[block->fluid].shape != NOOK_SHAPE_FLUID))
        return "its fluid is not the id of a fluid";
    return nook_shape_fault(block);
}

// Takes an array from `*used` bytes into the table's allocation, or with NULL only counts it.
static void *take(nook_block_table *table, size_t *used, size_t count, size_t size) {
    void *array = table ? (char *)table + *used : NULL;
    *used += (count * size + 7) / 8 * 8;
    return array;
}

static const void *keep(nook_block_table *table, size_t *used, const void *array, size_t count,
                        size_t size) {
    void *copy = take(table, used, count, size);
    return copy && count ? memcpy(copy, array, count * size) : NULL;
}

// Copies the blocks, and places the other arrays. Returns the size of it all.
static size_t place_arrays(nook_block_table *table, const nook_block *blocks, size_t count) {
    nook_block_table placed = {.count = (uint32_t)count};
    size_t used = 0;
    take(table, &used, 1, sizeof placed);
    placed.blocks = take(table, &used, count + 1, sizeof *placed.blocks);
    placed.traits = take(table, &used, count + 1, sizeof *placed.traits);
    placed.shapes = take(table, &used, count + 1, sizeof *placed.shapes);
    placed.light = take(table, &used, count + 1, sizeof *placed.light);
    placed.channels = take(table, &used, count + 1, sizeof *placed.channels);
    placed.lamp = take(table, &used, count + 1, sizeof *placed.lamp);
    placed.shading = take(table, &used, count + 1, sizeof *placed.shading);
    placed.emission = take(table, &used, count + 1, sizeof *placed.emission);
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        placed.textures[face] = take(table, &used, count + 1, sizeof(uint16_t));
        placed.shows[face] = take(table, &used, count + 1, sizeof(uint16_t));
    }
    for (size_t id = 1; id < count; id++) {
        nook_block block = blocks[id];
        block.boxes = keep(table, &used, block.boxes, block.box_count, sizeof *block.boxes);
        block.arms = keep(table, &used, block.arms, block.arm_count, sizeof *block.arms);
        block.quads = keep(table, &used, block.quads, block.quad_count, sizeof *block.quads);
        if (table) placed.blocks[id] = block;
    }
    placed.size = used;
    if (table) *table = placed;
    return used;
}

// Numbers the hide groups from 1. A translucent block or a fluid that is in none gets its own.
// Cubes and fluids go first, so that few bits tell theirs apart. `numbers` is scratch.
static void number_groups(nook_block_table *table, uint16_t *numbers) {
    memset(numbers, 0, NOOK_MAX_BLOCKS * sizeof *numbers);
    uint16_t used = 0;
    for (int shapes = 0; shapes < 2; shapes++)
        for (nook_block *block = table->blocks + 1; block < table->blocks + table->count; block++) {
            const uint16_t group = block->hide_group;
            const bool grouped =
                group || block->layer == NOOK_LAYER_TRANSLUCENT || block->shape == NOOK_SHAPE_FLUID;
            if (!grouped || has_quads(block->shape) != shapes) continue;
            if (!group || !numbers[group]) numbers[group] = ++used;
            block->hide_group = numbers[group];
        }
}

static nook_choice settle(nook_choice choice, bool by_default) {
    return choice != NOOK_DEFAULT ? choice : by_default ? NOOK_YES : NOOK_NO;
}

static nook_traits trait_if(bool condition, int trait) { return (nook_traits)condition << trait; }

// `body` is the fluid that a settled block stands in, or else the block itself.
static nook_traits traits_of(const nook_block *block, const nook_block *body, bool thick) {
    const bool cube = is_cube(body), opaque = cube && body->layer == NOOK_LAYER_OPAQUE;
    const bool translucent = cube && body->layer == NOOK_LAYER_TRANSLUCENT;
    const bool model =
        block->shape == NOOK_SHAPE_MODEL || block->shape == NOOK_SHAPE_CUBE_AND_MODEL;
    const bool shape =
        has_quads(block->shape) ? !opaque : block->shape == NOOK_SHAPE_FLUID && !cube;
    const bool casts = block->casts_ao == NOOK_YES, casts_all_round = casts && !thick;
    // Shapes with quads hide each other by their outlines, not by the planes of groups.
    const bool grouped = body->hide_group && !has_quads(body->shape);
    const nook_traits hides = block->hiding_sides & NOOK_ALL_SIDES,
                      stops = block->light_stopping_sides & NOOK_ALL_SIDES;
    return trait_if(cube, (int)body->layer) | trait_if(model, NOOK_TRAIT_MODEL) |
           trait_if(shape, NOOK_TRAIT_SHAPE) |
           trait_if(block->shape == NOOK_SHAPE_NONE, NOOK_TRAIT_EMPTY) |
           trait_if(opaque && model, NOOK_TRAIT_ALSO_OPAQUE) |
           trait_if(cube && body->receives_ao == NOOK_NO, NOOK_TRAIT_IGNORES_AO) |
           trait_if(casts_all_round, NOOK_TRAIT_CASTS_AO) |
           trait_if(casts_all_round != opaque, NOOK_TRAIT_ODD_CASTS_AO) |
           trait_if(casts, NOOK_TRAIT_CASTS_SOFT_AO) | trait_if(thick, NOOK_TRAIT_THICK) |
           trait_if(thick && !casts, NOOK_TRAIT_SPARES_AO) | trait_if(grouped, NOOK_TRAIT_GROUPED) |
           trait_if(grouped != translucent, NOOK_TRAIT_ODD_GROUPED) |
           (grouped ? (nook_traits)(body->hide_group - 1) << NOOK_TRAIT_GROUP : 0) |
           (opaque ? 0 : hides << NOOK_TRAIT_HIDES | (hides ^ stops) << NOOK_TRAIT_ODD_STOPS);
}

static uint16_t shading_of(const nook_block *block, bool thick) {
    const int darkened =
        thick ? opposite_sides(block->hiding_sides) : NOOK_ALL_SIDES | 1 << NOOK_SHADING_ALL_ROUND;
    return (uint16_t)((block->casts_ao == NOOK_YES ? darkened : 0) |
                      (block->light_stopping_sides & NOOK_ALL_SIDES) << NOOK_SHADING_STOPS |
                      (thick ? 1 << NOOK_SHADING_THICK : 0));
}

static uint8_t higher(uint8_t a, uint8_t b) { return a > b ? a : b; }

static nook_block_channels channels_of(const nook_block *block, const nook_block *body) {
    nook_block_channels channels;
    for (int i = 0; i < 3; i++) {
        const int loss = higher((uint8_t)(block->absorption + block->color_absorption[i]),
                                (uint8_t)(body->absorption + body->color_absorption[i]));
        channels.absorption[i] = (uint8_t)(loss < NOOK_MAX_LIGHT ? loss : NOOK_MAX_LIGHT);
        channels.emission[i] = higher(lamp_of(block) >> 4 * i & 15, lamp_of(body) >> 4 * i & 15);
    }
    return channels;
}

static void describe_shape(const nook_block *block, const nook_block *body, bool thick,
                           nook_block_shape *shape) {
    const bool cube = is_cube(body);
    for (int i = 0; i < 4 * NOOK_FACE_COUNT; i++) {
        const int relation = i / NOOK_FACE_COUNT, face = i % NOOK_FACE_COUNT;
        if (block->hiding_sides >> face & 1 || (relation & 2 && is_cube(block)))
            shape->outlines[relation][face] = NOOK_WHOLE_SIDE;
    }
    shape->hide_group = block->hide_group;
    shape->connect_group = block->connect_group;
    shape->fluid_group = has_quads(body->shape) ? 0 : body->hide_group;
    shape->level = cube ? NOOK_SOURCE_LEVEL : body->shape == NOOK_SHAPE_FLUID ? body->level : 0;
    shape->dams = cube || thick;
}

// Spells out a block's defaults, and fills its entries. Any fluid that it stands in must be done.
static nook_status add_block(nook_block_table *table, nook_shape_builder *builder, uint32_t id) {
    nook_block *block = &table->blocks[id];
    const nook_block *body = block->fluid ? &table->blocks[block->fluid] : block;
    nook_block_shape *shape = &table->shapes[id];
    nook_status status = NOOK_OK;
    bool thick = false;
    block->receives_ao = settle(block->receives_ao, !block->emission);
    shape->first_fluid_use = (uint32_t)table->uses.count;
    if (body->shape == NOOK_SHAPE_FLUID && !is_cube(body)) status = nook_add_fluid(builder, body);
    if (has_quads(block->shape) && status == NOOK_OK)
        status = nook_add_shape(builder, block, shape, &thick);

    const bool opaque = is_cube(body) && body->layer == NOOK_LAYER_OPAQUE;
    if (opaque) block->hiding_sides = block->light_stopping_sides = NOOK_ALL_SIDES;
    thick &= !opaque;
    block->casts_ao = settle(block->casts_ao, opaque || thick);
    table->traits[id] = traits_of(block, body, thick);
    describe_shape(block, body, thick, shape);
    table->light[id] = (nook_block_light){higher(block->emission, body->emission),
                                          higher(block->absorption, body->absorption),
                                          block->light_stopping_sides & NOOK_ALL_SIDES, thick};
    table->shading[id] = shading_of(block, thick);
    table->channels[id] = channels_of(block, body);
    table->lamp[id] = lamp_of(body);
    table->emission[id] = body->emission;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        table->textures[face][id] = body->textures[face];
        const bool dark = block->light_stopping_sides >> (face ^ 1) & 1;
        table->shows[face][id] =
            (uint16_t)(shape->outlines[0][face ^ 1] | dark * NOOK_SHOWS_NO_LIGHT);
    }
    table->plain &= table->traits[id] == NOOK_PLAIN_TRAITS;
    table->lamps_take_ao |= is_cube(body) && body->emission && body->receives_ao == NOOK_YES;
    return status;
}

static bool shares_a_texture(const nook_block_table *table, int face, uint16_t *seen) {
    memset(seen, 0, NOOK_MAX_BLOCKS * sizeof *seen);
    for (uint32_t id = 1; id < table->count; id++)
        if (table->traits[id] & NOOK_CUBE_TRAITS && seen[table->textures[face][id]]++) return true;
    return false;
}

static nook_status add_blocks(nook_block_table *table, nook_block_fault *fault) {
    nook_shape_builder *builder = NULL;
    nook_status status = NOOK_OK;
    table->plain = true;
    for (int in_fluid = 0; in_fluid < 2; in_fluid++)
        for (uint32_t id = 1; id <= table->count && status == NOOK_OK; id++) {
            const nook_block *block = &table->blocks[id];
            if ((block->fluid != 0) != in_fluid) continue;
            if (!builder && block->shape >= NOOK_SHAPE_BOXES) {
                builder = nook_shape_builder_create(table);
                if (!builder) return NOOK_ERROR_MEMORY;
            }
            status = add_block(table, builder, id);
            if (status == NOOK_ERROR_LIMIT)
                *fault = (nook_block_fault){
                    (uint16_t)id, table->templates.count == NOOK_MAX_TEMPLATES
                                      ? "the table's shapes have over 131072 different quads"
                                      : "its boxes make over 1024 quads"};
        }
    return builder && !nook_shape_builder_finish(builder) && status == NOOK_OK ? NOOK_ERROR_MEMORY
                                                                               : status;
}

static nook_status fill_table(nook_block_table *table, nook_block_fault *fault) {
    const size_t scratch_size = NOOK_MAX_BLOCKS * sizeof(uint16_t);
    uint16_t *scratch = nook_allocate(&table->allocator, scratch_size);
    if (!scratch) return NOOK_ERROR_MEMORY;
    number_groups(table, scratch);
    const nook_status status = add_blocks(table, fault);
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        table->shared_faces |= (uint8_t)(shares_a_texture(table, face, scratch) << face);
    nook_release(&table->allocator, scratch, scratch_size);
    return status;
}

nook_status nook_block_table_create(const nook_block *blocks, size_t count,
                                    const nook_block_table_options *options,
                                    nook_block_table **table) {
    nook_block_fault unwanted, *fault = options && options->fault ? options->fault : &unwanted;
    *fault = (nook_block_fault){0};
    if (table) *table = NULL;
    if (!blocks || !table) return NOOK_ERROR_ARGUMENT;
    const nook_allocator allocator = options ? options->allocator : (nook_allocator){0};
    if (!nook_allocator_valid(&allocator)) return NOOK_ERROR_ARGUMENT;
    if (count < 1 || count > NOOK_MAX_BLOCKS) return NOOK_ERROR_LIMIT;
    uint64_t quads = 0;
    for (size_t id = 1; id < count; id++) {
        const char *cause = fault_of(blocks, count, id);
        if (cause) {
            *fault = (nook_block_fault){(uint16_t)id, cause};
            return NOOK_ERROR_BLOCK_ENTRY;
        }
        quads += blocks[id].quad_count;
    }
    if (quads > SIZE_MAX / 2 / sizeof(nook_block_quad)) return NOOK_ERROR_MEMORY;

    const size_t size = place_arrays(NULL, blocks, count);
    nook_block_table *made = nook_allocate(&allocator, size);
    if (!made) return NOOK_ERROR_MEMORY;
    place_arrays(memset(made, 0, size), blocks, count);
    made->allocator = allocator;
    const nook_float_mode mode = nook_float_mode_reset();
    const nook_status status = fill_table(made, fault);
    nook_float_mode_restore(mode);
    if (status == NOOK_OK)
        *table = made;
    else
        nook_block_table_destroy(made);
    return status;
}

void nook_block_table_destroy(nook_block_table *table) {
    if (!table) return;
    const nook_allocator allocator = table->allocator;
    nook_list lists[] = {table->sets, table->uses, table->templates, table->weights,
                         table->covered};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        nook_list_release(&allocator, &lists[i]);
    nook_release(&allocator, table, table->size);
}

size_t nook_block_table_count(const nook_block_table *table) {
    return table ? table->count : NOOK_MAX_BLOCKS;
}

nook_block nook_block_table_get(const nook_block_table *table, uint32_t id) {
    if (!id)
        return (nook_block){.shape = NOOK_SHAPE_NONE, .casts_ao = NOOK_NO, .receives_ao = NOOK_YES};
    if (table) return table->blocks[entry_of(table, id)];
    return (nook_block){NOOK_TEXTURE((uint16_t)id), .casts_ao = NOOK_YES, .receives_ao = NOOK_YES,
                        .hiding_sides = NOOK_ALL_SIDES, .light_stopping_sides = NOOK_ALL_SIDES};
}

const nook_template *nook_block_table_templates(const nook_block_table *table, size_t *count) {
    if (count) *count = table ? table->templates.count : 0;
    return table ? table->templates.items : NULL;
}
