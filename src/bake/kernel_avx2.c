#include "kernel.h"

#if NOOK_X86
#include "../base/vec_avx2.h"

#include "kernel_body.h"

const nook_bake_kernels nook_bake_kernels_avx2 = NOOK_BAKE_KERNELS;
#endif
