#include "kernel.h"

#if NOOK_X86
#include "../base/vec_sse2.h"

#include "kernel_body.h"

const nook_world_kernels nook_world_kernels_sse2 = NOOK_WORLD_KERNELS;
#endif
