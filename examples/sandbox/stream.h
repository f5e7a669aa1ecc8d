// Keeps the chunks around the player loaded, lit and meshed.
#ifndef SANDBOX_STREAM_H
#define SANDBOX_STREAM_H

#include <nook/gpu_mesh.h>

#include "sandbox.h"

typedef struct stream {
    // Set these before opening it.
    const nook_block_table *blocks, *gpu_blocks;
    const nook_world *scene; // Where unedited chunks come from. NULL generates terrain.
    const char *save_folder;
    int radius; // In chunks. The outermost are loaded but not meshed.
    // Replaces what is drawn for one of `slot_count` slots. An empty mesh may have no options.
    void (*show)(void *user, size_t slot, nook_chunk_key key, const nook_mesh *mesh,
                 const nook_mesh_options *options);
    void *user;

    nook_world *world;
    nook_lighter *lighter;
    nook_mesh_options meshing;
    nook_gpu_mesher *gpu_mesher; // NULL while the workers mesh.
    // Chunks take slots by their keys, wrapping around, so one that leaves makes room for another.
    struct slot *slots;
    size_t slot_count;
    nook_chunk_key *offsets; // From the player's chunk to each of the others, nearest first.

    int waiting;                   // Jobs that are not finished.
    double light_ms, mesh_seconds; // Of the last update; of all meshes since the mode was set.
    size_t mesh_count;
} stream;

void open_stream(stream *chunks);
void close_stream(stream *chunks);

// Meshes everything again. `gpu` is NULL to do so on the workers.
void set_meshing(stream *chunks, nook_ao ao, nook_gpu *gpu);

// Call it once a frame.
void update_stream(stream *chunks, nook_cell player);

// Changes a cell and saves that, unless its chunk is not loaded.
void edit_cell(stream *chunks, nook_cell cell, uint16_t id);

#endif
