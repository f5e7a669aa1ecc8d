// Stage 3, merge: faces that may join become quads, with no branch on the data.
//
// Faces join along u into runs. A run continues the quad of the row before it if that row has the
// very same run and every face of it may join along v. A quad is marked at the last face of its
// first run.
#ifndef NOOK_MESH_MERGE_H
#define NOOK_MESH_MERGE_H

typedef struct {
    vec inner;     // The faces that the next one along u joins.
    vec quads;     // The last face of each run that begins a quad,
    vec continues; // and of each run that does not.
} merged_rows;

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
