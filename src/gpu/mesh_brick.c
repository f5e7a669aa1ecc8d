#include "mesh_brick.h"

#include <nook/block.h>
#include <string.h>

// One of a layout's 27 parts, in its axes, and where that goes in the brick.
typedef struct {
    int number;
    int begin[3], count[3];
    ptrdiff_t first, step[3]; // In the brick's cells.
} brick_part;

// The cells to copy. All strides are 0 if they share one value.
typedef struct {
    const char *first;
    ptrdiff_t stride[3];
    int bytes;
} cell_source;

void nook_brick_init(nook_brick *brick, int halo, bool lit) {
    static const nook_world_kernels *const kernels[] = NOOK_KERNELS(nook_world_kernels);
    memset(brick, 0, sizeof *brick);
    brick->halo = halo;
    brick->lit = lit;
    brick->kernels = kernels[nook_simd_best()];
}

static brick_part part_of(const nook_layout *layout, int halo, int number) {
    const ptrdiff_t steps[3] = {1, brick_row(1, 0), brick_row(0, 1)};
    brick_part part = {.number = number};
    for (int axis = 0; axis < 3; axis++) {
        const int side = side_of_part(number, axis);
        part.begin[axis] = side < 0 ? -halo : side * layout->size[axis];
        part.count[axis] = side ? halo : layout->size[axis];
        part.step[axis] = steps[layout->axis[axis]];
        part.first += (part.begin[axis] + halo) * part.step[axis];
    }
    return part;
}

static cell_source source_of(const nook_layout *layout, const nook_grid *grid,
                             const brick_part *part) {
    if (!grid->first[part->number])
        return (cell_source){.first = (const char *)&grid->fill[part->number], .bytes = 1};
    cell_source from = {.first = grid->first[part->number], .bytes = grid->bytes};
    for (int axis = 0; axis < 3; axis++) {
        from.stride[axis] = grid->stride[axis];
        from.first += (part->begin[axis] - span_of_part(layout, part->number, axis).begin) *
                      grid->stride[axis];
    }
    return from;
}

// Returns the bits that did not fit.
static inline uint32_t copy_line(const char *from, ptrdiff_t stride, int from_bytes, char *to,
                                 ptrdiff_t step, int bytes, int count) {
    uint32_t all = 0;
    for (int i = 0; i < count; i++, from += stride, to += step) {
        const uint32_t value = read_cell(from, from_bytes);
        all |= value;
        if (bytes == 1)
            *(uint8_t *)to = (uint8_t)value;
        else
            *(uint16_t *)to = (uint16_t)value;
    }
    return all >> 16;
}

// Copies a part into `cells`, which are `bytes` wide. Returns false if a value did not fit.
static inline bool copy_part(cell_source from, const brick_part *part, void *cells, int bytes) {
    const int along = part->count[0] < part->count[1], across = !along; // Long lines are cheaper.
    const bool whole_rows = part->count[0] == NOOK_CHUNK_SIZE && part->step[0] == 1;
    uint32_t lost = 0;
    for (int z = 0; z < part->count[2]; z++)
        for (int i = 0; i < part->count[across]; i++) {
            const char *line = from.first + z * from.stride[2] + i * from.stride[across];
            char *to =
                (char *)cells + (part->first + z * part->step[2] + i * part->step[across]) * bytes;
            if (whole_rows && from.bytes == bytes && from.stride[0] == bytes)
                memcpy(to, line, NOOK_CHUNK_SIZE * (size_t)bytes);
            else if (whole_rows && from.bytes == 1 && !from.stride[0] && (bytes == 1 || !*line))
                memset(to, *line, NOOK_CHUNK_SIZE * (size_t)bytes);
            else
                lost |= copy_line(line, from.stride[along], from.bytes, to,
                                  part->step[along] * bytes, bytes, part->count[along]);
        }
    return !lost;
}

static void unpack_part(nook_brick *brick, const nook_packed_ids *ids, brick_part part) {
    const int x = part.begin[0] & 31, y = part.begin[1] & 31, depth = part.count[2];
    const bool mixed = ids && ids->plane_count;
    uint16_t slab[NOOK_SLAB_CELLS];
    const cell_source from = {(const char *)&slab[32 * y + x], {2, 2 * 32, 0}, 2};
    for (int i = 0; !mixed && i < NOOK_SLAB_CELLS; i++) slab[i] = ids ? ids->palette[0] : 0;
    part.count[2] = 1;
    for (int z = 0; z < depth; z++, part.first += part.step[2]) {
        const int at_z = (part.begin[2] + z) & 31;
        if (mixed && part.count[0] * part.count[1] >= 32) {
            brick->kernels->unpack_ids(ids, at_z, slab);
        } else if (mixed) { // An edge's few cells are quicker to pick out.
            for (int at_y = y; at_y < y + part.count[1]; at_y++)
                for (int at_x = x; at_x < x + part.count[0]; at_x++)
                    slab[32 * at_y + at_x] = packed_id(ids, at_x, at_y, at_z);
        }
        copy_part(from, &part, brick->ids, 2);
    }
}

static void copy_shape(nook_brick *brick, const nook_layout *layout) {
    bool resized = false;
    for (int axis = 0; axis < 3; axis++) {
        resized |= brick->size[layout->axis[axis]] != layout->size[axis];
        brick->size[layout->axis[axis]] = layout->size[axis];
    }
    if (resized) {
        memset(brick->ids, 0, sizeof brick->ids);
        memset(brick->light, 0, sizeof brick->light);
    }
    brick->solid = brick->unknown = 0;
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++) {
        int side[3];
        for (int axis = 0; axis < 3; axis++) side[layout->axis[axis]] = side_of_part(part, axis);
        brick->solid |= (layout->solid >> part & 1) << NOOK_NEIGHBOUR(side[0], side[1], side[2]);
        brick->unknown |= (layout->unknown >> part & 1)
                          << NOOK_NEIGHBOUR(side[0], side[1], side[2]);
    }
}

static bool has_id_above(const nook_brick *brick, uint16_t highest) {
    uint16_t above = 0;
    for (int i = 0; i < NOOK_BRICK_CELLS; i++) above |= brick->ids[i] > highest;
    return above;
}

static bool is_air(const nook_brick *brick) {
    static const uint16_t air[NOOK_CHUNK_SIZE];
    const int halo = brick->halo;
    for (int z = 0; z < brick->size[2]; z++)
        for (int y = 0; y < brick->size[1]; y++)
            if (memcmp(&brick->ids[brick_row(y + halo, z + halo) + halo], air,
                       (size_t)brick->size[0] * sizeof *air) != 0)
                return false;
    return true;
}

nook_status nook_brick_fill(nook_brick *brick, const nook_view *view, uint32_t id_limit,
                            bool *air) {
    nook_layout layout;
    const nook_status status = nook_layout_of(view, brick->halo, brick->lit, &layout);
    if (status != NOOK_OK) return status;
    const nook_packed_ids *packed = layout.packed ? layout.packed->ids[NOOK_CENTRE] : NULL;
    *air = packed && !packed->plane_count && !packed->palette[0];
    if (*air) return NOOK_OK;

    copy_shape(brick, &layout);
    bool fits = true;
    for (int number = 0; number < NOOK_NEIGHBOUR_COUNT; number++) {
        const brick_part part = part_of(&layout, brick->halo, number);
        if (layout.packed)
            unpack_part(brick, layout.packed->ids[number], part);
        else
            fits &= copy_part(source_of(&layout, &layout.ids, &part), &part, brick->ids, 2);
        if (brick->lit) copy_part(source_of(&layout, &layout.light, &part), &part, brick->light, 1);
    }
    if (!fits || (id_limit < NOOK_MAX_BLOCKS && has_id_above(brick, (uint16_t)(id_limit - 1))))
        return NOOK_ERROR_BLOCK_ID;
    *air = is_air(brick);
    return NOOK_OK;
}
