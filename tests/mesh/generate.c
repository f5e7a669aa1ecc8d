#include "generate.h"

#include <stdlib.h>
#include <string.h>

#include "support/random.h"
#include "support/scenes.h"
#include "support/test.h"

typedef struct {
    int min[3], max[3]; // Both inclusive.
} box;

static box random_box(uint64_t *random, const int size[3], int longest) {
    box made;
    for (int axis = 0; axis < 3; axis++) {
        const int length = 1 + random_below(random, longest);
        const int start = random_below(random, size[axis] + 5 + length) - length - 2;
        made.min[axis] = start < -3 ? -3 : start;
        made.max[axis] = start + length - 1 > size[axis] + 2 ? size[axis] + 2 : start + length - 1;
    }
    return made;
}

#define NOOK_EACH_CELL(cell, area)                                                                 \
    for ((cell)[2] = (area).min[2]; (cell)[2] <= (area).max[2]; (cell)[2]++)                       \
        for ((cell)[1] = (area).min[1]; (cell)[1] <= (area).max[1]; (cell)[1]++)                   \
            for ((cell)[0] = (area).min[0]; (cell)[0] <= (area).max[0]; (cell)[0]++)

// Solid boxes give long runs; stripes and noise give the patterns that nearly merge.
static void paint_ids(uint64_t *random, const uint16_t *palette, int colours, nook_cells *volume) {
    const int style = random_below(random, 8), axis = random_below(random, 3);
    const box area = random_box(random, volume->size, style < 5 ? 28 : 12);
    const uint16_t id = palette[random_below(random, colours)];
    const int density = 1 + random_below(random, 15);
    int cell[3];
    NOOK_EACH_CELL(cell, area) {
        uint16_t *to = &volume->ids[volume_index(cell)];
        if (style < 4 || (style == 4 && cell[axis] & 1)) *to = id;
        if (style == 5 && (cell[axis] + cell[(axis + 1) % 3]) & 1) *to = id;
        if (style > 5 && random_below(random, 16) < density)
            *to = style == 6 ? id : palette[random_below(random, colours)];
    }
}

static void paint_light(uint64_t *random, nook_cells *volume) {
    const int style = random_below(random, 4), axis = random_below(random, 3);
    const box area = random_box(random, volume->size, 30);
    const int level = random_below(random, 256);
    int cell[3];
    NOOK_EACH_CELL(cell, area) {
        const int noise = style == 3 && !random_below(random, 8) ? random_below(random, 256) : 0;
        volume->light[volume_index(cell)] = (uint8_t)(level + noise +
                                                      (style == 1   ? cell[axis]
                                                       : style == 2 ? cell[axis] & 1
                                                                    : 0));
    }
}

void nook_random_cells(uint64_t *random, int id_limit, nook_cells *volume) {
    uint16_t palette[600] = {0};
    const int colours = 2 + random_below(random, random_below(random, 8) ? 6 : 598);
    for (int i = 1; i < colours; i++) palette[i] = (uint16_t)random_below(random, id_limit);
    const uint16_t ground = random_below(random, 8) ? 0 : palette[1];
    for (size_t i = 0; i < sizeof volume->ids / sizeof *volume->ids; i++) volume->ids[i] = ground;
    for (int i = random_below(random, 16); i >= 0; i--) paint_ids(random, palette, colours, volume);
    memset(volume->light, random_below(random, 256), sizeof volume->light);
    for (int i = random_below(random, 6); i > 0; i--) paint_light(random, volume);
}

void nook_random_neighbours(uint64_t *random, nook_cells *volume) {
    const int share = random_below(random, 5);
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++) {
        volume->absent[part] = part != NOOK_NEIGHBOUR(0, 0, 0) && random_below(random, 4) < share;
        volume->missing[part] = (nook_missing)random_below(random, 3);
    }
}

// 0 most of the time, or else a number below `limit`.
static int seldom(uint64_t *random, int limit) {
    return random_below(random, 3) ? 0 : random_below(random, limit);
}

void nook_random_blocks(uint64_t *random, int texture_limit, nook_block *blocks, int count) {
    const int textures = random_below(random, 2) ? 3 : texture_limit;
    const int features = random_below(random, 4) ? random_below(random, 256) : 0;
    for (nook_block *block = blocks; block < blocks + count; block++) {
        *block = (nook_block){0};
        for (int face = 0; face < 6; face++)
            block->textures[face] = (uint16_t)random_below(random, textures);
        if (features & 3) block->layer = (nook_layer)random_below(random, 3);
        if (features & 4) block->shape = (nook_shape)seldom(random, 4);
        if (features & 8) block->casts_ao = (nook_choice)seldom(random, 3);
        if (features & 16) block->receives_ao = (nook_choice)seldom(random, 3);
        if (features & 16) block->emission = (uint8_t)seldom(random, 16);
        if (features & 32) block->hide_group = (uint16_t)(21845 * random_below(random, 4));
        if (features & 64) block->hiding_sides = (uint8_t)seldom(random, 64);
        if (features & 128) block->light_stopping_sides = (uint8_t)seldom(random, 64);
    }
}

// Most sides are whole or half, as in real games.
static nook_block_box random_block_box(uint64_t *random) {
    nook_block_box made;
    for (int axis = 0; axis < 3; axis++) {
        const int style = random_below(random, 5), low = random_below(random, NOOK_GRID);
        const int high = low + 1 + random_below(random, NOOK_GRID - low);
        made.min[axis] = style < 3 ? 0 : style == 3 ? (float)(low % 2) / 2 : (float)low / NOOK_GRID;
        made.max[axis] = style < 3    ? 1
                         : style == 3 ? made.min[axis] + 0.5f
                                      : (float)high / NOOK_GRID;
    }
    return made;
}

static void make_boxes(uint64_t *random, nook_block *block, nook_block_box boxes[4]) {
    block->boxes = boxes;
    block->box_count = 1 + (size_t)seldom(random, 3);
    for (int i = 0; i < 3; i++) boxes[i] = random_block_box(random);
    if (random_below(random, 3)) return;
    boxes[0] = (nook_block_box){{0.25f, 0, 0.25f}, {0.75f, 1, 0.75f}};
    boxes[3] = (nook_block_box){{0.75f, boxes[2].min[1], 0.25f},
                                {1, boxes[2].max[1], random_below(random, 2) ? 0.5f : 0.75f}};
    block->arms = &boxes[3];
    block->arm_count = 1;
}

// None lies on a side of the cell, and most are bent.
static void make_quads(uint64_t *random, nook_block *block, nook_block_quad quads[3]) {
    block->quads = quads;
    block->quad_count = 1 + (size_t)random_below(random, 3);
    for (nook_block_quad *quad = quads; quad < quads + 3; quad++) {
        *quad = (nook_block_quad){.texture = (uint16_t)random_below(random, 65536),
                                  .two_sided = !random_below(random, 3)};
        quad->cull_side = (uint8_t)(1 << random_below(random, 12) & NOOK_ALL_SIDES);
        const int normal = random_below(random, 3), flip = random_below(random, 2),
                  bend = random_below(random, 2);
        for (int i = 0; i < 4; i++) {
            quad->corners[i][normal] =
                (float)(9 + 4 * (i >> 1) + bend * random_below(random, 9)) / 32;
            for (int along = 0; along < 2; along++) {
                const bool high = along ^ flip ? i >= 2 : i == 1 || i == 2;
                quad->corners[i][(normal + 1 + along) % 3] =
                    (float)(random_below(random, 16) + (high ? 20 : -4)) / 32;
                quad->uvs[i][along] = (float)random_below(random, 100) / 7;
            }
        }
    }
}

void nook_random_shapes(uint64_t *random, nook_block *blocks, int count,
                        nook_random_geometry *geometry) {
    uint16_t fluid = 0;
    for (int id = 1; id < count; id++) {
        static const nook_shape kinds[] = {NOOK_SHAPE_BOXES, NOOK_SHAPE_BOXES, NOOK_SHAPE_BOXES,
                                           NOOK_SHAPE_CROSS, NOOK_SHAPE_QUADS, NOOK_SHAPE_FLUID,
                                           NOOK_SHAPE_FLUID};
        nook_block *block = &blocks[id];
        block->connect_group = (uint16_t)random_below(random, 3);
        const int kind = random_below(random, 10);
        if (kind >= 7) continue;
        block->shape = kinds[kind];
        if (random_below(random, 2))
            block->layer =
                block->shape == NOOK_SHAPE_FLUID ? NOOK_LAYER_TRANSLUCENT : NOOK_LAYER_OPAQUE;
        if (!random_below(random, 12)) block->hiding_sides |= NOOK_ONLY_THESE_SIDES;
        if (!random_below(random, 12)) block->light_stopping_sides |= NOOK_ONLY_THESE_SIDES;
        if (block->shape == NOOK_SHAPE_BOXES) make_boxes(random, block, geometry->boxes[id]);
        if (block->shape == NOOK_SHAPE_QUADS) make_quads(random, block, geometry->quads[id]);
        if (block->shape == NOOK_SHAPE_FLUID) {
            block->level = (uint8_t)(8 - random_below(random, 2) * random_below(random, 8));
            if (random_below(random, 4)) block->hide_group = 1;
            fluid = (uint16_t)id;
        } else if (!random_below(random, 4)) {
            block->fluid = fluid;
        }
        geometry->shapes[id] = nook_reference_shape_of(block);
    }
}

typedef struct {
    int bytes;
    ptrdiff_t stride[3];
    ptrdiff_t origin; // Of cell (0,0,0), from the lowest address.
    size_t size;
} shape;

static shape random_shape(uint64_t *random, const int size[3], int halo, int bytes) {
    shape made = {.bytes = bytes, .size = (size_t)bytes};
    const int first = random_below(random, 3), turn = 1 + random_below(random, 2);
    ptrdiff_t step = (ptrdiff_t)bytes * (1 + seldom(random, 4));
    for (int i = 0; i < 3; i++) {
        const int axis = (first + i * turn) % 3, cells = size[axis] + 2 * halo;
        const bool backwards = !random_below(random, 6);
        made.stride[axis] = backwards ? -step : step;
        made.origin += step * (backwards ? cells - 1 - halo : halo);
        made.size += (size_t)(step * (cells - 1));
        step = step * cells + (ptrdiff_t)bytes * seldom(random, 4);
    }
    return made;
}

// Stores the cells of `area`, with `corner` as cell (0,0,0) of a new array. Returns that cell.
static const void *store(const nook_cells *volume, bool light, shape layout, box area,
                         const int corner[3], nook_stored_cells *stored) {
    char *memory = malloc(layout.size);
    if (!memory) abort();
    stored->allocations[stored->allocation_count++] = memset(memory, 0xee, layout.size);
    int cell[3];
    NOOK_EACH_CELL(cell, area) {
        char *to = memory + layout.origin;
        for (int axis = 0; axis < 3; axis++)
            to += (cell[axis] - corner[axis]) * layout.stride[axis];
        const int index = volume_index(cell);
        memcpy(to, &(uint32_t){light ? volume->light[index] : volume->ids[index]},
               (size_t)layout.bytes);
    }
    return memory + layout.origin;
}

void nook_store_randomly(uint64_t *random, const nook_cells *volume, int id_limit, int halo,
                         nook_stored_cells *stored) {
    const int *size = volume->size;
    bool padded = random_below(random, 2);
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++) padded &= !volume->absent[part];
    const int bytes = random_below(random, 2)                      ? 2
                      : id_limit <= 256 && random_below(random, 3) ? 1
                                                                   : 4;
    const shape ids = random_shape(random, size, padded * halo, bytes);
    const shape light = random_shape(random, size, padded * halo, 1);
    stored->allocation_count = 0;
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++) {
        const int side[3] = {part % 3 - 1, part / 3 % 3 - 1, part / 9 - 1};
        nook_neighbour *to = &stored->neighbours[part];
        *to = (nook_neighbour){.missing = volume->missing[part]};
        if (volume->absent[part] || (padded && part != NOOK_NEIGHBOUR(0, 0, 0))) continue;
        box area;
        int corner[3];
        for (int axis = 0; axis < 3; axis++) {
            corner[axis] = side[axis] * size[axis];
            area.min[axis] = side[axis] < 0 ? -halo : corner[axis] - padded * halo;
            area.max[axis] =
                side[axis] ? area.min[axis] + halo - 1 : size[axis] - 1 + padded * halo;
        }
        to->ids = store(volume, false, ids, area, corner, stored);
        to->light = store(volume, true, light, area, corner, stored);
    }
    const nook_neighbour *centre = &stored->neighbours[NOOK_NEIGHBOUR(0, 0, 0)];
    stored->view = (nook_view){.ids = centre->ids,
                               .id_bytes = bytes,
                               .halo = padded * halo,
                               .neighbours = stored->neighbours,
                               .light = centre->light};
    memcpy(stored->view.size, size, sizeof stored->view.size);
    memcpy(stored->view.stride, ids.stride, sizeof ids.stride);
    memcpy(stored->view.light_stride, light.stride, sizeof light.stride);
}

void nook_free_stored(nook_stored_cells *stored) {
    while (stored->allocation_count) free(stored->allocations[--stored->allocation_count]);
}

nook_view nook_view_of_cells(const nook_cells *volume) {
    return nook_view_padded(volume->ids, volume->light, 2, 32, 3);
}

void nook_scene_cells(int scene, uint32_t seed, nook_cells *volume) {
    const box all = {{-3, -3, -3}, {34, 34, 34}};
    memset(volume, 0, sizeof *volume);
    int cell[3];
    for (int axis = 0; axis < 3; axis++) volume->size[axis] = 32;
    NOOK_EACH_CELL(cell, all)
    volume->ids[volume_index(cell)] = nook_scene_voxel(scene, seed, cell[0], cell[1], cell[2]);
}

nook_world *nook_world_of_cells(nook_cells *volume, const nook_world_options *settings) {
    const nook_box all = {{-3, -3, -3}, {35, 35, 35}};
    nook_world *world;
    assert_ok(nook_world_create(settings, &world));
    assert_ok(nook_world_fill(world, (nook_box){{-32, -32, -32}, {64, 64, 64}}, 0));
    assert_ok(nook_world_write(world, all, volume->ids));
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++) {
        const nook_chunk_key key = {part % 3 - 1, part / 3 % 3 - 1, part / 9 - 1};
        volume->missing[part] = settings->missing;
        if (volume->absent[part]) assert_ok(nook_world_discard(world, key));
    }
    if (settings->light) {
        nook_lighter *lighter = nook_lighter_create(NULL);
        assert_ok(nook_light_update(lighter, world));
        assert_ok(nook_world_read_light(world, all, volume->light));
        nook_lighter_destroy(lighter);
    }
    if (settings->light &&
        settings->missing == NOOK_MISSING_AIR) { // Missing air has its own light.
        assert_ok(nook_world_read(world, all, volume->ids));
        memset(volume->absent, 0, sizeof volume->absent);
    }
    return world;
}
