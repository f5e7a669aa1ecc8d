#version 430
#extension GL_GOOGLE_include_directive : require
// Meshes one chunk in each work group, in under 32 KiB of shared memory and with one global atomic.
// NOOK_AO and NOOK_LIGHTING choose the variant. docs/gpu.md lists the bindings.

// As in <nook/mesh.h>.
#define NOOK_AO_VERTEX 0
#define NOOK_AO_NONE 1
#define NOOK_AO_KERNEL3 4
#define NOOK_AO_KERNEL5 5
#define NOOK_LIGHTING_NONE 0
#define NOOK_LIGHTING_SMOOTH 1
#define NOOK_LIGHTING_FLAT 2

#ifndef NOOK_AO
#define NOOK_AO NOOK_AO_VERTEX
#endif
#ifndef NOOK_LIGHTING
#define NOOK_LIGHTING NOOK_LIGHTING_NONE
#endif
#define NOOK_SOFT_AO (NOOK_AO == NOOK_AO_KERNEL3 || NOOK_AO == NOOK_AO_KERNEL5)

layout(local_size_x = 256) in;
const int THREADS = int(gl_WorkGroupSize.x);
const int HALO = NOOK_AO == NOOK_AO_KERNEL5 ? 3 : NOOK_AO == NOOK_AO_KERNEL3 ? 2 : 1;

int thread() { return int(gl_LocalInvocationIndex); }

// Waits for the other threads, and for what they wrote to shared memory.
void sync_threads() {
    memoryBarrierShared();
    barrier();
}

#include "mesh_cull.glsl"
#include "mesh_emit.glsl"

shared uint first_quad;

void main() {
    uint slot = control.repacking != 0u ? gl_WorkGroupID.x : control.jobs[gl_WorkGroupID.x];
    if (thread() < 3 * 6) quad_counts[thread()] = 0u;
    load_chunk(slots[slot]);
    bool has_faces = kinds_present != 1u << OPAQUE && slots[slot].size != 0u;
    for (int face = 0; face < 6 && has_faces; face++) {
        cull(face);
        merge(face);
        sync_threads();
    }

    if (thread() < 3 * 6) results[slot].quad_counts[thread()] = quad_counts[thread()];
    if (thread() == 0) first_quad = place_chunk(slot);
    sync_threads();
    uint next = first_quad;
    for (int i = 0; i < 3 * 6 && first_quad != NO_ROOM; i++) {
        if (quad_counts[i] != 0u) emit(i / 6, i % 6, next);
        next += quad_counts[i];
    }
}
