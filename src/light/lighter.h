// What the files of light share.
//
// Each cell's light follows from its block and its six neighbours' light (rule.c). Every step but
// sun's straight down loses something, so these equations have exactly one solution, and mending
// wrong cells in any order reaches it. Between updates they hold everywhere but at logged cells and
// in the chunks of the unlit list. A fresh chunk counts to its neighbours as missing, or as dark.
//
// Cells are mended one at a time (relax.c), around a lamp (lamp.c) or a chunk at a time (chunk.c).
// Whatever one of them leaves unfinished, it hands on by making chunks stale.
#ifndef NOOK_LIGHT_LIGHTER_H
#define NOOK_LIGHT_LIGHTER_H

#include "../world/world.h"
#include "kernel.h"

enum { NOOK_QUEUE_CAPACITY = 8192 };

typedef struct nook_place {
    nook_slot *slot; // NULL in a missing chunk.
    int cell;
} nook_place;

struct nook_lighter {
    nook_window window;
    nook_side_light around[NOOK_FACE_COUNT]; // What the neighbours hold next to a chunk.
    nook_allocator allocator;
    const nook_light_kernels *kernels;
    size_t queue_start, queue_end; // Zero between updates. They wrap as indices.
    nook_place queue[NOOK_QUEUE_CAPACITY];
};

// The rule for one cell: rule.c.

static inline bool is_closed(nook_block_light block) {
    return block.stopping_sides == NOOK_ALL_SIDES;
}

// A closed block holds only its own emission, and that leaves on every side.
static inline bool lets_out(nook_block_light block, int face) {
    return is_closed(block) || !(block.stopping_sides >> face & 1);
}

static inline int cell_stride(int axis) { return 1 << 5 * axis; }

static inline nook_place place_across(const nook_world *world, nook_place place, int face) {
    const int stride = cell_stride(face / 2), step = face & 1 ? -stride : stride;
    if ((place.cell & 31 * stride) != (face & 1 ? 0 : 31 * stride))
        return (nook_place){place.slot, place.cell + step};
    return (nook_place){slot_across(&world->map, place.slot, face), place.cell - 31 * step};
}

// The light that a cell should have, given what its neighbours have now.
uint8_t nook_light_due(const nook_world *world, nook_place place);

// Filling a window: window.c.

// Empties the planes that say where light can go.
void nook_window_clear(nook_window *window);

// Adds what a chunk's blocks do to light: where it can go, and their lamps.
void nook_window_add_chunk(nook_lighter *lighter, const nook_settings *settings,
                           const nook_contents *contents, const nook_overlap *overlap);

// A chunk's sides: side.c.

// Rows run along x, or along y on the sides that face x.
static inline int side_cell(int face, int row, int bit) {
    const int axis = face / 2;
    return (face & 1 ? 0 : 31 * cell_stride(axis)) + row * cell_stride(axis == 2 ? 1 : 2) +
           bit * cell_stride(axis == 0);
}

void nook_side_read(const nook_contents *contents, int face, nook_side_light *side);

// The light that leaves through a side: `side` itself, or a copy in `buffer` without what is
// stopped.
const nook_side_light *nook_side_outgoing(const nook_settings *settings,
                                          const nook_contents *contents, int face,
                                          const nook_side_light *side, nook_side_light *buffer);

// The least that sun loses on entering a chunk through a side.
static inline int least_sun_step(const nook_settings *settings, const nook_contents *contents,
                                 int face) {
    return face == NOOK_FACE_POS_Y && !contents->underground ? 0 : settings->sun_decay;
}

typedef enum nook_verdict { NOOK_SIDE_RIGHT, NOOK_SIDE_TOO_DIM, NOOK_SIDE_TOO_BRIGHT } nook_verdict;

// Checks a slot's cells on side `face`, which hold `held`, now that the light facing them has gone
// from no more than `before` to `after`. It stops at the first that is wrong.
nook_verdict nook_side_check(const nook_lighter *lighter, const nook_world *world, nook_slot *slot,
                             int face, const nook_side_light *held, const nook_side_light *before,
                             const nook_side_light *after);

// Computes a chunk's light into `*lit`, from the light that comes in on each side: flood.c.
// Returns false if memory runs out.
bool nook_flood_chunk(nook_lighter *lighter, const nook_settings *settings,
                      const nook_contents *contents,
                      const nook_side_light *const incoming[NOOK_FACE_COUNT], nook_contents *lit);

// The three ways to mend light. Each returns false if memory runs out.

// Mends every chunk of the unlit list, and those that this adds to it.
bool nook_mend_chunks(nook_lighter *lighter, nook_world *world);

// Redoes emissive light as far as a lamp at `place` can reach. `alone` says that no other cell of
// the world is wrong.
bool nook_mend_lamp(nook_lighter *lighter, nook_world *world, nook_place place, bool alone);
void nook_lamp_init(nook_window *window);

// Mends the queued cells, and those that they affect in turn.
bool nook_mend_cells(nook_lighter *lighter, nook_world *world);
void nook_queue_cell(nook_lighter *lighter, nook_world *world, nook_place place);

#endif
