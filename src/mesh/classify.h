// Stage 1, classify: ids become bit planes. It is the only stage that knows about block types.
#ifndef NOOK_MESH_CLASSIFY_H
#define NOOK_MESH_CLASSIFY_H

#include "classify_array.h"
#include "classify_deep.h"
#include "classify_light.h"
#include "classify_packed.h"
#include "classify_seeds.h"
#include "classify_visible.h"
#include "models.h"

// Every cell that is not air is an opaque cube.
NOOK_KERNEL void take_filled_as_opaque(nook_mesh_job *job) {
    cell_planes *cells = &job->cells;
    const int size[3] = {job->layout.size[0], job->layout.size[1], job->layout.size[2]};
    NOOK_EACH_HALO_ROW(size) {
        vec rim[2];
        for (int side = 0; side < 2; side++)
            rim[side] = vec_shr(vec_sub(vec_zero(), load_rim_ids(cells, side, row)), 31);
        store_wide(&cells->opaque, row,
                   widen(vec_load(cells->filled.words + row), rim[0], rim[1], size[0]));
    }
}

NOOK_KERNEL void add_missing_neighbours(nook_mesh_job *job) {
    const nook_layout *layout = &job->layout;
    cell_planes *cells = &job->cells;
    if (layout->unknown && job->casts_ao == &cells->opaque) {
        cells->casts_ao = cells->opaque;
        job->casts_ao = &cells->casts_ao;
    }
    fill_parts(layout, layout->solid | layout->unknown, &cells->opaque);
    if (job->casts_ao != &cells->opaque) fill_parts(layout, layout->solid, &cells->casts_ao);
    if (job->present || !(layout->solid | layout->unknown)) return;
    // hidden_sides() reads `filled`, which takes less time than a wide plane.
    NOOK_EACH_HALO_ROW(layout->size) {
        const vec opaque = wide_middle(load_wide(&cells->opaque, row));
        vec_store(cells->filled.words + row, vec_field(opaque, 0, layout->size[0]));
    }
}

NOOK_KERNEL void apply_traits(nook_mesh_job *job) {
    const bool odd_models = has_trait(job->present, NOOK_TRAIT_ODD_MODEL);
    find_hidden(job, odd_models);
    if (odd_models || has_trait(job->present, NOOK_TRAIT_NO_CUBE)) list_models(job);
    if (odd_models) find_hidden(job, false);
}

NOOK_KERNEL nook_status read_ids(nook_mesh_job *job) {
    const nook_block_table *table = job->options.blocks;
    job->shared_faces = table ? table->shared_faces : 0;
    if (job->layout.packed) {
        read_packed(job);
        return table ? read_packed_traits(job) : NOOK_OK;
    }
    const nook_status status = read_arrays(job);
    return status == NOOK_OK && table && !table->plain ? read_array_traits(job) : status;
}

// Fills `job->cells`, and lists the models.
NOOK_KERNEL nook_status classify_cells(nook_mesh_job *job) {
    const bool deep = halo_of(job->options.ao) > 1;
    if (deep) job->unstaged_ids = job->layout.ids;
    const nook_status status = read_ids(job);
    if (status != NOOK_OK) return status;
    job->casts_ao = &job->cells.opaque;
    if (job->present)
        derive_traits(job);
    else
        take_filled_as_opaque(job);
    add_missing_neighbours(job);
    job->bare = !job->present && job->casts_ao == &job->cells.opaque &&
                job->options.ao == NOOK_AO_VERTEX && job->options.merge != NOOK_MERGE_NONE &&
                !job->options.lighting;
    if (job->present) apply_traits(job);
    if (job->options.lighting) find_walls(job);
    return deep ? read_deep(job) : NOOK_OK;
}

#endif
