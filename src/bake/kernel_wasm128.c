#include "kernel.h"

#if NOOK_WASM128
#include "../base/vec_wasm128.h"

#include "kernel_body.h"

const nook_bake_kernels nook_bake_kernels_wasm128 = NOOK_BAKE_KERNELS;
#endif
