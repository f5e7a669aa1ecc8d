// The 256 cases of Marching Cubes, derived from one rule about the faces of a cell.
//
// On each face of a cell, the surface cuts off every run of outside corners. Where two inside
// corners lie diagonally, that joins them; and as the rule reads only the face's own corners, the
// cells on both sides agree, and no hole can appear. The cuts link up into loops, which are filled.
//
// Bit i of a corner's number is its coordinate along axis i. Edge `8 * axis + corner` runs from
// that corner along that axis.
#include <limits.h>

#include "job.h"

enum { EDGE_NUMBERS = 24, NO_EDGE = 0xff, LONGEST_LOOP = 12, IN_A_FACE = 1000 };

static uint8_t edge_between(int corner, int other) {
    const int axis = (corner ^ other) / 2;
    return (uint8_t)(8 * axis + (corner & other));
}

// Counter-clockwise seen from outside the cell.
static int corner_of_face(int axis, int side, int turn) {
    const int step = (side ? turn : -turn) & 3, u = (step ^ step >> 1) & 1, v = step >> 1;
    return side << axis | u << (axis + 1) % 3 | v << (axis + 2) % 3;
}

// Links the edge at which each outside run ends to the one at which it began.
static void cut_face(unsigned inside, int axis, int side, uint8_t next[EDGE_NUMBERS]) {
    uint8_t began = NO_EDGE;
    for (int turn = 0; turn < 8; turn++) { // Twice round, for a run that wraps.
        const int from = corner_of_face(axis, side, turn),
                  to = corner_of_face(axis, side, turn + 1);
        const bool from_inside = inside >> from & 1, to_inside = inside >> to & 1;
        if (from_inside && !to_inside) began = edge_between(from, to);
        if (!from_inside && to_inside) next[edge_between(from, to)] = began;
    }
}

// In half cells.
static int middle_of_edge(int edge, int axis) {
    return edge / 8 == axis ? 1 : 2 * (edge >> axis & 1);
}

// Short diagonals are best. One that lies in a face is ruled out: the next cell might use it too.
static int diagonal_cost(int edge, int other) {
    int cost = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int from = middle_of_edge(edge, axis), to = middle_of_edge(other, axis);
        cost += from == to && from != 1 ? IN_A_FACE : (to - from) * (to - from);
    }
    return cost;
}

// For each stretch of a loop from `first` to `last`: the cheapest way to fill it, and the third
// vertex of the triangle on the line that closes it.
typedef struct filling {
    int cost[LONGEST_LOOP][LONGEST_LOOP], apex[LONGEST_LOOP][LONGEST_LOOP];
} filling;

static void plan_filling(const uint8_t *loop, int length, filling *plan) {
    for (int first = length - 2; first >= 0; first--) {
        plan->cost[first][first + 1] = 0;
        for (int last = first + 2; last < length; last++) {
            int best = INT_MAX;
            for (int apex = first + 1; apex < last; apex++) {
                const int cost = plan->cost[first][apex] + plan->cost[apex][last];
                if (cost >= best) continue;
                best = cost;
                plan->apex[first][last] = apex;
            }
            const bool whole = last - first == length - 1;
            plan->cost[first][last] = best + (whole ? 0 : diagonal_cost(loop[first], loop[last]));
        }
    }
}

static void add_edge(cube_case *made, int edge) {
    assert(made->count < NOOK_MAX_CASE_EDGES);
    made->offsets[made->count++] = (uint16_t)(3 * corner_offset(edge % 8) + edge / 8);
}

static void fill(const uint8_t *loop, const filling *plan, int first, int last, cube_case *made) {
    if (last - first < 2) return;
    assert(plan->cost[first][last] < IN_A_FACE);
    const int apex = plan->apex[first][last];
    add_edge(made, loop[first]);
    add_edge(made, loop[apex]);
    add_edge(made, loop[last]);
    fill(loop, plan, first, apex, made);
    fill(loop, plan, apex, last, made);
}

// For a cell in which the corners in the mask `inside` are inside.
static cube_case derive_case(unsigned inside) {
    cube_case made = {0};
    uint8_t next[EDGE_NUMBERS];
    memset(next, NO_EDGE, sizeof next);
    for (int face = 0; face < 6; face++) cut_face(inside, face / 2, face % 2, next);
    for (int start = 0; start < EDGE_NUMBERS; start++) {
        uint8_t loop[LONGEST_LOOP];
        int length = 0;
        for (uint8_t edge = (uint8_t)start; next[edge] != NO_EDGE; length++) {
            loop[length] = edge;
            edge = next[edge];
            next[loop[length]] = NO_EDGE;
        }
        if (!length) continue;
        filling plan;
        plan_filling(loop, length, &plan);
        fill(loop, &plan, 0, length - 1, &made);
    }
    return made;
}

void nook_derive_cases(cube_case cases[NOOK_CASE_COUNT]) {
    for (unsigned inside = 0; inside < NOOK_CASE_COUNT; inside++)
        cases[inside] = derive_case(inside);
}

// The corners that edges join to the lowest of them.
static unsigned first_group(unsigned corners) {
    unsigned group = corners & -corners;
    for (int round = 0; round < 4; round++)
        group |= corners & ((group & 0x55) << 1 | (group & 0xaa) >> 1 | (group & 0x33) << 2 |
                            (group & 0xcc) >> 2 | group << 4 | group >> 4);
    return group;
}

// By the same rule, a loop goes round each group of outside corners. Inside corners are apart only
// if there are just two, at the ends of a long diagonal, and then a loop goes round each of those.
void nook_derive_sheets(uint32_t sheets[NOOK_CASE_COUNT]) {
    for (unsigned inside = 0; inside < NOOK_CASE_COUNT; inside++) {
        const bool apart = inside == 0x81 || inside == 0x42 || inside == 0x24 || inside == 0x18;
        uint32_t found = 0;
        for (unsigned left = apart ? inside : ~inside & 0xff; left; left &= ~found)
            found = found << 8 | first_group(left);
        sheets[inside] = found > 0xff ? found : 0;
    }
}
