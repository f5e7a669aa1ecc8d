#include "kernel.h"

#if NOOK_X86
#include "../base/vec_avx2.h"

#include "kernel_body.h"

const nook_world_kernels nook_world_kernels_avx2 = NOOK_WORLD_KERNELS;
#endif
