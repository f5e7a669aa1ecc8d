// Colours the triangles of model.vert. Nothing but the bake shades them.
#include "frame.glsl"

NOOK_BINDING(3) uniform sampler2D nook_tint;
NOOK_BINDING(4) uniform sampler2D nook_shading;

NOOK_LOCATION(0) in vec3 from_eye;
NOOK_LOCATION(1) centroid in vec4 places;
NOOK_LOCATION(2) centroid in vec4 tint;
NOOK_LOCATION(3) flat in vec3 clearness;

layout(location = 0) out vec4 fragment;

void main() {
    vec4 color = tint * texture(nook_tint, places.zw);
    color.rgb *= texture(nook_shading, places.xy).r;
    if (color.a < clearness.x) discard;
    color.a = mix(1.0, color.a, clearness.y) * (1.0 - clearness.z);
    fragment = nook_finish(color, from_eye);
}
