// Draws chunks with Nook's shaders, into the current framebuffer of an OpenGL 3.3 or WebGL 2
// context.
#ifndef NOOK_HOST_RENDERER_H
#define NOOK_HOST_RENDERER_H

#include <nook/gpu_mesh.h>
#include <nook/vox.h>

#include "drawn_chunk.h"

// Squares of sRGB and alpha, one after another, each from its top row. All zero is one white one.
typedef struct nook_squares {
    const uint8_t *pixels;
    int side, count;
} nook_squares;

typedef struct nook_renderer_options {
    const nook_look *looks; // By texture id.
    size_t look_count;
    nook_squares images, tint;
    const nook_block_table *blocks; // Needed if chunks have shapes. It must outlive them.
    // Draws quads as instances, not by their indices, and in this dialect. WebGL always does.
    bool instanced;
    nook_dialect dialect;
    bool single_draws; // Does without multi-draws, as it must before OpenGL 4.3.
} nook_renderer_options;

// The looks of a .vox scene, whose texture ids are its palette's indices.
void nook_vox_looks(const nook_vox *vox, nook_look looks[NOOK_VOX_PALETTE_SIZE]);

// Whether an eye in a cell of block `id` is nook_frame's `submerged`. `blocks` may be NULL.
bool nook_submerges(const nook_block_table *blocks, uint16_t id);

// Sets GL up for translucent surfaces, or back for the others.
void nook_set_blending(bool on);

typedef struct nook_renderer nook_renderer;

// It copies what `options` points to. Returns NULL if memory runs out.
nook_renderer *nook_renderer_create(const nook_renderer_options *options);
void nook_renderer_destroy(nook_renderer *renderer);

// Binds its vertex array, its looks and the frame, for a caller that draws with a program of its
// own.
void nook_renderer_begin(nook_renderer *renderer, const nook_frame *frame);

// While it is on, the draws below give only the edges of the triangles.
void nook_renderer_set_wireframe(nook_renderer *renderer, bool on);

// Draws those of the chunks that are in view, with one multi-draw for each layer. They must not
// overlap. It sets all the GL state that it needs. Returns NOOK_ERROR_MEMORY, NOOK_ERROR_GL if a
// shader does not compile, or NOOK_ERROR_VALUE for shapes of another block table.
nook_status nook_renderer_draw(nook_renderer *renderer, const nook_frame *frame,
                               const nook_drawn_chunk *chunks, size_t count);

// The same for all the chunks of a GPU mesher that was made with `ao`, with no read-back. Its
// translucent quads are not sorted.
nook_status nook_renderer_draw_gpu(nook_renderer *renderer, const nook_frame *frame,
                                   const nook_gpu_mesher *mesher, nook_ao ao);

#endif
