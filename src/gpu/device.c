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

static nook_status load_functions(nook_gl_loader *loader, nook_gl_table *gl) {
    gl->GetString = (PFNGLGETSTRINGPROC)loader("glGetString");
    const GLubyte *version = gl->GetString ? gl->GetString(GL_VERSION) : NULL;
    if (!version) return NOOK_ERROR_GL_CONTEXT;
    if (!is_recent_enough((const char *)version)) return NOOK_ERROR_GL_VERSION;
    return fill_gl_table(loader, gl) ? NOOK_OK : NOOK_ERROR_GL_VERSION;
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
static GLenum take_error(const nook_gl_table *gl) {
    const GLenum first = gl->GetError();
    for (int more = first ? 8 : 0; more && gl->GetError(); more--) continue;
    return first;
}

nook_status nook_gpu_begin(nook_gpu *gpu) {
    gpu->message[0] = '\0';
    if (take_error(&gpu->gl) == GL_CONTEXT_LOST)
        return nook_gpu_fail(gpu, NOOK_ERROR_GL, "%s", error_name(GL_CONTEXT_LOST));
    return gpu->gl.GetString(GL_VERSION) ? NOOK_OK : NOOK_ERROR_GL_CONTEXT;
}

nook_status nook_gpu_check(nook_gpu *gpu) {
    const GLenum error = take_error(&gpu->gl);
    if (!error) return NOOK_OK;
    return nook_gpu_fail(gpu, error == GL_OUT_OF_MEMORY ? NOOK_ERROR_MEMORY : NOOK_ERROR_GL, "%s",
                         error_name(error));
}

nook_status nook_gpu_size_buffer(nook_gpu *gpu, size_t size, const void *data, GLuint *buffer) {
    const nook_gl_table *gl = &gpu->gl;
    if (size > gpu->max_buffer_size)
        return nook_gpu_fail(gpu, NOOK_ERROR_LIMIT, "a buffer needs %zu bytes; this GPU allows %zu",
                             size, gpu->max_buffer_size);
    const bool is_new = !*buffer;
    if (is_new) gl->GenBuffers(1, buffer);
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, *buffer);
    gl->BufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)size, data, GL_DYNAMIC_COPY);
    nook_status status = nook_gpu_check(gpu);
    if (status == NOOK_OK && !data) {
        gl->ClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE,
                            NULL);
        status = nook_gpu_check(gpu);
    }
    if (status == NOOK_OK || !is_new) return status;
    gl->DeleteBuffers(1, buffer);
    *buffer = 0;
    return status;
}

void nook_gpu_write_buffer(nook_gpu *gpu, GLuint buffer, size_t offset, size_t size,
                           const void *data) {
    gpu->gl.BindBuffer(GL_SHADER_STORAGE_BUFFER, buffer);
    gpu->gl.BufferSubData(GL_SHADER_STORAGE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
}

void nook_gpu_read_buffer(nook_gpu *gpu, GLuint buffer, size_t offset, size_t size, void *data) {
    gpu->gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gpu->gl.BindBuffer(GL_SHADER_STORAGE_BUFFER, buffer);
    gpu->gl.GetBufferSubData(GL_SHADER_STORAGE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
}

nook_status nook_gpu_create_texture(nook_gpu *gpu, GLenum target, GLenum format, const int size[3],
                                    GLuint *texture) {
    const nook_gl_table *gl = &gpu->gl;
    *texture = 0;
    const int most = target == GL_TEXTURE_3D ? gpu->max_size_3d : gpu->max_size_2d;
    for (int axis = 0; axis < 3; axis++)
        if (size[axis] > most)
            return nook_gpu_fail(gpu, NOOK_ERROR_LIMIT,
                                 "a texture needs %d texels a side; this GPU allows %d", size[axis],
                                 most);
    gl->GenTextures(1, texture);
    nook_gpu_bind_texture(gpu, 0, target, *texture);
    gl->TexStorage3D(target, 1, format, size[0], size[1], size[2]);
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
    const nook_status status = nook_gpu_check(gpu);
    if (status == NOOK_OK) return NOOK_OK;
    gl->DeleteTextures(1, texture);
    *texture = 0;
    return status;
}

void nook_gpu_bind_texture(nook_gpu *gpu, GLuint unit, GLenum target, GLuint texture) {
    gpu->gl.ActiveTexture(GL_TEXTURE0 + unit);
    gpu->gl.BindTexture(target, texture);
    gpu->gl.BindSampler(unit, 0);
}

void nook_gpu_reset_pixel_state(nook_gpu *gpu) {
    static const GLenum zero_by_default[] = {
        GL_UNPACK_SWAP_BYTES, GL_UNPACK_ROW_LENGTH,  GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS,
        GL_UNPACK_SKIP_ROWS,  GL_UNPACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES,     GL_PACK_ROW_LENGTH,
        GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_PIXELS,   GL_PACK_SKIP_ROWS,      GL_PACK_SKIP_IMAGES};
    for (size_t i = 0; i < sizeof zero_by_default / sizeof *zero_by_default; i++)
        gpu->gl.PixelStorei(zero_by_default[i], 0);
    gpu->gl.PixelStorei(GL_UNPACK_ALIGNMENT, 4);
    gpu->gl.PixelStorei(GL_PACK_ALIGNMENT, 4);
    gpu->gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    gpu->gl.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

static bool attach(nook_gpu *gpu, GLuint program, GLenum stage, const char *const *source) {
    const nook_gl_table *gl = &gpu->gl;
    GLsizei count = 0;
    while (source[count]) count++;
    const GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, count, source, NULL);
    gl->CompileShader(shader);
    GLint compiled = 0;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled)
        gl->AttachShader(program, shader);
    else
        gl->GetShaderInfoLog(shader, sizeof gpu->message, NULL, gpu->message);
    gl->DeleteShader(shader); // The program keeps it alive.
    return compiled;
}

static nook_status link_program(nook_gpu *gpu, bool compiled, GLuint *program) {
    const nook_gl_table *gl = &gpu->gl;
    GLint linked = 0;
    if (compiled) {
        gl->LinkProgram(*program);
        gl->GetProgramiv(*program, GL_LINK_STATUS, &linked);
        if (!linked) gl->GetProgramInfoLog(*program, sizeof gpu->message, NULL, gpu->message);
    }
    const nook_status status = nook_gpu_check(gpu);
    if (status == NOOK_OK && linked) return NOOK_OK;
    gl->DeleteProgram(*program);
    *program = 0;
    return status == NOOK_OK ? NOOK_ERROR_GL : status;
}

nook_status nook_gpu_compute_program(nook_gpu *gpu, const char *const *source, GLuint *program) {
    *program = gpu->gl.CreateProgram();
    return link_program(gpu, attach(gpu, *program, GL_COMPUTE_SHADER, source), program);
}

nook_status nook_gpu_draw_program(nook_gpu *gpu, const char *const *vertex,
                                  const char *const *fragment, GLuint *program) {
    *program = gpu->gl.CreateProgram();
    const bool compiled = attach(gpu, *program, GL_VERTEX_SHADER, vertex) &&
                          attach(gpu, *program, GL_FRAGMENT_SHADER, fragment);
    return link_program(gpu, compiled, program);
}
