#include "gl_program.h"

#include <stdio.h>

static bool attach(GLuint program, GLenum stage, const char *name,
                   const nook_shader_options *options) {
    char file[64], text[NOOK_MAX_SHADER_SIZE];
    snprintf(file, sizeof file, "%s.%s", name, stage == GL_VERTEX_SHADER ? "vert" : "frag");
    const nook_status status = nook_shader_source(file, options, text, sizeof text);
    if (status != NOOK_OK) {
        fprintf(stderr, "%s: %s\n", file, nook_status_string(status));
        return false;
    }
    const GLuint shader = nook_gl.CreateShader(stage);
    nook_gl.ShaderSource(shader, 1, (const char *[]){text}, NULL);
    nook_gl.CompileShader(shader);
    GLint compiled;
    nook_gl.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    nook_gl.GetShaderInfoLog(shader, sizeof text, NULL, text);
    if (!compiled) fprintf(stderr, "%s: %s\n", file, text);
    nook_gl.AttachShader(program, shader);
    nook_gl.DeleteShader(shader);
    return compiled;
}

static bool link_program(GLuint program, const char *name) {
    GLint linked;
    char log[1024];
    nook_gl.LinkProgram(program);
    nook_gl.GetProgramiv(program, GL_LINK_STATUS, &linked);
    nook_gl.GetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked) fprintf(stderr, "%s: %s\n", name, log);
    return linked;
}

GLuint nook_gl_program(const char *name, const nook_shader_options *options) {
    static const char *const samplers[] = {
        [NOOK_UNIT_LOOKS] = "nook_looks",   [NOOK_UNIT_IMAGES] = "nook_images",
        [NOOK_UNIT_TINT] = "nook_tint",     [NOOK_UNIT_SHADING] = "nook_shading",
        [NOOK_UNIT_QUADS] = "nook_quads",   [NOOK_UNIT_LIGHTS] = "nook_lights",
        [NOOK_UNIT_EXTRAS] = "nook_extras", [NOOK_UNIT_TEMPLATES] = "nook_templates",
        [NOOK_UNIT_SHAPES] = "nook_shapes", [NOOK_UNIT_DROPS] = "nook_drops",
        [NOOK_UNIT_LAMPS] = "nook_lamps",   [NOOK_UNIT_SHAPE_LAMPS] = "nook_shape_lamps",
        [NOOK_UNIT_COLORS] = "nook_colors", [NOOK_UNIT_SHAPE_COLORS] = "nook_shape_colors"};
    const GLuint program = nook_gl.CreateProgram();
    if (!attach(program, GL_VERTEX_SHADER, name, options) ||
        !attach(program, GL_FRAGMENT_SHADER, name, options) || !link_program(program, name)) {
        nook_gl.DeleteProgram(program);
        return 0;
    }
    nook_gl.UseProgram(program);
    for (int unit = NOOK_UNIT_LOOKS; unit < NOOK_UNIT_END; unit++)
        nook_gl.Uniform1i(nook_gl.GetUniformLocation(program, samplers[unit]), unit);
    return program;
}

void nook_gl_texture(GLuint *texture, int unit, GLenum target, GLint filter) {
    const bool is_new = !*texture;
    if (is_new) nook_gl.GenTextures(1, texture);
    nook_gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    nook_gl.BindTexture(target, *texture);
    if (!is_new || target == GL_TEXTURE_BUFFER) return;
    nook_gl.TexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    nook_gl.TexParameteri(target, GL_TEXTURE_MAG_FILTER,
                          filter == GL_LINEAR ? GL_LINEAR : GL_NEAREST);
}

void nook_gl_buffer(GLuint *buffer, GLenum target, const void *data, size_t size) {
    nook_gl.GenBuffers(1, buffer);
    nook_gl.BindBuffer(target, *buffer);
    nook_gl.BufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
}

void nook_gl_use_frame(GLuint *buffer, const nook_frame *frame) {
    if (!*buffer) nook_gl.GenBuffers(1, buffer);
    nook_gl.BindBufferBase(GL_UNIFORM_BUFFER, 0, *buffer);
    nook_gl.BufferData(GL_UNIFORM_BUFFER, sizeof *frame, frame, GL_STREAM_DRAW);
}
