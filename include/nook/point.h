/** Shading the engine's own models, so that they meet Nook's faces without a seam. */
#ifndef NOOK_POINT_H
#define NOOK_POINT_H

#include "mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A point on a model. */
typedef struct nook_point {
    int cell[3]; /**< In the view. */
    /** Each 0..1 within the cell. Less than 0.5 outside, it is shaded as at the side. */
    float offset[3];
    nook_face face; /**< The way the surface faces. NOOK_FACE_POS_Y suits a plant. */
} nook_point;

typedef struct nook_shade {
    float occlusion;     /**< 0..3. */
    float brightness;    /**< Of the occlusion. It is blended between corners, as a GPU does it. */
    float sun, emissive; /**< 0..1; zero without lighting. */
    float lamp[3];       /**< The emissive light's red, green and blue. */
} nook_shade;

/** Shades `count` points. On the side `face` of its cell, a point gets the shade that a cube's face
 *  has there. On the opposite side it gets that of the face behind it, as a carpet does the
 *  floor's. In between, the two are blended. Under a roof, or any front that gives no light, only
 *  the second counts. A lamp has at least its own light.
 *
 *  Of `options`, which may be NULL, it uses `blocks`, `ao` and `lighting`. A NULL `brightness` is
 *  the default preset. Any thread may call it. It is fastest when the points of a cell, and of each
 *  of its faces, come together. Returns the errors that nook_mesh_chunk() has for views and ids, or
 *  NOOK_ERROR_COORDINATE_RANGE for a point too far from its cell or a cell outside the view. */
nook_status nook_shade_points(const nook_view *view, const nook_point *points, size_t count,
                              const nook_mesh_options *options, const nook_brightness *brightness,
                              nook_shade *shades);

#ifdef __cplusplus
}
#endif

#endif
