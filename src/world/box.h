// A box of cells, cut into the parts that lie in each chunk.
#ifndef NOOK_WORLD_BOX_H
#define NOOK_WORLD_BOX_H

#include <string.h>

#include "state.h"

// A box, and the chunks that it touches.
typedef struct {
    nook_chunk_key first;
    size_t along_x, along_y, count;
} chunk_span;

// The part of a box that lies in one chunk.
typedef struct {
    nook_chunk_key key;
    int min[3], max[3];           // Within the chunk.
    size_t offset;                // Of its first cell, in the box's array.
    size_t row_pitch, slab_pitch; // Of that array.
} box_part;

// Returns the errors that world.h gives for a box.
nook_status nook_span_box(nook_box box, chunk_span *span);
box_part nook_box_part(nook_box box, nook_chunk_key key); // The two must overlap.

static inline nook_chunk_key span_key(const chunk_span *span, size_t index) {
    if (!index) return span->first; // Most boxes lie in one chunk, and dividing is slow.
    return (nook_chunk_key){span->first.x + (int32_t)(index % span->along_x),
                            span->first.y + (int32_t)(index / span->along_x % span->along_y),
                            span->first.z + (int32_t)(index / span->along_x / span->along_y)};
}

static inline int width_of(const box_part *part, int axis) {
    return part->max[axis] - part->min[axis];
}

// Where a row of the part starts in the box's array.
static inline size_t row_offset(const box_part *part, int y, int z) {
    return part->offset + (size_t)(y - part->min[1]) * part->row_pitch +
           (size_t)(z - part->min[2]) * part->slab_pitch;
}

static inline void copy_row(uint16_t *to, const uint16_t *from, int count) {
    if (count == 32) // A constant size compiles to a few moves.
        memcpy(to, from, 32 * sizeof *to);
    else
        memcpy(to, from, (size_t)count * sizeof *to);
}

// Whether the part's slabs lie in the box's array just as they do in a chunk.
static inline bool has_plain_slabs(const box_part *part) {
    return width_of(part, 0) == 32 && width_of(part, 1) == 32 && part->row_pitch == 32;
}

#endif
