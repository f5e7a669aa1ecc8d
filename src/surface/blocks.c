// Blocks to a field: copies a view's ids and marks the solid ones, for distance.h.
#include <string.h>

#include "../block/layout.h"
#include "../block/table.h"
#include "surfacer.h"

enum { BYTES_A_CELL = sizeof(uint16_t) + 2 + NOOK_SCRATCH_PLANES };

typedef struct block_copy {
    const nook_view *view;
    nook_block_field_options options;
    int reach;       // Cells copied on each side of the chunk.
    ptrdiff_t first; // The index of cell (0,0,0).
    uint16_t *ids;
    nook_block_grid grid;
} block_copy;

// The mask of the layers in which a block fills about half its cell or more.
static unsigned solid_layers(const nook_block_table *table, uint16_t id) {
    const nook_traits traits = traits_of_id(table, id);
    unsigned layers = traits & NOOK_CUBE_TRAITS; // The first traits are the layers.
    if (!has_trait(traits, NOOK_TRAIT_SHAPE)) return layers;
    const nook_block *block = &table->blocks[id];
    if (has_trait(traits, NOOK_TRAIT_THICK)) layers |= 1u << block->layer;
    if (table->shapes[id].level >= NOOK_SOURCE_LEVEL / 2)
        layers |= 1u << table->blocks[block->fluid ? block->fluid : id].layer;
    return layers;
}

static void mark_solid(const block_copy *copy) {
    const nook_block_table *table = blocks_of(copy->view, copy->options.blocks);
    const uint16_t *restrict ids = copy->ids;
    uint8_t *restrict solid = copy->grid.solid;
    const size_t count = copy->grid.count;
    const unsigned layers = copy->options.layers;
    if (table && !table->plain)
        for (size_t i = 0; i < count; i++) solid[i] = (solid_layers(table, ids[i]) & layers) != 0;
    else
        for (size_t i = 0; i < count; i++) solid[i] = (ids[i] != 0) & layers;
}

static void fill_missing_solids(const block_copy *copy, const nook_missing *missing) {
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++) {
        if (missing[part] != NOOK_MISSING_SOLID) continue;
        nook_span spans[3];
        for (int axis = 0; axis < 3; axis++)
            spans[axis] =
                span_of_side(side_of_part(part, axis), copy->view->size[axis], copy->reach);
        for (int z = spans[2].begin; z < spans[2].end; z++)
            for (int y = spans[1].begin; y < spans[1].end; y++)
                memset(copy->grid.solid + (copy->first + spans[0].begin + y * copy->grid.step[1] +
                                           z * copy->grid.step[2]),
                       1, (size_t)(spans[0].end - spans[0].begin));
    }
}

static bool provide_arrays(nook_surfacer *surfacer, block_copy *copy) {
    ptrdiff_t count = 1;
    for (int axis = 0; axis < 3; axis++) {
        copy->grid.step[axis] = count;
        copy->first += copy->reach * count;
        count *= copy->view->size[axis] + 2 * copy->reach;
    }
    copy->grid.count = (size_t)count;
    nook_list *last = &surfacer->blocks[surfacer->last_field]; // One call is warm-up enough.
    if (!last->room && !nook_list_reserve(&surfacer->allocator, last, (size_t)count, BYTES_A_CELL))
        return false;
    copy->ids = nook_list_reserve(&surfacer->allocator, &surfacer->blocks[!surfacer->last_field],
                                  (size_t)count, BYTES_A_CELL);
    if (!copy->ids) return false;
    copy->grid.solid = (uint8_t *)(copy->ids + count);
    copy->grid.samples = (int8_t *)copy->grid.solid + count;
    copy->grid.scratch = copy->grid.solid + 2 * count;
    return true;
}

static nook_field view_result(const block_copy *copy) {
    nook_field field = {.samples = copy->grid.samples + copy->first,
                        .type = NOOK_SAMPLE_INT8,
                        .halo = copy->options.halo,
                        .materials = copy->ids + copy->first,
                        .material_bytes = sizeof *copy->ids};
    for (int axis = 0; axis < 3; axis++) {
        field.size[axis] = copy->view->size[axis];
        field.stride[axis] = copy->grid.step[axis];
        field.material_stride[axis] = copy->grid.step[axis] * field.material_bytes;
    }
    return field;
}

// Returns false if an option has a value that it cannot take.
static bool fill_in_defaults(nook_block_field_options *options) {
    const unsigned all_layers = (1u << NOOK_LAYER_COUNT) - 1;
    if (options->halo == 0) options->halo = NOOK_SURFACE_HALO;
    if (options->layers == 0) options->layers = all_layers;
    return options->layers <= all_layers && options->halo >= NOOK_GRID_HALO &&
           options->halo <= NOOK_MAX_AO_RANGE + 1;
}

nook_status nook_field_from_blocks(nook_surfacer *surfacer, const nook_view *view,
                                   const nook_block_field_options *options, nook_field *field) {
    if (field) *field = (nook_field){0};
    if (!surfacer || !view || !field) return NOOK_ERROR_ARGUMENT;
    if (view->colors) return NOOK_ERROR_NO_COLOR;
    block_copy copy = {.view = view, .options = options ? *options : (nook_block_field_options){0}};
    if (!fill_in_defaults(&copy.options)) return NOOK_ERROR_VALUE;
    copy.reach = copy.options.halo + NOOK_BLOCK_FIELD_REACH;
    nook_layout checked; // Before its size is trusted.
    nook_missing missing[NOOK_NEIGHBOUR_COUNT];
    nook_status status = nook_layout_of(view, copy.reach, false, &checked);
    if (status == NOOK_OK && !provide_arrays(surfacer, &copy)) status = NOOK_ERROR_MEMORY;
    if (status == NOOK_OK) status = nook_view_read(view, copy.reach, copy.ids, NULL, missing);
    if (status != NOOK_OK) return status;
    mark_solid(&copy);
    fill_missing_solids(&copy, missing);
    surfacer->kernel->measure_distances(&copy.grid);
    surfacer->last_field ^= 1;
    *field = view_result(&copy);
    return NOOK_OK;
}
