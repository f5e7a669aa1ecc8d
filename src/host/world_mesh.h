// Meshing a whole world on a pool's threads, as blocks or as a smooth surface.
#ifndef NOOK_HOST_WORLD_MESH_H
#define NOOK_HOST_WORLD_MESH_H

#include <nook/gpu.h>
#include <nook/nook.h>

#include "pool.h"
#include "world_detail.h"

// A pool, with contexts for each of its threads, made on first use.
typedef struct nook_crew {
    nook_pool *pool;
    nook_gpu *gpu; // If not NULL, it does the meshing. The crew does not own it.
    nook_mesher *meshers[NOOK_MAX_THREADS];
    nook_surfacer *surfacers[NOOK_MAX_THREADS];
    nook_triangulator *triangulators[NOOK_MAX_THREADS];
} nook_crew;

void nook_crew_release(nook_crew *crew);

typedef struct nook_chunk_mesh {
    nook_lod_key key;
    nook_mesh mesh;  // As records. All zero if it has no quads.
    nook_mesh *copy; // Holds its arrays.
} nook_chunk_mesh;

typedef struct nook_world_mesh {
    nook_chunk_mesh *chunks;          // Every chosen one, in order of level, z, y and x.
    size_t chunk_count, faces, quads; // Faces are those of any level, but not of seams.
} nook_world_mesh;

enum { NOOK_MAX_WORLD_QUADS = 40000000 };

// Gives records, whatever format `options` has, and only the seams that must be drawn. Stops with
// NOOK_ERROR_LIMIT as soon as there are too many, or has the errors of nook_choose_detail().
// Release the result even after an error.
nook_status nook_mesh_world(nook_crew *crew, nook_world *world, nook_detail detail,
                            nook_mesh_options options, nook_world_mesh *meshed);
void nook_world_mesh_release(nook_world_mesh *meshed);

// NULL if there is no such chunk.
const nook_chunk_mesh *nook_world_mesh_find(const nook_world_mesh *meshed, nook_lod_key key);

// The part of a chunk that has a smooth surface. Glass has one of its own, so that what is behind
// it shows.
typedef struct nook_smooth_chunk {
    nook_lod_key key;
    nook_layer layer;
    nook_box box;     // Its samples, in cells of its level.
    uint32_t coarser; // As in nook_field.
    nook_surface_mesh mesh;
    void *memory; // Holds the mesh's arrays.
} nook_smooth_chunk;

typedef struct nook_world_surface {
    nook_smooth_chunk *chunks; // Only those with a surface, in order of layer, level, z, y and x.
    size_t chunk_count, vertices, triangles;
    float offset; // Of every sample from its cell's corner: half a cell of the finest level.
} nook_world_surface;

// Where a chunk's sample (0,0,0) lies, without the offset.
static inline nook_cell nook_smooth_corner(const nook_smooth_chunk *chunk) {
    const int width = 1 << chunk->key.level;
    return (nook_cell){chunk->box.min.x * width, chunk->box.min.y * width,
                       chunk->box.min.z * width};
}

// `meshed` is the world meshed as blocks at `detail.level`, which tells where the surface is.
// Release the result even after an error.
nook_status nook_smooth_world(nook_crew *crew, nook_world *world, nook_detail detail,
                              const nook_block_table *blocks, const nook_world_mesh *meshed,
                              nook_surface_options options, nook_world_surface *surface);
void nook_world_surface_release(nook_world_surface *surface);

#endif
