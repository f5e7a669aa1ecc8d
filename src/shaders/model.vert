// Draws float triangles under a baked AO map, for the preview of `nook render`.
#include "frame.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv; // v = 1 is the map's first row.
layout(location = 2) in vec3 color;

NOOK_LOCATION(0) out vec3 from_eye;
NOOK_LOCATION(1) centroid out vec2 map_place;
NOOK_LOCATION(2) centroid out vec3 tint;

void main() {
    from_eye = nook_from_eye(ivec3(0), position);
    map_place = vec2(uv.x, 1.0 - uv.y);
    tint = color;
    gl_Position = frame.view_projection * vec4(from_eye, 1);
}
