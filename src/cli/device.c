#include "device.h"

#include "report.h"

#ifndef NOOK_HAS_OPENGL // There is no nook::gpu, and no context ever opens.
#define nook_gl_open(context)                                                                      \
    "this Nook was built without OpenGL. Install libegl-dev, libegl-mesa0 and "                    \
    "libgl1-mesa-dri (Debian's names), and build it again with NOOK_OPENGL on"
#define nook_gl_close(context) (void)(context)
#define nook_gpu_create(loader, options, gpu) NOOK_ERROR_GL_CONTEXT
#define nook_gpu_destroy(gpu) (void)(gpu)
#define nook_gpu_message(gpu) ((void)(gpu), "")
#endif

cli_option nook_device_option(cli_device *device) {
    return (cli_option){"device", 0, "cpu|gpu", "where meshing and AO are computed (default: cpu)",
                        .choice = &device->is_gpu};
}

bool nook_device_open(cli_device *device) {
    const char *problem = device->is_gpu || device->draws ? nook_gl_open(&device->context) : NULL;
    if (problem) return nook_cli_fail(device->is_gpu ? "--device gpu" : "render", "%s", problem);
    return !device->is_gpu || nook_cli_check("--device gpu", nook_gpu_create(device->context.load,
                                                                             NULL, &device->gpu));
}

void nook_device_close(cli_device *device) {
    nook_gpu_destroy(device->gpu);
    nook_gl_close(&device->context);
}

bool nook_device_check(const nook_gpu *gpu, const char *subject, nook_status status) {
    const char *message = nook_gpu_message(gpu);
    if (status == NOOK_OK || !*message) return nook_cli_check(subject, status);
    return nook_cli_fail(subject, "%s: %s", nook_status_string(status), message);
}
