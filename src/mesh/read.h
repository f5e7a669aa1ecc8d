// Read: a view's ids become bit planes. All kernel code that knows how ids are stored is in this
// file and in lookup.h, which finds the ids of single cells for the later stages.
#ifndef NOOK_MESH_READ_H
#define NOOK_MESH_READ_H

#include "../block/copy.h"
#include "plane.h"

// Trait planes. A job has only those that some cell needs.

NOOK_INLINE uint32_t *trait_words(const nook_mesh_job *job, int trait) {
    assert(has_trait(job->present_traits, trait));
    return job->traits->cells[trait].words;
}

// Adds an empty plane for each of `traits` that has none.
NOOK_KERNEL void add_trait_planes(nook_mesh_job *job, nook_traits traits) {
    const int size[3] = {job->layout.size[0], job->layout.size[1], job->layout.size[2]};
    nook_traits added = traits & ~job->present_traits;
    job->present_traits |= traits;
    for (; added; added &= added - 1) {
        uint32_t *words = trait_words(job, lowest_bit(added));
        NOOK_EACH_PADDED_ROW(size) vec_store(words + row, vec_zero());
    }
}

// An id's traits, with its group renumbered so that a chunk with one group has no group planes.
NOOK_INLINE nook_traits local_traits(nook_mesh_job *job, nook_traits traits) {
    if (!has_trait(traits, NOOK_TRAIT_GROUPED)) return traits;
    if (!job->own_group) job->own_group = (traits & NOOK_GROUP_TRAITS) | NOOK_TRAIT(GROUPED);
    return traits ^ (job->own_group & NOOK_GROUP_TRAITS);
}

// The faces on which two cubes among some ids have one texture. Ids may repeat.
NOOK_KERNEL uint8_t find_shared_faces(const nook_block_table *table, const uint16_t *ids,
                                      size_t count) {
    if (count > NOOK_MAX_NOTED_IDS) return table->shared_faces;
    uint8_t shared = 0;
    for (uint32_t faces = table->shared_faces; faces; faces &= faces - 1) {
        const uint16_t *textures = table->textures[lowest_bit(faces)];
        uint16_t owners[2 * NOOK_MAX_NOTED_IDS] = {0}; // A hash table of ids, by texture.
        for (size_t i = 0; i < count; i++) {
            const uint16_t id = ids[i];
            if (id >= table->count || !(table->traits[id] & NOOK_CUBE_TRAITS)) continue;
            size_t slot = textures[id] % (2 * NOOK_MAX_NOTED_IDS);
            while (owners[slot] && textures[owners[slot]] != textures[id])
                slot = (slot + 1) % (2 * NOOK_MAX_NOTED_IDS);
            if (owners[slot] && owners[slot] != id) shared |= (uint8_t)(faces & -faces);
            owners[slot] = id;
        }
    }
    return shared;
}

// Arrays.

static const uint16_t air_row[NOOK_CHUNK_SIZE];

// Rows are read where they lie if they are one or two whole runs of 16 16-bit ids, and the offsets
// between them fit a lane.
NOOK_KERNEL bool reads_in_place(const nook_layout *layout) {
    const ptrdiff_t *stride = layout->ids.stride, limit = INT32_MAX / (2 * NOOK_CHUNK_SIZE);
    return layout->ids.bytes == 2 && stride[0] == 2 && layout->size[0] % 16 == 0 &&
           stride[1] > -limit && stride[1] < limit && stride[2] > -limit && stride[2] < limit;
}

// Copies the ids into a form that can be read in place. Returns false if one has over 16 bits.
NOOK_KERNEL bool stage_ids(nook_mesh_job *job) {
    const nook_layout *layout = &job->layout;
    uint16_t *staged = job->cells.staged_ids;
    // Whole runs of 16 are read, so the cells after a short row's halo cell must be air.
    if (layout->size[0] % 16) memset(staged, 0, sizeof job->cells.staged_ids);
    const ptrdiff_t row = NOOK_STAGED_PITCH, slice = row * row;
    job->ids = (nook_grid){.stride = {2, 2 * row, 2 * slice}, .bytes = 2, .one_array = true};
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++)
        job->ids.first[part] = (char *)(staged + staged_cell(span_of_part(layout, part, 0).begin,
                                                             span_of_part(layout, part, 1).begin,
                                                             span_of_part(layout, part, 2).begin));
    return copy_grid(layout, &layout->ids, (dense_array){staged, 2, 1, row, slice, NULL});
}

NOOK_INLINE part_cells ids_of_part(const nook_mesh_job *job, int part) {
    return cells_of_part(&job->layout, &job->ids, part, 1, air_row);
}

static inline const uint16_t *ids_at(const part_cells *part, ptrdiff_t y, ptrdiff_t z) {
    return (const uint16_t *)(part->first + y * part->step[1] + z * part->step[2]);
}

NOOK_INLINE void compare_row(cell_planes *planes, ptrdiff_t row, vec_row cells, vec_row below,
                             vec_row behind) {
    planes->differs[0].words[row] = row_differs(cells, row_previous(cells));
    planes->differs[1].words[row] = row_differs(cells, below);
    planes->differs[2].words[row] = row_differs(cells, behind);
}

// How rows are read. Each field is a constant.
typedef struct {
    int count;      // 16 or 32 cells.
    bool one_array; // The halo lies around the chunk, so a row's ends are next to it.
    bool compares;  // `differs` is filled too, and each row's address is noted.
} row_reading;

// Reads the rows of `part` and of its two neighbours along x, or the whole array that it starts.
NOOK_INLINE void read_band(nook_mesh_job *job, int part, row_reading how) {
    const nook_layout *layout = &job->layout;
    cell_planes *planes = &job->cells;
    const uint16_t **noted = classify_scratch_of(job)->rows;
    const part_cells low = ids_of_part(job, part - 1), middle = ids_of_part(job, part),
                     high = ids_of_part(job, part + 1);
    const nook_span ys = span_of_part(layout, part, 1), zs = span_of_part(layout, part, 2);
    const ptrdiff_t width = layout->size[0];
    const ptrdiff_t rows = how.one_array ? layout->size[1] + 2 : ys.end - ys.begin;
    const ptrdiff_t slices = how.one_array ? layout->size[2] + 2 : zs.end - zs.begin;
    for (ptrdiff_t z = 0; z < slices; z++) {
        const ptrdiff_t first_row = padded_row(zs.begin + (int)z, ys.begin);
        vec_row below = row_splat(0);
        for (ptrdiff_t y = 0; y < rows; y++) {
            const ptrdiff_t row = first_row + y;
            const uint16_t *here = ids_at(&middle, y, z);
            const vec_row cells = row_load(here, how.count);
            const uint32_t low_id = how.one_array ? here[-1] : *ids_at(&low, y, z);
            const uint32_t high_id = how.one_array ? here[width] : *ids_at(&high, y, z);
            planes->filled.words[row] = row_differs(cells, row_splat(0));
            planes->end_ids.words[row] = low_id | high_id << 16;
            if (!how.compares) continue;
            const uint16_t *behind = ids_at(&middle, y, z ? z - 1 : 0);
            if (!z) behind = zs.begin < 0 ? air_row : noted[row - NOOK_PITCH];
            noted[row] = here;
            compare_row(planes, row, cells, below, row_load(behind, how.count));
            below = cells;
        }
    }
}

NOOK_INLINE void read_bands(nook_mesh_job *job, int count, bool compares) {
    if (job->ids.one_array)
        read_band(job, 1, (row_reading){count, true, compares});
    else
        for (int part = 1; part < NOOK_NEIGHBOUR_COUNT; part += 3)
            read_band(job, part, (row_reading){count, false, compares});
}

NOOK_INLINE void read_rows(nook_mesh_job *job, bool compares) {
    const int *size = job->layout.size;
    uint32_t *filled = job->cells.filled.words;
    if (size[0] > 16)
        read_bands(job, 32, compares);
    else
        read_bands(job, 16, compares);
    if (size[0] % 16 == 0) return;
    NOOK_EACH_PADDED_ROW(size)
    vec_store(filled + row, vec_field(vec_load(filled + row), 0, size[0]));
}

// Queues the cells whose id is neither that of the cell before along x, nor along z.
NOOK_KERNEL bit_queue find_run_starts(nook_mesh_job *job) {
    const int *size = job->layout.size;
    classify_scratch *scratch = classify_scratch_of(job);
    bit_queue queue = {scratch->queue, 0};
    for (int z = -1; z <= size[2]; z++)
        for (int y = -1; y <= size[1]; y += NOOK_LANES) {
            const int row = padded_row(z, y);
            const vec filled =
                vec_first_lanes(vec_load(job->cells.filled.words + row), size[1] + 1 - y);
            const vec starts = vec_or(vec_load(job->cells.differs[0].words + row), vec_splat(1));
            const vec found =
                vec_and(vec_and(filled, starts), vec_load(job->cells.differs[2].words + row));
            vec_store(scratch->follows.words + row, vec_and_not(filled, starts));
            vec_store(scratch->run_starts.words + row, found);
            queue_rows(&queue, row, found);
        }
    return queue;
}

// Notes the ids of the `count` cells in `found`, and marks their traits.
NOOK_KERNEL void look_up_run_starts(nook_mesh_job *job, size_t count) {
    const nook_block_table *table = job->options.blocks;
    classify_scratch *scratch = classify_scratch_of(job);
    // Most are plain. Sifting those out first costs no branch.
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t cell = scratch->found[i];
        const uint16_t id = scratch->rows[cell / 32][cell % 32];
        if (scratch->seen[id & 255] != id)
            scratch->seen[id & 255] = scratch->ids[scratch->id_count++ % NOOK_MAX_NOTED_IDS] = id;
        scratch->found[kept] = cell;
        kept += traits_of_id(table, id) != NOOK_PLAIN_TRAITS;
    }
    for (size_t i = 0; i < kept; i++) {
        const uint32_t row = scratch->found[i] / 32, x = scratch->found[i] % 32;
        nook_traits traits =
            local_traits(job, traits_of_id(table, scratch->rows[row][x])) & ~NOOK_DERIVED_TRAITS;
        if (traits & ~job->present_traits) add_trait_planes(job, traits);
        for (; traits; traits &= traits - 1) trait_words(job, lowest_bit(traits))[row] |= 1u << x;
    }
}

// Spreads a trait from the run starts through their runs.
NOOK_KERNEL void spread_trait(nook_mesh_job *job, uint32_t *words) {
    const int *size = job->layout.size;
    for (int y = -1; y <= size[1]; y += NOOK_LANES) {
        vec behind = vec_zero();
        for (int row = padded_row(-1, y); row <= padded_row(size[2], y); row += NOOK_PITCH) {
            const vec follows = vec_load(classify_scratch_of(job)->follows.words + row);
            const vec known =
                vec_or(vec_load(words + row),
                       vec_and_not(behind, vec_load(job->cells.differs[2].words + row)));
            // A run's first cell is always known. Adding 1 after it carries through the run.
            const vec second = vec_shl(vec_and_not(known, follows), 1);
            behind =
                vec_or(known, vec_and_not(follows, vec_add(follows, vec_and(second, follows))));
            vec_store(words + row, behind);
        }
    }
}

// The halo cells at one end of the rows have runs too, but only along z.
NOOK_KERNEL void look_up_ends(nook_mesh_job *job, int end) {
    const int *size = job->layout.size;
    padded_plane *words = job->traits->ends[end];
    bit_queue starts = {classify_scratch_of(job)->queue, 0};
    for (int y = -1; y <= size[1]; y += NOOK_LANES) {
        vec behind = vec_splat(~0u);
        for (int row = padded_row(-1, y); row <= padded_row(size[2], y); row += NOOK_PITCH) {
            const vec here = load_end_ids(&job->cells, end, row);
            queue_rows(&starts, row, vec_first_lanes(vec_xor(here, behind), size[1] + 1 - y));
            behind = here;
        }
    }
    nook_traits found = 0;
    for (size_t i = 0; i < starts.count; i++) {
        const uint32_t row = starts.rows[i];
        const uint16_t id = (uint16_t)(job->cells.end_ids.words[row] >> 16 * end);
        const nook_traits traits = local_traits(job, traits_of_id(job->options.blocks, id));
        words[0].words[row] = (uint32_t)traits;
        words[1].words[row] = (uint32_t)(traits >> 32);
        found |= traits;
    }
    add_trait_planes(job, found & ~NOOK_DERIVED_TRAITS);
}

NOOK_KERNEL void spread_ends(nook_mesh_job *job, int end, int word) {
    const int *size = job->layout.size;
    uint32_t *traits = job->traits->ends[end][word].words;
    for (int y = -1; y <= size[1]; y += NOOK_LANES) {
        vec behind = vec_load(traits + padded_row(-1, y));
        for (int row = padded_row(0, y); row <= padded_row(size[2], y); row += NOOK_PITCH) {
            const vec_condition same = vec_equal(load_end_ids(&job->cells, end, row),
                                                 load_end_ids(&job->cells, end, row - NOOK_PITCH));
            behind = vec_select(same, behind, vec_load(traits + row));
            vec_store(traits + row, behind);
        }
    }
}

// Most cells have the id of the cell before them along x or z, and so its traits. Only the rest,
// the run starts, are looked up, so the cost does not depend on the size of the table.
NOOK_KERNEL void read_array_traits(nook_mesh_job *job) {
    classify_scratch *scratch = classify_scratch_of(job);
    memset(scratch->seen, 0, sizeof scratch->seen);
    scratch->id_count = 0;
    for (bit_queue queue = find_run_starts(job); queue.count;)
        look_up_run_starts(job, take_round(&queue, scratch->run_starts.words, scratch->found));
    for (nook_traits traits = job->present_traits; traits; traits &= traits - 1)
        spread_trait(job, trait_words(job, lowest_bit(traits)));
    job->faces_sharing_textures =
        find_shared_faces(job->options.blocks, scratch->ids, scratch->id_count);
    for (int end = 0; end < 2; end++) look_up_ends(job, end);
    for (int word = 0; word < 2 && job->present_traits >> 32 * word; word++)
        for (int end = 0; end < 2; end++) spread_ends(job, end, word);
}

// Returns false if an id has over 16 bits.
NOOK_KERNEL bool read_arrays(nook_mesh_job *job) {
    if (reads_in_place(&job->layout))
        job->ids = job->layout.ids;
    else if (!stage_ids(job))
        return false;
    if (job->needs & NOOK_NEED_TRAITS) {
        read_rows(job, true);
        read_array_traits(job);
    } else {
        read_rows(job, false);
    }
    return true;
}

// Snapshots, whose cells are already planes of palette indices.

// What tells the cells of a part from air: the planes to OR, onto a word to start from.
typedef struct {
    const uint32_t *planes;
    int plane_count;
    uint32_t start;
} fill_test;

// Entry 0 is air if any cell is.
NOOK_INLINE fill_test fill_test_of(const nook_packed_ids *ids) {
    if (!ids || ids->palette[0]) return (fill_test){NULL, 0, ids ? ~0u : 0};
    return (fill_test){ids->planes, ids->plane_count, 0};
}

NOOK_INLINE vec filled_rows(fill_test test, int word) {
    vec filled = vec_splat(test.start);
    for (int i = 0; i < test.plane_count; i++)
        filled = vec_or(filled, vec_load(test.planes + i * NOOK_PLANE_WORDS + word));
    return filled;
}

NOOK_INLINE uint32_t filled_row(fill_test test, int word) {
    for (int i = 0; i < test.plane_count; i++)
        test.start |= test.planes[i * NOOK_PLANE_WORDS + word];
    return test.start;
}

// The mask of the parts that touch a cell of the chunk other than air. No face can see the rest.
NOOK_KERNEL uint32_t touched_parts(const padded_plane *filled) {
    uint32_t parts = 0;
    for (int dz = -1; dz <= 1; dz++) {
        uint32_t rows[32], all = 0;
        for (int y = 0; y < 32; y += NOOK_LANES) {
            vec any = vec_zero();
            for (int z = dz > 0 ? 31 : 0; z <= (dz < 0 ? 0 : 31); z++)
                any = vec_or(any, vec_load(filled->words + padded_row(z, y)));
            vec_store(rows + y, any);
            all |= vec_or_of_lanes(any);
        }
        for (int dy = -1; dy <= 1; dy++) {
            const uint32_t xs = dy < 0 ? rows[0] : dy ? rows[31] : all;
            parts |= ((xs & 1) | (uint32_t)(xs != 0) << 1 | xs >> 31 << 2)
                     << NOOK_NEIGHBOUR(-1, dy, dz);
        }
    }
    return parts;
}

// Fills `filled`, or `end_ids`, or both, from `part` and its two neighbours along x. An end's id is
// given as 1 unless it is air. Parts outside the mask `wanted` read as air.
NOOK_INLINE void read_packed_band(nook_mesh_job *job, int part, uint32_t wanted, bool with_middle,
                                  bool with_ends) {
    fill_test tests[3];
    for (int i = 0; i < 3; i++)
        tests[i] = fill_test_of(wanted >> (part + i - 1) & 1 ? job->layout.packed->ids[part + i - 1]
                                                             : NULL);
    const nook_span ys = span_of_part(&job->layout, part, 1),
                    zs = span_of_part(&job->layout, part, 2);
    uint32_t *filled = job->cells.filled.words, *ends = job->cells.end_ids.words;
    for (int z = zs.begin; z < zs.end; z++) {
        const int word = inner_row(z & 31, ys.begin & 31), row = padded_row(z, ys.begin);
        if (ys.begin) {
            filled[row] = filled_row(tests[1], word);
            ends[row] = filled_row(tests[0], word) >> 31 | (filled_row(tests[2], word) & 1) << 16;
            continue;
        }
        for (int y = 0; y < 32; y += NOOK_LANES) {
            if (with_middle) vec_store(filled + row + y, filled_rows(tests[1], word + y));
            if (with_ends)
                vec_store(ends + row + y,
                          vec_or(vec_shr(filled_rows(tests[0], word + y), 31),
                                 vec_shr(vec_shl(filled_rows(tests[2], word + y), 31), 15)));
        }
    }
}

// The first trait that is found makes the ends of the rows matter. They start as plain or air.
NOOK_KERNEL void add_packed_traits(nook_mesh_job *job, nook_traits stored) {
    for (int end = 0; end < 2 && !job->present_traits; end++) {
        padded_plane *words = job->traits->ends[end];
        for (int row = 0; row < NOOK_PADDED_WORDS; row += NOOK_LANES) {
            const vec filled = vec_sub(vec_zero(), load_end_ids(&job->cells, end, row));
            vec_store(words[0].words + row,
                      vec_and(filled, vec_splat((uint32_t)NOOK_PLAIN_TRAITS)));
            vec_store(words[1].words + row, vec_zero());
        }
    }
    add_trait_planes(job, stored);
}

// The chunk's own cells are decoded a few slices at a time, so that those with any one palette
// index take a single AND. A trait's plane is then the OR of its entries, with no branch on the
// cells.
enum {
    NOOK_DECODED_SLICES = 4,
    NOOK_DECODED_BITS = 4,
    NOOK_DECODED_ENTRIES = 1 << 2 * NOOK_DECODED_BITS
};
typedef struct {
    vec slices[NOOK_DECODED_SLICES];
} decoded_cells;

// Splits `by_value[0]` into the cells with each value of the index's bits from `first` up to `end`.
NOOK_INLINE void decode_bits(const uint32_t *words, int first, int end, decoded_cells *by_value) {
    for (int bit = first, count = 1; bit < end; bit++, count *= 2)
        for (int value = 0; value < count; value++) {
            NOOK_UNROLL
            for (int z = 0; z < NOOK_DECODED_SLICES; z++) {
                const vec set = vec_load(words + bit * NOOK_PLANE_WORDS + inner_row(z, 0)),
                          cells = by_value[value].slices[z];
                by_value[value + count].slices[z] = vec_and(cells, set);
                by_value[value].slices[z] = vec_and_not(cells, set);
            }
        }
}

// Marks the traits of the palette's entries from `first` on, as many as are decoded at once.
NOOK_KERNEL void read_own_traits(nook_mesh_job *job, int first) {
    const nook_packed_ids ids = *job->layout.packed->ids[NOOK_CENTRE];
    uint8_t(*entries)[NOOK_DECODED_ENTRIES] = classify_scratch_of(job)->entries_with;
    int counts[NOOK_TRAIT_COUNT] = {0};
    nook_traits found = 0;
    for (int i = 0; i < NOOK_DECODED_ENTRIES && first + i < ids.palette_count; i++) {
        nook_traits traits =
            local_traits(job, traits_of_id(job->options.blocks, ids.palette[first + i])) &
            ~NOOK_DERIVED_TRAITS;
        for (found |= traits; traits; traits &= traits - 1)
            entries[lowest_bit(traits)][counts[lowest_bit(traits)]++] = (uint8_t)i;
    }
    if (!found) return;
    add_packed_traits(job, found);

    const int bits =
                  ids.plane_count < 2 * NOOK_DECODED_BITS ? ids.plane_count : 2 * NOOK_DECODED_BITS,
              low_count = bits / 2;
    decoded_cells low[1 << NOOK_DECODED_BITS], high[1 << NOOK_DECODED_BITS];
    for (int y = 0; y < 32; y += NOOK_LANES)
        for (int slice = 0; slice < 32; slice += NOOK_DECODED_SLICES) {
            const uint32_t *words = bits ? ids.planes + inner_row(slice, y) : NULL;
            vec any = vec_zero();
            NOOK_UNROLL
            for (int z = 0; z < NOOK_DECODED_SLICES; z++) {
                vec cells = vec_load(job->cells.filled.words + padded_row(slice + z, y));
                for (int bit = bits; bit < ids.plane_count; bit++)
                    cells = vec_and(cells, vec_xor(vec_load(ids.planes + bit * NOOK_PLANE_WORDS +
                                                            inner_row(slice + z, y)),
                                                   vec_splat((uint32_t)(first >> bit & 1) - 1)));
                low[0].slices[z] = high[0].slices[z] = cells;
                any = vec_or(any, cells);
            }
            if (!vec_nonzero_lanes(any)) continue;
            decode_bits(words, 0, low_count, low);
            decode_bits(words, low_count, bits, high);
            for (nook_traits traits = found; traits; traits &= traits - 1) {
                const int trait = lowest_bit(traits);
                uint32_t *to = trait_words(job, trait) + padded_row(slice, y);
                decoded_cells cells;
                NOOK_UNROLL
                for (int z = 0; z < NOOK_DECODED_SLICES; z++)
                    cells.slices[z] = vec_load(to + z * NOOK_PITCH);
                for (int i = 0; i < counts[trait]; i++) {
                    const decoded_cells *a = &low[entries[trait][i] & low_bits(low_count)],
                                        *b = &high[entries[trait][i] >> low_count];
                    NOOK_UNROLL
                    for (int z = 0; z < NOOK_DECODED_SLICES; z++)
                        cells.slices[z] =
                            vec_or(cells.slices[z], vec_and(a->slices[z], b->slices[z]));
                }
                NOOK_UNROLL
                for (int z = 0; z < NOOK_DECODED_SLICES; z++)
                    vec_store(to + z * NOOK_PITCH, cells.slices[z]);
            }
        }
}

// The cells of a part of the halo, gathered into at most 32 words of each plane.
typedef struct {
    uint32_t planes[NOOK_MAX_PLANES][32], cells[32]; // The second is a mask of the part's own.
    int count;
    int end;             // -1 or 1 if the part has only the cell at that end of each of our rows.
    bool by_bit;         // It is a whole side along x, and has slice z in bit z of word y.
    int first_row, step; // Of its words, in a padded plane.
} halo_part;

NOOK_INLINE void gather_part(const nook_layout *layout, int part, halo_part *to) {
    const nook_packed_ids ids = *layout->packed->ids[part];
    const nook_span ys = span_of_part(layout, part, 1), zs = span_of_part(layout, part, 2);
    const int first = inner_row(zs.begin & 31, ys.begin & 31), end = side_of_part(part, 0);
    to->end = end;
    to->by_bit = !ys.begin && !zs.begin;
    to->count = ys.begin && zs.begin ? 1 : 32;
    to->first_row = padded_row(zs.begin, ys.begin);
    to->step = ys.begin ? NOOK_PITCH : 1;
    const vec own = vec_splat(!end || to->by_bit ? ~0u : end < 0 ? 1u << 31 : 1);
    for (int i = 0; i < to->count; i += NOOK_LANES)
        vec_store(to->cells + i, vec_first_lanes(own, to->count - i));
    for (int bit = 0; bit < ids.plane_count; bit++) {
        const uint32_t *words = ids.planes + bit * NOOK_PLANE_WORDS + first;
        for (int z = 0; z < to->count && ys.begin; z++) to->planes[bit][z] = words[inner_row(z, 0)];
        for (int y = 0; y < 32 && !ys.begin; y += NOOK_LANES) {
            vec column = zs.begin ? vec_load(words + y) : vec_zero();
            for (int z = 0; z < 32 && !zs.begin && end < 0; z++)
                column = vec_blend(vec_splat(1u << 31), vec_load(words + inner_row(z, y)),
                                   vec_shr(column, 1));
            for (int z = 31; z >= 0 && !zs.begin && end > 0; z--)
                column = vec_blend(vec_splat(1), vec_load(words + inner_row(z, y)),
                                   vec_add(column, column));
            vec_store(to->planes[bit] + y, column);
        }
    }
}

// XORs a part's words into a padded plane.
NOOK_INLINE void mark_words(const halo_part *part, const uint32_t *marks, uint32_t *words) {
    words += part->first_row;
    for (int i = 0; i < part->count; i += NOOK_LANES)
        if (part->step == 1)
            vec_store(words + i, vec_xor(vec_load(words + i), vec_load(marks + i)));
        else
            for (uint32_t lanes = vec_nonzero_lanes(vec_load(marks + i)); lanes; lanes &= lanes - 1)
                words[(i + lowest_bit(lanes)) * NOOK_PITCH] ^= marks[i + lowest_bit(lanes)];
}

// XORs `change` into the words of one end, wherever a row has any of `cells`.
NOOK_INLINE void mark_ends(const halo_part *part, const uint32_t *cells, uint32_t change,
                           uint32_t *words) {
    uint32_t marks[32];
    vec any = vec_zero();
    for (int i = 0; i < part->count; i += NOOK_LANES) {
        any = vec_or(any, vec_load(cells + i));
        vec_store(marks + i, vec_select(vec_equal(vec_load(cells + i), vec_zero()), vec_zero(),
                                        vec_splat(change)));
    }
    if (!part->by_bit) {
        mark_words(part, marks, words);
        return;
    }
    for (uint32_t slices = vec_or_of_lanes(any); slices; slices &= slices - 1)
        for (int y = 0; y < 32; y += NOOK_LANES) {
            uint32_t *to = words + padded_row(lowest_bit(slices), y);
            const vec here = vec_and(vec_load(cells + y), vec_splat(slices & (0u - slices)));
            vec_store(to, vec_select(vec_equal(here, vec_zero()), vec_load(to),
                                     vec_xor(vec_load(to), vec_splat(change))));
        }
}

// Changes some cells of a part from plain to `traits`.
NOOK_INLINE void mark_traits(nook_mesh_job *job, const halo_part *part, const uint32_t *cells,
                             nook_traits traits) {
    nook_traits stored = traits & ~NOOK_DERIVED_TRAITS;
    if (stored & ~job->present_traits) add_packed_traits(job, stored);
    for (; stored && !part->end; stored &= stored - 1)
        mark_words(part, cells, trait_words(job, lowest_bit(stored)));
    const nook_traits change = traits ^ NOOK_PLAIN_TRAITS;
    for (int word = 0; part->end && word < 2 && change >> 32 * word; word++)
        mark_ends(part, cells, (uint32_t)(change >> 32 * word),
                  job->traits->ends[part->end > 0][word].words);
}

static inline bool is_unusual(nook_traits traits) { return traits && traits != NOOK_PLAIN_TRAITS; }

// A part of the halo has few of its chunk's ids. So this takes the id of the first cell that is
// left, and with it all the cells that have that id.
NOOK_KERNEL void read_halo_traits(nook_mesh_job *job, int number) {
    const nook_block_table *table = job->options.blocks;
    const nook_packed_ids *ids = job->layout.packed->ids[number];
    int plain = 0;
    while (ids && plain < ids->palette_count &&
           !is_unusual(traits_of_id(table, ids->palette[plain])))
        plain++;
    if (!ids || plain == ids->palette_count) return;
    halo_part part;
    gather_part(&job->layout, number, &part);
    const int plane_count = ids->plane_count;
    for (uint32_t rows = low_bits(part.count); rows;) {
        const int row = lowest_bit(rows), x = lowest_bit(part.cells[row]);
        uint32_t index = 0, same[32];
        for (int bit = 0; bit < plane_count; bit++)
            index |= (part.planes[bit][row] >> x & 1) << bit;
        rows = 0;
        for (int i = 0; i < part.count; i += NOOK_LANES) {
            vec other = vec_zero();
            for (int bit = 0; bit < plane_count; bit++)
                other = vec_or(other, vec_xor(vec_load(part.planes[bit] + i),
                                              vec_splat(0u - (index >> bit & 1))));
            const vec cells = vec_load(part.cells + i), left = vec_and(cells, other);
            vec_store(same + i, vec_xor(cells, left));
            vec_store(part.cells + i, left);
            rows |= vec_nonzero_lanes(left) << i;
        }
        const nook_traits traits = traits_of_id(table, ids->palette[index]);
        if (is_unusual(traits)) mark_traits(job, &part, same, local_traits(job, traits));
    }
}

NOOK_KERNEL uint32_t only_id_of(const nook_packed_ids *ids) {
    uint32_t only = 0;
    for (int index = 0; index < ids->palette_count; index++) {
        if (only && ids->palette[index]) return 0;
        only |= ids->palette[index];
    }
    return only;
}

NOOK_KERNEL void read_packed(nook_mesh_job *job) {
    const nook_packed_ids *own = job->layout.packed->ids[NOOK_CENTRE];
    read_packed_band(job, NOOK_CENTRE, ~0u, true, false);
    // A kernel and a volume look farther.
    const uint32_t parts = job->needs & (NOOK_NEED_SOFT_AO | NOOK_NEED_VOLUME)
                               ? ~0u
                               : touched_parts(&job->cells.filled);
    for (int part = 1; part < NOOK_NEIGHBOUR_COUNT; part += 3)
        read_packed_band(job, part, parts, part != NOOK_CENTRE, true);
    job->only_id = only_id_of(own);
    if (job->options.blocks)
        job->faces_sharing_textures =
            find_shared_faces(job->options.blocks, own->palette, (size_t)own->palette_count);
    if (!(job->needs & NOOK_NEED_TRAITS)) return;
    // The chunk itself goes first, so that its group is the one that needs no planes.
    for (int first = 0; first < own->palette_count; first += NOOK_DECODED_ENTRIES)
        read_own_traits(job, first);
    if (has_trait(job->present_traits, NOOK_TRAIT_SHAPE))
        job->only_id = 0; // Shapes look up air too.
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++)
        if (part != NOOK_CENTRE && parts >> part & 1) read_halo_traits(job, part);
}

// The cells that cast a kernel's AO, beyond the first cell of the halo.

// Adds cells to a row. Bit 0 of `line` is at x = -3.
NOOK_INLINE void add_halo3_line(halo3_plane *to, int y, int z, uint64_t line) {
    to->words[halo3_row(z, y)] |= (uint32_t)line;
    to->words[halo3_row(z, y) + NOOK_HALO3_AFTER] |= (uint32_t)(line >> 2 * NOOK_MAX_HALO);
}

NOOK_INLINE void add_halo3_cells(halo3_plane *to, int first_x, int y, int z, uint32_t cells) {
    add_halo3_line(to, y, z, (uint64_t)cells << (first_x + NOOK_MAX_HALO));
}

typedef struct {
    const nook_block_table *table;
    int bytes;
    uint32_t all_ids; // ORed.
} id_reader;

NOOK_INLINE uint32_t casting_ids(id_reader *reader, const char *ids, ptrdiff_t step, int count) {
    uint32_t cells = 0;
    for (int x = 0; x < count; x++) {
        const uint32_t id = read_cell(ids + x * step, reader->bytes);
        reader->all_ids |= id;
        cells |= (uint32_t)has_trait(traits_of_id(reader->table, id), NOOK_TRAIT_CASTS_SOFT_AO)
                 << x;
    }
    return cells;
}

// Adds the three parts that lie side by side along x, but not the rows that `casts_ao` gave.
// Returns false if an id has over 16 bits.
NOOK_INLINE bool add_array_band(nook_mesh_job *job, int part, int halo, id_reader reader) {
    const int *size = job->layout.size, count = size[0];
    static const uint32_t air;
    const nook_grid *grid = &job->layout.ids;
    const part_cells low = cells_of_part(&job->layout, grid, part - 1, halo, &air),
                     middle = cells_of_part(&job->layout, grid, part, halo, &air),
                     high = cells_of_part(&job->layout, grid, part + 1, halo, &air);
    const nook_span ys = span_with_halo(&job->layout, part, 1, halo),
                    zs = span_with_halo(&job->layout, part, 2, halo);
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
            add_halo3_line(&job->cells.casts_soft_ao, y, z, ends);
            if (part == NOOK_CENTRE || (y >= -1 && y <= size[1] && z >= -1 && z <= size[2]))
                continue;
            const char *ids = middle.first + at[1];
            if (!whole_rows) {
                cells = casting_ids(&reader, ids, middle.step[0], count);
            } else if (!reader.table) {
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
            add_halo3_cells(&job->cells.casts_soft_ao, 0, y, z, cells);
        }
    }
    return reader.all_ids <= UINT16_MAX;
}

NOOK_KERNEL bool add_array_parts(nook_mesh_job *job, int halo) {
    const id_reader any = {job->options.blocks, job->layout.ids.bytes, 0}, plain = {NULL, 2, 0};
    bool fits = true;
    for (int part = 1; part < NOOK_NEIGHBOUR_COUNT; part += 3)
        fits &= job->needs & NOOK_NEED_TRAITS || any.bytes != 2
                    ? add_array_band(job, part, halo, any)
                : halo == 2 ? add_array_band(job, part, 2, plain)
                            : add_array_band(job, part, 3, plain);
    return fits;
}

// The cells of a vector of rows whose palette index is not `index`.
NOOK_INLINE vec cells_other_than(const nook_packed_ids *ids, int word, uint32_t index) {
    vec other = vec_zero();
    for (int bit = 0; bit < ids->plane_count; bit++)
        other = vec_or(other, vec_xor(vec_load(ids->planes + bit * NOOK_PLANE_WORDS + word),
                                      vec_splat(0u - (index >> bit & 1))));
    return other;
}

NOOK_KERNEL void add_packed_part(nook_mesh_job *job, int part, const nook_span spans[3]) {
    const nook_packed_ids ids = *job->layout.packed->ids[part];
    const int first_y = spans[1].begin & 31, count = spans[0].end - spans[0].begin;
    const int begin = inner_row(spans[2].begin & 31, 0),
              end = inner_row(((spans[2].end - 1) & 31) + 1, 0);
    uint32_t *casts = classify_scratch_of(job)->part_casts.words;
    for (int word = begin; word < end; word += NOOK_LANES) vec_store(casts + word, vec_splat(~0u));
    for (int index = 0; index < ids.palette_count; index++) {
        const uint16_t id = ids.palette[index];
        if ((index && !id) ||
            has_trait(traits_of_id(job->options.blocks, id), NOOK_TRAIT_CASTS_SOFT_AO))
            continue;
        for (int word = begin; word < end; word += NOOK_LANES)
            vec_store(casts + word, vec_and(vec_load(casts + word),
                                            cells_other_than(&ids, word, (uint32_t)index)));
    }
    for (int z = spans[2].begin; z < spans[2].end; z++)
        for (int y = 0; y < spans[1].end - spans[1].begin; y++)
            add_halo3_cells(&job->cells.casts_soft_ao, spans[0].begin, spans[1].begin + y, z,
                            casts[inner_row(z & 31, first_y + y)] >> (spans[0].begin & 31) &
                                low_bits(count));
}

// Adds a part that is missing and solid, or packed.
NOOK_KERNEL void add_whole_part(nook_mesh_job *job, int part, int halo) {
    const nook_layout *layout = &job->layout;
    nook_span spans[3];
    for (int axis = 0; axis < 3; axis++) spans[axis] = span_with_halo(layout, part, axis, halo);
    if (layout->packed && layout->packed->ids[part]) add_packed_part(job, part, spans);
    if (!(layout->solid >> part & 1)) return;
    for (int z = spans[2].begin; z < spans[2].end; z++)
        for (int y = spans[1].begin; y < spans[1].end; y++)
            add_halo3_cells(&job->cells.casts_soft_ao, spans[0].begin, y, z,
                            low_bits(spans[0].end - spans[0].begin));
}

// Adds the rest of the halo to `casts_soft_ao`. Returns false if an id has over 16 bits.
NOOK_KERNEL bool read_halo3(nook_mesh_job *job) {
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++)
        if (part != NOOK_CENTRE) add_whole_part(job, part, job->halo);
    return job->layout.packed || add_array_parts(job, job->halo);
}

#endif
