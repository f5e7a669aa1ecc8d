// The GPU mesher's state, and the layouts that it shares with src/shaders/compute/mesh*.
#ifndef NOOK_GPU_MESHER_H
#define NOOK_GPU_MESHER_H

#include <nook/gpu_mesh.h>

#include "../base/list.h"
#include "device.h"
#include "mesh_brick.h"
#include "mesh_slots.h"

// Storage buffers, by binding. The textures' units follow them.
enum {
    NOOK_CONTROL_BUFFER,
    NOOK_SLOT_BUFFER,
    NOOK_BLOCK_BUFFER,
    NOOK_RESULT_BUFFER,
    NOOK_COMMAND_BUFFER,
    NOOK_RECORD_BUFFER, // This and the next two are the quad buffers.
    NOOK_LIGHT_BUFFER,
    NOOK_SOFT_AO_BUFFER,
    NOOK_MESH_BUFFERS
};
enum { NOOK_QUAD_BUFFERS = NOOK_MESH_BUFFERS - NOOK_RECORD_BUFFER };
enum { NOOK_ID_TEXTURE, NOOK_LIGHT_TEXTURE, NOOK_MESH_TEXTURES };

typedef struct nook_mesh_control {
    uint32_t quads_taken;
    uint32_t repack_groups[3];
    uint32_t repacking;
    uint32_t slot_count;
    uint32_t chunk_capacity, quad_capacity;
    uint32_t block_count;
    uint32_t merged_layers;
    uint32_t jobs[];
} nook_mesh_control;

typedef struct nook_chunk_slot {
    nook_cell origin;
    uint8_t size[4];
    uint16_t texel[4];
    uint32_t solid, unknown;
} nook_chunk_slot;

typedef struct nook_chunk_result {
    uint32_t first, room; // `first` is UINT32_MAX if there was no room.
    uint32_t quad_counts[NOOK_LAYER_COUNT][NOOK_FACE_COUNT];
} nook_chunk_result;

enum { NOOK_COMMAND_SIZE = 4 * sizeof(uint32_t) };

typedef struct index_span {
    int begin, end;
} index_span;

// What a brick of a texture holds: the sums of its rows' hashes, for each y and for each z.
typedef struct nook_brick_digest {
    uint64_t sums[2][NOOK_MAX_BRICK_SIDE];
} nook_brick_digest;

typedef struct nook_slot_state {
    nook_brick_digest digests[NOOK_MESH_TEXTURES];
    bool written; // The digests hold.
    bool queued;  // It is one of the jobs.
} nook_slot_state;

struct nook_gpu_mesher {
    nook_gpu *gpu;
    bool soft;      // AO comes from a kernel.
    GLuint program; // The device owns it.
    GLuint buffers[NOOK_MESH_BUFFERS], textures[NOOK_MESH_TEXTURES];
    int bricks[3]; // Along each side of the textures.

    nook_slot_map map;
    nook_slot_state *states;
    nook_chunk_slot *slots;
    index_span stale_slots; // Those that the GPU does not yet have.
    nook_mesh_control *control;
    uint32_t job_count;
    bool all_due; // The chunks' runs of the quad buffers cannot be trusted.

    nook_list read_back;
    nook_brick brick; // The chunk on its way up.
};

// The bytes that a quad takes in one of the quad buffers, counted from 0; or 0 if it is not in use.
static inline size_t quad_size(const nook_gpu_mesher *mesher, int buffer) {
    const size_t sizes[NOOK_QUAD_BUFFERS] = {sizeof(uint64_t),
                                             mesher->brick.lit ? 4 * sizeof(nook_vertex_light) : 0,
                                             mesher->soft ? 4 : 0};
    return sizes[buffer];
}

// `table` may be NULL.
nook_status nook_gpu_create_block_buffer(nook_gpu *gpu, const nook_block_table *table,
                                         GLuint *buffer);

#endif
