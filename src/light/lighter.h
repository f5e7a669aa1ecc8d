// What the files of light share.
//
// Each cell's light follows from its block and its six neighbours' light (rule.c). Every step but
// sun's straight down loses something, so these equations have exactly one solution, and mending
// wrong cells in any order reaches it. Between updates they hold everywhere but at logged cells and
// in the chunks of the unlit queues. A fresh chunk, one that has never been mended, offers its
// neighbours no light, though they may still hold up to assumed_light() from before it came.
//
// Channels never mix, so each step is one loop over them. Where lamp light is white, a flood does
// red alone, and that stands for all three.
//
// Cells are mended one at a time (relax.c), around a lamp (lamp.c) or a chunk at a time (chunk.c),
// in batches (batch.c). Whatever one of them leaves unfinished, it hands on by making chunks stale.
#ifndef NOOK_LIGHT_LIGHTER_H
#define NOOK_LIGHT_LIGHTER_H

#include "../world/dirty.h"
#include "../world/light_log.h"
#include "../world/sky.h"
#include "kernel.h"

enum { NOOK_QUEUE_CAPACITY = 8192, NOOK_BATCH_CAPACITY = 128, NOOK_MAX_HELPERS = 15 };

typedef struct nook_place {
    nook_slot *slot; // NULL in a missing chunk.
    int cell;
} nook_place;

// What one thread needs to flood light.
typedef struct nook_flooder {
    nook_window window;
    const nook_light_kernels *kernels;
} nook_flooder;

// What a check finds of the cells on one side of a chunk.
typedef enum nook_verdict { NOOK_SIDE_RIGHT, NOOK_SIDE_TOO_DIM, NOOK_SIDE_TOO_BRIGHT } nook_verdict;

// The mending of one chunk, which a task works out and the world's thread then commits.
typedef struct nook_mend {
    nook_slot *slot, *across[NOOK_FACE_COUNT];
    nook_spares spares;         // For its new light, since a task must not allocate.
    nook_light_array *replaced; // Its old light, to drop.
    uint32_t readers;           // Of the cells that changed.
    bool check_again;
    nook_verdict verdicts[NOOK_FACE_COUNT]; // On the neighbours.
} nook_mend;

struct nook_lighter {
    nook_flooder own;
    nook_flooder *helpers[NOOK_MAX_HELPERS]; // For the tasks after the first.
    size_t helper_count;
    nook_lighter_options options;
    size_t mended;                        // Chunks and lamps, in this update.
    double done;                          // What was last reported.
    nook_mend mends[NOOK_BATCH_CAPACITY]; // Their spares are NULL between updates.
    size_t queue_start, queue_end;        // Of a ring; both are 0 between updates.
    nook_place queue[NOOK_QUEUE_CAPACITY];
};

// The rule for one cell: rule.c.

static inline int cell_stride(int axis) { return 1 << 5 * axis; }

static inline nook_place place_across(const nook_world *world, nook_place place, int face) {
    const int stride = cell_stride(face / 2), step = face & 1 ? -stride : stride;
    if ((place.cell & 31 * stride) != (face & 1 ? 0 : 31 * stride))
        return (nook_place){place.slot, place.cell + step};
    return (nook_place){slot_across(world, place.slot, face), place.cell - 31 * step};
}

// The light that a chunk lit alone takes to enter on a side. No missing neighbour offers more.
static inline uint8_t assumed_light(const nook_settings *settings, const nook_contents *contents,
                                    int face) {
    const bool beside = face / 2 != 1;
    const bool sky = face == NOOK_FACE_POS_Y || (beside && settings->padded);
    return sky && !contents->underground ? NOOK_FULL_SUN : 0;
}

// Whether sun can come in on a side that has no slot: only from above, and not underground.
static inline bool faces_sky(const nook_contents *contents, int face) {
    return face == NOOK_FACE_POS_Y && !contents->underground;
}

static inline unsigned levels_in(const nook_world *world, nook_place place) {
    return levels_at(&place.slot->contents, place.cell, world->settings.channels);
}

// The channels whose level is lower in `a` than in `b`, as a mask of their nibbles.
static inline unsigned dimmer_channels(unsigned a, unsigned b) {
    unsigned mask = 0;
    for (int channel = 0; b >> 4 * channel; channel++)
        mask |= level_of(a, channel) < level_of(b, channel) ? 15u << 4 * channel : 0;
    return mask;
}

// The levels that a cell should have, given what its neighbours have now.
unsigned nook_light_due(const nook_world *world, nook_place place);

// Filling a window: window.c.

// Empties the planes that say where light can go.
void nook_window_clear(nook_window *window);

// What a chunk's blocks have to do with colour. A filter absorbs some lamp light more than sun.
enum { NOOK_HAS_LAMP = 1, NOOK_HAS_TINTED_LAMP = 2, NOOK_HAS_FILTER = 4 };
int nook_color_traits(const nook_settings *settings, const nook_contents *contents);

// Adds what a chunk's blocks do to one channel: their lamps and, with `paths`, where it can go.
// Without filters, the paths are the same for every channel.
void nook_window_add_chunk(nook_flooder *flooder, const nook_settings *settings,
                           const nook_contents *contents, const nook_overlap *overlap, int channel,
                           bool paths);

// Once every chunk is added, stops light between the thick shapes that light_crosses() parts.
void nook_window_join_halves(nook_window *window);

// A chunk's sides: side.c.

// Rows run along x, or along y on the sides that face x.
static inline int side_cell(int face, int row, int bit) {
    const int axis = face / 2;
    return (face & 1 ? 0 : 31 * cell_stride(axis)) + row * cell_stride(axis == 2 ? 1 : 2) +
           bit * cell_stride(axis == 0);
}

// The bits of a plane that lie on a side.
void nook_side_cut(const nook_flooder *flooder, const uint32_t *plane, int face, uint32_t rows[32]);

void nook_side_read(const nook_contents *contents, int face, nook_side_light *side);

// The light that leaves through a side: `side` itself, or a copy in `buffer` without what is
// stopped.
const nook_side_light *nook_side_outgoing(const nook_settings *settings,
                                          const nook_contents *contents, const nook_contents *into,
                                          int face, const nook_side_light *side,
                                          nook_side_light *buffer);

// The least that sun loses on entering a chunk through a side.
static inline int least_sun_step(const nook_settings *settings, const nook_contents *contents,
                                 int face) {
    return face == NOOK_FACE_POS_Y && !contents->underground ? 0 : settings->sun_decay;
}

// Checks a slot's cells on side `face`, which hold `held`, now that the light facing them has gone
// from no more than `before` to `after`. It stops at the first that is wrong.
nook_verdict nook_side_check(const nook_flooder *flooder, const nook_world *world, nook_slot *slot,
                             int face, const nook_side_light *held, const nook_side_light *before,
                             const nook_side_light *after);

// Returns `contents` with the light that follows from what comes in on each side: flood.c.
// It uses `spares` as nook_light_adopt() does.
nook_contents nook_flood_chunk(nook_flooder *flooder, const nook_settings *settings,
                               const nook_contents *contents,
                               const nook_side_light *const incoming[NOOK_FACE_COUNT],
                               nook_spares *spares);

// Mending one chunk: chunk.c. The first call writes only its slot, and reads the chunks up to two
// steps from it.
void nook_mend_chunk(nook_flooder *flooder, const nook_world *world, nook_mend *mend);
void nook_commit_mend(nook_world *world, const nook_mend *mend, nook_cause cause);

// Call it when a slot may have become lit.
static inline void note_lit(nook_world *world, nook_slot *slot) {
    if (slot->awaited && is_lit(slot)) nook_dirty_wake(world, slot);
}

// Asks the progress callback whether the update may go on: batch.c.
bool nook_may_go_on(nook_lighter *lighter, const nook_world *world);

// The three ways to mend light. The last two return false if memory runs out.

// Mends every chunk of one unlit queue, and those that this adds to it.
nook_status nook_mend_chunks(nook_lighter *lighter, nook_world *world, nook_cause cause);

// Redoes the lamp channels with bits in `channels`, as far as a lamp at `place` can reach. `alone`
// says that the log has no other edit that has yet to be followed.
bool nook_mend_lamp(nook_lighter *lighter, nook_world *world, nook_place place, unsigned channels,
                    bool alone);
void nook_lamp_init(nook_window *window);

// Mends the queued cells, and those that they affect in turn.
bool nook_mend_cells(nook_lighter *lighter, nook_world *world);
void nook_queue_cell(nook_lighter *lighter, nook_world *world, nook_place place);

#endif
