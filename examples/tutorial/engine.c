#include "engine.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>

#ifndef SHADER_FOLDER
#define SHADER_FOLDER "."
#endif

enum { WIDTH = 800, HEIGHT = 500 };

static _Noreturn void fail(const char *subject, const char *cause) {
    fprintf(stderr, "%s: %s\n", subject, cause);
    exit(1);
}

void check(nook_status status) {
    if (status != NOOK_OK) fail("Nook", nook_status_string(status));
}

void open_screen(void) {
    // clang-format off
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                             EGL_ALPHA_SIZE, 8, EGL_DEPTH_SIZE, 24, EGL_NONE};
    const EGLint screen[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT,
                             EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_SRGB, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    // clang-format on
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config;
    EGLint count = 0;
    if (eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API) &&
        eglChooseConfig(display, wanted, &config, 1, &count) && count == 1) {
        EGLSurface surface = eglCreatePbufferSurface(display, config, screen);
        EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
        if (surface && context && eglMakeCurrent(display, surface, surface, context)) return;
    }
    fail("OpenGL 3.3", "no driver gives it. Debian's libegl-mesa0 and libgl1-mesa-dri need no GPU");
}

static void attach_shader(GLuint program, GLenum stage, const char *name) {
    char path[4096], text[16384];
    snprintf(path, sizeof path, "%s/%s", SHADER_FOLDER, name);
    FILE *file = fopen(path, "rb");
    if (!file) fail(path, "it cannot be read");
    const GLint length = (GLint)fread(text, 1, sizeof text, file);
    fclose(file);

    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &(const char *){text}, &length);
    glCompileShader(shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof text, NULL, text);
    if (!compiled) fail(path, text);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint load_program(const char *vertex_file, const char *fragment_file) {
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_file);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_file);
    glLinkProgram(program);
    GLint linked;
    char log[4096];
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked) fail("The shaders", log);
    return program;
}

void save_png(const char *path, const nook_image *image) {
    FILE *file = fopen(path, "wb");
    if (!file || nook_write_png(file, image) != NOOK_OK || fclose(file) != 0)
        fail(path, "it cannot be written");
    printf("Wrote %s\n", path);
}

void save_screen(const char *path) {
    static uint8_t pixels[HEIGHT][WIDTH][3];
    // OpenGL counts rows from the bottom.
    for (int row = 0; row < HEIGHT; row++)
        glReadPixels(0, HEIGHT - 1 - row, WIDTH, 1, GL_RGB, GL_UNSIGNED_BYTE, pixels[row]);
    if (glGetError() != GL_NO_ERROR) fail("OpenGL", "it reported an error");
    save_png(path, &(nook_image){&pixels[0][0][0], WIDTH, HEIGHT, 3});
}
