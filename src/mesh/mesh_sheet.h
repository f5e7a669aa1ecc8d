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
            const vec visible = load_visible(&faces, slice, v, bare);
            if (!vec_nonzero_lanes(visible)) {
                before = none;
                continue;
            }
            const shaded_rows rows =
                shade(job, &faces, slice, v, visible, before, kind, shared_textures);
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

#endif
