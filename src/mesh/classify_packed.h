// Classify: reading a snapshot's palette planes.
#ifndef NOOK_MESH_CLASSIFY_PACKED_H
#define NOOK_MESH_CLASSIFY_PACKED_H

#include "classify_traits.h"

// The cells of a vector of rows whose palette index is not `index`.
NOOK_INLINE vec cells_other_than(const nook_packed_ids *ids, int word, uint32_t index) {
    vec other = vec_zero();
    for (int bit = 0; bit < ids->plane_count; bit++)
        other = vec_or(other, vec_xor(vec_load(ids->planes + bit * NOOK_PLANE_WORDS + word),
                                      vec_splat(0u - (index >> bit & 1))));
    return other;
}

// What to write for the cells of a part that match a palette index, or for the cells that do not.
typedef struct {
    uint32_t index;
    bool others;
    uint32_t *to;
    uint32_t rim_value; // At the ends of rows a cell gets a whole word, not a bit.
} part_marks;

// `other` is the cells that do not match, and `rim_bit` the one that lies in the halo at the end of
// each row, or 0 if the whole row does.
NOOK_INLINE vec marks_for(vec other, part_marks marks, uint32_t rim_bit) {
    const vec cells = marks.others ? other : vec_xor(other, vec_splat(~0u));
    if (!rim_bit) return cells;
    return vec_select(vec_equal(vec_and(cells, vec_splat(rim_bit)), vec_zero()), vec_zero(),
                      vec_splat(marks.rim_value));
}

// A part above or below has one row in each slice. Those are put side by side, to fill vectors.
NOOK_INLINE void mark_thin_part(nook_packed_ids ids, int y, nook_span zs, part_marks marks,
                                uint32_t rim_bit) {
    uint32_t rows[32] = {0};
    const int count = zs.end - zs.begin;
    for (int bit = 0; bit < ids.plane_count; bit++) {
        const uint32_t *words =
            ids.planes + bit * NOOK_PLANE_WORDS + inner_row(zs.begin & 31, y & 31);
        for (int z = 0; z < count; z++)
            rows[z] |= words[inner_row(z, 0)] ^ (0u - (marks.index >> bit & 1));
    }
    for (int z = 0; z < count; z += NOOK_LANES)
        vec_store(rows + z, marks_for(vec_load(rows + z), marks, rim_bit));
    for (int z = 0; z < count; z++) marks.to[halo_row(zs.begin + z, y)] ^= rows[z];
}

NOOK_INLINE void mark_rows(nook_packed_ids ids, nook_span zs, part_marks marks, uint32_t rim_bit) {
    for (int z = zs.begin; z < zs.end; z++)
        for (int y = 0; y < 32; y += NOOK_LANES) {
            uint32_t *to = marks.to + halo_row(z, y);
            const vec other = cells_other_than(&ids, inner_row(z & 31, y), marks.index);
            vec_store(to, vec_xor(vec_load(to), marks_for(other, marks, rim_bit)));
        }
}

// XORs the marks into a halo plane.
NOOK_INLINE void apply_marks(const nook_layout *layout, int part, part_marks marks) {
    const nook_packed_ids ids = *layout->packed->ids[part];
    const int side_x = side_of_part(part, 0);
    const uint32_t rim_bit = side_x < 0 ? 1u << 31 : (uint32_t)side_x;
    const nook_span zs = span_of_part(layout, part, 2);
    if (side_of_part(part, 1))
        mark_thin_part(ids, span_of_part(layout, part, 1).begin, zs, marks, rim_bit);
    else if (rim_bit)
        mark_rows(ids, zs, marks, rim_bit);
    else
        mark_rows(ids, zs, marks, 0);
}

NOOK_KERNEL void mark_part(const nook_layout *layout, int part, part_marks marks) {
    apply_marks(layout, part, marks);
}

// Marks the cells of a part that are not air.
NOOK_KERNEL void mark_filled(const nook_layout *layout, int part, cell_planes *cells) {
    const nook_packed_ids *ids = layout->packed->ids[part];
    if (!ids) return;
    const int side_x = side_of_part(part, 0);
    uint32_t *to = side_x ? cells->rim_ids.words : cells->filled.words;
    const uint32_t rim_id = side_x < 0 ? 1 : 1u << 16;
    // Entry 0 is air if any cell is. If none is, every cell is marked: as others, and as itself.
    if (ids->plane_count) apply_marks(layout, part, (part_marks){0, true, to, rim_id});
    if (ids->palette[0]) apply_marks(layout, part, (part_marks){0, false, to, rim_id});
}

NOOK_KERNEL uint32_t only_id_of(const nook_packed_ids *ids) {
    uint32_t only = 0;
    for (int index = 0; index < ids->palette_count; index++) {
        if (only && ids->palette[index]) return 0;
        only |= ids->palette[index];
    }
    return only;
}

// Finds `filled` and `rim_ids`.
NOOK_KERNEL void read_packed(nook_mesh_job *job) {
    cell_planes *cells = &job->cells;
    memset(&cells->filled, 0, sizeof cells->filled);
    memset(&cells->rim_ids, 0, sizeof cells->rim_ids);
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++) mark_filled(&job->layout, part, cells);
    job->only_id = only_id_of(job->layout.packed->ids[NOOK_CENTRE]);
}

// Changes the cells of one palette entry from plain to `traits`.
NOOK_KERNEL void mark_traits(nook_mesh_job *job, int part, uint32_t index, nook_traits traits) {
    const int side_x = side_of_part(part, 0);
    add_trait_planes(job, traits & ~NOOK_DERIVED_TRAITS);
    if (side_x) {
        const nook_traits change = traits ^ NOOK_PLAIN_TRAITS;
        for (int word = 0; word < 2 && change >> 32 * word; word++)
            mark_part(&job->layout, part,
                      (part_marks){index, false, job->traits.rim[side_x > 0][word].words,
                                   (uint32_t)(change >> 32 * word)});
        return;
    }
    for (traits &= ~NOOK_DERIVED_TRAITS; traits; traits &= traits - 1)
        mark_part(&job->layout, part,
                  (part_marks){index, false, trait_plane(job, lowest_bit(traits))->words, 0});
}

NOOK_KERNEL void start_rim_as_plain(nook_mesh_job *job) {
    for (int side = 0; side < 2; side++) NOOK_EACH_HALO_ROW(job->layout.size) {
            const vec filled = vec_sub(vec_zero(), load_rim_ids(&job->cells, side, row));
            vec_store(job->traits.rim[side][0].words + row,
                      vec_and(filled, vec_splat((uint32_t)NOOK_PLAIN_TRAITS)));
            vec_store(job->traits.rim[side][1].words + row, vec_zero());
        }
}

NOOK_KERNEL nook_status read_packed_traits(nook_mesh_job *job) {
    const nook_block_table *table = job->options.blocks;
    // The chunk itself goes first, so that its group is the one that needs no planes.
    for (int i = 0; i < NOOK_NEIGHBOUR_COUNT; i++) {
        const int part = (NOOK_CENTRE + i) % NOOK_NEIGHBOUR_COUNT;
        const nook_packed_ids *ids = job->layout.packed->ids[part];
        for (int index = 0; ids && index < ids->palette_count; index++) {
            const uint16_t id = ids->palette[index];
            if (!id || id >= table->count || table->traits[id] == NOOK_PLAIN_TRAITS) continue;
            if (!job->present) start_rim_as_plain(job);
            mark_traits(job, part, (uint32_t)index, local_traits(job, table->traits[id]));
        }
    }
    const nook_packed_ids *own = job->layout.packed->ids[NOOK_CENTRE];
    job->shared_faces = find_shared_faces(table, own->palette, (size_t)own->palette_count);
    return NOOK_OK;
}

// Sets `differs` within an extent.
NOOK_KERNEL void compare_packed_ids(nook_mesh_job *job, extent where) {
    const nook_packed_ids ids = *job->layout.packed->ids[NOOK_CENTRE];
    for (uint32_t slices = where.mask[2]; slices; slices &= slices - 1) {
        const int z = lowest_bit(slices);
        const nook_span rows = span_with_faces(job, where, z);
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
            vec_store(job->cells.differs[0].words + halo_row(z, row % 32), along_x);
            vec_store(job->cells.differs[1].words + halo_row(z, row % 32), along_y);
            vec_store(job->cells.differs[2].words + halo_row(z, row % 32), along_z);
        }
    }
}

#endif
