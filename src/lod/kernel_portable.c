#include "../base/vec_portable.h"

#include "kernel_body.h"

const nook_lod_kernels nook_lod_kernels_portable = NOOK_LOD_KERNELS;
