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

// The materials of a triangle, in the same order at all its vertices, and a weight of 1 for one
// vertex's own. Pass the first on flat, and the second interpolated.
struct nook_surface_blend {
    uvec3 materials;
    vec3 weights;
};

nook_surface_blend nook_unpack_surface_blend(uint own, uvec2 others) {
    others ^= own;
    uint low = min(own, min(others.x, others.y)), high = max(own, max(others.x, others.y));
    uint middle = own ^ others.x ^ others.y ^ low ^ high;
    vec3 weights = own == low ? vec3(1, 0, 0) : own == high ? vec3(0, 0, 1) : vec3(0, 1, 0);
    return nook_surface_blend(uvec3(low, middle, high), weights);
}

// An image projected along each axis, upright on slopes, and weighted by how squarely each meets
// the surface. `dx` and `dy` are the derivatives of `at`, so that it may be called in a branch.
vec4 nook_triplanar(sampler2DArray images, float image, vec3 at, vec3 dx, vec3 dy, vec3 normal) {
    vec3 shares = normal * normal * normal * normal;
    at.y = -at.y;
    return (shares.x * textureGrad(images, vec3(at.zy, image), dx.zy, dy.zy) +
            shares.y * textureGrad(images, vec3(at.xz, image), dx.xz, dy.xz) +
            shares.z * textureGrad(images, vec3(at.xy, image), dx.xy, dy.xy)) /
           (shares.x + shares.y + shares.z);
}

// `table` is a nook_brightness. As with blocks, the foot of a wall is half blocked and has level 2.
float nook_surface_brightness(float occlusion, vec4 table) {
    return nook_ao_brightness(min(4.0 * occlusion, 3.0), table);
}

#endif
