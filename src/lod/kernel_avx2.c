#include "kernel.h"

#if NOOK_X86
#include "../base/vec_avx2.h"

#include "kernel_body.h"

const nook_lod_kernels nook_lod_kernels_avx2 = NOOK_LOD_KERNELS;
#endif
