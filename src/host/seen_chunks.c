#include "seen_chunks.h"

#include <math.h>
#include <stdlib.h>

static nook_seen_chunk see_chunk(nook_drawn_chunk *chunk, const nook_frame *frame) {
    const double origin[3] = {chunk->origin.x, chunk->origin.y, chunk->origin.z};
    nook_seen_chunk seen = {.chunk = chunk};
    for (int axis = 0; axis < 3; axis++) {
        const float start = (float)(origin[axis] - frame->eye_cell[axis]);
        seen.min[axis] = start + (float)chunk->mesh.min[axis] - frame->eye_offset[axis];
        seen.max[axis] = start + (float)chunk->mesh.max[axis] - frame->eye_offset[axis];
        seen.steps += fabsf(ceilf(start / NOOK_CHUNK_SIZE));
    }
    return seen;
}

// Tests the box against the four sides of the view, which all pass through the eye.
static bool is_in_view(const nook_seen_chunk *seen, const float *matrix) {
    for (int side = 0; side < 4; side++) {
        float inside = 0;
        for (int axis = 0; axis < 3; axis++) {
            const float *column = matrix + 4 * axis;
            const float inward = column[3] + (side & 1 ? -column[side / 2] : column[side / 2]);
            inside += inward * (inward > 0 ? seen->max[axis] : seen->min[axis]);
        }
        if (inside < 0) return false;
    }
    return true;
}

static int compare_steps(const void *left, const void *right) {
    const nook_seen_chunk *a = left, *b = right;
    return (a->steps > b->steps) - (a->steps < b->steps);
}

size_t nook_see_chunks(const nook_frame *frame, nook_drawn_chunk *chunks, size_t count,
                       nook_seen_chunk *seen) {
    size_t seen_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!chunks[i].mesh.quad_count) continue;
        seen[seen_count] = see_chunk(&chunks[i], frame);
        seen_count += is_in_view(&seen[seen_count], frame->view_projection);
    }
    qsort(seen, seen_count, sizeof *seen, compare_steps);
    return seen_count;
}
