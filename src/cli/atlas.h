// Joining the atlases of many chunks into one image of finished colours. It is then all that a
// viewer needs: it takes no vertex colours and no second texture.
#ifndef NOOK_CLI_ATLAS_H
#define NOOK_CLI_ATLAS_H

#include <nook/export.h>

#include "scene.h"

typedef struct joined_atlas {
    nook_image image;
    uint32_t *places; // Free these two, even after an error.
    uint8_t *pixels;
} joined_atlas;

// Gives every chunk the joined atlas in place of its own. Reports its own errors, and returns
// false.
bool nook_join_atlases(const cli_scene *scene, nook_world_mesh *worlds, size_t world_count,
                       joined_atlas *joined);

#endif
