#include "kernel.h"

#if NOOK_X86
#include "../base/vec_sse2.h"

#include "kernel_body.h"

const nook_bake_kernels nook_bake_kernels_sse2 = NOOK_BAKE_KERNELS;
#endif
