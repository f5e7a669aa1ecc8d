// Takes one sheet through shade, merge and emit.
#ifndef NOOK_MESH_MESH_SHEET_H
#define NOOK_MESH_MESH_SHEET_H

#include "list.h"
#include "merge.h"
#include "shade.h"

// Shades and merges a sheet, and queues its rows. Returns the length of the queue.
// A vector is queued one step late, once the next says which of its quads are tall.
NOOK_INLINE size_t queue_sheet(nook_mesh_job *job, const sheet faces, bool bare, break_kind kind,
                               bool shared_textures) {
    const vec first_place = first_places(&faces);
    merged_rows late = {vec_zero(), vec_zero(), vec_zero()};
    uint32_t late_step = 0;
    size_t length = 0;
    for (uint32_t slices = faces.slices; slices; slices &= slices - 1) {
        const int slice = lowest_bit(slices);
        const shaded_rows none = {vec_zero(), {vec_zero(), vec_zero()}, vec_zero()};
        shaded_rows before = none;
        for (int v = faces.rows.begin; v < faces.rows.end; v += NOOK_LANES) {
            if (!(faces.occupied[(unsigned)v / NOOK_LANES] >> slice & 1)) {
                before = none;
                continue;
            }
            const shaded_rows rows =
                shade(job, &faces, slice, v, load_visible(&job->faces, &faces, slice, v, bare),
                      before, kind, shared_textures);
            const merged_rows merged =
                merge(rows.visible, rows.joins[0], rows.joins[1], before.joins[0]);
            length =
                queue_merged(&job->faces, length, first_place, late_step, late, merged.continues);
            late = merged;
            late_step = place_step(&faces, slice, v);
            before = rows;
        }
    }
    return queue_merged(&job->faces, length, first_place, late_step, late, vec_zero());
}

NOOK_KERNEL void mesh_sheet(nook_mesh_job *job, const sheet *faces) {
    const bool shared = job->shared_faces >> callers_face(&job->layout, faces->face) & 1;
    const break_kind kind = break_kind_of(job, faces);
    size_t length;
    if (job->bare && shared)
        length = queue_sheet(job, *faces, true, NOOK_PLAIN_AO_BREAKS, true);
    else if (job->bare)
        length = queue_sheet(job, *faces, true, NOOK_PLAIN_AO_BREAKS, false);
    else if (kind == NOOK_PLAIN_AO_BREAKS && !shared)
        length = queue_sheet(job, *faces, false, NOOK_PLAIN_AO_BREAKS, false);
    else if (kind == NOOK_NO_BREAKS && !shared)
        length = queue_sheet(job, *faces, false, NOOK_NO_BREAKS, false);
    else
        length = queue_sheet(job, *faces, false, NOOK_ANY_BREAKS, shared);
    drain_queue(job, faces, length);
}

// Meshes as `some` the faces of `all` that are set in `marks` XOR `flip`.
NOOK_KERNEL void mesh_some(nook_mesh_job *job, const sheet *all, sheet some, plane_rows marks,
                           uint32_t flip) {
    uint32_t occupied[32 / NOOK_LANES];
    some.visible = rows_of(&job->faces.some_visible);
    some.occupied = occupied;
    some.slices = 0;
    for (int v = all->rows.begin; v < all->rows.end; v += NOOK_LANES) {
        uint32_t slices = 0;
        for (uint32_t left = all->occupied[v / NOOK_LANES]; left; left &= left - 1) {
            const int slice = lowest_bit(left);
            const vec wanted = vec_xor(vec_load(row_at(marks, slice, v)), vec_splat(flip));
            const vec visible = vec_and(load_visible(&job->faces, all, slice, v, false), wanted);
            vec_store(job->faces.some_visible.words + inner_row(slice, v), visible);
            slices |= (uint32_t)(vec_nonzero_lanes(visible) != 0) << slice;
        }
        occupied[v / NOOK_LANES] = slices;
        some.slices |= slices;
    }
    if (some.slices) mesh_sheet(job, &some);
}

// Faces that take no AO are a sheet of their own, so that no stage needs a case for them.
NOOK_KERNEL void mesh_with_and_without_ao(nook_mesh_job *job, const sheet *faces,
                                          plane_rows ignores_ao) {
    sheet open = *faces;
    open.ignores_ao = true;
    open.casts_ao = NULL;
    open.deep = NULL;
    mesh_some(job, faces, *faces, ignores_ao, ~0u);
    mesh_some(job, faces, open, ignores_ao, 0);
}

#endif
