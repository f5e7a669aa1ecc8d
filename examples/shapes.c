// Meshes a scene of slabs, stairs, a fence, a plant and a stream, and reads its quads back.
#include <nook/nook.h>
#include <stdio.h>

enum {
    AIR,
    STONE,
    SLAB,
    FLOWER,
    FENCE,
    WATER,
    STREAM,
    WET_SLAB,
    RAIL,
    STAIRS,
    BLOCK_COUNT = STAIRS + 4
};

static const nook_block_box steps[] = {{{0, 0, 0}, {1, .5f, 1}}, {{.5f, .5f, 0}, {1, 1, 1}}};
static const nook_block_box post = {{.375f, 0, .375f}, {.625f, 1, .625f}};
static const nook_block_box bar = {{.625f, .5f, .4375f}, {1, .75f, .5625f}};
static const nook_block_quad rail = {
    .corners = {{0, .0625f, 1}, {1, .0625f, 1}, {1, .0625f, 0}, {0, .0625f, 0}},
    .uvs = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
    .texture = 7};

static nook_block blocks[BLOCK_COUNT] = {
    [SLAB] = {.shape = NOOK_SHAPE_BOXES, .boxes = steps, .box_count = 1},
    [FLOWER] = {.shape = NOOK_SHAPE_CROSS, .layer = NOOK_LAYER_CUTOUT},
    [FENCE] = {.shape = NOOK_SHAPE_BOXES,
               .boxes = &post,
               .box_count = 1,
               .arms = &bar,
               .arm_count = 1,
               .connect_group = 1},
    [WATER] = {.shape = NOOK_SHAPE_FLUID,
               .level = 8,
               .layer = NOOK_LAYER_TRANSLUCENT,
               .hide_group = 1},
    [STREAM] = {.shape = NOOK_SHAPE_FLUID,
                .level = 5,
                .layer = NOOK_LAYER_TRANSLUCENT,
                .hide_group = 1},
    [WET_SLAB] = {.shape = NOOK_SHAPE_BOXES, .boxes = steps, .box_count = 1, .fluid = WATER},
    [RAIL] = {.shape = NOOK_SHAPE_QUADS,
              .quads = &rail,
              .quad_count = 1,
              .layer = NOOK_LAYER_CUTOUT},
};

int main(void) {
    const nook_block stairs = {.shape = NOOK_SHAPE_BOXES, .boxes = steps, .box_count = 2};
    for (int i = 0; i < 4; i++) blocks[STAIRS + i] = nook_block_turn(stairs, NOOK_FACE_POS_Y, i);

    nook_block_fault fault;
    nook_block_table *table;
    if (nook_block_table_create(blocks, BLOCK_COUNT, &(nook_block_table_options){.fault = &fault},
                                &table) != NOOK_OK) {
        fprintf(stderr, "block %d: %s\n", fault.id, fault.cause ? fault.cause : "no memory");
        return 1;
    }

    static uint16_t ids[16][16][16]; // By z, y and x.
    for (int x = 0; x < BLOCK_COUNT; x++) {
        ids[8][0][x] = STONE;
        ids[8][1][x] = (uint16_t)x;
    }
    nook_mesher *mesher = nook_mesher_create(NULL);
    nook_view view = nook_view_dense(ids, NULL, sizeof(uint16_t), 16, NULL);
    view.blocks = table;
    nook_mesh mesh;
    const nook_status status = mesh_chunk(mesher, &view, NULL, &mesh);
    for (size_t i = 0; i < mesh.shape_count; i++) {
        const nook_shape_corners quad = nook_shape_unpack(&mesh, i);
        printf("block %d has a quad from y = %g\n", quad.cell[0], quad.positions[0][1]);
    }
    nook_mesher_destroy(mesher);
    nook_block_table_destroy(table);
    return status != NOOK_OK || !mesh.shape_count;
}
