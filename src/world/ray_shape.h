// Where a ray meets the shape in one cell, as the mesher would build it.
#ifndef NOOK_WORLD_RAY_SHAPE_H
#define NOOK_WORLD_RAY_SHAPE_H

#include "../base/point3.h"
#include "state.h"

// A ray, from the corner of a cell. Rounding stays small because `point` is near that cell.
typedef struct nook_local_ray {
    point3 point, direction; // The direction has length 1.
    double distance;         // From the origin to `point`.
    nook_face face;          // To report if the origin is inside the shape.
} nook_local_ray;

typedef struct nook_ray_contact {
    double distance; // From the origin; INFINITY for a miss.
    nook_face face;
} nook_ray_contact;

// With the boxes, cross or quads of the block `id`, which is at `cell`.
nook_ray_contact nook_meet_shape(const nook_world *world, nook_cell cell, uint16_t id,
                                 const nook_local_ray *ray);

// With the flowing fluid that it is, or stands in.
nook_ray_contact nook_meet_fluid(const nook_world *world, nook_cell cell, uint16_t id,
                                 const nook_local_ray *ray);

#endif
