#include "gl.h"

struct nook_gl_functions nook_gl;

void nook_gl_load(nook_gl_loader *load) {
#define LOAD(name) nook_gl.name = (__typeof__(nook_gl.name))load("gl" #name);
    NOOK_GL_FUNCTIONS(LOAD)
}
