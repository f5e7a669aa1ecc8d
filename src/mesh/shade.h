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

NOOK_INLINE wide_rows walls_along_u(wide_rows closed) {
    const vec middle = wide_middle(closed);
    return (wide_rows){vec_or(closed.before, middle),
                       vec_or(closed.after, vec_shr(closed.after, 1))};
}

NOOK_INLINE void load_walls(const sheet *faces, int row, front_rows *along_u, front_rows *along_v) {
    if (!faces->closed) {
        *along_u = load_front(faces->walls[0], row);
        *along_v = load_front(faces->walls[1], row);
        return;
    }
    const front_rows closed = load_front(faces->closed, row);
    *along_u = (front_rows){walls_along_u(closed.below), walls_along_u(closed.level),
                            walls_along_u(closed.above)};
    *along_v = (front_rows){wide_or(closed.below, closed.level),
                            wide_or(closed.level, closed.above), closed.above};
}

// Smooth light is even along an axis if it has no step along it, and either none across it or the
// same view at both ends: each line of cells beside the face is all seen or all walled off.
NOOK_INLINE void add_smooth_light_breaks(const sheet *faces, int row, shade_breaks *breaks) {
    const front_rows step_u = load_front(faces->light_steps[0], row);
    const front_rows step_v = load_front(faces->light_steps[1], row);
    const vec steps_u = either_edge(wide_or(wide_or(step_u.below, step_u.level), step_u.above));
    const vec steps_v = any_of_three(wide_or(step_v.below, step_v.level));
    if (!vec_nonzero_lanes(vec_or(steps_u, steps_v))) return;

    front_rows wall_u, wall_v;
    load_walls(faces, row, &wall_u, &wall_v);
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

// The cells of a deep plane's rows that have a set bit from `before` cells before them to `after`
// cells after them.
NOOK_INLINE vec any_nearby(wide_rows rows, int before, int after) {
    vec low = vec_zero(), high = vec_zero();
    NOOK_UNROLL
    for (int step = -before; step <= after; step++) {
        low = vec_or(low, vec_shr(rows.before, NOOK_MAX_HALO + step));
        high = vec_or(high, vec_shl(rows.after, NOOK_MAX_HALO - step));
    }
    return vec_blend(vec_splat(0xffff), low, high);
}

NOOK_INLINE wide_rows load_deep(const deep_plane *from, int slice, int v) {
    const uint32_t *words = from->words + deep_row(slice, v);
    return (wide_rows){vec_load(words), vec_load(words + NOOK_DEEP_AFTER)};
}

// Marks the cells that have, within `halo` cells in their slice, a step along u or v.
NOOK_INLINE void find_deep_steps(const deep_plane *cells, uint64_t slices, nook_span rows, int halo,
                                 deep_steps *to) {
    for (; slices; slices &= slices - 1)
        for (int v = rows.begin, slice = lowest_bit(slices) - NOOK_MAX_HALO; v < rows.end;
             v += NOOK_LANES) {
            wide_rows along_u = {vec_zero(), vec_zero()}, along_v = along_u;
            wide_rows before = load_deep(cells, slice, v - halo);
            NOOK_UNROLL
            for (int dv = -halo; dv <= halo; dv++) {
                const wide_rows here = load_deep(cells, slice, v + dv);
                const wide_rows next = {vec_shr(here.before, 1), vec_shr(here.after, 1)};
                along_u = wide_or(along_u, wide_xor(here, next));
                along_v = wide_or(along_v, wide_xor(here, before));
                before = here;
            }
            vec_store(to->nearby[0][slice + NOOK_MAX_HALO] + v,
                      any_nearby(along_u, halo, halo - 1));
            vec_store(to->nearby[1][slice + NOOK_MAX_HALO] + v, any_nearby(along_v, halo, halo));
        }
}

// Gets `deep_steps` ready for the faces in `where`, which look along `normal` in either direction.
NOOK_KERNEL void prepare_soft_breaks(nook_mesh_job *job, const sheet *faces, extent where) {
    const int halo = halo_of(job->options.ao);
    uint64_t slices = 0;
    for (int n = -halo; n <= halo; n++)
        slices |= (uint64_t)where.mask[faces->axis[2]] << (NOOK_MAX_HALO + n);
    const nook_span rows = vector_span(where.mask[faces->axis[1]]);
    if (halo == 2)
        find_deep_steps(faces->deep, slices, rows, 2, &job->faces.turned.deep_steps);
    else
        find_deep_steps(faces->deep, slices, rows, 3, &job->faces.turned.deep_steps);
}

// Soft AO is even along an axis if no cell that it depends on differs from the next along it.
NOOK_INLINE void add_soft_ao_breaks(const nook_mesh_job *job, const sheet *faces, int slice, int v,
                                    shade_breaks *breaks) {
    const int step = front_step(faces), halo = halo_of(job->options.ao);
    NOOK_UNROLL
    for (int along = 0; along < 2; along++) {
        const uint32_t(*nearby)[32] =
            job->faces.turned.deep_steps.nearby[along] + (slice + NOOK_MAX_HALO);
        breaks->uneven[along] = vec_or3(vec_load(nearby[step] + v), vec_load(nearby[2 * step] + v),
                                        vec_load(nearby[halo * step] + v));
    }
}

// A cell that casts AO is seen only from its own face, so that face shares no corner with another.
NOOK_INLINE void add_soft_ao_seams(const sheet *faces, int slice, int v, shade_breaks *breaks) {
    const wide_rows front = load_deep(faces->deep, slice + front_step(faces), v);
    const wide_rows below = load_deep(faces->deep, slice + front_step(faces), v - 1);
    breaks->seam[0] = any_nearby(front, 1, 0);
    breaks->seam[1] = any_nearby(wide_or(front, below), 0, 0);
}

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

// `simple` is the common case: AO at the vertices from opaque cubes, and no light.
NOOK_INLINE shade_breaks find_breaks(const nook_mesh_job *job, const sheet *faces, int slice, int v,
                                     bool simple) {
    const int row = halo_row(slice + front_step(faces), v);
    shade_breaks breaks = {{vec_zero(), vec_zero()}, {vec_zero(), vec_zero()}};
    if (simple) {
        add_ao_breaks(load_front(faces->casts_ao, row), &breaks);
        return breaks;
    }
    add_any_ao_breaks(job, faces, slice, v, &breaks);
    if (faces->walls[0] && job->present & NOOK_STOPPING_TRAITS)
        add_light_seams(faces->walls, row, &breaks);
    if (faces->light_steps[0] && job->options.lighting == NOOK_LIGHTING_FLAT)
        add_light_seams(faces->light_steps, row, &breaks);
    else if (faces->light_steps[0])
        add_smooth_light_breaks(faces, row, &breaks);
    return breaks;
}

// Whether find_breaks() may take its short way.
static inline bool shades_simply(const nook_mesh_job *job, const sheet *faces) {
    return faces->merges && faces->at_vertices && faces->casts_ao && !faces->walls[0] &&
           !faces->closed && !has_trait(job->present, NOOK_TRAIT_ODD_CASTS_AO);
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
    const shade_breaks breaks = find_breaks(job, faces, slice, v, simple);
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
