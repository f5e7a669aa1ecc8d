#include "renderer.h"

#include <stdlib.h>

#include "../base/bits.h"
#include "../base/color.h"
#include "gl_program.h"

enum { ORIGIN_ATTRIBUTE = 3, STARTS_ATTRIBUTE, ATTRIBUTE_COUNT = STARTS_ATTRIBUTE + 2 };
enum { FETCH_COUNT = NOOK_FETCH_ARRAYS + 1 };

// Where the shaders look for each stream.
static const struct {
    int unit;
    GLuint attribute;
} stream_places[NOOK_STREAM_INDICES] = {{NOOK_UNIT_QUADS, 0},
                                        {NOOK_UNIT_LIGHTS, 1},
                                        {NOOK_UNIT_EXTRAS, 2},
                                        {NOOK_UNIT_SHAPES, 0},
                                        {NOOK_UNIT_DROPS, 4}};

struct nook_renderer {
    nook_dialect dialect;
    bool instanced, multi_draw;
    GLuint looks, images, tint, templates, streams[NOOK_STREAM_INDICES]; // Textures.
    const nook_template *table_templates;
    int tint_maps;
    GLuint frame, indices, commands, vertex_array;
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
    nook_gl.GenBuffers(1, &renderer->commands);
    GLint major, minor;
    nook_gl.GetIntegerv(GL_MAJOR_VERSION, &major);
    nook_gl.GetIntegerv(GL_MINOR_VERSION, &minor);
    renderer->multi_draw = 10 * major + minor >= 43 && !options->single_draws;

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
    const nook_template *templates = nook_block_table_templates(options->blocks, &count);
    renderer->table_templates = count ? templates : NULL;
    upload_table(NOOK_UNIT_TEMPLATES, templates, 6 * count, 4, NOOK_TEMPLATES_WIDTH);
    return renderer;
}

void nook_renderer_destroy(nook_renderer *renderer) {
    if (!renderer) return;
    nook_gl.DeleteTextures(
        4, (GLuint[]){renderer->looks, renderer->images, renderer->tint, renderer->templates});
    nook_gl.DeleteTextures(NOOK_STREAM_INDICES, renderer->streams);
    nook_gl.DeleteBuffers(3, (GLuint[]){renderer->frame, renderer->indices, renderer->commands});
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

// In one of the stream's texels.
static int stream_words(int stream, nook_format format) {
    return (int)(quad_bytes(stream, format) + 3) / 4;
}

static void bind_stream(nook_renderer *renderer, int stream, GLuint buffer, nook_format format) {
    static const GLenum texel_of_words[] = {[1] = GL_R32UI, [2] = GL_RG32UI, [4] = GL_RGBA32UI};
    nook_gl_texture(&renderer->streams[stream], stream_places[stream].unit, GL_TEXTURE_BUFFER, 0);
    nook_gl.TexBuffer(GL_TEXTURE_BUFFER, texel_of_words[stream_words(stream, format)], buffer);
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

// Has an attribute read `buffer`, once for each instance.
static void bind_attribute(GLuint attribute, GLuint buffer, int words, GLenum type, GLsizei stride,
                           size_t start) {
    nook_gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
    nook_gl.VertexAttribIPointer(attribute, words, type, stride, buffer_offset(start));
    nook_gl.VertexAttribDivisor(attribute, 1);
    nook_gl.EnableVertexAttribArray(attribute);
}

static void unbind_attributes(void) {
    for (GLuint i = 0; i < ATTRIBUTE_COUNT; i++) nook_gl.DisableVertexAttribArray(i);
}

// A chunk in view, with the box around its quads as seen from the eye.
typedef struct seen_chunk {
    const nook_drawn_chunk *chunk;
    const int32_t *eye; // Its cell.
    float min[3], max[3];
} seen_chunk;

static seen_chunk see_chunk(const nook_drawn_chunk *chunk, const nook_frame *frame) {
    const double origin[3] = {chunk->origin.x, chunk->origin.y, chunk->origin.z};
    const int reach = chunk->mesh.shape_count != 0; // Free-form quads may lie beyond their cell.
    const float cell = (float)(1 << chunk->level);
    seen_chunk seen = {chunk, .eye = frame->eye_cell};
    for (int axis = 0; axis < 3; axis++) {
        const float start = (float)(origin[axis] - frame->eye_cell[axis]) - frame->eye_offset[axis];
        seen.min[axis] = start + cell * (float)(chunk->mesh.min[axis] - reach);
        seen.max[axis] = start + cell * (float)(chunk->mesh.max[axis] + reach);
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

// Chunks are leaves of an octree. Where two of them part, the branch that is fewer steps from the
// eye's cannot be hidden by the other.
static int compare_steps(const void *left, const void *right) {
    const seen_chunk *a = left, *b = right;
    const int32_t from[3] = {a->chunk->origin.x, a->chunk->origin.y, a->chunk->origin.z},
                  to[3] = {b->chunk->origin.x, b->chunk->origin.y, b->chunk->origin.z};
    const int shift =
        highest_bit((uint32_t)((from[0] ^ to[0]) | (from[1] ^ to[1]) | (from[2] ^ to[2])) | 1);
    int order = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int own = from[axis] >> shift, other = to[axis] >> shift;
        const int farther = a->eye[axis] >> shift <= (own < other ? own : other) ? 1 : -1;
        order += (own - other) * (8 * farther + (1 << axis)); // The second term breaks ties.
    }
    return order;
}

// Writes the chunks that have quads in view to `seen`, nearest first, and returns how many.
static size_t see_chunks(const nook_frame *frame, const nook_drawn_chunk *chunks, size_t count,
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

// One run of a chunk's quads: OpenGL's indirect command, and then the attributes of its instance.
typedef struct command {
    uint32_t index_count, instances, first_index;
    int32_t base_vertex;
    uint32_t base_instance;
    int32_t attributes[ATTRIBUTE_COUNT - ORIGIN_ATTRIBUTE][4]; // The origin, then the starts.
} command;

// The commands that wait to be drawn together, since they need the same state as `last` does.
typedef struct batch {
    nook_renderer *renderer;
    nook_layer layer;
    const nook_drawn_chunk *last;
    command *commands;
    size_t count;
    uint32_t most_quads; // In one command.
    nook_status status;
} batch;

// Binds the program and the chunk's shading.
static bool use_chunk(batch *draws, const nook_drawn_chunk *chunk, nook_fetch fetch, bool shapes) {
    nook_shader_options shader = chunk->shader;
    shader.layer = draws->layer;
    shader.fetch = fetch;
    shader.shapes = shapes;
    shader.levels = true;
    shader.drops = draws->layer == NOOK_LAYER_TRANSLUCENT;
    shader.one_buffer = fetch == NOOK_FETCH_INDEXED;
    shader.dialect = shader.one_buffer ? NOOK_GLSL_330 : draws->renderer->dialect;
    if (draws->status == NOOK_OK && !use_program(draws->renderer, shader))
        draws->status = NOOK_ERROR_GL;
    GLuint shading = chunk->shading;
    if (shading) nook_gl_texture(&shading, NOOK_UNIT_SHADING, GL_TEXTURE_2D, 0);
    return draws->status == NOOK_OK;
}

static void multi_draw(const nook_renderer *renderer, const command *commands, size_t count) {
    nook_gl.BindBuffer(GL_DRAW_INDIRECT_BUFFER, renderer->commands);
    nook_gl.BufferData(GL_DRAW_INDIRECT_BUFFER, (GLsizeiptr)(count * sizeof *commands), commands,
                       GL_STREAM_DRAW);
    for (GLuint i = 0; ORIGIN_ATTRIBUTE + i < ATTRIBUTE_COUNT; i++)
        bind_attribute(ORIGIN_ATTRIBUTE + i, renderer->commands, 4, GL_INT, sizeof *commands,
                       offsetof(command, attributes) + i * sizeof commands->attributes[0]);
    nook_gl.MultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, NULL, (GLsizei)count,
                                      sizeof *commands);
    unbind_attributes();
}

static void draw_singly(const command *commands, size_t count) {
    for (const command *next = commands; next < commands + count; next++) {
        for (GLuint i = 0; ORIGIN_ATTRIBUTE + i < ATTRIBUTE_COUNT; i++) {
            const int32_t *value = next->attributes[i];
            nook_gl.VertexAttribI4i(ORIGIN_ATTRIBUTE + i, value[0], value[1], value[2], value[3]);
        }
        nook_gl.DrawElementsBaseVertex(GL_TRIANGLES, (GLsizei)next->index_count, GL_UNSIGNED_INT,
                                       buffer_offset(next->first_index * sizeof(uint32_t)),
                                       next->base_vertex);
    }
}

static void flush(batch *draws) {
    nook_renderer *renderer = draws->renderer;
    const size_t count = draws->count;
    draws->count = 0;
    if (!count || !use_chunk(draws, draws->last, NOOK_FETCH_INDEXED, renderer->table_templates))
        return;
    const GLuint buffer = draws->last->block.buffer->name;
    for (int i = 0; i < NOOK_STREAM_INDICES; i++)
        bind_stream(renderer, i, buffer, draws->last->shader.format);
    if (draws->layer == NOOK_LAYER_TRANSLUCENT)
        nook_gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    else if (!bind_indices(renderer, draws->most_quads))
        draws->status = NOOK_ERROR_MEMORY;
    if (draws->status != NOOK_OK) return;
    renderer->multi_draw ? multi_draw(renderer, draws->commands, count)
                         : draw_singly(draws->commands, count);
}

// An atlas or a volume is a chunk's own texture, so those modes take a draw for each chunk.
static bool share_state(const nook_drawn_chunk *a, const nook_drawn_chunk *b) {
    return a->block.buffer == b->block.buffer && a->shading == b->shading &&
           a->shader.format == b->shader.format && a->shader.ao == b->shader.ao &&
           a->shader.lighting == b->shader.lighting;
}

static void add_command(batch *draws, const nook_drawn_chunk *chunk, uint32_t quads,
                        size_t first_index, uint32_t base_vertex) {
    if (draws->count && !share_state(draws->last, chunk)) flush(draws);
    command *added = &draws->commands[draws->count];
    *added = (command){6 * quads,
                       1,
                       (uint32_t)first_index,
                       (int32_t)base_vertex,
                       (uint32_t)draws->count++,
                       {{chunk->origin.x, chunk->origin.y, chunk->origin.z, chunk->level}}};
    for (int i = 0; i < NOOK_STREAM_INDICES; i++) {
        const int32_t start =
            (int32_t)(chunk->starts[i] / 4) / stream_words(i, chunk->shader.format);
        added->attributes[1 + i / 4][i % 4] = chunk->streams >> i & 1 ? start : -1;
    }
    if (quads > draws->most_quads) draws->most_quads = quads;
    draws->last = chunk;
}

// This needs neither buffer textures nor a base vertex, so it suits OpenGL ES 3.0.
static void draw_instances(batch *draws, const nook_drawn_chunk *chunk, nook_range range,
                           bool shapes) {
    if (!use_chunk(draws, chunk, NOOK_FETCH_INSTANCED, shapes)) return;
    for (int i = 0; i < NOOK_STREAM_INDICES; i++) {
        const size_t bytes = quad_bytes(i, chunk->shader.format);
        if (chunk->streams >> i & 1 && shapes == (i == NOOK_STREAM_SHAPES))
            bind_attribute(stream_places[i].attribute, chunk->block.buffer->name,
                           stream_words(i, chunk->shader.format),
                           bytes == 1 ? GL_UNSIGNED_BYTE : GL_UNSIGNED_INT, 0,
                           chunk->starts[i] + range.first * bytes);
    }
    nook_gl.VertexAttribI4i(ORIGIN_ATTRIBUTE, chunk->origin.x, chunk->origin.y, chunk->origin.z,
                            chunk->level);
    nook_gl.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)range.count);
    unbind_attributes();
}

static void draw_range(batch *draws, const nook_drawn_chunk *chunk, nook_range range, bool shapes) {
    if (!range.count) return;
    if (draws->renderer->instanced)
        draw_instances(draws, chunk, range, shapes);
    else
        add_command(draws, chunk, range.count, 0,
                    4 * range.first + (shapes ? NOOK_SHAPE_INDEX : 0));
}

enum { MOST_COMMANDS = 2 * NOOK_FACE_COUNT + 1 }; // For one layer of a chunk.

static void draw_unsorted(batch *draws, const seen_chunk *seen) {
    const nook_drawn_chunk *chunk = seen->chunk;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        const bool all_face_away = face & 1 ? seen->max[face / 2] <= 0 : seen->min[face / 2] >= 0;
        if (all_face_away) continue;
        draw_range(draws, chunk, chunk->mesh.faces[draws->layer][face], false);
        if (draws->layer == NOOK_LAYER_OPAQUE && chunk->seam_sides >> face & 1)
            draw_range(draws, chunk, chunk->mesh.seams[face], false);
    }
    draw_range(draws, chunk, chunk->mesh.shape_layers[draws->layer], true);
}

// Translucent cubes and shapes, in one command.
static void draw_sorted(batch *draws, const nook_drawn_chunk *chunk, const nook_frame *frame) {
    if (!chunk->translucent) return;
    draws->status = nook_drawn_chunk_sort(chunk, frame);
    add_command(draws, chunk,
                chunk->mesh.layers[draws->layer].count +
                    chunk->mesh.shape_layers[draws->layer].count,
                chunk->starts[NOOK_STREAM_INDICES] / sizeof(uint32_t), 0);
}

nook_status nook_renderer_draw(nook_renderer *renderer, const nook_frame *frame,
                               const nook_drawn_chunk *chunks, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (chunks[i].mesh.shape_count && chunks[i].mesh.templates != renderer->table_templates)
            return NOOK_ERROR_VALUE;
    seen_chunk *seen = malloc((count + 1) * sizeof *seen);
    const size_t seen_count = seen ? see_chunks(frame, chunks, count, seen) : 0;
    batch draws = {renderer,
                   .commands = malloc((seen_count + 1) * MOST_COMMANDS * sizeof(command))};
    if (!seen || !draws.commands) draws.status = NOOK_ERROR_MEMORY;

    nook_renderer_begin(renderer, frame);
    for (; draws.layer < NOOK_LAYER_COUNT; draws.layer++) {
        const bool blended = draws.layer == NOOK_LAYER_TRANSLUCENT; // Then the farthest goes first.
        nook_set_blending(blended);
        for (size_t i = 0; i < seen_count && draws.status == NOOK_OK; i++)
            blended ? draw_sorted(&draws, seen[seen_count - 1 - i].chunk, frame)
                    : draw_unsorted(&draws, &seen[i]);
        flush(&draws);
    }
    nook_set_blending(false);
    free(draws.commands);
    free(seen);
    return draws.status;
}

nook_status nook_renderer_draw_gpu(nook_renderer *renderer, const nook_frame *frame,
                                   const nook_gpu_mesher *mesher, nook_ao ao) {
    const nook_gpu_buffers buffers = nook_gpu_mesher_buffers(mesher);
    nook_shader_options shader = {.fetch = NOOK_FETCH_ARRAYS,
                                  .format = NOOK_FORMAT_RECORDS,
                                  .ao = ao,
                                  .lighting = buffers.light ? NOOK_LIGHTING_SMOOTH : 0};
    nook_renderer_begin(renderer, frame);
    bind_stream(renderer, NOOK_STREAM_QUADS, buffers.records, shader.format);
    bind_stream(renderer, NOOK_STREAM_LIGHTS, buffers.light, shader.format);
    bind_stream(renderer, NOOK_STREAM_EXTRAS, buffers.soft_ao, shader.format);
    nook_gl.BindBuffer(GL_DRAW_INDIRECT_BUFFER, buffers.commands);
    bind_attribute(ORIGIN_ATTRIBUTE, buffers.slot_table, 3, GL_INT, NOOK_GPU_SLOT_SIZE, 0);
    for (; shader.layer < NOOK_LAYER_COUNT && use_program(renderer, shader); shader.layer++) {
        nook_set_blending(shader.layer == NOOK_LAYER_TRANSLUCENT);
        nook_gl.MultiDrawArraysIndirect(GL_TRIANGLES,
                                        buffer_offset(buffers.command_offsets[shader.layer]),
                                        buffers.command_count, 0);
    }
    nook_set_blending(false);
    unbind_attributes();
    return shader.layer == NOOK_LAYER_COUNT ? NOOK_OK : NOOK_ERROR_GL;
}
