#include "kernel.h"

#if NOOK_WASM128
#include "../base/vec_wasm128.h"

#include "kernel_body.h"

const nook_lod_kernels nook_lod_kernels_wasm128 = NOOK_LOD_KERNELS;
#endif
