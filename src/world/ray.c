// A ray steps from cell to cell through chunks that hold blocks, and leaps over all other space.
#include <math.h>
#include <nook/ray.h>

#include "state.h"

typedef struct {
    double origin[3], direction[3]; // The direction has length 1.
    double pace[3];                 // The distance that the ray goes for one cell along each axis.
    int step[3];                    // -1, 0 or 1.
    int64_t cell[3];
    double distance; // At which it came into `cell`,
    int axis;        // moving along this axis.
} ray_walk;

static nook_status start_walk(const nook_ray *ray, ray_walk *walk) {
    const double *direction = ray->direction;
    *walk = (ray_walk){0};
    for (int axis = 0; axis < 3; axis++) {
        if (!(ray->origin[axis] >= -NOOK_WORLD_EXTENT && ray->origin[axis] < NOOK_WORLD_EXTENT))
            return NOOK_ERROR_COORDINATE_RANGE;
        if (!isfinite(direction[axis])) return NOOK_ERROR_VALUE;
        if (fabs(direction[axis]) > fabs(direction[walk->axis])) walk->axis = axis;
    }
    // Dividing by the largest part first keeps the squares from overflowing or vanishing.
    const double largest = fabs(direction[walk->axis]);
    if (largest == 0 || !(ray->max_distance > 0)) return NOOK_ERROR_VALUE;
    const double scaled[3] = {direction[0] / largest, direction[1] / largest,
                              direction[2] / largest};
    const double length =
        sqrt(scaled[0] * scaled[0] + scaled[1] * scaled[1] + scaled[2] * scaled[2]);
    double steepest = 0;
    for (int axis = 0; axis < 3; axis++) {
        walk->origin[axis] = ray->origin[axis];
        walk->cell[axis] = (int64_t)floor(ray->origin[axis]);
        if (fabs(scaled[axis]) < 1e-100) continue;
        walk->direction[axis] = scaled[axis] / length;
        walk->pace[axis] = length / scaled[axis];
        walk->step[axis] = scaled[axis] > 0 ? 1 : -1;
        if ((double)walk->cell[axis] != ray->origin[axis]) continue;
        // A ray that starts on a face starts in the cell that it is heading into.
        walk->cell[axis] -= walk->step[axis] < 0;
        if (fabs(scaled[axis]) > steepest) steepest = fabs(scaled[walk->axis = axis]);
    }
    return NOOK_OK;
}

// The distance at which the ray leaves the cells whose coordinate on `axis` is `at`.
static double exit_distance(const ray_walk *walk, int axis, int64_t at) {
    if (!walk->step[axis]) return INFINITY;
    return ((double)(at + (walk->step[axis] > 0)) - walk->origin[axis]) * walk->pace[axis];
}

static int nearest_axis(const double distances[3]) {
    const int axis = distances[1] < distances[0];
    return distances[2] < distances[axis] ? 2 : axis;
}

// Moves to the first cell beyond the box that has the present cell and `last` as its corners.
static void leap(ray_walk *walk, const int64_t last[3]) {
    double exits[3];
    for (int axis = 0; axis < 3; axis++) exits[axis] = exit_distance(walk, axis, last[axis]);
    walk->axis = nearest_axis(exits);
    walk->distance = exits[walk->axis];
    for (int axis = 0; axis < 3; axis++) {
        // Rounding must neither take the ray back nor out of the box.
        const int64_t at =
            (int64_t)floor(walk->origin[axis] + walk->direction[axis] * walk->distance);
        if ((at - walk->cell[axis]) * walk->step[axis] > 0)
            walk->cell[axis] = (last[axis] - at) * walk->step[axis] > 0 ? at : last[axis];
    }
    walk->cell[walk->axis] = last[walk->axis] + walk->step[walk->axis];
}

static void leap_chunk(ray_walk *walk) {
    int64_t last[3];
    for (int axis = 0; axis < 3; axis++)
        last[axis] = walk->step[axis] > 0 ? walk->cell[axis] | 31 : walk->cell[axis] & -32;
    leap(walk, last);
}

// Brings the ray into the box around all loaded chunks, or returns false if it never gets there.
static bool enter_bounds(ray_walk *walk, const nook_map *map) {
    const int32_t min[3] = {32 * map->min.x, 32 * map->min.y, 32 * map->min.z};
    const int32_t max[3] = {32 * map->max.x + 31, 32 * map->max.y + 31, 32 * map->max.z + 31};
    for (;;) {
        int64_t last[3];
        bool inside = true;
        for (int axis = 0; axis < 3; axis++) {
            const int toward = (walk->cell[axis] < min[axis]) - (walk->cell[axis] > max[axis]);
            if (toward && toward != walk->step[axis]) return false;
            inside &= !toward;
            last[axis] = toward > 0             ? min[axis] - 1
                         : toward < 0           ? max[axis] + 1
                         : walk->step[axis] > 0 ? max[axis]
                                                : min[axis];
        }
        if (inside) return true;
        leap(walk, last);
    }
}

static nook_cell cell_of(const int64_t cell[3]) {
    return (nook_cell){(int32_t)cell[0], (int32_t)cell[1], (int32_t)cell[2]};
}

// Returns the id that stops the ray, or 0 once it leaves the chunk or has gone far enough.
static uint16_t cross_chunk(ray_walk *walk, const nook_contents *contents, double max_distance,
                            const nook_ray_options *options) {
    double exits[3];
    for (int axis = 0; axis < 3; axis++) exits[axis] = exit_distance(walk, axis, walk->cell[axis]);
    for (;;) {
        const nook_cell cell = cell_of(walk->cell);
        const uint16_t id = id_at(contents, number_of(cell));
        if (id && (!options || !options->stops || options->stops(options->user, cell, id)))
            return id;
        const int axis = walk->axis = nearest_axis(exits);
        const int64_t from = walk->cell[axis], to = walk->cell[axis] += walk->step[axis];
        walk->distance = exits[axis];
        if (walk->distance > max_distance || from >> 5 != to >> 5) return 0;
        exits[axis] = exit_distance(walk, axis, to);
    }
}

static nook_ray_hit hit_at(const ray_walk *walk, uint16_t id) {
    int64_t in_front[3] = {walk->cell[0], walk->cell[1], walk->cell[2]};
    in_front[walk->axis] -= walk->step[walk->axis];
    return (nook_ray_hit){.id = id,
                          .cell = cell_of(walk->cell),
                          .face = (nook_face)(2 * walk->axis + (walk->step[walk->axis] > 0)),
                          .in_front = cell_of(in_front),
                          .distance = fabs(walk->distance)};
}

nook_status nook_world_cast_ray(const nook_world *world, const nook_ray *ray,
                                const nook_ray_options *options, nook_ray_hit *hit) {
    if (hit) *hit = (nook_ray_hit){0};
    if (!world || !ray || !hit) return NOOK_ERROR_ARGUMENT;
    ray_walk walk;
    const nook_status status = start_walk(ray, &walk);
    if (status != NOOK_OK) return status;
    while (enter_bounds(&walk, &world->map) && walk.distance <= ray->max_distance) {
        const nook_slot *slot = find_slot(world, key_of(cell_of(walk.cell)));
        if (!slot || is_empty(&slot->contents)) {
            leap_chunk(&walk);
            continue;
        }
        const uint16_t id = cross_chunk(&walk, &slot->contents, ray->max_distance, options);
        if (!id) continue;
        *hit = hit_at(&walk, id);
        break;
    }
    return NOOK_OK;
}
