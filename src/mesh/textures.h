// Classify: the ids and textures of single cells.
#ifndef NOOK_MESH_TEXTURES_H
#define NOOK_MESH_TEXTURES_H

#include "../base/transpose.h"
#include "sheet.h"

NOOK_INLINE uint16_t id_at(const nook_mesh_job *job, int x, int y, int z) {
    const nook_layout *layout = &job->layout;
    if (layout->packed) return packed_id(layout->packed->ids[NOOK_CENTRE], x, y, z);
    const ptrdiff_t offset = y * layout->ids.stride[1] + z * layout->ids.stride[2];
    return ((const uint16_t *)(layout->ids.first[NOOK_CENTRE] + offset))[x];
}

// A packed chunk's indices are spread into fields of 8 or 16 bits by one transpose of its planes.
// That leaves cell x of a row in field x / bits of that row's word number x % bits.
NOOK_INLINE void spread_planes(nook_mesh_job *job, extent where, int bits) {
    const nook_packed_ids ids = *job->layout.packed->ids[NOOK_CENTRE];
    for (uint32_t slices = where.mask[2]; slices; slices &= slices - 1) {
        const int z = lowest_bit(slices);
        const nook_span rows = span_with_faces(job, where, z);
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
                vec_store(job->packed_indices + 4 * inner_row(z * bits + x, y), words[x]);
        }
    }
}

static inline int index_bits(const nook_mesh_job *job) {
    return job->layout.packed->ids[NOOK_CENTRE]->plane_count > 8 ? 16 : 8;
}

// Gets an extent of a packed chunk ready for find_textures().
NOOK_KERNEL void spread_indices(nook_mesh_job *job, extent where) {
    if (job->only_id) return;
    if (index_bits(job) == 8)
        spread_planes(job, where, 8);
    else
        spread_planes(job, where, 16);
}

// The last step to a batch's textures. Emit takes it, so that its loads run beside vector work.
typedef struct {
    enum { NOOK_ONE_TEXTURE, NOOK_FROM_ARRAY, NOOK_FROM_SMALL_PALETTE } way;
    const void *array;       // Of textures, or of 8-bit indices into `palette`.
    const uint32_t *palette; // Of 16 textures, or of the only one.
} texture_source;

NOOK_INLINE vec load_textures(const texture_source *source, const uint32_t *offsets) {
    if (source->way == NOOK_ONE_TEXTURE) return vec_splat(source->palette[0]);
    const vec found = vec_gather_u16(source->array, offsets);
    if (source->way == NOOK_FROM_ARRAY) return found;
    return vec_look_up16(source->palette, vec_field(found, 0, 4));
}

// Turns offsets into `array` into offsets into the 16-bit array that its `bits`-wide entries index.
NOOK_KERNEL void follow(const void *array, int bits, uint32_t *offsets, size_t count) {
    for (size_t i = 0; i < count; i += NOOK_LANES)
        vec_store(offsets + i, vec_shl(vec_field(vec_gather_u16(array, offsets + i), 0, bits), 1));
}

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

// Fills `offsets` for listed quads, and says how they lead to textures.
NOOK_KERNEL texture_source find_textures(nook_mesh_job *job, const sheet *faces,
                                         const uint32_t *quads, size_t count, uint32_t *offsets) {
    const nook_layout *layout = &job->layout;
    const nook_block_table *table = job->options.blocks;
    const uint16_t *of_id = table ? table->textures[callers_face(layout, faces->face)] : NULL;
    uint32_t *palette = job->faces.batch.palette;
    texture_source source = {.way = NOOK_FROM_ARRAY, .palette = palette};
    if (job->only_id) {
        source.way = NOOK_ONE_TEXTURE;
        palette[0] = of_id ? of_id[entry_of(table, job->only_id)] : job->only_id;
        return source;
    }
    if (layout->packed) {
        const nook_packed_ids *ids = layout->packed->ids[NOOK_CENTRE];
        if (index_bits(job) == 8)
            find_index_offsets(quads, count, 3, offsets);
        else
            find_index_offsets(quads, count, 4, offsets);
        if (ids->plane_count <= 4) {
            source = (texture_source){NOOK_FROM_SMALL_PALETTE, job->packed_indices, palette};
            for (int i = 0; i < ids->palette_count; i++)
                palette[i] = of_id ? of_id[entry_of(table, ids->palette[i])] : ids->palette[i];
            return source;
        }
        follow(job->packed_indices, index_bits(job), offsets, count);
        source.array = ids->palette;
    } else {
        const ptrdiff_t *stride = layout->ids.stride;
        find_offsets(layout, quads, count, (int32_t[]){2, (int32_t)stride[1], (int32_t)stride[2]},
                     offsets);
        source.array = layout->ids.first[NOOK_CENTRE];
    }
    if (of_id) {
        follow(source.array, 16, offsets, count);
        const vec last = vec_splat(2 * table->count);
        for (size_t i = 0; i < count; i += NOOK_LANES) {
            const vec found = vec_load(offsets + i);
            vec_store(offsets + i, vec_select(vec_greater(found, last), last, found));
        }
        source.array = of_id;
    }
    return source;
}

// Of the faces in `pairs`, whose ids differ from those before them along u or v, finds the ones
// whose textures do not.
NOOK_KERNEL vec same_textures(const nook_mesh_job *job, const sheet *faces, int slice, int first_v,
                              int along, vec pairs) {
    const uint16_t *of_id = job->options.blocks->textures[callers_face(&job->layout, faces->face)];
    uint32_t rows[NOOK_LANES];
    vec_store(rows, pairs);
    for (uint32_t lanes = vec_nonzero_lanes(pairs); lanes; lanes &= lanes - 1) {
        const int lane = lowest_bit(lanes);
        for (uint32_t bits = rows[lane]; bits; bits &= bits - 1) {
            int cell[3];
            cell[faces->axis[0]] = lowest_bit(bits);
            cell[faces->axis[1]] = first_v + lane;
            cell[faces->axis[2]] = slice;
            const uint16_t texture =
                of_id[entry_of(job->options.blocks, id_at(job, cell[0], cell[1], cell[2]))];
            cell[faces->axis[along]]--;
            const bool differs =
                texture !=
                of_id[entry_of(job->options.blocks, id_at(job, cell[0], cell[1], cell[2]))];
            rows[lane] ^= (uint32_t)differs << lowest_bit(bits);
        }
    }
    return vec_load(rows);
}

#endif
