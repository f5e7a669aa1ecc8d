// Classify: the cells that cast AO, out to the halo that a kernel needs.
#ifndef NOOK_MESH_CLASSIFY_DEEP_H
#define NOOK_MESH_CLASSIFY_DEEP_H

#include "classify_packed.h"

// The cells of a part along an axis, with a halo of `halo` cells.
static inline nook_span deep_span(const nook_layout *layout, int part, int axis, int halo) {
    const nook_span near = span_of_part(layout, part, axis);
    const int side = side_of_part(part, axis);
    return (nook_span){side < 0 ? -halo : near.begin, side > 0 ? near.begin + halo : near.end};
}

// Adds some cells of a row. Bit 0 of `cells` is at `first_x`.
NOOK_INLINE void add_deep_cells(deep_plane *to, int first_x, int y, int z, uint32_t cells) {
    const uint64_t line = (uint64_t)cells << (first_x + NOOK_MAX_HALO);
    to->words[deep_row(z, y)] |= (uint32_t)line;
    to->words[deep_row(z, y) + NOOK_DEEP_AFTER] |= (uint32_t)(line >> 2 * NOOK_MAX_HALO);
}

// Which of a row of ids cast AO. Raises `highest` to their ids.
NOOK_INLINE uint32_t casting_ids(const nook_block_table *table, const char *ids, ptrdiff_t step,
                                 int bytes, int count, uint32_t *highest) {
    uint32_t cells = 0;
    for (int x = 0; x < count; x++) {
        const uint32_t id = read_cell(ids + x * step, bytes);
        if (id > *highest) *highest = id;
        const bool casts =
            table ? id < table->count && has_trait(table->traits[id], NOOK_TRAIT_CASTS_AO) : id;
        cells |= (uint32_t)casts << x;
    }
    return cells;
}

// Adds the cells of an array's part that lie beyond the first cell of halo. Returns the highest id.
NOOK_INLINE uint32_t add_array_part(nook_mesh_job *job, int part, const nook_span spans[3],
                                    int bytes, int count) {
    const nook_layout *layout = &job->layout;
    const nook_grid *grid = &job->unstaged_ids;
    const nook_block_table *table = job->options.blocks;
    const ptrdiff_t step[3] = {grid->stride[0], grid->stride[1], grid->stride[2]};
    const char *first = grid->first[part];
    for (int axis = 0; axis < 3; axis++)
        first += (spans[axis].begin - span_of_part(layout, part, axis).begin) * step[axis];
    const bool whole_rows = count > NOOK_MAX_HALO && count % 16 == 0 && bytes == 2 && step[0] == 2;
    const bool at_end = side_of_part(part, 0);
    vec_row before = row_splat(0);
    uint32_t highest = 0, cells = 0;
    for (int z = spans[2].begin; z < spans[2].end; z++)
        for (int y = spans[1].begin; y < spans[1].end; y++) {
            if (!at_end && y >= -1 && y <= layout->size[1] && z >= -1 && z <= layout->size[2])
                continue;
            const char *ids =
                first + (y - spans[1].begin) * step[1] + (z - spans[2].begin) * step[2];
            if (!whole_rows) {
                cells = casting_ids(table, ids, step[0], bytes, count, &highest);
            } else if (!table) {
                cells = row_differs(row_load((const uint16_t *)ids, count), row_splat(0));
            } else {
                // Only the cells that differ from those of the last row are looked up.
                const vec_row row = row_load((const uint16_t *)ids, count);
                for (uint32_t new_ids = row_differs(row, before); new_ids; new_ids &= new_ids - 1) {
                    const int x = lowest_bit(new_ids);
                    cells = (cells & ~(1u << x)) |
                            casting_ids(table, ids + 2 * x, 2, 2, 1, &highest) << x;
                }
                before = row;
            }
            add_deep_cells(&job->faces.deep, spans[0].begin, y, z, cells);
        }
    return highest;
}

NOOK_KERNEL void add_packed_part(nook_mesh_job *job, int part, const nook_span spans[3]) {
    const nook_packed_ids ids = *job->layout.packed->ids[part];
    const int first_y = spans[1].begin & 31, count = spans[0].end - spans[0].begin;
    const int begin = inner_row(spans[2].begin & 31, 0),
              end = inner_row(((spans[2].end - 1) & 31) + 1, 0);
    uint32_t *casts = job->faces.some_visible.words; // Free until the first sheet.
    for (int word = begin; word < end; word += NOOK_LANES) vec_store(casts + word, vec_splat(~0u));
    for (int index = 0; index < ids.palette_count; index++) {
        const uint16_t id = ids.palette[index];
        if ((index && !id) || has_trait(traits_of_id(job->options.blocks, id), NOOK_TRAIT_CASTS_AO))
            continue;
        for (int word = begin; word < end; word += NOOK_LANES)
            vec_store(casts + word, vec_and(vec_load(casts + word),
                                            cells_other_than(&ids, word, (uint32_t)index)));
    }
    for (int z = spans[2].begin; z < spans[2].end; z++)
        for (int y = 0; y < spans[1].end - spans[1].begin; y++)
            add_deep_cells(&job->faces.deep, spans[0].begin, spans[1].begin + y, z,
                           casts[inner_row(z & 31, first_y + y)] >> (spans[0].begin & 31) &
                               low_bits(count));
}

// Returns the highest id that it met.
NOOK_KERNEL uint32_t add_deep_part(nook_mesh_job *job, int part, int halo) {
    const nook_layout *layout = &job->layout;
    nook_span spans[3];
    for (int axis = 0; axis < 3; axis++) spans[axis] = deep_span(layout, part, axis, halo);
    const int count = spans[0].end - spans[0].begin, bytes = job->unstaged_ids.bytes;
    if (layout->solid >> part & 1) {
        for (int z = spans[2].begin; z < spans[2].end; z++)
            for (int y = spans[1].begin; y < spans[1].end; y++)
                add_deep_cells(&job->faces.deep, spans[0].begin, y, z, low_bits(count));
    } else if (layout->packed) {
        if (layout->packed->ids[part]) add_packed_part(job, part, spans);
    } else if (job->unstaged_ids.first[part]) {
        if (bytes == 2 && count == 2) return add_array_part(job, part, spans, 2, 2);
        if (bytes == 2 && count == 3) return add_array_part(job, part, spans, 2, 3);
        return add_array_part(job, part, spans, bytes, count);
    }
    return 0;
}

// Fills `deep`: from `casts_ao` as far as that goes, and then from the view.
NOOK_KERNEL nook_status read_deep(nook_mesh_job *job) {
    const int *size = job->layout.size;
    uint32_t *words = job->faces.deep.words;
    memset(words, 0, sizeof job->faces.deep);
    for (int z = -1; z <= size[2]; z++)
        for (int y = -1; y <= size[1]; y += NOOK_LANES) {
            const wide_rows rows = load_wide(job->casts_ao, halo_row(z, y));
            const int count = size[1] + 1 - y;
            vec_store(words + deep_row(z, y), vec_first_lanes(vec_shl(rows.before, 2), count));
            vec_store(words + deep_row(z, y) + NOOK_DEEP_AFTER,
                      vec_first_lanes(vec_shr(rows.after, 2), count));
        }
    const uint32_t id_count = job->options.blocks ? job->options.blocks->count : NOOK_MAX_BLOCKS;
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++)
        if (part != NOOK_CENTRE && add_deep_part(job, part, halo_of(job->options.ao)) >= id_count)
            return NOOK_ERROR_BLOCK_ID;
    return NOOK_OK;
}

#endif
