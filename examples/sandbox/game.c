// A small game on Nook: fly over endless terrain or a .vox scene, and build in it.
#include "game.h"

#include <math.h>
#include <string.h>

#include "host/gl.h"

enum { DAY_SECONDS = 240, VIEW_DISTANCE = 4096 };

static void *upload_chunk(void *buffer, nook_lod_key key, const nook_mesh *mesh,
                          const nook_mesh_options *options) {
    nook_drawn_chunk *chunk = must_have(calloc(1, sizeof *chunk));
    CHECK(nook_drawn_chunk_set(chunk, buffer, key, mesh, options));
    return chunk;
}

static void release_chunk(void *chunk) {
    nook_drawn_chunk_clear(chunk);
    free(chunk);
}

game new_game(int radius) {
    return (game){.camera = {.field_of_view = 60, .near = 0.2, .far = VIEW_DISTANCE},
                  .detail_radius = (float)(NOOK_CHUNK_SIZE * radius),
                  .chunks = {.lighting = NOOK_LIGHTING_SMOOTH,
                             .upload = upload_chunk,
                             .release = release_chunk},
                  .updated_at = seconds_now(),
                  .held_block = STONE};
}

void start_stream(game *play, bool on_gpu) {
    nook_lod_options *view = &play->chunks.view;
    view->view_distance = on_gpu || play->near_only ? view->detail_radius : VIEW_DISTANCE;
    play->chunks.gpu = on_gpu ? play->gpu : NULL;
    open_stream(&play->chunks);
}

static void free_scene(const scene *old) {
    nook_levels_destroy(old->levels);
    nook_world_destroy(old->world);
    nook_block_table_destroy(old->gpu_blocks);
    nook_block_table_destroy(old->blocks);
    nook_vox_destroy(old->vox);
}

static nook_status load_scene(const char *path, scene *next, nook_vox_error *error) {
    nook_status status = NOOK_OK;
    if (path) status = nook_vox_load(path, &(nook_vox_options){.error = error}, &next->vox);
    next->blocks = make_block_table(next->vox);
    next->gpu_blocks = make_cube_table(next->blocks);
    if (!next->vox) return status;
    CHECK(nook_world_create(&(nook_world_options){.blocks = next->blocks}, &next->world));
    status =
        nook_vox_place(next->vox, &(nook_vox_place_options){.error = error}, next->world, NULL);
    if (status == NOOK_OK)
        status = nook_levels_create(next->world, NOOK_MAX_LEVEL + 1, &next->levels);
    return status == NOOK_OK ? nook_levels_update(next->levels) : status;
}

// Leaves room to build around the scene, and puts the camera over a corner, far enough off to see
// it all. Full detail grows to take it in.
static void enter_scene(game *play, nook_box bounds) {
    const nook_cell min = bounds.min, max = bounds.max;
    const int room = 256;
    play->chunks.view.bounds = (nook_box){{min.x - room, min.y - room, min.z - room},
                                          {max.x + room, max.y + room, max.z + room}};
    const double middle[3] = {(min.x + max.x) / 2.0, (min.y + max.y) / 2.0, (min.z + max.z) / 2.0};
    const double size = hypot(hypot(max.x - min.x, max.y - min.y), max.z - min.z);
    const double distance = fmin(0.9 * size + 3, VIEW_DISTANCE / 4.0);
    const double reach = fmin(distance + size / 2, NOOK_CHUNK_SIZE * MOST_RADIUS);
    play->chunks.view.detail_radius = fmaxf(play->detail_radius, (float)reach);
    play->camera.yaw = 35;
    play->camera.pitch = 28;
    const nook_camera_axes axes = nook_camera_axes_of(&play->camera);
    for (int i = 0; i < 3; i++) play->camera.eye[i] = middle[i] - axes.ahead[i] * distance;
}

// From over the bay.
static void enter_village(game *play) {
    play->chunks.view.detail_radius = play->detail_radius;
    play->chunks.view.bounds = (nook_box){.min.y = TERRAIN_FLOOR, .max.y = TERRAIN_CEILING};
    memcpy(play->camera.eye, (double[]){VILLAGE_X + 12.5, VILLAGE_Y + 12.5, VILLAGE_Z + 38.5},
           sizeof play->camera.eye);
    play->camera.yaw = 14;
    play->camera.pitch = 12;
}

bool open_scene(game *play, const char *path, const char *save_folder) {
    play->touched = true;
    scene next = {0};
    nook_vox_error error = {0};
    const nook_status status = load_scene(path, &next, &error);
    if (status != NOOK_OK) {
        const char *slash = strrchr(path, '/');
        snprintf(play->message, sizeof play->message, "%.300s: %s", slash ? slash + 1 : path,
                 *error.message ? error.message : nook_status_string(status));
        free_scene(&next);
        return false;
    }
    close_scene(play);
    play->shown = next;
    play->message[0] = '\0';
    play->renderer = make_renderer(next.vox, next.blocks);
    snprintf(play->save_folder, sizeof play->save_folder, "%s%s",
             save_folder ? save_folder
             : path      ? path
                         : "terrain",
             save_folder ? "" : ".edits");
    stream *chunks = &play->chunks;
    chunks->blocks = next.blocks;
    chunks->gpu_blocks = next.gpu_blocks;
    chunks->scene = next.levels;
    chunks->save_folder = play->save_folder;
    chunks->user = &play->buffer;
    next.vox ? enter_scene(play, next.vox->bounds) : enter_village(play);
    start_stream(play, chunks->gpu);
    return true;
}

void close_scene(game *play) {
    if (!play->renderer) return;
    close_stream(&play->chunks);
    nook_mesh_buffer_release(&play->buffer);
    nook_renderer_destroy(play->renderer);
    free_scene(&play->shown);
}

static uint16_t block_at_eye(const game *play, const nook_frame *frame) {
    return nook_world_get(play->chunks.world,
                          (nook_cell){frame->eye_cell[0], frame->eye_cell[1], frame->eye_cell[2]});
}

void update_game(game *play) {
    // A page that is out of sight gets no frames, and its day waits.
    const double now = seconds_now(), seconds = fmin(now - play->updated_at, 1);
    play->updated_at = now;
    move_player(play, seconds);
    if (!play->clock_stopped) play->days += seconds / DAY_SECONDS;

    const double *eye = play->camera.eye;
    const nook_frame frame = nook_camera_frame(&play->camera);
    nook_lod_camera camera = {.eye = {eye[0], eye[1], eye[2]},
                              .see_through = block_at_eye(play, &frame) != 0};
    memcpy(camera.view_projection, frame.view_projection, sizeof camera.view_projection);
    update_stream(&play->chunks, &camera);
}

// `color` is linear. WebGL's screen does not encode it, and none here is dark enough for the
// straight part of sRGB's curve.
static void fill_rectangle(int x, int y, int width, int height, const float color[3]) {
    float shown[3];
    for (int i = 0; i < 3; i++)
        shown[i] = NOOK_WEBGL ? powf(color[i], 1 / 2.4f) * 1.055f - 0.055f : color[i];
    nook_gl.Enable(GL_SCISSOR_TEST);
    nook_gl.Scissor(x, y, width, height);
    nook_gl.ClearColor(shown[0], shown[1], shown[2], 1);
    nook_gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    nook_gl.Disable(GL_SCISSOR_TEST);
}

static void draw_chunks(game *play, const nook_frame *frame) {
    const stream *chunks = &play->chunks;
    if (chunks->gpu_mesher) {
        CHECK(nook_renderer_draw_gpu(play->renderer, frame, chunks->gpu_mesher, chunks->ao));
        return;
    }
    nook_drawn_chunk *drawn = must_have(calloc(chunks->draw_count + 1, sizeof *drawn));
    for (size_t i = 0; i < chunks->draw_count; i++) {
        drawn[i] = *(const nook_drawn_chunk *)chunks->draws[i].mesh;
        drawn[i].seam_sides = chunks->draws[i].seams;
    }
    CHECK(nook_renderer_draw(play->renderer, frame, drawn, chunks->draw_count));
    free(drawn);
}

// Dark edges, over faces that are pushed back a little.
static void draw_wireframe(game *play, nook_frame frame) {
    nook_gl.Enable(GL_POLYGON_OFFSET_FILL);
    nook_gl.PolygonOffset(1, 1);
    draw_chunks(play, &frame);
    nook_gl.Disable(GL_POLYGON_OFFSET_FILL);
    for (int i = 0; i < 4; i++) frame.side_brightness[i] /= 8;
    nook_renderer_set_wireframe(play->renderer, true);
    draw_chunks(play, &frame);
    nook_renderer_set_wireframe(play->renderer, false);
}

bool draw_game(game *play) {
    const nook_camera *camera = &play->camera;
    const double now = seconds_now(), last = play->drawn_at;
    nook_frame frame = nook_camera_frame(camera);
    frame.sun_altitude = (float)(0.2 + cos(2 * M_PI * play->days));
    frame.time = play->clock_stopped ? 0 : (float)fmod(now, 3600);
    frame.submerged = nook_submerges(play->chunks.blocks, block_at_eye(play, &frame));
    nook_shade_sides(&frame);
    frame.fog_distance = play->chunks.view.view_distance;
    const float sky = play->chunks.lighting ? nook_light_brightness(1, 0, frame.sun_altitude) : 1;
    for (int i = 0; i < 3; i++) frame.fog_color[i] = (float[]){0.45f, 0.65f, 0.95f}[i] * sky;

    nook_gl.Viewport(0, 0, camera->width, camera->height);
    fill_rectangle(0, 0, camera->width, camera->height, frame.fog_color);
    play->wireframe ? draw_wireframe(play, frame) : draw_chunks(play, &frame);
    fill_rectangle(camera->width / 2 - 2, camera->height / 2 - 2, 4, 4, (float[]){1, 1, 1});

    play->drawn_at = now;
    play->frame_seconds = last > 0 ? now - last : 0;
    if (floor(4 * now) == floor(4 * last) && !play->touched) return false;
    play->touched = false;
    write_panel(play);
    return true;
}
