// The keys and the mouse, and the panel that lists them.
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "game.h"
#include "host/gl.h"

// Takes the first mode from `ao` on that the device has.
static void choose_meshing(game *play, unsigned ao, bool on_gpu) {
    const unsigned gpu_modes =
        1 << NOOK_AO_VERTEX | 1 << NOOK_AO_NONE | 1 << NOOK_AO_KERNEL3 | 1 << NOOK_AO_KERNEL5;
    while (on_gpu && !(gpu_modes >> ao % NOOK_AO_COUNT & 1)) ao++;
    if (on_gpu && !play->gpu) {
        snprintf(play->message, sizeof play->message, "Meshing on the GPU needs OpenGL 4.3");
    } else if (on_gpu == (play->chunks.gpu != NULL)) {
        set_shading(&play->chunks, ao % NOOK_AO_COUNT, play->chunks.lighting);
    } else {
        close_stream(&play->chunks);
        play->chunks.ao = ao % NOOK_AO_COUNT;
        start_stream(play, on_gpu);
    }
}

static void switch_levels(game *play) {
    close_stream(&play->chunks);
    play->near_only = !play->near_only;
    start_stream(play, play->chunks.gpu);
}

void press_key(game *play, int key, bool down) {
    stream *chunks = &play->chunks;
    const bool is_new = down && !play->keys_down[key];
    play->keys_down[key] = down;
    if (!is_new) return;
    play->touched = true;
    play->message[0] = '\0';
    static const uint16_t held[] = {
        STONE, GLASS, LAMP, SLAB, FENCE, TORCH, COLORED_LAMP, COLORED_LAMP + 1, COLORED_LAMP + 2};
    if (key >= GLFW_KEY_1 && key <= GLFW_KEY_9) play->held_block = held[key - GLFW_KEY_1];
    switch (key) {
    case GLFW_KEY_O: choose_meshing(play, chunks->ao + 1, chunks->gpu_mesher); break;
    case GLFW_KEY_G: choose_meshing(play, chunks->ao, !chunks->gpu_mesher); break;
    case GLFW_KEY_L: switch_levels(play); break;
    case GLFW_KEY_F: play->wireframe = !play->wireframe; break;
    case GLFW_KEY_N: play->days += 0.5; break;
    case GLFW_KEY_P: play->clock_stopped = !play->clock_stopped; break;
    case GLFW_KEY_K:
        set_shading(chunks, chunks->ao,
                    chunks->lighting ? NOOK_LIGHTING_NONE : NOOK_LIGHTING_SMOOTH);
        break;
    case GLFW_KEY_V:
        if (chunks->scene) open_scene(play, NULL, NULL);
        break;
    case GLFW_KEY_H: play->keys_hidden = !play->keys_hidden; break;
    default: break;
    }
}

static bool is_solid(void *user, nook_cell cell, uint16_t id) {
    (void)user, (void)cell;
    return id != WATER && (id < FLOWING || id >= FLOWING + 7);
}

void press_button(game *play, int button) {
    play->touched = true;
    const nook_camera_axes axes = nook_camera_axes_of(&play->camera);
    const double *eye = play->camera.eye, *ahead = axes.ahead;
    const nook_ray aim = {{eye[0], eye[1], eye[2]}, {ahead[0], ahead[1], ahead[2]}, 64};
    nook_ray_hit hit;
    CHECK(nook_world_cast_ray(play->chunks.world, &aim, &(nook_ray_options){.stops = is_solid},
                              &hit));
    if (hit.id && button == GLFW_MOUSE_BUTTON_LEFT) edit_cell(&play->chunks, hit.cell, 0);
    if (hit.id && button == GLFW_MOUSE_BUTTON_RIGHT)
        edit_cell(&play->chunks, hit.in_front, play->held_block);
}

static void turn(nook_camera *camera, double left, double down) {
    camera->yaw += left;
    camera->pitch = fmin(fmax(camera->pitch + down, -90), 90);
}

void move_mouse(game *play, double right, double down) {
    turn(&play->camera, -right / 8, down / 8);
}

static int key_axis(const game *play, int plus, int minus) {
    return play->keys_down[plus] - play->keys_down[minus];
}

void move_player(game *play, double seconds) {
    nook_camera *camera = &play->camera;
    turn(camera, 90 * seconds * key_axis(play, GLFW_KEY_LEFT, GLFW_KEY_RIGHT),
         90 * seconds * key_axis(play, GLFW_KEY_DOWN, GLFW_KEY_UP));
    // In a browser, Ctrl and W close the page.
    const bool quick = play->keys_down[GLFW_KEY_Q] || play->keys_down[GLFW_KEY_LEFT_CONTROL];
    const double step = seconds * (quick ? 80 : 12);
    const double ahead = step * key_axis(play, GLFW_KEY_W, GLFW_KEY_S);
    const double right = step * key_axis(play, GLFW_KEY_D, GLFW_KEY_A);
    const nook_camera_axes axes = nook_camera_axes_of(camera);
    camera->eye[0] += right * axes.right[0] + ahead * axes.right[2];
    camera->eye[2] += right * axes.right[2] - ahead * axes.right[0];
    camera->eye[1] += step * key_axis(play, GLFW_KEY_SPACE, GLFW_KEY_LEFT_SHIFT);
}

const char *ao_name(nook_ao ao) {
    static const char *const names[NOOK_AO_COUNT] = {
        "vertex", "no", "atlas", "shader", "kernel3", "kernel5", "kernel3 atlas", "kernel5 atlas"};
    return names[ao];
}

static void add_text(game *play, const char *format, ...) {
    const size_t length = strlen(play->panel);
    va_list values;
    va_start(values, format);
    vsnprintf(play->panel + length, sizeof play->panel - length, format, values);
    va_end(values);
}

static const char *on_or_off(bool on) { return on ? "on" : "off"; }

static void list_keys(game *play) {
    const stream *chunks = &play->chunks;
    add_text(play, "O\t%s AO\nK\tlight: %s\nF\twireframe: %s\nL\tlevels of detail: %s\n",
             ao_name(chunks->ao), on_or_off(chunks->lighting), on_or_off(play->wireframe),
             on_or_off(!play->near_only));
    if (play->gpu) add_text(play, "G\tmeshing on the GPU: %s\n", on_or_off(chunks->gpu));
    add_text(play, "N, P\tskip half a day; stop the clock\n"
                   "W A S D\tfly, with Space and Shift; Q is quick\n"
                   "mouse, arrows\tlook\n"
                   "left, right click\tbreak a block; place one\n"
                   "1 to 6\tstone, glass, lamp, slab, fence, torch\n"
                   "7 to 9\tred, green and blue lamp\n");
    add_text(play, NOOK_WEBGL ? "click, Esc\ttake the mouse; free it\n"
                              : "Tab, Esc\tfree the mouse; quit\n");
    add_text(play, "drop a .vox file\tshow it%s\nH\thide this panel\n",
             chunks->scene ? "; V returns to the village" : "");
    add_text(play, "one chunk\tmeshed in %.0f microseconds (%s)\n",
             1e6 * chunks->mesh_seconds / fmax((double)chunks->mesh_count, 1),
             chunks->gpu ? "GPU" : nook_simd_name(nook_simd_best()));
    add_text(play, "one frame\t%.0f ms, %zu chunks, %d waiting\n", 1e3 * play->frame_seconds,
             chunks->draw_count, chunks->waiting);
}

void write_panel(game *play) {
    play->panel[0] = '\0';
    if (!play->keys_hidden) list_keys(play);
    add_text(play, "%s\n", play->message);
}
