// The OpenGL functions that the renderer and the tests call: nook_gl.Clear() is glClear().
// They are not linked, because even libepoxy doubles the time that a small program takes to start.
#ifndef NOOK_HOST_GL_H
#define NOOK_HOST_GL_H

#define GL_GLEXT_PROTOTYPES // For their types only.
#include <GL/glcorearb.h>
#include <stdbool.h>

#include "gl_context.h"

// clang-format off
#define NOOK_GL_FUNCTIONS(X) \
    X(ActiveTexture) X(AttachShader) X(BindBuffer) X(BindBufferBase) X(BindFramebuffer) \
    X(BindRenderbuffer) X(BindTexture) X(BindVertexArray) X(BlendFuncSeparate) X(BlitFramebuffer) \
    X(BufferData) X(Clear) X(ClearColor) X(CompileShader) X(CreateProgram) X(CreateShader) \
    X(DeleteBuffers) X(DeleteFramebuffers) X(DeleteProgram) X(DeleteRenderbuffers) X(DeleteShader) \
    X(DeleteTextures) X(DeleteVertexArrays) X(DepthMask) X(Disable) X(DisableVertexAttribArray) \
    X(DrawArraysInstanced) X(DrawElements) X(Enable) X(EnableVertexAttribArray) X(Finish) \
    X(FramebufferRenderbuffer) X(GenBuffers) X(GenFramebuffers) X(GenRenderbuffers) X(GenTextures) \
    X(GenVertexArrays) X(GenerateMipmap) X(GetBufferSubData) X(GetError) X(GetIntegerv) \
    X(GetProgramInfoLog) X(GetProgramiv) X(GetShaderInfoLog) X(GetShaderiv) X(GetString) \
    X(GetUniformLocation) X(LinkProgram) X(MultiDrawArraysIndirect) X(PixelStorei) X(PolygonMode) \
    X(ReadPixels) X(RenderbufferStorageMultisample) X(Scissor) X(ShaderSource) X(TexBuffer) \
    X(TexImage2D) X(TexImage3D) X(TexParameteri) X(TexSubImage2D) X(Uniform1i) X(UseProgram) \
    X(VertexAttribDivisor) X(VertexAttribI4i) X(VertexAttribIPointer) X(VertexAttribPointer) \
    X(Viewport)
// clang-format on

#define NOOK_GL_MEMBER(name) __typeof__(gl##name) *(name);
extern struct nook_gl_functions { NOOK_GL_FUNCTIONS(NOOK_GL_MEMBER) } nook_gl;

// Fills in nook_gl for a context that nook_gl_open() did not make.
void nook_gl_load(nook_gl_loader *load);

#endif
