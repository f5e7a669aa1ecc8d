// Vertices as targets: each corner of each triangle is a sample.
#include "samples.h"

enum { NOOK_PART_TRIANGLES = 4096 };

// A corner's sample lies a little inside its triangle, clear of the faces that meet there.
#define NOOK_INSET 0.005f

static size_t write_corners(const bake_job *job, size_t part, sample_block *blocks) {
    static const float weights[3][2] = {{NOOK_INSET, NOOK_INSET},
                                        {1 - 2 * NOOK_INSET, NOOK_INSET},
                                        {NOOK_INSET, 1 - 2 * NOOK_INSET}};
    const size_t end = at_most((part + 1) * NOOK_PART_TRIANGLES, job->mesh->triangle_count);
    sample_writer writer = {blocks, 0};
    for (size_t triangle = part * NOOK_PART_TRIANGLES; triangle < end; triangle++) {
        surface_triangle surface;
        if (!read_surface(job, triangle, &surface)) continue;
        for (int i = 0; i < 3; i++)
            write_sample(&writer, &surface, weights[i][0], weights[i][1],
                         vertex_at(job->mesh, triangle, i));
    }
    return writer.count;
}

static void count_task(void *context, size_t part) {
    bake_job *job = context;
    job->parts[part] = (bake_part){.sample_count = write_corners(job, part, NULL)};
}

static nook_status plan(bake_job *job) {
    job->part_count = divide_up(job->mesh->triangle_count, NOOK_PART_TRIANGLES);
    job->parts = nook_bake_allocate(job, job->part_count, sizeof *job->parts);
    if (!job->parts) return NOOK_ERROR_MEMORY;
    nook_bake_for(job, job->part_count, count_task, job);
    return NOOK_OK;
}

static void sample(bake_job *job, size_t part) {
    write_corners(job, part, job->parts[part].blocks);
}

const bake_targets nook_bake_vertex_targets = {false, plan, sample};
