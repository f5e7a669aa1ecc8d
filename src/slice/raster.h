// Draws shaded quads into a picture.
#ifndef NOOK_SLICE_RASTER_H
#define NOOK_SLICE_RASTER_H

#include <nook/slice.h>

#include "../base/color.h"

enum { NOOK_TILE_SIDE = 64 };

typedef struct pixel_range {
    int begin, end;
} pixel_range;

typedef struct raster_target {
    nook_slice_options options; // With the defaults filled in.
    uint8_t *pixels;
    srgb_tables srgb;
    pixel_range columns, rows;        // What may be drawn, from the options' `left` and `top`.
    float (*nearest)[NOOK_TILE_SIDE]; // For shapes: the height drawn at each of those pixels.
} raster_target;

typedef struct raster_corner {
    float x, y;             // In pixels, from the options' `left` and `top`.
    float ao, sun, lamp[3]; // Occlusion from 0 to 3, and light from 0 to 1.
    float height;           // Towards the viewer, in cells above the face of a cube.
} raster_corner;

typedef struct raster_quad {
    raster_corner corners[4]; // In order around it. The diagonal joins 0 and 2.
    bool bilinear;            // It is a rectangle between four texels, with no diagonal.
    float color[3];           // Linear: its texture's times its cell's.
} raster_quad;

// Each covers the pixels whose centres are in the quad, so neighbours leave no gap.
// The first two take upright rectangles.
void nook_raster_fill(const raster_target *target, const raster_quad *quad);
void nook_raster_outline(const raster_target *target, const raster_quad *quad);

// Draws any quad, with its outline if the options ask, where it faces the viewer and is no lower
// than `nearest`.
void nook_raster_shape(const raster_target *target, const raster_quad *quad, bool two_sided);

#endif
