// Colours the quads of block.vert, which takes the same macros.
#include "frame.glsl"
#include "quad.glsl"
#include "volume.glsl"

#define NOOK_VARYING in
#include "block_varyings.glsl"

NOOK_BINDING(2) uniform sampler2DArray nook_images;
NOOK_BINDING(3) uniform sampler2D nook_tint;

layout(location = 0) out vec4 fragment;

#ifdef NOOK_LIT
const bool lit = true;
#else
const bool lit = false;
#endif

#if defined NOOK_AO_SHADER
NOOK_BINDING(4) uniform usampler2D nook_shading;

vec3 find_shade() {
    nook_quad quad = nook_unpack_record(record_and_place.xy);
    mat3 axes = nook_face_axes(quad.face);
    vec2 cell = clamp(floor(along), vec2(0), vec2(quad.size) - 1.0);
    vec3 front = vec3(quad.position) + axes * vec3(cell, quad.face & 1);
    return nook_volume_shade(nook_shading, quad, front, clamp(along - cell, 0.0, 1.0), lit,
                             frame.brightness);
}
#elif defined NOOK_AO_ATLAS
NOOK_BINDING(4) uniform sampler2D nook_shading;

vec3 find_shade() {
    vec2 inside = clamp(along, vec2(0), vec2(nook_unpack_record(record_and_place.xy).size));
    return nook_atlas_shade(nook_shading, nook_atlas_texel(record_and_place.z, inside),
                            frame.brightness);
}
#else
vec3 find_shade() { return corner_shade; }
#endif

void main() {
    vec4 surface = color * texture(nook_images, vec3(uvs.xy, image_tint_glow.x));
#ifdef NOOK_CUTOUT
    if (surface.a < 0.5) discard;
#endif
#ifndef NOOK_TRANSLUCENT
    surface.a = 1.0;
#endif
    surface.rgb *= mix(vec3(1), textureLod(nook_tint, uvs.zw, 0.0).rgb, image_tint_glow.y);

    vec3 shade = find_shade();
    float light = lit ? nook_light_brightness(shade.yz, frame.sun_altitude) : 1.0;
    surface.rgb *= shade.x * max(light, image_tint_glow.z);
    fragment = nook_finish(surface, from_eye);
}
