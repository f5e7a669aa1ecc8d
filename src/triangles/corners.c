// Marks every grid point of a chunk at which a quad, its own or a neighbour's, has a corner.
#include <string.h>

#include "triangulator.h"

static inline void mark(nook_triangulator *triangulator, grid_point point) {
    *corner_line(triangulator, point, 0) |= UINT64_C(1) << point_at(point, 0);
    *corner_line(triangulator, point, 1) |= UINT64_C(1) << point_at(point, 1);
    *corner_line(triangulator, point, 2) |= UINT64_C(1) << point_at(point, 2);
}

// In either winding.
static inline void quad_corners(const nook_mesh *mesh, size_t quad, grid_point corners[4]) {
    if (mesh->records) {
        grid_point across, up;
        record_sides(mesh->records[quad], &across, &up);
        corners[0] = mesh->records[quad] & NOOK_POINT_MASK;
        corners[1] = corners[0] + across;
        corners[2] = corners[1] + up;
        corners[3] = corners[0] + up;
    } else {
        for (size_t i = 0; i < 4; i++) corners[i] = mesh->vertices[4 * quad + i] & NOOK_POINT_MASK;
    }
}

// Whether a record reaches the points whose bits under `mask` are `bits`. On each axis those are
// 0, or under `high`, the chunk's far side.
static inline bool reaches(uint64_t record, grid_point mask, grid_point high, grid_point bits) {
    if (record & mask & ~high) return false;
    grid_point across, up;
    record_sides(record, &across, &up);
    return (((grid_point)record + across + up) & high) == bits;
}

// A neighbour's point is ours too if it lies on the side or edge that we share: if its bits under
// `mask` are `theirs`. In our grid those bits are `ours`.
static void mark_shared(nook_triangulator *triangulator, const nook_mesh *neighbour,
                        const int offset[3], const int chunk_size[3]) {
    grid_point mask = 0, high = 0, theirs = 0, ours = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (offset[axis] != 0) mask |= 63u << 6 * axis;
        if (offset[axis] < 0) high |= 63u << 6 * axis;
        if (offset[axis] < 0) theirs |= (grid_point)chunk_size[axis] << 6 * axis;
        if (offset[axis] > 0) ours |= (grid_point)chunk_size[axis] << 6 * axis;
    }
    const uint64_t *records = neighbour->records;
    const size_t quad_count = neighbour->quad_count;
    for (size_t quad = 0; quad < quad_count; quad++) {
        if (records && !reaches(records[quad], mask, high, theirs)) continue;
        grid_point corners[4];
        quad_corners(neighbour, quad, corners);
        for (int i = 0; i < 4; i++)
            if ((corners[i] & mask) == theirs) mark(triangulator, corners[i] - theirs + ours);
    }
}

void nook_mark_corners(nook_triangulator *triangulator, const nook_mesh *mesh,
                       const nook_triangle_options *options) {
    memset(triangulator->corners, 0, sizeof triangulator->corners);
    for (size_t quad = 0; quad < mesh->quad_count; quad++) {
        grid_point corners[4];
        quad_corners(mesh, quad, corners);
        for (int i = 0; i < 4; i++) mark(triangulator, corners[i]);
    }
    for (int i = 0; options->neighbours && i < NOOK_NEIGHBOUR_COUNT; i++) {
        const int offset[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        // One that shares only a point cannot split an edge.
        const bool shares_a_line = offset[0] * offset[1] * offset[2] == 0;
        if (options->neighbours[i] && shares_a_line && i != NOOK_NEIGHBOUR(0, 0, 0))
            mark_shared(triangulator, options->neighbours[i], offset, options->chunk_size);
    }
}
