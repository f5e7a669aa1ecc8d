// Meshes one chunk from a plain array, and reads a quad back.
#include <nook/nook.h>
#include <stdio.h>

static uint16_t ids[34 * 34 * 34]; // A 32^3 chunk and its 1-voxel halo; x fastest, then y, then z.

static void set(int x, int y, int z, uint16_t id) { ids[x + 1 + 34 * (y + 1 + 34 * (z + 1))] = id; }

int main(void) {
    for (int z = 0; z < 3; z++)
        for (int x = 0; x < 3; x++) set(x, 0, z, 1);
    set(1, 1, 1, 2);

    nook_mesher *mesher = nook_mesher_create(NULL); // One per worker thread.
    const nook_view view = nook_view_padded_u16(ids);
    nook_mesh mesh;
    const nook_status status = mesh_chunk(mesher, &view, NULL, &mesh);
    if (status == NOOK_OK) {
        // An engine uploads mesh.vertices here. They are valid until the mesher's next call.
        printf("%zu quads in %zu bytes. The first that faces up:\n", mesh.quad_count,
               mesh.quad_count * 4 * sizeof(uint32_t));
        const size_t quad = mesh.faces[NOOK_LAYER_OPAQUE][NOOK_FACE_POS_Y].first;
        for (size_t i = 0; i < 4; i++) {
            const nook_vertex vertex = nook_vertex_unpack(mesh.vertices[4 * quad + i]);
            printf("  (%d,%d,%d) occlusion %d\n", vertex.position[0], vertex.position[1],
                   vertex.position[2], vertex.occlusion);
        }
    } else {
        fprintf(stderr, "%s\n", nook_status_string(status));
    }
    nook_mesher_destroy(mesher);
    return status != NOOK_OK;
}
