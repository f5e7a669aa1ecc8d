// The sandbox in a browser: the calls that page.html makes.
#include <emscripten/html5.h>
#include <math.h>
#include <string.h>

#include "../game.h"
#include "host/gl.h"

#define EXPORT(declaration)                                                                        \
    EMSCRIPTEN_KEEPALIVE declaration;                                                              \
    declaration

nook_gl_table nook_gl;
static game play;

static nook_gl_function find_function(const char *name) {
    return (nook_gl_function)emscripten_webgl_get_proc_address(name);
}

EXPORT(void start(int radius)) {
    EmscriptenWebGLContextAttributes wanted;
    emscripten_webgl_init_context_attributes(&wanted);
    wanted.majorVersion = 2;
    wanted.alpha = false;
    const EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context =
        emscripten_webgl_create_context("canvas", &wanted);
    if (context <= 0) fail("browser", "it needs WebGL 2");
    emscripten_webgl_make_context_current(context);
    fill_gl_table(find_function, &nook_gl);
    play = new_game(radius);
    open_scene(&play, NULL, NULL);
}

// Chunks get half a frame at 60 Hz; or, where drawing is slower, about as long as it takes.
static void update_for_a_while(void) {
    static double last_end;
    const double begin = seconds_now(), drawing = last_end > 0 ? begin - last_end : 0;
    const double end = begin + (drawing < 0.03 ? 0.008 : fmin(drawing, 1));
    do {
        update_game(&play);
    } while (play.chunks.waiting && seconds_now() < end);
    last_end = seconds_now();
}

// Returns the panel's text, or NULL if it is as it was.
EXPORT(const char *play_frame(int width, int height)) {
    static nook_camera drawn_from;
    const bool was_busy = play.chunks.waiting;
    play.camera.width = width;
    play.camera.height = height;
    update_for_a_while();
    play.touched |= was_busy != (play.chunks.waiting != 0);
    // A canvas keeps its picture, so a still world needs no drawing.
    if (play.clock_stopped && !play.touched && !was_busy &&
        memcmp(&drawn_from, &play.camera, sizeof drawn_from) == 0) {
        play.drawn_at = seconds_now();
        return NULL;
    }
    drawn_from = play.camera;
    return draw_game(&play) ? play.panel : NULL;
}

EXPORT(void on_key(int key, bool down)) { press_key(&play, key, down); }
EXPORT(void on_button(int button)) { press_button(&play, button); }
EXPORT(void on_mouse(double right, double down)) { move_mouse(&play, right, down); }
EXPORT(void on_drop(const char *path, const char *edits)) { open_scene(&play, path, edits); }
