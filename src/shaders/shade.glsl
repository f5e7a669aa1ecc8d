// The shade of a point, from a vertex or an atlas (<nook/shading.h>). A shade is the AO's
// brightness, then sun and emissive light as 0..1. `table` is a nook_brightness.
#ifndef NOOK_SHADE_GLSL
#define NOOK_SHADE_GLSL

#include "color.glsl"

// `occlusion` is 0..3, and the low half of `light` is a nook_vertex_light.
vec3 nook_corner_shade(float occlusion, uint light, vec4 table) {
    return vec3(nook_ao_brightness(occlusion, table), nook_unpack_bytes(light).xy);
}

// Where in the atlas, in texels, a point lies that is `along` cells from its quad's position.
vec2 nook_atlas_texel(uint place, vec2 along) {
    uvec4 fields = uvec4(place) >> uvec4(0, 14, 28, 29) & uvec4(0x3fff, 0x3fff, 1, 1);
    return vec2(fields.xy) + vec2(fields.zw) * along + 0.5;
}

vec3 nook_atlas_shade(sampler2D atlas, vec2 texel, vec4 table) {
    vec3 found = textureLod(atlas, texel / vec2(textureSize(atlas, 0)), 0.0).rgb;
    return vec3(nook_ao_brightness(3.0 * found.r, table), found.gb);
}

#endif
