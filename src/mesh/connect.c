// Connect: which sides of a chunk see each other through it.
// Floods each cavity a row of cells at a time, and notes the sides that it touches.
#include "job.h"

typedef struct {
    const int *size;
    uint32_t *open, *pending, *stack; // As in connect_scratch.
    size_t depth;
} flood;

// The whole runs of `open` that hold a cell of `cells`.
static uint32_t runs_through(uint32_t open, uint32_t cells) {
    uint32_t runs = cells | (open & ~(open + cells)); // Upwards by carry, downwards by doubling.
    if (!(open & runs >> 1 & ~runs)) return runs;
    for (int reach = 1; reach < 32; open &= open >> reach, reach *= 2) runs |= open & runs >> reach;
    return runs;
}

static inline void reach(flood *cavity, int row, uint32_t cells) {
    const uint32_t reached = cells & cavity->open[row];
    if (!reached) return;
    const uint32_t runs = runs_through(cavity->open[row], reached);
    cavity->open[row] ^= runs;
    if (!cavity->pending[row]) cavity->stack[cavity->depth++] = (uint32_t)row;
    cavity->pending[row] |= runs;
}

// Returns the mask of the sides that the cavity around `cell` touches.
static int flood_cavity(flood *cavity, int first_row, uint32_t cell) {
    const int *size = cavity->size;
    uint32_t xs = 0, ys = 0, zs = 0;
    reach(cavity, first_row, cell);
    while (cavity->depth) {
        const int row = (int)cavity->stack[--cavity->depth], y = row % 32, z = row / 32;
        const uint32_t cells = cavity->pending[row];
        cavity->pending[row] = 0;
        xs |= cells;
        ys |= 1u << y;
        zs |= 1u << z;
        if (z > 0) reach(cavity, row - 32, cells);
        if (z < size[2] - 1) reach(cavity, row + 32, cells);
        if (y > 0) reach(cavity, row - 1, cells);
        if (y < size[1] - 1) reach(cavity, row + 1, cells);
    }
    const uint32_t reached[3] = {xs, ys, zs};
    uint32_t sides = 0;
    for (int axis = 0; axis < 3; axis++)
        sides |= (reached[axis] >> (size[axis] - 1) | (reached[axis] & 1) << 1) << 2 * axis;
    return (int)sides;
}

static void connect(nook_mesh_job *job, int sides) {
    int callers = 0;
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        callers |= (sides >> face & 1) << callers_face(&job->layout, face);
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        if (callers >> face & 1) job->mesh->connected_sides[face] |= (uint8_t)callers;
}

void nook_connect_sides(nook_mesh_job *job) {
    const int *size = job->layout.size;
    const uint32_t inside = low_bits(size[0]), ends = 1u | 1u << (size[0] - 1);
    assert(job->phase == NOOK_PHASE_CONNECT);
    connect_scratch *scratch = &job->connect_scratch;
    flood cavity = {size, scratch->open, scratch->pending, scratch->stack, 0};
    memset(scratch->pending, 0, sizeof scratch->pending);
    for (int z = 0; z < size[2]; z++)
        for (int y = 0; y < size[1]; y++) {
            const uint32_t *opaque = job->cells.opaque.words + padded_row(z, y);
            cavity.open[inner_row(z, y)] =
                inside & ~(opaque[NOOK_BEFORE] >> 1 | opaque[NOOK_AFTER] << 1);
        }
    // Only cavities that touch a side matter, and one that touches all six settles everything.
    for (int z = 0; z < size[2]; z++)
        for (int y = 0; y < size[1]; y++) {
            const bool on_side = y == 0 || z == 0 || y == size[1] - 1 || z == size[2] - 1;
            const int row = inner_row(z, y);
            for (uint32_t left; (left = cavity.open[row] & (on_side ? inside : ends));) {
                const int sides = flood_cavity(&cavity, row, left & (0u - left));
                connect(job, sides);
                if (sides == NOOK_ALL_SIDES) return;
            }
        }
}
