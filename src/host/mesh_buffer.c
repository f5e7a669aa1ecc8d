#include "mesh_buffer.h"

#include <stdlib.h>
#include <string.h>

#include "gl.h"

enum { FIRST_SIZE = 1 << 20, MOST_TEXELS = 1 << 27 };

static void remove_gap(nook_mesh_buffer *buffer, nook_buffer_block *gap) {
    memmove(gap, gap + 1, (size_t)(buffer->gaps + --buffer->gap_count - gap) * sizeof *gap);
}

// It joins the gaps that it touches.
static void add_gap(nook_mesh_buffer *buffer, nook_buffer_block freed) {
    nook_buffer_block *gap = buffer->gaps, *end = gap + buffer->gap_count;
    while (gap < end && gap->start + gap->size < freed.start) gap++;
    while (gap < buffer->gaps + buffer->gap_count && gap->start <= freed.start + freed.size) {
        if (gap->start < freed.start) freed.start = gap->start;
        freed.size += gap->size;
        remove_gap(buffer, gap);
    }
    memmove(gap + 1, gap, (size_t)(buffer->gaps + buffer->gap_count++ - gap) * sizeof *gap);
    *gap = freed;
}

static nook_buffer_block *best_gap(const nook_mesh_buffer *buffer, size_t size) {
    nook_buffer_block *best = NULL;
    for (nook_buffer_block *gap = buffer->gaps; gap < buffer->gaps + buffer->gap_count; gap++)
        if (gap->size >= size && (!best || gap->size < best->size)) best = gap;
    return best;
}

// Returns false if it is too large to hold `more` bytes as well.
static bool grow(nook_mesh_buffer *buffer, size_t more) {
    GLint texels = MOST_TEXELS;
    if (!NOOK_WEBGL) nook_gl.GetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
    const size_t limit = sizeof(uint32_t) * (size_t)(texels < MOST_TEXELS ? texels : MOST_TEXELS),
                 wanted = (buffer->size + buffer->size / 2 + more + FIRST_SIZE) / 16 * 16,
                 size = wanted < limit ? wanted : limit / 16 * 16;
    if (buffer->size + more > size) return false;
    GLuint name;
    nook_gl.GenBuffers(1, &name);
    nook_gl.BindBuffer(GL_COPY_WRITE_BUFFER, name);
    nook_gl.BufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, NULL, GL_DYNAMIC_DRAW);
    nook_gl.BindBuffer(GL_COPY_READ_BUFFER, buffer->name);
    if (buffer->size)
        nook_gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0,
                                  (GLsizeiptr)buffer->size);
    nook_gl.DeleteBuffers(1, &buffer->name);
    add_gap(buffer, (nook_buffer_block){buffer, buffer->size, size - buffer->size});
    buffer->name = name;
    buffer->size = size;
    return true;
}

nook_status nook_mesh_buffer_take(nook_mesh_buffer *buffer, size_t size, nook_buffer_block *block) {
    for (size = (size + 15) / 16 * 16; buffer; buffer = buffer->next) {
        // With room for a gap beside every block, giving one back cannot fail.
        nook_buffer_block *gaps = realloc(buffer->gaps, (buffer->block_count + 2) * sizeof *gaps);
        if (!gaps) break;
        buffer->gaps = gaps;
        nook_buffer_block *gap = best_gap(buffer, size);
        if (!gap && grow(buffer, size)) gap = best_gap(buffer, size);
        if (gap) {
            *block = (nook_buffer_block){buffer, gap->start, size};
            *gap = (nook_buffer_block){buffer, gap->start + size, gap->size - size};
            if (!gap->size) remove_gap(buffer, gap);
            buffer->block_count++;
            return NOOK_OK;
        }
        if (buffer->size && !buffer->next) buffer->next = calloc(1, sizeof *buffer);
    }
    return NOOK_ERROR_MEMORY;
}

void nook_mesh_buffer_give_back(nook_buffer_block block) {
    if (!block.buffer) return;
    add_gap(block.buffer, block);
    block.buffer->block_count--;
}

void nook_mesh_buffer_release(nook_mesh_buffer *buffer) {
    if (buffer->next) nook_mesh_buffer_release(buffer->next);
    nook_gl.DeleteBuffers(1, &buffer->name);
    free(buffer->next);
    free(buffer->gaps);
    *buffer = (nook_mesh_buffer){0};
}
