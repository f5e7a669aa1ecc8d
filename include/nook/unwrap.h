/** New UVs for any triangle mesh, which give each surface its own texels at an even density. */
#ifndef NOOK_UNWRAP_H
#define NOOK_UNWRAP_H

#include "bake.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nook_unwrap_options {
    int width;  /**< Of the map that will be baked. 0 means 1024. */
    int height; /**< 0 means the width. */
    nook_progress progress;
    nook_allocator allocator;
} nook_unwrap_options;

/** A mesh cut along its seams. Its triangles, and their corners, keep their order. */
typedef struct nook_unwrapped {
    /** Ready to bake: it has `uvs` in 0..1, `indices`, and tightly packed copies of the other
     *  vertex arrays. It still points to the old mesh's `materials` and `triangle_materials`.
     *  Vertices are numbered in the order of their first use, and unused ones are left out. */
    nook_bake_mesh mesh;
    const uint32_t *old_vertices; /**< For each vertex, the one that it is a copy of. */
    size_t chart_count;
    double coverage; /**< The share of the map that lies under triangles. */
    /** Charts share no texel, even through a bilinear filter, in this many mip levels from the
     *  first. With room enough, it is 3 in a map of 1024, and one more each time that doubles. */
    int mip_levels;

    struct {
        nook_allocator allocator;
        void *memory;
        size_t size;
    } internal;
} nook_unwrapped;

/** Unwraps `mesh`, whose own `uvs` are ignored. `options` may be NULL. Any number of calls may
 *  run at once.
 *
 *  Returns NOOK_ERROR_MAP_FULL if the map has too few texels to keep the charts apart,
 *  NOOK_ERROR_NOT_FINITE, NOOK_ERROR_INDEX_RANGE, NOOK_ERROR_LIMIT past a maximum of bake.h,
 *  NOOK_ERROR_CANCELLED, NOOK_ERROR_MEMORY, NOOK_ERROR_VALUE or NOOK_ERROR_ARGUMENT. After an error
 *  `*unwrapped` is all zero. */
nook_status nook_unwrap(const nook_bake_mesh *mesh, const nook_unwrap_options *options,
                        nook_unwrapped *unwrapped);

/** Frees the arrays and zeroes `*unwrapped`, which may be NULL or all zero already. */
void nook_unwrapped_release(nook_unwrapped *unwrapped);

#ifdef __cplusplus
}
#endif

#endif
