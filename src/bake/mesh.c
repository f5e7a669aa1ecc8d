#include "mesh.h"

nook_status nook_settle_map_size(int *width, int *height) {
    if (*width < 0 || *height < 0) return NOOK_ERROR_VALUE;
    if (!*width) *width = NOOK_BAKE_DEFAULT_SIZE;
    if (!*height) *height = *width;
    return *width > NOOK_BAKE_MAX_SIZE || *height > NOOK_BAKE_MAX_SIZE ? NOOK_ERROR_LIMIT : NOOK_OK;
}

nook_status nook_report_progress(const nook_progress *progress, nook_float_mode callers_mode,
                                 double done) {
    if (!progress->report) return NOOK_OK;
    nook_float_mode_restore(callers_mode);
    const bool go_on = progress->report(progress->user, done);
    nook_float_mode_reset();
    return go_on ? NOOK_OK : NOOK_ERROR_CANCELLED;
}

static nook_status check_material(const nook_bake_material *material) {
    const bool valid =
        material->transparency >= 0 && material->transparency <= 1 && material->cutoff >= 0 &&
        (unsigned)material->wrap_u <= NOOK_BAKE_MIRROR &&
        (unsigned)material->wrap_v <= NOOK_BAKE_MIRROR &&
        (!material->alpha || (material->alpha_width > 0 && material->alpha_height > 0));
    return valid ? NOOK_OK : NOOK_ERROR_VALUE;
}

static nook_status check_triangle(const nook_bake_mesh *mesh, size_t triangle, bool normals,
                                  bool uvs) {
    if (mesh->material_count && mesh->triangle_materials &&
        mesh->triangle_materials[triangle] >= mesh->material_count)
        return NOOK_ERROR_INDEX_RANGE;
    const bool alpha = material_of(mesh, triangle)->alpha;
    if (alpha && !mesh->alpha_uvs) return NOOK_ERROR_ARGUMENT;
    for (int corner = 0; corner < 3; corner++) {
        const size_t vertex = vertex_at(mesh, triangle, corner);
        if (vertex >= mesh->vertex_count) return NOOK_ERROR_INDEX_RANGE;
        if (!point_finite(position_of(mesh, vertex)) ||
            (normals && !point_finite(normal_of(mesh, vertex))) ||
            (uvs && !point_finite(uv_of(mesh, vertex))) ||
            (alpha && !point_finite(alpha_uv_of(mesh, vertex))))
            return NOOK_ERROR_NOT_FINITE;
    }
    return NOOK_OK;
}

nook_status nook_check_mesh(const nook_bake_mesh *mesh, bool with_normals, bool with_uvs,
                            size_t *bad_triangle) {
    if (mesh->triangle_count && !mesh->positions) return NOOK_ERROR_ARGUMENT;
    if (mesh->material_count && !mesh->materials) return NOOK_ERROR_ARGUMENT;
    if (mesh->indices && mesh->short_indices) return NOOK_ERROR_VALUE;
    if (with_uvs && !mesh->uvs) return NOOK_ERROR_NO_UVS;
    nook_status status = NOOK_OK;
    for (size_t i = 0; i < mesh->material_count && status == NOOK_OK; i++)
        status = check_material(&mesh->materials[i]);
    for (size_t i = 0; i < mesh->triangle_count && status == NOOK_OK; i++) {
        status = check_triangle(mesh, i, with_normals && mesh->normals, with_uvs);
        if (status != NOOK_OK) *bad_triangle = i;
    }
    return status;
}

double nook_surface_area(const nook_bake_mesh *mesh) {
    double area = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) area += area_of(mesh, i);
    return area;
}

static uint32_t hash_key(const char *key, size_t words) {
    uint64_t hash = 0;
    for (size_t i = 0; i < words; i++) {
        uint32_t word;
        memcpy(&word, key + i * sizeof word, sizeof word);
        hash = (hash ^ hash >> 29 ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return (uint32_t)(hash >> 32);
}

uint32_t *nook_find_firsts(nook_arena *arena, const void *keys, size_t words, size_t count) {
    const size_t size = words * sizeof(uint32_t), room = count + count / 2 + 1;
    nook_arena scratch = {.allocator = arena->allocator};
    uint32_t *firsts = nook_arena_take(arena, count, sizeof *firsts);
    uint32_t *table = firsts ? nook_arena_take(&scratch, room, sizeof *table) : NULL;
    if (table) memset(table, 0xff, room * sizeof *table);
    for (size_t i = 0; table && i < count; i++) {
        const char *key = (const char *)keys + i * size;
        size_t slot = (size_t)((uint64_t)hash_key(key, words) * room >> 32);
        while (table[slot] != NOOK_NONE &&
               memcmp((const char *)keys + table[slot] * size, key, size) != 0)
            slot = slot + 1 < room ? slot + 1 : 0;
        if (table[slot] == NOOK_NONE) table[slot] = (uint32_t)i;
        firsts[i] = table[slot];
    }
    nook_arena_release(&scratch);
    arena->failed = !table;
    return table ? firsts : NULL;
}

// Edge e starts at corner e % 3 of triangle e / 3.
typedef struct edge_table {
    size_t count;
    uint32_t *starts;  // The first corner with the same position as the edge's start.
    uint32_t *earlier; // The last edge before it between the same two points, or NOOK_NONE.
    float (*normals)[3];
} edge_table;

static bool list_edges(nook_arena *arena, const nook_bake_mesh *mesh, edge_table *edges) {
    const size_t count = edges->count = 3 * mesh->triangle_count;
    float(*positions)[3] = nook_arena_take(arena, count, sizeof *positions);
    uint32_t(*ends)[2] = nook_arena_take(arena, count, sizeof *ends);
    edges->normals = nook_arena_take(arena, mesh->triangle_count, sizeof *edges->normals);
    if (arena->failed) return false;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        point3 corners[3];
        read_positions(mesh, i, corners);
        point_store(edges->normals[i], point_unit(face_normal(corners), (point3){0}));
        // Adding zero turns -0 into 0.
        for (size_t j = 0; j < 3; j++)
            point_store(positions[3 * i + j], point_add(corners[j], (point3){0}));
    }
    const uint32_t *starts = edges->starts = nook_find_firsts(arena, positions, 3, count);
    if (!starts) return false;
    for (size_t i = 0; i < count; i++) {
        const uint32_t from = starts[i], to = starts[i % 3 == 2 ? i - 2 : i + 1];
        ends[i][from > to] = from;
        ends[i][from <= to] = to;
    }
    uint32_t *earlier = edges->earlier = nook_find_firsts(arena, ends, 2, count);
    if (!earlier) return false;
    // The keys have served, and now hold the last edge so far for each first one.
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *last = ends[earlier[i]];
        earlier[i] = earlier[i] == i ? NOOK_NONE : *last;
        *last = i;
    }
    return true;
}

// Joins free edges whose faces' normals have a cosine above `least`.
static void join_edges(const edge_table *edges, double least, uint32_t *neighbours) {
    enum { MOST_LOOKS = 16 }; // Any number of triangles may share an edge.
    for (uint32_t edge = 0; edge < edges->count; edge++) {
        const point3 normal = point_load(edges->normals[edge / 3]);
        if (neighbours[edge] != NOOK_NONE || point_dot(normal, normal) == 0) continue;
        uint32_t other = edges->earlier[edge];
        for (int looks = 0; other != NOOK_NONE && looks < MOST_LOOKS; looks++) {
            const point3 its_normal = point_load(edges->normals[other / 3]);
            if (neighbours[other] == NOOK_NONE && edges->starts[other] != edges->starts[edge] &&
                point_dot(its_normal, its_normal) > 0 && point_dot(normal, its_normal) > least) {
                neighbours[edge] = other / 3;
                neighbours[other] = edge / 3;
                break;
            }
            other = edges->earlier[other];
        }
    }
}

uint32_t *nook_find_neighbours(nook_arena *arena, const nook_bake_mesh *mesh) {
    nook_arena scratch = {.allocator = arena->allocator};
    edge_table edges;
    uint32_t *neighbours = nook_arena_take(arena, mesh->triangle_count, sizeof(uint32_t[3]));
    arena->failed = !neighbours || !list_edges(&scratch, mesh, &edges);
    if (!arena->failed) {
        memset(neighbours, 0xff, edges.count * sizeof *neighbours);
        join_edges(&edges, 0.9, neighbours);
        join_edges(&edges, -0.999, neighbours); // All but faces that lie back to back.
    }
    nook_arena_release(&scratch);
    return arena->failed ? NULL : neighbours;
}
