/** Smooth surfaces: a chunk of a signed distance field in, indexed triangles with AO out.
 *
 *  Samples lie on integer points, and negative is inside. Only their ratios matter, so a field may
 *  have any scale. Neighbouring chunks meet exactly if their halos hold each other's samples. */
#ifndef NOOK_SURFACE_H
#define NOOK_SURFACE_H

#include <math.h>

#include "view.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum nook_sample_type {
    NOOK_SAMPLE_FLOAT,
    NOOK_SAMPLE_INT8, /**< Fixed point, with the point anywhere. */
    NOOK_SAMPLE_INT16
} nook_sample_type;

/** A view of a chunk's samples. It copies and owns nothing. Make one with nook_field_padded(), then
 *  change the fields that differ. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): initializers rely on the order.
typedef struct nook_field {
    const void *samples; /**< Sample (0,0,0). */
    nook_sample_type type;
    int size[3];           /**< 1..32: how far it is to the next chunk along x, y and z. */
    int halo;              /**< The array holds coordinates `-halo` to `size + halo - 1`. */
    ptrdiff_t stride[3];   /**< Bytes from a sample to the next. May be negative. */
    const void *materials; /**< That of sample (0,0,0), or NULL. They need a halo of only 1. */
    int material_bytes;    /**< 1 or 2. Materials are unsigned. */
    ptrdiff_t material_stride[3];
    /** Bit NOOK_NEIGHBOUR(dx, dy, dz) is set where that neighbour lies in a chunk of the next
     *  level, whose samples are twice as far apart. The mesh then welds with theirs. Chunks that
     *  touch, even at a corner, must be at most one level apart, and each size even and at least
     *  8. */
    uint32_t coarser;
    /** For that, this chunk's space as the next level has it: half the size, with sample (0,0,0)
     *  at the same point. NULL means nook_field_halved(), and so twice the halo. */
    const struct nook_field *coarse;
} nook_field;

/** Views (size + 2 * halo)^3 samples: a cube inside its halo; x fastest, then y, then z. */
nook_field nook_field_padded(const void *samples, nook_sample_type type, int size, int halo);

/** Gives a field from nook_field_padded() as many materials as samples, in the same order. */
nook_field nook_field_with_materials(nook_field field, const void *materials, int material_bytes);

/** Views every other sample: the same space at the next level, with half the size and halo. */
nook_field nook_field_halved(nook_field field);

/** Views the eighth of a field that lies over the chunk (x,y,z) of the level below. Only whether
 *  each number is odd matters. For both calls, the field's sizes must be even. */
nook_field nook_field_octant(nook_field field, int x, int y, int z);

typedef enum nook_surface_method {
    NOOK_SURFACE_NETS, /**< A vertex in each cell that the surface crosses. Even triangles. */
    NOOK_SURFACE_CUBES /**< Marching Cubes: a vertex on each edge that it crosses. A manifold. */
} nook_surface_method;

enum {
    NOOK_SURFACE_HALO = 5, /**< What the default options need. */
    NOOK_MAX_AO_RANGE = 16,
    NOOK_MIN_AO_CONES = 4,
    NOOK_MAX_AO_CONES = 32
};

typedef struct nook_surface_options {
    nook_surface_method method;
    bool no_ao;     /**< Leaves every vertex open. */
    float ao_range; /**< How far a blocker casts shade: 1..NOOK_MAX_AO_RANGE cells. 0 means 4. */
    int ao_cones;   /**< NOOK_MIN_AO_CONES..NOOK_MAX_AO_CONES. 0 means 8. */
} nook_surface_options;

/** The halo that a field needs for `options`, which may be NULL; or 0 if they are not valid. */
int nook_surface_halo(const nook_surface_options *options);

/** The error that nook_mesh_field() would give for a field or its options, short of reading the
 *  samples; or NOOK_OK. */
nook_status nook_field_check(const nook_field *field, const nook_surface_options *options);

/** The cones that measure AO, for running the compute shaders yourself. Lengths are in cells. */
typedef struct nook_cones {
    int count, steps;
    float lift;   /**< Cones start this far along the normal. */
    float step;   /**< Then they are sampled this often. */
    float spread; /**< The radius, over the height above the tangent plane. */
    float widest; /**< The most that it grows to. */
    float offsets[NOOK_MAX_AO_CONES][3]; /**< A cone points along the normal plus its own. */
} nook_cones;

/** Those of `options`, which may be NULL. All zero with `no_ao`, or if they are not valid. */
nook_cones nook_surface_cones(const nook_surface_options *options);

#define NOOK_SURFACE_UNIT 1024

/** 12 bytes, which a GPU reads as plain attributes. */
typedef struct nook_surface_vertex {
    /** (x + 1) * NOOK_SURFACE_UNIT, for x from -1 to 32 in the chunk. At a seam with a coarser
     *  chunk x may be as low as -2, and the number wraps round. */
    uint16_t position[3];
    uint16_t material; /**< That of the nearest inside sample, or 0 if the field has none. */
    int8_t normal[3];  /**< Points outwards, and is about 127 long. */
    uint8_t occlusion; /**< The share of light blocked: 0 is open, 255 is closed. */
} nook_surface_vertex;

/** A vertex's place in its chunk. It is exact, and so is its sum with an origin below 16,384. */
inline void nook_surface_position(nook_surface_vertex vertex, float position[3]) {
    for (int axis = 0; axis < 3; axis++)
        position[axis] =
            (float)((vertex.position[axis] + NOOK_SURFACE_UNIT) & 0xffff) / NOOK_SURFACE_UNIT - 2;
}

/** A vertex's normal, with length 1. */
inline void nook_surface_normal(nook_surface_vertex vertex, float normal[3]) {
    const int8_t *n = vertex.normal;
    const float scale = 1 / sqrtf((float)(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]));
    for (int axis = 0; axis < 3; axis++) normal[axis] = (float)n[axis] * scale;
}

/** The materials of a vertex's triangles besides its own, each XORed with its own: one of them
 *  twice if there is only one, and zeros if there is none. */
typedef struct nook_surface_blend {
    uint16_t others[2];
} nook_surface_blend;

typedef struct nook_surface_mesh {
    const nook_surface_vertex *vertices;
    size_t vertex_count;
    const uint32_t *indices; /**< Three a triangle, counter-clockwise seen from outside. */
    size_t triangle_count;
    const nook_surface_blend *blends; /**< One a vertex after nook_blend_materials(), or NULL. */
} nook_surface_mesh;

typedef struct nook_surfacer nook_surfacer;

typedef struct nook_surfacer_options {
    nook_allocator allocator;
    nook_simd simd;
} nook_surfacer_options;

/** Makes a surfacer, for one thread at a time. Returns NULL if memory runs out, the allocator is
 *  half set or the CPU lacks the instruction set. */
nook_surfacer *nook_surfacer_create(const nook_surfacer_options *options);

/** Frees a surfacer and all its results. NULL is ignored. */
void nook_surfacer_destroy(nook_surfacer *surfacer);

/** Meshes one chunk of a field. `surfacer` owns the arrays in `*mesh` until its next such call or
 *  its destruction, and allocates only for its first seams, or a longer AO range than any before.
 *  Threads may share a field, never a surfacer. Returns NOOK_ERROR_ARGUMENT for a NULL other than
 *  `options`; NOOK_ERROR_VALUE for a bad option or type; NOOK_ERROR_VIEW_SIZE or
 *  NOOK_ERROR_VIEW_STRIDE; NOOK_ERROR_HALO if the halo is thinner than nook_surface_halo();
 *  NOOK_ERROR_NOT_FINITE if a sample that the mesh depends on is NaN or infinite; or
 *  NOOK_ERROR_MEMORY. After an error `*mesh` is empty and `surfacer` still works. */
nook_status nook_mesh_field(nook_surfacer *surfacer, const nook_field *field,
                            const nook_surface_options *options, nook_surface_mesh *mesh);

/** Gives any mesh `blends`, with which a shader blends the textures that meet on a triangle. A
 *  vertex is copied where its triangles have different materials. `surfacer` owns the new arrays in
 *  `*mesh` until its next such call or its destruction.
 *  Returns NOOK_ERROR_ARGUMENT for a NULL, NOOK_ERROR_INDEX_RANGE, NOOK_ERROR_LIMIT past
 *  2^25 triangles or 2^27 vertices, or NOOK_ERROR_MEMORY. After an error `*mesh` is as it was. */
nook_status nook_blend_materials(nook_surfacer *surfacer, nook_surface_mesh *mesh);

#ifdef __cplusplus
}
#endif

#endif
