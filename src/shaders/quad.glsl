// The two packed formats of <nook/quad.h>, and the geometry of a quad.
#ifndef NOOK_QUAD_GLSL
#define NOOK_QUAD_GLSL

// Corner c lies c & 1 widths and c >> 1 heights from `position`.
struct nook_quad {
    uvec3 position;
    int face;
    uvec2 size;
    uvec4 occlusion; // By corner.
    bool flipped;    // The diagonal joins corners 1 and 2, not 0 and 3.
    bool open;       // With shader AO: its block receives none.
    uint texture_id;
    uint emission; // With shader AO and light: the least emissive level that it has.
    bool seam;     // With shader AO: the four occlusions are the bits of its light byte.
};

// Columns: the directions of a face's width and height, and its outward normal.
mat3 nook_face_axes(int face) {
    vec3 axis = vec3(equal(ivec3(face / 2), ivec3(0, 1, 2)));
    return mat3(axis.zxy, axis.yzx, (face & 1) == 0 ? axis : -axis);
}

uvec3 nook_unpack_position(uint word) { return uvec3(word) >> uvec3(0, 6, 12) & 63u; }

nook_quad nook_unpack_record(uvec2 record) {
    return nook_quad(nook_unpack_position(record.x), int(record.x >> 18 & 7u),
                     record.yy >> uvec2(16, 22) & 63u, record.xxxx >> uvec4(21, 23, 25, 27) & 3u,
                     (record.x >> 29 & 1u) != 0u, (record.x >> 30 & 1u) != 0u, record.y & 0xffffu,
                     record.y >> 28, record.x >> 31 != 0u);
}

uvec2 nook_pack_record(nook_quad quad) {
    uvec3 position = quad.position << uvec3(0, 6, 12);
    uvec4 occlusion = quad.occlusion << uvec4(21, 23, 25, 27);
    return uvec2(position.x | position.y | position.z | uint(quad.face) << 18 | occlusion.x |
                     occlusion.y | occlusion.z | occlusion.w | uint(quad.flipped) << 29 |
                     uint(quad.open) << 30 | uint(quad.seam) << 31,
                 quad.texture_id | quad.size.x << 16 | quad.size.y << 22 | quad.emission << 28);
}

// The corner that is vertex `index` (0..3). Vertices wind counter-clockwise seen from outside, and
// the diagonal joins 0 and 2.
int nook_quad_corner(nook_quad quad, int index) {
    int turn = index + int(quad.flipped);
    turn = ((quad.face & 1) == 0 ? turn : -turn) & 3;
    return turn ^ turn >> 1;
}

// The quad that has these four 32-bit vertices.
nook_quad nook_unpack_vertices(uvec4 vertices) {
    uvec3 first = nook_unpack_position(vertices.x), opposite = nook_unpack_position(vertices.z);
    int face = int(vertices.x >> 18 & 7u);
    vec2 diagonal = ((vec3(opposite) - vec3(first)) * nook_face_axes(face)).xy;
    nook_quad quad = nook_quad(min(first, opposite), face, uvec2(abs(diagonal)), uvec4(0),
                               diagonal.x * diagonal.y < 0.0, false, vertices.x >> 23, 0u, false);
    for (int i = 0; i < 4; i++) quad.occlusion[nook_quad_corner(quad, i)] = vertices[i] >> 21 & 3u;
    return quad;
}

// How far to grow a quad at one corner, along its width and its height, so that T-junctions leave
// no pinholes. Each edge moves out by 1/64 of a pixel, also where the quad is seen at a slant.
vec2 nook_growth(vec3 from_eye, mat3 face_axes, float pixel_size) {
    vec3 ray = from_eye * face_axes;
    float range = length(ray);
    vec2 slant = vec2(length(ray.xz), length(ray.yz)) / max(abs(ray.z), range / 32.0 + 1e-6);
    return range * pixel_size / 64.0 * slant;
}

#endif
