// Turning a whole world's meshes into triangles, on a pool's threads.
#ifndef NOOK_HOST_WORLD_TRIANGLES_H
#define NOOK_HOST_WORLD_TRIANGLES_H

#include "world_mesh.h"

typedef struct nook_world_triangles {
    nook_triangles *parts; // In order of chunk.
    size_t part_count, triangle_count;
    struct nook_list *chunks; // The parts of each, which own their arrays.
    size_t chunk_count;
} nook_world_triangles;

// `options.origin` is where the world's goes. Both give parts of one material each, with 32-bit
// indices and no texture ids. Release the result even after an error.
nook_status nook_triangulate_world(nook_crew *crew, const nook_world_mesh *meshed,
                                   nook_triangle_options options, nook_world_triangles *triangles);
nook_status nook_triangulate_world_surface(nook_crew *crew, const nook_world_surface *surface,
                                           nook_triangle_options options,
                                           nook_world_triangles *triangles);
void nook_world_triangles_release(nook_world_triangles *triangles);

#endif
