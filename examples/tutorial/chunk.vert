#version 330 core
layout(location = 0) in uint vertex; // From bit 0 up: x:6 y:6 z:6 face:3 occlusion:2 texture:9.
uniform mat4 chunk_to_clip;
uniform vec3 palette[4];
out vec3 color;

const float by_occlusion[4] = float[](1.0, 0.7, 0.5, 0.2);
const float by_face[6] = float[](0.5, 0.5, 1.0, 0.4, 0.75, 0.75); // +X, -X, +Y, -Y, +Z, -Z.

void main() {
    uvec3 position = uvec3(vertex, vertex >> 6, vertex >> 12) & 63u;
    uint face = vertex >> 18 & 7u, occlusion = vertex >> 21 & 3u, texture_id = vertex >> 23;
    color = palette[texture_id] * by_face[face] * by_occlusion[occlusion];
    gl_Position = chunk_to_clip * vec4(position, 1.0);
}
