// Merge: which faces of a pass become one quad. docs/architecture.md works an example through.
//
// Two faces may join along an axis if they have one texture and colour, each is shaded evenly along
// that axis, and they agree on the vertices that they share. A merge mask says where that fails. It
// needs no shade values, only the places where the cells in front of the faces change.
#ifndef NOOK_MESH_MERGE_H
#define NOOK_MESH_MERGE_H

#include "lookup.h"

// The rules that can keep two faces with one texture apart. Each adds to the merge mask.
enum {
    NOOK_RULE_NEVER = 1 << 0, // The options forbid merging.
    NOOK_RULE_EVEN_LEVELS = 1 << 1,
    NOOK_RULE_LEVEL_SEAMS = 1 << 2,
    NOOK_RULE_EVEN_SOFT_AO = 1 << 3,
    NOOK_RULE_SOFT_AO_SEAMS = 1 << 4,
    NOOK_RULE_WALL_SEAMS = 1 << 5,
    NOOK_RULE_STEP_SEAMS = 1 << 6,
    NOOK_RULE_EVEN_LIGHT = 1 << 7,
};

// The three rows in front of a vector of faces.
typedef struct {
    halo_rows below, level, above;
} front_rows;

NOOK_INLINE front_rows load_front(const halo_plane *from, int row) {
    return (front_rows){load_halo(from, row - 1), load_halo(from, row), load_halo(from, row + 1)};
}

// What keeps a vector of faces apart, along u and along v.
typedef struct {
    vec uneven[2]; // The face's shade changes along the axis.
    vec seam[2];   // It and the face before it disagree at the vertices that they share.
} merge_mask;

// A rule only ever adds to a mask, so the order of the rules does not matter.
NOOK_INLINE void add_to(vec pair[2], vec along_u, vec along_v) {
    pair[0] = vec_or(pair[0], along_u);
    pair[1] = vec_or(pair[1], along_v);
}

NOOK_INLINE vec any_of_three(halo_rows rows) {
    return vec_or3(rows.before, own_cells(rows), rows.after);
}

NOOK_INLINE vec sides_differ(halo_rows rows) { return vec_xor(rows.before, rows.after); }

// A face is even along u if the cells in front of it are the same at u - 1 as at u + 1.
NOOK_INLINE void mask_uneven_ao(front_rows ao, merge_mask *mask) {
    add_to(mask->uneven,
           vec_or3(sides_differ(ao.below), sides_differ(ao.level), sides_differ(ao.above)),
           any_of_three(halo_xor(ao.below, ao.above)));
}

// Faces with air in front agree on their shared vertices. But a block that casts AO and hides
// nothing does not darken the face behind it, while it darkens the next one. Two such blocks in a
// row leave no seam if the cells on both sides of them match.
NOOK_INLINE void mask_ao_seams(front_rows ao, merge_mask *mask) {
    const vec below = own_cells(ao.below), front = own_cells(ao.level);
    const vec side_u =
        vec_or(vec_xor(below, ao.below.before), vec_xor(own_cells(ao.above), ao.above.before));
    const halo_rows side_v = halo_xor(ao.level, ao.below);
    add_to(mask->seam, vec_or(vec_xor(front, ao.level.before), vec_and(front, side_u)),
           vec_or(vec_xor(front, below), vec_and(front, vec_or(side_v.before, side_v.after))));
}

// A wall or step is stored at the first of the two cells that it parts. So those on a cell's two
// edges are its own and that of the cell before it.
NOOK_INLINE vec either_edge(halo_rows rows) { return vec_or(rows.before, own_cells(rows)); }

NOOK_INLINE vec all_of_three(halo_rows rows) {
    return vec_and(vec_and(rows.before, own_cells(rows)), rows.after);
}

NOOK_INLINE halo_rows walls_along_u(halo_rows closed) {
    const vec middle = own_cells(closed);
    return (halo_rows){vec_or(closed.before, middle),
                       vec_or(closed.after, vec_shr(closed.after, 1))};
}

NOOK_INLINE void load_walls(const face_pass *pass, int row, front_rows *along_u,
                            front_rows *along_v) {
    if (!pass->closed) {
        *along_u = load_front(pass->walls[0], row);
        *along_v = load_front(pass->walls[1], row);
        return;
    }
    const front_rows closed = load_front(pass->closed, row);
    *along_u = (front_rows){walls_along_u(closed.below), walls_along_u(closed.level),
                            walls_along_u(closed.above)};
    *along_v = (front_rows){halo_or(closed.below, closed.level),
                            halo_or(closed.level, closed.above), closed.above};
}

// Smooth light is even along an axis if it has no step along it. A step across the axis also makes
// it uneven if the walls are ragged, so that the two ends of the face average different cells.
NOOK_INLINE void mask_uneven_light(const face_pass *pass, int row, merge_mask *mask) {
    const front_rows step_u = load_front(pass->light_steps[0], row);
    const front_rows step_v = load_front(pass->light_steps[1], row);
    const vec steps_u = either_edge(halo_or(halo_or(step_u.below, step_u.level), step_u.above));
    const vec steps_v = any_of_three(halo_or(step_v.below, step_v.level));
    if (!vec_nonzero_lanes(vec_or(steps_u, steps_v))) return;

    front_rows wall_u, wall_v;
    load_walls(pass, row, &wall_u, &wall_v);
    const vec below = vec_and_not(vec_or(any_of_three(wall_v.below), either_edge(wall_u.below)),
                                  all_of_three(wall_v.below));
    const vec above = vec_and_not(vec_or(any_of_three(wall_v.level), either_edge(wall_u.above)),
                                  all_of_three(wall_v.level));
    const vec ragged_u = vec_or3(below, either_edge(wall_u.level), above);

    const halo_rows some_u = halo_or(halo_or(wall_u.below, wall_u.level), wall_u.above);
    const halo_rows all_u = {
        vec_and(vec_and(wall_u.below.before, wall_u.level.before), wall_u.above.before),
        vec_and(vec_and(wall_u.below.after, wall_u.level.after), wall_u.above.after)};
    const halo_rows some_v = halo_or(wall_v.below, wall_v.level);
    const vec ragged_v =
        vec_or3(vec_and_not(vec_or(some_u.before, some_v.before), all_u.before), own_cells(some_v),
                vec_and_not(vec_or(own_cells(some_u), some_v.after), own_cells(all_u)));

    add_to(mask->uneven, vec_or(steps_u, vec_and(steps_v, ragged_u)),
           vec_or(steps_v, vec_and(steps_u, ragged_v)));
}

// A wall or a step between the cells in front of two faces.
NOOK_INLINE void mask_seams(const halo_plane *const between[2], int row, merge_mask *mask) {
    add_to(mask->seam, load_halo(between[0], row).before,
           own_cells(load_halo(between[1], row - 1)));
}

// The cells of a halo3 plane's rows that have a set bit from `before` cells before them to `after`
// cells after them.
NOOK_INLINE vec any_nearby(halo_rows rows, int before, int after) {
    vec low = vec_zero(), high = vec_zero();
    NOOK_UNROLL
    for (int step = -before; step <= after; step++) {
        low = vec_or(low, vec_shr(rows.before, NOOK_MAX_HALO + step));
        high = vec_or(high, vec_shl(rows.after, NOOK_MAX_HALO - step));
    }
    return vec_blend(vec_splat(0xffff), low, high);
}

NOOK_INLINE halo_rows load_halo3(const halo3_plane *from, int slice, int v) {
    const uint32_t *words = from->words + halo3_row(slice, v);
    return (halo_rows){vec_load(words), vec_load(words + NOOK_HALO3_AFTER)};
}

// Marks the cells that have, within `halo` cells in their slice, a change along u or v.
NOOK_INLINE void find_nearby_changes(const halo3_plane *cells, uint64_t slices, nook_span rows,
                                     int halo, uint32_t to[2][NOOK_HALO3_CELLS][32]) {
    for (; slices; slices &= slices - 1)
        for (int v = rows.begin, slice = lowest_bit(slices) - NOOK_MAX_HALO; v < rows.end;
             v += NOOK_LANES) {
            halo_rows along_u = {vec_zero(), vec_zero()}, along_v = along_u;
            halo_rows before = load_halo3(cells, slice, v - halo);
            NOOK_UNROLL
            for (int dv = -halo; dv <= halo; dv++) {
                const halo_rows here = load_halo3(cells, slice, v + dv);
                const halo_rows next = {vec_shr(here.before, 1), vec_shr(here.after, 1)};
                along_u = halo_or(along_u, halo_xor(here, next));
                along_v = halo_or(along_v, halo_xor(here, before));
                before = here;
            }
            vec_store(to[0][slice + NOOK_MAX_HALO] + v, any_nearby(along_u, halo, halo - 1));
            vec_store(to[1][slice + NOOK_MAX_HALO] + v, any_nearby(along_v, halo, halo));
        }
}

// Fills `near_change` for the faces in `where` that look either way along the pass's normal.
NOOK_KERNEL void prepare_soft_masks(nook_mesh_job *job, const face_pass *pass, extent where) {
    const int halo = job->halo;
    uint64_t slices = 0;
    for (int n = -halo; n <= halo; n++)
        slices |= (uint64_t)where.mask[pass->axis[2]] << (NOOK_MAX_HALO + n);
    const nook_span rows = vector_span(where.mask[pass->axis[1]]);
    if (halo == 2)
        find_nearby_changes(pass->halo3, slices, rows, 2, mesh_scratch_of(job)->near_change);
    else
        find_nearby_changes(pass->halo3, slices, rows, 3, mesh_scratch_of(job)->near_change);
}

// Soft AO is even along an axis if no cell that it depends on differs from the next along it.
NOOK_INLINE void mask_uneven_soft_ao(nook_mesh_job *job, const face_pass *pass, int slice, int v,
                                     merge_mask *mask) {
    const int step = front_step(pass), halo = job->halo;
    vec uneven[2];
    NOOK_UNROLL
    for (int along = 0; along < 2; along++) {
        uint32_t(*nearby)[32] = mesh_scratch_of(job)->near_change[along] + (slice + NOOK_MAX_HALO);
        uneven[along] = vec_or3(vec_load(nearby[step] + v), vec_load(nearby[2 * step] + v),
                                vec_load(nearby[halo * step] + v));
    }
    add_to(mask->uneven, uneven[0], uneven[1]);
}

// A face with a cell that casts AO directly in front of it joins no neighbour.
NOOK_INLINE void mask_soft_ao_seams(const face_pass *pass, int slice, int v, merge_mask *mask) {
    const halo_rows front = load_halo3(pass->halo3, slice + front_step(pass), v);
    const halo_rows below = load_halo3(pass->halo3, slice + front_step(pass), v - 1);
    add_to(mask->seam, any_nearby(front, 1, 0), any_nearby(halo_or(front, below), 0, 0));
}

// The rules that apply to a pass whose planes are set.
static inline uint32_t rules_of(const nook_mesh_job *job, const face_pass *pass) {
    if (!pass->merges) return NOOK_RULE_NEVER;
    const bool at_corners = job->needs & NOOK_NEED_CORNERS;
    const bool casters_in_front = has_trait(job->present_traits, NOOK_TRAIT_ODD_CASTS_AO);
    uint32_t rules = 0;
    if (pass->casts_ao && at_corners) rules |= NOOK_RULE_EVEN_LEVELS;
    if (pass->casts_ao && casters_in_front) rules |= NOOK_RULE_LEVEL_SEAMS;
    if (pass->halo3 && at_corners) rules |= NOOK_RULE_EVEN_SOFT_AO;
    if (pass->halo3 && !at_corners &&
        (casters_in_front || has_trait(job->present_traits, NOOK_TRAIT_THICK)))
        rules |= NOOK_RULE_SOFT_AO_SEAMS;
    if (pass->walls[0]) rules |= NOOK_RULE_WALL_SEAMS;
    if (pass->light_steps[0])
        rules |= job->needs & NOOK_NEED_SMOOTH ? NOOK_RULE_EVEN_LIGHT : NOOK_RULE_STEP_SEAMS;
    return rules;
}

// A rule about the faces' own cells reads `row_at(plane, slice, v)`, not `front_row`.
NOOK_INLINE merge_mask find_merge_mask(nook_mesh_job *job, const face_pass *pass, uint32_t rules,
                                       int slice, int v) {
    const int front_row = padded_row(slice + front_step(pass), v);
    merge_mask mask = {{vec_zero(), vec_zero()}, {vec_zero(), vec_zero()}};
    if (rules & NOOK_RULE_EVEN_LEVELS) mask_uneven_ao(load_front(pass->casts_ao, front_row), &mask);
    if (rules & NOOK_RULE_LEVEL_SEAMS) mask_ao_seams(load_front(pass->casts_ao, front_row), &mask);
    if (rules & NOOK_RULE_EVEN_SOFT_AO) mask_uneven_soft_ao(job, pass, slice, v, &mask);
    if (rules & NOOK_RULE_SOFT_AO_SEAMS) mask_soft_ao_seams(pass, slice, v, &mask);
    if (rules & NOOK_RULE_WALL_SEAMS) mask_seams(pass->walls, front_row, &mask);
    if (rules & NOOK_RULE_STEP_SEAMS) mask_seams(pass->light_steps, front_row, &mask);
    if (rules & NOOK_RULE_EVEN_LIGHT) mask_uneven_light(pass, front_row, &mask);
    return mask;
}

// A vector of rows, and which of their faces may join the one before them along u and v.
typedef struct {
    vec visible, joins[2];
    vec even_along_v;
} joined_rows;

// `before` is the previous vector of the slice, or all zero. With `shared_textures`, faces whose
// ids differ may still join.
NOOK_INLINE joined_rows find_joins(nook_mesh_job *job, const face_pass *pass, uint32_t rules,
                                   bool shared_textures, int slice, int v, vec visible,
                                   joined_rows before) {
    joined_rows rows = {visible, {vec_zero(), vec_zero()}, vec_zero()};
    if (rules & NOOK_RULE_NEVER) return rows;
    const merge_mask mask = find_merge_mask(job, pass, rules, slice, v);
    const vec even_along_u = vec_and_not(rows.visible, mask.uneven[0]);
    rows.even_along_v = vec_and_not(rows.visible, mask.uneven[1]);
    const vec pairs[2] = {
        vec_and(even_along_u, vec_shl(even_along_u, 1)),
        vec_and(rows.even_along_v, vec_previous_lanes(before.even_along_v, rows.even_along_v))};
    vec unlike[2];
    NOOK_UNROLL
    for (int along = 0; along < 2; along++) {
        const vec alike = vec_and_not(pairs[along], mask.seam[along]);
        const vec differs = vec_load(row_at(pass->differs[along], slice, v));
        rows.joins[along] = vec_and_not(alike, differs);
        unlike[along] = vec_and(alike, differs);
        if (shared_textures && pass->color_differs[0].first)
            unlike[along] =
                vec_and_not(unlike[along], vec_load(row_at(pass->color_differs[along], slice, v)));
    }
    if (shared_textures && vec_nonzero_lanes(vec_or(unlike[0], unlike[1])))
        for (int along = 0; along < 2; along++)
            rows.joins[along] =
                vec_or(rows.joins[along], same_textures(job, pass, slice, v, along, unlike[along]));
    return rows;
}

typedef struct {
    vec inner;     // The faces that the next one along u joins.
    vec ends;      // The last face of each run that begins a quad,
    vec continues; // and of each run that does not.
} merged_rows;

// Faces join along u into runs. A run continues the quad of the row before it if that row has the
// very same run, and every face of it may join along v. There is no branch on the data.
// `joins_before` is `joins_u` for the previous vector of the slice, or zero.
NOOK_INLINE merged_rows merge(vec visible, vec joins_u, vec joins_v, vec joins_before) {
    const vec starts = vec_and_not(visible, joins_u);
    const vec inner = vec_shr(joins_u, 1), ends = vec_and_not(visible, inner);
    const vec unlike = vec_xor(joins_u, vec_previous_lanes(joins_before, joins_u));
    const vec good = vec_and_not(joins_v, vec_or(unlike, vec_shr(unlike, 1)));
    // A carry from a run's start reaches its end only if every face on the way is good.
    const vec carried = vec_add(vec_and_not(good, ends), vec_and(starts, good));
    const vec continues = vec_and(vec_and(carried, ends), good);
    return (merged_rows){inner, vec_xor(ends, continues), continues};
}

#endif
