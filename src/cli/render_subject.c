// The part of nook render that is the same whatever is drawn: the camera, and the picture.
#include <stdlib.h>

#include "host/picture.h"
#include "render.h"
#include "save.h"

typedef struct painting {
    render_subject subject;
    nook_frame frame;
} painting;

static nook_camera place_camera(const render_request *request, render_subject subject) {
    const double inside_margin = 0.92;
    nook_camera camera = {.eye = {request->eye[0], request->eye[1], request->eye[2]},
                          .yaw = request->yaw,
                          .pitch = request->pitch,
                          .field_of_view = request->field_of_view,
                          .width = request->size[0],
                          .height = request->size[1]};
    if (request->target_given) nook_camera_look_at(&camera, request->target);
    nook_framing framing = nook_framing_begin(&camera, inside_margin);
    subject.outline(subject.context, &framing);
    if (!request->eye_given) nook_framing_place_eye(&framing, &camera);
    nook_framing_fit_depth(&framing, &camera);
    nook_camera_zoom(&camera, request->zoom);
    return camera;
}

static nook_status paint(void *context) {
    const painting *job = context;
    return job->subject.paint(job->subject.context, &job->frame);
}

bool nook_render_subject(const render_request *request, render_subject subject) {
    nook_cli_stage("Drawing");
    const nook_camera camera = place_camera(request, subject);
    painting job = {subject, nook_camera_frame(&camera)};
    if (request->scene.brightness) job.frame.brightness = nook_brightness_strong();
    if (request->scene.sun_given) job.frame.sun_altitude = (float)request->scene.sun;
    if (!request->flat) nook_shade_sides(&job.frame);

    nook_picture picture = {camera.width, camera.height, request->samples,
                            .background[3] = request->transparent ? 0 : 255};
    for (int i = 0; i < 3; i++) picture.background[i] = (uint8_t)request->background[i];
    const bool done = nook_cli_check(request->output, nook_picture_draw(&picture, paint, &job)) &&
                      nook_save_png(request->output, &(nook_image){picture.pixels, picture.width,
                                                                   picture.height, 4});
    free(picture.pixels);
    return done;
}
