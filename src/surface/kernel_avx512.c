#include "../base/cpu.h"

#if NOOK_X86
#include "../base/vec_avx512.h"

#include "kernel_body.h"

const nook_surface_kernel nook_surface_kernel_avx512 = NOOK_SURFACE_KERNEL;
#endif
