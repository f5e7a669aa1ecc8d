// The AO and light at one face's corners, which are ordered along the face mask's u and v.
#ifndef NOOK_MESH_SHADE_GLSL
#define NOOK_MESH_SHADE_GLSL

#include "mesh_ao.glsl"

struct face_shade {
    uvec4 ao, light;
    // Along u and v: whether the face before it may shade the corners that they share differently.
    bvec2 seam;
};

#if NOOK_LIGHTING != NOOK_LIGHTING_NONE
layout(binding = 9) uniform usampler3D light_texture;

uint light_at(ivec3 cell) { return texelFetch(light_texture, chunk_texel + cell, 0).r; }
#endif

#if NOOK_LIGHTING == NOOK_LIGHTING_SMOOTH
uint stopping_sides_at(ivec3 cell) {
    uint kind = kind_at(cell);
    if (kind <= OPAQUE) return kind == OPAQUE ? 63u : 0u;
    return stopping_sides_of(traits_of(id_at(cell)));
}

void add_light(ivec3 front, int face, inout face_shade shade) {
    int high_u = face < 2 ? 4 : 0, high_v = face >> 1 == 1 ? 4 : 2; // The numbers of those sides.
    uvec3 light = uvec3(0);
    uvec4 stops = uvec4(0); // 3x3 masks of cells that stop light at high u, low u, high v, low v.
    for (int v = 0; v < 3; v++) {
        light = uvec3(light.yz, 0);
        for (int u = 0; u < 3; u++) {
            ivec3 cell = front + to_chunk(face, ivec3(u - 1, v - 1, 0));
            uvec4 sides = uvec4(high_u, high_u + 1, high_v, high_v + 1);
            light.z |= light_at(cell) << 8 * u;
            stops |= nook_pick_bits(stopping_sides_at(cell), sides) << u + 3 * v;
        }
    }
    uint walls_u = stops.x | stops.y >> 1, walls_v = stops.z | stops.w >> 3;
    shade.light = nook_smooth_light(light, walls_u, walls_v);
    shade.seam = bvec2(uvec2(shade.seam) | uvec2(walls_u & 8u, walls_v & 2u));
}
#elif NOOK_LIGHTING == NOOK_LIGHTING_FLAT
void add_light(ivec3 front, int face, inout face_shade shade) {
    uint own = light_at(front);
    uvec2 before = uvec2(light_at(front - to_chunk(face, ivec3(1, 0, 0))),
                         light_at(front - to_chunk(face, ivec3(0, 1, 0))));
    shade.light = nook_flat_light(own);
    shade.seam = bvec2(uvec2(shade.seam) | before ^ own);
}
#else
void add_light(ivec3 front, int face, inout face_shade shade) {}
#endif

face_shade shade_face(ivec3 cell, int face, uint id) {
    ivec3 front = cell + normal_of(face);
    face_shade shade = face_shade(uvec4(0), uvec4(0), bvec2(false));
    if (NOOK_AO != NOOK_AO_NONE && (traits_of(id) & IGNORES_AO) == 0u) {
        uint casting = casting_window(front, face);
        shade.ao = corner_ao(front, face, casting);
        shade.seam = bvec2(casting & uvec2(0x18, 0x12)); // One of the two cells in front casts AO.
    }
    add_light(front, face, shade);
    shade.light = nook_at_least_emission(shade.light, emission_of(id));
    return shade;
}

#endif
