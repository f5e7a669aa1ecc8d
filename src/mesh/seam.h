// Seams: the faces on a chunk's side that its halo hides, for when a neighbour of another level of
// detail is drawn there instead. A side becomes a view one cell thick, in which only those faces
// have air in front of them, and the kernel meshes that as it does any other.
#ifndef NOOK_MESH_SEAM_H
#define NOOK_MESH_SEAM_H

#include "job.h"

enum {
    NOOK_SLAB_ROW = NOOK_CHUNK_SIZE + 2,
    NOOK_SLAB_LAYER = NOOK_SLAB_ROW * NOOK_SLAB_ROW,
    NOOK_MAX_SEAM_QUADS = NOOK_CHUNK_SIZE * NOOK_CHUNK_SIZE
};

// One side of a chunk, on its way through the kernel.
typedef struct nook_slab {
    // Its cells, between two layers of halo. Rows go upwards if the side is upright.
    uint16_t ids[3][NOOK_SLAB_LAYER];
    uint8_t light[3][NOOK_SLAB_LAYER];
    uint16_t colored_light[3][NOOK_SLAB_LAYER];
    uint64_t streams[NOOK_STREAM_COUNT][2 * NOOK_MAX_SEAM_QUADS];
    nook_mesh mesh; // Only its counts and bounds are set.
} nook_slab;

// Fills `slab` with one side of a chunk, whose layout must have the caller's axes, and makes a view
// of it. Every id in it but 0 stands for an opaque cube. Returns false if the side has no seam.
bool nook_cut_slab(const nook_layout *chunk, const nook_mesh_options *options, int face,
                   nook_slab *slab, nook_view *view);

// Moves the quads that the kernel made of `slab` to their side of the chunk, and adds them to the
// job's mesh. Once a caller's buffer is full, they are only counted.
void nook_add_seam(nook_mesh_job *job, const nook_layout *chunk, int face, nook_slab *slab);

#endif
