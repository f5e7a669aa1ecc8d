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

// Fills `visible` and each face's extent. Returns the rows that have any face.
NOOK_INLINE bit_queue find_visible(nook_mesh_job *job, nook_layer layer, bool partly_hidden,
                                   extent faces[NOOK_FACE_COUNT]) {
    const int rows = job->layout.size[1], slices = job->layout.size[2];
    const bool plain = !job->present;
    bit_queue queue = {job->faces.queue.place, 0};
    vec xs[NOOK_FACE_COUNT];
    uint32_t ys[NOOK_FACE_COUNT] = {0}, zs[NOOK_FACE_COUNT] = {0};
    for (int face = 0; face < NOOK_FACE_COUNT; face++) xs[face] = vec_zero();
    for (int y = 0; y < rows; y += NOOK_LANES) {
        const vec inside = vec_first_lanes(vec_splat(~0u), rows - y);
        vec column[NOOK_FACE_COUNT];
        for (int face = 0; face < NOOK_FACE_COUNT; face++) column[face] = vec_zero();
        for (int z = 0; z < slices; z++) {
            const vec cubes =
                vec_and(inside, vec_load(plain ? job->cells.filled.words + halo_row(z, y)
                                               : job->cells.cubes[layer].words + inner_row(z, y)));
            vec any = vec_zero();
            NOOK_UNROLL
            for (int face = 0; face < NOOK_FACE_COUNT; face++) {
                const vec visible =
                    vec_and_not(cubes, hidden_sides(job, partly_hidden, z, y, face));
                vec_store(job->faces.visible[face].words + inner_row(z, y), visible);
                column[face] = vec_or(column[face], visible);
                zs[face] |= (uint32_t)(vec_nonzero_lanes(visible) != 0) << z;
                any = vec_or(any, visible);
            }
            queue_rows(&queue, inner_row(z, y), any);
        }
        for (int face = 0; face < NOOK_FACE_COUNT; face++) {
            xs[face] = vec_or(xs[face], column[face]);
            ys[face] |= vec_nonzero_lanes(column[face]) << y;
        }
    }
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        faces[face] = (extent){{vec_or_of_lanes(xs[face]), ys[face], zs[face]}};
    return queue;
}

// Finds a layer's faces and where their ids change. Returns the slices along z that have any.
NOOK_KERNEL uint32_t classify_faces(nook_mesh_job *job, nook_layer layer,
                                    extent faces[NOOK_FACE_COUNT]) {
    const bit_queue rows = job->partly_hidden ? find_visible(job, layer, true, faces)
                                              : find_visible(job, layer, false, faces);
    uint32_t slices = 0;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) slices |= faces[face].mask[2];
    if (job->layout.packed)
        compare_packed_ids(job, slices);
    else
        compare_array_ids(job, rows);
    return slices;
}

#endif
