// An OpenGL context with no window or display, through EGL. The libraries are opened only when one
// is asked for, so programs start no slower for it, and run where there is no OpenGL.
#ifndef NOOK_HOST_GL_CONTEXT_H
#define NOOK_HOST_GL_CONTEXT_H

#include <nook/gpu.h>

typedef struct nook_gl_context {
    nook_gl_loader *load;
    const char *renderer; // GL_RENDERER, which tells a GPU from llvmpipe.
    void *display, *handle;
} nook_gl_context;

// Makes a core context of OpenGL 4.3 or later, or failing that 3.3, current on this thread, and
// fills in nook_gl (gl.h). A GPU is preferred to a software renderer. Returns NULL, or a static
// sentence that says what is missing and what to install.
const char *nook_gl_open(nook_gl_context *context);

// A context that failed to open, or is all zero, is ignored.
void nook_gl_close(nook_gl_context *context);

#endif
