// The GPU mesher's state, and the layouts that it shares with src/shaders/compute/mesh*.
#ifndef NOOK_GPU_MESHER_H
#define NOOK_GPU_MESHER_H

#include <nook/gpu_mesh.h>

#include "../base/list.h"
#include "device.h"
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

enum { NOOK_MAX_BRICK_SIDE = NOOK_CHUNK_SIZE + 2 * NOOK_MAX_HALO };
enum { NOOK_BRICK_CELLS = NOOK_MAX_BRICK_SIDE * NOOK_MAX_BRICK_SIDE * NOOK_MAX_BRICK_SIDE };

// A chunk and its halo as they lie in the textures, and as nook_view_read() gives them.
typedef struct nook_brick {
    int halo;
    bool lit;
    bool plain; // Its only cubes are opaque.
    int sides[3];
    nook_missing missing[NOOK_NEIGHBOUR_COUNT];
    uint16_t ids[NOOK_BRICK_CELLS + 8]; // With room to read a word from any cell on.
    uint8_t light[NOOK_BRICK_CELLS + 8];
    uint8_t kinds[NOOK_BRICK_CELLS]; // How each cell hides faces; see mesh_blocks.c.
} nook_brick;

// The room that a brick has along a side of the textures.
static inline int brick_pitch(const nook_brick *brick) { return NOOK_CHUNK_SIZE + 2 * brick->halo; }

// Where a row starts. `y` and `z` count from the halo's first cell.
static inline int brick_row(const nook_brick *brick, int y, int z) {
    return brick->sides[0] * (y + brick->sides[1] * z);
}

typedef struct index_span {
    int begin, end;
} index_span;

static inline void add_to_span(index_span *span, int index) {
    if (span->begin == span->end || index < span->begin) span->begin = index;
    if (index >= span->end) span->end = index + 1;
}

typedef struct nook_block_entry {
    uint32_t traits;
    uint16_t textures[NOOK_FACE_COUNT];
    uint32_t emission;
} nook_block_entry;

// What each id is. The options' table settles them all; otherwise each is learnt from the first
// view that has it, and later views must agree.
typedef struct nook_gpu_blocks {
    bool from_options;
    bool has_shapes; // The options' table does.
    nook_block_entry entries[NOOK_MAX_BLOCKS];
    bool known[NOOK_MAX_BLOCKS];       // The GPU has the entry.
    uint8_t kinds[NOOK_MAX_BLOCKS];    // 255 for an id that the brick does not have.
    uint8_t refusals[NOOK_MAX_BLOCKS]; // Where a chunk must not have the id.
    index_span unsent;                 // It holds the brick's ids that are not yet known.
} nook_gpu_blocks;

// What a brick of a texture holds: the sums of its rows' hashes, for each y and for each z.
typedef struct nook_brick_digest {
    uint64_t sums[2][NOOK_MAX_BRICK_SIDE];
} nook_brick_digest;

typedef struct nook_slot_state {
    nook_brick_digest digests[NOOK_MESH_TEXTURES];
    uint32_t face_bound; // The chunk has no more faces than this, and so no more quads.
    bool written;        // The digests describe what the textures hold.
    bool queued;         // It is one of the jobs.
} nook_slot_state;

struct nook_gpu_mesher {
    nook_gpu *gpu;
    bool soft;            // AO comes from a kernel.
    bool shades_by_shape; // AO or light is of a kind in which a thick shape is not like a cube.
    GLuint program;       // The device owns it.
    GLuint buffers[NOOK_MESH_BUFFERS], textures[NOOK_MESH_TEXTURES];
    int bricks[3]; // Along each side of the textures.

    nook_slot_map map;
    nook_slot_state *states;
    nook_chunk_slot *slots;
    index_span stale_slots; // Those that the GPU does not yet have.
    nook_mesh_control *control;
    uint32_t job_count;
    bool all_due; // The chunks' runs of the quad buffers cannot be trusted.
    bool white_lamps;
    bool grows;          // The quad buffers do, to hold `face_bound` quads.
    uint64_t face_bound; // The sum of the slots'; 0 if they do not grow.

    nook_gpu_blocks blocks;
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

// mesh_blocks.c. Tables may be NULL.

nook_status nook_gpu_create_blocks(nook_gpu_mesher *mesher, const nook_block_table *table);

// Sets the brick's kinds, if the mesher grows. Returns NOOK_ERROR_VALUE if `table` disagrees with
// that of the other chunks, or NOOK_ERROR_NEEDS_CPU.
nook_status nook_gpu_classify_brick(nook_gpu_mesher *mesher, const nook_block_table *table);

// These two follow that.
nook_status nook_gpu_send_blocks(nook_gpu_mesher *mesher);
uint32_t nook_brick_face_bound(const nook_brick *brick);

// mesh_dispatch.c. It keeps the buffers' names, and makes all chunks due.
nook_status nook_gpu_size_quad_buffers(nook_gpu_mesher *mesher, size_t capacity);

#endif
