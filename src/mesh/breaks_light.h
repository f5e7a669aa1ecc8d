// Shade: where light keeps faces apart.
#ifndef NOOK_MESH_BREAKS_LIGHT_H
#define NOOK_MESH_BREAKS_LIGHT_H

#include "breaks_ao.h"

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

#endif
