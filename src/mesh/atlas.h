// Packs the quads' patches of texels into an atlas, and stores equal ones once.
#ifndef NOOK_MESH_ATLAS_H
#define NOOK_MESH_ATLAS_H

#include <nook/shading.h>

enum {
    NOOK_ATLAS_BATCH = 768,
    NOOK_MAX_PATCH_BLOCKS = 17 * 17,
    NOOK_SHELF_KINDS = 7,
    NOOK_KNOWN_PATCHES = 2048
};

typedef struct nook_patch {
    uint16_t quad;         // Its number in the batch.
    uint8_t width, height; // In cells. The patch has one more texel each way.
} nook_patch;

// A patch comes as blocks of 2x2 texels, row by row. They start at every second texel, but the last
// steps back if it would stick out.
static inline int block_start(int texel, int cells) { return texel < cells ? texel : cells - 1; }

typedef struct nook_atlas_spot {
    uint16_t x, y;
} nook_atlas_spot;

typedef struct nook_atlas_packer {
    // A batch to place. A block is 4 texels in the order of corners: one word, or four with light.
    uint32_t blocks[4 * NOOK_ATLAS_BATCH];
    nook_patch patches[NOOK_ATLAS_BATCH];

    int width, height, channels;
    struct nook_shelf {
        int x, y, end;
    } shelves[NOOK_SHELF_KINDS]; // The one being filled, for each kind of height.
    int column_count;
    int column_heights[256];
    struct nook_known_patch {
        uint32_t key; // The hash, with the size in its low bits. 0 if the slot is free.
        nook_atlas_spot spot;
    } known[NOOK_KNOWN_PATCHES];
    uint8_t texels[];
} nook_atlas_packer;

// The bytes that a packer needs to hold the worst chunk's atlas.
size_t nook_atlas_packer_size(int width, int channels);

void nook_atlas_start(nook_atlas_packer *packer, int width, int channels);

// Places the first `count` patches of the batch.
void nook_atlas_place(nook_atlas_packer *packer, size_t count, uint32_t *places);

// Ends the atlas with a row that is open and fully lit, for the triangles of shapes to point at.
void nook_atlas_add_open_row(nook_atlas_packer *packer);

#endif
