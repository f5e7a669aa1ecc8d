// Meshes one chunk from a plain array.
#include <nook/nook.h>
#include <stdio.h>

static uint16_t ids[34 * 34 * 34]; // A 32^3 chunk and its 1-voxel halo; x fastest, then y, then z.

static void set(int x, int y, int z, uint16_t id) { ids[x + 1 + 34 * (y + 1 + 34 * (z + 1))] = id; }

// An engine hands the vertices to its GPU. This reads some back instead.
static void upload(const uint32_t *vertices, size_t size) {
    printf("%zu quads in %zu bytes. The first that faces up:\n", size / sizeof(uint32_t[4]), size);
    while (nook_vertex_unpack(*vertices).face != NOOK_FACE_POS_Y) vertices += 4;
    for (int i = 0; i < 4; i++) {
        const nook_vertex vertex = nook_vertex_unpack(vertices[i]);
        printf("  (%d,%d,%d) occlusion %d\n", vertex.position[0], vertex.position[1],
               vertex.position[2], vertex.occlusion);
    }
}

int main(void) {
    for (int z = 0; z < 3; z++)
        for (int x = 0; x < 3; x++) set(x, 0, z, 1);
    set(1, 1, 1, 2);

    nook_mesher *mesher = nook_mesher_create(NULL); // One per worker thread.
    nook_view view = nook_view_padded_u16(ids);
    nook_mesh mesh;
    if (mesh_chunk(mesher, &view, NULL, &mesh) == NOOK_OK)
        upload(mesh.vertices, mesh.quad_count * 4 * sizeof(uint32_t)); // Valid until the next call.
    nook_mesher_destroy(mesher);
    return mesh.quad_count == 0; // After an error the mesh is empty.
}
