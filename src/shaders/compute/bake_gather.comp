#version 430
// Tests each sample against a sweep of depth maps, and sums the weights of their directions. It is
// src/bake/gather.h for the GPU, over the structures of src/bake/kernel.h.
layout(local_size_x = 64) in;

const uint BLOCK = 16u;
const float MAX_DEPTH = 65535.0, MAX_FLOAT = 3.4028234e38;

struct sample_block {
    float position[3][BLOCK], face[3][BLOCK], normal[3][BLOCK];
    float seen[BLOCK], total[BLOCK];
    uint target[BLOCK];
};

struct bake_view {
    vec3 axis;
    float floor;
    mat3x4 to_map;
};

layout(std430, binding = 0) restrict buffer sample_buffer { sample_block blocks[]; };
layout(std430, binding = 1) restrict readonly buffer view_buffer { bake_view views[]; };
layout(binding = 0) uniform sampler2DArray maps;

layout(location = 0) uniform ivec2 sweep; // Its first view, and how many it has.
layout(location = 1) uniform vec4 up_and_bias;
layout(location = 2) uniform float depth_reach; // Negative if there is no maximum distance.

#define READ(rows) vec3(blocks[block].rows[0][lane], blocks[block].rows[1][lane], \
                        blocks[block].rows[2][lane])

void main() {
    uint block = gl_GlobalInvocationID.x / BLOCK, lane = gl_GlobalInvocationID.x % BLOCK;
    if (block >= uint(blocks.length())) return;
    vec3 position = READ(position), face = READ(face), normal = READ(normal);
    float height = dot(position, up_and_bias.xyz);
    float seen = blocks[block].seen[lane], total = blocks[block].total[lane];

    for (int i = 0; i < sweep.y; i++) {
        bake_view view = views[sweep.x + i];
        float side = dot(face, view.axis);
        bool backward = side < 0.0;
        float weight = max(dot(normal, backward ? -view.axis : view.axis), 0.0);
        vec3 place = vec4(position, 1) * view.to_map;
        vec2 pixel = texelFetch(maps, ivec3(place.xy, i), 0).xy * MAX_DEPTH;
        float own = backward ? MAX_DEPTH - place.z : place.z;
        float furthest = backward ? pixel.y : pixel.x;

        total += weight;
        float clearance = own + up_and_bias.w / max(abs(side), 1e-5);
        if (furthest <= clearance)
            seen += backward && height < view.floor ? 0.0 : weight;
        else if (depth_reach >= 0.0 && furthest > min(own + depth_reach, MAX_DEPTH - 1.0))
            seen = -MAX_FLOAT;
    }
    blocks[block].seen[lane] = seen;
    blocks[block].total[lane] = total;
}
