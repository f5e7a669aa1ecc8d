// Colours the triangles of surface.vert.
#include "frame.glsl"

NOOK_LOCATION(0) in vec3 from_eye;
NOOK_LOCATION(1) centroid in vec3 normal;
NOOK_LOCATION(2) centroid in vec4 color;

layout(location = 0) out vec4 fragment;

void main() {
    // Between opposite normals there may be none.
    vec3 facing = dot(normal, normal) > 1e-8 ? normalize(normal) : vec3(0, 1, 0);
    fragment = nook_finish(vec4(color.rgb * nook_side_brightness(facing), color.a), from_eye);
}
