#include "picture.h"

#include <stdlib.h>

#include "../base/color.h"
#include "gl.h"

enum { TILE = 2048 }; // With four samples, its framebuffer takes 128 MiB.

// One framebuffer to draw in, and one of a single sample to read from.
typedef struct target {
    GLuint framebuffers[2], renderbuffers[3];
} target;

static int smaller(int a, int b) { return a < b ? a : b; }

static void attach(GLuint renderbuffer, GLenum format, int samples, const nook_picture *picture) {
    nook_gl.BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    nook_gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, format,
                                           smaller(picture->width, TILE),
                                           smaller(picture->height, TILE));
    nook_gl.FramebufferRenderbuffer(
        GL_FRAMEBUFFER, format == GL_SRGB8_ALPHA8 ? GL_COLOR_ATTACHMENT0 : GL_DEPTH_ATTACHMENT,
        GL_RENDERBUFFER, renderbuffer);
}

static target make_target(const nook_picture *picture) {
    GLint most_samples;
    nook_gl.GetIntegerv(GL_MAX_SAMPLES, &most_samples);
    const int samples = smaller(picture->samples, most_samples);
    target made;
    nook_gl.GenFramebuffers(2, made.framebuffers);
    nook_gl.GenRenderbuffers(3, made.renderbuffers);
    nook_gl.BindFramebuffer(GL_FRAMEBUFFER, made.framebuffers[0]);
    attach(made.renderbuffers[0], GL_SRGB8_ALPHA8, samples, picture);
    attach(made.renderbuffers[1], GL_DEPTH_COMPONENT24, samples, picture);
    nook_gl.BindFramebuffer(GL_FRAMEBUFFER, made.framebuffers[1]);
    attach(made.renderbuffers[2], GL_SRGB8_ALPHA8, 1, picture);
    return made;
}

// `x` and `y` are the tile's bottom left, as GL counts.
static void read_tile(const target *from, const nook_picture *picture, int x, int y) {
    const int width = smaller(picture->width - x, TILE),
              height = smaller(picture->height - y, TILE);
    nook_gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, from->framebuffers[1]);
    nook_gl.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                            GL_NEAREST);
    nook_gl.BindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffers[1]);
    nook_gl.PixelStorei(GL_PACK_ROW_LENGTH, picture->width);
    nook_gl.ReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE,
                       picture->pixels + 4 * ((size_t)y * (size_t)picture->width + (size_t)x));
    nook_gl.PixelStorei(GL_PACK_ROW_LENGTH, 0);
}

// GL's rows start at the bottom.
static void flip_rows(const nook_picture *picture) {
    const size_t size = 4 * (size_t)picture->width;
    uint8_t *top = picture->pixels, *bottom = top + size * (size_t)(picture->height - 1);
    for (; top < bottom; top += size, bottom -= size)
        for (size_t i = 0; i < size; i++) {
            const uint8_t swapped = top[i];
            top[i] = bottom[i];
            bottom[i] = swapped;
        }
}

// Blending leaves colours multiplied by their alpha, and PNG wants them whole.
static void divide_by_alpha(uint8_t *pixels, size_t count, const srgb_tables *srgb) {
    for (uint8_t *pixel = pixels; pixel < pixels + 4 * count; pixel += 4)
        for (int i = 0; i < 3 && pixel[3] != 0 && pixel[3] != 255; i++)
            pixel[i] = encode_srgb(srgb, srgb->linear[pixel[i]] * 255 / (float)pixel[3]);
}

nook_status nook_picture_draw(nook_picture *picture, nook_picture_painter *paint, void *context) {
    const size_t count = (size_t)picture->width * (size_t)picture->height;
    picture->pixels = calloc(count, 4);
    if (!picture->pixels) return NOOK_ERROR_MEMORY;
    srgb_tables srgb;
    fill_srgb_tables(&srgb);
    const uint8_t *background = picture->background;
    const float alpha = (float)background[3] / 255;
    nook_gl.Enable(GL_FRAMEBUFFER_SRGB);
    nook_gl.ClearColor(alpha * srgb.linear[background[0]], alpha * srgb.linear[background[1]],
                       alpha * srgb.linear[background[2]], alpha);

    const target tile = make_target(picture);
    nook_status status = NOOK_OK;
    for (int y = 0; y < picture->height; y += TILE)
        for (int x = 0; x < picture->width && status == NOOK_OK; x += TILE) {
            nook_gl.BindFramebuffer(GL_FRAMEBUFFER, tile.framebuffers[0]);
            nook_gl.Viewport(-x, -y, picture->width, picture->height);
            nook_gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
            status = paint(context);
            read_tile(&tile, picture, x, y);
        }
    nook_gl.DeleteFramebuffers(2, tile.framebuffers);
    nook_gl.DeleteRenderbuffers(3, tile.renderbuffers);

    const GLenum error = nook_gl.GetError();
    if (status == NOOK_OK && error != GL_NO_ERROR)
        status = error == GL_OUT_OF_MEMORY ? NOOK_ERROR_MEMORY : NOOK_ERROR_GL;
    if (status == NOOK_OK) {
        flip_rows(picture);
        divide_by_alpha(picture->pixels, count, &srgb);
    } else {
        free(picture->pixels);
        picture->pixels = NULL;
    }
    return status;
}
