// Collects the triangles that cast shade.
#include "input.h"

// A float's error grows with a triangle's size, so one that is far longer than its distance from
// the mesh, such as a vast floor, is cut up until it is only this many times longer.
enum { NOOK_MAX_LENGTH = 16 };

typedef struct collection {
    const nook_allocator *allocator;
    nook_list triangles; // Of float[3][3].
    double reach;        // From the origin.
    size_t cuts_left;
} collection;

static double distance_to_bounds(const point3 corners[3]) {
    return point_length(
        point_max(min_corner(corners), point_min(max_corner(corners), (point3){0})));
}

// Edge i runs from corner i to the next.
static int longest_edge(const point3 corners[3], double *length) {
    int longest = 0;
    *length = 0;
    for (int i = 0; i < 3; i++) {
        const double edge = point_length(point_sub(corners[(i + 1) % 3], corners[i]));
        if (edge > *length) longest = i;
        *length = greater(*length, edge);
    }
    return longest;
}

static bool collect(collection *all, const point3 corners[3]) {
    const double distance = distance_to_bounds(corners);
    if (distance > all->reach || point_length(face_normal(corners)) == 0) return true;
    double length;
    const int edge = longest_edge(corners, &length);
    if (length > NOOK_MAX_LENGTH * greater(distance, 1) && all->cuts_left) {
        all->cuts_left--;
        const point3 a = corners[edge], b = corners[(edge + 1) % 3], c = corners[(edge + 2) % 3];
        const point3 middle = point_middle(a, b);
        return collect(all, (point3[]){a, middle, c}) && collect(all, (point3[]){middle, b, c});
    }
    float triangle[3][3];
    for (int i = 0; i < 3; i++) point_store(triangle[i], corners[i]);
    return nook_list_append(all->allocator, &all->triangles, triangle, sizeof triangle);
}

static bool collect_meshes(const bake_job *job, collection *all) {
    for (size_t i = 0; i <= job->options.occluder_count; i++)
        for (size_t triangle = 0; triangle < mesh_at(job, i)->triangle_count; triangle++) {
            point3 corners[3];
            read_corners(job, mesh_at(job, i), triangle, corners);
            if (!collect(all, corners)) return false;
        }
    return true;
}

nook_status nook_bake_build_scene(bake_job *job) {
    const double reach = job->options.max_distance * job->scale;
    collection all = {.allocator = &job->options.allocator,
                      .reach = reach > 0 ? 1 + reach : INFINITY,
                      .cuts_left = 1 << 16};
    nook_status status = collect_meshes(job, &all) ? NOOK_OK : NOOK_ERROR_MEMORY;
    if (status == NOOK_OK)
        status = nook_bake_build_tree(job, all.triangles.items, all.triangles.count);
    nook_list_release(all.allocator, &all.triangles);
    return status;
}
