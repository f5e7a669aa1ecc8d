// The downsampler's vector kernels. They turn one child into one octant, a step at a time.
#ifndef NOOK_LOD_KERNEL_H
#define NOOK_LOD_KERNEL_H

#include "../base/cpu.h"
#include "../base/vec.h"
#include "../block/packed.h"
#include "kinds.h"

enum {
    NOOK_OCTANT_ROWS = 16 * 16,
    NOOK_MAX_SORTED_PLANES = 8, // The most that sort() takes.
    NOOK_BORDERED_PITCH = 48,
};

// A bit for each of an octant's cells: bit x of row 16 * z + y.
typedef struct nook_octant_plane {
    uint16_t rows[NOOK_OCTANT_ROWS];
} nook_octant_plane;

// A plane with a border of rows, so that a cell's neighbours along y and z are plain loads.
typedef struct nook_bordered_plane {
    uint32_t rows[35 * NOOK_BORDERED_PITCH];
} nook_bordered_plane;

static inline int bordered_row(int y, int z) { return NOOK_BORDERED_PITCH * (z + 1) + 16 + y; }

// A child's cells by kind.
typedef struct nook_kind_planes {
    nook_bordered_plane solid;   // Its border is set, so that nothing is thin for want of a halo.
    nook_bordered_plane filled;  // Solid or leaves. Its border is set, except above.
    nook_bordered_plane water;   // Flowing too. Its border is clear.
    nook_bordered_plane lowered; // Water whose surface lies below the top of its cell.
} nook_kind_planes;

// The palette's entries of each kind but solid.
typedef struct nook_kind_lists {
    uint8_t entries[NOOK_KIND_SOLID][1 << NOOK_MAX_SORTED_PLANES];
    int counts[NOOK_KIND_SOLID];
} nook_kind_lists;

// An octant's cells, as indices into the palette of the chunk that they came from.
typedef struct nook_octant {
    nook_octant_plane indices[NOOK_MAX_PLANES];
    nook_octant_plane present; // The others are air, whatever their index.
    nook_octant_plane lowered;
} nook_octant;

// Gives the coarse chunk's entry for one of a child's, of which `cells` are about to be added.
typedef uint32_t nook_enter(void *context, uint32_t entry, uint32_t cells);

typedef struct nook_lod_kernels {
    // Fills the planes, in which `lowered` gets just the flowing cells.
    void (*sort)(const nook_packed_ids *ids, const nook_kind_lists *lists, nook_kind_planes *kinds);
    // Picks the child cell, if any, that stands for each coarse one. Meanwhile it fetches the
    // child's `light`, if that is not NULL, into the cache.
    void (*pick)(const nook_packed_ids *ids, const nook_kind_planes *kinds, const uint8_t *light,
                 nook_octant *octant);
    // Adds the cells that are present to `planes`, which start clear, under their new entries.
    void (*renumber)(const nook_octant *octant, int plane_count, nook_enter *enter, void *context,
                     nook_octant_plane *planes);
    // From 32^3 bytes of light to 16^3, in an array of 32^3.
    void (*halve_light)(const uint8_t *light, uint8_t *corner);
} nook_lod_kernels;

NOOK_DECLARE_KERNELS(nook_lod_kernels, nook_lod_kernels);

#endif
