// Colours the triangles of model.vert. Nothing but the bake shades them.
#include "frame.glsl"

NOOK_BINDING(4) uniform sampler2D nook_shading;

NOOK_LOCATION(0) in vec3 from_eye;
NOOK_LOCATION(1) centroid in vec2 map_place;
NOOK_LOCATION(2) centroid in vec3 tint;

layout(location = 0) out vec4 fragment;

const vec3 clay = vec3(0.8, 0.66, 0.52); // White would be lost on a pale background.

void main() {
    fragment = nook_finish(vec4(clay * tint * texture(nook_shading, map_place).r, 1), from_eye);
}
