// The surfacer's public calls: checks, memory, and the choice of kernel.
#include "surfacer.h"

#include "../base/float_mode.h"
#include "../base/memory.h"

static void start_job(nook_surface_job *job) {
    // Vectors read past the samples that matter. What they find is unused, but should be defined.
    memset(job, 0, offsetof(nook_surface_job, places));
    nook_derive_sheets(job->sheets);
}

nook_surfacer *nook_surfacer_create(const nook_surfacer_options *options) {
    static const nook_surface_kernel *const kernels[] = NOOK_KERNELS(nook_surface_kernel);
    const nook_surfacer_options settings = options ? *options : (nook_surfacer_options){0};
    nook_simd simd;
    if (!nook_allocator_valid(&settings.allocator)) return NULL;
    if (nook_simd_resolve(settings.simd, &simd) != NOOK_OK) return NULL;
    nook_surfacer *surfacer = nook_allocate_aligned(&settings.allocator, sizeof *surfacer);
    if (!surfacer) return NULL;
    start_job(&surfacer->job);
    memset(&surfacer->kernel, 0, sizeof *surfacer - offsetof(nook_surfacer, kernel));
    surfacer->kernel = kernels[simd];
    surfacer->allocator = settings.allocator;
    fill_srgb_tables(&surfacer->arrays.srgb);
    return surfacer;
}

void nook_surfacer_destroy(nook_surfacer *surfacer) {
    if (!surfacer) return;
    const nook_allocator allocator = surfacer->allocator;
    nook_list_release(&allocator, &surfacer->pairs);
    for (int i = 0; i < 2; i++) nook_list_release(&allocator, &surfacer->blocks[i]);
    nook_list_release(&allocator, &surfacer->blended);
    if (surfacer->coarse)
        nook_release_aligned(&allocator, surfacer->coarse, sizeof *surfacer->coarse);
    nook_list_release(&allocator, &surfacer->arrays.memory);
    nook_release_aligned(&allocator, surfacer, sizeof *surfacer);
}

// Sets up what the options need. An empty chunk does too, so that any chunk is a warm-up.
static nook_status prepare(nook_surfacer *surfacer) {
    nook_surface_job *job = &surfacer->job;
    if (job->options.method == NOOK_SURFACE_CUBES && !surfacer->has_cases) {
        nook_derive_cases(job->cases);
        surfacer->has_cases = true;
    }
    job->cones = nook_surface_cones(&job->options);
    job->is_coarse = false;
    job->coarse = NULL;
    job->pairs = NULL;
    if (job->options.no_ao) return NOOK_OK;
    job->pairs = nook_list_reserve(&surfacer->allocator, &surfacer->pairs,
                                   job->field.coarser ? 2 : 1, pairs_size(job->halo));
    return job->pairs ? NOOK_OK : NOOK_ERROR_MEMORY;
}

static nook_status prepare_coarse(nook_surfacer *surfacer) {
    if (!surfacer->coarse) {
        surfacer->coarse = nook_allocate_aligned(&surfacer->allocator, sizeof *surfacer->coarse);
        if (!surfacer->coarse) return NOOK_ERROR_MEMORY;
        start_job(surfacer->coarse);
    }
    nook_surface_job *job = &surfacer->job, *coarse = job->coarse = surfacer->coarse;
    coarse->is_coarse = true;
    coarse->field = coarse_field(&job->field);
    coarse->options = job->options;
    coarse->cones = job->cones;
    coarse->halo = job->halo;
    coarse->pairs = job->pairs ? job->pairs + pairs_size(job->halo) / sizeof *job->pairs : NULL;
    return NOOK_OK;
}

// A seam may have a surface that only the coarse level sees.
static bool is_empty(const nook_surfacer *surfacer) {
    const nook_surface_job *job = &surfacer->job;
    const int side = surfacer->kernel->side_of(&job->field);
    return side && (!job->coarse || side == surfacer->kernel->side_of(&job->coarse->field));
}

nook_status nook_mesh_field(nook_surfacer *surfacer, const nook_field *field,
                            const nook_surface_options *options, nook_surface_mesh *mesh) {
    if (mesh) *mesh = (nook_surface_mesh){0};
    if (!surfacer || !field || !mesh) return NOOK_ERROR_ARGUMENT;
    nook_surface_job *job = &surfacer->job;
    job->field = *field;
    job->options = options ? *options : (nook_surface_options){0};
    const nook_float_mode callers_mode = nook_float_mode_reset();
    job->halo = nook_surface_halo(options);
    nook_status status = nook_field_check(field, options);
    if (status == NOOK_OK) status = prepare(surfacer);
    if (status == NOOK_OK && field->coarser) status = prepare_coarse(surfacer);
    const bool has_surface = status == NOOK_OK && !is_empty(surfacer);
    if (has_surface) status = surfacer->kernel->mesh(job);
    nook_float_mode_restore(callers_mode);
    if (has_surface && status == NOOK_OK && job->index_count)
        *mesh = (nook_surface_mesh){job->vertices, job->vertex_count, job->indices,
                                    job->index_count / 3, NULL};
    return status;
}
