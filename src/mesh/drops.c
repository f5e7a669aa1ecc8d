// Gives the quads of coarse water the drops of their cells, so that it keeps its true height.
#include "drops.h"

#include <string.h>

#include "inspect.h"

// The depth of a cell's drop, or 0 if it has none.
static uint8_t depth_at(nook_drops drops, int cell) {
    size_t first = 0;
    for (size_t end = drops.count; first < end;) {
        const size_t middle = (first + end) / 2;
        if (drops.items[middle].cell < cell)
            first = middle + 1;
        else
            end = middle;
    }
    return first < drops.count && drops.items[first].cell == cell ? drops.items[first].depth : 0;
}

// `a` and `b` are opposite corners. A merged quad takes the least along its top.
static uint8_t drop_of(nook_drops drops, nook_vertex a, nook_vertex b) {
    int low[3], high[3], least = UINT8_MAX; // Its cells, with both ends.
    for (int axis = 0; axis < 3; axis++) {
        const int first = a.position[axis] < b.position[axis] ? a.position[axis] : b.position[axis];
        high[axis] = a.position[axis] + b.position[axis] - first - 1 + (a.face == 2 * axis + 1);
        low[axis] = axis == a.face / 2 ? high[axis] : first;
    }
    for (int z = low[2]; z <= high[2] && least; z++)
        for (int x = low[0]; x <= high[0] && least; x++) {
            const int drop = depth_at(drops, x + 32 * high[1] + 1024 * z);
            if (drop < least) least = drop;
        }
    return (uint8_t)least;
}

bool nook_find_drops(const nook_mesh *mesh, nook_drops drops, uint8_t *of_quad) {
    const nook_range range = mesh->layers[NOOK_LAYER_TRANSLUCENT];
    bool any = false;
    memset(of_quad, 0, mesh->quad_count);
    for (size_t i = range.first; i < range.first + range.count; i++) {
        const nook_vertex a = mesh_vertex(mesh, i, 0);
        if (a.face != NOOK_FACE_NEG_Y) of_quad[i] = drop_of(drops, a, mesh_vertex(mesh, i, 2));
        any |= of_quad[i] != 0;
    }
    return any;
}
