// The GPU as the baker's device: samples go up, each sweep of maps adds to their sums, and the sums
// come back for the CPU to finish.
#include <float.h>
#include <nook/gpu_bake.h>
#include <string.h>

#include "bake_maps.h"

static const char *const gather_source[] = {
#include "bake_gather.comp.inc"
    , NULL};

// A batch is cut into pieces of 12 MiB: OpenGL promises only 16 to a storage block.
enum { NOOK_PIECE_BLOCKS = 1 << 14, NOOK_MAX_PIECES = NOOK_BATCH_BLOCKS / NOOK_PIECE_BLOCKS };

enum { NOOK_GROUP_SAMPLES = 64 }; // As in the shader.

typedef struct gpu_baker {
    nook_gpu *gpu;
    bool started;
    gpu_depth_maps maps;
    GLuint program, views;
} gpu_baker;

typedef struct sample_piece {
    GLuint buffer;
    sample_block *blocks;
    size_t count;
} sample_piece;

// The shader's views are ours without their sizes.
static nook_status upload_views(gpu_baker *baker, const depth_pass *pass) {
    const size_t size = offsetof(bake_view, width), count = pass->sky->view_count;
    char *views = nook_bake_allocate(pass->job, count, size);
    if (!views) return NOOK_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++) memcpy(views + i * size, &pass->sky->views[i], size);
    return nook_gpu_create_buffer(baker->gpu, count * size, views, &baker->views);
}

static nook_status start(gpu_baker *baker, const depth_pass *pass) {
    baker->started = true;
    nook_status status = nook_gpu_maps_create(baker->gpu, pass, &baker->maps);
    if (status == NOOK_OK) status = upload_views(baker, pass);
    if (status == NOOK_OK)
        status = nook_gpu_compute_program(baker->gpu, gather_source, &baker->program);
    if (status != NOOK_OK) return status;
    const nook_gl *gl = &baker->gpu->gl;
    const bake_sky *sky = pass->sky;
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, baker->views);
    gl->UseProgram(baker->program);
    gl->Uniform4f(1, sky->up[0], sky->up[1], sky->up[2], sky->bias);
    gl->Uniform1f(2, sky->reach < FLT_MAX ? (float)sky->depth_reach : -1);
    return NOOK_OK;
}

static nook_status sweep_all(const gpu_baker *baker, const depth_pass *pass,
                             const sample_piece *pieces, size_t piece_count) {
    const nook_gl *gl = &baker->gpu->gl;
    const size_t views = pass->sky->view_count;
    for (size_t first = 0; first < views; first += NOOK_GPU_SWEEP_VIEWS) {
        const nook_status status = nook_bake_advance(pass->job, first, views);
        if (status != NOOK_OK) return status;
        const size_t count = at_most(views - first, NOOK_GPU_SWEEP_VIEWS);
        nook_gpu_maps_draw(baker->gpu, pass, &baker->maps, first, count);
        gl->UseProgram(baker->program);
        gl->Uniform2i(0, (GLint)first, (GLint)count);
        for (const sample_piece *piece = pieces; piece < pieces + piece_count; piece++) {
            gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, piece->buffer);
            gl->DispatchCompute((GLuint)divide_up(piece->count * NOOK_BLOCK, NOOK_GROUP_SAMPLES), 1,
                                1);
        }
        gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    }
    return NOOK_OK;
}

static nook_status gather(void *user, const depth_pass *pass) {
    gpu_baker *baker = user;
    nook_gpu *gpu = baker->gpu;
    sample_block *blocks = pass->blocks;
    const size_t count = pass->block_count;
    nook_status status = baker->started ? NOOK_OK : start(baker, pass);
    sample_piece pieces[NOOK_MAX_PIECES];
    size_t made = 0;
    for (size_t done = 0; done < count && status == NOOK_OK; done += NOOK_PIECE_BLOCKS) {
        sample_piece *piece = &pieces[made++];
        *piece = (sample_piece){0, blocks + done, at_most(count - done, NOOK_PIECE_BLOCKS)};
        status = nook_gpu_create_buffer(gpu, piece->count * sizeof *blocks, piece->blocks,
                                        &piece->buffer);
    }
    if (status == NOOK_OK) status = sweep_all(baker, pass, pieces, made);
    for (const sample_piece *piece = pieces; piece < pieces + made; piece++) {
        if (status == NOOK_OK)
            nook_gpu_read_buffer(gpu, piece->buffer, 0, piece->count * sizeof *blocks,
                                 piece->blocks);
        gpu->gl.DeleteBuffers(1, &piece->buffer);
    }
    return status == NOOK_OK ? nook_gpu_check(gpu) : status;
}

static nook_status bake(nook_gpu *gpu, const bake_targets *targets, const nook_bake_mesh *mesh,
                        const nook_bake_options *options, void *values, size_t size,
                        nook_bake_report *report) {
    if (report) *report = (nook_bake_report){0};
    nook_status status = gpu ? nook_gpu_begin(gpu) : NOOK_ERROR_ARGUMENT;
    if (status != NOOK_OK) return status;
    gpu_baker baker = {.gpu = gpu};
    status =
        nook_bake_run(targets, (bake_device){gather, &baker}, mesh, options, values, size, report);
    if (!baker.started) return status;
    gpu->gl.UseProgram(0);
    gpu->gl.DeleteProgram(baker.program);
    gpu->gl.DeleteBuffers(1, &baker.views);
    nook_gpu_maps_release(gpu, &baker.maps);
    return status;
}

nook_status nook_gpu_bake_map(nook_gpu *gpu, const nook_bake_mesh *mesh,
                              const nook_bake_options *options, void *values, size_t size,
                              nook_bake_report *report) {
    return bake(gpu, &nook_bake_texel_targets, mesh, options, values, size, report);
}

nook_status nook_gpu_bake_vertices(nook_gpu *gpu, const nook_bake_mesh *mesh,
                                   const nook_bake_options *options, void *values, size_t size,
                                   nook_bake_report *report) {
    return bake(gpu, &nook_bake_vertex_targets, mesh, options, values, size, report);
}
