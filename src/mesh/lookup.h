// Look-up: the ids of the cells that turned out to have faces. Most cells have none, so the later
// stages come back for these few, and read.h does not prepare them all.
#ifndef NOOK_MESH_LOOKUP_H
#define NOOK_MESH_LOOKUP_H

#include "../base/transpose.h"
#include "read.h"

// Of a cell in the chunk.
NOOK_INLINE uint16_t id_at(const nook_mesh_job *job, int x, int y, int z) {
    if (job->layout.packed) return packed_id(job->layout.packed->ids[NOOK_CENTRE], x, y, z);
    const ptrdiff_t offset = y * job->ids.stride[1] + z * job->ids.stride[2];
    return ((const uint16_t *)(job->ids.first[NOOK_CENTRE] + offset))[x];
}

// A quicker way to the same, which prepare_lookups() opens for the cells in `near_rows`.
typedef struct {
    const uint8_t
        *cells; // Ids, or with a `palette` 8-bit indices. NULL if there is no quicker way.
    const uint16_t *palette;
    ptrdiff_t row, slice;
} id_finder;

NOOK_INLINE id_finder id_finder_of(const nook_mesh_job *job) {
    if (!job->layout.packed)
        return (id_finder){(const uint8_t *)job->ids.first[NOOK_CENTRE], NULL, job->ids.stride[1],
                           job->ids.stride[2]};
    const nook_packed_ids *ids = job->layout.packed->ids[NOOK_CENTRE];
    return (id_finder){ids->plane_count <= 8 && !job->only_id ? job->cells.palette_indices : NULL,
                       ids->palette, 0, 0};
}

NOOK_INLINE uint16_t near_id_at(const nook_mesh_job *job, const id_finder *finder, int x, int y,
                                int z) {
    if (!finder->cells) return id_at(job, x, y, z);
    if (finder->palette)
        return finder->palette[finder->cells[4 * inner_row(8 * z + (x & 7), y) + (x >> 3)]];
    return ((const uint16_t *)(finder->cells + y * finder->row + z * finder->slice))[x];
}

// The rows of the chunk in slice `z` whose ids may be looked up. Shapes look at their neighbours'.
static inline uint32_t looked_up_rows(const nook_mesh_job *job, int z) {
    return has_trait(job->present_traits, NOOK_TRAIT_SHAPE)
               ? (uint32_t)(job->near_rows[1][z + 1] >> 1)
               : job->cells.rows_with_faces[z];
}

NOOK_INLINE void compare_rows_with_faces(nook_mesh_job *job, uint32_t slices, int count) {
    const part_cells ids = ids_of_part(job, NOOK_CENTRE);
    for (; slices; slices &= slices - 1) {
        const int z = lowest_bit(slices), behind = z ? z - 1 : 0;
        const uint32_t rows = job->cells.rows_with_faces[z];
        vec_row below = row_splat(0);
        for (int y = lowest_bit(rows); y <= highest_bit(rows); y++) {
            const vec_row cells = row_load(ids_at(&ids, y, z), count);
            compare_row(&job->cells, padded_row(z, y), cells, below,
                        row_load(ids_at(&ids, y, behind), count));
            below = cells;
        }
    }
}

NOOK_KERNEL void compare_packed_ids(nook_mesh_job *job) {
    const nook_packed_ids ids = *job->layout.packed->ids[NOOK_CENTRE];
    for (uint32_t slices = job->exposed.mask[2]; slices; slices &= slices - 1) {
        const int z = lowest_bit(slices);
        const nook_span rows = tight_span_of(job->cells.rows_with_faces[z]);
        for (int row = inner_row(z, rows.begin); row < inner_row(z, rows.end); row += NOOK_LANES) {
            vec along_x = vec_zero(), along_y = vec_zero(), along_z = vec_zero();
            for (int bit = 0; bit < ids.plane_count; bit++) {
                const uint32_t *words = ids.planes + bit * NOOK_PLANE_WORDS + row;
                const vec cells = vec_load(words);
                const vec below = row ? vec_load(words - 1) : vec_previous_lanes(cells, cells);
                along_x = vec_or(along_x, vec_xor(cells, vec_shl(cells, 1)));
                along_y = vec_or(along_y, vec_xor(cells, below));
                along_z = vec_or(along_z, vec_xor(cells, vec_load(z ? words - 32 : words)));
            }
            vec_store(job->cells.differs[0].words + padded_row(z, row % 32), along_x);
            vec_store(job->cells.differs[1].words + padded_row(z, row % 32), along_y);
            vec_store(job->cells.differs[2].words + padded_row(z, row % 32), along_z);
        }
    }
}

// Transposes a packed chunk's planes into indices of `bits` bits, 8 or 16. That leaves cell x of a
// row in field x / bits of that row's word number x % bits.
NOOK_INLINE void spread_indices(nook_mesh_job *job, int bits) {
    const nook_packed_ids ids = *job->layout.packed->ids[NOOK_CENTRE];
    for (int z = 0; z < 32; z++) {
        if (!looked_up_rows(job, z)) continue;
        const nook_span rows = tight_span_of(looked_up_rows(job, z));
        for (int y = rows.begin; y < rows.end; y += NOOK_LANES) {
            vec words[16];
            NOOK_UNROLL
            for (int bit = 0; bit < bits; bit++)
                words[bit] = bit < ids.plane_count
                                 ? vec_load(ids.planes + bit * NOOK_PLANE_WORDS + inner_row(z, y))
                                 : vec_zero();
            transpose_bits(words, bits);
            NOOK_UNROLL
            for (int x = 0; x < bits; x++)
                vec_store(job->cells.palette_indices + 4 * inner_row(z * bits + x, y), words[x]);
        }
    }
}

static inline int index_bits(const nook_mesh_job *job) {
    return job->layout.packed->ids[NOOK_CENTRE]->plane_count > 8 ? 16 : 8;
}

// Sets `differs` between the faces, and gets their ids ready for find_values().
NOOK_KERNEL void prepare_lookups(nook_mesh_job *job) {
    if (job->layout.packed) {
        compare_packed_ids(job);
        if (job->only_id) return;
        if (index_bits(job) == 8)
            spread_indices(job, 8);
        else
            spread_indices(job, 16);
    } else if (job->needs & NOOK_NEED_TRAITS) {
        return; // Finding the run starts compared every row.
    } else if (job->layout.size[0] > 16) {
        compare_rows_with_faces(job, job->exposed.mask[2], 32);
    } else {
        compare_rows_with_faces(job, job->exposed.mask[2], 16);
    }
}

// The last step from a batch's quads to a value of their ids, such as a texture. It is left to the
// caller, so that its slow loads run during other vector work.
typedef struct {
    enum { NOOK_ONE_VALUE, NOOK_FROM_ARRAY, NOOK_FROM_16_ENTRIES, NOOK_FROM_64_ENTRIES } way;
    const void *array;       // Of values, or of 8-bit indices into `palette`.
    const uint32_t *offsets; // Into `array`, in bytes, for each quad.
    const uint32_t *palette; // Of the values.
} id_lookup;

NOOK_INLINE vec load_values(const id_lookup *lookup, size_t first) {
    if (lookup->way == NOOK_ONE_VALUE) return vec_splat(lookup->palette[0]);
    const vec found = vec_gather_u16(lookup->array, lookup->offsets + first);
    if (lookup->way == NOOK_FROM_ARRAY) return found;
    vec values = vec_look_up16(lookup->palette, vec_field(found, 0, 4));
    for (uint32_t first_entry = 16; lookup->way == NOOK_FROM_64_ENTRIES && first_entry < 64;
         first_entry += 16)
        values = vec_select(vec_equal(vec_and(found, vec_splat(48)), vec_splat(first_entry)),
                            vec_look_up16(lookup->palette + first_entry, vec_field(found, 0, 4)),
                            values);
    return values;
}

// Reads the `bits`-wide index at each offset in `array`, limits it to `last`, and stores in its
// place the offset of that entry in an array of 16-bit values.
NOOK_KERNEL void offsets_through_indices(const void *array, int bits, uint32_t last,
                                         uint32_t *offsets, size_t count) {
    const vec limit = vec_splat(last);
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec index = vec_field(vec_gather_u16(array, offsets + i), 0, bits);
        vec_store(offsets + i, vec_shl(vec_select(vec_greater(index, limit), limit, index), 1));
    }
}

// Finds each quad's first cell in `palette_indices`.
NOOK_INLINE void find_index_offsets(const uint32_t *quads, size_t count, int log_bits,
                                    uint32_t *offsets) {
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec listed = vec_load(quads + i);
        const vec z = vec_and(listed, vec_splat(31 << 12)), y = vec_and(listed, vec_splat(31 << 6));
        const vec word = vec_shl(vec_field(listed, 0, log_bits), 7);
        const vec byte = vec_and(vec_shr(listed, 3), vec_splat(log_bits == 3 ? 3 : 2));
        vec_store(offsets + i,
                  vec_or(vec_or3(vec_shr(z, 5 - log_bits), word, vec_shr(y, 4)), byte));
    }
}

// Prepares a lookup of `of_id[id]`, or with NULL of the id, for each listed quad's first cell. A
// quad may span other ids with the same texture. Lookups that are in use together each need their
// own `scratch`.
NOOK_KERNEL id_lookup find_values(nook_mesh_job *job, const uint16_t *of_id, const uint32_t *quads,
                                  size_t count, lookup_scratch *scratch) {
    const nook_block_table *table = job->options.blocks;
    uint32_t *offsets = scratch->offsets, *palette = scratch->palette;
    const void *array;
    if (job->only_id) {
        palette[0] = of_id ? of_id[entry_of(table, job->only_id)] : job->only_id;
        return (id_lookup){NOOK_ONE_VALUE, .palette = palette};
    }
    if (job->layout.packed) {
        const nook_packed_ids *ids = job->layout.packed->ids[NOOK_CENTRE];
        if (index_bits(job) == 8)
            find_index_offsets(quads, count, 3, offsets);
        else
            find_index_offsets(quads, count, 4, offsets);
        for (int i = 0; i < ids->palette_count && ids->plane_count <= 6; i++)
            palette[i] = of_id ? of_id[entry_of(table, ids->palette[i])] : ids->palette[i];
        if (ids->plane_count <= 6)
            return (id_lookup){ids->plane_count <= 4 ? NOOK_FROM_16_ENTRIES : NOOK_FROM_64_ENTRIES,
                               job->cells.palette_indices, offsets, palette};
        offsets_through_indices(job->cells.palette_indices, index_bits(job), UINT16_MAX, offsets,
                                count);
        array = ids->palette;
    } else {
        const int32_t stride[3] = {2, (int32_t)job->ids.stride[1], (int32_t)job->ids.stride[2]};
        find_offsets(&job->layout, quads, count, stride, offsets);
        array = job->ids.first[NOOK_CENTRE];
    }
    if (of_id) offsets_through_indices(array, 16, table->count, offsets, count);
    return (id_lookup){NOOK_FROM_ARRAY, of_id ? of_id : array, offsets, NULL};
}

// Of the faces in `pairs`, whose ids differ from those before them along u or v, finds the ones
// that look the same.
NOOK_KERNEL vec same_textures(const nook_mesh_job *job, const face_pass *pass, int slice,
                              int first_v, int along, vec pairs) {
    const nook_block_table *table = job->options.blocks;
    const uint16_t *textures = table->textures[callers_face(&job->layout, pass->face)];
    const uint16_t *lamps = lamp_levels(job);
    const id_finder finder = id_finder_of(job);
    const uint32_t lit = job->options.lighting ? ~0u : 0;
    uint32_t rows[NOOK_LANES];
    vec_store(rows, pairs);
    for (uint32_t lanes = vec_nonzero_lanes(pairs); lanes; lanes &= lanes - 1) {
        const int lane = lowest_bit(lanes);
        for (uint32_t bits = rows[lane]; bits; bits &= bits - 1) {
            int cell[3];
            cell[pass->axis[0]] = lowest_bit(bits);
            cell[pass->axis[1]] = first_v + lane;
            cell[pass->axis[2]] = slice;
            const uint32_t a = entry_of(table, near_id_at(job, &finder, cell[0], cell[1], cell[2]));
            cell[pass->axis[along]]--;
            const uint32_t b = entry_of(table, near_id_at(job, &finder, cell[0], cell[1], cell[2]));
            // Ids past the table are never found to share a texture, so none may merge here.
            const bool differ =
                (a == table->count) | (b == table->count) |
                (bool)((uint32_t)(textures[a] ^ textures[b]) | (lit & (lamps[a] ^ lamps[b])));
            rows[lane] ^= (uint32_t)differ << lowest_bit(bits);
        }
    }
    return vec_load(rows);
}

#endif
