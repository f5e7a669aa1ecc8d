// Estimates a bake's work before each step does it, so that one past `max_work` is refused early.
// It is counted, not timed, so a refusal does not depend on how busy the machine is.
#ifndef NOOK_BAKE_WORK_H
#define NOOK_BAKE_WORK_H

#include "job.h"

// Costs in nanoseconds, as measured with AVX-512 on a Zen 4.
#define NOOK_TARGET_COST 4.0     // Clearing, cleaning and writing it.
#define NOOK_TRIANGLE_COST 900.0 // Its place in the tree and in the strips.
#define NOOK_LINE_COST 30.0      // Laying a triangle over a column or a row of a strip.
#define NOOK_TOUCH_COST 2.0      // Looking at a texel beside a thin triangle.
#define NOOK_PATCH_COST 100.0    // Trying one, and then:
#define NOOK_LOOK_COST 20.0      // each box or triangle that it looks at.
#define NOOK_LAYER_COST 3.0      // Adding to a texel's mean.
#define NOOK_GATHER_COST 1.1     // A sample in a view.
#define NOOK_SET_UP_COST 8.0     // A triangle in a view.
#define NOOK_CLEAR_COST 0.05     // A pixel of a view.
#define NOOK_FILL_COST 0.22      // A pixel of a triangle.
#define NOOK_TEST_COST 0.22      // A ray against a box or a triangle.

// In nanoseconds. Infinite if there is no limit.
double nook_bake_work_left(const bake_job *job);

// Adds nanoseconds to the report's work. Returns NOOK_OK, or NOOK_ERROR_LIMIT if that is too much.
nook_status nook_bake_charge(bake_job *job, double cost);

// The same for drawing every view, and testing a batch against them.
nook_status nook_bake_charge_for_maps(bake_job *job, size_t block_count);

#endif
