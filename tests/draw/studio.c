#include "studio.h"

#include <math.h>
#include <stdio.h>

#include "host/gl_context.h"

static nook_gl_context context;

int nook_studio_open(void **state) {
    static nook_studio studio;
    const char *problem = nook_gl_open(&context);
    if (problem) fprintf(stderr, "%s\n", problem);
    studio.mesher = nook_mesher_create(NULL);
    *state = &studio;
    return problem || !studio.mesher;
}

int nook_studio_close(void **state) {
    nook_studio *studio = *state;
    for (int i = 0; i < 2; i++) nook_drawn_chunk_clear(&studio->chunks[i]);
    nook_mesh_buffer_release(&studio->buffer);
    nook_renderer_destroy(studio->renderer);
    nook_mesher_destroy(studio->mesher);
    free(studio->picture.pixels);
    nook_gl_close(&context);
    return 0;
}

void nook_studio_use(nook_studio *studio, const nook_renderer_options *options) {
    nook_renderer_destroy(studio->renderer);
    studio->renderer = nook_renderer_create(options);
    assert_non_null(studio->renderer);
}

nook_mesh nook_studio_mesh(nook_studio *studio, nook_chunk_key key, const nook_view *view,
                           const nook_mesh_options *options) {
    nook_mesh mesh;
    assert_ok(nook_mesh_chunk(studio->mesher, view, options, &mesh));
    assert_ok(nook_drawn_chunk_set(&studio->chunks[0], &studio->buffer, (nook_lod_key){key, 0},
                                   &mesh, options));
    return mesh;
}

typedef struct shot {
    nook_studio *studio;
    nook_frame frame;
} shot;

static nook_status paint(void *argument) {
    const shot *taken = argument;
    return nook_renderer_draw(taken->studio->renderer, &taken->frame, taken->studio->chunks, 2);
}

void nook_studio_shoot(nook_studio *studio, const nook_camera *camera, const nook_frame *frame) {
    free(studio->picture.pixels);
    studio->picture.width = camera->width;
    studio->picture.height = camera->height;
    shot taken = {studio, frame ? *frame : nook_camera_frame(camera)};
    assert_ok(nook_picture_draw(&studio->picture, paint, &taken));
}

nook_camera nook_camera_around(const double target[3], double yaw, double pitch, double width,
                               int pixels) {
    const double distance = 1.5 * width;
    nook_camera camera = {.yaw = yaw,
                          .pitch = pitch,
                          .field_of_view = 2 * atan(width / 2 / distance) * 180 / M_PI,
                          .near = distance / 8,
                          .far = distance * 8,
                          .width = pixels,
                          .height = pixels};
    const nook_camera_axes axes = nook_camera_axes_of(&camera);
    for (int i = 0; i < 3; i++) camera.eye[i] = target[i] - distance * axes.ahead[i];
    return camera;
}

void nook_pixel_ray(const nook_camera *camera, double x, double y, double direction[3]) {
    const nook_camera_axes axes = nook_camera_axes_of(camera);
    const double pixel = 2 * tan(camera->field_of_view * M_PI / 360) / camera->height;
    for (int i = 0; i < 3; i++)
        direction[i] = axes.ahead[i] + pixel * (x - camera->width / 2.0) * axes.right[i] +
                       pixel * (camera->height / 2.0 - y) * axes.up[i];
}

double nook_to_linear(int level) {
    const double value = level / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

int nook_to_level(double linear) {
    return (int)lround(
        255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055));
}
