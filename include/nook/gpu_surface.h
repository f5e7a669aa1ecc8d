/** Surface Nets with cone-traced AO in compute shaders: from a 3D texture into vertex and index
 *  buffers. gpu.h has the rules that all these calls share. A NULL other than `options` is
 *  NOOK_ERROR_ARGUMENT. */
#ifndef NOOK_GPU_SURFACE_H
#define NOOK_GPU_SURFACE_H

#include "gpu.h"
#include "surface.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { NOOK_GPU_MAX_FIELD_CHUNKS = 16384 };

typedef struct nook_gpu_surfacer nook_gpu_surfacer;

/** Chunks of a field that lies in the caller's 3D textures. Their filters do not matter. */
typedef struct nook_gpu_field {
    uint32_t samples;   /**< A texture of format R32F, R16F, R16_SNORM or R8_SNORM. */
    uint32_t materials; /**< One of the same size and of format R8UI or R16UI; or 0. */
    int size[3];        /**< Of a chunk, 1..32. 0 means 32. */
    /** Three integers a chunk: the texel of its sample (0,0,0). The texture must hold its halo. */
    const int *origins;
    size_t chunk_count;
} nook_gpu_field;

/** The caller's GL buffers. A call fills each from its start, and never past its end. */
typedef struct nook_gpu_surface_buffers {
    uint32_t vertices; /**< Gets nook_surface_vertex. */
    uint32_t indices;  /**< Gets 32-bit indices, which count from their chunk's first vertex. */
    /** Gets 20 bytes a chunk, for glMultiDrawElementsIndirect(): one instance, whose base is the
     *  chunk's number. */
    uint32_t commands;
} nook_gpu_surface_buffers;

typedef struct nook_gpu_surface_counts {
    size_t vertices, triangles;
} nook_gpu_surface_counts;

/** Compiles the shaders. Returns NOOK_ERROR_MEMORY. After an error `*surfacer` is NULL. */
nook_status nook_gpu_surfacer_create(nook_gpu *gpu, nook_gpu_surfacer **surfacer);

/** Frees a surfacer and its GL objects. NULL is ignored. */
void nook_gpu_surfacer_destroy(nook_gpu_surfacer *surfacer);

/** Meshes all the chunks at once. It does not wait, and draws that follow see the result. A chunk
 *  that does not fit the buffers, or depends on a NaN or infinite sample, draws nothing, which
 *  nook_gpu_surface_finish() reports.
 *  Returns NOOK_ERROR_VALUE for a bad option, NOOK_SURFACE_CUBES or a texture of another format;
 *  NOOK_ERROR_VIEW_SIZE; NOOK_ERROR_HALO; NOOK_ERROR_LIMIT past NOOK_GPU_MAX_FIELD_CHUNKS; or
 *  NOOK_ERROR_MEMORY. After these the buffers are unchanged. */
nook_status nook_gpu_mesh_texture(nook_gpu_surfacer *surfacer, const nook_gpu_field *field,
                                  const nook_surface_options *options,
                                  const nook_gpu_surface_buffers *buffers);

/** Waits for the last meshing, and gives the room that all its chunks need. Returns
 *  NOOK_ERROR_NOT_FINITE, or NOOK_ERROR_BUFFER_SIZE if a buffer had less. */
nook_status nook_gpu_surface_finish(nook_gpu_surfacer *surfacer, nook_gpu_surface_counts *counts);

/** For tools: does what nook_mesh_field() does, by uploading the field, meshing it and reading the
 *  mesh back. `surfacer` owns the arrays in `*mesh` until its next such call or its destruction. */
nook_status nook_gpu_mesh_field(nook_gpu_surfacer *surfacer, const nook_field *field,
                                const nook_surface_options *options, nook_surface_mesh *mesh);

#ifdef __cplusplus
}
#endif

#endif
