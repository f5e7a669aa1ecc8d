/** Casting a ray through a world's cells, to find the block that a player aims at. */
#ifndef NOOK_RAY_H
#define NOOK_RAY_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nook_ray {
    double origin[3];
    double direction[3]; /**< Of any length but zero. */
    double max_distance; /**< In cells. It may be INFINITY. */
} nook_ray;

typedef struct nook_ray_options {
    /** Asked about each block that the ray meets; false lets the ray through, as for water. A block
     *  and the fluid that it stands in are asked about apart, each by its own id. The nearest comes
     *  first, unless the table has quads that reach out of their cells.
     *  Without it every block stops the ray. Air never does. It must not change the world. */
    bool (*stops)(void *user, nook_cell cell, uint16_t id);
    void *user;
} nook_ray_options;

typedef struct nook_ray_hit {
    uint16_t id; /**< The block, or the fluid that it stands in. 0 for a miss, and the rest too. */
    nook_cell cell;
    /** The way that the face that was hit looks, or the nearest to that. From inside a block, it is
     *  the side most behind the ray. */
    nook_face face;
    nook_cell in_front; /**< The cell across that side, where a new block would go. */
    double distance;    /**< From the origin, in cells. */
} nook_ray_hit;

/** Finds the first block that stops a ray. Unloaded chunks are air. Shapes and fluids are as they
 *  are meshed, and a model fills its cell.
 *  A ray that starts on a block's face and points away from it does not hit that block.
 *  Returns NOOK_ERROR_ARGUMENT for a NULL other than `options`, NOOK_ERROR_COORDINATE_RANGE for an
 *  origin outside the world, or NOOK_ERROR_VALUE for a direction that is zero or not finite, or a
 *  `max_distance` that is not above zero. */
nook_status nook_world_cast_ray(const nook_world *world, const nook_ray *ray,
                                const nook_ray_options *options, nook_ray_hit *hit);

#ifdef __cplusplus
}
#endif

#endif
