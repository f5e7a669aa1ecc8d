#include "patch.h"

// An edge must be this many of a patch's radii from its centre. The blend is then off by about as
// much as the directions' own noise, so more directions ask for more room.
static double clearance_of(const bake_job *job) {
    return 4 * sqrt(greater(1, (double)job->options.directions / NOOK_BAKE_DEFAULT_DIRECTIONS));
}

// Among more boxes and triangles than this, looking would cost more than a patch saves.
enum { NOOK_MAX_LOOKS = 96 };

// A vector's mean over the corners, and the ways from there to two neighbouring ones.
typedef struct spread {
    point3 mean, ways[2];
} spread;

static spread spread_of(const float rows[3][NOOK_BLOCK]) {
    const point3 mean = point_middle(point_in_lane(rows, 0), point_in_lane(rows, 3));
    return (spread){
        mean, {point_sub(point_in_lane(rows, 0), mean), point_sub(point_in_lane(rows, 1), mean)}};
}

static double radius_of(spread of) {
    return sqrt(greater(point_dot(of.ways[0], of.ways[0]), point_dot(of.ways[1], of.ways[1])));
}

// Half a ball, which stands on the patch.
typedef struct dome {
    spread place;
    point3 up;
    double radius;
    bool has_reach; // There is a maximum distance.
} dome;

// How far the patch reaches from its centre along a direction, in that direction's lengths.
static double extent_along(const spread *place, point3 direction) {
    return greater(fabs(point_dot(place->ways[0], direction)),
                   fabs(point_dot(place->ways[1], direction)));
}

static bool is_within(const dome *space, point3 from_centre) {
    return point_dot(from_centre, from_centre) < space->radius * space->radius;
}

static double height_in(const dome *space, point3 from_centre) {
    return point_dot(from_centre, space->up) - NOOK_RAY_LIFT;
}

static bool box_enters(const dome *space, const tree_node *box) {
    const point3 min = point_sub(point_load(box->min), space->place.mean);
    const point3 max = point_sub(point_load(box->max), space->place.mean);
    const point3 nearest = point_max(min, point_min(max, (point3){0})), up = space->up;
    const point3 top = {up.x > 0 ? max.x : min.x, up.y > 0 ? max.y : min.y,
                        up.z > 0 ? max.z : min.z};
    return is_within(space, nearest) && height_in(space, top) > 0;
}

// Where a triangle rises from the patch's plane, its foot is on the horizon. That changes no shade,
// unless it runs through the patch or its distance counts.
static bool foot_matters(const dome *space, const ray_triangle *triangle, point3 corner) {
    const point3 normal = point_unit(point_load(triangle->normal), space->up);
    return space->has_reach ||
           fabs(point_dot(corner, normal)) < extent_along(&space->place, normal) + NOOK_RAY_LIFT;
}

// Only the triangle's part above the patch counts.
static bool edge_enters(const dome *space, const ray_triangle *triangle) {
    point3 corners[3];
    corners_of(triangle, corners);
    for (int i = 0; i < 3; i++) corners[i] = point_sub(corners[i], space->place.mean);
    point3 foot[2];
    int feet = 0;
    for (int i = 0; i < 3; i++) {
        point3 from = corners[i], to = corners[(i + 1) % 3];
        const double start = height_in(space, from), end = height_in(space, to);
        if (start <= 0 && end <= 0) continue;
        if (start <= 0 || end <= 0) {
            foot[feet] = point_add(from, point_scale(point_sub(to, from), start / (start - end)));
            *(start <= 0 ? &from : &to) = foot[feet++];
        }
        if (is_within(space, nearest_to_origin(from, to))) return true;
    }
    return feet == 2 && is_within(space, nearest_to_origin(foot[0], foot[1])) &&
           foot_matters(space, triangle, corners[0]);
}

static bool is_clear(const bake_scene *scene, const dome *space) {
    int looks = 0;
    for (size_t i = 0; i < scene->node_count;) {
        if (++looks > NOOK_MAX_LOOKS) return false;
        const tree_node *node = &scene->nodes[i];
        const bool near = box_enters(space, node);
        i = near ? i + 1 : after_subtree(scene->nodes, i);
        for (uint32_t j = 0; near && j < node->count; j++, ++looks)
            if (edge_enters(space, &scene->triangles[node->link + j])) return false;
    }
    return true;
}

static bool is_clear_of_ground(const bake_job *job, spread place, double clearance) {
    return clearance * extent_along(&place, job->up) <=
           fabs(point_dot(place.mean, job->up) - job->ground);
}

bool nook_bake_is_smooth(const bake_job *job, const sample_block *corners) {
    const spread place = spread_of(corners->position), normal = spread_of(corners->normal);
    const double clearance = clearance_of(job);
    const dome space = {place, point_in_lane(corners->face, 0), clearance * radius_of(place),
                        job->options.max_distance > 0};
    return 2 * clearance * radius_of(normal) <= point_length(normal.mean) &&
           is_clear_of_ground(job, place, clearance) && is_clear(&job->scene, &space);
}
