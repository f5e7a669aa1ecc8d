// Classify: what the cells' traits mean for the mesh. Both readers fill the same trait planes.
#ifndef NOOK_MESH_CLASSIFY_TRAITS_H
#define NOOK_MESH_CLASSIFY_TRAITS_H

#include "plane_ops.h"

// Valid if the trait is present.
NOOK_INLINE halo_plane *trait_plane(nook_mesh_job *job, int trait) {
    return trait < NOOK_LASTING_TRAITS ? &job->cells.traits[trait]
                                       : &job->traits.cells[trait - NOOK_LASTING_TRAITS];
}

// Makes the planes of `traits` valid, and empty if they were not.
NOOK_KERNEL void add_trait_planes(nook_mesh_job *job, nook_traits traits) {
    for (nook_traits added = traits & ~job->present; added; added &= added - 1) {
        uint32_t *words = trait_plane(job, lowest_bit(added))->words;
        NOOK_EACH_HALO_ROW(job->layout.size) vec_store(words + row, vec_zero());
    }
    job->present |= traits;
}

// An id's traits, with its group renumbered so that a chunk with one group has no group planes.
NOOK_INLINE nook_traits local_traits(nook_mesh_job *job, nook_traits traits) {
    if (!has_trait(traits, NOOK_TRAIT_GROUPED)) return traits;
    if (!job->own_group) job->own_group = (traits & NOOK_GROUP_TRAITS) | NOOK_TRAIT(GROUPED);
    return traits ^ (job->own_group & NOOK_GROUP_TRAITS);
}

NOOK_INLINE vec load_trait(nook_mesh_job *job, int trait, int row) {
    if (!has_trait(job->present, trait)) return vec_zero();
    return vec_load(trait_plane(job, trait)->words + row);
}

// 1 where the halo cell on `side` (0 is low x) has a trait.
NOOK_INLINE vec load_rim_trait(nook_mesh_job *job, int side, int trait, int row) {
    if (!has_trait(job->present, trait)) return vec_zero();
    return vec_field(vec_load(job->traits.rim[side][trait / 32].words + row), trait % 32, 1);
}

NOOK_INLINE wide_rows load_wide_trait(nook_mesh_job *job, int trait, int row) {
    return widen(load_trait(job, trait, row), load_rim_trait(job, 0, trait, row),
                 load_rim_trait(job, 1, trait, row), job->layout.size[0]);
}

// The trait of each cell's neighbour towards `face`.
NOOK_INLINE vec trait_beside(nook_mesh_job *job, int trait, int row, int face) {
    if (face < NOOK_FACE_POS_Y) {
        const wide_rows rows = load_wide_trait(job, trait, row);
        return face == NOOK_FACE_POS_X ? rows.after : rows.before;
    }
    return load_trait(job, trait, row_beside(row, face));
}

NOOK_KERNEL void derive_traits(nook_mesh_job *job) {
    const bool own_casts = has_trait(job->present, NOOK_TRAIT_ODD_CASTS_AO);
    job->present |= NOOK_DERIVED_TRAITS;
    NOOK_EACH_HALO_ROW(job->layout.size) {
        const vec translucent = load_trait(job, NOOK_TRAIT_TRANSLUCENT, row);
        const vec no_cube = load_trait(job, NOOK_TRAIT_NO_CUBE, row);
        const vec opaque =
            vec_and_not(vec_load(job->cells.filled.words + row),
                        vec_or3(load_trait(job, NOOK_TRAIT_CUTOUT, row), translucent, no_cube));
        vec_store(trait_plane(job, NOOK_TRAIT_OPAQUE)->words + row, opaque);
        vec_store(trait_plane(job, NOOK_TRAIT_MODEL)->words + row,
                  vec_xor(no_cube, load_trait(job, NOOK_TRAIT_ODD_MODEL, row)));
        vec_store(trait_plane(job, NOOK_TRAIT_GROUPED)->words + row,
                  vec_xor(translucent, load_trait(job, NOOK_TRAIT_ODD_GROUPED, row)));
        store_wide(&job->cells.opaque, row, load_wide_trait(job, NOOK_TRAIT_OPAQUE, row));
        if (!own_casts) continue;
        vec_store(trait_plane(job, NOOK_TRAIT_CASTS_AO)->words + row,
                  vec_xor(opaque, load_trait(job, NOOK_TRAIT_ODD_CASTS_AO, row)));
        store_wide(&job->cells.casts_ao, row, load_wide_trait(job, NOOK_TRAIT_CASTS_AO, row));
    }
    if (own_casts) job->casts_ao = &job->cells.casts_ao;
}

// Of the cells in `grouped`, those whose neighbour towards `face` is in the same group.
NOOK_INLINE vec grouped_with_neighbour(nook_mesh_job *job, vec grouped, int row, int face) {
    vec same = vec_and(grouped, trait_beside(job, NOOK_TRAIT_GROUPED, row, face));
    for (nook_traits bits = job->present & NOOK_GROUP_TRAITS; bits; bits &= bits - 1) {
        const int bit = lowest_bit(bits);
        same = vec_and_not(same,
                           vec_xor(load_trait(job, bit, row), trait_beside(job, bit, row, face)));
    }
    return same;
}

// Finds the sides that a neighbour hides: as an opaque cube, by a side of its own or by its group.
// The group of a block that is both cube and model is its cube's: water hides the water around a
// fence, not the fence.
NOOK_KERNEL void find_hidden(nook_mesh_job *job, bool for_models) {
    const int rows = job->layout.size[1], slices = job->layout.size[2];
    const bool by_sides = job->present & NOOK_HIDING_TRAITS;
    for (int y = 0; y < rows; y += NOOK_LANES)
        for (int z = 0; z < slices; z++) {
            const int row = halo_row(z, y);
            vec grouped = load_trait(job, NOOK_TRAIT_GROUPED, row);
            if (for_models)
                grouped = vec_and_not(grouped, load_trait(job, NOOK_TRAIT_ODD_MODEL, row));
            const bool by_group = vec_nonzero_lanes(grouped);
            NOOK_UNROLL
            for (int face = 0; face < NOOK_FACE_COUNT; face++) {
                const int facing_side = NOOK_TRAIT_HIDES + callers_face(&job->layout, face ^ 1);
                vec hidden = wide_beside(&job->cells.opaque, row, face);
                if (by_group)
                    hidden = vec_or(hidden, grouped_with_neighbour(job, grouped, row, face));
                if (by_sides) hidden = vec_or(hidden, trait_beside(job, facing_side, row, face));
                vec_store(job->cells.hidden[face].words + inner_row(z, y), hidden);
            }
        }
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
            if (!id || id >= table->count || has_trait(table->traits[id], NOOK_TRAIT_NO_CUBE))
                continue;
            size_t slot = textures[id] % (2 * NOOK_MAX_NOTED_IDS);
            while (owners[slot] && textures[owners[slot]] != textures[id])
                slot = (slot + 1) % (2 * NOOK_MAX_NOTED_IDS);
            if (owners[slot] && owners[slot] != id) shared |= (uint8_t)(faces & -faces);
            owners[slot] = id;
        }
    }
    return shared;
}

#endif
