#include "../base/vec_portable.h"

#include "kernel_body.h"

const nook_bake_kernels nook_bake_kernels_portable = NOOK_BAKE_KERNELS;
