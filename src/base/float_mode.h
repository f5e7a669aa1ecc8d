// A thread's floating-point mode: its traps, rounding, flush-to-zero and exception flags.
//
// Kernels compute in lanes that they then discard, and must give the same bits in any program. So a
// call that works in floats runs in the default mode, and puts the caller's back when it returns.
#ifndef NOOK_BASE_FLOAT_MODE_H
#define NOOK_BASE_FLOAT_MODE_H

#include "cpu.h"

#if NOOK_X86
typedef unsigned nook_float_mode; // MXCSR alone. fenv_t has the x87's state too, which is slow.
#else
#include <fenv.h>
typedef fenv_t nook_float_mode;
#endif

// Switches this thread to the default mode, and returns the one that it had.
nook_float_mode nook_float_mode_reset(void);
void nook_float_mode_restore(nook_float_mode mode);

#endif
