// One call of the mesher: what it needs, its input and output, and the scratch memory of each
// phase.
#ifndef NOOK_MESH_JOB_H
#define NOOK_MESH_JOB_H

#include <assert.h>
#include <nook/mesh.h>

#include "../base/cpu.h"
#include "../base/vec.h"
#include "../block/layout.h"
#include "../block/table.h"
#include "atlas.h"

// What a job's options ask for. The stages test these, and the mesher reserves memory by them.
enum {
    NOOK_NEED_VERTICES = 1 << 0,
    NOOK_NEED_RECORDS = 1 << 1,
    NOOK_NEED_LEVELS = 1 << 2,  // AO in four levels, worked out by the mesher.
    NOOK_NEED_SOFT_AO = 1 << 3, // A kernel's AO.
    NOOK_NEED_LIGHT = 1 << 4,   // Light, worked out by the mesher.
    NOOK_NEED_SMOOTH = 1 << 5,  // Light is smooth, whoever works it out.
    // Exactly one of these three says where the shade goes.
    NOOK_NEED_CORNERS = 1 << 6,
    NOOK_NEED_ATLAS = 1 << 7,
    NOOK_NEED_VOLUME = 1 << 8,
    NOOK_NEED_TRAITS = 1 << 9,  // Some block in the table is not a plain opaque cube.
    NOOK_NEED_SHAPES = 1 << 10, // Some block has shape quads.
    NOOK_NEED_LAMPS = 1 << 11,  // Lamp light has colour. This and the next come from the view.
    NOOK_NEED_COLORS = 1 << 12, // Cells have colours.
};

static inline bool has_all(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

// Checks options, whose table must be settled. Returns their needs, or 0 if one is not valid.
uint32_t nook_needs_of(const nook_mesh_options *options);

// A stream is an output with one entry for each quad.
typedef enum {
    NOOK_STREAM_VERTICES,
    NOOK_STREAM_RECORDS,
    NOOK_STREAM_LIGHT,
    NOOK_STREAM_SOFT_AO,
    NOOK_STREAM_ATLAS_PLACES,
    NOOK_STREAM_LAMPS,
    NOOK_STREAM_COLORS,
    NOOK_STREAM_COUNT
} nook_stream;

static const struct {
    size_t field;      // The offset in nook_mesh of the pointer to it.
    size_t quad_bytes; // A multiple of 4, up to 16.
    uint32_t needs;    // A job has the stream if it has all of these.
} stream_kinds[NOOK_STREAM_COUNT] = {
    [NOOK_STREAM_VERTICES] = {offsetof(nook_mesh, vertices), 16, NOOK_NEED_VERTICES},
    [NOOK_STREAM_RECORDS] = {offsetof(nook_mesh, records), 8, NOOK_NEED_RECORDS},
    [NOOK_STREAM_LIGHT] = {offsetof(nook_mesh, light), 8, NOOK_NEED_LIGHT | NOOK_NEED_CORNERS},
    [NOOK_STREAM_SOFT_AO] = {offsetof(nook_mesh, soft_ao), 4,
                             NOOK_NEED_SOFT_AO | NOOK_NEED_CORNERS},
    [NOOK_STREAM_ATLAS_PLACES] = {offsetof(nook_mesh, atlas.places), 4, NOOK_NEED_ATLAS},
    [NOOK_STREAM_LAMPS] = {offsetof(nook_mesh, lamps), 16, NOOK_NEED_LAMPS},
    [NOOK_STREAM_COLORS] = {offsetof(nook_mesh, colors), 4, NOOK_NEED_COLORS},
};

// Bit planes have one bit a cell. A word is a row of cells, and a vector holds several rows.
// docs/architecture.md draws them.

// The chunk's own cells, with room for a vector that starts in its last row.
typedef struct {
    uint32_t words[32 * 32 + NOOK_MAX_LANES];
} plane;

static inline int inner_row(int slice, int row) { return 32 * slice + row; }

// The same, padded with the halo's rows and slices. A slice is a whole number of vectors.
enum { NOOK_PITCH = 48, NOOK_PADDED_WORDS = 34 * NOOK_PITCH };
typedef struct {
    uint32_t words[NOOK_PADDED_WORDS];
} padded_plane;

static inline int padded_row(int slice, int row) { return NOOK_PITCH * (slice + 1) + row + 1; }

// The chunk and its whole halo. A row of 34 cells is kept as two words that overlap: bit i is cell
// i - 1 in the first, and cell i + 1 in the second.
enum { NOOK_BEFORE = 0, NOOK_AFTER = NOOK_PADDED_WORDS };
typedef struct {
    uint32_t words[2 * NOOK_PADDED_WORDS];
} halo_plane;

// The same for a halo of three cells: bit i is cell i - 3 in the first word, and i + 3 in the
// second.
enum { NOOK_HALO3_CELLS = 38, NOOK_HALO3_AFTER = (NOOK_HALO3_CELLS + 1) * NOOK_PITCH };
typedef struct {
    uint32_t words[2 * NOOK_HALO3_AFTER];
} halo3_plane;

static inline int halo3_row(int slice, int row) { return NOOK_PITCH * (slice + 3) + row + 3; }

// Where something is: bit i of mask[axis] is set if any of it has coordinate i on that axis.
typedef struct {
    uint32_t mask[3];
} extent;

static inline extent both_extents(extent a, extent b) {
    return (extent){{a.mask[0] | b.mask[0], a.mask[1] | b.mask[1], a.mask[2] | b.mask[2]}};
}

enum {
    NOOK_STAGED_PITCH = 34,
    NOOK_STAGED_CELLS = 34 * 34 * 34 + 120, // Room to load a whole vector after the last row.
    NOOK_MAX_NOTED_IDS = 64,
    NOOK_QUEUE_ROWS = 32 * 32 + NOOK_MAX_LANES,
    NOOK_GROUP_ROWS = 256,  // See list.h.
    NOOK_BATCH_QUADS = 384, // A batch is emitted once it has this many, so it stays in cache.
    NOOK_BATCH_ROOM = NOOK_BATCH_QUADS + NOOK_GROUP_ROWS + 5 * NOOK_MAX_LANES,
};

// What the classify phase finds out about the cells, for the phases after it.
typedef struct {
    padded_plane filled;  // Not air. Without traits, it also has the missing parts that hide faces.
    padded_plane end_ids; // Not bits: each row's id at x = -1, and in the high half at x = size.
    padded_plane differs[3]; // The id is not that of the cell before. Valid where both have faces.
    halo_plane opaque;
    halo_plane casts_ao;                 // Filled only if it differs from `opaque`.
    halo3_plane casts_soft_ao;           // Filled only for a kernel.
    uint32_t rows_with_faces[32];        // A mask for each slice, for all layers and shapes.
    uint32_t rows_with_end_faces[2][32]; // The same for the first and last cells. Only with traits.
    // The kind of view decides which of these is used.
    union {
        uint16_t staged_ids[NOOK_STAGED_CELLS]; // An array that cannot be read where it lies.
        uint8_t palette_indices[2 * NOOK_CHUNK_CELLS]; // A snapshot's: see spread_indices().
    };
} cell_planes;

// More of that, for a job with NOOK_NEED_TRAITS.
typedef struct {
    padded_plane cells[NOOK_TRAIT_COUNT];
    padded_plane ends[2][2]; // Not bits: the traits of each row's halo cells, by end and word.
    plane hidden[NOOK_FACE_COUNT]; // The sides that a neighbour hides.
    halo_plane
        casts_ao[NOOK_FACE_COUNT]; // For each of our faces, if thick shapes add to the job's.
    halo_plane transposed_casts_ao[4];
} trait_planes;

typedef struct {
    padded_plane run_starts; // The cells whose ids are looked up: see read_array_traits().
    padded_plane follows;    // Not air, and with the id of the cell before it along x.
    const uint16_t *rows[NOOK_PADDED_WORDS];
    uint32_t queue[NOOK_PADDED_WORDS], found[NOOK_PADDED_WORDS]; // For a bit_queue.
    uint16_t seen[256];                                          // Noted ids, by their low byte.
    uint16_t ids[NOOK_MAX_NOTED_IDS];
    size_t id_count;                             // May be more than were noted.
    uint8_t entries_with[NOOK_TRAIT_COUNT][256]; // For each trait, entries of a palette.
    plane part_casts;                            // The cells of one packed part that cast AO.
} classify_scratch;

// A value for each corner of each quad in a batch.
typedef uint32_t corner_values[4][NOOK_BATCH_ROOM];

// What one id_lookup points into.
typedef struct {
    uint32_t offsets[NOOK_BATCH_ROOM], palette[64];
} lookup_scratch;

typedef struct {
    plane visible[NOOK_FACE_COUNT]; // The faces of the layer in hand.
    struct {
        plane visible, differs[2], ignores_ao; // A pair is along u and v.
        halo_plane casts_ao[2];                // For the normals x and y, kept from layer to layer.
        halo3_plane casts_soft_ao;
    } transposed;
    plane chosen; // The faces of a pass that takes only some of the visible ones.
    // For each slice of `casts_soft_ao`, the cells that are near a change along u, and along v.
    uint32_t near_change[2][NOOK_HALO3_CELLS][32];
    uint32_t valid[32];   // For each row of the pass in hand, the cells that may have faces.
    padded_plane goes_on; // In row v - 1, the runs of row v that the next row continues.
    struct {
        uint32_t place[NOOK_QUEUE_ROWS], quads[NOOK_QUEUE_ROWS], grows[NOOK_QUEUE_ROWS];
    } queue;
    struct {
        uint32_t ready[NOOK_GROUP_ROWS], front_words[NOOK_GROUP_ROWS], fronts[3][NOOK_GROUP_ROWS];
    } group;
    struct {
        uint32_t quads[NOOK_BATCH_ROOM], extra_height[NOOK_BATCH_ROOM];
        lookup_scratch textures;
    } batch;
    struct {
        uint32_t quads[NOOK_BATCH_ROOM], ends[NOOK_BATCH_ROOM], first_rows[NOOK_BATCH_ROOM];
    } tall;
    struct {
        uint32_t windows[NOOK_BATCH_ROOM];
        corner_values ao;
    } shades;
    struct {
        uint32_t sizes[NOOK_BATCH_ROOM], order[NOOK_BATCH_ROOM], faces[NOOK_BATCH_ROOM];
    } patches;
} mesh_scratch;

// More of that, for a job with light. Its channels go in pairs: see corners.h.
typedef struct {
    halo_plane walls[3]; // No light passes from the cell to the next one along an axis.
    halo_plane steps[3]; // Its light differs from that cell's, and no wall is between them.
    struct {
        halo_plane walls[2], steps[2], closed;
    } transposed[2]; // For the normals x and y, kept from layer to layer.
    uint32_t offsets[NOOK_BATCH_ROOM], windows[2][3][NOOK_BATCH_ROOM];
    corner_values corners[2]; // Split and scaled, as corners.h has it.
    uint32_t emission[NOOK_BATCH_ROOM];
    lookup_scratch emission_lookup;
    uint8_t staged[2][NOOK_STAGED_CELLS];
} light_scratch;

// More of that, for a job with NOOK_NEED_COLORS.
typedef struct {
    plane differs[3], transposed[2]; // As the ids' are.
    uint32_t rows[2][33][32];        // The colours that were read, in this slice and the last.
    uint32_t offsets[NOOK_BATCH_ROOM];
} color_scratch;

// A list of picked quads: see shapes.h.
typedef struct {
    uint32_t *uses, *cells;
    size_t count;
} pick_list;

// Beyond its room, a list has space for the largest block's quads, and then a vector.
enum { NOOK_PICK_SLACK = NOOK_MAX_BLOCK_QUADS + 2 * NOOK_MAX_LANES };

// More of the mesh phase's scratch, for a job with NOOK_NEED_SHAPES.
typedef struct {
    struct {
        uint32_t places[NOOK_QUEUE_ROWS], cells[NOOK_QUEUE_ROWS];
    } rows; // Those that have shapes left.
    struct {
        uint32_t cells[NOOK_BATCH_ROOM], neighbours[NOOK_BATCH_ROOM], on_side[NOOK_BATCH_ROOM];
        uint32_t ids[NOOK_BATCH_ROOM], outlines[NOOK_FACE_COUNT][NOOK_BATCH_ROOM];
        uint32_t words[NOOK_BATCH_ROOM]; // As a pick_list has them.
        const nook_quad_set *sets[NOOK_BATCH_ROOM];
        uint64_t shown[NOOK_BATCH_ROOM]; // Of each set's first 64 quads.
        lookup_scratch lookup;
    } picking;
    struct {
        uint32_t uses[NOOK_BATCH_ROOM], cells[NOOK_BATCH_ROOM], faces[NOOK_BATCH_ROOM],
            first_weights[NOOK_BATCH_ROOM];
        uint32_t lamps[NOOK_BATCH_ROOM];
        corner_values own_ao, own_light[2];
    } batch;
} shape_scratch;

typedef struct {
    uint32_t open[32 * 32];    // For each row, the open cells that no flood has reached.
    uint32_t pending[32 * 32]; // The cells of each row on the stack that are still to spread.
    uint32_t stack[32 * 32];
} connect_scratch;

// A job goes through these in order, and each has its own scratch memory.
typedef enum {
    NOOK_PHASE_NONE,
    NOOK_PHASE_CLASSIFY,
    NOOK_PHASE_MESH,
    NOOK_PHASE_CONNECT
} nook_phase;

typedef struct nook_mesh_job {
    // First, so that the planes start on cache lines.
    cell_planes cells;
    mesh_scratch mesh_scratch;
    classify_scratch classify_scratch;
    connect_scratch connect_scratch;

    // Set by mesher.c.
    nook_phase phase;
    uint32_t needs;
    int halo; // The cells of it that the AO reads.
    nook_layout layout;
    nook_mesh_options options;
    nook_mesh *mesh;
    char *streams[NOOK_STREAM_COUNT];
    size_t quad_room; // How many quads every stream has room for.
    // These are reserved by the first job that needs them.
    trait_planes *traits;
    light_scratch *light_scratch;
    shape_scratch *shape_scratch;
    color_scratch *color_scratch;
    uint32_t *pick_memory; // For two pick_lists.
    size_t pick_room;
    nook_buffer shapes;
    nook_lamp_light *shape_lamps; // These two have `pick_room` quads.
    uint32_t *shape_colors;
    nook_model *models;
    uint32_t *volume;
    nook_atlas_packer *atlas;

    // Set by the kernel.
    nook_traits present_traits; // The traits whose planes are valid. No cell has the others.
    nook_traits own_group; // What group numbers are XORed with, so that the first one found is 0.
    nook_grid ids;         // The layout's ids, or their staged copy.
    const halo_plane *casts_ao;                  // On faces of every direction.
    const halo_plane *casts_on[NOOK_FACE_COUNT]; // The cells that darken each of our faces.
    extent exposed;                              // Of `rows_with_faces`.
    // For each slice from -1, the rows from -1 that are next to a face: at low x, anywhere, at high
    // x.
    uint64_t near_rows[3][34];
    uint32_t transposed; // A bit for each plane that has been, for the normals x and y.
    uint8_t
        faces_sharing_textures; // Mask of the faces on which two of the ids may have one texture.
    bool light_varies;          // There is a step in the light.
    uint32_t only_id;           // A packed chunk's one id other than air, or 0.
    bool texture_too_big;
    uint64_t reached[3]; // For each axis, a mask of the coordinates that the mesh reaches.
} nook_mesh_job;

static inline classify_scratch *classify_scratch_of(nook_mesh_job *job) {
    assert(job->phase == NOOK_PHASE_CLASSIFY);
    return &job->classify_scratch;
}

static inline mesh_scratch *mesh_scratch_of(nook_mesh_job *job) {
    assert(job->phase == NOOK_PHASE_MESH);
    return &job->mesh_scratch;
}

static inline light_scratch *light_scratch_of(const nook_mesh_job *job) {
    assert(job->phase == NOOK_PHASE_MESH && job->options.lighting);
    return job->light_scratch;
}

static inline shape_scratch *shape_scratch_of(const nook_mesh_job *job) {
    assert(job->phase == NOOK_PHASE_MESH && job->needs & NOOK_NEED_SHAPES);
    return job->shape_scratch;
}

// The number of pairs of channels that the job's light has.
static inline int light_pairs(const nook_mesh_job *job) {
    return job->needs & NOOK_NEED_LAMPS ? 2 : job->options.lighting != NOOK_LIGHTING_NONE;
}

// For each id, the light that its cube's faces have at least.
static inline const uint16_t *lamp_levels(const nook_mesh_job *job) {
    const nook_block_table *table = job->options.blocks;
    return job->needs & NOOK_NEED_LAMPS ? table->lamp : table->emission;
}

// The first two phases, for one instruction set.
typedef struct nook_mesh_kernel {
    nook_status (*classify)(nook_mesh_job *job);
    void (*mesh)(nook_mesh_job *job);
} nook_mesh_kernel;

NOOK_DECLARE_KERNELS(nook_mesh_kernel, nook_mesh_kernel);

// The last phase: fills in the mesh's `connected_sides`.
void nook_connect_sides(nook_mesh_job *job);

#endif
