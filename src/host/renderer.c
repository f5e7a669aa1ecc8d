#include "renderer.h"

#include <stdlib.h>

#include "../base/bits.h"
#include "../base/color.h"
#include "gl_program.h"

enum { ORIGIN_ATTRIBUTE = 3, STARTS_ATTRIBUTE, ATTRIBUTE_COUNT = STARTS_ATTRIBUTE + 3 };
enum { FETCH_COUNT = NOOK_FETCH_ARRAYS + 1 };

// Where the shaders look for each stream.
static const struct {
    int unit;
    GLuint attribute;
} stream_places[NOOK_STREAM_COUNT] = {
    {NOOK_UNIT_QUADS, 0},       {NOOK_UNIT_LIGHTS, 1}, {NOOK_UNIT_EXTRAS, 2},
    {NOOK_UNIT_SHAPES, 0},      {NOOK_UNIT_DROPS, 4},  {NOOK_UNIT_LAMPS, 5},
    {NOOK_UNIT_SHAPE_LAMPS, 5}, {NOOK_UNIT_COLORS, 6}, {NOOK_UNIT_SHAPE_COLORS, 6}};

struct nook_renderer {
    nook_dialect dialect;
    bool instanced, multi_draw, wireframe;
    GLuint looks, images, tint, templates, streams[NOOK_STREAM_COUNT]; // Textures.
    const nook_template *table_templates;
    int tint_maps;
    GLuint frame, indices, commands, vertex_array;
    GLuint program;      // In use.
    unsigned attributes; // Mask of those that read a buffer.
    size_t indexed_quads;
    // Each is compiled when first needed: by layer, fetch, format, AO, light, colour and shapes.
    GLuint programs[NOOK_LAYER_COUNT * FETCH_COUNT * 2 * NOOK_AO_COUNT * 8][2];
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
    renderer->dialect = NOOK_WEBGL ? NOOK_GLSL_ES_300 : options->dialect;
    renderer->instanced = NOOK_WEBGL || options->instanced;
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
    nook_gl.DeleteTextures(NOOK_STREAM_COUNT, renderer->streams);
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
    if (!NOOK_WEBGL) nook_gl.Enable(GL_FRAMEBUFFER_SRGB);
    renderer->program = 0;
    nook_gl.VertexAttribI4ui(stream_places[NOOK_STREAM_DROPS].attribute, 0, 0, 0, 0); // For none.
}

void nook_renderer_set_wireframe(nook_renderer *renderer, bool on) {
    static const uint16_t edges[] = {1, 0, 2, 3, 1, 2}; // Of an instance, as a strip of lines.
    renderer->wireframe = on;
    if (!NOOK_WEBGL) nook_gl.PolygonMode(GL_FRONT_AND_BACK, on ? GL_LINE : GL_FILL);
    if (!renderer->instanced || !on) return;
    nook_gl.BindVertexArray(renderer->vertex_array);
    nook_gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, renderer->indices);
    nook_gl.BufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof edges, edges, GL_STATIC_DRAW);
}

void nook_set_blending(bool on) {
    nook_gl.BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    (on ? nook_gl.Enable : nook_gl.Disable)(GL_BLEND);
    nook_gl.DepthMask(!on);
}

static bool use_program(nook_renderer *renderer, nook_shader_options shader) {
    const unsigned form = (shader.layer * FETCH_COUNT + shader.fetch) * 2 + shader.format;
    const unsigned look = 4u * (shader.lighting != 0) + 2u * shader.lamps + shader.colors;
    GLuint *program =
        &renderer->programs[(form * NOOK_AO_COUNT + shader.ao) * 8 + look][shader.shapes];
    if (!*program) *program = nook_gl_program("block", &shader);
    if (*program != renderer->program) nook_gl.UseProgram(*program);
    renderer->program = *program;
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

static void point_attribute(GLuint attribute, int words, GLenum type, GLsizei stride,
                            size_t start) {
    nook_gl.VertexAttribIPointer(attribute, words, type, stride, buffer_offset(start));
}

// Those in `mask` then read their buffers, once for each instance, and the others are constant.
static void use_attributes(nook_renderer *renderer, unsigned mask) {
    for (GLuint i = 0; i < ATTRIBUTE_COUNT; i++) {
        if (!((mask ^ renderer->attributes) >> i & 1)) continue;
        (mask >> i & 1 ? nook_gl.EnableVertexAttribArray : nook_gl.DisableVertexAttribArray)(i);
        nook_gl.VertexAttribDivisor(i, 1);
    }
    renderer->attributes = mask;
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
    size_t count, capacity;
    uint32_t most_quads; // In one command.
    unsigned streams;    // Mask of those that any of their chunks has.
    nook_status status;
} batch;

// Binds the chunk's shading, and a program that reads the mask of `streams`.
static bool use_chunk(batch *draws, const nook_drawn_chunk *chunk, unsigned streams,
                      nook_fetch fetch, bool shapes) {
    nook_shader_options shader = chunk->shader;
    shader.layer = draws->layer;
    shader.fetch = fetch;
    shader.shapes = shapes;
    shader.levels = true;
    shader.lamps = streams & (1 << NOOK_STREAM_LAMPS | 1 << NOOK_STREAM_SHAPE_LAMPS);
    shader.colors = streams & (1 << NOOK_STREAM_COLORS | 1 << NOOK_STREAM_SHAPE_COLORS);
    shader.encode_srgb = NOOK_WEBGL;
    shader.drops = draws->layer == NOOK_LAYER_TRANSLUCENT;
    shader.one_buffer = fetch == NOOK_FETCH_INDEXED;
    shader.dialect = shader.one_buffer ? NOOK_GLSL_330 : draws->renderer->dialect;
    if (draws->status == NOOK_OK && !use_program(draws->renderer, shader))
        draws->status = NOOK_ERROR_GL;
    GLuint shading = chunk->shading;
    if (shading) nook_gl_texture(&shading, NOOK_UNIT_SHADING, GL_TEXTURE_2D, 0);
    return draws->status == NOOK_OK;
}

static void multi_draw(nook_renderer *renderer, const command *commands, size_t count) {
    nook_gl.BindBuffer(GL_DRAW_INDIRECT_BUFFER, renderer->commands);
    nook_gl.BufferData(GL_DRAW_INDIRECT_BUFFER, (GLsizeiptr)(count * sizeof *commands), commands,
                       GL_STREAM_DRAW);
    nook_gl.BindBuffer(GL_ARRAY_BUFFER, renderer->commands);
    use_attributes(renderer, (1 << ATTRIBUTE_COUNT) - (1 << ORIGIN_ATTRIBUTE));
    for (GLuint i = 0; ORIGIN_ATTRIBUTE + i < ATTRIBUTE_COUNT; i++)
        point_attribute(ORIGIN_ATTRIBUTE + i, 4, GL_INT, sizeof *commands,
                        offsetof(command, attributes) + i * sizeof commands->attributes[0]);
    nook_gl.MultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, NULL, (GLsizei)count,
                                      sizeof *commands);
}

static void draw_singly(const command *commands, size_t count) {
    for (const command *next = commands; next < commands + count; next++) {
        for (GLuint i = 0; ORIGIN_ATTRIBUTE + i < ATTRIBUTE_COUNT; i++) {
            const int32_t *value = next->attributes[i];
            nook_gl.VertexAttribI4i(ORIGIN_ATTRIBUTE + i, value[0], value[1], value[2], value[3]);
        }
        nook_gl.DrawElementsBaseVertex(GL_TRIANGLES, (GLsizei)next->index_count, GL_UNSIGNED_INT,
                                       NULL, next->base_vertex);
    }
}

static void flush(batch *draws) {
    nook_renderer *renderer = draws->renderer;
    const size_t count = draws->count;
    draws->count = 0;
    if (!count || !use_chunk(draws, draws->last, draws->streams, NOOK_FETCH_INDEXED,
                             renderer->table_templates))
        return;
    const GLuint buffer = draws->last->block.buffer->name;
    for (int i = 0; i < NOOK_STREAM_COUNT; i++)
        bind_stream(renderer, i, buffer, draws->last->shader.format);
    if (!bind_indices(renderer, draws->most_quads)) draws->status = NOOK_ERROR_MEMORY;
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
                        uint32_t base_vertex) {
    if (draws->count && (draws->count == draws->capacity || !share_state(draws->last, chunk)))
        flush(draws);
    draws->streams = (draws->count ? draws->streams : 0) | chunk->streams;
    command *added = &draws->commands[draws->count];
    *added = (command){6 * quads,
                       1,
                       0,
                       (int32_t)base_vertex,
                       (uint32_t)draws->count++,
                       {{chunk->origin.x, chunk->origin.y, chunk->origin.z, chunk->level}}};
    for (int i = 0; i < NOOK_STREAM_COUNT; i++) {
        const int32_t start =
            (int32_t)(chunk->starts[i] / 4) / stream_words(i, chunk->shader.format);
        added->attributes[1 + i / 4][i % 4] = chunk->streams >> i & 1 ? start : -1;
    }
    if (quads > draws->most_quads) draws->most_quads = quads;
    draws->last = chunk;
}

// This needs neither buffer textures nor a base vertex, so it suits OpenGL ES 3.0 and WebGL 2.
static void draw_instances(batch *draws, const nook_drawn_chunk *chunk, nook_range range,
                           bool shapes) {
    unsigned streams = 0, attributes = 0;
    nook_gl.BindBuffer(GL_ARRAY_BUFFER, chunk->block.buffer->name);
    for (int i = 0; i < NOOK_STREAM_COUNT; i++) {
        if (!(chunk->streams >> i & 1) || shapes != is_of_shapes(i)) continue;
        streams |= 1u << i;
        const size_t bytes = quad_bytes(i, chunk->shader.format);
        attributes |= 1u << stream_places[i].attribute;
        point_attribute(stream_places[i].attribute, stream_words(i, chunk->shader.format),
                        bytes == 1 ? GL_UNSIGNED_BYTE : GL_UNSIGNED_INT, 0,
                        chunk->starts[i] + range.first * bytes);
    }
    use_attributes(draws->renderer, attributes);
    if (!use_chunk(draws, chunk, streams, NOOK_FETCH_INSTANCED, shapes)) return;
    nook_gl.VertexAttribI4i(ORIGIN_ATTRIBUTE, chunk->origin.x, chunk->origin.y, chunk->origin.z,
                            chunk->level);
    if (draws->renderer->wireframe)
        nook_gl.DrawElementsInstanced(GL_LINE_STRIP, 6, GL_UNSIGNED_SHORT, NULL,
                                      (GLsizei)range.count);
    else
        nook_gl.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)range.count);
}

static void draw_range(batch *draws, const nook_drawn_chunk *chunk, nook_range range, bool shapes) {
    if (!range.count) return;
    if (draws->renderer->instanced)
        draw_instances(draws, chunk, range, shapes);
    else
        add_command(draws, chunk, range.count, 4 * range.first + (shapes ? NOOK_SHAPE_INDEX : 0));
}

// Faces that follow one another in the mesh are drawn as one range.
static void draw_cubes(batch *draws, const seen_chunk *seen, const nook_range *faces,
                       unsigned mask) {
    nook_range joined = {0};
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        const bool all_face_away = face & 1 ? seen->max[face / 2] <= 0 : seen->min[face / 2] >= 0;
        if (all_face_away || !(mask >> face & 1) || !faces[face].count) continue;
        if (faces[face].first != joined.first + joined.count) {
            draw_range(draws, seen->chunk, joined, false);
            joined = (nook_range){faces[face].first, 0};
        }
        joined.count += faces[face].count;
    }
    draw_range(draws, seen->chunk, joined, false);
}

// Shapes come last, since instances of them take another program.
static void draw_unsorted(batch *draws, const seen_chunk *seen, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const nook_drawn_chunk *chunk = seen[i].chunk;
        draw_cubes(draws, &seen[i], chunk->mesh.faces[draws->layer], NOOK_ALL_SIDES);
        if (draws->layer == NOOK_LAYER_OPAQUE)
            draw_cubes(draws, &seen[i], chunk->mesh.seams, chunk->seam_sides);
    }
    for (size_t i = 0; i < count; i++)
        draw_range(draws, seen[i].chunk, seen[i].chunk->mesh.shape_layers[draws->layer], true);
}

static void draw_sorted(batch *draws, const nook_drawn_chunk *chunk, const nook_frame *frame) {
    if (!chunk->translucent || draws->status != NOOK_OK) return;
    const uint32_t *runs;
    draws->status = nook_drawn_chunk_sort(chunk, frame, &runs);
    nook_range left[2] = {chunk->mesh.layers[draws->layer], chunk->mesh.shape_layers[draws->layer]};
    for (size_t i = 0; draws->status == NOOK_OK && (left[0].count || left[1].count); i++) {
        nook_range *kind = &left[i % 2];
        draw_range(draws, chunk, (nook_range){kind->first, runs[i]}, i % 2);
        *kind = (nook_range){kind->first + runs[i], kind->count - runs[i]};
    }
}

enum { COMMANDS_A_CHUNK = 8 }; // For one layer. Chunks that need more take another multi-draw.

nook_status nook_renderer_draw(nook_renderer *renderer, const nook_frame *frame,
                               const nook_drawn_chunk *chunks, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (chunks[i].mesh.shape_count && chunks[i].mesh.templates != renderer->table_templates)
            return NOOK_ERROR_VALUE;
    seen_chunk *seen = malloc((count + 1) * sizeof *seen);
    const size_t seen_count = seen ? see_chunks(frame, chunks, count, seen) : 0;
    const size_t capacity = (seen_count + 1) * COMMANDS_A_CHUNK;
    batch draws = {renderer, .commands = malloc(capacity * sizeof(command)), .capacity = capacity};
    if (!seen || !draws.commands) draws.status = NOOK_ERROR_MEMORY;

    nook_renderer_begin(renderer, frame);
    for (; draws.layer < NOOK_LAYER_COUNT && draws.status == NOOK_OK; draws.layer++) {
        const bool blended = draws.layer == NOOK_LAYER_TRANSLUCENT; // Then the farthest goes first.
        nook_set_blending(blended);
        if (!blended) draw_unsorted(&draws, seen, seen_count);
        for (size_t i = seen_count; blended && i > 0; i--)
            draw_sorted(&draws, seen[i - 1].chunk, frame);
        flush(&draws);
    }
    nook_set_blending(false);
    use_attributes(renderer, 0);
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
    nook_gl.BindBuffer(GL_ARRAY_BUFFER, buffers.slot_table);
    use_attributes(renderer, 1 << ORIGIN_ATTRIBUTE);
    point_attribute(ORIGIN_ATTRIBUTE, 3, GL_INT, NOOK_GPU_SLOT_SIZE, 0);
    for (; shader.layer < NOOK_LAYER_COUNT && use_program(renderer, shader); shader.layer++) {
        nook_set_blending(shader.layer == NOOK_LAYER_TRANSLUCENT);
        nook_gl.MultiDrawArraysIndirect(GL_TRIANGLES,
                                        buffer_offset(buffers.command_offsets[shader.layer]),
                                        buffers.command_count, 0);
    }
    nook_set_blending(false);
    use_attributes(renderer, 0);
    return shader.layer == NOOK_LAYER_COUNT ? NOOK_OK : NOOK_ERROR_GL;
}
