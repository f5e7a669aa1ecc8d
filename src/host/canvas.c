#include "canvas.h"

#include <stb_easy_font.h>
#include <stdlib.h>
#include <string.h>

static int clamp(int value, int least, int most) {
    return value < least ? least : value > most ? most : value;
}

static nook_rgb *pixel_at(const nook_canvas *canvas, int x, int y) {
    return &canvas->pixels[(size_t)y * (size_t)canvas->width + (size_t)x];
}

bool nook_canvas_init(nook_canvas *canvas, int width, int height) {
    *canvas = (nook_canvas){.pixels = malloc((size_t)width * (size_t)height * sizeof(nook_rgb)),
                            .width = width,
                            .height = height};
    fill_srgb_tables(&canvas->srgb);
    return canvas->pixels != NULL;
}

void nook_canvas_release(nook_canvas *canvas) {
    free(canvas->pixels);
    canvas->pixels = NULL;
}

nook_image nook_canvas_image(const nook_canvas *canvas) {
    return (nook_image){(const uint8_t *)canvas->pixels, canvas->width, canvas->height, 3};
}

static nook_rect clip(const nook_canvas *canvas, nook_rect rect) {
    const int x = clamp(rect.x, 0, canvas->width), y = clamp(rect.y, 0, canvas->height);
    return (nook_rect){x, y, clamp(rect.x + rect.width, x, canvas->width) - x,
                       clamp(rect.y + rect.height, y, canvas->height) - y};
}

void nook_canvas_fill(nook_canvas *canvas, nook_rect rect, nook_rgb color) {
    rect = clip(canvas, rect);
    if (rect.width == 0 || rect.height == 0) return;
    nook_rgb *first_row = pixel_at(canvas, rect.x, rect.y);
    for (int x = 0; x < rect.width; x++) first_row[x] = color;
    for (int y = 1; y < rect.height; y++)
        memcpy(pixel_at(canvas, rect.x, rect.y + y), first_row, (size_t)rect.width * sizeof color);
}

int nook_canvas_text(nook_canvas *canvas, int x, int y, const char *text, nook_rgb color) {
    char line[32];
    snprintf(line, sizeof line, "%s", text);
    // The font gives rectangles: four vertices, each of x, y, z and a colour.
    float strokes[256][4][4];
    const int count = stb_easy_font_print((float)x, (float)y, line, NULL, strokes, sizeof strokes);
    for (int i = 0; i < count; i++) {
        const float *from = strokes[i][0], *to = strokes[i][2];
        const nook_rect stroke = {(int)from[0], (int)from[1], (int)(to[0] - from[0]),
                                  (int)(to[1] - from[1])};
        nook_canvas_fill(canvas, stroke, color);
    }
    return stb_easy_font_width(line);
}

// Averages up to 3x3 samples, spread over the square of `divisor` pixels at (left,top).
static nook_rgb average(const nook_canvas *source, int left, int top, int divisor) {
    const int taps = divisor < 3 ? divisor : 3;
    float sum[3] = {0};
    for (int row = 0; row < taps; row++)
        for (int column = 0; column < taps; column++) {
            const int x = left + (2 * column + 1) * divisor / (2 * taps);
            const int y = top + (2 * row + 1) * divisor / (2 * taps);
            const nook_rgb *pixel =
                pixel_at(source, clamp(x, 0, source->width - 1), clamp(y, 0, source->height - 1));
            for (int c = 0; c < 3; c++) sum[c] += source->srgb.linear[pixel->channels[c]];
        }
    nook_rgb mean;
    for (int c = 0; c < 3; c++)
        mean.channels[c] = encode_srgb(&source->srgb, sum[c] / (float)(taps * taps));
    return mean;
}

void nook_canvas_shrink(nook_canvas *canvas, int x, int y, const nook_canvas *source, int divisor) {
    for (int row = 0; row * divisor < source->height; row++)
        for (int column = 0; column * divisor < source->width; column++)
            *pixel_at(canvas, x + column, y + row) =
                average(source, column * divisor, row * divisor, divisor);
}
