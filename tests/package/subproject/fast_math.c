// In a game built with fast math, Nook still tells NaN from numbers, and tiny numbers from zero.
#include <nook/nook.h>
#include <stdio.h>
#include <string.h>

static nook_status bake_with_corner_at(uint32_t bits) {
    static const float uvs[] = {0, 0, 0, 1, 1, 0};
    float positions[] = {0, 0, 0, 0, 0, 1, 1, 0, 0};
    memcpy(positions, &bits, sizeof bits);
    const nook_bake_mesh mesh = {
        .positions = positions, .uvs = uvs, .vertex_count = 3, .triangle_count = 1};
    uint8_t map[16];
    return nook_bake_map(&mesh, &(nook_bake_options){.width = 4}, map, sizeof map, NULL);
}

static size_t triangles_around_sample(uint32_t bits) {
    enum { SIDE = 4 + 2 * NOOK_SURFACE_HALO };
    static uint32_t samples[SIDE][SIDE][SIDE];
    samples[SIDE / 2][SIDE / 2][SIDE / 2] = bits;
    const nook_field field = nook_field_padded(samples, NOOK_SAMPLE_FLOAT, 4, NOOK_SURFACE_HALO);
    nook_surfacer *surfacer = nook_surfacer_create(NULL);
    nook_surface_mesh mesh;
    nook_mesh_field(surfacer, &field, NULL, &mesh);
    nook_surfacer_destroy(surfacer);
    return mesh.triangle_count;
}

int main(void) {
    const uint32_t nan = 0x7fc00000, just_below_zero = 0x80000001;
    const nook_status status = bake_with_corner_at(nan);
    const size_t triangles = triangles_around_sample(just_below_zero);
    printf("A NaN: %s. One sample inside: %zu triangles.\n", nook_status_string(status), triangles);
    return status != NOOK_ERROR_NOT_FINITE || triangles != 12;
}
