// Keeps the chunks of every level of detail around the player loaded, lit and meshed.
#ifndef SANDBOX_STREAM_H
#define SANDBOX_STREAM_H

#include <nook/gpu_mesh.h>

#include "sandbox.h"

typedef struct stream {
    // Set these before opening it.
    const nook_block_table *blocks, *gpu_blocks;
    const nook_levels *scene; // Where unedited chunks come from. NULL generates terrain.
    const char *save_folder;
    nook_lod_options view;
    nook_ao ao;
    nook_lighting lighting;
    nook_gpu *gpu; // NULL to mesh on the workers. It meshes only level 0.
    // The first makes something to draw of a mesh that has quads, and the second frees that.
    void *(*upload)(void *user, nook_lod_key key, const nook_mesh *mesh,
                    const nook_mesh_options *options);
    void (*release)(void *uploaded);
    void *user;

    nook_world *world; // Level 0.
    nook_levels *levels;
    nook_lod *lod;
    nook_lighter *lighter;
    nook_gpu_mesher *gpu_mesher; // NULL while the workers mesh.

    const nook_lod_draw *draws; // What the last update chose.
    size_t draw_count;
    int waiting;                   // Jobs that are not finished.
    double light_ms, mesh_seconds; // Of the last update; of meshes with quads, in this mode.
    size_t mesh_count;
} stream;

void open_stream(stream *chunks);
void close_stream(stream *chunks);

// Meshes everything again.
void set_shading(stream *chunks, nook_ao ao, nook_lighting lighting);

// Call it once a frame.
void update_stream(stream *chunks, const nook_lod_camera *camera);

// Changes a cell and saves that, unless its chunk is not loaded.
void edit_cell(stream *chunks, nook_cell cell, uint16_t id);

#endif
