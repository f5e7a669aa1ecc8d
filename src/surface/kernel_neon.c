#include "../base/cpu.h"

#if NOOK_NEON
#include "../base/vec_neon.h"

#include "kernel_body.h"

const nook_surface_kernel nook_surface_kernel_neon = NOOK_SURFACE_KERNEL;
#endif
