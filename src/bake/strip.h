// Laying the mesh's triangles over one strip of a map's rows.
#ifndef NOOK_BAKE_STRIP_H
#define NOOK_BAKE_STRIP_H

#include "patch.h"
#include "samples.h"

// Strips are walked by columns, so a block of samples stays compact and follows its neighbour.
enum { NOOK_STRIP_ROWS = 16 };

// A texel under several triangles takes a sample from this many at most.
enum { NOOK_MAX_LAYERS = 4 };

typedef struct map_strip {
    const bake_job *job;
    int width, top, rows;
    // For each texel, by column: its samples so far, or NOOK_LAYER_BORROWED.
    uint8_t *layers;
    size_t layer_count;             // The sum of those that are not borrowed.
    sample_writer corners, singles; // Of patches, and of all other texels.
} map_strip;

static inline size_t texels_in(const map_strip *strip) {
    return (size_t)strip->width * (size_t)strip->rows;
}

// Tiled or stacked UVs fill a strip long before their triangles run out.
static inline bool is_finished(const map_strip *strip) {
    return strip->layer_count == NOOK_MAX_LAYERS * texels_in(strip);
}

// The texel's centre is on no triangle, and its one sample is the nearest point of a thin one.
enum { NOOK_LAYER_BORROWED = NOOK_MAX_LAYERS + 1 };

// `corners` are in texels, with z = 0, and enclose some area. x wraps round the map.

// Samples the texels whose centres are on the triangle.
void nook_strip_cover(map_strip *strip, const point3 corners[3], const surface_triangle *surface);

// Samples the texels that it touches, if they have no sample yet.
void nook_strip_touch(map_strip *strip, const point3 corners[3], const surface_triangle *surface);

#endif
