// A chunk's mesh in GL's memory, ready for the renderer.
#ifndef NOOK_HOST_DRAWN_CHUNK_H
#define NOOK_HOST_DRAWN_CHUNK_H

#include <nook/lod.h>
#include <nook/shaders.h>

#include "mesh_buffer.h"

// A cube's quad has vertices or a record; lights; soft AO or an atlas place; and a drop. It and a
// shape's quad may also have lamp light and a colour.
enum {
    NOOK_STREAM_QUADS,
    NOOK_STREAM_LIGHTS,
    NOOK_STREAM_EXTRAS,
    NOOK_STREAM_SHAPES,
    NOOK_STREAM_DROPS,
    NOOK_STREAM_LAMPS,
    NOOK_STREAM_SHAPE_LAMPS,
    NOOK_STREAM_COLORS,
    NOOK_STREAM_SHAPE_COLORS,
    NOOK_STREAM_COUNT
};

static inline bool is_of_shapes(int stream) {
    return stream == NOOK_STREAM_SHAPES || stream == NOOK_STREAM_SHAPE_LAMPS ||
           stream == NOOK_STREAM_SHAPE_COLORS;
}

// The bytes that a quad has in a stream.
static inline size_t quad_bytes(int stream, nook_format format) {
    static const size_t bytes[NOOK_STREAM_COUNT] = {16, 8, 4, 16, 1, 16, 16, 4, 4};
    return stream == NOOK_STREAM_QUADS && format == NOOK_FORMAT_RECORDS ? 8 : bytes[stream];
}

// All zero draws nothing.
typedef struct nook_drawn_chunk {
    nook_cell origin; // In cells of level 0.
    int level;
    uint8_t seam_sides; // Mask of the seams to draw. It may be changed at any time.
    nook_shader_options shader;
    nook_mesh mesh; // Its counts, ranges and bounds, with no arrays but the templates.
    nook_buffer_block block;
    size_t starts[NOOK_STREAM_COUNT]; // In the block's buffer, in bytes.
    uint16_t streams;                 // Mask of those that it has.
    uint32_t shading;                 // The atlas or the volume.
    size_t bytes;                     // Of that and the quads.
    struct sorted_quads *translucent;
} nook_drawn_chunk;

static inline bool is_drawn(const nook_mesh *mesh) { return mesh->quad_count || mesh->shape_count; }

// Replaces what `chunk` holds. `options` are those that `mesh`
// was made with. Returns NOOK_ERROR_MEMORY, and then `chunk` is empty.
nook_status nook_drawn_chunk_set(nook_drawn_chunk *chunk, nook_mesh_buffer *buffer,
                                 nook_lod_key key, const nook_mesh *mesh,
                                 const nook_mesh_options *options);
void nook_drawn_chunk_clear(nook_drawn_chunk *chunk);

// Reorders its translucent cubes and shapes in the buffer, from back to front. That takes work only
// when the eye has entered another cell. `*runs` gets how many to draw in turn: of the cubes, of
// the shapes, of the cubes again, and so on. Returns NOOK_ERROR_MEMORY.
nook_status nook_drawn_chunk_sort(const nook_drawn_chunk *chunk, const nook_frame *frame,
                                  const uint32_t **runs);

#endif
