// A little software drawing, for pictures that must not need a GPU. Pixels are sRGB.
#ifndef NOOK_HOST_CANVAS_H
#define NOOK_HOST_CANVAS_H

#include <nook/export.h>
#include <stdlib.h>

#include "../base/color.h"

typedef struct nook_rgb {
    uint8_t channels[3];
} nook_rgb;

typedef struct nook_rect {
    int x, y, width, height;
} nook_rect;

static inline nook_rect rect_between(int x0, int y0, int x1, int y1) {
    return (nook_rect){x0 < x1 ? x0 : x1, y0 < y1 ? y0 : y1, abs(x1 - x0), abs(y1 - y0)};
}

typedef struct nook_canvas {
    nook_rgb *pixels;
    int width, height;
    srgb_tables srgb;
} nook_canvas;

// Returns false if memory runs out. The pixels start unset.
bool nook_canvas_init(nook_canvas *canvas, int width, int height);
void nook_canvas_release(nook_canvas *canvas);
nook_image nook_canvas_image(const nook_canvas *canvas);

// Drawing is clipped to the canvas.
void nook_canvas_fill(nook_canvas *canvas, nook_rect rect, nook_rgb color);
// Returns the width of the text.
int nook_canvas_text(nook_canvas *canvas, int x, int y, const char *text, nook_rgb color);

// Copies `source` to (x,y), `divisor` times smaller. It must fit.
void nook_canvas_shrink(nook_canvas *canvas, int x, int y, const nook_canvas *source, int divisor);

#endif
