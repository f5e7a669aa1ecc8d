// The drawing of nook render: the camera and the picture, and .vox scenes as its subjects.
#include <stdlib.h>

#include "host/drawn_surface.h"
#include "host/picture.h"
#include "host/renderer.h"
#include "output.h"
#include "render.h"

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
    if (request->scenes.settings.brightness) job.frame.brightness = nook_brightness_strong();
    if (request->scenes.settings.sun_given)
        job.frame.sun_altitude = (float)request->scenes.settings.sun;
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

// GL objects that are not freed here go with the context.
typedef struct drawn_scene {
    const cli_scene *scene;
    nook_renderer *renderer; // It holds the looks, for a smooth surface too.
    nook_drawn_chunk *chunks;
    nook_surface_painter painter;
} drawn_scene;

static void outline_blocks(const void *context, nook_framing *framing) {
    const nook_world_mesh *meshed = &((const drawn_scene *)context)->scene->meshed;
    for (const nook_chunk_mesh *chunk = meshed->chunks;
         chunk < meshed->chunks + meshed->chunk_count; chunk++) {
        const nook_cell origin = nook_chunk_box(chunk->key.chunk).min;
        const double cell = 1 << chunk->key.level;
        // Every outermost point is a corner of a top or a bottom.
        for (size_t i = 0; i < chunk->mesh.quad_count; i++) {
            const nook_quad quad = nook_quad_unpack(chunk->mesh.records[i]);
            for (int index = 0; index < 4 && quad.face / 2 == 1; index++) {
                const nook_vertex vertex = nook_quad_vertex(&quad, index);
                nook_framing_add(framing, cell * (origin.x + vertex.position[0]),
                                 cell * (origin.y + vertex.position[1]),
                                 cell * (origin.z + vertex.position[2]));
            }
        }
    }
}

static bool is_submerged(const cli_scene *scene, const nook_frame *frame) {
    const nook_cell eye = {frame->eye_cell[0], frame->eye_cell[1], frame->eye_cell[2]};
    return nook_submerges(scene->vox->blocks, nook_world_get(scene->world, eye));
}

static nook_status paint_blocks(void *context, const nook_frame *frame) {
    const drawn_scene *drawn = context;
    nook_frame own = *frame;
    own.submerged = is_submerged(drawn->scene, frame);
    return nook_renderer_draw(drawn->renderer, &own, drawn->chunks,
                              drawn->scene->meshed.chunk_count);
}

static void outline_surface(const void *context, nook_framing *framing) {
    const nook_world_surface *surface = &((const drawn_scene *)context)->scene->surface;
    for (const nook_smooth_chunk *chunk = surface->chunks;
         chunk < surface->chunks + surface->chunk_count; chunk++) {
        const nook_cell origin = nook_smooth_corner(chunk);
        for (size_t i = 0; i < chunk->mesh.vertex_count; i++) {
            float at[3];
            nook_surface_position(chunk->mesh.vertices[i], at);
            for (int axis = 0; axis < 3; axis++)
                at[axis] = ldexpf(at[axis], chunk->key.level) + surface->offset;
            nook_framing_add(framing, (double)origin.x + at[0], (double)origin.y + at[1],
                             (double)origin.z + at[2]);
        }
    }
}

static nook_status paint_surface(void *context, const nook_frame *frame) {
    drawn_scene *drawn = context;
    nook_frame moved = *frame; // Moving the eye back moves the samples to the blocks' centres.
    for (int axis = 0; axis < 3; axis++) moved.eye_offset[axis] -= drawn->scene->surface.offset;
    nook_renderer_begin(drawn->renderer, &moved);
    nook_status status = NOOK_OK;
    const bool submerged = is_submerged(drawn->scene, frame);
    for (size_t i = 0; i < drawn->scene->surface.chunk_count && status == NOOK_OK; i++) {
        const nook_smooth_chunk *chunk = &drawn->scene->surface.chunks[i];
        const nook_cell origin = nook_smooth_corner(chunk);
        const bool blended = chunk->layer == NOOK_LAYER_TRANSLUCENT;
        nook_set_blending(blended);
        (blended && submerged ? nook_gl.Disable : nook_gl.Enable)(GL_CULL_FACE);
        status = nook_draw_surface(&drawn->painter, &chunk->mesh,
                                   (int[]){origin.x, origin.y, origin.z}, chunk->key.level);
    }
    nook_set_blending(false);
    return status;
}

bool nook_render_scene(const render_request *request, const cli_scene *scene, cJSON *result) {
    nook_look looks[NOOK_VOX_PALETTE_SIZE];
    nook_vox_looks(scene->vox, looks);
    const bool smooth = scene->settings.smooth;
    const size_t count = smooth ? 0 : scene->meshed.chunk_count;
    drawn_scene drawn = {
        scene,
        nook_renderer_create(&(nook_renderer_options){looks, .look_count = NOOK_VOX_PALETTE_SIZE}),
        .chunks = calloc(count + 1, sizeof *drawn.chunks)};
    nook_status status = drawn.chunks && drawn.renderer ? NOOK_OK : NOOK_ERROR_MEMORY;
    const nook_mesh_options options = nook_scene_mesh_options(scene);
    nook_mesh_buffer buffer = {0};
    size_t bytes = 0;
    for (size_t i = 0; i < count && status == NOOK_OK; i++) {
        const nook_chunk_mesh *chunk = &scene->meshed.chunks[i];
        status =
            nook_drawn_chunk_set(&drawn.chunks[i], &buffer, chunk->key, &chunk->mesh, &options);
        drawn.chunks[i].seam_sides = NOOK_ALL_SIDES; // It has only those that it needs.
        bytes += drawn.chunks[i].bytes;
    }
    if (!smooth) cJSON_AddNumberToObject(result, "bytes", (double)bytes);
    const render_subject subject = {&drawn, smooth ? outline_surface : outline_blocks,
                                    smooth ? paint_surface : paint_blocks};
    const bool done = nook_cli_check(scene->path, status) && nook_render_subject(request, subject);
    for (size_t i = 0; drawn.chunks && i < count; i++) nook_drawn_chunk_clear(&drawn.chunks[i]);
    nook_mesh_buffer_release(&buffer);
    nook_renderer_destroy(drawn.renderer);
    free(drawn.chunks);
    return done;
}
