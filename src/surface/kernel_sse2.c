#include "../base/cpu.h"

#if NOOK_X86
#include "../base/floats_sse2.h"

#include "kernel_body.h"

const nook_surface_kernel nook_surface_kernel_sse2 = {is_empty, mesh_field};
#endif
