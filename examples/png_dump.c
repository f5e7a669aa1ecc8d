// Meshes a floor with blocks on it, and writes the floor's AO to a PNG, shaded as a GPU would.
#include <math.h>
#include <nook/export.h>
#include <nook/nook.h>

enum { ZOOM = 16, SIDE = 32 * ZOOM };

static uint16_t ids[34][34][34]; // By z, y and x, each 1 more than the cell's.
static uint8_t pixels[SIDE][SIDE];

// Draws a quad that faces up. Its width runs along z, and its height along x.
static void draw(const nook_quad *quad) {
    const nook_brightness brightness = nook_brightness_default();
    float at[4];
    for (int corner = 0; corner < 4; corner++)
        at[corner] = brightness.at_occlusion[quad->occlusion[corner ^ quad->flipped]];

    const int rows = quad->width * ZOOM, columns = quad->height * ZOOM;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            // A flipped quad is drawn mirrored, so that the diagonal always runs from 0 to 3.
            const float s = ((float)(quad->flipped ? rows - 1 - row : row) + 0.5f) / (float)rows;
            const float t = ((float)column + 0.5f) / (float)columns;
            const float shade = s > t ? (1 - s) * at[0] + (s - t) * at[1] + t * at[3]
                                      : (1 - t) * at[0] + (t - s) * at[2] + s * at[3];
            pixels[quad->position[2] * ZOOM + row][quad->position[0] * ZOOM + column] =
                (uint8_t)(255 * powf(shade, 1 / 2.2f));
        }
}

int main(int argc, char **argv) {
    for (int z = 1; z <= 32; z++)
        for (int x = 1; x <= 32; x++) {
            ids[z][1][x] = 1;
            ids[z][2][x] = ((x - 16) * (x - 16) + (z - 16) * (z - 16)) % 80 < 9;
        }
    nook_mesher *mesher = nook_mesher_create(NULL);
    const nook_view view = nook_view_padded_u16(&ids[0][0][0]);
    const nook_mesh_options options = {.format = NOOK_FORMAT_RECORDS};
    nook_mesh mesh;
    nook_status status = mesh_chunk(mesher, &view, &options, &mesh);
    for (size_t i = 0; i < mesh.quad_count; i++) {
        const nook_quad quad = nook_quad_unpack(mesh.records[i]);
        if (quad.face == NOOK_FACE_POS_Y && quad.position[1] == 1) draw(&quad);
    }
    nook_mesher_destroy(mesher);

    const char *path = argc > 1 ? argv[1] : "floor.png";
    if (status == NOOK_OK) {
        FILE *file = fopen(path, "wb");
        const nook_image image = {&pixels[0][0], SIDE, SIDE, 1};
        status = file ? nook_write_png(file, &image) : NOOK_ERROR_FILE;
        if (file) fclose(file);
    }
    printf("%s: %s\n", path, status == NOOK_OK ? "written" : nook_status_string(status));
    return status != NOOK_OK;
}
