#version 430
// Places a triangle in one of the baker's depth maps. Depth is a colour, so nothing is clipped.
layout(location = 0) in vec3 position;
layout(location = 0) uniform mat3x4 to_map; // To x and y in -1..1, and to depth in 0..1.
layout(location = 0) out float depth;

void main() {
    vec3 place = vec4(position, 1) * to_map;
    gl_Position = vec4(place.xy, 0, 1);
    depth = place.z;
}
