// The quads of shapes and fluids (nook_shape_quad in <nook/quad.h>), as nook_shape_unpack() reads
// them.
#ifndef NOOK_SHAPE_GLSL
#define NOOK_SHAPE_GLSL

#include "corners.glsl"
#include "quad.glsl"

// Its corners are in the order of its template's.
struct nook_shape {
    vec3 cell;
    mat4x3 corners; // Within the cell.
    mat4x2 uvs;
    uvec4 occlusion; // 0..255.
    uvec4 light;     // Each is a nook_vertex_light.
    vec3 normal;     // Its template's, so a fluid's top has no slope here.
    vec2 flow;       // The way that a fluid runs across its image, with a length of 1; or zero.
    int first;       // The corner that is vertex 0. The diagonal starts there.
    uint texture_id;
    bool two_sided, fluid;
};

// Points out of the front. Its length is twice the area.
vec3 nook_shape_area(mat4x3 corners) {
    return cross(corners[2] - corners[0], corners[3] - corners[1]);
}

// Lowers a fluid's corners to its surface, and finds which way that slopes.
void nook_lower_fluid(inout nook_shape shape) {
    bool upright = shape.normal.y == 0.0;
    for (int i = 0; i < 4; i++) {
        shape.corners[i].y *= float((shape.occlusion[i] & 15u) + 1u) / 16.0;
        if (upright) shape.uvs[i].y = 1.0 - shape.corners[i].y;
    }
    shape.occlusion = 17u * (shape.occlusion >> 4);
    vec2 downhill = upright ? vec2(0, 1) : nook_shape_area(shape.corners).xz;
    if (downhill != vec2(0)) shape.flow = normalize(downhill);
}

nook_shape nook_unpack_shape(uvec4 words, usampler2D templates) {
    int number = int(words.x >> 15);
    ivec2 start = ivec2(6 * (number & 255), number >> 8);
    vec4 floats[5];
    for (int i = 0; i < 5; i++)
        floats[i] = uintBitsToFloat(texelFetch(templates, start + ivec2(i, 0), 0));
    uvec4 last = texelFetch(templates, start + ivec2(5, 0), 0);
    uint flags = last.w >> 24;
    nook_shape shape = nook_shape(
        vec3(words.xxx >> uvec3(0, 5, 10) & 31u), mat4x3(floats[0], floats[1], floats[2]),
        mat4x2(floats[3], floats[4]), words.yyyy >> uvec4(0, 8, 16, 24) & 255u,
        words.zzww >> uvec4(0, 16, 0, 16) & 0xffffu, uintBitsToFloat(last.xyz), vec2(0), 0,
        last.w & 0xffffu, (flags & 1u) != 0u, (flags & 2u) != 0u);
    if (shape.fluid) nook_lower_fluid(shape);
    shape.first = int((flags & 4u) == 0u && nook_is_flipped(shape.occlusion.xywz, shape.light.xywz));
    return shape;
}

// How far to move a corner, so that the quad grows as nook_growth() says.
vec3 nook_shape_growth(nook_shape shape, int corner, vec3 from_eye, float pixel_size) {
    vec3 here = shape.corners[corner], opposite = shape.corners[corner ^ 2];
    vec3 next = shape.corners[corner + 1 & 3], last = shape.corners[corner + 3 & 3];
    // A triangle has one corner twice.
    mat3 axes = mat3(normalize(here - (next == here ? opposite : next)),
                     normalize(here - (last == here ? opposite : last)), shape.normal);
    return axes * vec3(nook_growth(from_eye, axes, pixel_size), 0);
}

#endif
