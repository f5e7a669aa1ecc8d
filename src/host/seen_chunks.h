// Which chunks are in view, and in what order.
#ifndef NOOK_HOST_SEEN_CHUNKS_H
#define NOOK_HOST_SEEN_CHUNKS_H

#include "drawn_chunk.h"

// A chunk in view, with the box around its quads as seen from the eye.
typedef struct nook_seen_chunk {
    nook_drawn_chunk *chunk;
    float min[3], max[3];
    float steps; // Whole chunks from the eye's. Nothing hides what is fewer steps away.
} nook_seen_chunk;

// Writes those that have quads in view to `seen`, nearest first, and returns how many.
size_t nook_see_chunks(const nook_frame *frame, nook_drawn_chunk *chunks, size_t count,
                       nook_seen_chunk *seen);

#endif
