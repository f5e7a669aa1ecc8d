#include "../base/vec_portable.h"

#include "kernel_body.h"

const nook_surface_kernel nook_surface_kernel_portable = NOOK_SURFACE_KERNEL;
