// Turning a smooth scene into triangles with materials, and saving them.
#ifndef NOOK_CLI_SMOOTH_EXPORT_H
#define NOOK_CLI_SMOOTH_EXPORT_H

#include "export.h"
#include "smooth_scene.h"

// Writes pending outputs (output.h). Reports its own errors, and returns false.
bool nook_export_smooth(smooth_scene *scene, const export_settings *settings, const char *path);

#endif
