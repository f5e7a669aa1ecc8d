#include "kernel.h"

#if NOOK_X86
#include "../base/vec_avx512.h"

#include "kernel_body.h"

const nook_light_kernels nook_light_kernels_avx512 = NOOK_LIGHT_KERNELS;
#endif
