/** Plain float triangles from a chunk's quads: for physics, for export, and for engines that
 *  cannot read packed vertices. */
#ifndef NOOK_TRIANGLES_H
#define NOOK_TRIANGLES_H

#include "mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nook_triangulator nook_triangulator;

typedef struct nook_triangulator_options {
    nook_allocator allocator;
} nook_triangulator_options;

/** Bits that ask for the arrays of the same names in nook_triangles. */
typedef enum nook_attribute {
    NOOK_POSITIONS = 1,
    NOOK_NORMALS = 2,
    NOOK_UVS = 4,
    NOOK_COLORS = 8,
    NOOK_LINEAR_COLORS = 16,
    NOOK_TEXTURE_IDS = 32,
    NOOK_ATLAS_UVS = 64 /**< Only for a mesh with an atlas. */
} nook_attribute;

/** How the faces with one texture id look. */
typedef struct nook_paint {
    uint8_t color[4];  /**< sRGB, and alpha. */
    uint16_t material; /**< Faces of different materials go in different parts. */
    float uv[2];       /**< Its place in a palette texture, for `palette_uvs`. */
} nook_paint;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): new fields go last.
typedef struct nook_triangle_options {
    /** A mask of nook_attribute. 0: positions, normals, UVs, colours and any atlas UVs. */
    unsigned attributes;
    /** A vertex lies at `(origin + its place in the chunk) * scale`. A scale of 0 means 1. */
    float origin[3], scale;
    int chunk_size[3]; /**< How far apart `neighbours` are. 0 means 32. */

    /** UVs come from the palette. Otherwise a shape has its own, and a cube's repeat once a
     *  cell, with v growing downwards. */
    bool palette_uvs;
    /** Gives 16-bit indices, in as many parts as that takes. */
    bool short_indices;
    /** Gives two triangles a quad, the fewest possible. Otherwise a cube's edge is split wherever
     *  a quad ends at a cell corner on it, which closes the pinholes that T-junctions leave. */
    bool keep_t_junctions;
    /** To split edges for the corners in other chunks too: NOOK_NEIGHBOUR_COUNT meshes, each
     *  NULL if there is none. The middle one is ignored. */
    const nook_mesh *const *neighbours;

    /** Indexed by texture id. NULL: everything is white, and of material 0. */
    const nook_paint *palette;
    size_t palette_size;
    const nook_brightness *brightness; /**< NULL: the default preset. */
    /** For a mesh with light, as nook_light_brightness() takes it. NULL: overhead. */
    const float *sun_altitude;
    /** Its level of detail, 0..24: a place in the chunk counts 2^level times, and so do UVs that
     *  are not the palette's. `neighbours` are of the same level. */
    int level;
} nook_triangle_options;

/** Indexed triangles, counter-clockwise seen from outside. Arrays not asked for are NULL. */
typedef struct nook_triangles {
    const float *positions; /**< x, y, z. */
    const float *normals;   /**< x, y, z. */
    const float *uvs;       /**< u, v. */
    const float *atlas_uvs; /**< u, v in `nook_mesh.atlas`. */
    /** RGBA in sRGB: the palette's times the cell's, with the AO and light that no atlas has. */
    const uint8_t *colors;
    const uint16_t *linear_colors; /**< The same, linear and of 16 bits, as glTF takes them. */
    const uint16_t *texture_ids;
    size_t vertex_count;
    const uint32_t *indices;       /**< Three a triangle, or NULL if they are short. */
    const uint16_t *short_indices; /**< Three a triangle, or NULL. */
    size_t triangle_count;
    nook_layer layer;
    uint16_t material;
    uint8_t seam_side; /**< `1 << face` for a part of that side's seam; otherwise 0. */
} nook_triangles;

/** Parts are ordered by layer, then by material; those of seams follow, by side. None is empty. */
typedef struct nook_triangle_mesh {
    const nook_triangles *parts;
    size_t part_count;
} nook_triangle_mesh;

/** Makes a triangulator, for one thread at a time. Returns NULL if memory runs out or the
 *  allocator is half set. */
nook_triangulator *nook_triangulator_create(const nook_triangulator_options *options);

/** Frees a triangulator and the arrays of its last result. NULL is ignored. */
void nook_triangulator_destroy(nook_triangulator *triangulator);

/** Turns a mesh of either format, with its shapes and fluids, into triangles. A two-sided quad
 *  gives a set for each side. `triangulator` owns the arrays in `*triangles`
 *  until its next call or its destruction, and allocates only for a larger job than any before.
 *  Returns NOOK_ERROR_ARGUMENT for a NULL other than `options`; NOOK_ERROR_MEMORY; or
 *  NOOK_ERROR_VALUE for a bad option, a texture id outside the palette, or colours that would lose
 *  the mesh's shade: with NOOK_AO_SHADER, or with an atlas but no atlas UVs. After an error
 *  `*triangles` is empty and `triangulator` still works. */
nook_status nook_triangulate(nook_triangulator *triangulator, const nook_mesh *mesh,
                             const nook_triangle_options *options, nook_triangle_mesh *triangles);

#ifdef __cplusplus
}
#endif

#endif
