// Ambient occlusion by Embree, on one thread, in its fastest form: packets of 16 neighbouring
// points, whose rays all go one way in their own frames.
#ifndef NOOK_BENCH_TRACER_H
#define NOOK_BENCH_TRACER_H

#include <embree3/rtcore.h>

#include "points.h"

RTCScene nook_tracer_create(const bake_model *model);

// Gives each point's open share of `rays` cosine-weighted rays on a Fibonacci spiral.
void nook_trace(RTCScene scene, point_list list, int rays, float *values);

#endif
