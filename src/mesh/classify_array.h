// Classify: reading ids from the caller's arrays.
#ifndef NOOK_MESH_CLASSIFY_ARRAY_H
#define NOOK_MESH_CLASSIFY_ARRAY_H

#include "stage.h"

static const uint16_t air_row[NOOK_CHUNK_SIZE];

// Rows are read where they lie if they are one or two whole runs of 16 16-bit ids, and the offsets
// between them fit a lane.
NOOK_KERNEL bool reads_in_place(const nook_layout *layout) {
    const ptrdiff_t *stride = layout->ids.stride, limit = INT32_MAX / (2 * NOOK_CHUNK_SIZE);
    return layout->ids.bytes == 2 && stride[0] == 2 && layout->size[0] % 16 == 0 &&
           stride[1] > -limit && stride[1] < limit && stride[2] > -limit && stride[2] < limit;
}

// A missing part is the same row of air again and again.
NOOK_INLINE part_cells ids_of_part(const nook_layout *layout, int part) {
    return cells_of_part(layout, &layout->ids, part, air_row);
}

static inline const uint16_t *ids_at(const part_cells *part, ptrdiff_t y, ptrdiff_t z) {
    return (const uint16_t *)(part->first + y * part->step[1] + z * part->step[2]);
}

typedef enum {
    NOOK_READ_BARE,     // There is no table.
    NOOK_READ_FOR_SEEDS // Also what classify_seeds.h needs.
} read_mode;

NOOK_INLINE void compare_row(cell_planes *planes, ptrdiff_t row, vec_row cells, vec_row below,
                             vec_row behind) {
    planes->differs[0].words[row] = row_differs(cells, row_previous(cells));
    planes->differs[1].words[row] = row_differs(cells, below);
    planes->differs[2].words[row] = row_differs(cells, behind);
}

// How rows are read. Each field is a constant.
typedef struct {
    read_mode mode;
    int count;      // 16 or 32 cells.
    bool one_array; // The halo lies around the chunk, so a row's ends are next to it.
} row_reading;

// Reads the rows of `part` and of the two beside it along x, or of the whole array that it starts.
NOOK_INLINE void read_band(nook_mesh_job *job, int part, row_reading how) {
    const nook_layout *layout = &job->layout;
    cell_planes *planes = &job->cells;
    const part_cells low = ids_of_part(layout, part - 1), middle = ids_of_part(layout, part),
                     high = ids_of_part(layout, part + 1);
    const nook_span ys = span_of_part(layout, part, 1), zs = span_of_part(layout, part, 2);
    const ptrdiff_t width = layout->size[0];
    const ptrdiff_t rows = how.one_array ? layout->size[1] + 2 : ys.end - ys.begin;
    const ptrdiff_t slices = how.one_array ? layout->size[2] + 2 : zs.end - zs.begin;
    for (ptrdiff_t z = 0; z < slices; z++) {
        const ptrdiff_t first_row = halo_row(zs.begin + (int)z, ys.begin);
        vec_row below = row_splat(0);
        for (ptrdiff_t y = 0; y < rows; y++) {
            const ptrdiff_t row = first_row + y;
            const uint16_t *here = ids_at(&middle, y, z);
            const vec_row cells = row_load(here, how.count);
            const uint32_t low_id = how.one_array ? here[-1] : *ids_at(&low, y, z);
            const uint32_t high_id = how.one_array ? here[width] : *ids_at(&high, y, z);
            planes->filled.words[row] = row_differs(cells, row_splat(0));
            planes->rim_ids.words[row] = low_id | high_id << 16;
            if (how.mode != NOOK_READ_FOR_SEEDS) continue;
            const uint16_t *behind = ids_at(&middle, y, z ? z - 1 : 0);
            if (!z) behind = zs.begin < 0 ? air_row : job->seeds.rows[row - NOOK_HALO_PITCH];
            job->seeds.rows[row] = here;
            compare_row(planes, row, cells, below, row_load(behind, how.count));
            below = cells;
        }
    }
}

NOOK_INLINE void read_parts(nook_mesh_job *job, read_mode mode, int count) {
    if (job->layout.ids.one_array)
        read_band(job, 1, (row_reading){mode, count, true});
    else
        for (int part = 1; part < NOOK_NEIGHBOUR_COUNT; part += 3)
            read_band(job, part, (row_reading){mode, count, false});
}

NOOK_INLINE void read_bands(nook_mesh_job *job, read_mode mode) {
    if (job->layout.size[0] > 16)
        read_parts(job, mode, 32);
    else
        read_parts(job, mode, 16);
}

NOOK_KERNEL nook_status stage_ids(nook_mesh_job *job) {
    // Cells after the end of a short row are read too. They are air, but for the halo cell.
    if (job->layout.size[0] % 16) memset(job->staged_ids, 0, sizeof job->staged_ids);
    const uint32_t ids = stage_grid(&job->layout, &job->layout.ids, job->staged_ids, 2);
    return ids > UINT16_MAX ? NOOK_ERROR_BLOCK_ID : NOOK_OK;
}

// Finds `filled` and `rim_ids`, and for seeds `differs`.
NOOK_KERNEL nook_status read_arrays(nook_mesh_job *job) {
    if (!reads_in_place(&job->layout) && stage_ids(job) != NOOK_OK) return NOOK_ERROR_BLOCK_ID;
    const nook_block_table *table = job->options.blocks;
    if (!table || table->plain) {
        read_bands(job, NOOK_READ_BARE);
    } else {
        read_bands(job, NOOK_READ_FOR_SEEDS);
    }
    const int *size = job->layout.size;
    uint32_t *filled = job->cells.filled.words;
    if (size[0] % 16) NOOK_EACH_HALO_ROW(size)
    vec_store(filled + row, vec_field(vec_load(filled + row), 0, size[0]));
    return NOOK_OK;
}

NOOK_INLINE void compare_rows_with_faces(nook_mesh_job *job, uint32_t slices, int count) {
    const part_cells ids = ids_of_part(&job->layout, NOOK_CENTRE);
    for (; slices; slices &= slices - 1) {
        const int z = lowest_bit(slices), behind = z ? z - 1 : 0;
        const uint32_t rows = job->cells.rows_with_faces[z];
        vec_row below = row_splat(0);
        for (int y = lowest_bit(rows); y <= highest_bit(rows); y++) {
            const vec_row cells = row_load(ids_at(&ids, y, z), count);
            compare_row(&job->cells, halo_row(z, y), cells, below,
                        row_load(ids_at(&ids, y, behind), count));
            below = cells;
        }
    }
}

// Sets `differs` between the faces of an extent. In terrain that leaves out most rows.
NOOK_KERNEL void compare_array_ids(nook_mesh_job *job, extent where) {
    if (job->options.blocks && !job->options.blocks->plain) return; // Seeds needed all of it.
    if (job->layout.size[0] > 16)
        compare_rows_with_faces(job, where.mask[2], 32);
    else
        compare_rows_with_faces(job, where.mask[2], 16);
}

#endif
