#include "work.h"

enum { NOOK_TRIAL_VIEWS = 8 }; // They stand for all.

double nook_bake_work_left(const bake_job *job) {
    return job->options.max_work > 0 ? 1e9 * (job->options.max_work - job->report.work) : INFINITY;
}

nook_status nook_bake_charge(bake_job *job, double cost) {
    if (job->options.max_work > 0) job->report.work += cost / 1e9;
    return nook_bake_work_left(job) < 0 ? NOOK_ERROR_LIMIT : NOOK_OK;
}

static point3 place_on_map(const bake_view *view, point3 point) {
    return (point3){point_dot(point_load(view->to_map[0]), point) + view->to_map[0][3],
                    point_dot(point_load(view->to_map[1]), point) + view->to_map[1][3], 0};
}

// The tiles along a triangle's edges are filled whole, and each row of them takes time to start.
static double pixels_filled(const bake_view *view, const ray_triangle *triangle) {
    point3 corners[3];
    corners_of(triangle, corners);
    for (int i = 0; i < 3; i++) corners[i] = place_on_map(view, corners[i]);
    const point3 size =
        point_sub(point_min(max_corner(corners), (point3){view->width, view->height, 0}),
                  point_max(min_corner(corners), (point3){0}));
    if (size.x < 0 || size.y < 0) return 0;
    return lesser(fabs(face_normal(corners).z) / 2, size.x * size.y) + 4 * size.x + 16 * size.y;
}

static double cost_of_view(const bake_scene *scene, const bake_view *view) {
    double cost = NOOK_CLEAR_COST * view->width * view->height;
    for (size_t i = 0; i < scene->triangle_count; i++)
        cost += NOOK_SET_UP_COST + NOOK_FILL_COST * pixels_filled(view, &scene->triangles[i]);
    return cost;
}

nook_status nook_bake_charge_for_maps(bake_job *job, size_t block_count) {
    if (isinf(nook_bake_work_left(job))) return NOOK_OK;
    const size_t views = job->sky.view_count;
    double each = NOOK_GATHER_COST * NOOK_BLOCK * (double)block_count;
    for (size_t i = 0; i < NOOK_TRIAL_VIEWS; i++)
        each += cost_of_view(&job->scene, &job->sky.views[i * views / NOOK_TRIAL_VIEWS]) /
                NOOK_TRIAL_VIEWS;
    return nook_bake_charge(job, each * (double)views);
}
