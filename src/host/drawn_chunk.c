#include "drawn_chunk.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gl_program.h"

typedef struct sorted_quads {
    GLuint buffer;
    float eye[3];      // The middle of the cell that the order is for.
    uint32_t *indices; // They follow the quads.
    uint64_t quads[];  // A copy of the translucent ones.
} sorted_quads;

static size_t quad_size(const nook_drawn_chunk *chunk) {
    return chunk->shader.format == NOOK_FORMAT_RECORDS ? sizeof(uint64_t) : 4 * sizeof(uint32_t);
}

static void upload_stream(nook_drawn_chunk *chunk, int stream, const void *data, size_t each) {
    if (!data) return;
    const size_t size = each * chunk->mesh.quad_count;
    nook_gl_buffer(&chunk->buffers[stream], GL_ARRAY_BUFFER, data, size);
    chunk->bytes += size;
}

static void upload_atlas(nook_drawn_chunk *chunk, const nook_atlas *atlas) {
    const bool lit = atlas->channels == 4;
    nook_gl_texture(&chunk->shading, NOOK_UNIT_SHADING, GL_TEXTURE_2D, GL_LINEAR);
    nook_gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    nook_gl.TexImage2D(GL_TEXTURE_2D, 0, lit ? GL_RGBA8 : GL_R8, atlas->width, atlas->height, 0,
                       lit ? GL_RGBA : GL_RED, GL_UNSIGNED_BYTE, atlas->texels);
    chunk->bytes += (size_t)atlas->width * (size_t)atlas->height * (size_t)atlas->channels;
    upload_stream(chunk, NOOK_STREAM_EXTRAS, atlas->places, sizeof *atlas->places);
}

static void upload_volume(nook_drawn_chunk *chunk, const nook_volume *volume) {
    nook_gl_texture(&chunk->shading, NOOK_UNIT_SHADING, GL_TEXTURE_2D, GL_NEAREST);
    nook_gl.TexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, NOOK_VOLUME_WIDTH, volume->height, 0,
                       GL_RED_INTEGER, GL_UNSIGNED_INT, volume->words);
    chunk->bytes += NOOK_VOLUME_WIDTH * (size_t)volume->height * sizeof *volume->words;
}

static bool keep_translucent(nook_drawn_chunk *chunk, const char *quads) {
    const nook_range range = chunk->mesh.layers[NOOK_LAYER_TRANSLUCENT];
    if (!range.count) return true;
    const size_t size = range.count * quad_size(chunk);
    sorted_quads *kept = malloc(sizeof *kept + size + 6 * sizeof(uint32_t) * range.count);
    if (!kept) return false;
    *kept = (sorted_quads){.indices = (uint32_t *)(kept->quads + size / sizeof *kept->quads)};
    memcpy(kept->quads, quads + range.first * quad_size(chunk), size);
    nook_gl.GenBuffers(1, &kept->buffer);
    chunk->translucent = kept;
    return true;
}

nook_status nook_drawn_chunk_set(nook_drawn_chunk *chunk, nook_chunk_key key, const nook_mesh *mesh,
                                 const nook_mesh_options *options) {
    nook_drawn_chunk_clear(chunk);
    if (!mesh->quad_count) return NOOK_OK;
    chunk->origin = nook_chunk_box(key).min;
    chunk->shader =
        (nook_shader_options){.format = mesh->records ? NOOK_FORMAT_RECORDS : NOOK_FORMAT_VERTICES,
                              .ao = options->ao,
                              .lighting = options->lighting};
    chunk->mesh.quad_count = mesh->quad_count;
    memcpy(chunk->mesh.layers, mesh->layers, sizeof mesh->layers);
    memcpy(chunk->mesh.faces, mesh->faces, sizeof mesh->faces);
    memcpy(chunk->mesh.min, mesh->min, sizeof mesh->min);
    memcpy(chunk->mesh.max, mesh->max, sizeof mesh->max);

    const void *quads = mesh->records ? (const void *)mesh->records : mesh->vertices;
    if (!keep_translucent(chunk, quads)) {
        nook_drawn_chunk_clear(chunk);
        return NOOK_ERROR_MEMORY;
    }
    upload_stream(chunk, NOOK_STREAM_QUADS, quads, quad_size(chunk));
    upload_stream(chunk, NOOK_STREAM_LIGHTS, mesh->light, 4 * sizeof *mesh->light);
    upload_stream(chunk, NOOK_STREAM_EXTRAS, mesh->soft_ao, 4);
    if (mesh->atlas.texels) upload_atlas(chunk, &mesh->atlas);
    if (mesh->volume.words) upload_volume(chunk, &mesh->volume);
    return NOOK_OK;
}

void nook_drawn_chunk_clear(nook_drawn_chunk *chunk) {
    if (!chunk->mesh.quad_count) return;
    nook_gl.DeleteBuffers(NOOK_STREAM_COUNT, chunk->buffers);
    nook_gl.DeleteTextures(1, &chunk->shading);
    if (chunk->translucent) nook_gl.DeleteBuffers(1, &chunk->translucent->buffer);
    free(chunk->translucent);
    *chunk = (nook_drawn_chunk){0};
}

void nook_drawn_chunk_bind_sorted(nook_drawn_chunk *chunk, const nook_frame *frame) {
    sorted_quads *kept = chunk->translucent;
    nook_gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, kept->buffer);
    const double origin[3] = {chunk->origin.x, chunk->origin.y, chunk->origin.z};
    bool moved = false;
    for (int axis = 0; axis < 3; axis++) {
        // The order is the same from every cell beyond a side of the chunk.
        const double cell = fmin(fmax(frame->eye_cell[axis] - origin[axis], -1), NOOK_CHUNK_SIZE);
        moved |= kept->eye[axis] != (float)cell + 0.5f;
        kept->eye[axis] = (float)cell + 0.5f;
    }
    if (!moved) return;

    const nook_range range = chunk->mesh.layers[NOOK_LAYER_TRANSLUCENT];
    const bool records = chunk->shader.format == NOOK_FORMAT_RECORDS;
    const nook_mesh alone = {.records = records ? kept->quads : NULL,
                             .vertices = records ? NULL : (const uint32_t *)kept->quads,
                             .layers[NOOK_LAYER_TRANSLUCENT].count = range.count};
    const size_t count = 6 * (size_t)range.count;
    nook_sort_translucent(&alone, kept->eye, kept->indices);
    for (size_t i = 0; i < count; i++) kept->indices[i] += 4 * range.first;
    nook_gl.BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *kept->indices),
                       kept->indices, GL_DYNAMIC_DRAW);
}
