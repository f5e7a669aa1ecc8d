// What the baker's benchmarks bake.
#ifndef NOOK_BENCH_SUBJECT_H
#define NOOK_BENCH_SUBJECT_H

#include "cli/bake/load.h"

// `name` is a model's path, or a number: a bumpy trefoil knot of about that many triangles.
// Exits on an error. Release it with nook_model_release().
bake_model nook_load_subject(const char *name);

// The microseconds that this process has run for, which other programs disturb less than the clock.
double nook_cpu_us(void);

// Exits if memory runs out. The memory is zero.
void *nook_bench_allocate(size_t count, size_t size);

#endif
