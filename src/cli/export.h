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

// Palette entries that differ only in colour share a material, and so a draw call.
typedef struct export_look {
    nook_paint paints[NOOK_VOX_PALETTE_SIZE];
    nook_material materials[NOOK_VOX_PALETTE_SIZE];
    size_t material_count;
    uint8_t texture[NOOK_VOX_PALETTE_SIZE][3];
} export_look;

// `look` starts as zero.
void nook_choose_look(const nook_vox *vox, bool color_in_texture, export_look *look);

cli_option nook_scale_option(export_settings *settings);
cli_option nook_origin_option(export_settings *settings);

// How far a scene with these bounds moves to have the origin asked for. `shift` starts as zero.
void nook_origin_shift(nook_box box, int origin, float shift[3]);

// A node that shows mesh 0, and is named after a file. `name` holds its name.
nook_node nook_root_node(const char *path, char name[NAME_MAX + 1]);

// Writes pending outputs (output.h), and gives the number of triangles in them.
bool nook_export_scene(const cli_scene *scene, const export_settings *settings, const char *path,
                       size_t *triangle_count);

#endif
