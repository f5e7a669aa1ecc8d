// A checked view, with its axes sorted by stride: axis 0 has the smallest. The kernels call these
// axes x, y and z, and map only their output back to the caller's axes.
//
// The chunk and its halo are cut into 27 parts, one for each chunk that they lie in.
#ifndef NOOK_BLOCK_LAYOUT_H
#define NOOK_BLOCK_LAYOUT_H

#include "packed.h"

enum { NOOK_CENTRE = NOOK_NEIGHBOUR(0, 0, 0), NOOK_OPEN_SKY = 0x0f };

// One value a cell, for the chunk and the 26 parts of its nearest halo, indexed by
// NOOK_NEIGHBOUR().
typedef struct nook_grid {
    const char *first[NOOK_NEIGHBOUR_COUNT]; // A part's lowest cell; NULL if it is all `fill`.
    uint8_t fill[NOOK_NEIGHBOUR_COUNT];
    ptrdiff_t stride[3];
    int bytes;
    bool one_array; // Each part carries on from the one before it.
} nook_grid;

typedef struct nook_layout {
    int axis[3]; // The caller's axis for each of ours.
    int size[3];
    const nook_packed_region *packed; // If set, `ids` is not.
    nook_grid ids;
    // Set only if asked for. If arrays have coloured light, it is only their `sun_red`.
    nook_grid light;
    // Set if some lamp light may not be white. Each has two channels, as in nook_packed_light. The
    // white parts have their plain light in the first, and nothing in the second.
    bool colored;
    nook_grid sun_red, green_blue;
    uint32_t white_parts;
    const char *colors;        // The view's, or NULL.
    ptrdiff_t color_stride[3]; // Along the caller's axes.
    uint32_t solid, unknown; // Masks of the parts that are missing in these ways. They read as air.
} nook_layout;

// The table that a call uses, given the one in its options. It may be NULL.
static inline const nook_block_table *blocks_of(const nook_view *view,
                                                const nook_block_table *option) {
    return option ? option : view->blocks;
}

static inline bool has_colored_light(const nook_view *view) {
    return view->packed ? view->packed->colored : view->colored_light;
}

// A mask of the parts of a snapshot that have lamp light which is not white.
static inline uint32_t colored_parts(const nook_packed_region *region) {
    uint32_t parts = 0;
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++)
        parts |= (uint32_t)(region->ids[part] && region->light[part].sun_red) << part;
    return parts;
}

// The checks of nook_layout_of() for a snapshot's view, which are quick.
nook_status nook_check_packed(const nook_view *view, int halo, bool with_light);

// Returns NOOK_ERROR_ARGUMENT, _VALUE, _VIEW_SIZE, _VIEW_STRIDE or _NO_LIGHT for a bad view, and
// NOOK_ERROR_HALO if it has less than `halo` cells of it.
nook_status nook_layout_of(const nook_view *view, int halo, bool with_light, nook_layout *layout);

// The same, with the caller's axes as they are.
nook_status nook_layout_unsorted(const nook_view *view, int halo, bool with_light,
                                 nook_layout *layout);

// Cells may be anywhere in the chunk or its halo.
int nook_layout_part(const nook_layout *layout, const int cell[3]);
uint32_t nook_layout_id(const nook_layout *layout, const int cell[3]);
uint8_t nook_layout_light(const nook_layout *layout, const int cell[3]);
uint16_t nook_layout_colored_light(const nook_layout *layout, const int cell[3]); // As in a view.

// A light byte from coloured light, with the highest channel as its emissive light.
static inline uint8_t whitened(uint32_t colored) {
    const uint32_t red = colored & 0xf0, green = colored >> 4 & 0xf0, blue = colored >> 8 & 0xf0;
    const uint32_t most = red > green ? red : green;
    return (uint8_t)((colored & 15) | (most > blue ? most : blue));
}

// The cells that a part covers along an axis, from `begin` up to `end`.
typedef struct nook_span {
    int begin, end;
} nook_span;

// `side` is -1, 0 or 1.
static inline nook_span span_of_side(int side, int size, int halo) {
    return side < 0 ? (nook_span){-halo, 0}
           : side   ? (nook_span){size, size + halo}
                    : (nook_span){0, size};
}

static inline int side_of_cell(int cell, int size) { return cell < 0 ? -1 : cell >= size; }

static inline int side_of_part(int part, int axis) {
    return (axis == 0 ? part : axis == 1 ? part / 3 : part / 9) % 3 - 1;
}

static inline nook_span span_with_halo(const nook_layout *layout, int part, int axis, int halo) {
    return span_of_side(side_of_part(part, axis), layout->size[axis], halo);
}

// As far as the nearest halo.
static inline nook_span span_of_part(const nook_layout *layout, int part, int axis) {
    return span_with_halo(layout, part, axis, 1);
}

// The caller's number for one of our faces.
static inline int callers_face(const nook_layout *layout, int face) {
    return 2 * layout->axis[face / 2] + face % 2;
}

static inline uint32_t read_cell(const char *cell, int bytes) {
    if (bytes == 1) return *(const uint8_t *)cell;
    return bytes == 2 ? *(const uint16_t *)cell : *(const uint32_t *)cell;
}

#endif
