// Making room for the GPU mesher's quads, running its shaders, and reading the results back.
#include <string.h>

#include "mesher.h"

// What reads or overwrites the shaders' output: the next dispatch, a draw, or a transfer.
static const GLbitfield output_uses = GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                                      GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT |
                                      GL_TEXTURE_FETCH_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT;

// At most NOOK_GPU_MAX_QUADS, since no buffer is over 2 GiB.
static size_t most_quads(const nook_gpu *gpu) { return gpu->max_buffer_size / sizeof(uint64_t); }

static nook_status size_buffers(const nook_gpu_mesher *mesher, size_t capacity, GLuint *buffers) {
    nook_status status = NOOK_OK;
    for (int i = 0; i < NOOK_QUAD_BUFFERS && status == NOOK_OK; i++)
        if (quad_size(mesher, i))
            status = nook_gpu_size_buffer(mesher->gpu, capacity * quad_size(mesher, i), NULL,
                                          &buffers[i]);
    return status;
}

nook_status nook_gpu_size_quad_buffers(nook_gpu_mesher *mesher, size_t capacity) {
    if (capacity > most_quads(mesher->gpu))
        return nook_gpu_fail(mesher->gpu, NOOK_ERROR_LIMIT, "%zu quads, where the most is %zu",
                             capacity, most_quads(mesher->gpu));
    // Resizing a buffer loses its quads even if it fails, so a trial finds out first.
    GLuint trial[NOOK_QUAD_BUFFERS] = {0};
    nook_status status = size_buffers(mesher, capacity, trial);
    mesher->gpu->gl.DeleteBuffers(NOOK_QUAD_BUFFERS, trial);
    if (status != NOOK_OK) return status;
    status = size_buffers(mesher, capacity, &mesher->buffers[NOOK_RECORD_BUFFER]);
    mesher->control->quad_capacity = status == NOOK_OK ? (uint32_t)capacity : 0;
    mesher->all_due = true;
    return status;
}

// A quarter to spare makes repacking rare, and doubling makes growth rare.
static nook_status grow(nook_gpu_mesher *mesher) {
    const uint64_t faces = mesher->face_bound, most = most_quads(mesher->gpu);
    const uint32_t capacity = mesher->control->quad_capacity;
    if (faces + faces / 4 <= capacity || capacity == most) return NOOK_OK;
    return nook_gpu_size_quad_buffers(mesher, (size_t)(2 * faces < most ? 2 * faces : most));
}

static void send_work(nook_gpu_mesher *mesher, bool all) {
    const index_span stale = mesher->stale_slots;
    const size_t slot_size = sizeof *mesher->slots;
    nook_gpu_write_buffer(
        mesher->gpu, mesher->buffers[NOOK_SLOT_BUFFER], (size_t)stale.begin * slot_size,
        (size_t)(stale.end - stale.begin) * slot_size, &mesher->slots[stale.begin]);

    nook_mesh_control *control = mesher->control;
    control->repacking = all;
    control->slot_count = (uint32_t)mesher->map.count;
    // Only the GPU knows how many quads are taken. Starting afresh sets that to 0.
    const size_t kept = all ? 0 : sizeof control->quads_taken;
    const size_t end = sizeof *control + (all ? 0 : mesher->job_count * sizeof *control->jobs);
    nook_gpu_write_buffer(mesher->gpu, mesher->buffers[NOOK_CONTROL_BUFFER], kept, end - kept,
                          (const char *)control + kept);
}

static void bind_objects(nook_gpu_mesher *mesher) {
    for (GLuint i = 0; i < NOOK_MESH_BUFFERS; i++)
        mesher->gpu->gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, i, mesher->buffers[i]);
    for (GLuint i = 0; i < NOOK_MESH_TEXTURES; i++)
        nook_gpu_bind_texture(mesher->gpu, NOOK_MESH_BUFFERS + i, GL_TEXTURE_3D,
                              mesher->textures[i]);
}

static void run(const nook_gl_table *gl, GLuint program, GLuint groups) {
    gl->UseProgram(program);
    gl->DispatchCompute(groups, 1, 1);
    gl->MemoryBarrier(output_uses);
}

// If the quad buffers ran out, the GPU meshes every chunk again to close the gaps. Otherwise the
// indirect dispatch is empty.
static void repack_if_full(const nook_gpu_mesher *mesher) {
    const nook_gl_table *gl = &mesher->gpu->gl;
    run(gl, mesher->gpu->repack_program, 1);
    gl->UseProgram(mesher->program);
    gl->BindBuffer(GL_DISPATCH_INDIRECT_BUFFER, mesher->buffers[NOOK_CONTROL_BUFFER]);
    gl->DispatchComputeIndirect(offsetof(nook_mesh_control, repack_groups));
    gl->MemoryBarrier(output_uses);
}

// Meshes what is due, without asking whether it fits.
static nook_status dispatch(nook_gpu_mesher *mesher) {
    nook_status status = mesher ? nook_gpu_begin(mesher->gpu) : NOOK_ERROR_ARGUMENT;
    if (status == NOOK_OK) status = grow(mesher);
    if (status != NOOK_OK) return status;
    const bool all = mesher->all_due;
    const GLuint groups = all ? (GLuint)mesher->map.count : mesher->job_count;
    if (!groups) return NOOK_OK;
    send_work(mesher, all);
    bind_objects(mesher);
    run(&mesher->gpu->gl, mesher->program, groups);
    if (!all) repack_if_full(mesher);
    status = nook_gpu_check(mesher->gpu);
    mesher->all_due = status != NOOK_OK;
    if (status != NOOK_OK) return status;
    while (mesher->job_count)
        mesher->states[mesher->control->jobs[--mesher->job_count]].queued = false;
    mesher->stale_slots = (index_span){0, 0};
    return NOOK_OK;
}

nook_status nook_gpu_mesh(nook_gpu_mesher *mesher) {
    if (!mesher) return NOOK_ERROR_ARGUMENT;
    const nook_status status = dispatch(mesher);
    if (status != NOOK_OK || mesher->face_bound <= mesher->control->quad_capacity) return status;
    // The buffers are as large as this GPU allows, so only it can tell whether the quads fit.
    return nook_gpu_finish(mesher, &(size_t){0});
}

nook_status nook_gpu_mesh_all(nook_gpu_mesher *mesher) {
    if (mesher) mesher->all_due = true;
    return nook_gpu_mesh(mesher);
}

nook_status nook_gpu_reserve(nook_gpu_mesher *mesher, size_t quad_capacity) {
    nook_status status = mesher ? nook_gpu_begin(mesher->gpu) : NOOK_ERROR_ARGUMENT;
    if (status == NOOK_OK)
        status =
            quad_capacity ? nook_gpu_size_quad_buffers(mesher, quad_capacity) : NOOK_ERROR_VALUE;
    return status == NOOK_OK ? nook_gpu_mesh(mesher) : status;
}

static void read_results(nook_gpu_mesher *mesher, int first, int count,
                         nook_chunk_result *results) {
    memset(results, 0, (size_t)count * sizeof *results); // A GL error leaves them unwritten.
    nook_gpu_read_buffer(mesher->gpu, mesher->buffers[NOOK_RESULT_BUFFER],
                         (size_t)first * sizeof *results, (size_t)count * sizeof *results, results);
}

// Sets a mesh's ranges and count.
static void count_quads(const nook_chunk_result *result, nook_mesh *mesh) {
    uint32_t next = 0;
    for (int layer = 0; layer < NOOK_LAYER_COUNT; layer++) {
        const uint32_t first = next;
        for (int face = 0; face < NOOK_FACE_COUNT; face++) {
            mesh->faces[layer][face] = (nook_range){next, result->quad_counts[layer][face]};
            next += result->quad_counts[layer][face];
        }
        mesh->layers[layer] = (nook_range){first, next - first};
    }
    mesh->quad_count = next;
}

nook_status nook_gpu_finish(nook_gpu_mesher *mesher, size_t *quad_count) {
    if (quad_count) *quad_count = 0;
    nook_status status = quad_count ? dispatch(mesher) : NOOK_ERROR_ARGUMENT;
    if (status != NOOK_OK) return status;
    enum { batch = 256 };
    uint64_t total = 0;
    for (int first = 0; first < mesher->map.count; first += batch) {
        nook_chunk_result results[batch];
        const int count = mesher->map.count - first < batch ? mesher->map.count - first : batch;
        read_results(mesher, first, count, results);
        for (int i = 0; i < count; i++) {
            nook_mesh mesh;
            count_quads(&results[i], &mesh);
            total += mesh.quad_count;
        }
    }
    status = nook_gpu_check(mesher->gpu);
    if (status != NOOK_OK) return status;
    *quad_count = total < SIZE_MAX ? (size_t)total : SIZE_MAX;
    if (total <= mesher->control->quad_capacity) return NOOK_OK;
    return nook_gpu_fail(mesher->gpu, NOOK_ERROR_BUFFER_SIZE, "%zu quads, with room for %zu",
                         *quad_count, (size_t)mesher->control->quad_capacity);
}

static nook_status read_quads(nook_gpu_mesher *mesher, size_t first, nook_mesh *mesh) {
    size_t size = 0;
    for (int i = 0; i < NOOK_QUAD_BUFFERS; i++) size += quad_size(mesher, i);
    char *next =
        nook_list_reserve(&mesher->gpu->allocator, &mesher->read_back, mesh->quad_count, size);
    if (!next) return NOOK_ERROR_MEMORY;
    const void *arrays[NOOK_QUAD_BUFFERS] = {NULL};
    for (int i = 0; i < NOOK_QUAD_BUFFERS; i++) {
        const size_t each = quad_size(mesher, i);
        if (!each) continue;
        nook_gpu_read_buffer(mesher->gpu, mesher->buffers[NOOK_RECORD_BUFFER + i], first * each,
                             mesh->quad_count * each, next);
        arrays[i] = next;
        next += mesh->quad_count * each;
    }
    mesh->records = arrays[0];
    mesh->light = arrays[1];
    mesh->soft_ao = arrays[2];
    mesh->output_size = mesh->quad_count * quad_size(mesher, 0);
    mesh->light_output_size = mesh->quad_count * quad_size(mesher, 1);
    return nook_gpu_check(mesher->gpu);
}

static void find_bounds(nook_mesh *mesh) {
    memset(mesh->min, NOOK_CHUNK_SIZE, sizeof mesh->min);
    for (size_t i = 0; i < mesh->quad_count; i++) {
        const nook_quad quad = nook_quad_unpack(mesh->records[i]);
        const int extent[3] = {0, quad.width, quad.height}; // From the normal's axis on.
        for (int step = 0; step < 3; step++) {
            const int axis = (quad.face / 2 + step) % 3, end = quad.position[axis] + extent[step];
            if (quad.position[axis] < mesh->min[axis]) mesh->min[axis] = quad.position[axis];
            if (end > mesh->max[axis]) mesh->max[axis] = (uint8_t)end;
        }
    }
}

nook_status nook_gpu_read_mesh(nook_gpu_mesher *mesher, nook_chunk_key key, nook_mesh *mesh) {
    if (!mesh) return NOOK_ERROR_ARGUMENT;
    *mesh = (nook_mesh){0};
    nook_status status = dispatch(mesher);
    const int slot = nook_gpu_slot(mesher, key);
    if (status != NOOK_OK || slot == NOOK_NO_SLOT) return status;

    nook_chunk_result result;
    read_results(mesher, slot, 1, &result);
    nook_mesh read = {0};
    count_quads(&result, &read);
    status = nook_gpu_check(mesher->gpu);
    if (status != NOOK_OK || !read.quad_count) return status;
    if (result.first == UINT32_MAX) return NOOK_ERROR_BUFFER_SIZE;
    status = read_quads(mesher, result.first, &read);
    if (status != NOOK_OK) return status;
    find_bounds(&read);
    *mesh = read;
    return NOOK_OK;
}
