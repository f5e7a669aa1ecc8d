// The mesher's rules for a face's four corners: occlusion, light, and which diagonal to use.
//
// They read windows: the 3x3 cells in front of the face, with u along its width and v along its
// height. A window of flags has cell (u, v) at bit u + 3 * v. One of light has it at byte u of
// component v. Component c of a result is for the corner at high u if c & 1, and high v if c & 2.
#ifndef NOOK_CORNERS_GLSL
#define NOOK_CORNERS_GLSL

uvec4 nook_pick_bits(uint window, uvec4 places) { return uvec4(window) >> places & 1u; }

// 0..3.
uvec4 nook_corner_occlusion(uint casts_ao) {
    uvec4 side1 = nook_pick_bits(casts_ao, uvec4(3, 5, 3, 5));
    uvec4 side2 = nook_pick_bits(casts_ao, uvec4(1, 1, 7, 7));
    // Two solid sides hide the corner. Counting it as solid gives 3 from a plain sum.
    return side1 + side2 + (nook_pick_bits(casts_ao, uvec4(0, 2, 6, 8)) | side1 & side2);
}

uvec4 nook_spread_light(uvec4 bytes) { return bytes & 15u | (bytes & 0xf0u) << 4; }

// From a cell's light byte to a nook_vertex_light: sun in bits 0..7, emissive in bits 8..15.
uvec4 nook_flat_light(uint light) { return 17u * nook_spread_light(uvec4(light)); }

// The mean light, in the same form, of the cells around each corner that the middle one reaches
// without crossing a wall. A wall is kept at the first of the two cells that it parts.
uvec4 nook_smooth_light(uvec3 light, uint walls_u, uint walls_v) {
    uvec4 to_side1 = nook_pick_bits(~walls_u, uvec4(3, 4, 3, 4));
    uvec4 to_side2 = nook_pick_bits(~walls_v, uvec4(1, 1, 4, 4));
    uvec4 past_side1 = nook_pick_bits(~walls_v, uvec4(0, 2, 3, 5));
    uvec4 past_side2 = nook_pick_bits(~walls_u, uvec4(0, 1, 6, 7));
    uvec4 corner = to_side1 & past_side1 | to_side2 & past_side2;
    uvec4 side1 = to_side1 | corner & past_side1, side2 = to_side2 | corner & past_side2;

    const uvec4 outer = uvec4(0, 16, 0, 16);
    uvec4 sum = nook_spread_light(light.yyyy >> 8) +
                side1 * nook_spread_light(light.yyyy >> outer) +
                side2 * nook_spread_light(light.xxzz >> 8) +
                corner * nook_spread_light(light.xxzz >> outer);
    // A little over a half, so that halves round up however the GPU divides.
    vec4 scale = 17.0 / vec4(1u + side1 + side2 + corner);
    return uvec4(vec4(sum & 255u) * scale + 0.51) | uvec4(vec4(sum >> 8) * scale + 0.51) << 8;
}

// A lamp's faces have at least its own level, 0..15.
uvec4 nook_at_least_emission(uvec4 light, uint emission) {
    return max(light, light & 255u | 17u * emission << 8);
}

// Whether the diagonal joins corners 1 and 2. It joins the pair with the higher sum of occlusion
// (of up to 255 each), then the pair with the darkest corner; then light decides in the same way.
bool nook_is_flipped(uvec4 occlusion, uvec4 light) {
    uvec2 claim = (occlusion.xy + occlusion.wz) << 8 | max(occlusion.xy, occlusion.wz);
    if (claim.x == claim.y) {
        uvec4 shade = ~light & 255u, dark = shade + (~light >> 8 & 255u);
        claim = (dark.xy + dark.wz) << 18 | max(dark.xy, dark.wz) << 9 | shade.xy + shade.wz;
    }
    return claim.y > claim.x;
}

#endif
