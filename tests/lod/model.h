// Plays random edits, loads, unloads and jobs on a world's levels, beside a plain copy of each
// chunk.
#ifndef NOOK_TESTS_LOD_MODEL_H
#define NOOK_TESTS_LOD_MODEL_H

#include "fixture.h"

// Gives a number in 0..limit-1.
typedef int nook_dice(void *context, int limit);

// Asserts, every so often and at the end, that each level equals one built afresh.
void nook_play_levels(nook_dice *dice, void *context, int steps);

#endif
