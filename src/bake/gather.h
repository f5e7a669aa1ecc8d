// Tests samples against depth maps, and sums the weights of their directions.
//
// Neither the maps nor the samples fit a core's own cache. So the places to read are worked out for
// a run of samples first, and fetched meanwhile, as is the next run.
#ifndef NOOK_BAKE_GATHER_H
#define NOOK_BAKE_GATHER_H

#include <float.h>

#include "lanes.h"

enum { NOOK_RUN_BLOCKS = 16, NOOK_RUN_VECTORS = NOOK_RUN_BLOCKS * NOOK_BLOCK / NOOK_LANES };

// One view's tests. Depths grow the way that each sample looks.
typedef struct {
    uint32_t offsets[NOOK_RUN_VECTORS * NOOK_LANES]; // In bytes, of the half of a pixel to read.
    vec depths[NOOK_RUN_VECTORS];
    vec clearances[NOOK_RUN_VECTORS]; // The furthest that the sample's own face can show.
    vecf weights[NOOK_RUN_VECTORS];
} depth_tests;

typedef struct {
    sample_lanes samples[NOOK_RUN_VECTORS];
    vecf seen[NOOK_RUN_VECTORS], total[NOOK_RUN_VECTORS];
    size_t count;
    const char *next, *end; // The blocks after the run that are still to be fetched.
} sample_run;

// Neighbours mostly share a tile, so a few lanes stand for all.
NOOK_INLINE void fetch_ahead(const uint32_t *map, const uint32_t *offsets, sample_run *run) {
    NOOK_UNROLL for (int lane = 0; lane < NOOK_LANES; lane += 3)
        NOOK_PREFETCH((const char *)map + offsets[lane]);
    if (run->next == run->end) return;
    NOOK_PREFETCH(run->next);
    NOOK_PREFETCH(run->next + 64);
    run->next += 128;
}

NOOK_INLINE void prepare_tests(const bake_view *shared_view, const uint32_t *map, float bias,
                               sample_run *run, bool limited, depth_tests *tests) {
    const bake_view view = *shared_view; // A copy can stay in registers.
    for (size_t i = 0; i < run->count; i++) {
        const sample_lanes *samples = &run->samples[i];
        const heading way = head_along(&view, samples);
        run->total[i] = vecf_add(run->total[i], way.weight);
        tests->weights[i] = limited ? weight_above_floor(&view, samples, way) : way.weight;

        const vec3 place = project(&view, samples->position);
        const vec backward = vec_shr_signed(vecf_bits(way.side), 31);
        const vec depth =
            vec_xor(vecf_truncate(place.z), vec_and(backward, vec_splat(NOOK_MAX_DEPTH)));
        const vecf slack =
            vecf_div(vecf_splat(bias), vecf_max(vecf_abs(way.side), vecf_splat(1e-5f)));
        tests->clearances[i] = vec_add(depth, vecf_truncate(slack));
        if (limited) tests->depths[i] = depth;
        const vec x = vecf_truncate(place.x), y = vecf_truncate(place.y), three = vec_splat(3);
        const vec row = vec_mul(vec_and_not(y, three), vec_splat((uint32_t)view.width));
        const vec word = vec_add(row, vec_or(vec_shl(x, 2), vec_and(y, three)));
        vec_store(tests->offsets + i * NOOK_LANES,
                  vec_or(vec_shl(word, 2), vec_and_not(vec_splat(2), backward)));
        if (i > 0) fetch_ahead(map, tests->offsets + (i - 1) * NOOK_LANES, run);
    }
}

// A map holds only the furthest blocker. If that is out of reach, it may hide a nearer one. Those
// at the end of the map's depth may be at any distance.
NOOK_INLINE vec_condition out_of_reach(const bake_sky *sky, vec own, vec furthest) {
    const vec limit =
        vec_min(vec_add(own, vec_splat(sky->depth_reach)), vec_splat(NOOK_MAX_DEPTH - 1));
    return vec_greater(furthest, limit);
}

NOOK_INLINE void run_tests(const bake_sky *sky, const uint32_t *map, const depth_tests *tests,
                           bool limited, sample_run *run) {
    for (size_t i = 0; i < run->count; i++) {
        const vec furthest = vec_gather_u16(map, tests->offsets + i * NOOK_LANES);
        const vec_condition blocked = vec_greater(furthest, tests->clearances[i]);
        run->seen[i] = vecf_add(run->seen[i], vecf_select(blocked, vecf_zero(), tests->weights[i]));
        if (limited && sky->reach < FLT_MAX)
            run->seen[i] =
                vecf_select(vec_both(blocked, out_of_reach(sky, tests->depths[i], furthest)),
                            vecf_splat(-FLT_MAX), run->seen[i]);
    }
}

NOOK_INLINE void sweep_run(const bake_sweep *sweep, bool limited, sample_run *run) {
    const bake_sky *sky = sweep->sky;
    for (size_t i = 0; i < sweep->count; i++) {
        depth_tests tests;
        const uint32_t *map = sweep->maps + i * sky->map_words;
        prepare_tests(&sky->views[sweep->first + i], map, sky->bias, run, limited, &tests);
        run_tests(sky, map, &tests, limited, run);
    }
}

NOOK_KERNEL void gather_run(const bake_sweep *sweep, sample_block *blocks, size_t left) {
    const size_t count = at_most(left, NOOK_RUN_BLOCKS);
    sample_run run;
    run.next = (const char *)(blocks + count);
    run.end = (const char *)(blocks + at_most(left, 2 * count));
    run.count = 0;
    for (sample_block *block = blocks; block < blocks + count; block++)
        for (int first = 0; first < NOOK_BLOCK; first += NOOK_LANES, run.count++) {
            run.samples[run.count] = load_samples(sweep->sky, block, first);
            run.seen[run.count] = vecf_load(block->seen + first);
            run.total[run.count] = vecf_load(block->total + first);
        }
    if (sweep->sky->limited)
        sweep_run(sweep, true, &run);
    else
        sweep_run(sweep, false, &run);
    for (size_t i = 0; i < count; i++) {
        memcpy(blocks[i].seen, (float *)run.seen + i * NOOK_BLOCK, sizeof blocks[i].seen);
        memcpy(blocks[i].total, (float *)run.total + i * NOOK_BLOCK, sizeof blocks[i].total);
    }
}

NOOK_KERNEL void gather(const bake_sweep *sweep, sample_block *blocks, size_t count) {
    for (size_t done = 0; done < count; done += NOOK_RUN_BLOCKS)
        gather_run(sweep, blocks + done, count - done);
}

#endif
