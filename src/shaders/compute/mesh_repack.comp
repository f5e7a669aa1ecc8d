#version 430
#extension GL_GOOGLE_include_directive : require
// Runs after mesh.comp. Chunks that grew have left gaps in the quad buffers. If those have run out,
// this asks for all chunks to be meshed again from the start, without involving the CPU.
#include "mesh_control.glsl"

layout(local_size_x = 1) in;

void main() {
    if (control.quads_taken <= control.quad_capacity) return;
    control.quads_taken = 0u;
    control.repack_groups[0] = control.slot_count;
    control.repacking = 1u;
}
