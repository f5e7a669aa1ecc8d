// The unwrapper's public calls: options, the order of the steps, and the new mesh.
#include "../base/memory.h"
#include "atlas.h"

static nook_status check_input(atlas *job) {
    nook_unwrap_options *options = &job->options;
    if (!job->mesh || !nook_allocator_valid(&options->allocator)) return NOOK_ERROR_ARGUMENT;
    if (job->mesh->triangle_count > NOOK_BAKE_MAX_TRIANGLES || job->mesh->vertex_count >= NOOK_NONE)
        return NOOK_ERROR_LIMIT;
    const nook_status status = nook_settle_map_size(&options->width, &options->height);
    return status == NOOK_OK ? nook_check_mesh(job->mesh, false, false, &(size_t){0}) : status;
}

// What makes a corner's new vertex: corners that agree in all of it share one.
typedef struct corner_key {
    uint32_t old_vertex;
    float uv[2];
} corner_key;

// A triangle with no area is in no chart, and gets the map's corner.
static corner_key *list_corners(atlas *job, double *coverage) {
    const size_t count = 3 * job->mesh->triangle_count;
    corner_key *keys = nook_arena_take(&job->arena, count, sizeof *keys);
    if (!keys) return NULL;
    for (size_t i = 0; i < count; i++)
        keys[i] = (corner_key){.old_vertex = (uint32_t)vertex_at(job->mesh, i / 3, (int)(i % 3))};
    for (size_t i = 0; i < job->member_count; i++) {
        const point3 *uvs = job->shapes[i].corners;
        *coverage += face_normal(uvs).z / 2;
        for (uint32_t j = 0; j < 3; j++) {
            keys[3 * job->members[i] + j].uv[0] = (float)uvs[j].x;
            keys[3 * job->members[i] + j].uv[1] = (float)uvs[j].y;
        }
    }
    return keys;
}

// Copies an attribute of `floats` floats for each new vertex to `*next`, and moves that on.
static const float *copy_attribute(const nook_unwrapped *to, const float *from, size_t stride,
                                   size_t floats, float **next) {
    if (!from) return NULL;
    const float *copy = *next;
    const size_t size = floats * sizeof(float);
    for (size_t i = 0; i < to->mesh.vertex_count; i++, *next += floats)
        memcpy(*next, (const char *)from + to->old_vertices[i] * (stride ? stride : size), size);
    return copy;
}

static nook_status write_mesh(atlas *job, nook_unwrapped *out) {
    const nook_bake_mesh *old = job->mesh;
    const size_t corners = 3 * old->triangle_count;
    const corner_key *keys = list_corners(job, &out->coverage);
    const uint32_t *firsts = nook_find_firsts(&job->arena, keys, 3, corners);
    if (!firsts) return NOOK_ERROR_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < corners; i++) count += firsts[i] == i;

    // One block holds the indices, the old vertices, the UVs, and then the copies.
    const size_t vertex_words = 6 + (old->normals ? 3u : 0) + (old->alpha_uvs ? 2u : 0);
    const uint64_t size = 4 * (corners + (uint64_t)count * vertex_words + 1);
    uint32_t *indices = size < SIZE_MAX ? nook_allocate(job->arena.allocator, (size_t)size) : NULL;
    if (!indices) return NOOK_ERROR_MEMORY;
    out->internal.allocator = job->options.allocator;
    out->internal.memory = indices;
    out->internal.size = (size_t)size;

    uint32_t *old_vertices = indices + corners;
    float *uvs = (void *)(old_vertices + count), *next = uvs + 2 * count;
    for (uint32_t i = 0, vertex = 0; i < corners; i++) {
        indices[i] = firsts[i] == i ? vertex++ : indices[firsts[i]];
        old_vertices[indices[i]] = keys[i].old_vertex;
        memcpy(uvs + 2 * (size_t)indices[i], keys[i].uv, sizeof keys[i].uv);
    }
    out->old_vertices = old_vertices;
    out->chart_count = job->chart_count;
    out->mip_levels = job->mip_levels;
    out->mesh = (nook_bake_mesh){.uvs = uvs,
                                 .vertex_count = count,
                                 .indices = indices,
                                 .triangle_count = old->triangle_count,
                                 .materials = old->materials,
                                 .material_count = old->material_count,
                                 .triangle_materials = old->triangle_materials};
    out->mesh.positions = copy_attribute(out, old->positions, old->position_stride, 3, &next);
    out->mesh.normals = copy_attribute(out, old->normals, old->normal_stride, 3, &next);
    out->mesh.alpha_uvs = copy_attribute(out, old->alpha_uvs, old->alpha_uv_stride, 2, &next);
    return NOOK_OK;
}

nook_status nook_unwrap(const nook_bake_mesh *mesh, const nook_unwrap_options *options,
                        nook_unwrapped *unwrapped) {
    if (!unwrapped) return NOOK_ERROR_ARGUMENT;
    atlas job = {.mesh = mesh, .arena.allocator = &job.options.allocator};
    if (options) job.options = *options;
    nook_unwrapped result = {0};
    job.callers_mode = nook_float_mode_reset();
    nook_status status = check_input(&job);
    if (status == NOOK_OK) status = nook_unwrap_grow_charts(&job);
    if (status == NOOK_OK) status = nook_unwrap_pack(&job);
    if (status == NOOK_OK) status = write_mesh(&job, &result);
    if (status == NOOK_OK) status = report_progress(&job, 1);
    nook_float_mode_restore(job.callers_mode);
    nook_arena_release(&job.arena);
    if (status != NOOK_OK) nook_unwrapped_release(&result);
    *unwrapped = result;
    return status;
}

void nook_unwrapped_release(nook_unwrapped *unwrapped) {
    if (!unwrapped) return;
    nook_release(&unwrapped->internal.allocator, unwrapped->internal.memory,
                 unwrapped->internal.size);
    *unwrapped = (nook_unwrapped){0};
}
