// The GL functions that nook::gpu and the host's renderer call: gl->Clear() is glClear(). They are
// not linked, so that they come from the engine's loader, and programs start without OpenGL.
#ifndef NOOK_GPU_GL_H
#define NOOK_GPU_GL_H

#include <GL/glcorearb.h>
#include <nook/gpu.h>

#undef MemoryBarrier // windows.h has a macro of this name.

// All are in OpenGL 4.3. The second word names the function's type in Khronos's header.
// clang-format off
#define NOOK_GL_FUNCTIONS(X) \
    X(ActiveTexture, ACTIVETEXTURE) X(AttachShader, ATTACHSHADER) X(BindBuffer, BINDBUFFER) \
    X(BindBufferBase, BINDBUFFERBASE) X(BindBufferRange, BINDBUFFERRANGE) \
    X(BindFramebuffer, BINDFRAMEBUFFER) X(BindRenderbuffer, BINDRENDERBUFFER) \
    X(BindSampler, BINDSAMPLER) X(BindTexture, BINDTEXTURE) X(BindVertexArray, BINDVERTEXARRAY) \
    X(BlendEquationSeparatei, BLENDEQUATIONSEPARATEI) X(BlendFuncSeparate, BLENDFUNCSEPARATE) \
    X(BlitFramebuffer, BLITFRAMEBUFFER) X(BufferData, BUFFERDATA) X(BufferSubData, BUFFERSUBDATA) \
    X(Clear, CLEAR) X(ClearBufferData, CLEARBUFFERDATA) X(ClearBufferfv, CLEARBUFFERFV) \
    X(ClearColor, CLEARCOLOR) X(ColorMaski, COLORMASKI) X(CompileShader, COMPILESHADER) \
    X(CopyBufferSubData, COPYBUFFERSUBDATA) X(DrawElementsBaseVertex, DRAWELEMENTSBASEVERTEX) \
    X(CreateProgram, CREATEPROGRAM) X(CreateShader, CREATESHADER) X(DeleteBuffers, DELETEBUFFERS) \
    X(DeleteFramebuffers, DELETEFRAMEBUFFERS) X(DeleteProgram, DELETEPROGRAM) \
    X(DeleteRenderbuffers, DELETERENDERBUFFERS) X(DeleteSamplers, DELETESAMPLERS) \
    X(DeleteShader, DELETESHADER) X(DeleteTextures, DELETETEXTURES) \
    X(DeleteVertexArrays, DELETEVERTEXARRAYS) X(DepthMask, DEPTHMASK) X(Disable, DISABLE) \
    X(DisableVertexAttribArray, DISABLEVERTEXATTRIBARRAY) X(Disablei, DISABLEI) \
    X(DispatchCompute, DISPATCHCOMPUTE) X(DispatchComputeIndirect, DISPATCHCOMPUTEINDIRECT) \
    X(DrawArrays, DRAWARRAYS) X(DrawArraysInstanced, DRAWARRAYSINSTANCED) \
    X(DrawElements, DRAWELEMENTS) X(Enable, ENABLE) \
    X(EnableVertexAttribArray, ENABLEVERTEXATTRIBARRAY) X(Enablei, ENABLEI) X(Finish, FINISH) \
    X(FramebufferRenderbuffer, FRAMEBUFFERRENDERBUFFER) \
    X(FramebufferTextureLayer, FRAMEBUFFERTEXTURELAYER) X(GenBuffers, GENBUFFERS) \
    X(GenFramebuffers, GENFRAMEBUFFERS) X(GenRenderbuffers, GENRENDERBUFFERS) \
    X(GenSamplers, GENSAMPLERS) X(GenTextures, GENTEXTURES) X(GenVertexArrays, GENVERTEXARRAYS) \
    X(GenerateMipmap, GENERATEMIPMAP) X(GetBooleani_v, GETBOOLEANI_V) \
    X(GetBufferSubData, GETBUFFERSUBDATA) X(GetError, GETERROR) X(GetFloati_v, GETFLOATI_V) \
    X(GetInteger64i_v, GETINTEGER64I_V) X(GetInteger64v, GETINTEGER64V) \
    X(GetIntegeri_v, GETINTEGERI_V) X(GetIntegerv, GETINTEGERV) \
    X(GetProgramInfoLog, GETPROGRAMINFOLOG) X(GetProgramiv, GETPROGRAMIV) \
    X(GetShaderInfoLog, GETSHADERINFOLOG) X(GetShaderiv, GETSHADERIV) X(GetString, GETSTRING) \
    X(GetTexLevelParameteriv, GETTEXLEVELPARAMETERIV) X(GetUniformLocation, GETUNIFORMLOCATION) \
    X(IsEnabled, ISENABLED) X(IsEnabledi, ISENABLEDI) X(LinkProgram, LINKPROGRAM) \
    X(MemoryBarrier, MEMORYBARRIER) X(MultiDrawArraysIndirect, MULTIDRAWARRAYSINDIRECT) \
    X(MultiDrawElementsIndirect, MULTIDRAWELEMENTSINDIRECT) \
    X(PauseTransformFeedback, PAUSETRANSFORMFEEDBACK) X(PixelStorei, PIXELSTOREI) \
    X(PolygonMode, POLYGONMODE) X(ReadPixels, READPIXELS) \
    X(RenderbufferStorageMultisample, RENDERBUFFERSTORAGEMULTISAMPLE) \
    X(ResumeTransformFeedback, RESUMETRANSFORMFEEDBACK) X(SamplerParameteri, SAMPLERPARAMETERI) \
    X(Scissor, SCISSOR) X(ShaderSource, SHADERSOURCE) X(TexBuffer, TEXBUFFER) \
    X(TexImage2D, TEXIMAGE2D) X(TexImage3D, TEXIMAGE3D) X(TexParameteri, TEXPARAMETERI) \
    X(TexStorage3D, TEXSTORAGE3D) X(TexSubImage2D, TEXSUBIMAGE2D) X(TexSubImage3D, TEXSUBIMAGE3D) \
    X(Uniform1f, UNIFORM1F) X(Uniform1i, UNIFORM1I) X(Uniform2i, UNIFORM2I) \
    X(Uniform4f, UNIFORM4F) X(UniformMatrix3x4fv, UNIFORMMATRIX3X4FV) X(UseProgram, USEPROGRAM) \
    X(VertexAttribDivisor, VERTEXATTRIBDIVISOR) X(VertexAttribI4i, VERTEXATTRIBI4I) \
    X(VertexAttribIPointer, VERTEXATTRIBIPOINTER) X(VertexAttribPointer, VERTEXATTRIBPOINTER) \
    X(Viewport, VIEWPORT) X(ViewportIndexedfv, VIEWPORTINDEXEDFV) \
    X(DrawElementsInstanced, DRAWELEMENTSINSTANCED) X(PolygonOffset, POLYGONOFFSET) \
    X(VertexAttribI4ui, VERTEXATTRIBI4UI)
// clang-format on

#define NOOK_GL_MEMBER(name, NAME) PFNGL##NAME##PROC name;
typedef struct nook_gl_table {
    NOOK_GL_FUNCTIONS(NOOK_GL_MEMBER)
} nook_gl_table;

// Returns false if any is missing, as some may be before 4.3. The others are still filled in.
static inline bool fill_gl_table(nook_gl_loader *load, nook_gl_table *gl) {
    bool found = true;
#define NOOK_GL_LOAD(name, NAME) found &= (gl->name = (PFNGL##NAME##PROC)load("gl" #name)) != NULL;
    NOOK_GL_FUNCTIONS(NOOK_GL_LOAD)
    return found;
}

#endif
