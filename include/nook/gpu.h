/** nook::gpu: work done by OpenGL 4.3 in the caller's context, through the caller's loader.
 *  It links against no GL library, and never falls back to the CPU.
 *
 *  Every call that takes a nook_gpu, or an object made from one, needs that context to be current
 *  on its thread. Those that return a status give NOOK_ERROR_GL_CONTEXT if none is, and
 *  NOOK_ERROR_GL for a GL error of their own or a lost context. They clear, and ignore, any error
 *  that was pending. docs/gpu.md lists the GL state that each call changes. */
#ifndef NOOK_GPU_H
#define NOOK_GPU_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nook_gpu nook_gpu;

typedef void (*nook_gl_function)(void);

/** Finds a GL function by name, as glfwGetProcAddress and eglGetProcAddress do. */
typedef nook_gl_function nook_gl_loader(const char *name);

typedef struct nook_gpu_options {
    nook_allocator allocator; /**< For CPU memory, here and in the objects made from it. */
} nook_gpu_options;

/** Loads the GL functions of the current context. Returns NOOK_ERROR_ARGUMENT for a NULL other than
 *  `options`, NOOK_ERROR_GL_CONTEXT, NOOK_ERROR_GL_VERSION if the context is OpenGL ES, is older
 *  than 4.3 or lacks a function, or NOOK_ERROR_MEMORY. After an error `*gpu` is NULL. */
nook_status nook_gpu_create(nook_gl_loader *loader, const nook_gpu_options *options,
                            nook_gpu **gpu);

/** Frees it, after the objects made from it. NULL is ignored. */
void nook_gpu_destroy(nook_gpu *gpu);

/** GL_RENDERER, which tells a real GPU from a software one. `gpu` owns the string. */
const char *nook_gpu_renderer(const nook_gpu *gpu);

/** What lay behind the last call's error: the GL error's name, the limit that was passed, or the
 *  shader compiler's log. It is empty if the status says it all, and valid until the next call. */
const char *nook_gpu_message(const nook_gpu *gpu);

#ifdef __cplusplus
}
#endif

#endif
