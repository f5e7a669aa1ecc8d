#include "../base/cpu.h"

#if NOOK_WASM128
#include "../base/vec_wasm128.h"

#include "kernel_body.h"

const nook_mesh_kernel nook_mesh_kernel_wasm128 = {classify_job, mesh_job};
#endif
