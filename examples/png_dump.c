// Meshes a floor with blocks on it, and writes the floor's AO to a PNG, shaded as a GPU would.
#include <nook/export.h>
#include <nook/nook.h>

static uint16_t ids[34][34][34]; // By z, y and x, each 1 more than the cell's.

static nook_status dump_floor(const nook_mesh *mesh, FILE *file) {
    static uint8_t pixels[512 * 512 * 3];
    nook_status status = nook_mesh_slice(mesh, NOOK_FACE_POS_Y, 0, NULL, pixels, sizeof pixels);
    if (status == NOOK_OK) status = nook_write_png(file, &(nook_image){pixels, 512, 512, 3});
    return status;
}

int main(int argc, char **argv) {
    for (int z = 1; z <= 32; z++)
        for (int x = 1; x <= 32; x++) {
            ids[z][1][x] = 1;
            ids[z][2][x] = ((x - 16) * (x - 16) + (z - 16) * (z - 16)) % 80 < 9;
        }
    nook_mesher *mesher = nook_mesher_create(NULL);
    const nook_view view = nook_view_padded_u16(&ids[0][0][0]);
    nook_mesh mesh;
    nook_status status = mesh_chunk(mesher, &view, NULL, &mesh);

    const char *path = argc > 1 ? argv[1] : "floor.png";
    if (status == NOOK_OK) {
        FILE *file = fopen(path, "wb");
        status = file ? dump_floor(&mesh, file) : NOOK_ERROR_FILE;
        if (file) fclose(file);
    }
    nook_mesher_destroy(mesher);
    printf("%s: %s\n", path, status == NOOK_OK ? "written" : nook_status_string(status));
    return status != NOOK_OK;
}
