#include "../base/vec_portable.h"

#include "kernel_body.h"

const nook_world_kernels nook_world_kernels_portable = NOOK_WORLD_KERNELS;
