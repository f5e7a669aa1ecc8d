#include "world_mesh.h"

#include <nook/gpu_mesh.h>
#include <nook/gpu_surface.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct mesh_job {
    nook_crew *crew;
    nook_mesh_options options;
    const nook_chosen_chunk *chosen;
    nook_chunk_mesh *chunks;
    pthread_mutex_t world_lock;
    atomic_size_t quads, faces;
} mesh_job;

void nook_crew_release(nook_crew *crew) {
    nook_pool_destroy(crew->pool);
    for (int i = 0; i < NOOK_MAX_THREADS; i++) {
        nook_mesher_destroy(crew->meshers[i]);
        nook_surfacer_destroy(crew->surfacers[i]);
        nook_triangulator_destroy(crew->triangulators[i]);
    }
}

static nook_status keep_mesh(mesh_job *job, nook_chunk_mesh *chunk, const nook_mesh *mesh) {
    if (!mesh->quad_count && !mesh->shape_count) return NOOK_OK;
    size_t faces = 0;
    const nook_range last = mesh->layers[NOOK_LAYER_COUNT - 1];
    for (size_t i = 0; i < last.first + last.count; i++) {
        const nook_quad quad = nook_quad_unpack(mesh->records[i]);
        faces += (size_t)quad.width * quad.height;
    }
    job->faces += faces;
    job->quads += mesh->quad_count + mesh->shape_count;
    if (job->quads > NOOK_MAX_WORLD_QUADS) return NOOK_ERROR_LIMIT;
    const nook_status status = nook_mesh_copy(mesh, NULL, &chunk->copy);
    if (status == NOOK_OK) chunk->mesh = *chunk->copy;
    return status;
}

// A snapshot takes more memory than most chunks do, so each is taken only when its turn comes.
static nook_status take_snapshot(mesh_job *job, size_t index, nook_snapshot **snapshot) {
    pthread_mutex_lock(&job->world_lock);
    const nook_status status =
        nook_world_snapshot(job->chosen[index].world, job->chosen[index].key.chunk, snapshot);
    pthread_mutex_unlock(&job->world_lock);
    return status;
}

static nook_status mesh_one(void *context, size_t index, int worker) {
    mesh_job *job = context;
    nook_mesher **mesher = &job->crew->meshers[worker];
    if (!*mesher) *mesher = nook_mesher_create(NULL);
    nook_snapshot *snapshot;
    nook_status status = *mesher ? take_snapshot(job, index, &snapshot) : NOOK_ERROR_MEMORY;
    if (status != NOOK_OK) return status;
    const nook_view view = nook_snapshot_view(snapshot);
    nook_mesh mesh;
    nook_mesh_options options = job->options;
    options.seam_sides = job->chosen[index].seam_sides;
    if (job->chosen[index].key.level) options.blocks = NULL; // A level has its own table.
    status = nook_mesh_chunk(*mesher, &view, &options, &mesh);
    nook_snapshot_release(snapshot);
    return status == NOOK_OK ? keep_mesh(job, &job->chunks[index], &mesh) : status;
}

#ifdef NOOK_HAS_OPENGL
// The most quads that so many chunks can have fit the 128 MiB that drivers allow a buffer.
enum { NOOK_GPU_BATCH = 64 };

// Chunks of different levels may have one key, so the GPU knows each by its place in the batch.
static nook_chunk_key gpu_key(size_t index) {
    return (nook_chunk_key){(int32_t)(index % NOOK_GPU_BATCH), 0, 0};
}

// The GPU makes neither seams nor drops, so a chunk that has them is meshed here instead.
static nook_status upload_one(mesh_job *job, nook_gpu_mesher *mesher, size_t index,
                              bool *uploaded) {
    nook_snapshot *snapshot;
    nook_status status = take_snapshot(job, index, &snapshot);
    if (status != NOOK_OK) return status;
    const nook_view view = nook_snapshot_view(snapshot);
    *uploaded = !job->chosen[index].seam_sides && !view.drops.count;
    status = *uploaded ? nook_gpu_upload(mesher, gpu_key(index), &view) : mesh_one(job, index, 0);
    nook_snapshot_release(snapshot);
    return status;
}

static nook_status mesh_batch(mesh_job *job, nook_gpu_mesher *mesher, size_t first, size_t end) {
    nook_status status = NOOK_OK;
    bool uploaded[NOOK_GPU_BATCH] = {false};
    for (size_t i = first; i < end && status == NOOK_OK; i++)
        status = upload_one(job, mesher, i, &uploaded[i - first]);
    for (size_t i = first; i < end && status == NOOK_OK; i++) {
        if (!uploaded[i - first]) continue;
        nook_mesh mesh;
        status = nook_gpu_read_mesh(mesher, gpu_key(i), &mesh);
        if (status == NOOK_OK) status = keep_mesh(job, &job->chunks[i], &mesh);
    }
    for (size_t i = first; i < end && status == NOOK_OK; i++)
        if (uploaded[i - first]) status = nook_gpu_unload(mesher, gpu_key(i));
    return status;
}

static nook_status mesh_on_gpu(mesh_job *job, size_t count) {
    const nook_gpu_mesher_options options = {
        job->options.blocks, job->options.ao, job->options.merge, job->options.lighting,
        .chunk_capacity = count < NOOK_GPU_BATCH ? count + 1 : NOOK_GPU_BATCH};
    nook_gpu_mesher *mesher;
    nook_status status = nook_gpu_mesher_create(job->crew->gpu, &options, &mesher);
    for (size_t first = 0, end; first < count && status == NOOK_OK; first = end) {
        end = count - first < NOOK_GPU_BATCH ? count : first + NOOK_GPU_BATCH;
        status = mesh_batch(job, mesher, first, end);
        nook_pool_report(job->crew->pool, end, count);
    }
    nook_gpu_mesher_destroy(mesher);
    return status;
}
#else // There is no nook::gpu, and no crew ever has one.
#define mesh_on_gpu(job, count) NOOK_ERROR_GL_CONTEXT
#define nook_gpu_surfacer_create(gpu, surfacer) NOOK_ERROR_GL_CONTEXT
#define nook_gpu_surfacer_destroy(surfacer) (void)(surfacer)
#define nook_gpu_mesh_field(surfacer, field, options, mesh) NOOK_ERROR_GL_CONTEXT
#endif

nook_status nook_mesh_world(nook_crew *crew, nook_world *world, nook_detail detail,
                            nook_mesh_options options, nook_world_mesh *meshed) {
    nook_world_detail chosen;
    nook_status status = nook_choose_detail(world, detail, &chosen);
    const size_t count = chosen.count;
    options.format = NOOK_FORMAT_RECORDS;
    mesh_job job = {crew,
                    options,
                    chosen.chunks,
                    calloc(count + 1, sizeof *job.chunks),
                    PTHREAD_MUTEX_INITIALIZER,
                    0,
                    0};
    if (!job.chunks) status = NOOK_ERROR_MEMORY;
    if (status == NOOK_OK) {
        for (size_t i = 0; i < count; i++) job.chunks[i].key = chosen.chunks[i].key;
        status =
            crew->gpu ? mesh_on_gpu(&job, count) : nook_pool_for(crew->pool, count, mesh_one, &job);
    }
    *meshed = (nook_world_mesh){job.chunks, job.chunks ? count : 0, job.faces, job.quads};
    nook_world_detail_release(&chosen);
    return status;
}

void nook_world_mesh_release(nook_world_mesh *meshed) {
    for (size_t i = 0; i < meshed->chunk_count; i++) nook_mesh_destroy(meshed->chunks[i].copy);
    free(meshed->chunks);
    *meshed = (nook_world_mesh){0};
}

const nook_chunk_mesh *nook_world_mesh_find(const nook_world_mesh *meshed, nook_lod_key key) {
    return bsearch(&key, meshed->chunks, meshed->chunk_count, sizeof *meshed->chunks,
                   nook_compare_lod_keys);
}

static int32_t least(int32_t a, int32_t b) { return a < b ? a : b; }
static int32_t most(int32_t a, int32_t b) { return a > b ? a : b; }

static nook_cell least_cell(nook_cell a, nook_cell b) {
    return (nook_cell){least(a.x, b.x), least(a.y, b.y), least(a.z, b.z)};
}

static nook_cell most_cell(nook_cell a, nook_cell b) {
    return (nook_cell){most(a.x, b.x), most(a.y, b.y), most(a.z, b.z)};
}

static nook_cell moved(nook_cell cell, int x, int y, int z) {
    return (nook_cell){cell.x + x, cell.y + y, cell.z + z};
}

// The surface at a corner of a face belongs to the sample before it, which may be in another chunk.
// Adds a part for each of the up to eight chunks, and returns the new end of the list.
static nook_smooth_chunk *list_parts(const nook_chunk_mesh *blocks, nook_smooth_chunk *end) {
    const nook_cell corner = nook_chunk_box(blocks->key.chunk).min;
    const uint8_t *min = blocks->mesh.min, *max = blocks->mesh.max;
    const nook_box samples = {moved(corner, min[0] - 1, min[1] - 1, min[2] - 1),
                              moved(corner, max[0], max[1], max[2])};
    for (int back = 0; back < 8 && blocks->mesh.quad_count; back++) {
        const nook_chunk_key key = {blocks->key.chunk.x - back % 2,
                                    blocks->key.chunk.y - back / 2 % 2,
                                    blocks->key.chunk.z - back / 4};
        const nook_box whole = nook_chunk_box(key);
        const nook_box box = {most_cell(whole.min, samples.min),
                              least_cell(whole.max, samples.max)};
        if (box.min.x < box.max.x && box.min.y < box.max.y && box.min.z < box.max.z)
            *end++ = (nook_smooth_chunk){{key, blocks->key.level}, .box = box};
    }
    return end;
}

// For one level: the parts of chunks that are near faces. Returns their number.
static size_t list_near_faces(const nook_world_mesh *meshed, nook_smooth_chunk *parts) {
    nook_smooth_chunk *end = parts, *last = parts;
    for (size_t i = 0; i < meshed->chunk_count; i++) end = list_parts(&meshed->chunks[i], end);
    qsort(parts, (size_t)(end - parts), sizeof *parts, nook_compare_lod_keys);
    for (const nook_smooth_chunk *part = parts; part < end; part++) {
        if (nook_compare_lod_keys(last, part) != 0) *++last = *part;
        last->box = (nook_box){least_cell(last->box.min, part->box.min),
                               most_cell(last->box.max, part->box.max)};
    }
    return end > parts ? (size_t)(last - parts) + 1 : 0;
}

static nook_lod_key parent_of(nook_lod_key key, int x, int y, int z) {
    return (nook_lod_key){{(key.chunk.x + x) >> 1, (key.chunk.y + y) >> 1, (key.chunk.z + z) >> 1},
                          key.level + 1};
}

// Whether a chunk, or one of those after it that its surface reaches, is loaded.
static bool is_near_blocks(const nook_levels *levels, nook_lod_key key) {
    bool found = false;
    for (int i = 0; i < 8; i++) {
        const nook_chunk_key after = {key.chunk.x + i % 2, key.chunk.y + i / 2 % 2,
                                      key.chunk.z + i / 4};
        found = found || nook_world_chunk_state(nook_levels_world(levels, key.level), after).loaded;
    }
    return found;
}

// For mixed levels: whole chunks, with their seams.
static size_t list_near_blocks(const nook_world_detail *chosen, nook_smooth_chunk *parts) {
    size_t count = 0;
    for (size_t i = 0; i < chosen->count; i++) {
        const nook_lod_key key = chosen->chunks[i].key;
        uint32_t coarser = 0;
        for (int k = 0; k < NOOK_NEIGHBOUR_COUNT; k++) {
            const nook_lod_key parent = parent_of(key, k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1);
            if (bsearch(&parent, chosen->chunks, chosen->count, sizeof *chosen->chunks,
                        nook_compare_lod_keys))
                coarser |= 1u << k;
        }
        if (is_near_blocks(chosen->levels, key) ||
            (coarser && is_near_blocks(chosen->levels, parent_of(key, 0, 0, 0))))
            parts[count++] =
                (nook_smooth_chunk){key, .box = nook_chunk_box(key.chunk), .coarser = coarser};
    }
    return count;
}

// `mixed` is NULL for one level.
static nook_status list_smooth_chunks(const nook_world_mesh *meshed, const nook_world_detail *mixed,
                                      nook_world_surface *surface) {
    nook_smooth_chunk *parts = surface->chunks =
        calloc(2 * (mixed ? mixed->count : 8 * meshed->chunk_count) + 1, sizeof *parts);
    if (!parts) return NOOK_ERROR_MEMORY;
    bool has_glass = false;
    for (size_t i = 0; i < meshed->chunk_count; i++)
        has_glass = has_glass || meshed->chunks[i].mesh.layers[NOOK_LAYER_TRANSLUCENT].count;
    const size_t count = surface->chunk_count =
        mixed ? list_near_blocks(mixed, parts) : list_near_faces(meshed, parts);
    for (size_t i = 0; has_glass && i < count; i++) {
        parts[surface->chunk_count] = parts[i];
        parts[surface->chunk_count++].layer = NOOK_LAYER_TRANSLUCENT;
    }
    return NOOK_OK;
}

typedef struct smooth_job {
    nook_crew *crew;
    const nook_world *world;
    const nook_levels *levels;
    const nook_block_table *blocks;
    nook_surface_options options;
    nook_smooth_chunk *chunks;
    nook_gpu_surfacer *gpu;
    uint16_t *ids[NOOK_MAX_THREADS];
} smooth_job;

static nook_status make_field(smooth_job *job, const nook_smooth_chunk *chunk, int halo, int worker,
                              nook_field *field) {
    const nook_box own = chunk->box;
    const nook_world *world =
        job->levels ? nook_levels_world(job->levels, chunk->key.level) : job->world;
    const nook_block_field_options options = {job->blocks, 1u << chunk->layer, halo};
    const int reach = halo + NOOK_BLOCK_FIELD_REACH;
    const size_t side = NOOK_CHUNK_SIZE + 2 * (NOOK_MAX_AO_RANGE + 1 + NOOK_BLOCK_FIELD_REACH);
    if (!job->ids[worker]) job->ids[worker] = malloc(side * side * side * sizeof(uint16_t));
    nook_surfacer **surfacer = &job->crew->surfacers[worker];
    if (!*surfacer) *surfacer = nook_surfacer_create(NULL);
    if (!job->ids[worker] || !*surfacer) return NOOK_ERROR_MEMORY;

    const nook_box box = {moved(own.min, -reach, -reach, -reach),
                          moved(own.max, reach, reach, reach)};
    const ptrdiff_t row = box.max.x - box.min.x, slice = row * (box.max.y - box.min.y);
    const nook_view view = {
        .ids = job->ids[worker] + reach * (1 + row + slice),
        .id_bytes = 2,
        .size = {own.max.x - own.min.x, own.max.y - own.min.y, own.max.z - own.min.z},
        .stride = {2, 2 * row, 2 * slice},
        .halo = reach};
    const nook_status status = nook_world_read(world, box, job->ids[worker]);
    return status == NOOK_OK ? nook_field_from_blocks(*surfacer, &view, &options, field) : status;
}

static nook_status keep_surface(nook_smooth_chunk *chunk, const nook_surface_mesh *mesh) {
    const size_t vertex_bytes = mesh->vertex_count * sizeof *mesh->vertices;
    const size_t index_bytes = 3 * mesh->triangle_count * sizeof *mesh->indices;
    char *memory = chunk->memory = malloc(vertex_bytes + index_bytes);
    if (!memory) return NOOK_ERROR_MEMORY;
    chunk->mesh = (nook_surface_mesh){
        memcpy(memory, mesh->vertices, vertex_bytes), mesh->vertex_count,
        memcpy(memory + vertex_bytes, mesh->indices, index_bytes), mesh->triangle_count, NULL};
    return NOOK_OK;
}

static nook_status smooth_one(void *context, size_t index, int worker) {
    smooth_job *job = context;
    nook_smooth_chunk *chunk = &job->chunks[index];
    nook_field field, coarse;
    nook_surface_mesh mesh = {0};
    nook_surface_options options = job->options;
    options.no_ao = options.no_ao || chunk->layer == NOOK_LAYER_TRANSLUCENT; // Glass casts none.
    nook_status status = make_field(job, chunk, nook_surface_halo(&options), worker, &field);
    if (status == NOOK_OK && chunk->coarser) {
        const nook_cell min = {chunk->box.min.x / 2, chunk->box.min.y / 2, chunk->box.min.z / 2};
        const int half = NOOK_CHUNK_SIZE / 2;
        const nook_smooth_chunk octant = {parent_of(chunk->key, 0, 0, 0), chunk->layer,
                                          .box = {min, moved(min, half, half, half)}};
        status = make_field(job, &octant, field.halo, worker, &coarse);
        field.coarser = chunk->coarser, field.coarse = &coarse;
    }
    if (status != NOOK_OK) return status;
    status = job->gpu ? nook_gpu_mesh_field(job->gpu, &field, &options, &mesh)
                      : nook_mesh_field(job->crew->surfacers[worker], &field, &options, &mesh);
    return mesh.triangle_count ? keep_surface(chunk, &mesh) : status;
}

// The GPU's context belongs to this thread.
static nook_status smooth_on_gpu(smooth_job *job, size_t count) {
    nook_status status = nook_gpu_surfacer_create(job->crew->gpu, &job->gpu);
    for (size_t i = 0; i < count && status == NOOK_OK; i++) status = smooth_one(job, i, 0);
    nook_gpu_surfacer_destroy(job->gpu);
    return status;
}

nook_status nook_smooth_world(nook_crew *crew, nook_world *world, nook_detail detail,
                              const nook_block_table *blocks, const nook_world_mesh *meshed,
                              nook_surface_options options, nook_world_surface *surface) {
    *surface = (nook_world_surface){.offset = (float)(1 << detail.level) / 2};
    nook_world_detail chosen;
    detail.smooth = true;
    nook_status status = nook_choose_detail(world, detail, &chosen);
    if (status == NOOK_OK)
        status = list_smooth_chunks(meshed, detail.radius > 0 && chosen.levels ? &chosen : NULL,
                                    surface);
    smooth_job job = {crew, world, chosen.levels, blocks, options, .chunks = surface->chunks};
    const size_t count = surface->chunk_count;
    if (status == NOOK_OK)
        status = crew->gpu ? smooth_on_gpu(&job, count)
                           : nook_pool_for(crew->pool, count, smooth_one, &job);
    for (int i = 0; i < NOOK_MAX_THREADS; i++) free(job.ids[i]);
    nook_world_detail_release(&chosen);
    surface->chunk_count = 0;
    for (size_t i = 0; i < count; i++) {
        surface->vertices += job.chunks[i].mesh.vertex_count;
        surface->triangles += job.chunks[i].mesh.triangle_count;
        if (job.chunks[i].memory) job.chunks[surface->chunk_count++] = job.chunks[i];
    }
    return status;
}

void nook_world_surface_release(nook_world_surface *surface) {
    for (size_t i = 0; i < surface->chunk_count; i++) free(surface->chunks[i].memory);
    free(surface->chunks);
    *surface = (nook_world_surface){0};
}
