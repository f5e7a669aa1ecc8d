// Draws one chunk through the host's renderer, for tests to look at its pixels.
#ifndef NOOK_TESTS_STUDIO_H
#define NOOK_TESTS_STUDIO_H

#include "host/camera.h"
#include "host/picture.h"
#include "host/renderer.h"
#include "support/test.h"

typedef struct nook_studio {
    nook_mesher *mesher;
    nook_renderer *renderer;
    nook_mesh_buffer buffer;
    nook_drawn_chunk chunks[2];
    nook_picture picture; // The last one. Its background is clear.
} nook_studio;

// A cmocka group's set-up and tear-down. They open a context, and the state is a nook_studio.
int nook_studio_open(void **state);
int nook_studio_close(void **state);

void nook_studio_use(nook_studio *studio, const nook_renderer_options *options);

// Replaces the first of the chunks.
nook_mesh nook_studio_mesh(nook_studio *studio, nook_chunk_key key, const nook_view *view,
                           const nook_mesh_options *options);

// `frame` is NULL for the camera's own.
void nook_studio_shoot(nook_studio *studio, const nook_camera *camera, const nook_frame *frame);

static inline const uint8_t *pixel_at(const nook_studio *studio, int x, int y) {
    return studio->picture.pixels + 4 * (size_t)(x + y * studio->picture.width);
}

// A square picture that is `width` cells wide where it has `target` in its middle.
nook_camera nook_camera_around(const double target[3], double yaw, double pitch, double width,
                               int pixels);

// The way that a camera looks at a point of its picture, in pixels from the top left.
void nook_pixel_ray(const nook_camera *camera, double x, double y, double direction[3]);

// The formulas of sRGB, between 0..255 and linear 0..1.
double nook_to_linear(int level);
int nook_to_level(double linear);

#endif
