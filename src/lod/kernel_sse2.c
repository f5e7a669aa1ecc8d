#include "kernel.h"

#if NOOK_X86
#include "../base/vec_sse2.h"

#include "kernel_body.h"

const nook_lod_kernels nook_lod_kernels_sse2 = NOOK_LOD_KERNELS;
#endif
