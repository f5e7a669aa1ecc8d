// One call's input, output and scratch memory, shared by mesher.c and the kernel.
#ifndef NOOK_MESH_JOB_H
#define NOOK_MESH_JOB_H

#include <nook/mesh.h>

#include "../base/cpu.h"
#include "../block/layout.h"
#include "../block/table.h"
#include "atlas.h"
#include "options.h"
#include "plane.h"

enum {
    NOOK_STAGED_PITCH = 34,
    NOOK_STAGED_CELLS = 34 * 34 * 34 + 120, // Room to load a whole vector after the last row.
    NOOK_LASTING_TRAITS = NOOK_TRAIT_IGNORES_AO + 1, // The later stages need these.
    NOOK_MAX_NOTED_IDS = 64,
    NOOK_QUEUE_ROWS = 32 * 32 + NOOK_MAX_LANES,
    NOOK_GROUP_ROWS = 256,  // See list.h.
    NOOK_BATCH_QUADS = 384, // A batch is emitted once it has this many, so it stays in cache.
    NOOK_BATCH_ROOM = NOOK_BATCH_QUADS + NOOK_GROUP_ROWS + 5 * NOOK_MAX_LANES,
};

// Where something is: bit i of mask[axis] is set if any of it has coordinate i on that axis.
typedef struct {
    uint32_t mask[3];
} extent;

static inline extent both_extents(extent a, extent b) {
    return (extent){{a.mask[0] | b.mask[0], a.mask[1] | b.mask[1], a.mask[2] | b.mask[2]}};
}

// What classifying finds out about the cells.
typedef struct {
    halo_plane filled;     // Not air; without traits, also missing and solid.
    halo_plane rim_ids;    // Not bits: the id at x = -1, and above it the one at x = size.
    halo_plane differs[3]; // From the cell before it on an axis. Valid if both have faces.
    wide_plane opaque, casts_ao;
    halo_plane traits[NOOK_LASTING_TRAITS];
    plane hidden[NOOK_FACE_COUNT]; // Sides that a neighbour hides. Only with traits.
    uint32_t rows_with_faces[32];  // A mask for each slice. Only without traits.
} cell_planes;

// The traits that only classifying needs.
typedef struct {
    halo_plane cells[NOOK_TRAIT_COUNT - NOOK_LASTING_TRAITS];
    halo_plane rim[2][2]; // Not bits: for each side, the low and high words of its cells' traits.
} trait_planes;

// Finding the few cells whose ids must be looked up. See classify_seeds.h.
typedef struct {
    halo_plane seeds;
    halo_plane follows; // Not air, and with the id of the cell before it along x.
    const uint16_t *rows[NOOK_HALO_WORDS];
    uint32_t queue[NOOK_HALO_WORDS], found[NOOK_HALO_WORDS];
    uint16_t seen[256]; // Ids already noted, by their low byte.
    uint16_t ids[NOOK_MAX_NOTED_IDS];
    size_t id_count; // May be more than were noted.
} seed_scratch;

// What turning planes into quads needs.
typedef struct {
    plane visible[NOOK_FACE_COUNT]; // The faces of the layer in hand.
    wide_plane light_steps[3];      // Light differs from the next cell's, and no wall is between.
    struct {
        plane visible, differs[2], ignores_ao; // Pairs are along u and v.
        wide_plane walls[2], light_steps[2];
        union {
            wide_plane casts_ao[2]; // For the normals x and y, kept from layer to layer.
            struct {
                deep_plane deep;
                deep_steps deep_steps;
            };
        };
    } turned;
    plane some_visible;
    uint32_t valid[32]; // For each row of the sheet in hand, the cells that may have faces.
    halo_plane goes_on; // In row v - 1, the runs of row v that the next row continues.
    struct {
        uint32_t place[NOOK_QUEUE_ROWS], quads[NOOK_QUEUE_ROWS], grows[NOOK_QUEUE_ROWS];
    } queue;
    struct {
        uint32_t ready[NOOK_GROUP_ROWS], window_rows[3][NOOK_GROUP_ROWS];
    } group;
    struct {
        uint32_t quads[NOOK_BATCH_ROOM], extra_height[NOOK_BATCH_ROOM], tall[NOOK_BATCH_ROOM];
        uint32_t palette[16];
        union {
            uint32_t textures[NOOK_BATCH_ROOM]; // Offsets that lead to them.
            uint32_t order[NOOK_BATCH_ROOM];    // Afterwards, for the atlas.
        };
    } batch;
    struct {
        uint32_t faces[NOOK_BATCH_ROOM], windows[NOOK_BATCH_ROOM];
        uint32_t soft_ao[4][NOOK_BATCH_ROOM], light[4][NOOK_BATCH_ROOM]; // By corner.
    } shades;                                                            // See shade_corners.h.
    deep_plane deep; // The cells that cast AO, for a kernel.
    uint8_t light[NOOK_STAGED_CELLS];
} face_scratch;

typedef struct nook_mesh_job {
    // First, so that the planes start on cache lines.
    cell_planes cells;
    // The members of each union are needed one after the other, or for different kinds of view.
    union {
        trait_planes traits;
        face_scratch faces;
    };
    union {
        seed_scratch seeds;
        wide_plane walls[3]; // No light passes between a cell and the next on an axis.
    };
    union {
        uint16_t staged_ids[NOOK_STAGED_CELLS];
        uint8_t packed_indices[2 * NOOK_CHUNK_CELLS]; // See textures.h.
    };

    // Set by mesher.c.
    nook_layout layout;
    nook_mesh_options options; // Both buffers are set.
    nook_model *models;
    void *beside; // Room for the soft AO, the atlas's places or the volume.
    nook_atlas_packer *atlas;
    nook_mesh *mesh;

    // Set by the kernel.
    nook_traits present;   // The traits whose planes are valid. No cell has the others.
    nook_traits own_group; // What group numbers are XORed with, so that the first one found is 0.
    nook_grid unstaged_ids;
    const wide_plane *casts_ao;
    const wide_plane *turned_casts_ao[3]; // For each normal, once it is turned whole.
    uint8_t shared_faces; // Mask of the faces on which two of the ids may have one texture.
    bool bare; // `opaque` alone tells the faces and their shade, so there are no `visible` planes.
    bool reads_light;  // It is not left to a shader.
    bool light_varies; // There is a step in `light_steps`.
    uint32_t only_id;  // A packed chunk's one id other than air, or 0.
    bool texture_too_big;
    uint64_t corners[3]; // For each axis, a mask of the coordinates that the mesh reaches.
} nook_mesh_job;

static inline bool output_fits(const nook_mesh_job *job) {
    return job->mesh->output_size <= job->options.output.size &&
           job->mesh->light_output_size <= job->options.light_output.size;
}

typedef struct nook_mesh_kernel {
    nook_status (*mesh)(nook_mesh_job *job);
} nook_mesh_kernel;

NOOK_DECLARE_KERNELS(nook_mesh_kernel, nook_mesh_kernel);

#endif
