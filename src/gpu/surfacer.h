// The GPU surfacer's objects, and the job that its shaders read.
#ifndef NOOK_GPU_SURFACER_H
#define NOOK_GPU_SURFACER_H

#include <nook/gpu_surface.h>

#include "../base/list.h"
#include "device.h"

// These and the structs below mirror src/shaders/compute/surface_job.glsl.
enum { NOOK_FAULT_NOT_FINITE = 1, NOOK_FAULT_OUT_OF_ROOM = 2 };
enum { NOOK_SAMPLE_UNIT = 4, NOOK_MATERIAL_UNIT };

typedef struct field_chunk {
    int32_t origin[3];
    uint32_t vertex_count;
} field_chunk;

typedef struct surface_totals {
    uint32_t vertices, quads, faults;
} surface_totals;

typedef struct surface_job {
    int32_t size[3];
    uint32_t has_materials;
    surface_totals totals;
    int32_t cone_count, cone_steps;
    float lift, step, spread, widest, unused[3];
    float cone_offsets[NOOK_MAX_AO_CONES][4];
    field_chunk chunks[];
} surface_job;

// What nook_gpu_mesh_field() makes on first use.
typedef struct round_trip {
    GLuint samples, materials; // Textures.
    nook_gpu_surface_buffers buffers;
    nook_list texels, mesh;
} round_trip;

struct nook_gpu_surfacer {
    nook_gpu *gpu;
    GLuint nets_program, shade_program, sampler, job_buffer;
    nook_list job;
    round_trip trip;
};

#endif
