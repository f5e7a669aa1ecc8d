#include "kernel.h"

#if NOOK_X86
#include "../base/vec_sse2.h"

#include "kernel_body.h"

const nook_light_kernels nook_light_kernels_sse2 = NOOK_LIGHT_KERNELS;
#endif
