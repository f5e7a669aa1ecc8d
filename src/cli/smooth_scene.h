// Meshing a .vox scene as a smooth surface, for nook smooth and nook render.
#ifndef NOOK_CLI_SMOOTH_SCENE_H
#define NOOK_CLI_SMOOTH_SCENE_H

#include "device.h"
#include "scene.h"

// All zero is the default.
typedef struct smooth_settings {
    int method, no_ao; // Places in their options' choices.
    double range;
    int cones;
    bool tuned; // One of the options below was given.
} smooth_settings;

cli_option nook_method_option(smooth_settings *settings);
cli_option nook_ao_range_option(smooth_settings *settings);
cli_option nook_ao_cones_option(smooth_settings *settings);

// Exits if the device cannot do what the settings ask.
void nook_check_smooth_usage(const cli_command *command, const smooth_settings *settings,
                             const cli_device *device);

// The part of a chunk that has a surface. Glass has one of its own, so that what is behind it
// shows.
typedef struct smooth_chunk {
    nook_layer layer;
    nook_chunk_key key;
    nook_box box; // Its samples. Vertices count from the centre of the cell `box.min`.
    nook_surface_mesh mesh;
    void *memory; // Holds the mesh's arrays.
} smooth_chunk;

typedef struct smooth_scene {
    cli_scene blocks;
    smooth_chunk *chunks; // Only those with a surface, in order of layer, then z, then y, then x.
    size_t chunk_count, vertices, triangles;
    nook_surfacer *surfacers[NOOK_MAX_THREADS];
} smooth_scene;

// Uses the crew's GPU if it has one. Reports its own errors, and returns false. Close the scene
// even after one.
bool nook_smooth_open(nook_crew *crew, const char *path, scene_settings common,
                      smooth_settings settings, smooth_scene *scene);
void nook_smooth_close(smooth_scene *scene);

// That of one of the pool's threads, made on first use. NULL if memory runs out.
nook_surfacer *nook_smooth_surfacer(smooth_scene *scene, int worker);

// Adds the file's name, counts and bounds, and the volume inside the surface.
void nook_smooth_describe(const smooth_scene *scene, cJSON *object);

#endif
