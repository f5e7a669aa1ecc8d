#include "../base/cpu.h"

#if NOOK_WASM128
#include "../base/vec_wasm128.h"

#include "kernel_body.h"

const nook_surface_kernel nook_surface_kernel_wasm128 = NOOK_SURFACE_KERNEL;
#endif
