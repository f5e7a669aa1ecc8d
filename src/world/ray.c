// A ray steps from cell to cell through chunks that hold blocks, and leaps over all other space.
#include <math.h>
#include <nook/ray.h>

#include "../base/float_mode.h"
#include "ray_shape.h"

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

// Brings the ray within `margin` cells of the box around all loaded chunks, or returns false if it
// never gets there.
static bool enter_bounds(ray_walk *walk, const nook_map *map, int margin) {
    const int32_t last_cell = 31 + margin;
    const int32_t min[3] = {32 * map->min.x - margin, 32 * map->min.y - margin,
                            32 * map->min.z - margin};
    const int32_t max[3] = {32 * map->max.x + last_cell, 32 * map->max.y + last_cell,
                            32 * map->max.z + last_cell};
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

typedef struct {
    const nook_world *world;
    nook_ray_options options;
    ray_walk walk;
    double limit; // The ray's length, and then the distance of the nearest hit so far.
    nook_ray_hit *hit;
} ray_search;

static nook_face entry_face(const ray_walk *walk) {
    return (nook_face)(2 * walk->axis + (walk->step[walk->axis] > 0));
}

static void offer(ray_search *search, nook_cell cell, uint16_t id, nook_ray_contact contact) {
    const nook_ray_options *options = &search->options;
    if (contact.distance == INFINITY || contact.distance > search->limit) return;
    if (search->hit->id && contact.distance == search->limit) return;
    if (options->stops && !options->stops(options->user, cell, id)) return;
    int64_t in_front[3] = {cell.x, cell.y, cell.z};
    in_front[contact.face / 2] += contact.face & 1 ? -1 : 1;
    *search->hit = (nook_ray_hit){id, cell, contact.face, cell_of(in_front), contact.distance};
    search->limit = contact.distance;
}

static nook_local_ray seen_from(const ray_walk *walk, nook_cell cell) {
    const int32_t corner[3] = {cell.x, cell.y, cell.z};
    const double *way = walk->direction;
    double at[3];
    // A ray along a face passes on its higher side, as it does with cells.
    for (int axis = 0; axis < 3; axis++)
        at[axis] = walk->origin[axis] - corner[axis] +
                   (walk->step[axis] ? way[axis] * walk->distance : 1e-10);
    return (nook_local_ray){
        {at[0], at[1], at[2]}, {way[0], way[1], way[2]}, walk->distance, entry_face(walk)};
}

// A cell has up to two parts: quads, and a body that is a cube, a model or a fluid.
static void try_block(ray_search *search, nook_cell cell, uint16_t id) {
    const nook_block_table *table = search->world->settings.blocks;
    const nook_ray_contact miss = {INFINITY, 0};
    nook_ray_contact body = {fabs(search->walk.distance), entry_face(&search->walk)};
    if (!(traits_of_id(table, id) & (NOOK_TRAIT(SHAPE) | NOOK_TRAIT(EMPTY))) &&
        !(table && table->blocks[entry_of(table, id)].fluid)) {
        offer(search, cell, id, body);
        return;
    }
    const nook_block_shape *shape = &table->shapes[id];
    const nook_local_ray ray = seen_from(&search->walk, cell);
    const nook_ray_contact quads =
        shape->first_set ? nook_meet_shape(search->world, cell, id, &ray) : miss;
    if (shape->level != NOOK_SOURCE_LEVEL)
        body = shape->level ? nook_meet_fluid(search->world, cell, id, &ray) : miss;
    const bool body_first = body.distance < quads.distance - 1e-9; // Not where they share a face.
    const uint16_t fluid = table->blocks[id].fluid ? table->blocks[id].fluid : id;
    if (body_first) offer(search, cell, fluid, body);
    offer(search, cell, id, quads);
    if (!body_first)
        offer(search, cell, fluid,
              (nook_ray_contact){greater(body.distance, quads.distance), body.face});
}

// Free-form quads may reach in from the cells around. After a step, only nine of those are new.
static void try_overhangs(ray_search *search, bool stepped) {
    const ray_walk *walk = &search->walk;
    const nook_block_table *table = search->world->settings.blocks;
    for (int i = 0; i < NOOK_NEIGHBOUR_COUNT; i++) {
        const int offset[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        if (stepped && offset[walk->axis] != walk->step[walk->axis]) continue;
        const nook_cell cell = cell_of((int64_t[]){
            walk->cell[0] + offset[0], walk->cell[1] + offset[1], walk->cell[2] + offset[2]});
        const uint16_t id = nook_world_get(search->world, cell);
        if (table->blocks[entry_of(table, id)].shape != NOOK_SHAPE_QUADS) continue;
        const nook_local_ray ray = seen_from(walk, cell);
        offer(search, cell, id, nook_meet_shape(search->world, cell, id, &ray));
    }
}

// Goes on until the ray leaves the chunk, or is past the limit.
static void cross_chunk(ray_search *search, const nook_contents *contents) {
    ray_walk *walk = &search->walk;
    const bool overhangs = search->world->settings.overhangs;
    double exits[3];
    for (int axis = 0; axis < 3; axis++) exits[axis] = exit_distance(walk, axis, walk->cell[axis]);
    for (bool stepped = false;; stepped = true) {
        const nook_cell cell = cell_of(walk->cell);
        const uint16_t id = id_at(contents, number_of(cell));
        if (id) try_block(search, cell, id);
        if (overhangs) try_overhangs(search, stepped);
        const int axis = walk->axis = nearest_axis(exits);
        const int64_t from = walk->cell[axis], to = walk->cell[axis] += walk->step[axis];
        walk->distance = exits[axis];
        if (walk->distance > search->limit || from >> 5 != to >> 5) return;
        exits[axis] = exit_distance(walk, axis, to);
    }
}

static bool has_blocks(const nook_slot *slot) { return slot && !is_empty(&slot->contents); }

static bool is_overhung(const nook_world *world, nook_chunk_key key) {
    for (int i = 0; i < NOOK_NEIGHBOUR_COUNT && world->settings.overhangs; i++)
        if (has_blocks(find_slot(world, neighbour_key(key, i)))) return true;
    return false;
}

static void follow(ray_search *search) {
    const nook_world *world = search->world;
    ray_walk *walk = &search->walk;
    while (enter_bounds(walk, &world->map, world->settings.overhangs) &&
           walk->distance <= search->limit) {
        const nook_chunk_key key = key_of(cell_of(walk->cell));
        const nook_slot *slot = find_slot(world, key);
        if (has_blocks(slot) || is_overhung(world, key))
            cross_chunk(search, slot ? &slot->contents : &(nook_contents){0});
        else
            leap_chunk(walk);
    }
}

nook_status nook_world_cast_ray(const nook_world *world, const nook_ray *ray,
                                const nook_ray_options *options, nook_ray_hit *hit) {
    if (hit) *hit = (nook_ray_hit){0};
    if (!world || !ray || !hit) return NOOK_ERROR_ARGUMENT;
    ray_search search = {world, options ? *options : (nook_ray_options){0},
                         .limit = ray->max_distance, .hit = hit};
    const nook_float_mode mode = nook_float_mode_reset();
    const nook_status status = start_walk(ray, &search.walk);
    if (status == NOOK_OK) follow(&search);
    nook_float_mode_restore(mode);
    return status;
}
