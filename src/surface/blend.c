// Tells each vertex the other materials of its triangles, and copies it where those differ.
#include "surfacer.h"

enum { UNUSED = 0, LAST = 1 }; // In `next`. Otherwise it is 1 more than the index of a copy.

typedef struct blending {
    nook_surface_vertex *vertices;
    nook_surface_blend *blends;
    uint32_t *next;
    uint32_t count;
} blending;

static void find_materials(const nook_surface_mesh *mesh, size_t triangle, uint16_t materials[3]) {
    for (size_t k = 0; k < 3; k++)
        materials[k] = mesh->vertices[mesh->indices[3 * triangle + k]].material;
}

// The same for every triangle with these materials, however often and in whatever order it has
// them.
static nook_surface_blend blend_of(uint16_t own, uint16_t a, uint16_t b) {
    a ^= own, b ^= own;
    const uint16_t low = a < b ? a : b, high = a < b ? b : a;
    return (nook_surface_blend){{low ? low : high, high}};
}

static uint32_t vertex_with(blending *made, uint32_t vertex, nook_surface_blend blend) {
    while (made->next[vertex] != UNUSED) {
        if (!memcmp(&made->blends[vertex], &blend, sizeof blend)) return vertex;
        if (made->next[vertex] == LAST) {
            made->vertices[made->count] = made->vertices[vertex];
            made->next[vertex] = ++made->count;
        }
        vertex = made->next[vertex] - 1;
    }
    made->blends[vertex] = blend;
    made->next[vertex] = LAST;
    return vertex;
}

nook_status nook_blend_materials(nook_surfacer *surfacer, nook_surface_mesh *mesh) {
    if (!surfacer || !mesh || (mesh->vertex_count && !mesh->vertices) ||
        (mesh->triangle_count && !mesh->indices))
        return NOOK_ERROR_ARGUMENT;
    if (mesh->blends || !mesh->triangle_count) return NOOK_OK;
    if (mesh->vertex_count > UINT32_MAX / 32 || mesh->triangle_count > UINT32_MAX / 128)
        return NOOK_ERROR_LIMIT;
    const size_t index_count = 3 * mesh->triangle_count;
    for (size_t i = 0; i < index_count; i++)
        if (mesh->indices[i] >= mesh->vertex_count) return NOOK_ERROR_INDEX_RANGE;
    size_t most = mesh->vertex_count;
    uint16_t m[3];
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        find_materials(mesh, i, m);
        most += m[0] != m[1] || m[0] != m[2] ? 3 : 0;
    }

    enum { WORDS = (sizeof *mesh->vertices + sizeof *mesh->blends) / sizeof(uint32_t) + 1 };
    uint32_t *indices = nook_list_reserve(&surfacer->allocator, &surfacer->blended,
                                          index_count + WORDS * most, sizeof *indices);
    if (!indices) return NOOK_ERROR_MEMORY;
    blending made = {.next = indices + index_count, .count = (uint32_t)mesh->vertex_count};
    made.blends = (nook_surface_blend *)(made.next + most);
    made.vertices = (nook_surface_vertex *)(made.blends + most);
    memset(made.next, 0, most * (sizeof *made.next + sizeof *made.blends));
    memcpy(made.vertices, mesh->vertices, mesh->vertex_count * sizeof *made.vertices);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        find_materials(mesh, i, m);
        for (size_t k = 0; k < 3; k++)
            indices[3 * i + k] = vertex_with(&made, mesh->indices[3 * i + k],
                                             blend_of(m[k], m[(k + 1) % 3], m[(k + 2) % 3]));
    }
    *mesh =
        (nook_surface_mesh){made.vertices, made.count, indices, mesh->triangle_count, made.blends};
    return NOOK_OK;
}
