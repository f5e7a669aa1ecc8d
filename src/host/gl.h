// The program's own OpenGL functions: nook_gl.Clear() is glClear().
#ifndef NOOK_HOST_GL_H
#define NOOK_HOST_GL_H

#include "../gpu/gl.h"

// nook_gl_open() fills it in. For a context from elsewhere, call fill_gl_table().
extern nook_gl_table nook_gl;

// WebGL 2 has no buffer textures, base vertex, polygon mode or sRGB screen.
#ifdef __EMSCRIPTEN__
enum { NOOK_WEBGL = 1 };
#else
enum { NOOK_WEBGL = 0 };
#endif

#endif
