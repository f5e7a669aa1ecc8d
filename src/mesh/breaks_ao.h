// Shade: where AO in four levels keeps faces apart.
// A face is even along u if what lies in front of it is the same at u - 1 as at u + 1.
#ifndef NOOK_MESH_BREAKS_AO_H
#define NOOK_MESH_BREAKS_AO_H

#include "sheet.h"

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

#endif
