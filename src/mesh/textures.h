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

// The way from a quad's offset to its texture.
typedef struct {
    const uint8_t *indices;   // If not NULL, leads to an index into `ids`.
    bool wide_indices;        // They have 16 bits.
    const uint16_t *ids;      // NULL if all have the texture `only`.
    const uint16_t *textures; // By id; NULL without a table.
    uint32_t only;
} texture_path;

// Fills `offsets` for listed quads, and says how to go on from them.
NOOK_KERNEL texture_path find_texture_path(const nook_mesh_job *job, const sheet *faces,
                                           const uint32_t *quads, size_t count, uint32_t *offsets) {
    const nook_layout *layout = &job->layout;
    const nook_block_table *table = job->options.blocks;
    texture_path path = {.textures =
                             table ? table->textures[callers_face(layout, faces->face)] : NULL};
    if (job->only_id) {
        path.only = table ? path.textures[job->only_id] : job->only_id;
    } else if (!layout->packed) {
        const ptrdiff_t *bytes = layout->ids.stride;
        const int32_t stride[3] = {1, (int32_t)(bytes[1] / 2), (int32_t)(bytes[2] / 2)};
        find_offsets(layout, quads, count, stride, offsets);
        path.ids = (const uint16_t *)layout->ids.first[NOOK_CENTRE];
    } else {
        const int log_bits = lowest_bit((uint32_t)index_bits(job));
        const vec word_bits = vec_splat(low_bits(log_bits));
        for (size_t i = 0; i < count; i += NOOK_LANES) {
            const vec listed = vec_load(quads + i), x = vec_and(listed, vec_splat(31));
            const vec word = vec_or(vec_shl(vec_and(x, word_bits), 5), vec_field(listed, 6, 5));
            vec_store(offsets + i, vec_or3(vec_and(vec_shr(listed, 2), vec_splat(31 << 10)),
                                           vec_shl(word, 5 - log_bits), vec_shr(x, log_bits)));
        }
        path.indices = job->packed_indices;
        path.wide_indices = index_bits(job) == 16;
        path.ids = layout->packed->ids[NOOK_CENTRE]->palette;
    }
    return path;
}

// Turns a vector's worth of offsets into textures. These are plain loads: they are exact at the end
// of an array, which a gather is not, and they run beside the vector work on the quads before them.
NOOK_INLINE void look_up_textures(const texture_path *path, uint32_t *values) {
    if (!path->ids) {
        vec_store(values, vec_splat(path->only));
        return;
    }
    if (!path->indices) {
        NOOK_UNROLL
        for (int i = 0; i < NOOK_LANES; i++) values[i] = path->ids[(int32_t)values[i]];
    } else if (!path->wide_indices) {
        NOOK_UNROLL
        for (int i = 0; i < NOOK_LANES; i++) values[i] = path->ids[path->indices[values[i]]];
    } else {
        for (int i = 0; i < NOOK_LANES; i++) {
            const uint8_t *index = path->indices + 2 * (size_t)values[i];
            values[i] = path->ids[index[0] | index[1] << 8];
        }
    }
    if (!path->textures) return;
    NOOK_UNROLL
    for (int i = 0; i < NOOK_LANES; i++) values[i] = path->textures[values[i]];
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
