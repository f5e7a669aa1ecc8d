// Colours the triangles of surface.vert.
#include "frame.glsl"
#include "surface.glsl"

NOOK_BINDING(2) uniform sampler2DArray nook_images;

NOOK_LOCATION(0) in vec3 from_eye;
NOOK_LOCATION(1) centroid in vec3 normal;
NOOK_LOCATION(2) centroid in vec4 color;
NOOK_LOCATION(3) centroid in vec3 weights;
NOOK_LOCATION(4) flat in vec3 images;
NOOK_LOCATION(5) in vec3 in_tiles;

layout(location = 0) out vec4 fragment;

void main() {
    // Between opposite normals there may be none.
    vec3 facing = dot(normal, normal) > 1e-8 ? normalize(normal) : vec3(0, 1, 0);
    vec3 dx = dFdx(in_tiles), dy = dFdy(in_tiles);
    vec4 image = vec4(0);
    for (int i = 0; i < 3; i++)
        if (weights[i] > 0.0)
            image += weights[i] * nook_triplanar(nook_images, images[i], in_tiles, dx, dy, facing);
    vec4 surface = color * image;
    fragment = nook_finish(vec4(surface.rgb * nook_side_brightness(facing), surface.a), from_eye);
}
