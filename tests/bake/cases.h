// Scenes with known answers, which every device must give.
#ifndef NOOK_TESTS_BAKE_CASES_H
#define NOOK_TESTS_BAKE_CASES_H

#include "shapes.h"

typedef nook_status nook_bake_call(const nook_bake_mesh *mesh, const nook_bake_options *options,
                                   void *values, size_t size, nook_bake_report *report);

// The device under test. It starts as the CPU.
extern nook_bake_call *nook_device_bake_map, *nook_device_bake_vertices;

// Each runs a group, and returns how many of its tests failed.
int nook_run_shade_cases(void);
int nook_run_map_cases(void);
int nook_run_model_cases(void);

enum { NOOK_SIDE = 64 };

typedef struct small_map {
    uint8_t at[NOOK_SIDE][NOOK_SIDE]; // By row.
    nook_bake_report report;
} small_map;

// Bakes at a size of NOOK_SIDE. Unless the options say otherwise, it takes 256 directions.
small_map nook_bake_small(const nook_bake_mesh *mesh, nook_bake_options options);
small_map nook_bake_shape(const shape *baked, nook_bake_options options);

// Fails unless every texel is within `tolerance` of `value`, both out of 255.
void nook_assert_map_is(const small_map *map, double value, double tolerance);
void nook_assert_maps_agree(const small_map *a, const small_map *b, int tolerance);

// The x or z under a texel's centre, on a floor that reaches `half` and has the whole map.
static inline double texel_place(int texel, double half) {
    return half * ((2 * texel + 1.0) / NOOK_SIDE - 1);
}

#define assert_near(value, expected, tolerance)                                                    \
    assert_float_equal((float)(value), (float)(expected), (float)(tolerance))

#endif
