// A chunk's mesh in GL's memory, ready for the renderer.
#ifndef NOOK_HOST_DRAWN_CHUNK_H
#define NOOK_HOST_DRAWN_CHUNK_H

#include <nook/shaders.h>
#include <nook/world.h>

// What a mesh has for each quad of a cube: vertices or a record; lights; soft AO or an atlas place.
enum { NOOK_STREAM_QUADS, NOOK_STREAM_LIGHTS, NOOK_STREAM_EXTRAS, NOOK_STREAM_COUNT };

// All zero draws nothing.
typedef struct nook_drawn_chunk {
    nook_cell origin;
    nook_shader_options shader;
    nook_mesh mesh; // Its counts, ranges and bounds, with no arrays but the templates.
    uint32_t buffers[NOOK_STREAM_COUNT]; // 0 for a stream that it lacks.
    uint32_t shapes;                     // A buffer too.
    uint32_t shading;                    // The atlas or the volume.
    size_t bytes;                        // In all of those.
    struct sorted_quads *translucent;
} nook_drawn_chunk;

static inline bool is_drawn(const nook_mesh *mesh) { return mesh->quad_count || mesh->shape_count; }

// Replaces what `chunk` holds. `options` are those that `mesh` was made with. Returns
// NOOK_ERROR_MEMORY, and then `chunk` is empty.
nook_status nook_drawn_chunk_set(nook_drawn_chunk *chunk, nook_chunk_key key, const nook_mesh *mesh,
                                 const nook_mesh_options *options);
void nook_drawn_chunk_clear(nook_drawn_chunk *chunk);

// Binds indices for its translucent cubes and shapes, from back to front. They are sorted again
// only when the eye has entered another cell.
void nook_drawn_chunk_bind_sorted(nook_drawn_chunk *chunk, const nook_frame *frame);

#endif
