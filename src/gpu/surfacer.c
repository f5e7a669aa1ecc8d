// Surface Nets from the caller's texture into the caller's buffers.
#include "surfacer.h"

#include <string.h>

#include "../base/memory.h"

// Threads enough for an ordinary chunk's vertices in one round.
enum { SHADING_GROUPS = 64 };

static const char nets_source[] =
#include "surface_nets.comp.inc"
    ;
static const char shade_source[] =
#include "surface_shade.comp.inc"
    ;

static nook_status create_objects(nook_gpu_surfacer *surfacer) {
    nook_gpu *gpu = surfacer->gpu;
    const size_t largest_job =
        sizeof(surface_job) + NOOK_GPU_MAX_FIELD_CHUNKS * sizeof(field_chunk);
    nook_status status =
        nook_gpu_compute_program(gpu, (const char *[]){nets_source, NULL}, &surfacer->nets_program);
    if (status == NOOK_OK)
        status = nook_gpu_compute_program(gpu, (const char *[]){shade_source, NULL},
                                          &surfacer->shade_program);
    if (status == NOOK_OK)
        status = nook_gpu_size_buffer(gpu, largest_job, NULL, &surfacer->job_buffer);
    if (status != NOOK_OK) return status;
    // With GL's default filters, a texture that has no mipmaps would read as zeros.
    gpu->gl.GenSamplers(1, &surfacer->sampler);
    gpu->gl.SamplerParameteri(surfacer->sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gpu->gl.SamplerParameteri(surfacer->sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return nook_gpu_check(gpu);
}

nook_status nook_gpu_surfacer_create(nook_gpu *gpu, nook_gpu_surfacer **surfacer) {
    if (surfacer) *surfacer = NULL;
    if (!gpu || !surfacer) return NOOK_ERROR_ARGUMENT;
    nook_status status = nook_gpu_begin(gpu);
    if (status != NOOK_OK) return status;
    nook_gpu_surfacer *made = nook_allocate(&gpu->allocator, sizeof *made);
    if (!made) return NOOK_ERROR_MEMORY;
    *made = (nook_gpu_surfacer){.gpu = gpu};
    status = create_objects(made);
    if (status == NOOK_OK)
        *surfacer = made;
    else
        nook_gpu_surfacer_destroy(made);
    return status;
}

void nook_gpu_surfacer_destroy(nook_gpu_surfacer *surfacer) {
    if (!surfacer) return;
    const nook_gl_table *gl = &surfacer->gpu->gl;
    const nook_allocator *allocator = &surfacer->gpu->allocator;
    round_trip *trip = &surfacer->trip;
    gl->DeleteProgram(surfacer->nets_program);
    gl->DeleteProgram(surfacer->shade_program);
    gl->DeleteSamplers(1, &surfacer->sampler);
    gl->DeleteTextures(2, (GLuint[]){trip->samples, trip->materials});
    gl->DeleteBuffers(4, (GLuint[]){surfacer->job_buffer, trip->buffers.vertices,
                                    trip->buffers.indices, trip->buffers.commands});
    nook_list_release(allocator, &surfacer->job);
    nook_list_release(allocator, &trip->texels);
    nook_list_release(allocator, &trip->mesh);
    nook_release(allocator, surfacer, sizeof *surfacer);
}

typedef struct texture_facts {
    GLint format, size[3];
} texture_facts;

static texture_facts bind_texture(const nook_gpu_surfacer *surfacer, GLuint unit, GLuint texture) {
    const nook_gl_table *gl = &surfacer->gpu->gl;
    nook_gpu_bind_texture(surfacer->gpu, unit, GL_TEXTURE_3D, texture);
    gl->BindSampler(unit, surfacer->sampler);
    texture_facts facts = {0};
    gl->GetTexLevelParameteriv(GL_TEXTURE_3D, 0, GL_TEXTURE_INTERNAL_FORMAT, &facts.format);
    gl->GetTexLevelParameteriv(GL_TEXTURE_3D, 0, GL_TEXTURE_WIDTH, &facts.size[0]);
    gl->GetTexLevelParameteriv(GL_TEXTURE_3D, 0, GL_TEXTURE_HEIGHT, &facts.size[1]);
    gl->GetTexLevelParameteriv(GL_TEXTURE_3D, 0, GL_TEXTURE_DEPTH, &facts.size[2]);
    return facts;
}

// Also checks them, and gives the size of the textures.
static nook_status bind_objects(const nook_gpu_surfacer *surfacer, const nook_gpu_field *field,
                                const nook_gpu_surface_buffers *buffers, GLint size[3]) {
    nook_gpu *gpu = surfacer->gpu;
    const GLuint blocks[] = {surfacer->job_buffer, buffers->vertices, buffers->indices,
                             buffers->commands};
    for (GLuint i = 0; i < sizeof blocks / sizeof *blocks; i++)
        gpu->gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, i, blocks[i]);
    const texture_facts samples = bind_texture(surfacer, NOOK_SAMPLE_UNIT, field->samples);
    const texture_facts materials = bind_texture(surfacer, NOOK_MATERIAL_UNIT, field->materials);
    memcpy(size, samples.size, sizeof samples.size);
    // After a bad name, the shaders would write to whatever was bound before.
    const nook_status status = nook_gpu_check(gpu);
    if (status != NOOK_OK) return status;
    if (samples.format != GL_R32F && samples.format != GL_R16F && samples.format != GL_R16_SNORM &&
        samples.format != GL_R8_SNORM)
        return nook_gpu_fail(gpu, NOOK_ERROR_VALUE,
                             "samples must be R32F, R16F, R16_SNORM or R8_SNORM");
    if (field->materials && ((materials.format != GL_R8UI && materials.format != GL_R16UI) ||
                             memcmp(materials.size, samples.size, sizeof samples.size) != 0))
        return nook_gpu_fail(gpu, NOOK_ERROR_VALUE,
                             "materials must be R8UI or R16UI, and as many as the samples");
    return NOOK_OK;
}

static void describe_cones(const nook_surface_options *options, surface_job *job) {
    const nook_cones cones = nook_surface_cones(options);
    job->cone_count = cones.count;
    job->cone_steps = cones.steps;
    job->lift = cones.lift;
    job->step = cones.step;
    job->spread = cones.spread;
    job->widest = cones.widest;
    for (int i = 0; i < cones.count; i++)
        memcpy(job->cone_offsets[i], cones.offsets[i], sizeof *cones.offsets);
}

static nook_status describe_chunks(nook_gpu *gpu, const nook_gpu_field *field, int halo,
                                   const GLint texels[3], surface_job *job) {
    for (size_t axis = 0; axis < 3; axis++) {
        const int size = field->size[axis] ? field->size[axis] : NOOK_CHUNK_SIZE;
        if (size < 1 || size > NOOK_CHUNK_SIZE) return NOOK_ERROR_VIEW_SIZE;
        job->size[axis] = size;
        for (size_t i = 0; i < field->chunk_count; i++) {
            const int origin = job->chunks[i].origin[axis] = field->origins[3 * i + axis];
            if (origin < halo || origin > texels[axis] - size - halo)
                return nook_gpu_fail(gpu, NOOK_ERROR_HALO, "chunk %zu needs %d texels on each side",
                                     i, halo);
        }
    }
    return NOOK_OK;
}

static void run_passes(const nook_gpu_surfacer *surfacer, GLuint chunk_count) {
    const nook_gl_table *gl = &surfacer->gpu->gl;
    gl->UseProgram(surfacer->nets_program);
    gl->DispatchCompute(chunk_count, 1, 1);
    gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    gl->UseProgram(surfacer->shade_program);
    gl->DispatchCompute(SHADING_GROUPS, chunk_count, 1);
    gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT |
                      GL_COMMAND_BARRIER_BIT | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT |
                      GL_ELEMENT_ARRAY_BARRIER_BIT);
}

static nook_status mesh_chunks(nook_gpu_surfacer *surfacer, const nook_gpu_field *field,
                               const nook_surface_options *options, const GLint texels[3]) {
    nook_gpu *gpu = surfacer->gpu;
    const int halo = nook_surface_halo(options);
    if (!halo) return NOOK_ERROR_VALUE;
    if (options->method != NOOK_SURFACE_NETS)
        return nook_gpu_fail(gpu, NOOK_ERROR_VALUE, "the GPU has only Surface Nets");
    if (field->chunk_count > NOOK_GPU_MAX_FIELD_CHUNKS)
        return nook_gpu_fail(gpu, NOOK_ERROR_LIMIT, "a call takes %d chunks",
                             NOOK_GPU_MAX_FIELD_CHUNKS);
    const size_t size = sizeof(surface_job) + field->chunk_count * sizeof(field_chunk);
    surface_job *job = nook_list_reserve(&gpu->allocator, &surfacer->job, size, 1);
    if (!job) return NOOK_ERROR_MEMORY;
    memset(job, 0, size);
    job->has_materials = field->materials != 0;
    describe_cones(options, job);
    const nook_status status = describe_chunks(gpu, field, halo, texels, job);
    if (status != NOOK_OK) return status;
    nook_gpu_write_buffer(gpu, surfacer->job_buffer, 0, size, job);
    run_passes(surfacer, (GLuint)field->chunk_count);
    return nook_gpu_check(gpu);
}

nook_status nook_gpu_mesh_texture(nook_gpu_surfacer *surfacer, const nook_gpu_field *field,
                                  const nook_surface_options *options,
                                  const nook_gpu_surface_buffers *buffers) {
    if (!surfacer || !field || !field->samples || (field->chunk_count && !field->origins) ||
        !buffers || !buffers->vertices || !buffers->indices || !buffers->commands)
        return NOOK_ERROR_ARGUMENT;
    const nook_surface_options chosen = options ? *options : (nook_surface_options){0};
    GLint texels[3];
    nook_status status = nook_gpu_begin(surfacer->gpu);
    if (status == NOOK_OK) status = bind_objects(surfacer, field, buffers, texels);
    return status == NOOK_OK ? mesh_chunks(surfacer, field, &chosen, texels) : status;
}

nook_status nook_gpu_surface_finish(nook_gpu_surfacer *surfacer, nook_gpu_surface_counts *counts) {
    if (counts) *counts = (nook_gpu_surface_counts){0};
    if (!surfacer || !counts) return NOOK_ERROR_ARGUMENT;
    nook_status status = nook_gpu_begin(surfacer->gpu);
    if (status != NOOK_OK) return status;
    surface_totals totals = {0};
    nook_gpu_read_buffer(surfacer->gpu, surfacer->job_buffer, offsetof(surface_job, totals),
                         sizeof totals, &totals);
    status = nook_gpu_check(surfacer->gpu);
    if (status != NOOK_OK) return status;
    *counts = (nook_gpu_surface_counts){totals.vertices, 2 * (size_t)totals.quads};
    if (totals.faults & NOOK_FAULT_NOT_FINITE) return NOOK_ERROR_NOT_FINITE;
    return totals.faults & NOOK_FAULT_OUT_OF_ROOM ? NOOK_ERROR_BUFFER_SIZE : NOOK_OK;
}
