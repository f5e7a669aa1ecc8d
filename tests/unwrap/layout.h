// What must hold for every unwrapped mesh, checked without the unwrapper's code.
#ifndef NOOK_TESTS_UNWRAP_LAYOUT_H
#define NOOK_TESTS_UNWRAP_LAYOUT_H

#include "support/test.h"

// The triangles are those of `old`, which is tightly packed. Their UVs lie in the map and do not
// overlap, and the charts keep apart in the mip levels that the result names.
void nook_assert_layout(const nook_bake_mesh *old, const nook_unwrapped *result, int width,
                        int height);

// Positive if the triangle's UVs wind counter-clockwise.
double nook_uv_area(const nook_bake_mesh *unwrapped, size_t triangle);

#endif
