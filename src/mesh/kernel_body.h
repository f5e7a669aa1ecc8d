// The mesher, once for all instruction sets: classify, shade, merge, emit.
// A kernel_<set>.c includes its vec_<set>.h and then this.
#ifndef NOOK_MESH_KERNEL_BODY_H
#define NOOK_MESH_KERNEL_BODY_H

#include "classify.h"
#include "emit_volume.h"
#include "list.h"
#include "merge.h"
#include "shade.h"
#include "turn.h"

// Shades and merges a sheet, and queues its rows. Returns the length of the queue.
// A vector is queued one step late, once the next says which of its quads are tall.
NOOK_INLINE size_t queue_sheet(nook_mesh_job *job, const sheet faces, bool simple,
                               bool shared_textures) {
    const vec first_place = first_places(&faces), next_rows = place_step(&faces, 0, NOOK_LANES);
    queued_rows late = {vec_zero(), vec_zero(), vec_zero(), vec_zero()};
    vec late_continues = vec_zero();
    uint32_t *late_goes_on = job->faces.goes_on.words;
    size_t length = 0;
    for (uint32_t slices = faces.slices; slices; slices &= slices - 1) {
        const int slice = lowest_bit(slices);
        const shaded_rows none = {vec_zero(), {vec_zero(), vec_zero()}, vec_zero()};
        shaded_rows before = none;
        vec place = vec_add(first_place, place_step(&faces, slice, 0));
        for (int v = faces.rows.begin; v < faces.rows.end;
             v += NOOK_LANES, place = vec_add(place, next_rows)) {
            if (!vec_nonzero_lanes(vec_load(row_at(faces.visible, slice, v)))) {
                before = none;
                continue;
            }
            const shaded_rows rows = shade(job, &faces, slice, v, before, simple, shared_textures);
            const merged_rows merged =
                merge(rows.visible, rows.joins[0], rows.joins[1], before.joins[0]);
            late.tall = vec_next_lanes(late_continues, merged.continues);
            vec_store(late_goes_on, late.tall);
            length = enqueue(&job->faces, length, late);
            late = (queued_rows){place, merged.quads, merged.starts, vec_zero()};
            late_continues = merged.continues;
            late_goes_on = job->faces.goes_on.words + halo_row(slice, v - 1);
            before = rows;
        }
    }
    late.tall = vec_next_lanes(late_continues, vec_zero());
    vec_store(late_goes_on, late.tall);
    return enqueue(&job->faces, length, late);
}

NOOK_KERNEL void mesh_sheet(nook_mesh_job *job, const sheet *faces) {
    const bool shared = job->shared_faces >> callers_face(&job->layout, faces->face) & 1;
    drain_queue(job, faces,
                !shades_simply(job, faces) ? queue_sheet(job, *faces, false, shared)
                : shared                   ? queue_sheet(job, *faces, true, true)
                                           : queue_sheet(job, *faces, true, false));
}

// Faces that take no AO are a sheet of their own, so that no stage needs a case for them.
NOOK_KERNEL void mesh_with_and_without_ao(nook_mesh_job *job, sheet faces, plane_rows ignores_ao) {
    const plane_rows visible = faces.visible;
    faces.visible = rows_of(&job->faces.some_visible);
    for (uint32_t pass = 0; pass < 2; pass++) {
        uint32_t slices = 0;
        for (uint32_t left = faces.slices; left; left &= left - 1)
            for (int v = faces.rows.begin; v < faces.rows.end; v += NOOK_LANES) {
                const int row = inner_row(lowest_bit(left), v);
                const vec wanted =
                    vec_xor(vec_load(row_at(ignores_ao, lowest_bit(left), v)), vec_splat(pass - 1));
                const vec some = vec_and(vec_load(visible.first + row), wanted);
                vec_store(job->faces.some_visible.words + row, some);
                if (vec_nonzero_lanes(some)) slices |= left & -left;
            }
        sheet some = faces;
        some.slices = slices;
        if (pass) {
            some.ignores_ao = true;
            some.casts_ao = NULL;
            some.deep = NULL;
        }
        if (slices) mesh_sheet(job, &some);
    }
}

// With several layers, turning all of the plane once is cheaper than turning some of it for each.
NOOK_KERNEL const wide_plane *turn_casts_ao(nook_mesh_job *job, int normal, extent where) {
    if (job->turned_casts_ao[normal]) return job->turned_casts_ao[normal];
    if (job->present & (NOOK_TRAIT(CUTOUT) | NOOK_TRAIT(TRANSLUCENT)))
        for (int axis = 0; axis < 3; axis++) where.mask[axis] = low_bits(job->layout.size[axis]);
    return job->turned_casts_ao[normal] = turn_wide(job, normal, job->casts_ao, where,
                                                    &job->faces.turned.casts_ao[normal % 2]);
}

NOOK_KERNEL void turn_light(nook_mesh_job *job, extent where, sheet *faces) {
    face_scratch *scratch = &job->faces;
    // Without a step in the light, only a wall between two open cells can part two faces.
    const bool thin_walls = job->present & NOOK_STOPPING_TRAITS;
    if (!job->light_varies && !thin_walls) return;
    if (!thin_walls && job->casts_ao == &job->cells.opaque) faces->closed = faces->casts_ao;
    const bool needs_steps = job->light_varies && faces->merges &&
                             (faces->at_vertices || job->options.lighting == NOOK_LIGHTING_FLAT);
    for (int i = 0; i < 2; i++) {
        const int axis = faces->axis[i], normal = faces->axis[2];
        if (!faces->closed)
            faces->walls[i] =
                turn_wide(job, normal, &job->walls[axis], where, &scratch->turned.walls[i]);
        if (needs_steps)
            faces->light_steps[i] = turn_wide(job, normal, &scratch->light_steps[axis], where,
                                              &scratch->turned.light_steps[i]);
    }
}

// Turns what the two faces along an axis share.
NOOK_KERNEL sheet turn_axis(nook_mesh_job *job, nook_layer layer, int normal, extent where) {
    const nook_mesh_options *options = &job->options;
    face_scratch *scratch = &job->faces;
    sheet faces = {.axis = {u_axis(normal), v_axis(normal), normal}};
    for (int i = 0; i < 3; i++) faces.shift[i] = 6 * job->layout.axis[faces.axis[i]];
    faces.merges = options->merge == NOOK_MERGE_ALL ||
                   (options->merge == NOOK_MERGE_SORTABLE && layer != NOOK_LAYER_TRANSLUCENT);
    faces.swapped = job->layout.axis[faces.axis[0]] != (job->layout.axis[normal] + 1) % 3;
    faces.at_vertices = shades_vertices(options->ao);
    if (options->ao == NOOK_AO_VERTEX || options->ao == NOOK_AO_ATLAS)
        faces.casts_ao = turn_casts_ao(job, normal, where);
    if (halo_of(options->ao) > 1)
        faces.deep = turn_deep(normal, &scratch->deep, where, &scratch->turned.deep);
    if (faces.deep && faces.merges && faces.at_vertices) prepare_soft_breaks(job, &faces, where);
    for (int i = 0; i < 2 && faces.merges; i++)
        faces.differs[i] = turn(job, normal, inner_rows_of(&job->cells.differs[faces.axis[i]]),
                                where, &scratch->turned.differs[i]);
    if (job->reads_light) turn_light(job, where, &faces);
    return faces;
}

NOOK_KERNEL void grow_bounds(nook_mesh_job *job, int face, extent where) {
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t low = where.mask[axis], high = low << 1;
        job->corners[axis] |= axis != face / 2 ? low | high : face & 1 ? low : high;
    }
}

NOOK_KERNEL void mesh_axis(nook_mesh_job *job, nook_layer layer, int normal,
                           const extent sides[2]) {
    extent both;
    for (int axis = 0; axis < 3; axis++)
        both.mask[axis] = sides[0].mask[axis] | sides[1].mask[axis];
    if (!both.mask[0]) return;
    face_scratch *scratch = &job->faces;
    sheet faces = turn_axis(job, layer, normal, both);
    plane_rows ignores_ao = {NULL, 0};
    if (job->options.ao != NOOK_AO_NONE && has_trait(job->present, NOOK_TRAIT_IGNORES_AO))
        ignores_ao = turn(job, normal, inner_rows_of(&job->cells.traits[NOOK_TRAIT_IGNORES_AO]),
                          both, &scratch->turned.ignores_ao);
    for (int side = 0; side < 2; side++) {
        const extent where = sides[side];
        if (!where.mask[0]) continue;
        faces.face = 2 * normal + side;
        faces.slices = where.mask[normal];
        faces.rows = vector_span(where.mask[faces.axis[1]]);
        faces.visible = turn(job, normal, rows_of(&scratch->visible[faces.face]), where,
                             &scratch->turned.visible);
        const size_t first = job->mesh->quad_count;
        if (ignores_ao.first)
            mesh_with_and_without_ao(job, faces, ignores_ao);
        else
            mesh_sheet(job, &faces);
        job->mesh->faces[layer][callers_face(&job->layout, faces.face)].count =
            (uint32_t)(job->mesh->quad_count - first);
        grow_bounds(job, faces.face, where);
    }
}

// Writes the quads, and sets the count of each face's range.
NOOK_TARGET static nook_status mesh_job(nook_mesh_job *job) {
    job->present = job->own_group = job->only_id = 0;
    job->reads_light = job->options.lighting && job->options.ao != NOOK_AO_SHADER;
    job->light_varies = job->texture_too_big = false;
    memset(job->turned_casts_ao, 0, sizeof job->turned_casts_ao);
    memset(job->corners, 0, sizeof job->corners);
    const nook_status status = classify_cells(job);
    if (status != NOOK_OK) return status;
    memset(job->faces.batch.extra_height, 0, sizeof job->faces.batch.extra_height);
    int normals[3]; // Quads come in the order of the caller's axes.
    for (int axis = 0; axis < 3; axis++) normals[job->layout.axis[axis]] = axis;
    uint32_t prepared = 0;
    for (nook_layer layer = 0; layer < NOOK_LAYER_COUNT; layer++) {
        extent faces[NOOK_FACE_COUNT];
        const uint32_t slices = classify_faces(job, layer, faces);
        if (!slices) continue;
        if (job->layout.packed) compare_packed_ids(job, slices & ~prepared);
        if (!prepared && job->reads_light) read_light(job);
        prepare_textures(job, slices & ~prepared);
        prepared |= slices;
        for (int i = 0; i < 3; i++) mesh_axis(job, layer, normals[i], faces + 2 * normals[i]);
    }
    if (prepared && job->options.ao == NOOK_AO_SHADER) write_volume(job);
    return NOOK_OK;
}

#endif
