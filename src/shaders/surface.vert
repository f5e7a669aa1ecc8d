// Draws a smooth surface. A vertex's material picks the colour of a look.
#include "frame.glsl"
#include "look.glsl"
#include "surface.glsl"

NOOK_BINDING(1) uniform usampler2D nook_looks;

layout(location = 0) in uvec3 nook_vertex;
layout(location = 3) in ivec3 nook_chunk_origin;

NOOK_LOCATION(0) out vec3 from_eye;
NOOK_LOCATION(1) centroid out vec3 normal;
NOOK_LOCATION(2) centroid out vec4 color;

void main() {
    nook_surface_vertex vertex = nook_unpack_surface_vertex(nook_vertex);
    from_eye = nook_from_eye(nook_chunk_origin, vertex.position);
    gl_Position = frame.view_projection * vec4(from_eye, 1);
    normal = vertex.normal;
    color = nook_find_look(nook_looks, vertex.material).color;
    color.rgb *= nook_surface_brightness(vertex.occlusion, frame.brightness);
}
