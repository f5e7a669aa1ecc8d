#include "renderer.h"

#include <stdlib.h>

#include "../base/color.h"
#include "gl_program.h"

enum { ORIGIN_ATTRIBUTE = 3, FETCH_COUNT = NOOK_FETCH_ARRAYS + 1 };

struct nook_renderer {
    nook_dialect dialect;
    bool instanced;
    GLuint looks, images, tint, streams[NOOK_STREAM_COUNT]; // Textures.
    GLuint frame, indices, vertex_array;
    size_t indexed_quads;
    // Each is compiled when first needed: by layer, fetch, format, AO and light.
    GLuint programs[NOOK_LAYER_COUNT * FETCH_COUNT * 2 * NOOK_AO_COUNT * 2];
};

void nook_vox_looks(const nook_vox *vox, nook_look looks[NOOK_VOX_PALETTE_SIZE]) {
    for (int id = 0; id < NOOK_VOX_PALETTE_SIZE; id++) {
        const nook_material *material = &vox->materials[id];
        const uint8_t *color = material->color;
        const uint8_t alpha = (uint8_t)quantize(nook_material_alpha(material), 255);
        looks[id] = (nook_look){{color[0], color[1], color[2], alpha},
                                .glow = material->emission > 0 ? 255 : 0};
    }
}

static nook_squares or_white(nook_squares squares) {
    static const uint8_t white[4] = {255, 255, 255, 255};
    return squares.pixels ? squares : (nook_squares){white, 1, 1};
}

static void bind_materials(nook_renderer *renderer) {
    nook_gl_texture(&renderer->looks, NOOK_UNIT_LOOKS, GL_TEXTURE_2D, GL_NEAREST);
    nook_gl_texture(&renderer->tint, NOOK_UNIT_TINT, GL_TEXTURE_2D, GL_LINEAR);
    nook_gl_texture(&renderer->images, NOOK_UNIT_IMAGES, GL_TEXTURE_2D_ARRAY,
                    GL_NEAREST_MIPMAP_LINEAR);
}

static void upload_looks(const nook_look *looks, size_t count) {
    const int rows = (int)count / NOOK_LOOKS_WIDTH, rest = (int)count % NOOK_LOOKS_WIDTH;
    nook_gl.ActiveTexture(GL_TEXTURE0 + NOOK_UNIT_LOOKS);
    nook_gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RG32UI, NOOK_LOOKS_WIDTH, rows + 1, 0, GL_RG_INTEGER,
                       GL_UNSIGNED_INT, NULL);
    nook_gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, NOOK_LOOKS_WIDTH, rows, GL_RG_INTEGER,
                          GL_UNSIGNED_INT, looks);
    nook_gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, rows, rest, 1, GL_RG_INTEGER, GL_UNSIGNED_INT,
                          looks + rows * NOOK_LOOKS_WIDTH);
}

nook_renderer *nook_renderer_create(const nook_renderer_options *options) {
    nook_renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) return NULL;
    renderer->dialect = options->dialect;
    renderer->instanced = options->instanced;
    nook_gl.GenVertexArrays(1, &renderer->vertex_array);
    nook_gl.GenBuffers(1, &renderer->indices);

    const nook_squares images = or_white(options->images), tint = or_white(options->tint);
    bind_materials(renderer);
    nook_gl.TexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_SRGB8_ALPHA8, images.side, images.side,
                       images.count, 0, GL_RGBA, GL_UNSIGNED_BYTE, images.pixels);
    nook_gl.GenerateMipmap(GL_TEXTURE_2D_ARRAY);
    nook_gl.ActiveTexture(GL_TEXTURE0 + NOOK_UNIT_TINT);
    nook_gl.TexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, tint.side, tint.side, 0, GL_RGBA,
                       GL_UNSIGNED_BYTE, tint.pixels);
    upload_looks(options->looks, options->look_count);
    return renderer;
}

void nook_renderer_destroy(nook_renderer *renderer) {
    if (!renderer) return;
    nook_gl.DeleteTextures(3, (GLuint[]){renderer->looks, renderer->images, renderer->tint});
    nook_gl.DeleteTextures(NOOK_STREAM_COUNT, renderer->streams);
    nook_gl.DeleteBuffers(2, (GLuint[]){renderer->frame, renderer->indices});
    nook_gl.DeleteVertexArrays(1, &renderer->vertex_array);
    for (size_t i = 0; i < sizeof renderer->programs / sizeof(GLuint); i++)
        nook_gl.DeleteProgram(renderer->programs[i]);
    free(renderer);
}

void nook_renderer_begin(nook_renderer *renderer, const nook_frame *frame) {
    nook_gl.BindVertexArray(renderer->vertex_array);
    nook_gl_use_frame(&renderer->frame, frame);
    bind_materials(renderer);
    nook_gl.Enable(GL_DEPTH_TEST);
    nook_gl.Enable(GL_CULL_FACE);
    nook_gl.Enable(GL_FRAMEBUFFER_SRGB);
}

void nook_set_blending(bool on) {
    nook_gl.BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    (on ? nook_gl.Enable : nook_gl.Disable)(GL_BLEND);
    nook_gl.DepthMask(!on);
}

static bool use_program(nook_renderer *renderer, nook_shader_options shader) {
    const unsigned form = (shader.layer * FETCH_COUNT + shader.fetch) * 2 + shader.format;
    GLuint *program =
        &renderer->programs[(form * NOOK_AO_COUNT + shader.ao) * 2 + (shader.lighting != 0)];
    if (!*program) *program = nook_gl_program("block", &shader);
    nook_gl.UseProgram(*program);
    return *program;
}

static int stream_words(int stream, nook_format format) {
    if (stream == NOOK_STREAM_QUADS) return format == NOOK_FORMAT_RECORDS ? 2 : 4;
    return stream == NOOK_STREAM_LIGHTS ? 2 : 1;
}

static void bind_streams(nook_renderer *renderer, const GLuint *buffers, nook_format format) {
    static const GLenum texel_of_words[] = {[1] = GL_R32UI, [2] = GL_RG32UI, [4] = GL_RGBA32UI};
    for (int i = 0; i < NOOK_STREAM_COUNT; i++) {
        nook_gl_texture(&renderer->streams[i], NOOK_UNIT_QUADS + i, GL_TEXTURE_BUFFER, 0);
        nook_gl.TexBuffer(GL_TEXTURE_BUFFER, texel_of_words[stream_words(i, format)], buffers[i]);
    }
}

// The shared indices grow with the largest chunk so far.
static bool bind_indices(nook_renderer *renderer, size_t quads) {
    nook_gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, renderer->indices);
    if (quads <= renderer->indexed_quads) return true;
    const size_t size = 2 * quads * 6 * sizeof(uint32_t);
    uint32_t *indices = malloc(size);
    if (!indices) return false;
    nook_quad_indices(renderer->indexed_quads = 2 * quads, indices);
    nook_gl.BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)size, indices, GL_STATIC_DRAW);
    free(indices);
    return true;
}

static const void *buffer_offset(size_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr): GL takes offsets as pointers.
}

static void draw_instances(const nook_drawn_chunk *chunk, nook_range range) {
    for (GLuint i = 0; i < NOOK_STREAM_COUNT; i++) {
        if (!chunk->buffers[i]) continue;
        const int words = stream_words((int)i, chunk->shader.format);
        nook_gl.BindBuffer(GL_ARRAY_BUFFER, chunk->buffers[i]);
        nook_gl.VertexAttribIPointer(i, words, GL_UNSIGNED_INT, 0,
                                     buffer_offset(range.first * (size_t)words * sizeof(GLuint)));
        nook_gl.VertexAttribDivisor(i, 1);
        nook_gl.EnableVertexAttribArray(i);
    }
    nook_gl.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)range.count);
    for (GLuint i = 0; i < NOOK_STREAM_COUNT; i++) nook_gl.DisableVertexAttribArray(i);
}

static void draw_indexed(nook_range range) {
    nook_gl.DrawElements(GL_TRIANGLES, 6 * (GLsizei)range.count, GL_UNSIGNED_INT,
                         buffer_offset(6 * sizeof(uint32_t) * range.first));
}

// A chunk in view, with the box around its quads as seen from the eye.
typedef struct seen_chunk {
    nook_drawn_chunk *chunk;
    float min[3], max[3];
    float steps; // Whole chunks from the eye's. Nothing hides what is fewer steps away.
} seen_chunk;

static seen_chunk see_chunk(nook_drawn_chunk *chunk, const nook_frame *frame) {
    const double origin[3] = {chunk->origin.x, chunk->origin.y, chunk->origin.z};
    seen_chunk seen = {.chunk = chunk};
    for (int axis = 0; axis < 3; axis++) {
        const float start = (float)(origin[axis] - frame->eye_cell[axis]);
        seen.min[axis] = start + (float)chunk->mesh.min[axis] - frame->eye_offset[axis];
        seen.max[axis] = start + (float)chunk->mesh.max[axis] - frame->eye_offset[axis];
        seen.steps += fabsf(ceilf(start / NOOK_CHUNK_SIZE));
    }
    return seen;
}

// Tests the box against the four sides of the view, which all pass through the eye.
static bool is_in_view(const seen_chunk *seen, const float *matrix) {
    for (int side = 0; side < 4; side++) {
        float inside = 0;
        for (int axis = 0; axis < 3; axis++) {
            const float *column = matrix + 4 * axis;
            const float inward = column[3] + (side & 1 ? -column[side / 2] : column[side / 2]);
            inside += inward * (inward > 0 ? seen->max[axis] : seen->min[axis]);
        }
        if (inside < 0) return false;
    }
    return true;
}

static int compare_steps(const void *left, const void *right) {
    const seen_chunk *a = left, *b = right;
    return (a->steps > b->steps) - (a->steps < b->steps);
}

// Writes the chunks that have quads in view to `seen`, nearest first, and returns how many.
static size_t see_chunks(const nook_frame *frame, nook_drawn_chunk *chunks, size_t count,
                         seen_chunk *seen) {
    size_t seen_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!chunks[i].mesh.quad_count) continue;
        seen[seen_count] = see_chunk(&chunks[i], frame);
        seen_count += is_in_view(&seen[seen_count], frame->view_projection);
    }
    qsort(seen, seen_count, sizeof *seen, compare_steps);
    return seen_count;
}

static nook_status draw_layer(nook_renderer *renderer, const nook_frame *frame,
                              const seen_chunk *seen, nook_layer layer) {
    nook_drawn_chunk *chunk = seen->chunk;
    if (!chunk->mesh.layers[layer].count) return NOOK_OK;
    const bool instanced = renderer->instanced && layer != NOOK_LAYER_TRANSLUCENT;
    nook_shader_options shader = chunk->shader;
    shader.layer = layer;
    shader.fetch = instanced ? NOOK_FETCH_INSTANCED : NOOK_FETCH_INDEXED;
    shader.dialect = instanced ? renderer->dialect : NOOK_GLSL_330;
    if (!use_program(renderer, shader)) return NOOK_ERROR_GL;
    if (!instanced) bind_streams(renderer, chunk->buffers, shader.format);
    if (chunk->shading) nook_gl_texture(&chunk->shading, NOOK_UNIT_SHADING, GL_TEXTURE_2D, 0);
    nook_gl.VertexAttribI4i(ORIGIN_ATTRIBUTE, chunk->origin.x, chunk->origin.y, chunk->origin.z, 0);

    if (layer == NOOK_LAYER_TRANSLUCENT) {
        nook_drawn_chunk_bind_sorted(chunk, frame);
        draw_indexed((nook_range){0, chunk->mesh.layers[layer].count});
        return NOOK_OK;
    }
    if (!instanced && !bind_indices(renderer, chunk->mesh.quad_count)) return NOOK_ERROR_MEMORY;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        const nook_range range = chunk->mesh.faces[layer][face];
        const bool all_face_away = face & 1 ? seen->max[face / 2] <= 0 : seen->min[face / 2] >= 0;
        if (all_face_away || !range.count) continue;
        instanced ? draw_instances(chunk, range) : draw_indexed(range);
    }
    return NOOK_OK;
}

nook_status nook_renderer_draw(nook_renderer *renderer, const nook_frame *frame,
                               nook_drawn_chunk *chunks, size_t count) {
    seen_chunk *seen = malloc((count + 1) * sizeof *seen);
    if (!seen) return NOOK_ERROR_MEMORY;
    const size_t seen_count = see_chunks(frame, chunks, count, seen);

    nook_renderer_begin(renderer, frame);
    nook_status status = NOOK_OK;
    for (nook_layer layer = 0; layer < NOOK_LAYER_COUNT; layer++) {
        const bool blended = layer == NOOK_LAYER_TRANSLUCENT; // Then the farthest goes first.
        nook_set_blending(blended);
        for (size_t i = 0; i < seen_count && status == NOOK_OK; i++)
            status = draw_layer(renderer, frame, &seen[blended ? seen_count - 1 - i : i], layer);
    }
    nook_set_blending(false);
    free(seen);
    return status;
}

nook_status nook_renderer_draw_gpu(nook_renderer *renderer, const nook_frame *frame,
                                   const nook_gpu_mesher *mesher, nook_ao ao) {
    const nook_gpu_buffers buffers = nook_gpu_mesher_buffers(mesher);
    nook_shader_options shader = {.fetch = NOOK_FETCH_ARRAYS,
                                  .format = NOOK_FORMAT_RECORDS,
                                  .ao = ao,
                                  .lighting = buffers.light ? NOOK_LIGHTING_SMOOTH : 0};
    nook_renderer_begin(renderer, frame);
    bind_streams(renderer, (GLuint[]){buffers.records, buffers.light, buffers.soft_ao},
                 shader.format);
    nook_gl.BindBuffer(GL_DRAW_INDIRECT_BUFFER, buffers.commands);
    nook_gl.BindBuffer(GL_ARRAY_BUFFER, buffers.slot_table);
    nook_gl.VertexAttribIPointer(ORIGIN_ATTRIBUTE, 3, GL_INT, NOOK_GPU_SLOT_SIZE, NULL);
    nook_gl.VertexAttribDivisor(ORIGIN_ATTRIBUTE, 1);
    nook_gl.EnableVertexAttribArray(ORIGIN_ATTRIBUTE);
    for (; shader.layer < NOOK_LAYER_COUNT && use_program(renderer, shader); shader.layer++) {
        nook_set_blending(shader.layer == NOOK_LAYER_TRANSLUCENT);
        nook_gl.MultiDrawArraysIndirect(GL_TRIANGLES,
                                        buffer_offset(buffers.command_offsets[shader.layer]),
                                        buffers.command_count, 0);
    }
    nook_set_blending(false);
    nook_gl.DisableVertexAttribArray(ORIGIN_ATTRIBUTE);
    return shader.layer == NOOK_LAYER_COUNT ? NOOK_OK : NOOK_ERROR_GL;
}
