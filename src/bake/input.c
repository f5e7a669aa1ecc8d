// Checks the caller's meshes, and finds the scene space that they are baked in.
#include "input.h"

static void fit_scene_space(bake_job *job) {
    const nook_bake_mesh *mesh = job->mesh;
    point3 min = mesh->triangle_count ? position_of(mesh, vertex_at(mesh, 0, 0)) : (point3){0};
    point3 max = min;
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        for (int corner = 0; corner < 3; corner++) {
            const point3 position = position_of(mesh, vertex_at(mesh, triangle, corner));
            min = point_min(min, position);
            max = point_max(max, position);
        }
    job->centre = point_middle(min, max);
    const point3 half = point_sub(max, job->centre);
    job->scale = point_length(half) > 0 ? 1 / point_length(half) : 1;
    job->extent = point_unit(half, (point3){1, 0, 0});

    job->up = point_unit(point_load(job->options.up), (point3){0, 1, 0});
    const double ground = job->options.ground_height - point_dot(job->centre, job->up);
    job->ground = job->options.ground ? ground * job->scale : -INFINITY;
}

nook_status nook_bake_check_meshes(bake_job *job) {
    size_t room = NOOK_BAKE_MAX_TRIANGLES;
    for (size_t i = 0; i <= job->options.occluder_count; i++) {
        if (mesh_at(job, i)->triangle_count > room) return NOOK_ERROR_LIMIT;
        room -= mesh_at(job, i)->triangle_count;
        const nook_status status = nook_check_mesh(
            mesh_at(job, i), i == 0, i == 0 && job->targets->are_texels, &job->report.bad_triangle);
        if (status == NOOK_OK) continue;
        job->report.bad_mesh = i;
        return status;
    }
    fit_scene_space(job);
    return NOOK_OK;
}
