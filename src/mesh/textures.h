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
NOOK_INLINE void spread_planes(nook_mesh_job *job, uint32_t slices, int bits) {
    const nook_packed_ids ids = *job->layout.packed->ids[NOOK_CENTRE];
    for (; slices; slices &= slices - 1)
        for (int y = 0, z = lowest_bit(slices); y < 32; y += NOOK_LANES) {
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

static inline int index_bits(const nook_mesh_job *job) {
    return job->layout.packed->ids[NOOK_CENTRE]->plane_count > 8 ? 16 : 8;
}

// Gets the slices along z in the mask ready for look_up_textures().
NOOK_KERNEL void prepare_textures(nook_mesh_job *job, uint32_t slices) {
    if (!job->layout.packed || job->only_id) return;
    if (index_bits(job) == 8)
        spread_planes(job, slices, 8);
    else
        spread_planes(job, slices, 16);
}

// Offsets, in cells, into the caller's array or into `packed_indices`.
NOOK_KERNEL void find_id_offsets(const nook_mesh_job *job, const sheet *faces,
                                 const uint32_t *quads, size_t count, uint32_t *offsets) {
    if (!job->layout.packed) {
        const ptrdiff_t *bytes = job->layout.ids.stride;
        const int32_t stride[3] = {1, (int32_t)(bytes[1] / 2), (int32_t)(bytes[2] / 2)};
        for (size_t i = 0; i < count; i += NOOK_LANES)
            vec_store(offsets + i, cell_offsets(faces, first_cells(vec_load(quads + i)), stride));
        return;
    }
    const int log_bits = lowest_bit((uint32_t)index_bits(job)), normal = faces->axis[2];
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const quad_cells cells = first_cells(vec_load(quads + i));
        const vec x = normal == 0 ? cells.slice : cells.u, y = normal == 1 ? cells.slice : cells.v;
        const vec z = normal == 0 ? cells.u : normal == 1 ? cells.v : cells.slice;
        const vec word = vec_or(vec_shl(vec_field(x, 0, log_bits), 5), y);
        vec_store(offsets + i,
                  vec_or3(vec_shl(z, 10), vec_shl(word, 5 - log_bits), vec_shr(x, log_bits)));
    }
}

enum { NOOK_LOOK_UP_STEP = NOOK_LANES > 4 ? NOOK_LANES : 4 };

// Plain loads, four at a time: they are exact at the end of an array, which a gather is not, and on
// most CPUs they are as fast.
NOOK_INLINE void look_up(const uint16_t *table, uint32_t *values, size_t count) {
    for (size_t i = 0; i < count; i += 4)
        for (size_t k = i; k < i + 4; k++) values[k] = table[(int32_t)values[k]];
}

NOOK_KERNEL void look_up_ids(const nook_mesh_job *job, const sheet *faces, const uint32_t *quads,
                             size_t count, uint32_t *ids) {
    find_id_offsets(job, faces, quads, count, ids);
    if (!job->layout.packed) {
        look_up((const uint16_t *)job->layout.ids.first[NOOK_CENTRE], ids, count);
        return;
    }
    const uint16_t *palette = job->layout.packed->ids[NOOK_CENTRE]->palette;
    const uint8_t *indices = job->packed_indices;
    if (index_bits(job) == 8) {
        for (size_t i = 0; i < count; i += 4)
            for (size_t k = i; k < i + 4; k++) ids[k] = palette[indices[ids[k]]];
    } else {
        for (size_t i = 0; i < count; i++)
            ids[i] = palette[indices[2 * (size_t)ids[i]] | indices[2 * (size_t)ids[i] + 1] << 8];
    }
}

// `count` is a multiple of NOOK_LOOK_UP_STEP.
NOOK_KERNEL void look_up_textures(const nook_mesh_job *job, const sheet *faces,
                                  const uint32_t *quads, size_t count, uint32_t *textures) {
    const nook_block_table *table = job->options.blocks;
    const uint16_t *of_id = table ? table->textures[callers_face(&job->layout, faces->face)] : NULL;
    if (job->only_id) {
        const vec only = vec_splat(of_id ? of_id[job->only_id] : job->only_id);
        for (size_t i = 0; i < count; i += NOOK_LANES) vec_store(textures + i, only);
        return;
    }
    look_up_ids(job, faces, quads, count, textures);
    if (of_id) look_up(of_id, textures, count);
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
            const uint16_t texture = of_id[id_at(job, cell[0], cell[1], cell[2])];
            cell[faces->axis[along]]--;
            const bool differs = texture != of_id[id_at(job, cell[0], cell[1], cell[2])];
            rows[lane] ^= (uint32_t)differs << lowest_bit(bits);
        }
    }
    return vec_load(rows);
}

#endif
