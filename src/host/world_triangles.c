#include "world_triangles.h"

#include <stdlib.h>
#include <string.h>

#include "../base/list.h"

typedef struct kept_part {
    nook_triangles part;
    void *memory; // Holds its arrays.
} kept_part;

typedef struct triangle_job {
    nook_crew *crew;
    const nook_world_mesh *meshed;
    const nook_world_surface *surface;
    nook_triangle_options options;
    nook_list *chunks;
} triangle_job;

// Copies an array to `*used` bytes into `memory`, or only counts it if that is NULL.
static const void *copy_array(char *memory, size_t *used, const void *array, size_t size) {
    if (!array) return NULL;
    *used += size;
    return memory ? memcpy(memory + *used - size, array, size) : array;
}

static size_t copy_arrays(nook_triangles *part, char *memory) {
    const size_t count = part->vertex_count;
    size_t used = 0;
    part->indices = copy_array(memory, &used, part->indices, 12 * part->triangle_count);
    part->positions = copy_array(memory, &used, part->positions, 12 * count);
    part->normals = copy_array(memory, &used, part->normals, 12 * count);
    part->uvs = copy_array(memory, &used, part->uvs, 8 * count);
    part->atlas_uvs = copy_array(memory, &used, part->atlas_uvs, 8 * count);
    part->linear_colors = copy_array(memory, &used, part->linear_colors, 8 * count);
    part->colors = copy_array(memory, &used, part->colors, 4 * count);
    part->texture_ids = NULL;
    return used;
}

static nook_status keep_part(nook_list *parts, nook_triangles part) {
    kept_part *kept = nook_list_reserve(&(nook_allocator){0}, parts, 1, sizeof *kept);
    char *memory = kept ? malloc(copy_arrays(&part, NULL) + 1) : NULL;
    if (!memory) return NOOK_ERROR_MEMORY;
    copy_arrays(&part, memory);
    *kept = (kept_part){part, memory};
    parts->count++;
    return NOOK_OK;
}

static nook_status triangulate_blocks(void *context, size_t index, int worker) {
    const triangle_job *job = context;
    const nook_chunk_mesh *chunk = &job->meshed->chunks[index];
    if (chunk->mesh.quad_count == 0 && chunk->mesh.shape_count == 0) return NOOK_OK;
    nook_triangulator **triangulator = &job->crew->triangulators[worker];
    if (!*triangulator) *triangulator = nook_triangulator_create(NULL);
    if (!*triangulator) return NOOK_ERROR_MEMORY;

    const nook_chunk_key key = chunk->key.chunk;
    const nook_mesh *neighbours[NOOK_NEIGHBOUR_COUNT];
    for (int i = 0; i < NOOK_NEIGHBOUR_COUNT; i++) {
        const nook_chunk_key near = {key.x + i % 3 - 1, key.y + i / 3 % 3 - 1, key.z + i / 9 - 1};
        const nook_chunk_mesh *found =
            nook_world_mesh_find(job->meshed, (nook_lod_key){near, chunk->key.level});
        neighbours[i] = found ? &found->mesh : NULL;
    }
    nook_triangle_options options = job->options;
    options.neighbours = neighbours;
    options.level = chunk->key.level;
    options.origin[0] += (float)(key.x * (NOOK_CHUNK_SIZE << options.level));
    options.origin[1] += (float)(key.y * (NOOK_CHUNK_SIZE << options.level));
    options.origin[2] += (float)(key.z * (NOOK_CHUNK_SIZE << options.level));

    nook_triangle_mesh triangles;
    nook_status status = nook_triangulate(*triangulator, &chunk->mesh, &options, &triangles);
    for (size_t i = 0; i < triangles.part_count && status == NOOK_OK; i++)
        status = keep_part(&job->chunks[index], triangles.parts[i]);
    return status;
}

// That of most of a triangle's corners, or else of its first.
static int material_of(const nook_paint *palette, const nook_surface_mesh *mesh, size_t triangle) {
    int of[3] = {0};
    for (size_t i = 0; palette && i < 3; i++)
        of[i] = palette[mesh->vertices[mesh->indices[3 * triangle + i]].material].material;
    return of[1] == of[2] ? of[1] : of[0];
}

// The lowest material above `last` that a mesh has, or -1.
static int next_material(const nook_paint *palette, const nook_surface_mesh *mesh, int last) {
    int next = -1;
    for (size_t i = 0; i < mesh->triangle_count && next != last + 1; i++) {
        const int material = material_of(palette, mesh, i);
        if (material > last && (next < 0 || material < next)) next = material;
    }
    return next;
}

// Copies the triangles of one material, with the vertices that they use, into the memory returned.
static void *pick_triangles(const nook_paint *palette, const nook_surface_mesh *mesh, int material,
                            nook_surface_mesh *picked) {
    const size_t words = mesh->vertex_count + 3 * mesh->triangle_count;
    uint32_t *numbers =
        calloc(1, words * sizeof *numbers + mesh->vertex_count * sizeof *mesh->vertices);
    if (!numbers) return NULL;
    uint32_t *indices = numbers + mesh->vertex_count;
    nook_surface_vertex *vertices = (nook_surface_vertex *)(numbers + words);
    *picked = (nook_surface_mesh){.vertices = vertices, .indices = indices};
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        if (material_of(palette, mesh, i) != material) continue;
        for (const uint32_t *old = mesh->indices + 3 * i; old < mesh->indices + 3 * i + 3; old++) {
            if (!numbers[*old]) { // They count from 1.
                vertices[picked->vertex_count++] = mesh->vertices[*old];
                numbers[*old] = (uint32_t)picked->vertex_count;
            }
            *indices++ = numbers[*old] - 1;
        }
        picked->triangle_count++;
    }
    return numbers;
}

static nook_status triangulate_surface(void *context, size_t index, int worker) {
    const triangle_job *job = context;
    const nook_smooth_chunk *chunk = &job->surface->chunks[index];
    nook_surfacer **surfacer = &job->crew->surfacers[worker];
    if (!*surfacer) *surfacer = nook_surfacer_create(NULL);
    const nook_triangle_options *given = &job->options;
    const nook_cell corner = nook_smooth_corner(chunk);
    const float width = (float)(1 << chunk->key.level), offset = job->surface->offset;
    const nook_surface_triangle_options options = {
        given->attributes,
        {(given->origin[0] + ((float)corner.x + offset)) / width,
         (given->origin[1] + ((float)corner.y + offset)) / width,
         (given->origin[2] + ((float)corner.z + offset)) / width},
        (given->scale == 0 ? 1 : given->scale) * width,
        given->palette,
        given->palette_size,
        given->brightness};

    const int first = next_material(options.palette, &chunk->mesh, -1);
    nook_status status = *surfacer ? NOOK_OK : NOOK_ERROR_MEMORY;
    for (int material = first, next; material >= 0 && status == NOOK_OK; material = next) {
        next = next_material(options.palette, &chunk->mesh, material);
        const bool mixed = material != first || next >= 0;
        nook_surface_mesh mesh = chunk->mesh;
        void *picked =
            mixed ? pick_triangles(options.palette, &chunk->mesh, material, &mesh) : NULL;
        if (mixed && !picked) return NOOK_ERROR_MEMORY;
        nook_triangles part;
        status = nook_triangulate_surface(*surfacer, &mesh, &options, &part);
        part.material = (uint16_t)material;
        if (status == NOOK_OK) status = keep_part(&job->chunks[index], part);
        free(picked);
    }
    return status;
}

static nook_status triangulate_all(triangle_job job, size_t chunk_count, nook_pool_task *task,
                                   nook_world_triangles *triangles) {
    job.options.short_indices = false;
    job.chunks = calloc(chunk_count + 1, sizeof *job.chunks);
    *triangles =
        (nook_world_triangles){.chunks = job.chunks, .chunk_count = job.chunks ? chunk_count : 0};
    const nook_status status =
        job.chunks ? nook_pool_for(job.crew->pool, chunk_count, task, &job) : NOOK_ERROR_MEMORY;
    if (status != NOOK_OK) return status;

    size_t count = 0;
    for (size_t i = 0; i < chunk_count; i++) count += job.chunks[i].count;
    triangles->parts = calloc(count + 1, sizeof *triangles->parts);
    if (!triangles->parts) return NOOK_ERROR_MEMORY;
    for (size_t i = 0; i < chunk_count; i++)
        for (size_t j = 0; j < job.chunks[i].count; j++) {
            const nook_triangles *part = &((const kept_part *)job.chunks[i].items)[j].part;
            triangles->parts[triangles->part_count++] = *part;
            triangles->triangle_count += part->triangle_count;
        }
    return NOOK_OK;
}

nook_status nook_triangulate_world(nook_crew *crew, const nook_world_mesh *meshed,
                                   nook_triangle_options options, nook_world_triangles *triangles) {
    return triangulate_all((triangle_job){crew, meshed, .options = options}, meshed->chunk_count,
                           triangulate_blocks, triangles);
}

nook_status nook_triangulate_world_surface(nook_crew *crew, const nook_world_surface *surface,
                                           nook_triangle_options options,
                                           nook_world_triangles *triangles) {
    return triangulate_all((triangle_job){crew, .surface = surface, .options = options},
                           surface->chunk_count, triangulate_surface, triangles);
}

void nook_world_triangles_release(nook_world_triangles *triangles) {
    for (size_t i = 0; i < triangles->chunk_count; i++) {
        nook_list *parts = &triangles->chunks[i];
        for (size_t j = 0; j < parts->count; j++) free(((kept_part *)parts->items)[j].memory);
        nook_list_release(&(nook_allocator){0}, parts);
    }
    free(triangles->chunks);
    free(triangles->parts);
    *triangles = (nook_world_triangles){0};
}
