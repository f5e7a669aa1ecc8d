// --device: whether meshing and AO are computed on the CPU or the GPU.
#ifndef NOOK_CLI_DEVICE_H
#define NOOK_CLI_DEVICE_H

#include "arguments.h"
#include "host/gl_context.h"

// All zero is the CPU.
typedef struct cli_device {
    int is_gpu; // The option's choice.
    bool draws; // It needs a context, whichever device meshes.
    nook_gl_context context;
    nook_gpu *gpu; // NULL on the CPU.
} cli_device;

cli_option nook_device_option(cli_device *device);

// For the GPU or for drawing, opens a context on this thread. Reports its own errors, and returns
// false. Close the device even after one.
bool nook_device_open(cli_device *device);
void nook_device_close(cli_device *device);

// As nook_cli_check(), with what the GPU has to add. `gpu` may be NULL.
bool nook_device_check(const nook_gpu *gpu, const char *subject, nook_status status);

#endif
