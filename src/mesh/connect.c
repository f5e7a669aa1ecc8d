// Connect: which sides of a chunk see each other through it.
// Floods each cavity a row of cells at a time, and notes the sides that it touches.
#include "job.h"

typedef struct {
    const int *size;
    uint32_t *open, *pending, *stack; // As in connect_scratch.
    size_t depth;
    // For each of our faces, the padded plane of the open cells whose side there hides; or NULL.
    const uint32_t *walls[NOOK_FACE_COUNT];
    bool has_walls;
} flood;

static inline uint32_t walls_in(const flood *cavity, bool has_walls, int face, int row) {
    return has_walls && cavity->walls[face] ? cavity->walls[face][padded_row(row / 32, row % 32)]
                                            : 0;
}

// The whole runs that hold any of `cells`. Bit x of `joins` says that cells x - 1 and x are in one.
static inline uint32_t runs_through(uint32_t joins, uint32_t cells) {
    const uint32_t next = cells << 1 & joins;
    uint32_t runs = cells | next | (joins & ~(joins + next)); // Upwards by carry,
    uint32_t below = joins >> 1;
    if (!(below & runs >> 1 & ~runs)) return runs;
    for (int reach = 1; reach < 32; below &= below >> reach, reach *= 2)
        runs |= below & runs >> reach; // and downwards by doubling.
    return runs;
}

static inline void reach(flood *cavity, bool has_walls, int row, uint32_t cells) {
    const uint32_t open = cavity->open[row], reached = cells & open;
    if (!reached) return;
    const uint32_t joins = (open & ~walls_in(cavity, has_walls, NOOK_FACE_NEG_X, row)) &
                           (open & ~walls_in(cavity, has_walls, NOOK_FACE_POS_X, row)) << 1;
    const uint32_t runs = runs_through(joins, reached);
    cavity->open[row] ^= runs;
    if (!cavity->pending[row]) cavity->stack[cavity->depth++] = (uint32_t)row;
    cavity->pending[row] |= runs;
}

// Takes cells across their side `face`, which looks along y or z. Returns those that leave the
// chunk.
static inline uint32_t cross(flood *cavity, bool has_walls, int row, uint32_t cells, int face,
                             bool at_side) {
    cells &= ~walls_in(cavity, has_walls, face, row);
    if (at_side) return cells;
    const int step = face < NOOK_FACE_POS_Z ? 1 : 32, next = face & 1 ? row - step : row + step;
    reach(cavity, has_walls, next, cells & ~walls_in(cavity, has_walls, face ^ 1, next));
    return 0;
}

// Returns the mask of the sides that the cavity around `cell` touches. `has_walls` is a constant.
static inline int flood_cavity(flood *cavity, bool has_walls, int first_row, uint32_t cell) {
    const int *size = cavity->size;
    uint32_t leaving[NOOK_FACE_COUNT] = {0};
    reach(cavity, has_walls, first_row, cell);
    while (cavity->depth) {
        const int row = (int)cavity->stack[--cavity->depth], y = row % 32, z = row / 32;
        const uint32_t cells = cavity->pending[row];
        cavity->pending[row] = 0;
        for (int face = 0; face < 2; face++)
            leaving[face] |= cells & ~walls_in(cavity, has_walls, face, row);
        leaving[NOOK_FACE_NEG_Z] |= cross(cavity, has_walls, row, cells, NOOK_FACE_NEG_Z, z == 0);
        leaving[NOOK_FACE_POS_Z] |=
            cross(cavity, has_walls, row, cells, NOOK_FACE_POS_Z, z == size[2] - 1);
        leaving[NOOK_FACE_NEG_Y] |= cross(cavity, has_walls, row, cells, NOOK_FACE_NEG_Y, y == 0);
        leaving[NOOK_FACE_POS_Y] |=
            cross(cavity, has_walls, row, cells, NOOK_FACE_POS_Y, y == size[1] - 1);
    }
    leaving[NOOK_FACE_POS_X] >>= size[0] - 1;
    leaving[NOOK_FACE_NEG_X] &= 1;
    int sides = 0;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) sides |= (leaving[face] != 0) << face;
    return sides;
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
    flood cavity = {size, scratch->open, scratch->pending, scratch->stack, 0, {NULL}, false};
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        const int trait = NOOK_TRAIT_HIDES + callers_face(&job->layout, face);
        if (has_trait(job->present_traits, trait))
            cavity.walls[face] = job->traits->cells[trait].words;
        cavity.has_walls |= cavity.walls[face] != NULL;
    }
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
                const uint32_t cell = left & (0u - left);
                const int sides = cavity.has_walls ? flood_cavity(&cavity, true, row, cell)
                                                   : flood_cavity(&cavity, false, row, cell);
                connect(job, sides);
                if (sides == NOOK_ALL_SIDES) return;
            }
        }
}
