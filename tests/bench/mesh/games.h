// Lit worlds like those of real games, with slabs, stairs, plants and flowing water. Their samples
// hold every chunk that has faces.
#ifndef NOOK_TESTS_BENCH_GAMES_H
#define NOOK_TESTS_BENCH_GAMES_H

#include "sample.h"

nook_sample nook_sample_of_forest(uint32_t seed);
nook_sample nook_sample_of_town(uint32_t seed);

// The same chunks in a world with coloured light, whose kinds of lamp are orange, green or blue.
nook_sample nook_sample_with_colored_lamps(const nook_sample *plain);

// Reads NAME.ids.gz, of little-endian 16-bit ids with x fastest, and NAME.blocks.tsv.
nook_sample nook_sample_of_files(const char *folder, const char *name, nook_cell size);

#endif
