#include "ray_shape.h"

#include "../block/fluid.h"

// An origin this near a face is on it. The table snaps shapes to a grid of this step.
#define NOOK_ON_FACE (1.0 / 65536)
// Triangles are larger by this share, so that no ray slips between two.
#define NOOK_SEAM 1e-12

// The quads of one cell.
typedef struct {
    const nook_block_table *table;
    uint32_t first_use, count;
    uint32_t heights[2][2]; // Of a fluid.
} cell_surface;

// What a ray has found of them.
typedef struct {
    nook_ray_contact front, at_origin; // The nearest faces that it goes into.
    double back;                       // The distance of the nearest that it comes out of.
    bool leaves;                       // It comes out of one at its origin.
} crossings;

static nook_face face_against(point3 normal, double heading) {
    const point3 size = point_abs(normal);
    const int axis = size.y >= size.x && size.y >= size.z ? 1 : size.x >= size.z ? 0 : 2;
    const double part = axis == 0 ? normal.x : axis == 1 ? normal.y : normal.z;
    return (nook_face)(2 * axis + ((part > 0) == (heading > 0)));
}

static void cross_triangle(const nook_local_ray *ray, const point3 corners[3], bool two_sided,
                           crossings *found) {
    const point3 normal = face_normal(corners), from = point_sub(ray->point, corners[0]);
    const double heading = point_dot(normal, ray->direction);
    if (heading == 0) return;
    const point3 across = point_cross(from, ray->direction);
    const double u = -point_dot(point_sub(corners[2], corners[0]), across) / heading;
    const double v = point_dot(point_sub(corners[1], corners[0]), across) / heading;
    if (u < -NOOK_SEAM || v < -NOOK_SEAM || u + v > 1 + NOOK_SEAM) return;

    const double distance = ray->distance - point_dot(normal, from) / heading;
    const nook_ray_contact contact = {greater(distance, 0), face_against(normal, heading)};
    if (fabs(distance * heading) <= NOOK_ON_FACE * point_length(normal)) {
        if (two_sided || heading > 0)
            found->leaves = true;
        else
            found->at_origin = contact;
    } else if (distance > 0 && (two_sided || heading < 0)) {
        if (distance < found->front.distance) found->front = contact;
    } else if (distance > 0) {
        found->back = lesser(found->back, distance);
    }
}

static crossings cross_surface(const cell_surface *surface, const nook_local_ray *ray) {
    crossings found = {{INFINITY, 0}, {INFINITY, 0}, INFINITY, false};
    const nook_template *templates = surface->table->templates.items;
    const uint32_t *uses = (const uint32_t *)surface->table->uses.items + surface->first_use;
    for (uint32_t use = 0; use < surface->count; use++) {
        const nook_template *quad = &templates[uses[use] >> NOOK_USE_TEMPLATE];
        point3 at[4];
        for (int i = 0; i < 4; i++) {
            at[i] = point_load(quad->corners[i]);
            if (quad->flags & NOOK_TEMPLATE_FLUID)
                at[i].y *= surface->heights[at[i].x > 0][at[i].z > 0] / 16.0;
        }
        const bool two_sided = quad->flags & NOOK_TEMPLATE_TWO_SIDED;
        cross_triangle(ray, at, two_sided, &found);
        cross_triangle(ray, (point3[]){at[0], at[2], at[3]}, two_sided, &found);
    }
    // A flat box has a face each way, and a ray that starts on it only leaves it.
    if (!found.leaves && found.at_origin.distance < found.front.distance)
        found.front = found.at_origin;
    return found;
}

// A surface that is `closed` has an inside. A ray starts there if it comes out before it goes in.
static nook_ray_contact meet(const cell_surface *surface, bool closed, const nook_local_ray *ray) {
    const crossings found = cross_surface(surface, ray);
    const bool inside = closed && ray->distance == 0 && !found.leaves &&
                        found.back < found.front.distance - NOOK_ON_FACE;
    return inside ? (nook_ray_contact){0, ray->face} : found.front;
}

// As in a mesh, a missing chunk that is not air counts as opaque cubes.
static const nook_block_shape *shape_near(const nook_world *world, nook_cell cell, int x, int y,
                                          int z) {
    const nook_block_table *table = world->settings.blocks;
    cell = (nook_cell){cell.x + x, cell.y + y, cell.z + z};
    const nook_slot *slot = find_slot(world, key_of(cell));
    if (slot) return &table->shapes[entry_of(table, id_at(&slot->contents, number_of(cell)))];
    return &table->shapes[world->settings.missing == NOOK_MISSING_AIR ? 0 : table->count];
}

nook_ray_contact nook_meet_shape(const nook_world *world, nook_cell cell, uint16_t id,
                                 const nook_local_ray *ray) {
    const nook_block_table *table = world->settings.blocks;
    const nook_block_shape *own = &table->shapes[id];
    uint32_t arms = 0;
    for (int side = 0; side < NOOK_FACE_COUNT; side++) {
        if (!(own->arm_sides >> side & 1)) continue;
        int step[3] = {0};
        step[side / 2] = side & 1 ? -1 : 1;
        const nook_block_shape *other = shape_near(world, cell, step[0], step[1], step[2]);
        arms |= (uint32_t)connects(own, other, side) << side;
    }
    const nook_quad_set *set = quad_set_of(table, own, arms);
    const cell_surface surface = {table, set->first_use, .count = set->count};
    return meet(&surface, table->blocks[id].shape == NOOK_SHAPE_BOXES, ray);
}

nook_ray_contact nook_meet_fluid(const nook_world *world, nook_cell cell, uint16_t id,
                                 const nook_local_ray *ray) {
    const nook_block_table *table = world->settings.blocks;
    const nook_block_shape *own = &table->shapes[id];
    assert(is_flowing(own));
    cell_surface surface = {table, own->first_fluid_use, .count = NOOK_FACE_COUNT};
    uint32_t columns[3][3];
    for (int x = -1; x <= 1; x++)
        for (int z = -1; z <= 1; z++)
            columns[x + 1][z + 1] =
                fluid_column(shape_near(world, cell, x, 0, z), shape_near(world, cell, x, 1, z),
                             own->fluid_group);
    corner_heights(columns, surface.heights);
    return meet(&surface, true, ray);
}
