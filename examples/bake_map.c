// Bakes the shade that a table top casts on a floor, and writes it to floor_ao.png.
#include <nook/bake.h>
#include <nook/export.h>

static const float floor_positions[] = {-4, 0, -4, -4, 0, 4, 4, 0, 4, 4, 0, -4};
static const float floor_uvs[] = {0, 0, 0, 1, 1, 1, 1, 0};
static const float table_positions[] = {-1, 1, -1, -1, 1, 1, 1, 1, 1, 1, 1, -1};
static const uint32_t square[] = {0, 1, 2, 0, 2, 3};

int main(void) {
    const nook_bake_mesh floor = {.positions = floor_positions,
                                  .uvs = floor_uvs,
                                  .vertex_count = 4,
                                  .indices = square,
                                  .triangle_count = 2};
    const nook_bake_mesh table = {
        .positions = table_positions, .vertex_count = 4, .indices = square, .triangle_count = 2};

    static uint8_t map[256 * 256];
    const nook_bake_options options = {.width = 256, .occluders = &table, .occluder_count = 1};
    nook_status status = nook_bake_map(&floor, &options, map, sizeof map, NULL);

    FILE *file = status == NOOK_OK ? fopen("floor_ao.png", "wb") : NULL;
    if (file) {
        status = nook_write_png(file, &(nook_image){map, 256, 256, 1});
        fclose(file);
    }
    if (!file || status != NOOK_OK) {
        fprintf(stderr, "%s\n", nook_status_string(status == NOOK_OK ? NOOK_ERROR_FILE : status));
        return 1;
    }
    printf("The middle of the floor is %.2f open.\n", map[128 * 256 + 128] / 255.0);
    return 0;
}
