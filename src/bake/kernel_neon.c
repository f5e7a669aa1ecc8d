#include "kernel.h"

#if NOOK_NEON
#include "../base/vec_neon.h"

#include "kernel_body.h"

const nook_bake_kernels nook_bake_kernels_neon = NOOK_BAKE_KERNELS;
#endif
