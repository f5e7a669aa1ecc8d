// Names the driver that the tests will get. It fails, with the cause, if nook::gpu cannot use it.
#include <stdio.h>

#include "host/gl.h"
#include "host/gl_context.h"

int main(void) {
    nook_gl_context context;
    const char *problem = nook_gl_open(&context);
    if (problem) return (void)fprintf(stderr, "No GPU: %s.\n", problem), 1;
    const char *version = (const char *)nook_gl.GetString(GL_VERSION);
    nook_gpu *gpu;
    const nook_status status = nook_gpu_create(context.load, NULL, &gpu);
    if (status == NOOK_OK)
        printf("Renderer: %s\nOpenGL:   %s\n", context.renderer, version);
    else
        (void)fprintf(stderr, "%s, %s: %s.\n", context.renderer, version,
                      nook_status_string(status));
    nook_gpu_destroy(gpu);
    nook_gl_close(&context);
    return status != NOOK_OK;
}
