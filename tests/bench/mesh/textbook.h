// The yardstick: a plain scalar greedy mesher with exact AO. Speeds are stated as ratios against
// it, built with -O2 and no -march. Do not optimize it.
#ifndef NOOK_TESTS_TEXTBOOK_H
#define NOOK_TESTS_TEXTBOOK_H

#include <stddef.h>
#include <stdint.h>

// Meshes a 34^3 array of ids below 512 into `out`, and returns the number of quads.
size_t nook_textbook_mesh(const uint16_t *ids, uint32_t *out);

#endif
