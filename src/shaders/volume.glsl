// Shader AO: the shade of a point, from the cells around it in a nook_volume (<nook/shading.h>).
#ifndef NOOK_VOLUME_GLSL
#define NOOK_VOLUME_GLSL

#include "corners.glsl"
#include "quad.glsl"
#include "shade.glsl"

uint nook_volume_word(usampler2D volume, int index) {
    return texelFetch(volume, ivec2(index & 63, index >> 6), 0).r;
}

// The cells in front of a face, in the volume's own axes, counted from the corner of its halo.
struct nook_window {
    ivec3 first, step_u, step_v;
};

nook_window nook_window_at(uint header, vec3 front, mat3 face_axes) {
    ivec3 axis = ivec3(uvec3(header) >> uvec3(0, 2, 4) & 3u);
    mat3 turn = mat3(equal(axis, ivec3(0)), equal(axis, ivec3(1)), equal(axis, ivec3(2)));
    return nook_window(ivec3(turn * (front + 1.0 - face_axes[0] - face_axes[1])),
                       ivec3(turn * face_axes[0]), ivec3(turn * face_axes[1]));
}

ivec3 nook_window_cell(nook_window window, int i) {
    return window.first + i % 3 * window.step_u + i / 3 * window.step_v;
}

uint nook_window_flags(usampler2D volume, int plane, nook_window window) {
    uint flags = 0u;
    for (int i = 0; i < 9; i++) {
        ivec3 cell = nook_window_cell(window, i);
        int high = cell.x >> 5;
        uint row = nook_volume_word(volume, plane + 2 * (34 * cell.z + cell.y) + high);
        flags |= (row >> cell.x - 2 * high & 1u) << i;
    }
    return flags;
}

uvec4 nook_window_light(usampler2D volume, nook_window window, uint casts_ao) {
    int walls = int(nook_volume_word(volume, 1)), start = int(nook_volume_word(volume, 2));
    uvec3 light = uvec3(0);
    for (int i = 0; i < 9; i++) {
        ivec3 cell = nook_window_cell(window, i);
        int index = cell.x + 34 * (cell.y + 34 * cell.z);
        uint four = nook_volume_word(volume, start + (index >> 2));
        light[i / 3] |= (four >> 8 * (index & 3) & 255u) << 8 * (i % 3);
    }
    if (nook_volume_word(volume, 0) >> 6 == 2u) return nook_flat_light(light.y >> 8);
    if (walls == 0)
        return nook_smooth_light(light, casts_ao | casts_ao >> 1, casts_ao | casts_ao >> 3);
    const int plane_size = 2 * 34 * 34;
    int walls_u = walls + plane_size * (window.step_u.y + 2 * window.step_u.z);
    int walls_v = walls + plane_size * (window.step_v.y + 2 * window.step_v.z);
    return nook_smooth_light(light, nook_window_flags(volume, walls_u, window),
                             nook_window_flags(volume, walls_v, window));
}

// The weights of a unit face's corners at a point on it, as its two triangles would give them.
vec4 nook_corner_weights(vec2 point, bool flipped) {
    if (flipped) point.x = 1.0 - point.x;
    vec4 weights = vec4(1.0 - max(point.x, point.y), max(point - point.yx, 0.0),
                        min(point.x, point.y));
    return flipped ? weights.yxwz : weights;
}

// Where the plane of the cells that darken a face starts.
int nook_casters_plane(usampler2D volume, uint header, int face) {
    int by_face = int(nook_volume_word(volume, 3));
    int axis = int(header >> 2 & 3u) == face / 2 ? 1 : int(header & 3u) == face / 2 ? 0 : 2;
    return by_face == 0 ? 4 : by_face + 2 * 34 * 34 * (2 * axis + (face & 1));
}

// Rebuilds the unit face of `quad` that lies behind the cell `front`, and shades a point on it.
// `lit` should be a constant.
vec3 nook_volume_shade(usampler2D volume, nook_quad quad, vec3 front, vec2 point, bool lit,
                       vec4 table) {
    if (quad.seam) return vec3(table.x, vec2(quad.occlusion.xz + 4u * quad.occlusion.yw) / 15.0);
    uint header = nook_volume_word(volume, 0);
    nook_window window = nook_window_at(header, front, nook_face_axes(quad.face));
    uint casts_ao = nook_window_flags(volume, nook_casters_plane(volume, header, quad.face), window);
    uvec4 occlusion = quad.open ? uvec4(0) : nook_corner_occlusion(casts_ao);
    uvec4 light = lit ? nook_window_light(volume, window, casts_ao) : uvec4(0);
    light = nook_at_least_emission(light, quad.emission);
    vec4 weights = nook_corner_weights(point, nook_is_flipped(occlusion, light));
    vec3 shade = vec3(0);
    for (int i = 0; i < 4; i++)
        shade += weights[i] * nook_corner_shade(float(occlusion[i]), light[i], table);
    return shade;
}

#endif
