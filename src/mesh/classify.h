// Stage 1, classify: ids become bit planes. It is the only stage that knows about block types.
#ifndef NOOK_MESH_CLASSIFY_H
#define NOOK_MESH_CLASSIFY_H

#include "classify_array.h"
#include "classify_light.h"
#include "classify_packed.h"
#include "classify_seeds.h"
#include "models.h"

// Every cell that is not air is an opaque cube.
NOOK_KERNEL void take_filled_as_opaque(nook_mesh_job *job) {
    cell_planes *cells = &job->cells;
    const int size[3] = {job->layout.size[0], job->layout.size[1], job->layout.size[2]};
    NOOK_EACH_HALO_VECTOR(row, size) {
        vec rim[2];
        for (int side = 0; side < 2; side++)
            rim[side] =
                vec_shr(vec_sub(vec_zero(), vec_load(cells->rim_ids[side].words + row)), 31);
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
}

NOOK_KERNEL void apply_traits(nook_mesh_job *job) {
    const nook_traits hiding = NOOK_TRAIT(STOPS) - NOOK_TRAIT(HIDES);
    const bool odd_models = has_trait(job->present, NOOK_TRAIT_ODD_MODEL);
    job->partly_hidden =
        job->present & (hiding | NOOK_TRAIT(TRANSLUCENT) | NOOK_TRAIT(ODD_GROUPED));
    if (job->partly_hidden) find_hidden(job, odd_models);
    if (odd_models || has_trait(job->present, NOOK_TRAIT_NO_CUBE)) list_models(job);
    if (job->partly_hidden && odd_models) find_hidden(job, false);
    keep_trait(job, NOOK_TRAIT_OPAQUE, &job->cells.cubes[NOOK_LAYER_OPAQUE]);
    keep_trait(job, NOOK_TRAIT_CUTOUT, &job->cells.cubes[NOOK_LAYER_CUTOUT]);
    keep_trait(job, NOOK_TRAIT_TRANSLUCENT, &job->cells.cubes[NOOK_LAYER_TRANSLUCENT]);
    keep_trait(job, NOOK_TRAIT_IGNORES_AO, &job->cells.ignores_ao);
}

NOOK_KERNEL nook_status read_ids(nook_mesh_job *job) {
    const nook_block_table *table = job->options.blocks;
    if (job->layout.packed) {
        read_packed(job);
        return table ? read_packed_traits(job) : NOOK_OK;
    }
    const nook_status status = read_arrays(job);
    return status == NOOK_OK && table && !table->plain ? read_array_traits(job) : status;
}

// Fills `job->cells`, and lists the models.
NOOK_KERNEL nook_status classify_cells(nook_mesh_job *job) {
    const nook_status status = read_ids(job);
    if (status != NOOK_OK) return status;
    job->casts_ao = &job->cells.opaque;
    if (job->present)
        derive_traits(job);
    else
        take_filled_as_opaque(job);
    add_missing_neighbours(job);
    if (job->present) apply_traits(job);
    if (job->options.lighting) find_walls(job);
    return NOOK_OK;
}

NOOK_KERNEL bool has_layer(const nook_mesh_job *job, nook_layer layer) {
    return layer == NOOK_LAYER_OPAQUE ||
           has_trait(job->present,
                     layer == NOOK_LAYER_CUTOUT ? NOOK_TRAIT_CUTOUT : NOOK_TRAIT_TRANSLUCENT);
}

// Fills `visible` and each face's extent.
NOOK_INLINE void find_visible(nook_mesh_job *job, plane_rows cubes, bool partly_hidden,
                              extent faces[NOOK_FACE_COUNT]) {
    const int rows = job->layout.size[1], slices = job->layout.size[2];
    NOOK_UNROLL
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        vec xs = vec_zero(), zs = vec_zero();
        uint32_t ys = 0;
        for (int y = 0; y < rows; y += NOOK_LANES) {
            const vec inside = vec_first_lanes(vec_splat(~0u), rows - y);
            vec column = vec_zero(), slice = vec_splat(1);
            for (int z = 0; z < slices; z++, slice = vec_add(slice, slice)) {
                const vec visible = vec_and_not(vec_and(inside, vec_load(row_at(cubes, z, y))),
                                                hidden_sides(job, partly_hidden, z, y, face));
                vec_store(job->faces.visible[face].words + inner_row(z, y), visible);
                column = vec_or(column, visible);
                zs = vec_or(zs, vec_select(vec_equal(visible, vec_zero()), vec_zero(), slice));
            }
            xs = vec_or(xs, column);
            ys |= vec_nonzero_lanes(column) << y;
        }
        faces[face] = (extent){{vec_or_of_lanes(xs), ys, vec_or_of_lanes(zs)}};
    }
}

// Finds a layer's faces. Returns the slices along z that have any.
NOOK_KERNEL uint32_t classify_faces(nook_mesh_job *job, nook_layer layer,
                                    extent faces[NOOK_FACE_COUNT]) {
    const plane_rows cubes =
        job->present ? rows_of(&job->cells.cubes[layer]) : inner_rows_of(&job->cells.filled);
    if (job->partly_hidden)
        find_visible(job, cubes, true, faces);
    else
        find_visible(job, cubes, false, faces);
    uint32_t slices = 0;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) slices |= faces[face].mask[2];
    return slices;
}

#endif
