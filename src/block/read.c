// Copies a view's cells, from any layout, into plain arrays.
#include <string.h>

#include "layout.h"

// A box of cells in a layout's axes, and where it goes in the arrays.
typedef struct copied_box {
    int part; // Whose first cell it counts from.
    int begin[3], count[3];
    ptrdiff_t first, step[3]; // In the arrays' cells.
} copied_box;

// The cells to copy. All strides are 0 if they share one value.
typedef struct cell_source {
    const char *first;
    ptrdiff_t stride[3];
    int bytes;
} cell_source;

// One of the 27 parts; or with `whole`, the middle one with all its halo.
static copied_box box_of(const nook_layout *layout, int halo, int part, bool whole) {
    ptrdiff_t sides[3];
    for (int axis = 0; axis < 3; axis++) sides[layout->axis[axis]] = layout->size[axis] + 2 * halo;
    const ptrdiff_t steps[3] = {1, sides[0], sides[0] * sides[1]};
    copied_box box = {.part = part};
    for (int axis = 0; axis < 3; axis++) {
        const nook_span span = whole ? (nook_span){-halo, layout->size[axis] + halo}
                                     : deep_span(layout, part, axis, halo);
        box.begin[axis] = span.begin;
        box.count[axis] = span.end - span.begin;
        box.step[axis] = steps[layout->axis[axis]];
        box.first += (box.begin[axis] + halo) * box.step[axis];
    }
    return box;
}

static cell_source source_of(const nook_layout *layout, const nook_grid *grid,
                             const copied_box *box) {
    if (!grid->first[box->part])
        return (cell_source){.first = (const char *)&grid->fill[box->part], .bytes = 1};
    cell_source from = {.first = grid->first[box->part], .bytes = grid->bytes};
    for (int axis = 0; axis < 3; axis++) {
        from.stride[axis] = grid->stride[axis];
        from.first +=
            (box->begin[axis] - span_of_part(layout, box->part, axis).begin) * grid->stride[axis];
    }
    return from;
}

// Returns the bits of all the values together.
static inline uint32_t copy_line(const char *from, ptrdiff_t stride, int from_bytes, char *to,
                                 ptrdiff_t step, int bytes, int count) {
    uint32_t all = 0;
    for (int i = 0; i < count; i++) {
        const uint32_t value = read_cell(from + i * stride, from_bytes);
        all |= value;
        if (bytes == 1)
            ((uint8_t *)to)[i * step] = (uint8_t)value;
        else
            ((uint16_t *)to)[i * step] = (uint16_t)value;
    }
    return all;
}

// Copies a box into `cells`, which are `bytes` wide. Returns false if a value is over 16 bits.
static inline bool copy_box(cell_source from, const copied_box *box, void *cells, int bytes) {
    enum { SHORT_LINE = 8 }; // Across lines that are shorter, it is cheaper to go by columns.
    const int along = box->count[0] < SHORT_LINE, across = !along, count = box->count[along];
    const bool dense = box->step[along] == 1;
    uint32_t all = 0;
    for (int z = 0; z < box->count[2]; z++)
        for (int i = 0; i < box->count[across]; i++) {
            const char *line = from.first + z * from.stride[2] + i * from.stride[across];
            char *to =
                (char *)cells + (box->first + z * box->step[2] + i * box->step[across]) * bytes;
            if (dense && from.bytes == bytes && from.stride[along] == bytes)
                memcpy(to, line, (size_t)count * (size_t)bytes);
            else if (dense && from.bytes == 1 && !from.stride[along] && (bytes == 1 || !*line))
                memset(to, *line, (size_t)count * (size_t)bytes);
            else
                all |= copy_line(line, from.stride[along], from.bytes, to, box->step[along], bytes,
                                 count);
        }
    return all <= UINT16_MAX;
}

static void unpack_box(const nook_packed_region *region, copied_box box, uint16_t *cells) {
    const nook_packed_ids *ids = region->ids[box.part];
    const int x = box.begin[0] & 31, y = box.begin[1] & 31, depth = box.count[2];
    const bool mixed = ids && ids->plane_count;
    uint16_t slab[NOOK_PLANE_WORDS];
    const cell_source from = {(const char *)&slab[32 * y + x], {2, 2 * 32, 0}, 2};
    for (int i = 0; !mixed && i < NOOK_PLANE_WORDS; i++) slab[i] = ids ? ids->palette[0] : 0;
    box.count[2] = 1;
    for (int z = 0; z < depth; z++, box.first += box.step[2]) {
        const int at_z = (box.begin[2] + z) & 31;
        if (mixed && box.count[0] * box.count[1] >= 32) {
            region->unpack_ids(ids, at_z, slab);
        } else if (mixed) { // An edge's few cells are quicker to pick out.
            for (int at_y = y; at_y < y + box.count[1]; at_y++)
                for (int at_x = x; at_x < x + box.count[0]; at_x++)
                    slab[32 * at_y + at_x] = packed_id(ids, at_x, at_y, at_z);
        }
        copy_box(from, &box, cells, 2);
    }
}

static void list_missing(const nook_layout *layout, nook_missing missing[NOOK_NEIGHBOUR_COUNT]) {
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++) {
        int side[3];
        for (int axis = 0; axis < 3; axis++) side[layout->axis[axis]] = side_of_part(part, axis);
        missing[NOOK_NEIGHBOUR(side[0], side[1], side[2])] =
            layout->solid >> part & 1     ? NOOK_MISSING_SOLID
            : layout->unknown >> part & 1 ? NOOK_MISSING_UNKNOWN
                                          : NOOK_MISSING_AIR;
    }
}

nook_status nook_view_read(const nook_view *view, int halo, uint16_t *ids, uint8_t *light,
                           nook_missing *missing) {
    if (!view || !ids) return NOOK_ERROR_ARGUMENT;
    if (halo < 0 || halo > NOOK_CHUNK_SIZE) return NOOK_ERROR_VALUE;
    nook_layout layout;
    const nook_status status = nook_layout_of(view, halo, light != NULL, &layout);
    if (status != NOOK_OK) return status;
    if (missing) list_missing(&layout, missing);

    const bool whole = !halo || (!layout.packed && layout.ids.one_array);
    bool fits = true;
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++) {
        if (whole && part != NOOK_CENTRE) continue;
        const copied_box box = box_of(&layout, halo, part, whole);
        if (layout.packed)
            unpack_box(layout.packed, box, ids);
        else
            fits &= copy_box(source_of(&layout, &layout.ids, &box), &box, ids, 2);
        if (light) copy_box(source_of(&layout, &layout.light, &box), &box, light, 1);
    }
    return fits ? NOOK_OK : NOOK_ERROR_BLOCK_ID;
}
