/** What to draw and what to make: a tree of the chunks of every level around a camera.
 *
 *  It holds no cells, only a pointer of the engine's for each mesh, so it suits any storage and any
 *  kind of mesh. It is for one thread at a time. A call that returns a status gives
 *  NOOK_ERROR_ARGUMENT for a NULL that it does not allow. The others do nothing for a NULL. */
#ifndef NOOK_LOD_H
#define NOOK_LOD_H

#include "downsample.h"
#include "mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { NOOK_MAX_DETAIL_RADIUS = 1024 };

/** The place of a chunk of any level. Its first cell is `32 * chunk << level`, in full detail. */
typedef struct nook_lod_key {
    nook_chunk_key chunk;
    int level;
} nook_lod_key;

typedef struct nook_lod nook_lod;

typedef struct nook_lod_options {
    nook_allocator allocator;
    /** Cells within this distance of the eye are in full detail, and each doubling of it is a level
     *  coarser. Up to NOOK_MAX_DETAIL_RADIUS; 0 means 256. */
    float detail_radius;
    /** No chunk that lies further off is wanted. Up to `detail_radius << NOOK_MAX_LEVEL`; 0 means
     *  4,096. */
    float view_distance;
    /** No chunk outside these cells is wanted: give at least the world's floor and ceiling. An axis
     *  whose `min` and `max` are both 0 has no bounds. */
    nook_box bounds;
    /** Chunks that touch, even at a corner, differ by at most one level, once every wanted chunk
     *  is put or while they come from coarse to fine. A radius below 112 then grows faster. */
    bool balanced;
} nook_lod_options;

/** Returns NOOK_ERROR_VALUE for a bad option or NOOK_ERROR_MEMORY, and then `*lod` is NULL. */
nook_status nook_lod_create(const nook_lod_options *options, nook_lod **lod);

/** The meshes are the engine's: nook_lod_clear() and nook_lod_take_unused() hand them all back. */
void nook_lod_destroy(nook_lod *lod);

/** How many levels it takes to reach the view distance. */
int nook_lod_level_count(const nook_lod *lod);

/** What the tree needs to know of a mesh. */
typedef struct nook_lod_sides {
    uint8_t connected[NOOK_FACE_COUNT]; /**< As `nook_mesh.connected_sides`. */
    uint8_t missing; /**< Mask of the sides whose faces a missing neighbour hid. */
} nook_lod_sides;

/** Those of a mesh that was made from `view` with `find_connected_sides`, on any thread. */
nook_lod_sides nook_lod_sides_of(const nook_view *view, const nook_mesh *mesh);

/** Says that a chunk is ready. `mesh` is anything of the engine's, or NULL if there is nothing to
 *  draw. With NULL `sides`, it hides nothing behind it. `*replaced` gets the chunk's last `mesh`,
 *  or NULL; `replaced` may be NULL. Returns NOOK_ERROR_VALUE for a level past the count,
 *  NOOK_ERROR_COORDINATE_RANGE for a chunk outside the bounds, or NOOK_ERROR_MEMORY. */
nook_status nook_lod_put(nook_lod *lod, nook_lod_key key, const nook_lod_sides *sides, void *mesh,
                         void **replaced);

/** Says that a chunk is neither ready nor being made, as after a failed job, so that it can be
 *  wanted again. Returns its `mesh`, or NULL. */
void *nook_lod_remove(nook_lod *lod, nook_lod_key key);

typedef struct nook_lod_camera {
    double eye[3]; /**< In cells of full detail. */
    /** Column-major, from positions relative to the eye to clip space. Its near and far planes are
     *  not used. If it is all zero, nothing is culled. */
    float view_projection[16];
    /** Cull by the frustum alone, as when the eye is inside rock. So does a parallel projection. */
    bool see_through;
} nook_lod_camera;

typedef struct nook_lod_draw {
    void *mesh;
    nook_lod_key key;
    float offset[3]; /**< From the eye to the chunk's first corner, in cells of full detail. */
    float distance;  /**< From the eye to the nearest point of the chunk. */
    /** Masks of the sides on which the neighbour is drawn at a coarser level, or at finer ones. */
    uint8_t coarser, finer;
    /** The sides to close: those, and any whose neighbour came after this mesh was made. */
    uint8_t seams;
} nook_lod_draw;

/** Chooses the meshes to draw, near to far. Before culling, they cover each ready chunk exactly
 *  once: a coarse chunk stays until all of its children are ready, and so do they until it is.
 *  `lod` owns `*draws` until the next choice. Returns NOOK_ERROR_NOT_FINITE,
 *  NOOK_ERROR_COORDINATE_RANGE for an eye outside the world, or NOOK_ERROR_MEMORY. After an error
 *  there are no draws. */
nook_status nook_lod_choose(nook_lod *lod, const nook_lod_camera *camera,
                            const nook_lod_draw **draws, size_t *count);

/** Takes up to `capacity` of the chunks that the last choice lacked, those that look biggest first,
 *  and returns how many. Each is given once: put it, if only with no mesh, or remove it. */
size_t nook_lod_take_wanted(nook_lod *lod, nook_lod_key *keys, size_t capacity);

/** Removes one of the chunks that the last choice had no more use for, the finest first, and gives
 *  its key and `mesh`. It may be one that was taken and never put. Returns false if none is
 *  left. */
bool nook_lod_take_unused(nook_lod *lod, nook_lod_key *key, void **mesh);

/** Makes every chunk unused. */
void nook_lod_clear(nook_lod *lod);

#ifdef __cplusplus
}
#endif

#endif
