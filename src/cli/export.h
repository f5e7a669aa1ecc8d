// Turning a meshed .vox scene, of blocks or smooth, into triangles, materials and nodes, and saving
// them.
#ifndef NOOK_CLI_EXPORT_H
#define NOOK_CLI_EXPORT_H

#include "scene.h"

enum { NOOK_ORIGIN_FILE, NOOK_ORIGIN_CENTER, NOOK_ORIGIN_GROUND };

typedef struct export_settings {
    double scale;
    int origin;
    bool objects, palette, fewest;
} export_settings;

// Writes pending outputs (output.h), and gives the number of triangles in them. With an atlas, the
// scene's meshes cannot be used afterwards.
bool nook_export_scene(cli_scene *scene, const export_settings *settings, const char *path,
                       size_t *triangle_count);

#endif
