#include "kernel.h"

#if NOOK_NEON
#include "../base/vec_neon.h"

#include "kernel_body.h"

const nook_world_kernels nook_world_kernels_neon = NOOK_WORLD_KERNELS;
#endif
