// Saving triangles in the format that a path's extension names.
#ifndef NOOK_CLI_SAVE_H
#define NOOK_CLI_SAVE_H

#include <nook/export.h>

// In any case of letters.
bool nook_is_obj_path(const char *path);
bool nook_is_glb_path(const char *path);

// Both write pending outputs (output.h), and report their own errors. An OBJ file gets its
// materials and texture in files beside it.
bool nook_save_scene(const char *path, const nook_scene *scene);
bool nook_save_png(const char *path, const nook_image *image);

#endif
