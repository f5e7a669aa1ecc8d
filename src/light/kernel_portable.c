#include "../base/vec_portable.h"

#include "kernel_body.h"

const nook_light_kernels nook_light_kernels_portable = NOOK_LIGHT_KERNELS;
