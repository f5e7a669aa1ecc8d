// What every part of nook::gpu stands on: the function table, error checks, and GL objects.
//
// A public call starts with nook_gpu_begin() and returns through nook_gpu_check(). GL keeps an
// error until it is asked for, so the calls in between need no checks of their own.
#ifndef NOOK_GPU_DEVICE_H
#define NOOK_GPU_DEVICE_H

#include <nook/gpu.h>
#include <nook/mesh.h>

#include "gl.h"

struct nook_gpu {
    nook_gl_table gl;
    nook_allocator allocator;
    size_t max_buffer_size; // Of one storage block, in bytes.
    int max_size_2d, max_size_3d;
    // The meshers' programs, compiled on first use. The first are by nook_ao and nook_lighting.
    GLuint mesh_programs[NOOK_AO_COUNT][NOOK_LIGHTING_FLAT + 1], repack_program;
    char renderer[128];
    char message[1024];
};

// Clears the message and the errors that the engine left pending, and checks that a context is
// current.
nook_status nook_gpu_begin(nook_gpu *gpu);

// Returns NOOK_ERROR_GL, or NOOK_ERROR_MEMORY if the GPU's ran out, for any error since the last
// check.
nook_status nook_gpu_check(nook_gpu *gpu);

// Sets the message as printf() would, and returns `status`.
nook_status nook_gpu_fail(nook_gpu *gpu, nook_status status, const char *format, ...);

// The calls that make an object leave its name 0 after an error. GL ignores the deletion of 0.

// Each source is a list of strings that ends with NULL; the first holds the #version line.
nook_status nook_gpu_compute_program(nook_gpu *gpu, const char *const *source, GLuint *program);
nook_status nook_gpu_draw_program(nook_gpu *gpu, const char *const *vertex,
                                  const char *const *fragment, GLuint *program);

// Makes `*buffer` hold `data`, or zeros if that is NULL, having made it first if it is 0. Returns
// NOOK_ERROR_LIMIT if it is too big for a storage block. These three leave it bound to
// GL_SHADER_STORAGE_BUFFER.
nook_status nook_gpu_size_buffer(nook_gpu *gpu, size_t size, const void *data, GLuint *buffer);
void nook_gpu_write_buffer(nook_gpu *gpu, GLuint buffer, size_t offset, size_t size,
                           const void *data);
// Waits for the shaders that write it.
void nook_gpu_read_buffer(nook_gpu *gpu, GLuint buffer, size_t offset, size_t size, void *data);

// Makes a texture of one level, unfiltered and clamped, and binds it as below. `target` is
// GL_TEXTURE_2D_ARRAY or GL_TEXTURE_3D. Returns NOOK_ERROR_LIMIT if it is too big.
nook_status nook_gpu_create_texture(nook_gpu *gpu, GLenum target, GLenum format, const int size[3],
                                    GLuint *texture);

// Makes `unit` active, with this texture and no sampler object.
void nook_gpu_bind_texture(nook_gpu *gpu, GLuint unit, GLenum target, GLuint texture);

// Call before any transfer of texels: the caller's pixel state could send it out of bounds. It
// unbinds the pixel buffers and restores GL's defaults, so rows are aligned to 4 bytes.
void nook_gpu_reset_pixel_state(nook_gpu *gpu);

#endif
