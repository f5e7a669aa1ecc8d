#include "float_mode.h"

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || (defined(__GNUC__) && __FINITE_MATH_ONLY__)
#error "Fast math removes Nook's checks for NaN: compile it with -fno-fast-math or /fp:precise"
#endif

#if NOOK_X86
#include <xmmintrin.h>

// Writing the register is much slower than reading it, and most callers need no write.
nook_float_mode nook_float_mode_reset(void) {
    const nook_float_mode mode = _mm_getcsr(), flags = mode & _MM_EXCEPT_MASK;
    if (mode != (_MM_MASK_MASK | flags)) _mm_setcsr(_MM_MASK_MASK | flags);
    return mode;
}

void nook_float_mode_restore(nook_float_mode mode) {
    if (_mm_getcsr() != mode) _mm_setcsr(mode);
}
#else
nook_float_mode nook_float_mode_reset(void) {
    nook_float_mode mode;
    fegetenv(&mode);
    fesetenv(FE_DFL_ENV);
    return mode;
}

void nook_float_mode_restore(nook_float_mode mode) { fesetenv(&mode); }
#endif
