#include "kernel.h"

#if NOOK_NEON
#include "../base/vec_neon.h"

#include "kernel_body.h"

const nook_lod_kernels nook_lod_kernels_neon = NOOK_LOD_KERNELS;
#endif
