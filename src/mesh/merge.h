// Stage 3, merge: faces that may join become quads, with no branch on the data.
//
// Faces join along u into runs. A run continues the quad of the row before it if that row has the
// very same run and every face of it may join along v. A quad is marked at the last face of its
// first run.
#ifndef NOOK_MESH_MERGE_H
#define NOOK_MESH_MERGE_H

#include "sheet.h"

// Fills `starts`, `quads` and `continues`.
NOOK_KERNEL void merge(face_scratch *scratch, const sheet faces) {
    for (uint32_t slices = faces.slices; slices; slices &= slices - 1) {
        const int slice = lowest_bit(slices), end = inner_row(slice, faces.rows.end);
        vec joins_before = vec_zero();
        int row = inner_row(slice, faces.rows.begin);
        for (; row < end; row += NOOK_LANES) {
            const vec visible = vec_load(faces.visible->words + row);
            const vec joins = vec_load(scratch->joins[0].words + row);
            const vec starts = vec_and_not(visible, joins);
            const vec ends = vec_and_not(visible, vec_shr(joins, 1));
            const vec unlike = vec_xor(joins, vec_previous_lanes(joins_before, joins));
            joins_before = joins;
            const vec good = vec_and_not(vec_load(scratch->joins[1].words + row),
                                         vec_or(unlike, vec_shr(unlike, 1)));
            // A carry from a run's start reaches its end only if every face on the way is good.
            const vec carried = vec_add(vec_and_not(good, ends), vec_and(starts, good));
            const vec continues = vec_and(vec_and(carried, ends), good);
            vec_store(scratch->starts.words + row, starts);
            vec_store(scratch->quads.words + row, vec_xor(ends, continues));
            vec_store(scratch->continues.words + row, continues);
        }
        scratch->continues.words[row] = 0;
    }
}

#endif
