/** Meshing in compute shaders. Chunks stay on the GPU, and so do their quads and draw commands.
 *  gpu.h has the rules that all these calls share. A NULL other than `options` is
 *  NOOK_ERROR_ARGUMENT. */
#ifndef NOOK_GPU_MESH_H
#define NOOK_GPU_MESH_H

#include "gpu.h"
#include "mesh.h"
#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { NOOK_GPU_MAX_CHUNKS = 65535, NOOK_GPU_MAX_QUADS = 1 << 28 };

typedef struct nook_gpu_mesher nook_gpu_mesher;

/** The first four mean what they do in nook_mesh_options. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): new fields go last.
typedef struct nook_gpu_mesher_options {
    const nook_block_table *blocks; /**< It is copied. NULL: each view's own. */
    nook_ao ao;                     /**< NOOK_AO_VERTEX, _NONE, _KERNEL3 or _KERNEL5. */
    nook_merge merge;
    nook_lighting lighting;
    size_t chunk_capacity; /**< The most chunks at once; those of air take no room. 0 means 1024. */
    size_t quad_capacity;  /**< A fixed budget of quads. With 0, buffers grow as needed. */
    bool white_lamps;      /**< Takes coloured lamp light as white, in place of refusing it. */
} nook_gpu_mesher_options;

/** The names of the GL buffers to draw from. The mesher owns them, and they never change, though
 *  their sizes may. Each chunk has a slot, and a run of the quads. */
typedef struct nook_gpu_buffers {
    uint32_t records; /**< Two words a quad; see nook_quad. */
    uint32_t light;   /**< Four nook_vertex_light a quad, by corner; 0 without lighting. */
    uint32_t soft_ao; /**< Four bytes a quad, by corner; 0 without kernel AO. */
    /** For glMultiDrawArraysIndirect(), one command a slot: six vertices a quad, so that a vertex's
     *  quad is gl_VertexID / 6, and one instance, whose base is the slot. */
    uint32_t commands;
    size_t command_offsets[NOOK_LAYER_COUNT]; /**< In bytes, of each layer's commands. */
    int command_count;                        /**< In each layer. It grows as chunks are added. */
    /** NOOK_GPU_SLOT_SIZE bytes a slot, which start with the chunk's first cell as three int32_t:
     *  an attribute with a divisor of 1. */
    uint32_t slot_table;
} nook_gpu_buffers;

enum { NOOK_GPU_SLOT_SIZE = 32 };

/** Takes the memory for its chunks, and compiles the shaders unless `gpu` has them already. Returns
 *  NOOK_ERROR_VALUE for a bad option, NOOK_ERROR_LIMIT for a capacity that is past Nook's limit or
 *  this GPU's, or NOOK_ERROR_MEMORY. After an error `*mesher` is NULL. */
nook_status nook_gpu_mesher_create(nook_gpu *gpu, const nook_gpu_mesher_options *options,
                                   nook_gpu_mesher **mesher);

/** Frees a mesher and its GL objects. NULL is ignored. */
void nook_gpu_mesher_destroy(nook_gpu_mesher *mesher);

/** Copies a view's chunk and halo to the GPU, as the chunk at `key`. If that is there already, it
 *  sends only the rows that differ. Returns nook_mesh_chunk()'s errors for a bad view or id,
 *  NOOK_ERROR_COORDINATE_RANGE, NOOK_ERROR_LIMIT if every slot is taken, NOOK_ERROR_VALUE if its
 *  table and that of the other chunks disagree about an id, NOOK_ERROR_NEEDS_CPU if it has a
 *  shape or is shaded by one, or NOOK_ERROR_NO_COLOR if it has `colors` or coloured light; after
 *  these, nothing has changed. */
nook_status nook_gpu_upload(nook_gpu_mesher *mesher, nook_chunk_key key, const nook_view *view);

/** Frees the slot of the chunk at `key`, if any. Its quads go at the next nook_gpu_mesh(). */
nook_status nook_gpu_unload(nook_gpu_mesher *mesher, nook_chunk_key key);

/** Meshes the chunks that changed since the last call, or all of them, in one dispatch. It makes
 *  room first, or returns NOOK_ERROR_MEMORY, and draws that follow see the result. It waits only at
 *  the largest buffers that the GPU allows, to return NOOK_ERROR_BUFFER_SIZE if they are too small.
 *  With a `quad_capacity`, chunks past it draw nothing, which nook_gpu_finish() reports. */
nook_status nook_gpu_mesh(nook_gpu_mesher *mesher);
nook_status nook_gpu_mesh_all(nook_gpu_mesher *mesher);

/** All zero for NULL. */
nook_gpu_buffers nook_gpu_mesher_buffers(const nook_gpu_mesher *mesher);

/** The slot of the chunk at `key`, or -1 if it has none. It keeps it until it is unloaded or
 *  becomes all air. */
int nook_gpu_slot(const nook_gpu_mesher *mesher, nook_chunk_key key);

/** Meshes what has changed, waits, and sets `*quad_count` to the quads of all chunks. Returns
 *  NOOK_ERROR_BUFFER_SIZE if they are more than the capacity. */
nook_status nook_gpu_finish(nook_gpu_mesher *mesher, size_t *quad_count);

/** Sets the quad capacity, and meshes all chunks again. A mesher with no budget still grows. After
 *  NOOK_ERROR_VALUE for 0, NOOK_ERROR_LIMIT or NOOK_ERROR_MEMORY, the capacity is as it was. */
nook_status nook_gpu_reserve(nook_gpu_mesher *mesher, size_t quad_capacity);

/** For tools: meshes what has changed, waits, and reads one chunk's records back, with no models.
 *  `mesher` owns the arrays until the next read. A chunk with no slot has an empty mesh. Returns
 *  NOOK_ERROR_BUFFER_SIZE if its quads did not fit, or NOOK_ERROR_MEMORY. After an error
 *  `*mesh` is empty. */
nook_status nook_gpu_read_mesh(nook_gpu_mesher *mesher, nook_chunk_key key, nook_mesh *mesh);

#ifdef __cplusplus
}
#endif

#endif
