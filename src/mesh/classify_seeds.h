// Classify: the traits of an array's cells, without looking up each one.
//
// Most cells have the id of the cell before them along x or along z, and so its traits. Only the
// rest, the seeds, are looked up. Their traits then spread through the runs of equal ids, a whole
// vector of rows at a time. The cost does not depend on the size of the table.
#ifndef NOOK_MESH_CLASSIFY_SEEDS_H
#define NOOK_MESH_CLASSIFY_SEEDS_H

#include "classify_traits.h"

NOOK_KERNEL bit_queue find_seeds(nook_mesh_job *job) {
    const int *size = job->layout.size;
    seed_scratch *seeds = &job->seeds;
    bit_queue queue = {seeds->queue, 0};
    for (int z = -1; z <= size[2]; z++)
        for (int y = -1; y <= size[1]; y += NOOK_LANES) {
            const int row = halo_row(z, y);
            const vec filled =
                vec_first_lanes(vec_load(job->cells.filled.words + row), size[1] + 1 - y);
            const vec starts = vec_or(vec_load(job->cells.differs[0].words + row), vec_splat(1));
            const vec found =
                vec_and(vec_and(filled, starts), vec_load(job->cells.differs[2].words + row));
            vec_store(seeds->follows.words + row, vec_and_not(filled, starts));
            vec_store(seeds->seeds.words + row, found);
            queue_rows(&queue, row, found);
        }
    return queue;
}

NOOK_INLINE uint32_t seed_id(const seed_scratch *seeds, uint32_t seed) {
    return seeds->rows[seed / 32][seed % 32];
}

// Keeps the seeds of a round that are not plain, and notes new ids. Returns how many it kept.
NOOK_KERNEL ptrdiff_t keep_unusual(nook_mesh_job *job, size_t count) {
    const nook_traits *traits = job->options.blocks->traits;
    seed_scratch *seeds = &job->seeds;
    ptrdiff_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t seed = seeds->found[i], id = seed_id(seeds, seed);
        if (seeds->seen[id & 255] != id) {
            seeds->seen[id & 255] = seeds->ids[seeds->id_count++ % NOOK_MAX_NOTED_IDS] =
                (uint16_t)id;
        }
        seeds->found[kept] = seed;
        kept += traits[entry_of(job->options.blocks, id)] != NOOK_PLAIN_TRAITS;
    }
    return kept;
}

NOOK_INLINE void plant_seed(nook_mesh_job *job, uint32_t seed) {
    const nook_traits all = job->options.blocks->traits[seed_id(&job->seeds, seed)];
    nook_traits traits = local_traits(job, all) & ~NOOK_DERIVED_TRAITS;
    if (traits & ~job->present) add_trait_planes(job, traits);
    for (; traits; traits &= traits - 1)
        trait_plane(job, lowest_bit(traits))->words[seed / 32] |= 1u << seed % 32;
}

NOOK_KERNEL void spread_trait(nook_mesh_job *job, uint32_t *words) {
    const int *size = job->layout.size;
    for (int y = -1; y <= size[1]; y += NOOK_LANES) {
        vec behind = vec_zero();
        for (int row = halo_row(-1, y); row <= halo_row(size[2], y); row += NOOK_HALO_PITCH) {
            const vec follows = vec_load(job->seeds.follows.words + row);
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

// The halo cells at the ends of the rows have seeds too, and spread along z alone.
NOOK_KERNEL void look_up_rim(nook_mesh_job *job, int side) {
    const int *size = job->layout.size;
    halo_plane *words = job->traits.rim[side];
    bit_queue seeds = {job->seeds.queue, 0};
    for (int y = -1; y <= size[1]; y += NOOK_LANES) {
        vec behind = vec_splat(~0u);
        for (int row = halo_row(-1, y); row <= halo_row(size[2], y); row += NOOK_HALO_PITCH) {
            const vec here = load_rim_ids(&job->cells, side, row);
            queue_rows(&seeds, row, vec_first_lanes(vec_xor(here, behind), size[1] + 1 - y));
            behind = here;
        }
    }
    nook_traits found = 0;
    for (size_t i = 0; i < seeds.count; i++) {
        const uint32_t row = seeds.rows[i];
        const uint16_t id = (uint16_t)(job->cells.rim_ids.words[row] >> 16 * side);
        const nook_traits traits = local_traits(job, traits_of_id(job->options.blocks, id));
        words[0].words[row] = (uint32_t)traits;
        words[1].words[row] = (uint32_t)(traits >> 32);
        found |= traits;
    }
    add_trait_planes(job, found & ~NOOK_DERIVED_TRAITS);
}

NOOK_KERNEL void spread_rim(nook_mesh_job *job, int side, int word) {
    const int *size = job->layout.size;
    uint32_t *traits = job->traits.rim[side][word].words;
    for (int y = -1; y <= size[1]; y += NOOK_LANES) {
        vec behind = vec_load(traits + halo_row(-1, y));
        for (int row = halo_row(0, y); row <= halo_row(size[2], y); row += NOOK_HALO_PITCH) {
            const vec_condition same =
                vec_equal(load_rim_ids(&job->cells, side, row),
                          load_rim_ids(&job->cells, side, row - NOOK_HALO_PITCH));
            behind = vec_select(same, behind, vec_load(traits + row));
            vec_store(traits + row, behind);
        }
    }
}

NOOK_KERNEL nook_status read_array_traits(nook_mesh_job *job) {
    bit_queue queue = find_seeds(job);
    memset(job->seeds.seen, 0, sizeof job->seeds.seen);
    job->seeds.id_count = 0;
    while (queue.count) {
        const size_t count = take_round(&queue, job->seeds.seeds.words, job->seeds.found);
        const ptrdiff_t unusual = keep_unusual(job, count);
        for (ptrdiff_t i = 0; i < unusual; i++) plant_seed(job, job->seeds.found[i]);
    }
    for (nook_traits traits = job->present; traits; traits &= traits - 1)
        spread_trait(job, trait_plane(job, lowest_bit(traits))->words);
    job->shared_faces = find_shared_faces(job->options.blocks, job->seeds.ids, job->seeds.id_count);
    for (int side = 0; side < 2; side++) look_up_rim(job, side);
    for (int word = 0; word < 2 && job->present >> 32 * word; word++)
        for (int side = 0; side < 2; side++) spread_rim(job, side, word);
    return NOOK_OK;
}

#endif
