// From a texture id to an image, its place on a face and a colour (nook_look in <nook/shaders.h>).
#ifndef NOOK_LOOK_GLSL
#define NOOK_LOOK_GLSL

#include "color.glsl"

struct nook_look {
    vec4 color; // Linear.
    float image;
    uint flags;
    float glow;
};

nook_look nook_find_look(usampler2D looks, uint texture_id) {
    uvec2 entry = texelFetch(looks, ivec2(texture_id & 255u, texture_id >> 8), 0).xy;
    return nook_look(nook_unpack_color(entry.x), float(entry.y & 0xffffu),
                     entry.y >> 16 & 255u, float(entry.y >> 24) / 255.0);
}

bool nook_is_tinted(nook_look look) { return (look.flags & 56u) != 0u; }
int nook_tint_map(nook_look look) { return int(look.flags >> 3 & 7u) - 1; }
bool nook_has_overlay(nook_look look) { return (look.flags & 64u) != 0u; }
bool nook_is_one_sided(nook_look look) { return (look.flags & 128u) != 0u; }

// Turns and mirrors coordinates in an image that repeats.
vec2 nook_turn_uv(vec2 uv, nook_look look) {
    if ((look.flags & 1u) != 0u) uv = vec2(uv.y, -uv.x);
    if ((look.flags & 2u) != 0u) uv = -uv;
    if ((look.flags & 4u) != 0u) uv.x = -uv.x;
    return uv;
}

// Texture coordinates that repeat once a cell. Seen from outside, u runs right and v down, so an
// image stored from its top row stands upright. Tops are seen with -Z up, and bottoms with +Z.
vec2 nook_tiled_uv(vec3 position, vec3 normal, nook_look look) {
    vec3 up = normal.y == 0.0 ? vec3(0, 1, 0) : vec3(0, 0, -normal.y);
    return nook_turn_uv(vec2(dot(position, cross(up, normal)), -dot(position, up)), look);
}

// Coordinates in a map of the ground that repeats every `period` cells, a power of two.
vec2 nook_tint_uv(ivec3 chunk_origin, vec3 position, int period) {
    return (vec2(chunk_origin.xz & period - 1) + position.xz) / float(period);
}

// `maps` holds `count` maps, one below another. Rows are blended here, so that each map repeats
// and does not run into the next.
vec3 nook_find_tint(sampler2D maps, int count, float map, vec2 uv) {
    float height = float(textureSize(maps, 0).y), rows = height / float(max(count, 1));
    float row = uv.y * rows - 0.5;
    vec2 v = (mod(floor(row) + vec2(0.5, 1.5), rows) + map * rows) / height;
    return mix(textureLod(maps, vec2(uv.x, v.x), 0.0).rgb, textureLod(maps, vec2(uv.x, v.y), 0.0).rgb,
               fract(row));
}

#endif
