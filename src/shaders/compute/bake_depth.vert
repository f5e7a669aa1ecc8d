#version 430
// Places a triangle in one of the baker's depth maps. Depth is a colour, so nothing is clipped.
layout(location = 0) in vec4 corner; // x, y, z, and its triangle's screen.
layout(location = 0) uniform mat3x4 to_map; // To x and y in -1..1, and to depth in 0..1.
layout(location = 3) uniform ivec2 sweep;   // Its first view, and this one's place in it.
layout(location = 0) out float depth;

// As in src/bake/kernel.h.
bool blocks_view(uint screen, uint view) {
    uint hash = (screen >> 8) * 0x9e3779b9u + view / 16u * 0x85ebca6bu;
    hash = (hash ^ hash >> 16) * 0x7feb352du;
    hash = (hash ^ hash >> 15) * 0x846ca68bu;
    uint threshold = hash + (view * (hash >> 8 | 1u) << 28);
    return (threshold >> 16) * 255u >> 16 < (screen & 255u);
}

void main() {
    vec3 place = vec4(corner.xyz, 1) * to_map;
    bool drawn = blocks_view(uint(corner.w), uint(sweep.x + sweep.y));
    gl_Position = vec4(drawn ? place.xy : vec2(0), 0, 1);
    depth = place.z;
}
