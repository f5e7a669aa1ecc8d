/** The mesher: a view of a chunk in, quads with baked AO out. quad.h reads them. */
#ifndef NOOK_MESH_H
#define NOOK_MESH_H

#include "block.h"
#include "quad.h"
#include "shading.h"
#include "view.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nook_mesher nook_mesher;

typedef struct nook_mesher_options {
    nook_allocator allocator;
    nook_simd simd;
} nook_mesher_options;

typedef enum nook_format {
    NOOK_FORMAT_VERTICES, /**< Four 32-bit vertices a quad, with textures up to 511. */
    NOOK_FORMAT_RECORDS   /**< One 64-bit record a quad, with textures up to 65,535. */
} nook_format;

/** How AO is measured, and where it and the light are put. Shade at the vertices splits quads;
 *  in the other places it does not. */
typedef enum nook_ao {
    NOOK_AO_VERTEX, /**< Four levels, in the vertices or records. */
    NOOK_AO_NONE,
    NOOK_AO_ATLAS,         /**< The same four levels, in `nook_mesh.atlas`. */
    NOOK_AO_SHADER,        /**< For records; the fragment shader reads `nook_mesh.volume`. */
    NOOK_AO_KERNEL3,       /**< Soft, over 3^3 cells, in `nook_mesh.soft_ao`. Halo: 2 cells. */
    NOOK_AO_KERNEL5,       /**< Softer, over 5^3 cells. Halo: 3 cells. */
    NOOK_AO_KERNEL3_ATLAS, /**< The same two, in `nook_mesh.atlas`. */
    NOOK_AO_KERNEL5_ATLAS,
    NOOK_AO_COUNT
} nook_ao;

/** The cells of halo that a mode reads: what a view, or a world's `halo` option, must have. */
int nook_ao_halo(nook_ao ao);

typedef enum nook_merge {
    NOOK_MERGE_SORTABLE, /**< All but translucent faces, which stay whole so that they sort. */
    NOOK_MERGE_ALL,
    NOOK_MERGE_NONE
} nook_merge;

typedef enum nook_lighting {
    NOOK_LIGHTING_NONE,
    NOOK_LIGHTING_SMOOTH, /**< A vertex averages the cells that it sees. */
    NOOK_LIGHTING_FLAT    /**< A face takes the light of the cell in front of it. */
} nook_lighting;

/** The caller's memory. It is only written, so it may be mapped from a GPU. */
typedef struct nook_buffer {
    void *data;
    size_t size; /**< In bytes. */
} nook_buffer;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): new fields go last.
typedef struct nook_mesh_options {
    const nook_block_table *blocks; /**< NULL: the view's, if it has one. */
    nook_format format;
    nook_ao ao;
    nook_merge merge;
    nook_lighting lighting;
    bool find_connected_sides; /**< Fill in `nook_mesh.connected_sides`. */
    /** Where the vertices or records go, aligned for them. Without `data`, in the mesher. */
    nook_buffer output;
    nook_buffer light_output; /**< The same for `nook_mesh.light`. */
    int atlas_width;          /**< In texels, 33..16384. 0 means 256. */
    int atlas_height;         /**< The most that it may have, up to 16384. 0 means 4096. */
    nook_buffer shape_output; /**< As `output`, for `nook_mesh.shapes`. */
    /** Mask of the sides to make `nook_mesh.seams` for. With levels of detail: NOOK_ALL_SIDES. */
    uint8_t seam_sides;
    /** Takes coloured lamp light as white, at its highest channel. An atlas or a volume has no room
     *  for colour, so those modes refuse a view with coloured light unless this is set. */
    bool white_lamps;
} nook_mesh_options;

/** A run of a mesh's quads. */
typedef struct nook_range {
    uint32_t first, count;
} nook_range;

/** A block for the engine to draw. */
typedef struct nook_model {
    uint8_t x, y, z;
    uint8_t exposed_sides; /**< Mask of the sides that no neighbour hides. */
    uint16_t id;
} nook_model;

/** The quads of cubes are ordered by layer, then by face, and any seams come last. Those of other
 *  shapes are kept apart. */
typedef struct nook_mesh {
    const uint32_t *vertices; /**< Four a quad, or NULL if the format is records. */
    const uint64_t *records;  /**< One a quad, or NULL if the format is vertices. */
    /** Four a quad, in the order of its vertices or its record's corners. NULL without lighting,
     *  or if an atlas or volume holds the light. */
    const nook_vertex_light *light;
    /** In the same order, from 0 (open) to 255 (occlusion 3); NULL unless a kernel's AO is put at
     *  the vertices. */
    const uint8_t *soft_ao;
    /** In the same order: the colour of the lamp light, whose highest channel is in `light`. NULL
     *  for a snapshot that only white light reaches, and for a view without coloured light. */
    const nook_lamp_light *lamps;
    const uint32_t *colors; /**< One a quad, if the view has them. */
    nook_atlas atlas;   /**< All zero unless the AO mode has one. It then holds the light too. */
    nook_volume volume; /**< The same for NOOK_AO_SHADER. */
    size_t quad_count;
    nook_range layers[NOOK_LAYER_COUNT];
    nook_range faces[NOOK_LAYER_COUNT][NOOK_FACE_COUNT];
    const nook_model *models;
    size_t model_count;
    /** The quads of boxes, crosses, free-form blocks and flowing fluids, by layer. They have their
     *  shade with them in every AO mode. */
    const nook_shape_quad *shapes;
    size_t shape_count;
    const nook_lamp_light *shape_lamps; /**< As `lamps` and `colors`, for those. */
    const uint32_t *shape_colors;
    nook_range shape_layers[NOOK_LAYER_COUNT];
    const nook_template *templates; /**< The block table's, so it must outlive the mesh. */
    /** The smallest box around the cubes' quads, and the cells of the shapes' quads and of the
     *  models; all zero if there are none. */
    uint8_t min[3], max[3];
    /** For each side of the chunk, the mask of the sides seen from it past opaque cubes
     *  and sides that hide. Zero unless asked for. */
    uint8_t connected_sides[NOOK_FACE_COUNT];
    bool shapes_lit; /**< It has shapes, and they were meshed with lighting. */
    /** The sizes that `output`, `light_output` and `shape_output` need. */
    size_t output_size, light_output_size, shape_output_size;
    /** For each side, opaque quads that close it where the halo hides it. Draw them while the chunk
     *  across that side is of another level of detail. `quad_count` has them; `layers` does not. */
    nook_range seams[NOOK_FACE_COUNT];
    /** One a quad, or NULL if all are 0: by how many 256ths of a cell the view's `drops` lower its
     *  highest corners. Only translucent quads have any. */
    const uint8_t *drops;
} nook_mesh;

/** Makes a mesher, for one thread at a time. Returns NULL if memory runs out, the allocator is
 *  half set, or nook_simd_supported() is false for `options->simd`. */
nook_mesher *nook_mesher_create(const nook_mesher_options *options);

/** Frees a mesher and the arrays of its last mesh. NULL is ignored. */
void nook_mesher_destroy(nook_mesher *mesher);

/** Meshes one chunk with baked AO. `mesher` owns the arrays in `*mesh`, other than the caller's
 *  buffers, until its next call or its destruction. Threads may share a view, never a mesher.
 *  Only the first call with given options allocates, the first with colour, and one with more shape
 *  quads than 65,536 and than any before.
 *
 *  Returns NOOK_ERROR_ARGUMENT for a NULL other than `options`; NOOK_ERROR_VALUE for a bad option;
 *  NOOK_ERROR_VIEW_SIZE, NOOK_ERROR_VIEW_STRIDE, NOOK_ERROR_HALO or NOOK_ERROR_NO_LIGHT for a bad
 *  view; NOOK_ERROR_BLOCK_ID for a 32-bit id above 65,535;
 *  NOOK_ERROR_TEXTURE_RANGE if a face's texture does not fit the format; NOOK_ERROR_BUFFER_SIZE;
 *  NOOK_ERROR_ATLAS_SIZE; NOOK_ERROR_NO_COLOR; or NOOK_ERROR_MEMORY.
 *
 *  After an error `mesher` still works and `*mesh` is empty, except that the two errors of size
 *  leave what is needed in the mesh's three sizes and `atlas.height`.
 *  The caller's buffers may be partly written. */
nook_status nook_mesh_chunk(nook_mesher *mesher, const nook_view *view,
                            const nook_mesh_options *options, nook_mesh *mesh);

#ifndef NOOK_NO_SHORT_NAMES
static inline nook_status mesh_chunk(nook_mesher *mesher, const nook_view *view,
                                     const nook_mesh_options *options, nook_mesh *mesh) {
    return nook_mesh_chunk(mesher, view, options, mesh);
}
#endif

/** Copies a mesh and all its arrays into one block, which outlives the mesher's next call and may
 *  be handed to another thread. `allocator` may be NULL for malloc. Returns NOOK_ERROR_ARGUMENT for
 *  any other NULL or a half-set allocator, or NOOK_ERROR_MEMORY. After an error
 *  `*copy` is NULL. */
nook_status nook_mesh_copy(const nook_mesh *mesh, const nook_allocator *allocator,
                           nook_mesh **copy);

/** Frees what nook_mesh_copy() made, on any thread. NULL is ignored. */
void nook_mesh_destroy(nook_mesh *copy);

/** Shape quad `number` of a mesh, which must have it, with everything worked out. */
nook_shape_corners nook_shape_unpack(const nook_mesh *mesh, size_t number);

/** Added to the indices of shape quads, to tell them from those of cubes. */
enum { NOOK_SHAPE_INDEX = 1 << 30 };

/** Writes six indices for each translucent quad, of cubes and shapes together, back to front for a
 *  camera at `camera`, in the chunk's coordinates. The order holds until the camera enters another
 *  cell. It is exact from cell to cell; merged quads, and quads within one cell, go by their
 *  centres. It reads only the translucent ranges, their quads and the templates, on any thread.
 *  Returns NOOK_ERROR_ARGUMENT for a NULL, or NOOK_ERROR_VALUE if the camera has a NaN. */
nook_status nook_sort_translucent(const nook_mesh *mesh, const float camera[3], uint32_t *indices);

#ifdef __cplusplus
}
#endif

#endif
