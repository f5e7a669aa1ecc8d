// Turning a meshed .vox scene into triangles, materials and nodes, and saving them.
#ifndef NOOK_CLI_EXPORT_H
#define NOOK_CLI_EXPORT_H

#include <limits.h>
#include <nook/export.h>

#include "scene.h"

enum { NOOK_ORIGIN_FILE, NOOK_ORIGIN_CENTER, NOOK_ORIGIN_GROUND };

typedef struct export_settings {
    double scale;
    int origin;
    bool objects, palette, fewest;
} export_settings;

cli_option nook_scale_option(export_settings *settings);
cli_option nook_origin_option(export_settings *settings);

// How far a scene with these bounds moves to have the origin asked for. `shift` starts as zero.
void nook_origin_shift(nook_box box, int origin, float shift[3]);

// A node that shows mesh 0, and is named after a file. `name` holds its name.
nook_node nook_root_node(const char *path, char name[NAME_MAX + 1]);

// Writes pending outputs (output.h), and gives the number of triangles made.
bool nook_export_scene(const cli_scene *scene, const export_settings *settings, const char *path,
                       size_t *triangle_count);

#endif
