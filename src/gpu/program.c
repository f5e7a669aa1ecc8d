// Compiling and linking shaders.
#include "device.h"

static bool attach(nook_gpu *gpu, GLuint program, GLenum stage, const char *const *source) {
    const nook_gl *gl = &gpu->gl;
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
    const nook_gl *gl = &gpu->gl;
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
