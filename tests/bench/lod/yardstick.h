// The textbook mesher as a unit of time.
#ifndef NOOK_TESTS_BENCH_YARDSTICK_H
#define NOOK_TESTS_BENCH_YARDSTICK_H

#include "mesh/games.h"

// The mean microseconds that it takes for a chunk of a nook_sample, as bare cubes.
double nook_textbook_lap(void *sample);

#endif
