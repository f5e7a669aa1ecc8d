/** Plain float triangles from a smooth surface: for physics and for export. */
#ifndef NOOK_SURFACE_TRIANGLES_H
#define NOOK_SURFACE_TRIANGLES_H

#include "surface.h"
#include "triangles.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nook_surface_triangle_options {
    /** A mask of nook_attribute, without UVs. 0: positions, normals and colours. The texture
     *  ids are the materials. */
    unsigned attributes;
    /** A vertex lies at `(origin + its place in the chunk) * scale`. A scale of 0 means 1. */
    float origin[3], scale;
    const nook_paint *palette; /**< Its colours, indexed by material. NULL: everything is white. */
    size_t palette_size;
    /** Its four values are for none, 1/4, 1/2 and 3/4 or more of the light blocked, and are
     *  blended. NULL: the default preset. */
    const nook_brightness *brightness;
} nook_surface_triangle_options;

/** Unpacks a mesh's vertices. `*triangles` shares the mesh's indices, and `surfacer` owns its other
 *  arrays until its next such call or its destruction.
 *  Returns NOOK_ERROR_ARGUMENT for a NULL other than `options`; NOOK_ERROR_VALUE for a bad option
 *  or a material outside the palette; or NOOK_ERROR_MEMORY. After an error `*triangles` is empty
 *  and `surfacer` still works. */
nook_status nook_triangulate_surface(nook_surfacer *surfacer, const nook_surface_mesh *mesh,
                                     const nook_surface_triangle_options *options,
                                     nook_triangles *triangles);

#ifdef __cplusplus
}
#endif

#endif
