// Eight chunks to one, a cell at a time, as docs/lod.md describes it.
#ifndef NOOK_TESTS_REFERENCE_LOD_H
#define NOOK_TESTS_REFERENCE_LOD_H

#include <nook/block.h>

// A chunk of any level, as [z][y][x].
typedef struct nook_plain_chunk {
    uint16_t ids[32][32][32];
    uint16_t light[32][32][32]; // Sun, red, green and blue.
    uint8_t depths[32][32][32];
} nook_plain_chunk;

// Writes one octant of `parent`. `blocks` may be NULL.
void nook_reference_halve(const nook_block_table *blocks, const nook_plain_chunk *child, int octant,
                          nook_plain_chunk *parent);

#endif
