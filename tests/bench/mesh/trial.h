// One way of meshing a sample, as a runner for race.h.
#ifndef NOOK_TESTS_BENCH_TRIAL_H
#define NOOK_TESTS_BENCH_TRIAL_H

#include "race.h"
#include "sample.h"

typedef enum nook_storage {
    NOOK_PADDED,     // The first program's array.
    NOOK_PADDED_U8,  // The same with 8-bit ids,
    NOOK_PADDED_U32, // with 32-bit ids,
    NOOK_STRUCTS,    // with a 16-bit id in a 4-byte struct,
    NOOK_COLUMNS,    // and with y fastest.
    NOOK_NEIGHBOURS, // 27 arrays of 32^3.
    NOOK_SECTIONS,   // Eight padded arrays of 16^3.
    NOOK_POINTS,     // The padded array, to shade the corners of its shape quads as points.
    NOOK_SNAPSHOT,   // Taking and releasing it are timed too.
    NOOK_TEXTBOOK,   // The padded array, for the yardstick,
    NOOK_ONLY_READ   // and for a search through it, which no mesher can beat.
} nook_storage;

typedef struct nook_trial {
    const char *name;
    const nook_sample *sample;
    nook_storage storage;
    nook_simd simd;
    nook_mesh_options options;
    bool cold; // The chunks are in no cache. Only for a padded array or a snapshot.
    enum { NOOK_NO_COLORS, NOOK_COLORS_BY_ID, NOOK_COLORS_BY_CELL } colors;
    nook_mesher *mesher;
    double quads, shapes, bytes; // Results: the means for a chunk.
} nook_trial;

// Races the trials. A lap is the mean time for a chunk, which is written into the caller's memory
// first, untimed, as an engine would just have done.
void nook_race_trials(nook_trial *trials, nook_runner *runners, size_t count, int rounds);

#endif
