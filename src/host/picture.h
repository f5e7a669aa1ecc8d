// Drawing into memory, with no window.
#ifndef NOOK_HOST_PICTURE_H
#define NOOK_HOST_PICTURE_H

#include <nook/base.h>

typedef struct nook_picture {
    int width, height;
    int samples;           // For each pixel, or as many as the driver has. 0 means 1.
    uint8_t background[4]; // sRGB, and alpha.
    uint8_t *pixels;       // The same, in rows from the top. Free it.
} nook_picture;

// Draws everything. The framebuffer is sRGB, has depth and is clear, and the viewport is set.
typedef nook_status nook_picture_painter(void *context);

// Makes `picture->pixels`, calling `paint` once for each tile. Returns its error, NOOK_ERROR_GL or
// NOOK_ERROR_MEMORY, and then they are NULL.
nook_status nook_picture_draw(nook_picture *picture, nook_picture_painter *paint, void *context);

#endif
