#include "../base/vec_portable.h"

#include "kernel_body.h"

const nook_mesh_kernel nook_mesh_kernel_portable = {classify_job, mesh_job};
