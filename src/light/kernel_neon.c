#include "kernel.h"

#if NOOK_NEON
#include "../base/vec_neon.h"

#include "kernel_body.h"

const nook_light_kernels nook_light_kernels_neon = NOOK_LIGHT_KERNELS;
#endif
