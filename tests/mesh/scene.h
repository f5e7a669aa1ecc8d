// Small scenes written by hand, in the first program's array.
#ifndef NOOK_TESTS_MESH_SCENE_H
#define NOOK_TESTS_MESH_SCENE_H

#include "check.h"
#include "support/test.h"

enum {
    NOOK_STONE = 1,
    NOOK_GLASS,
    NOOK_LEAVES,
    NOOK_LAMP,
    NOOK_SLAB,
    NOOK_WATER,
    NOOK_WET_FENCE,
    NOOK_KINDS
};

static uint16_t ids[34 * 34 * 34];

static inline int padded_index(int x, int y, int z) { return x + 1 + 34 * (y + 1 + 34 * (z + 1)); }

static inline void clear(void) { memset(ids, 0, sizeof ids); }

// Ranges include both ends.
static inline void fill(int x0, int x1, int y0, int y1, int z0, int z1, uint16_t id) {
    for (int z = z0; z <= z1; z++)
        for (int y = y0; y <= y1; y++)
            for (int x = x0; x <= x1; x++) ids[padded_index(x, y, z)] = id;
}

static inline void put(int x, int y, int z, uint16_t id) { ids[padded_index(x, y, z)] = id; }

static inline void fill_checkerboard(uint16_t id) {
    clear();
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++)
        if ((i + i / 32 + i / 1024) % 2 == 0) put(i % 32, i / 32 % 32, i / 1024, id);
}

static inline nook_block_table *create_table(void) {
    const uint8_t base = 1 << NOOK_FACE_NEG_Y;
    const nook_block blocks[NOOK_KINDS] = {
        [NOOK_STONE] = {NOOK_TEXTURE(1), .layer = NOOK_LAYER_OPAQUE},
        [NOOK_GLASS] = {NOOK_TEXTURE(2), .layer = NOOK_LAYER_TRANSLUCENT},
        [NOOK_LEAVES] = {NOOK_TEXTURE(3), .layer = NOOK_LAYER_CUTOUT},
        [NOOK_LAMP] = {.shape = NOOK_SHAPE_MODEL, .emission = 15},
        [NOOK_SLAB] = {.shape = NOOK_SHAPE_MODEL,
                       .hiding_sides = base,
                       .light_stopping_sides = base},
        [NOOK_WATER] = {NOOK_TEXTURE(6), .layer = NOOK_LAYER_TRANSLUCENT, .hide_group = 1},
        [NOOK_WET_FENCE] = {NOOK_TEXTURE(6), NOOK_LAYER_TRANSLUCENT, NOOK_SHAPE_CUBE_AND_MODEL,
                            .hide_group = 1}};
    nook_block_table *table;
    assert_ok(nook_block_table_create(blocks, NOOK_KINDS, NULL, &table));
    return table;
}

static inline nook_mesh mesh_ids(void **state, const nook_mesh_options *options) {
    const nook_view view = nook_view_padded_u16(ids);
    return nook_mesh_on_every_set(*state, &view, options);
}

// The quad that covers a cell's face, of which there must be exactly one.
static inline nook_drawn_quad quad_over(const nook_mesh *mesh, int x, int y, int z,
                                        nook_face face) {
    const int cell[3] = {x, y, z};
    nook_drawn_quad found = {0};
    int count = 0;
    for (size_t i = 0; i < mesh->quad_count; i++) {
        const nook_drawn_quad quad = nook_drawn_quad_of(mesh, i);
        bool covers = quad.vertices[0].face == face;
        for (int axis = 0; axis < 3; axis++)
            covers &= axis == (int)face / 2
                          ? quad.min[axis] == cell[axis] + !(face & 1)
                          : quad.min[axis] <= cell[axis] && cell[axis] < quad.max[axis];
        if (covers) found = quad;
        count += covers;
    }
    assert_int_equal(count, 1);
    return found;
}

static inline bool is_at(nook_vertex vertex, int x, int y, int z) {
    return vertex.position[0] == x && vertex.position[1] == y && vertex.position[2] == z;
}

#endif
