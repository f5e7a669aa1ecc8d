// Stage 2, shade: which faces may join the one before them along u or v.
//
// Two faces may join along an axis if they look alike, each is shaded evenly along that axis, and
// they agree on the vertices that they share. No shade is worked out here: a face is even along u
// if what lies in front of it is the same at u - 1 as at u + 1.
#ifndef NOOK_MESH_SHADE_H
#define NOOK_MESH_SHADE_H

#include "textures.h"

// The three rows in front of a vector of faces.
typedef struct {
    wide_rows below, level, above;
} front_rows;

NOOK_INLINE front_rows load_front(const wide_plane *from, int row) {
    return (front_rows){load_wide(from, row - 1), load_wide(from, row), load_wide(from, row + 1)};
}

// What keeps faces apart, along u and along v.
typedef struct {
    vec uneven[2]; // The face's shade changes along the axis.
    vec seam[2];   // It and the face before it disagree at the vertices that they share.
} shade_breaks;

NOOK_INLINE vec any_of_three(wide_rows rows) {
    return vec_or3(rows.before, wide_middle(rows), rows.after);
}

NOOK_INLINE vec sides_differ(wide_rows rows) { return vec_xor(rows.before, rows.after); }

// With air in front, the shared vertices always agree.
NOOK_INLINE void add_ao_breaks(front_rows ao, shade_breaks *breaks) {
    breaks->uneven[0] =
        vec_or3(sides_differ(ao.below), sides_differ(ao.level), sides_differ(ao.above));
    breaks->uneven[1] = any_of_three(wide_xor(ao.below, ao.above));
}

// A block that casts AO and hides nothing may stand right in front. It does not darken that face,
// but it darkens the next one. Two such blocks leave no seam if the cells beside them match.
NOOK_INLINE void add_ao_seams(front_rows ao, shade_breaks *breaks) {
    const vec below = wide_middle(ao.below), front = wide_middle(ao.level);
    const vec beside_u =
        vec_or(vec_xor(below, ao.below.before), vec_xor(wide_middle(ao.above), ao.above.before));
    const wide_rows beside_v = wide_xor(ao.level, ao.below);
    breaks->seam[0] = vec_or(vec_xor(front, ao.level.before), vec_and(front, beside_u));
    breaks->seam[1] =
        vec_or(vec_xor(front, below), vec_and(front, vec_or(beside_v.before, beside_v.after)));
}

// A wall or step is kept at the first of its two cells, so a face's two are `before` and middle.
NOOK_INLINE vec either_edge(wide_rows rows) { return vec_or(rows.before, wide_middle(rows)); }

NOOK_INLINE vec all_of_three(wide_rows rows) {
    return vec_and(vec_and(rows.before, wide_middle(rows)), rows.after);
}

// Smooth light is even along an axis if it has no step along it, and either none across it or the
// same view at both ends: each line of cells beside the face is all seen or all walled off.
NOOK_INLINE void add_smooth_light_breaks(const sheet *faces, int row, shade_breaks *breaks) {
    const front_rows wall_u = load_front(faces->walls[0], row);
    const front_rows wall_v = load_front(faces->walls[1], row);
    const front_rows step_u = load_front(faces->light_steps[0], row);
    const front_rows step_v = load_front(faces->light_steps[1], row);
    const vec steps_u = either_edge(wide_or(wide_or(step_u.below, step_u.level), step_u.above));
    const vec steps_v = any_of_three(wide_or(step_v.below, step_v.level));

    const vec below = vec_and_not(vec_or(any_of_three(wall_v.below), either_edge(wall_u.below)),
                                  all_of_three(wall_v.below));
    const vec above = vec_and_not(vec_or(any_of_three(wall_v.level), either_edge(wall_u.above)),
                                  all_of_three(wall_v.level));
    const vec ragged_u = vec_or3(below, either_edge(wall_u.level), above);

    const wide_rows some_u = wide_or(wide_or(wall_u.below, wall_u.level), wall_u.above);
    const wide_rows all_u = {
        vec_and(vec_and(wall_u.below.before, wall_u.level.before), wall_u.above.before),
        vec_and(vec_and(wall_u.below.after, wall_u.level.after), wall_u.above.after)};
    const wide_rows some_v = wide_or(wall_v.below, wall_v.level);
    const vec ragged_v = vec_or3(
        vec_and_not(vec_or(some_u.before, some_v.before), all_u.before), wide_middle(some_v),
        vec_and_not(vec_or(wide_middle(some_u), some_v.after), wide_middle(all_u)));

    breaks->uneven[0] = vec_or3(breaks->uneven[0], steps_u, vec_and(steps_v, ragged_u));
    breaks->uneven[1] = vec_or3(breaks->uneven[1], steps_v, vec_and(steps_u, ragged_v));
}

// A wall or a step between the cells in front of two faces.
NOOK_INLINE void add_light_seams(const wide_plane *const between[2], int row,
                                 shade_breaks *breaks) {
    breaks->seam[0] = vec_or(breaks->seam[0], load_wide(between[0], row).before);
    breaks->seam[1] = vec_or(breaks->seam[1], wide_middle(load_wide(between[1], row - 1)));
}

// `simple` is the common case: AO from opaque cubes, and no light.
NOOK_INLINE shade_breaks find_breaks(const nook_mesh_job *job, const sheet *faces, int row,
                                     bool simple) {
    shade_breaks breaks = {{vec_zero(), vec_zero()}, {vec_zero(), vec_zero()}};
    if (simple || faces->casts_ao) {
        const front_rows ao = load_front(faces->casts_ao, row);
        add_ao_breaks(ao, &breaks);
        if (!simple && has_trait(job->present, NOOK_TRAIT_ODD_CASTS_AO)) add_ao_seams(ao, &breaks);
    }
    if (simple || !faces->walls[0]) return breaks;
    add_light_seams(faces->walls, row, &breaks);
    if (!faces->light_steps[0]) return breaks;
    if (job->options.lighting == NOOK_LIGHTING_FLAT)
        add_light_seams(faces->light_steps, row, &breaks);
    else
        add_smooth_light_breaks(faces, row, &breaks);
    return breaks;
}

// Whether find_breaks() may take its short way.
static inline bool shades_simply(const nook_mesh_job *job, const sheet *faces) {
    return faces->merges && faces->casts_ao && !faces->walls[0] &&
           !has_trait(job->present, NOOK_TRAIT_ODD_CASTS_AO);
}

// A vector of rows, and which of their faces may join the one before them along u and v.
typedef struct {
    vec visible, joins[2];
    vec even_along_v;
} shaded_rows;

// `before` is the previous vector of the slice, or all zero.
NOOK_INLINE shaded_rows shade(const nook_mesh_job *job, const sheet *faces, int slice, int v,
                              shaded_rows before, bool simple, bool shared_textures) {
    shaded_rows rows = {
        vec_load(row_at(faces->visible, slice, v)), {vec_zero(), vec_zero()}, vec_zero()};
    if (!simple && !faces->merges) return rows;
    const shade_breaks breaks =
        find_breaks(job, faces, halo_row(slice + front_step(faces), v), simple);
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
