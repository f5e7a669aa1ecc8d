// Running the GPU mesher's shaders.
#include "mesher.h"

// What reads or overwrites the shaders' output: the next dispatch, a draw, or a transfer.
static const GLbitfield output_uses = GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                                      GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT |
                                      GL_TEXTURE_FETCH_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT;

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

static void run(const nook_gl *gl, GLuint program, GLuint groups) {
    gl->UseProgram(program);
    gl->DispatchCompute(groups, 1, 1);
    gl->MemoryBarrier(output_uses);
}

// The last dispatch has no groups unless the quad buffers ran out.
static void repack_if_full(const nook_gpu_mesher *mesher) {
    const nook_gl *gl = &mesher->gpu->gl;
    run(gl, mesher->gpu->repack_program, 1);
    gl->UseProgram(mesher->program);
    gl->BindBuffer(GL_DISPATCH_INDIRECT_BUFFER, mesher->buffers[NOOK_CONTROL_BUFFER]);
    gl->DispatchComputeIndirect(offsetof(nook_mesh_control, repack_groups));
    gl->MemoryBarrier(output_uses);
}

static nook_status mesh(nook_gpu_mesher *mesher, bool all) {
    if (!mesher) return NOOK_ERROR_ARGUMENT;
    nook_status status = nook_gpu_begin(mesher->gpu);
    all |= mesher->all_due;
    const GLuint groups = all ? (GLuint)mesher->map.count : mesher->job_count;
    if (status != NOOK_OK || !groups) return status;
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

nook_status nook_gpu_mesh(nook_gpu_mesher *mesher) { return mesh(mesher, false); }

nook_status nook_gpu_mesh_all(nook_gpu_mesher *mesher) { return mesh(mesher, true); }
