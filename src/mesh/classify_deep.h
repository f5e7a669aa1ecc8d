// Classify: the cells that cast AO, out to the halo that a kernel needs.
#ifndef NOOK_MESH_CLASSIFY_DEEP_H
#define NOOK_MESH_CLASSIFY_DEEP_H

#include "classify_packed.h"
#include "stage.h"

// Adds cells to a row. Bit 0 of `line` is at x = -3.
NOOK_INLINE void add_deep_line(deep_plane *to, int y, int z, uint64_t line) {
    to->words[deep_row(z, y)] |= (uint32_t)line;
    to->words[deep_row(z, y) + NOOK_DEEP_AFTER] |= (uint32_t)(line >> 2 * NOOK_MAX_HALO);
}

NOOK_INLINE void add_deep_cells(deep_plane *to, int first_x, int y, int z, uint32_t cells) {
    add_deep_line(to, y, z, (uint64_t)cells << (first_x + NOOK_MAX_HALO));
}

// Reads the ids of arrays, and tells which cast AO.
typedef struct {
    const nook_traits *traits; // NULL without a table.
    uint32_t id_count;
    int bytes;
    bool unknown_id;
} id_reader;

NOOK_INLINE uint32_t casting_ids(id_reader *reader, const char *ids, ptrdiff_t step, int count) {
    uint32_t cells = 0;
    for (int x = 0; x < count; x++) {
        const uint32_t id = read_cell(ids + x * step, reader->bytes);
        if (reader->bytes == 4 && id > UINT16_MAX)
            reader->unknown_id = true;
        else
            cells |=
                (uint32_t)(reader->traits
                               ? has_trait(
                                     reader->traits[id < reader->id_count ? id : reader->id_count],
                                     NOOK_TRAIT_CASTS_AO)
                               : id != 0)
                << x;
    }
    return cells;
}

// A part of an array, from the first of the cells that the deep halo has in it.
NOOK_KERNEL part_cells deep_cells(const nook_mesh_job *job, int part, int halo) {
    static const uint32_t air;
    part_cells cells = cells_of_part(&job->layout, &job->unstaged_ids, part, &air);
    for (int axis = 0; axis < 3; axis++)
        if (side_of_part(part, axis) < 0) cells.first -= (halo - 1) * cells.step[axis];
    return cells;
}

// Adds the three parts that lie side by side along x, but not the rows that `casts_ao` gave.
NOOK_INLINE bool add_array_band(nook_mesh_job *job, int part, int halo, id_reader reader) {
    const int *size = job->layout.size, count = size[0];
    const part_cells low = deep_cells(job, part - 1, halo), high = deep_cells(job, part + 1, halo);
    const part_cells middle = deep_cells(job, part, halo);
    const nook_span ys = deep_span(&job->layout, part, 1, halo),
                    zs = deep_span(&job->layout, part, 2, halo);
    const bool whole_rows = count % 16 == 0 && reader.bytes == 2 && middle.step[0] == 2;
    vec_row before = row_splat(0);
    uint32_t cells = 0;
    for (int z = zs.begin; z < zs.end; z++) {
        const ptrdiff_t slice = z - zs.begin;
        ptrdiff_t at[3] = {slice * low.step[2], slice * middle.step[2], slice * high.step[2]};
        for (int y = ys.begin; y < ys.end;
             y++, at[0] += low.step[1], at[1] += middle.step[1], at[2] += high.step[1]) {
            const uint64_t ends =
                (uint64_t)casting_ids(&reader, low.first + at[0], low.step[0], halo)
                    << (NOOK_MAX_HALO - halo) |
                (uint64_t)casting_ids(&reader, high.first + at[2], high.step[0], halo)
                    << (NOOK_MAX_HALO + count);
            add_deep_line(&job->faces.deep, y, z, ends);
            if (part == NOOK_CENTRE || (y >= -1 && y <= size[1] && z >= -1 && z <= size[2]))
                continue;
            const char *ids = middle.first + at[1];
            if (!whole_rows) {
                cells = casting_ids(&reader, ids, middle.step[0], count);
            } else if (!reader.traits) {
                cells = row_differs(row_load((const uint16_t *)ids, count), row_splat(0));
            } else {
                // Only the cells that differ from those of the last row are looked up.
                const vec_row row = row_load((const uint16_t *)ids, count);
                for (uint32_t new_ids = row_differs(row, before); new_ids; new_ids &= new_ids - 1) {
                    const int x = lowest_bit(new_ids);
                    cells = (cells & ~(1u << x)) | casting_ids(&reader, ids + 2 * x, 2, 1) << x;
                }
                before = row;
            }
            add_deep_cells(&job->faces.deep, 0, y, z, cells);
        }
    }
    return !reader.unknown_id;
}

// Returns whether all ids are known.
NOOK_KERNEL bool add_array_parts(nook_mesh_job *job, int halo) {
    const nook_block_table *table = job->options.blocks;
    const id_reader any = {table ? table->traits : NULL, table ? table->count : 0,
                           job->unstaged_ids.bytes, false};
    const id_reader bare = {NULL, NOOK_MAX_BLOCKS, 2, false};
    bool known = true;
    for (int part = 1; part < NOOK_NEIGHBOUR_COUNT; part += 3)
        known &= table || any.bytes != 2 ? add_array_band(job, part, halo, any)
                 : halo == 2             ? add_array_band(job, part, 2, bare)
                                         : add_array_band(job, part, 3, bare);
    return known;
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

// Adds a part that is missing and solid, or packed.
NOOK_KERNEL void add_whole_part(nook_mesh_job *job, int part, int halo) {
    const nook_layout *layout = &job->layout;
    nook_span spans[3];
    for (int axis = 0; axis < 3; axis++) spans[axis] = deep_span(layout, part, axis, halo);
    if (layout->packed && layout->packed->ids[part]) add_packed_part(job, part, spans);
    if (!(layout->solid >> part & 1)) return;
    for (int z = spans[2].begin; z < spans[2].end; z++)
        for (int y = spans[1].begin; y < spans[1].end; y++)
            add_deep_cells(&job->faces.deep, spans[0].begin, y, z,
                           low_bits(spans[0].end - spans[0].begin));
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
    const int halo = halo_of(job->options.ao);
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++)
        if (part != NOOK_CENTRE) add_whole_part(job, part, halo);
    return job->layout.packed || add_array_parts(job, halo) ? NOOK_OK : NOOK_ERROR_BLOCK_ID;
}

#endif
