// Meshing a whole world on a pool's threads, and turning the result into triangles.
#ifndef NOOK_HOST_WORLD_MESH_H
#define NOOK_HOST_WORLD_MESH_H

#include <nook/gpu.h>
#include <nook/nook.h>

#include "pool.h"

// A pool, with a mesher and a triangulator for each of its threads, made on first use.
typedef struct nook_crew {
    nook_pool *pool;
    nook_gpu *gpu; // If not NULL, it does the meshing. The crew does not own it.
    nook_mesher *meshers[NOOK_MAX_THREADS];
    nook_triangulator *triangulators[NOOK_MAX_THREADS];
} nook_crew;

void nook_crew_release(nook_crew *crew);

typedef struct nook_chunk_mesh {
    nook_chunk_key key;
    nook_mesh mesh; // As records, without its models.
    void *memory;   // Holds the mesh's arrays.
    size_t faces;   // Unit faces that its quads cover.
} nook_chunk_mesh;

// Copies the mesh's arrays out of the mesher, which is about to reuse them, into `memory`.
nook_status nook_keep_mesh(nook_chunk_mesh *chunk);

typedef struct nook_world_mesh {
    nook_chunk_mesh *chunks; // Every loaded one, in order of z, then y, then x.
    size_t chunk_count, faces, quads;
} nook_world_mesh;

enum { NOOK_MAX_WORLD_QUADS = 40000000 };

// Gives records, whatever format `options` has. Stops with NOOK_ERROR_LIMIT as soon as there are
// too many. Release the result even after an error.
nook_status nook_mesh_world(nook_crew *crew, nook_world *world, nook_mesh_options options,
                            nook_world_mesh *meshed);
void nook_world_mesh_release(nook_world_mesh *meshed);

// For qsort: by z, then y, then x. It also compares any structs that start with their keys.
int nook_compare_keys(const void *left, const void *right);

// NULL if there is no such chunk.
const nook_chunk_mesh *nook_world_mesh_find(const nook_world_mesh *meshed, nook_chunk_key key);

typedef struct nook_world_triangles {
    nook_triangles *parts; // In order of chunk.
    size_t part_count, triangle_count;
    struct kept_parts *chunks; // What holds their arrays.
    size_t chunk_count;
} nook_world_triangles;

// `options.origin` is where the world's goes. Gives 32-bit indices and no texture ids. Release the
// result even after an error.
nook_status nook_triangulate_world(nook_crew *crew, const nook_world_mesh *meshed,
                                   nook_triangle_options options, nook_world_triangles *triangles);
void nook_world_triangles_release(nook_world_triangles *triangles);

#endif
