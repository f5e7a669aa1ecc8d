#include "kernel.h"

#if NOOK_WASM128
#include "../base/vec_wasm128.h"

#include "kernel_body.h"

const nook_world_kernels nook_world_kernels_wasm128 = NOOK_WORLD_KERNELS;
#endif
