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

// Walks the rows of one part. A missing part is the same cell again and again.
typedef struct {
    const char *first;
    ptrdiff_t step[3];
    ptrdiff_t lowest, highest; // The offsets of its first byte, and of the one after its last.
} part_cells;

NOOK_INLINE part_cells cells_of_part(const nook_layout *layout, const nook_grid *grid, int part,
                                     const void *fill) {
    part_cells cells = {.first = grid->first[part], .highest = grid->bytes};
    if (!cells.first) return (part_cells){.first = fill};
    for (int axis = 0; axis < 3; axis++) {
        const nook_span span = span_of_part(layout, part, axis);
        const ptrdiff_t reach = grid->stride[axis] * (span.end - span.begin - 1);
        cells.step[axis] = grid->stride[axis];
        *(reach < 0 ? &cells.lowest : &cells.highest) += reach;
    }
    return cells;
}

// How cells are copied. Each field is a constant where that pays.
typedef struct {
    int count;    // Cells in a row.
    int pitch;    // The size of the x stride if vectors can follow it, or else 0.
    int bytes;    // Of a cell that is read,
    int to_bytes; // and of one that is written.
} row_format;

// Copies a row with vectors if they stay between the part's lowest and highest addresses, and cell
// by cell if not. Vectors may write zeros after a row, up to its 32nd cell. Returns the values
// ORed.
NOOK_INLINE vec copy_row(const part_cells *part, ptrdiff_t row, row_format format, char *to) {
    const int count = format.count, pitch = format.pitch, bytes = format.bytes;
    const ptrdiff_t step = part->step[0];
    const char *from = part->first + row;
    vec values = vec_zero();
    if (pitch == 1 && step == 1 && count % 16 == 0) {
        if (format.to_bytes == 2)
            row_store((uint16_t *)to, row_load_u8((const uint8_t *)from, count));
        else
            memcpy(to, from, (size_t)count);
        return values;
    }
    const int lanes = vector_start(count + NOOK_LANES - 1);
    const ptrdiff_t begin = step < 0 ? row + (lanes - 1) * step : row;
    if (pitch && begin >= part->lowest && begin + lanes * pitch <= part->highest) {
        for (int x = 0; x < count; x += NOOK_LANES) {
            vec cells =
                step < 0
                    ? vec_reverse_lanes(load_spaced(from - (x + NOOK_LANES - 1) * pitch, pitch))
                    : load_spaced(from + x * pitch, pitch);
            cells = vec_first_lanes(vec_field(cells, 0, 8 * bytes), count - x);
            values = vec_or(values, cells);
            if (format.to_bytes == 1)
                vec_store_u8(to + x, cells);
            else
                vec_store_u16(to + 2 * x, cells);
        }
        return values;
    }
    uint32_t all = 0;
    for (int x = 0; x < count; x++) {
        const uint32_t value = read_cell(from + x * step, bytes);
        all |= value;
        write_cell(to + x * format.to_bytes, format.to_bytes, value);
    }
    return vec_splat(all);
}

// Copies the three parts that lie side by side along x. Returns their values ORed.
NOOK_INLINE uint32_t copy_band(const nook_layout *layout, const nook_grid *grid, int middle_part,
                               row_format format, char *staged) {
    const uint32_t fill[3] = {grid->fill[middle_part - 1], grid->fill[middle_part],
                              grid->fill[middle_part + 1]};
    const part_cells low = cells_of_part(layout, grid, middle_part - 1, &fill[0]);
    const part_cells middle = cells_of_part(layout, grid, middle_part, &fill[1]);
    const part_cells high = cells_of_part(layout, grid, middle_part + 1, &fill[2]);
    const nook_span ys = span_of_part(layout, middle_part, 1),
                    zs = span_of_part(layout, middle_part, 2);
    const bool missing = !grid->first[middle_part];
    const int to_bytes = format.to_bytes;
    vec values = vec_zero();
    uint32_t ends = 0;
    for (ptrdiff_t z = 0; z < zs.end - zs.begin; z++) {
        char *to = staged + to_bytes * staged_cell(0, ys.begin, zs.begin + (int)z);
        ptrdiff_t at[3] = {z * low.step[2], z * middle.step[2], z * high.step[2]};
        for (int y = ys.begin; y < ys.end; y++, to += to_bytes * NOOK_STAGED_PITCH) {
            if (missing) // Only light has a fill other than 0, so bytes will do.
                memset(to, (int)fill[1], NOOK_CHUNK_SIZE * (size_t)to_bytes);
            else
                values = vec_or(values, copy_row(&middle, at[1], format, to));
            const uint32_t first = read_cell(low.first + at[0], format.bytes);
            const uint32_t last = read_cell(high.first + at[2], format.bytes);
            write_cell(to - to_bytes, to_bytes, first);
            write_cell(to + format.count * to_bytes, to_bytes, last);
            ends |= first | last;
            at[0] += low.step[1];
            at[1] += middle.step[1];
            at[2] += high.step[1];
        }
    }
    return ends | vec_or_of_lanes(values);
}

// Whether a grid's cells follow each other evenly, halo and all, as the staged ones do.
static inline bool is_one_run(const nook_layout *layout, const nook_grid *grid) {
    const ptrdiff_t *stride = grid->stride;
    const int *size = layout->size;
    return grid->one_array && size[0] + size[1] + size[2] == 3 * NOOK_CHUNK_SIZE && stride[0] > 0 &&
           stride[1] == NOOK_STAGED_PITCH * stride[0] && stride[2] == NOOK_STAGED_PITCH * stride[1];
}

// Copies such a grid with no regard to where its rows end. Returns its values ORed.
NOOK_INLINE uint32_t copy_run(const nook_grid *grid, row_format format, char *staged) {
    const ptrdiff_t step = grid->stride[0], last = staged_cell(32, 32, 32);
    const part_cells all = {grid->first[0], {step}, 0, last * step + grid->bytes};
    const ptrdiff_t last_row = last + 1 - format.count;
    vec values = copy_row(&all, last_row * step, format, staged + last_row * format.to_bytes);
    for (ptrdiff_t cell = 0; cell < last_row; cell += format.count)
        values =
            vec_or(values, copy_row(&all, cell * step, format, staged + cell * format.to_bytes));
    return vec_or_of_lanes(values);
}

NOOK_INLINE uint32_t copy_bands(const nook_layout *layout, const nook_grid *grid, row_format format,
                                char *staged) {
    if (is_one_run(layout, grid)) return copy_run(grid, format, staged);
    uint32_t values = 0;
    for (int part = 1; part < NOOK_NEIGHBOUR_COUNT; part += 3)
        values |= copy_band(layout, grid, part, format, staged);
    return values;
}

// Fills `staged`, whose cells have `to_bytes` (1 or 2) each, and points `grid` at it.
// Returns all values ORed.
NOOK_INLINE uint32_t stage_grid(const nook_layout *layout, nook_grid *grid, void *staged,
                                int to_bytes) {
    const int count = layout->size[0], bytes = to_bytes == 1 ? 1 : grid->bytes;
    const ptrdiff_t step = grid->stride[0] < 0 ? -grid->stride[0] : grid->stride[0];
    const int pitch = step == 1 || step == 2 || step == 4 || step == 8 ? (int)step : 0;
    uint32_t values;
    if (pitch == 1 && bytes == 1 && count == 32)
        values = copy_bands(layout, grid, (row_format){32, 1, 1, to_bytes}, staged);
    else if (pitch == 1 && bytes == 1 && count == 16)
        values = copy_bands(layout, grid, (row_format){16, 1, 1, to_bytes}, staged);
    else if (pitch == 4 && count == 32)
        values = copy_bands(layout, grid, (row_format){32, 4, bytes, to_bytes}, staged);
    else
        values = copy_bands(layout, grid, (row_format){count, pitch, bytes, to_bytes}, staged);

    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++)
        grid->first[part] =
            (char *)staged + to_bytes * staged_cell(span_of_part(layout, part, 0).begin,
                                                    span_of_part(layout, part, 1).begin,
                                                    span_of_part(layout, part, 2).begin);
    grid->bytes = to_bytes;
    grid->one_array = true;
    for (ptrdiff_t axis = 0, stride = to_bytes; axis < 3; axis++, stride *= NOOK_STAGED_PITCH)
        grid->stride[axis] = stride;
    return values;
}

NOOK_KERNEL void stage_light(nook_mesh_job *job, uint8_t *staged) {
    stage_grid(&job->layout, &job->layout.light, staged, 1);
}

#endif
