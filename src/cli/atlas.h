// Joining the atlases of many chunks into one image of finished colours. It is then all that a
// viewer needs: it takes no vertex colours and no second texture.
#ifndef NOOK_CLI_ATLAS_H
#define NOOK_CLI_ATLAS_H

#include <nook/export.h>

#include "scene.h"

typedef struct joined_atlas {
    nook_image image;
    // The meshes that were joined, with their places in `image`. They borrow all other arrays.
    nook_world_mesh *worlds;
    nook_chunk_mesh *chunks;
    uint32_t *places;
    uint8_t *pixels;
} joined_atlas;

// Reports its own errors, and returns false. Release the result even then.
bool nook_join_atlases(const cli_scene *scene, const nook_world_mesh *worlds, size_t world_count,
                       joined_atlas *joined);
void nook_joined_atlas_release(joined_atlas *joined);

#endif
