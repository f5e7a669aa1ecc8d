// Classify: what the cells' traits mean for the mesh. Both readers fill the same trait planes.
#ifndef NOOK_MESH_CLASSIFY_TRAITS_H
#define NOOK_MESH_CLASSIFY_TRAITS_H

#include "plane_ops.h"

// Makes the planes of `traits` valid, and empty if they were not.
NOOK_KERNEL void add_trait_planes(nook_mesh_job *job, nook_traits traits) {
    for (nook_traits added = traits & ~job->present; added; added &= added - 1) {
        uint32_t *words = job->traits.cells[lowest_bit(added)].words;
        NOOK_EACH_HALO_VECTOR(row, job->layout.size) vec_store(words + row, vec_zero());
    }
    job->present |= traits;
}

// An id's traits, with its group renumbered so that a chunk with one group has no group planes.
NOOK_INLINE nook_traits local_traits(nook_mesh_job *job, nook_traits traits) {
    if (!has_trait(traits, NOOK_TRAIT_GROUPED)) return traits;
    if (!job->own_group) job->own_group = (traits & NOOK_GROUP_TRAITS) | NOOK_TRAIT(GROUPED);
    return traits ^ (job->own_group & NOOK_GROUP_TRAITS);
}

NOOK_INLINE vec load_trait(const nook_mesh_job *job, int trait, int row) {
    if (!has_trait(job->present, trait)) return vec_zero();
    return vec_load(job->traits.cells[trait].words + row);
}

// 1 where the halo cell on `side` (0 is low x) has a trait.
NOOK_INLINE vec load_rim_trait(const nook_mesh_job *job, int side, int trait, int row) {
    if (!has_trait(job->present, trait)) return vec_zero();
    return vec_field(vec_load(job->traits.rim[side][trait / 32].words + row), trait % 32, 1);
}

NOOK_INLINE wide_rows load_wide_trait(const nook_mesh_job *job, int trait, int row) {
    return widen(load_trait(job, trait, row), load_rim_trait(job, 0, trait, row),
                 load_rim_trait(job, 1, trait, row), job->layout.size[0]);
}

// The trait of each cell's neighbour towards `face`.
NOOK_INLINE vec trait_beside(const nook_mesh_job *job, int trait, int row, int face) {
    if (face < NOOK_FACE_POS_Y) {
        const wide_rows rows = load_wide_trait(job, trait, row);
        return face == NOOK_FACE_POS_X ? rows.after : rows.before;
    }
    const int step = face < NOOK_FACE_POS_Z ? 1 : NOOK_HALO_PITCH;
    return load_trait(job, trait, face & 1 ? row - step : row + step);
}

NOOK_KERNEL void derive_traits(nook_mesh_job *job) {
    halo_plane *cells = job->traits.cells;
    const bool own_casts = has_trait(job->present, NOOK_TRAIT_ODD_CASTS_AO);
    job->present |= NOOK_DERIVED_TRAITS;
    NOOK_EACH_HALO_VECTOR(row, job->layout.size) {
        const vec translucent = load_trait(job, NOOK_TRAIT_TRANSLUCENT, row);
        const vec no_cube = load_trait(job, NOOK_TRAIT_NO_CUBE, row);
        const vec opaque =
            vec_and_not(vec_load(job->cells.filled.words + row),
                        vec_or3(load_trait(job, NOOK_TRAIT_CUTOUT, row), translucent, no_cube));
        vec_store(cells[NOOK_TRAIT_OPAQUE].words + row, opaque);
        vec_store(cells[NOOK_TRAIT_MODEL].words + row,
                  vec_xor(no_cube, load_trait(job, NOOK_TRAIT_ODD_MODEL, row)));
        vec_store(cells[NOOK_TRAIT_GROUPED].words + row,
                  vec_xor(translucent, load_trait(job, NOOK_TRAIT_ODD_GROUPED, row)));
        store_wide(&job->cells.opaque, row, load_wide_trait(job, NOOK_TRAIT_OPAQUE, row));
        if (!own_casts) continue;
        vec_store(cells[NOOK_TRAIT_CASTS_AO].words + row,
                  vec_xor(opaque, load_trait(job, NOOK_TRAIT_ODD_CASTS_AO, row)));
        store_wide(&job->cells.casts_ao, row, load_wide_trait(job, NOOK_TRAIT_CASTS_AO, row));
    }
    if (own_casts) job->casts_ao = &job->cells.casts_ao;
}

// Keeps the chunk's own cells of a trait's plane, which the faces' scratch will overwrite.
NOOK_KERNEL void keep_trait(const nook_mesh_job *job, int trait, plane *to) {
    const int *size = job->layout.size;
    if (!has_trait(job->present, trait)) return;
    for (int z = 0; z < size[2]; z++)
        for (int y = 0; y < size[1]; y += NOOK_LANES)
            vec_store(to->words + inner_row(z, y), load_trait(job, trait, halo_row(z, y)));
}

// Of the cells in `grouped`, those whose neighbour towards `face` is in the same group.
NOOK_INLINE vec grouped_with_neighbour(const nook_mesh_job *job, vec grouped, int row, int face) {
    vec same = vec_and(grouped, trait_beside(job, NOOK_TRAIT_GROUPED, row, face));
    for (nook_traits bits = job->present & NOOK_GROUP_TRAITS; bits; bits &= bits - 1) {
        const int bit = lowest_bit(bits);
        same = vec_and_not(same,
                           vec_xor(load_trait(job, bit, row), trait_beside(job, bit, row, face)));
    }
    return same;
}

// Finds the sides that a neighbour hides by a side of its own or by its group. The group of a block
// that is both cube and model is its cube's: water hides the water around a fence, not the fence.
NOOK_KERNEL void find_hidden(nook_mesh_job *job, bool for_models) {
    const int *size = job->layout.size;
    for (int z = 0; z < size[2]; z++)
        for (int y = 0; y < size[1]; y += NOOK_LANES) {
            const int row = halo_row(z, y);
            vec grouped = load_trait(job, NOOK_TRAIT_GROUPED, row);
            if (for_models)
                grouped = vec_and_not(grouped, load_trait(job, NOOK_TRAIT_ODD_MODEL, row));
            NOOK_UNROLL
            for (int face = 0; face < NOOK_FACE_COUNT; face++) {
                const int facing_side = NOOK_TRAIT_HIDES + callers_face(&job->layout, face ^ 1);
                vec_store(job->cells.hidden[face].words + inner_row(z, y),
                          vec_or(grouped_with_neighbour(job, grouped, row, face),
                                 trait_beside(job, facing_side, row, face)));
            }
        }
}

// The cells of a vector of rows whose side `face` is hidden, for any reason.
NOOK_INLINE vec hidden_sides(const nook_mesh_job *job, bool partly_hidden, int z, int y, int face) {
    const vec by_opaque = wide_beside(&job->cells.opaque, halo_row(z, y), face);
    if (!partly_hidden) return by_opaque;
    return vec_or(by_opaque, vec_load(job->cells.hidden[face].words + inner_row(z, y)));
}

#endif
