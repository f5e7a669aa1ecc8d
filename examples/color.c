// Colour: a red and a blue lamp on a floor, and then a floor with a colour in each cell.
#include <nook/nook.h>
#include <stdio.h>
#include <stdlib.h>

enum { STONE = 1, RED_LAMP, BLUE_LAMP, GREEN_GLASS, KINDS };

static void check(nook_status status) {
    if (status == NOOK_OK) return;
    fprintf(stderr, "%s\n", nook_status_string(status));
    exit(1);
}

static void light_lamps(nook_mesher *mesher) {
    const nook_block blocks[KINDS] = {
        [RED_LAMP] = {.emission = 15, .emission_color = {255, 40, 0}},
        [BLUE_LAMP] = {.emission = 12, .emission_color = {0, 80, 255}},
        [GREEN_GLASS] = {.layer = NOOK_LAYER_TRANSLUCENT, .color_absorption = {15, 0, 15}}};
    nook_block_table *table;
    check(nook_block_table_create(blocks, KINDS, NULL, &table));
    nook_world *world;
    check(nook_world_create(&(nook_world_options){.colored_light = true, .blocks = table}, &world));

    check(nook_world_fill(world, (nook_box){{0, 0, 0}, {16, 1, 16}}, STONE));
    check(nook_world_set(world, (nook_cell){4, 1, 8}, RED_LAMP));
    check(nook_world_set(world, (nook_cell){12, 1, 8}, BLUE_LAMP));
    nook_lighter *lighter = nook_lighter_create(NULL);
    check(nook_light_update(lighter, world));
    const int light = nook_world_get_colored_light(world, (nook_cell){8, 1, 8});
    printf("Between the lamps: %d,%d,%d\n", light >> 4 & 15, light >> 8 & 15, light >> 12);

    nook_snapshot *snapshot;
    check(nook_world_snapshot(world, (nook_chunk_key){0, 0, 0}, &snapshot));
    const nook_view view = nook_snapshot_view(snapshot);
    const nook_mesh_options options = {.lighting = NOOK_LIGHTING_SMOOTH};
    nook_mesh mesh;
    check(nook_mesh_chunk(mesher, &view, &options, &mesh));
    if (mesh.lamps) printf("The first vertex has %d of red\n", mesh.lamps[0].red);

    nook_snapshot_release(snapshot);
    nook_lighter_destroy(lighter);
    nook_world_destroy(world);
    nook_block_table_destroy(table);
}

static void paint_cells(nook_mesher *mesher) {
    static uint8_t ids[32][32][32]; // By z, y and x.
    static uint32_t colors[32][32][32];
    for (int z = 0; z < 32; z++)
        for (int x = 0; x < 32; x++) {
            ids[z][0][x] = STONE;
            colors[z][0][x] = x < 16 ? 0xff2060e0 : 0xffe0a020; // From the low byte: R, G, B, A.
        }

    nook_view view = nook_view_dense(ids, NULL, 1, 32, NULL);
    view.colors = &colors[0][0][0];
    view.color_stride[0] = sizeof colors[0][0][0];
    view.color_stride[1] = sizeof colors[0][0];
    view.color_stride[2] = sizeof colors[0];
    nook_mesh mesh;
    check(nook_mesh_chunk(mesher, &view, NULL, &mesh));
    printf("%zu quads; the first is %08lx\n", mesh.quad_count, (unsigned long)mesh.colors[0]);
}

int main(void) {
    nook_mesher *mesher = nook_mesher_create(NULL);
    light_lamps(mesher);
    paint_cells(mesher);
    nook_mesher_destroy(mesher);
    return 0;
}
