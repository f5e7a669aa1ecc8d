// The mesher, once for all instruction sets: classify, shade, merge, emit.
// A kernel_<set>.c includes its vec_<set>.h and then this.
#ifndef NOOK_MESH_KERNEL_BODY_H
#define NOOK_MESH_KERNEL_BODY_H

#include "classify.h"
#include "emit_volume.h"
#include "mesh_sheet.h"
#include "turn_axis.h"

NOOK_KERNEL void grow_bounds(nook_mesh_job *job, int face, extent where) {
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t low = where.mask[axis], high = low << 1;
        job->corners[axis] |= axis != face / 2 ? low | high : face & 1 ? low : high;
    }
}

// Planes are turned only where there are faces, so the rest of a sheet's vectors is masked.
NOOK_KERNEL void mark_valid_cells(nook_mesh_job *job, const sheet *faces, extent where) {
    const vec rows = vec_splat(where.mask[faces->axis[1]]);
    const vec inside = vec_splat(low_bits(job->layout.size[faces->axis[0]]));
    for (int v = faces->rows.begin; v < faces->rows.end; v += NOOK_LANES) {
        const vec has_faces = vec_field(vec_shr_each(rows, vec_count_from(v)), 0, 1);
        vec_store(job->faces.valid + v, vec_and(inside, vec_sub(vec_zero(), has_faces)));
    }
}

NOOK_KERNEL void mesh_axis(nook_mesh_job *job, nook_layer layer, int normal,
                           const face_places sides[2]) {
    const extent both = both_extents(sides[0].where, sides[1].where);
    if (!both.mask[0]) return;
    face_scratch *scratch = &job->faces;
    sheet faces = turn_axis(job, layer, normal, both);
    plane_rows ignores_ao = {NULL, 0};
    if (job->options.ao != NOOK_AO_NONE && has_trait(job->present, NOOK_TRAIT_IGNORES_AO))
        ignores_ao = turn(job, normal, inner_rows_of(&job->cells.traits[NOOK_TRAIT_IGNORES_AO]),
                          both, &scratch->turned.ignores_ao);
    for (int side = 0; side < 2; side++) {
        const extent where = sides[side].where;
        if (!where.mask[0]) continue;
        faces.face = 2 * normal + side;
        faces.slices = where.mask[normal];
        faces.occupied = sides[side].slices;
        faces.rows = vector_span(where.mask[faces.axis[1]]);
        mark_valid_cells(job, &faces, where);
        if (!job->bare)
            faces.visible = turn(job, normal, rows_of(&scratch->visible[faces.face]), where,
                                 &scratch->turned.visible);
        const size_t first = job->mesh->quad_count;
        if (ignores_ao.first)
            mesh_with_and_without_ao(job, &faces, ignores_ao);
        else
            mesh_sheet(job, &faces);
        job->mesh->faces[layer][callers_face(&job->layout, faces.face)].count =
            (uint32_t)(job->mesh->quad_count - first);
        grow_bounds(job, faces.face, where);
    }
}

// What is left until a chunk is known to have faces.
NOOK_KERNEL void prepare_for_faces(nook_mesh_job *job, extent where) {
    memset(job->faces.batch.extra_height, 0, sizeof job->faces.batch.extra_height);
    if (job->reads_light) read_light(job);
    if (job->layout.packed) {
        compare_packed_ids(job, where);
        spread_indices(job, where);
    } else {
        compare_array_ids(job, where);
    }
}

// Writes the quads, and sets the count of each face's range.
NOOK_TARGET static nook_status mesh_job(nook_mesh_job *job) {
    job->present = job->own_group = 0;
    job->only_id = 0;
    job->reads_light = job->options.lighting && job->options.ao != NOOK_AO_SHADER;
    job->light_varies = job->texture_too_big = false;
    memset(job->turned_casts_ao, 0, sizeof job->turned_casts_ao);
    memset(job->corners, 0, sizeof job->corners);
    const nook_status status = classify_cells(job);
    if (status != NOOK_OK) return status;
    int normals[3]; // Quads come in the order of the caller's axes.
    for (int axis = 0; axis < 3; axis++) normals[job->layout.axis[axis]] = axis;
    bool has_faces = false;
    for (nook_layer layer = 0; layer < NOOK_LAYER_COUNT; layer++) {
        face_places faces[NOOK_FACE_COUNT];
        const extent all = classify_faces(job, layer, faces);
        if (!all.mask[0]) continue;
        if (!has_faces) prepare_for_faces(job, for_every_layer(job, all));
        has_faces = true;
        for (int i = 0; i < 3; i++) mesh_axis(job, layer, normals[i], faces + 2 * normals[i]);
    }
    if (has_faces && job->options.ao == NOOK_AO_SHADER) write_volume(job);
    return NOOK_OK;
}

#endif
