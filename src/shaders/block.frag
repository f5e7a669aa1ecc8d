// Colours the quads of block.vert, which takes the same macros.
#include "frame.glsl"
#include "look.glsl"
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

#if !defined NOOK_FRAGMENT_SHADE
vec3 find_shade() { return corner_shade; }
#elif defined NOOK_AO_SHADER
NOOK_BINDING(4) uniform usampler2D nook_shading;

vec3 find_shade() {
    nook_quad quad = nook_unpack_record(record_and_place.xy);
    mat3 axes = nook_face_axes(quad.face);
    vec2 cell = clamp(floor(along), vec2(0), vec2(quad.size) - 1.0);
    vec3 front = vec3(quad.position) + axes * vec3(cell, quad.face & 1);
    return nook_volume_shade(nook_shading, quad, front, clamp(along - cell, 0.0, 1.0), lit,
                             frame.brightness);
}
#else
NOOK_BINDING(4) uniform sampler2D nook_shading;

vec3 find_shade() {
    vec2 inside = clamp(along, vec2(0), vec2(nook_unpack_record(record_and_place.xy).size));
    return nook_atlas_shade(nook_shading, nook_atlas_texel(record_and_place.z, inside),
                            frame.brightness);
}
#endif

// The image, with its tint and overlay.
vec4 find_surface() {
    vec2 uv = uvs.xy, dx = dFdx(uv), dy = dFdy(uv);
#ifdef NOOK_SHAPES
    uv = clamp(uv, uv_limits.xy, uv_limits.zw);
#endif
    float image = image_overlay_tint_glow.x, map = image_overlay_tint_glow.z;
    vec4 tint = vec4(1), base = textureGrad(nook_images, vec3(uv, image), dx, dy);
    if (map >= 0.0) tint.rgb = nook_find_tint(nook_tint, frame.tint_maps, map, uvs.zw);
    if (image_overlay_tint_glow.y == 0.0) return base * tint;
    vec4 overlay = tint * textureGrad(nook_images, vec3(uv, image + 1.0), dx, dy);
    float alpha = mix(base.a, 1.0, overlay.a);
    return vec4(mix(base.rgb, overlay.rgb, overlay.a / max(alpha, 1e-6)), alpha);
}

void main() {
    vec4 surface = color * find_surface();
#ifdef NOOK_CUTOUT
    if (surface.a < 0.5) discard;
#endif
#ifndef NOOK_TRANSLUCENT
    surface.a = 1.0;
#endif
#if defined NOOK_SHAPES && defined NOOK_FRAGMENT_SHADE
    vec3 shade = record_and_place.y == 0u ? corner_shade : find_shade();
#else
    vec3 shade = find_shade();
#endif
#ifndef NOOK_LAMPS
    vec3 lamp_light = shade.zzz;
#endif
    vec3 light = lit ? nook_light_color(shade.y, lamp_light, frame.sun_altitude) : vec3(1);
    surface.rgb *= shade.x * max(light, image_overlay_tint_glow.w);
    fragment = nook_finish(surface, from_eye);
}
