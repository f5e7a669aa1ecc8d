// Draws a smooth surface. A vertex's material picks the colour and image of a look.
#include "frame.glsl"
#include "look.glsl"
#include "surface.glsl"

NOOK_BINDING(1) uniform usampler2D nook_looks;

layout(location = 0) in uvec3 nook_vertex;
// As floats, since those are 0 with no array. Each triangle then has one image.
layout(location = 1) in vec2 nook_blend;

#include "origin.glsl"

NOOK_LOCATION(0) out vec3 from_eye;
NOOK_LOCATION(1) centroid out vec3 normal;
NOOK_LOCATION(2) centroid out vec4 color;
NOOK_LOCATION(3) centroid out vec3 weights;
NOOK_LOCATION(4) flat out vec3 images;
NOOK_LOCATION(5) out vec3 in_tiles;

const int TILE = 4; // An image repeats after so many cells: a power of two.

void main() {
    nook_surface_vertex vertex = nook_unpack_surface_vertex(nook_vertex);
    vec3 position = vertex.position * CELL_SIZE;
    from_eye = nook_from_eye(nook_chunk_origin.xyz, position);
    gl_Position = frame.view_projection * vec4(from_eye, 1);
    normal = vertex.normal;
    color = nook_find_look(nook_looks, vertex.material).color;
    color.rgb *= nook_surface_brightness(vertex.occlusion, frame.brightness);
    nook_surface_blend blend = nook_unpack_surface_blend(vertex.material, uvec2(nook_blend));
    weights = blend.weights;
    for (int i = 0; i < 3; i++) images[i] = nook_find_look(nook_looks, blend.materials[i]).image;
    in_tiles = (vec3(nook_chunk_origin.xyz & TILE - 1) + position) / float(TILE);
}
