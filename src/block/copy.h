// Copies the ids or the light of a view's arrays, in any layout, into one dense array.
// Include a vec_<set>.h first.
#ifndef NOOK_BLOCK_COPY_H
#define NOOK_BLOCK_COPY_H

#include "../base/lanes.h"
#include "layout.h"

// The cells of one part. A missing part has steps of 0, so that it repeats one value.
typedef struct {
    const char *first;
    ptrdiff_t step[3];
    ptrdiff_t end_offset; // One past its highest byte, from `first`.
} part_cells;

NOOK_INLINE part_cells cells_of_part(const nook_layout *layout, const nook_grid *grid, int part,
                                     int halo, const void *if_missing) {
    part_cells cells = {.first = grid->first[part], .end_offset = grid->bytes};
    if (!cells.first) return (part_cells){.first = if_missing};
    for (int axis = 0; axis < 3; axis++) {
        const nook_span span = span_with_halo(layout, part, axis, halo);
        const ptrdiff_t reach = grid->stride[axis] * (span.end - span.begin - 1);
        if (span.begin < 0) cells.first += (span.begin + 1) * grid->stride[axis];
        cells.step[axis] = grid->stride[axis];
        if (reach > 0) cells.end_offset += reach;
    }
    return cells;
}

// Where a copy goes: x fastest, then y, then z, from the lowest corner of the halo.
typedef struct {
    void *cells;
    int bytes; // 1 or 2.
    int halo;
    ptrdiff_t row, slice; // In cells.
    // NULL, or masks of the rows to copy from each of 34 slices: for low x, the middle and high x.
    const uint64_t *wanted_rows;
} dense_array;

// How rows are copied. Each field is a constant where that pays.
typedef struct {
    int count;    // Cells in a row.
    int pitch;    // The size of the x stride if vectors can follow it, or else 0.
    int bytes;    // Of a cell that is read,
    int to_bytes; // and of one that is written.
} row_format;

// Lanes that are `pitch` (1, 2, 4 or 8) bytes apart, each with whatever follows it in its top bits.
NOOK_INLINE vec load_spaced(const char *from, int pitch) {
    if (pitch <= 2) return pitch == 1 ? vec_load_u8(from) : vec_load_u16(from);
    return pitch == 4 ? vec_load(from)
                      : vec_even_lanes(vec_load(from), vec_load(from + sizeof(vec)));
}

// Returns the values ORed.
NOOK_INLINE uint32_t copy_cells(const char *from, ptrdiff_t step, int count, row_format format,
                                char *to) {
    uint32_t all = 0;
    for (int x = 0; x < count; x++) {
        const uint32_t value = read_cell(from + x * step, format.bytes);
        all |= value;
        if (format.to_bytes == 1)
            ((uint8_t *)to)[x] = (uint8_t)value;
        else
            ((uint16_t *)to)[x] = (uint16_t)value;
    }
    return all;
}

// Copies the row at the offset `row`, with vectors if they stay within the part's memory. Returns
// lanes that hold every bit of a value that is wider than its copy.
NOOK_INLINE vec copy_row(const part_cells *part, ptrdiff_t row, row_format format, char *to) {
    const int count = format.count, pitch = format.pitch;
    const ptrdiff_t step = part->step[0], begin = step < 0 ? row + (count - 1) * step : row;
    const char *from = part->first + row;
    vec values = vec_zero();
    if (step == format.to_bytes && format.bytes == format.to_bytes) {
        memcpy(to, from, (size_t)count * (size_t)format.bytes);
    } else if (step == 1 && count == 32) {
        row_store((uint16_t *)to, row_load_u8((const uint8_t *)from, count));
    } else if (!pitch || count < NOOK_LANES ||
               begin + (ptrdiff_t)count * pitch > part->end_offset) {
        values = vec_splat(copy_cells(from, step, count, format, to));
    } else {
        for (int next = 0; next < count; next += NOOK_LANES) {
            const int x = next + NOOK_LANES > count ? count - NOOK_LANES : next;
            vec cells =
                step < 0
                    ? vec_reverse_lanes(load_spaced(from - (x + NOOK_LANES - 1) * pitch, pitch))
                    : load_spaced(from + x * pitch, pitch);
            cells = vec_field(cells, 0, 8 * format.bytes);
            values = vec_or(values, cells);
            if (format.to_bytes == 1)
                vec_store_u8(to + x, cells);
            else
                vec_store_u16(to + 2 * x, cells);
        }
    }
    return values;
}

// Copies the part `middle_part` and its two neighbours along x.
NOOK_INLINE uint32_t copy_band(const nook_layout *layout, const nook_grid *grid, int middle_part,
                               row_format format, dense_array array) {
    const int halo = array.halo, bytes = format.to_bytes;
    const uint32_t fill[3] = {grid->fill[middle_part - 1], grid->fill[middle_part],
                              grid->fill[middle_part + 1]};
    const part_cells low = cells_of_part(layout, grid, middle_part - 1, halo, &fill[0]);
    const part_cells middle = cells_of_part(layout, grid, middle_part, halo, &fill[1]);
    const part_cells high = cells_of_part(layout, grid, middle_part + 1, halo, &fill[2]);
    const nook_span ys = span_with_halo(layout, middle_part, 1, halo),
                    zs = span_with_halo(layout, middle_part, 2, halo);
    const bool missing = !grid->first[middle_part];
    vec values = vec_zero();
    uint32_t ends = 0;
    for (int z = zs.begin; z < zs.end; z++) {
        uint64_t rows[3];
        for (int i = 0; i < 3; i++)
            rows[i] = ((UINT64_C(1) << (ys.end - ys.begin)) - 1) &
                      (array.wanted_rows ? array.wanted_rows[34 * i + z + halo] >> (ys.begin + halo)
                                         : UINT64_MAX);
        char *const first = (char *)array.cells + bytes * ((z + halo) * array.slice +
                                                           (ys.begin + halo) * array.row + halo);
        const ptrdiff_t slice = z - zs.begin, middle_row = slice * middle.step[2];
        const char *low_row = low.first + slice * low.step[2],
                   *high_row = high.first + slice * high.step[2];
        for (; rows[1]; rows[1] &= rows[1] - 1) {
            const ptrdiff_t y = lowest_bit(rows[1]);
            char *to = first + bytes * y * array.row;
            if (missing) // Only light has a fill other than 0, so bytes will do.
                memset(to, (int)fill[1], (size_t)format.count * (size_t)bytes);
            else
                values =
                    vec_or(values, copy_row(&middle, middle_row + y * middle.step[1], format, to));
        }
        for (; rows[0]; rows[0] &= rows[0] - 1) {
            const ptrdiff_t y = lowest_bit(rows[0]);
            ends |= copy_cells(low_row + y * low.step[1], low.step[0], halo, format,
                               first + bytes * (y * array.row - halo));
        }
        for (; rows[2]; rows[2] &= rows[2] - 1) {
            const ptrdiff_t y = lowest_bit(rows[2]);
            ends |= copy_cells(high_row + y * high.step[1], high.step[0], halo, format,
                               first + bytes * (y * array.row + format.count));
        }
    }
    return ends | vec_or_of_lanes(values);
}

NOOK_INLINE uint32_t copy_bands(const nook_layout *layout, const nook_grid *grid, row_format format,
                                dense_array array) {
    const ptrdiff_t *stride = grid->stride, halos = 2 * array.halo;
    // An array with no gaps, and with the shape of its copy, is one long row.
    if (grid->one_array && grid->first[0] && halos && stride[0] > 0 &&
        array.row == layout->size[0] + halos &&
        array.slice == array.row * (layout->size[1] + halos) &&
        stride[1] == array.row * stride[0] && stride[2] == array.slice * stride[0]) {
        const ptrdiff_t last_row = array.slice * (layout->size[2] + halos) - format.count;
        part_cells all = cells_of_part(layout, grid, 0, array.halo, NULL);
        all.end_offset = (last_row + format.count - 1) * stride[0] + grid->bytes;
        char *to = array.cells;
        vec values = copy_row(&all, last_row * stride[0], format, to + last_row * format.to_bytes);
        for (ptrdiff_t cell = 0; cell < last_row; cell += format.count)
            values = vec_or(values,
                            copy_row(&all, cell * stride[0], format, to + cell * format.to_bytes));
        return vec_or_of_lanes(values);
    }
    uint32_t values = 0;
    for (int part = 1; part < NOOK_NEIGHBOUR_COUNT; part += 3)
        values |= copy_band(layout, grid, part, format, array);
    return values;
}

// Returns false if a value has over 16 bits. `to.bytes` should be a constant.
NOOK_INLINE bool copy_grid(const nook_layout *layout, const nook_grid *grid, dense_array to) {
    const int count = layout->size[0], bytes = to.bytes == 1 ? 1 : grid->bytes;
    const ptrdiff_t step = grid->stride[0] < 0 ? -grid->stride[0] : grid->stride[0];
    const int pitch = step == 1 || step == 2 || step == 4 || step == 8 ? (int)step : 0;
    uint32_t values;
    if (pitch == 1 && bytes == 1 && count == 32)
        values = copy_bands(layout, grid, (row_format){32, 1, 1, to.bytes}, to);
    else if (pitch == 1 && bytes == 1 && count == 16)
        values = copy_bands(layout, grid, (row_format){16, 1, 1, to.bytes}, to);
    else if (pitch == 4 && count == 32)
        values = copy_bands(layout, grid, (row_format){32, 4, bytes, to.bytes}, to);
    else
        values = copy_bands(layout, grid, (row_format){count, pitch, bytes, to.bytes}, to);
    return values <= UINT16_MAX;
}

#endif
