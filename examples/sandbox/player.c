// The keys and the mouse.
#include <math.h>

#include "game.h"

const char controls[] =
    "W A S D, Space, Shift  fly; with Ctrl, fast\n"
    "mouse, arrow keys      look\n"
    "left and right button  break and place a block\n"
    "1 to 6                 hold stone, glass, a lamp, a slab, a fence or a torch\n"
    "O                      the next AO mode\n"
    "G                      mesh on the GPU or the CPU\n"
    "L                      levels of detail, on or off\n"
    "F                      wireframe\n"
    "N, P                   skip half a day; stop the clock\n"
    "Tab                    free the mouse, or take it\n"
    "Escape                 quit\n";

static bool has_mouse(GLFWwindow *window) {
    return glfwGetInputMode(window, GLFW_CURSOR) == GLFW_CURSOR_DISABLED;
}

static void take_mouse(game *play, bool taken) {
    glfwSetInputMode(play->window, GLFW_CURSOR, taken ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
    glfwGetCursorPos(play->window, &play->cursor[0], &play->cursor[1]);
}

// Takes the first mode from `ao` on that the device has.
static void choose_meshing(game *play, unsigned ao, bool on_gpu) {
    const unsigned gpu_modes =
        1 << NOOK_AO_VERTEX | 1 << NOOK_AO_NONE | 1 << NOOK_AO_KERNEL3 | 1 << NOOK_AO_KERNEL5;
    while (on_gpu && !(gpu_modes >> ao % NOOK_AO_COUNT & 1)) ao++;
    if (on_gpu && !play->gpu) {
        fputs("sandbox: meshing on the GPU needs OpenGL 4.3\n", stderr);
    } else if (on_gpu == (play->chunks.gpu != NULL)) {
        set_ao(&play->chunks, ao % NOOK_AO_COUNT);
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

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    game *play = glfwGetWindowUserPointer(window);
    const stream *chunks = &play->chunks;
    if (action != GLFW_PRESS) return;
    static const uint16_t held[] = {STONE, GLASS, LAMP, SLAB, FENCE, TORCH};
    if (key >= GLFW_KEY_1 && key <= GLFW_KEY_6) play->held_block = held[key - GLFW_KEY_1];
    switch (key) {
    case GLFW_KEY_O: choose_meshing(play, chunks->ao + 1, chunks->gpu_mesher); break;
    case GLFW_KEY_G: choose_meshing(play, chunks->ao, !chunks->gpu_mesher); break;
    case GLFW_KEY_L: switch_levels(play); break;
    case GLFW_KEY_F: play->wireframe = !play->wireframe; break;
    case GLFW_KEY_N: play->days += 0.5; break;
    case GLFW_KEY_P: play->clock_stopped = !play->clock_stopped; break;
    case GLFW_KEY_TAB: take_mouse(play, !has_mouse(window)); break;
    case GLFW_KEY_ESCAPE: glfwSetWindowShouldClose(window, true); break;
    default: break;
    }
}

static bool is_solid(void *user, nook_cell cell, uint16_t id) {
    (void)user, (void)cell;
    return id != WATER && (id < FLOWING || id >= FLOWING + 7);
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    (void)modifiers;
    game *play = glfwGetWindowUserPointer(window);
    if (action != GLFW_PRESS) return;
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

static void on_cursor(GLFWwindow *window, double x, double y) {
    game *play = glfwGetWindowUserPointer(window);
    if (has_mouse(window))
        turn(&play->camera, (play->cursor[0] - x) / 8, (y - play->cursor[1]) / 8);
    play->cursor[0] = x;
    play->cursor[1] = y;
}

void listen_to_player(game *play) {
    glfwSetWindowUserPointer(play->window, play);
    glfwSetKeyCallback(play->window, on_key);
    glfwSetMouseButtonCallback(play->window, on_button);
    glfwSetCursorPosCallback(play->window, on_cursor);
    take_mouse(play, true);
}

static int key_axis(const game *play, int plus, int minus) {
    return glfwGetKey(play->window, plus) - glfwGetKey(play->window, minus);
}

void move_player(game *play, double seconds) {
    nook_camera *camera = &play->camera;
    turn(camera, 90 * seconds * key_axis(play, GLFW_KEY_LEFT, GLFW_KEY_RIGHT),
         90 * seconds * key_axis(play, GLFW_KEY_DOWN, GLFW_KEY_UP));
    const double step = seconds * (glfwGetKey(play->window, GLFW_KEY_LEFT_CONTROL) ? 80 : 12);
    const double ahead = step * key_axis(play, GLFW_KEY_W, GLFW_KEY_S);
    const double right = step * key_axis(play, GLFW_KEY_D, GLFW_KEY_A);
    const nook_camera_axes axes = nook_camera_axes_of(camera);
    camera->eye[0] += right * axes.right[0] + ahead * axes.right[2];
    camera->eye[2] += right * axes.right[2] - ahead * axes.right[0];
    camera->eye[1] += step * key_axis(play, GLFW_KEY_SPACE, GLFW_KEY_LEFT_SHIFT);
}
