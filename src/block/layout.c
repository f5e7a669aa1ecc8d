#include "layout.h"

#include <string.h>

// Any offset within a view then fits a ptrdiff_t.
#define NOOK_MAX_STRIDE (PTRDIFF_MAX / 512)

static ptrdiff_t magnitude(ptrdiff_t stride) { return stride < 0 ? -stride : stride; }

// Sorts the axes by stride, and checks that no two cells share a byte. An axis with one cell has
// no stride to speak of, and goes last.
static bool order_axes(const nook_view *view, const ptrdiff_t stride[3], int bytes, int axis[3]) {
    ptrdiff_t steps[3], key[3];
    for (int i = 0; i < 3; i++) {
        if (stride[i] < -NOOK_MAX_STRIDE || stride[i] > NOOK_MAX_STRIDE) return false;
        if (stride[i] & (bytes - 1)) return false;
        steps[i] = view->size[i] + 2 * view->halo - 1;
        key[i] = steps[i] ? magnitude(stride[i]) : PTRDIFF_MAX;
        int place = i;
        for (; place > 0 && key[axis[place - 1]] > key[i]; place--) axis[place] = axis[place - 1];
        axis[place] = i;
    }
    ptrdiff_t reach = bytes;
    for (int i = 0; i < 3 && steps[axis[i]]; i++) {
        if (key[axis[i]] < reach) return false;
        reach += key[axis[i]] * steps[axis[i]];
    }
    return true;
}

// Moves each part's pointer from cell (0,0,0) of its array to its own first cell.
static void find_first_cells(nook_grid *grid, const int size[3], bool padded) {
    ptrdiff_t offset[3][3];
    grid->one_array = padded;
    for (int axis = 0; axis < 3; axis++) {
        offset[axis][0] = grid->stride[axis] * (padded ? -1 : size[axis] - 1);
        offset[axis][1] = 0;
        offset[axis][2] = padded ? grid->stride[axis] * size[axis] : 0;
    }
    const char **first = grid->first;
    for (int z = 0; z < 3; z++)
        for (int y = 0; y < 3; y++)
            for (int x = 0; x < 3; x++, first++)
                if (*first) *first += offset[0][x] + offset[1][y] + offset[2][z];
}

static void mark_missing(nook_layout *layout, int part, nook_missing missing) {
    layout->solid |= (uint32_t)(missing == NOOK_MISSING_SOLID) << part;
    layout->unknown |= (uint32_t)(missing == NOOK_MISSING_UNKNOWN) << part;
}

static bool colors_are_valid(const nook_view *view) {
    enum { MOST = 1 << 26 }; // So that any cell is a 32-bit number of colours from the first.
    bool valid = (uintptr_t)view->colors % 4 == 0;
    for (int axis = 0; axis < 3 && view->colors; axis++) {
        const ptrdiff_t stride = view->color_stride[axis];
        valid &= stride >= -MOST && stride <= MOST && stride % 4 == 0;
    }
    return valid;
}

nook_status nook_check_packed(const nook_view *view, int halo, bool with_light) {
    bool changed = view->ids || view->id_bytes || view->halo || view->neighbours || view->light ||
                   view->colored_light;
    for (int axis = 0; axis < 3; axis++)
        changed |=
            view->size[axis] != NOOK_CHUNK_SIZE || view->stride[axis] || view->light_stride[axis];
    if (changed) return NOOK_ERROR_VALUE;
    if (!colors_are_valid(view)) return NOOK_ERROR_VIEW_STRIDE;
    if (view->packed->halo < halo) return NOOK_ERROR_HALO;
    return with_light && !view->packed->lit ? NOOK_ERROR_NO_LIGHT : NOOK_OK;
}

static void lay_out_packed_colors(const nook_packed_region *region, nook_layout *layout) {
    const uint32_t colored = colored_parts(region);
    layout->colored = colored;
    layout->white_parts = colored ^ ((1u << NOOK_NEIGHBOUR_COUNT) - 1);
    if (!layout->colored) return;
    layout->sun_red = layout->green_blue = layout->light;
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++) {
        const bool white = layout->white_parts >> part & 1;
        if (!white) layout->sun_red.first[part] = (const char *)region->light[part].sun_red;
        layout->green_blue.first[part] =
            white ? NULL : (const char *)region->light[part].green_blue;
        layout->green_blue.fill[part] = (uint8_t)(17 * (layout->light.fill[part] >> 4));
        // Uniform light needs no more than that fill.
        if (white && !layout->light.first[part]) layout->white_parts ^= 1u << part;
    }
    find_first_cells(&layout->sun_red, layout->size, false);
    find_first_cells(&layout->green_blue, layout->size, false);
}

static void lay_out_packed(const nook_packed_region *region, bool with_light, nook_layout *layout) {
    for (int axis = 0; axis < 3; axis++) {
        layout->axis[axis] = axis;
        layout->size[axis] = NOOK_CHUNK_SIZE;
        layout->light.stride[axis] = (ptrdiff_t)1 << 5 * axis;
    }
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++) {
        const bool loaded = region->ids[part];
        if (!loaded) mark_missing(layout, part, region->missing);
        if (!with_light) continue;
        layout->light.first[part] = loaded ? (const char *)region->light[part].bytes : NULL;
        layout->light.fill[part] = loaded ? region->light[part].uniform : NOOK_OPEN_SKY;
    }
    if (with_light && region->colored) lay_out_packed_colors(region, layout);
    if (with_light) find_first_cells(&layout->light, layout->size, false);
}

static nook_neighbour neighbour_of(const nook_view *view, const nook_layout *layout, int part) {
    static const int weight[3] = {1, 3, 9};
    if (view->halo || part == NOOK_CENTRE)
        return (nook_neighbour){.ids = view->ids, .light = view->light};
    if (!view->neighbours) return (nook_neighbour){.missing = NOOK_MISSING_AIR};
    int index = NOOK_CENTRE;
    for (int axis = 0; axis < 3; axis++)
        index += side_of_part(part, axis) * weight[layout->axis[axis]];
    return view->neighbours[index];
}

static nook_status lay_out_arrays(const nook_view *view, bool with_light, nook_layout *layout) {
    for (int axis = 0; axis < 3; axis++) {
        layout->size[axis] = view->size[layout->axis[axis]];
        layout->ids.stride[axis] = view->stride[layout->axis[axis]];
        layout->light.stride[axis] = view->light_stride[layout->axis[axis]];
    }
    layout->ids.bytes = view->id_bytes;
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++) {
        const nook_neighbour source = neighbour_of(view, layout, part);
        if (!source.ids) {
            if ((unsigned)source.missing > NOOK_MISSING_UNKNOWN) return NOOK_ERROR_VALUE;
            mark_missing(layout, part, source.missing);
        }
        if ((uintptr_t)source.ids & (uintptr_t)(view->id_bytes - 1)) return NOOK_ERROR_VIEW_STRIDE;
        if (with_light && source.ids && !source.light) return NOOK_ERROR_NO_LIGHT;
        layout->ids.first[part] = source.ids;
        layout->ids.fill[part] = 0;
        layout->light.first[part] = source.ids ? (const char *)source.light : NULL;
        layout->light.fill[part] = NOOK_OPEN_SKY;
    }
    find_first_cells(&layout->ids, layout->size, view->halo);
    if (with_light) find_first_cells(&layout->light, layout->size, view->halo);
    layout->colored = with_light && view->colored_light;
    if (!layout->colored) return NOOK_OK;
    layout->white_parts = 0;
    layout->sun_red = layout->green_blue = layout->light;
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++) {
        if (layout->light.first[part]) layout->green_blue.first[part]++;
        layout->green_blue.fill[part] = 0;
    }
    return NOOK_OK;
}

static nook_status lay_out(const nook_view *view, int halo, bool with_light, bool sorted,
                           nook_layout *layout) {
    layout->packed = view->packed;
    layout->solid = layout->unknown = 0;
    layout->light.bytes = 1;
    layout->colored = false;
    layout->colors = (const char *)view->colors;
    memcpy(layout->color_stride, view->color_stride, sizeof layout->color_stride);
    if (view->packed) {
        lay_out_packed(view->packed, with_light, layout);
        return nook_check_packed(view, halo, with_light);
    }

    if (!view->ids) return NOOK_ERROR_ARGUMENT;
    if (view->id_bytes != 1 && view->id_bytes != 2 && view->id_bytes != 4)
        return NOOK_ERROR_VIEW_SIZE;
    for (int axis = 0; axis < 3; axis++)
        if (view->size[axis] < 1 || view->size[axis] > NOOK_CHUNK_SIZE) return NOOK_ERROR_VIEW_SIZE;
    if (view->halo < 0 || view->halo > NOOK_CHUNK_SIZE) return NOOK_ERROR_VIEW_SIZE;
    for (int axis = 0; axis < 3; axis++)
        if ((view->halo ? view->halo : view->neighbours ? view->size[axis] : halo) < halo)
            return NOOK_ERROR_HALO;
    if (with_light && !view->light) return NOOK_ERROR_NO_LIGHT;
    // The light may have any order of its own; that of the ids is the one we keep.
    if (with_light && !order_axes(view, view->light_stride, 1 + view->colored_light, layout->axis))
        return NOOK_ERROR_VIEW_STRIDE;
    if (!order_axes(view, view->stride, view->id_bytes, layout->axis) || !colors_are_valid(view))
        return NOOK_ERROR_VIEW_STRIDE;
    for (int axis = 0; axis < 3 && !sorted; axis++) layout->axis[axis] = axis;
    return lay_out_arrays(view, with_light, layout);
}

nook_status nook_layout_of(const nook_view *view, int halo, bool with_light, nook_layout *layout) {
    return lay_out(view, halo, with_light, true, layout);
}

nook_status nook_layout_unsorted(const nook_view *view, int halo, bool with_light,
                                 nook_layout *layout) {
    return lay_out(view, halo, with_light, false, layout);
}

int nook_layout_part(const nook_layout *layout, const int cell[3]) {
    return NOOK_NEIGHBOUR(side_of_cell(cell[0], layout->size[0]),
                          side_of_cell(cell[1], layout->size[1]),
                          side_of_cell(cell[2], layout->size[2]));
}

static uint32_t read_grid(const nook_layout *layout, const nook_grid *grid, const int cell[3]) {
    const int part = nook_layout_part(layout, cell);
    const char *address = grid->first[part];
    if (!address) return grid->fill[part];
    for (int axis = 0; axis < 3; axis++)
        address += (cell[axis] - span_of_part(layout, part, axis).begin) * grid->stride[axis];
    return read_cell(address, grid->bytes);
}

uint32_t nook_layout_id(const nook_layout *layout, const int cell[3]) {
    if (!layout->packed) return read_grid(layout, &layout->ids, cell);
    const nook_packed_ids *ids = layout->packed->ids[nook_layout_part(layout, cell)];
    return ids ? packed_id(ids, cell[0] & 31, cell[1] & 31, cell[2] & 31) : 0;
}

uint8_t nook_layout_light(const nook_layout *layout, const int cell[3]) {
    if (layout->colored) return whitened(nook_layout_colored_light(layout, cell));
    return (uint8_t)read_grid(layout, &layout->light, cell);
}

uint16_t nook_layout_colored_light(const nook_layout *layout, const int cell[3]) {
    const uint32_t low =
        read_grid(layout, layout->colored ? &layout->sun_red : &layout->light, cell);
    const bool white =
        !layout->colored || layout->white_parts >> nook_layout_part(layout, cell) & 1;
    return (uint16_t)(low | (white ? 17 * (low >> 4) : read_grid(layout, &layout->green_blue, cell))
                                << 8);
}
