#include "kernel.h"

#if NOOK_WASM128
#include "../base/vec_wasm128.h"

#include "kernel_body.h"

const nook_light_kernels nook_light_kernels_wasm128 = NOOK_LIGHT_KERNELS;
#endif
