// The baker's public calls: options, the order of the steps, and the output.
#include <string.h>

#include "../base/memory.h"
#include "job.h"

static bool options_valid(const nook_bake_options *options) {
    return options->width >= 0 && options->height >= 0 && options->directions >= 0 &&
           (unsigned)options->format <= NOOK_BAKE_FLOAT && options->max_distance >= 0 &&
           point_finite(point_load(options->up)) && isfinite(options->ground_height);
}

static nook_status settle_options(bake_job *job) {
    static const nook_bake_kernels *const kernels[] = NOOK_KERNELS(nook_bake_kernels);
    nook_bake_options *options = &job->options;
    if (options->occluder_count && !options->occluders) return NOOK_ERROR_ARGUMENT;
    if (!nook_allocator_valid(&options->allocator)) return NOOK_ERROR_ARGUMENT;
    if (!options_valid(options)) return NOOK_ERROR_VALUE;
    if (!options->width) options->width = NOOK_BAKE_DEFAULT_SIZE;
    if (!options->height) options->height = options->width;
    if (!options->directions) options->directions = NOOK_BAKE_DEFAULT_DIRECTIONS;
    if (isinf(options->max_distance)) options->max_distance = 0;
    if (options->width > NOOK_BAKE_MAX_SIZE || options->height > NOOK_BAKE_MAX_SIZE ||
        options->directions > NOOK_BAKE_MAX_DIRECTIONS)
        return NOOK_ERROR_LIMIT;
    job->target_count = job->targets->are_texels ? (size_t)options->width * (size_t)options->height
                                                 : job->mesh->vertex_count;
    if (job->target_count >= NOOK_NO_TARGET) return NOOK_ERROR_LIMIT;
    const nook_status status = nook_simd_resolve(options->simd, &options->simd);
    if (status == NOOK_OK) job->kernels = kernels[options->simd];
    return status;
}

static size_t value_size(nook_bake_format format) {
    return format == NOOK_BAKE_FLOAT ? sizeof(float) : format == NOOK_BAKE_U16 ? 2 : 1;
}

static nook_status open_targets(bake_job *job) {
    job->values = nook_bake_allocate(job, job->target_count, sizeof *job->values);
    job->states = nook_bake_allocate(job, job->target_count, sizeof *job->states);
    if (!job->values || !job->states) return NOOK_ERROR_MEMORY;
    memset(job->values, 0xff, job->target_count * sizeof *job->values);
    memset(job->states, NOOK_TARGET_EMPTY, job->target_count);
    return NOOK_OK;
}

static void write_values(const uint16_t *values, size_t count, nook_bake_format format,
                         uint8_t *to) {
    if (format == NOOK_BAKE_U8)
        for (size_t i = 0; i < count; i++) to[i] = (uint8_t)((values[i] + 128u) / 257);
    else if (format == NOOK_BAKE_U16)
        memcpy(to, values, count * sizeof *values);
    else
        for (size_t i = 0; i < count; i++)
            memcpy(to + i * sizeof(float), &(float){(float)values[i] / NOOK_OPEN}, sizeof(float));
}

static nook_status run_steps(bake_job *job, void *values, size_t size) {
    nook_status status = settle_options(job);
    if (status != NOOK_OK) return status;
    if (size / value_size(job->options.format) < job->target_count) return NOOK_ERROR_BUFFER_SIZE;
    status = nook_bake_check_meshes(job);
    if (status == NOOK_OK) status = open_targets(job);
    if (status == NOOK_OK) status = nook_bake_advance(job, 0, 1);
    if (status == NOOK_OK) status = nook_bake_build_scene(job);
    if (status == NOOK_OK) status = job->targets->plan(job);
    if (status == NOOK_OK) status = nook_bake_shade(job);
    if (status != NOOK_OK) return status;

    if (job->targets->are_texels) nook_bake_clean_map(job);
    job->done = 1;
    status = nook_bake_advance(job, 0, 1);
    if (status == NOOK_OK)
        write_values(job->values, job->target_count, job->options.format, values);
    return status;
}

nook_status nook_bake_run(const bake_targets *targets, bake_device device,
                          const nook_bake_mesh *mesh, const nook_bake_options *options,
                          void *values, size_t size, nook_bake_report *report) {
    bake_job job = {.mesh = mesh, .targets = targets, .device = device};
    if (options) job.options = *options;
    job.callers_mode = nook_float_mode_reset();
    const nook_status status = mesh && values ? run_steps(&job, values, size) : NOOK_ERROR_ARGUMENT;
    nook_float_mode_restore(job.callers_mode);
    nook_bake_release_all(&job);
    if (report) *report = job.report;
    return status;
}

nook_status nook_bake_map(const nook_bake_mesh *mesh, const nook_bake_options *options,
                          void *values, size_t size, nook_bake_report *report) {
    const bake_device cpu = {nook_bake_gather_on_cpu, &(uint32_t *){NULL}};
    return nook_bake_run(&nook_bake_texel_targets, cpu, mesh, options, values, size, report);
}

nook_status nook_bake_vertices(const nook_bake_mesh *mesh, const nook_bake_options *options,
                               void *values, size_t size, nook_bake_report *report) {
    const bake_device cpu = {nook_bake_gather_on_cpu, &(uint32_t *){NULL}};
    return nook_bake_run(&nook_bake_vertex_targets, cpu, mesh, options, values, size, report);
}
