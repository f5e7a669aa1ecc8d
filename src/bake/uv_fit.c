// Judges whether a map over a mesh's own UVs can be right.
#include "input.h"

// Hand-made UVs have a few slips. They fit if no more than this share of the surface is wrong.
#define NOOK_SLIP_SHARE 0.002

// A triangle is collapsed if it has less than this share of the texels that its area is due.
#define NOOK_LEAST_DENSITY 0.01

static bool are_collapsed(const nook_bake_mesh *mesh) {
    const double total = nook_surface_area(mesh);
    double collapsed = 0;
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        point3 uvs[3];
        for (int i = 0; i < 3; i++) uvs[i] = uv_of(mesh, vertex_at(mesh, triangle, i));
        const double area = area_of(mesh, triangle);
        if (fabs(face_normal(uvs).z) / 2 * total < NOOK_LEAST_DENSITY * area) collapsed += area;
    }
    return collapsed > NOOK_SLIP_SHARE * total;
}

static bool too_many_clash(const bake_job *job) {
    size_t covered = 0, clashes = 0;
    for (const bake_part *part = job->parts; part < job->parts + job->part_count; part++) {
        covered += part->covered;
        clashes += part->clashes;
    }
    return (double)clashes > NOOK_SLIP_SHARE * (double)covered;
}

nook_status nook_bake_judge_uvs(bake_job *job, nook_uv_fit *fit) {
    *fit = NOOK_UVS_COLLAPSED;
    if (are_collapsed(job->mesh)) return NOOK_OK;
    nook_status status = nook_bake_plan(job);
    if (status == NOOK_ERROR_NO_UVS) return NOOK_OK;
    *fit = NOOK_UVS_SHARED;
    if (status == NOOK_ERROR_UV_REPEATS) return NOOK_OK;
    if (status == NOOK_OK && job->report.overlap > NOOK_SLIP_SHARE && !too_many_clash(job))
        status = nook_bake_shade(job);
    if (status == NOOK_OK && !too_many_clash(job)) *fit = NOOK_UVS_FIT;
    return status;
}
