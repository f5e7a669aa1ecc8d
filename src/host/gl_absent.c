// Stands in for gl_context.c in a build without OpenGL.
#include "gl_context.h"

const char *nook_gl_open(nook_gl_context *context) {
    *context = (nook_gl_context){0};
    return "this Nook was built without OpenGL. Install libegl-dev, libegl-mesa0 and "
           "libgl1-mesa-dri (Debian's names), and build it again with NOOK_OPENGL on";
}

void nook_gl_close(nook_gl_context *context) { (void)context; }
