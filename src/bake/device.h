// All that another folder may use of the baker. A device draws the depth maps and sums the samples
// against them; finding the samples and finishing them is the same for all devices.
#ifndef NOOK_BAKE_DEVICE_H
#define NOOK_BAKE_DEVICE_H

#include <nook/bake.h>

#include "kernel.h"

typedef struct bake_job bake_job;
typedef struct bake_targets bake_targets;

extern const bake_targets nook_bake_texel_targets, nook_bake_vertex_targets;

// This bounds a bake's memory, at 192 MiB of samples. Each batch draws the depth maps anew.
enum { NOOK_BATCH_BLOCKS = 1 << 18 };

// A batch of samples, and what they are tested against, which is the same for all of a job's.
typedef struct depth_pass {
    bake_job *job;
    const bake_scene *scene;
    const bake_sky *sky;
    sample_block *blocks;
    size_t block_count;
} depth_pass;

// `gather` adds every view to the samples' sums, calling nook_bake_advance() as it goes.
typedef struct bake_device {
    nook_status (*gather)(void *user, const depth_pass *pass);
    void *user;
} bake_device;

// Runs a whole job. The last five are as for nook_bake_map().
nook_status nook_bake_run(const bake_targets *targets, bake_device device,
                          const nook_bake_mesh *mesh, const nook_bake_options *options,
                          void *values, size_t size, nook_bake_report *report);

// Returns memory that is aligned for vectors and lasts until the job ends; or NULL.
void *nook_bake_allocate(bake_job *job, size_t count, size_t item_size);

// Reports `done` of the `count` in the step under way. Returns NOOK_OK or NOOK_ERROR_CANCELLED.
nook_status nook_bake_advance(const bake_job *job, size_t done, size_t count);

#endif
