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

// Walks the rows of one part. A missing part is the same row of air again and again.
typedef struct {
    const uint16_t *first;
    ptrdiff_t step_y, step_z;
} row_source;

NOOK_INLINE row_source rows_of_part(const nook_grid *ids, int part) {
    if (!ids->first[part]) return (row_source){air_row, 0, 0};
    return (row_source){(const uint16_t *)ids->first[part], ids->stride[1] / 2, ids->stride[2] / 2};
}

typedef enum {
    NOOK_READ_BARE,       // There is no table.
    NOOK_READ_HIGHEST_ID, // The table is plain, so its ids need only a range check.
    NOOK_READ_FOR_SEEDS   // Also what classify_seeds.h needs.
} read_mode;

// Reads the rows in `ys` and `zs` of `part` and of the two beside it along x. Returns `highest`,
// raised to their ids.
NOOK_INLINE vec_row read_band(nook_mesh_job *job, int part, nook_span ys, nook_span zs, int count,
                              read_mode mode, vec_row highest) {
    cell_planes *planes = &job->cells;
    const row_source low = rows_of_part(&job->layout.ids, part - 1);
    const row_source middle = rows_of_part(&job->layout.ids, part);
    const row_source high = rows_of_part(&job->layout.ids, part + 1);
    const ptrdiff_t rows = ys.end - ys.begin;
    for (ptrdiff_t z = 0; z < zs.end - zs.begin; z++) {
        const ptrdiff_t first_row = halo_row(zs.begin + (int)z, ys.begin);
        const uint16_t *ids = middle.first + z * middle.step_z;
        const uint16_t *low_ids = low.first + z * low.step_z,
                       *high_ids = high.first + z * high.step_z;
        const ptrdiff_t back = z ? middle.step_z : 0;
        vec_row below = row_splat(0);
        for (ptrdiff_t y = 0; y < rows; y++) {
            const ptrdiff_t row = first_row + y;
            const uint16_t *here = ids + y * middle.step_y, *behind = here - back;
            const vec_row cells = row_load(here, count);
            if (mode == NOOK_READ_HIGHEST_ID) highest = row_max(highest, cells);
            if (mode == NOOK_READ_FOR_SEEDS) {
                if (!z) behind = zs.begin < 0 ? air_row : job->seeds.rows[row - NOOK_HALO_PITCH];
                job->seeds.rows[row] = here;
            }
            planes->filled.words[row] = row_differs(cells, row_splat(0));
            planes->rim_ids[0].words[row] = low_ids[y * low.step_y];
            planes->rim_ids[1].words[row] = high_ids[y * high.step_y];
            planes->differs[0].words[row] = row_differs(cells, row_previous(cells));
            planes->differs[1].words[row] = row_differs(cells, below);
            planes->differs[2].words[row] = row_differs(cells, row_load(behind, count));
            below = cells;
        }
    }
    return highest;
}

NOOK_INLINE vec_row read_bands(nook_mesh_job *job, read_mode mode) {
    vec_row highest = row_splat(0);
    const nook_layout *layout = &job->layout;
    for (int part = 1; part < (layout->ids.one_array ? 2 : NOOK_NEIGHBOUR_COUNT); part += 3) {
        nook_span ys = span_of_part(layout, part, 1), zs = span_of_part(layout, part, 2);
        if (layout->ids.one_array) {
            ys.end = layout->size[1] + 1;
            zs.end = layout->size[2] + 1;
        }
        highest = layout->size[0] > 16 ? read_band(job, part, ys, zs, 32, mode, highest)
                                       : read_band(job, part, ys, zs, 16, mode, highest);
    }
    return highest;
}

NOOK_KERNEL bool rim_is_in_table(const nook_mesh_job *job) {
    const int *size = job->layout.size;
    const vec last_id = vec_splat(job->options.blocks->count - 1);
    vec signs = vec_zero();
    for (int z = -1; z <= size[2]; z++)
        for (int y = -1; y <= size[1]; y += NOOK_LANES)
            for (int side = 0; side < 2; side++) {
                const vec ids = vec_load(job->cells.rim_ids[side].words + halo_row(z, y));
                signs = vec_or(signs, vec_sub(last_id, vec_first_lanes(ids, size[1] + 1 - y)));
            }
    return !vec_nonzero_lanes(vec_shr(signs, 31));
}

NOOK_KERNEL nook_status stage_ids(nook_mesh_job *job) {
    // Cells after the end of a short row are read too. They are air, but for the halo cell.
    if (job->layout.size[0] % 16) memset(job->staged_ids, 0, sizeof job->staged_ids);
    const uint32_t ids = stage_grid(&job->layout, &job->layout.ids, job->staged_ids, 2);
    return ids > UINT16_MAX ? NOOK_ERROR_BLOCK_ID : NOOK_OK;
}

// Finds `filled`, `rim_ids` and `differs`.
NOOK_KERNEL nook_status read_arrays(nook_mesh_job *job) {
    if (!reads_in_place(&job->layout) && stage_ids(job) != NOOK_OK) return NOOK_ERROR_BLOCK_ID;
    const nook_block_table *table = job->options.blocks;
    if (!table) {
        read_bands(job, NOOK_READ_BARE);
    } else if (table->plain) {
        const vec_row last_id = row_splat((uint16_t)(table->count - 1));
        if (row_differs(row_max(read_bands(job, NOOK_READ_HIGHEST_ID), last_id), last_id))
            return NOOK_ERROR_BLOCK_ID;
    } else {
        read_bands(job, NOOK_READ_FOR_SEEDS);
    }
    const int *size = job->layout.size;
    uint32_t *filled = job->cells.filled.words;
    if (size[0] % 16) NOOK_EACH_HALO_ROW(size)
    vec_store(filled + row, vec_field(vec_load(filled + row), 0, size[0]));
    return !table || rim_is_in_table(job) ? NOOK_OK : NOOK_ERROR_BLOCK_ID;
}

#endif
