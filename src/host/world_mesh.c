#include "world_mesh.h"

#include <nook/gpu_mesh.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "keep.h"

typedef struct mesh_job {
    nook_crew *crew;
    nook_mesh_options options;
    nook_world *world;
    nook_chunk_mesh *chunks;
    pthread_mutex_t world_lock;
    atomic_size_t quads;
} mesh_job;

void nook_crew_release(nook_crew *crew) {
    nook_pool_destroy(crew->pool);
    for (int i = 0; i < NOOK_MAX_THREADS; i++) {
        nook_mesher_destroy(crew->meshers[i]);
        nook_triangulator_destroy(crew->triangulators[i]);
    }
}

// Returns the bytes that the arrays of `from` take. Unless `memory` is NULL, copies them there.
static size_t move_arrays(nook_mesh *to, const nook_mesh *from, char *memory) {
    const size_t count = from->quad_count;
    const nook_atlas atlas = from->atlas;
    const size_t texels = (size_t)atlas.width * (size_t)atlas.height * (size_t)atlas.channels;
    const size_t words = NOOK_VOLUME_WIDTH * (size_t)from->volume.height;
    size_t used = 0;
    to->records = keep_array(memory, &used, from->records, count * sizeof *from->records);
    to->light = keep_array(memory, &used, from->light, 4 * count * sizeof *from->light);
    to->soft_ao = keep_array(memory, &used, from->soft_ao, 4 * count);
    to->volume.words = keep_array(memory, &used, from->volume.words, words * sizeof(uint32_t));
    to->atlas.places = keep_array(memory, &used, atlas.places, count * sizeof *atlas.places);
    to->atlas.texels = keep_array(memory, &used, atlas.texels, texels);
    return used;
}

nook_status nook_keep_mesh(nook_chunk_mesh *chunk) {
    nook_mesh *mesh = &chunk->mesh;
    mesh->models = NULL;
    mesh->model_count = 0;
    if (mesh->quad_count == 0) return NOOK_OK;
    chunk->memory = malloc(move_arrays(&(nook_mesh){0}, mesh, NULL) + 1);
    if (!chunk->memory) return NOOK_ERROR_MEMORY;
    move_arrays(mesh, mesh, chunk->memory);

    size_t faces = 0;
    for (size_t i = 0; i < mesh->quad_count; i++) {
        const nook_quad quad = nook_quad_unpack(mesh->records[i]);
        faces += (size_t)quad.width * quad.height;
    }
    chunk->faces = faces;
    return NOOK_OK;
}

static nook_status keep_one(mesh_job *job, nook_chunk_mesh *chunk) {
    job->quads += chunk->mesh.quad_count;
    return job->quads > NOOK_MAX_WORLD_QUADS ? NOOK_ERROR_LIMIT : nook_keep_mesh(chunk);
}

// A snapshot takes more memory than most chunks do, so each is taken only when its turn comes.
static nook_status take_snapshot(mesh_job *job, size_t index, nook_snapshot **snapshot) {
    pthread_mutex_lock(&job->world_lock);
    const nook_status status = nook_world_snapshot(job->world, job->chunks[index].key, snapshot);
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
    nook_chunk_mesh *chunk = &job->chunks[index];
    status = nook_mesh_chunk(*mesher, &view, &job->options, &chunk->mesh);
    nook_snapshot_release(snapshot);
    return status == NOOK_OK ? keep_one(job, chunk) : status;
}

#ifdef NOOK_HAS_OPENGL
// The most quads that so many chunks can have fit the 128 MiB that drivers allow a buffer.
enum { NOOK_GPU_BATCH = 64 };

static nook_status upload_one(mesh_job *job, nook_gpu_mesher *mesher, size_t index) {
    nook_snapshot *snapshot;
    nook_status status = take_snapshot(job, index, &snapshot);
    if (status != NOOK_OK) return status;
    const nook_view view = nook_snapshot_view(snapshot);
    status = nook_gpu_upload(mesher, job->chunks[index].key, &view);
    nook_snapshot_release(snapshot);
    return status;
}

static nook_status mesh_batch(mesh_job *job, nook_gpu_mesher *mesher, size_t first, size_t end) {
    nook_status status = NOOK_OK;
    for (size_t i = first; i < end && status == NOOK_OK; i++) status = upload_one(job, mesher, i);
    for (size_t i = first; i < end && status == NOOK_OK; i++) {
        status = nook_gpu_read_mesh(mesher, job->chunks[i].key, &job->chunks[i].mesh);
        if (status == NOOK_OK) status = keep_one(job, &job->chunks[i]);
    }
    for (size_t i = first; i < end && status == NOOK_OK; i++)
        status = nook_gpu_unload(mesher, job->chunks[i].key);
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
#else
#define mesh_on_gpu(job, count) NOOK_ERROR_GL_CONTEXT
#endif

int nook_compare_keys(const void *left, const void *right) {
    const nook_chunk_key *a = left, *b = right;
    return a->z != b->z ? a->z - b->z : a->y != b->y ? a->y - b->y : a->x - b->x;
}

nook_status nook_mesh_world(nook_crew *crew, nook_world *world, nook_mesh_options options,
                            nook_world_mesh *meshed) {
    const size_t count = nook_world_list_chunks(world, NULL, 0);
    nook_chunk_key *keys = calloc(count + 1, sizeof *keys);
    options.format = NOOK_FORMAT_RECORDS;
    mesh_job job = {
        crew, options, world, calloc(count + 1, sizeof *job.chunks), PTHREAD_MUTEX_INITIALIZER, 0};
    *meshed = (nook_world_mesh){.chunks = job.chunks, .chunk_count = job.chunks ? count : 0};
    nook_status status = NOOK_ERROR_MEMORY;
    if (keys && job.chunks) {
        nook_world_list_chunks(world, keys, count);
        qsort(keys, count, sizeof *keys, nook_compare_keys);
        for (size_t i = 0; i < count; i++) job.chunks[i].key = keys[i];
        status =
            crew->gpu ? mesh_on_gpu(&job, count) : nook_pool_for(crew->pool, count, mesh_one, &job);
    }
    for (size_t i = 0; job.chunks && i < count; i++) {
        meshed->faces += job.chunks[i].faces;
        meshed->quads += job.chunks[i].mesh.quad_count;
    }
    free(keys);
    return status;
}

void nook_world_mesh_release(nook_world_mesh *meshed) {
    for (size_t i = 0; i < meshed->chunk_count; i++) free(meshed->chunks[i].memory);
    free(meshed->chunks);
    *meshed = (nook_world_mesh){0};
}

const nook_chunk_mesh *nook_world_mesh_find(const nook_world_mesh *meshed, nook_chunk_key key) {
    return bsearch(&key, meshed->chunks, meshed->chunk_count, sizeof *meshed->chunks,
                   nook_compare_keys);
}
