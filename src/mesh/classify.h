// Stage 1, classify: ids become bit planes. It is the only stage that knows about block types.
#ifndef NOOK_MESH_CLASSIFY_H
#define NOOK_MESH_CLASSIFY_H

#include "classify_array.h"
#include "classify_deep.h"
#include "classify_light.h"
#include "classify_packed.h"
#include "classify_seeds.h"
#include "models.h"

// Every cell that is not air is an opaque cube.
NOOK_KERNEL void take_filled_as_opaque(nook_mesh_job *job) {
    cell_planes *cells = &job->cells;
    const int size[3] = {job->layout.size[0], job->layout.size[1], job->layout.size[2]};
    NOOK_EACH_HALO_ROW(size) {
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

// The rows along y that have any of `cells`.
NOOK_KERNEL uint32_t rows_with(const int size[3], plane_rows cells) {
    uint32_t rows = 0;
    for (int y = 0; y < size[1]; y += NOOK_LANES) {
        vec any = vec_zero();
        for (int z = 0; z < size[2]; z++) any = vec_or(any, vec_load(row_at(cells, z, y)));
        rows |= vec_nonzero_lanes(any) << y;
    }
    return rows & low_bits(size[1]);
}

// Finds each face's extent within a span of rows along y, and may keep the `visible` planes.
NOOK_INLINE void find_visible(nook_mesh_job *job, plane_rows cubes, nook_span rows, bool has_traits,
                              bool keep, extent faces[NOOK_FACE_COUNT]) {
    const int slices = job->layout.size[2];
    vec xs[NOOK_FACE_COUNT], zs[NOOK_FACE_COUNT], column[NOOK_FACE_COUNT];
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        xs[face] = zs[face] = vec_zero();
        faces[face].mask[1] = 0;
    }
    for (int y = rows.begin; y < rows.end; y += NOOK_LANES) {
        const vec inside = vec_first_lanes(vec_splat(~0u), rows.end - y);
        vec slice = vec_splat(1);
        for (int face = 0; face < NOOK_FACE_COUNT; face++) column[face] = vec_zero();
        for (int z = 0; z < slices; z++, slice = vec_add(slice, slice)) {
            const vec own = vec_and(inside, vec_load(row_at(cubes, z, y)));
            NOOK_UNROLL
            for (int face = 0; face < NOOK_FACE_COUNT; face++) {
                const vec visible = vec_and_not(
                    own, has_traits ? vec_load(job->cells.hidden[face].words + inner_row(z, y))
                                    : wide_beside(&job->cells.opaque, halo_row(z, y), face));
                if (keep) vec_store(job->faces.visible[face].words + inner_row(z, y), visible);
                column[face] = vec_or(column[face], visible);
                zs[face] =
                    vec_select(vec_equal(visible, vec_zero()), zs[face], vec_or(zs[face], slice));
            }
        }
        for (int face = 0; face < NOOK_FACE_COUNT; face++) {
            xs[face] = vec_or(xs[face], column[face]);
            faces[face].mask[1] |= vec_nonzero_lanes(column[face]) << y;
        }
    }
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        faces[face].mask[0] = vec_or_of_lanes(xs[face]);
        faces[face].mask[2] = vec_or_of_lanes(zs[face]);
    }
}

// Finds a layer's faces. Returns the extent of them all.
NOOK_KERNEL extent classify_faces(nook_mesh_job *job, nook_layer layer,
                                  extent faces[NOOK_FACE_COUNT]) {
    extent all = {{0}};
    if (layer != NOOK_LAYER_OPAQUE && !has_trait(job->present, (int)layer)) return all;
    const plane_rows cubes =
        inner_rows_of(job->present ? &job->cells.traits[layer] : &job->cells.filled);
    const uint32_t rows = rows_with(job->layout.size, cubes);
    if (!rows) return all;
    if (job->present)
        find_visible(job, cubes, vector_span(rows), true, true, faces);
    else
        find_visible(job, cubes, vector_span(rows), false, !job->bare, faces);
    for (int face = 0; face < NOOK_FACE_COUNT; face++) all = both_extents(all, faces[face]);
    return all;
}

#endif
