#include "bake_state.h"

// Depth, stencil and multisampling need no switch, as a bake's framebuffer has none of them. The
// last two, the alpha test and polygon stipple, are only in the compatibility profile.
static const GLenum switches[] = {GL_CULL_FACE,
                                  GL_DITHER,
                                  GL_RASTERIZER_DISCARD,
                                  GL_COLOR_LOGIC_OP,
                                  GL_POLYGON_SMOOTH,
                                  GL_CLIP_DISTANCE0,
                                  GL_CLIP_DISTANCE1,
                                  GL_CLIP_DISTANCE2,
                                  GL_CLIP_DISTANCE3,
                                  GL_CLIP_DISTANCE4,
                                  GL_CLIP_DISTANCE5,
                                  GL_CLIP_DISTANCE6,
                                  GL_CLIP_DISTANCE7,
                                  0x0BC0,
                                  0x0B42};

static GLint get(const nook_gl_table *gl, GLenum name) {
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

static bake_gl_state read_state(const nook_gl_table *gl) {
    bake_gl_state state = {.program = get(gl, GL_CURRENT_PROGRAM),
                           .framebuffer = get(gl, GL_DRAW_FRAMEBUFFER_BINDING),
                           .vertex_array = get(gl, GL_VERTEX_ARRAY_BINDING),
                           .array_buffer = get(gl, GL_ARRAY_BUFFER_BINDING),
                           .storage_buffer = get(gl, GL_SHADER_STORAGE_BUFFER_BINDING),
                           .active_texture = get(gl, GL_ACTIVE_TEXTURE),
                           .blend = gl->IsEnabledi(GL_BLEND, 0),
                           .scissor = gl->IsEnabledi(GL_SCISSOR_TEST, 0),
                           .capturing = get(gl, GL_TRANSFORM_FEEDBACK_ACTIVE) &&
                                        !get(gl, GL_TRANSFORM_FEEDBACK_PAUSED),
                           .is_legacy =
                               !(get(gl, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT)};
    gl->ActiveTexture(GL_TEXTURE0);
    state.texture = get(gl, GL_TEXTURE_BINDING_2D_ARRAY);
    state.sampler = get(gl, GL_SAMPLER_BINDING);
    for (GLuint i = 0; i < 2; i++) {
        gl->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_BINDING, i, &state.blocks[i][0]);
        gl->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, i, &state.blocks[i][1]);
        gl->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, i, &state.blocks[i][2]);
    }
    gl->GetFloati_v(GL_VIEWPORT, 0, state.viewport);
    gl->GetIntegeri_v(GL_BLEND_EQUATION_RGB, 0, &state.blend_equations[0]);
    gl->GetIntegeri_v(GL_BLEND_EQUATION_ALPHA, 0, &state.blend_equations[1]);
    gl->GetIntegerv(GL_POLYGON_MODE, state.polygon_modes);
    gl->GetBooleani_v(GL_COLOR_WRITEMASK, 0, state.color_mask);
    return state;
}

static void bind_objects(const nook_gl_table *gl, const bake_gl_state *state) {
    gl->UseProgram((GLuint)state->program);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)state->framebuffer);
    gl->BindVertexArray((GLuint)state->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, (GLuint)state->array_buffer);
    for (GLuint i = 0; i < 2; i++) {
        const GLint64 *block = state->blocks[i];
        if (block[2])
            gl->BindBufferRange(GL_SHADER_STORAGE_BUFFER, i, (GLuint)block[0], (GLintptr)block[1],
                                (GLsizeiptr)block[2]);
        else
            gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, i, (GLuint)block[0]);
    }
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, (GLuint)state->storage_buffer);
    gl->BindTexture(GL_TEXTURE_2D_ARRAY, (GLuint)state->texture); // read_state() chose unit 0.
    gl->BindSampler(0, (GLuint)state->sampler);
    gl->ActiveTexture((GLenum)state->active_texture);
}

bake_gl_state nook_gpu_swap_state(const nook_gl_table *gl, const bake_gl_state *next) {
    bake_gl_state old = read_state(gl);
    if (old.capturing) gl->PauseTransformFeedback();
    bind_objects(gl, next);
    if (next->capturing) gl->ResumeTransformFeedback();

    const GLboolean *mask = next->color_mask;
    gl->ColorMaski(0, mask[0], mask[1], mask[2], mask[3]);
    gl->ViewportIndexedfv(0, next->viewport);
    gl->BlendEquationSeparatei(0, (GLenum)next->blend_equations[0],
                               (GLenum)next->blend_equations[1]);
    gl->PolygonMode(GL_FRONT_AND_BACK, (GLenum)next->polygon_modes[0]);
    if (old.is_legacy) gl->PolygonMode(GL_BACK, (GLenum)next->polygon_modes[1]);
    (next->blend ? gl->Enablei : gl->Disablei)(GL_BLEND, 0);
    (next->scissor ? gl->Enablei : gl->Disablei)(GL_SCISSOR_TEST, 0);
    for (size_t i = 0; i < sizeof switches / sizeof *switches - (old.is_legacy ? 0 : 2); i++) {
        old.switches |= (uint32_t)gl->IsEnabled(switches[i]) << i;
        (next->switches >> i & 1 ? gl->Enable : gl->Disable)(switches[i]);
    }
    return old;
}
