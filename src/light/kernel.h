// Light's vector kernels. They work on a window of 32^3 cells, which need not be a chunk.
#ifndef NOOK_LIGHT_KERNEL_H
#define NOOK_LIGHT_KERNEL_H

#include <nook/block.h>

#include "../world/contents.h"

// Zeroes lie before and after a plane's words, so that a slab can read the ones next to it.
enum { NOOK_PLANE_MARGIN = 48, NOOK_PLANE_PITCH = NOOK_PLANE_MARGIN + NOOK_PLANE_WORDS + 32 };

// The planes of a window. Masks of slabs have bit z for slab z.
enum {
    // By level: the sources of light of that level. All zero between floods.
    NOOK_PLANE_LEVEL,
    // By absorption: the cells that light can enter.
    NOOK_PLANE_OPEN = NOOK_PLANE_LEVEL + NOOK_MAX_LIGHT + 1,
    // By side: the open cells that stop light there.
    NOOK_PLANE_STOPS = NOOK_PLANE_OPEN + NOOK_MAX_LIGHT + 1,
    NOOK_PLANE_THICK = NOOK_PLANE_STOPS + NOOK_FACE_COUNT, // The open cells with thick shapes.
    NOOK_PLANE_MATCH,                                      // Scratch, for one palette entry.
    // Four planes each, for the bits of the two channels that share a byte. Any eight planes in a
    // row can be joined into bytes.
    NOOK_PLANE_LOW,
    NOOK_PLANE_HIGH = NOOK_PLANE_LOW + 4,
    NOOK_PLANE_DIAMOND = NOOK_PLANE_HIGH + 4, // Four copies of the cells in reach of a lamp.
    NOOK_PLANE_COUNT = NOOK_PLANE_DIAMOND + 4
};

typedef struct nook_window {
    uint32_t words[NOOK_PLANE_COUNT * NOOK_PLANE_PITCH];
    // For the planes before NOOK_PLANE_MATCH: the slabs outside which they are zero.
    uint32_t slabs[NOOK_PLANE_MATCH];
    bool sided; // Some plane of NOOK_PLANE_STOPS is not zero.
} nook_window;

static inline uint32_t *plane_of(nook_window *window, int plane) {
    return window->words + plane * NOOK_PLANE_PITCH + NOOK_PLANE_MARGIN;
}

// Where a chunk lies: window cell (x,y,z) is its cell (x,y,z) + shift, each -31..31.
typedef struct nook_overlap {
    int shift[3];
    int min[3], end[3]; // The window's cells that are in the chunk.
} nook_overlap;

// The cells of a chunk's side make 32 rows of 32: see side_cell().
typedef struct nook_side_light {
    uint8_t pairs[2][NOOK_SLAB_CELLS];
    bool tinted; // If not, only the first pair is written, and its red stands for all three.
} nook_side_light;

// Where one channel lies: the nibble at `shift` of each byte.
typedef struct nook_nibbles {
    const uint8_t *bytes;
    int shift;
} nook_nibbles;

static inline nook_nibbles side_channel(const nook_side_light *side, int channel) {
    if (!side->tinted && channel != NOOK_SUN) channel = 1;
    return (nook_nibbles){side->pairs[channel / 2], 4 * (channel & 1)};
}

static inline int channels_for(bool tinted) {
    return tinted ? NOOK_COLOR_CHANNELS : NOOK_PLAIN_CHANNELS;
}

typedef struct nook_light_kernels {
    // Adds a chunk's cells in NOOK_PLANE_MATCH to one of the window's planes.
    void (*stamp)(nook_window *window, const nook_overlap *overlap, int plane);
    // Spreads the planes of NOOK_PLANE_LEVEL, losing `step` a cell, into the four from `result` on.
    void (*flood)(nook_window *window, int step, int result);
    // The bits of a plane at one x: bit y of rows[z].
    void (*cut)(const uint32_t *plane, int x, uint32_t rows[32]);
    // The cells of a side that are above `level`.
    void (*brighter)(nook_nibbles side, int level, uint32_t rows[32]);
    // The cells of `held` that may have to change when the light facing them goes from no more than
    // `before` to `after`. Sun loses at least `sun_step` on the way.
    void (*unsettled)(const nook_side_light *held, const nook_side_light *before,
                      const nook_side_light *after, int sun_step, uint32_t rows[32]);
    // Copies the levels of `offered` that are high enough to be the source of those in `held`, and
    // zeroes the rest.
    void (*keep_supports)(const nook_side_light *held, const nook_side_light *offered, int sun_step,
                          nook_side_light *kept);
    // Writes new levels into the nibbles at `shift` of rows `first` to `last` of a slab, two rows
    // at a time. A byte of `update` has the level in its lower nibble and a write mask in its upper
    // one; `columns` is a second mask, for two rows. Sets the bits of the cells that change in
    // `changed`.
    void (*merge)(uint8_t *slab, int shift, const uint8_t *update, const uint8_t columns[64],
                  int first, int last, uint32_t changed[32]);
} nook_light_kernels;

NOOK_DECLARE_KERNELS(nook_light_kernels, nook_light_kernels);

#endif
