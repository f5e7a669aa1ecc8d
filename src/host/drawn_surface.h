// Draws smooth surfaces with Nook's shaders, after nook_renderer_begin().
#ifndef NOOK_HOST_DRAWN_SURFACE_H
#define NOOK_HOST_DRAWN_SURFACE_H

#include <nook/surface.h>

#include "gl_program.h"

// All zero is ready for use. Its GL objects go with the context.
typedef struct nook_surface_painter {
    GLuint program, buffers[3];
} nook_surface_painter;

// Uploads a mesh and draws it once. `origin` is in cells of level 0. Returns NOOK_ERROR_GL if a
// shader does not compile.
nook_status nook_draw_surface(nook_surface_painter *painter, const nook_surface_mesh *mesh,
                              const int origin[3], int level);

#endif
