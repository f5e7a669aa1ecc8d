/** Views: how the mesher finds a chunk's cells in memory. A view copies and owns nothing.
 *
 *  The mesher also reads the halo, the shell of cells around the chunk, which hides and shades
 *  faces but has none of its own. It is one cell thick, or more for kernel AO. It lies in the
 *  chunk's array, or in the neighbours' arrays. */
#ifndef NOOK_VIEW_H
#define NOOK_VIEW_H

#include "block.h"

#ifdef __cplusplus
extern "C" {
#endif

/** What stands in for a neighbour that has no ids. */
typedef enum nook_missing {
    NOOK_MISSING_AIR,    /**< Open sky: faces against it show, in full sun. */
    NOOK_MISSING_SOLID,  /**< Hides the faces against it, and casts AO. */
    NOOK_MISSING_UNKNOWN /**< Hides the faces against it, and changes no shade. */
} nook_missing;

/** A chunk next to the viewed one, with the same size, id width and strides. */
typedef struct nook_neighbour {
    const void *ids;      /**< Its own cell (0,0,0), or NULL if it is missing. */
    const uint8_t *light; /**< The same for its light. Needed only to mesh with light. */
    nook_missing missing; /**< Used if `ids` is NULL. */
} nook_neighbour;

/** The most cells of halo that any AO mode reads. */
enum { NOOK_MAX_HALO = 3 };

/** The 3x3x3 chunks centred on a chunk. */
enum { NOOK_NEIGHBOUR_COUNT = 27 };

/** Where the chunk at offset (dx,dy,dz), each -1..1, goes in an array of neighbours. */
#define NOOK_NEIGHBOUR(dx, dy, dz) (13 + (dx) + 3 * (dy) + 9 * (dz))

/** The same, for bindings. */
int nook_neighbour_index(int dx, int dy, int dz);

/** The top of a translucent cube, such as water, that lies below the top of its cell. Coarse chunks
 *  have these, so that water keeps its true height (downsample.h). */
typedef struct nook_drop {
    uint16_t cell; /**< `x + 32 * y + 1024 * z`. */
    uint8_t depth; /**< 1..255, in 256ths of the cell. */
} nook_drop;

/** A chunk's drops, with their cells in rising order. */
typedef struct nook_drops {
    const nook_drop *items;
    size_t count;
} nook_drops;

/** Make one with a function below, then change the fields that differ. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): new fields go last.
typedef struct nook_view {
    const void *ids;     /**< The id of cell (0,0,0). */
    int id_bytes;        /**< 1, 2 or 4. Ids are unsigned and below 65,536. */
    int size[3];         /**< Cells along x, y and z, each 1..32. */
    ptrdiff_t stride[3]; /**< Bytes from a cell to the next along x, y and z. May be negative. */
    int halo;            /**< Cells of halo that the array holds on each side, 0..32. */
    /** If that is 0: NOOK_NEIGHBOUR_COUNT entries, whose middle one is ignored. NULL is all air. */
    const nook_neighbour *neighbours;
    /** The light of cell (0,0,0), emissive in the upper nibble and sun in the lower; or NULL. */
    const uint8_t *light;
    ptrdiff_t light_stride[3]; /**< As `stride`, for `light`. */
    /** Each cell's `light`, in the neighbours too, is a uint16_t: from its lowest nibble up, the
     *  levels of sun and of red, green and blue lamp light. */
    bool colored_light;
    /** The colour of cell (0,0,0), as the bytes R, G, B and A in memory; or NULL. It needs no halo,
     *  and the colour of a cell with no visible face is never read. */
    const uint32_t *colors;
    /** In bytes: a multiple of 4, up to 2^26 either way. 0 repeats a colour along an axis. */
    ptrdiff_t color_stride[3];
    /** What the ids are, unless an option names another table. A snapshot's is its world's. */
    const nook_block_table *blocks;
    /** Private: a snapshot's cells. With them, changing any field but `blocks` and the colours is
     *  refused with NOOK_ERROR_VALUE. */
    const struct nook_packed_region *packed;
    nook_drops drops; /**< Those of a coarse chunk. A snapshot's view has its chunk's. */
} nook_view;

/** Views 34 * 34 * 34 ids: a 32^3 chunk inside its halo; x fastest, then y, then z. */
nook_view nook_view_padded_u16(const uint16_t *ids);

/** Views (size + 2 * halo)^3 ids: a cube of `size` cells inside its halo; x fastest, then y, then
 *  z. `light` is NULL, or as many bytes in the same order. */
nook_view nook_view_padded(const void *ids, const uint8_t *light, int id_bytes, int size, int halo);

/** Views size^3 ids, x fastest, then y, then z, whose halo comes from `neighbours`.
 *  `light` is NULL, or as many bytes in the same order. */
nook_view nook_view_dense(const void *ids, const uint8_t *light, int id_bytes, int size,
                          const nook_neighbour *neighbours);

/** A view made by a function above, with `light` as its coloured light in place of any bytes. That
 *  must have the same order and halo as its ids, with no gaps. */
nook_view nook_view_with_colored_light(nook_view view, const uint16_t *light);

/** Copies any view's chunk, with `halo` cells around it, into arrays of `size + 2 * halo` cells
 *  along each axis; x fastest, then y, then z. `light` may be NULL; of coloured
 *  lamp light it gets the highest channel. Missing neighbours read as air
 *  in full sun; unless `missing` is NULL, its NOOK_NEIGHBOUR_COUNT entries get what stands in for
 *  each, with NOOK_MISSING_AIR for those that are there.
 *  Returns NOOK_ERROR_VALUE unless `halo` is 0..32, or nook_mesh_chunk()'s errors for a bad view or
 *  id. The arrays may then be partly written. */
nook_status nook_view_read(const nook_view *view, int halo, uint16_t *ids, uint8_t *light,
                           nook_missing *missing);

#ifdef __cplusplus
}
#endif

#endif
