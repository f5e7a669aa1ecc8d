/** Reading MagicaVoxel files. Part of nook::io. Everything here is already turned to +Y up. */
#ifndef NOOK_VOX_H
#define NOOK_VOX_H

#include "material.h"
#include "tasks.h"
#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    NOOK_VOX_PALETTE_SIZE = 256,
    NOOK_VOX_NONE = -1 /**< No parent, or no model. */
};

typedef struct nook_vox_voxel {
    uint8_t x, y, z;
    uint8_t id; /**< Its palette index, 1..255. */
} nook_vox_voxel;

typedef struct nook_vox_model {
    const nook_vox_voxel *voxels;
    size_t voxel_count;
    nook_cell pivot; /**< The point of the model that lies at its node's origin. */
    nook_box bounds; /**< Of its voxels; all zero if it has none. */
} nook_vox_model;

/** Takes the point p to `rotation * p + translation`. The rotation may also mirror. */
typedef struct nook_vox_transform {
    int8_t rotation[3][3]; /**< By row. */
    int32_t translation[3];
} nook_vox_transform;

/** A visible object or group. One that the file uses several times appears that often. */
typedef struct nook_vox_node {
    const char *name;          /**< Empty if it has none. */
    int32_t parent;            /**< An earlier node, or NOOK_VOX_NONE. */
    int32_t model;             /**< What it shows, or NOOK_VOX_NONE. */
    nook_vox_transform local;  /**< To its parent. */
    nook_vox_transform global; /**< To the scene. */
} nook_vox_node;

/** One frame of a file. It never changes, so any number of threads may use it. */
typedef struct nook_vox {
    const nook_vox_model *models;
    size_t model_count;
    const nook_vox_node *nodes;
    size_t node_count;
    nook_box bounds;      /**< Of the visible voxels; all zero if there are none. */
    uint32_t frame_count; /**< 1 unless the file is animated. */
    nook_material materials[NOOK_VOX_PALETTE_SIZE]; /**< By id. */
    /** For the mesher: each texture is the id, and what glows is a lamp. Glass and clouds are
     *  translucent, and hide each other's faces. */
    const nook_block_table *blocks;
} nook_vox;

/** Why a call failed. */
typedef struct nook_vox_error {
    size_t offset;     /**< The byte at fault, or 0 if no one byte is. */
    char message[160]; /**< The cause and that offset, ready to show. */
} nook_vox_error;

typedef struct nook_vox_options {
    nook_allocator allocator;
    uint32_t frame;        /**< The frame of an animation, from 0. */
    bool opaque_glass;     /**< Drops all transparency, as for a collision mesh. */
    nook_vox_error *error; /**< If not NULL, is filled in on failure. */
} nook_vox_options;

/** Reads a file of version 150 or 200 from memory. The scene keeps no pointer to `data`.
 *  A file with only a palette gives a scene with no models.
 *  Returns NOOK_ERROR_FORMAT, NOOK_ERROR_VERSION, NOOK_ERROR_TRUNCATED or NOOK_ERROR_DAMAGED for
 *  a bad file; NOOK_ERROR_LIMIT past a limit of docs/limits.md; NOOK_ERROR_VALUE for a frame that
 *  the file lacks; NOOK_ERROR_ARGUMENT or NOOK_ERROR_MEMORY. After an error `*vox` is NULL. */
nook_status nook_vox_read(const void *data, size_t size, const nook_vox_options *options,
                          nook_vox **vox);

/** The same from a path, which adds NOOK_ERROR_FILE. */
nook_status nook_vox_load(const char *path, const nook_vox_options *options, nook_vox **vox);

/** Frees a scene and all that it points to, its block table too. NULL is ignored. */
void nook_vox_destroy(nook_vox *vox);

typedef struct nook_vox_place_options {
    /** NULL: the whole scene. Otherwise this one of its models, with its pivot at the origin. */
    const nook_vox_model *model;
    nook_vox_error *error;  /**< If not NULL, is filled in on failure. */
    nook_progress progress; /**< Asked before each node is read and each chunk is written. */
} nook_vox_place_options;

/** Writes a scene's voxels into `world`, a later node's over an earlier one's, and leaves the
 *  other cells as they are. Unless it is NULL, `*filled` gets how many cells of air were filled.
 *  Its scratch memory does not grow with the number of copies of a model.
 *  Returns NOOK_ERROR_ARGUMENT; or NOOK_ERROR_CANCELLED or an error of nook_world_set(), after
 *  which the world has part of the scene, and placing it again gives the whole. */
nook_status nook_vox_place(const nook_vox *vox, const nook_vox_place_options *options,
                           nook_world *world, size_t *filled);

#ifdef __cplusplus
}
#endif

#endif
