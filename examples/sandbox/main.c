// The sandbox on a desktop: its arguments and its window.
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "game.h"
#include "host/gl.h"

static const char usage[] = "Usage: sandbox [-r RADIUS] [-s FOLDER] [-w WIDTH] [FILE.vox]\n"
                            "  -r  chunks in full detail each way, 2 to 12 (default: 8)\n"
                            "  -s  where edits go (default: FILE.vox.edits, or terrain.edits)\n"
                            "  -w  the width of the window (default: 960)\n"
                            "The keys are listed in the window.\n";

typedef struct arguments {
    long radius, width;
    const char *save_folder, *path; // Either may be NULL.
} arguments;

static game play;
static double cursor[2];

static arguments parse_arguments(int argc, char **argv) {
    arguments given = {.radius = 8, .width = 960};
    int letter;
    while ((letter = getopt(argc, argv, "r:s:w:h")) != -1 && strchr("rsw", letter)) {
        if (letter == 'w') given.width = strtol(optarg, NULL, 10);
        if (letter == 'r') given.radius = strtol(optarg, NULL, 10);
        if (letter == 's') given.save_folder = optarg;
    }
    if (letter != -1 || argc > optind + 1 || given.radius < 2 || given.radius > MOST_RADIUS ||
        given.width < 16 || given.width > 16384) {
        fputs(usage, letter == 'h' ? stdout : stderr);
        exit(letter == 'h' ? 0 : 2);
    }
    given.path = argv[optind];
    return given;
}

static bool has_mouse(GLFWwindow *window) {
    return glfwGetInputMode(window, GLFW_CURSOR) == GLFW_CURSOR_DISABLED;
}

static void take_mouse(GLFWwindow *window, bool taken) {
    glfwSetInputMode(window, GLFW_CURSOR, taken ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
    glfwGetCursorPos(window, &cursor[0], &cursor[1]);
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    if (key != GLFW_KEY_UNKNOWN) press_key(&play, key, action != GLFW_RELEASE);
    if (key == GLFW_KEY_TAB && action == GLFW_PRESS) take_mouse(window, !has_mouse(window));
    if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(window, true);
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    (void)window, (void)modifiers;
    if (action == GLFW_PRESS) press_button(&play, button);
}

static void on_cursor(GLFWwindow *window, double x, double y) {
    if (has_mouse(window)) move_mouse(&play, x - cursor[0], y - cursor[1]);
    cursor[0] = x;
    cursor[1] = y;
}

static void on_drop(GLFWwindow *window, int count, const char **paths) {
    (void)window;
    if (count) open_scene(&play, paths[0], NULL);
}

static GLFWwindow *open_window(int width) {
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, true);
    glfwWindowHint(GLFW_SRGB_CAPABLE, true);
    // Some drivers give exactly the version asked for. Meshing on the GPU needs 4.3, and
    // drawing 3.3.
    GLFWwindow *window = NULL;
    for (int major = 4; major >= 3 && !window; major--) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
        window = glfwCreateWindow(width, width * 9 / 16, "Nook", NULL, NULL);
    }
    if (!window) fail("window", "it needs a display with OpenGL 3.3");
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    fill_gl_table(glfwGetProcAddress, &nook_gl);
    nook_gpu_create(glfwGetProcAddress, NULL, &play.gpu); // Without it, only the CPU meshes.
    glfwSetKeyCallback(window, on_key);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetCursorPosCallback(window, on_cursor);
    glfwSetDropCallback(window, on_drop);
    take_mouse(window, true);
    return window;
}

static void show_timings(GLFWwindow *window) {
    const stream *chunks = &play.chunks;
    const double *eye = play.camera.eye;
    char title[200];
    snprintf(title, sizeof title,
             "Nook | %.0f,%.0f,%.0f | %s AO on the %s | %zu chunks to %.0f | frame %.1f ms | light "
             "%.2f ms | %d waiting",
             floor(eye[0]), floor(eye[1]), floor(eye[2]), ao_name(chunks->ao),
             chunks->gpu_mesher ? "GPU" : "CPU", chunks->draw_count, chunks->view.view_distance,
             1e3 * play.frame_seconds, chunks->light_ms, chunks->waiting);
    glfwSetWindowTitle(window, title);
}

int main(int argc, char **argv) {
    const arguments given = parse_arguments(argc, argv);
    play = new_game((int)given.radius);
    GLFWwindow *window = open_window((int)given.width);
    if (!open_scene(&play, given.path, given.save_folder)) fail("cannot open", play.message);
    printf("Edits are kept in %s\n", play.save_folder);

    while (!glfwWindowShouldClose(window)) {
        glfwPollEvents();
        glfwGetFramebufferSize(window, &play.camera.width, &play.camera.height);
        update_game(&play);
        const bool has_news = draw_game(&play);
        if (has_news) paint_panel(play.panel);
        draw_panel();
        glfwSwapBuffers(window);
        if (has_news) show_timings(window);
    }

    close_scene(&play);
    nook_gpu_destroy(play.gpu);
    // glfwTerminate() would unload the driver too, whose globals a leak checker then reports.
    glfwDestroyWindow(window);
    return 0;
}
