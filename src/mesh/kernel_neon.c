#include "../base/cpu.h"

#if NOOK_NEON
#include "../base/vec_neon.h"

#include "kernel_body.h"

const nook_mesh_kernel nook_mesh_kernel_neon = {classify_job, mesh_job};
#endif
