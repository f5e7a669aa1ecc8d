/** Baking ambient occlusion for any triangle mesh, into a map over its UVs or into its vertices.
 *
 *  A value is linear, from 0 (hidden) to 1 (open): the cosine-weighted share of directions from
 *  which the surface is seen. Triangles block from both sides, as far as they are opaque. */
#ifndef NOOK_BAKE_H
#define NOOK_BAKE_H

#include "tasks.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    NOOK_BAKE_DEFAULT_SIZE = 1024,
    NOOK_BAKE_MAX_SIZE = 16384,
    NOOK_BAKE_DEFAULT_DIRECTIONS = 784,
    NOOK_BAKE_MAX_DIRECTIONS = 65536,
    NOOK_BAKE_MAX_TRIANGLES = 1 << 26 /**< In a mesh and its occluders together. */
};

typedef enum nook_bake_wrap { NOOK_BAKE_REPEAT, NOOK_BAKE_CLAMP, NOOK_BAKE_MIRROR } nook_bake_wrap;

/** All zero is opaque, and seen from the front. A point's opacity is its alpha, from 0 to 1, times
 *  1 - `transparency`. */
typedef struct nook_bake_material {
    float transparency; /**< From 0 to 1. */
    /** If above 0, a point is opaque where its opacity reaches this, and elsewhere clear. */
    float cutoff;
    /** An image over the mesh's `alpha_uvs`, whose first row is v = 0. NULL means all 255. */
    const uint8_t *alpha;
    int alpha_width, alpha_height;
    size_t alpha_stride; /**< From one pixel to the next: 4 in RGBA. 0 means 1. */
    nook_bake_wrap wrap_u, wrap_v;
    /** A connected sheet of such faces is baked from behind if its front is mostly hidden. */
    bool double_sided;
} nook_bake_material;

/** Triangles in the caller's memory. A stride is in bytes, and 0 means tightly packed. */
typedef struct nook_bake_mesh {
    const float *positions; /**< x, y, z. */
    /** x, y, z, of any length. If NULL, faces are flat and wind counter-clockwise. */
    const float *normals;
    const float *uvs; /**< u, v. They repeat outside 0..1. Only a map's own mesh needs them. */
    size_t position_stride, normal_stride, uv_stride;
    size_t vertex_count;
    /** Three a triangle. With neither array, each three vertices in a row make one. */
    const uint32_t *indices;
    const uint16_t *short_indices;
    size_t triangle_count;

    const nook_bake_material *materials; /**< With none, the mesh is opaque. */
    size_t material_count;
    const uint32_t *triangle_materials; /**< An index for each triangle. NULL means all 0. */
    const float *alpha_uvs;             /**< u, v. Only materials with an image need them. */
    size_t alpha_uv_stride;
} nook_bake_mesh;

typedef enum nook_bake_format {
    NOOK_BAKE_U8,   /**< uint8_t, where 255 is open. */
    NOOK_BAKE_U16,  /**< uint16_t, where 65535 is. */
    NOOK_BAKE_FLOAT /**< float, where 1 is. */
} nook_bake_format;

typedef struct nook_bake_options {
    int width;  /**< Of a map. 0 means 1024. */
    int height; /**< 0 means the width. */
    /** Makes the map's first row v = 1, as in an image for OBJ. Otherwise it is v = 0, as in an
     *  image for glTF, and in what OpenGL uploads. */
    bool flip_v;
    nook_bake_format format;
    int directions; /**< Over the whole sphere, rounded up to an even number. 0 means 784. */
    nook_simd simd;

    const nook_bake_mesh *occluders; /**< Further meshes, which only cast shade. */
    size_t occluder_count;
    float max_distance; /**< What is further from a point does not shade it. 0 means no limit. */

    float up[3]; /**< For the sky and the ground, of any length. All zero means +Y. */
    bool sky;    /**< Light comes only from above the horizon, so an open wall gets one half. */
    /** An endless floor, `ground_height` along `up` from the origin. It hides all beneath it, and
     *  shades what is above within `max_distance`. */
    bool ground;
    float ground_height;

    nook_tasks tasks;
    nook_progress progress;
    nook_allocator allocator; /**< Used only on the calling thread. */
} nook_bake_options;

typedef struct nook_bake_report {
    double coverage; /**< The share of a map's texels that belong to a triangle. */
    double overlap;  /**< The share of those that belong to several, and hold their mean. */
    double traced;   /**< The share of the points shaded that took rays, not depth maps. */
    /** After NOOK_ERROR_NOT_FINITE or NOOK_ERROR_INDEX_RANGE: the triangle at fault, and its mesh,
     *  which is 0 for the one baked and 1 + i for occluder i. */
    size_t bad_mesh, bad_triangle;
    /** The share of the surface whose front is under 1/16 open. Above a half, the mesh may be a
     *  closed room, which needs a `max_distance`. */
    double enclosed;
} nook_bake_report;

/** Bakes a map of `mesh` into the `size` bytes at `values`, row after row with no gaps. Texels that
 *  no triangle covers, and the rim of those buried in other geometry, take their neighbours'
 *  values.
 *
 *  `options` and `report` may be NULL. Nothing is kept after the call, and any number of calls may
 *  run at once. The bytes are the same for every instruction set and number of threads.
 *
 *  Returns NOOK_ERROR_NO_UVS if no triangle has an area in UV space, NOOK_ERROR_UV_REPEATS if the
 *  UVs cover the map over 4,096 times, NOOK_ERROR_NOT_FINITE, NOOK_ERROR_INDEX_RANGE,
 *  NOOK_ERROR_BUFFER_SIZE, NOOK_ERROR_LIMIT past a maximum above,
 *  NOOK_ERROR_CANCELLED, NOOK_ERROR_MEMORY, NOOK_ERROR_SIMD, NOOK_ERROR_VALUE or
 *  NOOK_ERROR_ARGUMENT. After an error `values` is untouched. */
nook_status nook_bake_map(const nook_bake_mesh *mesh, const nook_bake_options *options,
                          void *values, size_t size, nook_bake_report *report);

/** Bakes one value for each vertex of `mesh`, and needs no UVs. A vertex gets the mean of the
 *  visible surface around it, and is open if no triangle uses it. The rest is as for
 *  nook_bake_map(). */
nook_status nook_bake_vertices(const nook_bake_mesh *mesh, const nook_bake_options *options,
                               void *values, size_t size, nook_bake_report *report);

/** Whether a map over a mesh's UVs can be right. If not, see unwrap.h. */
typedef enum nook_uv_fit {
    NOOK_UVS_FIT,       /**< Each surface has its own texels, or shares them with the same shade. */
    NOOK_UVS_MISSING,   /**< There are none. */
    NOOK_UVS_COLLAPSED, /**< Surfaces have next to no texels, as with a palette. */
    NOOK_UVS_SHARED     /**< Tiled, stacked or mirrored surfaces need different shades. */
} nook_uv_fit;

/** Judges the UVs of `mesh` for nook_bake_map() with the same `options`. Where they overlap, it
 *  bakes a small map to compare the shades. Errors are as there, but for the two about UVs. */
nook_status nook_bake_check_uvs(const nook_bake_mesh *mesh, const nook_bake_options *options,
                                nook_uv_fit *fit, nook_bake_report *report);

#ifdef __cplusplus
}
#endif

#endif
