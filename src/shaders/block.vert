// Draws a mesh's quads. docs/drawing.md lists the macros that choose among its forms.
#include "frame.glsl"
#include "look.glsl"
#include "quad.glsl"
#include "shade.glsl"

#define NOOK_VARYING out
#include "block_varyings.glsl"

NOOK_BINDING(1) uniform usampler2D nook_looks;

// A quad has four vertices or a record; four lights; and four bytes of soft AO or an atlas place.
#if defined NOOK_FETCH_INDEXED || defined NOOK_FETCH_ARRAYS
NOOK_BINDING(5) uniform usamplerBuffer nook_quads;
NOOK_BINDING(6) uniform usamplerBuffer nook_lights;
NOOK_BINDING(7) uniform usamplerBuffer nook_extras;
#ifdef NOOK_FETCH_INDEXED
#define FETCH(stream) texelFetch(stream, NOOK_VERTEX_INDEX >> 2)
#define VERTEX (NOOK_VERTEX_INDEX & 3)
#else
#define FETCH(stream) texelFetch(stream, NOOK_VERTEX_INDEX / 6)
#define VERTEX (0x320210 >> 4 * (NOOK_VERTEX_INDEX % 6) & 3)
#endif
#else
layout(location = 0) in uvec4 nook_quads;
#if defined NOOK_LIT && !defined NOOK_AO_SHADER && !defined NOOK_AO_ATLAS
layout(location = 1) in uvec4 nook_lights;
#endif
#if defined NOOK_AO_SOFT || defined NOOK_AO_ATLAS
layout(location = 2) in uvec4 nook_extras;
#endif
#define FETCH(stream) stream
#define VERTEX (0x3021 >> 4 * NOOK_VERTEX_INDEX & 3) // A strip that shares vertices 0 and 2.
#endif
layout(location = 3) in ivec3 nook_chunk_origin;

// `entry` is this vertex's place in the quad's lights and soft AO.
void pass_shade(nook_quad quad, int corner, int entry, vec2 cells_along) {
#if defined NOOK_AO_ATLAS
    along = cells_along;
    record_and_place = uvec3(nook_pack_record(quad), FETCH(nook_extras).x);
#elif defined NOOK_AO_SHADER
    along = cells_along;
    record_and_place = uvec3(FETCH(nook_quads).xy, 0);
#else
#ifdef NOOK_AO_SOFT
    float occlusion = 3.0 * nook_unpack_bytes(FETCH(nook_extras).x)[entry];
#else
    float occlusion = float(quad.occlusion[corner]);
#endif
#ifdef NOOK_LIT
    uint light = FETCH(nook_lights)[entry >> 1] >> 16 * (entry & 1);
#else
    uint light = 0u;
#endif
    corner_shade = nook_corner_shade(occlusion, light, frame.brightness);
#endif
}

void main() {
#ifdef NOOK_RECORDS
    nook_quad quad = nook_unpack_record(FETCH(nook_quads).xy);
    int corner = nook_quad_corner(quad, VERTEX), entry = corner;
#else
    nook_quad quad = nook_unpack_vertices(FETCH(nook_quads));
    int corner = nook_quad_corner(quad, VERTEX), entry = VERTEX;
#endif
    mat3 axes = nook_face_axes(quad.face);
    vec2 side = vec2(corner & 1, corner >> 1), cells_along = side * vec2(quad.size);
    vec3 position = vec3(quad.position) + axes * vec3(cells_along, 0);
    from_eye = nook_from_eye(nook_chunk_origin, position);
#ifndef NOOK_TRANSLUCENT // Overlaps would blend twice; unmerged, these have no T-junctions.
    vec2 growth = (2.0 * side - 1.0) * nook_growth(from_eye, axes, frame.pixel_size);
    cells_along += growth;
    position += axes * vec3(growth, 0);
    from_eye += axes * vec3(growth, 0);
#endif
    gl_Position = frame.view_projection * vec4(from_eye, 1);

    nook_look look = nook_find_look(nook_looks, quad.texture_id);
    uvs = vec4(nook_tiled_uv(position, axes[2], look),
               nook_tint_uv(nook_chunk_origin, position, frame.tint_period));
    color = vec4(look.color.rgb * nook_side_brightness(axes[2]), look.color.a);
    image_tint_glow = vec3(look.image, nook_is_tinted(look), look.glow);
    pass_shade(quad, corner, entry, cells_along);
}
