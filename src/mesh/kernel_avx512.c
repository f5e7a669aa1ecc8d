#include "../base/cpu.h"

#if NOOK_X86
#include "../base/vec_avx512.h"

#include "kernel_body.h"

const nook_mesh_kernel nook_mesh_kernel_avx512 = {classify_job, mesh_job};
#endif
