// nook render: what its parts share.
#ifndef NOOK_CLI_RENDER_H
#define NOOK_CLI_RENDER_H

#include "device.h"
#include "host/camera.h"
#include "smooth_scene.h"

typedef struct render_request {
    cli_arguments arguments;
    cli_device device; // Its context is open, whichever device meshes.
    scene_settings scene;
    bool smooth;
    smooth_settings surface;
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

// Does that for the request's .vox file, as blocks, and describes it in `result`.
bool nook_render_blocks(const render_request *request, nook_crew *crew, cJSON *result);

// The same, as a smooth surface.
bool nook_render_smooth(const render_request *request, nook_crew *crew, cJSON *result);

// The same for an OBJ or glTF model, under its baked AO.
bool nook_render_model(const render_request *request, cJSON *result);

#endif
