// Loading and meshing a .vox scene, as every subcommand does.
#ifndef NOOK_CLI_SCENE_H
#define NOOK_CLI_SCENE_H

#include <nook/export.h>
#include <nook/vox.h>

#include "arguments.h"
#include "device.h"
#include "host/world_mesh.h"
#include "report.h"

// All zero is the default.
typedef struct scene_settings {
    int frame, ao, brightness; // The last two are places in their options' choices.
    bool lit, sun_given;       // Either turns light on.
    double sun;
    bool white_lamps;
    bool opaque;
    bool sortable;             // Glass stays unmerged.
    const nook_cell *probe;    // If not NULL, only what is around this cell is kept, and unmerged.
    bool smooth, smooth_tuned; // The second says that one of the following was given.
    int method, cones;
    double range;
    nook_detail detail; // See nook_scene_detail().
    bool lod_given, detail_at_given;
} scene_settings;

// The modes that --ao offers: those that shade vertices, those that a file can hold, and all.
#define NOOK_VERTEX_AO_MODES "vertex|none|kernel3|kernel5"
#define NOOK_EXPORTED_AO_MODES NOOK_VERTEX_AO_MODES "|atlas"
#define NOOK_DRAWN_AO_MODES NOOK_EXPORTED_AO_MODES "|shader"

cli_option nook_frame_option(scene_settings *settings);
cli_option nook_ao_option(scene_settings *settings, const char *modes);
cli_option nook_brightness_option(scene_settings *settings);
cli_option nook_opaque_option(scene_settings *settings);
cli_option nook_sun_option(scene_settings *settings);
cli_option nook_white_lamps_option(scene_settings *settings);
cli_option nook_method_option(scene_settings *settings);
cli_option nook_ao_range_option(scene_settings *settings);
cli_option nook_ao_cones_option(scene_settings *settings);
cli_option nook_lod_option(scene_settings *settings);
cli_option nook_detail_at_option(scene_settings *settings);
cli_option nook_detail_radius_option(scene_settings *settings);

nook_detail nook_scene_detail(const scene_settings *settings);
nook_ao nook_scene_ao(const scene_settings *settings);

// What a subcommand for scenes was asked.
typedef struct scene_request {
    cli_arguments arguments;
    cli_device device;
    scene_settings settings;
} scene_request;

// Exits if the three options for detail disagree.
void nook_check_detail_usage(const cli_command *command, const scene_settings *settings);

// Exits if the device cannot do what the settings ask.
void nook_check_device_usage(const cli_command *command, const scene_request *request);

typedef struct cli_scene {
    const char *path;
    double start; // In nook_cli_seconds().
    nook_crew *crew;
    scene_settings settings;
    nook_brightness brightness;
    float sun_altitude;
    nook_vox *vox;
    bool colored_light;
    nook_world *world;
    size_t voxels;
    nook_world_mesh meshed;
    nook_world_surface surface; // Empty unless it is smooth.
} cli_scene;

// These report their own errors, and return false.

// Does a subcommand's work, finishes its outputs (output.h), prints its summary, and adds to
// `result` what --json should say beyond the scene's own description.
typedef bool scene_action(void *context, cli_scene *scene, cJSON *result);

// Opens each input in turn and acts on it. Returns the exit status.
int nook_run_on_scenes(scene_request *request, scene_action *act, void *context);

nook_mesh_options nook_scene_mesh_options(const cli_scene *scene);

// Meshes one of the scene's models alone, about its pivot. Release the result even after an error.
bool nook_scene_mesh_model(const cli_scene *scene, size_t model, nook_world_mesh *meshed);

typedef struct joined_atlas {
    nook_image image;
    uint32_t *places; // Free these two, even after an error.
    uint8_t *pixels;
} joined_atlas;

// Gives every chunk one joined atlas in place of its own (atlas.c).
bool nook_join_atlases(const cli_scene *scene, nook_world_mesh *worlds, size_t world_count,
                       joined_atlas *joined);

// What light multiplies linear colour by, at the scene's sun altitude.
static inline float scene_light(const cli_scene *scene, nook_vertex_light light) {
    return nook_light_brightness((float)light.sun / 255, (float)light.emissive / 255,
                                 scene->sun_altitude);
}

static inline double scene_milliseconds(const cli_scene *scene) {
    return 1e3 * (nook_cli_seconds() - scene->start);
}

#endif
