// Bakes a map for a floor and a wall that have no UVs of their own.
#include <nook/unwrap.h>
#include <stdio.h>

static const float positions[] = {0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0, 0, 1, 0, 0, 1, 1};
static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 0, 4, 5, 0, 5, 1};

int main(void) {
    const nook_bake_mesh mesh = {
        .positions = positions, .vertex_count = 6, .indices = indices, .triangle_count = 4};
    static uint8_t map[NOOK_BAKE_DEFAULT_SIZE * NOOK_BAKE_DEFAULT_SIZE];

    nook_uv_fit fit;
    nook_unwrapped unwrapped = {0};
    nook_status status = nook_bake_check_uvs(&mesh, NULL, &fit, NULL);
    if (status == NOOK_OK && fit != NOOK_UVS_FIT) status = nook_unwrap(&mesh, NULL, &unwrapped);
    if (status == NOOK_OK)
        status = nook_bake_map(fit == NOOK_UVS_FIT ? &mesh : &unwrapped.mesh, NULL, map, sizeof map,
                               NULL);

    if (status != NOOK_OK) fprintf(stderr, "%s\n", nook_status_string(status));
    for (size_t i = 0; i < unwrapped.mesh.vertex_count; i++)
        printf("Vertex %zu copies vertex %u, at u %.3f and v %.3f.\n", i,
               (unsigned)unwrapped.old_vertices[i], unwrapped.mesh.uvs[2 * i],
               unwrapped.mesh.uvs[2 * i + 1]);
    nook_unwrapped_release(&unwrapped);
    return status != NOOK_OK;
}
