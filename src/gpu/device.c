#include "device.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "../base/memory.h"

// A desktop version starts with "major.minor", and that of OpenGL ES with words.
static bool is_recent_enough(const char *version) {
    char *rest;
    const long major = strtol(version, &rest, 10);
    return major > 4 || (major == 4 && *rest == '.' && strtol(rest + 1, NULL, 10) >= 3);
}

static nook_status load_functions(nook_gl_loader *loader, nook_gl *gl) {
    gl->GetString = (PFNGLGETSTRINGPROC)loader("glGetString");
    const GLubyte *version = gl->GetString ? gl->GetString(GL_VERSION) : NULL;
    if (!version) return NOOK_ERROR_GL_CONTEXT;
    if (!is_recent_enough((const char *)version)) return NOOK_ERROR_GL_VERSION;
    bool found = true;
#define NOOK_GL_LOAD(type, name)                                                                   \
    gl->name = (type)loader("gl" #name);                                                           \
    found &= gl->name != NULL;
    NOOK_GL_FUNCTIONS(NOOK_GL_LOAD)
#undef NOOK_GL_LOAD
    return found ? NOOK_OK : NOOK_ERROR_GL_VERSION;
}

static void describe(nook_gpu *gpu) {
    GLint64 block_size = 0;
    gpu->gl.GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &block_size);
    gpu->max_buffer_size = (size_t)(block_size < INT32_MAX ? block_size : INT32_MAX);
    gpu->gl.GetIntegerv(GL_MAX_TEXTURE_SIZE, &gpu->max_size_2d);
    gpu->gl.GetIntegerv(GL_MAX_3D_TEXTURE_SIZE, &gpu->max_size_3d);
    const char *renderer = (const char *)gpu->gl.GetString(GL_RENDERER);
    snprintf(gpu->renderer, sizeof gpu->renderer, "%s", renderer ? renderer : "");
}

nook_status nook_gpu_create(nook_gl_loader *loader, const nook_gpu_options *options,
                            nook_gpu **gpu) {
    if (gpu) *gpu = NULL;
    nook_gpu made = {.allocator = options ? options->allocator : (nook_allocator){0}};
    if (!loader || !gpu || !nook_allocator_valid(&made.allocator)) return NOOK_ERROR_ARGUMENT;
    const nook_status status = load_functions(loader, &made.gl);
    if (status != NOOK_OK) return status;
    describe(&made);
    *gpu = nook_allocate(&made.allocator, sizeof made);
    if (!*gpu) return NOOK_ERROR_MEMORY;
    **gpu = made;
    return NOOK_OK;
}

void nook_gpu_destroy(nook_gpu *gpu) {
    if (!gpu) return;
    for (int ao = 0; ao < NOOK_AO_COUNT; ao++)
        for (int lighting = 0; lighting <= NOOK_LIGHTING_FLAT; lighting++)
            gpu->gl.DeleteProgram(gpu->mesh_programs[ao][lighting]);
    gpu->gl.DeleteProgram(gpu->repack_program);
    const nook_allocator allocator = gpu->allocator;
    nook_release(&allocator, gpu, sizeof *gpu);
}

const char *nook_gpu_renderer(const nook_gpu *gpu) { return gpu ? gpu->renderer : ""; }

const char *nook_gpu_message(const nook_gpu *gpu) { return gpu ? gpu->message : ""; }

nook_status nook_gpu_fail(nook_gpu *gpu, nook_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it misses va_start after its first file.
    vsnprintf(gpu->message, sizeof gpu->message, format, arguments);
    va_end(arguments);
    return status;
}

static const char *error_name(GLenum error) {
    switch (error) {
    case GL_INVALID_ENUM: return "GL_INVALID_ENUM";
    case GL_INVALID_VALUE: return "GL_INVALID_VALUE";
    case GL_INVALID_OPERATION: return "GL_INVALID_OPERATION";
    case GL_INVALID_FRAMEBUFFER_OPERATION: return "GL_INVALID_FRAMEBUFFER_OPERATION";
    case GL_OUT_OF_MEMORY: return "GL_OUT_OF_MEMORY";
    case GL_CONTEXT_LOST: return "GL_CONTEXT_LOST";
    default: return "an unknown GL error";
    }
}

// GL may hold several errors. This returns the first and clears them all.
static GLenum take_error(const nook_gl *gl) {
    const GLenum first = gl->GetError();
    for (int more = first ? 8 : 0; more && gl->GetError(); more--) continue;
    return first;
}

nook_status nook_gpu_begin(nook_gpu *gpu) {
    gpu->message[0] = '\0';
    const GLenum error = take_error(&gpu->gl);
    if (!gpu->gl.GetString(GL_VERSION) && error != GL_CONTEXT_LOST) return NOOK_ERROR_GL_CONTEXT;
    if (!error) return NOOK_OK;
    return nook_gpu_fail(gpu, NOOK_ERROR_GL, "%s, from before the call", error_name(error));
}

nook_status nook_gpu_check(nook_gpu *gpu) {
    const GLenum error = take_error(&gpu->gl);
    if (!error) return NOOK_OK;
    return nook_gpu_fail(gpu, error == GL_OUT_OF_MEMORY ? NOOK_ERROR_MEMORY : NOOK_ERROR_GL, "%s",
                         error_name(error));
}
