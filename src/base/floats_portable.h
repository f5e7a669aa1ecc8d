// Lanes of floats, and the further integer operations that geometry needs, on plain numbers. This
// file defines what each means. All are exactly rounded, so every set gives the same bits.
#ifndef NOOK_BASE_FLOATS_PORTABLE_H
#define NOOK_BASE_FLOATS_PORTABLE_H

#include <math.h>

#include "vec_portable.h"

typedef float vecf;

NOOK_INLINE vecf vecf_splat(float value) { return value; }
NOOK_INLINE vecf vecf_from_bits(vec a) {
    vecf number;
    memcpy(&number, &a, sizeof number);
    return number;
}
NOOK_INLINE vec vecf_bits(vecf a) { return vec_load(&a); }

NOOK_INLINE vecf vecf_add(vecf a, vecf b) { return a + b; }
NOOK_INLINE vecf vecf_sub(vecf a, vecf b) { return a - b; }
NOOK_INLINE vecf vecf_mul(vecf a, vecf b) { return a * b; }
NOOK_INLINE vecf vecf_div(vecf a, vecf b) { return a / b; }
NOOK_INLINE vecf vecf_sqrt(vecf a) { return sqrtf(a); }

// Each gives `b` if the two are equal or either is NaN.
NOOK_INLINE vecf vecf_min(vecf a, vecf b) { return a < b ? a : b; }
NOOK_INLINE vecf vecf_max(vecf a, vecf b) { return a > b ? a : b; }

// False for NaN.
NOOK_INLINE vec_condition vecf_less(vecf a, vecf b) { return a < b; }
NOOK_INLINE vec_condition vecf_at_most(vecf a, vecf b) { return a <= b; }

// From and to signed integers. A float that does not fit gives anything.
NOOK_INLINE vecf vecf_from_int(vec a) { return (float)(int32_t)a; }
NOOK_INLINE vec vecf_truncate(vecf a) { return fabsf(a) < 0x1p31f ? (vec)(int32_t)a : 0; }

NOOK_INLINE vec_condition vec_both(vec_condition a, vec_condition b) { return a && b; }
NOOK_INLINE vec_condition vec_either(vec_condition a, vec_condition b) { return a || b; }
NOOK_INLINE uint32_t vec_true_lanes(vec_condition a) { return a; }

// Signed.
NOOK_INLINE vec vec_min(vec a, vec b) { return vec_greater(a, b) ? b : a; }
NOOK_INLINE vec vec_max(vec a, vec b) { return vec_greater(a, b) ? a : b; }
NOOK_INLINE vec vec_shr_signed(vec a, int count) { return (vec)((int32_t)a >> count); }

// On each 16-bit half, unsigned.
NOOK_INLINE vec vec_max_unsigned_halves(vec a, vec b) { return vec_max_halves(a, b); }

// The 32-bit words at signed `indices` from `words`.
NOOK_INLINE vec vec_gather(const void *words, vec indices) {
    return vec_load((const char *)words + 4 * (ptrdiff_t)(int32_t)indices);
}

#include "floats.h"

#endif
