// Draws float triangles under a baked AO map, for the preview of `nook render`.
#include "frame.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 map_uv;
layout(location = 2) in vec4 color;
layout(location = 3) in vec2 color_uv;
// The alpha that a cut-out needs, of 255; whether alpha blends; and the transmission, of 255.
layout(location = 4) in ivec3 material;

NOOK_LOCATION(0) out vec3 from_eye;
NOOK_LOCATION(1) centroid out vec4 places;
NOOK_LOCATION(2) centroid out vec4 tint;
NOOK_LOCATION(3) flat out vec3 clearness;

void main() {
    from_eye = nook_from_eye(ivec3(0), position);
    places = vec4(map_uv, color_uv);
    tint = color;
    clearness = vec3(material) / vec3(255, 1, 255);
    gl_Position = frame.view_projection * vec4(from_eye, 1);
}
