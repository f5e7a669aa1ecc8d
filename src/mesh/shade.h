// Stage 2, shade: which faces may join the one before them along u or v.
//
// Two faces may join along an axis if they look alike, each is shaded evenly along that axis, and
// they agree on the vertices that they share. No shade is worked out here, only where it changes.
#ifndef NOOK_MESH_SHADE_H
#define NOOK_MESH_SHADE_H

#include "breaks_light.h"
#include "breaks_soft.h"
#include "textures.h"

NOOK_INLINE void add_any_ao_breaks(const nook_mesh_job *job, const sheet *faces, int slice, int v,
                                   shade_breaks *breaks) {
    const bool casters_in_front = has_trait(job->present, NOOK_TRAIT_ODD_CASTS_AO);
    if (faces->casts_ao) {
        const front_rows ao = load_front(faces->casts_ao, halo_row(slice + front_step(faces), v));
        if (faces->at_vertices) add_ao_breaks(ao, breaks);
        if (casters_in_front) add_ao_seams(ao, breaks);
    } else if (!faces->deep) {
        return;
    } else if (!faces->at_vertices) {
        if (casters_in_front) add_soft_ao_seams(faces, slice, v, breaks);
    } else {
        add_soft_ao_breaks(job, faces, slice, v, breaks);
    }
}

// What can keep a sheet's faces apart, besides their looks. The common cases get their own code.
typedef enum { NOOK_NO_BREAKS, NOOK_PLAIN_AO_BREAKS, NOOK_ANY_BREAKS } break_kind;

static inline break_kind break_kind_of(const nook_mesh_job *job, const sheet *faces) {
    if (!faces->merges || faces->deep || faces->walls[0] || faces->closed ||
        has_trait(job->present, NOOK_TRAIT_ODD_CASTS_AO))
        return NOOK_ANY_BREAKS;
    return faces->casts_ao && faces->at_vertices ? NOOK_PLAIN_AO_BREAKS : NOOK_NO_BREAKS;
}

NOOK_INLINE shade_breaks find_breaks(const nook_mesh_job *job, const sheet *faces, int slice, int v,
                                     break_kind kind) {
    const int row = halo_row(slice + front_step(faces), v);
    shade_breaks breaks = {{vec_zero(), vec_zero()}, {vec_zero(), vec_zero()}};
    if (kind == NOOK_PLAIN_AO_BREAKS) add_ao_breaks(load_front(faces->casts_ao, row), &breaks);
    if (kind != NOOK_ANY_BREAKS) return breaks;
    add_any_ao_breaks(job, faces, slice, v, &breaks);
    if (faces->walls[0] && job->present & NOOK_STOPPING_TRAITS)
        add_light_seams(faces->walls, row, &breaks);
    if (faces->light_steps[0] && job->options.lighting == NOOK_LIGHTING_FLAT)
        add_light_seams(faces->light_steps, row, &breaks);
    else if (faces->light_steps[0])
        add_smooth_light_breaks(faces, row, &breaks);
    return breaks;
}

// A vector of rows, and which of their faces may join the one before them along u and v.
typedef struct {
    vec visible, joins[2];
    vec even_along_v;
} shaded_rows;

// For a bare job, it takes less time to find the faces again than to keep and turn them.
NOOK_INLINE vec load_visible(const face_scratch *scratch, const sheet *faces, int slice, int v,
                             bool bare) {
    const vec valid = vec_load(scratch->valid + v);
    if (!bare) return vec_and(valid, vec_load(row_at(faces->visible, slice, v)));
    const wide_rows own = load_wide(faces->casts_ao, halo_row(slice, v));
    const wide_rows front = load_wide(faces->casts_ao, halo_row(slice + front_step(faces), v));
    const vec visible = wide_middle(
        (wide_rows){vec_and_not(own.before, front.before), vec_and_not(own.after, front.after)});
    return vec_and(valid, visible);
}

// `before` is the previous vector of the slice, or all zero.
NOOK_INLINE shaded_rows shade(const nook_mesh_job *job, const sheet *faces, int slice, int v,
                              vec visible, shaded_rows before, break_kind kind,
                              bool shared_textures) {
    shaded_rows rows = {visible, {vec_zero(), vec_zero()}, vec_zero()};
    if (kind == NOOK_ANY_BREAKS && !faces->merges) return rows;
    const shade_breaks breaks = find_breaks(job, faces, slice, v, kind);
    const vec even_along_u = vec_and_not(rows.visible, breaks.uneven[0]);
    rows.even_along_v = vec_and_not(rows.visible, breaks.uneven[1]);
    const vec pairs[2] = {
        vec_and(even_along_u, vec_shl(even_along_u, 1)),
        vec_and(rows.even_along_v, vec_previous_lanes(before.even_along_v, rows.even_along_v))};
    vec unlike[2];
    NOOK_UNROLL
    for (int along = 0; along < 2; along++) {
        const vec alike = vec_and_not(pairs[along], breaks.seam[along]);
        const vec differs = vec_load(row_at(faces->differs[along], slice, v));
        rows.joins[along] = vec_and_not(alike, differs);
        unlike[along] = vec_and(alike, differs);
    }
    if (shared_textures && vec_nonzero_lanes(vec_or(unlike[0], unlike[1])))
        for (int along = 0; along < 2; along++)
            rows.joins[along] = vec_or(rows.joins[along],
                                       same_textures(job, faces, slice, v, along, unlike[along]));
    return rows;
}

#endif
