// Nook's shaders as GL programs, and where they find their inputs.
#ifndef NOOK_HOST_GL_PROGRAM_H
#define NOOK_HOST_GL_PROGRAM_H

#include <nook/shaders.h>

#include "gl.h"

// Texture units, which are also the shaders' Vulkan bindings.
enum {
    NOOK_UNIT_LOOKS = 1,
    NOOK_UNIT_IMAGES,
    NOOK_UNIT_TINT,
    NOOK_UNIT_SHADING,
    NOOK_UNIT_QUADS, // This and the next two are a cube's streams.
    NOOK_UNIT_LIGHTS,
    NOOK_UNIT_EXTRAS,
    NOOK_UNIT_TEMPLATES,
    NOOK_UNIT_SHAPES,
    NOOK_UNIT_DROPS,
    NOOK_UNIT_LAMPS,
    NOOK_UNIT_SHAPE_LAMPS,
    NOOK_UNIT_COLORS,
    NOOK_UNIT_SHAPE_COLORS,
    NOOK_UNIT_END
};

// Links NAME.vert and NAME.frag of src/shaders, with their samplers on the units above. Returns 0
// after printing the driver's complaint.
GLuint nook_gl_program(const char *name, const nook_shader_options *options);

// Binds `*texture` to `unit`, having made it first if it is 0. It repeats.
void nook_gl_texture(GLuint *texture, int unit, GLenum target, GLint filter);

// Makes `*buffer` from data that will not change, and leaves it bound to `target`.
void nook_gl_buffer(GLuint *buffer, GLenum target, const void *data, size_t size);

// Gives the shaders their frame, in `*buffer`, which is made first if it is 0.
void nook_gl_use_frame(GLuint *buffer, const nook_frame *frame);

#endif
