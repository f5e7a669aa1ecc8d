#include "renderer.h"

#include <stdlib.h>

#include "../base/color.h"
#include "gl_program.h"

enum { ORIGIN_ATTRIBUTE = 3, FETCH_COUNT = NOOK_FETCH_ARRAYS + 1 };

struct nook_renderer {
    nook_dialect dialect;
    bool instanced;
    GLuint looks, images, tint, templates, shapes, streams[NOOK_STREAM_COUNT]; // Textures.
    const nook_template *table_templates;
    int tint_maps;
    GLuint frame, indices, vertex_array;
    size_t indexed_quads;
    // Each is compiled when first needed: by layer, fetch, format, AO, light and shapes.
    GLuint programs[NOOK_LAYER_COUNT * FETCH_COUNT * 2 * NOOK_AO_COUNT * 2][2];
};

void nook_vox_looks(const nook_vox *vox, nook_look looks[NOOK_VOX_PALETTE_SIZE]) {
    for (int id = 0; id < NOOK_VOX_PALETTE_SIZE; id++) {
        const nook_material *material = &vox->materials[id];
        const uint8_t *color = material->color;
        const uint8_t alpha = (uint8_t)quantize(nook_material_alpha(material), 255);
        looks[id] = (nook_look){{color[0], color[1], color[2], alpha},
                                .flags = NOOK_LOOK_ONE_SIDED,
                                .glow = material->emission > 0 ? 255 : 0};
    }
}

bool nook_submerges(const nook_block_table *blocks, uint16_t id) {
    const nook_block own = nook_block_table_get(blocks, id);
    const nook_block block = own.fluid ? nook_block_table_get(blocks, own.fluid) : own;
    return block.layer == NOOK_LAYER_TRANSLUCENT &&
           (block.shape == NOOK_SHAPE_CUBE || block.shape == NOOK_SHAPE_CUBE_AND_MODEL ||
            block.shape == NOOK_SHAPE_FLUID);
}

static nook_squares or_white(nook_squares squares) {
    static const uint8_t white[4] = {255, 255, 255, 255};
    return squares.pixels ? squares : (nook_squares){white, 1, 1};
}

static void bind_materials(nook_renderer *renderer) {
    nook_gl_texture(&renderer->looks, NOOK_UNIT_LOOKS, GL_TEXTURE_2D, GL_NEAREST);
    nook_gl_texture(&renderer->templates, NOOK_UNIT_TEMPLATES, GL_TEXTURE_2D, GL_NEAREST);
    nook_gl_texture(&renderer->tint, NOOK_UNIT_TINT, GL_TEXTURE_2D, GL_LINEAR);
    nook_gl_texture(&renderer->images, NOOK_UNIT_IMAGES, GL_TEXTURE_2D_ARRAY,
                    GL_NEAREST_MIPMAP_LINEAR);
}

// Lays `count` texels, of two or four words each, out in rows.
static void upload_table(int unit, const void *texels, size_t count, int words, int width) {
    const int rows = (int)count / width, rest = (int)count % width;
    const GLenum format = words == 2 ? GL_RG_INTEGER : GL_RGBA_INTEGER;
    nook_gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    nook_gl.TexImage2D(GL_TEXTURE_2D, 0, words == 2 ? GL_RG32UI : GL_RGBA32UI, width, rows + 1, 0,
                       format, GL_UNSIGNED_INT, NULL);
    if (!count) return;
    nook_gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, rows, format, GL_UNSIGNED_INT, texels);
    nook_gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, rows, rest, 1, format, GL_UNSIGNED_INT,
                          (const uint32_t *)texels + rows * width * words);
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
    nook_gl.TexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, tint.side, tint.side * tint.count, 0,
                       GL_RGBA, GL_UNSIGNED_BYTE, tint.pixels);
    renderer->tint_maps = tint.count;
    upload_table(NOOK_UNIT_LOOKS, options->looks, options->look_count, 2, NOOK_LOOKS_WIDTH);
    size_t count;
    renderer->table_templates = nook_block_table_templates(options->blocks, &count);
    upload_table(NOOK_UNIT_TEMPLATES, renderer->table_templates, 6 * count, 4,
                 NOOK_TEMPLATES_WIDTH);
    return renderer;
}

void nook_renderer_destroy(nook_renderer *renderer) {
    if (!renderer) return;
    nook_gl.DeleteTextures(5, (GLuint[]){renderer->looks, renderer->images, renderer->tint,
                                         renderer->templates, renderer->shapes});
    nook_gl.DeleteTextures(NOOK_STREAM_COUNT, renderer->streams);
    nook_gl.DeleteBuffers(2, (GLuint[]){renderer->frame, renderer->indices});
    nook_gl.DeleteVertexArrays(1, &renderer->vertex_array);
    for (size_t i = 0; i < sizeof renderer->programs / sizeof(GLuint); i++)
        nook_gl.DeleteProgram(renderer->programs[i / 2][i % 2]);
    free(renderer);
}

void nook_renderer_begin(nook_renderer *renderer, const nook_frame *frame) {
    nook_gl.BindVertexArray(renderer->vertex_array);
    nook_frame own = *frame;
    own.tint_maps = renderer->tint_maps;
    nook_gl_use_frame(&renderer->frame, &own);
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
    GLuint *program = &renderer->programs[(form * NOOK_AO_COUNT + shader.ao) * 2 +
                                          (shader.lighting != 0)][shader.shapes];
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

static void bind_attribute(GLuint attribute, GLuint buffer, int words, size_t first_quad) {
    if (!buffer) return;
    nook_gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
    nook_gl.VertexAttribIPointer(attribute, words, GL_UNSIGNED_INT, 0,
                                 buffer_offset(first_quad * (size_t)words * sizeof(GLuint)));
    nook_gl.VertexAttribDivisor(attribute, 1);
    nook_gl.EnableVertexAttribArray(attribute);
}

static void draw_instances(const nook_drawn_chunk *chunk, nook_range range, bool shapes) {
    if (shapes) bind_attribute(0, chunk->shapes, 4, range.first);
    for (int i = 0; i < NOOK_STREAM_COUNT && !shapes; i++)
        bind_attribute((GLuint)i, chunk->buffers[i], stream_words(i, chunk->shader.format),
                       range.first);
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
    const float reach = chunk->shapes ? 1 : 0; // Free-form quads may lie a cell beyond their own.
    seen_chunk seen = {.chunk = chunk};
    for (int axis = 0; axis < 3; axis++) {
        const float start = (float)(origin[axis] - frame->eye_cell[axis]);
        seen.min[axis] = start + (float)chunk->mesh.min[axis] - reach - frame->eye_offset[axis];
        seen.max[axis] = start + (float)chunk->mesh.max[axis] + reach - frame->eye_offset[axis];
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
        if (!is_drawn(&chunks[i].mesh)) continue;
        seen[seen_count] = see_chunk(&chunks[i], frame);
        seen_count += is_in_view(&seen[seen_count], frame->view_projection);
    }
    qsort(seen, seen_count, sizeof *seen, compare_steps);
    return seen_count;
}

// Binds the program and all that it reads, but for attributes and indices.
static nook_status use_chunk(nook_renderer *renderer, nook_drawn_chunk *chunk, nook_layer layer,
                             nook_fetch fetch, bool shapes) {
    if (shapes && chunk->mesh.templates != renderer->table_templates) return NOOK_ERROR_VALUE;
    const bool instanced = fetch == NOOK_FETCH_INSTANCED;
    nook_shader_options shader = chunk->shader;
    shader.layer = layer;
    shader.fetch = fetch;
    shader.shapes = shapes;
    shader.dialect = instanced ? renderer->dialect : NOOK_GLSL_330;
    if (!use_program(renderer, shader)) return NOOK_ERROR_GL;
    if (fetch == NOOK_FETCH_INDEXED) bind_streams(renderer, chunk->buffers, shader.format);
    if (shapes && !instanced) {
        nook_gl_texture(&renderer->shapes, NOOK_UNIT_SHAPES, GL_TEXTURE_BUFFER, 0);
        nook_gl.TexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32UI, chunk->shapes);
    }
    if (chunk->shading) nook_gl_texture(&chunk->shading, NOOK_UNIT_SHADING, GL_TEXTURE_2D, 0);
    nook_gl.VertexAttribI4i(ORIGIN_ATTRIBUTE, chunk->origin.x, chunk->origin.y, chunk->origin.z, 0);
    return NOOK_OK;
}

static nook_status draw_cubes(nook_renderer *renderer, const seen_chunk *seen, nook_layer layer) {
    nook_drawn_chunk *chunk = seen->chunk;
    if (!chunk->mesh.layers[layer].count) return NOOK_OK;
    const bool instanced = renderer->instanced;
    if (!instanced && !bind_indices(renderer, chunk->mesh.quad_count)) return NOOK_ERROR_MEMORY;
    const nook_status status = use_chunk(
        renderer, chunk, layer, instanced ? NOOK_FETCH_INSTANCED : NOOK_FETCH_INDEXED, false);
    for (int face = 0; face < NOOK_FACE_COUNT && status == NOOK_OK; face++) {
        const nook_range range = chunk->mesh.faces[layer][face];
        const bool all_face_away = face & 1 ? seen->max[face / 2] <= 0 : seen->min[face / 2] >= 0;
        if (all_face_away || !range.count) continue;
        instanced ? draw_instances(chunk, range, false) : draw_indexed(range);
    }
    return status;
}

static nook_status draw_shapes(nook_renderer *renderer, nook_drawn_chunk *chunk, nook_layer layer) {
    const nook_range range = chunk->mesh.shape_layers[layer];
    if (!range.count) return NOOK_OK;
    const bool instanced = renderer->instanced;
    const nook_status status = use_chunk(
        renderer, chunk, layer, instanced ? NOOK_FETCH_INSTANCED : NOOK_FETCH_ARRAYS, true);
    if (status != NOOK_OK) return status;
    instanced ? draw_instances(chunk, range, true)
              : nook_gl.DrawArrays(GL_TRIANGLES, 6 * (GLint)range.first, 6 * (GLsizei)range.count);
    return NOOK_OK;
}

// Translucent cubes and shapes, in one draw.
static nook_status draw_sorted(nook_renderer *renderer, const nook_frame *frame,
                               nook_drawn_chunk *chunk) {
    const nook_layer layer = NOOK_LAYER_TRANSLUCENT;
    const uint32_t shapes = chunk->mesh.shape_layers[layer].count;
    if (!chunk->translucent) return NOOK_OK;
    const nook_status status = use_chunk(renderer, chunk, layer, NOOK_FETCH_INDEXED, shapes != 0);
    if (status != NOOK_OK) return status;
    nook_drawn_chunk_bind_sorted(chunk, frame);
    draw_indexed((nook_range){0, chunk->mesh.layers[layer].count + shapes});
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
            status = blended ? draw_sorted(renderer, frame, seen[seen_count - 1 - i].chunk)
                             : draw_cubes(renderer, &seen[i], layer);
        for (size_t i = 0; i < seen_count && status == NOOK_OK && !blended; i++)
            status = draw_shapes(renderer, seen[i].chunk, layer);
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
