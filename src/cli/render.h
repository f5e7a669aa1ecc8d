// nook render: what its parts share.
#ifndef NOOK_CLI_RENDER_H
#define NOOK_CLI_RENDER_H

#include "host/camera.h"
#include "scene.h"

typedef struct render_request {
    scene_request scenes;
    const char *output;
    const char *map; // For a model, with its UV set.
    int uv_set;
    int size[2], samples, background[3];
    double yaw, pitch, field_of_view, zoom, eye[3], target[3];
    bool eye_given, target_given, transparent, flat;
} render_request;

// Anything that can be drawn.
typedef struct render_subject {
    void *context;
    // Adds the points that must be in the picture.
    void (*outline)(const void *context, nook_framing *framing);
    nook_status (*paint)(void *context, const nook_frame *frame);
} render_subject;

// These report their own errors, and return false.

// Frames and draws a subject, and writes the pending output (output.h).
bool nook_render_subject(const render_request *request, render_subject subject);

// Does that for a .vox scene, and adds what it learns to `result`.
bool nook_render_scene(const render_request *request, const cli_scene *scene, cJSON *result);

// The same for an OBJ or glTF model, under its baked AO.
bool nook_render_model(const render_request *request, cJSON *result);

#endif
