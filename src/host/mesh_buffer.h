// One GL buffer that holds the meshes of all chunks, so that one draw can take any of them.
#ifndef NOOK_HOST_MESH_BUFFER_H
#define NOOK_HOST_MESH_BUFFER_H

#include <nook/base.h>

// All zero is empty. It grows as far as a buffer texture reaches, and only then goes on in `next`.
typedef struct nook_mesh_buffer {
    uint32_t name;
    size_t size;
    struct nook_buffer_block *gaps; // In order of place.
    size_t gap_count, block_count;
    struct nook_mesh_buffer *next;
} nook_mesh_buffer;

// In bytes, which are multiples of 16.
typedef struct nook_buffer_block {
    nook_mesh_buffer *buffer;
    size_t start, size;
} nook_buffer_block;

// Returns NOOK_ERROR_MEMORY. It may change the buffer's name.
nook_status nook_mesh_buffer_take(nook_mesh_buffer *buffer, size_t size, nook_buffer_block *block);
// An all-zero block is ignored.
void nook_mesh_buffer_give_back(nook_buffer_block block);
void nook_mesh_buffer_release(nook_mesh_buffer *buffer);

#endif
