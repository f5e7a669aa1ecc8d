#include "drawn_chunk.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gl_program.h"

typedef struct sorted_quads {
    float eye[3];    // The middle of the cell that the order is for.
    nook_mesh *mesh; // A copy of only the translucent quads.
} sorted_quads;

static void upload(const nook_drawn_chunk *chunk, int stream, const void *data, size_t size) {
    nook_gl.BindBuffer(GL_COPY_WRITE_BUFFER, chunk->block.buffer->name);
    nook_gl.BufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)chunk->starts[stream], (GLsizeiptr)size,
                          data);
}

// Each stream starts on a multiple of 16 bytes, and so on a texel of any size.
static bool upload_streams(nook_drawn_chunk *chunk, nook_mesh_buffer *buffer,
                           const nook_mesh *mesh) {
    const struct {
        const void *data;
        size_t quads;
    } streams[NOOK_STREAM_COUNT] = {
        {mesh->records ? (const void *)mesh->records : mesh->vertices, mesh->quad_count},
        {mesh->light, mesh->quad_count},
        {mesh->soft_ao ? (const void *)mesh->soft_ao : mesh->atlas.places, mesh->quad_count},
        {mesh->shapes, mesh->shape_count},
        {mesh->drops, mesh->quad_count},
        {chunk->translucent, (size_t)mesh->layers[NOOK_LAYER_TRANSLUCENT].count +
                                 mesh->shape_layers[NOOK_LAYER_TRANSLUCENT].count}};
    size_t sizes[NOOK_STREAM_COUNT], total = 0;
    for (int i = 0; i < NOOK_STREAM_COUNT; i++) {
        sizes[i] = streams[i].data ? quad_bytes(i, chunk->shader.format) * streams[i].quads : 0;
        chunk->streams |= (uint8_t)((sizes[i] != 0) << i);
        chunk->starts[i] = total;
        total += (sizes[i] + 15) / 16 * 16;
    }
    if (nook_mesh_buffer_take(buffer, total, &chunk->block) != NOOK_OK) return false;
    for (int i = 0; i < NOOK_STREAM_COUNT; i++) {
        chunk->starts[i] += chunk->block.start;
        if (i == NOOK_STREAM_INDICES || !sizes[i]) continue;
        upload(chunk, i, streams[i].data, sizes[i]);
        chunk->bytes += sizes[i];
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
    const nook_range cubes = mesh->layers[NOOK_LAYER_TRANSLUCENT],
                     shapes = mesh->shape_layers[NOOK_LAYER_TRANSLUCENT];
    const size_t count = (size_t)cubes.count + shapes.count;
    if (!count) return true;
    const nook_mesh alone = {.vertices =
                                 mesh->vertices ? mesh->vertices + 4 * (size_t)cubes.first : NULL,
                             .records = mesh->records ? mesh->records + cubes.first : NULL,
                             .quad_count = cubes.count,
                             .layers[NOOK_LAYER_TRANSLUCENT].count = cubes.count,
                             .shapes = shapes.count ? mesh->shapes + shapes.first : NULL,
                             .shape_count = shapes.count,
                             .shape_layers[NOOK_LAYER_TRANSLUCENT].count = shapes.count,
                             .templates = mesh->templates};
    sorted_quads *kept = chunk->translucent = calloc(1, sizeof *kept);
    return kept && nook_mesh_copy(&alone, NULL, &kept->mesh) == NOOK_OK;
}

nook_status nook_drawn_chunk_set(nook_drawn_chunk *chunk, nook_mesh_buffer *buffer,
                                 nook_chunk_key key, int level, const nook_mesh *mesh,
                                 const nook_mesh_options *options) {
    nook_drawn_chunk_clear(chunk);
    if (!is_drawn(mesh)) return NOOK_OK;
    const int32_t width = NOOK_CHUNK_SIZE << level;
    chunk->origin = (nook_cell){key.x * width, key.y * width, key.z * width};
    chunk->level = level;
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
    if (chunk->translucent) nook_mesh_destroy(chunk->translucent->mesh);
    free(chunk->translucent);
    *chunk = (nook_drawn_chunk){0};
}

nook_status nook_drawn_chunk_sort(const nook_drawn_chunk *chunk, const nook_frame *frame) {
    sorted_quads *kept = chunk->translucent;
    const double origin[3] = {chunk->origin.x, chunk->origin.y, chunk->origin.z};
    float eye[3];
    for (int axis = 0; axis < 3; axis++) {
        // The order is the same from every cell beyond a side of the chunk.
        const double cell = floor(ldexp(frame->eye_cell[axis] - origin[axis], -chunk->level));
        eye[axis] = (float)fmin(fmax(cell, -1), NOOK_CHUNK_SIZE) + 0.5f;
    }
    if (eye[0] == kept->eye[0] && eye[1] == kept->eye[1] && eye[2] == kept->eye[2]) return NOOK_OK;

    const uint32_t first_cube = chunk->mesh.layers[NOOK_LAYER_TRANSLUCENT].first,
                   first_shape = chunk->mesh.shape_layers[NOOK_LAYER_TRANSLUCENT].first;
    const size_t count = 6 * (kept->mesh->quad_count + kept->mesh->shape_count);
    uint32_t *indices = malloc(count * sizeof *indices);
    if (!indices) return NOOK_ERROR_MEMORY;
    nook_sort_translucent(kept->mesh, memcpy(kept->eye, eye, sizeof eye), indices);
    for (size_t i = 0; i < count; i++)
        indices[i] += 4 * (indices[i] & NOOK_SHAPE_INDEX ? first_shape : first_cube);
    upload(chunk, NOOK_STREAM_INDICES, indices, count * sizeof *indices);
    free(indices);
    return NOOK_OK;
}
