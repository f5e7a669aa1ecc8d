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

// Fills `filled` and `end_ids` from `part` and its two neighbours along x. An end's id is given as
// 1 unless it is air.
NOOK_KERNEL void read_packed_band(nook_mesh_job *job, int part) {
    const nook_packed_ids *const *ids = job->layout.packed->ids + part;
    const fill_test low = fill_test_of(ids[-1]), middle = fill_test_of(ids[0]),
                    high = fill_test_of(ids[1]);
    const nook_span ys = span_of_part(&job->layout, part, 1),
                    zs = span_of_part(&job->layout, part, 2);
    uint32_t *filled = job->cells.filled.words, *ends = job->cells.end_ids.words;
    for (int z = zs.begin; z < zs.end; z++) {
        const int word = inner_row(z & 31, ys.begin & 31), row = padded_row(z, ys.begin);
        if (ys.begin) {
            filled[row] = filled_row(middle, word);
            ends[row] = filled_row(low, word) >> 31 | (filled_row(high, word) & 1) << 16;
            continue;
        }
        for (int y = 0; y < 32; y += NOOK_LANES) {
            vec_store(filled + row + y, filled_rows(middle, word + y));
            vec_store(ends + row + y,
                      vec_or(vec_shr(filled_rows(low, word + y), 31),
                             vec_shr(vec_shl(filled_rows(high, word + y), 31), 15)));
        }
    }
}

// Rows of palette indices, decoded so that the cells with any one index take a single AND.
typedef struct {
    vec low[8], high[8]; // The cells with each value of bits 0 to 2, and of bits 3 to 5.
    const uint32_t *words;
    int pitch, plane_count;
} index_decoder;

NOOK_INLINE void decode_three_bits(const index_decoder *rows, int first, vec among, vec cells[8]) {
    cells[0] = among;
    NOOK_UNROLL
    for (int bit = 0; bit < 3; bit++) {
        const int number = first + bit;
        const vec set =
            number < rows->plane_count ? vec_load(rows->words + number * rows->pitch) : vec_zero();
        NOOK_UNROLL
        for (int value = 0; value < 1 << bit; value++) {
            cells[value | 1 << bit] = vec_and(cells[value], set);
            cells[value] = vec_and_not(cells[value], set);
        }
    }
}

NOOK_INLINE void decode_indices(index_decoder *rows, const uint32_t *words, vec among) {
    rows->words = words;
    decode_three_bits(rows, 0, among, rows->low);
    decode_three_bits(rows, 3, vec_splat(~0u), rows->high);
}

NOOK_INLINE vec cells_with_index(const index_decoder *rows, uint32_t index) {
    vec cells = vec_and(rows->low[index & 7], rows->high[index >> 3 & 7]);
    for (int bit = 6; bit < rows->plane_count; bit++)
        cells = vec_and(cells, vec_xor(vec_load(rows->words + bit * rows->pitch),
                                       vec_splat((index >> bit & 1) - 1)));
    return cells;
}

// The rows of a packed part that lie in the chunk or its halo, as one run of words in each plane.
typedef struct {
    const uint32_t *words;
    int pitch, plane_count, count;
    int end;       // -1 or 1 if only the cell at that end of each of our rows is in the part.
    int first_row; // In a padded plane.
    bool along_z;  // The part is above or below, and has one row in each slice.
} packed_rows;

// Rows along z are copied side by side into `gathered`, so that they fill vectors.
NOOK_INLINE packed_rows rows_of_part(const nook_layout *layout, int part, uint32_t *gathered) {
    const nook_packed_ids *ids = layout->packed->ids[part];
    const nook_span ys = span_of_part(layout, part, 1), zs = span_of_part(layout, part, 2);
    const int first = inner_row(zs.begin & 31, ys.begin & 31);
    packed_rows rows = {ids->plane_count ? ids->planes + first : gathered,
                        NOOK_PLANE_WORDS,
                        ids->plane_count,
                        (ys.end - ys.begin) * (zs.end - zs.begin),
                        side_of_part(part, 0),
                        padded_row(zs.begin, ys.begin),
                        ys.begin != 0};
    if (!rows.along_z) return rows;
    for (int bit = 0; bit < rows.plane_count; bit++)
        for (int z = 0; z < rows.count; z++)
            gathered[32 * bit + z] = rows.words[bit * NOOK_PLANE_WORDS + inner_row(z, 0)];
    rows.words = gathered;
    rows.pitch = 32;
    return rows;
}

// XORs a vector into a padded plane, at the part's rows from number `i`.
NOOK_INLINE void mark_rows(const packed_rows *rows, int i, vec marks, uint32_t *words) {
    words += rows->first_row;
    if (!rows->along_z) {
        words += i / 32 * NOOK_PITCH + i % 32;
        vec_store(words, vec_xor(vec_load(words), marks));
        return;
    }
    uint32_t each[NOOK_LANES];
    vec_store(each, marks);
    for (uint32_t lanes = vec_nonzero_lanes(marks); lanes; lanes &= lanes - 1)
        words[(i + lowest_bit(lanes)) * NOOK_PITCH] ^= each[lowest_bit(lanes)];
}

// The first trait that is found makes the ends of the rows matter. They start as plain or air.
NOOK_KERNEL void start_end_traits(nook_mesh_job *job) {
    for (int end = 0; end < 2; end++) {
        padded_plane *words = job->traits->ends[end];
        NOOK_EACH_PADDED_ROW(job->layout.size) {
            const vec filled = vec_sub(vec_zero(), load_end_ids(&job->cells, end, row));
            vec_store(words[0].words + row,
                      vec_and(filled, vec_splat((uint32_t)NOOK_PLAIN_TRAITS)));
            vec_store(words[1].words + row, vec_zero());
        }
    }
}

// Changes some cells of a part from plain to `traits`.
NOOK_INLINE void mark_traits(nook_mesh_job *job, const packed_rows *rows, int i, vec cells,
                             nook_traits traits) {
    nook_traits stored = traits & ~NOOK_DERIVED_TRAITS;
    if (stored & ~job->present_traits) {
        if (!job->present_traits) start_end_traits(job);
        add_trait_planes(job, stored);
    }
    for (; stored && !rows->end; stored &= stored - 1)
        mark_rows(rows, i, cells, trait_words(job, lowest_bit(stored)));
    const nook_traits change = traits ^ NOOK_PLAIN_TRAITS;
    for (int word = 0; rows->end && word < 2 && change >> 32 * word; word++)
        mark_rows(rows, i,
                  vec_select(vec_equal(cells, vec_zero()), vec_zero(),
                             vec_splat((uint32_t)(change >> 32 * word))),
                  job->traits->ends[rows->end > 0][word].words);
}

// Some entries of a palette that are neither air nor plain.
typedef struct {
    uint32_t indices[NOOK_MAX_NOTED_IDS];
    nook_traits traits[NOOK_MAX_NOTED_IDS];
    int count;
} palette_entries;

NOOK_KERNEL void mark_entries(nook_mesh_job *job, int part, const palette_entries *entries) {
    uint32_t gathered[32 * NOOK_MAX_PLANES + NOOK_MAX_LANES];
    const packed_rows rows = rows_of_part(&job->layout, part, gathered);
    const vec in_halo = vec_splat(rows.end < 0 ? 1u << 31 : rows.end ? 1 : ~0u);
    index_decoder decoder;
    decoder.pitch = rows.pitch;
    decoder.plane_count = rows.plane_count;
    for (int i = 0; i < rows.count; i += NOOK_LANES) {
        decode_indices(&decoder, rows.words + (rows.plane_count ? i : 0),
                       vec_first_lanes(in_halo, rows.count - i));
        for (int entry = 0; entry < entries->count; entry++) {
            const vec cells = cells_with_index(&decoder, entries->indices[entry]);
            if (vec_nonzero_lanes(cells)) mark_traits(job, &rows, i, cells, entries->traits[entry]);
        }
    }
}

NOOK_KERNEL void read_part_traits(nook_mesh_job *job, int part) {
    const nook_packed_ids *ids = job->layout.packed->ids[part];
    palette_entries entries;
    for (int index = 0; ids && index < ids->palette_count;) {
        for (entries.count = 0; index < ids->palette_count && entries.count < NOOK_MAX_NOTED_IDS;
             index++) {
            const nook_traits traits = traits_of_id(job->options.blocks, ids->palette[index]);
            entries.indices[entries.count] = (uint32_t)index;
            entries.traits[entries.count] = local_traits(job, traits);
            entries.count += traits && traits != NOOK_PLAIN_TRAITS;
        }
        if (entries.count) mark_entries(job, part, &entries);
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
    for (int part = 1; part < NOOK_NEIGHBOUR_COUNT; part += 3) read_packed_band(job, part);
    job->only_id = only_id_of(own);
    if (job->options.blocks)
        job->faces_sharing_textures =
            find_shared_faces(job->options.blocks, own->palette, (size_t)own->palette_count);
    // The chunk itself goes first, so that its group is the one that needs no planes.
    for (int i = 0; i < NOOK_NEIGHBOUR_COUNT && job->needs & NOOK_NEED_TRAITS; i++)
        read_part_traits(job, (NOOK_CENTRE + i) % NOOK_NEIGHBOUR_COUNT);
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
