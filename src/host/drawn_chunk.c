#include "drawn_chunk.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gl_program.h"

typedef struct sorted_quads {
    GLuint buffer;
    float eye[3];    // The middle of the cell that the order is for.
    nook_mesh *mesh; // A copy of only the translucent quads.
    uint32_t indices[];
} sorted_quads;

static size_t quad_size(const nook_drawn_chunk *chunk) {
    return chunk->shader.format == NOOK_FORMAT_RECORDS ? sizeof(uint64_t) : 4 * sizeof(uint32_t);
}

static void upload_stream(nook_drawn_chunk *chunk, int stream, const void *data, size_t each) {
    if (!data || !chunk->mesh.quad_count) return;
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
    sorted_quads *kept = chunk->translucent =
        calloc(1, sizeof *kept + 6 * sizeof(uint32_t) * count);
    if (!kept) return false;
    nook_gl.GenBuffers(1, &kept->buffer);
    return nook_mesh_copy(&alone, NULL, &kept->mesh) == NOOK_OK;
}

nook_status nook_drawn_chunk_set(nook_drawn_chunk *chunk, nook_chunk_key key, const nook_mesh *mesh,
                                 const nook_mesh_options *options) {
    nook_drawn_chunk_clear(chunk);
    if (!is_drawn(mesh)) return NOOK_OK;
    chunk->origin = nook_chunk_box(key).min;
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
    memcpy(chunk->mesh.min, mesh->min, sizeof mesh->min);
    memcpy(chunk->mesh.max, mesh->max, sizeof mesh->max);

    const void *quads = mesh->records ? (const void *)mesh->records : mesh->vertices;
    if (!keep_translucent(chunk, mesh)) {
        nook_drawn_chunk_clear(chunk);
        return NOOK_ERROR_MEMORY;
    }
    upload_stream(chunk, NOOK_STREAM_QUADS, quads, quad_size(chunk));
    upload_stream(chunk, NOOK_STREAM_LIGHTS, mesh->light, 4 * sizeof *mesh->light);
    upload_stream(chunk, NOOK_STREAM_EXTRAS, mesh->soft_ao, 4);
    const size_t shape_bytes = mesh->shape_count * sizeof *mesh->shapes;
    if (shape_bytes) nook_gl_buffer(&chunk->shapes, GL_ARRAY_BUFFER, mesh->shapes, shape_bytes);
    chunk->bytes += shape_bytes;
    if (mesh->atlas.texels) upload_atlas(chunk, &mesh->atlas);
    if (mesh->volume.words) upload_volume(chunk, &mesh->volume);
    return NOOK_OK;
}

void nook_drawn_chunk_clear(nook_drawn_chunk *chunk) {
    if (!is_drawn(&chunk->mesh)) return;
    nook_gl.DeleteBuffers(1, &chunk->shapes);
    nook_gl.DeleteBuffers(NOOK_STREAM_COUNT, chunk->buffers);
    nook_gl.DeleteTextures(1, &chunk->shading);
    if (chunk->translucent) {
        nook_gl.DeleteBuffers(1, &chunk->translucent->buffer);
        nook_mesh_destroy(chunk->translucent->mesh);
    }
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

    const uint32_t first_cube = chunk->mesh.layers[NOOK_LAYER_TRANSLUCENT].first,
                   first_shape = chunk->mesh.shape_layers[NOOK_LAYER_TRANSLUCENT].first;
    const size_t count = 6 * (kept->mesh->quad_count + kept->mesh->shape_count);
    nook_sort_translucent(kept->mesh, kept->eye, kept->indices);
    for (size_t i = 0; i < count; i++)
        kept->indices[i] += 4 * (kept->indices[i] & NOOK_SHAPE_INDEX ? first_shape : first_cube);
    nook_gl.BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *kept->indices),
                       kept->indices, GL_DYNAMIC_DRAW);
}
