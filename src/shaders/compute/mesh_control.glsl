// What one run of the mesher is to do. src/gpu/mesher.h has the same layout.
#ifndef NOOK_MESH_CONTROL_GLSL
#define NOOK_MESH_CONTROL_GLSL

layout(std430, binding = 0) restrict buffer control_buffer {
    uint quads_taken;      // From the start of the quad buffers; past their end if they are full.
    uint repack_groups[3]; // An indirect dispatch.
    uint repacking;        // Work group i meshes slot i, and no chunk has room yet.
    uint slot_count;
    uint chunk_capacity, quad_capacity;
    uint block_count;   // 0 without a block table. The last entry serves all later ids.
    uint merged_layers; // A mask.
    uint jobs[];        // Unless repacking, the slot of each work group.
} control;

#endif
