#include "drawn_chunk.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gl_program.h"

// A copy of only the translucent quads.
typedef struct sorted_quads {
    float eye[3];   // The middle of the cell that the order is for.
    nook_mesh mesh; // As much as nook_sort_translucent() reads.
    void *streams[NOOK_STREAM_COUNT];
    uint32_t runs[];
} sorted_quads;

static nook_range translucent_range(const nook_mesh *mesh, int stream) {
    return (is_of_shapes(stream) ? mesh->shape_layers : mesh->layers)[NOOK_LAYER_TRANSLUCENT];
}

static void upload(const nook_drawn_chunk *chunk, int stream, nook_range quads, const void *data) {
    const size_t bytes = quad_bytes(stream, chunk->shader.format);
    nook_gl.BindBuffer(GL_COPY_WRITE_BUFFER, chunk->block.buffer->name);
    nook_gl.BufferSubData(GL_COPY_WRITE_BUFFER,
                          (GLintptr)(chunk->starts[stream] + quads.first * bytes),
                          (GLsizeiptr)(quads.count * bytes), data);
}

// NULL if it has none.
static const void *stream_of(const nook_mesh *mesh, int stream) {
    const void *streams[NOOK_STREAM_COUNT] = {
        mesh->records ? (const void *)mesh->records : mesh->vertices,
        mesh->light,
        mesh->soft_ao ? (const void *)mesh->soft_ao : mesh->atlas.places,
        mesh->shapes,
        mesh->drops,
        mesh->lamps,
        mesh->shape_lamps,
        mesh->colors,
        mesh->shape_colors};
    return streams[stream];
}

// Each stream starts on a multiple of 16 bytes, and so on a texel of any size.
static bool upload_streams(nook_drawn_chunk *chunk, nook_mesh_buffer *buffer,
                           const nook_mesh *mesh) {
    size_t counts[NOOK_STREAM_COUNT], total = 0;
    for (int i = 0; i < NOOK_STREAM_COUNT; i++) {
        counts[i] = is_of_shapes(i) ? mesh->shape_count : mesh->quad_count;
        const size_t size =
            stream_of(mesh, i) ? counts[i] * quad_bytes(i, chunk->shader.format) : 0;
        chunk->streams |= (uint16_t)((size != 0) << i);
        chunk->starts[i] = total;
        chunk->bytes += size;
        total += (size + 15) / 16 * 16;
    }
    if (nook_mesh_buffer_take(buffer, total, &chunk->block) != NOOK_OK) return false;
    for (int i = 0; i < NOOK_STREAM_COUNT; i++) {
        chunk->starts[i] += chunk->block.start;
        if (chunk->streams >> i & 1)
            upload(chunk, i, (nook_range){0, (uint32_t)counts[i]}, stream_of(mesh, i));
    }
    return true;
}

static void upload_atlas(nook_drawn_chunk *chunk, const nook_atlas *atlas) {
    const bool lit = atlas->channels == 4;
    nook_gl_texture(&chunk->shading, NOOK_UNIT_SHADING, GL_TEXTURE_2D, GL_LINEAR);
    nook_gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    nook_gl.TexImage2D(GL_TEXTURE_2D, 0, lit ? GL_RGBA8 : GL_R8, atlas->width, atlas->height, 0,
                       lit ? GL_RGBA : GL_RED, GL_UNSIGNED_BYTE, atlas->texels);
    chunk->bytes += (size_t)atlas->width * (size_t)atlas->height * (size_t)atlas->channels;
}

static void upload_volume(nook_drawn_chunk *chunk, const nook_volume *volume) {
    nook_gl_texture(&chunk->shading, NOOK_UNIT_SHADING, GL_TEXTURE_2D, GL_NEAREST);
    nook_gl.TexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, NOOK_VOLUME_WIDTH, volume->height, 0,
                       GL_RED_INTEGER, GL_UNSIGNED_INT, volume->words);
    chunk->bytes += NOOK_VOLUME_WIDTH * (size_t)volume->height * sizeof *volume->words;
}

static bool keep_translucent(nook_drawn_chunk *chunk, const nook_mesh *mesh) {
    const uint32_t cubes = mesh->layers[NOOK_LAYER_TRANSLUCENT].count,
                   shapes = mesh->shape_layers[NOOK_LAYER_TRANSLUCENT].count;
    if (!cubes && !shapes) return true;
    const size_t most_runs = 2 * (size_t)(cubes < shapes ? cubes : shapes) + 2;
    sorted_quads *kept = chunk->translucent =
        calloc(1, sizeof *kept + most_runs * sizeof *kept->runs);
    if (!kept) return false;
    for (int i = 0; i < NOOK_STREAM_COUNT; i++) {
        const nook_range range = translucent_range(mesh, i);
        const size_t bytes = quad_bytes(i, chunk->shader.format);
        const char *all = stream_of(mesh, i);
        if (!all || !range.count) continue;
        kept->streams[i] = malloc(range.count * bytes);
        if (!kept->streams[i]) return false;
        memcpy(kept->streams[i], all + range.first * bytes, range.count * bytes);
    }
    kept->mesh = (nook_mesh){.vertices = mesh->vertices ? kept->streams[NOOK_STREAM_QUADS] : NULL,
                             .records = mesh->records ? kept->streams[NOOK_STREAM_QUADS] : NULL,
                             .layers[NOOK_LAYER_TRANSLUCENT].count = cubes,
                             .shapes = kept->streams[NOOK_STREAM_SHAPES],
                             .shape_layers[NOOK_LAYER_TRANSLUCENT].count = shapes,
                             .templates = mesh->templates};
    return true;
}

nook_status nook_drawn_chunk_set(nook_drawn_chunk *chunk, nook_mesh_buffer *buffer,
                                 nook_lod_key key, const nook_mesh *mesh,
                                 const nook_mesh_options *options) {
    nook_drawn_chunk_clear(chunk);
    if (!is_drawn(mesh)) return NOOK_OK;
    const int32_t width = NOOK_CHUNK_SIZE << key.level;
    chunk->origin = (nook_cell){key.chunk.x * width, key.chunk.y * width, key.chunk.z * width};
    chunk->level = key.level;
    chunk->shader =
        (nook_shader_options){.format = mesh->vertices ? NOOK_FORMAT_VERTICES : NOOK_FORMAT_RECORDS,
                              .ao = options->ao,
                              .lighting = options->lighting};
    chunk->mesh.quad_count = mesh->quad_count;
    chunk->mesh.shape_count = mesh->shape_count;
    chunk->mesh.templates = mesh->templates;
    memcpy(chunk->mesh.shape_layers, mesh->shape_layers, sizeof mesh->shape_layers);
    memcpy(chunk->mesh.layers, mesh->layers, sizeof mesh->layers);
    memcpy(chunk->mesh.faces, mesh->faces, sizeof mesh->faces);
    memcpy(chunk->mesh.seams, mesh->seams, sizeof mesh->seams);
    memcpy(chunk->mesh.min, mesh->min, sizeof mesh->min);
    memcpy(chunk->mesh.max, mesh->max, sizeof mesh->max);

    if (!keep_translucent(chunk, mesh) || !upload_streams(chunk, buffer, mesh)) {
        nook_drawn_chunk_clear(chunk);
        return NOOK_ERROR_MEMORY;
    }
    if (mesh->atlas.texels) upload_atlas(chunk, &mesh->atlas);
    if (mesh->volume.words) upload_volume(chunk, &mesh->volume);
    return NOOK_OK;
}

void nook_drawn_chunk_clear(nook_drawn_chunk *chunk) {
    if (!is_drawn(&chunk->mesh)) return;
    nook_mesh_buffer_give_back(chunk->block);
    nook_gl.DeleteTextures(1, &chunk->shading);
    for (int i = 0; chunk->translucent && i < NOOK_STREAM_COUNT; i++)
        free(chunk->translucent->streams[i]);
    free(chunk->translucent);
    *chunk = (nook_drawn_chunk){0};
}

static bool is_shape(uint32_t index) { return index & NOOK_SHAPE_INDEX; }

// `indices` has six for each of `count` quads, and `scratch` has room for the stream.
static void upload_in_order(const nook_drawn_chunk *chunk, int stream, const uint32_t *indices,
                            size_t count, char *scratch) {
    const char *unsorted = chunk->translucent->streams[stream];
    const size_t bytes = quad_bytes(stream, chunk->shader.format);
    char *next = scratch;
    for (const uint32_t *index = indices; index < indices + 6 * count; index += 6) {
        if (is_shape(*index) != is_of_shapes(stream)) continue;
        memcpy(next, unsorted + *index % NOOK_SHAPE_INDEX / 4 * bytes, bytes);
        next += bytes;
    }
    upload(chunk, stream, translucent_range(&chunk->mesh, stream), scratch);
}

nook_status nook_drawn_chunk_sort(const nook_drawn_chunk *chunk, const nook_frame *frame,
                                  const uint32_t **runs) {
    sorted_quads *kept = chunk->translucent;
    *runs = kept->runs;
    const double origin[3] = {chunk->origin.x, chunk->origin.y, chunk->origin.z};
    float eye[3];
    for (int axis = 0; axis < 3; axis++) {
        // The order is the same from every cell beyond a side of the chunk.
        const double cell = floor(ldexp(frame->eye_cell[axis] - origin[axis], -chunk->level));
        eye[axis] = (float)fmin(fmax(cell, -1), NOOK_CHUNK_SIZE) + 0.5f;
    }
    if (eye[0] == kept->eye[0] && eye[1] == kept->eye[1] && eye[2] == kept->eye[2]) return NOOK_OK;

    const size_t count = (size_t)translucent_range(&kept->mesh, NOOK_STREAM_QUADS).count +
                         translucent_range(&kept->mesh, NOOK_STREAM_SHAPES).count;
    uint32_t *indices = malloc(count * (6 * sizeof *indices + sizeof(nook_shape_quad)));
    if (!indices) return NOOK_ERROR_MEMORY;
    nook_sort_translucent(&kept->mesh, memcpy(kept->eye, eye, sizeof eye), indices);
    for (int i = 0; i < NOOK_STREAM_COUNT; i++)
        if (kept->streams[i])
            upload_in_order(chunk, i, indices, count, (char *)(indices + 6 * count));
    for (size_t i = 0, run = 0; i < count; run++)
        for (kept->runs[run] = 0; i < count && is_shape(indices[6 * i]) == run % 2; i++)
            kept->runs[run]++;
    free(indices);
    return NOOK_OK;
}
