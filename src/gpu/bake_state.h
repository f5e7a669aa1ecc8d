// All the GL state that a bake depends on or changes, as a value. The engine's callbacks may
// draw, so a bake swaps its own state in for each sweep, and the engine's back afterwards.
#ifndef NOOK_GPU_BAKE_STATE_H
#define NOOK_GPU_BAKE_STATE_H

#include "gl.h"

// Of what GL has several, it holds number 0: draw buffer, viewport and texture unit.
typedef struct bake_gl_state {
    GLint program, framebuffer, vertex_array, array_buffer, storage_buffer;
    GLint64 blocks[2][3]; // The buffer, start and size of storage blocks 0 and 1.
    GLint active_texture, texture, sampler;
    GLfloat viewport[4];
    GLint blend_equations[2], polygon_modes[2];
    GLboolean color_mask[4];
    bool blend, scissor;
    bool capturing;    // Transform feedback is under way, and not paused.
    bool is_legacy;    // The context has the compatibility profile.
    uint32_t switches; // A bit for each of the other tests and effects, which a bake turns off.
} bake_gl_state;

// Puts `next` in place, and returns what was there. `is_legacy` comes from the context.
bake_gl_state nook_gpu_swap_state(const nook_gl_table *gl, const bake_gl_state *next);

#endif
