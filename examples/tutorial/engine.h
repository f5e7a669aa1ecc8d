// What an engine has already: an OpenGL context, a shader compiler and a way to save a picture.
// Each call ends the program with a message if it fails.
#ifndef TUTORIAL_ENGINE_H
#define TUTORIAL_ENGINE_H

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <nook/export.h>

void check(nook_status status);

// Makes an OpenGL 3.3 context current. It needs no display, and its screen is sRGB, with depth.
void open_screen(void);

GLuint load_program(const char *vertex_file, const char *fragment_file);

void save_png(const char *path, const nook_image *image);
void save_screen(const char *path);

#endif
