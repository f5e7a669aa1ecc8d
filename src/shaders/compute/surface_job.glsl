// What the two passes of Surface Nets share. docs/surface.md lists the bindings.

// As in src/gpu/surfacer.h.
const uint NOT_FINITE = 1u, OUT_OF_ROOM = 2u;

struct field_chunk {
    ivec3 origin;
    uint vertex_count; // 0 unless the first pass wrote them.
};

layout(std430, binding = 0) buffer job_block {
    ivec3 size;
    uint has_materials;
    uint vertices_taken, quads_taken, faults;
    int cone_count, cone_steps;
    float lift, step_length, spread, widest;
    vec4 cone_offsets[32];
    field_chunk chunks[];
} job;

struct draw_command {
    uint index_count, instance_count, first_index, first_vertex, first_instance;
};

layout(std430, binding = 1) coherent buffer vertex_block { uint vertex_words[]; };
layout(std430, binding = 2) buffer index_block { uint indices[]; };
layout(std430, binding = 3) buffer command_block { draw_command commands[]; };
layout(binding = 4) uniform sampler3D samples;
layout(binding = 5) uniform usampler3D materials;

const int UNIT_BITS = 10, UNIT = 1 << UNIT_BITS;

ivec3 origin;
bool met_not_finite = false;

// Bounded, so that no later sum overflows.
float sample_at(ivec3 point) {
    float value = texelFetch(samples, origin + point, 0).x;
    bool finite = (floatBitsToUint(value) & 0x7fffffffu) < 0x7f800000u;
    met_not_finite = met_not_finite || !finite;
    return finite ? clamp(value, -1e36, 1e36) : 0.0;
}

ivec3 corner_of(int corner) { return ivec3(corner) >> ivec3(0, 1, 2) & 1; }

// In the chunk, in units of 1 / UNIT.
ivec3 position_of(uint vertex) {
    uint xy = vertex_words[3u * vertex], z = vertex_words[3u * vertex + 1u];
    return ivec3(uvec3(xy, xy >> 16, z) & 0xffffu) - UNIT;
}
