// The vertex of a smooth surface (nook_surface_vertex in <nook/surface.h>).
#ifndef NOOK_SURFACE_GLSL
#define NOOK_SURFACE_GLSL

#include "color.glsl"

struct nook_surface_vertex {
    vec3 position; // In its chunk.
    uint material;
    vec3 normal;
    float occlusion; // 0..1.
};

// From its three 32-bit words.
nook_surface_vertex nook_unpack_surface_vertex(uvec3 words) {
    uvec3 position = uvec3(words.x, words.x >> 16, words.y) + 1024u & 0xffffu;
    ivec3 normal = ivec3(words.zzz << uvec3(24, 16, 8)) >> 24;
    return nook_surface_vertex(vec3(position) / 1024.0 - 2.0, words.y >> 16,
                               normalize(vec3(normal)), float(words.z >> 24) / 255.0);
}

// `table` is a nook_brightness. As with blocks, the foot of a wall is half blocked and has level 2.
float nook_surface_brightness(float occlusion, vec4 table) {
    return nook_ao_brightness(min(4.0 * occlusion, 3.0), table);
}

#endif
