#include <stdlib.h>

#include "keep.h"
#include "world_mesh.h"

// One chunk's parts, followed by their arrays in the same allocation.
typedef struct kept_parts {
    nook_triangles *parts;
    size_t count;
} kept_parts;

typedef struct triangle_job {
    nook_crew *crew;
    const nook_world_mesh *meshed;
    nook_triangle_options options;
    kept_parts *chunks;
} triangle_job;

// Returns the bytes that a copy takes, and makes it unless `copies` is NULL.
static size_t copy_parts(const nook_triangle_mesh *mesh, nook_triangles *copies) {
    char *memory = (char *)copies;
    size_t used = mesh->part_count * sizeof *copies;
    for (size_t i = 0; i < mesh->part_count; i++) {
        nook_triangles part = mesh->parts[i];
        const size_t count = part.vertex_count;
        part.positions = keep_array(memory, &used, part.positions, count * 3 * sizeof(float));
        part.normals = keep_array(memory, &used, part.normals, count * 3 * sizeof(float));
        part.uvs = keep_array(memory, &used, part.uvs, count * 2 * sizeof(float));
        part.atlas_uvs = keep_array(memory, &used, part.atlas_uvs, count * 2 * sizeof(float));
        part.colors = keep_array(memory, &used, part.colors, count * 4);
        part.linear_colors =
            keep_array(memory, &used, part.linear_colors, count * 4 * sizeof(uint16_t));
        part.indices =
            keep_array(memory, &used, part.indices, part.triangle_count * 3 * sizeof(uint32_t));
        part.texture_ids = NULL;
        if (copies) copies[i] = part;
    }
    return used;
}

static nook_status triangulate_one(void *context, size_t index, int worker) {
    const triangle_job *job = context;
    const nook_chunk_mesh *chunk = &job->meshed->chunks[index];
    if (chunk->mesh.quad_count == 0) return NOOK_OK;
    nook_triangulator **triangulator = &job->crew->triangulators[worker];
    if (!*triangulator) *triangulator = nook_triangulator_create(NULL);
    if (!*triangulator) return NOOK_ERROR_MEMORY;

    const nook_chunk_key key = chunk->key;
    const nook_mesh *neighbours[NOOK_NEIGHBOUR_COUNT];
    for (int i = 0; i < NOOK_NEIGHBOUR_COUNT; i++) {
        const nook_chunk_key near = {key.x + i % 3 - 1, key.y + i / 3 % 3 - 1, key.z + i / 9 - 1};
        const nook_chunk_mesh *found = nook_world_mesh_find(job->meshed, near);
        neighbours[i] = found ? &found->mesh : NULL;
    }
    nook_triangle_options options = job->options;
    options.neighbours = neighbours;
    options.origin[0] += (float)(key.x * NOOK_CHUNK_SIZE);
    options.origin[1] += (float)(key.y * NOOK_CHUNK_SIZE);
    options.origin[2] += (float)(key.z * NOOK_CHUNK_SIZE);

    nook_triangle_mesh triangles;
    const nook_status status = nook_triangulate(*triangulator, &chunk->mesh, &options, &triangles);
    if (status != NOOK_OK || triangles.part_count == 0) return status;
    nook_triangles *copies = malloc(copy_parts(&triangles, NULL));
    if (!copies) return NOOK_ERROR_MEMORY;
    copy_parts(&triangles, copies);
    job->chunks[index] = (kept_parts){copies, triangles.part_count};
    return NOOK_OK;
}

static nook_status gather_parts(nook_world_triangles *triangles) {
    size_t count = 0;
    for (size_t i = 0; i < triangles->chunk_count; i++) count += triangles->chunks[i].count;
    triangles->parts = calloc(count + 1, sizeof *triangles->parts);
    if (!triangles->parts) return NOOK_ERROR_MEMORY;
    for (size_t i = 0; i < triangles->chunk_count; i++)
        for (size_t j = 0; j < triangles->chunks[i].count; j++) {
            triangles->parts[triangles->part_count++] = triangles->chunks[i].parts[j];
            triangles->triangle_count += triangles->chunks[i].parts[j].triangle_count;
        }
    return NOOK_OK;
}

nook_status nook_triangulate_world(nook_crew *crew, const nook_world_mesh *meshed,
                                   nook_triangle_options options, nook_world_triangles *triangles) {
    *triangles =
        (nook_world_triangles){.chunks = calloc(meshed->chunk_count + 1, sizeof(kept_parts))};
    if (!triangles->chunks) return NOOK_ERROR_MEMORY;
    triangles->chunk_count = meshed->chunk_count;
    options.short_indices = false;
    triangle_job job = {crew, meshed, options, triangles->chunks};
    const nook_status status =
        nook_pool_for(crew->pool, meshed->chunk_count, triangulate_one, &job);
    return status == NOOK_OK ? gather_parts(triangles) : status;
}

void nook_world_triangles_release(nook_world_triangles *triangles) {
    for (size_t i = 0; i < triangles->chunk_count; i++) free(triangles->chunks[i].parts);
    free(triangles->chunks);
    free(triangles->parts);
    *triangles = (nook_world_triangles){0};
}
