// The baker's public calls: options, the order of the steps, and the output.
#include <string.h>

#include "../base/memory.h"
#include "job.h"

static bool options_valid(const nook_bake_options *options) {
    return options->directions >= 0 && (unsigned)options->format <= NOOK_BAKE_FLOAT &&
           options->max_distance >= 0 && point_finite(point_load(options->up)) &&
           isfinite(options->ground_height);
}

static nook_status settle_options(bake_job *job) {
    static const nook_bake_kernels *const kernels[] = NOOK_KERNELS(nook_bake_kernels);
    nook_bake_options *options = &job->options;
    if (options->occluder_count && !options->occluders) return NOOK_ERROR_ARGUMENT;
    if (!nook_allocator_valid(&options->allocator)) return NOOK_ERROR_ARGUMENT;
    if (!options_valid(options)) return NOOK_ERROR_VALUE;
    if (!options->directions) options->directions = NOOK_BAKE_DEFAULT_DIRECTIONS;
    if (isinf(options->max_distance)) options->max_distance = 0;
    if (options->directions > NOOK_BAKE_MAX_DIRECTIONS) return NOOK_ERROR_LIMIT;
    nook_status status = nook_settle_map_size(&options->width, &options->height);
    if (status == NOOK_OK) status = nook_simd_resolve(options->simd, &options->simd);
    if (status == NOOK_OK) job->kernels = kernels[options->simd];
    return status;
}

static size_t value_size(nook_bake_format format) {
    return format == NOOK_BAKE_FLOAT ? sizeof(float) : format == NOOK_BAKE_U16 ? 2 : 1;
}

static size_t texel_count(const bake_job *job) {
    return (size_t)job->options.width * (size_t)job->options.height;
}

static nook_status open_targets(bake_job *job) {
    job->target_count = job->targets->are_texels ? texel_count(job) : 3 * job->mesh->triangle_count;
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

nook_status nook_bake_plan(bake_job *job) {
    nook_status status = open_targets(job);
    if (status == NOOK_OK) status = nook_bake_advance(job, 0, 1);
    if (status == NOOK_OK) status = nook_bake_build_scene(job);
    if (status == NOOK_OK) status = nook_bake_choose_sides(job);
    return status == NOOK_OK ? job->targets->plan(job) : status;
}

// The targets stand for the surface, but for faces that were baked from the outside instead.
static double enclosed_share(const bake_job *job) {
    size_t shaded = 0, dark = 0;
    for (size_t i = 0; i < job->target_count; i++) {
        shaded += job->states[i] != NOOK_TARGET_EMPTY;
        dark += job->values[i] < (uint16_t)(NOOK_ENCLOSED_SHARE * NOOK_OPEN);
    }
    double turned = 0;
    for (size_t i = 0; job->sides && i < job->mesh->triangle_count; i++)
        if (job->sides[i] == NOOK_SIDE_OUTSIDE) turned += area_of(job->mesh, i);
    if (turned > 0) turned /= nook_surface_area(job->mesh);
    return lesser(turned + (double)dark / greater((double)shaded, 1), 1);
}

static nook_status report_the_end(bake_job *job) {
    job->done = 1;
    return nook_bake_advance(job, 0, 1);
}

static nook_status run_steps(bake_job *job, void *values, size_t size) {
    const size_t count = job->targets->are_texels ? texel_count(job) : job->mesh->vertex_count;
    if (count >= NOOK_NONE) return NOOK_ERROR_LIMIT;
    if (size / value_size(job->options.format) < count) return NOOK_ERROR_BUFFER_SIZE;
    nook_status status = nook_bake_check_meshes(job);
    if (status == NOOK_OK) status = nook_bake_plan(job);
    if (status == NOOK_OK) status = nook_bake_shade(job);
    if (status != NOOK_OK) return status;

    job->report.enclosed = enclosed_share(job);
    status = job->targets->finish(job);
    if (status == NOOK_OK) status = report_the_end(job);
    if (status == NOOK_OK) write_values(job->values, count, job->options.format, values);
    return status;
}

// `output` is only checked.
static nook_status begin_job(bake_job *job, const nook_bake_options *options, const void *output) {
    if (options) job->options = *options;
    job->arena.allocator = &job->options.allocator;
    job->callers_mode = nook_float_mode_reset();
    return job->mesh && output ? settle_options(job) : NOOK_ERROR_ARGUMENT;
}

static void end_job(bake_job *job, nook_bake_report *report) {
    nook_float_mode_restore(job->callers_mode);
    nook_arena_release(&job->arena);
    if (report) *report = job->report;
}

nook_status nook_bake_run(const bake_targets *targets, bake_device device,
                          const nook_bake_mesh *mesh, const nook_bake_options *options,
                          void *values, size_t size, nook_bake_report *report) {
    bake_job job = {.mesh = mesh, .targets = targets, .device = device};
    nook_status status = begin_job(&job, options, values);
    if (status == NOOK_OK) status = run_steps(&job, values, size);
    end_job(&job, report);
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

nook_status nook_bake_check_uvs(const nook_bake_mesh *mesh, const nook_bake_options *options,
                                nook_uv_fit *fit, nook_bake_report *report) {
    const bake_device cpu = {nook_bake_gather_on_cpu, &(uint32_t *){NULL}};
    bake_job job = {.mesh = mesh, .targets = &nook_bake_texel_targets, .device = cpu};
    nook_status status = begin_job(&job, options, fit);
    // The verdict is about the UVs, so it must not change with the map's size or noise.
    job.options.width = job.options.height = 256;
    job.options.directions = NOOK_BAKE_DEFAULT_DIRECTIONS;
    nook_uv_fit verdict = NOOK_UVS_MISSING;
    if (status == NOOK_OK && mesh->uvs) status = nook_bake_check_meshes(&job);
    if (status == NOOK_OK && mesh->uvs) status = nook_bake_judge_uvs(&job, &verdict);
    if (status == NOOK_OK) status = report_the_end(&job);
    if (status == NOOK_OK) *fit = verdict;
    end_job(&job, report);
    return status;
}
