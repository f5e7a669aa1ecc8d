#include "../base/cpu.h"

#if NOOK_X86
#include "../base/vec_sse2.h"

#include "kernel_body.h"

const nook_mesh_kernel nook_mesh_kernel_sse2 = {classify_job, mesh_job};
#endif
