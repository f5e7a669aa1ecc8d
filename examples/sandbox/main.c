// A small game on Nook: fly over endless terrain or a .vox scene, and build in it.
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "game.h"
#include "host/gl.h"

static const char usage[] = "Usage: sandbox [-r RADIUS] [-s FOLDER] [-w WIDTH] [FILE.vox]\n"
                            "  -r  chunks in full detail each way, 2 to 12 (default: 8)\n"
                            "  -s  where edits go (default: FILE.vox.edits, or terrain.edits)\n"
                            "  -w  the width of the window (default: 960)\n";

enum { DAY_SECONDS = 240, VIEW_DISTANCE = 4096 };

// Returns the path of the .vox file, or NULL.
static const char *parse_arguments(int argc, char **argv, game *play) {
    stream *chunks = &play->chunks;
    static char default_folder[4096];
    int letter;
    long radius = 8;
    while ((letter = getopt(argc, argv, "r:s:w:h")) != -1 && strchr("rsw", letter)) {
        if (letter == 'w') play->camera.width = (int)strtol(optarg, NULL, 10);
        if (letter == 'r') radius = strtol(optarg, NULL, 10);
        if (letter == 's') chunks->save_folder = optarg;
    }
    if (letter != -1 || argc > optind + 1 || radius < 2 || radius > 12 || play->camera.width < 16 ||
        play->camera.width > 16384) {
        fprintf(letter == 'h' ? stdout : stderr, "%s\n%s", usage, controls);
        exit(letter == 'h' ? 0 : 2);
    }
    chunks->view.detail_radius = (float)(NOOK_CHUNK_SIZE * radius);
    const char *path = argv[optind];
    snprintf(default_folder, sizeof default_folder, "%s.edits", path ? path : "terrain");
    if (!chunks->save_folder) chunks->save_folder = default_folder;
    return path;
}

// Also leaves room to build around it, and puts the camera over a corner, within full detail.
static nook_world *place_scene(const char *path, const nook_vox *vox, game *play) {
    nook_world *scene;
    nook_vox_error error;
    CHECK(nook_world_create(&(nook_world_options){.blocks = play->chunks.blocks}, &scene));
    if (nook_vox_place(vox, &(nook_vox_place_options){.error = &error}, scene, NULL) != NOOK_OK)
        fail(path, error.message);
    const nook_cell min = vox->bounds.min, max = vox->bounds.max;
    const int room = 256;
    play->chunks.view.bounds = (nook_box){{min.x - room, min.y - room, min.z - room},
                                          {max.x + room, max.y + room, max.z + room}};
    const double middle[3] = {(min.x + max.x) / 2.0, (min.y + max.y) / 2.0, (min.z + max.z) / 2.0};
    const double size = hypot(hypot(max.x - min.x, max.y - min.y), max.z - min.z);
    play->camera.yaw = 35;
    play->camera.pitch = 28;
    const nook_camera_axes axes = nook_camera_axes_of(&play->camera);
    for (int i = 0; i < 3; i++)
        play->camera.eye[i] =
            middle[i] - axes.ahead[i] * fmin(0.7 * size + 4, play->chunks.view.detail_radius / 2);
    return scene;
}

static void open_window(game *play) {
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, true);
    glfwWindowHint(GLFW_SRGB_CAPABLE, true);
    // Some drivers give exactly the version asked for. Meshing on the GPU needs 4.3, and
    // drawing 3.3.
    for (int major = 4; major >= 3 && !play->window; major--) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
        play->window =
            glfwCreateWindow(play->camera.width, play->camera.width * 9 / 16, "Nook", NULL, NULL);
    }
    if (!play->window) fail("window", "it needs a display with OpenGL 3.3");
    glfwMakeContextCurrent(play->window);
    glfwSwapInterval(1);
    fill_gl_table(glfwGetProcAddress, &nook_gl);
    nook_gpu_create(glfwGetProcAddress, NULL, &play->gpu); // Without it, only the CPU meshes.
    listen_to_player(play);
}

static void fill_rectangle(int x, int y, int width, int height, const float color[3]) {
    nook_gl.Enable(GL_SCISSOR_TEST);
    nook_gl.Scissor(x, y, width, height);
    nook_gl.ClearColor(color[0], color[1], color[2], 1);
    nook_gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    nook_gl.Disable(GL_SCISSOR_TEST);
}

static void draw_chunks(game *play, const nook_frame *frame) {
    const stream *chunks = &play->chunks;
    nook_drawn_chunk *drawn = must_have(calloc(chunks->draw_count + 1, sizeof *drawn));
    for (size_t i = 0; i < chunks->draw_count; i++) {
        drawn[i] = *(const nook_drawn_chunk *)chunks->draws[i].mesh;
        drawn[i].seam_sides = chunks->draws[i].seams;
    }
    CHECK(nook_renderer_draw(play->renderer, frame, drawn, chunks->draw_count));
    free(drawn);
}

static void draw(game *play, nook_frame frame) {
    const stream *chunks = &play->chunks;
    const nook_camera *camera = &play->camera;
    frame.sun_altitude = (float)(0.2 + cos(2 * M_PI * play->days));
    frame.time = play->clock_stopped ? 0 : (float)fmod(glfwGetTime(), 3600);
    const nook_cell eye = {frame.eye_cell[0], frame.eye_cell[1], frame.eye_cell[2]};
    frame.submerged = nook_submerges(chunks->blocks, nook_world_get(chunks->world, eye));
    nook_shade_sides(&frame);
    frame.fog_distance = chunks->view.view_distance;
    for (int i = 0; i < 3; i++)
        frame.fog_color[i] =
            (float[]){0.45f, 0.65f, 0.95f}[i] * nook_light_brightness(1, 0, frame.sun_altitude);

    nook_gl.Viewport(0, 0, camera->width, camera->height);
    fill_rectangle(0, 0, camera->width, camera->height, frame.fog_color);
    nook_gl.PolygonMode(GL_FRONT_AND_BACK, play->wireframe ? GL_LINE : GL_FILL);
    if (chunks->gpu_mesher)
        CHECK(nook_renderer_draw_gpu(play->renderer, &frame, chunks->gpu_mesher, chunks->ao));
    else
        draw_chunks(play, &frame);
    fill_rectangle(camera->width / 2 - 2, camera->height / 2 - 2, 4, 4, (float[]){1, 1, 1});
    glfwSwapBuffers(play->window);
}

static void show_timings(const game *play, double frame_seconds) {
    static const char *const modes[NOOK_AO_COUNT] = {
        "vertex", "no", "atlas", "shader", "kernel3", "kernel5", "kernel3 atlas", "kernel5 atlas"};
    const stream *chunks = &play->chunks;
    const double *eye = play->camera.eye;
    char title[200];
    snprintf(title, sizeof title,
             "Nook | %.0f,%.0f,%.0f | %s AO on the %s | %zu chunks to %.0f | frame %.1f ms | light "
             "%.2f ms | mesh %.0f "
             "us a chunk | "
             "%d waiting",
             floor(eye[0]), floor(eye[1]), floor(eye[2]), modes[chunks->ao],
             chunks->gpu_mesher ? "GPU" : "CPU", chunks->draw_count, chunks->view.view_distance,
             1e3 * frame_seconds, chunks->light_ms,
             1e6 * chunks->mesh_seconds / fmax((double)chunks->mesh_count, 1), chunks->waiting);
    glfwSetWindowTitle(play->window, title);
}

static void run(game *play) {
    const double *eye = play->camera.eye;
    double last = glfwGetTime();
    while (!glfwWindowShouldClose(play->window)) {
        glfwPollEvents();
        const double now = glfwGetTime();
        move_player(play, now - last);
        if (!play->clock_stopped) play->days += (now - last) / DAY_SECONDS;
        glfwGetFramebufferSize(play->window, &play->camera.width, &play->camera.height);
        const nook_frame frame = nook_camera_frame(&play->camera);
        nook_lod_camera camera = {.eye = {eye[0], eye[1], eye[2]}};
        memcpy(camera.view_projection, frame.view_projection, sizeof camera.view_projection);
        const nook_cell cell = {frame.eye_cell[0], frame.eye_cell[1], frame.eye_cell[2]};
        camera.see_through = nook_world_get(play->chunks.world, cell) != 0;
        update_stream(&play->chunks, &camera);
        draw(play, frame);
        if (floor(4 * now) != floor(4 * last)) show_timings(play, now - last);
        last = now;
    }
}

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

void start_stream(game *play, bool on_gpu) {
    nook_lod_options *view = &play->chunks.view;
    view->view_distance = on_gpu || play->near_only ? view->detail_radius : VIEW_DISTANCE;
    play->chunks.gpu = on_gpu ? play->gpu : NULL;
    open_stream(&play->chunks);
}

int main(int argc, char **argv) {
    game play = {.camera = {{VILLAGE_X + 7.5, VILLAGE_Y + 4.5, VILLAGE_Z + 14.5},
                            .yaw = 22,
                            .pitch = 18,
                            .field_of_view = 65,
                            .near = 0.2,
                            .far = VIEW_DISTANCE,
                            .width = 960},
                 .chunks = {.view.bounds = {.min.y = TERRAIN_FLOOR, .max.y = TERRAIN_CEILING},
                            .upload = upload_chunk,
                            .release = release_chunk,
                            .user = &play.buffer},
                 .held_block = STONE};
    const char *path = parse_arguments(argc, argv, &play);
    nook_vox *vox = NULL;
    nook_vox_error error;
    if (path && nook_vox_load(path, &(nook_vox_options){.error = &error}, &vox) != NOOK_OK)
        fail(path, error.message);
    nook_block_table *blocks = make_block_table(vox), *gpu_blocks = make_cube_table(blocks);
    play.chunks.blocks = blocks;
    play.chunks.gpu_blocks = gpu_blocks;
    nook_world *scene = vox ? place_scene(path, vox, &play) : NULL;
    nook_levels *scene_levels = NULL;
    if (scene) CHECK(nook_levels_create(scene, NOOK_MAX_LEVEL + 1, &scene_levels));
    if (scene) CHECK(nook_levels_update(scene_levels));
    play.chunks.scene = scene_levels;
    open_window(&play);
    play.renderer = make_renderer(vox, blocks);
    printf("%s\nEdits are kept in %s\n", controls, play.chunks.save_folder);

    start_stream(&play, false);
    run(&play);
    close_stream(&play.chunks);
    nook_mesh_buffer_release(&play.buffer);

    nook_renderer_destroy(play.renderer);
    nook_gpu_destroy(play.gpu);
    // glfwTerminate() would unload the driver too, whose globals a leak checker then reports.
    glfwDestroyWindow(play.window);
    nook_levels_destroy(scene_levels);
    nook_world_destroy(scene);
    nook_block_table_destroy(gpu_blocks);
    nook_block_table_destroy(blocks);
    nook_vox_destroy(vox);
    return 0;
}
