// Copies a grid in any layout into a padded array, so that one reader serves every view.
#ifndef NOOK_MESH_STAGE_H
#define NOOK_MESH_STAGE_H

#include "plane_ops.h"

static inline int staged_cell(int x, int y, int z) {
    return x + 1 + NOOK_STAGED_PITCH * (y + 1 + NOOK_STAGED_PITCH * (z + 1));
}

// Lanes that are `pitch` (1, 2, 4 or 8) bytes apart, each with whatever follows it in its top bits.
NOOK_INLINE vec load_spaced(const char *from, int pitch) {
    if (pitch <= 2) return pitch == 1 ? vec_load_u8(from) : vec_load_u16(from);
    return pitch == 4 ? vec_load(from)
                      : vec_even_lanes(vec_load(from), vec_load(from + sizeof(vec)));
}

NOOK_INLINE void write_cell(char *to, int bytes, uint32_t value) {
    if (bytes == 1)
        *(uint8_t *)to = (uint8_t)value;
    else
        *(uint16_t *)to = (uint16_t)value;
}

// One part of a grid, and where it goes.
typedef struct {
    const char *from;
    char *to;
    int count[3];
} part_copy;

// Copies a part row by row: with vectors if `pitch`, the size of the x stride, is not 0 and they
// stay between the part's lowest and highest addresses; otherwise cell by cell. Vectors may write
// zeros after a row, up to its 32nd cell. Returns all values ORed.
NOOK_INLINE uint32_t copy_rows(const nook_grid *grid, part_copy part, int pitch, int to_bytes) {
    const ptrdiff_t step = grid->stride[0], step_y = grid->stride[1], step_z = grid->stride[2];
    const int bytes = grid->bytes, count = part.count[0];
    ptrdiff_t lowest = 0, highest = bytes;
    for (int axis = 0; axis < 3; axis++) {
        const ptrdiff_t reach = grid->stride[axis] * (part.count[axis] - 1);
        *(reach < 0 ? &lowest : &highest) += reach;
    }
    const int vectors = vector_start(count + NOOK_LANES - 1);
    const ptrdiff_t row_begin = step < 0 ? (vectors - 1) * step : 0;
    const vec value_bits = vec_splat(low_bits(8 * bytes));
    vec vector_values = vec_zero();
    uint32_t values = 0;
    for (int z = 0; z < part.count[2]; z++)
        for (int y = 0; y < part.count[1]; y++) {
            const ptrdiff_t row = y * step_y + z * step_z;
            char *to = part.to + to_bytes * NOOK_STAGED_PITCH * (y + NOOK_STAGED_PITCH * z);
            int x = 0;
            if (pitch && row + row_begin >= lowest && row + row_begin + vectors * pitch <= highest)
                for (; x < count; x += NOOK_LANES) {
                    const char *from = part.from + row + (step < 0 ? x + NOOK_LANES - 1 : x) * step;
                    vec cells = vec_and(load_spaced(from, pitch), value_bits);
                    if (step < 0) cells = vec_reverse_lanes(cells);
                    if (count - x < NOOK_LANES) cells = vec_first_lanes(cells, count - x);
                    vector_values = vec_or(vector_values, cells);
                    (to_bytes == 1 ? vec_store_u8 : vec_store_u16)(to + x * to_bytes, cells);
                }
            for (; x < count; x++) {
                const uint32_t value = read_cell(part.from + row + x * step, bytes);
                values |= value;
                write_cell(to + x * to_bytes, to_bytes, value);
            }
        }
    return values | vec_or_of_lanes(vector_values);
}

NOOK_INLINE uint32_t copy_part(const nook_grid *grid, part_copy part, int to_bytes) {
    const ptrdiff_t step = part.count[0] > 1 ? grid->stride[0] : 0;
    switch (step < 0 ? -step : step) {
    case 1: return copy_rows(grid, part, 1, to_bytes);
    case 2: return copy_rows(grid, part, 2, to_bytes);
    case 4: return copy_rows(grid, part, 4, to_bytes);
    case 8: return copy_rows(grid, part, 8, to_bytes);
    default: return copy_rows(grid, part, 0, to_bytes);
    }
}

// Only light has a `fill` other than 0, so bytes will do.
NOOK_INLINE void fill_part(part_copy part, uint8_t fill, int to_bytes) {
    for (int z = 0; z < part.count[2]; z++)
        for (int y = 0; y < part.count[1]; y++) {
            char *to = part.to + to_bytes * NOOK_STAGED_PITCH * (y + NOOK_STAGED_PITCH * z);
            if (part.count[0] == 1)
                write_cell(to, to_bytes, fill);
            else
                memset(to, fill, (size_t)(NOOK_CHUNK_SIZE * to_bytes));
        }
}

// Fills `staged`, whose cells have `to_bytes` (1 or 2) each, and points `grid` at it.
// Returns all values ORed.
NOOK_INLINE uint32_t stage_grid(const nook_layout *layout, nook_grid *grid, void *staged,
                                int to_bytes) {
    uint32_t values = 0;
    // In this order a row's last halo cell comes after the vectors that may run over it.
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++) {
        part_copy copy = {.from = grid->first[part]};
        int first[3];
        for (int axis = 0; axis < 3; axis++) {
            const nook_span span = span_of_part(layout, part, axis);
            first[axis] = span.begin;
            copy.count[axis] = span.end - span.begin;
        }
        copy.to = (char *)staged + to_bytes * staged_cell(first[0], first[1], first[2]);
        if (copy.from)
            values |= copy_part(grid, copy, to_bytes);
        else
            fill_part(copy, grid->fill[part], to_bytes);
        grid->first[part] = copy.to;
    }
    grid->bytes = to_bytes;
    for (ptrdiff_t axis = 0, step = to_bytes; axis < 3; axis++, step *= NOOK_STAGED_PITCH)
        grid->stride[axis] = step;
    return values;
}

#endif
